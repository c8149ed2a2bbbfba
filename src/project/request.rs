//! What the user has said about the project, its mutants and its tests.
//! Paths are absolute, so that a later command can ask for the same from another folder.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A field for each option of the same name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// A folder of a Maven or Gradle project, or its build file. `None` for bare jars and folders.
    pub project: Option<PathBuf>,
    pub modules: Vec<String>,
    /// Set by `--since`: the folders of the modules with changed code. `None` if the whole project is needed.
    pub touched: Option<Vec<PathBuf>>,
    pub build_args: Vec<String>,
    pub classes: Vec<PathBuf>,
    pub tests: Vec<PathBuf>,
    pub classpath: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    /// It also overrides the build's toolchain.
    pub java_home: Option<PathBuf>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub exclude_methods: Vec<String>,
    pub exclude_annotated: Vec<String>,
    pub ignore_file: PathBuf,
    pub operators: String,
    pub include_tests: Vec<String>,
    pub exclude_tests: Vec<String>,
    pub jvm_args: Vec<String>,
    pub workdir: Option<PathBuf>,
    /// The `dir/*` entries of `--classpath` that match no jar.
    #[serde(skip)]
    pub empty_wildcards: Vec<String>,
    /// The value of `--ignore-file`, if it was given and there is no such file.
    #[serde(skip)]
    pub missing_ignore_file: Option<String>,
}
