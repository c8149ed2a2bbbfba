//! A summary in GitHub's Markdown, short enough for a comment on a pull request.
//! Users' text goes into code spans, where no markup, link or `@mention` takes effect.

use std::io::{self, Write};

use console::truncate_str;

use crate::report::code::Form;
use crate::report::explain::{advice, why};
use crate::report::partial::format_score;
use crate::report::summary::{by_class, counts, notes, weakest_first};
use crate::report::text::{count, plain};
use crate::report::view::{Placed, View};

// Together, these keep it under the 65,536 characters that a comment may have.
const MOST_SURVIVORS: usize = 25;
const MOST_CLASSES: usize = 20;
const MOST_NOTES: usize = 10;
const LONGEST_TEXT: usize = 300;

pub fn write(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    let summary = &view.report.summary;
    let tally = &summary.tally;
    writeln!(out, "## {}: {}\n", view.report.format_score_name(), view.report.format_score())?;
    let (detected, scored) = (tally.detected(), count(tally.scored() + tally.not_run, "mutant"));
    match tally.total {
        0 => writeln!(out, "There is no mutant to judge.")?,
        _ => {
            let qualifier = if tally.not_run > 0 { "at least " } else { "" };
            writeln!(
                out,
                "The tests detect {qualifier}{detected} of {scored}. In all: {}.",
                counts(tally).join(", ")
            )?
        }
    }
    for gate in &summary.gates {
        writeln!(out, "\n**`{}` {}**: {}", gate.gate, gate.word(), code(&gate.finding))?;
    }
    for note in notes(view.report).iter().take(MOST_NOTES) {
        writeln!(out, "\n> Note: {}", code(note))?;
    }
    classes(out, view)?;
    if tally.survived > 0 {
        writeln!(out, "\n### Survivors")?;
    }
    view.survivors().into_iter().take(MOST_SURVIVORS).try_for_each(|it| survivor(out, it))?;
    more(out, tally.survived, MOST_SURVIVORS)
}

fn classes(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    let mut classes = weakest_first(by_class(view.report));
    classes.retain(|(_, tally)| tally.detected() < tally.scored());
    if !classes.is_empty() {
        writeln!(out, "\n| Class | Score | Survived | Uncovered |\n|---|--:|--:|--:|")?;
    }
    for (class, tally) in classes.iter().take(MOST_CLASSES) {
        // A bar ends a cell even within a code span.
        let class = code(class).replace('|', "\\|");
        writeln!(out, "| {class} | {} | {} | {} |", format_score(tally), tally.survived, tally.uncovered)?;
    }
    more(out, classes.len(), MOST_CLASSES)
}

fn survivor(out: &mut dyn Write, Placed { entry, document, site }: Placed<'_>) -> io::Result<()> {
    let mutant = &entry.mutant;
    writeln!(
        out,
        "\n- {}**{}**: {} ({})",
        if entry.is_new { "New: " } else { "" },
        code(&mutant.place()),
        prose(&mutant.description),
        code(&mutant.id)
    )?;
    if document.form == Form::Source {
        writeln!(out, "  - Line: {}", code(document.lines[site.line].trim()))?;
    }
    writeln!(out, "  - Why: {}.", why(entry.status, entry.reason))?;
    writeln!(out, "  - {}", prose(&advice(entry).unwrap_or_default()))
}

fn more(out: &mut dyn Write, all: usize, shown: usize) -> io::Result<()> {
    if all > shown { writeln!(out, "\nAnd {} more in `index.html`.", all - shown) } else { Ok(()) }
}

/// A sentence of ours with code between backticks. If that code has backticks too, all of it is code.
fn prose(sentence: &str) -> String {
    let is_ours = |words: &str| words.chars().all(|c| c.is_alphanumeric() || " ,.:;'-".contains(c));
    let parts: Vec<_> = sentence.split('`').collect();
    let is_paired = parts.len() % 2 == 1 && !sentence.contains("``");
    if !is_paired || !parts.iter().step_by(2).all(|words| is_ours(words)) || sentence.len() > LONGEST_TEXT {
        return code(sentence);
    }
    plain(sentence)
}

fn code(text: &str) -> String {
    let text = plain(text);
    let text = truncate_str(&text, LONGEST_TEXT, "...");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_cannot_end_its_own_span() {
        assert_eq!(prose("`a < b` became `a <= b`"), "`a < b` became `a <= b`");
        assert_eq!(prose("`\"`<b>`\"` became `x`"), "`` `\"`<b>`\"` became `x` ``");
        assert_eq!(code("a``b\n@c"), "``` a``b\\n@c ```");
    }
}
