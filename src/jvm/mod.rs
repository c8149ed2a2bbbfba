//! The worker process, from both sides: starting it, the JVM in it, and the wire protocol.
//! Knows nothing of mutants.

mod arguments;
mod embed;
mod janitor;
pub mod masking;
mod process;
pub mod protocol;
mod sandbox;
mod scratch;
pub mod script;
mod sleep;
mod wire;

use std::process::ExitCode;

pub use process::{Host, Jvm, Launch, Silence};
pub use sandbox::{Sandbox, SandboxKind};
pub use scratch::Scratch;
pub use sleep::Sleep;

/// The first arguments with which Jarwin starts itself. No user types them.
const WORKER: &str = "--as-worker";
const JANITOR: &str = "--as-janitor";
const OVERLAY_LAUNCHER: &str = "--as-overlay-launcher";
const SANDBOX_PROBE: &str = "--as-sandbox-probe";

/// Does the job of a helper process, if this is one. Call it first thing in `main`.
pub fn helper_process() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    let result = match arguments.next()?.to_str()? {
        WORKER => embed::main(arguments),
        JANITOR => janitor::main(arguments),
        OVERLAY_LAUNCHER => sandbox::launch_in_overlay(arguments),
        SANDBOX_PROBE => sandbox::run_probe(),
        _ => return None,
    };
    Some(result.map_or_else(
        |error| {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    ))
}
