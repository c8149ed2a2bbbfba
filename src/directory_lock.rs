//! An advisory lock on a directory, for processes that read and then replace files in it.
//! It creates no file in that directory, and the system releases it when the process ends.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use crate::bytecode::hash;
use crate::failure::Failure;
use crate::platform::real_path;
use crate::report::resolve_path;

/// Jarwin holds the lock only while it replaces files, but another program may hold it indefinitely.
const LOCK_TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Releases the lock when it is dropped.
pub struct DirectoryLock {
    _handle: File,
}

impl DirectoryLock {
    /// Blocks until no other process or thread holds the lock. `directory` must exist.
    pub fn acquire(directory: &Path) -> Result<DirectoryLock, Failure> {
        let directory = if directory.as_os_str().is_empty() { Path::new(".") } else { directory };
        let handle = match File::open(directory).and_then(wait_for_lock) {
            // Windows and NFS lock only regular files.
            Err(error) if error.kind() != io::ErrorKind::TimedOut => {
                open_lock_file(directory).and_then(wait_for_lock)
            }
            result => result,
        };
        handle.map(|handle| DirectoryLock { _handle: handle }).map_err(|error| {
            Failure::Input(format!(
                "cannot lock {}: {error}\nCheck that no other program holds a lock on that directory.",
                directory.display()
            ))
        })
    }

    /// Keeps other processes from changing the file `path` between a read and a write. It creates the file's directory.
    pub fn acquire_for_file(path: &Path) -> Result<DirectoryLock, Failure> {
        let mut directory = resolve_path(path);
        directory.pop();
        fs::create_dir_all(&directory)
            .map_err(|error| Failure::Input(format!("cannot write {}: {error}", path.display())))?;
        DirectoryLock::acquire(&directory)
    }
}

/// Opens a file in the temporary directory that represents `directory`.
fn open_lock_file(directory: &Path) -> io::Result<File> {
    let name = format!("jarwin-{:016x}.lock", hash(real_path(directory)?));
    File::options().append(true).read(true).create(true).open(env::temp_dir().join(name))
}

fn wait_for_lock(handle: File) -> io::Result<File> {
    let deadline = Instant::now() + LOCK_TIMEOUT;
    loop {
        match handle.try_lock() {
            Ok(()) => return Ok(handle),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => thread::sleep(POLL_INTERVAL),
            Err(TryLockError::WouldBlock) => return Err(io::ErrorKind::TimedOut.into()),
        }
    }
}
