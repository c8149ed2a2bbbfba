//! Mutants and verdicts as other programs see them.
//! The fields are those of the same names in `report.json`.

use crate::analysis::{Bounds, Tally};
use crate::engine::{Judgement, Outcome, Reason, Status};
use crate::mutation;

/// One small change to the compiled code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mutant {
    /// Short, and unchanged by edits to other methods. The command line gives it the same.
    pub id: String,
    /// The Maven artifact or Gradle project; `None` without a build.
    pub module: Option<String>,
    /// The binary name, such as `com.acme.Cart$Line`.
    pub class: String,
    /// Its method's name, such as `total` or `<init>`.
    pub method: String,
    /// Its method's descriptor, such as `(I)J`.
    pub descriptor: String,
    /// `None` without debug data.
    pub line: Option<u16>,
    /// The operator that made it, such as `boundary`.
    pub operator: &'static str,
    /// What changed, such as `` `a < b` became `a <= b` ``.
    pub description: String,
}

/// What the tests made of one mutant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The mutant that was judged.
    pub mutant: Mutant,
    /// Whether and how it was detected.
    pub status: Status,
    /// Tests as `class#method[case]`: the first to detect it, or all with the option `matrix`.
    pub killed_by: Vec<String>,
    /// Why it lives, if it does.
    pub reason: Option<Reason>,
    /// The test's failure, the JVM's last words, or why it could not be judged.
    pub detail: Option<String>,
}

/// The end of [`Project::judge`](crate::Project::judge).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Results {
    /// One for each chosen mutant, in their order.
    pub verdicts: Vec<Verdict>,
    /// The tests that were left out for failing unmutated.
    pub failing_tests: Vec<String>,
    /// The tests that gave different results for the same code.
    pub flaky_tests: Vec<String>,
    /// Things to know about the run, a sentence each.
    pub notes: Vec<String>,
    /// How many mutants of the project the filter rejected.
    pub unselected_count: usize,
}

impl Mutant {
    pub(super) fn of(mutant: &mutation::Mutant) -> Mutant {
        Mutant {
            id: mutant.id.to_string(),
            module: mutant.module.as_deref().map(str::to_owned),
            class: mutant.binary_name(),
            method: mutant.method.to_string(),
            descriptor: mutant.descriptor.to_string(),
            line: mutant.line,
            operator: mutant.operator.name,
            description: mutant.description.clone(),
        }
    }
}

impl Results {
    pub(super) fn new(
        mutants: Vec<Mutant>,
        outcome: Outcome,
        notes: &[String],
        unselected_count: usize,
    ) -> Results {
        let names = |tests: &[usize]| tests.iter().map(|&test| outcome.tests[test].clone()).collect();
        let verdict = |(mutant, judgement): (Mutant, Judgement)| Verdict {
            mutant,
            status: judgement.status,
            killed_by: names(&judgement.killed_by),
            reason: judgement.reason,
            detail: judgement.detail,
        };
        Results {
            verdicts: mutants.into_iter().zip(outcome.judgements).map(verdict).collect(),
            failing_tests: names(&outcome.failing),
            flaky_tests: names(&outcome.flaky),
            notes: [notes, &outcome.notes].concat(),
            unselected_count,
        }
    }

    /// Detected / (detected + undetected) among the chosen mutants, as a percentage.
    /// `None` if no mutant is either, or if any of them was not run.
    pub fn score(&self) -> Option<f64> {
        self.count_verdicts().score()
    }

    /// The range of the whole project's score, where each mutant that was not chosen or not run may be either.
    pub fn project_score_bounds(&self) -> Option<Bounds> {
        let tally = self.count_verdicts();
        Tally { not_run: tally.not_run + self.unselected_count, ..tally }.score_bounds()
    }

    fn count_verdicts(&self) -> Tally {
        self.verdicts.iter().map(|verdict| (verdict.status, verdict.reason)).collect()
    }
}
