//! The documented interface for other programs: open a project, list its mutants, judge them.
//! It goes the way of `jarwin run`, with the same options, and has types of its own that change rarely.

mod options;
mod results;

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};

pub use self::options::Options;
pub use self::results::{Mutant, Results, Verdict};
use crate::cli::Subject;
use crate::engine::{Engine, Interrupt, Settings};
use crate::failure::Failure;
use crate::mutation;

static IS_INITIALISED: AtomicBool = AtomicBool::new(false);

/// Call this first in `main`, before reading arguments or printing anything.
///
/// Jarwin runs tests in worker processes, and each worker is the running binary again. In such a process this
/// does the worker's job and exits. In any other it returns at once.
pub fn init() {
    if let Some(code) = crate::jvm::helper_process() {
        std::process::exit((code != std::process::ExitCode::SUCCESS).into());
    }
    IS_INITIALISED.store(true, Ordering::Relaxed);
}

/// Compiled code with its tests, and the mutants that can be made of it.
pub struct Project {
    subject: Subject,
    settings: Settings,
    found: Vec<mutation::Mutant>,
    /// One for each of `found`.
    mutants: Vec<Mutant>,
}

impl Project {
    /// Reads the classes and finds their mutants. It runs no test, but has Maven or Gradle compile if there is a build.
    ///
    /// # Errors
    ///
    /// [`Failure::Input`] for a wrong option, a missing file or no JDK, and [`Failure::Tests`] if there are no tests.
    pub fn open(options: &Options) -> Result<Project> {
        let (parsed, interrupt) = (options.parse()?, Interrupt::default());
        let mut settings = parsed.settings(&interrupt)?;
        // By default it would lie among the reports, of which a library writes none.
        settings.cache.take_if(|_| !options.has("cache"));
        let subject = Subject::read(&parsed, &[], &interrupt)?;
        let (found, _) = subject.find_mutants()?;
        let mutants = found.iter().map(Mutant::of).collect();
        Ok(Project { subject, settings, found, mutants })
    }

    /// All mutants, in the order of classes, methods and instructions.
    pub fn mutants(&self) -> &[Mutant] {
        &self.mutants
    }

    /// Runs the tests against the mutants that `is_wanted` chooses. Each call starts its own JVMs, and ends them.
    ///
    /// # Errors
    ///
    /// [`Failure::Tests`] if tests fail unmutated, and [`Failure::Input`] if the JVM does not start or
    /// [`init`] was not called.
    pub fn judge(&self, mut is_wanted: impl FnMut(&Mutant) -> bool) -> Result<Results> {
        // Each worker would otherwise run the caller's `main`, and start workers of its own.
        if !IS_INITIALISED.load(Ordering::Relaxed) {
            bail!(Failure::Input(
                "this program cannot serve as a worker\nCall jarwin::init() first in main.".into()
            ));
        }
        let engine = Engine::start(self.subject.modules(), &self.settings)?;
        let wanted = self.mutants.iter().zip(&self.found).filter(|(mutant, _)| is_wanted(mutant));
        let (mutants, found): (Vec<_>, Vec<_>) =
            wanted.map(|(it, found)| (it.clone(), found.clone())).unzip();
        let outcome = engine.judge(&found, &|_| {})?;
        let unselected_count = self.mutants.len() - mutants.len();
        Ok(Results::new(mutants, outcome, &self.subject.project.notes, unselected_count))
    }
}
