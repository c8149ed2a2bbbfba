//! One library's figures, from the results that the tools left in its folder.
//! A figure is `None` if a tool that it needs has not run yet.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use jarwin::engine::Status;

use crate::shared::agreement::Agreement;
use crate::shared::corpus::Role;
use crate::shared::jarwin::Report;
use crate::shared::measure::{Peaks, median, megabytes};
use crate::shared::pit;
use crate::shared::results::{read_json, write};
use crate::shared::subject::Subject;
use crate::tool::{Sample, Tool};

pub struct Row {
    pub name: String,
    pub role: Role,
    pub mutants: Option<usize>,
    pub errors: Option<usize>,
    pub pit_mutants: Option<usize>,
    pub shared_mutants: Option<f64>,
    pub same_verdicts: Option<f64>,
    jobs: u32,
    samples: BTreeMap<Tool, Vec<Sample>>,
}

impl Row {
    /// Also lists the mutants on which the tools differ, in `differences.txt`.
    pub fn read(subject: &Subject, folder: &Path, jobs: u32) -> Result<Row> {
        let mut samples = BTreeMap::new();
        for &tool in Tool::value_variants().iter().filter(|tool| tool.samples(folder).exists()) {
            samples.insert(tool, read_json(&tool.samples(folder))?);
        }
        let reports = |tool: Tool| samples.contains_key(&tool).then(|| tool.reports(folder));
        let ours = reports(Tool::Jarwin).map(|out| Report::read(&out)).transpose()?.map(|it| it.mutants);
        let theirs = reports(Tool::Pit).map(|out| pit::read_report(&out)).transpose()?;
        let both = ours.as_ref().zip(theirs.as_ref());
        let agreement = both.map(|(ours, theirs)| Agreement::between(ours, theirs));
        if let Some(agreement) = &agreement {
            write(&folder.join("differences.txt"), &agreement.differences())?;
        }
        let library = subject.library;
        Ok(Row {
            name: subject.name.replacen(library.name, &library.release(), 1),
            role: library.role,
            mutants: ours.as_ref().map(Vec::len),
            errors: ours.as_ref().map(|all| all.iter().filter(|it| it.status == Status::Error).count()),
            pit_mutants: theirs.as_ref().map(Vec::len),
            shared_mutants: agreement.as_ref().and_then(Agreement::shared_mutants),
            same_verdicts: agreement.as_ref().and_then(Agreement::same_verdicts),
            jobs,
            samples,
        })
    }

    pub fn runs(&self, tool: Tool) -> &[Sample] {
        self.samples.get(&tool).map_or(&[], Vec::as_slice)
    }

    pub fn seconds(&self, tool: Tool) -> Option<f64> {
        median(self.runs(tool).iter().map(|sample| sample.process.wall_seconds))
    }

    /// How many times as fast as this tool Jarwin is.
    pub fn speedup(&self, tool: Tool) -> Option<f64> {
        Some(self.seconds(tool)? / self.seconds(Tool::Jarwin)?)
    }

    /// JVM start and one plain run of the suite, plus the tests that had to run, shared over the jobs.
    pub fn floor(&self) -> Option<f64> {
        let warm = median(self.runs(Tool::Jarwin).iter().filter_map(|sample| sample.warm_test_seconds))?;
        Some(self.seconds(Tool::Junit)? + warm / f64::from(self.jobs))
    }

    /// The highest of all its runs.
    pub fn peak_megabytes(&self, tool: Tool, part: fn(&Peaks) -> u64) -> Option<f64> {
        self.runs(tool).iter().map(|sample| part(&sample.process.sampled)).max().map(megabytes)
    }
}
