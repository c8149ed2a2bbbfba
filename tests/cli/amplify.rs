//! `jarwin amplify`: the tests that it writes, in each framework,
//! and those that it must not write.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::sandbox::*;
use crate::support::{JUNIT4, JUNIT5, compile_java, compile_snippets, files_under, fixture, jars};

fn project(main: &Path, tests: &Path, framework: &[&str]) -> Sandbox {
    let (sandbox, libraries) = (Sandbox::empty(), jars(framework));
    let classes = compile_java(main, &[], &[]);
    sandbox
        .copy(&compile_java(tests, &[&libraries[..], std::slice::from_ref(&classes)].concat(), &[]), "tests");
    sandbox.copy(&classes, "classes");
    sandbox.add_libraries(&libraries);
    sandbox
}

fn amplify(sandbox: &Sandbox, options: &[&str]) -> String {
    sandbox.succeed(&[&["amplify", "--jobs", "1"], &RUN[1..], options].concat()).stdout
}

fn summary(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.result("amplified.json")).unwrap()
}

fn sources(sandbox: &Sandbox) -> String {
    files_under(&sandbox.path("jarwin-out/amplified"))
        .iter()
        .map(|it| fs::read_to_string(it).unwrap())
        .collect()
}

/// The methods that have a mutant which a new test claims, or which none does.
fn methods(sandbox: &Sandbox, are_claimed: bool) -> Vec<String> {
    let claims = summary(sandbox)["tests"].to_string();
    let mutants = sandbox.report().mutants.into_iter().filter(|it| it.is_undetected());
    let mut methods: Vec<_> =
        mutants.filter(|it| claims.contains(&it.id) == are_claimed).map(|it| it.method).collect();
    methods.dedup();
    methods
}

#[test]
fn every_survivor_of_the_example_gets_a_test_and_an_ordinary_run_agrees() {
    let sandbox = project(&fixture("example/src/main/java"), &fixture("example/src/test/java"), JUNIT5);
    let stdout = amplify(&sandbox, &["--budget", "3000"]);
    assert_mentions(
        &stdout,
        &["4 of 4 survivors", "100.0% with them", "what the code does today, right or wrong"],
    );
    let checkout =
        ["        cart.checkout();\n        assertEquals(0, cart.subtotal());\n", "Shipping.cost(5000, "];
    assert_mentions(&sources(&sandbox), &checkout);
    assert_mentions(
        &sources(&sandbox),
        &["void subtotalIs0AfterCheckout()", "at Cart.java:28: removed the call to `clear()`"],
    );

    let libraries: Vec<PathBuf> = [jars(JUNIT5), vec![sandbox.path("classes")]].concat();
    sandbox.copy(
        &compile_java(
            &sandbox.path("jarwin-out/amplified"),
            &libraries,
            &["-Xlint:all,-path,-options,-classfile", "-Werror"],
        ),
        "tests",
    );
    sandbox.write("jarwin-out/amplified/Mine.java", "class Mine {}");
    assert_mentions(&amplify(&sandbox, &[]), &["No mutant survives"]);
    assert_eq!(sources(&sandbox), "class Mine {}");
}

#[test]
fn awkward_code_gets_tests_that_compile_with_their_generics() {
    let sandbox = project(&fixture("amplify/awkward/main"), &fixture("amplify/awkward/test"), JUNIT5);
    amplify(&sandbox, &["--budget", "20000"]);
    let source = sources(&sandbox);
    assert_eq!((methods(&sandbox, false), &summary(&sandbox)["refused"]), (vec![], &0.into()), "{source}");
    let from_the_users_tests = ["Shelf<String> shelf = new Shelf<>(\"Novels\");", "((byte) 9), 1e-9)"];
    assert_mentions(&source, &from_the_users_tests);
    assert_mentions(
        &source,
        &["kind((Object) \"Poetry\")", "Integer.valueOf(", "\\\\u000a\\n\\u00e9\\\"\"", "70000L"],
    );
    assert!(source.is_ascii() && !source.contains("SuppressWarnings"), "{source}");
}

#[test]
fn no_test_rests_on_chance_or_does_harm_and_neither_does_the_search() {
    let sandbox = project(&fixture("amplify/hazards/main"), &fixture("amplify/hazards/test"), JUNIT4);
    sandbox.write("precious.txt", "keep");
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let file = format!("--jvm-arg=-Dprecious={}", sandbox.path("precious.txt").display());
    let port = format!("--jvm-arg=-Dport={}", server.local_addr().unwrap().port());
    amplify(&sandbox, &["--budget", "300", "--exclude-methods", "hasNoMotto", &file, &port]);
    assert_eq!(methods(&sandbox, true), ["harmless"], "{}", sources(&sandbox));
    assert!(sandbox.path("precious.txt").exists() && server.accept().is_err());
}

/// With a test of `Age` in another framework, which misses the boundary.
fn age_with(framework: &[&str], test: &str) -> Sandbox {
    let (sandbox, libraries) = (Sandbox::empty(), jars(framework));
    sandbox.copy(&age(), "classes");
    sandbox.copy(
        &compile_snippets(&[("AgeTest.java", test)], &[&libraries[..], &[age()]].concat(), &[]),
        "tests",
    );
    sandbox.add_libraries(&libraries);
    sandbox
}

#[test]
fn the_genetic_search_writes_junit_3() {
    let test = "package app; public class AgeTest extends junit.framework.TestCase {
        public void testGroups() { assertEquals(\"adult\", Age.group(30)); } }";
    let sandbox = age_with(&["junit:junit:3.8.2"], test);
    amplify(&sandbox, &["--search", "genetic", "--budget", "3000"]);
    let parts =
        ["extends TestCase", "void testGroupReturnsAdultFor18()", "assertEquals(\"adult\", Age.group(18));"];
    assert_mentions(&sources(&sandbox), &parts);
}

#[test]
fn assertions_alone_keep_the_input_and_a_search_stops_at_its_number_of_tests() {
    let test = "package app; public class AgeTest {
        @org.testng.annotations.Test public void groups() { Age.group(18); Age.group(17); } }";
    let sandbox = age_with(&["org.testng:testng:7.5.1"], test);
    amplify(&sandbox, &["--search", "assertions", "--max-tests", "1"]);
    assert_mentions(
        &sources(&sandbox),
        &["import org.testng.annotations.Test;", "assertEquals(Age.group(18), \"adult\");"],
    );
    let summary = summary(&sandbox);
    assert_eq!((&summary["candidates"], summary["tests"].as_array().unwrap().len()), (&1.into(), 1));
}

#[test]
fn a_score_that_is_reached_already_takes_no_search() {
    let sandbox = Sandbox::new();
    assert_mentions(&amplify(&sandbox, &["--target-score", "60"]), &["0 of 1 survivor,", "0 candidates"]);
}

#[test]
fn a_jre_is_refused_before_any_test_runs() {
    let sandbox = Sandbox::new();
    // A version that is not older than the classes of any JDK that compiles the fixture.
    sandbox.write("runtime/release", "JAVA_VERSION=\"999\"");
    sandbox.write(&format!("runtime/bin/java{}", std::env::consts::EXE_SUFFIX), "");
    let stderr = sandbox.fail(2, &[&["amplify", "--java-home", "runtime"], &RUN[1..]].concat());
    assert_mentions(&stderr, &["has no bin/javac", "only a JRE"]);
}
