//! Mutation testing for compiled JVM code.
//!
//! Most users want the `jarwin` command. This library does the core of `jarwin run` for other programs:
//! [`Project::open`] finds the mutants, and [`Project::judge`] runs the tests against them. Workers are the
//! running binary again, so `main` must start with [`init`].
//!
//! ```no_run
#![doc = include_str!("../examples/survivors.rs")]
//! ```

mod directory_lock;
#[warn(missing_docs)]
mod library;
mod platform;
mod resource_limits;
mod secrets;

#[doc(inline)]
pub use analysis::Bounds;
#[doc(inline)]
pub use engine::{Reason, Status};
#[doc(inline)]
pub use failure::Failure;
pub use library::{Mutant, Options, Project, Results, Verdict, init};

// The rest is public only for the binary, the tests and the benchmarks, and may change in any release.
// Data flows one way: `project` -> `mutation` -> `search` -> `engine` -> `analysis` -> `report`.
#[doc(hidden)]
pub mod amplify;
#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod bytecode;
#[doc(hidden)]
pub mod change;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod failure;
#[doc(hidden)]
pub mod ignore;
#[doc(hidden)]
pub mod jvm;
#[doc(hidden)]
pub mod mutation;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod search;
#[doc(hidden)]
pub mod toml_file;
