//! Annotations for GitHub Actions, as workflow commands on standard output:
//! an error for what misses a gate, a warning for a survivor and a notice for an uncovered mutant.

use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use crate::engine::Status;
use crate::platform::real_path;
use crate::report::code::Form;
use crate::report::explain::{advice, why, word};
use crate::report::text::plain;
use crate::report::view::{Placed, View};

/// GitHub shows no more of each level for one step.
const MOST_OF_A_LEVEL: usize = 10;

/// `workspace` is canonical.
pub fn write(out: &mut dyn Write, view: &View<'_>, workspace: Option<&Path>) -> io::Result<()> {
    let missed: Vec<_> = view.report.summary.gates.iter().filter(|it| !it.passed).collect();
    for gate in &missed {
        command(out, "error", &[("title", format!("Jarwin: {} missed", gate.gate))], &gate.finding)?;
    }
    let mut annotate = |level, status, is_new, room: &mut usize| {
        let mutants = view.with_status(status).filter(|it| it.entry.is_new == is_new).take(*room);
        mutants.inspect(|_| *room -= 1).try_for_each(|it| annotation(out, level, it, workspace))
    };
    let mut errors = MOST_OF_A_LEVEL - missed.len();
    for status in [Status::Survived, Status::Uncovered, Status::Error] {
        annotate("error", status, true, &mut errors)?;
    }
    // The merged report has the rest.
    if view.report.shard.is_none() {
        annotate("warning", Status::Survived, false, &mut { MOST_OF_A_LEVEL })?;
        let partial_run = view.report.summarize_partial_run();
        let mut notices = MOST_OF_A_LEVEL - usize::from(partial_run.is_some());
        annotate("notice", Status::Uncovered, false, &mut notices)?;
        if let Some(text) = partial_run {
            command(out, "notice", &[("title", "Jarwin: partial run".into())], &text)?;
        }
    }
    Ok(())
}

fn annotation(
    out: &mut dyn Write,
    level: &str,
    placed: Placed<'_>,
    workspace: Option<&Path>,
) -> io::Result<()> {
    let Placed { entry, document, site } = placed;
    let mutant = &entry.mutant;
    let in_workspace = || {
        let file = real_path(Path::new(&document.local_path)).ok()?;
        Some(file.strip_prefix(workspace?).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/"))
    };
    let file = match document.form {
        Form::Source => in_workspace().unwrap_or_else(|| document.shared_path.clone()),
        Form::Bytecode => mutant.source_path(),
    };
    let mut properties = vec![("file", file)];
    if let Some(line) = mutant.line.filter(|&line| line > 0) {
        properties.extend(["line", "endLine"].map(|name| (name, line.to_string())));
    }
    if document.form == Form::Source {
        let columns = document.columns(site);
        properties.push(("col", (columns.start + 1).to_string()));
        properties.push(("endColumn", columns.end.max(columns.start + 1).to_string()));
    }
    let age = if entry.is_new { "New mutant" } else { "Mutant" };
    properties.push(("title", format!("{age} {} ({})", mutant.id, word(entry.status))));
    let (why, advice) = (why(entry.status, entry.reason), advice(entry).unwrap_or_default());
    command(out, level, &properties, format!("{}, and {why}. {advice}", mutant.description).trim_end())
}

/// The runner decodes `%25`, `%0D` and `%0A`, and in properties `%3A` and `%2C` too. `plain` leaves no line break.
fn command(out: &mut dyn Write, level: &str, properties: &[(&str, String)], message: &str) -> io::Result<()> {
    let data = |text: &str| plain(text).replace('%', "%25");
    let property = |(name, value): &(&str, String)| {
        format!("{name}={}", data(value).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties: Vec<_> = properties.iter().map(property).collect();
    writeln!(out, "::{level} {}::{}", properties.join(","), data(message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_its_property_or_its_command() {
        let mut out = Vec::new();
        command(&mut out, "warning", &[("file", "a,line=1::b%2C\n".into())], "a % b::c,\r\n::error::%0A")
            .unwrap();
        assert_eq!(
            String::from_utf8(out).unwrap(),
            "::warning file=a%2Cline=1%3A%3Ab%252C\\n::a %25 b::c,\\r\\n::error::%250A\n"
        );
    }
}
