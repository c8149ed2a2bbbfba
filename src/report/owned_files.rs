//! Replaces and deletes only those files of an output directory that Jarwin wrote and nobody has edited since.
//! The manifest lists each new hash before the file is renamed, so a process that is killed leaves no file unlisted.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;
use tempfile::NamedTempFile;

use super::draft::{publish, unwritable};
use super::manifest::{self, Manifest, hash_file};
use super::text::{count, say};
use crate::directory_lock::DirectoryLock;
use crate::failure::Failure;
use crate::secrets::state::write_private_state;

/// What the content of a file shows about its origin, without a matching hash in the manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// Jarwin generated exactly these bytes.
    Verified,
    /// It has the structure of Jarwin's output, but an edit cannot be ruled out. It is backed up before it is replaced.
    Unverified,
    /// As `Unverified`, from a version that does not update the manifest. A hash in the manifest is then outdated.
    Unlisted,
    /// Jarwin generated it, and it was edited afterwards.
    Edited,
    Unknown,
}

/// File names are relative to `directory`, with `/` as the separator.
pub struct OwnedFiles<'a> {
    pub directory: &'a Path,
    /// The option that names `directory`, for messages.
    pub option: &'static str,
    /// Takes the name of a regular file.
    pub detect_provenance: &'a dyn Fn(&str) -> Provenance,
}

/// A complete temporary file, with the name that it is to have.
pub type Draft = (String, NamedTempFile);

/// An existing file that may be replaced or deleted.
struct Replaceable {
    hash: String,
    needs_backup: bool,
}

enum FileState {
    Absent,
    Replaceable(Replaceable),
    /// With the reason, as a predicate of the file's path.
    Protected(String),
}

impl OwnedFiles<'_> {
    /// Fails if `replace` would refuse to write one of `names`. It changes nothing.
    pub fn check(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let _lock = self.directory.is_dir().then(|| DirectoryLock::acquire(self.directory)).transpose()?;
        let manifest = self.read_manifest()?;
        names.into_iter().try_for_each(|name| self.require_replaceable(name.as_ref(), &manifest).map(drop))
    }

    /// Publishes all `drafts`, or none if one would overwrite a protected file.
    /// Deletes those of `obsolete_names` that are not protected, and the directories that this empties.
    pub fn replace(&self, drafts: Vec<Draft>, obsolete_names: &[String]) -> Result<()> {
        let hash_draft = |(_, file): &Draft| hash_file(file.path()).map_err(|it| unwritable(file.path(), it));
        let new_hashes = drafts.iter().map(hash_draft).collect::<Result<Vec<_>>>()?;
        let _lock = DirectoryLock::acquire(self.directory)?;
        let mut manifest = self.read_manifest()?;

        let mut old_files = Vec::new();
        for (name, _) in &drafts {
            old_files.extend(self.require_replaceable(name, &manifest)?.map(|file| (name.clone(), file)));
        }
        let replaced_count = old_files.len();
        for name in obsolete_names {
            if let FileState::Replaceable(file) = self.get_state(name, &manifest)? {
                old_files.push((name.clone(), file));
            }
        }
        let unverified = old_files.iter().filter(|(_, file)| file.needs_backup);
        self.back_up_files(&unverified.map(|(name, _)| name.as_str()).collect::<Vec<_>>())?;

        drafts.iter().for_each(|(name, _)| manifest.set_hashes(name, []));
        old_files.iter().for_each(|(name, file)| manifest.set_hashes(name, [file.hash.clone()]));
        for ((name, _), hash) in drafts.iter().zip(&new_hashes) {
            manifest.set_hashes(name, [manifest.get_hashes(name), std::slice::from_ref(hash)].concat());
        }
        manifest.write(self.directory)?;

        // Deleting first keeps an obsolete file from lying beside the report of a later run.
        old_files[replaced_count..].iter().try_for_each(|(name, _)| self.delete_file(name))?;
        for ((name, file), hash) in drafts.into_iter().zip(new_hashes) {
            publish(file, &self.directory.join(&name))?;
            manifest.set_hashes(&name, [hash]);
        }
        manifest.remove_absent_files(self.directory);
        manifest.write(self.directory)
    }

    fn read_manifest(&self) -> Result<Manifest> {
        let refuse = || self.build_refusal(manifest::FILE_NAME, "is not a manifest that Jarwin wrote");
        Manifest::read(self.directory)?.ok_or_else(refuse)
    }

    /// Returns `None` if the file is absent.
    fn require_replaceable(&self, name: &str, manifest: &Manifest) -> Result<Option<Replaceable>> {
        match self.get_state(name, manifest)? {
            FileState::Absent => Ok(None),
            FileState::Replaceable(file) => Ok(Some(file)),
            FileState::Protected(reason) => Err(self.build_refusal(name, &reason)),
        }
    }

    fn get_state(&self, name: &str, manifest: &Manifest) -> Result<FileState> {
        let path = self.directory.join(name);
        let protect = |reason: &str| Ok(FileState::Protected(reason.into()));
        match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(FileState::Absent),
            Err(error) => return Err(unwritable(&path, error)),
            Ok(metadata) if metadata.is_symlink() => return protect("is a symbolic link"),
            Ok(metadata) if metadata.is_dir() => return protect("is a directory"),
            Ok(metadata) if !metadata.is_file() => return protect("is not a regular file"),
            Ok(_) => {}
        }
        let hash = match hash_file(&path) {
            Ok(hash) => hash,
            Err(error) => return protect(&format!("cannot be read ({error})")),
        };
        let listed_hashes = manifest.get_hashes(name);
        let provenance =
            if listed_hashes.contains(&hash) { Provenance::Verified } else { (self.detect_provenance)(name) };
        match (provenance, listed_hashes) {
            (Provenance::Verified | Provenance::Unlisted, _) | (Provenance::Unverified, []) => {
                let needs_backup = provenance != Provenance::Verified;
                Ok(FileState::Replaceable(Replaceable { hash, needs_backup }))
            }
            (Provenance::Unknown, []) => protect("was not written by Jarwin, or was edited since"),
            _ => protect("was changed after Jarwin wrote it"),
        }
    }

    fn build_refusal(&self, name: &str, reason: &str) -> anyhow::Error {
        Failure::Input(format!(
            "cannot write {}: it {reason}\nMove or delete it, or name another directory with {}.",
            self.directory.join(name).display(),
            self.option
        ))
        .into()
    }

    fn back_up_files(&self, names: &[&str]) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        // The files may hold secrets, so the copies stay out of the directory that gets published.
        let create_backup = |state: &Path| tempfile::Builder::new().prefix("backup-").tempdir_in(state).ok();
        let backup = write_private_state(&std::env::current_dir()?, create_backup);
        let backup = backup
            .ok_or_else(|| self.build_refusal(names[0], "may have been edited, and cannot be backed up"))?;
        for name in names {
            let copy = backup.path().join(name);
            fs::create_dir_all(copy.parent().unwrap_or(backup.path()))
                .and_then(|()| fs::copy(self.directory.join(name), &copy))
                .map_err(|error| unwritable(&copy, error))?;
        }
        say(&format!(
            "note: copied {} of an earlier run to {}, since no manifest rules out edits. Delete it if you made none.",
            count(names.len(), "file"),
            backup.keep().display()
        ));
        Ok(())
    }

    fn delete_file(&self, name: &str) -> Result<()> {
        let path = self.directory.join(name);
        fs::remove_file(&path).map_err(|error| unwritable(&path, error))?;
        let parents = Path::new(name).ancestors().skip(1).filter(|parent| !parent.as_os_str().is_empty());
        // `remove_dir` fails at the first directory that is not empty.
        parents.map(|parent| self.directory.join(parent)).try_for_each(fs::remove_dir).ok();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;
    use crate::report::draft::draft;

    fn open_files(directory: &TempDir) -> OwnedFiles<'_> {
        OwnedFiles {
            directory: directory.path(),
            option: "--out",
            detect_provenance: &|_| Provenance::Unknown,
        }
    }

    fn create_drafts(directory: &TempDir, names: &[&str], text: &str) -> Vec<Draft> {
        let create = |name| draft(&directory.path().join(name), |file| file.write_all(text.as_bytes()));
        names.iter().map(|&name| (name.to_owned(), create(name).unwrap())).collect()
    }

    fn write_files(directory: &TempDir, names: &[&str], text: &str) -> Result<()> {
        open_files(directory).replace(create_drafts(directory, names, text), &[])
    }

    fn read_text(directory: &TempDir, name: &str) -> String {
        fs::read_to_string(directory.path().join(name)).unwrap()
    }

    #[test]
    fn an_edit_after_the_check_is_refused_and_no_file_is_replaced() {
        let directory = TempDir::new().unwrap();
        write_files(&directory, &["a", "b"], "old").unwrap();
        open_files(&directory).check(["a", "b"]).unwrap();
        fs::write(directory.path().join("b"), "edit").unwrap();
        let error = write_files(&directory, &["a", "b"], "new").unwrap_err();
        assert!(error.to_string().contains("b: it was changed"), "{error}");
        assert_eq!([read_text(&directory, "a"), read_text(&directory, "b")], ["old", "edit"]);
    }

    #[test]
    fn a_replacement_that_ends_between_two_renames_leaves_both_versions_replaceable() {
        let directory = TempDir::new().unwrap();
        write_files(&directory, &["a", "b"], "old").unwrap();
        let mut drafts = create_drafts(&directory, &["a", "b"], "new");
        // Renaming fails, since the target's directory does not exist.
        drafts.insert(1, ("absent/c".into(), create_drafts(&directory, &["c"], "new").remove(0).1));
        open_files(&directory).replace(drafts, &[]).unwrap_err();
        assert_eq!([read_text(&directory, "a"), read_text(&directory, "b")], ["new", "old"]);
        write_files(&directory, &["a", "b"], "newest").unwrap();
        assert_eq!([read_text(&directory, "a"), read_text(&directory, "b")], ["newest", "newest"]);
    }

    #[test]
    fn concurrent_replacements_all_succeed_and_leave_the_files_of_one() {
        let directory = &TempDir::new().unwrap();
        std::thread::scope(|scope| {
            for index in 0..8 {
                scope.spawn(move || {
                    open_files(directory).check(["a", "b"]).unwrap();
                    write_files(directory, &["a", "b"], &index.to_string()).unwrap();
                });
            }
        });
        assert_eq!(read_text(directory, "a"), read_text(directory, "b"));
        open_files(directory).check(["a", "b"]).unwrap();
    }

    #[test]
    fn only_unedited_obsolete_files_are_deleted() {
        let directory = TempDir::new().unwrap();
        write_files(&directory, &["p/q/unedited", "edited"], "old").unwrap();
        fs::copy(directory.path().join("edited"), directory.path().join("copy")).unwrap();
        fs::write(directory.path().join("edited"), "edit").unwrap();
        open_files(&directory)
            .replace(Vec::new(), &["p/q/unedited", "edited", "copy"].map(Into::into))
            .unwrap();
        assert!(!directory.path().join("p").exists());
        assert_eq!([read_text(&directory, "edited"), read_text(&directory, "copy")], ["edit", "old"]);
    }

    #[test]
    fn a_foreign_file_with_the_manifests_name_is_refused() {
        let directory = TempDir::new().unwrap();
        fs::write(directory.path().join(manifest::FILE_NAME), "{}").unwrap();
        let error = write_files(&directory, &["a"], "new").unwrap_err();
        assert!(error.to_string().contains(manifest::FILE_NAME), "{error}");
        assert_eq!(read_text(&directory, manifest::FILE_NAME), "{}");
    }
}
