//! Judges mutants: the baseline, the choice of tests, the verdicts and the pool of workers.
//! The fast engine gives the reference engine's verdicts, sooner.

mod baseline;
mod cache;
mod context;
mod holders;
mod instrument;
mod judge;
mod lab;
mod limits;
mod names;
mod outcome;
mod pool;
mod replay;
mod schedule;
mod session;
mod settings;
mod suite;
mod symptom;
mod trial;
mod venue;
mod worker;

use anyhow::Result;

pub use self::instrument::is_repeatable;
pub use self::lab::{Lab, Side};
pub use self::outcome::{Event, Judgement, Level, Observer, Outcome, Prospect, Reason, Status, Timings};
use self::pool::Pool;
pub use self::replay::{Naming, Replay, is_in_class, replay};
pub use self::session::Session;
pub use self::settings::{Interrupt, Mode, Patience, Settings};
use self::venue::Venue;
pub use self::worker::{Experiment, Play};
use crate::jvm::Scratch;
use crate::mutation::Mutant;
use crate::project::{ClasspathSnapshot, Module};

pub struct Engine<'a> {
    settings: &'a Settings,
    /// One for each module that has tests.
    venues: Vec<Venue<'a>>,
    snapshot: ClasspathSnapshot,
}

impl<'a> Engine<'a> {
    /// Returns at once, with the JVMs booting. The binary must call [`crate::jvm::helper_process`].
    /// A module comes after those that it depends on.
    pub fn start(modules: &'a [Module], settings: &'a Settings) -> Result<Engine<'a>> {
        let scratch = std::sync::Arc::new(Scratch::new()?);
        let tested = modules.iter().filter(|module| !module.test_candidates.is_empty());
        let pools: Vec<_> = tested.map(|module| (module, Pool::new(module, settings, &scratch))).collect();
        pools.first().map(|(_, pool)| pool.fill(settings.jobs)).transpose()?;
        let venues = pools.into_iter().map(|(module, pool)| Venue::new(module, pool, modules)).collect();
        Ok(Engine { settings, venues, snapshot: ClasspathSnapshot::of_modules(modules) })
    }

    /// Judges them all. No tests, and tests that fail unmutated, are a [`crate::failure::Failure::Tests`].
    pub fn judge(self, mutants: &'a [Mutant], observer: Observer<'a>) -> Result<Outcome> {
        self.snapshot.monitor(&self.settings.interrupt, || {
            let mut session = Session::new(self.venues, self.settings, mutants, observer);
            session.judge_all()?;
            Ok(session.outcome())
        })
    }

    /// Runs the baseline, and lets `search` choose what to judge. Whatever it leaves out is `not_run`.
    pub fn session<T>(
        self,
        mutants: &'a [Mutant],
        observer: Observer<'a>,
        search: impl FnOnce(&mut Session<'a>) -> Result<T>,
    ) -> Result<(T, Outcome)> {
        self.snapshot.monitor(&self.settings.interrupt, || {
            let mut session = Session::new(self.venues, self.settings, mutants, observer);
            session.run_baselines()?;
            Ok((search(&mut session)?, session.outcome()))
        })
    }
}
