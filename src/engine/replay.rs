//! Runs some tests against one mutant in a fresh JVM, for a person to watch or debug.
//! Their classes first run unmutated and unseen, which gives the timeouts.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::context::{Context, Halt, Loading};
use super::instrument::Flavour;
use super::pool::{Jit, Pool};
use super::trial::Trial;
use super::worker::{Errand, Trace, Worker};
use super::{Mode, Patience, Settings};
use crate::failure::Failure;
use crate::jvm::Scratch;
use crate::mutation::Mutant;
use crate::project::Module;

/// A test that waits at a breakpoint has not run away.
const PATIENCE_FOR_DEBUGGING: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Replay {
    /// How many tests were started.
    pub tests: u64,
    /// The tests that detected the mutant, each with how.
    pub failures: Vec<(String, String)>,
}

/// Where the names of the tests to replay come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// A report, whose tests may exist only under the mutant.
    Recorded,
    /// A person, who should hear of a slip.
    Typed,
}

/// `tests` are names as reports give them; those of other modules are skipped. With none, all tests run.
/// With a port, the JVM waits for a debugger on the loopback interface.
pub fn replay(
    module: &Module,
    settings: &Settings,
    mutant: &Mutant,
    tests: &[String],
    naming: Naming,
    debug_port: Option<u16>,
) -> Result<Replay> {
    let constant = debug_port.map_or(settings.patience.constant, |_| PATIENCE_FOR_DEBUGGING);
    let patience = Patience { constant, ..settings.patience };
    let settings =
        Settings { mode: Mode::Reference, jobs: 1, skip_failing_tests: true, patience, ..settings.clone() };
    let scratch = Arc::new(Scratch::new()?);
    let (pool, mutants) = (Pool::new(module, &settings, &scratch), vec![Cow::Borrowed(mutant)]);
    let mut trial =
        Trial::new(module, &settings, pool, None, classes_of(tests, module), mutants, &Arc::default())?;
    trial.judge(&[], None, &|_| ())?;
    let mut cx = trial.into_context();
    if naming == Naming::Typed {
        tests.iter().try_for_each(|test| check_known(&cx, test))?;
    }
    cx.pool.show_output(debug_port);
    let trace = run(&cx, tests).map_err(|halt| match halt {
        Halt::Error(error) => error,
        _ => anyhow!("the JVM was stopped"),
    })?;
    if trace.tests == 0 && trace.faults.is_empty() {
        bail!(Failure::Tests("none of its tests is there any more\nRun 'jarwin run' again.".into()));
    }
    let failures = trace.faults.iter().map(|fault| {
        let name = fault.newcomer.as_ref().unwrap_or(&cx.suite.node(fault.culprit).name);
        (name.clone(), fault.symptom.describe())
    });
    Ok(Replay { tests: trace.tests, failures: failures.collect() })
}

/// Whether a test, as reports name it, is this class, one of its tests, or in a class nested in it.
pub fn is_in_class(test: &str, class: &str) -> bool {
    test.strip_prefix(class).is_some_and(|rest| rest.is_empty() || rest.starts_with(['#', '$']))
}

/// All of the module's, if no name shows its class.
fn classes_of(tests: &[String], module: &Module) -> Vec<String> {
    let mut classes = module.test_candidates.clone();
    classes.retain(|class| tests.iter().any(|test| is_in_class(test, class)));
    if classes.is_empty() { module.test_candidates.clone() } else { classes }
}

/// Whether `wanted` names this test, or the method that it is a case of.
fn is_meant(test: &str, wanted: &str) -> bool {
    test.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
}

fn check_known(cx: &Context<'_>, wanted: &str) -> Result<()> {
    let names = || cx.suite.nodes().map(|(_, node)| &node.name);
    let is_here = cx.candidates.iter().any(|class| is_in_class(wanted, class));
    if !is_here || names().any(|name| is_meant(name, wanted) || is_in_class(name, wanted)) {
        return Ok(());
    }
    let nearest = names().min_by_key(|name| strsim::damerau_levenshtein(name, wanted));
    let hint = nearest.map(|name| format!("\nDid you mean {name}?")).unwrap_or_default();
    bail!(Failure::Tests(format!("there is no test {wanted}{hint}")))
}

fn run(cx: &Context<'_>, tests: &[String]) -> Result<Trace, Halt> {
    let suite = &cx.suite;
    // A test that exists only under the mutant is run by running its class.
    let is_wanted = |name: &str| tests.iter().any(|test| is_meant(name, test));
    let wants_all = !suite.nodes().any(|(_, node)| is_wanted(&node.name));
    let wanted = suite.nodes().filter(|(_, node)| wants_all || is_wanted(&node.name));
    let units = suite.outermost(&wanted.flat_map(|(test, _)| suite.units(test)).collect());
    let mut worker = Worker::start(cx, Flavour::Unmutated, Jit::Quick)?;
    worker.install(&cx.program.plain(0)?);
    worker.open(&Loading::System, false);
    let errand =
        Errand { exhaustive: true, keep_state: true, careful: true, by_the_book: true, ..Errand::CONTROL };
    worker.run(cx, &units, errand)
}
