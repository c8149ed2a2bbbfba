//! What only Linux has:
//! its JDK's layout, the C locale, and `/proc`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

/// Where a JDK keeps the library that creates a JVM. JDK 8 has it in its JRE, under the name of the processor.
pub const JVM_LIBRARIES: &[&str] = &[
    "lib/server/libjvm.so",
    "jre/lib/server/libjvm.so",
    "jre/lib/amd64/server/libjvm.so",
    "jre/lib/aarch64/server/libjvm.so",
    "lib/amd64/server/libjvm.so",
    "lib/aarch64/server/libjvm.so",
];
/// The JDK's classes whose names start so need no hook here. `/proc` tells where a directory stream leads.
pub const UNHOOKED_CLASSES: &[&str] = &["sun/nio/fs/Windows", "sun/nio/fs/Bsd", "sun/nio/fs/UnixSecure"];

/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);

/// The `java` that a user's shell would end up running.
pub fn default_java() -> Option<PathBuf> {
    which::which("java").ok()
}

/// In the C locale a JVM cannot open a path that is not ASCII. This variable lets it.
pub fn unicode_locale() -> Option<(OsString, OsString)> {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(env::var_os).find(|it| !it.is_empty());
    let is_plain = locale.is_none_or(|locale| locale == "C" || locale == "POSIX");
    is_plain.then(|| ("LC_ALL".into(), "C.UTF-8".into()))
}

/// What all threads of a process have used so far.
pub fn cpu_time(process: u32) -> Option<Duration> {
    // User and system time are the fields 14 and 15.
    let fields = status(Path::new(&format!("/proc/{process}")))?;
    Some(TICK * fields.get(11..13)?.iter().map(|it| it.parse::<u32>().ok()).sum::<Option<u32>>()?)
}

/// Whether one of its threads has a processor or waits for one.
pub fn is_runnable(process: u32) -> bool {
    let mut threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    threads.any(|thread| status(&thread.path()).is_some_and(|it| it.starts_with(&["R".into()])))
}

/// The fields of a task's `stat` from the third on, which is its state. The second ends with a bracket.
fn status(task: &Path) -> Option<Vec<String>> {
    let status = fs::read_to_string(task.join("stat")).ok()?;
    Some(status.rsplit_once(')')?.1.split_whitespace().map(str::to_owned).collect())
}
