//! Writes a file beside its place and then renames it,
//! so that none is ever torn.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use tempfile::{Builder, NamedTempFile};

use crate::failure::Failure;
use crate::platform::{copy_owner, real_path};

/// The limit of Linux, which ends a cycle of symbolic links.
const MAX_SYMLINK_DEPTH: usize = 40;

/// Writes a whole file or none, and the directories above it. A symbolic link stays, and its target is replaced.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = &if path.is_symlink() { resolve_path(path) } else { path.to_owned() };
    publish(draft(path, |file| file.write_all(bytes))?, path)
}

/// Returns the absolute path without symbolic links that `path` will have once it exists.
pub fn resolve_path(path: &Path) -> PathBuf {
    fn resolve(mut resolved: PathBuf, path: &Path, remaining_links: &mut usize) -> PathBuf {
        for component in path.components() {
            if component == Component::ParentDir {
                resolved.pop();
                continue;
            }
            let next = resolved.join(component);
            resolved = match (real_path(&next), next.read_link()) {
                (Ok(existing), _) => existing,
                (_, Ok(target)) if *remaining_links > 0 => {
                    *remaining_links -= 1;
                    resolve(resolved, &target, remaining_links)
                }
                _ => next,
            };
        }
        resolved
    }
    resolve(real_path(Path::new(".")).unwrap_or_default(), path, &mut { MAX_SYMLINK_DEPTH })
}

/// Writes a temporary file that is to replace `path`, with the mode and the owner of the existing file.
pub fn draft(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<NamedTempFile> {
    let write = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Created as any file is, since a temporary file proper is readable only by its owner.
        let draft = Builder::new().prefix(".draft-").make_in(folder, |path| File::create_new(path))?;
        if let Some(existing) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            copy_owner(&existing, draft.as_file());
            // Some file systems have no modes.
            draft.as_file().set_permissions(existing.permissions()).ok();
        }
        let mut writer = BufWriter::with_capacity(1 << 16, draft.as_file());
        fill(&mut writer)?;
        writer.into_inner()?.sync_data()?;
        Ok(draft)
    };
    write().map_err(|error| unwritable(path, error))
}

pub(super) fn publish(draft: NamedTempFile, path: &Path) -> Result<()> {
    draft.persist(path).map(drop).map_err(|failure| unwritable(path, failure.error))
}

pub(super) fn unwritable(path: &Path, error: io::Error) -> anyhow::Error {
    let remedy = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            "Free some space, or name a folder on another disk."
        }
        _ => "Name a folder that you can write to.",
    };
    Failure::Input(format!("cannot write {}: {error}\n{remedy}", path.display())).into()
}
