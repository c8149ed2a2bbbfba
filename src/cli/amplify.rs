//! `jarwin amplify`:
//! judges the mutants as `run` does, and then writes tests that kill the survivors.

use anyhow::Result;

use super::judging::RunOptions;
use super::output::print;
use super::results::{self, Ending, FormatsOption};
use super::run;
use super::subject::Subject;
use crate::amplify::{self, Javac, Plan, Task};
use crate::engine::{Engine, Interrupt};
use crate::mutation::MutantId;
use crate::project::ClasspathSnapshot;
use crate::report::text::say;
use crate::report::{Amplification, AmplifiedFiles, AmplifyProgress, View};

pub const EXAMPLES: &str = "\
Examples:
  jarwin amplify                                        a minute of search, for all survivors
  jarwin amplify --include 'com.acme.Cart' --budget 10s for those of one class
  jarwin amplify --target-score 90 --budget 10m         until the score would be 90%";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    plan: Plan,
    /// Stop once the new tests bring the mutation score to this
    #[arg(long, value_name = "PERCENT", value_parser = results::percentage)]
    target_score: Option<f64>,
    /// Write tests only for these mutants, and leave the last run's report as it is
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    only: Vec<MutantId>,
    #[command(flatten)]
    formats: FormatsOption,
}

pub fn execute(args: &Args, interrupt: &Interrupt) -> Result<Ending> {
    let Args { options, plan, target_score, only, formats } = args;
    let settings = options.settings(interrupt)?;
    let out = formats.folder(&options.out);
    let amplified_files = AmplifiedFiles(out.path());
    amplified_files.check_summary()?;
    if only.is_empty() {
        out.check_ownership(settings.matrix)?;
        let request = options.project.request(&options.mutants)?;
        // Which classes exist is known only after the build, which a refusal should not have to wait for.
        if request.project.is_some()
            && [request.modules, request.include, request.exclude].concat().is_empty()
        {
            amplified_files.check_reserved_names()?;
        }
    }
    let subject = Subject::open(options, interrupt)?;
    let modules = subject.modules();
    modules.iter().try_for_each(|module| Javac::of(&module.jdk).map(drop))?;
    let mutants = subject.mutants()?;
    let chosen = if only.is_empty() { vec![true; mutants.len()] } else { run::named(&mutants, only)? };
    let chosen_mutants =
        mutants.iter().zip(&chosen).filter_map(|(mutant, &is_chosen)| is_chosen.then_some(mutant));
    amplified_files.check_sources(modules, chosen_mutants)?;
    let outcome = run::judge(Engine::start(modules, &settings)?, &mutants, &chosen)?;
    if outcome.interrupted {
        say("Interrupted before the survivors were known. The last run's results are kept.");
        return Ok(Ending::Interrupted);
    }
    let report = results::report(&subject, &settings, &mutants, &outcome);
    if only.is_empty() {
        out.save(&View::new(&report, &subject.sources, subject.codebase.classes()))?;
    }

    let progress = AmplifyProgress::start();
    let seed = options.judging.seed.unwrap_or_default();
    let observer = &|event| progress.show(event);
    let task = Task {
        modules,
        mutants: &mutants,
        outcome: &outcome,
        settings: &settings,
        plan,
        target_score: *target_score,
        seed,
        observer,
    };
    let amplified = ClasspathSnapshot::of_modules(modules).monitor(interrupt, || amplify::amplify(&task))?;
    let result = Amplification::new(&amplified, plan.search, report.summary.tally, modules.len());
    result.save(out.path())?;
    print(|stdout| result.show(stdout, out.path()))?;
    Ok(if amplified.interrupted { Ending::Interrupted } else { Ending::Finished })
}
