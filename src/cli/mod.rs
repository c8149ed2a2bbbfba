//! The command line, and the exit codes that scripts depend on.
//! One file per command.

mod amplify;
mod baseline;
mod completions;
mod config;
mod coupling;
mod evolve;
mod export;
mod gate_input;
mod ignore;
mod judging;
mod list;
mod merge;
mod minimize;
mod operators;
mod options;
mod order;
mod output;
mod recall;
mod replay;
mod results;
mod run;
mod scope;
mod shard;
mod show;
mod signals;
mod since;
mod subject;
mod unmatched;

use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub(crate) use self::judging::RunOptions;
use self::results::Ending;
pub(crate) use self::subject::Subject;
use crate::engine::Interrupt;
use crate::failure::Failure;
use crate::project::RebuildDetected;
use crate::report::text::say;
use crate::resource_limits::{OPEN_FILE_LIMIT_REMEDY, check_open_file_limit, mentions_open_file_limit};

const EXAMPLES: &str = "\
Examples:
  jarwin run                          the Maven or Gradle project in this folder
  jarwin run --include 'com.acme.*'   only some of its classes
  jarwin run --since origin/main      only what this branch has changed
  jarwin run --classes app.jar --tests app-tests.jar --classpath 'lib/*'";

const LIST_EXAMPLES: &str = "\
Examples:
  jarwin list --include '*.Invoice'      the mutants of one class
  jarwin list --classes app.jar --json   those of a jar, for a script";
const OPERATORS_EXAMPLES: &str = "\
Examples:
  jarwin operators          each word that --operators takes
  jarwin operators --json   the same, for a script";
const EXPORT_EXAMPLES: &str = "\
Examples:
  jarwin export 3fa9c27b01de --to mutant   then put that folder first on a classpath, or read it with javap";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge every mutant, and show those that the tests miss
    #[command(after_help = EXAMPLES)]
    Run(Box<run::Args>),
    /// Search for survivors within a budget, and estimate the score
    #[command(after_help = evolve::EXAMPLES)]
    Evolve(Box<evolve::Args>),
    /// Write new tests that kill the survivors
    #[command(after_help = amplify::EXAMPLES)]
    Amplify(Box<amplify::Args>),
    /// Join the results of a run's shards
    #[command(after_help = merge::EXAMPLES)]
    Merge(merge::Args),
    /// Write the undetected mutants to a file, for --no-new-survivors to accept
    #[command(after_help = baseline::EXAMPLES)]
    Baseline(Box<baseline::Args>),
    /// Explain a mutant of the last run, or run its tests again
    #[command(after_help = show::EXAMPLES)]
    Show(show::Args),
    /// Leave mutants that no test can kill out of the score
    #[command(after_help = ignore::EXAMPLES)]
    Ignore(ignore::Args),
    /// Show the mutants without running anything
    #[command(after_help = LIST_EXAMPLES)]
    List(Box<list::Args>),
    /// Show the mutation operators
    #[command(after_help = OPERATORS_EXAMPLES)]
    Operators(operators::Args),
    /// Write the mutated class files of mutants from the last run
    #[command(after_help = EXPORT_EXAMPLES)]
    Export(export::Args),
    /// Print a script that has a shell complete commands and options
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::Args),
    /// Choose the fewest tests that detect what the whole suite does
    #[command(after_help = minimize::EXAMPLES)]
    Minimize(Box<minimize::Args>),
    /// Measure whether tests that detect single faults also detect pairs of them
    #[command(after_help = coupling::EXAMPLES)]
    Coupling(Box<coupling::Args>),
}

#[derive(Clone, Copy)]
enum Exit {
    Done = 0,
    GateMissed = 1,
    BadInput = 2,
    BadTests = 3,
    Internal = 4,
    Interrupted = 130,
}

impl From<Ending> for Exit {
    fn from(ending: Ending) -> Exit {
        match ending {
            Ending::Finished => Exit::Done,
            Ending::GateMissed => Exit::GateMissed,
            Ending::Interrupted => Exit::Interrupted,
        }
    }
}

pub fn main() -> ExitCode {
    if let Some(code) = crate::jvm::helper_process() {
        return code;
    }
    let interrupt = Interrupt::default();
    // The panic hook has already said what happened.
    let exit = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| execute(&interrupt))) {
        Ok(Ok(exit)) => exit,
        // Whatever failed, it was most likely ended by the same signal.
        Ok(Err(error)) if interrupt.load(Ordering::Relaxed) && !error.is::<RebuildDetected>() => {
            say(&format!("Interrupted, with no report written: {}", error.root_cause()));
            Exit::Interrupted
        }
        Ok(Err(error)) => explain(&error),
        Err(_) => Exit::Internal,
    };
    ExitCode::from(exit as u8)
}

fn definition() -> clap::Command {
    Cli::command().mut_subcommands(config::with_options)
}

fn execute(interrupt: &Interrupt) -> Result<Exit> {
    let matches = config::parse(definition(), std::env::args_os().collect())?;
    match Cli::from_arg_matches(&matches)?.command {
        Command::Run(args) => return judging(interrupt, || run::execute(&args, interrupt)),
        Command::Evolve(args) => return judging(interrupt, || evolve::execute(&args, interrupt)),
        Command::Amplify(args) => return judging(interrupt, || amplify::execute(&args, interrupt)),
        Command::Baseline(args) => return judging(interrupt, || baseline::execute(&args, interrupt)),
        Command::Merge(args) => return merge::execute(&args).map(Exit::from),
        Command::Show(args) => {
            signals::watch(interrupt, Exit::Interrupted as i32)?;
            show::execute(&args, interrupt)?;
        }
        Command::Ignore(args) => ignore::execute(&args)?,
        Command::List(args) => list::execute(&args)?,
        Command::Operators(args) => operators::execute(&args)?,
        Command::Export(args) => export::execute(&args)?,
        Command::Completions(args) => completions::execute(&args, definition())?,
        Command::Minimize(args) => return judging(interrupt, || minimize::execute(&args, interrupt)),
        Command::Coupling(args) => return judging(interrupt, || coupling::execute(&args, interrupt)),
    }
    Ok(Exit::Done)
}

/// Runs a command that a signal ends early.
fn judging(interrupt: &Interrupt, command: impl FnOnce() -> Result<Ending>) -> Result<Exit> {
    check_open_file_limit()?;
    signals::watch(interrupt, Exit::Interrupted as i32)?;
    command().map(Exit::from)
}

fn explain(error: &anyhow::Error) -> Exit {
    let message = format!("error: {error:#}");
    // The other lines of such an error give a remedy for another cause.
    if let Some(cause) = message.lines().find(|line| mentions_open_file_limit(line)) {
        say(&format!("error: {}\n{OPEN_FILE_LIMIT_REMEDY}", cause.trim_start_matches("error: ")));
        return Exit::BadInput;
    }
    say(&message);
    // `downcast_ref` also finds a failure that was added as context, which `chain` hides.
    match error.downcast_ref().or_else(|| error.chain().find_map(|cause| cause.downcast_ref())) {
        Some(Failure::Input(_)) => Exit::BadInput,
        Some(Failure::Tests(_)) => Exit::BadTests,
        None => {
            say("This is a failure of Jarwin itself. Please report it, with the command and this message.");
            Exit::Internal
        }
    }
}
