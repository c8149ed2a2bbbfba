//! `jarwin run`:
//! reads the project, finds its mutants, has the engine judge them, and reports.

use std::borrow::Cow;
use std::collections::HashSet;
use std::num::NonZeroUsize;

use anyhow::{Result, bail};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::judging::RunOptions;
use super::order::{self, OrderOptions};
use super::results::{self, Ending, ResultOptions};
use super::shard;
use super::since::SinceOption;
use crate::engine::{Engine, Interrupt, Judgement, Outcome, Status};
use crate::failure::Failure;
use crate::mutation::{Mutant, MutantId};
use crate::report::Progress;
use crate::search::Shard;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: RunOptions,
    /// Judge only this many mutants, drawn at random by --seed
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// Judge only these mutants
    #[arg(long, value_name = "ID,ID", value_delimiter = ',', conflicts_with = "sample")]
    only: Vec<MutantId>,
    /// Judge only the Kth of N even parts of the mutants; `jarwin merge` joins them
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    since: SinceOption,
    #[command(flatten)]
    order: OrderOptions,
    #[command(flatten)]
    results: ResultOptions,
}

pub fn execute(args: &Args, interrupt: &Interrupt) -> Result<Ending> {
    let options = &args.options;
    let settings = options.settings(interrupt)?;
    let (pairing, seed) = (args.order.pairing()?, options.judging.seed.unwrap_or_default());
    let outlet = args.results.outlet(&options.out, options.project.get_path())?;
    outlet.check_ownership(settings.matrix)?;
    let subject = args.since.open(options, &settings)?;
    let engine = Engine::start(subject.modules(), &settings)?;
    let mut mutants = order::paired(subject.mutants()?, pairing, seed);
    // Whoever asks for a mutant by name wants it run, even if it is taken to be equivalent.
    let only: HashSet<_> = args.only.iter().collect();
    mutants.iter_mut().filter(|it| only.contains(&it.id)).for_each(|it| it.equivalent = None);
    let mut chosen = match args.only.as_slice() {
        [] => sample(mutants.len(), args.sample, seed),
        ids => named(&mutants, ids)?,
    };
    let shard =
        args.shard.map(|it| shard::cut(it, &subject, &settings, &mut mutants, &mut chosen)).transpose()?;
    let outcome = judge(engine, &mutants, &chosen)?;
    let report = results::report(&subject, &settings, &mutants, &outcome).with_shard(shard);
    outlet.finish(&subject, report.with_sample(args.sample.map(NonZeroUsize::get)))
}

/// Whether to judge each mutant.
fn sample(mutants: usize, size: Option<NonZeroUsize>, seed: u64) -> Vec<bool> {
    let Some(size) = size.filter(|size| size.get() < mutants) else { return vec![true; mutants] };
    let mut chosen = vec![false; mutants];
    for index in rand::seq::index::sample(&mut StdRng::seed_from_u64(seed), mutants, size.get()) {
        chosen[index] = true;
    }
    chosen
}

/// Whether each mutant is one of these.
pub fn named(mutants: &[Mutant], ids: &[MutantId]) -> Result<Vec<bool>> {
    let unknown_ids = ids.iter().filter(|&&id| mutants.iter().all(|mutant| mutant.id != id));
    let unknown = unknown_ids.map(MutantId::to_string).collect::<Vec<_>>().join(", ");
    if !unknown.is_empty() {
        bail!(Failure::Input(format!(
            "--only: there is no mutant {unknown}\nTake an id from 'jarwin list'."
        )));
    }
    Ok(mutants.iter().map(|mutant| ids.contains(&mutant.id)).collect())
}

/// The outcome has a judgement for every mutant: `not_run` for those that were not chosen.
pub fn judge(engine: Engine<'_>, mutants: &[Mutant], chosen: &[bool]) -> Result<Outcome> {
    let mutants: Cow<'_, [Mutant]> = match chosen.contains(&false) {
        true => mutants.iter().zip(chosen).filter(|(_, is)| **is).map(|(it, _)| it.clone()).collect(),
        false => mutants.into(),
    };
    let progress = Progress::start(mutants.len());
    let mut outcome = engine.judge(&mutants, &|event| progress.show(event))?;
    let mut judged = std::mem::take(&mut outcome.judgements).into_iter();
    let judgement = |is_chosen: &bool| is_chosen.then(|| judged.next()).flatten();
    let all = chosen.iter().map(judgement).map(|it| it.unwrap_or(Judgement::of(Status::NotRun)));
    outcome.judgements = all.collect();
    Ok(outcome)
}
