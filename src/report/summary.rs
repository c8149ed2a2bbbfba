//! The figures and remarks about a whole run
//! that the terminal, the page and the Markdown all give.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::explain::word;
use super::model::Report;
use super::text::count;
use crate::analysis::Tally;
use crate::engine::Status;

const MOST_NAMES: usize = 5;

/// Nested classes count towards the class around them.
pub fn by_class<'a>(report: &'a Report<'_>) -> BTreeMap<&'a str, Tally> {
    let mut classes: BTreeMap<&str, Tally> = BTreeMap::new();
    for entry in report.iter_scored_entries() {
        classes.entry(entry.mutant.outermost_class()).or_default().add(entry.status, entry.reason);
    }
    classes
}

/// By the number of undetected mutants.
pub fn weakest_first(classes: BTreeMap<&str, Tally>) -> Vec<(&str, Tally)> {
    let mut classes: Vec<_> = classes.into_iter().collect();
    classes.sort_by_key(|(_, tally)| Reverse(tally.undetected()));
    classes
}

/// The statuses that occur, each with its count.
pub fn statuses(tally: &Tally) -> impl Iterator<Item = (Status, usize)> {
    let all = [
        (Status::Killed, tally.killed),
        (Status::Timeout, tally.timeout),
        (Status::Crashed, tally.crashed),
        (Status::Survived, tally.survived),
        (Status::Uncovered, tally.uncovered),
        (Status::Equivalent, tally.equivalent),
        (Status::Error, tally.error),
        (Status::NotRun, tally.not_run),
    ];
    all.into_iter().filter(|&(_, number)| number > 0)
}

/// Such as "10 killed" and "2 survived".
pub fn counts(tally: &Tally) -> Vec<String> {
    statuses(tally).map(|(status, number)| format!("{number} {}", word(status))).collect()
}

/// All that qualifies the score, a sentence each.
pub fn notes(report: &Report<'_>) -> Vec<String> {
    let summary = &report.summary;
    let about = |tests: &[Cow<'_, str>], what: &str| {
        let names = tests[..tests.len().min(MOST_NAMES)].join(", ");
        let more = if tests.len() > MOST_NAMES { ", and more in report.json" } else { "" };
        (!tests.is_empty()).then(|| format!("{} {what}: {names}{more}", count(tests.len(), "test")))
    };
    let mut notes = report.describe_partial_run();
    notes.extend(summary.since.iter().map(ToString::to_string).chain(summary.notes.clone()));
    let reused = count(summary.reused, "verdict");
    notes.extend(
        (summary.reused > 0).then(|| format!("{reused} came from the cache. --no-cache judges anew.")),
    );
    notes.extend(about(&summary.failing_tests, "left out for failing unmutated"));
    notes.extend(about(&summary.flaky_tests, "gave different results for the same code"));
    notes
}
