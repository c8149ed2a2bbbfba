//! One set of classes and tests, with all that its tests run under.
//! A project is a list of these.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::option_variables::OptionVariable;
use super::snapshot::ClasspathSnapshot;
use crate::bytecode::ClassFile;
use crate::secrets::{self, Collector};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Jdk {
    /// The folder that holds `bin/java`.
    pub home: PathBuf,
    /// The feature release, such as 8 or 21.
    pub version: u32,
}

#[derive(Clone, Debug)]
pub struct Module {
    /// `None` for bare jars and folders.
    pub name: Option<String>,
    /// The project's other modules whose classes are among `classes`, and whose mutants these tests can kill.
    pub upstream: Vec<String>,
    /// Every class of the code under test, mutated or not, as a JVM would pick it: one per name.
    pub classes: Vec<Arc<ClassFile>>,
    /// Every class of the tests, helpers included: one per name, and none that is in `classes`.
    pub test_classes: Vec<Arc<ClassFile>>,
    /// Binary names of the classes to offer to the test frameworks, in the order they run.
    /// Empty for a module without tests.
    pub test_candidates: Vec<String>,
    /// Whether `keep_tests` has chosen them, so that it is no fault if none holds a test.
    pub is_narrowed: bool,
    /// The jars and folders that hold `test_classes` and `classes`: absolute, in classpath order.
    pub roots: Vec<PathBuf>,
    /// The rest of the classpath: absolute, in order, with wildcards and manifests expanded.
    pub libraries: Vec<PathBuf>,
    /// Those of the roots and libraries that `jvm_args` loads as named modules.
    pub modular: Vec<PathBuf>,
    /// Of the classpath as it was given, without temporary copies.
    pub snapshot: ClasspathSnapshot,
    pub jdk: Jdk,
    /// As the `java` launcher takes them. They also carry the build's tags and filters to the agent.
    pub jvm_args: Vec<String>,
    /// Set on top of Jarwin's own environment.
    pub environment: Vec<(OsString, OsString)>,
    /// Absolute.
    pub workdir: PathBuf,
}

impl Module {
    /// Asks about each candidate, in order.
    pub fn keep_tests(&mut self, is_needed: impl FnMut(&String) -> bool) {
        self.test_candidates.retain(is_needed);
        self.is_narrowed = true;
    }

    /// Has the values of `jvm_args` and `environment` masked in all output of JVMs.
    pub fn register_secrets(&self) {
        let mut collector = self.collect_argument_values();
        collector.add_variables(self.environment.iter().cloned());
        secrets::register_values(collector);
        secrets::register_classes(self.classes.iter().chain(&self.test_classes));
    }

    /// The values that may be secrets in `jvm_args`, and in the variables from which a JVM takes more arguments.
    pub fn collect_argument_values(&self) -> Collector {
        let mut collector = Collector::default();
        collector.add_arguments(&self.jvm_args, &self.workdir);
        for variable in OptionVariable::ALL {
            collector.add_arguments(&variable.options(&self.environment), &self.workdir);
        }
        collector
    }

    pub fn classpath(&self) -> Vec<PathBuf> {
        self.roots.iter().chain(&self.libraries).filter(|it| !self.modular.contains(it)).cloned().collect()
    }
}
