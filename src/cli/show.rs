//! `jarwin show`:
//! explains mutants of the last run.

use anyhow::Result;

use super::options::OutOption;
use super::output::print;
use super::replay::{ReplayOptions, replay};
use crate::engine::{Interrupt, Status};
use crate::project::Sources;
use crate::report::terminal::diagnostic::{self, Length};
use crate::report::text::{count, say};
use crate::report::{Report, View};

pub const EXAMPLES: &str = "\
Examples:
  jarwin show                        every survivor of the last run
  jarwin show 3fa9                   one mutant, by the start of its id
  jarwin show 3fa9 --replay          run its tests against it, with their output
  jarwin show 3fa9 --replay --debug  the same, once a debugger has attached to port 5005";

#[derive(clap::Args)]
pub struct Args {
    /// A mutant's id, or as much of its start as tells it from the others [default: every survivor]
    id: Option<String>,
    #[command(flatten)]
    replay: ReplayOptions,
    #[command(flatten)]
    out: OutOption,
}

pub fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let mut report = args.out.folder().load()?;
    let chosen =
        args.id.as_ref().map(|id| report.find(id)).transpose()?.map(|at| report.mutants[at].mutant.clone());
    if let Some(chosen) = &chosen {
        // Its neighbours help to find its place on the line.
        report.mutants.retain(|entry| entry.mutant.class == chosen.class);
    }
    let view = view(&report)?;
    let Some(chosen) = chosen.and_then(|chosen| view.mutants().find(|it| it.entry.mutant.id == chosen.id))
    else {
        let mut survivors = view.with_status(Status::Survived);
        print(|out| survivors.try_for_each(|it| diagnostic::write(out, &report, it, Length::Short)))?;
        say(&format!("\n{} survived the last run.", count(report.summary.tally.survived, "mutant")));
        report.describe_partial_run().iter().for_each(|sentence| say(&format!("note: {sentence}")));
        return Ok(());
    };
    print(|out| diagnostic::write(out, &report, chosen, Length::Long))?;
    if args.replay.is_wanted() {
        replay(&args.replay, &report, chosen.entry, interrupt)?;
    }
    Ok(())
}

/// Once the classes have changed, today's lines may not be those of the report, so none is shown.
fn view<'a>(report: &'a Report<'_>) -> Result<View<'a>> {
    Ok(match report.inputs.codebase() {
        Ok(codebase) => View::new(report, &Sources::new(&report.inputs.layouts)?, codebase.classes()),
        Err(error) => {
            say(&format!("note: the code is not shown: {error:#}"));
            View::new(report, &Sources::default(), [])
        }
    })
}
