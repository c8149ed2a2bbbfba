//! The errors that are not Jarwin's own fault.
//! Each has its exit code; any other error is an internal failure.

use std::fmt;

/// A message with the cause and the remedy. It may sit anywhere in an `anyhow` chain.
#[derive(Debug)]
pub enum Failure {
    /// Bad usage or input.
    Input(String),
    /// No tests, or tests that fail unmutated.
    Tests(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Failure::Input(message) | Failure::Tests(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for Failure {}
