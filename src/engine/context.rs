//! What all the threads that work with one module's tests share,
//! and the reasons for which they stop short.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::cache::Cache;
use super::instrument::{Dependent, Program, Slot};
use super::pool::Pool;
use super::suite::Suite;
use super::{Settings, Timings};
use crate::jvm::SandboxKind;
use crate::mutation::Mutant;
use crate::project::Module;

/// Where the project's classes are loaded.
#[derive(Clone, Debug)]
pub enum Loading {
    /// In a loader that can be replaced, together with the libraries that use them.
    Own(Vec<Dependent>),
    /// In the real system class loader. Only a new JVM gives fresh state then.
    System,
}

/// Why a piece of work has ended early.
#[derive(Debug)]
pub enum Halt {
    /// By the user or a deadline, or because another thread has halted.
    Interrupted,
    /// The worker was killed from outside. The work can be done again.
    Killed,
    /// The work needs a port or file that only the first lane may use.
    NeedsFirstLane,
    /// The baseline has to start over.
    Restart(Restart),
    Error(anyhow::Error),
}

#[derive(Debug)]
pub enum Restart {
    /// The tests need their classes loaded differently.
    Loading(Loading),
    /// The tests fail in the current kind of sandbox, and pass in this one.
    Sandbox(SandboxKind),
    /// These tests failed in the suite and passed by themselves. A second run tells if they are flaky.
    Recheck(Vec<String>),
    /// A test class needs the state of these, which were only replayed from the cache.
    Run(Vec<String>),
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Halt {
        Halt::Error(error)
    }
}

pub struct Context<'a> {
    pub module: &'a Module,
    pub settings: &'a Settings,
    /// The test classes to run, by their binary names.
    pub candidates: Vec<String>,
    pub program: Program<'a>,
    pub pool: Pool,
    pub cache: Option<Cache<'a>>,
    pub loading: Loading,
    pub suite: Suite,
    pub timings: Mutex<Timings>,
    pub notes: Mutex<Vec<String>>,
    /// Set when a thread has halted for good.
    pub halted: AtomicBool,
    /// Whether one has been killed from outside.
    pub has_lost_a_worker: AtomicBool,
    pub deadline: Option<Instant>,
}

impl Context<'_> {
    pub fn mutant(&self, slot: Slot) -> &Mutant {
        &self.program.mutants[slot]
    }

    pub fn go_on(&self) -> Result<(), Halt> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.halted.load(Relaxed) || self.settings.interrupt.load(Relaxed) {
            Err(Halt::Interrupted)
        } else {
            Ok(())
        }
    }

    pub fn spend(&self, account: fn(&mut Timings) -> &mut Duration, time: Duration) {
        *account(&mut self.timings.lock().unwrap()) += time;
    }

    pub fn note(&self, note: String) {
        self.notes.lock().unwrap().push(note);
    }
}
