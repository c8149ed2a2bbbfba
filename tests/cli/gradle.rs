//! Gradle projects, built by the real Gradle.
//! A daemon takes long to warm up, so one test has one daemon build them all.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::builds::*;
use crate::sandbox::*;
use crate::support::{Finished, fixture, jdk};

/// With a home of its own, so that stopping it leaves the developer's daemons alone.
struct Daemon {
    home: PathBuf,
}

impl Daemon {
    fn new() -> Daemon {
        let home = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("gradle-home");
        fs::create_dir_all(&home).unwrap();
        let settings = "org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\norg.gradle.daemon.idletimeout=120000\n";
        fs::write(home.join("gradle.properties"), settings).unwrap();
        Daemon { home }
    }

    fn jarwin(&self, sandbox: &Sandbox, code: i32, args: &[&str]) -> Finished {
        sandbox.expect(code, sandbox.command(args).env("GRADLE_USER_HOME", &self.home))
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let mut gradle = Command::new("gradle");
        gradle.arg("--stop").env("GRADLE_USER_HOME", &self.home).env("JAVA_HOME", &jdk().home).output().ok();
    }
}

#[test]
fn gradle_projects_run_as_their_builds_do() {
    if which::which("gradle").is_err() {
        assert!(std::env::var_os("CI").is_none(), "this test needs Gradle: put gradle on PATH");
        return eprintln!("skipped: gradle is not on the PATH");
    }
    let daemon = Daemon::new();
    modules_in_groovy(&daemon);
    one_project_in_kotlin(&daemon);
    crate::secrets::check_gradle_project(&daemon.home);
}

fn modules_in_groovy(daemon: &Daemon) {
    let sandbox = project("gradle_modules");
    save_in_latin_1(&sandbox, "libs/rules/src/main/java/rules/Limit.java");
    let rules = "libs:rules: TransferTest#limits killed survived";

    // A module that has nothing to do with the chosen one is not built.
    sandbox.write("legacy/src/main/java/Broken.java", "class Broken {");
    let first = daemon.jarwin(&sandbox, 0, &["run", "libs/rules"]);
    assert_eq!(verdicts_by_module(&sandbox), [rules]);
    assert_mentions(&first.stdout, &["amount <= 100; // größer\n", "JaCoCo"]);
    assert!(!daemon.jarwin(&sandbox, 0, &["list", "--module", ":libs:rules"]).stderr.contains(COMPILING));
    assert_mentions(&daemon.jarwin(&sandbox, 2, &["run"]).stderr, &["Gradle could not build", "Broken.java"]);

    fs::remove_file(sandbox.path("legacy/src/main/java/Broken.java")).unwrap();
    let before = own_files(&sandbox);
    daemon.jarwin(&sandbox, 0, &["run"]);
    let money = "money: RoundingTest#everyProviderRoundsDown killed";
    assert_eq!(verdicts_by_module(&sandbox), ["legacy: FeeTest#isATenth killed", rules, money]);
    assert!(own_files(&sandbox) == before);

    let reference = daemon.jarwin(&sandbox, 0, &["run", "--module", "money", "--engine", "reference"]);
    assert!(!reference.stderr.contains(COMPILING));
    assert_eq!(verdicts_by_module(&sandbox), [money]);
}

fn one_project_in_kotlin(daemon: &Daemon) {
    let sandbox = project("gradle_kotlin_dsl");
    sandbox.copy(&fixture("example/src"), "src");
    sandbox.write("gradlew", "echo \"$@\" >> calls\nexec gradle \"$@\"\n");
    let calls = || fs::read_to_string(sandbox.path("calls")).unwrap().lines().count();
    let shipping = ["run", "--include", "*.Shipping"];
    daemon.jarwin(&sandbox, 0, &shipping);
    assert!(sandbox.verdicts().contains(&"survived".to_owned()));
    daemon.jarwin(&sandbox, 0, &["list"]);
    assert_eq!(calls(), 1);

    edit(&sandbox, "src/test/java/shop/ShippingTest.java", "9000", "5000");
    daemon.jarwin(&sandbox, 0, &shipping);
    assert!(sandbox.verdicts().iter().all(|status| status == "killed"));
    assert_eq!(calls(), 2);
}
