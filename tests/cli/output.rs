//! What the commands print and write:
//! the terminal, `report.json`, `matrix.csv` and exported classes.

use std::fs;
use std::process::Stdio;

use insta::assert_snapshot;
use jarwin::project::{Codebase, Layout};
use jarwin::report::OutFolder;
use serde_json::{Value, json};

use crate::sandbox::*;
use crate::support::{Finished, classpath, compile_java, compile_snippets, fixture, jdk};

#[test]
fn the_report_has_the_documented_fields() {
    let sandbox = Sandbox::new();
    sandbox.run(&["--jobs", "1"]);
    let mut report: Value =
        serde_json::from_slice(&fs::read(sandbox.path("jarwin-out/report.json")).unwrap()).unwrap();
    let summary = report["summary"].as_object_mut().unwrap();
    assert!(summary.remove("test_runs").unwrap().as_u64().unwrap() >= 2);
    assert!(summary.remove("timings").unwrap()["total"].as_f64().unwrap() > 0.0);
    report.as_object_mut().unwrap().remove("inputs").unwrap();
    report.as_object_mut().unwrap().remove("checksum").unwrap();
    assert!(report["tests"][0].as_object_mut().unwrap().remove("seconds").unwrap().as_f64().unwrap() > 0.0);
    assert_snapshot!("report", sandbox.steady(&serde_json::to_string_pretty(&report).unwrap()));
}

#[test]
fn a_report_of_the_first_release_opens_whole() {
    fn assert_within(old: &Value, new: &Value) {
        match old {
            Value::Object(fields) => fields.iter().for_each(|(key, old)| assert_within(old, &new[key])),
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(at, old)| assert_within(old, &new[at]))
            }
            _ => assert_eq!(old, new),
        }
    }
    let out = OutFolder::at(&fixture("reports/first-release"));
    let old: Value = serde_json::from_slice(&fs::read(out.report()).unwrap()).unwrap();
    let new = serde_json::to_value(out.load().unwrap()).unwrap();
    assert_within(&old["summary"], &new["summary"]);
    assert_within(&old["mutants"], &new["mutants"]);
}

#[test]
fn a_report_of_the_first_release_gives_its_mutants_but_no_replay() {
    let sandbox = Sandbox::empty();
    sandbox.copy(&compile_java(&fixture("example/src/main/java"), &[], &[]), "classes");
    sandbox.copy(&fixture("example/src/main"), "src/main");
    fs::create_dir(sandbox.path("tests")).unwrap();
    // As if it had been written here, of what this compiler makes.
    let layout = Layout { classes: vec![sandbox.path("classes")], ..Layout::default() };
    let report = fs::read_to_string(fixture("reports/first-release/report.json")).unwrap();
    let mut report: Value =
        serde_json::from_str(&report.replace("/tmp/shop", sandbox.root.to_str().unwrap())).unwrap();
    report["inputs"]["digest"] = Codebase::read(vec![layout], 8).unwrap().digest().into();
    sandbox.write("jarwin-out/report.json", report.to_string());

    let id = sandbox.id_of("remove-void-call");
    assert_mentions(&sandbox.succeed(&["show", &id]).stdout, &["prices.clear();", "run by: 1 test"]);
    assert_eq!(sandbox.succeed(&["export", &id, "--to", "mutant"]).stdout, "mutant/shop/Cart.class\n");
    sandbox.succeed(&["ignore", &id, "--reason", "none"]);
    assert!(sandbox.path("jarwin-ignore.toml").is_file());
    let message = sandbox.fail(2, &["show", &id, "--replay"]);
    assert_mentions(&message, &["another version of Jarwin wrote it", "Run 'jarwin run' again"]);
}

#[test]
fn a_listing_shows_the_mutants_that_a_run_judges() {
    let sandbox = Sandbox::new();
    sandbox.run(&[]);
    assert_snapshot!("list", sandbox.steady(&sandbox.succeed(&["list", "--classes", "classes"]).stdout));
}

#[test]
fn every_operator_in_the_catalogue_can_be_selected_by_name() {
    let sandbox = Sandbox::new();
    let catalogue: Vec<Value> =
        serde_json::from_str(&sandbox.succeed(&["operators", "--json"]).stdout).unwrap();
    let names: Vec<_> = catalogue.iter().map(|operator| operator["name"].as_str().unwrap()).collect();
    assert_mentions(&sandbox.succeed(&["operators"]).stdout, &names);
    let used = sandbox.listed("operator", &["--classes", "classes", "--operators", &names.join(",")]);
    let one = sandbox.listed("operator", &["--classes", "classes", "--operators", &used[0]]);
    assert!(used.len() > 1 && one == used[..1], "{used:?} {one:?}");
}

#[test]
fn survivors_show_their_line_from_a_source_jar_with_escapes_spelt_out() {
    let sandbox = Sandbox::new();
    let source =
        format!("\u{FEFF}{}", AGE.replace("\"child\";", "\"child\"; // \x1b[2J").replace('\n', "\r\n"));
    sandbox.write("sources.jar", jar(&[vec![("app/Age.java".into(), source.into())]]));
    let stdout = sandbox.run(&["--sources", "sources.jar"]).stdout;
    assert_mentions(
        &stdout,
        &["Age.java:4", "|         String group = years >= 18 ? \"adult\" : \"child\"; // \\u{1b}[2J\n"],
    );
}

#[test]
fn without_debug_data_the_class_stands_in_for_the_file() {
    let sandbox = Sandbox::new();
    sandbox.copy(&compile_snippets(&[("Age.java", AGE)], &[], &["-g:none"]), "classes");
    assert_mentions(&sandbox.run(&[]).stdout, &["--> app.Age.group\n", "iload local0"]);
    assert!(sandbox.report().mutants.iter().all(|mutant| mutant.line.is_none()));
}

#[test]
fn the_matrix_has_every_killer_and_goes_with_its_report() {
    let sandbox = Sandbox::new();
    let exact = AGE_TEST.replace("AgeTest", "ExactTest").replace("30", "18");
    sandbox.copy(&compile_tests(&[("ExactTest.java", &exact)]), "tests");
    sandbox.run(&["--matrix"]);
    let matrix = sandbox.steady(&fs::read_to_string(sandbox.path("jarwin-out/matrix.csv")).unwrap());
    let mut rows: Vec<_> = matrix.lines().collect();
    rows.sort();
    assert_eq!(rows, ["ID,0,1", "ID,1,1", "ID,1,1", "mutant,app.AgeTest#groups,app.ExactTest#groups"]);
    sandbox.run(&[]);
    let files: Vec<_> = entries(&sandbox.path("jarwin-out"), "")
        .into_iter()
        .map(|(name, _)| name)
        .filter(|it| !it.starts_with("cache"))
        .collect();
    let all_but_the_matrix = "index.html jarwin-manifest.json mutation-report.json mutations.xml report.json report.sarif summary.md";
    assert_eq!(files.join(" "), all_but_the_matrix);
}

#[test]
fn both_engines_judge_the_same_sample() {
    let sandbox = Sandbox::new();
    let statuses = |engine| {
        let finished = sandbox.run(&["--sample", "2", "--seed", "7", "--engine", engine]);
        assert_mentions(&finished.stdout, &["1 not run"]);
        assert_eq!(sandbox.report().summary["not_run"], json!(1));
        sandbox.report().mutants.into_iter().map(|mutant| mutant.status).collect::<Vec<_>>()
    };
    assert_eq!(statuses("fast"), statuses("reference"));
}

#[test]
fn only_the_named_mutants_are_judged() {
    let sandbox = Sandbox::new();
    let boundary = sandbox.listed("id", &["--classes", "classes", "--operators", "boundary"]);
    sandbox.run(&["--only", &boundary[0]]);
    assert_eq!(sandbox.verdicts(), ["not_run", "not_run", "survived"]);
    assert_mentions(
        &sandbox.fail(2, &[&RUN[..], &["--only", "000000000000"]].concat()),
        &["there is no mutant"],
    );
}

#[test]
fn an_exported_mutant_gives_its_verdict_under_plain_junit() {
    let sandbox = Sandbox::new();
    assert_mentions(&sandbox.fail(2, &["export", "000000000000", "--to", "m"]), &["Run 'jarwin run' first"]);
    sandbox.run(&[]);
    let mutants = sandbox.report().mutants;
    let ids: Vec<_> = mutants.iter().map(|mutant| mutant.id.as_str()).collect();
    sandbox.succeed(&[&["export", "--to", "all"], &ids[..]].concat());
    for mutant in &mutants {
        let path = [&format!("all/{}", mutant.id), "tests", "lib/*"].map(|entry| sandbox.path(entry));
        let mut java = jdk().tool("java");
        let junit = Finished::run(
            java.arg("-cp").arg(classpath(&path)).args(["org.junit.runner.JUnitCore", "app.AgeTest"]),
        );
        assert_mentions(
            &junit.stdout,
            &[if mutant.is_detected() { "ComparisonFailure" } else { "OK (1 test)" }],
        );
    }

    assert_eq!(sandbox.succeed(&["export", ids[0], "--to", "one"]).stdout, "one/app/Age.class\n");
    assert_mentions(
        &sandbox.fail(2, &["export", "000000000000", "--to", "one"]),
        &["there is no mutant 000000000000"],
    );
    assert_mentions(
        &sandbox.fail(2, &["export", ids[0], "--to", "classes"]),
        &["holds the original classes"],
    );
    sandbox.copy(&sandbox.path("one"), "classes");
    assert_mentions(&sandbox.fail(2, &["export", ids[0], "--to", "two"]), &["the classes have changed"]);
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let sandbox = Sandbox::new();
    for args in [&RUN[..], &["list", "--classes", "classes"], &["operators", "--json"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        sandbox
            .expect(0, sandbox.command(args).stdout(writer.try_clone().unwrap()).stderr(Stdio::from(writer)));
    }
    assert_eq!(sandbox.verdicts(), AGE_VERDICTS);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_behind_standard_output_is_an_error() {
    let sandbox = Sandbox::empty();
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let finished = sandbox.expect(2, sandbox.command(&["operators"]).stdout(full));
    assert_mentions(&finished.stderr, &["cannot write to standard output"]);
}
