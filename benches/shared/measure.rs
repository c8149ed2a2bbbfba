//! The stopwatch: the time and peak memory of a whole process and of those that it starts.
//! Its output goes to a log file, so that no tool waits for a terminal.

use std::fmt;
use std::fs::{self, File};
use std::iter;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use wait4::Wait4;

const SAMPLING_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub wall_seconds: f64,
    /// With the children that the process waited for.
    pub cpu_seconds: f64,
    /// The exact peak of the largest process, as the kernel counts it.
    pub largest_process_bytes: u64,
    pub sampled: Peaks,
}

/// The most resident memory seen, in bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Peaks {
    pub coordinator: u64,
    pub largest_worker: u64,
    /// Of all the processes at one moment.
    pub total: u64,
}

impl fmt::Display for Measurement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.2} s ({:.2} s of CPU)", self.wall_seconds, self.cpu_seconds)
    }
}

/// Runs a command to its end. Any exit code besides those `expected` is an error.
pub fn measure(command: &mut Command, log: &Path, expected: &[i32]) -> Result<Measurement> {
    let output = File::create(log).with_context(|| format!("cannot write {}", log.display()))?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let root = Pid::from_u32(child.id());
    let (running, ended) = mpsc::channel();
    let sampler = thread::spawn(move || sample_memory(root, &ended));
    let usage = child.wait4()?;
    let wall = start.elapsed();
    drop(running);
    ensure!(
        usage.status.code().is_some_and(|code| expected.contains(&code)),
        "{command:?}\nended with {}. The last lines of {}:\n{}",
        usage.status,
        log.display(),
        last_lines(log)?
    );
    Ok(Measurement {
        wall_seconds: wall.as_secs_f64(),
        cpu_seconds: (usage.rusage.utime + usage.rusage.stime).as_secs_f64(),
        largest_process_bytes: usage.rusage.maxrss,
        sampled: sampler.join().expect("the sampler does not panic"),
    })
}

/// `None` if there are no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}

pub fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / 1e6
}

fn sample_memory(root: Pid, ended: &Receiver<()>) -> Peaks {
    let mut system = System::new();
    let mut peaks = Peaks::default();
    while ended.recv_timeout(SAMPLING_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, memory_only);
        let lineage = |pid: Pid| iter::successors(Some(pid), |pid| system.process(*pid)?.parent());
        let mut total = 0;
        for (&pid, process) in system.processes() {
            if lineage(pid).any(|ancestor| ancestor == root) {
                let peak = if pid == root { &mut peaks.coordinator } else { &mut peaks.largest_worker };
                *peak = process.memory().max(*peak);
                total += process.memory();
            }
        }
        peaks.total = peaks.total.max(total);
    }
    peaks
}

fn last_lines(log: &Path) -> Result<String> {
    let bytes = fs::read(log)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.lines().collect();
    Ok(lines[lines.len().saturating_sub(20)..].join("\n"))
}
