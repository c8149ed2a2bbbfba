//! The reports of all shards of one run, each once.
//! Refuses those that are missing, repeated or of different inputs, and says which.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;
use rayon::prelude::*;

use super::files::{read_report, report_in};
use super::model::Report;
use super::restore::restore_arguments;
use super::shard::ShardRecord;
use super::text::count;
use crate::failure::Failure;
use crate::project::{Part, harden_origin};

const MOST_MISSING: usize = 20;

pub struct ShardReport {
    /// As the user named it.
    pub path: PathBuf,
    pub record: ShardRecord,
    pub report: Report<'static>,
}

/// At least one, in order. The shards may differ in `allowed`.
pub fn read_shards(paths: &[PathBuf], allowed: &[Part]) -> Result<Vec<ShardReport>> {
    let read: Vec<_> = paths.par_iter().map(|path| ShardReport::read(path.clone())).collect();
    let mut shards = read.into_iter().collect::<Result<Vec<_>>>()?;
    restore_arguments(shards.iter_mut().map(|it| &mut it.report));
    shards.sort_by_key(|it| it.record.shard.index);
    let Some(first) = shards.first() else { bail!(Failure::Input("there is no shard to merge".into())) };
    shards.iter().try_for_each(|other| first.check_alike(other, allowed))?;
    check_each_once(&shards)?;
    let mut positions: Vec<_> = shards.iter().flat_map(|it| &it.record.positions).copied().collect();
    positions.sort_unstable();
    if !positions.into_iter().eq(0..first.record.whole) {
        bail!(Failure::Input("the shards do not add up to one run\nRun all of them again.".into()));
    }
    Ok(shards)
}

impl ShardReport {
    fn read(path: PathBuf) -> Result<ShardReport> {
        let remedy = "Name the --out folder of each 'jarwin run --shard K/N'.";
        let mut report: Report<'_> = read_report(&report_in(&path), remedy)?;
        let shown = path.display();
        match report.shard.take() {
            None => bail!(Failure::Input(format!("{shown} is not a shard\n{remedy}"))),
            Some(mut record) if record.is_sound(report.mutants.len()) => {
                // The released version wrote fast digests.
                harden_origin(&mut record.origin);
                Ok(ShardReport { path, record, report })
            }
            Some(_) => {
                bail!(Failure::Input(format!("the report of {shown} is damaged\nRun that shard again.")))
            }
        }
    }

    fn check_alike(&self, other: &ShardReport, allowed: &[Part]) -> Result<()> {
        let both = [self, other]
            .map(|it| format!("{} (shard {})", it.path.display(), it.record.shard))
            .join(" and ");
        if self.record.shard.count != other.record.shard.count {
            bail!(Failure::Input(format!(
                "{both} are of different splits\nGive every shard the same N in K/N."
            )));
        }
        let differs = |(part, own): (&Part, &String)| {
            let theirs = other.record.origin.get(part).map_or("", String::as_str);
            (own != theirs && !allowed.contains(part)).then(|| (*part, difference(*part, own, theirs)))
        };
        let (parts, differences): (Vec<_>, Vec<_>) = self.record.origin.iter().filter_map(differs).unzip();
        if parts.is_empty() {
            return Ok(());
        }
        let names: Option<Vec<_>> =
            parts.iter().map(|part| Some(part.to_possible_value()?.get_name().to_owned())).collect();
        let way_out = names
            .map(|names| format!(" If no verdict depends on it, add --allow-different {}.", names.join(",")));
        bail!(Failure::Input(format!(
            "{both} had different inputs:\n  {}\nRun every shard on the same commit, with the same options.{}",
            differences.join("\n  "),
            way_out.unwrap_or_default()
        )))
    }
}

fn difference(part: Part, one: &str, other: &str) -> String {
    match part {
        Part::Version => format!("Jarwin {one} and {other}"),
        Part::Classes => "the classes under test".into(),
        Part::Tests => "the test classes, or the choice among them".into(),
        Part::Mutants => "the mutants, or those that are chosen or ignored".into(),
        Part::Judging => format!("the options '{one}' and '{other}'"),
        Part::Resources => "the resources beside the classes and tests".into(),
        Part::Libraries => "the libraries".into(),
        Part::Jdk => format!("Java {one} and {other}"),
        Part::Arguments => "--jvm-arg or --build-arg".into(),
    }
}

fn check_each_once(shards: &[ShardReport]) -> Result<()> {
    if let Some([one, other]) = shards.windows(2).find(|pair| pair[0].record.shard == pair[1].record.shard) {
        let (shard, one, other) = (one.record.shard, one.path.display(), other.path.display());
        bail!(Failure::Input(format!(
            "shard {shard} is repeated, in {one} and {other}\nName each shard once."
        )));
    }
    let all = shards[0].record.shard.count;
    let is_missing = |index: &u16| shards.binary_search_by_key(index, |it| it.record.shard.index).is_err();
    let missing: Vec<_> = (1..=all).filter(is_missing).map(|index| format!("{index}/{all}")).collect();
    if !missing.is_empty() {
        let more = if missing.len() > MOST_MISSING { ", ..." } else { "" };
        bail!(Failure::Input(format!(
            "{} missing: {}{more}\nName the folders of all {all} shards.",
            count(missing.len(), "shard"),
            missing[..missing.len().min(MOST_MISSING)].join(", ")
        )));
    }
    Ok(())
}
