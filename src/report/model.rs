//! The report of a run, field for field as `report.json` holds it.
//! Test names are borrowed, since a kill matrix repeats each of them many times.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::partial::{Completeness, list_restrictions};
use super::pseudo::PseudoTested;
use super::record::MutantRecord;
use super::search::Search;
use super::shard::ShardRecord;
use super::test_set::TestSet;
use crate::analysis::Tally;
use crate::change::Since;
use crate::engine::{Judgement, Level, Mode, Outcome, Reason, Settings, Status};
use crate::failure::Failure;
use crate::project::Inputs;
use crate::search::{Estimate, Shard};

pub(super) const FORMAT: u32 = 1;

pub(super) fn known_format<'de, D: Deserializer<'de>>(json: D) -> Result<u32, D::Error> {
    match u32::deserialize(json)? {
        FORMAT => Ok(FORMAT),
        other => Err(D::Error::custom(format!("unknown format {other}"))),
    }
}

/// A field that format 1 did not have from the start needs `#[serde(default)]`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report<'a> {
    #[serde(deserialize_with = "known_format")]
    pub format: u32,
    pub summary: Summary<'a>,
    pub inputs: Inputs,
    /// In suite order.
    #[serde(default)]
    pub tests: Vec<Test<'a>>,
    pub mutants: Vec<Entry<'a>>,
    /// Only `evolve` has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<Search>,
    /// Only `run --shard` has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardRecord>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Test<'a> {
    /// As `class#method[case]`.
    pub name: Cow<'a, str>,
    /// Its time unmutated.
    pub seconds: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Summary<'a> {
    pub score: Option<f64>,
    pub weak_score: Option<f64>,
    #[serde(flatten)]
    pub completeness: Completeness,
    #[serde(flatten)]
    pub tally: Tally,
    pub engine: Mode,
    pub jobs: usize,
    /// Whether `killed_by` has every test that detects a mutant, and not only the first.
    #[serde(default)]
    pub matrix: bool,
    pub interrupted: bool,
    /// With one, the report has only the mutants of that change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Since>,
    pub tests: usize,
    pub test_runs: u64,
    /// How many verdicts come from the cache.
    #[serde(default)]
    pub reused: usize,
    pub failing_tests: Vec<Cow<'a, str>>,
    pub flaky_tests: Vec<Cow<'a, str>>,
    #[serde(default)]
    pub pseudo_tested: Vec<PseudoTested>,
    pub notes: Vec<String>,
    pub timings: Seconds,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gates: Vec<GateResult>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GateResult {
    pub gate: Gate,
    pub passed: bool,
    /// A sentence.
    pub finding: String,
}

/// It displays as its option.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gate {
    MinScore,
    NoNewSurvivors,
}

/// `engine::Timings`, and the time around the engine.
#[derive(Debug, Serialize, Deserialize)]
pub struct Seconds {
    pub total: f64,
    pub project: f64,
    pub jvm_start: f64,
    pub baseline: f64,
    pub judging: f64,
    pub warm_tests: f64,
    pub controls: f64,
    pub runaways: f64,
    pub fresh_loaders: f64,
    pub fresh_jvms: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry<'a> {
    #[serde(flatten)]
    pub mutant: MutantRecord,
    pub status: Status,
    pub killed_by: Vec<Cow<'a, str>>,
    pub level: Option<Level>,
    pub reason: Option<Reason>,
    pub covering_tests: usize,
    /// For a survivor, the tests that reach it.
    #[serde(default, skip_serializing_if = "TestSet::is_empty")]
    pub covered_by: TestSet,
    pub detail: Option<Cow<'a, str>>,
    /// Whether it misses the gate `--no-new-survivors`.
    #[serde(rename = "new", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
}

/// A run that has ended, with all that the engine does not know about it.
pub struct Run<'a> {
    pub inputs: Inputs,
    pub since: Option<Since>,
    pub settings: &'a Settings,
    /// One for each of the outcome's judgements.
    pub mutants: Vec<MutantRecord>,
    pub notes: &'a [String],
    /// The time to build and read the project.
    pub preparing: Duration,
    pub total: Duration,
}

impl<'a> Report<'a> {
    pub fn new(run: Run<'_>, outcome: &'a Outcome) -> Report<'a> {
        let names = |tests: &[usize]| tests.iter().map(|&test| Cow::from(&outcome.tests[test])).collect();
        let entry = |(mutant, judgement): (MutantRecord, &'a Judgement)| Entry {
            mutant,
            status: judgement.status,
            killed_by: names(&judgement.killed_by),
            level: judgement.level,
            reason: judgement.reason,
            covering_tests: judgement.covering_tests,
            covered_by: judgement.covered_by.iter().copied().collect(),
            detail: judgement.detail.as_ref().map(Cow::from),
            is_new: false,
        };
        let mut mutants: Vec<_> = run.mutants.into_iter().zip(&outcome.judgements).map(entry).collect();
        mutants
            .iter_mut()
            .filter(|it| !it.may_be_undetected())
            .for_each(|it| (it.mutant.fingerprint, it.mutant.structure) = (None, None));
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        let timings = outcome.timings;
        let summary = Summary {
            score: None,
            weak_score: None,
            completeness: Completeness::default(),
            tally: Tally::default(),
            engine: run.settings.mode,
            jobs: run.settings.jobs,
            matrix: run.settings.matrix,
            interrupted: outcome.interrupted,
            since: run.since,
            tests: outcome.tests.len(),
            test_runs: timings.test_runs,
            reused: outcome.judgements.iter().filter(|it| it.is_reused).count(),
            failing_tests: names(&outcome.failing),
            flaky_tests: names(&outcome.flaky),
            pseudo_tested: Vec::new(),
            notes: [run.notes, &outcome.notes].concat(),
            timings: Seconds {
                total: seconds(run.total),
                project: seconds(run.preparing),
                jvm_start: seconds(timings.jvm_start),
                baseline: seconds(timings.baseline),
                judging: seconds(timings.judging),
                warm_tests: seconds(timings.warm_tests),
                controls: seconds(timings.controls),
                runaways: seconds(timings.runaways),
                fresh_loaders: seconds(timings.fresh_loaders),
                fresh_jvms: seconds(timings.fresh_jvms),
            },
            gates: Vec::new(),
        };
        let test = |(name, time): (&'a String, &Duration)| Test {
            name: name.into(),
            seconds: time.as_micros() as f64 / 1e6,
        };
        let tests = outcome.tests.iter().zip(&outcome.test_times).map(test).collect();
        Report { format: FORMAT, summary, inputs: run.inputs, tests, mutants, search: None, shard: None }
            .with_summary_updated()
    }

    /// A search prefers survivors, so the score of all that it judged means nothing. The estimate takes its place.
    pub fn with_search(mut self, mut search: Search) -> Self {
        // What an interrupted baseline has not reached may well be covered.
        if self.summary.interrupted && search.judged.is_empty() {
            search.estimate = None;
        }
        self.search = Some(search);
        self.with_summary_updated()
    }

    pub fn with_shard(self, shard: Option<ShardRecord>) -> Self {
        Report { shard, ..self }.with_summary_updated()
    }

    /// `sample_size` is the value of `--sample`.
    pub fn with_sample(mut self, sample_size: Option<usize>) -> Self {
        self.summary.completeness.sample = sample_size;
        self.with_summary_updated()
    }

    /// Sets every field of the summary that follows from the verdicts and the options.
    pub(super) fn with_summary_updated(mut self) -> Self {
        self.summary.tally = self.mutants.iter().map(|entry| (entry.status, entry.reason)).collect();
        let tally: Tally = self.iter_scored_entries().map(|entry| (entry.status, entry.reason)).collect();
        let estimate = self.search.as_ref().map_or_else(|| self.estimate_from_sample(), |it| it.estimate);
        let limited_by =
            list_restrictions(&self.inputs, self.summary.since.as_ref(), self.get_proper_shard());
        let summary = &mut self.summary;
        summary.score = estimate.map(|it| it.score).or(tally.score());
        summary.weak_score = tally.weak_score().filter(|_| self.search.is_none());
        summary.completeness = Completeness {
            partial: tally.not_run > 0 || !limited_by.is_empty(),
            limited_by,
            score_bounds: tally.score_bounds(),
            weak_score_bounds: tally.weak_score_bounds(),
            sample: summary.completeness.sample,
            estimate,
        };
        // It takes all of a method's mutants to tell, and a shard has only some.
        let entries = self.mutants.iter().filter(|_| self.shard.is_none());
        summary.pseudo_tested = PseudoTested::among(entries.map(|it| (&it.mutant, it.status)));
        self
    }

    /// `None` for an interrupted sample, which is biased: kills finish before survivors do.
    fn estimate_from_sample(&self) -> Option<Estimate> {
        let Summary { tally, completeness, interrupted, .. } = &self.summary;
        let is_unsampled = |it: &&Entry<'_>| it.status == Status::NotRun && it.mutant.equivalent.is_none();
        let population = tally.scored() + self.mutants.iter().filter(is_unsampled).count();
        let is_uniform = completeness.sample.is_some() && !interrupted && tally.not_run > 0;
        is_uniform.then(|| Estimate::new(tally.detected(), tally.scored(), population, 0))?
    }

    /// All entries but the higher-order mutants of a search, whose score is of the first order.
    pub(super) fn iter_scored_entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.mutants.iter().filter(|entry| self.search.is_none() || entry.mutant.parts.is_empty())
    }

    /// `None` also for the only shard of a run.
    pub(super) fn get_proper_shard(&self) -> Option<Shard> {
        self.shard.as_ref().map(|record| record.shard).filter(|shard| shard.count > 1)
    }

    pub(super) fn has_higher_order_mutants(&self) -> bool {
        self.mutants.iter().any(|entry| !entry.mutant.parts.is_empty())
    }

    /// The index of the one mutant whose id starts like this.
    pub fn find(&self, start: &str) -> Result<usize, Failure> {
        const MOST_CHOICES: usize = 10;
        let start = start.trim().to_lowercase();
        let fitting =
            self.mutants.iter().enumerate().filter(|(_, entry)| entry.mutant.id.starts_with(&start));
        match &fitting.collect::<Vec<_>>()[..] {
            [(only, _)] if !start.is_empty() => Ok(*only),
            [] => Err(Failure::Input(format!(
                "the last run has no mutant {start}\nTake an id from its output or its report."
            ))),
            several => {
                let choice = |(_, Entry { mutant, .. }): &(_, &Entry<'_>)| {
                    format!("\n  {}  {}  {}", mutant.id, mutant.place(), mutant.description)
                };
                let choices: String = several.iter().take(MOST_CHOICES).map(choice).collect();
                Err(Failure::Input(format!(
                    "{} ids start with '{start}'. Give more of it:{choices}",
                    several.len()
                )))
            }
        }
    }

    pub fn test_names(&self, set: &TestSet) -> impl Iterator<Item = &str> {
        set.iter().map_while(|test| Some(&*self.tests.get(test)?.name))
    }
}

impl Entry<'_> {
    /// Whether it is undetected, or has no verdict.
    pub(super) fn may_be_undetected(&self) -> bool {
        !self.status.is_detected() && self.status != Status::Equivalent && self.mutant.equivalent.is_none()
    }
}

impl GateResult {
    pub(super) fn has_new_mutants(&self) -> bool {
        matches!(self.gate, Gate::NoNewSurvivors) && !self.passed
    }

    pub(super) fn word(&self) -> &'static str {
        if self.passed { "passed" } else { "missed" }
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Gate::MinScore => "--min-score",
            Gate::NoNewSurvivors => "--no-new-survivors",
        })
    }
}
