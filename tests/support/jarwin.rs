//! Runs the `jarwin` binary and reads its `report.json`.
//! The types here follow the documented format, and share nothing with the code that writes it.

use std::fmt;
use std::path::Path;
use std::process::{Command, Output};

use serde::Deserialize;

use super::jdk;

/// The binary, set to use the JDK under test.
pub fn jarwin() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jarwin"));
    command.env("JAVA_HOME", &jdk().home).env_remove("GITHUB_ACTIONS");
    command.env("XDG_STATE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("state"));
    command
}

/// A process that has ended. It displays as its exit code and all of its output.
pub struct Finished {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn run(command: &mut Command) -> Finished {
        command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")).into()
    }
}

impl From<Output> for Finished {
    fn from(output: Output) -> Finished {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Finished { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "exit code {:?}\n--- stdout\n{}--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

#[derive(Debug, Deserialize)]
pub struct Report {
    pub format: u32,
    pub summary: serde_json::Value,
    pub mutants: Vec<Mutant>,
}

impl Report {
    /// The report in the folder that was given as `--out`.
    pub fn read(out: &Path) -> Report {
        let file = out.join("report.json");
        let bytes = std::fs::read(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        serde_json::from_slice(&bytes).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
    }
}

#[derive(Debug, Deserialize)]
pub struct Mutant {
    pub id: String,
    pub module: Option<String>,
    pub class: String,
    pub method: String,
    pub descriptor: String,
    pub line: Option<u32>,
    pub operator: String,
    pub description: String,
    pub status: String,
    pub killed_by: Vec<String>,
    pub level: Option<String>,
    pub reason: Option<String>,
    pub detail: Option<String>,
}

impl Mutant {
    pub fn is_detected(&self) -> bool {
        matches!(self.status.as_str(), "killed" | "timeout" | "crashed")
    }

    pub fn is_undetected(&self) -> bool {
        matches!(self.status.as_str(), "survived" | "uncovered")
    }
}
