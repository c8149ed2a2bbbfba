//! What Linux and macOS have in common: paths, scripts and signals.
//! Other Unix systems are treated as macOS is.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod macos;
mod process;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use macos::*;
pub use process::{Process, detach, kill_orphans, was_killed};

use std::ffi::c_int;
use std::hash::Hash;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, fchown, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// The signals with which a user or a CI server asks a run to end.
pub const STOP_SIGNALS: &[c_int] = &[SIGINT, SIGTERM];
/// The error codes for too many open files, in the process and in the system.
pub const OPEN_FILE_LIMIT_ERRORS: &[i32] = &[libc::EMFILE, libc::ENFILE];
/// The environment variables that name the temporary folder, the one that wins first.
pub const TEMPORARY_VARIABLES: &[&str] = &["TMPDIR"];
/// They end a path in `-javaagent` or `-Xbootclasspath`, and cannot be escaped.
pub const JVM_PATH_DELIMITERS: &[char] = &['=', ':'];
/// In bytes. Linux allows 128 KiB for one argument, and macOS twice that for all.
pub const LONGEST_ARGUMENT: usize = 100_000;
/// Makes a link to the first path at the second. `None` where a user may not be allowed to.
pub const LINK: Option<fn(&Path, &Path) -> io::Result<()>> = Some(|original, link| symlink(original, link));

/// The signal that says that the terminal has closed. `None` if the process ignores it, as under `nohup`.
pub fn get_hangup_signal() -> Option<c_int> {
    // SAFETY: all zeros are a valid `sigaction`, and with a null action the call only stores the current one.
    #[allow(unsafe_code)]
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut action);
        action
    };
    (action.sa_sigaction != libc::SIG_IGN).then_some(SIGHUP)
}

/// The absolute path without links, in a form that a JVM takes.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// Creates the directory and its missing parents with access for the current user only.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Whether the current user owns the directory, and no other user can write to it.
pub fn is_private_directory(path: &Path) -> bool {
    fs::metadata(path)
        .is_ok_and(|it| it.uid() == rustix::process::geteuid().as_raw() && it.mode() & 0o022 == 0)
}

/// Lets the owner list `directory` and remove its entries, if it can.
pub fn grant_owner_access(directory: &Path) {
    let _ = fs::set_permissions(directory, fs::Permissions::from_mode(0o700));
}

/// What the decoded path of a `file:` URL stands for.
pub fn from_url_path(path: &str) -> &Path {
    Path::new(path)
}

/// Differs after a change of any kind to the file, also one that keeps its modification time.
pub fn last_change(file: &fs::Metadata) -> impl Hash + use<> {
    (file.ctime(), file.ctime_nsec())
}

/// Gives `file` the group and the owner in `original`, as far as this user is permitted to.
pub fn copy_owner(original: &fs::Metadata, file: &fs::File) {
    fchown(file, None, Some(original.gid())).ok();
    fchown(file, Some(original.uid()), None).ok();
}

/// The script of this name in a folder, such as a build tool's wrapper.
pub fn script_in(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(name)).filter(|it| it.is_file())
}

/// The command that runs a script, or a sentence on why none can.
pub fn script(path: &Path) -> Result<Command, String> {
    if fs::read(path).is_ok_and(|script| script.windows(2).any(|it| it == b"\r\n")) {
        return Err(format!("{} has Windows line ends, with which no shell can run it.", path.display()));
    }
    if which::which(path).is_ok() {
        return Ok(Command::new(path));
    }
    // A checkout made on Windows, or a zip file, loses the permission to execute.
    let mut shell = Command::new("sh");
    shell.arg(path);
    Ok(shell)
}

/// Lets a process that loads this JVM library find those that it needs in turn. Here they name their own folder.
pub fn find_jvm_dependencies(_command: &mut Command, _library: &Path) {}
