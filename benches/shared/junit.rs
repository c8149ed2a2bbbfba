//! A plain run of a suite, with no mutation testing.
//! It goes through JUnit's own command-line runner, in a JVM of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::corpus::Framework;
use super::measure::{Measurement, measure};
use super::results::replace_folder;
use super::subject::Subject;
use super::support::{classpath, jars, jdk};

/// A `java` command for these test classes. JUnit exits with 1 if a test fails.
pub fn command(framework: Framework, jvm_args: &[&str], entries: &[PathBuf], tests: &[String]) -> Command {
    let mut java = jdk().tool("java");
    java.arg("-ea").args(jvm_args).arg("-cp");
    match framework {
        Framework::JUnit4 => java.arg(classpath(entries)).arg("org.junit.runner.JUnitCore").args(tests),
        Framework::JUnit5(release) => {
            let console = jars(&[&format!("org.junit.platform:junit-platform-console:1.{release}")]);
            java.arg(classpath(&[entries, &console].concat()))
                .args(["org.junit.platform.console.ConsoleLauncher", "--details=none"])
                .args(tests.iter().map(|test| format!("--select-class={test}")))
        }
    };
    java
}

pub fn run(subject: &Subject, out: &Path) -> Result<Measurement> {
    let library = subject.library;
    let workdir = subject.workdir()?;
    let own = [subject.main_jar.clone(), subject.tests_jar.clone()];
    let entries = [&own[..], &subject.dependencies].concat();
    let mut java = command(library.framework, library.jvm_args, &entries, &subject.test_classes()?);
    // A few tests of the corpus fail when they run from a jar.
    replace_folder(out, |out| measure(java.current_dir(workdir.path()), &out.join("log.txt"), &[0, 1]))
}
