//! New tests from old ones: it recovers the user's tests as scripts, breeds them until they kill survivors,
//! and writes those that do as Java. Start at `amplify`, then `search` and `arena.rs`.

mod api;
mod arena;
mod breed;
mod classes;
mod distil;
mod java;
mod oracle;
mod plan;
mod recover;
mod search;
mod shrink;
mod solution;
mod steps;
mod survey;
mod verify;

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand::rngs::StdRng;

use self::api::Api;
use self::arena::{Candidate, Live};
use self::breed::{Loans, Maker, Words, constants_in, constants_of};
use self::classes::Classes;
use self::java::{Dialect, Writer};
pub use self::java::{NOTICE, name_test_class};
use self::plan::Goal;
pub use self::plan::{Budget, Plan};
use self::recover::Suite;
pub use self::search::Algorithm;
use self::solution::Adopted;
pub use self::verify::{Javac, NewTest, SourceFile};
use crate::analysis::Tally;
use crate::engine::{Experiment, Lab, Mode, Outcome, Settings, Side};
use crate::jvm::script::{Look, Script};
use crate::mutation::Mutant;
use crate::project::Module;

/// A judged project, and what to do about its survivors.
pub struct Task<'a> {
    /// A module comes after those that it depends on.
    pub modules: &'a [Module],
    pub mutants: &'a [Mutant],
    pub outcome: &'a Outcome,
    pub settings: &'a Settings,
    pub plan: &'a Plan,
    /// A percentage at which to stop.
    pub target_score: Option<f64>,
    pub seed: u64,
    pub observer: &'a dyn Fn(Event),
}

#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// Once for each module, as is `Checking`.
    Searching {
        survivors: usize,
        seeds: usize,
    },
    Searched {
        candidates: usize,
        kills: usize,
    },
    Checking {
        tests: usize,
    },
}

#[derive(Default)]
pub struct Amplified<'a> {
    pub files: Vec<SourceFile<'a>>,
    pub candidates: usize,
    pub searching: Duration,
    /// Tests that the search found and the checks refused.
    pub refused: usize,
    /// The search was cut short. What it had found is checked all the same.
    pub interrupted: bool,
}

impl Amplified<'_> {
    pub fn tests(&self) -> impl Iterator<Item = &NewTest<'_>> {
        self.files.iter().flat_map(|file| &file.tests)
    }

    pub fn kills(&self) -> usize {
        self.tests().map(|test| test.kills.len()).sum()
    }
}

/// What the search in one module works with.
struct Ground<'a> {
    lab: &'a Lab<'a>,
    classes: &'a Classes<'a>,
    api: Api,
    /// By slot: this many survivors, and then the landmarks.
    sites: &'a [&'a Mutant],
    survivors: usize,
    /// Hears of the candidates and the kills so far.
    progress: &'a dyn Fn(usize, usize),
}

impl Ground<'_> {
    fn maker<'m>(
        &'m self,
        loans: &'m Loans<'m>,
        words: Words<'m>,
        package: &'m str,
        rng: &'m mut StdRng,
    ) -> Maker<'m> {
        Maker { classes: self.classes, api: &self.api, loans, words, package, rng }
    }

    fn seeds(&self, suite: &Suite, rng: &mut StdRng) -> Vec<Script> {
        let tests: Vec<_> = self.classes.own().filter(|it| self.classes.is_test_code(&it.name)).collect();
        let words = constants_in(tests.iter().flat_map(|it| it.bodies()).flat_map(|(.., code)| &code.insns));
        let loans = Loans::default();
        let mut maker = self.maker(&loans, Words(vec![&words]), "", rng);
        suite.scripts(self.classes, &mut |script, kind| maker.value(script, kind))
    }

    /// Whether it does the same as the first thing that runs, and so needs nothing that an earlier script has left.
    fn stands_alone(&self, test: &Adopted) -> Result<bool> {
        let experiment = Experiment { script: &test.case.script, look: Look::Steps, mutant: None, steps: 0 };
        let play = self.lab.play_fresh(Side::Probed, &[experiment])?.pop().flatten();
        Ok(play.is_some_and(|play| play.sight.outcomes == test.case.outcomes))
    }
}

pub fn amplify<'a>(task: &Task<'a>) -> Result<Amplified<'a>> {
    let judged = || task.mutants.iter().zip(&task.outcome.judgements);
    let survivors: Vec<_> = judged().filter(|(_, it)| it.status.is_undetected()).map(|(it, _)| it).collect();
    let mut amplified = Amplified::default();
    for module in task.modules {
        let is_here =
            |mutant: &&Mutant| home(mutant, task.modules).is_some_and(|it| std::ptr::eq(it, module));
        let here: Vec<_> = survivors.iter().copied().filter(is_here).collect();
        let goal = Goal {
            budget: task.plan.budget.share(here.len(), survivors.len().max(1)),
            tests: task.plan.max_tests.map_or(usize::MAX, |most| most.get() - amplified.tests().count()),
            kills: task.kills_wanted().saturating_sub(amplified.kills()),
            started: Instant::now(),
            interrupt: &task.settings.interrupt,
            was_interrupted: Cell::new(false),
        };
        if !here.is_empty() && !goal.is_met(0, 0) && !amplified.interrupted {
            task.amplify_in(module, &here, goal, &mut amplified)?;
        }
    }
    Ok(amplified)
}

/// The module whose tests are to kill a mutant: its own, or else the first that uses it.
fn home<'m>(mutant: &Mutant, modules: &'m [Module]) -> Option<&'m Module> {
    let name = mutant.module.as_deref();
    let sees = |it: &&Module| it.name.as_deref() == name || it.upstream.iter().any(|it| Some(&**it) == name);
    modules.iter().filter(|module| !module.test_candidates.is_empty()).find(sees)
}

impl<'a> Task<'a> {
    fn kills_wanted(&self) -> usize {
        let mut tally = Tally::default();
        self.outcome.judgements.iter().for_each(|it| tally.add(it.status, it.reason));
        let detected = |score: f64| (score * tally.scored() as f64 / 100.0 - 1e-9).ceil() as usize;
        self.target_score.map_or(usize::MAX, |score| detected(score).saturating_sub(tally.detected()))
    }

    /// The names of the tests that reach a survivor, without their cases.
    fn covering_tests(&self) -> HashSet<&str> {
        let numbers = self.outcome.judgements.iter().flat_map(|judgement| &judgement.covered_by);
        numbers.filter_map(|&number| self.outcome.tests.get(number)?.split(['[', '(']).next()).collect()
    }

    fn amplify_in(
        &self,
        original: &'a Module,
        survivors: &[&'a Mutant],
        goal: Goal<'_>,
        amplified: &mut Amplified<'a>,
    ) -> Result<()> {
        let module = verify::for_new_tests(original);
        let cramped =
            Module { jvm_args: [&LIMITS.map(String::from)[..], &module.jvm_args].concat(), ..module.clone() };
        let settings = Settings { mode: Mode::Fast, cache: None, ..self.settings.clone() };
        let sites = [survivors, &survey::landmarks(self.mutants, survivors)].concat();
        let lab = Lab::open(&cramped, &settings, &sites, survivors.len())?;
        let read = |name: &str| lab.read_class(name);
        let classes = Classes::new(&module, &read);
        lab.teach(api::getters(&classes))?;
        let suite = Suite::find(&classes, &module.test_candidates, &self.covering_tests());
        let dialect = Dialect::of(&classes, suite.framework())?;
        let progress = |candidates, kills| (self.observer)(Event::Searched { candidates, kills });
        let (api, progress) = (Api::new(&classes), &progress);
        let ground =
            Ground { lab: &lab, classes: &classes, api, sites: &sites, survivors: survivors.len(), progress };

        let rng = &mut StdRng::seed_from_u64(self.seed);
        let seeds = ground.seeds(&suite, rng);
        let words = constants_of(&seeds);
        (self.observer)(Event::Searching { survivors: survivors.len(), seeds: seeds.len() });
        let started = Instant::now();
        let mut arena = Live::new(&ground, &seeds, &words, Goal { started, ..goal });
        self.plan.search.run(&mut arena, seeds.iter().cloned().map(Candidate::from).collect(), rng)?;
        amplified.searching += started.elapsed();
        amplified.candidates += arena.candidates;
        amplified.interrupted |= arena.goal.is_interrupted();

        let solution = arena.finish();
        (self.observer)(Event::Checking { tests: solution.len() });
        let mut found = Vec::new();
        for test in &solution {
            found.extend(ground.stands_alone(test)?.then_some(test));
        }
        ensure!(!settings.interrupt.load(Relaxed), verify::UNCHECKED);
        let writer = Writer { classes: &classes, dialect };
        let (files, confirmed) = verify::verify(&module, &settings, &writer, &found, survivors)?;
        amplified.refused += solution.len() - confirmed;
        amplified.files.extend(files);
        Ok(())
    }
}

/// For the search's JVMs, where an extreme input may ask for all memory, and an edited string may name a host.
/// The heap gets a quarter of this memory, and unlike `-Xmx` that gives way to any size that the user names.
const LIMITS: [&str; 2] = ["-XX:MaxRAM=3g", "-Djdk.net.hosts.file=no-hosts"];
