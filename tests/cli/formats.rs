//! The reports for other tools:
//! against their published schemas, and against what PIT writes for the same code.

use std::fs;
use std::process::Command;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::hostile;
use crate::sandbox::*;
use crate::support::{cached, classpath, compile_java, fixture, jars, jdk, succeed};

const VALIDATOR_AND_SARIF: &[&str] =
    &["com.github.erosb:everit-json-schema:1.14.6", "com.contrastsecurity:java-sarif:2.0"];
/// Its makers publish this schema only to npm.
const ELEMENTS_PACKAGE: &str = "mutation-testing-report-schema@3.8.4";
const ELEMENTS_SCHEMA: &str =
    "/node_modules/mutation-testing-report-schema/dist/src/mutation-testing-report-schema.json";
const SARIF_SCHEMA: &str = "/schema/sarif-schema-2.1.0.json";

fn with_source() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("main/java/app/Age.java", AGE);
    sandbox.run(&["--sources", "main/java"]);
    sandbox
}

#[test]
fn the_json_and_the_sarif_are_valid_and_point_at_the_expression() {
    let (plain, (hostile, _), without_source) = (with_source(), hostile::judged(), Sandbox::new());
    without_source.run(&["--sample", "2"]);
    let mut path = jars(VALIDATOR_AND_SARIF);
    path.push(compile_java(&fixture("reports/validator"), &path, &[]));
    path.push(cached("npm", ELEMENTS_PACKAGE, |folder| {
        let mut npm = Command::new(which::which("npm").expect("this test needs npm: put it on PATH"));
        succeed(
            npm.args(["install", "--ignore-scripts", "--no-audit", ELEMENTS_PACKAGE, "--prefix"]).arg(folder),
        );
    }));
    let mut java = jdk().tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-cp"]).arg(classpath(&path)).arg("Validate");
    for sandbox in [&plain, &hostile, &without_source] {
        java.arg(ELEMENTS_SCHEMA).arg(sandbox.path("jarwin-out/mutation-report.json"));
        java.arg(SARIF_SCHEMA).arg(sandbox.path("jarwin-out/report.sarif"));
    }
    // The validator has to be able to say no.
    let verdicts = succeed(java.arg(SARIF_SCHEMA).arg(plain.path("jarwin-out/report.json")));
    assert!(
        verdicts.strip_prefix(&"valid\n".repeat(6)).is_some_and(|last| last.contains("required key")),
        "{verdicts}"
    );

    let read = |name| serde_json::from_str::<Value>(&plain.result(name)).unwrap();
    let (elements, sarif) = (read("mutation-report.json"), read("report.sarif"));
    let file = &elements["files"]["main/java/app/Age.java"];
    assert_eq!((&file["source"], &file["mutants"][0]["status"]), (&json!(AGE), &json!("Survived")));
    assert_eq!(
        file["mutants"][0]["location"],
        json!({"start": {"line": 4, "column": 24}, "end": {"line": 4, "column": 35}})
    );
    assert_eq!(file["mutants"][1]["killedBy"][0], elements["testFiles"]["app.AgeTest"]["tests"][0]["id"]);
    let [result] = &sarif["runs"][0]["results"].as_array().unwrap()[..] else { panic!("{sarif}") };
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "main/java/app/Age.java"}, "region": {"startLine": 4, "startColumn": 24, "endColumn": 35}})
    );
}

#[test]
fn the_xml_says_what_pit_says_of_the_same_code() {
    /// Every element with its attributes and text, less the text that is each tool's own.
    fn outline(xml: &str) -> Vec<String> {
        let xml = roxmltree::Document::parse(xml).unwrap();
        let describe = |node: roxmltree::Node| {
            let name = node.tag_name().name();
            let attributes: Vec<_> = node.attributes().map(|it| (it.name(), it.value())).collect();
            let text =
                node.text().filter(|_| !["index", "block", "description"].contains(&name)).map(str::trim);
            format!("{} {name} {attributes:?} {text:?}", node.ancestors().count())
        };
        let whole =
            |node: roxmltree::Node| node.descendants().filter(|it| it.is_element()).map(describe).collect();
        let mut parts: Vec<String> =
            xml.root_element().children().filter(|it| it.is_element()).map(whole).collect();
        parts.sort();
        parts.push(describe(xml.root_element()));
        parts
    }
    let sandbox = with_source();
    let pit = fs::read_to_string(fixture("reports/pit-on-age.xml")).unwrap();
    assert_eq!(outline(&sandbox.result("mutations.xml")), outline(&pit));
}

#[test]
fn the_markdown_has_the_score_and_the_survivors() {
    let sandbox = with_source();
    assert_snapshot!("markdown", sandbox.steady(&sandbox.result("summary.md")));
}

#[test]
fn formats_that_are_not_asked_for_are_not_written_and_their_old_files_go() {
    let sandbox = Sandbox::new();
    sandbox.run(&[]);
    let stdout = sandbox.run(&["--matrix", "--formats", "SARIF,markdown"]).stdout;
    assert_mentions(&stdout, &["Report   jarwin-out/report.json\n"]);
    let files = entries(&sandbox.path("jarwin-out"), "").into_iter().map(|(name, _)| name);
    let reports: Vec<_> = files.filter(|name| !name.starts_with("cache")).collect();
    assert_eq!(reports, ["jarwin-manifest.json", "report.json", "report.sarif", "summary.md"]);
}
