//! A `report.json` as a baseline. A partial run, or one that misses the gate against the report that it replaces,
//! carries the earlier baseline along in its own report, so that the gate's answer stays the same.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::BaselineEntry;
use super::selection::RunSelection;
use crate::change::Since;
use crate::engine::Status;
use crate::failure::Failure;
use crate::ignore::list_quoted_names;
use crate::project::Inputs;
use crate::report::model::{GateResult, Report, known_format};
use crate::report::partial::list_restrictions;
use crate::search::Shard;

/// The undetected mutants of a finished run. It is `baseline` in `report.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub(super) selection: RunSelection,
    pub(super) mutants: Vec<BaselineEntry>,
}

pub struct SavedReport {
    /// Of its own run. `None` if that left mutants without a run.
    own: Option<Snapshot>,
    /// Of an earlier run.
    retained: Option<Snapshot>,
}

/// The fields of `report.json` that a baseline needs.
#[derive(Deserialize)]
struct ReportFields {
    #[serde(rename = "format", deserialize_with = "known_format")]
    _format: u32,
    mutants: Vec<MutantFields>,
    #[serde(default)]
    summary: SummaryFields,
    #[serde(default)]
    inputs: Inputs,
    shard: Option<Shard>,
    baseline: Option<Snapshot>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SummaryFields {
    since: Option<Since>,
}

#[derive(Deserialize)]
struct MutantFields {
    #[serde(flatten)]
    entry: BaselineEntry,
    status: Status,
    equivalent: Option<IgnoredAny>,
    parts: Option<IgnoredAny>,
}

impl SavedReport {
    fn parse(text: &str) -> serde_json::Result<SavedReport> {
        let ReportFields { mutants, summary, inputs, shard, baseline, .. } = serde_json::from_str(text)?;
        let limited_by = list_restrictions(&inputs, summary.since.as_ref(), shard);
        let selection =
            RunSelection::new(&inputs.request, limited_by, mutants.iter().any(|it| it.parts.is_some()));
        let is_finished = mutants.iter().all(|it| it.status != Status::NotRun || it.equivalent.is_some());
        Ok(SavedReport {
            own: is_finished.then(|| Snapshot { selection, mutants: collect_undetected(&mutants) }),
            retained: baseline,
        })
    }

    /// Refuses a report that does not tell which mutants were undetected.
    pub fn parse_baseline(name: &str, text: &str) -> Result<SavedReport> {
        let report = SavedReport::parse(text).map_err(|error| {
            Failure::Input(format!(
                "cannot read {name}: {error}\nIt is not a report of this Jarwin. Run 'jarwin run' again."
            ))
        })?;
        if report.own.is_none() && report.retained.is_none() {
            bail!(Failure::Input(format!(
                "--no-new-survivors: {name} is the report of an unfinished run, so old survivors would count as new\n\
                 Replace it with that of a complete 'jarwin run', or write a baseline file with 'jarwin baseline'."
            )));
        }
        Ok(report)
    }

    /// A report that the run replaces always gives its retained snapshot, so that no partial run changes the answer.
    /// Any other gives its own, if that run selected all that this one does.
    pub fn choose_snapshot(&self, selection: &RunSelection, is_replaced: bool) -> Option<&Snapshot> {
        let is_sufficient = |own: &&Snapshot| !is_replaced && own.selection.covers(selection);
        self.own.as_ref().filter(is_sufficient).or(self.retained.as_ref()).or(self.own.as_ref())
    }
}

fn collect_undetected(mutants: &[MutantFields]) -> Vec<BaselineEntry> {
    let mut names_by_method: HashMap<_, BTreeSet<String>> = HashMap::new();
    let get_method = |entry: &BaselineEntry| format!("{}.{}{}", entry.class, entry.method, entry.descriptor);
    let mut entries: Vec<_> =
        mutants.iter().filter(|it| it.status.is_undetected()).map(|it| it.entry.clone()).collect();
    if entries.iter().all(|entry| entry.structure.is_none()) {
        for MutantFields { entry, .. } in mutants {
            names_by_method
                .entry(get_method(entry))
                .or_default()
                .extend(list_quoted_names(&entry.description));
        }
        entries
            .iter_mut()
            .for_each(|it| it.quoted_names = names_by_method[&get_method(it)].iter().cloned().collect());
    }
    entries
}

/// What a new report keeps of the one that it replaces.
#[derive(Default)]
pub struct Retention {
    /// For `baseline` in the new report. `None` if that is the baseline from now on.
    pub baseline: Option<Snapshot>,
    /// Whether the new report is of a partial run, and so is no substitute for the last complete one.
    pub is_partial: bool,
    pub is_previous_complete: bool,
}

impl Retention {
    /// `previous_json` is the report to be replaced, and `is_gate_input` whether `--no-new-survivors` named it.
    pub fn decide(previous_json: &[u8], report: &Report<'_>, is_gate_input: bool) -> Retention {
        let Ok(previous) = SavedReport::parse(&encoding_rs::UTF_8.decode(previous_json).0) else {
            return Retention::default();
        };
        let Some(baseline) = previous.retained.or_else(|| previous.own.clone()) else {
            return Retention::default();
        };
        let is_partial =
            report.summary.tally.not_run > 0 || !RunSelection::of(report).covers(&baseline.selection);
        // An `error` passes by an entry that this report would not have.
        let has_open_gate =
            report.summary.gates.iter().any(GateResult::has_new_mutants) || report.summary.tally.error > 0;
        Retention {
            is_previous_complete: previous.own.is_some_and(|own| own.selection.covers(&baseline.selection)),
            baseline: (is_partial || is_gate_input && has_open_gate).then_some(baseline),
            is_partial,
        }
    }
}
