//! Jars, read within stated limits.
//! Every error is a `Failure::Input` that names the file.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use zip::{ZipArchive, ZipWriter};

use super::manifest::{self, Manifest};
use super::shared_reader::{SharedReader, Source};
use crate::bytecode::{ClassFile, hash};
use crate::failure::Failure;

const MIB: u64 = 1 << 20;
const MAX_FILE_SIZE: u64 = 8192 * MIB;
const MAX_ENTRIES: usize = 1_000_000;
/// For one class, manifest or source file.
pub const MAX_ENTRY_SIZE: u64 = 64 * MIB;
/// For all the classes of one jar, which are held in memory.
const MAX_CLASSES_SIZE: u64 = 2048 * MIB;
/// For all that is unpacked from one jar to disk.
pub const MAX_UNPACKED_SIZE: u64 = 8192 * MIB;

/// Class files compress to between a half and a twentieth of their size.
const MAX_COMPRESSION_RATIO: u64 = 50;
/// What the classes of one jar may inflate to beyond that ratio.
const MAX_CLASSES_EXCESS: u64 = 16 * MIB;
/// The same for all entries that are unpacked, since test data may well be repetitive.
const MAX_UNPACKED_EXCESS: u64 = 256 * MIB;

/// The first release of Java that looks into `META-INF/versions`.
const FIRST_VERSIONED_RELEASE: u32 = 9;

#[derive(Clone)]
pub struct Archive<'a> {
    path: Arc<Path>,
    /// In bytes.
    file_size: u64,
    zip: ZipArchive<SharedReader<'a>>,
}

/// Opens the jar at `path` for as long as `read` runs. Only its directory is read up front.
pub fn open<T>(path: &Path, read: impl FnOnce(Archive<'_>) -> Result<T>) -> Result<T> {
    let file = File::open(path).map_err(|error| unreadable(path, error))?;
    let size = file.metadata().map_err(|error| unreadable(path, error))?.len();
    if size > MAX_FILE_SIZE {
        return Err(past_limit(path, format!("it is larger than {} MiB", MAX_FILE_SIZE / MIB)));
    }
    read(Archive::from_source(path, file, size)?)
}

impl<'a> Archive<'a> {
    /// `path` is only for messages and `ClassFile::origin`.
    pub fn new(path: &Path, bytes: &'a [u8]) -> Result<Archive<'a>> {
        Archive::from_source(path, Cursor::new(bytes), bytes.len() as u64)
    }

    fn from_source(path: &Path, source: impl Source + 'a, file_size: u64) -> Result<Archive<'a>> {
        let zip =
            ZipArchive::new(SharedReader::new(source, file_size)).map_err(|error| damaged(path, error))?;
        if zip.len() > MAX_ENTRIES {
            return Err(past_limit(path, format!("it has more than {MAX_ENTRIES} entries")));
        }
        Ok(Archive { path: path.into(), file_size, zip })
    }

    /// Each entry's index and name. A JVM cannot ask for a name that is not UTF-8.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &str)> {
        let names = self.zip.file_names_raw().enumerate();
        names.filter_map(|(index, name)| Some((index, str::from_utf8(name).ok()?)))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.zip.index_for_name(name).map(|index| self.inflate(index, name)).transpose()
    }

    /// The checksum and the size of each wanted entry, as the directory gives them.
    pub(super) fn checksums(&self, is_wanted: impl Fn(&str) -> bool) -> Result<BTreeMap<&str, (u32, u64)>> {
        let entry = |(index, name)| {
            let data = self.zip.by_index_data(index).map_err(|error| damaged(&self.path, error))?;
            Ok((name, (data.crc32(), data.size())))
        };
        self.entries().filter(|(_, name)| is_wanted(name)).map(entry).collect()
    }

    pub(super) fn manifest(&self) -> Result<Manifest> {
        Ok(self.read(manifest::PATH)?.map(|bytes| Manifest::parse(&bytes)).unwrap_or_default())
    }

    /// Of its entries' names and contents. It is the same for a jar that is built again from the same files.
    pub fn digest(&self) -> Result<u64> {
        let is_stamped = |name: &str| name == manifest::PATH || name.ends_with("/pom.properties");
        Ok(hash((self.checksums(|name| !is_stamped(name))?, self.attributes_in_use()?)))
    }

    /// Those of its manifest that class loaders and `Package` take up.
    pub fn attributes_in_use(&self) -> Result<Vec<Option<String>>> {
        let manifest = self.manifest()?;
        Ok(manifest::IN_USE.iter().map(|name| manifest.get(name).map(str::to_owned)).collect())
    }

    /// The classes that a JVM of this feature release sees, sorted by name.
    pub fn classes(&self, release: u32) -> Result<Vec<ClassFile>> {
        let newest = if self.manifest()?.is_multi_release() { release } else { 0 };
        let mut chosen: BTreeMap<&str, (u32, usize, &str)> = BTreeMap::new();
        for (index, entry) in self.entries() {
            let (version, path) = versioned(entry).unwrap_or((0, entry));
            if let Some(name) = class_name(path).filter(|_| version <= newest) {
                let best = chosen.entry(name).or_insert((version, index, entry));
                *best = (*best).max((version, index, entry));
            }
        }
        self.check_total(chosen.values().map(|&(_, index, entry)| (index, entry)), MAX_CLASSES_SIZE)?;
        let inflate = |(name, (_, index, entry)): (&str, (u32, usize, &str))| {
            let bytes = self.inflate(index, entry)?;
            Ok(ClassFile { name: name.to_owned(), origin: self.path.clone(), bytes })
        };
        chosen.into_par_iter().map(inflate).collect()
    }

    /// Refuses entries that together declare more than `limit` bytes, or far more than they take in the jar.
    /// It inflates nothing. `entries` has the index and the name of each.
    pub(super) fn check_total<'n>(
        &self,
        entries: impl Iterator<Item = (usize, &'n str)>,
        limit: u64,
    ) -> Result<()> {
        let (mut all, mut classes) = (InflatedSize::default(), InflatedSize::default());
        for (index, name) in entries {
            let data = self.zip.by_index_data(index).map_err(|error| damaged(&self.path, error))?;
            all.add(data.size(), data.compressed_size());
            if name.ends_with(".class") {
                if data.size() > MAX_ENTRY_SIZE {
                    return Err(too_large(&self.path, name));
                }
                classes.add(data.size(), data.compressed_size());
            }
        }
        if all.total > limit {
            return Err(past_limit(&self.path, format!("it inflates to more than {} MiB", limit / MIB)));
        }
        for (size, max_excess, subject) in
            [(classes, MAX_CLASSES_EXCESS, "classes"), (all, MAX_UNPACKED_EXCESS, "entries")]
        {
            // Entries can share their data or overstate its size, so the jar's own size is a second bound.
            if size.excess.max(compute_excess(size.total, self.file_size)) > max_excess {
                let total = size.total / MIB;
                let cause = format!(
                    "its {subject} inflate to {total} MiB, with a compression ratio above {MAX_COMPRESSION_RATIO} as in a zip bomb"
                );
                return Err(past_limit(&self.path, cause));
            }
        }
        Ok(())
    }

    /// Inflates an entry into `target`, and never more than the size that it declares.
    pub(super) fn copy(&self, index: usize, name: &str, target: &mut impl Write) -> Result<()> {
        let broken = |cause: &dyn Display| damaged(&self.path, format!("{name}: {cause}"));
        let size = self.size(index)?;
        let mut zip = self.zip.clone();
        let entry = zip.by_index(index).map_err(|error| broken(&error))?;
        // One byte more, so that an honest entry is read to its end, where its checksum is tested.
        match io::copy(&mut entry.take(size.saturating_add(1)), target) {
            Ok(copied) if copied == size => Ok(()),
            Ok(_) => Err(broken(&"not of the size that it declares")),
            Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(error.into()),
            Err(error) if error.kind() == io::ErrorKind::OutOfMemory => {
                Err(unreadable(&self.path, format!("there is not enough memory to inflate {name}")))
            }
            Err(error) => Err(broken(&error)),
        }
    }

    /// Copies an entry to another archive without inflating it.
    pub(super) fn copy_raw(&self, index: usize, target: &mut ZipWriter<impl Write + Seek>) -> Result<()> {
        let mut zip = self.zip.clone();
        let entry = zip.by_index_raw(index).map_err(|error| damaged(&self.path, error))?;
        Ok(target.raw_copy_file(entry)?)
    }

    fn size(&self, index: usize) -> Result<u64> {
        Ok(self.zip.by_index_data(index).map_err(|error| damaged(&self.path, error))?.size())
    }

    fn inflate(&self, index: usize, name: &str) -> Result<Vec<u8>> {
        let size = self.size(index)?;
        if size > MAX_ENTRY_SIZE {
            return Err(too_large(&self.path, name));
        }
        let mut bytes = Vec::with_capacity(size.min(MIB) as usize);
        self.copy(index, name, &mut bytes)?;
        Ok(bytes)
    }
}

/// Sums over the entries of a jar, in bytes.
#[derive(Default)]
struct InflatedSize {
    total: u64,
    excess: u64,
}

impl InflatedSize {
    fn add(&mut self, size: u64, compressed_size: u64) {
        self.total = self.total.saturating_add(size);
        self.excess = self.excess.saturating_add(compute_excess(size, compressed_size));
    }
}

/// The part of `size` beyond `MAX_COMPRESSION_RATIO` times `compressed_size`.
fn compute_excess(size: u64, compressed_size: u64) -> u64 {
    size.saturating_sub(compressed_size.saturating_mul(MAX_COMPRESSION_RATIO))
}

/// The internal name of the class at this path of a jar or folder, if it can hold code.
pub(super) fn class_name(path: &str) -> Option<&str> {
    let name = path.strip_suffix(".class")?;
    let simple = name.rsplit('/').next()?;
    // A dot is illegal in a class name; it also marks the `._Name.class` files that macOS adds.
    let is_code = !matches!(simple, "" | "module-info" | "package-info") && !simple.contains('.');
    (is_code && !name.starts_with("META-INF/")).then_some(name)
}

fn versioned(entry: &str) -> Option<(u32, &str)> {
    let (version, path) = entry.strip_prefix("META-INF/versions/")?.split_once('/')?;
    Some((version.parse().ok().filter(|&version| version >= FIRST_VERSIONED_RELEASE)?, path))
}

pub(super) fn unreadable(path: &Path, cause: impl Display) -> anyhow::Error {
    Failure::Input(format!("cannot read {}: {cause}", path.display())).into()
}

pub(super) fn too_large(path: &Path, name: &str) -> anyhow::Error {
    past_limit(path, format!("{name} is larger than {} MiB", MAX_ENTRY_SIZE / MIB))
}

fn damaged(path: &Path, cause: impl Display) -> anyhow::Error {
    let path = path.display();
    Failure::Input(format!(
        "{path} is truncated, damaged or not a jar ({cause})\nBuild or download it again."
    ))
    .into()
}

fn past_limit(path: &Path, limit: String) -> anyhow::Error {
    let path = path.display();
    Failure::Input(format!(
        "{path} is past a limit: {limit}\nIf it is sound, unpack it and name the folder with the classes you need."
    ))
    .into()
}
