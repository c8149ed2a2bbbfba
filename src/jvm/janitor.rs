//! A small process that outlives the coordinator, even one that was sent SIGKILL.
//! When its input ends, it kills the workers with their children and removes the scratch folder.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::platform;

/// How often to try to remove the folder. On Windows, a worker that is still dying holds on to its files.
const TRIES: usize = 20;
const PAUSE: Duration = Duration::from_millis(100);

pub struct Janitor(Child);

impl Janitor {
    pub fn start(scratch: &Path) -> Result<Janitor> {
        let mut command = Command::new(std::env::current_exe()?);
        platform::detach(command.arg(super::JANITOR).arg(scratch));
        Ok(Janitor(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?))
    }

    pub fn watch(&self, worker: u32) {
        self.tell(worker.into());
    }

    /// Call it before the id is free to be used again.
    pub fn forget(&self, worker: u32) {
        self.tell(-i64::from(worker));
    }

    fn tell(&self, worker: i64) {
        // Without a janitor the run still works, and a worker still ends when its pipes close.
        let _ = self.0.stdin.as_ref().map(|mut input| input.write_all(format!("{worker}\n").as_bytes()));
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

pub fn main(mut arguments: impl Iterator<Item = OsString>) -> Result<()> {
    let scratch = arguments.next().context("no folder given")?;
    let mut workers = HashSet::new();
    for worker in io::stdin().lines().map_while(|line| line.ok()?.parse::<i64>().ok()) {
        let id = worker.unsigned_abs() as u32;
        let _ = if worker > 0 { workers.insert(id) } else { workers.remove(&id) };
    }
    workers.iter().copied().for_each(platform::kill_orphans);
    if !workers.is_empty() {
        // A dying worker may still be writing there.
        std::thread::sleep(PAUSE);
        for _ in 1..TRIES {
            if super::scratch::remove_tree(scratch.as_ref()).is_ok() {
                return Ok(());
            }
            std::thread::sleep(PAUSE);
        }
    }
    Ok(super::scratch::remove_tree(scratch.as_ref())?)
}
