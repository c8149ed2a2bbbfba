//! Classpaths on which the JUnit Platform is incomplete,
//! as it is in most projects.

use std::fs;
use std::path::PathBuf;

use crate::sandbox::*;
use crate::support::{JUNIT5, compile_snippets, jars, jdk};

/// With a Jupiter test and those of JUnit's jars whose names do not start with one of `missing`.
fn jupiter(coordinates: &[&str], missing: &[&str]) -> Sandbox {
    let test = AGE_TEST.replace("org.junit.", "org.junit.jupiter.api.").replace("Assert.", "Assertions.");
    let mut junit = jars(coordinates);
    let sandbox = Sandbox::empty();
    sandbox.copy(&age(), "classes");
    sandbox
        .copy(&compile_snippets(&[("AgeTest.java", &test)], &[&junit[..], &[age()]].concat(), &[]), "tests");
    junit.retain(|jar: &PathBuf| {
        !missing.iter().any(|it| jar.file_name().unwrap().to_str().unwrap().starts_with(it))
    });
    sandbox.add_libraries(&junit);
    sandbox
}

#[test]
fn missing_engines_and_the_launcher_are_added() {
    let missing = ["junit-jupiter-engine", "junit-platform-engine", "junit-platform-launcher"];
    jupiter(JUNIT5, &missing).assert_judges_age(&RUN);
}

#[test]
fn junit_6_gets_a_launcher_of_its_own_version() {
    // JUnit 6 needs Java 17.
    if jdk().version >= 17 {
        jupiter(&["org.junit.jupiter:junit-jupiter:6.0.3"], &[]).assert_judges_age(&RUN);
    }
}

#[test]
fn a_launcher_of_another_release_is_replaced() {
    let sandbox = jupiter(JUNIT5, &["junit-platform-launcher"]);
    let old = manifest("Implementation-Title: junit-platform-launcher\nImplementation-Version: 1.3.2");
    sandbox.write("lib/launcher.jar", jar(&[old]));
    assert_mentions(&sandbox.run(&[]).stdout, &["junit-platform-launcher 1.3.2 does not match"]);
    assert_eq!(sandbox.verdicts(), AGE_VERDICTS);
}

#[test]
fn without_maven_the_message_gives_the_coordinates() {
    let sandbox = jupiter(JUNIT5, &["junit-platform-launcher"]);
    fs::create_dir(sandbox.path("home")).unwrap();
    let mut command = sandbox.command(&RUN);
    command.env("HOME", sandbox.path("home")).env("PATH", sandbox.path("home"));
    let launcher = JUNIT5.iter().find(|it| it.contains("launcher")).unwrap();
    assert_mentions(&sandbox.expect(2, &mut command).stderr, &[launcher, "Add that jar to the classpath"]);
}
