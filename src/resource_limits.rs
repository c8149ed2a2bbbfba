//! The system's limit on open files.
//! Reaching it is a fault of the environment, and neither of Jarwin nor of the tests.

use std::io;

use crate::failure::Failure;
use crate::platform::OPEN_FILE_LIMIT_ERRORS;

/// With fewer than twice this many descriptors, a JVM can fail to open its jars, which looks like a failing test.
const MIN_PIPE_COUNT: usize = 12;

pub const OPEN_FILE_LIMIT_REMEDY: &str =
    "The limit on open files is too low. Raise it, for example with 'ulimit -n 1024', or lower --jobs.";

/// Fails unless the process can open enough files to run a JVM.
pub fn check_open_file_limit() -> Result<(), Failure> {
    let pipes: io::Result<Vec<_>> = (0..MIN_PIPE_COUNT).map(|_| io::pipe()).collect();
    let describe = |error| {
        Failure::Input(format!("cannot open the {} files that a run needs: {error}", 2 * MIN_PIPE_COUNT))
    };
    pipes.map(drop).map_err(describe)
}

pub fn is_open_file_limit(error: &io::Error) -> bool {
    error.raw_os_error().is_some_and(|code| OPEN_FILE_LIMIT_ERRORS.contains(&code))
}

/// Compares text, since most errors hold their cause only as part of `message`.
pub fn mentions_open_file_limit(message: &str) -> bool {
    OPEN_FILE_LIMIT_ERRORS
        .iter()
        .any(|&code| message.contains(&io::Error::from_raw_os_error(code).to_string()))
}
