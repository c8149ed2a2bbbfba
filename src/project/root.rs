//! The classes of jars and class folders, each read once,
//! less those that a JVM could not load from there.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::archive::{self, MAX_ENTRY_SIZE, MAX_UNPACKED_SIZE, class_name, too_large, unreadable};
use super::outline::Outline;
use super::repack::{self, Scratch, StandIn};
use crate::bytecode::ClassFile;
use crate::failure::Failure;

pub struct Class {
    pub file: Arc<ClassFile>,
    /// A class that cannot be parsed is an error only once it is mutated or offered as a test.
    pub outline: Result<Outline, String>,
}

pub struct Root {
    pub stand_in: StandIn,
    pub classes: Vec<Arc<Class>>,
}

/// By the path that was asked for.
pub type Shelf = HashMap<PathBuf, Root>;

/// Reads the classes that a JVM of this feature release would load.
pub fn shelf(paths: BTreeSet<&PathBuf>, release: u32, scratch: &mut Scratch) -> Result<Shelf> {
    let stand_ins = paths.into_iter().map(|path| Ok((path.clone(), repack::stand_in(path, scratch)?)));
    let root = |(path, stand_in): (PathBuf, StandIn)| {
        let classes = read(&stand_in.root, release)?.into_iter().map(Arc::new).collect();
        Ok((path, Root { stand_in, classes }))
    };
    stand_ins.collect::<Result<Vec<_>>>()?.into_par_iter().map(root).collect()
}

/// Sorted by name. `release` picks among the versions in a multi-release jar.
pub fn classes_in(root: &Path, release: u32) -> Result<Vec<ClassFile>> {
    if root.is_dir() { read_folder(root) } else { archive::open(root, |jar| jar.classes(release)) }
}

/// The wanted files of a jar or folder, each with its path in there.
pub fn files_in(root: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<(String, Vec<u8>)>> {
    if root.is_dir() {
        let read = |path: String| match fs::read(root.join(&path)) {
            Ok(bytes) => Ok((path, bytes)),
            Err(error) => Err(unreadable(&root.join(path), error)),
        };
        return files_below(root)?.into_iter().filter(|path| is_wanted(path)).map(read).collect();
    }
    archive::open(root, |jar| {
        let selected: Vec<_> = jar.entries().filter(|(_, path)| is_wanted(path)).collect();
        jar.check_total(selected.iter().copied(), MAX_UNPACKED_SIZE)?;
        selected
            .into_iter()
            .map(|(_, path)| Ok((path.to_owned(), jar.read(path)?.unwrap_or_default())))
            .collect()
    })
}

fn read(root: &Path, release: u32) -> Result<Vec<Class>> {
    let files = classes_in(root, release)?;
    let outlined =
        |file| Class { outline: Outline::of(&file).map_err(|it| it.to_string()), file: Arc::new(file) };
    let (loadable, misplaced): (Vec<_>, Vec<_>) = files
        .into_par_iter()
        .map(outlined)
        .partition(|class| class.outline.as_ref().map_or(true, |outline| outline.name == class.file.name));
    if let ([], [Class { file, outline: Ok(outline) }, ..]) = (&loadable[..], &misplaced[..]) {
        bail!(Failure::Input(format!(
            "{} is not the top of a package tree: it holds {} as {}.class\n\
             Name the folder in which that class is {}.class.",
            root.display(),
            outline.name.replace('/', "."),
            file.name,
            outline.name,
        )));
    }
    Ok(loadable)
}

/// Each file below `folder`, by its relative path with `/` between the parts, sorted.
pub fn files_below(folder: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = match entry {
            Ok(entry) => entry,
            // A link in a circle or to nowhere holds no class.
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                return Err(unreadable(error.path().unwrap_or(folder), cause));
            }
        };
        if entry.file_type().is_file() {
            let relative = entry.path().strip_prefix(folder)?.to_str();
            files.extend(relative.map(|path| path.replace(std::path::MAIN_SEPARATOR, "/")));
        }
    }
    files.sort_unstable();
    Ok(files)
}

fn read_folder(folder: &Path) -> Result<Vec<ClassFile>> {
    let origin: Arc<Path> = folder.into();
    let read = |relative: &str, name: &str| {
        let path = folder.join(relative);
        if path.metadata().is_ok_and(|file| file.len() > MAX_ENTRY_SIZE) {
            return Err(too_large(folder, relative));
        }
        let bytes = fs::read(&path).map_err(|error| unreadable(&path, error))?;
        Ok(ClassFile { name: name.to_owned(), origin: origin.clone(), bytes })
    };
    files_below(folder)?.par_iter().filter_map(|path| Some(read(path, class_name(path)?))).collect()
}
