//! Jars that cannot go on a test classpath as they are, and their stand-ins in a scratch folder:
//! Spring Boot jars and wars are unpacked, and signed or sealed jars are copied without that.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::archive::{self, Archive, MAX_UNPACKED_SIZE};
use super::manifest;
use crate::failure::Failure;
use crate::platform::{TEMPORARY_VARIABLES, real_path};

/// Where an executable jar and a war keep their `classes/` and `lib/`.
const BUNDLES: [&str; 2] = ["BOOT-INF/", "WEB-INF/"];
/// Names a class of Spring Boot's own loader, which is not unpacked.
const LOADER_SERVICE: &str = "META-INF/services/java.nio.file.spi.FileSystemProvider";

/// Temporary folders that go when this is dropped.
#[derive(Debug, Default)]
pub struct Scratch(Vec<TempDir>);

impl Scratch {
    pub fn folder(&mut self) -> Result<PathBuf> {
        let folder = TempDir::with_prefix("jarwin-").map_err(no_room)?;
        let path = real_path(folder.path())?;
        self.0.push(folder);
        Ok(path)
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.iter().any(|directory| real_path(directory.path()).is_ok_and(|it| path.starts_with(it)))
    }
}

/// What goes on the classpath for one jar or folder.
pub struct StandIn {
    pub root: PathBuf,
    /// The jars that it had inside.
    pub libraries: Vec<PathBuf>,
    pub note: Option<String>,
}

pub fn stand_in(root: &Path, scratch: &mut Scratch) -> Result<StandIn> {
    let itself = StandIn { root: root.to_owned(), libraries: Vec::new(), note: None };
    let Some(file_name) = root.file_name().filter(|_| !root.is_dir()) else { return Ok(itself) };
    archive::open(root, |jar| {
        let stand_in = if let Some(bundle) = BUNDLES.into_iter().find(|bundle| has_classes_in(&jar, bundle)) {
            unpack(&jar, bundle, &scratch.folder()?.join(file_name))
        } else if jar.manifest()?.seals || jar.entries().any(|(_, name)| is_signature(name)) {
            // A JVM refuses classes of two signers, or of two sealed jars, in one package.
            let note =
                format!("{} is signed or sealed, so the tests ran on a plain copy.", file_name.display());
            let copy = scratch.folder()?.join(file_name);
            copy_plain(&jar, &copy).map(|()| StandIn { root: copy, note: Some(note), ..itself })
        } else {
            Ok(itself)
        };
        stand_in.map_err(|error| if error.is::<Failure>() { error } else { no_room(error) })
    })
}

fn has_classes_in(jar: &Archive<'_>, bundle: &str) -> bool {
    let classes = format!("{bundle}classes/");
    jar.entries().any(|(_, name)| name.starts_with(&classes) && name.ends_with(".class"))
}

/// The jars inside become libraries, which are never unpacked in turn: nesting ends here.
fn unpack(jar: &Archive<'_>, bundle: &str, folder: &Path) -> Result<StandIn> {
    let root = folder.join("classes");
    let mut files = Vec::new();
    let mut libraries = Vec::new();
    for (index, name) in jar.entries().filter(|(_, name)| !name.ends_with('/')) {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            let jar = folder.file_name().unwrap_or_default().display();
            let message = format!("{jar} has an entry that leads out of it: {name}\nBuild it again.");
            return Err(Failure::Input(message).into());
        }
        let target = match name.strip_prefix(bundle) {
            Some(inner) if inner.starts_with("classes/") => folder.join(inner),
            Some(inner) if inner.starts_with("lib") && inner.ends_with(".jar") => {
                libraries.push(folder.join(inner));
                folder.join(inner)
            }
            // Spring Boot leaves the application's own META-INF at the top.
            None if name.starts_with("META-INF/") && name != LOADER_SERVICE => root.join(name),
            _ => continue,
        };
        files.push((index, name, target));
    }
    jar.check_total(files.iter().map(|&(index, name, _)| (index, name)), MAX_UNPACKED_SIZE)?;
    for (index, name, target) in files {
        fs::create_dir_all(target.parent().unwrap_or(folder))?;
        jar.copy(index, name, &mut File::create(target)?)?;
    }
    Ok(StandIn { root, libraries, note: None })
}

fn copy_plain(jar: &Archive<'_>, target: &Path) -> Result<()> {
    // Entries may share their data, so a copy can be far larger than its original.
    jar.check_total(jar.entries(), MAX_UNPACKED_SIZE)?;
    let mut copy = ZipWriter::new(BufWriter::new(File::create(target)?));
    if let Some(bytes) = jar.read(manifest::PATH)? {
        copy.start_file(manifest::PATH, SimpleFileOptions::default())?;
        copy.write_all(&manifest::unsealed(&bytes))?;
    }
    for (index, _) in jar.entries().filter(|&(_, name)| name != manifest::PATH && !is_signature(name)) {
        jar.copy_raw(index, &mut copy)?;
    }
    Ok(copy.finish()?.flush()?)
}

fn is_signature(name: &str) -> bool {
    let file = name.strip_prefix("META-INF/").filter(|file| !file.contains('/'));
    let extension = file.and_then(|file| file.rsplit_once('.')).map_or("", |(_, extension)| extension);
    ["SF", "RSA", "DSA", "EC"].iter().any(|known| known.eq_ignore_ascii_case(extension))
}

fn no_room(cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!(Failure::Input(format!(
        "cannot write to the temporary folder {}: {cause}\nFree some space, or set {} to another folder.",
        std::env::temp_dir().display(),
        TEMPORARY_VARIABLES[0]
    )))
}
