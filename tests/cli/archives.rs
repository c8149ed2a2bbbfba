//! Jars of every kind that builds produce,
//! and those that are damaged or past a limit.

use std::fs;
use std::path::Path;

use jarwin::failure::Failure;
use jarwin::project::archive::{self, Archive};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::sandbox::*;
use crate::support::{JUNIT4, jars, jdk, succeed};

const RUN_JAR: [&str; 7] = ["run", "--classes", "app.jar", "--tests", "tests", "--classpath", "lib/*"];

/// `Age`, with another name for its method.
fn age_with(method: &str, prefix: &str) -> Entries {
    entries(&compile("Age.java", &AGE.replace("group(", &format!("{method}("))), prefix)
}

fn age_jar() -> Vec<u8> {
    jar(&[entries(&age(), "")])
}

#[test]
fn a_multi_release_jar_gives_the_classes_of_the_jdk_in_use() {
    let sandbox = Sandbox::empty();
    let versions = [
        age_with("base", ""),
        age_with("nine", "META-INF/versions/9/"),
        age_with("late", "META-INF/versions/21/"),
    ];
    sandbox.write("plain.jar", jar(&versions));
    sandbox.write("multi.jar", jar(&[manifest("Multi-Release: true"), versions.concat()]));
    sandbox.write("jdk/bin/java", "");
    for (version, method) in [("1.8.0_402", "base"), ("17.0.2", "nine"), ("25", "late")] {
        sandbox.write("jdk/release", format!("JAVA_VERSION=\"{version}\"\n"));
        assert_eq!(sandbox.listed("method", &["--classes", "multi.jar", "--java-home", "jdk"]), [method]);
        assert_eq!(sandbox.listed("method", &["--classes", "plain.jar", "--java-home", "jdk"]), ["base"]);
    }
}

#[test]
fn the_versioned_class_of_a_multi_release_jar_is_the_one_judged() {
    let sandbox = Sandbox::new();
    let base = if jdk().version == 8 { entries(&age(), "") } else { age_with("old", "") };
    sandbox.write(
        "app.jar",
        jar(&[manifest("Multi-Release: true"), base, entries(&age(), "META-INF/versions/9/")]),
    );
    sandbox.assert_judges_age(&RUN_JAR);
}

#[test]
fn a_launch_script_and_files_that_hold_no_code_are_passed_over() {
    let sandbox = Sandbox::empty();
    let others = ["module-info.class", "app/package-info.class", "__MACOSX/app/._Age.class"];
    let others = others.map(|name| (name.to_owned(), b"not code".to_vec())).to_vec();
    sandbox.write("app.jar", [b"#!/bin/sh\nexit 0\n".to_vec(), jar(&[others, entries(&age(), "")])].concat());
    assert_eq!(sandbox.listed("class", &["--classes", "app.jar"]), ["app.Age"]);
}

#[test]
fn a_sealed_jar_can_share_its_package_with_the_tests() {
    let sandbox = Sandbox::new();
    sandbox.write("app.jar", jar(&[manifest("Sealed: true"), entries(&age(), "")]));
    sandbox.assert_judges_age(&RUN_JAR);
}

#[test]
fn a_signed_jar_can_share_its_package_with_the_tests_and_stays_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("app.jar", age_jar());
    let store = ["-keystore", "keys", "-storepass", "throwaway", "-keypass", "throwaway"];
    let key = ["-genkeypair", "-alias", "test", "-keyalg", "EC", "-dname", "CN=test"];
    succeed(jdk().tool("keytool").args(key).args(store).current_dir(&sandbox.root));
    succeed(jdk().tool("jarsigner").args(store).args(["app.jar", "test"]).current_dir(&sandbox.root));
    let signed = fs::read(sandbox.path("app.jar")).unwrap();
    sandbox.assert_judges_age(&RUN_JAR);
    assert_mentions(&sandbox.report().summary["notes"].to_string(), &["app.jar is signed"]);
    assert_eq!(fs::read(sandbox.path("app.jar")).unwrap(), signed);
}

#[test]
fn a_spring_boot_jar_brings_its_libraries_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    let loader = entries(&compile("Loader.java", "class Loader { int one() { return 1; } }"), "");
    let libraries = entries(&sandbox.path("lib"), "BOOT-INF/lib/");
    sandbox.write("app.jar", jar(&[loader, entries(&age(), "BOOT-INF/classes/"), libraries]));
    fs::create_dir(sandbox.path("tmp")).unwrap();
    sandbox.expect(0, sandbox.command(&RUN_JAR[..5]).env("TMPDIR", sandbox.path("tmp")));
    assert_eq!(sandbox.verdicts(), AGE_VERDICTS);
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
}

#[test]
fn an_entry_that_leads_out_of_a_spring_boot_jar_is_refused() {
    let sandbox = Sandbox::empty();
    let stray = vec![("BOOT-INF/classes/../stray".into(), Vec::new())];
    sandbox.write("app.jar", jar(&[entries(&age(), "BOOT-INF/classes/"), stray]));
    assert_mentions(&sandbox.fail(2, &["list", "--classes", "app.jar"]), &["app.jar", "leads out of it"]);
}

#[test]
fn manifests_extend_the_classpath_even_in_a_circle() {
    let sandbox = Sandbox::new();
    let junit = jars(JUNIT4)
        .iter()
        .map(|jar| format!("../lib/{}", jar.file_name().unwrap().display()))
        .collect::<Vec<_>>();
    sandbox.write("app.jar", jar(&[manifest("Class-Path: gone.jar my%20deps/all.jar"), entries(&age(), "")]));
    sandbox.write(
        "my deps/all.jar",
        jar(&[manifest(&format!("Class-Path: ../app.jar {}", junit.join("\n  ")))]),
    );
    sandbox.assert_judges_age(&RUN_JAR[..5]);
}

#[test]
fn of_one_class_in_two_jars_the_first_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("app.jar", age_jar());
    sandbox.write("old.jar", jar(&[age_with("old", "")]));
    assert_eq!(sandbox.listed("method", &["--classes", "old.jar", "--classes", "app.jar"]), ["old"]);
    sandbox.assert_judges_age(&[&RUN_JAR[..], &["--classes", "old.jar"]].concat());
    assert_mentions(
        &sandbox.report().summary["notes"].to_string(),
        &["app.Age is on the classpath in two versions"],
    );
}

#[test]
fn one_jar_can_hold_both_the_code_and_its_tests() {
    let sandbox = Sandbox::new();
    sandbox.write("all.jar", jar(&[entries(&age(), ""), entries(&age_test(), "")]));
    sandbox.assert_judges_age(&["run", "--classes", "all.jar", "--tests", "all.jar", "--classpath", "lib/*"]);
    sandbox.assert_judges_age(&["run", "--classes", "classes", "--tests", "all.jar", "--classpath", "lib/*"]);
}

#[test]
fn a_truncated_jar_is_named_wherever_it_is_given() {
    let sandbox = Sandbox::new();
    let whole = age_jar();
    for length in [0, whole.len() / 2] {
        sandbox.write("cut.jar", &whole[..length]);
        for option in ["--classes", "--tests", "--classpath", "--sources"] {
            let message = sandbox.fail(2, &[&RUN[..], &[option, "cut.jar"]].concat());
            assert_mentions(&message, &["ROOT/cut.jar is truncated", "Build or download it again"]);
        }
    }
}

#[test]
fn a_damaged_class_is_named_and_can_be_left_out() {
    let sandbox = Sandbox::new();
    let half = &entries(&age(), "")[0].1[..100];
    sandbox.write("classes/app/Cut.class", half);
    assert_mentions(&sandbox.fail(2, &["list", "--classes", "classes"]), &["Cut", "ROOT/classes"]);
    assert_eq!(sandbox.listed("class", &["--classes", "classes", "--exclude", "*.Cut"]), ["app.Age"]);
    sandbox.write("tests/app/CutTest.class", half);
    assert_mentions(&sandbox.fail(2, &RUN), &["app/CutTest.class in ROOT/tests is damaged"]);
    sandbox.assert_judges_age(&[&RUN[..], &["--exclude", "*.Cut", "--exclude-tests", "*.CutTest"]].concat());
}

/// A jar of tiny classes whose directory declares another size for each.
fn declaring(prefix: &str, size: u32, classes: usize) -> Vec<u8> {
    const SIZE_FIELD: usize = 24;
    let mut bytes = jar(&[(0..classes).map(|n| (format!("{prefix}C{n}.class"), vec![0; 64])).collect()]);
    let headers: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"PK\x01\x02")).collect();
    for at in headers {
        bytes[at + SIZE_FIELD..][..4].copy_from_slice(&size.to_le_bytes());
    }
    bytes
}

#[test]
fn a_jar_past_a_limit_is_refused_without_being_inflated() {
    let sandbox = Sandbox::empty();
    let refusal = || sandbox.fail(2, &["list", "--classes", "app.jar"]);
    for (bytes, cause) in [
        (declaring("", 65 << 20, 1), "C0.class is larger than 64 MiB"),
        (declaring("", 60 << 20, 40), "it inflates to more than 2048 MiB"),
        (declaring("", 8, 1), "C0.class"),
        (jar(&[vec![("inner.jar".into(), age_jar())]]), "Jars inside it are opened only if"),
    ] {
        sandbox.write("app.jar", bytes);
        assert_mentions(&refusal(), &["ROOT/app.jar", cause]);
    }
    // A sparse file takes no room.
    fs::File::create(sandbox.path("app.jar")).unwrap().set_len(9 << 30).unwrap();
    assert_mentions(&refusal(), &["larger than 8192 MiB"]);
}

#[test]
fn a_small_jar_that_inflates_hugely_is_refused_by_its_compression_ratio() {
    let sandbox = Sandbox::empty();
    // The sizes are only declared, so inflating an entry would give another error.
    for prefix in ["", "BOOT-INF/classes/"] {
        sandbox.write("app.jar", declaring(prefix, 60 << 20, 20));
        let stderr = sandbox.fail(2, &["list", "--classes", "app.jar"]);
        assert_mentions(&stderr, &["ROOT/app.jar", "classes inflate to 1200 MiB", "compression ratio"]);
    }
}

#[test]
fn a_jar_that_is_truncated_while_it_is_open_gives_an_error() {
    let sandbox = Sandbox::empty();
    let padding = (0..500).map(|index| (format!("padding/{index}.txt"), Vec::new())).collect();
    sandbox.write("app.jar", jar(&[entries(&age(), ""), padding]));
    let result = archive::open(&sandbox.path("app.jar"), |jar| {
        sandbox.write("app.jar", "");
        jar.classes(17)
    });
    assert_mentions(&result.unwrap_err().to_string(), &["app.jar is truncated"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_corrupt_jar_gives_the_original_bytes_or_a_message(at: prop::sample::Index, byte: u8) {
        let original = b"some bytes, some bytes, some bytes".to_vec();
        let mut bytes = jar(&[manifest("Multi-Release: true"), vec![("A.class".into(), original.clone())]]);
        *at.get_mut(&mut bytes) = byte;
        match Archive::new(Path::new("app.jar"), &bytes).and_then(|jar| jar.classes(17)) {
            Ok(classes) => prop_assert!(classes.iter().all(|class| class.bytes == original)),
            Err(error) => prop_assert!(error.is::<Failure>() && error.to_string().contains("app.jar")),
        }
    }
}
