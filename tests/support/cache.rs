//! Folders that are built once and then shared by parallel tests and processes.
//! They live under Cargo's temporary folder for tests, named by what went into them.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// The folder that `build` fills for this key. Callers only read it.
pub fn cached(kind: &str, key: impl Hash, build: impl FnOnce(&Path)) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    let name = format!("{kind}-{:016x}", hasher.finish());
    let folder = root().join(&name);
    let _lock = lock(&name);
    if !folder.exists() {
        // Built aside and then renamed, so that a failed build leaves nothing half done.
        let draft = tempfile::tempdir_in(root()).unwrap();
        build(draft.path());
        fs::rename(draft.keep(), &folder).unwrap();
    }
    folder
}

/// Excludes other threads and processes that ask for the same name, until the file is dropped.
pub fn lock(name: &str) -> File {
    let file = File::create(root().join(format!("{name}.lock"))).unwrap();
    file.lock().unwrap();
    file
}

/// Every file under a folder, in name order; none if the folder is absent.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

fn root() -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    fs::create_dir_all(&root).unwrap();
    root
}
