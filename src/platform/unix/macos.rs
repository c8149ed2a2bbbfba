//! What only macOS has:
//! its JDK's layout, and a `java` on the `PATH` that belongs to no JDK.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// JDK 8 asks the user to install Apple's Java unless it is entered through its launcher's library.
pub const JVM_LIBRARIES: &[&str] =
    &["lib/server/libjvm.dylib", "jre/lib/jli/libjli.dylib", "jre/lib/server/libjvm.dylib"];
pub const UNHOOKED_CLASSES: &[&str] = &["sun/nio/fs/Windows", "sun/nio/fs/Linux"];

/// It passes its arguments on to the JDK that `java_home` names.
const STUB: &str = "/usr/bin/java";

pub fn default_java() -> Option<PathBuf> {
    let java = which::which("java").ok()?;
    if java != Path::new(STUB) {
        return Some(java);
    }
    let answer = Command::new("/usr/libexec/java_home").output().ok().filter(|it| it.status.success())?;
    Some(Path::new(String::from_utf8_lossy(&answer.stdout).trim_end()).join("bin/java"))
}

/// Paths are UTF-8 in every locale.
pub fn unicode_locale() -> Option<(OsString, OsString)> {
    None
}
