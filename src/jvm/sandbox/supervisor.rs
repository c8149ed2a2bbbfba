//! Approves or rejects the changes that a worker's system calls are about to make, where there is no overlay.
//! Java code arrives with paths that the agent has redirected, so only native code and child processes are rejected.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::mirror::{Mirror, list_children};
use crate::platform::confinement::{ChangeKind, FileChange};

/// The limit of Linux.
const MAX_LINKS: usize = 40;
/// Open descriptors and shared memory, which are no files of the user's.
const VIRTUAL_DIRECTORIES: [&str; 2] = ["/proc", "/dev/shm"];
/// HotSpot creates these in /tmp when a JVM attaches to another or to itself, as for Mockito.
const ATTACH_FILE_PREFIXES: [&str; 2] = [".java_pid", ".attach_pid"];

pub struct Supervisor {
    worker_directory: PathBuf,
    mirror: Mirror,
    changed_copies: Arc<Mutex<HashSet<PathBuf>>>,
    /// A killed JVM leaves them behind, so they are removed with this value.
    attach_files: HashSet<PathBuf>,
}

impl Supervisor {
    pub fn new(
        worker_directory: &Path,
        mirror: &Mirror,
        changed_copies: &Arc<Mutex<HashSet<PathBuf>>>,
    ) -> Supervisor {
        Supervisor {
            worker_directory: worker_directory.to_owned(),
            mirror: mirror.clone(),
            changed_copies: changed_copies.clone(),
            attach_files: HashSet::new(),
        }
    }

    pub fn check_change(&mut self, change: &FileChange) -> io::Result<()> {
        let path = self.resolve_path(change)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.starts_with(&self.worker_directory) {
            let has_original =
                || self.mirror.find_original(&path).is_some_and(|it| it.symlink_metadata().is_ok());
            if change.kind != ChangeKind::Create && has_original() {
                self.changed_copies.lock().unwrap().insert(path.clone());
            }
            return if change.kind == ChangeKind::Rename { self.materialize_tree(&path) } else { Ok(()) };
        } else if self.mirror.is_writable(&path) || VIRTUAL_DIRECTORIES.iter().any(|it| path.starts_with(it))
        {
            return Ok(());
        } else if ATTACH_FILE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            self.attach_files.extend((!path.exists()).then_some(path));
            return Ok(());
        }
        // `mkdir -p` and `rm -f` depend on the error that the call would have had anyway.
        match (change.kind, path.symlink_metadata()) {
            (ChangeKind::Write, Ok(metadata)) if !metadata.is_file() && !metadata.is_dir() => Ok(()),
            (ChangeKind::Create, Ok(_)) => Err(ErrorKind::AlreadyExists.into()),
            (ChangeKind::Modify, Err(error)) => Err(error),
            _ => Err(ErrorKind::PermissionDenied.into()),
        }
    }

    /// Resolves the path as the kernel will, after replacing the placeholders on the way.
    fn resolve_path(&self, change: &FileChange) -> io::Result<PathBuf> {
        let list_in_reverse =
            |path: &Path| -> Vec<PathBuf> { path.iter().rev().map(PathBuf::from).collect() };
        let (mut resolved, mut remaining) = (PathBuf::new(), list_in_reverse(&change.path));
        let mut link_count = 0;
        while let Some(component) = remaining.pop() {
            match component.components().next() {
                Some(Component::ParentDir) => _ = resolved.pop(),
                Some(Component::CurDir) => {}
                _ => resolved.push(component),
            }
            if resolved == Path::new("/proc/self") || resolved == Path::new("/proc/thread-self") {
                resolved.set_file_name(change.thread_id.to_string());
            }
            let is_last = remaining.is_empty();
            // The agent replaces a placeholder by deleting it and creating the copy, and creates placeholders.
            if !is_last || change.follows_links || change.kind == ChangeKind::Rename {
                self.mirror.materialize_entry(&resolved)?;
            }
            if (!is_last || change.follows_links)
                && let Ok(target) = fs::read_link(&resolved)
            {
                link_count += 1;
                if link_count > MAX_LINKS {
                    return Err(ErrorKind::InvalidInput.into());
                }
                resolved.pop();
                remaining.extend(list_in_reverse(&target));
            }
        }
        Ok(resolved)
    }

    /// A placeholder is identified by its path, so none may be moved with a directory.
    fn materialize_tree(&self, path: &Path) -> io::Result<()> {
        self.mirror.materialize_entry(path)?;
        let children = if path.is_symlink() { Vec::new() } else { list_children(path) };
        children.iter().try_for_each(|child| self.materialize_tree(child))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.attach_files.iter().for_each(|path| drop(fs::remove_file(path)));
    }
}
