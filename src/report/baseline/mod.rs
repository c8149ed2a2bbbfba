//! The undetected mutants that `--no-new-survivors` accepts,
//! from a baseline file or from an earlier report.

mod file;
mod history;
mod matching;
mod selection;
mod update;

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use self::file::{BASELINE_FILE_NAME, BaselineFile};
use self::history::SavedReport;
pub(super) use self::history::{Retention, Snapshot};
use self::selection::RunSelection;
pub use self::update::{UpdateCounts, UpdateMode};
use super::files::report_in;
use super::model::Report;
use crate::failure::Failure;
use crate::ignore::Scope;
use crate::mutation::{Fingerprint, Identity, Structure};
use crate::project::Codebase;

pub struct Baseline {
    /// The file or revision, as the user named it.
    pub name: String,
    source: Source,
}

enum Source {
    File(Vec<BaselineEntry>),
    Report {
        report: Box<SavedReport>,
        /// Whether this run replaces it.
        is_replaced: bool,
    },
}

/// The fields are those of a mutant in `report.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct BaselineEntry {
    /// A baseline file has it only for a mutant without fingerprints.
    id: Option<String>,
    module: Option<String>,
    class: String,
    method: String,
    descriptor: String,
    operator: String,
    description: String,
    fingerprint: Option<Fingerprint>,
    structure: Option<Structure>,
    /// Only without `structure`: the identifiers in the descriptions of its method's mutants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    quoted_names: Vec<String>,
}

impl BaselineEntry {
    fn identity(&self) -> Option<Identity> {
        Some(Identity { fingerprint: self.fingerprint?, structure: self.structure })
    }

    fn scope(&self) -> Scope<'_> {
        Scope::new(&self.class, &format!("{}{}", self.method, self.descriptor), &self.operator)
    }
}

impl Baseline {
    /// Reads a baseline file, a `report.json` or its directory. `is_replaced` is whether this run replaces that report.
    pub fn read(path: &Path, is_replaced: bool) -> Result<Baseline> {
        let file = report_in(path);
        let bytes = std::fs::read(&file).map_err(|error| {
            Failure::Input(format!(
                "cannot read {}: {error}\n--no-new-survivors takes a baseline file, a report.json or a Git revision. \
                 Write a baseline file with 'jarwin baseline'.",
                file.display()
            ))
        })?;
        Baseline::parse(path.display().to_string(), &bytes, is_replaced)
    }

    pub fn parse(name: String, bytes: &[u8], is_replaced: bool) -> Result<Baseline> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let source = match text.trim_start().starts_with('{') {
            true => Source::Report { report: SavedReport::parse_baseline(&name, &text)?.into(), is_replaced },
            false => Source::File(BaselineFile::parse(&name, bytes)?.into_entries()),
        };
        Ok(Baseline { name, source })
    }

    /// The indices of the mutants in `report` that may be undetected and are not in the baseline,
    /// and the options that limited the baseline's run but not this one.
    pub(super) fn find_new_mutants(
        &self,
        report: &Report<'_>,
        codebase: Option<&Codebase>,
    ) -> (Vec<usize>, Vec<String>) {
        let selection = RunSelection::of(report);
        let (entries, restrictions) = match &self.source {
            Source::File(entries) => (&entries[..], Vec::new()),
            Source::Report { report: saved, is_replaced } => {
                match saved.choose_snapshot(&selection, *is_replaced) {
                    Some(snapshot) => {
                        (&snapshot.mutants[..], snapshot.selection.list_extra_restrictions(&selection))
                    }
                    None => Default::default(),
                }
            }
        };
        (matching::match_entries(entries, &report.mutants, codebase).unmatched_mutants, restrictions)
    }
}
