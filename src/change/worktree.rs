//! Compares the files of a working tree with a commit by content, in submodules and nested repositories too.
//! Source files count even if Git ignores them, except for those in the output directories of a build.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::git::{Repository, TreeEntry};
use crate::project::module_folder;

const SOURCE_EXTENSIONS: [&str; 4] = ["java", "kt", "groovy", "scala"];
/// Where Maven, Gradle and IDEs write, next to a build file.
const OUTPUT_DIRECTORIES: [&str; 4] = ["target", "build", "out", "bin"];

/// A file that is new, edited or deleted.
pub struct File {
    pub path: PathBuf,
    /// `None` if the commit lacks it.
    pub old: Option<Vec<u8>>,
}

pub struct Worktree {
    repository: Repository,
    /// The files of the commit.
    old_files: BTreeMap<PathBuf, TreeEntry>,
    files: BTreeSet<PathBuf>,
    /// The source files that are neither committed nor visible to `git status`.
    ignored_sources: BTreeSet<PathBuf>,
    submodules: Vec<Worktree>,
}

impl Worktree {
    /// Without `commit`, every file is new.
    pub fn scan(repository: &Repository, commit: Option<&str>) -> Result<Worktree> {
        let mut old_files = commit.map(|it| repository.read_tree(it)).transpose()?.unwrap_or_default();
        let old_submodules: BTreeMap<_, _> =
            old_files.extract_if(.., |_, entry| entry.is_submodule).collect();
        let mut worktree = Worktree {
            repository: Repository { top: repository.top.clone() },
            files: old_files.keys().filter(|path| is_file_or_symlink(path)).cloned().collect(),
            old_files,
            ignored_sources: BTreeSet::new(),
            submodules: Vec::new(),
        };
        worktree.add_files(repository, &old_submodules)?;
        worktree.ignored_sources.retain(|path| !worktree.files.contains(path));
        for (top, entry) in old_submodules.into_iter().filter(|(top, _)| is_repository(top)) {
            let submodule = Repository { top };
            // A submodule without code need not have its history.
            if submodule.commit(&entry.object_id).is_some()
                || submodule.list_unignored()?.iter().any(|path| is_source(path))
            {
                worktree.submodules.push(Worktree::scan(&submodule, Some(&entry.object_id))?);
            }
        }
        Ok(worktree)
    }

    /// Adds the files of `repository`, and of the repositories in it that are not in `submodules`.
    fn add_files(
        &mut self,
        repository: &Repository,
        submodules: &BTreeMap<PathBuf, TreeEntry>,
    ) -> Result<()> {
        for path in repository.list_unignored()?.into_iter().filter(|path| !submodules.contains_key(path)) {
            match is_file_or_symlink(&path) {
                true => _ = self.files.insert(path),
                false if is_repository(&path) => self.add_files(&Repository { top: path }, submodules)?,
                false => {}
            }
        }
        for root in repository.list_ignored()? {
            let entries = WalkDir::new(root).follow_root_links(false).into_iter().filter_entry(|entry| {
                !entry.file_type().is_dir()
                    || may_hold_sources(entry.path()) && !submodules.contains_key(entry.path())
            });
            let paths = entries.flatten().map(walkdir::DirEntry::into_path);
            self.ignored_sources.extend(paths.filter(|path| is_source(path) && path.is_file()));
        }
        Ok(())
    }

    /// Lists today's files, except for the ignored ones.
    pub fn list_files(&self) -> Vec<PathBuf> {
        self.files.iter().cloned().chain(self.submodules.iter().flat_map(Worktree::list_files)).collect()
    }

    /// Returns the changed files that `is_relevant` accepts. It is called only for files that may have changed.
    pub fn read_changes(&self, is_relevant: &dyn Fn(&Path) -> bool) -> Result<Vec<File>> {
        let (present, mut deleted): (Vec<_>, Vec<_>) =
            self.old_files.keys().map(PathBuf::as_path).partition(|path| self.files.contains(*path));
        deleted.retain(|path| is_relevant(path));
        if !deleted.is_empty() {
            let skipped = self.repository.list_skipped()?;
            deleted.retain(|path| !skipped.contains(*path));
        }
        // Filters can be slow, so they run only on the relevant files whose bytes differ.
        let mut edited = self.keep_different(present, false)?;
        edited.retain(|path| is_relevant(path));
        let paths = [self.keep_different(edited, true)?, deleted].concat();
        let blobs: Vec<_> = paths.iter().map(|path| self.old_files[*path].object_id.as_str()).collect();
        let mut changes = Vec::new();
        for (path, old) in paths.into_iter().zip(self.repository.read_blobs(&blobs)?) {
            // Git stores a symlink as the path of its target.
            let link_target = fs::read_link(path).map(|it| it.into_os_string().into_encoded_bytes());
            if link_target.or_else(|_| fs::read(path)).ok().as_ref() != Some(&old) {
                changes.push(File { path: path.to_owned(), old: Some(old) });
            }
        }
        let added = self.files.iter().chain(&self.ignored_sources);
        let added = added.filter(|path| !self.old_files.contains_key(*path) && is_relevant(path));
        changes.extend(added.map(|path| File { path: path.clone(), old: None }));
        for submodule in &self.submodules {
            changes.extend(submodule.read_changes(is_relevant)?);
        }
        Ok(changes)
    }

    /// Drops the regular files whose blob id is the commit's.
    fn keep_different<'a>(&self, paths: Vec<&'a Path>, apply_filters: bool) -> Result<Vec<&'a Path>> {
        let is_hashable = |path: &&Path| !path.is_symlink() && path.is_file() && fs::File::open(path).is_ok();
        let (hashable, mut different): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_hashable);
        let ids = self.repository.hash_files(&hashable, apply_filters)?;
        let edited =
            hashable.into_iter().zip(ids).filter(|(path, id)| self.old_files[*path].object_id != *id);
        different.extend(edited.map(|(path, _)| path));
        Ok(different)
    }
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SOURCE_EXTENSIONS.iter().any(|it| extension == *it))
}

/// Whether an ignored directory may hold sources that a user wrote.
fn may_hold_sources(directory: &Path) -> bool {
    let name = directory.file_name().unwrap_or_default().to_string_lossy();
    !is_build_output(directory) && !name.starts_with('.') && name != "node_modules"
}

pub fn is_build_output(directory: &Path) -> bool {
    OUTPUT_DIRECTORIES.iter().any(|name| directory.ends_with(name))
        && module_folder(directory) == directory.parent()
}

fn is_file_or_symlink(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir())
}

fn is_repository(directory: &Path) -> bool {
    directory.join(".git").exists()
}
