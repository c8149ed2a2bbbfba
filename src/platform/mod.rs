//! All that differs between Linux, macOS and Windows. Knows nothing of mutants or projects.
//! Each system's module has the same items, and those of `unix` carry the descriptions.

pub mod confinement;
#[cfg(not(target_os = "linux"))]
mod cpu;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(not(target_os = "linux"))]
pub use cpu::{cpu_time, is_runnable};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

use std::path::{MAIN_SEPARATOR, Path};

/// The path with `/` between its parts, as names, URLs and reports have it on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
