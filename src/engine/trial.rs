//! One module's tests against the mutants that they can see.
//! It keeps the baseline, the cases and the warm JVMs from one batch of mutants to the next.

use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::baseline::Hindsight;
use super::cache::{self, Cache, Entry, Loaders, Results};
use super::context::{Context, Halt, Loading, Restart};
use super::instrument::{Dependent, Program, Slot};
use super::judge::{Case, Court, Kit};
use super::names::Names;
use super::outcome::Findings;
use super::pool::Pool;
use super::schedule::{Schedule, lanes};
use super::suite::{Learnt, Suite};
use super::{Judgement, Mode, Observer, Prospect, Settings, Status};
use crate::jvm::protocol::Traits;
use crate::mutation::Mutant;
use crate::project::Module;

/// The baseline starts over when its worker is killed, up to this many times.
const MOST_ATTEMPTS: usize = 30;

pub struct Trial<'a> {
    court: Court<'a>,
    /// By slot.
    cases: Vec<Mutex<Case>>,
    /// One for each lane.
    kits: Vec<Kit>,
    has_baseline: bool,
}

impl<'a> Trial<'a> {
    /// `candidates` are the test classes to run.
    pub fn new(
        module: &'a Module,
        settings: &'a Settings,
        pool: Pool,
        cache: Option<Cache<'a>>,
        candidates: Vec<String>,
        mutants: Vec<Cow<'a, Mutant>>,
        names: &Arc<Names>,
    ) -> Result<Trial<'a>> {
        pool.fill(settings.jobs)?;
        let program = Program::build(module, mutants, &pool.scratch, cache.is_some())?;
        let suite = Suite::new(candidates.len(), program.probes, names.clone());
        // In another loader the classes would be in no named module, and so escape its access checks.
        let can_reload = settings.mode == Mode::Fast && module.modular.is_empty();
        let libraries = pool.libraries(module);
        let loading = match cache.as_ref().and_then(|cache| cache.shelf().loading.clone()) {
            Some(Loaders::Own(known)) => {
                Loading::Own(known.into_iter().map(|(at, it)| (libraries[at].clone(), it)).collect())
            }
            None if can_reload => Loading::Own(Vec::new()),
            _ => Loading::System,
        };
        let (timings, notes, halted, has_lost_a_worker, deadline) = Default::default();
        let cx = Context {
            module,
            settings,
            candidates,
            program,
            pool,
            cache,
            loading,
            suite,
            timings,
            notes,
            halted,
            has_lost_a_worker,
            deadline,
        };
        let mut trial =
            Trial { court: Court::new(cx), cases: Vec::new(), kits: Vec::new(), has_baseline: false };
        trial.add_cases();
        Ok(trial)
    }

    pub fn cx(&self) -> &Context<'a> {
        &self.court.cx
    }

    /// Ends its JVMs, and leaves what it has learnt about the tests.
    pub fn into_context(self) -> Context<'a> {
        self.court.cx
    }

    fn add_cases(&mut self) {
        let slots = self.cases.len()..self.court.cx.program.mutants.len();
        self.cases.extend(slots.map(|slot| Mutex::new(Case::new(slot))));
    }

    /// They get the next slots. Each is watched wherever its parts were.
    pub fn add(&mut self, mutants: Vec<(Mutant, Vec<Slot>)>) -> Result<()> {
        self.court.cx.program.add(mutants)?;
        self.add_cases();
        Ok(())
    }

    /// The first call also runs the baseline.
    pub fn judge(&mut self, slots: &[Slot], deadline: Option<Instant>, observer: Observer<'_>) -> Result<()> {
        self.court.cx.deadline = deadline;
        if self.has_baseline && slots.is_empty() || self.cx().go_on().is_err() {
            return Ok(());
        }
        let known_names = self.cx().suite.names.count();
        let mut hindsight = Hindsight::default();
        for _ in 0..MOST_ATTEMPTS {
            let cx = &self.court.cx;
            self.kits.resize_with(lanes(cx.settings.jobs), || Kit::new(cx));
            let baseline = (!self.has_baseline).then_some(&hindsight);
            match Schedule::new(&self.court, &self.cases, slots, observer).run(&mut self.kits, baseline) {
                Ok(()) => {
                    self.has_baseline = true;
                    return Ok(());
                }
                Err(Halt::Interrupted) => return Ok(()),
                Err(Halt::Error(error)) => return Err(error),
                Err(Halt::Restart(Restart::Loading(wider))) => self.load_with(wider),
                Err(Halt::Restart(Restart::Sandbox(kind))) => {
                    self.court.cx.pool.sandbox_kind = kind;
                    self.cx().pool.drain();
                }
                Err(Halt::Restart(Restart::Recheck(tests))) => hindsight.doubted = tests,
                // After a second surprise, all run.
                Err(Halt::Restart(Restart::Run(classes))) if hindsight.needed.is_empty() => {
                    hindsight.needed.extend(classes);
                }
                Err(Halt::Restart(Restart::Run(_))) => hindsight.needed.extend(self.cx().candidates.clone()),
                Err(Halt::Killed | Halt::NeedsFirstLane) => {}
            }
            self.cx().suite.names.truncate(known_names);
            self.start_over();
        }
        bail!("the JVM that runs the unmutated tests was killed {MOST_ATTEMPTS} times")
    }

    fn load_with(&mut self, loading: Loading) {
        let cx = &mut self.court.cx;
        let libraries = cx.pool.libraries(cx.module);
        let number = |(path, classes): &Dependent| {
            Some((libraries.iter().position(|it| it == path)?, classes.clone()))
        };
        let known = if let Loading::Own(all) = &loading { all.iter().map(number).collect() } else { None };
        cx.cache.iter().for_each(|cache| {
            cache.keep(Entry::Loading(known.clone().map_or(Loaders::System, Loaders::Own)))
        });
        cx.loading = loading;
    }

    fn start_over(&mut self) {
        self.kits.clear();
        self.cases.clear();
        self.add_cases();
        self.court.forget();
        let cx = &mut self.court.cx;
        cx.suite = Suite::new(cx.candidates.len(), cx.program.probes, cx.suite.names.clone());
        (cx.notes, cx.halted) = Default::default();
    }

    /// Ends its JVMs. The next batch starts new ones.
    pub fn rest(&mut self) {
        self.kits.clear();
        self.cx().pool.drain();
    }

    pub fn has_no_tests(&self) -> bool {
        self.has_baseline && self.cx().suite.tests_run() == 0
    }

    pub fn detects(&self, slot: Slot) -> bool {
        let case = self.cases[slot].lock().unwrap();
        case.is_done && !case.detections.is_empty() && !case.rests_on_flaky(&self.cx().suite)
    }

    pub fn judgement(&self, slot: Slot) -> Judgement {
        match &*self.cases[slot].lock().unwrap() {
            case if case.is_done && !case.rests_on_flaky(&self.cx().suite) => self.court.judgement(case),
            _ => Judgement::of(Status::NotRun),
        }
    }

    /// By slot.
    pub fn prospects(&self) -> Vec<Prospect> {
        let mut readers = vec![Duration::ZERO; self.cx().program.holders() as usize];
        for (_, node) in self.cx().suite.nodes() {
            node.own.reads.iter().for_each(|holder| readers[holder as usize] += node.own.time);
        }
        let (court, slots) = (&self.court, 0..self.cases.len());
        slots.into_par_iter().map(|slot| court.prospect(slot, &readers)).collect()
    }

    /// Leaves the cache ready for the next run.
    pub fn save(&self) {
        let Context { cache: Some(cache), suite, program, .. } = self.cx() else { return };
        for (test, node) in suite.nodes().filter(|(_, node)| node.learnt.flaky.load(Relaxed)) {
            cache.keep(Entry::Flaky(node.name.clone(), suite.class(test).stamp));
        }
        let judged =
            program.mutants.iter().enumerate().map(|(slot, it)| (cache::key(it), self.judgement(slot)));
        let judgements =
            judged.filter(|(_, it)| it.status.is_detected() || it.status.is_undetected()).collect();
        let (findings, names) = (self.findings(), Names::default());
        let mut results = Results {
            tests: suite.names.all(),
            findings,
            judgements,
            has_tests: !self.has_no_tests(),
            ..Results::default()
        };
        results.renumber(&names);
        let stamps = self.has_baseline.then(|| suite.classes().map(|(_, class)| class.stamp));
        cache.close(stamps.map(|stamps| (Results { tests: names.all(), ..results }, stamps)));
    }

    pub fn findings(&self) -> Findings {
        let cx = self.cx();
        let suite = &cx.suite;
        let marked = |mark: fn(&Learnt) -> bool| {
            let nodes = suite.nodes().filter(move |(_, node)| mark(&node.learnt));
            nodes.flat_map(|(test, _)| suite.numbers(test)).collect()
        };
        Findings {
            times: suite.nodes().filter_map(|(_, node)| Some((node.number?, node.own.time))).collect(),
            failing: marked(|it| it.failing.load(Relaxed)),
            flaky: marked(|it| it.flaky.load(Relaxed) || it.erratic.load(Relaxed)),
            notes: self.notes(),
        }
    }

    fn notes(&self) -> Vec<String> {
        let cx = self.cx();
        let mut notes = cx.notes.lock().unwrap().clone();
        if matches!(cx.loading, Loading::System) && cx.settings.mode == Mode::Fast {
            let need =
                if cx.module.modular.is_empty() { "the real system class loader" } else { "the module path" };
            notes.push(format!("The tests need {need}, so fresh state took a new JVM each time."));
        }
        let shared = cx.suite.nodes().find(|(_, node)| node.own.traits.contains(Traits::SHARED));
        if let (Some((_, node)), 2..) = (shared, cx.settings.jobs) {
            let name = &node.name;
            notes.push(format!(
                "Tests that use a fixed port or an --allow-write directory, such as {name}, ran in one JVM at a time."
            ));
        }
        notes
    }
}
