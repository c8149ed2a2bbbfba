//! `jarwin baseline`, and `--no-new-survivors` against its file, a Git revision,
//! and the report that the run itself replaces.

use std::fs;

use serde_json::Value;

use crate::sandbox::*;

const FILE_NAME: &str = "jarwin-baseline.txt";
const OTHER_CLASS: &str = "package app; class Other { int twice(int value) { return value * 2; } }";

/// With the one survivor of `Age`, and two uncovered mutants in `Other`.
fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&compile("Other.java", OTHER_CLASS), "classes");
    sandbox.write(
        "jarwin.toml",
        "[run]\nclasses = 'classes'\ntests = 'tests'\nclasspath = 'lib/*'\nformats = 'json'",
    );
    sandbox
}

/// Adds one uncovered mutant.
fn add_survivor(sandbox: &Sandbox) {
    let source = AGE.replace("class Age {", "class Age { static void pause() { Thread.yield(); }");
    sandbox.copy(&compile("Age.java", &source), "classes");
}

fn read_entries(sandbox: &Sandbox) -> Vec<String> {
    let text = fs::read_to_string(sandbox.path(FILE_NAME)).unwrap();
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect()
}

/// Returns the gate's finding.
fn run_gate(sandbox: &Sandbox, expected_code: i32, baseline: &str) -> String {
    sandbox.expect(expected_code, &mut sandbox.command(&["run", "--no-new-survivors", baseline]));
    sandbox.report().summary["gates"][0]["finding"].as_str().unwrap().to_owned()
}

#[test]
fn the_baseline_file_accepts_current_survivors_and_loses_no_entry_that_was_not_evaluated() {
    let sandbox = create_sandbox();
    assert_mentions(&sandbox.succeed(&["baseline"]).stdout, &["has 3 mutants: 3 added, 0 removed"]);
    let entries = read_entries(&sandbox);
    assert!(entries.is_sorted() && entries[0].starts_with("app.Age group (I)Ljava/lang/String; boundary "));
    run_gate(&sandbox, 0, FILE_NAME);

    for options in [["--include", "app.Age"], ["--operators", "boundary"], ["--exclude-methods", "twice"]] {
        let stdout = sandbox.succeed(&[&["baseline"], &options[..]].concat()).stdout;
        assert_mentions(&stdout, &["Kept     2 mutants"]);
    }
    for options in [["--sample", "1"], ["--shard", "1/5"]] {
        sandbox.succeed(&[&["run"], &options[..]].concat());
        sandbox.succeed(&["baseline", "--prune", "--from-report", "jarwin-out"]);
    }
    assert_eq!(read_entries(&sandbox), entries);

    add_survivor(&sandbox);
    fs::remove_file(sandbox.path("classes/app/Other.class")).unwrap();
    assert_mentions(
        &sandbox.succeed(&["baseline", "--prune"]).stdout,
        &["0 added, 2 removed", "New      1 "],
    );
    assert_eq!(read_entries(&sandbox), entries[..1]);
    assert_eq!(run_gate(&sandbox, 1, FILE_NAME), "1 new undetected mutant since jarwin-baseline.txt.");
    // Without a build or options, the last run tells which code is meant.
    assert_mentions(&sandbox.succeed(&["baseline", "--no-config"]).stdout, &["1 added, 0 removed"]);
}

#[test]
fn a_file_that_is_not_a_baseline_is_refused_before_any_work() {
    let sandbox = create_sandbox();
    sandbox.write("notes.txt", "# My notes\n");
    let stderr = sandbox.fail(2, &["baseline", "--baseline-file", "notes.txt"]);
    assert_mentions(&stderr, &["notes.txt is not a baseline file"]);
    assert_eq!(fs::read_to_string(sandbox.path("notes.txt")).unwrap(), "# My notes\n");
    assert!(!sandbox.path("jarwin-out").exists());
}

#[test]
fn a_revision_stands_for_its_baseline_file() {
    let sandbox = create_sandbox();
    sandbox.fork();
    let stderr = sandbox.fail(2, &["run", "--no-new-survivors", "main"]);
    assert_mentions(&stderr, &["main has no jarwin-baseline.txt", "run 'jarwin baseline' and commit"]);
    sandbox.succeed(&["baseline"]);
    sandbox.commit();
    run_gate(&sandbox, 0, "work");

    // The working tree's file does not count.
    add_survivor(&sandbox);
    sandbox.succeed(&["baseline"]);
    assert_eq!(run_gate(&sandbox, 1, "work"), "1 new undetected mutant since work:jarwin-baseline.txt.");
}

#[test]
fn a_gate_on_the_report_that_the_run_replaces_gives_the_same_answer_after_reruns_and_partial_runs() {
    let sandbox = create_sandbox();
    sandbox.succeed(&["run"]);
    let (complete_report, id) = (sandbox.result("report.json"), sandbox.id_of("negate-condition"));
    sandbox.succeed(&["run", "--only", &id]);
    assert_eq!(sandbox.result("last-complete/report.json"), complete_report);
    run_gate(&sandbox, 0, "jarwin-out");
    assert!(!sandbox.path("jarwin-out/last-complete").exists());

    add_survivor(&sandbox);
    let finding = run_gate(&sandbox, 1, "jarwin-out");
    assert_eq!(finding, "1 new undetected mutant since jarwin-out.");
    run_gate(&sandbox, 1, "classes/../jarwin-out/report.json");
    for options in [["--include", "app.Age"], ["--operators", "remove-void-call"], ["--shard", "1/2"]] {
        sandbox.succeed(&[&["run"], &options[..]].concat());
        assert_eq!(run_gate(&sandbox, 1, "jarwin-out"), finding, "{options:?}");
    }
    sandbox.succeed(&["run"]);
    run_gate(&sandbox, 0, "jarwin-out");
}

#[test]
fn the_report_of_an_unfinished_run_is_no_baseline() {
    let sandbox = create_sandbox();
    sandbox.succeed(&["run"]);
    let mut report: Value = serde_json::from_str(&sandbox.result("report.json")).unwrap();
    report["mutants"][0]["status"] = "not_run".into();
    sandbox.write("interrupted.json", report.to_string());
    let stderr = sandbox.fail(2, &["run", "--no-new-survivors", "interrupted.json"]);
    assert_mentions(&stderr, &["interrupted.json is the report of an unfinished run"]);
}
