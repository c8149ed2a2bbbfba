//! Has a worker run some tests.
//! It also keeps the wall clock, the fallback for tests that block.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Worker;
use super::errand::{Errand, Role};
use super::fold::Fold;
use super::trace::Trace;
use crate::engine::cache::Fact;
use crate::engine::context::{Context, Halt};
use crate::engine::pool::Jit;
use crate::engine::suite::{Node, TestId};
use crate::engine::symptom::Symptom;
use crate::jvm::protocol::{Event, Request, Run, SetUpShare, Threads, Traits};

/// CPU time may take this many times as long on the wall clock of a busy machine.
const SLOWDOWN: u32 = 8;
/// Tests that take this long gain more from the absence of other guards than it costs to swap those out.
const WORTH_A_SWAP: Duration = Duration::from_millis(400);

impl Worker {
    /// Runs the units in this order, as far as their frameworks allow. After a death the worker is of no use.
    pub fn run(&mut self, cx: &Context<'_>, units: &[TestId], errand: Errand<'_>) -> Result<Trace, Halt> {
        self.catch_up(cx);
        let mut trace = Trace::default();
        for group in units.chunk_by(|&one, &other| cx.suite.go_together(one, other)) {
            cx.go_on()?;
            if let Role::Watch(slot) | Role::Mutant(slot) = errand.role {
                // A swap would also throw away what the optimising compiler has made.
                self.select(cx, slot, self.jit == Jit::Quick && cx.suite.cost(group) > WORTH_A_SWAP)?;
            }
            trace.append(self.run_class(cx, group, errand)?);
            if trace.lost_the_worker() || !trace.faults.is_empty() && !errand.exhaustive {
                break;
            }
        }
        cx.timings.lock().unwrap().test_runs += trace.tests;
        Ok(trace)
    }

    /// A JVM that is at work gets `grace` on top of `wait`, and both are stretched as far as the machine slows it down.
    pub(super) fn await_event(
        &mut self,
        cx: &Context<'_>,
        wait: Duration,
        grace: Duration,
    ) -> Result<Result<Event, Symptom>, Halt> {
        let started = Instant::now();
        let left = cx.deadline.map_or(Duration::MAX, |it| it.saturating_duration_since(started));
        let mut event = self.receive(cx, Some(wait.min(left)))?;
        let mut shares = Vec::new();
        // Silence at the deadline says nothing about the test.
        cx.go_on()?;
        while matches!(event, Err(Symptom::Stalled))
            && let Some(share) = self.jvm.activity()
        {
            cx.go_on()?;
            shares.push(share);
            let speed =
                (shares.iter().sum::<f64>() / shares.len() as f64).clamp(1.0 / f64::from(SLOWDOWN), 1.0);
            if started.elapsed().mul_f64(speed) > wait.saturating_add(grace) {
                break;
            }
            event = self.receive(cx, Some(Duration::ZERO))?;
        }
        // It may have gone quiet because it has finished.
        if matches!(event, Err(Symptom::Stalled)) {
            self.receive(cx, Some(Duration::ZERO))
        } else {
            Ok(event)
        }
    }

    fn run_class(&mut self, cx: &Context<'_>, units: &[TestId], errand: Errand<'_>) -> Result<Trace, Halt> {
        let (suite, patience) = (&cx.suite, &cx.settings.patience);
        let direct = !errand.by_the_book && units.iter().all(|&unit| suite.is_direct(unit));
        let started = Instant::now();
        self.jvm.send(&Request::Run(&request(cx, units, direct, errand)));
        let is_cold = self.warmed.insert(units[0].class) || errand.keep_state;
        let slack = if is_cold { 2 * suite.lessons.lock().unwrap().warm_up } else { Duration::ZERO };
        let mut fold = Fold::new(suite, units, errand);
        let mut suspect = false;
        loop {
            let usual = fold.usual_time();
            // More time is given only for work: one-off costs, or a suspect's CPU time.
            let burn = if suspect { patience.limit(0, usual).cpu } else { Duration::ZERO };
            let wait = patience.wall_clock(usual, errand.more_time);
            match self.await_event(cx, wait, slack.saturating_add(burn.saturating_mul(SLOWDOWN)))? {
                Ok(Event::Suspect) => suspect = true,
                Ok(Event::Done(mut aftermath)) => {
                    if suite.class(units[0]).leaves_threads_running {
                        aftermath.threads = aftermath.threads.min(Threads::Idle);
                    }
                    // Only then can a child process or native code have changed a file without the agent's knowledge.
                    if fold.trace.traits.contains(Traits::OUTSIDE) {
                        let is_mutated = matches!(errand.role, Role::Mutant(_));
                        aftermath.has_damaged_files |= cx.pool.has_unexpected_changes(&self.jvm, is_mutated);
                    }
                    fold.trace.aftermath = aftermath;
                    break;
                }
                Ok(event) => {
                    suspect = false;
                    fold.take(event);
                }
                Err(death) => {
                    fold.blame(death);
                    break;
                }
            }
        }
        let time = started.elapsed();
        if fold.trace.faults.is_empty() && !errand.keep_state && errand.set_up == SetUpShare::Both {
            let overhead = time.saturating_sub(fold.in_units).as_nanos() as u64;
            let best = &suite.class(units[0]).overhead[usize::from(direct)];
            // It follows a rise only slowly, as that is mostly a pause. Zero means that it is not known yet.
            let known = best.load(Relaxed);
            best.store(if known == 0 { overhead } else { overhead.min(2 * known) }, Relaxed);
        }
        // A JVM that has died may not have told all.
        let has_died = fold.trace.faults.iter().any(|fault| matches!(fault.symptom, Symptom::Died(_)));
        self.used.extend(has_died.then_some(Fact::Unseen));
        let used = vec![(units[0].class, std::mem::take(&mut self.used))];
        Ok(Trace { time, used, ..fold.finish() })
    }
}

fn request<'a>(cx: &'a Context<'_>, units: &[TestId], direct: bool, errand: Errand<'_>) -> Run<'a> {
    let suite = &cx.suite;
    let class = suite.class(units[0]);
    let root = suite.root(units[0]);
    let mut involved: Vec<_> = units.iter().flat_map(|&unit| suite.lineage(unit).skip(1)).collect();
    involved.sort_unstable();
    involved.dedup();
    let mut unvisited = units.to_vec();
    while let Some(test) = unvisited.pop() {
        involved.push(test);
        unvisited.extend(suite.children(test));
    }
    let limit = |&test: &TestId| {
        let node = suite.node(test);
        // The root's limit also holds for tests that the baseline did not have.
        let usual = if test == root && !direct { &node.whole } else { &node.own };
        (node.key.as_str(), cx.settings.patience.limit(usual.steps, usual.time))
    };
    let is_muted =
        |&(node, it): &(u32, &Node)| it.is_muted() || errand.excused.contains(&TestId { node, ..root });
    let recipes = [root].into_iter().chain(units.iter().copied()).map(|it| suite.node(it).recipe.as_str());
    Run {
        class: &class.name,
        framework: Some(suite.node(root).framework),
        mutant: match errand.role {
            Role::Control => None,
            Role::Watch(slot) | Role::Mutant(slot) => Some(slot as u32),
        },
        enabled: matches!(errand.role, Role::Mutant(_)),
        acts_everywhere: matches!(errand.role, Role::Mutant(slot) if cx.program.versions_with(slot).is_none()),
        probes: None,
        stop_at_failure: !errand.exhaustive,
        patient: errand.patient,
        keep_state: errand.keep_state,
        careful: errand.careful,
        set_up: errand.set_up,
        fingerprints: errand.fingerprints,
        keys: if units.contains(&root) {
            Vec::new()
        } else {
            units.iter().map(|&it| &*suite.node(it).key).collect()
        },
        recipes: if direct { recipes.collect() } else { Vec::new() },
        muted: (0..).zip(&class.nodes).filter(is_muted).map(|(_, node)| node.key.as_str()).collect(),
        limits: involved.iter().map(limit).collect(),
    }
}
