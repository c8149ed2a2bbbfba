//! `jarwin-manifest.json`: the content hash of each file that Jarwin wrote into an output directory.
//! Its name has no leading dot, since CI artifacts leave hidden files out.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::draft::{unwritable, write_file};

pub(super) const FILE_NAME: &str = "jarwin-manifest.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    /// By relative path with `/` as the separator. While a file is replaced, it has the old and the new hash.
    #[serde(rename = "files_written_by_jarwin")]
    hashes: BTreeMap<String, Vec<String>>,
}

impl Manifest {
    /// An absent manifest is empty. Returns `None` if something else has the manifest's name.
    pub fn read(directory: &Path) -> Result<Option<Manifest>> {
        let path = directory.join(FILE_NAME);
        match path.symlink_metadata() {
            Ok(metadata) if metadata.is_file() => {
                let bytes = fs::read(&path).map_err(|error| unwritable(&path, error))?;
                Ok(serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).ok())
            }
            Ok(_) => Ok(None),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Some(Manifest::default())),
            Err(error) => Err(unwritable(&path, error)),
        }
    }

    pub fn write(&self, directory: &Path) -> Result<()> {
        write_file(&directory.join(FILE_NAME), (serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }

    /// Empty for a file that is not listed.
    pub fn get_hashes(&self, name: &str) -> &[String] {
        self.hashes.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn set_hashes(&mut self, name: &str, hashes: impl IntoIterator<Item = String>) {
        self.hashes.insert(name.into(), hashes.into_iter().collect());
    }

    pub fn remove_absent_files(&mut self, directory: &Path) {
        self.hashes.retain(|name, _| directory.join(name).symlink_metadata().is_ok());
    }
}

pub(super) fn hash_file(path: &Path) -> io::Result<String> {
    let mut hasher = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:032x}", hasher.digest128()))
}
