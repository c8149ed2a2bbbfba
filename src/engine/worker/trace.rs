//! What happened when some tests were run after the baseline.
//! A trace reports; the judge decides what it proves.

use std::collections::HashSet;
use std::time::Duration;

use crate::engine::cache::Facts;
use crate::engine::holders::Holders;
use crate::engine::suite::TestId;
use crate::engine::symptom::Symptom;
use crate::jvm::protocol::{Aftermath, Holder, Threads, Traits};

#[derive(Clone, Debug)]
pub struct Fault {
    /// The unit, of those asked for, that was running.
    pub unit: TestId,
    /// The test or group that it is put down to.
    pub culprit: TestId,
    /// The name of a test that exists only under the mutant.
    pub newcomer: Option<String>,
    pub symptom: Symptom,
}

/// A unit that ran to its end without a fault.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub unit: TestId,
    /// How often it reached the mutant's site.
    pub hits: u64,
    /// Whether no state had been changed by the mutant when it ended.
    pub clean: bool,
}

/// What a test has made of a holder. Two runs that make the same changes end in the same state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub holder: Holder,
    pub test: TestId,
    pub fingerprint: u64,
}

#[derive(Debug, Default)]
pub struct Trace {
    /// In the order they happened, and at most one for each test.
    pub faults: Vec<Fault>,
    pub passes: Vec<Pass>,
    /// Units that their framework did not find, though nothing had stopped the run.
    pub missing: Vec<TestId>,
    /// How many single tests were started.
    pub tests: u64,
    pub hits: u64,
    pub traits: Traits,
    /// The holders changed after the mutant had acted.
    pub dirty: Holders,
    /// The holders that the tests changed by themselves.
    pub evolved: Holders,
    pub states: HashSet<State>,
    /// If there is a cache: each test class that was run, with what it used.
    pub used: Vec<(u32, Facts)>,
    pub aftermath: Aftermath,
    pub time: Duration,
}

impl Trace {
    pub fn lost_the_worker(&self) -> bool {
        self.faults.iter().any(|fault| fault.symptom.is_death())
    }

    /// Whether the worker now has a second copy of a class, which no fresh loader resets.
    pub fn escaped(&self) -> bool {
        self.aftermath.escaped_through.is_some()
    }

    /// After the mutant had acted.
    pub fn left_a_thread_running(&self) -> bool {
        self.aftermath.threads == Threads::Busy && self.hits > 0
    }

    /// Whether the mutant has changed state, even if that has since been undone.
    pub fn changed_state(&self) -> bool {
        !self.dirty.is_empty() || self.aftermath.spoilt
    }

    pub fn passed(&self) -> bool {
        self.faults.is_empty() && self.missing.is_empty()
    }

    pub fn append(&mut self, next: Trace) {
        let clean = self.dirty.is_empty();
        self.faults.extend(next.faults);
        self.passes.extend(next.passes.into_iter().map(|pass| Pass { clean: pass.clean && clean, ..pass }));
        self.missing.extend(next.missing);
        self.states.extend(next.states);
        self.used.extend(next.used);
        self.tests += next.tests;
        self.hits += next.hits;
        self.traits |= next.traits;
        self.dirty.add(&next.dirty);
        self.evolved.add(&next.evolved);
        self.aftermath = Aftermath {
            threads: self.aftermath.threads.max(next.aftermath.threads),
            has_damaged_files: self.aftermath.has_damaged_files || next.aftermath.has_damaged_files,
            ..next.aftermath
        };
        self.time += next.time;
    }
}
