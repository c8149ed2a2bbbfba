//! What a search found besides survivors,
//! and how far it got, with the score that it estimates.

use std::collections::HashSet;
use std::io::{self, Write};

use console::style;

use super::survivors::{change, group};
use crate::analysis::Bounds;
use crate::mutation::MutantId;
use crate::report::search::Search;
use crate::report::text::{count, format_bounds, percent, plain};
use crate::report::view::{Placed, View};
use crate::search::{Estimate, Stop};

const MOST_ROWS: usize = 20;

pub fn finds(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    let Some(search) = &view.report.search else { return Ok(()) };
    let groups: [(&[MutantId], &str, &str); 4] = [
        (
            search.hard_to_kill.as_deref().unwrap_or_default(),
            "hard to kill: one test notices, and it notices no other mutant that was judged",
            "Keep that test: nothing else guards this code.",
        ),
        (
            &search.masked,
            "masked: the tests notice each change alone, but not the changes together",
            "Unless they cancel out, add a test that checks the step between them.",
        ),
        (
            &search.strongly_subsuming,
            "strongly subsuming: each test that kills one kills all of its parts",
            "One of these can stand in for its parts.",
        ),
        (
            &search.subsuming,
            "subsuming: fewer tests kill one than kill its parts",
            "The changes partly hide each other, as subtle faults do.",
        ),
    ];
    let row = |placed: &Placed<'_>| match &placed.entry.killed_by[..] {
        [] => change(placed),
        [test] => format!("{}  (killed by {})", change(placed), plain(test)),
        tests => format!("{}  (killed by {} tests)", change(placed), tests.len()),
    };
    for (ids, meaning, advice) in groups {
        let ids: HashSet<_> = ids.iter().map(MutantId::to_string).collect();
        let mut rows: Vec<_> = view.mutants().filter(|it| ids.contains(&it.entry.mutant.id)).collect();
        rows.sort_by_key(|it| it.entry.killed_by.len());
        group(out, &format!("{} {meaning}", rows.len()), advice, &rows, MOST_ROWS, row)?;
    }
    Ok(())
}

pub fn write_progress(out: &mut dyn Write, search: &Search, interrupted: bool) -> io::Result<()> {
    let ending = match search.stopped {
        Stop::Budget => "the budget was spent",
        Stop::CutShort if interrupted => "it was interrupted",
        Stop::CutShort => "time was up",
        Stop::Exhausted => "no new mutant came up",
        Stop::Generations => "it reached --generations",
        Stop::Stall => "it reached --stall",
        Stop::Enough => "it had found --enough",
    };
    let (survivors, judged) =
        (count(search.survivors.len(), "survivor"), count(search.judged.len(), "mutant"));
    writeln!(
        out,
        "Search   {survivors} among {judged} in {}, until {ending}",
        count(search.generations, "generation")
    )?;
    curve(out, search)
}

/// In place of the line with a run's score. `scope` is what the score refers to.
pub fn write_estimate(out: &mut dyn Write, estimate: Estimate, scope: &str) -> io::Result<()> {
    let Estimate { score, low, high, draws } = estimate;
    let score = percent(Some(score));
    if low == high {
        return writeln!(out, "{} (exact)", style(format!("Score    {score}{scope}")).bold());
    }
    let (interval, draws) = (format_bounds(Some(Bounds { low, high })), count(draws, "random draw"));
    let heading = style(format!("Score    estimated at {score}{scope}")).bold();
    writeln!(out, "{heading} (95% interval {interval}, from {draws})")
}

/// A few points of it, evenly spread.
fn curve(out: &mut dyn Write, search: &Search) -> io::Result<()> {
    const POINTS: usize = 5;
    let last = search.curve.len().saturating_sub(1);
    if last < POINTS {
        return Ok(());
    }
    let points = (1..=POINTS).map(|step| search.curve[step * last / POINTS]);
    let points: Vec<_> = points.map(|it| format!("{} of {}", it.survivors, it.judged)).collect();
    writeln!(out, "Curve    {}", points.join(", "))
}
