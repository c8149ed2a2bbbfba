//! The `jarwin` binary as its users meet it:
//! options, inputs, messages, exit codes and output.

mod amplify;
mod analysis;
mod archives;
mod baseline;
#[cfg(unix)]
mod browser;
mod builds;
mod ci;
mod config;
mod edit_verdicts;
mod errors;
mod evolve;
mod formats;
mod gates;
mod gradle;
mod help;
mod hostile;
mod identity;
mod ignore;
mod junit;
mod library;
mod maven;
mod operators;
mod output;
mod ownership;
#[cfg(unix)]
mod page;
mod partial_runs;
mod paths;
mod poms;
mod rebuild;
mod repository;
mod sandbox;
mod secrets;
mod shards;
mod show;
#[cfg(unix)]
mod signals;
mod since;
mod since_tests;
#[path = "../support/mod.rs"]
mod support;
mod unmatched;
