//! The fast engine against itself.
//! No verdict may depend on the number of jobs, the order of the mutants or the machine's load.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::Result;

use crate::Check;
use crate::compare::compare;
use crate::shared::jarwin::{Report, Run};

pub fn run(check: &Check) -> Result<usize> {
    let seed = check.options.libraries.seed;
    let run = |jobs, seed: u64| Run { jobs, ..check.run() }.with([format!("--seed={seed}")]);
    let first = check.judge("1-job", run(1, seed))?;
    let against_first = |name, run| {
        let report: Report = check.judge(name, run)?;
        compare((name, &report), ("1-job", &first), false)
    };
    Ok(against_first("2-jobs", run(2, seed))?
        + against_first("4-jobs", run(4, seed))?
        + against_first("another-order", run(2, seed.wrapping_add(1)))?
        + under_load(|| against_first("under-load", run(2, seed)))?)
}

/// Keeps every core busy while `work` runs.
fn under_load<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let cores = thread::available_parallelism()?.get();
    let done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        // On a thread of its own, so that a panic also ends the load.
        let result = scope.spawn(work).join();
        done.store(true, Ordering::Relaxed);
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
