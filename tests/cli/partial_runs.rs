//! What each report format says about a run that did not evaluate the whole project,
//! and about survivors whose infection is unknown.

use serde_json::{Value, json};

use crate::sandbox::*;

fn read_json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.result(name)).unwrap()
}

#[test]
fn every_format_gives_bounds_when_mutants_were_not_run() {
    const BOUNDS: &str = "33.3% to 100.0%";
    let sandbox = Sandbox::new();
    sandbox.run(&["--shard", "1/1", "--out", "shard"]);
    let mut shard: Value =
        serde_json::from_slice(&std::fs::read(sandbox.path("shard/report.json")).unwrap()).unwrap();
    let killed_id = shard["mutants"][1]["id"].as_str().unwrap().to_owned();
    // An interrupted shard as the previous release wrote it: a score, and no bounds.
    for index in [0, 2] {
        shard["mutants"][index]["status"] = "not_run".into();
    }
    let summary = shard["summary"].as_object_mut().unwrap();
    summary.retain(|name, _| !name.ends_with("_bounds") && name != "partial" && name != "limited_by");
    summary.extend([("score".into(), 100.into()), ("interrupted".into(), true.into())]);
    sandbox.write("interrupted/report.json", shard.to_string());
    assert_mentions(
        &sandbox.succeed(&["show", "--out", "interrupted"]).stderr,
        &["2 of 3 mutants not run", BOUNDS],
    );

    for args in [[&RUN[..], &["--only", &killed_id]].concat(), vec!["merge", "interrupted"]] {
        let stdout = sandbox.expect(0, sandbox.command(&args).env("GITHUB_ACTIONS", "true")).stdout;
        let score_line =
            format!("Score    unknown, from {BOUNDS} (1 of 3 detected, 2 not run), weak score {BOUNDS}");
        let class_row = format!("{BOUNDS}         1         0          0        2  app.Age");
        assert_mentions(&stdout, &[&score_line, &class_row, "::notice title=Jarwin%3A partial run::"]);

        let summary = sandbox.report().summary;
        assert_eq!([&summary["score"], &summary["weak_score"]], [&Value::Null; 2]);
        assert_eq!(summary["partial"], true);
        assert_eq!(summary["score_bounds"], json!({"low": 100.0 / 3.0, "high": 100.0}));
        assert_mentions(&sandbox.result("summary.md"), &[&format!("## Possible mutation score: {BOUNDS}")]);
        let page = sandbox.result("index.html");
        assert_mentions(&page, &[&format!("<strong>{BOUNDS}</strong>"), &format!("<b>{BOUNDS}</b>")]);
        assert!(!page.contains(">100.0%"));
        let sarif_run = &read_json(&sandbox, "report.sarif")["runs"][0];
        assert_eq!(sarif_run["invocations"][0]["executionSuccessful"], args[0] == "run");
        assert_mentions(&sarif_run["invocations"].to_string(), &[BOUNDS]);
        let xml = sandbox.result("mutations.xml");
        assert_eq!(xml.matches(r#"detected="false" status="NOT_STARTED""#).count(), 2);
        assert_mentions(&xml, &[BOUNDS]);
        let elements = sandbox.result("mutation-report.json");
        assert_eq!(elements.matches(r#""status":"Pending""#).count(), 2);
        assert_mentions(&elements, &[&format!("PARTIAL RUN. Possible mutation score: {BOUNDS}")]);
    }
}

#[test]
fn a_sample_a_shard_and_a_filter_label_their_scores() {
    let sandbox = Sandbox::new();
    let stdout = sandbox.run(&["--sample", "2"]).stdout;
    assert_mentions(&stdout, &["Score    estimated at ", "from 2 random draws, with a 95% interval"]);
    let summary = sandbox.report().summary;
    assert!(summary["score"].is_f64() && summary["score"] == summary["estimate"]["score"], "{summary}");
    assert_eq!(sandbox.result("mutations.xml").matches("<mutation ").count(), 2);

    assert_mentions(&sandbox.run(&["--shard", "1/3"]).stdout, &["% of shard 1/3 (", "for all shards"]);
    assert_mentions(&sandbox.result("summary.md"), &["## Mutation score of shard 1/3"]);

    assert_mentions(&sandbox.run(&["--include", "app.*"]).stdout, &["Score    66.6% of the selection"]);
    assert_eq!(sandbox.report().summary["limited_by"], json!(["--include app.*"]));
    assert!(roxmltree::Document::parse(&sandbox.result("mutations.xml")).is_ok());

    sandbox.run(&[]);
    assert_eq!(sandbox.report().summary["partial"], false);
}

#[test]
fn a_survivor_in_a_method_too_large_for_infection_probes_has_no_reason() {
    // Each call takes 3 bytes. Together they leave no room in 64 KiB for the probes of 150 comparisons.
    let body = "skip();".repeat(21_100) + &"if (years > 200) skip();".repeat(150) + "String group =";
    let source =
        AGE.replace("String group =", &body).replace("class Age {", "class Age { static void skip() {}");
    let sandbox = Sandbox::new();
    sandbox.copy(&compile("Age.java", &source), "classes");
    let stdout = sandbox.run(&["--operators", "boundary"]).stdout;
    let report = sandbox.report();
    assert_eq!(report.summary["survived"], 151);
    assert!(report.mutants.iter().all(|mutant| mutant.reason.is_none()), "{:?}", report.mutants[0]);
    assert!(report.summary["weak_score"].is_null() && !stdout.contains("weak score"), "{stdout}");
}
