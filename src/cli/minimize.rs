//! `jarwin minimize`: the fewest tests that detect what the whole suite does.
//! It reads the last run's kill matrix, and has one computed if there is none.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::to_value;

use super::judging::RunOptions;
use super::output::{print, print_json};
use super::results::{self, Ending, FormatsOption};
use super::run;
use super::subject::Subject;
use crate::analysis::Reduction;
use crate::engine::{Engine, Interrupt, Settings, Status};
use crate::failure::Failure;
use crate::ignore;
use crate::mutation::Set;
use crate::project::Request;
use crate::project::classpath::locate;
use crate::report::text::say;
use crate::report::{Minimized, Report, View, terminal};

pub const EXAMPLES: &str = "\
Examples:
  jarwin minimize                          the last run's tests; it judges again if that had no --matrix
  jarwin minimize --algorithm hgs --json   by one algorithm, for a script";

#[derive(clap::Args)]
pub struct Args {
    /// How to choose the tests [default: whichever keeps the fewest]
    #[arg(long, value_enum, value_name = "NAME", ignore_case = true)]
    algorithm: Option<Reduction>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    formats: FormatsOption,
    #[command(flatten)]
    options: RunOptions,
}

pub fn execute(args: &Args, interrupt: &Interrupt) -> Result<Ending> {
    let (options, out) = (&args.options, args.formats.folder(&args.options.out));
    let last = last_run(options)?;
    if last.as_ref().is_some_and(|last| last.shard.is_some()) {
        let path = out.report().display();
        bail!(Failure::Input(format!("{path} has the mutants of only one shard\nRun 'jarwin merge' first.")));
    }
    if let Some(last) = last.as_ref().filter(|it| it.summary.matrix && !it.summary.interrupted) {
        say(&format!("Taking the kill matrix from {}", out.report().display()));
        last.summary.notes.iter().for_each(|note| say(&format!("note: {note}")));
        return show(last, args);
    }
    let mut settings = Settings { matrix: true, ..options.settings(interrupt)? };
    out.check_ownership(settings.matrix)?;
    let subject = match &last {
        None => Subject::open(options, interrupt)?,
        Some(last) => {
            say(&format!(
                "{} has no whole kill matrix, so its mutants are judged again",
                out.report().display()
            ));
            settings.skip_failing_tests |= !last.summary.failing_tests.is_empty();
            out.check_writable()?;
            Subject::reopen(&last.inputs, interrupt)?
        }
    };
    let engine = Engine::start(subject.modules(), &settings)?;
    let mutants = subject.mutants()?;
    let left_out = last.as_ref().map(left_out).unwrap_or_default();
    let chosen: Vec<_> = mutants.iter().map(|it| !left_out.contains(&*it.id.to_string())).collect();
    let outcome = run::judge(engine, &mutants, &chosen)?;
    if outcome.interrupted {
        say("Interrupted before the kill matrix was whole. The last run's results are kept.");
        return Ok(Ending::Interrupted);
    }
    let report = results::report(&subject, &settings, &mutants, &outcome);
    // Each of the two is worth having if the other fails.
    let saved = out.save(&View::new(&report, &subject.sources, subject.codebase.classes()));
    show(&report, args).and_then(|ending| saved.map(|()| ending))
}

/// The run in `--out`, unless the options ask for other code, mutants or tests than it had.
pub fn last_run(options: &RunOptions) -> Result<Option<Report<'static>>> {
    let out = options.out.folder();
    if !out.report().exists() {
        return Ok(None);
    }
    let mut last = out.load()?;
    // The tests that suffice for a change say nothing of the suite.
    if last.summary.since.is_some() {
        return Ok(None);
    }
    let given = options.tests.add_to(options.project.request(&options.mutants)?)?;
    last.inputs.fill_missing_arguments(&given);
    Ok(adds_nothing(given, &last.inputs.request)?.then_some(last))
}

/// Whether each of the options is either left at its default, or as it was.
fn adds_nothing(given: Request, last: &Request) -> Result<bool> {
    let here = locate(Path::new("."), "the current folder")?;
    let given = Request { project: given.project.filter(|folder| *folder != here), ..given };
    let ignore_file = std::path::absolute(ignore::FILE_NAME)?;
    let blank = Request { ignore_file, operators: Set::Default.name().into(), ..Request::default() };
    let [given, blank, last] = [to_value(given)?, to_value(blank)?, to_value(last)?];
    let mut fields = given.as_object().into_iter().flatten();
    Ok(fields.all(|(name, value)| *value == blank[name] || *value == last[name]))
}

/// The ids of the mutants that a run did not mean to judge, such as those outside its sample.
fn left_out<'a>(run: &'a Report<'_>) -> HashSet<&'a str> {
    let unjudged = run.mutants.iter().filter(|it| it.status == Status::NotRun && !run.summary.interrupted);
    unjudged.map(|it| &*it.mutant.id).collect()
}

fn show(report: &Report<'_>, args: &Args) -> Result<Ending> {
    let found = Minimized::new(report, args.algorithm);
    if args.json { print_json(&found) } else { print(|out| terminal::minimized::write(out, &found)) }?;
    Ok(Ending::Finished)
}
