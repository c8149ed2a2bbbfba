//! The file that holds one module's entries for one setting. Each entry has its length and checksum before it.
//! Entries are added with one write each, and the whole is replaced by a rename, so runs can share it without a lock.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::entry::Entry;
use crate::project::ClasspathSnapshot;

const EXTENSION: &str = "verdicts";
/// So many files are kept for one module, say for several JDKs that share a folder.
const MOST_SETTINGS: usize = 4;

/// A run can be killed after a rebuild and before it detects that, so what it appends holds only provisionally.
#[derive(Serialize, Deserialize)]
enum Record<E> {
    /// The classpath was unchanged after this entry was made.
    Verified(E),
    /// It holds only for a run whose classpath snapshot has this digest.
    Provisional(u64, E),
    /// The provisional entries with this digest come from a run that has detected a rebuild.
    Revocation(u64),
}

pub struct Journal {
    folder: PathBuf,
    /// What the names of all this module's files start with.
    prefix: String,
    /// The same for the files of version 0.1.0, which may hold secrets.
    unmasked_prefix: String,
    path: PathBuf,
    /// If another run replaces it, this one adds to the old file, which has all that its entries rely on.
    file: Mutex<Option<File>>,
    failure: OnceLock<io::Error>,
    snapshot: ClasspathSnapshot,
    snapshot_digest: u64,
    has_provisional_entries: AtomicBool,
}

impl Journal {
    pub fn new(folder: &Path, module: u64, setting: u64, snapshot: &ClasspathSnapshot) -> Journal {
        let [prefix, unmasked_prefix] = [!module, module].map(|key| format!("{key:016x}-"));
        // A file that is not Jarwin's stays as it is, and the next free name is used.
        let candidates = (0..).map(|offset| setting.wrapping_add(offset));
        let mut paths = candidates.map(|key| folder.join(format!("{prefix}{key:016x}.{EXTENSION}")));
        let path = paths.find(|path| is_replaceable(path)).unwrap_or_default();
        Journal {
            folder: folder.to_owned(),
            prefix,
            unmasked_prefix,
            path,
            file: Mutex::default(),
            failure: OnceLock::new(),
            snapshot: snapshot.clone(),
            snapshot_digest: snapshot.compute_digest(),
            has_provisional_entries: AtomicBool::new(false),
        }
    }

    /// The valid entries up to the first that is damaged, and whether that was all of a file.
    pub fn read(&self) -> (Vec<Entry>, bool) {
        let (mut bytes, appendable) = (Vec::new(), File::options().read(true).append(true).open(&self.path));
        let file = appendable.or_else(|_| File::open(&self.path));
        let Ok(file) = file.and_then(|mut file| file.read_to_end(&mut bytes).map(|_| file)) else {
            return (Vec::new(), false);
        };
        *self.file.lock().unwrap() = Some(file);
        let (mut rest, mut records) = (&bytes[..], Vec::new());
        while let Some((record, after)) = decode(rest) {
            records.push(record);
            rest = after;
        }
        let record_count = records.len();
        let is_revoked = records
            .iter()
            .any(|it| matches!(it, Record::Revocation(digest) if *digest == self.snapshot_digest));
        let into_valid_entry = |record| match record {
            Record::Verified(entry) => Some(entry),
            Record::Provisional(digest, entry) if digest == self.snapshot_digest && !is_revoked => {
                Some(entry)
            }
            _ => None,
        };
        let entries: Vec<_> = records.into_iter().filter_map(into_valid_entry).collect();
        let is_complete = rest.is_empty() && entries.len() == record_count;
        (entries, is_complete)
    }

    pub fn append(&self, entry: &Entry) {
        self.has_provisional_entries.store(true, Ordering::Relaxed);
        self.append_record(&Record::Provisional(self.snapshot_digest, entry));
    }

    fn append_record(&self, record: &Record<&Entry>) {
        if let Some(file) = &mut *self.file.lock().unwrap() {
            self.note(encode(record).and_then(|bytes| file.write_all(&bytes)));
        }
    }

    /// Does nothing after a rebuild, since `entries` may then come from a mix of builds.
    pub fn replace(&self, entries: impl Iterator<Item = Entry>) {
        if self.snapshot.check().is_err() {
            return;
        }
        self.has_provisional_entries.store(false, Ordering::Relaxed);
        *self.file.lock().unwrap() = None;
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let create = |path: &Path| File::options().append(true).create_new(true).open(path);
            let draft = tempfile::Builder::new().prefix(".draft-").make_in(&self.folder, create)?;
            let mut writer = BufWriter::new(draft.as_file());
            for entry in entries {
                writer.write_all(&encode(&Record::Verified(&entry))?)?;
            }
            writer.into_inner()?;
            if !is_replaceable(&self.path) {
                return Err(io::Error::other(format!("Jarwin did not write {}", self.path.display())));
            }
            *self.file.lock().unwrap() = Some(draft.persist(&self.path)?);
            self.remove_old_settings()
        };
        self.note(write());
    }

    fn list_journals(&self, prefix: &str) -> io::Result<impl Iterator<Item = fs::DirEntry>> {
        let has_generated_name = move |name: &str| {
            let key = name.strip_prefix(prefix).and_then(|it| it.strip_suffix(EXTENSION)?.strip_suffix('.'));
            key.is_some_and(|key| key.len() == 16 && u64::from_str_radix(key, 16).is_ok())
        };
        let files = fs::read_dir(&self.folder)?.flatten();
        Ok(files.filter(move |it| {
            has_generated_name(&it.file_name().to_string_lossy()) && is_journal(&it.path())
        }))
    }

    fn remove_old_settings(&self) -> io::Result<()> {
        self.list_journals(&self.unmasked_prefix)?.for_each(|file| _ = fs::remove_file(file.path()));
        let files = self.list_journals(&self.prefix)?;
        let mut files: Vec<_> =
            files.map(|it| (it.metadata().and_then(|it| it.modified()).ok(), it.path())).collect();
        files.sort();
        // Another run may be quicker.
        files.iter().rev().skip(MOST_SETTINGS).for_each(|(_, path)| _ = fs::remove_file(path));
        Ok(())
    }

    fn note(&self, result: io::Result<()>) {
        result.err().map(|error| self.failure.set(error));
    }

    pub fn complaint(&self) -> Option<String> {
        let (folder, error) = (self.folder.display(), self.failure.get()?);
        Some(format!(
            "The cache in {folder} could not be written ({error}). Name another folder with --cache."
        ))
    }
}

impl Drop for Journal {
    /// Reverting a rebuild can restore the snapshot's digest, as when a directory is moved back.
    fn drop(&mut self) {
        if *self.has_provisional_entries.get_mut() && self.snapshot.check().is_err() {
            self.append_record(&Record::Revocation(self.snapshot_digest));
        }
    }
}

/// Whether `path` is absent, an empty file or a journal.
fn is_replaceable(path: &Path) -> bool {
    path.symlink_metadata().map_or(true, |it| it.is_file() && it.len() == 0) || is_journal(path)
}

/// Whether `path` is a regular file whose first entry matches its checksum.
fn is_journal(path: &Path) -> bool {
    let verify_first_entry = || -> io::Result<bool> {
        let (mut file, mut header) = (File::open(path)?, [[0; 8]; 2]);
        file.read_exact(header.as_flattened_mut())?;
        let ([length, checksum], mut hasher) = (header.map(u64::from_le_bytes), Xxh3::new());
        Ok(io::copy(&mut file.take(length), &mut hasher)? == length && hasher.digest() == checksum)
    };
    path.symlink_metadata().is_ok_and(|it| it.is_file()) && verify_first_entry().unwrap_or(false)
}

fn encode(record: &Record<&Entry>) -> io::Result<Vec<u8>> {
    let body = postcard::to_stdvec(record).map_err(io::Error::other)?;
    Ok([&(body.len() as u64).to_le_bytes()[..], &xxh3_64(&body).to_le_bytes(), &body].concat())
}

fn decode(bytes: &[u8]) -> Option<(Record<Entry>, &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    (xxh3_64(body) == u64::from_le_bytes(*checksum)).then_some((postcard::from_bytes(body).ok()?, rest))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    /// Opens the journal of a project whose classpath is the directory `classes`.
    fn open_journal(project: &TempDir) -> (Journal, usize) {
        let classes = project.path().join("classes");
        let snapshot = ClasspathSnapshot::default().record([classes].iter()).unwrap();
        let journal = Journal::new(&project.path().join("cache"), 1, 2, &snapshot);
        let (entries, is_complete) = journal.read();
        let entry_count = entries.len();
        if !is_complete {
            journal.replace(entries.into_iter());
        }
        (journal, entry_count)
    }

    fn create_project() -> TempDir {
        let project = TempDir::new().unwrap();
        fs::create_dir(project.path().join("classes")).unwrap();
        fs::write(project.path().join("classes/A.class"), "").unwrap();
        project
    }

    fn create_entry() -> Entry {
        Entry::Flaky("ATest#test".into(), 0)
    }

    #[test]
    fn the_entries_of_a_killed_run_hold_only_until_a_rebuild() {
        let project = create_project();
        let (journal, _) = open_journal(&project);
        journal.replace([create_entry()].into_iter());
        journal.append(&create_entry());
        // A killed process runs no destructor.
        journal.has_provisional_entries.store(false, Ordering::Relaxed);
        assert_eq!(open_journal(&project).1, 2);
        fs::write(project.path().join("classes/A.class"), "rebuilt").unwrap();
        assert_eq!(open_journal(&project).1, 1);
    }

    #[test]
    fn the_entries_of_a_run_that_saw_a_rebuild_stay_invalid_when_that_is_reverted() {
        let project = create_project();
        let (journal, _) = open_journal(&project);
        let moved = project.path().with_extension("moved");
        journal.append(&create_entry());
        // Moving an ancestor changes no metadata that the snapshot has.
        fs::rename(project.path(), &moved).unwrap();
        journal.replace([create_entry()].into_iter());
        fs::rename(&moved, project.path()).unwrap();
        drop(journal);
        assert_eq!(open_journal(&project).1, 0);
    }
}
