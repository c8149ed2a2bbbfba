//! Starts Maven or Gradle, through the project's wrapper if it has one,
//! and shows the tool's last words when it fails.

use std::ffi::OsString;
use std::fmt;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, bail};

use super::settings_files::register_secrets;
use crate::failure::Failure;
use crate::platform::{script, script_in, unicode_locale};
use crate::secrets::mask_text;

const LAST_WORDS: usize = 25;
const POLL: Duration = Duration::from_millis(20);
/// Where each tool begins the advice that it adds to every error.
const ADVICE: [&str; 2] = ["To see the full stack trace", "* Try:"];
/// A wrapper says one of these when it lacks its own files, or cannot download its tool.
const WRAPPER_FAULTS: [&str; 4] =
    ["org.gradle.wrapper.", "gradle-wrapper.", "org.apache.maven.wrapper.", "maven-wrapper."];

/// How build tools are started.
#[derive(Clone)]
pub struct Shell {
    pub arguments: Vec<String>,
    pub java_home: Option<PathBuf>,
    /// Once it is set, the tool is ended.
    pub interrupt: Arc<AtomicBool>,
    /// Told what the user is about to wait for.
    pub announce: fn(&str),
}

impl Shell {
    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Maven,
    Gradle,
}

impl Kind {
    /// Its wrapper has this name and a `w`.
    fn program(self) -> &'static str {
        match self {
            Kind::Maven => "mvn",
            Kind::Gradle => "gradle",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

pub struct Tool<'a> {
    pub kind: Kind,
    /// The project's root. Without one, the tool serves only to get jars.
    pub root: Option<&'a Path>,
    pub shell: &'a Shell,
}

impl Tool<'_> {
    /// Runs in the root, or in `elsewhere` if there is none.
    pub fn run(&self, arguments: &[OsString], elsewhere: &Path, on_failure: &str) -> Result<()> {
        register_secrets(self);
        let folder = self.root.unwrap_or(elsewhere);
        let installed = which::which(self.kind.program()).ok();
        let failed =
            |output: String| Err(Failure::Input(format!("{on_failure}\n{}", last_words(&output))).into());
        if let Some(wrapper) = self.wrapper() {
            let fault = match script(&wrapper) {
                Err(fault) => fault,
                Ok(command) => match self.execute(command, arguments, folder)? {
                    Err(output) if WRAPPER_FAULTS.iter().any(|it| output.contains(it)) => output,
                    ending => return ending.or_else(failed),
                },
            };
            if installed.is_none() {
                return failed(fault);
            }
            let (wrapper, program) = (wrapper.display(), self.kind.program());
            (self.shell.announce)(&format!(
                "{wrapper} cannot start {}; trying the {program} on the PATH",
                self.kind
            ));
        }
        let Some(program) = installed else {
            bail!(Failure::Input(format!(
                "{} is not on the PATH\nInstall it, or name all the jars with --classes, --tests and --classpath.",
                self.kind
            )));
        };
        self.execute(Command::new(program), arguments, folder)?.or_else(failed)
    }

    fn wrapper(&self) -> Option<PathBuf> {
        script_in(self.root?, &format!("{}w", self.kind.program()))
    }

    /// The inner error is all that a failed tool has printed.
    fn execute(
        &self,
        mut command: Command,
        arguments: &[OsString],
        folder: &Path,
    ) -> Result<Result<(), String>> {
        let mut log = tempfile::tempfile()?;
        command.args(&self.shell.arguments).args(arguments);
        command.current_dir(folder).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        command.envs(self.shell.java_home.iter().map(|home| ("JAVA_HOME", home)));
        if !folder.as_os_str().is_ascii() {
            command.envs(unicode_locale());
        }
        let mut child = command.spawn().map_err(|error| {
            Failure::Input(format!("cannot start {}: {error}", command.get_program().display()))
        })?;
        loop {
            if self.shell.is_interrupted() {
                child.kill()?;
                child.wait()?;
                bail!("{} was ended", self.kind);
            }
            match child.try_wait()? {
                Some(status) if status.success() => return Ok(Ok(())),
                Some(_) => break,
                None => std::thread::sleep(POLL),
            }
        }
        let mut output = Vec::new();
        log.rewind()?;
        log.read_to_end(&mut output)?;
        Ok(Err(String::from_utf8_lossy(&output).into_owned()))
    }
}

/// `start`, and then a path.
pub fn with_path(start: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(start);
    argument.push(path);
    argument
}

/// The end of the output, without stack traces and general advice.
fn last_words(output: &str) -> String {
    let output = console::strip_ansi_codes(output);
    let output = mask_text(&output);
    let lines: Vec<_> = (output.lines())
        .take_while(|line| !ADVICE.iter().any(|advice| line.contains(advice)))
        .filter(|line| {
            !matches!(line.trim(), "" | "[ERROR]" | "[ERROR] -> [Help 1]") && !line.starts_with("\tat ")
        })
        .map(|line| format!("  {line}"))
        .collect();
    lines[lines.len().saturating_sub(LAST_WORDS)..].join("\n")
}
