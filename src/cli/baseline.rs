//! `jarwin baseline`:
//! evaluates the mutants as `run` does, and writes the undetected ones to the baseline file.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::gate_input::BaselineFileOption;
use super::judging::RunOptions;
use super::minimize::last_run;
use super::output::print;
use super::results::{self, Ending, FormatsOption};
use super::run;
use super::since::SinceOption;
use crate::directory_lock::DirectoryLock;
use crate::engine::{Engine, Interrupt};
use crate::failure::Failure;
use crate::project::{Codebase, has_build};
use crate::report::text::{count, plain, say};
use crate::report::{BaselineFile, Report, UpdateMode, View, load_report, report_in, write_file};

pub const EXAMPLES: &str = "\
Examples:
  jarwin baseline                            accept today's survivors; then commit jarwin-baseline.txt
  jarwin baseline --prune                    remove the entries that tests now detect, and add none
  jarwin baseline --from-report jarwin-out   take the verdicts of the last run, or of 'jarwin merge'";

#[derive(clap::Args)]
pub struct Args {
    /// Only remove the entries of mutants that are detected, ignored or gone
    #[arg(long)]
    prune: bool,
    /// Run nothing, and take the verdicts from this report.json or its directory
    #[arg(long, value_name = "REPORT")]
    from_report: Option<PathBuf>,
    #[command(flatten)]
    file: BaselineFileOption,
    #[command(flatten)]
    formats: FormatsOption,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    since: SinceOption,
}

pub fn execute(args: &Args, interrupt: &Interrupt) -> Result<Ending> {
    let (options, output_directory) = (&args.options, args.formats.folder(&args.options.out));
    let path = args.file.get_path(options.project.get_path());
    if args.prune && !path.exists() {
        bail!(Failure::Input(format!(
            "--prune: {} does not exist\nWrite it with 'jarwin baseline'.",
            path.display()
        )));
    }
    BaselineFile::read(&path)?;
    if let Some(report_path) = &args.from_report {
        let report =
            load_report(&report_in(report_path), "--from-report takes the --out directory of a run.")?;
        return update_file(args, &path, &report, report.inputs.codebase().ok().as_ref());
    }
    let project = options.project.request(&options.mutants)?.project;
    // With neither a build nor `--classes`, only the last run can tell which code is meant.
    if project.is_some_and(|project| !has_build(&project))
        && args.since.names.is_empty()
        && let Some(report) = last_run(options)?
    {
        say(&format!("Taking the verdicts from {}", output_directory.report().display()));
        return update_file(args, &path, &report, Some(&report.inputs.codebase()?));
    }
    let settings = options.settings(interrupt)?;
    output_directory.check_ownership(settings.matrix)?;
    let subject = args.since.open(options, &settings)?;
    let engine = Engine::start(subject.modules(), &settings)?;
    let mutants = subject.mutants()?;
    let outcome = run::judge(engine, &mutants, &vec![true; mutants.len()])?;
    if outcome.interrupted {
        say(&format!("Interrupted before every verdict was known. {} is unchanged.", path.display()));
        return Ok(Ending::Interrupted);
    }
    let report = results::report(&subject, &settings, &mutants, &outcome);
    output_directory.save(&View::new(&report, &subject.sources, subject.codebase.classes()))?;
    update_file(args, &path, &report, Some(&subject.codebase))
}

fn update_file(args: &Args, path: &Path, report: &Report<'_>, codebase: Option<&Codebase>) -> Result<Ending> {
    let mode = if args.prune { UpdateMode::RemoveOnly } else { UpdateMode::AddAndRemove };
    let lock = DirectoryLock::acquire_for_file(path)?;
    let mut file = BaselineFile::read(path)?;
    let counts = file.update(report, codebase, mode)?;
    write_file(path, file.to_text().as_bytes())?;
    drop(lock);

    let path = plain(&path.display().to_string());
    let not_run_count = report.summary.tally.not_run;
    print(|out| {
        let total = count(counts.total, "mutant");
        writeln!(out, "Baseline {path} has {total}: {} added, {} removed", counts.added, counts.removed)?;
        if counts.unevaluated > 0 {
            writeln!(out, "Kept     {} that this run did not evaluate", count(counts.unevaluated, "mutant"))?;
        }
        if counts.not_added > 0 {
            writeln!(
                out,
                "New      {}, which --prune does not add",
                count(counts.not_added, "undetected mutant")
            )?;
        }
        if not_run_count > 0 {
            writeln!(
                out,
                "Missing  Any survivors among the report's {} not run",
                count(not_run_count, "mutant")
            )?;
        }
        writeln!(out, "Next     Commit it, and check changes with: jarwin run --no-new-survivors {path}")
    })?;
    Ok(Ending::Finished)
}
