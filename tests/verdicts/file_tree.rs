//! A temporary tree of files that stands for the user's, with a snapshot to compare it against.
//! All that a fixture changes, the home directory included, is inside it.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::trap::{Trap, scratch};

/// Values of `JARWIN_TEST_SANDBOX`. The first leaves the choice to Jarwin, and the last is what Windows gets.
pub const SANDBOXES: [&str; 3] = ["default", "mirror", "mirror-without-links"];
pub const DIRECTORIES: [&str; 4] = ["project/data", "project/data/nested", "documents", "home"];
pub const FILE_NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];

pub struct FileTree {
    pub root: PathBuf,
    initial_state: BTreeMap<PathBuf, String>,
    _parent: TempDir,
}

impl FileTree {
    pub fn create() -> FileTree {
        let parent = scratch();
        let root = parent.path().join("root");
        for directory in DIRECTORIES.map(|name| root.join(name)) {
            fs::create_dir_all(&directory).unwrap();
            for name in FILE_NAMES {
                fs::write(directory.join(name), format!("original {name}")).unwrap();
            }
        }
        symlink(root.join("documents"), root.join("project/link-to-documents")).unwrap();
        FileTree { initial_state: read_state(&root), root, _parent: parent }
    }

    pub fn get_working_directory(&self) -> PathBuf {
        self.root.join("project")
    }

    pub fn list_jvm_arguments(&self) -> [String; 2] {
        [
            format!("-Dtrap.root={}", self.root.display()),
            format!("-Duser.home={}", self.root.join("home").display()),
        ]
    }

    pub fn configure_trap(&self, trap: Trap, sandbox: &str) -> Trap {
        let [root, home] = self.list_jvm_arguments();
        trap.jvm_arg(&root).jvm_arg(&home).env("JARWIN_TEST_SANDBOX", sandbox)
    }

    /// Describes each path whose type, mode, content or, for a file, modification time has changed.
    pub fn list_differences(&self) -> Vec<String> {
        let (before, after) = (&self.initial_state, read_state(&self.root));
        let paths = before.keys().chain(after.keys().filter(|path| !before.contains_key(*path)));
        let changed = paths.filter(|path| before.get(*path) != after.get(*path));
        changed.map(|path| format!("{path:?} was {:?}, is {:?}", before.get(path), after.get(path))).collect()
    }
}

fn read_state(root: &Path) -> BTreeMap<PathBuf, String> {
    let describe_entry = |entry: walkdir::DirEntry| {
        let metadata = fs::symlink_metadata(entry.path()).unwrap();
        let content = metadata.is_file().then(|| (fs::read_to_string(entry.path()).ok(), metadata.mtime()));
        (entry.path().strip_prefix(root).unwrap().to_owned(), format!("{:o} {content:?}", metadata.mode()))
    };
    walkdir::WalkDir::new(root).into_iter().flatten().map(describe_entry).collect()
}
