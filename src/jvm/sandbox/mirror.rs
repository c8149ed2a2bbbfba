//! A directory that stands for the root of the file system, and whose entries start as links to the originals.
//! `Mirror.java` replaces those placeholders with copies for Java code, and the supervisor does so for other code.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::platform;

/// An ancestor of the working directory with more entries, such as a busy /tmp, starts without placeholders.
const MAX_SIBLINGS: usize = 500;

#[derive(Clone)]
pub struct Mirror {
    pub root: PathBuf,
    /// Their placeholders are never replaced, so that changes reach the real files.
    pub writable_directories: Vec<PathBuf>,
}

impl Mirror {
    pub fn find_original(&self, mirrored: &Path) -> Option<PathBuf> {
        Some(self.root.ancestors().last()?.join(mirrored.strip_prefix(&self.root).ok()?))
    }

    fn get_mirrored_path(&self, original: &Path) -> PathBuf {
        self.root.join(original.components().skip(1).collect::<PathBuf>())
    }

    pub fn is_writable(&self, original: &Path) -> bool {
        self.writable_directories.iter().any(|directory| original.starts_with(directory))
    }

    /// Creates `original` and its ancestors as directories of placeholders. Returns the directory to work in.
    pub fn create_working_directory(&self, original: &Path) -> io::Result<PathBuf> {
        if self.is_writable(original) {
            // The agent starts at the root when it redirects an absolute path.
            self.create_placeholders(&list_children(original.ancestors().last().unwrap_or(original)))?;
            return Ok(original.to_owned());
        }
        fs::create_dir_all(self.get_mirrored_path(original))?;
        for ancestor in original.ancestors() {
            let mut children = list_children(ancestor);
            children.retain(|child| !original.starts_with(child));
            if ancestor == original || children.len() <= MAX_SIBLINGS {
                self.create_placeholders(&children)?;
            }
        }
        Ok(self.get_mirrored_path(original))
    }

    fn create_placeholders(&self, originals: &[PathBuf]) -> io::Result<()> {
        let create_link = platform::LINK.ok_or(io::ErrorKind::Unsupported)?;
        originals.iter().try_for_each(|original| create_link(original, &self.get_mirrored_path(original)))
    }

    /// If `path` is a placeholder, replaces it with a copy of the file or with a directory of further placeholders.
    pub fn materialize_entry(&self, path: &Path) -> io::Result<()> {
        let is_placeholder = |original: &PathBuf| fs::read_link(path).is_ok_and(|target| target == *original);
        let original = self.find_original(path).filter(is_placeholder);
        let Some(original) = original.filter(|it| !self.is_writable(it) && !self.root.starts_with(it)) else {
            return Ok(());
        };
        let metadata = original.symlink_metadata()?;
        if metadata.is_dir() {
            fs::remove_file(path)?;
            fs::create_dir(path)?;
            self.create_placeholders(&list_children(&original))?;
        } else if metadata.is_symlink() {
            fs::remove_file(path)?;
            platform::LINK.ok_or(io::ErrorKind::Unsupported)?(&fs::read_link(&original)?, path)?;
        } else if metadata.is_file() {
            fs::remove_file(path)?;
            fs::copy(&original, path)?;
        }
        Ok(())
    }
}

/// Empty if `directory` cannot be read.
pub fn list_children(directory: &Path) -> Vec<PathBuf> {
    fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}
