//! `--since` of `run`, `evolve` and `list`:
//! keeps the mutants of a change, and the tests that can notice them.

use anyhow::Result;

use super::judging::RunOptions;
use super::subject::Subject;
use crate::change::{self, Focus};
use crate::engine::{Engine, Mode, Settings};
use crate::mutation::Mutant;
use crate::project::Module;
use crate::report::text::{count, say};

#[derive(clap::Args)]
#[command(next_help_heading = "Mutants")]
pub struct SinceOption {
    /// Only what has changed since a Git revision, such as origin/main, or since old jars or class folders (repeatable)
    #[arg(long = "since", value_name = "REF", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub names: Vec<String>,
}

impl SinceOption {
    /// The whole project, if the option was not given.
    pub fn open(&self, options: &RunOptions, settings: &Settings) -> Result<Subject> {
        let mut subject = Subject::open_since(options, &self.names, &settings.interrupt)?;
        let Some(focus) = subject.focus() else { return Ok(subject) };
        say(&focus.since.to_string());
        let (mut mutants, _) = subject.find_mutants()?;
        keep_reached(&mut mutants, focus, subject.modules(), settings)?;
        let tests = |modules: &[Module]| modules.iter().map(|it| it.test_candidates.len()).sum::<usize>();
        let all = tests(subject.modules());
        // The reference engine is what a doubtful verdict is checked against, so it keeps the whole suite.
        if settings.mode == Mode::Fast || mutants.is_empty() {
            change::keep_needed_tests(&mut subject.project.modules, &subject.codebase, &mutants);
        }
        if let (idle @ 1.., false) = (all - tests(subject.modules()), mutants.is_empty()) {
            let all = count(all, "test class");
            subject
                .project
                .notes
                .push(format!("{idle} of {all} could not notice these mutants, and did not start."));
        }
        Ok(subject.with_only(mutants))
    }
}

/// Runs the changed tests alone to see which mutants they reach.
fn keep_reached(
    mutants: &mut Vec<Mutant>,
    focus: &Focus,
    modules: &[Module],
    settings: &Settings,
) -> Result<()> {
    if mutants.iter().all(|mutant| focus.certain.holds(mutant)) {
        return Ok(());
    }
    let mut modules = modules.to_vec();
    for module in &mut modules {
        let changed = focus.tests.get(&module.name);
        module.keep_tests(|test| changed.is_some_and(|changed| changed.contains(test)));
    }
    say("Running the changed tests, to see what they reach");
    let settings =
        Settings { mode: Mode::Fast, jobs: 1, skip_failing_tests: true, cache: None, ..settings.clone() };
    let (prospects, outcome) =
        Engine::start(&modules, &settings)?.session(mutants, &|_| (), |it| Ok(it.prospects()))?;
    // A test that fails alone may get further after those that it needs.
    if outcome.failing.is_empty() && !outcome.interrupted {
        let mut is_reached = prospects.iter().map(|it| it.reaching > 0 || it.in_initialiser);
        mutants.retain(|mutant| is_reached.next() == Some(true) || focus.certain.holds(mutant));
    }
    Ok(())
}
