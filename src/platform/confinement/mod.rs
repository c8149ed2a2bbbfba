//! The kernel's means to keep a process, its native code and its children from changing real files.
//! Linux has overlays and a supervisor, and macOS a profile that wraps the command. Windows has none.

#[cfg(target_os = "linux")]
mod overlay;
#[cfg(not(target_os = "linux"))]
mod seatbelt;
#[cfg(target_os = "linux")]
mod seccomp;
#[cfg(target_os = "linux")]
mod syscalls;

use std::path::PathBuf;

#[cfg(target_os = "linux")]
pub use overlay::exec_in_overlay;
#[cfg(not(target_os = "linux"))]
pub use seatbelt::{create_confined_command, exec_in_overlay, start_supervised};
#[cfg(target_os = "linux")]
pub use seccomp::{create_confined_command, start_supervised};
use serde::{Deserialize, Serialize};

/// All paths are absolute and have no links.
#[derive(Serialize, Deserialize)]
pub struct OverlayConfig {
    /// Each is covered by an overlay that is as large as the kernel permits. All other files become read-only.
    pub private_directories: Vec<PathBuf>,
    /// Changes below these reach the real files.
    pub writable_directories: Vec<PathBuf>,
    /// Receives the changes, at their absolute paths below it.
    pub upper_directory: PathBuf,
    /// For the kernel's own use, on the file system of `upper_directory`.
    pub work_directory: PathBuf,
}

/// One path that a system call of a supervised process is about to change.
pub struct FileChange {
    /// Absolute, and not yet resolved.
    pub path: PathBuf,
    pub kind: ChangeKind,
    /// Whether a symbolic link in the last component is followed.
    pub follows_links: bool,
    /// The calling thread, which `/proc/self` stands for in `path`.
    pub thread_id: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub enum ChangeKind {
    /// Opens the file for writing, and may create it.
    Write,
    /// Fails if the entry exists.
    Create,
    /// Deletes the entry or changes its attributes. Fails if it does not exist.
    Modify,
    /// The source or the target of a rename.
    Rename,
}
