//! The part of a project that a run selects by its options,
//! and whether one run selects all that another does.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::mutation::Selection;
use crate::project::Request;
use crate::report::model::Report;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunSelection {
    /// As in `summary.limited_by`, and `--order 2` for a run of higher-order mutants.
    restrictions: BTreeSet<String>,
    operators: BTreeSet<String>,
    /// The values of `--classes` and `--tests`.
    roots: BTreeSet<PathBuf>,
}

impl RunSelection {
    pub fn new(request: &Request, limited_by: Vec<String>, is_higher_order: bool) -> RunSelection {
        let operators: Selection = request.operators.parse().unwrap_or_default();
        RunSelection {
            restrictions: limited_by.into_iter().chain(is_higher_order.then(|| "--order 2".into())).collect(),
            operators: operators.operators().iter().map(|operator| operator.name.to_owned()).collect(),
            roots: request.classes.iter().chain(&request.tests).cloned().collect(),
        }
    }

    pub fn of(report: &Report<'_>) -> RunSelection {
        let limited_by = report.summary.completeness.limited_by.clone();
        RunSelection::new(&report.inputs.request, limited_by, report.has_higher_order_mutants())
    }

    /// Other roots count as another version of the project, unless they are only some of the same.
    pub fn covers(&self, other: &RunSelection) -> bool {
        let has_fewer_roots =
            (1..other.roots.len()).contains(&self.roots.len()) && self.roots.is_subset(&other.roots);
        self.restrictions.is_subset(&other.restrictions)
            && self.operators.is_superset(&other.operators)
            && !has_fewer_roots
    }

    pub fn list_extra_restrictions(&self, other: &RunSelection) -> Vec<String> {
        self.restrictions.difference(&other.restrictions).cloned().collect()
    }

    pub fn has_operator(&self, name: &str) -> bool {
        self.operators.contains(name)
    }
}
