//! The end of every command that judges mutants:
//! its outcome passes the gates, and goes to the files in `--out` and to the terminal.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::gate_input::{BaselineFileOption, read_baseline};
use super::options::OutOption;
use super::output::{print, print_commands};
use super::subject::Subject;
use crate::engine::{Outcome, Settings};
use crate::mutation::Mutant;
use crate::platform::real_path;
use crate::report::text::{in_github_actions, say};
use crate::report::{Format, Gates, MutantRecord, OutFolder, Report, Run, View, annotations, terminal};

#[derive(clap::Args)]
#[command(next_help_heading = "Results")]
pub struct ResultOptions {
    /// Exit with 1 if the score is lower; a mutant without a verdict counts as undetected
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_score: Option<f64>,
    /// Exit with 1 if a mutant is undetected that is not in this baseline file, report.json or Git revision's baseline file
    #[arg(long, value_name = "BASELINE")]
    no_new_survivors: Option<PathBuf>,
    #[command(flatten)]
    baseline_file: BaselineFileOption,
    /// Print no annotations in GitHub Actions
    #[arg(long)]
    no_annotations: bool,
    #[command(flatten)]
    formats: FormatsOption,
}

#[derive(clap::Args)]
pub struct FormatsOption {
    /// Write only these reports, with commas between [default: all]
    #[arg(long, value_enum, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    formats: Vec<Format>,
}

impl FormatsOption {
    pub fn folder(&self, out: &OutOption) -> OutFolder {
        out.folder().with_formats(&self.formats)
    }
}

pub fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').trim_end().parse().ok();
    number
        .filter(|it| (0.0..=100.0).contains(it))
        .ok_or("give a percentage from 0 to 100, such as 80 or 72.5")
}

pub enum Ending {
    Finished,
    GateMissed,
    Interrupted,
}

/// Where results go, and what they have to pass.
pub struct Outlet {
    pub gates: Gates,
    folder: OutFolder,
    annotates: bool,
}

impl ResultOptions {
    /// Call it before the run, which may be long, and may replace the earlier report.
    pub fn outlet(&self, out: &OutOption, project: Option<&Path>) -> Result<Outlet> {
        let baseline_name = self.no_new_survivors.as_deref();
        let folder = self.formats.folder(out).with_gate_input(baseline_name);
        let read = |name| read_baseline(name, &self.baseline_file.get_path(project), folder.has_gate_input());
        Ok(Outlet {
            gates: Gates { min_score: self.min_score, baseline: baseline_name.map(read).transpose()? },
            annotates: in_github_actions() && !self.no_annotations,
            folder,
        })
    }
}

/// `outcome` has a judgement for each of `mutants`.
pub fn report<'a>(
    subject: &Subject,
    settings: &Settings,
    mutants: &[Mutant],
    outcome: &'a Outcome,
) -> Report<'a> {
    let run = Run {
        inputs: subject.inputs.clone(),
        since: subject.focus().map(|focus| focus.since.clone()),
        settings,
        mutants: mutants.iter().map(MutantRecord::of).collect(),
        notes: &subject.project.notes,
        preparing: subject.preparing,
        total: subject.started.elapsed(),
    };
    Report::new(run, outcome)
}

impl Outlet {
    /// Call it before any work. It fails if the results would overwrite a file that is not Jarwin's.
    pub fn check_ownership(&self, has_matrix: bool) -> Result<()> {
        self.folder.check_ownership(has_matrix)
    }

    /// Ends a run with its report.
    pub fn finish(&self, subject: &Subject, mut report: Report<'_>) -> Result<Ending> {
        self.gates.apply(&mut report, Some(&subject.codebase));
        let ending = self.publish(&View::new(&report, &subject.sources, subject.codebase.classes()))?;
        Ok(if report.summary.interrupted { Ending::Interrupted } else { ending })
    }

    /// For a report that has been through the gates.
    pub fn publish(&self, view: &View<'_>) -> Result<Ending> {
        let report = view.report;
        // Each of the two is worth having if the other fails.
        let saved = self.folder.save(view);
        print(|out| {
            terminal::write(out, view)?;
            saved.iter().try_for_each(|()| terminal::where_next(out, report, &self.folder))?;
            terminal::gates::results(out, &report.summary)
        })?;
        if self.annotates {
            let workspace =
                std::env::var_os("GITHUB_WORKSPACE").and_then(|it| real_path(Path::new(&it)).ok());
            print_commands(|out| annotations(out, view, workspace.as_deref()))?;
        }
        saved?;
        if self.folder.has_gate_input() && report.mutants.iter().any(|entry| entry.is_new) {
            say(
                "note: these mutants stay new until they are detected, or until the whole project is run without \
                 --no-new-survivors.",
            );
        }
        let passed = report.summary.gates.iter().all(|gate| gate.passed);
        Ok(if passed { Ending::Finished } else { Ending::GateMissed })
    }
}
