//! The temporary folder of a run, with the agent's jars and each worker's own folder.
//! A janitor removes it, and every worker, however the coordinator ends.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::janitor::Janitor;
use crate::failure::Failure;
use crate::platform;

const CORE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/core.jar"));
const ADAPTERS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/adapters.jar"));

pub struct Scratch {
    /// Without links, since the agent compares resolved paths with it.
    path: PathBuf,
    _folder: TempDir,
    pub(super) janitor: Janitor,
    paths: AtomicUsize,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let parent = std::env::temp_dir();
        if let Some(character) =
            parent.to_string_lossy().chars().find(|it| platform::JVM_PATH_DELIMITERS.contains(it))
        {
            bail!(Failure::Input(format!(
                "the temporary directory {} has `{character}` in its path, which a JVM reads as a delimiter\n\
                 Set {} to another directory.",
                parent.display(),
                platform::TEMPORARY_VARIABLES[0]
            )));
        }
        let create = || -> Result<Scratch> {
            let folder = TempDir::with_prefix("jarwin-")?;
            let path = platform::real_path(folder.path())?;
            let scratch = Scratch { janitor: Janitor::start(&path)?, path, _folder: folder, paths: 0.into() };
            fs::write(scratch.core_jar(), CORE)?;
            fs::write(scratch.adapters_jar(), ADAPTERS)?;
            Ok(scratch)
        };
        create().with_context(Scratch::unusable)
    }

    pub fn unusable() -> Failure {
        Failure::Input(format!(
            "cannot write to the temporary folder {}\nFree some space there, or set {} to another",
            std::env::temp_dir().display(),
            platform::TEMPORARY_VARIABLES[0]
        ))
    }

    pub(super) fn core_jar(&self) -> PathBuf {
        self.path.join("jarwin-core.jar")
    }

    pub fn adapters_jar(&self) -> PathBuf {
        self.path.join("jarwin-adapters.jar")
    }

    /// A path in it that nothing has yet.
    pub fn new_path(&self) -> PathBuf {
        self.path.join(self.paths.fetch_add(1, Ordering::Relaxed).to_string())
    }
}

/// Never follows links. It also removes directories that a test or the kernel has made inaccessible.
pub(super) fn remove_tree(directory: &Path) -> io::Result<()> {
    fs::remove_dir_all(directory).or_else(|_| {
        unlock_directories(directory);
        fs::remove_dir_all(directory)
    })
}

fn unlock_directories(directory: &Path) {
    platform::grant_owner_access(directory);
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries
        .filter(|it| it.file_type().is_ok_and(|it| it.is_dir()))
        .for_each(|it| unlock_directories(&it.path()));
}
