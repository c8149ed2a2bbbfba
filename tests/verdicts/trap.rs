//! Builds a fixture and runs Jarwin on it.
//! `Trap::check` holds the fast engine to the fixture's comments and to the reference engine.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::expected::{Expected, describe, disagreements, mismatches};
use crate::support::{self, Finished, Mutant, Report, files_under};

/// Far above any run here. It turns a hang into a failure that shows the output so far.
const HANG_LIMIT: Duration = Duration::from_secs(180);

/// A test for each `name => trap`, which checks the trap.
macro_rules! traps {
    ($($name:ident => $trap:expr;)*) => {
        $(#[test]
        fn $name() {
            $trap.check();
        })*
    };
}
pub(crate) use traps;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Fast,
    Reference,
}

impl Engine {
    /// Both, unless `JARWIN_TEST_SKIP_REFERENCE` is set.
    pub fn under_test() -> &'static [Engine] {
        match std::env::var_os("JARWIN_TEST_SKIP_REFERENCE") {
            Some(_) => &[Engine::Fast],
            None => &[Engine::Fast, Engine::Reference],
        }
    }
}

#[derive(Clone)]
pub struct Trap {
    folder: PathBuf,
    coordinates: Vec<&'static str>,
    arguments: Vec<OsString>,
    environment: Vec<(String, OsString)>,
    jobs: u32,
    oldest_jdk: u32,
}

/// The fixture of that name, on JUnit 4 and one worker, so that every mutant meets the others' leftovers.
pub fn trap(name: &str) -> Trap {
    Trap::at(support::fixture("traps").join(name))
}

impl Trap {
    pub fn at(folder: PathBuf) -> Trap {
        let (arguments, environment) = Default::default();
        Trap { folder, coordinates: support::JUNIT4.to_vec(), arguments, environment, jobs: 1, oldest_jdk: 8 }
    }

    /// Replaces the libraries.
    pub fn on(self, coordinates: &[&'static str]) -> Trap {
        Trap { coordinates: coordinates.to_vec(), ..self }
    }

    pub fn and(mut self, coordinate: &'static str) -> Trap {
        self.coordinates.push(coordinate);
        self
    }

    pub fn jobs(self, jobs: u32) -> Trap {
        Trap { jobs, ..self }
    }

    /// `check` does nothing on an older JDK.
    pub fn needs_jdk(self, oldest_jdk: u32) -> Trap {
        Trap { oldest_jdk, ..self }
    }

    pub fn arg(mut self, argument: &str) -> Trap {
        self.arguments.push(argument.into());
        self
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Trap {
        self.environment.push((name.to_owned(), value.into()));
        self
    }

    pub fn jvm_arg(self, argument: &str) -> Trap {
        self.arg(&format!("--jvm-arg={argument}"))
    }

    pub fn port(self, port: u16) -> Trap {
        self.jvm_arg(&format!("-Dtrap.port={port}"))
    }

    /// The runs of the engines under test, the fast one first.
    pub fn check(&self) -> Vec<Run> {
        if support::jdk().version < self.oldest_jdk {
            eprintln!("skipped: {} needs JDK {}", self.folder.display(), self.oldest_jdk);
            return Vec::new();
        }
        let engines = Engine::under_test().iter().filter(|&&it| it == Engine::Fast || self.is_in_sample());
        let runs: Vec<_> = engines.map(|&engine| self.start(engine).finish()).collect();
        let fast = runs[0].report().mutants;
        let mut problems = self.problems(&fast);
        if let Some(reference) = runs.get(1) {
            let alike = |a: &Mutant, b: &Mutant| {
                a.is_detected() && b.is_detected() || a.is_undetected() && b.is_undetected()
            };
            problems.extend(disagreements(&fast, &reference.report().mutants, alike));
        }
        self.assert_none(&problems);
        runs
    }

    /// With `JARWIN_TEST_SAMPLE_REFERENCE` set, the reference engine checks only a fixed third of the traps.
    fn is_in_sample(&self) -> bool {
        let name = self.folder.file_name().unwrap().as_encoded_bytes();
        std::env::var_os("JARWIN_TEST_SAMPLE_REFERENCE").is_none() || crc32fast::hash(name).is_multiple_of(3)
    }

    /// Holds one whole run to the fixture's comments.
    pub fn check_run(&self, run: &Run) {
        self.assert_none(&self.problems(&run.report().mutants));
    }

    /// How the judged mutants differ from the fixture's comments.
    pub fn mismatches(&self, mutants: &[Mutant]) -> Vec<String> {
        mismatches(&Expected::under(&self.folder.join("main")), mutants)
    }

    pub fn assert_none(&self, problems: &[String]) {
        assert!(problems.is_empty(), "in {}:\n- {}\n", self.folder.display(), problems.join("\n- "));
    }

    fn problems(&self, mutants: &[Mutant]) -> Vec<String> {
        let not_run = mutants.iter().filter(|mutant| mutant.status == "not_run");
        self.mismatches(mutants).into_iter().chain(not_run.map(describe)).collect()
    }

    /// Starts a run in a new working directory, which holds a copy of the fixture's `workdir`.
    pub fn start(&self, engine: Engine) -> Running {
        let scratch = scratch();
        let workdir = scratch.path().join("project");
        fs::create_dir(&workdir).unwrap();
        let template = self.folder.join("workdir");
        for file in files_under(&template) {
            let copy = workdir.join(file.strip_prefix(&template).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file, copy).unwrap();
        }
        self.start_in(engine, &workdir, scratch)
    }

    /// Starts a run whose results and output go to `scratch`.
    pub fn start_in(&self, engine: Engine, workdir: &Path, scratch: TempDir) -> Running {
        let mut command = self.command();
        if engine == Engine::Reference {
            command.args(["--engine", "reference"]);
        }
        command.arg("--workdir").arg(workdir).arg("--out").arg(scratch.path().join("out"));
        let log = |name| File::create(scratch.path().join(name)).unwrap();
        command.current_dir(workdir).stdin(Stdio::null()).stdout(log("stdout")).stderr(log("stderr"));
        // As under a shell, so that a test can send Ctrl-C to the run and to nothing else.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Running { engine, child: command.spawn().unwrap(), scratch }
    }

    /// Returns the directories of the classes and of the tests, and the libraries.
    pub fn build(&self) -> (PathBuf, PathBuf, Vec<PathBuf>) {
        let mut libraries = support::jars(&self.coordinates);
        libraries.extend(self.jar("lib", &[]));
        let classes = self.compile("main", &libraries);
        libraries.extend(self.jar("plugin", std::slice::from_ref(&classes)));
        let tests = self.compile("test", &[&libraries[..], std::slice::from_ref(&classes)].concat());
        (classes, tests, libraries)
    }

    fn command(&self) -> Command {
        let (classes, tests, libraries) = self.build();
        let mut command = support::jarwin();
        command.arg("run").arg("--classes").arg(classes).arg("--tests").arg(tests);
        command.arg("--classpath").arg(support::classpath(&libraries));
        command.arg("--java-home").arg(&support::jdk().home);
        command.arg("--jobs").arg(self.jobs.to_string()).args(&self.arguments).envs(self.environment.clone());
        command
    }

    fn jar(&self, part: &str, libraries: &[PathBuf]) -> Option<PathBuf> {
        self.folder.join(part).exists().then(|| support::pack_jar(&self.compile(part, libraries)))
    }

    fn compile(&self, part: &str, libraries: &[PathBuf]) -> PathBuf {
        let sources = self.folder.join(part);
        if files_under(&sources).iter().any(|file| file.extension().is_some_and(|end| end == "kt")) {
            support::compile_kotlin(&sources, libraries)
        } else {
            support::compile_java(&sources, libraries, &[])
        }
    }
}

/// A new folder outside the system's temporary one, which tests may be allowed to change.
pub fn scratch() -> TempDir {
    tempfile::tempdir_in(Path::new(env!("CARGO_TARGET_TMPDIR")).canonicalize().unwrap()).unwrap()
}

pub struct Running {
    engine: Engine,
    pub child: Child,
    scratch: TempDir,
}

impl Running {
    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn finish(mut self) -> Run {
        if !happens_within(HANG_LIMIT, || self.has_ended()) {
            eprintln!("the run hangs, and is killed");
            self.child.kill().unwrap();
        }
        Run { engine: self.engine, output: self.output(), scratch: self.scratch }
    }

    /// Waits for the end.
    pub fn output(&mut self) -> Finished {
        let status = self.child.wait().unwrap();
        let read = |name| fs::read(self.scratch.path().join(name)).unwrap();
        Output { status, stdout: read("stdout"), stderr: read("stderr") }.into()
    }
}

pub struct Run {
    pub engine: Engine,
    pub output: Finished,
    pub scratch: TempDir,
}

impl Run {
    pub fn out(&self) -> PathBuf {
        self.scratch.path().join("out")
    }

    /// The report of a run that must have succeeded.
    pub fn report(&self) -> Report {
        assert_eq!(self.output.code, Some(0), "{:?} engine: {}", self.engine, self.output);
        Report::read(&self.out())
    }

    pub fn says(&self, text: &str) -> bool {
        self.output.stdout.contains(text) || self.output.stderr.contains(text)
    }
}

pub fn happens_within(limit: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > limit {
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}
