//! Runs with `--since`: which tests start, what a change to tests alone judges,
//! and how much of a build it takes.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::builds::{COMPILING, edit};
use crate::sandbox::*;
use crate::support::{JUNIT4, compile_snippets, jars};

const CALC: &str = "package app;
public class Calc {
    public static int twice(int x) { return x * 2; }
    public static int half(int x) { return Maths.divide(x, 2); }
    public static int unused(int x) { return x - 1; }
}";
const CODE: [(&str, &str); 4] = [
    ("Calc.java", CALC),
    ("Maths.java", "package app; class Maths { static int divide(int a, int b) { return a / b; } }"),
    ("Shelf.java", "package app; class Shelf { static int stored; }"),
    (
        "Plain.java",
        "package app; enum Plain { ONE; static final String NAME = ONE.name(); int next(int x) { return x + 1; } }",
    ),
];

/// Each class has one test, and they run in this order.
const TESTS: [(&str, &str); 7] = [
    ("A_Prepares", "System.setProperty(\"input\", \"3\");"),
    ("B_Plain", "assertEquals(2, Plain.ONE.next(1));"),
    ("C_Stores", "Plain.ONE.name(); Shelf.stored = Calc.twice(Integer.getInteger(\"input\"));"),
    ("D_Reads", "assertEquals(6, Shelf.stored);"),
    ("E_Plain", "assertEquals(3, Plain.ONE.next(2));"),
    ("F_Seeks", "Class.forName(\"ppa\".replace(\"ppa\", \"app\") + \".Calc\".trim());"),
    ("G_Halves", "assertEquals(4, Calc.half(8));"),
];

fn test_class(name: &str, body: &str) -> String {
    format!(
        "package app;\nimport static org.junit.Assert.*;\npublic class {name} {{\n\
         @org.junit.Test public void runs() throws Exception {{ {body} }}\n}}\n"
    )
}

fn test_file(name: &str) -> String {
    format!("src/test/java/app/{name}.java")
}

/// Today's sources and classes. `past` makes the sources that are committed on `main` from them.
fn project(past: impl FnOnce(&Sandbox)) -> Sandbox {
    let sandbox = Sandbox::empty();
    let tests = TESTS.map(|(name, body)| (test_file(name), test_class(name, body)));
    let tests = tests.each_ref().map(|(file, text)| (file.as_str(), text.as_str()));
    let classes = compile_snippets(&CODE, &[], &[]);
    sandbox.copy(&classes, "classes");
    sandbox.copy(&compile_snippets(&tests, &[jars(JUNIT4), vec![classes]].concat(), &[]), "tests");
    sandbox.add_libraries(&jars(JUNIT4));
    let write_sources = || {
        fs::remove_dir_all(sandbox.path("src")).ok();
        CODE.iter().for_each(|(file, text)| sandbox.write(&format!("src/main/java/app/{file}"), text));
        tests.iter().for_each(|(file, text)| sandbox.write(file, text));
    };
    write_sources();
    past(&sandbox);
    sandbox.fork();
    write_sources();
    sandbox
}

fn started(sandbox: &Sandbox) -> Vec<String> {
    let report: Value = serde_json::from_str(&sandbox.result("report.json")).unwrap();
    let names = report["tests"].as_array().unwrap().iter().map(|test| test["name"].as_str().unwrap());
    names.map(|name| name.rsplit('.').next().unwrap().split('#').next().unwrap().to_owned()).collect()
}

#[test]
fn only_tests_that_can_notice_the_change_start_and_the_verdicts_are_the_whole_suites() {
    let sandbox = project(|past| edit(past, "src/main/java/app/Calc.java", "x * 2", "x + x"));
    let finished = sandbox.run(&["--since", "main"]);
    assert_eq!(sandbox.judged_places(), ["app.Calc:3"]);
    assert_eq!(started(&sandbox), ["A_Prepares", "C_Stores", "D_Reads", "F_Seeks", "G_Halves"]);
    let report = sandbox.report();
    assert!(report.mutants.iter().all(|it| it.killed_by == ["app.D_Reads#runs"]), "{:?}", report.mutants);

    assert_mentions(
        &finished.stdout,
        &["Limited to the methods that have changed since main", "2 of 7 test classes"],
    );
    assert_mentions(&sandbox.result("summary.md"), &["Mutation score of the change"]);
    assert_eq!(report.summary["since"]["commit"], sandbox.git("rev-parse main").trim());
    sandbox.succeed(&["export", &report.mutants[0].id, "--to", "target"]);

    sandbox.succeed(&[&["evolve", "--since", "main", "--budget", "100%"], &RUN[1..]].concat());
    assert_eq!(sandbox.judged_places(), ["app.Calc:3"]);
}

#[test]
fn a_class_that_a_framework_loads_for_every_test_starts_them_all() {
    let sandbox = project(|past| edit(past, "src/main/java/app/Calc.java", "x * 2", "x + x"));
    sandbox.write("tests/META-INF/services/org.example.Listener", "app.Calc\r\n");
    sandbox.run(&["--since", "main"]);
    assert_eq!(started(&sandbox).len(), TESTS.len());
}

#[test]
fn an_empty_change_passes_with_an_empty_report() {
    let sandbox = project(|past| {
        edit(past, "src/main/java/app/Calc.java", "package app;", "package app; // Old");
        edit(past, &test_file("G_Halves"), "assertEquals", "/* Old */ assertEquals");
    });
    for command in ["run", "evolve"] {
        let finished =
            sandbox.succeed(&[&[command, "--since", "main", "--min-score", "100"], &RUN[1..]].concat());
        assert_mentions(&finished.stdout, &["No code to mutate and no test has changed since main"]);
        assert!(sandbox.report().mutants.is_empty() && started(&sandbox).is_empty());
    }
}

#[test]
fn gates_and_shards_see_only_the_change_and_the_cache_serves_a_whole_run_afterwards() {
    let sandbox = project(|past| edit(past, "src/main/java/app/Calc.java", "x - 1", "x - 2"));
    let gated = |code, options: &[&str]| sandbox.expect(code, sandbox.command(&RUN).args(options)).stdout;
    gated(0, &["--since", "main", "--shard", "1/2", "--out", "one"]);
    gated(0, &["--since", "main", "--shard", "2/2", "--out", "two"]);
    sandbox.succeed(&["merge", "one", "two"]);
    assert_eq!(sandbox.judged_places(), ["app.Calc:5"]);
    assert_eq!(sandbox.report().summary["since"]["changed"], "code");

    gated(1, &["--since", "main", "--min-score", "1"]);
    let warning = "whose run was limited by --since main";
    assert_mentions(&gated(0, &["--no-new-survivors", "jarwin-out"]), &[warning]);
    assert_eq!(sandbox.report().summary["uncovered"], 2);
    assert_eq!(sandbox.report().summary["since"], Value::Null);
    gated(0, &["--since", "main", "--no-new-survivors", "jarwin-out"]);
    // The report of that change carries the whole run's baseline.
    let repeated = gated(0, &["--since", "main", "--no-new-survivors", "jarwin-out"]);
    assert!(!repeated.contains(warning), "{repeated}");
}

#[test]
fn a_new_test_gets_the_mutants_that_it_reaches() {
    let sandbox = project(|past| fs::remove_file(past.path(&test_file("G_Halves"))).unwrap());
    sandbox.run(&["--since", "main"]);
    assert_eq!(sandbox.judged_places(), ["app.Calc:4", "app.Maths:1"]);
    assert_eq!(sandbox.report().summary["since"]["changed"], "tests");
}

#[test]
fn a_weakened_test_gets_the_mutants_that_it_reached_too() {
    let sandbox =
        project(|past| edit(past, &test_file("E_Plain"), "assertEquals", "Calc.unused(1); assertEquals"));
    sandbox.run(&["--since", "main"]);
    assert_eq!(sandbox.judged_places(), ["app.Calc:5", "app.Plain:1"]);
}

#[test]
fn a_changed_file_counts_for_all_tests_or_for_those_that_can_read_it() {
    let list_after_change = |file: &str| {
        let sandbox = project(|past| past.write(file, "old"));
        sandbox.write(file, "new");
        sandbox.listed_places(&[&RUN[1..], &["--since", "main", "--include", "*.Calc"]].concat())
    };
    for file in ["pom.xml", "gradle/libs.versions.toml", "src/test/resources/junit-platform.properties"] {
        assert_eq!(list_after_change(file), ["app.Calc:3", "app.Calc:4", "app.Calc:5"], "{file}");
    }
    // No test here reads files.
    for file in ["src/test/resources/input", "README.md"] {
        assert_eq!(list_after_change(file), [""; 0], "{file}");
    }
}

#[test]
fn a_data_file_outside_the_sources_counts_if_a_test_refers_to_its_directory() {
    let sandbox = Sandbox::empty();
    let test = AGE_TEST.replace("group(30)", "group(new java.io.File(\"ages\").list().length)");
    let sandbox = sandbox.with_tests(&compile_tests(&[("AgeTest.java", &test)]));
    sandbox.write("src/test/java/app/AgeTest.java", test);
    sandbox.fork();
    let list_changed = || sandbox.listed_places(&[&RUN[1..], &["--since", "main"]].concat());
    sandbox.write("docs/ages.txt", "");
    assert_eq!(list_changed(), [""; 0]);
    sandbox.write("ages/first.txt", "");
    assert_eq!(list_changed(), ["app.Age:4", "app.Age:5"]);
}

#[test]
fn a_removed_test_gets_the_mutants_that_it_reached() {
    let listed = |sandbox: &Sandbox, since: &[&str]| sandbox.listed_places(&[&RUN[1..], since].concat());
    let gone = |body| project(|past| past.write(&test_file("Gone"), test_class("Gone", body)));
    assert_eq!(listed(&gone("Calc.half(2);"), &["--since", "main"]), ["app.Calc:4", "app.Maths:1"]);
    let seeker = gone("java.util.ServiceLoader.load(Runnable.class); Class.forName(name());");
    assert_eq!(listed(&seeker, &["--since", "main"]), listed(&seeker, &[]));

    // The same with old artifacts, where today's tests lack one.
    let sandbox = project(|_| ());
    sandbox.copy(&sandbox.path("tests"), "old-tests");
    fs::remove_file(sandbox.path("tests/app/G_Halves.class")).unwrap();
    assert_eq!(
        listed(&sandbox, &["--since", "classes", "--since", "old-tests"]),
        ["app.Calc:4", "app.Maths:1"]
    );
    assert!(listed(&sandbox, &["--since", "classes"]).is_empty());
}

#[test]
fn a_change_to_one_module_builds_only_what_it_affects() {
    let sandbox = Sandbox::empty();
    let pom = fs::read_to_string(crate::support::fixture("example/pom.xml")).unwrap();
    let modules = "<packaging>pom</packaging><modules><module>core</module><module>app</module><module>other</module></modules>";
    sandbox.write("backend/pom.xml", pom.replace("<properties>", &format!("{modules}<properties>")));
    let id =
        |name| format!("<groupId>example</groupId><artifactId>{name}</artifactId><version>1.0</version>");
    for (name, rest) in [
        ("core", String::new()),
        ("app", format!("<dependencies><dependency>{}</dependency></dependencies>", id("core"))),
        ("other", String::new()),
    ] {
        let pom = format!(
            "<project><modelVersion>4.0.0</modelVersion><parent>{}</parent>{}{rest}</project>",
            id("shop"),
            id(name)
        );
        sandbox.write(&format!("backend/{name}/pom.xml"), pom);
    }
    let age = "backend/core/src/main/java/app/Age.java";
    let test = AGE_TEST.replace("org.junit.", "org.junit.jupiter.api.").replace("Assert.", "Assertions.");
    sandbox.write(age, AGE.replace(">= 18", ">= 21"));
    sandbox.write("backend/app/src/test/java/app/AgeTest.java", test);
    let gate = "backend/app/src/main/java/app/Gate.java";
    sandbox.write(gate, "package app; class Gate { String check(int years) { return Age.group(years); } }");
    sandbox.write("backend/other/src/main/java/Broken.java", "It does not compile.");
    sandbox.fork();
    let run = || sandbox.succeed(&["run", "backend", "--since", "main"]);

    sandbox.write("README", "No code.");
    assert!(!run().stderr.contains(COMPILING));
    assert!(sandbox.report().mutants.is_empty());

    sandbox.write(age, AGE);
    sandbox.write("tools/pom.xml", "Another project.");
    sandbox.write("tools/src/main/java/Tool.java", "class Tool {}");
    run();
    let with_caller = ["app.Age:4", "app.Age:5", "app.Gate:1"];
    assert_eq!(sandbox.judged_places(), with_caller);
    assert_eq!(
        BTreeSet::from_iter(sandbox.verdicts()),
        ["killed", "survived", "uncovered"].map(String::from).into()
    );
    let replayed = sandbox.succeed(&["show", &sandbox.id_of("boundary"), "--replay"]);
    assert_mentions(&replayed.stdout, &["1 test passed with the mutant"]);

    // The callee is in a module without changes.
    sandbox.commit();
    edit(&sandbox, gate, "group(years)", "group(18)");
    assert_eq!(sandbox.listed_places(&["backend", "--since", "HEAD"]), with_caller);
}
