//! The score of each class and of the whole run,
//! with the notes that qualify it and where the time went.

use std::io::{self, Write};

use console::style;

use super::pseudo;
use crate::report::model::{Report, Summary};
use crate::report::partial::format_score;
use crate::report::summary::{self, by_class, counts, weakest_first};
use crate::report::text::{count, plain};

const MOST_CLASSES: usize = 30;
/// Shorter parts of a run, in seconds, are not worth a mention.
const NOTICEABLE: f64 = 0.05;

pub fn write(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    pseudo::write(out, &report.summary.pseudo_tested)?;
    // What a search has judged of a class says nothing of its score.
    if report.search.is_none() {
        classes(out, report)?;
    }
    notes(out, report)?;
    writeln!(out)?;
    if let Some(search) = &report.search {
        super::search::write_progress(out, search, report.summary.interrupted)?;
    }
    match report.search.as_ref().and_then(|search| search.estimate) {
        Some(estimate) => super::search::write_estimate(out, estimate, &report.describe_scope())?,
        None => score(out, report)?,
    }
    writeln!(out, "Mutants  {}{}", report.summary.tally.total, listed(&counts(&report.summary.tally)))?;
    time(out, &report.summary)
}

/// Of many classes, those with the most undetected mutants.
fn classes(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    let mut classes = weakest_first(by_class(report));
    classes.retain(|(_, tally)| tally.scored() > 0);
    let stronger = classes.split_off(classes.len().min(MOST_CLASSES)).len();
    classes.sort_by_key(|&(class, _)| class);
    let is_partial = report.summary.tally.not_run > 0;
    let format_row = |[score, detected, survived, uncovered, not_run, class]: [&str; 6]| match is_partial {
        true => format!("{score:>17}{detected:>10}{survived:>10}{uncovered:>11}{not_run:>9}  {class}"),
        false => format!("{score:>8}{detected:>10}{survived:>10}{uncovered:>11}  {class}"),
    };
    if !classes.is_empty() {
        let heading = format_row(["Score", "Detected", "Survived", "Uncovered", "Not run", "Class"]);
        writeln!(out, "\n{}", style(heading).bold())?;
    }
    for (class, tally) in classes {
        let [detected, survived, uncovered, not_run] =
            [tally.detected(), tally.survived, tally.uncovered, tally.not_run].map(|it| it.to_string());
        let (score, class) = (format_score(&tally), plain(class));
        writeln!(out, "{}", format_row([&score, &detected, &survived, &uncovered, &not_run, &class]))?;
    }
    if stronger > 0 {
        let remainder = format!("and {stronger} more, with no more undetected mutants than any of these");
        writeln!(out, "{}", format_row(["", "", "", "", "", &remainder]))?;
    }
    Ok(())
}

fn notes(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    let notes = summary::notes(report);
    if !notes.is_empty() {
        writeln!(out)?;
    }
    notes.iter().try_for_each(|note| writeln!(out, "{} {}", style("note:").bold(), plain(note)))
}

fn score(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    let tally = &report.summary.tally;
    let prefix = match (report.summary.completeness.estimate, tally.not_run) {
        (Some(_), _) => "estimated at ",
        (None, 0) => "",
        (None, _) => "unknown, from ",
    };
    let score = format!("Score    {prefix}{}{}", report.format_score(), report.describe_scope());
    write!(
        out,
        "{} ({} of {} detected",
        style(score).bold(),
        tally.detected(),
        tally.scored() + tally.not_run
    )?;
    if tally.not_run > 0 {
        write!(out, ", {} not run", tally.not_run)?;
    }
    let weak_score = report.format_weak_score().map(|score| format!(", weak score {score}"));
    writeln!(out, "){}", weak_score.unwrap_or_default())
}

fn time(out: &mut dyn Write, summary: &Summary<'_>) -> io::Result<()> {
    let parts = |parts: &[(f64, &str)]| -> Vec<String> {
        let noticeable = parts.iter().filter(|(seconds, _)| *seconds >= NOTICEABLE);
        noticeable.map(|(seconds, part)| format!("{part} {seconds:.1} s")).collect()
    };
    let time = &summary.timings;
    let wall = parts(&[
        (time.project, "project"),
        (time.jvm_start, "JVM start"),
        (time.baseline, "baseline"),
        (time.judging, "judging"),
    ]);
    let work = parts(&[
        (time.warm_tests, "warm tests"),
        (time.controls, "controls"),
        (time.runaways, "runaways"),
        (time.fresh_loaders, "fresh loaders"),
        (time.fresh_jvms, "fresh JVMs"),
    ]);
    writeln!(out, "Time     {:.1} s{}", time.total, listed(&wall))?;
    let (runs, jobs) = (count(summary.test_runs as usize, "test run"), count(summary.jobs, "job"));
    writeln!(out, "Work     {runs} in {jobs}{}", listed(&work))
}

fn listed(parts: &[String]) -> String {
    if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) }
}
