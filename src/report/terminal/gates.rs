//! Whether the gates passed, as the last lines of a run,
//! and the mutants that the baseline does not have.

use std::io::{self, Write};

use console::style;

use super::survivors::{change, group};
use crate::engine::Status;
use crate::report::explain::word;
use crate::report::model::Summary;
use crate::report::text::plain;
use crate::report::view::{Placed, View};

const MOST_ROWS: usize = 50;

pub fn new_mutants(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    let rows: Vec<_> =
        view.mutants().filter(|it| it.entry.is_new && it.entry.status != Status::NotRun).collect();
    let title = format!("{} new since the baseline", rows.len());
    let advice = "Add tests that detect them, or ignore those that no test can.";
    let row = |it: &Placed<'_>| format!("{}  ({})", change(it), word(it.entry.status));
    group(out, &title, advice, &rows, MOST_ROWS, row)
}

pub fn results(out: &mut dyn Write, summary: &Summary<'_>) -> io::Result<()> {
    for gate in &summary.gates {
        let heading = style(format!("Gate     {} {}", gate.gate, gate.word())).bold();
        writeln!(
            out,
            "{}: {}",
            if gate.passed { heading.green() } else { heading.red() },
            plain(&gate.finding)
        )?;
    }
    Ok(())
}
