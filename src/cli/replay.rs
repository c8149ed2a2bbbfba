//! `jarwin show --replay`:
//! runs a mutant's tests against it again, for a person to watch or debug.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::options::locate_folder;
use super::output::print;
use super::recall::made_again;
use super::subject::Subject;
use crate::engine::{self, Interrupt, Mode, Naming, Patience, Settings};
use crate::failure::Failure;
use crate::mutation::Mutant;
use crate::project::{ArgumentKind, Inputs, Module, Request};
use crate::report::text::{count, plain, say};
use crate::report::{Entry, Report};

#[derive(clap::Args)]
pub struct ReplayOptions {
    /// Run the tests that killed it, or else those that reach it, against it in a fresh JVM
    #[arg(long, requires = "id")]
    replay: bool,
    /// Replay it in a JVM that waits for a debugger on this port of localhost [default: 5005]
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "5005", requires = "id")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    debug: Option<u16>,
    /// Replay this test instead, given as class#method or as a class (repeatable)
    #[arg(long, value_name = "TEST", requires = "id")]
    test: Vec<String>,
    /// A folder whose real files the replayed tests may change (repeatable)
    #[arg(long, value_name = "DIR")]
    allow_write: Vec<PathBuf>,
    /// Replay with these JVM arguments instead of the run's, which only its own machine has (repeatable)
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    jvm_arg: Vec<String>,
    /// The same, for the arguments of Maven or Gradle (repeatable)
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    build_arg: Vec<String>,
}

impl ReplayOptions {
    pub fn is_wanted(&self) -> bool {
        self.replay || self.debug.is_some() || !self.test.is_empty()
    }

    /// The command line overrides the run's arguments. `jarwin.toml` only supplies values that are missing.
    fn apply_arguments(&self, mut inputs: Inputs) -> Inputs {
        let given = Request {
            jvm_args: self.jvm_arg.clone(),
            build_args: self.build_arg.clone(),
            ..Request::default()
        };
        inputs.fill_missing_arguments(&given);
        let is_typed = |kind: &ArgumentKind| {
            std::env::args_os()
                .any(|word| word.to_string_lossy().split('=').next() == Some(kind.option_name()))
        };
        for kind in ArgumentKind::ALL.into_iter().filter(is_typed) {
            inputs.set_arguments(
                kind,
                kind.get_values(&given).iter().filter(|it| !it.is_empty()).cloned().collect(),
            );
        }
        inputs
    }
}

pub fn replay(
    args: &ReplayOptions,
    report: &Report<'_>,
    entry: &Entry<'_>,
    interrupt: &Interrupt,
) -> Result<()> {
    let writable = args.allow_write.iter().map(|folder| locate_folder(folder, "--allow-write"));
    let settings = Settings {
        mode: Mode::Reference,
        jobs: 1,
        matrix: false,
        skip_failing_tests: true,
        patience: Patience::default(),
        shuffle: None,
        writable: writable.collect::<Result<_>>()?,
        cache: None,
        interrupt: interrupt.clone(),
    };
    let subject = Subject::reopen(&args.apply_arguments(report.inputs.clone()), interrupt)?;
    let mutant =
        Mutant { equivalent: None, ..made_again(entry.mutant.id.parse()?, report, &subject.mutants()?)? };
    let recorded = entry.killed_by.iter().map(AsRef::as_ref).chain(report.test_names(&entry.covered_by));
    let (tests, naming) = match &args.test[..] {
        [] => (recorded.map(str::to_owned).collect(), Naming::Recorded),
        typed => (typed.to_vec(), Naming::Typed),
    };
    // Each typed test needs its class, whereas a recorded one may have gone since.
    for test in &args.test {
        testers(subject.modules(), &mutant, std::slice::from_ref(test))?;
    }
    for module in testers(subject.modules(), &mutant, &tests)? {
        if let Some(port) = args.debug {
            say(&format!("Attach a debugger to localhost:{port} once the JVM says that it is listening."));
        }
        let replay = engine::replay(module, &settings, &mutant, &tests, naming, args.debug);
        let replay = module.snapshot.check().and(replay)?;
        print(|out| {
            writeln!(out)?;
            for (test, how) in &replay.failures {
                writeln!(out, "{}", plain(&format!("{test} detects it: {how}")))?;
            }
            if replay.failures.is_empty() {
                writeln!(out, "{} passed with the mutant.", count(replay.tests as usize, "test"))?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// The modules that have these tests, or with none named, all whose tests can reach the mutant.
fn testers<'a>(modules: &'a [Module], mutant: &Mutant, tests: &[String]) -> Result<Vec<&'a Module>> {
    let is_tester = |module: &&Module| {
        let home = mutant.module.as_deref();
        let sees_it =
            module.name.as_deref() == home || module.upstream.iter().any(|name| Some(&**name) == home);
        let is_wanted =
            |class: &String| tests.is_empty() || tests.iter().any(|test| engine::is_in_class(test, class));
        sees_it && module.test_candidates.iter().any(is_wanted)
    };
    let testers: Vec<_> = modules.iter().filter(is_tester).collect();
    if testers.is_empty() {
        let tests = tests.first().map(|test| format!(" for {test}")).unwrap_or_default();
        bail!(Failure::Tests(format!(
            "there is no test class{tests}\nName one with --test, as in com.acme.CartTest#adds."
        )));
    }
    Ok(testers)
}
