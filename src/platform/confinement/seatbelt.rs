//! Confinement on macOS, by a `sandbox-exec` profile. Where that program is missing, the command fails to start.
//! `overlay.rs` and `seccomp.rs` describe the functions.

use std::convert::Infallible;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{FileChange, OverlayConfig};

/// The last rule that matches decides. HotSpot creates the `_pid` files when a JVM attaches to itself, as for Mockito.
const PROFILE: &str = r#"(version 1) (allow default) (deny file-write*)
    (allow file-write-data file-ioctl (subpath "/dev")) (allow file-write* (regex #"/\.(java|attach)_pid[0-9]+"))"#;

pub fn exec_in_overlay(_config: &OverlayConfig, _command: &mut Command) -> io::Result<Infallible> {
    Err(ErrorKind::Unsupported.into())
}

pub fn create_confined_command<'a>(
    program: &Path,
    writable_directories: impl Iterator<Item = &'a PathBuf>,
) -> Command {
    let (mut command, mut profile) = (Command::new("/usr/bin/sandbox-exec"), PROFILE.to_owned());
    for (index, directory) in writable_directories.enumerate() {
        // A parameter needs no escaping.
        let mut parameter = OsString::from(format!("DIRECTORY_{index}="));
        parameter.push(directory);
        command.arg("-D").arg(parameter);
        profile += &format!(r#" (allow file-write* (subpath (param "DIRECTORY_{index}")))"#);
    }
    command.arg("-p").arg(profile).arg(program);
    command
}

pub fn start_supervised<T: Send>(
    start_process: impl FnOnce() -> io::Result<T> + Send,
    _check_change: impl FnMut(&FileChange) -> io::Result<()> + Send + 'static,
) -> io::Result<T> {
    start_process()
}
