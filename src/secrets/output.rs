//! Forwards a child process's standard output and error to Jarwin's own,
//! line by line and masked.

use std::borrow::Cow;
use std::convert::Infallible;
use std::io::{self, BufRead, BufReader, PipeWriter, Read, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use super::mask_text;

/// Bounds the memory for output that has no line break.
const MAX_LINE_LENGTH: u64 = 1 << 20;
/// A process that has escaped from its parent can keep a pipe open.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

/// Drop it after the process has ended: that waits for the rest of the output.
pub struct OutputForwarder {
    /// Disconnects when both threads have ended.
    completion: Receiver<Infallible>,
}

impl OutputForwarder {
    pub fn attach(command: &mut Command) -> io::Result<OutputForwarder> {
        let (sender, completion) = channel();
        command.stdout(spawn_forwarder(io::stdout(), sender.clone())?);
        command.stderr(spawn_forwarder(io::stderr(), sender)?);
        Ok(OutputForwarder { completion })
    }
}

impl Drop for OutputForwarder {
    fn drop(&mut self) {
        let _ = self.completion.recv_timeout(DRAIN_TIMEOUT);
    }
}

fn spawn_forwarder(
    mut target: impl Write + Send + 'static,
    sender: Sender<Infallible>,
) -> io::Result<PipeWriter> {
    let (reader, writer) = io::pipe()?;
    std::thread::spawn(move || {
        let (mut reader, mut line, _sender) = (BufReader::new(reader), Vec::new(), sender);
        while let Ok(1..) = reader.by_ref().take(MAX_LINE_LENGTH).read_until(b'\n', &mut line) {
            // A line without a secret keeps its bytes, which need not be UTF-8.
            if let Cow::Owned(masked) = mask_text(&String::from_utf8_lossy(&line)) {
                line = masked.into_bytes();
            }
            // The pipe is still drained after `target` has closed, or the process would block.
            let _ = target.write_all(&line).and_then(|()| target.flush());
            line.clear();
        }
    });
    Ok(writer)
}
