//! Where a module's parts lie and how its tests run, as the options or a build tool give them.
//! Only paths and settings: no class has been read yet.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// All paths are absolute.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    /// `None` for bare jars and folders.
    pub name: Option<String>,
    /// Whether its project has other modules, be they part of this run or not.
    pub has_siblings: bool,
    /// Whether its project has a module that is not chosen.
    pub has_unchosen_siblings: bool,
    /// Whether its classes are mutated.
    pub is_chosen: bool,
    /// Jars and folders with the code under test.
    pub classes: Vec<PathBuf>,
    /// Jars and folders with the tests.
    pub tests: Vec<PathBuf>,
    /// The modules whose classes are on its tests' classpath, in that order.
    pub upstream: Vec<String>,
    /// Test code that its tests borrow: fixtures, and the tests of other modules.
    pub helpers: Vec<PathBuf>,
    /// Folders and jars with source files.
    pub sources: Vec<PathBuf>,
    /// Folders with source files that the build wrote. Their classes are not mutated.
    pub generated_sources: Vec<PathBuf>,
    /// Of the sources, by its name in Java. `None` means UTF-8.
    pub encoding: Option<String>,
    /// `None` if its tests do not run. It is never saved, since builds hand their tests secrets.
    #[serde(skip)]
    pub setup: Option<Setup>,
}

/// How a module's tests run.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The entries of the classpath that the project builds itself, in order.
    pub roots: Vec<PathBuf>,
    /// The other entries.
    pub libraries: Vec<PathBuf>,
    pub settings: TestSettings,
}

/// What a build says of its tests, beyond their classpath.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestSettings {
    /// The folders in which it looks for tests.
    pub tests: Vec<PathBuf>,
    /// The classes there that its includes and excludes leave, by binary name.
    pub test_classes: Vec<String>,
    pub is_skipped: bool,
    pub filters: Filters,
    /// The entries of the classpath that go on the module path instead.
    pub module_path: Vec<PathBuf>,
    /// The `java` program of its toolchain.
    pub java: Option<PathBuf>,
    pub jvm_args: Vec<String>,
    /// System properties that are set once the JVM runs, as Surefire sets them.
    pub late_properties: BTreeMap<String, String>,
    pub environment: BTreeMap<String, String>,
    pub workdir: PathBuf,
    /// Things that the user should know, a sentence each.
    pub notes: Vec<String>,
}

/// The choices among the tests of a class. The agent's `Filters.java` makes them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Filters {
    /// JUnit Platform tag expressions, JUnit 4 category class names or TestNG groups.
    pub tags: Choice,
    /// The ids of the Platform's engines. `junit-vintage` and `testng` also stand for those frameworks.
    pub engines: Choice,
    /// Gradle's patterns on `class.method`.
    pub names: Choice,
}

/// With nothing to include, all that is not excluded passes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Choice {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}
