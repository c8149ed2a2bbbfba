//! Records that only the current user can read, outside the project and the directories that CI publishes or caches.
//! A published file refers to a record by a random id, which says nothing about its content.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::platform::{create_private_directory, is_private_directory, real_path};

/// A record that was neither saved nor loaded for this long is deleted.
const MAX_RECORD_AGE: Duration = Duration::from_secs(90 * 24 * 60 * 60);

/// The content of a file that stands in for a record.
#[derive(Serialize, Deserialize)]
struct Reference {
    record_id: RecordId,
}

/// The name of the record's file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordId(String);

/// In order of preference. The last is for users without a writable home directory.
fn list_directories() -> Vec<PathBuf> {
    let configured =
        ["XDG_STATE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let bases = configured.chain(env::home_dir().map(|home| home.join(".local/state")));
    let mut directories: Vec<_> =
        bases.filter(|base| base.is_absolute()).map(|base| base.join("jarwin")).collect();
    let user_name = ["USER", "USERNAME"].into_iter().find_map(|name| env::var(name).ok()).unwrap_or_default();
    directories.push(env::temp_dir().join(format!("jarwin.state.{user_name}")));
    directories
}

/// Returns the first result of `write_into` for a usable directory. Some CI jobs have their home inside `project_directory`.
pub fn write_private_state<T>(
    project_directory: &Path,
    write_into: impl Fn(&Path) -> Option<T>,
) -> Option<T> {
    let mut directories = list_directories();
    directories.sort_by_cached_key(|directory| {
        let existing = directory.ancestors().find_map(|ancestor| real_path(ancestor).ok());
        existing.is_some_and(|it| it.starts_with(project_directory))
    });
    let is_usable = |it: &&PathBuf| create_private_directory(it).is_ok() && is_private_directory(it);
    directories.iter().filter(is_usable).find_map(|directory| write_into(directory))
}

/// Returns `None` if no directory is writable.
pub fn save_record(value: &impl Serialize, project_directory: &Path) -> Option<RecordId> {
    let json = serde_json::to_vec(value).ok()?;
    write_private_state(project_directory, |directory| {
        let name =
            find_equal_record(directory, &json).unwrap_or_else(|| format!("{:032x}", rand::random::<u128>()));
        write_private_file(&directory.join(&name), &json).ok()?;
        delete_expired_records(directory);
        Some(RecordId(name))
    })
}

pub fn load_record<T: DeserializeOwned>(id: &RecordId) -> Option<T> {
    let path = find_record(id)?;
    let _ = fs::File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
    read_json(&path)
}

fn find_record(RecordId(name): &RecordId) -> Option<PathBuf> {
    let directories =
        list_directories().into_iter().filter(|it| is_record_name(name) && is_private_directory(it));
    directories.map(|directory| directory.join(name)).find(|path| path.is_file())
}

/// An id comes from a file that others may have edited, and must not name any other path.
fn is_record_name(name: &str) -> bool {
    name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn list_records(directory: &Path) -> impl Iterator<Item = (String, fs::Metadata)> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let records =
        entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.metadata().ok()?)));
    records.filter(|(name, _)| is_record_name(name))
}

fn find_equal_record(directory: &Path, json: &[u8]) -> Option<String> {
    let candidates = list_records(directory).filter(|(_, metadata)| metadata.len() == json.len() as u64);
    candidates
        .map(|(name, _)| name)
        .find(|name| fs::read(directory.join(name)).is_ok_and(|bytes| bytes == json))
}

fn delete_expired_records(directory: &Path) {
    for (name, metadata) in list_records(directory) {
        if metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > MAX_RECORD_AGE)) {
            let _ = fs::remove_file(directory.join(name));
        }
    }
}

/// Saves `value` as a record, and replaces the file `reference_path` with a reference to it.
pub fn save_with_reference(reference_path: &Path, value: &impl Serialize, project_directory: &Path) {
    delete_with_reference(reference_path);
    let reference = save_record(value, project_directory).map(|record_id| Reference { record_id });
    if let Some(json) = reference.and_then(|reference| serde_json::to_vec(&reference).ok()) {
        let _ = write_private_file(reference_path, &json);
    }
}

pub fn load_by_reference<T: DeserializeOwned>(reference_path: &Path) -> Option<T> {
    load_record(&read_json::<Reference>(reference_path)?.record_id)
}

pub fn delete_with_reference(reference_path: &Path) {
    let record_path = read_json::<Reference>(reference_path).and_then(|it| find_record(&it.record_id));
    record_path.as_deref().into_iter().chain([reference_path]).for_each(|path| _ = fs::remove_file(path));
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// The file gets mode 600, as any temporary file does.
fn write_private_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let directory = path.parent().unwrap_or(path);
    fs::create_dir_all(directory)?;
    let mut file = NamedTempFile::new_in(directory)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
