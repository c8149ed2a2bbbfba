//! Detects a rebuild during a run, from the metadata of the class files and jars on the classpath.
//! Workers load those files on demand, so after any change their results may come from a mix of builds.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::module::Module;
use crate::bytecode::hash;
use crate::failure::Failure;
use crate::platform::last_change;
use crate::resource_limits::is_open_file_limit;

const MIN_POLL_INTERVAL: Duration = Duration::from_millis(250);
/// The pause between two scans, as a multiple of the duration of one.
const POLL_INTERVAL_FACTOR: u32 = 50;

/// The context of the error that [`ClasspathSnapshot::check`] returns.
#[derive(Debug)]
pub struct RebuildDetected;

impl fmt::Display for RebuildDetected {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the classes changed during the run")
    }
}

/// By classpath entry. Clones share what they have detected.
#[derive(Clone, Debug, Default)]
pub struct ClasspathSnapshot(BTreeMap<PathBuf, Arc<EntrySnapshot>>);

/// One jar or class directory.
#[derive(Debug, Default)]
struct EntrySnapshot {
    /// The hash of each file's metadata.
    files: BTreeMap<PathBuf, u64>,
    /// Of the directories' metadata. It changes even if a file is added and removed again.
    directory_hash: u64,
    /// The first change that was detected, which stands even if it is reverted.
    change: OnceLock<String>,
}

impl ClasspathSnapshot {
    /// Records those of `entries` that it does not have yet, and returns the part that covers `entries`.
    pub fn record<'a>(&mut self, entries: impl Iterator<Item = &'a PathBuf>) -> Result<Self> {
        let mut part = ClasspathSnapshot::default();
        for path in entries {
            if !self.0.contains_key(path) {
                self.0.insert(path.clone(), EntrySnapshot::scan(path)?.into());
            }
            part.0.insert(path.clone(), self.0[path].clone());
        }
        Ok(part)
    }

    pub fn of_modules(modules: &[Module]) -> ClasspathSnapshot {
        ClasspathSnapshot(modules.iter().flat_map(|module| module.snapshot.0.clone()).collect())
    }

    /// Two snapshots have the same digest only if no file was touched between them.
    pub fn compute_digest(&self) -> u64 {
        hash(self.0.values().map(|entry| (&entry.files, entry.directory_hash)).collect::<Vec<_>>())
    }

    /// Fails if a class file or jar was replaced, deleted or added since it was recorded.
    pub fn check(&self) -> Result<()> {
        for (path, entry) in &self.0 {
            if let Some(change) = entry.detect_change(path)? {
                let message = format!("{change}. Run Jarwin again once the build has finished.");
                return Err(Failure::Input(message)).context(RebuildDetected);
            }
        }
        Ok(())
    }

    /// Runs `work`, and sets `interrupt` to end it early after a change. A change overrides its result.
    pub fn monitor<T>(&self, interrupt: &AtomicBool, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let result = std::thread::scope(|scope| {
            let (_running, finished) = mpsc::channel::<()>();
            scope.spawn(move || {
                let mut interval = MIN_POLL_INTERVAL;
                while finished.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                    let started = Instant::now();
                    if self.check().is_err_and(|error| error.is::<RebuildDetected>()) {
                        return interrupt.store(true, Ordering::Relaxed);
                    }
                    interval = MIN_POLL_INTERVAL.max(started.elapsed() * POLL_INTERVAL_FACTOR);
                }
            });
            work()
        });
        self.check().and(result)
    }
}

impl EntrySnapshot {
    fn scan(root: &Path) -> Result<EntrySnapshot> {
        let mut snapshot = EntrySnapshot::default();
        for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(can_hold_classes) {
            let path = match entry.map(DirEntry::into_path) {
                Ok(path) => path,
                Err(error) if error.io_error().is_some_and(is_open_file_limit) => return Err(error.into()),
                // A JVM cannot load it either.
                Err(_) => continue,
            };
            let Ok(metadata) = path.metadata() else { continue };
            let metadata_hash = hash((metadata.len(), metadata.modified().ok(), last_change(&metadata)));
            if metadata.is_dir() {
                snapshot.directory_hash = snapshot.directory_hash.wrapping_add(metadata_hash);
            } else {
                snapshot.files.insert(path, metadata_hash);
            }
        }
        Ok(snapshot)
    }

    fn detect_change(&self, root: &Path) -> Result<Option<&String>> {
        if self.change.get().is_none() {
            let current = EntrySnapshot::scan(root)?.files;
            let is_changed = |path: &&PathBuf| self.files.get(*path) != current.get(*path);
            if let Some(path) = self.files.keys().chain(current.keys()).find(is_changed) {
                let verb = match (self.files.contains_key(path), current.contains_key(path)) {
                    (true, true) => "replaced",
                    (true, false) => "deleted",
                    (false, _) => "added",
                };
                self.change.get_or_init(|| format!("{} was {verb}", path.display()));
            }
        }
        Ok(self.change.get())
    }
}

/// Directories such as `.git` and `jarwin-out` cannot be packages.
fn can_hold_classes(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0
        || if entry.file_type().is_dir() { !name.contains(['.', '-']) } else { name.ends_with(".class") }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;

    /// Returns the error's text after `change` to a class directory and a jar, or an empty string.
    fn detect_after(change: impl FnOnce(&Path) -> std::io::Result<()>) -> String {
        let directory = TempDir::new().unwrap();
        let root = directory.path();
        fs::create_dir_all(root.join("classes/p")).unwrap();
        ["classes/p/A.class", "app.jar"].iter().for_each(|name| fs::write(root.join(name), "old").unwrap());
        let entries = ["classes", "app.jar"].map(|name| root.join(name));
        let snapshot = ClasspathSnapshot::default().record(entries.iter()).unwrap();
        change(root).unwrap();
        snapshot.check().err().map(|error| format!("{error:#}")).unwrap_or_default()
    }

    #[test]
    fn each_kind_of_change_is_named() {
        assert!(detect_after(|it| fs::write(it.join("app.jar"), "newer")).contains("app.jar was replaced"));
        assert!(detect_after(|it| fs::remove_dir_all(it.join("classes"))).contains("A.class was deleted"));
        assert!(detect_after(|it| fs::write(it.join("classes/B.class"), "")).contains("B.class was added"));
    }

    #[test]
    fn a_log_file_among_the_classes_is_no_rebuild() {
        assert_eq!(detect_after(|it| fs::write(it.join("classes/p/test.log"), "")), "");
    }
}
