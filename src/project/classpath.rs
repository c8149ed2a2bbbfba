//! Paths and classpaths as users give them, made absolute and explicit:
//! `dir/*`, `@file` and the `Class-Path` of manifests.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Result, bail};
use percent_encoding::percent_decode_str;
use rayon::prelude::*;

use super::archive::{self, unreadable};
use super::manifest::Manifest;
use crate::failure::Failure;
use crate::platform::{from_url_path, real_path};

const LAUNCHER_CLASS: &str = "org/junit/platform/launcher/Launcher.class";
const ENGINE_SERVICE: &str = "META-INF/services/org.junit.platform.engine.TestEngine";

/// The real path of a file or folder that the user named with `option`.
pub fn locate(path: &Path, option: &str) -> Result<PathBuf> {
    let shown = path.display();
    if !path.exists() {
        let remedy = if MAIN_SEPARATOR == '/' && shown.to_string().contains([';', '\\']) {
            "It looks like a Windows path. Here '/' separates folders, and ':' or a new line the entries."
        } else {
            "Check the path, or build it first."
        };
        bail!(Failure::Input(format!("{option}: {shown} does not exist\n{remedy}")));
    }
    let real = real_path(path).map_err(|error| unreadable(path, error))?;
    if !real.is_file() && !real.is_dir() {
        bail!(Failure::Input(format!("{option}: {shown} is neither a file nor a folder")));
    }
    if real.to_str().is_none() || env::join_paths([&real]).is_err() {
        bail!(Failure::Input(format!(
            "{option}: a JVM cannot use {}\nMove it to a path that is valid Unicode and has no classpath separator.",
            real.display()
        )));
    }
    Ok(real)
}

/// The entries of a list as `java -cp` takes it, or of the `@file` that holds such lists.
/// Each `dir/*` that matches no jar is added to `empty_wildcards`.
pub fn parse(list: &OsStr, option: &str, empty_wildcards: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    let Some(file) = list.to_str().and_then(|list| list.strip_prefix('@')) else {
        return split(list, option, empty_wildcards);
    };
    let bytes = fs::read(file).map_err(|error| unreadable(Path::new(file), error))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        bail!(Failure::Input(format!("{option}: {file} is not UTF-8 text\nSave it as UTF-8.")));
    }
    let mut entries = Vec::new();
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with('#')) {
        entries.extend(split(
            line.trim_matches('"').as_ref(),
            &format!("{option} @{file}"),
            empty_wildcards,
        )?);
    }
    Ok(entries)
}

fn split(list: &OsStr, option: &str, empty_wildcards: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in env::split_paths(list).filter(|entry| !entry.as_os_str().is_empty()) {
        if entry.file_name() != Some("*".as_ref()) {
            entries.push(locate(&entry, option)?);
            continue;
        }
        let folder = entry.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = locate(folder.unwrap_or(Path::new(".")), option)?;
        let files = fs::read_dir(&folder).map_err(|error| unreadable(&folder, error))?;
        let mut jars: Vec<_> = files.flatten().map(|file| file.path()).filter(|path| is_jar(path)).collect();
        jars.sort();
        empty_wildcards.extend(jars.is_empty().then(|| entry.display().to_string()));
        for jar in jars {
            entries.push(locate(&jar, option)?);
        }
    }
    Ok(entries)
}

fn is_jar(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jar"))
}

/// An entry of the classpath, with what its directory and manifest tell. No class of it is read.
#[derive(Debug, Default)]
pub(super) struct Entry {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// It holds the JUnit Platform's launcher.
    pub has_launcher: bool,
    /// It offers an engine to the JUnit Platform.
    pub has_engine: bool,
}

impl Entry {
    fn read(path: &Path) -> Result<Entry> {
        let plain = || Entry { path: path.to_owned(), ..Entry::default() };
        let entry = archive::open(path, |jar| {
            let (has_launcher, has_engine) = (jar.contains(LAUNCHER_CLASS), jar.contains(ENGINE_SERVICE));
            Ok(Entry { manifest: jar.manifest()?, has_launcher, has_engine, ..plain() })
        });
        // Build tools also list POMs and native libraries, which a JVM passes over.
        entry.or_else(|error| if is_jar(path) && !path.is_dir() { Err(error) } else { Ok(plain()) })
    }

    /// The `Class-Path` is a list of URLs, of which a JVM skips those that lead nowhere.
    fn references(&self) -> Vec<PathBuf> {
        let resolve = |url: &str| {
            let path = percent_decode_str(url.strip_prefix("file:").unwrap_or(url)).decode_utf8().ok()?;
            locate(&self.path.parent()?.join(from_url_path(&path)), "Class-Path").ok()
        };
        self.manifest.get("Class-Path").unwrap_or_default().split_whitespace().filter_map(resolve).collect()
    }
}

/// The entries that have been read, since modules have most of their libraries in common.
#[derive(Default)]
pub(super) struct Entries(HashMap<PathBuf, Arc<Entry>>);

impl Entries {
    /// The classpath in the order that a JVM searches it, with each entry once.
    pub fn expand(&mut self, paths: &[PathBuf]) -> Result<Vec<Arc<Entry>>> {
        let mut pending = self.read_reversed(paths)?;
        let mut seen = HashSet::new();
        let mut entries = Vec::new();
        while let Some(entry) = pending.pop() {
            if seen.insert(entry.path.clone()) {
                pending.extend(self.read_reversed(&entry.references())?);
                entries.push(entry);
            }
        }
        Ok(entries)
    }

    fn read_reversed(&mut self, paths: &[PathBuf]) -> Result<Vec<Arc<Entry>>> {
        let unread: Vec<_> = paths.iter().filter(|path| !self.0.contains_key(*path)).collect();
        let read = unread.into_par_iter().map(|path| Ok((path.clone(), Arc::new(Entry::read(path)?))));
        self.0.extend(read.collect::<Result<Vec<_>>>()?);
        Ok(paths.iter().rev().map(|path| self.0[path].clone()).collect())
    }
}
