//! The folder that `--out` names:
//! which files a run leaves there, and how its report is read again.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::baseline::{Retention, Snapshot};
use super::draft::{draft, resolve_path};
use super::formats::{elements, markdown, matrix, pit, sarif};
use super::html;
use super::model::Report;
use super::owned_files::{OwnedFiles, Provenance};
use super::provenance::{append_checksum, inspect_report_file};
use super::restore::restore_arguments;
use super::view::View;
use crate::failure::Failure;

pub(super) const REPORT: &str = "report.json";
/// It keeps the last complete report while `REPORT` is that of a partial run.
const LAST_COMPLETE_DIRECTORY: &str = "last-complete";
const LAST_COMPLETE_REPORT: &str = "last-complete/report.json";
const PAGE: &str = "index.html";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// report.json, which is always written
    Json,
    /// index.html
    Html,
    /// mutations.xml
    Pit,
    /// mutation-report.json
    Elements,
    /// report.sarif
    Sarif,
    /// summary.md
    Markdown,
    /// matrix.csv, with --matrix
    Csv,
}

type Writer = fn(&mut dyn Write, &View<'_>, Option<&Snapshot>) -> io::Result<()>;

const FILES: [(Format, &str, Writer); 7] = [
    (Format::Json, REPORT, |out, view, baseline| write_json(out, view.report, baseline)),
    (Format::Html, PAGE, |out, view, _| html::write(out, view)),
    (Format::Pit, "mutations.xml", |out, view, _| pit::write(out, view)),
    (Format::Elements, "mutation-report.json", |out, view, _| elements::write(out, view)),
    (Format::Sarif, "report.sarif", |out, view, _| sarif::write(out, view)),
    (Format::Markdown, "summary.md", |out, view, _| markdown::write(out, view)),
    (Format::Csv, "matrix.csv", |out, view, _| matrix::write(out, view)),
];

pub struct OutFolder {
    folder: PathBuf,
    report: PathBuf,
    /// Empty for all.
    formats: Vec<Format>,
    /// The name of the report in here that `--no-new-survivors` reads.
    gate_input: Option<&'static str>,
}

impl OutFolder {
    pub fn at(folder: &Path) -> OutFolder {
        OutFolder {
            folder: folder.to_owned(),
            report: folder.join(REPORT),
            formats: Vec::new(),
            gate_input: None,
        }
    }

    pub fn with_formats(self, formats: &[Format]) -> OutFolder {
        OutFolder { formats: formats.into(), ..self }
    }

    /// `path` is the value of `--no-new-survivors`.
    pub fn with_gate_input(self, path: Option<&Path>) -> OutFolder {
        let path = path.map(|path| resolve_path(&report_in(path)));
        let is_input = |name: &&str| Some(resolve_path(&self.folder.join(name))) == path;
        OutFolder { gate_input: [REPORT, LAST_COMPLETE_REPORT].into_iter().find(is_input), ..self }
    }

    pub fn has_gate_input(&self) -> bool {
        self.gate_input.is_some()
    }

    fn takes(&self, format: Format) -> bool {
        format == Format::Json || self.formats.is_empty() || self.formats.contains(&format)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn report(&self) -> &Path {
        &self.report
    }

    pub fn page(&self) -> Option<PathBuf> {
        self.takes(Format::Html).then(|| self.folder.join(PAGE))
    }

    pub fn cache(&self) -> PathBuf {
        self.folder.join("cache")
    }

    /// Fails if the directory is not writable, so that a long run does not lose its results. It creates the directory.
    pub fn check_writable(&self) -> Result<()> {
        draft(&self.report, |file| file.write_all(b"{}")).map(drop)
    }

    /// Fails if `save` would refuse to overwrite a file. It changes nothing.
    pub fn check_ownership(&self, has_matrix: bool) -> Result<()> {
        let files = FILES.into_iter().filter(|&(format, ..)| self.is_written(format, has_matrix));
        self.with_owned_files(|owned_files| {
            owned_files.check(files.map(|(_, name, _)| name).chain([LAST_COMPLETE_REPORT]))
        })
    }

    /// Replaces the last run's files, once all of the new ones are written.
    pub fn save(&self, view: &View<'_>) -> Result<()> {
        let (written, obsolete): (Vec<_>, Vec<_>) =
            FILES.into_iter().partition(|&(format, ..)| self.is_written(format, view.report.summary.matrix));
        let previous_json = fs::read(&self.report).unwrap_or_default();
        let retention = Retention::decide(&previous_json, view.report, self.has_gate_input());
        let mut drafts = Vec::new();
        if retention.is_partial && retention.is_previous_complete {
            let copy = draft(&self.folder.join(LAST_COMPLETE_REPORT), |file| {
                self.copy_report(file, &previous_json)
            })?;
            drafts.push((LAST_COMPLETE_REPORT.to_owned(), copy));
        }
        let create_draft = |(_, name, writer): (Format, &str, Writer)| {
            Ok((
                name.to_owned(),
                draft(&self.folder.join(name), |file| writer(file, view, retention.baseline.as_ref()))?,
            ))
        };
        drafts.extend(written.into_par_iter().map(create_draft).collect::<Result<Vec<_>>>()?);
        let mut obsolete_names: Vec<_> = obsolete.iter().map(|&(_, name, _)| name.to_owned()).collect();
        if !retention.is_partial && self.gate_input != Some(LAST_COMPLETE_REPORT) {
            obsolete_names.push(LAST_COMPLETE_REPORT.into());
        }
        self.with_owned_files(|owned_files| owned_files.replace(drafts, &obsolete_names))
    }

    /// A report of version 0.1.0 has the values of arguments, so it is rewritten in the current form.
    fn copy_report(&self, out: &mut dyn Write, json: &[u8]) -> io::Result<()> {
        let is_current = inspect_report_file(&self.folder, REPORT, Format::Json) == Provenance::Verified;
        match (!is_current).then(|| self.load()) {
            Some(Ok(report)) => write_json(out, &report, None),
            _ => out.write_all(json),
        }
    }

    fn is_written(&self, format: Format, has_matrix: bool) -> bool {
        self.takes(format) && (format != Format::Csv || has_matrix)
    }

    fn with_owned_files(&self, action: impl FnOnce(OwnedFiles<'_>) -> Result<()>) -> Result<()> {
        let detect_provenance = &|name: &str| {
            if name == LAST_COMPLETE_REPORT {
                return inspect_report_file(&self.folder.join(LAST_COMPLETE_DIRECTORY), REPORT, Format::Json);
            }
            let file = FILES.into_iter().find(|&(_, file_name, _)| file_name == name);
            file.map_or(Provenance::Unknown, |(format, ..)| inspect_report_file(&self.folder, name, format))
        };
        action(OwnedFiles { directory: &self.folder, option: "--out", detect_provenance })
    }

    /// The report of the last run.
    pub fn load(&self) -> Result<Report<'static>> {
        load_report(&self.report, "Run 'jarwin run' first, or name its results with --out.")
    }
}

/// `remedy` is for a file that is not there.
pub fn load_report(path: &Path, remedy: &str) -> Result<Report<'static>> {
    let mut report = read_report(path, remedy).map(Report::with_summary_updated)?;
    restore_arguments([&mut report]);
    Ok(report)
}

/// Users may name a report by its folder.
pub fn report_in(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(REPORT) } else { path.to_owned() }
}

/// `remedy` is for a file that is not there.
pub(super) fn read_report<T: DeserializeOwned>(path: &Path, remedy: &str) -> Result<T> {
    let unreadable = |cause: &dyn Display, remedy| {
        Failure::Input(format!("cannot read {}: {cause}\n{remedy}", path.display()))
    };
    let bytes = fs::read(path).map_err(|error| unreadable(&error, remedy))?;
    let report = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0);
    Ok(report
        .map_err(|error| unreadable(&error, "It is not a report of this Jarwin. Run 'jarwin run' again."))?)
}

fn write_json(out: &mut dyn Write, report: &Report<'_>, baseline: Option<&Snapshot>) -> io::Result<()> {
    #[derive(Serialize)]
    struct Fields<'a> {
        #[serde(flatten)]
        report: &'a Report<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        baseline: Option<&'a Snapshot>,
    }
    out.write_all(append_checksum(serde_json::to_string_pretty(&Fields { report, baseline })?).as_bytes())
}
