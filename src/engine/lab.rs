//! Warm JVMs in which a search tries scripts, on the original code and on chosen mutants.
//! Each lane has two: one with probes, and one with guards and with its hash tables in another order.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::Settings;
use super::context::{Context, Halt, Loading};
use super::instrument::{Flavour, Guards, Probe, Slot};
use super::pool::{Jit, Pool};
use super::trial::Trial;
use super::worker::{Conditions, Experiment, Play, Worker};
use crate::jvm::Scratch;
use crate::jvm::protocol::{Entry, Event, Limit, Request, Threads};
use crate::jvm::script::{Getters, Look, Script};
use crate::mutation::Mutant;
use crate::project::Module;

/// One thread breeds for them all, and could not keep more of them busy.
const MOST_LANES: usize = 4;
/// Fewer experiments are not worth a second lane.
const SMALLEST_SHARE: usize = 24;
const MOST_GENERATIONS: u32 = 1_000;
const MOST_PRIMERS: usize = 20;
/// No baseline says what a class initialiser takes, so each gets plenty.
const INITIALISER: Limit = Limit { steps: 200_000_000, cpu: Duration::from_secs(10) };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Probed,
    Guarded,
}

pub struct Lab<'a> {
    cx: Context<'a>,
    guards: Arc<Guards>,
    disorder: Vec<Entry>,
    getters: OnceLock<Vec<Getters>>,
    /// By lane, and then by `Side`.
    benches: Vec<[Mutex<Option<Worker>>; 2]>,
    /// Scripts whose class initialisers change other classes. Each generation plays them first, and keeps that.
    primers: Mutex<Vec<Script>>,
    /// A library has loaded the project through the real system loader, so fresh state takes a new JVM.
    has_escaped: AtomicBool,
}

impl<'a> Lab<'a> {
    /// The first `guarded` mutants can be run, and all have probes. Their indices are their slots.
    pub fn open(
        module: &'a Module,
        settings: &'a Settings,
        mutants: &[&'a Mutant],
        guarded: usize,
    ) -> Result<Lab<'a>> {
        let pool = Pool::new(module, settings, &Arc::new(Scratch::new()?));
        let mutants = mutants.iter().map(|&mutant| Cow::Borrowed(mutant)).collect();
        let cx =
            Trial::new(module, settings, pool, None, Vec::new(), mutants, &Arc::default())?.into_context();
        let guards = Arc::new(cx.program.guard(0..guarded)?);
        let benches = (0..settings.jobs.min(MOST_LANES)).map(|_| Default::default()).collect();
        let (disorder, getters, primers, has_escaped) = Default::default();
        let mut lab = Lab { cx, guards, disorder, getters, benches, primers, has_escaped };
        *lab.benches[0][Side::Probed as usize].lock().unwrap() = unless_halted(lab.start(Side::Probed))?;
        lab.disorder = lab.cx.program.disorder(|name| lab.read_class(name))?;
        Ok(lab)
    }

    /// The methods to call on objects at the end of a script.
    pub fn teach(&self, getters: Vec<Getters>) -> Result<()> {
        self.getters.get_or_init(|| getters);
        let mut first = self.benches[0][Side::Probed as usize].lock().unwrap();
        first.as_mut().map(|worker| unless_halted(self.prime(worker, Side::Probed))).transpose()?;
        Ok(())
    }

    /// A class of the JDK or of a library.
    pub fn read_class(&self, name: &str) -> Option<Vec<u8>> {
        let mut bench = self.benches[0][Side::Probed as usize].lock().unwrap();
        let mut worker = bench.take().or_else(|| self.start(Side::Probed).ok())?;
        worker.jvm.send(&Request::Read(&[name]));
        let Ok(Ok(Event::Classes(mut classes))) = worker.receive(&self.cx, None) else { return None };
        *bench = Some(worker);
        classes.pop().filter(|bytes| !bytes.is_empty())
    }

    /// For each probe, the mutants that it watches.
    pub fn watched(&self) -> HashMap<Probe, Vec<Slot>> {
        let mut watched = HashMap::<_, Vec<_>>::new();
        for slot in 0..self.cx.program.mutants.len() {
            for &probe in self.cx.program.watch(slot).iter().flat_map(|watch| &watch.probes) {
                watched.entry(probe).or_default().push(slot);
            }
        }
        watched
    }

    /// Whether it can run in the warm classes.
    pub fn has_guard(&self, slot: Slot) -> bool {
        self.guards.versions_with(slot).is_some()
    }

    /// A play for each experiment, unless it cost its JVM or the user has interrupted.
    pub fn play(&self, side: Side, experiments: &[Experiment<'_>]) -> Result<Vec<Option<Play>>> {
        // All plays of a script stay in one JVM, where they meet the same caches.
        let share = experiments.len().div_ceil(self.benches.len()).max(SMALLEST_SHARE);
        let mut ends = vec![0];
        for at in 1..experiments.len() {
            if at >= share * ends.len() && !std::ptr::eq(experiments[at - 1].script, experiments[at].script) {
                ends.push(at);
            }
        }
        ends.push(experiments.len());
        if ends.len() == 2 {
            return self.play_warm(0, side, experiments);
        }
        std::thread::scope(|scope| {
            let start = |(lane, ends): (usize, &[usize])| {
                let part = &experiments[ends[0]..ends[1]];
                scope.spawn(move || self.play_warm(lane, side, part))
            };
            let lanes: Vec<_> = ends.windows(2).enumerate().map(start).collect();
            let parts = lanes.into_iter().map(|lane| lane.join().expect("a lane does not panic"));
            Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
        })
    }

    /// Plays them on classes that are loaded anew, and whose initialisers meet the mutant. All have the same one.
    pub fn play_fresh(&self, side: Side, experiments: &[Experiment<'_>]) -> Result<Vec<Option<Play>>> {
        let play = || {
            let versions = match experiments.first().and_then(|first| first.mutant) {
                Some(slot) => self.cx.program.plain(slot)?,
                None => Vec::new(),
            };
            let conditions = Conditions { getters: self.getters(), ..self.conditions(side) };
            if self.has_escaped.load(Relaxed) {
                let mut worker = self.boot(side)?;
                worker.open_with(&Loading::System, true, &versions);
                return worker.play(&self.cx, experiments, conditions);
            }
            let mut bench = self.benches[0][side as usize].lock().unwrap();
            let mut worker = bench.take().map_or_else(|| self.start(side), Ok)?;
            worker.open_with(&self.loading(), true, &versions);
            let plays = worker.play(&self.cx, experiments, self.conditions(side))?;
            worker.close();
            *bench = self.is_fit(&worker, &plays, experiments).then_some(worker);
            Ok(plays)
        };
        let mut plays: Vec<_> = unless_halted(play())?.into_iter().flatten().map(Some).collect();
        plays.resize_with(experiments.len(), || None);
        Ok(plays)
    }

    fn play_warm(
        &self,
        lane: usize,
        side: Side,
        experiments: &[Experiment<'_>],
    ) -> Result<Vec<Option<Play>>> {
        let mut plays: Vec<_> = experiments.iter().map(|_| None).collect();
        for (versions, indices) in self.by_batch(experiments) {
            let mut left = &indices[..];
            while !left.is_empty() && self.cx.go_on().is_ok() {
                let some: Vec<_> = left.iter().map(|&index| experiments[index]).collect();
                let played = unless_halted(self.request(lane, side, &versions, &some))?.unwrap_or_default();
                let next = left.len().min(played.len() + 1);
                played.into_iter().zip(left).for_each(|(play, &index)| plays[index] = Some(play));
                left = &left[next..];
            }
        }
        Ok(plays)
    }

    /// Splits the experiments so that one version of each class has the guards for a whole part.
    fn by_batch(&self, experiments: &[Experiment<'_>]) -> Vec<(BTreeMap<&str, &Entry>, Vec<usize>)> {
        let mut parts: Vec<(BTreeMap<&str, &Entry>, Vec<usize>)> = Vec::new();
        for (index, experiment) in experiments.iter().enumerate() {
            let needed = experiment.mutant.and_then(|it| self.guards.versions_with(it)).unwrap_or_default();
            let fits = |versions: &BTreeMap<&str, &Entry>| {
                needed.iter().all(|it| versions.get(&*it.name).is_none_or(|other| other.offset == it.offset))
            };
            let part = parts.iter().position(|(versions, _)| fits(versions)).unwrap_or_else(|| {
                parts.push(Default::default());
                parts.len() - 1
            });
            parts[part].0.extend(needed.iter().map(|entry| (&*entry.name, entry)));
            parts[part].1.push(index);
        }
        parts
    }

    fn request(
        &self,
        lane: usize,
        side: Side,
        versions: &BTreeMap<&str, &Entry>,
        experiments: &[Experiment<'_>],
    ) -> Result<Vec<Play>, Halt> {
        let mut bench = self.benches[lane][side as usize].lock().unwrap();
        let mut worker = bench.take().map_or_else(|| self.start(side), Ok)?;
        worker.install(versions.values().copied());
        let plays = worker.play(&self.cx, experiments, self.conditions(side))?;
        if !self.is_fit(&worker, &plays, experiments) {
            return Ok(plays);
        }
        if let Some((_, experiment)) = plays.iter().zip(experiments).find(|(play, _)| play.aftermath.spoilt) {
            let mut primers = self.primers.lock().unwrap();
            if experiment.mutant.is_none() && !primers.contains(experiment.script) {
                // With no room for one more primer, doubtful state is better than endless reloading.
                if primers.len() == MOST_PRIMERS {
                    *bench = Some(worker);
                    return Ok(plays);
                }
                primers.push(experiment.script.clone());
            }
            drop(primers);
            if self.has_escaped.load(Relaxed) {
                return Ok(plays);
            }
            worker.close();
            worker.open(&self.loading(), true);
            self.prime(&mut worker, side)?;
        }
        *bench = Some(worker);
        Ok(plays)
    }

    fn is_fit(&self, worker: &Worker, plays: &[Play], experiments: &[Experiment<'_>]) -> bool {
        let has_escaped = plays.iter().any(|play| play.aftermath.escaped_through.is_some());
        self.has_escaped.fetch_or(has_escaped, Relaxed);
        plays.len() == experiments.len()
            && !has_escaped
            && plays
                .iter()
                .all(|play| play.aftermath.threads != Threads::Busy && !play.aftermath.has_damaged_files)
            && worker.generations < MOST_GENERATIONS
    }

    fn getters(&self) -> &[Getters] {
        self.getters.get().map_or(&[], Vec::as_slice)
    }

    fn loading(&self) -> Loading {
        if self.has_escaped.load(Relaxed) { Loading::System } else { self.cx.loading.clone() }
    }

    fn conditions(&self, side: Side) -> Conditions<'static> {
        Conditions { has_probes: side == Side::Probed, keeps_state: false, getters: &[] }
    }

    fn boot(&self, side: Side) -> Result<Worker, Halt> {
        let flavour = if side == Side::Probed { Flavour::Probed } else { Flavour::Guarded(&self.guards) };
        let mut worker = Worker::start(&self.cx, flavour, Jit::Quick)?;
        worker.install(self.disorder.iter().filter(|_| side == Side::Guarded));
        let initialisers: Vec<_> = (0..self.cx.program.holders()).map(|it| (it, INITIALISER)).collect();
        worker.jvm.send(&Request::Learn { initialisers: &initialisers });
        Ok(worker)
    }

    fn start(&self, side: Side) -> Result<Worker, Halt> {
        let mut worker = self.boot(side)?;
        worker.open(&self.loading(), true);
        self.prime(&mut worker, side)?;
        Ok(worker)
    }

    fn prime(&self, worker: &mut Worker, side: Side) -> Result<(), Halt> {
        let primers = self.primers.lock().unwrap().clone();
        let unmutated = |script| Experiment { script, look: Look::Glance, mutant: None, steps: 0 };
        let experiments: Vec<_> = primers.iter().map(unmutated).collect();
        let conditions = Conditions { keeps_state: true, getters: self.getters(), ..self.conditions(side) };
        let plays = worker.play(&self.cx, &experiments, conditions)?;
        if plays.len() < experiments.len() {
            self.primers.lock().unwrap().retain(|primer| *primer != primers[plays.len()]);
            return Err(Halt::Killed);
        }
        Ok(())
    }
}

fn unless_halted<T>(result: Result<T, Halt>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Error(error)) => Err(error),
        Err(_) => Ok(None),
    }
}
