//! `jarwin merge`:
//! joins the results of a run's shards, and reports them as that run's.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::options::OutOption;
use super::results::{Ending, ResultOptions};
use crate::platform::real_path;
use crate::project::{Inputs, Jdk, Part};
use crate::report::text::{count, say};
use crate::report::{Merged, ShardReport, read_shards};

pub const EXAMPLES: &str = "\
Examples:
  jarwin merge shards/*                  after 'jarwin run --shard K/4 --out shards/K' for K from 1 to 4
  jarwin merge shards/* --min-score 80   and exit with 1 if the score of the whole is lower";

#[derive(clap::Args)]
pub struct Args {
    /// The --out folder of each shard, or its report.json
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Merge shards even if they differ in these inputs
    #[arg(long, value_enum, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    allow_different: Vec<Part>,
    #[command(flatten)]
    out: OutOption,
    #[command(flatten)]
    results: ResultOptions,
}

pub fn execute(args: &Args) -> Result<Ending> {
    let outlet = args.results.outlet(&args.out, None)?;
    let shards = read_shards(&args.shards, &args.allow_different)?;
    outlet.check_ownership(shards.iter().all(|shard| shard.report.summary.matrix))?;
    say(&format!("Merging {}", count(shards.len(), "shard")));
    let mut inputs = inputs_here(&shards)?;
    inputs.save_arguments();
    let mut merged = Merged::new(shards, inputs);
    let codebase = outlet.gates.baseline.as_ref().and_then(|_| merged.report.inputs.codebase().ok());
    outlet.gates.apply(&mut merged.report, codebase.as_ref());
    outlet.publish(&merged.view())
}

/// Where later commands will find the classes: at a shard's paths from the current folder, or else where it ran.
fn inputs_here(shards: &[ShardReport]) -> Result<Inputs> {
    let here = real_path(Path::new("."))?;
    let moved = shards.iter().map(|it| it.report.inputs.moved(&it.record.folder, &here));
    let mut places = moved.collect::<Result<Vec<_>>>()?;
    places.extend(shards.iter().map(|it| it.report.inputs.clone()));
    let found = places.iter().position(|inputs| inputs.codebase().is_ok());
    if found.is_none() {
        say("note: the shards' classes are not here. The reports are whole, but 'ignore', 'export' and \
             'show --replay' need them built in this folder.");
    }
    let mut inputs = places.swap_remove(found.unwrap_or_default());
    if !inputs.jdk.home.exists()
        && let Some(jdk) = Jdk::find(None).ok().filter(|jdk| jdk.version == inputs.jdk.version)
    {
        (inputs.jdk, inputs.request.java_home) = (jdk, None);
    }
    Ok(inputs)
}
