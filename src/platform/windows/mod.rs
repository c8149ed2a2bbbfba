//! Windows: paths, batch files, console signals and its JDK's layout.
//! The items are described where `unix` has them.

mod pipe;
mod process;

pub use process::{Process, detach, kill_orphans, was_killed};

use std::ffi::{OsString, c_int};
use std::hash::Hash;
use std::os::windows::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use signal_hook::consts::{SIGBREAK, SIGINT, SIGTERM};

pub const STOP_SIGNALS: &[c_int] = &[SIGINT, SIGTERM, SIGBREAK];
/// `ERROR_TOO_MANY_OPEN_FILES`.
pub const OPEN_FILE_LIMIT_ERRORS: &[i32] = &[4];
pub const TEMPORARY_VARIABLES: &[&str] = &["TMP", "TEMP"];
/// A whole command line has at most 32,767 characters.
pub const LONGEST_ARGUMENT: usize = 8_000;
/// A link takes a privilege that few users have, and that a JVM before 13 cannot use in Developer Mode.
pub const LINK: Option<fn(&Path, &Path) -> io::Result<()>> = None;
pub const JVM_LIBRARIES: &[&str] = &["bin/server/jvm.dll", "jre/bin/server/jvm.dll"];
pub const UNHOOKED_CLASSES: &[&str] = &["sun/nio/fs/Unix", "sun/nio/fs/Bsd", "sun/nio/fs/Linux"];
pub const JVM_PATH_DELIMITERS: &[char] = &['=', ';'];

pub fn get_hangup_signal() -> Option<c_int> {
    None
}

/// The standard library's answer starts with `\\?\`, which a JVM cannot have on its classpath.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// A directory in the user's profile inherits an access list that excludes other users.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn is_private_directory(path: &Path) -> bool {
    path.is_dir()
}

pub fn grant_owner_access(_directory: &Path) {}

/// A URL has a slash before the drive.
pub fn from_url_path(path: &str) -> &Path {
    let bare = Path::new(path.trim_start_matches('/'));
    if bare.is_absolute() { bare } else { Path::new(path) }
}

/// A copy keeps the time of writing, but has a time of creation of its own.
pub fn last_change(file: &fs::Metadata) -> impl Hash + use<> {
    (file.last_write_time(), file.creation_time())
}

/// A new file inherits the access rights of its directory.
pub fn copy_owner(_original: &fs::Metadata, _file: &fs::File) {}

/// Maven's wrapper is `mvnw.cmd`, and Gradle's is `gradlew.bat`.
pub fn script_in(folder: &Path, name: &str) -> Option<PathBuf> {
    ["cmd", "bat"].into_iter().map(|ending| folder.join(name).with_extension(ending)).find(|it| it.is_file())
}

/// The standard library hands a batch file to `cmd.exe`, and quotes its arguments for that.
pub fn script(path: &Path) -> Result<Command, String> {
    Ok(Command::new(path))
}

/// `jvm.dll` needs the C runtime in the JDK's `bin`, which `java.exe` finds beside itself.
pub fn find_jvm_dependencies(command: &mut Command, library: &Path) {
    let own = command.get_envs().find(|(name, _)| name.eq_ignore_ascii_case("PATH")).and_then(|it| it.1);
    let mut path = own.map(OsString::from).or_else(|| env::var_os("PATH")).unwrap_or_default();
    path.push(";");
    path.extend(library.ancestors().nth(2).map(Path::as_os_str));
    command.env("PATH", path);
}

pub fn default_java() -> Option<PathBuf> {
    which::which("java").ok()
}

/// The JVM opens files by their names in UTF-16.
pub fn unicode_locale() -> Option<(OsString, OsString)> {
    None
}
