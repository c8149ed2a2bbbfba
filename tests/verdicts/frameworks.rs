//! What test frameworks and their libraries do besides calling test methods.
//! Each framework is a real release from Maven.

use crate::expected::describe;
use crate::support::{JUNIT5, KOTLIN_STDLIB, jars, jdk};
use crate::trap::{Engine, Trap, trap, traps};

const JUNIT3: &[&str] = &["junit:junit:3.8.2"];
const OLD_JUNIT5: &[&str] =
    &["org.junit.jupiter:junit-jupiter:5.4.2", "org.junit.platform:junit-platform-launcher:1.4.2"];
const JUNIT6: &[&str] =
    &["org.junit.jupiter:junit-jupiter:6.0.3", "org.junit.platform:junit-platform-launcher:6.0.3"];
const VINTAGE: &str = "org.junit.vintage:junit-vintage-engine:5.14.4";
/// The last release that runs on JDK 8.
const TESTNG: &[&str] = &["org.testng:testng:7.5.1"];

traps! {
    junit3_runs_from_its_own_jar => trap("junit3").on(JUNIT3);
    junit3_tests_run_under_junit4 => trap("junit3");
    junit4_class_set_up_kills => trap("junit4_class_setup");
    junit4_rows_that_exist_under_the_mutant_decide => trap("junit4_changing_rows");
    junit4_skipped_tests_neither_kill_nor_fail => trap("junit4_skipped_tests");
    junit4_ordered_tests_run_together => trap("junit4_ordered_tests");
    code_on_other_threads_belongs_to_the_running_test => trap("other_threads");
    java_assertions_are_on_at_every_level => trap("java_assertions");
    jupiter_class_set_up_kills => trap("jupiter_class_setup").on(JUNIT5);
    jupiter_tests_that_exist_under_the_mutant_decide => trap("jupiter_changing_tests").on(JUNIT5);
    jupiter_ordered_tests_run_together => trap("jupiter_ordered_tests").on(JUNIT5);
    jupiter_may_run_in_parallel => trap("jupiter_parallel").on(JUNIT5);
    old_jupiter_runs_every_kind_of_test => trap("jupiter_kinds").on(OLD_JUNIT5);
    junit6_runs_every_kind_of_test => trap("jupiter_kinds").on(JUNIT6).needs_jdk(17);
    testng_runs_set_up_rows_and_dependent_tests => trap("testng").on(TESTNG);
    kotlin_classes_and_tests_are_judged => trap("kotlin").and(KOTLIN_STDLIB);
    mocks_and_mutants_both_stay_active => trap("mockito").and(mockito());
}

/// Mockito 5 needs JDK 11, and Mockito 4 cannot read the classes of new JDKs.
fn mockito() -> &'static str {
    if jdk().version < 11 { "org.mockito:mockito-inline:4.11.0" } else { "org.mockito:mockito-core:5.20.0" }
}

#[test]
fn each_kind_of_junit4_test_is_found_once() {
    check_one_killer_each(trap("junit4_kinds"));
}

#[test]
fn each_kind_of_jupiter_test_is_found_once() {
    check_one_killer_each(trap("jupiter_kinds").on(JUNIT5));
}

#[test]
fn junit4_tests_beside_jupiter_ones_are_found_once() {
    check_one_killer_each(trap("mixed_frameworks").on(JUNIT5).and(VINTAGE));
}

fn check_one_killer_each(trap: Trap) {
    let trap = trap.arg("--matrix");
    for run in trap.check() {
        let mutants = run.report().mutants;
        let wrong = mutants.iter().filter(|mutant| mutant.killed_by.len() != 1);
        let line = |mutant| format!("{:?} engine: not one killer: {}", run.engine, describe(mutant));
        trap.assert_none(&wrong.map(line).collect::<Vec<_>>());
    }
}

#[test]
fn a_jacoco_agent_is_dropped_with_a_note() {
    let agent = &jars(&["org.jacoco:org.jacoco.agent:0.8.14:runtime"])[0];
    for run in trap("java_assertions").jvm_arg(&format!("-javaagent:{}", agent.display())).check() {
        assert!(run.says("JaCoCo"), "{}", run.output);
    }
}

#[test]
fn a_missing_launcher_is_supplied_or_named() {
    check_supplied_or_named(&[JUNIT5[0]], "org.junit.platform:junit-platform-launcher:1.14.4");
}

#[test]
fn a_launcher_of_another_version_is_replaced_or_the_right_one_named() {
    let coordinates = [JUNIT5[0], "org.junit.platform:junit-platform-engine:1.14.4", OLD_JUNIT5[1]];
    check_supplied_or_named(&coordinates, "org.junit.platform:junit-platform-launcher:1.14.4");
}

#[test]
fn a_missing_engine_is_supplied_or_named() {
    let coordinates = ["org.junit.jupiter:junit-jupiter-api:5.14.4", JUNIT5[1]];
    check_supplied_or_named(&coordinates, "org.junit.jupiter:junit-jupiter-engine:5.14.4");
}

fn check_supplied_or_named(coordinates: &[&'static str], missing: &str) {
    let trap = trap("jupiter_only").on(coordinates);
    let run = trap.start(Engine::Fast).finish();
    match run.output.code {
        Some(2 | 3) => assert!(run.says(missing), "{}", run.output),
        _ => trap.check_run(&run),
    }
}
