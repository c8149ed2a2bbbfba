//! The conditions under which a run fails in CI: too low a score, and survivors that a baseline does not have.
//! A mutant without a verdict counts as undetected, so a gate passes only if it would whatever that verdict is.

use super::baseline::Baseline;
use super::model::{Gate, GateResult, Report};
use super::text::{count, percent};
use crate::analysis::Tally;
use crate::project::Codebase;

#[derive(Default)]
pub struct Gates {
    /// In percent.
    pub min_score: Option<f64>,
    pub baseline: Option<Baseline>,
}

impl Gates {
    /// Adds their results to the report, and marks its new mutants. `codebase` has its classes, if they are at hand.
    pub fn apply(&self, report: &mut Report<'_>, codebase: Option<&Codebase>) {
        let score = self.min_score.map(|least| min_score(&report.summary.tally, least));
        let news = self.baseline.as_ref().map(|baseline| check_new_mutants(baseline, report, codebase));
        report.summary.gates = score.into_iter().chain(news).collect();
    }
}

fn min_score(tally: &Tally, least: f64) -> GateResult {
    let unjudged = tally.error + tally.not_run;
    let Some(score) = Tally { survived: tally.survived + unjudged, not_run: 0, ..*tally }.score() else {
        return GateResult {
            gate: Gate::MinScore,
            passed: true,
            finding: "There is no mutant to score.".into(),
        };
    };
    // A float may hold an exact score as slightly less.
    let passed = score + 1e-9 >= least;
    let relation = if passed { "reaches" } else { "is below" };
    let proviso = match unjudged {
        0 => String::new(),
        _ => format!(", with {} without a verdict counted as undetected", count(unjudged, "mutant")),
    };
    let finding = format!("{} {relation} {least}%{proviso}.", percent(Some(score)));
    GateResult { gate: Gate::MinScore, passed, finding }
}

fn check_new_mutants(
    baseline: &Baseline,
    report: &mut Report<'_>,
    codebase: Option<&Codebase>,
) -> GateResult {
    let (new_indices, restrictions) = baseline.find_new_mutants(report, codebase);
    new_indices.iter().for_each(|&index| report.mutants[index].is_new = true);
    let undetected_count =
        new_indices.iter().filter(|&&index| report.mutants[index].status.is_undetected()).count();
    let mut finding = format!("{} since {}", count(undetected_count, "new undetected mutant"), baseline.name);
    if !restrictions.is_empty() {
        finding += &format!(", whose run was limited by {}", restrictions.join(" "));
    }
    if new_indices.len() > undetected_count {
        finding += &format!(", and {} without a verdict", new_indices.len() - undetected_count);
    }
    GateResult { gate: Gate::NoNewSurvivors, passed: new_indices.is_empty(), finding: finding + "." }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_passes_only_if_it_would_with_every_unjudged_mutant_undetected() {
        let passes = |tally: Tally, least| min_score(&tally, least).passed;
        let judged = Tally { killed: 57, survived: 40, uncovered: 3, equivalent: 9, ..Tally::default() };
        assert!(passes(judged, 57.0) && !passes(judged, 57.01));
        for unjudged in [Tally { error: 1, ..judged }, Tally { not_run: 1, ..judged }] {
            assert!(passes(unjudged, 56.0) && !passes(unjudged, 57.0));
        }
        assert!(!passes(Tally { not_run: 1, ..Tally::default() }, 1.0));
        assert!(passes(Tally { equivalent: 1, ..Tally::default() }, 100.0));
    }
}
