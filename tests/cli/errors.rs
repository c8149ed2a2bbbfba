//! Each way that a run cannot start,
//! with its exit code and a message that gives the cause and the remedy.

use std::fs;

use insta::assert_snapshot;

use crate::sandbox::*;

#[test]
fn a_missing_jdk_stops_a_run_but_not_a_listing() {
    let sandbox = Sandbox::new();
    let without_jdk = |code, args: &[&str]| {
        sandbox.expect(code, sandbox.command(args).env_remove("JAVA_HOME").env("PATH", &sandbox.root))
    };
    assert_snapshot!(without_jdk(2, &RUN).stderr, @r"
    error: no JDK: JAVA_HOME is not set and no java is on the PATH
    Install a JDK (8 or newer), and name its folder with --java-home or JAVA_HOME.
    ");
    assert_eq!(without_jdk(0, &["list", "--classes", "classes"]).stdout.lines().count(), 3);
    without_jdk(0, &["operators"]);
}

#[test]
fn a_folder_that_is_no_usable_jdk_is_named() {
    let sandbox = Sandbox::new();
    let refusal = || sandbox.fail(2, &[&RUN[..], &["--java-home", "jdk"]].concat());
    assert_mentions(&refusal(), &["--java-home: ROOT/jdk is not a JDK"]);
    sandbox.write("jdk/bin/java", "");
    assert_mentions(&refusal(), &["no 'release' file"]);
    sandbox.write("jdk/jre/lib/rt.jar", jar(&[manifest("Specification-Version: 1.6")]));
    assert_mentions(&refusal(), &["Java 6, which is too old"]);
    sandbox.write("jdk/release", "JAVA_VERSION=\"1.7.0_80\"");
    assert_mentions(&refusal(), &["Java 7, which is too old"]);
}

#[test]
fn classes_newer_than_the_jdk_call_for_another_jdk() {
    let sandbox = Sandbox::new();
    let mut class = fs::read(sandbox.path("classes/app/Age.class")).unwrap();
    class[7] = 44 + 99;
    sandbox.write("classes/app/Age.class", class);
    assert_mentions(&sandbox.fail(2, &RUN), &["ROOT/classes was compiled for Java 99", "--java-home"]);
}

#[test]
fn a_missing_path_is_named_with_its_option() {
    let sandbox = Sandbox::new();
    for option in ["--classes", "--tests", "--classpath", "--sources", "--workdir", "--allow-write"] {
        let message = sandbox.fail(2, &[&RUN[..], &[option, "gone.jar"]].concat());
        assert_eq!(
            message,
            format!("error: {option}: gone.jar does not exist\nCheck the path, or build it first.\n")
        );
    }
    assert!(!sandbox.path("jarwin-out").exists());
}

#[test]
fn a_folder_above_the_package_tree_is_recognised() {
    let sandbox = Sandbox::empty();
    sandbox.copy(&age(), "target/classes");
    assert_snapshot!(sandbox.fail(2, &["list", "--classes", "target"]), @r"
    error: ROOT/target is not the top of a package tree: it holds app.Age as classes/app/Age.class
    Name the folder in which that class is app/Age.class.
    ");
}

#[test]
fn bad_options_exit_with_2() {
    let sandbox = Sandbox::new();
    for (options, cause) in [
        (&["--jobs", "0"][..], "--jobs"),
        (&["--engine", "quick"], "fast, reference"),
        (&["--timeout-factor", "NaN"], "give a number"),
        (&["--operators", "defualt"], "defualt"),
        (&["--include", "app.[A"], "app.[A"),
        (&["--include", "app/Age"], "such as 'app.Age'"),
        (&["--workdir", "classes/app/Age.class"], "not a folder"),
        (&["--clases", "x"], "--classes"),
        (&["project"], "cannot be used with"),
    ] {
        assert_mentions(&sandbox.fail(2, &[&RUN, options].concat()), &[cause]);
    }
    assert_mentions(&sandbox.fail(2, &RUN[..3]), &["--classes needs --tests"]);
}

#[test]
fn no_tests_exit_with_3() {
    let sandbox = Sandbox::empty().with_tests(&compile("Helper.java", "class Helper {}"));
    assert_snapshot!(sandbox.fail(3, &RUN), @r"
    error: no tests: there is no test class in ROOT/tests
    Name the compiled JUnit or TestNG tests with --tests.
    ");
    sandbox.copy(&compile("Marked.java", "@Deprecated public class Marked {}"), "tests");
    assert_mentions(&sandbox.fail(3, &RUN).to_lowercase(), &["no test"]);
    let filtered = Sandbox::new().fail(3, &[&RUN[..], &["--include-tests", "AgeTest"]].concat());
    assert_mentions(&filtered, &["leave out every test class", "such as 'app.AgeTest'"]);
}

#[test]
fn failing_tests_exit_with_3_unless_they_are_skipped() {
    let broken = "package app; public class BrokenTest {
        @org.junit.Test public void fails() { org.junit.Assert.fail(\"out of \\033[31morder\"); } }";
    let sandbox = Sandbox::new();
    sandbox.copy(&compile_tests(&[("BrokenTest.java", broken)]), "tests");
    let message = sandbox.fail(3, &RUN);
    assert_mentions(&message, &["app.BrokenTest#fails", "out of ", "--skip-failing-tests"]);
    assert!(!message.contains('\x1b'), "{message}");

    let finished = sandbox.run(&["--skip-failing-tests"]);
    assert_mentions(&finished.stdout, &["1 test left out for failing unmutated: app.BrokenTest#fails"]);
    assert_eq!(sandbox.verdicts(), AGE_VERDICTS);
}

#[test]
fn an_unwritable_out_folder_is_found_before_the_run() {
    let sandbox = Sandbox::new();
    sandbox.write("taken", "");
    let message = sandbox.fail(2, &[&RUN[..], &["--out", "taken/out"]].concat());
    assert!(message.starts_with("error: cannot write taken/out/"), "{message}");
}

#[test]
fn a_report_that_cannot_be_written_leaves_the_earlier_one_whole() {
    let sandbox = Sandbox::new();
    sandbox.run(&["--formats", "html"]);
    let earlier = fs::read(sandbox.path("jarwin-out/report.json")).unwrap();
    // This test spoils the folder after Jarwin has checked it.
    let spoiler = "package app; public class SpoilerTest { @org.junit.Test public void spoils() {
        new java.io.File(System.getProperty(\"out\"), \"summary.md\").mkdir(); } }";
    sandbox.copy(&compile_tests(&[("SpoilerTest.java", spoiler)]), "tests");
    let out = format!("--jvm-arg=-Dout={}", sandbox.path("jarwin-out").display());
    let finished = sandbox.expect(2, sandbox.command(&RUN).args([&out, "--allow-write", "jarwin-out"]));
    assert_mentions(&finished.stderr, &["cannot write jarwin-out/summary.md"]);
    assert_mentions(&finished.stdout, &["Score    66.6%"]);
    assert_eq!(fs::read(sandbox.path("jarwin-out/report.json")).unwrap(), earlier);
    // Two reports, the manifest, the cache and the spoiler's folder, and no draft.
    assert_eq!(fs::read_dir(sandbox.path("jarwin-out")).unwrap().count(), 5);
}

#[cfg(unix)]
#[test]
fn a_low_limit_on_open_files_is_named_as_the_cause() {
    let sandbox = Sandbox::new();
    // The second limit suffices for one JVM, but not for all that are asked for.
    for (limit, jobs) in [(16, "1"), (40, "16")] {
        let mut command = sandbox.command_after(&format!("ulimit -n {limit}"), &RUN);
        let stderr = sandbox.expect(2, command.args(["--jobs", jobs])).stderr;
        assert_mentions(&stderr, &["Too many open files", "ulimit -n"]);
    }
}

#[test]
#[cfg(unix)]
fn a_temporary_directory_that_a_jvm_cannot_use_is_named() {
    let sandbox = Sandbox::new();
    let run_in = |code, name: &str| {
        fs::create_dir(sandbox.path(name)).unwrap();
        sandbox.expect(code, sandbox.command(&RUN).env("TMPDIR", sandbox.path(name)).env("LC_ALL", "C"))
    };
    assert_mentions(&run_in(2, "tmp=a,b:c").stderr, &["ROOT/tmp=a,b:c has `=`", "Set TMPDIR"]);
    run_in(0, "tmp é,a");
}

#[test]
#[cfg(target_os = "linux")]
fn a_jvm_that_exceeds_a_memory_limit_is_no_fault_of_the_tests() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command_after("ulimit -d 1000000", &RUN);
    let message = sandbox.expect(2, command.args(["--jvm-arg=-Xms4g", "--jvm-arg=-Xmx4g"])).stderr;
    assert_mentions(&message, &["did not give a JVM the memory", "ulimit"]);
    assert!(!message.contains("crash.log"), "{message}");
}
