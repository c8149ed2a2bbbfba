//! Joins the reports of a run's shards
//! into the one that a single run would have given.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::code::{self, Document};
use super::model::{Entry, FORMAT, Report, Summary, Test};
use super::shard_set::ShardReport;
use super::view::View;
use crate::project::Inputs;

pub struct Merged {
    pub report: Report<'static>,
    documents: Vec<Document>,
}

impl Merged {
    /// `shards` are as `read_shards` gives them.
    pub fn new(mut shards: Vec<ShardReport>, inputs: Inputs) -> Merged {
        // A shard runs only the tests of the modules that it needs, so the longest list keeps the most of their order.
        shards.sort_by_key(|it| Reverse(it.report.tests.len()));
        let mut suite = Suite::default();
        let (mut mutants, mut documents, mut summaries) = (Vec::new(), Vec::new(), Vec::new());
        for ShardReport { record, report, .. } in shards {
            let numbers: Vec<_> = report.tests.into_iter().map(|test| suite.number(test)).collect();
            for (mut entry, &position) in report.mutants.into_iter().zip(&record.positions) {
                entry.covered_by = entry.covered_by.iter().map_while(|it| numbers.get(it).copied()).collect();
                // The gates of a shard say nothing of the whole.
                mutants.push((position, Entry { is_new: false, ..entry }));
            }
            for mut document in record.code {
                document.sites.iter_mut().for_each(|site| site.mutant = record.positions[site.mutant]);
                documents.push(document);
            }
            summaries.push(report.summary);
        }
        mutants.sort_unstable_by_key(|&(position, _)| position);
        let mutants: Vec<Entry<'_>> = mutants.into_iter().map(|(_, entry)| entry).collect();
        let documents = code::join(documents, |at| &mutants[at].mutant);
        let mut summary = summaries.into_iter().reduce(add).expect("there is a shard");
        summary.tests = suite.tests.len();
        summary.gates.clear();
        let report = Report {
            format: FORMAT,
            summary,
            inputs,
            tests: suite.tests,
            mutants,
            search: None,
            shard: None,
        };
        Merged { report: report.with_summary_updated(), documents }
    }

    pub fn view(&self) -> View<'_> {
        View::of(&self.report, self.documents.clone())
    }
}

/// The tests of all shards, each once.
#[derive(Default)]
struct Suite {
    tests: Vec<Test<'static>>,
    numbers: HashMap<Cow<'static, str>, usize>,
}

impl Suite {
    fn number(&mut self, test: Test<'static>) -> usize {
        *self.numbers.entry(test.name.clone()).or_insert_with(|| {
            self.tests.push(test);
            self.tests.len() - 1
        })
    }
}

/// Shards run side by side: the wall times are those of the slowest, and the work adds up.
fn add<'a>(one: Summary<'a>, other: Summary<'a>) -> Summary<'a> {
    let (mut sum, other) = if one.timings.total < other.timings.total { (other, one) } else { (one, other) };
    sum.jobs += other.jobs;
    sum.test_runs += other.test_runs;
    sum.reused += other.reused;
    sum.interrupted |= other.interrupted;
    unite(&mut sum.failing_tests, other.failing_tests);
    unite(&mut sum.flaky_tests, other.flaky_tests);
    unite(&mut sum.notes, other.notes);
    sum.timings.warm_tests += other.timings.warm_tests;
    sum.timings.controls += other.timings.controls;
    sum.timings.runaways += other.timings.runaways;
    sum.timings.fresh_loaders += other.timings.fresh_loaders;
    sum.timings.fresh_jvms += other.timings.fresh_jvms;
    sum
}

fn unite<T: Eq + Hash>(all: &mut Vec<T>, mut more: Vec<T>) {
    let known: HashSet<_> = all.iter().collect();
    more.retain(|item| !known.contains(item));
    all.append(&mut more);
}
