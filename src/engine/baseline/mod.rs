//! Runs the unmutated suite once, in order, with probes, or plays its classes back from the cache.
//! Each class joins the suite as it ends, so that the other workers can start on the mutants that it reaches.

mod failures;
mod record;
mod reel;
mod tape;

use std::collections::HashSet;
use std::time::Instant;

use anyhow::anyhow;

use self::record::{Initialisers, Recording};
use self::reel::Reel;
use super::context::{Context, Halt, Loading, Restart};
use super::instrument::{Flavour, dependents};
use super::pool::Jit;
use super::worker::Worker;
use super::{Event, Mode, Observer};
use crate::failure::Failure;
use crate::jvm::protocol::{self, Aftermath, Request, Run};

/// With this many test classes, a suite tends to run long enough for the optimising compiler to pay.
const LARGE_SUITE: usize = 100;

/// What the baselines that had to start over have shown.
#[derive(Default)]
pub struct Hindsight {
    /// The tests that failed, and passed by themselves.
    pub doubted: Vec<String>,
    /// The test classes that must run, even if the cache has them.
    pub needed: HashSet<String>,
}

/// A worker with its generation open, and the probes still in its classes.
pub struct Used {
    pub worker: Worker,
    pub has_run_all: bool,
}

pub fn run(cx: &Context<'_>, hindsight: &Hindsight, observer: Observer<'_>) -> Result<Used, Halt> {
    let total = cx.candidates.len();
    let mut reel = cx.cache.as_ref().map(|cache| Reel::new(cx, cache, &hindsight.needed));
    let runs = |reel: &Option<Reel<'_>>| reel.as_ref().map_or(vec![true; total], |it| it.runs().to_vec());
    let is_large = runs(&reel).into_iter().filter(|&runs| runs).count() >= LARGE_SUITE;
    let mut worker = Worker::start(cx, Flavour::Probed, if is_large { Jit::Optimising } else { Jit::Quick })?;
    let started = Instant::now();
    worker.open(&cx.loading, cx.settings.mode == Mode::Fast);
    let mut initialisers = Initialisers::new();
    let mut unloadable = Vec::new();
    for index in 0..total {
        cx.go_on()?;
        observer(Event::Baseline { done: index, total });
        let tape = reel.as_mut().and_then(|reel| reel.play(index, &initialisers));
        let mut recording = Recording::new(cx, index as u32, &mut initialisers);
        match tape {
            Some(events) => events.into_iter().for_each(|event| recording.take(event)),
            None => run_class(cx, &mut worker, &mut recording, reel.as_mut())?,
        }
        if let Some(reel) = &mut reel {
            let borrowed = recording.borrowed();
            let Recording { class, aftermath, .. } = &mut recording;
            (class.stamp, class.facts) =
                reel.close(class, std::mem::take(&mut worker.used), aftermath, &borrowed)?;
        }
        unloadable.append(&mut recording.unloadable);
        recording.publish();
    }
    let runs = runs(&reel);
    let passing = failures::settle(cx, &mut worker, &runs, &unloadable, &hindsight.doubted)?;
    reel.into_iter().for_each(|reel| reel.finish(&passing));
    cx.timings.lock().unwrap().baseline = started.elapsed();
    if let tests @ 1.. = cx.suite.tests_run() {
        observer(Event::BaselineDone { tests });
    }
    Ok(Used { worker, has_run_all: !runs.contains(&false) })
}

fn run_class(
    cx: &Context<'_>,
    worker: &mut Worker,
    recording: &mut Recording<'_>,
    mut reel: Option<&mut Reel<'_>>,
) -> Result<(), Halt> {
    let (class, probes) = (&recording.class.name, Some(cx.program.probes as u32));
    worker.jvm.send(&Request::Run(&Run { class, probes, keep_state: true, careful: true, ..Run::default() }));
    loop {
        let mut event =
            worker.receive(cx, None)?.map_err(|it| ended_the_jvm(recording.running(), &it.describe()))?;
        if let protocol::Event::Done(Aftermath { escaped_through: Some(class), .. }) = &event {
            return Err(widen_loading(cx, class));
        }
        let is_last = matches!(event, protocol::Event::Done(_));
        reel.iter_mut().for_each(|reel| reel.write(&mut event));
        recording.take(event);
        if is_last {
            cx.pool.has_unexpected_changes(&worker.jvm, false);
            return Ok(());
        }
    }
}

/// A library has loaded a class of the project through the real system loader, so it has to share the project's.
fn widen_loading(cx: &Context<'_>, through: &str) -> Halt {
    let Loading::Own(known) = &cx.loading else { return Halt::Restart(Restart::Loading(Loading::System)) };
    let libraries = cx.pool.libraries(cx.module);
    let users: Vec<_> = known
        .iter()
        .filter_map(|(_, classes)| classes.first())
        .map(String::as_str)
        .chain([through])
        .collect();
    let found = dependents(cx.module, &libraries, &users);
    let is_progress = found.len() > known.len();
    Halt::Restart(Restart::Loading(if is_progress { Loading::Own(found) } else { Loading::System }))
}

fn ended_the_jvm(test: &str, last_words: &str) -> Halt {
    Halt::Error(anyhow!(Failure::Tests(format!(
        "{test} ended the JVM with no mutant in place: {last_words}\n\
         Fix the test, or leave its class out with --exclude-tests."
    ))))
}
