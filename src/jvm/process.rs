//! A worker process as the coordinator sees it: start it, talk to it, and kill it.
//! Its protocol has pipes of its own, and of what it prints only the end is kept.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufReader, ErrorKind, PipeReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::protocol::{Event, Request};
use super::sleep::{self, MOMENT, Pulse, Sleep};
use super::{Sandbox, SandboxKind, Scratch, arguments, wire};
use crate::failure::Failure;
use crate::platform::{self, Process};
use crate::secrets::{OutputForwarder, mask_tail};

/// Half of it is reported, so that a secret at the cut is masked whole first.
const LAST_WORDS: usize = 8192;
const CRASH_LOG: &str = "crash.log";
/// How often a wait looks at its deadline and at the interrupt.
const TICK: Duration = Duration::from_millis(50);

/// What creates the JVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// This binary, through JNI.
    Embedded,
    /// The JDK's own `java`.
    Launcher,
}

pub struct Launch {
    pub java_home: PathBuf,
    pub classpath: Vec<PathBuf>,
    /// As the launcher takes them.
    pub arguments: Vec<String>,
    pub environment: Vec<(OsString, OsString)>,
    pub workdir: PathBuf,
    /// The directories whose real files the tests may change.
    pub writable_directories: Vec<PathBuf>,
    pub interrupt: Arc<AtomicBool>,
    pub sleep: Arc<Sleep>,
    /// Whether what the tests print goes to Jarwin's own output, and not nowhere.
    pub shows_output: bool,
}

/// Why no event came.
#[derive(Debug)]
pub enum Silence {
    Late,
    Interrupted,
    /// From outside: by a user, or by the kernel when memory ran out.
    Killed,
    /// With its exit status and last words.
    Ended(String),
}

pub struct Jvm {
    unsent: Vec<u8>,
    events: BufReader<Watched>,
    output: Arc<Mutex<VecDeque<u8>>>,
    _forwarder: Option<OutputForwarder>,
    ended: bool,
    pub sandbox: Sandbox,
    scratch: Arc<Scratch>,
}

impl Jvm {
    /// Returns at once. The first event is `Ready`.
    pub fn start(
        launch: &Launch,
        host: Host,
        sandbox_kind: SandboxKind,
        scratch: &Arc<Scratch>,
    ) -> Result<Jvm> {
        let sandbox = Sandbox::create(sandbox_kind, launch, scratch).with_context(Scratch::unusable)?;
        let (printed, their_output) = io::pipe()?;
        let mut command = command(launch, host, scratch, &sandbox)?;
        command
            // Kept open and empty, as under a build tool: a read blocks.
            .stdin(Stdio::piped())
            .stdout(their_output.try_clone()?)
            .stderr(their_output);
        let forwarder = launch.shows_output.then(|| OutputForwarder::attach(&mut command)).transpose()?;
        let problem = format!("cannot start {}", command.get_program().display());
        let process = sandbox.start_process(command).context(problem)?;
        scratch.janitor.watch(process.child.id());
        let (interrupt, sleep) = (launch.interrupt.clone(), launch.sleep.clone());
        let events = Watched { process, deadline: None, interrupt, sleep, pulse: Pulse::new() };
        Ok(Jvm {
            unsent: Vec::new(),
            events: BufReader::with_capacity(1 << 16, events),
            output: keep_the_end(printed),
            _forwarder: forwarder,
            ended: false,
            sandbox,
            scratch: scratch.clone(),
        })
    }

    /// It goes out with the next `flush` or `receive`.
    pub fn send(&mut self, request: &Request<'_>) {
        request.encode(&mut self.unsent);
        self.events.get_mut().pulse = Pulse::new();
    }

    pub fn flush(&mut self) {
        self.events.get_mut().process.write(&self.unsent);
        self.unsent.clear();
    }

    /// Watches for a moment what share of a processor it gets. `None` if it wants none, as when it is blocked.
    pub fn activity(&self) -> Option<f64> {
        let process = self.events.get_ref().process.child.id();
        let before = platform::cpu_time(process);
        std::thread::sleep(MOMENT);
        sleep::share(process, before, MOMENT)
    }

    /// After any silence but `Late`, the worker is of no more use.
    pub fn receive(&mut self, patience: Option<Duration>) -> Result<Event, Silence> {
        self.flush();
        self.events.get_mut().deadline = patience.and_then(|patience| Instant::now().checked_add(patience));
        wire::read_event(&mut self.events).map_err(|error| match error.kind() {
            ErrorKind::TimedOut => Silence::Late,
            ErrorKind::ConnectionAborted => Silence::Interrupted,
            _ => self.cause_of_death(),
        })
    }

    /// Ends the worker, which has closed its pipe, and tells what it said last.
    fn cause_of_death(&mut self) -> Silence {
        let status = self.end();
        // Its last words may still be in the pipe.
        let until = Instant::now() + Duration::from_millis(200);
        while Arc::strong_count(&self.output) > 1 && Instant::now() < until {
            std::thread::sleep(Duration::from_millis(1));
        }
        let mut output = self.output.lock().unwrap();
        let last_words = mask_tail(&String::from_utf8_lossy(output.make_contiguous()), LAST_WORDS / 2);
        // The crash log holds the environment, and is deleted with the sandbox.
        let is_about_crash_log =
            |line: &&str| line.ends_with(CRASH_LOG) || line.contains("error report file");
        let last_words =
            last_words.lines().filter(|line| !is_about_crash_log(line)).collect::<Vec<_>>().join("\n");
        match status {
            Ok(status) if platform::was_killed(status) => Silence::Killed,
            Ok(status) => Silence::Ended(format!("the JVM ended with {status}\n{}", last_words.trim())),
            Err(error) => Silence::Ended(error.to_string()),
        }
    }

    /// Kills the worker and all that it has started. One that is already exiting keeps its own status.
    pub fn kill(&mut self) {
        if !std::mem::replace(&mut self.ended, true) {
            let process = &mut self.events.get_mut().process;
            process.kill_all();
            self.scratch.janitor.forget(process.child.id());
        }
    }

    fn end(&mut self) -> io::Result<std::process::ExitStatus> {
        self.kill();
        self.events.get_mut().process.child.wait()
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

fn command(launch: &Launch, host: Host, scratch: &Scratch, sandbox: &Sandbox) -> Result<Command> {
    let with_path = |option: &str, path: &Path| format!("{option}{}", path.display());
    // Our agent goes first, so that it sees classes before the user's agents change them.
    let mut options = vec![
        with_path("-Xbootclasspath/a:", &scratch.core_jar()),
        with_path("-javaagent:", &scratch.adapters_jar()),
        with_path("-Djava.io.tmpdir=", &sandbox.temp_directory),
        with_path("-XX:ErrorFile=", &sandbox.temp_directory.join(CRASH_LOG)),
    ];
    options.extend(launch.shows_output.then(|| "-Djarwin.showOutput=true".to_owned()));
    if host == Host::Launcher {
        let mut command = sandbox.create_command(&launch.java_home.join("bin").join("java"), launch)?;
        command.args(options).args(&launch.arguments).arg("-cp");
        command
            .arg(arguments::short_classpath(&launch.classpath, &sandbox.directory)?)
            .arg("java.jarwin.Worker");
        return Ok(command);
    }
    let classpath =
        std::env::join_paths(&launch.classpath).context("a path on the classpath holds its separator")?;
    options.extend(arguments::for_jni(&launch.arguments, &launch.workdir)?);
    options.push(with_path("-Djava.class.path=", classpath.as_ref()));
    options.push("-Dsun.java.command=java.jarwin.Worker".into());
    let file = sandbox.directory.join("options");
    std::fs::write(&file, options.join("\0") + "\0").with_context(Scratch::unusable)?;
    let library = library(&launch.java_home)?;
    let mut command = sandbox.create_command(&std::env::current_exe()?, launch)?;
    command.arg(super::WORKER).arg(&library).arg(file);
    platform::find_jvm_dependencies(&mut command, &library);
    Ok(command)
}

fn library(java_home: &Path) -> Result<PathBuf> {
    let mut places =
        platform::JVM_LIBRARIES.iter().map(|it| java_home.join(Path::new(it).iter().collect::<PathBuf>()));
    places.find(|path| path.is_file()).ok_or_else(|| {
        let (home, usual) = (java_home.display(), platform::JVM_LIBRARIES[0]);
        Failure::Input(format!("{home} has no {usual}\nName a HotSpot JDK with --java-home.")).into()
    })
}

/// The reading thread drops its share once the output has ended.
fn keep_the_end(mut printed: PipeReader) -> Arc<Mutex<VecDeque<u8>>> {
    let output = Arc::new(Mutex::new(VecDeque::new()));
    let shared = output.clone();
    std::thread::spawn(move || {
        let mut chunk = vec![0; 1 << 16];
        while let Ok(length @ 1..) = printed.read(&mut chunk) {
            let mut kept = shared.lock().unwrap();
            kept.extend(&chunk[length.saturating_sub(LAST_WORDS)..length]);
            let excess = kept.len().saturating_sub(LAST_WORDS);
            kept.drain(..excess);
        }
    });
    output
}

/// A process from which reads end at a deadline or an interrupt.
struct Watched {
    process: Process,
    deadline: Option<Instant>,
    interrupt: Arc<AtomicBool>,
    sleep: Arc<Sleep>,
    pulse: Pulse,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if self.interrupt.load(Ordering::Relaxed) {
                return Err(ErrorKind::ConnectionAborted.into());
            }
            let is_asleep = self.pulse.is_asleep(self.process.child.id());
            let mut read = || self.process.read(buffer, TICK);
            if let Some(length) = if is_asleep { self.sleep.during(read) } else { read() }? {
                return Ok(length);
            }
            if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Err(ErrorKind::TimedOut.into());
            }
        }
    }
}
