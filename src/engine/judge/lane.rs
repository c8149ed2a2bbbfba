//! One job: a warm worker, and the fresh loaders and JVMs that it can call on.
//! It replaces whatever a run has left unfit for the next.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Court;
use super::case::{Evidence, Rung};
use crate::engine::baseline::Used;
use crate::engine::context::{Context, Halt, Loading};
use crate::engine::holders::Holders;
use crate::engine::instrument::{Flavour, Guards};
use crate::engine::pool::Jit;
use crate::engine::suite::TestId;
use crate::engine::worker::{Errand, Role, Symptom, Trace, Worker};
use crate::jvm::protocol::{SetUpShare, Threads, Traits};

/// Libraries keep old class loaders alive, so a worker is replaced before they add up.
const MOST_GENERATIONS: u32 = 2_000;
/// Likewise for threads that tests leave waiting, by the runs that left any.
const MOST_IDLE_RUNS: u32 = 200;
/// A worker whose heap has grown by this much is replaced, which gives the memory back.
const MOST_HEAP_GROWTH: u64 = 1 << 30;
/// Tests that change state for this long may fill caches as large as the warm generation's. The heap is sized for one set.
const NEEDS_THE_HEAP: Duration = Duration::from_secs(1);

pub struct Lane<'a> {
    pub court: &'a Court<'a>,
    pub cx: &'a Context<'a>,
    /// Only the first lane runs tests that use a fixed port or file.
    is_first: bool,
    kit: &'a mut Kit,
    /// Whether warm runs share their class's set-up with the runs before and after them.
    pub shares_set_up: bool,
    /// Of the case that it is working on.
    pub evidence: Evidence,
}

/// What a lane keeps from one batch of mutants to the next.
pub struct Kit {
    warm: Option<Warm>,
    has_started: bool,
    /// What its warm workers start with.
    guards: Arc<Guards>,
    jit: Jit,
}

impl Kit {
    pub fn new(cx: &Context<'_>) -> Kit {
        Kit { warm: None, has_started: false, guards: cx.program.guards.clone(), jit: Jit::Quick }
    }
}

struct Warm {
    worker: Worker,
    memory: Memory,
    first_heap: Option<u64>,
    /// Whether more than half of its heap was committed after the last run.
    is_short_of_heap: bool,
    idle_runs: u32,
}

impl Warm {
    fn new(worker: Worker, memory: Memory) -> Warm {
        Warm { worker, memory, first_heap: None, is_short_of_heap: false, idle_runs: 0 }
    }
}

/// What has happened in a warm generation.
#[derive(Default)]
struct Memory {
    /// Units that passed in the state that it is in now, with what they read.
    vouched: HashMap<TestId, Holders>,
    /// Units that have run with no mutant, and so have filled the caches that they use.
    primed: HashSet<TestId>,
    /// With or without a mutant.
    has_run: HashSet<TestId>,
    ran_the_baseline: bool,
    /// A test of the class that is set up, and not yet cleaned up.
    open: Option<TestId>,
}

impl<'a> Lane<'a> {
    pub fn new(court: &'a Court<'a>, kit: &'a mut Kit, is_first: bool) -> Lane<'a> {
        Lane { court, cx: &court.cx, is_first, kit, shares_set_up: false, evidence: Evidence::new() }
    }

    /// Takes over the baseline's worker, and swaps its probes for guards.
    pub fn adopt(&mut self, Used { mut worker, has_run_all }: Used) {
        worker.guard_with(self.cx, &self.kit.guards);
        let memory = Memory { ran_the_baseline: has_run_all, ..Memory::default() };
        self.kit.warm = Some(Warm::new(worker, memory));
        self.kit.has_started = true;
    }

    /// Changes to fewer guards, and perhaps to a JIT that takes longer to warm up.
    pub fn gear_up(&mut self, guards: Arc<Guards>, jit: Jit) {
        self.kit.jit = self.kit.jit.max(jit);
        self.kit.warm.take_if(|warm| warm.worker.jit < jit);
        if !Arc::ptr_eq(&self.kit.guards, &guards) {
            self.kit.warm.iter_mut().for_each(|warm| warm.worker.guard_with(self.cx, &guards));
            self.kit.guards = guards;
        }
    }

    pub fn drop_worker(&mut self) {
        self.kit.warm = None;
    }

    fn start_worker(&mut self, flavour: Flavour<'_>, jit: Jit) -> Result<Worker, Halt> {
        let started = Instant::now();
        let worker = Worker::start(self.cx, flavour, jit)?;
        if std::mem::replace(&mut self.kit.has_started, true) {
            if jit == Jit::Quick {
                self.cx.pool.keep_a_spare()?;
            }
            self.cx.spend(|it| &mut it.fresh_jvms, started.elapsed());
        }
        Ok(worker)
    }

    /// Gets a warm worker ready, if there is none.
    pub fn prepare(&mut self) -> Result<(), Halt> {
        if self.kit.warm.is_none() {
            let mut worker = self.start_worker(Flavour::Guarded(&self.kit.guards.clone()), self.kit.jit)?;
            worker.open(&self.cx.loading, true);
            worker.jvm.flush();
            self.kit.warm = Some(Warm::new(worker, Memory::default()));
        }
        Ok(())
    }

    fn warm(&mut self) -> Result<&mut Warm, Halt> {
        self.prepare()?;
        Ok(self.kit.warm.as_mut().expect("it was just prepared"))
    }

    pub fn is_vouched(&self, unit: TestId) -> bool {
        self.kit.warm.as_ref().is_some_and(|warm| warm.memory.vouched.contains_key(&unit))
    }

    pub fn has_run_all(&self) -> bool {
        self.kit.warm.as_ref().is_some_and(|warm| warm.memory.ran_the_baseline)
    }

    pub fn is_primed(&self, unit: TestId) -> bool {
        self.has_run_all() || self.kit.warm.as_ref().is_some_and(|warm| warm.memory.primed.contains(&unit))
    }

    /// Starts the warm state over.
    pub fn renew(&mut self) {
        match (&mut self.kit.warm, &self.cx.loading) {
            // A class that is set up may hold a port, which only the end of its JVM frees for sure.
            (Some(warm), Loading::Own(_)) if warm.memory.open.is_none() => {
                warm.worker.close();
                warm.worker.open(&self.cx.loading, true);
                warm.memory = Memory::default();
            }
            _ => self.drop_worker(),
        }
    }

    fn admit(&self, units: &[TestId]) -> Result<bool, Halt> {
        let is_shared = self.cx.suite.traits(units).contains(Traits::SHARED);
        if is_shared && !self.is_first { Err(Halt::NeedsFirstLane) } else { Ok(is_shared) }
    }

    pub fn run_warm(&mut self, units: &[TestId], errand: Errand<'_>) -> Result<Trace, Halt> {
        self.admit(units)?;
        self.keep_open(self.shares_set_up.then_some(units[0]))?;
        let set_up = if self.warm()?.memory.open.is_some() { SetUpShare::Neither } else { SetUpShare::Both };
        self.run_as_it_is(units, Errand { set_up, ..errand })
    }

    /// Leaves the class of `wanted` set up, and no other. Both steps run a test of theirs with no mutant.
    fn keep_open(&mut self, wanted: Option<TestId>) -> Result<(), Halt> {
        let suite = &self.cx.suite;
        let is_unwanted = |open: &mut TestId| wanted.is_none_or(|wanted| !suite.go_together(*open, wanted));
        if let Some(open) = self.kit.warm.as_mut().and_then(|warm| warm.memory.open.take_if(is_unwanted)) {
            self.run_as_it_is(&[open], Errand { set_up: SetUpShare::Closes, ..Errand::CONTROL })?;
        }
        if let Some(test) = wanted
            && self.warm()?.memory.open.is_none()
        {
            self.warm()?.memory.open = wanted;
            self.run_as_it_is(&[test], Errand { set_up: SetUpShare::Opens, ..Errand::CONTROL })?;
        }
        Ok(())
    }

    fn run_as_it_is(&mut self, units: &[TestId], errand: Errand<'_>) -> Result<Trace, Halt> {
        let cx = self.cx;
        let warm = self.warm()?;
        let mut trace = warm.worker.run(cx, units, errand)?;
        let memory = &mut warm.memory;
        // A first run vouches for nothing, since some tests pass only once in a JVM.
        let is_repeat = memory.ran_the_baseline || units.iter().all(|unit| memory.has_run.contains(unit));
        memory
            .has_run
            .extend(trace.passes.iter().map(|it| it.unit).chain(trace.faults.iter().map(|it| it.unit)));
        if !trace.evolved.is_empty() {
            memory.vouched.retain(|_, reads| !reads.meets(&trace.evolved));
        }
        if let Role::Mutant(_) = errand.role {
            // The mutant has led a test to where it may have done harm unseen.
            if trace.traits.difference(cx.suite.traits(units)).contains(Traits::OUTSIDE) {
                memory.vouched.clear();
            }
            let ran_away = trace.faults.iter().any(|fault| fault.symptom == Symptom::RanAway);
            cx.spend(if ran_away { |it| &mut it.runaways } else { |it| &mut it.warm_tests }, trace.time);
        } else {
            memory.primed.extend(units);
            if let ([unit], true) = (units, trace.passed() && is_repeat) {
                memory.vouched.insert(*unit, cx.suite.node(*unit).whole.reads.clone());
            }
            cx.spend(|it| &mut it.controls, trace.time);
        }
        self.note_usage(&mut trace, errand.role);
        self.tidy(&trace, errand.role);
        if trace.aftermath.spoilt {
            self.renew();
        }
        Ok(trace)
    }

    fn note_usage(&mut self, trace: &mut Trace, role: Role) {
        for (class, used) in trace.used.drain(..).filter(|_| matches!(role, Role::Mutant(_))) {
            self.evidence.entry(class).or_default().extend(used);
        }
    }

    /// Drops the warm worker if this run has left it unfit.
    fn tidy(&mut self, trace: &Trace, role: Role) {
        let Some(warm) = &mut self.kit.warm else { return };
        let aftermath = &trace.aftermath;
        warm.idle_runs += u32::from(aftermath.threads != Threads::None);
        warm.is_short_of_heap = aftermath.heap > aftermath.most_heap / 2;
        let growth = aftermath.heap.saturating_sub(*warm.first_heap.get_or_insert(aftermath.heap));
        let ran_out_of_memory =
            trace.faults.iter().any(|fault| matches!(fault.symptom, Symptom::OutOfMemory(_)));
        let is_unfit = trace.lost_the_worker()
            || trace.escaped()
            || aftermath.has_damaged_files
            || trace.left_a_thread_running() && matches!(role, Role::Mutant(_))
            // A single request that was too large leaves no harm behind.
            || growth > if ran_out_of_memory { 0 } else { MOST_HEAP_GROWTH }
            || warm.idle_runs > MOST_IDLE_RUNS
            || warm.worker.generations > MOST_GENERATIONS;
        if is_unfit {
            self.drop_worker();
        }
    }

    /// The lowest rung that there is, from `wanted` up.
    pub fn rung(&self, wanted: Rung) -> Rung {
        if matches!(self.cx.loading, Loading::System) { wanted.max(Rung::Jvm) } else { wanted }
    }

    /// Runs the units one after the other, from the classes' first state.
    pub fn run_fresh(&mut self, rung: Rung, units: &[TestId], errand: Errand<'_>) -> Result<Trace, Halt> {
        let cx = self.cx;
        let is_shared = self.admit(units)?;
        self.keep_open(None)?;
        let errand = Errand { keep_state: true, ..errand };
        let is_whole = rung == Rung::WholeSuite;
        let plain = match errand.role {
            Role::Mutant(slot) if is_whole || cx.program.versions_with(slot).is_none() => {
                cx.program.plain(slot)?
            }
            _ => Vec::new(),
        };
        if rung == Rung::Loader {
            let writers = units.iter().filter(|&&unit| !cx.suite.node(unit).whole.writes.is_empty());
            if self.warm()?.is_short_of_heap && cx.suite.fresh_cost(writers) > NEEDS_THE_HEAP {
                self.renew();
            }
            let worker = &mut self.warm()?.worker;
            worker.open_with(&cx.loading, true, &plain);
            let mut trace = worker.run(cx, units, errand)?;
            worker.close();
            self.note_usage(&mut trace, errand.role);
            cx.spend(|it| &mut it.fresh_loaders, trace.time);
            self.tidy(&trace, errand.role);
            return Ok(trace);
        }
        if is_shared {
            // It may be holding the port.
            self.drop_worker();
        }
        let mut worker = self.start_worker(
            if is_whole { Flavour::Unmutated } else { Flavour::Guarded(&cx.program.guards) },
            Jit::Quick,
        )?;
        worker.install(&plain);
        let role = if is_whole { Role::Control } else { errand.role };
        worker.open(&Loading::System, !is_whole);
        let mut trace =
            worker.run(cx, units, Errand { role, careful: true, by_the_book: is_whole, ..errand })?;
        self.note_usage(&mut trace, errand.role);
        cx.spend(|it| &mut it.fresh_jvms, trace.time);
        Ok(trace)
    }
}
