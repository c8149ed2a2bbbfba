//! A worker's private files: it reads the real ones, and its changes reach only copies.
//! The kernel does that with an overlay where it can. Elsewhere the agent does it with a mirror.

mod mirror;
mod supervisor;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, fs, io};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use self::mirror::Mirror;
use self::supervisor::Supervisor;
use super::protocol::SandboxSetUp;
use super::{Launch, Scratch, scratch};
use crate::platform::confinement::{self, OverlayConfig};
use crate::platform::{self, Process};

/// Lets tests force a kind that the system would not choose: `mirror`, or `mirror-without-links` as on Windows.
const KIND_VARIABLE: &str = "JARWIN_TEST_SANDBOX";
/// Where tests commonly write, besides the working directory, the home directory and the class directories.
const SHARED_TEMP_DIRECTORIES: [&str; 3] = ["/tmp", "/var/tmp", "/dev/shm"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SandboxKind {
    /// The kernel redirects the changes of Java code, native code and child processes alike.
    Overlay,
    /// As `Mirror`, and the kernel rejects any change outside the worker's own and the writable directories.
    ConfinedMirror,
    /// The agent redirects the changes of Java code. The working directory is a tree of links in the mirror.
    Mirror,
    /// The same where links need a privilege. The working directory is the real one.
    MirrorWithoutLinks,
}

impl SandboxKind {
    /// Returns the strongest kind that works on this system for the paths of `launch`.
    pub fn select(launch: &Launch, scratch: &Scratch) -> SandboxKind {
        let candidates = match env::var(KIND_VARIABLE).as_deref() {
            Ok("mirror-without-links") => return SandboxKind::MirrorWithoutLinks,
            _ if platform::LINK.is_none() => return SandboxKind::MirrorWithoutLinks,
            _ if !cfg!(target_os = "linux") => &[SandboxKind::ConfinedMirror][..],
            Ok("mirror") => &[SandboxKind::ConfinedMirror],
            _ => &[SandboxKind::Overlay, SandboxKind::ConfinedMirror],
        };
        let mut usable =
            candidates.iter().copied().filter(|kind| kind.passes_probe(launch, scratch).unwrap_or(false));
        usable.next().unwrap_or(SandboxKind::Mirror)
    }

    /// The kind to try if unmutated tests fail in this one. An unprivileged overlay cannot rename an original
    /// directory or move a file to another overlay, and no overlay shares files with a server outside it.
    pub fn find_fallback(self, launch: &Launch, scratch: &Scratch) -> Option<SandboxKind> {
        let fallback = SandboxKind::ConfinedMirror;
        (self == SandboxKind::Overlay && fallback.passes_probe(launch, scratch).ok()?).then_some(fallback)
    }

    fn passes_probe(self, launch: &Launch, scratch: &Scratch) -> Result<bool> {
        let sandbox = Sandbox::create(self, launch, scratch)?;
        let mut command = sandbox.create_command(&env::current_exe()?, launch)?;
        // `Stdio::null` would open a device for writing before the supervisor runs.
        command.arg(super::SANDBOX_PROBE).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(sandbox.start_process(command)?.child.wait()?.success())
    }
}

pub struct Sandbox {
    kind: SandboxKind,
    /// Holds all of the worker's own files, and is removed with this value.
    pub directory: PathBuf,
    pub temp_directory: PathBuf,
    /// As the worker sees it.
    pub working_directory: PathBuf,
    /// In an overlay, its root is the upper directory.
    mirror: Mirror,
    /// The paths in the mirror that have an original, and whose change the supervisor has approved.
    supervised_changes: Arc<Mutex<HashSet<PathBuf>>>,
}

impl Sandbox {
    pub(super) fn create(kind: SandboxKind, launch: &Launch, scratch: &Scratch) -> io::Result<Sandbox> {
        let directory = scratch.new_path();
        let writable_directories = launch
            .writable_directories
            .iter()
            .map(|it| platform::real_path(it))
            .collect::<io::Result<_>>()?;
        let mut sandbox = Sandbox {
            kind,
            temp_directory: directory.join("tmp"),
            working_directory: platform::real_path(&launch.workdir)?,
            mirror: Mirror { root: directory.join("view"), writable_directories },
            supervised_changes: Arc::default(),
            directory,
        };
        fs::create_dir_all(&sandbox.temp_directory)?;
        fs::create_dir(&sandbox.mirror.root)?;
        match kind {
            SandboxKind::Overlay => sandbox.write_overlay_config(launch)?,
            SandboxKind::ConfinedMirror | SandboxKind::Mirror => {
                sandbox.working_directory =
                    sandbox.mirror.create_working_directory(&sandbox.working_directory)?;
            }
            SandboxKind::MirrorWithoutLinks => {}
        }
        Ok(sandbox)
    }

    fn get_overlay_config_path(&self) -> PathBuf {
        self.directory.join("overlay.json")
    }

    fn write_overlay_config(&self, launch: &Launch) -> io::Result<()> {
        let class_directories = launch.classpath.iter().filter(|it| it.is_dir()).cloned();
        let others = SHARED_TEMP_DIRECTORIES
            .map(PathBuf::from)
            .into_iter()
            .chain(env::home_dir())
            .chain(class_directories);
        let required = [self.working_directory.clone(), self.temp_directory.clone()];
        let config = OverlayConfig {
            private_directories: required
                .into_iter()
                .chain(others.filter_map(|it| it.canonicalize().ok()))
                .collect(),
            writable_directories: self.mirror.writable_directories.clone(),
            upper_directory: self.mirror.root.clone(),
            work_directory: self.directory.join("work"),
        };
        fs::write(self.get_overlay_config_path(), serde_json::to_vec(&config)?)
    }

    /// Returns a command for `program` with the worker's environment and directories. Pass it to `start_process`.
    pub(super) fn create_command(&self, program: &Path, launch: &Launch) -> io::Result<Command> {
        let mut command = Command::new(program);
        if self.kind == SandboxKind::ConfinedMirror {
            let writable_directories = self.mirror.writable_directories.iter().chain([&self.directory]);
            command = confinement::create_confined_command(program, writable_directories);
        } else if self.kind == SandboxKind::Overlay {
            command = Command::new(env::current_exe()?);
            command.arg(super::OVERLAY_LAUNCHER).arg(self.get_overlay_config_path()).arg(program);
        }
        command
            .envs(launch.environment.iter().cloned())
            .envs(platform::TEMPORARY_VARIABLES.iter().map(|name| (name, &self.temp_directory)))
            .env("PWD", &self.working_directory)
            .current_dir(&self.working_directory);
        Ok(command)
    }

    pub(super) fn start_process(&self, command: Command) -> io::Result<Process> {
        if self.kind != SandboxKind::ConfinedMirror {
            return Process::start(command);
        }
        let mut supervisor = Supervisor::new(&self.directory, &self.mirror, &self.supervised_changes);
        confinement::start_supervised(
            || Process::start(command),
            move |change| supervisor.check_change(change),
        )
    }

    pub fn describe_for_agent(&self) -> SandboxSetUp {
        let to_text = |path: &PathBuf| path.to_string_lossy().into_owned();
        SandboxSetUp {
            worker_directory: to_text(&self.directory),
            temp_directory: to_text(&self.temp_directory),
            writable_directories: self.mirror.writable_directories.iter().map(to_text).collect(),
            mirror_root: if self.kind == SandboxKind::Overlay {
                String::new()
            } else {
                to_text(&self.mirror.root)
            },
            uses_links: self.kind != SandboxKind::MirrorWithoutLinks,
        }
    }

    /// Returns the real path that the worker's `path` stands for, or `None` if it is one of the worker's own files.
    pub fn find_original(&self, path: &Path) -> Option<PathBuf> {
        if path.starts_with(&self.directory) {
            self.mirror.find_original(path)
        } else {
            Some(path.to_owned())
        }
    }

    /// Returns real files whose private state differs from theirs. It includes all that code other than Java has changed.
    pub fn list_changed_originals(&self) -> Vec<PathBuf> {
        let has_original = |entry: &walkdir::DirEntry| {
            let original = self.mirror.find_original(entry.path());
            original.is_some_and(|it| !it.starts_with(&self.directory) && it.symlink_metadata().is_ok())
        };
        let copies = if self.kind == SandboxKind::Overlay {
            let entries = WalkDir::new(&self.mirror.root).into_iter().filter_entry(has_original).flatten();
            entries.map(walkdir::DirEntry::into_path).collect()
        } else {
            self.supervised_changes.lock().unwrap().clone()
        };
        let find_changed_original = |copy: PathBuf| {
            self.mirror
                .find_original(&copy)
                .filter(|original| summarize_entry(original) != summarize_entry(&copy))
        };
        copies.into_iter().filter_map(find_changed_original).collect()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // What is left goes with the scratch directory.
        let _ = scratch::remove_tree(&self.directory);
    }
}

/// The attributes that a rollback restores. A deleted file is a device node in the upper directory.
fn summarize_entry(path: &Path) -> Option<impl PartialEq + use<>> {
    let metadata = path.symlink_metadata().ok()?;
    // Older JDKs copy times with less precision.
    let modified = metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs();
    Some((metadata.permissions(), metadata.is_file().then_some((metadata.len(), modified))))
}

/// The helper process that enters the overlay. Takes the path of its configuration, and then the command to become.
pub(super) fn launch_in_overlay(mut arguments: impl Iterator<Item = OsString>) -> Result<()> {
    let config = serde_json::from_slice(&fs::read(arguments.next().context("no configuration given")?)?)?;
    let mut command = Command::new(arguments.next().context("no program given")?);
    match confinement::exec_in_overlay(&config, command.args(arguments))
        .context("cannot start in an overlay")? {}
}

/// The helper process that fails unless its sandbox lets it create and delete a temporary file.
pub(super) fn run_probe() -> Result<()> {
    Ok(tempfile::NamedTempFile::new()?.close()?)
}
