//! A JVM with the project's classes installed.
//! It runs tests in generations, each a life of those classes from their first state on.

mod errand;
mod fold;
mod play;
mod run;
mod trace;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::anyhow;

pub use self::errand::{Errand, Role};
pub use self::play::{Conditions, Experiment, Play};
pub use self::trace::{Fault, State, Trace};
use super::cache::Facts;
use super::context::{Context, Halt, Loading};
use super::instrument::{Flavour, Guards, Slot};
use super::pool::Jit;
pub use super::symptom::Symptom;
use crate::failure::Failure;
use crate::jvm::protocol::{Entry, Event, Request, SetUp, Tracking};
use crate::jvm::{Jvm, Silence};
use crate::platform::real_path;

/// For work of the agent's own, such as starting. It only ends a hang.
const AGENT_PATIENCE: Duration = Duration::from_secs(300);

/// What HotSpot prints when `malloc` or `mmap` fails. No test is at fault.
const NATIVE_MEMORY_ERROR: &str = "insufficient memory for the Java Runtime Environment";

pub struct Worker {
    pub jvm: Jvm,
    pub jit: Jit,
    guards: Arc<Guards>,
    /// The mutant whose guard is the only one that is installed.
    singled_out: Option<Slot>,
    /// Where in the store each class's current version is.
    installed: HashMap<String, u64>,
    /// How many of the baseline's initialisers it knows.
    learnt: usize,
    /// The test classes that it has run, and so has paid the one-off costs of.
    warmed: HashSet<u32>,
    /// How many generations it has opened.
    pub generations: u32,
    /// What it has reported to use since this was last taken.
    pub used: Facts,
}

impl Worker {
    /// It has no generation yet.
    pub fn start(cx: &Context<'_>, flavour: Flavour<'_>, jit: Jit) -> Result<Worker, Halt> {
        Worker::attach(cx, cx.pool.take(jit)?, flavour, jit)
    }

    /// Sets up `jvm`, which has run nothing.
    pub fn attach(cx: &Context<'_>, jvm: Jvm, flavour: Flavour<'_>, jit: Jit) -> Result<Worker, Halt> {
        let started = Instant::now();
        let guards = if let Flavour::Guarded(guards) = flavour { guards } else { &cx.program.guards }.clone();
        let (singled_out, installed, learnt, warmed, generations, used) = Default::default();
        let mut worker =
            Worker { jvm, jit, guards, singled_out, installed, learnt, warmed, generations, used };
        worker.reply(cx)?;
        worker.jvm.send(&Request::SetUp(&set_up(cx, &worker.jvm)));
        let hooks = cx.program.hooks(flavour, |names| {
            worker.jvm.send(&Request::Read(names));
            match worker.reply(cx)? {
                Event::Classes(classes) => Ok(classes),
                other => Err(Halt::Error(anyhow!("the agent answered {other:?}"))),
            }
        })?;
        worker.install(hooks.iter().chain(cx.program.entries(flavour)));
        if cx.timings.lock().unwrap().jvm_start.is_zero() {
            cx.spend(|it| &mut it.jvm_start, started.elapsed());
        }
        Ok(worker)
    }

    fn reply(&mut self, cx: &Context<'_>) -> Result<Event, Halt> {
        match self.receive(cx, Some(AGENT_PATIENCE))? {
            Ok(event) => Ok(event),
            Err(death) => Err(Halt::Error(anyhow!(Failure::Input(format!(
                "the JVM did not start: {}\nCheck --jvm-arg and --java-home.",
                death.describe()
            ))))),
        }
    }

    /// The inner error is the worker's death by what it was running: `Stalled` or `Died`.
    pub fn receive(
        &mut self,
        cx: &Context<'_>,
        patience: Option<Duration>,
    ) -> Result<Result<Event, Symptom>, Halt> {
        let started = Instant::now();
        let event = loop {
            match (self.jvm.receive(patience.map(|it| it.saturating_sub(started.elapsed()))), &cx.cache) {
                (Ok(Event::Used(usage)), Some(cache)) => {
                    self.used.extend(cache.facts(usage, &cx.program, &self.jvm.sandbox));
                }
                (event, _) => break event,
            }
        };
        match event {
            Ok(Event::Fault) => match self.jvm.receive(Some(AGENT_PATIENCE)) {
                Err(Silence::Ended(words)) if words.contains("OutOfMemoryError") => {
                    Ok(Err(Symptom::Died(words)))
                }
                Err(Silence::Ended(words)) => Err(Halt::Error(anyhow!("the agent failed: {words}"))),
                _ => Err(Halt::Killed),
            },
            Ok(event) => Ok(Ok(event)),
            Err(Silence::Late) => Ok(Err(Symptom::Stalled)),
            Err(Silence::Ended(words)) if words.contains(NATIVE_MEMORY_ERROR) => {
                Err(Halt::Error(anyhow!(Failure::Input(format!(
                    "the system did not give a JVM the memory that it needs: {words}\n\
                     Raise the limit (see `ulimit -v` and `ulimit -d`), or lower --jobs or -Xmx."
                )))))
            }
            Err(Silence::Ended(words)) => Ok(Err(Symptom::Died(words))),
            Err(Silence::Interrupted) => Err(Halt::Interrupted),
            Err(Silence::Killed) => {
                cx.has_lost_a_worker.store(true, Relaxed);
                Err(Halt::Killed)
            }
        }
    }

    /// Hot-swaps the versions that are not there yet.
    pub fn install<'e>(&mut self, entries: impl IntoIterator<Item = &'e Entry>) {
        let is_new = |entry: &&Entry| self.installed.get(&entry.name) != Some(&entry.offset);
        let news: Vec<_> = entries.into_iter().filter(is_new).collect();
        if !news.is_empty() {
            self.installed.extend(news.iter().map(|entry| (entry.name.clone(), entry.offset)));
            self.jvm.send(&Request::Install(&news));
        }
    }

    pub fn guard_with(&mut self, cx: &Context<'_>, guards: &Arc<Guards>) {
        self.install(cx.program.entries(Flavour::Guarded(guards)));
        (self.guards, self.singled_out) = (guards.clone(), None);
    }

    /// Makes sure that the mutant's guard is there. With `alone`, it also takes out all others, which slow hot code down.
    fn select(&mut self, cx: &Context<'_>, slot: Slot, alone: bool) -> anyhow::Result<()> {
        let guards = self.guards.clone();
        let Some(versions) = guards.versions_with(slot).or(cx.program.versions_with(slot)) else {
            return Ok(());
        };
        self.singled_out.take_if(|it| *it != slot);
        match self.singled_out {
            Some(_) => {}
            None if alone => {
                self.install(
                    cx.program.entries(Flavour::Guarded(&Arc::new(cx.program.guard(slot..slot + 1)?))),
                );
                self.singled_out = Some(slot);
            }
            None => self.install(versions),
        }
        Ok(())
    }

    pub fn open(&mut self, loading: &Loading, watch_state: bool) {
        self.open_with(loading, watch_state, &[]);
    }

    /// The generation loads `versions` instead of the installed ones, which stay as they are.
    pub fn open_with(&mut self, loading: &Loading, watch_state: bool, versions: &[Entry]) {
        self.generations += 1;
        self.jvm.send(&Request::Open {
            own_loader: matches!(loading, Loading::Own(_)),
            watch_state,
            versions,
        });
    }

    pub fn close(&mut self) {
        self.jvm.send(&Request::Close);
    }

    fn catch_up(&mut self, cx: &Context<'_>) {
        let lessons = cx.suite.lessons.lock().unwrap();
        let initialisers = &lessons.initialisers[self.learnt..];
        if !initialisers.is_empty() {
            self.jvm.send(&Request::Learn { initialisers });
            self.learnt = lessons.initialisers.len();
        }
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn set_up(cx: &Context<'_>, jvm: &Jvm) -> SetUp {
    let module = cx.module;
    let dependents = match &cx.loading {
        Loading::Own(dependents) => &dependents[..],
        Loading::System => &[],
    };
    let own = module.classes.iter().chain(&module.test_classes).map(|file| file.binary_name());
    let real = |paths: &[PathBuf]| paths.iter().flat_map(|it| real_path(it)).map(|it| text(&it)).collect();
    let tracking = || Tracking {
        classes: cx.program.own_classes().iter().map(|name| name.replace('/', ".")).collect(),
        roots: real(&module.roots),
        libraries: real(&cx.pool.libraries(module)),
        temporary: text(&jvm.sandbox.temp_directory),
    };
    SetUp {
        tracking: cx.cache.is_some().then(tracking),
        holders: cx.program.holders(),
        candidates: module.test_candidates.clone(),
        own_paths: module
            .roots
            .iter()
            .chain(dependents.iter().map(|(path, _)| path))
            .map(|it| text(it))
            .collect(),
        own_classes: own.chain(dependents.iter().flat_map(|(_, classes)| classes.clone())).collect(),
        reflections: cx.program.reflections.clone(),
        store: text(cx.program.store_path()),
        sandbox: jvm.sandbox.describe_for_agent(),
    }
}
