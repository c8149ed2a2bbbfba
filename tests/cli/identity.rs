//! Which mutants count as known after an edit, for the baseline and for the ignore file:
//! in files of this version, and in stored ones of version 0.1.0.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::sandbox::*;
use crate::support::{compile_snippets, fixture};

/// Members of a class before and after an edit. `/*new*/` marks each line whose mutants must count as new.
const EDITS: &[(&str, &str)] = &[
    // Renamed parameters and local variables.
    (
        "int m(int a, int b) { int s = a + b;\nreturn s * 2; }",
        "int m(int x, int y) { int t = x + y;\nreturn t * 2; }",
    ),
    ("int m(int a, int b) { return a - b; }", "int m(int b, int a) { return b - a; }"),
    // A rename, with statements and a variable added around it.
    (
        "void m(int a) { int h = 7;\nh = h * 31;\nh = h + a;\nfield = h; }",
        "void m(int a) { long other = 1; int r = 7;\nr = r * 31;\nr = r ^ 5; /*new*/\nr = r + a;\nwide = other; field = r; }",
    ),
    (
        "void m(int n) { for (int i = 0; i < n; i++)\nfield = i; }",
        "void m(int n) { for (int j = 0; j < n; j++) /*new*/\nwide = j;\nfor (int k = 0; k < n; k++)\nfield = k; }",
    ),
    (
        "void m(int a) { wide = 1;\nfield = a * 3;\nwide = 2; }",
        "void m(int b) { wide = 1; wide = 3;\nfield = b * 3;\nwide = 4; wide = 2; }",
    ),
    // javac stores a constant only with debug data.
    (
        "void m(int a) { wide = 1; final int c = 5;\nfield = a * c;\nfinal int d = 6; wide = d; }",
        "void m(int z) { wide = 1; final int e = 5;\nfield = z * e;\nfinal int f = 6; wide = f; }",
    ),
    // A captured variable gives its name to a field.
    (
        "Object m(int a) { return new Object() {\nint get() { return a + 1; } }; }",
        "Object m(int z) { return new Object() {\nint get() { return z + 1; } }; }",
    ),
    // Another variable in the same statement is a new mutant.
    ("void m(int a, int b) {\nfield = a * 2; }", "void m(int a, int b) {\nfield = b * 2; /*new*/\n}"),
    (
        "void m() { int p = field, q = hashCode();\nfield = p * 2;\nwide = p; wide = q; }",
        "void m() { int p = field, q = hashCode();\nfield = q * 2; /*new*/\nwide = p; wide = q; }",
    ),
    (
        "void m() { int p = 0, q = 0;\nfield = p * 2;\nwide = p; wide = q; }",
        "void m() { int p = 0, q = 0;\nfield = q * 2; /*new*/\nwide = p; wide = q; }",
    ),
    // So is a second copy of a statement.
    (
        "void m(int a) { wide = 1;\nfield = a * 2;\nwide = 2; }",
        "void m(int z) { field = z * 2; /*new*/\nwide = 1;\nfield = z * 2;\nwide = 2; }",
    ),
];
const WITH_NAMES: &str = "-g";
const WITHOUT_NAMES: &str = "-g:source,lines";

fn generate_source(get_members: fn(&(&'static str, &'static str)) -> &'static str) -> String {
    let generate_class =
        |(index, edit)| format!("class E{index} {{ int field; long wide;\n{}\n}}\n", get_members(edit));
    EDITS.iter().enumerate().map(generate_class).collect()
}

/// The lines of the last run's mutants that `predicate` accepts.
fn collect_lines(sandbox: &Sandbox, predicate: impl Fn(&Value) -> bool) -> BTreeSet<u64> {
    let report: Value = serde_json::from_str(&sandbox.result("report.json")).unwrap();
    let mutants = report["mutants"].as_array().unwrap().iter();
    mutants.filter(|it| predicate(it)).map(|it| it["line"].as_u64().unwrap()).collect()
}

#[test]
fn only_changed_statements_are_new_after_renames_with_or_without_debug_data() {
    let (old_source, new_source) = (generate_source(|edit| edit.0), generate_source(|edit| edit.1));
    let marked_lines = (1..).zip(new_source.lines()).filter(|(_, line)| line.contains("/*new*/"));
    let expected_lines: BTreeSet<u64> = marked_lines.map(|(number, _)| number).collect();
    let sandbox = Sandbox::new();
    let run = |code, source: &str, debug_option, command: &str, options: &[&str]| {
        sandbox.copy(&compile_snippets(&[("Edits.java", source)], &[], &[debug_option]), "classes");
        sandbox
            .expect(code, sandbox.command(&[command]).args(&RUN[1..]).args(["--include", "E*"]).args(options))
    };
    run(0, &old_source, WITH_NAMES, "baseline", &[]);
    let ids: Vec<_> = sandbox.report().mutants.into_iter().map(|mutant| mutant.id).collect();
    sandbox.expect(
        0,
        sandbox.command(&["ignore", "--ignore-file", "all.toml", "--reason", "accepted"]).args(ids),
    );

    for debug_option in [WITH_NAMES, WITHOUT_NAMES] {
        run(1, &new_source, debug_option, "run", &["--no-new-survivors", "jarwin-baseline.txt"]);
        assert_eq!(
            collect_lines(&sandbox, |it| it["new"] == true),
            expected_lines,
            "{debug_option}\n{new_source}"
        );
        run(0, &new_source, debug_option, "run", &["--ignore-file", "all.toml"]);
        assert_eq!(
            collect_lines(&sandbox, |it| it["status"] != "equivalent"),
            expected_lines,
            "{debug_option}"
        );
    }
}

#[test]
fn the_report_and_the_ignore_file_of_version_0_1_0_match_also_after_a_rename() {
    let read_fixture = |name: &str| fs::read_to_string(fixture("reports/version-0.1.0").join(name)).unwrap();
    let original = read_fixture("Age.java");
    let renamed = original.replace("years", "age").replace("first", "left").replace("second", "right");
    let renamed = renamed.replace("hash", "result").replace("int result(", "int hash(");
    let changed = original.replace("second > 3", "first > 3");
    let sandbox = Sandbox::new();
    sandbox.write("stored.toml", read_fixture("jarwin-ignore.toml"));
    sandbox.write("stored.json", read_fixture("report.json"));
    for (source, expected_lines) in [(&original, vec![]), (&renamed, vec![]), (&changed, vec![15])] {
        sandbox.copy(&compile("Age.java", source), "classes");
        let mut gated_run = sandbox.command(&RUN);
        sandbox.expect(expected_lines.len() as i32, gated_run.args(["--no-new-survivors", "stored.json"]));
        assert_eq!(Vec::from_iter(collect_lines(&sandbox, |it| it["new"] == true)), expected_lines);
        let stdout = sandbox.run(&["--ignore-file", "stored.toml"]).stdout;
        assert_eq!(Vec::from_iter(collect_lines(&sandbox, |it| it["status"] == "uncovered")), expected_lines);
        assert_eq!(stdout.contains("is stale"), !expected_lines.is_empty(), "{stdout}");
    }
}
