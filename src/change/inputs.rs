//! Classifies the changed files that are not source code: resources, data files, libraries and build files.
//! A file outside the source sets counts only if a source or build file refers to it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::source::Source;
use super::worktree::is_source;
use crate::project::{module_folder, starts_with_any};

/// Prefixes of the names of files that test frameworks and loggers read before any test runs.
const CONFIGURATION_FILES: &str =
    "junit-platform. testng logback log4j logging. simplelogger. commons-logging.";
const CONFIGURATION_DIRECTORIES: [&str; 2] = ["services", "mockito-extensions"];
const BUILD_FILE_SUFFIXES: [&str; 7] = [
    ".gradle",
    ".gradle.kts",
    ".versions.toml",
    "gradle.properties",
    "gradle.lockfile",
    "maven.config",
    "lombok.config",
];

/// Ordered by the number of tests that are affected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputChange {
    #[default]
    None,
    /// Affects the tests that can read files or resources.
    Resource,
    /// Affects all tests: a library, a build file, or the settings of a framework.
    Configuration,
}

impl InputChange {
    /// Returns the effect of a change to the file at `path`, given that it is an input of the tests.
    pub fn of_file(path: &Path) -> InputChange {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_in = |directory: &&str| path.parent().is_some_and(|parent| parent.ends_with(directory));
        let is_configuration = is_build_file(path)
            || name.ends_with(".jar")
            || starts_with_any(&name, CONFIGURATION_FILES)
            || CONFIGURATION_DIRECTORIES.iter().any(is_in);
        if is_configuration { InputChange::Configuration } else { InputChange::Resource }
    }
}

/// The paths that the string literals of sources and the directory settings of build files may refer to.
pub struct PathReferences {
    paths: HashSet<String>,
    /// The first component of each of `paths`.
    top_directories: HashSet<String>,
}

impl PathReferences {
    pub fn read(files: &[PathBuf]) -> PathReferences {
        let read_paths = |path: &PathBuf| {
            let bytes = fs::read(path).unwrap_or_default();
            if is_source(path) {
                return Source::new(&bytes).list_strings().map(str::to_owned).collect();
            }
            let text = String::from_utf8_lossy(&bytes);
            let settings = text.lines().filter(|line| line.contains("irectory>") || line.contains("Dir"));
            settings
                .flat_map(|line| line.split(['<', '>', '"', '\'', '}']))
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let readable = files.par_iter().filter(|path| is_source(path) || is_build_file(path));
        let paths: HashSet<_> = readable
            .flat_map_iter(read_paths)
            .map(|it| it.trim_start_matches(['.', '/']).to_owned())
            .collect();
        let top_directories = paths.iter().filter_map(|it| it.split('/').next()).map(str::to_owned).collect();
        PathReferences { paths, top_directories }
    }

    /// Whether a reference ends in the name of the file at `relative_path`, or starts at one of its directories.
    pub fn contains(&self, relative_path: &Path) -> bool {
        let mut directories = relative_path.parent().into_iter().flatten().map(|it| it.to_string_lossy());
        let name = relative_path.file_name().unwrap_or_default().to_string_lossy();
        directories.any(|directory| self.top_directories.contains(&*directory))
            || self.paths.iter().any(|path| {
                path.trim_start_matches('.').rsplit('/').next() == Some(name.trim_start_matches('.'))
            })
    }
}

pub fn is_build_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name == "pom.xml" || BUILD_FILE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

/// Returns the directory of the modules that a change to the file at `path` affects. `None` stands for all modules.
pub fn get_affected_directory(path: &Path) -> Option<&Path> {
    let directory = module_folder(path)?;
    // A parent POM, a BOM and Gradle's convention plugins apply to the modules next to them.
    let is_shared = directory.ends_with("buildSrc")
        || directory.ends_with("build-logic")
        || path.ends_with("pom.xml")
            && fs::read_to_string(path)
                .is_ok_and(|it| it.contains("<packaging>pom<") && !it.contains("<module>"));
    Some(module_folder(directory).filter(|_| is_shared).unwrap_or(directory))
}

/// Returns the name of the source set that holds `path`, such as `main` or `test`.
pub fn get_source_set(path: &Path) -> Option<String> {
    let source_set = path.ancestors().skip(1).find(|it| it.parent().is_some_and(|it| it.ends_with("src")))?;
    Some(source_set.file_name()?.to_string_lossy().into_owned())
}
