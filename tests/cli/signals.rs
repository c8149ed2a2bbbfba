//! Ctrl-C, SIGTERM and SIGHUP,
//! while tests run and while Maven does.

use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::*;
use crate::support::{Finished, fixture};

/// Starts the command, and signals it once `marker` exists.
fn interrupt(command: &mut Command, marker: &Path, signal: Signal) -> Finished {
    let mut child: Child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_for_file(&mut child, marker);
    if child.try_wait().unwrap().is_none() {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    let finished = Finished::from(child.wait_with_output().unwrap());
    assert_eq!(finished.code, Some(130), "{finished}");
    finished
}

#[test]
fn an_interrupted_run_reports_what_had_finished() {
    // It hangs under the mutant that returns an empty string, and says so first.
    let test = "package app; public class HangTest { @org.junit.Test public void hangs() throws Exception {
        String group = Age.group(30);
        if (group.isEmpty() && System.getProperty(\"marker\") != null) { new java.io.File(System.getProperty(\"marker\")).mkdir(); Thread.sleep(600000); }
        org.junit.Assert.assertEquals(\"adult\", group); } }";
    for (signal, engine) in [(Signal::INT, "fast"), (Signal::TERM, "reference"), (Signal::HUP, "fast")] {
        let sandbox = Sandbox::empty().with_tests(&compile_tests(&[("HangTest.java", test)]));
        sandbox.write("shared/keep", "");
        sandbox.run(&[]);
        let complete_report = sandbox.result("report.json");
        let marker = sandbox.path("shared/marker");
        let mut command = sandbox.command(&RUN);
        command.args([
            "--engine",
            engine,
            "--jobs",
            "1",
            "--timeout-const",
            "60000",
            "--allow-write",
            "shared",
        ]);
        command.arg(format!("--jvm-arg=-Dmarker={}", marker.display()));
        assert_mentions(&interrupt(&mut command, &marker, signal).stdout, &["interrupted", "not run"]);
        assert_eq!(sandbox.report().summary["interrupted"], true);
        let verdicts = sandbox.verdicts();
        assert!(
            verdicts.iter().all(|it| ["killed", "survived", "not_run"].contains(&it.as_str())),
            "{verdicts:?}"
        );
        assert!(sandbox.report().summary["score"].is_null());
        assert_eq!(sandbox.result("last-complete/report.json"), complete_report);
        sandbox.run(&["--no-new-survivors", "jarwin-out"]);
    }
}

#[test]
fn an_interrupted_build_is_ended_and_the_earlier_report_stays() {
    let sandbox = Sandbox::empty();
    sandbox.write("pom.xml", "");
    sandbox.write("mvnw", "mkdir started; exec sleep 600");
    let earlier = std::fs::read_to_string(fixture("reports/no-manifest/report.json")).unwrap();
    sandbox.write("jarwin-out/report.json", &earlier);
    let finished = interrupt(&mut sandbox.command(&["run"]), &sandbox.path("started"), Signal::TERM);
    assert_mentions(&finished.stderr, &["Interrupted"]);
    assert_eq!(sandbox.result("report.json"), earlier);
}

#[test]
fn sighup_stays_ignored_under_nohup() {
    let sandbox = Sandbox::empty();
    sandbox.write("pom.xml", "");
    // A handled signal would end the build, and turn its failure into exit code 130.
    sandbox.write("mvnw", "kill -HUP $PPID; sleep 1; exit 1");
    let stderr = sandbox.expect(2, &mut sandbox.command_after("trap '' HUP", &["run"])).stderr;
    assert!(!stderr.contains("Interrupted"), "{stderr}");
}
