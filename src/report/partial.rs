//! How a run falls short of evaluating the whole project: options that restrict it, and mutants that were not run.
//! Every report format takes its score text and its qualifications from here.

use serde::{Deserialize, Serialize};

use super::model::Report;
use super::text::{count, format_bounds, percent};
use crate::analysis::{Bounds, Tally};
use crate::change::Since;
use crate::project::Inputs;
use crate::search::{Estimate, Shard};

/// The score fields of `summary` that describe a partial run.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Completeness {
    /// Whether a mutant is `not_run`, or `limited_by` is not empty.
    pub partial: bool,
    /// The options that leave out code or tests, as a user would type them.
    pub limited_by: Vec<String>,
    pub score_bounds: Option<Bounds>,
    pub weak_score_bounds: Option<Bounds>,
    /// The value of `--sample`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<usize>,
    /// Only if `score` is estimated from a uniform sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Estimate>,
}

/// The options that restrict the run. Each excluding glob is one item, since each restricts further.
pub fn list_restrictions(inputs: &Inputs, since: Option<&Since>, shard: Option<Shard>) -> Vec<String> {
    let request = &inputs.request;
    let format_values = |option: &str, values: &[String]| {
        let mut words: Vec<_> = values.iter().map(|value| format!("--{option} {value}")).collect();
        words.sort();
        words
    };
    let chosen_layouts = inputs.layouts.iter().filter(|layout| layout.is_chosen);
    let modules = match chosen_layouts.clone().any(|layout| layout.has_unchosen_siblings) {
        true if request.touched.is_none() => chosen_layouts.filter_map(|it| it.name.clone()).collect(),
        _ => request.modules.clone(),
    };
    let since = since.map_or(&[][..], |since| &since.names);
    let shard = shard.filter(|shard| shard.count > 1);
    let inclusions = [
        format_values("since", since),
        format_values("shard", shard.map(|shard| shard.to_string()).as_slice()),
        format_values("module", &modules),
        format_values("include", &request.include),
        format_values("include-tests", &request.include_tests),
    ];
    let exclusions = [
        format_values("exclude", &request.exclude),
        format_values("exclude-methods", &request.exclude_methods),
        format_values("exclude-annotated", &request.exclude_annotated),
        format_values("exclude-tests", &request.exclude_tests),
    ];
    let inclusions = inclusions.into_iter().filter(|words| !words.is_empty()).map(|words| words.join(" "));
    inclusions.chain(exclusions.into_iter().flatten()).collect()
}

/// The score of a class or package: a percentage, or a range if some of its mutants were not run.
pub fn format_score(tally: &Tally) -> String {
    format_bounds(tally.score_bounds())
}

impl Report<'_> {
    /// The score, its estimate, or else the range that the counts allow.
    pub(super) fn format_score(&self) -> String {
        match self.summary.score {
            None => format_bounds(self.summary.completeness.score_bounds),
            score => percent(score),
        }
    }

    pub(super) fn format_weak_score(&self) -> Option<String> {
        let Completeness { weak_score_bounds, estimate, .. } = self.summary.completeness;
        let is_shown =
            self.summary.weak_score.is_some() || self.summary.tally.not_run > 0 && estimate.is_none();
        is_shown.then(|| format_bounds(weak_score_bounds))
    }

    /// What the score refers to, such as ` of the change`. Empty for the whole project.
    pub(super) fn describe_scope(&self) -> String {
        match (self.get_proper_shard(), &self.summary.since) {
            (Some(shard), _) => format!(" of shard {shard}"),
            (None, Some(_)) => " of the change".into(),
            (None, None) if self.summary.completeness.limited_by.is_empty() => String::new(),
            (None, None) => " of the selection".into(),
        }
    }

    /// Such as `Estimated mutation score of the change`.
    pub(super) fn format_score_name(&self) -> String {
        let name = match (self.summary.completeness.estimate, self.summary.tally.not_run) {
            (Some(_), _) => "Estimated mutation score",
            (None, 0) => "Mutation score",
            (None, _) => "Possible mutation score",
        };
        format!("{name}{}", self.describe_scope())
    }

    /// The counts, the bounds and the restrictions of a partial run, a sentence each.
    pub fn describe_partial_run(&self) -> Vec<String> {
        let (summary, tally) = (&self.summary, &self.summary.tally);
        let Completeness { limited_by, score_bounds, estimate, .. } = &summary.completeness;
        let mut sentences = Vec::new();
        if tally.not_run > 0 {
            let cause = if summary.interrupted { "The run was interrupted" } else { "This is a partial run" };
            sentences.push(format!(
                "{cause}: {} of {} not run, {} detected, {} undetected. The counts allow a score of {}.",
                tally.not_run,
                count(tally.total, "mutant"),
                tally.detected(),
                tally.undetected(),
                format_bounds(*score_bounds),
            ));
        } else if summary.interrupted {
            sentences.push("The run was interrupted after its last mutant.".into());
        }
        if let Some(Estimate { score, low, high, draws }) = estimate.filter(|it| it.low < it.high) {
            sentences.push(format!(
                "The score of {} is estimated from {}, with a 95% interval of {}.",
                percent(Some(score)),
                count(draws, "random draw"),
                format_bounds(Some(Bounds { low, high })),
            ));
        }
        if let Some(record) = &self.shard {
            let all_shards =
                Tally { not_run: tally.not_run + record.whole.saturating_sub(tally.total), ..*tally };
            sentences.push(format!(
                "This is shard {}, with {} of the run's {}. It allows a score of {} for all shards.",
                record.shard,
                tally.total,
                count(record.whole, "mutant"),
                format_score(&all_shards),
            ));
        }
        if !limited_by.is_empty() {
            sentences.push(format!(
                "The score is not the whole project's: it is limited by {}.",
                limited_by.join(" ")
            ));
        }
        sentences
    }

    /// The counts and the bounds under their names in `report.json`, for the formats that take custom properties.
    pub(super) fn describe_partial_run_as_json(&self) -> serde_json::Value {
        serde_json::json!({"counts": self.summary.tally, "scores": self.summary.completeness})
    }

    /// The sentences as one text, for the formats that have no notes. `None` for a complete run.
    pub(super) fn summarize_partial_run(&self) -> Option<String> {
        self.summary.completeness.partial.then(|| self.describe_partial_run().join(" "))
    }
}
