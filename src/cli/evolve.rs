//! `jarwin evolve`:
//! lets a search choose the mutants that the engine judges, and reports what it found.

use std::time::Instant;

use anyhow::Result;

use super::judging::RunOptions;
use super::results::{self, Ending, ResultOptions};
use super::since::SinceOption;
use crate::engine::{Engine, Event, Interrupt, Judgement, Prospect, Session, Status};
use crate::mutation::Mutant;
use crate::report::{Search, SearchProgress};
use crate::search::{
    self, Budget, Candidate, Evidence, Findings, JointJudge, Judge, Plan, Strategy, Verdict,
};

pub const EXAMPLES: &str = "\
Examples:
  jarwin evolve --operators all --budget 10m         as many survivors as ten minutes can find
  jarwin evolve --strategy random --budget 400       the score, to about five points
  jarwin evolve --order 2 --include 'com.acme.Cart'  pairs of changes that hide each other";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    since: SinceOption,
    #[command(flatten)]
    plan: Plan,
    /// Above 1, search for mutants of this many changes that are harder to kill than their parts
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    order: u8,
    #[command(flatten)]
    results: ResultOptions,
}

pub fn execute(args: &Args, interrupt: &Interrupt) -> Result<Ending> {
    let Args { options, plan, order, .. } = args;
    let outlet = args.results.outlet(&options.out, options.project.get_path())?;
    let mut settings = options.settings(interrupt)?;
    settings.matrix |= plan.strategy == Strategy::Classic || *order > 1;
    outlet.check_ownership(settings.matrix)?;
    let subject = args.since.open(options, &settings)?;
    let engine = Engine::start(subject.modules(), &settings)?;
    let mutants = subject.mutants()?;
    let joined = boxcar::Vec::new();
    let progress = SearchProgress::start();
    let observer = |event: Event<'_>| {
        progress.show(event, |index| mutants.get(index).unwrap_or_else(|| &joined[index - mutants.len()]));
    };
    let (search, outcome) = engine.session(&mutants, &observer, |session| {
        let candidates: Vec<_> = mutants.iter().zip(session.prospects()).map(candidate).collect();
        let covered = candidates.iter().filter(|it| it.is_covered()).count();
        // These take no test run, and none of the budget.
        session.judge(&(0..mutants.len()).filter(|&it| !candidates[it].is_covered()).collect::<Vec<_>>())?;
        progress.begin(plan.budget, covered);
        let has_whole_rows = settings.matrix;
        let judge =
            Live { session, mutants: &mutants, joined: &joined, has_whole_rows, started: Instant::now() };
        let findings = judge.search(args, &candidates)?;
        let ids: Vec<_> = mutants.iter().chain(joined.iter().map(|(_, it)| it)).map(|it| it.id).collect();
        Ok(Search::new(plan.strategy, *order, args.seed(), findings, &candidates, &ids))
    })?;
    drop(progress);
    let mutants: Vec<_> = mutants.into_iter().chain(joined).collect();
    outlet.finish(&subject, results::report(&subject, &settings, &mutants, &outcome).with_search(search))
}

impl Args {
    fn seed(&self) -> u64 {
        self.options.judging.seed.unwrap_or_default()
    }
}

fn candidate((mutant, prospect): (&Mutant, Prospect)) -> Candidate<'_> {
    let Prospect { reaching, infecting, hits, steps, in_initialiser, time } = prospect;
    Candidate {
        class: &mutant.class,
        method: &mutant.method,
        descriptor: &mutant.descriptor,
        line: mutant.line,
        offset: mutant.offset,
        operator: mutant.operator.name,
        description: &mutant.description,
        is_equivalent: mutant.equivalent.is_some(),
        time,
        evidence: Evidence {
            reaching_tests: reaching,
            infecting_tests: infecting,
            hits,
            steps,
            in_initialiser,
        },
    }
}

/// The engine, as a search sees it.
struct Live<'a, 'b> {
    session: &'a mut Session<'b>,
    mutants: &'a [Mutant],
    /// The higher-order mutants so far. The lanes read it while they judge.
    joined: &'a boxcar::Vec<Mutant>,
    has_whole_rows: bool,
    started: Instant,
}

impl Live<'_, '_> {
    fn search(mut self, args: &Args, candidates: &[Candidate<'_>]) -> Result<Findings> {
        if let Budget::Time(time) = args.plan.budget
            && let Some(deadline) = self.started.checked_add(time)
        {
            self.session.set_deadline(deadline);
        }
        match args.order {
            1 => search::evolve(candidates, &args.plan, args.seed(), &mut self),
            order => search::combine(candidates, &args.plan, order.into(), args.seed(), &mut self),
        }
    }

    fn parts(&self, indices: &[usize]) -> Vec<&Mutant> {
        indices.iter().map(|&index| &self.mutants[index]).collect()
    }
}

impl Judge for Live<'_, '_> {
    fn judge(&mut self, mutants: &[usize]) -> Result<Vec<Option<Verdict>>> {
        Ok(self.session.judge(mutants)?.into_iter().map(verdict).collect())
    }

    fn has_whole_rows(&self) -> bool {
        self.has_whole_rows
    }

    fn tests(&self) -> usize {
        self.session.tests()
    }

    fn seconds(&self) -> f64 {
        self.started.elapsed().as_millis() as f64 / 1000.0
    }
}

impl JointJudge for Live<'_, '_> {
    fn fit(&self, parts: &[usize]) -> bool {
        Mutant::all_fit(&self.parts(parts))
    }

    fn judge_together(&mut self, mutants: &[Vec<usize>]) -> Result<Vec<Option<Verdict>>> {
        let join = |parts: &Vec<usize>| {
            let mutant = Mutant::together(&self.parts(parts)).expect("the search has asked whether they fit");
            self.joined.push(mutant.clone());
            (mutant, parts.clone())
        };
        let mutants = mutants.iter().map(join).collect();
        Ok(self.session.judge_new(mutants)?.into_iter().map(verdict).collect())
    }
}

fn verdict(judgement: Judgement) -> Option<Verdict> {
    match judgement.status {
        Status::Killed | Status::Timeout | Status::Crashed => Some(Verdict::Detected(judgement.killed_by)),
        Status::Survived | Status::Uncovered => Some(Verdict::Survived),
        Status::Equivalent | Status::Error => Some(Verdict::Void),
        Status::NotRun => None,
    }
}
