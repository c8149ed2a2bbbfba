//! Finds out why tests failed in the baseline.
//! The cause may be the test, chance, or Jarwin's own class loader or sandbox, and only the first is the user's to fix.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::anyhow;

use crate::engine::context::{Context, Halt, Loading, Restart};
use crate::engine::instrument::Flavour;
use crate::engine::pool::Jit;
use crate::engine::suite::TestId;
use crate::engine::worker::{Errand, Worker};
use crate::failure::Failure;
use crate::jvm::protocol::Ending;

const MOST_LISTED: usize = 10;

/// Returns those that passed when they were run again. `runs` says which classes were not just played back.
pub fn settle(
    cx: &Context<'_>,
    worker: &mut Worker,
    runs: &[bool],
    unloadable: &[String],
    doubted: &[String],
) -> Result<Vec<TestId>, Halt> {
    let suite = &cx.suite;
    let failed: Vec<_> = suite.nodes().filter(|(_, node)| node.is_muted()).map(|(test, _)| test).collect();
    for (_, node) in suite.nodes().filter(|(_, node)| !node.is_muted() && doubted.contains(&node.name)) {
        node.learnt.flaky.store(true, Relaxed);
    }
    let is_new = |&test: &TestId| runs[test.class as usize] && !doubted.contains(&suite.node(test).name);
    let news: Vec<_> = failed.iter().copied().filter(is_new).collect();
    let mut passing = Vec::new();
    if !news.is_empty() {
        let mut plain = Worker::start(cx, Flavour::Unmutated, Jit::Quick)?;
        plain.open(&Loading::System, false);
        passing = passing_again(cx, &mut plain, &news)?;
        drop(plain);
        if passing.len() < news.len()
            && let Some(kind) = cx.pool.find_fallback_sandbox()
        {
            let mut plain =
                Worker::attach(cx, cx.pool.boot_in(kind, Jit::Quick)?, Flavour::Unmutated, Jit::Quick)?;
            plain.open(&Loading::System, false);
            if passing_again(cx, &mut plain, &news)?.len() > passing.len() {
                return Err(Halt::Restart(Restart::Sandbox(kind)));
            }
        }
        if !passing.is_empty() && matches!(cx.loading, Loading::Own(_)) {
            worker.open(&cx.loading, true);
            if passing_again(cx, worker, &passing)?.len() < passing.len() {
                return Err(Halt::Restart(Restart::Loading(Loading::System)));
            }
            worker.close();
        }
        if !passing.is_empty() && doubted.is_empty() && !cx.settings.skip_failing_tests {
            return Err(Halt::Restart(Restart::Recheck(
                passing.iter().map(|&it| suite.node(it).name.clone()).collect(),
            )));
        }
        for node in passing.iter().map(|&test| suite.node(test)).filter(|_| !doubted.is_empty()) {
            node.learnt.flaky.store(true, Relaxed);
            node.learnt.failing.store(false, Relaxed);
        }
    }
    let describe = |&test: &TestId| match &suite.node(test).ending {
        _ if !suite.node(test).learnt.failing.load(Relaxed) => None,
        Ending::Failed(why) | Ending::OutOfMemory(why) => Some(format!("{}: {why}", suite.node(test).name)),
        _ => None,
    };
    let failures: Vec<_> = unloadable.iter().cloned().chain(failed.iter().filter_map(describe)).collect();
    if !failures.is_empty() && !cx.settings.skip_failing_tests {
        return Err(refuse(&failures));
    }
    unloadable
        .iter()
        .for_each(|cause| cx.note(format!("A test class was left out, as it does not load: {cause}")));
    Ok(passing)
}

/// Those of the failed tests that pass when only they are run.
fn passing_again(cx: &Context<'_>, worker: &mut Worker, failed: &[TestId]) -> Result<Vec<TestId>, Halt> {
    let set_failing =
        |value| failed.iter().for_each(|&it| cx.suite.node(it).learnt.failing.store(value, Relaxed));
    set_failing(false);
    let mut units: Vec<_> = failed.iter().flat_map(|&test| cx.suite.units(test)).collect();
    units.sort_unstable();
    units.dedup();
    let errand =
        Errand { exhaustive: true, patient: true, more_time: true, keep_state: true, ..Errand::default() };
    let trace = worker.run(cx, &units, errand);
    set_failing(true);
    let trace = trace?;
    let fails =
        |test: &TestId| trace.lost_the_worker() || trace.faults.iter().any(|fault| fault.culprit == *test);
    let was_found = |test: &TestId| cx.suite.lineage(*test).all(|it| !trace.missing.contains(&it));
    Ok(failed.iter().copied().filter(|test| !fails(test) && was_found(test)).collect())
}

fn refuse(failures: &[String]) -> Halt {
    let first_line = |failure: &String| format!("\n  {}", failure.lines().next().unwrap_or_default());
    let mut list: String = failures.iter().take(MOST_LISTED).map(first_line).collect();
    if failures.len() > MOST_LISTED {
        list += &format!("\n  and {} more", failures.len() - MOST_LISTED);
    }
    let remedy =
        if failures.iter().any(|it| it.contains("NoClassDefFoundError") || it.contains("ClassNotFound")) {
            "Add the missing classes to --classpath"
        } else {
            "Fix them (--workdir, --jvm-arg and --allow-write may help)"
        };
    Halt::Error(anyhow!(Failure::Tests(format!(
        "tests fail with no mutant in place, so they cannot judge any:{list}\n\
         {remedy}, or leave them out with --skip-failing-tests."
    ))))
}
