//! `--min-score` and `--no-new-survivors`,
//! as code is edited and as mutants go without a verdict.

use serde_json::Value;

use crate::sandbox::*;

#[test]
fn no_gate_is_passed_by_leaving_out_mutants_that_have_no_verdict() {
    let sandbox = Sandbox::new();
    let gate = |code, args: &[&str]| sandbox.expect(code, &mut sandbox.command(args)).stdout;
    sandbox.write("jarwin.toml", "min-score = 66.7");
    assert_mentions(&gate(1, &[&RUN[..], &["--shard", "1/1"]].concat()), &["missed: 66.6% is below 66.7%."]);
    assert_mentions(&sandbox.result("summary.md"), &["**`--min-score` missed**"]);
    let whole = sandbox.result("report.json");
    sandbox.write("whole.json", format!("\u{FEFF}{}", whole.replace('\n', "\r\n")));
    assert_mentions(&gate(0, &["merge", "whole.json", "--min-score", "66%"]), &["--min-score passed"]);
    assert_eq!(sandbox.report().summary["gates"][0]["passed"], true);

    // The first mutant is the survivor.
    for (mutant, status, score, news) in
        [(0, "error", 1, 0), (0, "not_run", 1, 0), (1, "error", 1, 1), (0, "killed", 0, 0)]
    {
        let mut report: Value = serde_json::from_str(&whole).unwrap();
        report["mutants"][mutant]["status"] = status.into();
        sandbox.write("changed.json", report.to_string());
        gate(score, &["merge", "changed.json"]);
        gate(news, &["merge", "changed.json", "--no-config", "--no-new-survivors", "whole.json"]);
    }
    let search = gate(1, &[&["evolve"], &RUN[1..], &["--budget", "1", "--min-score", "50"]].concat());
    assert_mentions(&search, &["with 2 mutants without a verdict counted as undetected"]);

    assert_mentions(&sandbox.fail(2, &["merge", "whole.json", "--min-score", "101"]), &["from 0 to 100"]);
    let absent = sandbox.fail(2, &[&RUN[..], &["--no-new-survivors", "main.json"]].concat());
    assert_mentions(&absent, &["cannot read main.json", "jarwin baseline"]);
}

#[test]
fn a_survivor_is_new_only_if_its_change_is_whatever_becomes_of_its_id() {
    let sandbox = Sandbox::new();
    let judge = |code, methods: &str, options: &[&str]| {
        let source = AGE.replace("String group =", &format!("{methods}\nString group ="));
        sandbox.copy(&compile("Age.java", &source), "classes");
        let mut run = sandbox.command(&RUN);
        sandbox.expect(code, run.args(["--operators", "boundary", "--shard", "1/1"]).args(options))
    };
    let gate = ["--no-new-survivors", "jarwin-out/report.json"];
    judge(0, "if (years > 200) Thread.yield();", &[]);
    let (first, ids) =
        (sandbox.result("report.json"), [0, 1].map(|at| sandbox.report().mutants[at].id.clone()));

    let moved = judge(0, "Thread.yield();\nif (years > 200) System.gc();", &gate);
    assert_mentions(&moved.stdout, &["--no-new-survivors passed"]);
    assert!(sandbox.report().mutants.iter().all(|mutant| !ids.contains(&mutant.id)));

    // One gets the id that another had, and one is not even reached.
    sandbox.write("jarwin-out/report.json", &first);
    let edited = judge(1, "if (years > 300) return years < 400 ? \"old\" : \"older\";", &gate);
    assert_eq!(sandbox.report().mutants[0].id, ids[0]);
    assert_mentions(&edited.stdout, &["2 new undetected mutants", "`years <= 400`  (uncovered)"]);
    assert_mentions(&edited.stderr, &["stay new until"]);
    let report: Value = serde_json::from_str(&sandbox.result("report.json")).unwrap();
    assert_eq!([0, 1, 2].map(|at| report["mutants"][at]["new"] == true), [true, true, false]);

    // Without fingerprints, ids and descriptions have to do.
    sandbox.write("shard.json", report.to_string());
    for (code, earlier) in [(0, report.to_string()), (1, first)] {
        sandbox.write("earlier/report.json", earlier.replace("\"fingerprint\"", "\"other\""));
        sandbox.expect(code, &mut sandbox.command(&["merge", "shard.json", "--no-new-survivors", "earlier"]));
    }
}
