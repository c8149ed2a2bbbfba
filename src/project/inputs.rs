//! What a report keeps of its run's project,
//! so that a later command finds the same classes, sources and mutants.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arguments::{RedactedArguments, serialize_without_arguments};
use super::codebase::Codebase;
use super::layout::Layout;
use super::module::{Jdk, Module};
use super::request::Request;
use crate::failure::Failure;

/// Its form is not stable, but that of earlier reports can still be read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Saved")]
pub struct Inputs {
    #[serde(serialize_with = "serialize_without_arguments")]
    pub request: Request,
    /// `None` in a report of the released version, whose `request` has the values.
    pub(super) arguments: Option<RedactedArguments>,
    /// The one that ran the build, and the tests that have no toolchain.
    pub jdk: Jdk,
    pub layouts: Vec<Layout>,
    /// The entries of the tests' classpaths that are not jars.
    pub classpath_directories: Vec<PathBuf>,
    /// Of all the classes under test.
    digest: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Saved {
    request: Request,
    arguments: Option<RedactedArguments>,
    jdk: Jdk,
    layouts: Vec<Layout>,
    classpath_directories: Vec<PathBuf>,
    digest: String,
    /// A report of the first release has this and the next two instead of the first three.
    layout: Option<Layout>,
    java_release: u32,
    operators: String,
}

impl From<Saved> for Inputs {
    fn from(saved: Saved) -> Inputs {
        let Saved { mut request, arguments, mut jdk, mut layouts, digest, .. } = saved;
        if let Some(layout) = saved.layout {
            layouts.push(Layout { is_chosen: true, ..layout });
            (request.operators, jdk.version) = (saved.operators, saved.java_release);
        }
        Inputs {
            request,
            arguments,
            jdk,
            layouts,
            classpath_directories: saved.classpath_directories,
            digest,
        }
    }
}

impl Inputs {
    pub fn new(request: Request, jdk: Jdk, codebase: &Codebase) -> Inputs {
        let layouts = codebase.layouts().cloned().collect();
        let arguments = Some(RedactedArguments::new(&request));
        Inputs {
            request,
            arguments,
            jdk,
            layouts,
            classpath_directories: Vec::new(),
            digest: codebase.digest(),
        }
    }

    pub fn with_classpath_of(self, modules: &[Module]) -> Inputs {
        let entries = modules.iter().flat_map(|module| module.roots.iter().chain(&module.libraries));
        let directories: BTreeSet<_> = entries.filter(|entry| !entry.is_file()).cloned().collect();
        Inputs { classpath_directories: directories.into_iter().collect(), ..self }
    }

    /// The same project, once all that lay in one folder has moved to another.
    pub fn moved(&self, from: &Path, to: &Path) -> Result<Inputs> {
        fn visit(value: &mut Value, from: &Path, to: &Path) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(|it| visit(it, from, to)),
                Value::Object(fields) => fields.values_mut().for_each(|it| visit(it, from, to)),
                Value::String(text) if from.is_absolute() => {
                    if let Ok(rest) = Path::new(text).strip_prefix(from) {
                        *text = to.join(rest).components().as_path().to_string_lossy().into_owned();
                    }
                }
                _ => {}
            }
        }
        let mut value = serde_json::to_value(self)?;
        visit(&mut value, from, to);
        let mut moved: Inputs = serde_json::from_value(value)?;
        moved.request.jvm_args.clone_from(&self.request.jvm_args);
        moved.request.build_args.clone_from(&self.request.build_args);
        Ok(moved)
    }

    /// Refuses inputs that do not say enough to run the tests again.
    pub fn check(&self) -> Result<()> {
        if self.jdk.home.as_os_str().is_empty() {
            bail!(Failure::Input(
                "the report does not say how its tests ran: another version of Jarwin wrote it\n\
                 Run 'jarwin run' again."
                    .into()
            ));
        }
        self.check_arguments()
    }

    /// The classes that the run judged.
    pub fn codebase(&self) -> Result<Codebase> {
        let codebase = Codebase::read(self.layouts.clone(), self.jdk.version)?;
        self.check_unchanged(&codebase)?;
        Ok(codebase)
    }

    pub fn check_unchanged(&self, codebase: &Codebase) -> Result<()> {
        if codebase.digest() != self.digest {
            bail!(Failure::Input(
                "the classes have changed since the report was written\nRun 'jarwin run' again.".into()
            ));
        }
        Ok(())
    }
}
