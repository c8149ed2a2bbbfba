//! Verdicts on small projects that each set a trap for the engine, from `fixtures/traps`.
//! The expected verdicts are those of a fresh JVM that runs the whole suite.

#[path = "../support/mod.rs"]
mod support;

mod expected;
mod server;
mod trap;

#[cfg(unix)]
mod file_operations;
#[cfg(unix)]
mod file_tree;
#[cfg(unix)]
mod files;
mod frameworks;
#[cfg(unix)]
mod processes;
mod report;
mod runaways;
mod state;
mod unguarded;
