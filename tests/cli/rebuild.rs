//! A rebuild while tests run is an input error,
//! and leaves neither a report nor a cached verdict from a mix of builds.

use std::fs;
use std::process::{Child, Stdio};

use crate::sandbox::*;
use crate::support::Finished;

/// Blocks while the directory `control/paused` exists. It loads `Expectation` only afterwards.
const PAUSING_TEST: &str = "package app; import java.io.File;
public class AgeTest {
    @org.junit.Test public void groups() throws Exception {
        File control = new File(System.getProperty(\"control\"));
        if (new File(control, \"paused\").exists()) new File(control, \"waiting\").mkdir();
        while (new File(control, \"paused\").exists()) Thread.sleep(10);
        Expectation.check(Age.group(30));
    }
}
class Expectation { static void check(String group) { org.junit.Assert.assertEquals(\"adult\", group); } }";

fn create_project() -> Sandbox {
    Sandbox::empty().with_tests(&compile_tests(&[("AgeTest.java", PAUSING_TEST)]))
}

fn start_paused_run(sandbox: &Sandbox, command: &str) -> Child {
    fs::remove_dir_all(sandbox.path("control")).ok();
    fs::create_dir_all(sandbox.path("control/paused")).unwrap();
    let mut command = sandbox.command(&[&[command], &RUN[1..]].concat());
    command.args(["--jobs", "1", "--allow-write", "control"]);
    command.arg(format!("--jvm-arg=-Dcontrol={}", sandbox.path("control").display()));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_for_file(&mut child, &sandbox.path("control/waiting"));
    child
}

#[track_caller]
fn assert_rebuild_error(sandbox: &Sandbox, child: Child, expected: &str) {
    let finished = Finished::from(child.wait_with_output().unwrap());
    assert_eq!(finished.code, Some(2), "{finished}");
    let error_lines: Vec<_> = finished.stderr.lines().skip_while(|line| !line.starts_with("error")).collect();
    assert_eq!(error_lines.len(), 1, "{finished}");
    assert_mentions(error_lines[0], &["the classes changed during the run", expected]);
    assert!(!sandbox.path("jarwin-out/report.json").exists());
}

#[test]
fn a_rebuild_ends_the_run_with_a_one_line_input_error() {
    let sandbox = create_project();
    let child = start_paused_run(&sandbox, "run");
    sandbox.copy(&compile("Age.java", &AGE.replace("18", "21")), "classes");
    assert_rebuild_error(&sandbox, child, "Age.class was replaced");

    let child = start_paused_run(&sandbox, "evolve");
    sandbox.write("tests/app/Added.class", fs::read(sandbox.path("tests/app/Expectation.class")).unwrap());
    assert_rebuild_error(&sandbox, child, "Added.class was added");

    // The test goes on and fails, which must not be blamed on it.
    let child = start_paused_run(&sandbox, "run");
    fs::remove_file(sandbox.path("tests/app/Expectation.class")).unwrap();
    fs::remove_dir(sandbox.path("control/paused")).unwrap();
    assert_rebuild_error(&sandbox, child, "Expectation.class was deleted");
}
