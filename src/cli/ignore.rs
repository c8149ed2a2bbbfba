//! `jarwin ignore`:
//! writes mutants of the last run into the ignore file, so that later runs leave them out of the score.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::options::OutOption;
use super::output::print;
use super::recall::recall;
use crate::directory_lock::DirectoryLock;
use crate::failure::Failure;
use crate::ignore::{FILE_NAME, IgnoreFile};
use crate::report::text::{local, plain, say};
use crate::report::write_file;

pub const EXAMPLES: &str = "\
Examples:
  jarwin ignore 3fa9 --reason 'the capacity is only a hint'
  jarwin ignore 3fa9 b07c --reason 'both branches give the same at the boundary'";

#[derive(clap::Args)]
pub struct Args {
    /// The mutants, by their ids or by as much of the start as tells each from the others
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    /// Why no test can kill them, for whoever reads the file or the report
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    reason: String,
    /// The file to write to [default: the one that the last run read]
    #[arg(long, value_name = "FILE")]
    ignore_file: Option<PathBuf>,
    #[command(flatten)]
    out: OutOption,
}

pub fn execute(args: &Args) -> Result<()> {
    let report = args.out.folder().load()?;
    let recalled = recall(&report.inputs)?;
    let last_read = Some(&*report.inputs.request.ignore_file).filter(|path| path.is_absolute());
    let path = local(args.ignore_file.as_deref().or(last_read).unwrap_or(Path::new(FILE_NAME)));
    let (mut mutants, mut lines) = (Vec::new(), Vec::new());
    for id in &args.ids {
        let entry = &report.mutants[report.find(id)?];
        let record = &entry.mutant;
        if !record.parts.is_empty() {
            let (id, parts) = (&record.id, record.parts.join(" and "));
            bail!(Failure::Input(format!(
                "{id} is made of several mutants\nOnly its parts can be ignored: {parts}."
            )));
        }
        if entry.status.is_detected() {
            say(&format!("note: the tests detect {}, so it is hardly equivalent", record.id));
        }
        mutants.push(recalled.mutant(record.id.parse()?, &report)?);
        lines.push(format!("Ignored {} at {}: {}", record.id, record.place(), record.description));
    }
    let lock = DirectoryLock::acquire_for_file(path)?;
    let add_entry = |file: IgnoreFile, mutant| file.with(mutant, &recalled.codebase, &args.reason);
    write_file(path, mutants.iter().try_fold(IgnoreFile::read(path)?, add_entry)?.text().as_bytes())?;
    drop(lock);
    lines.push(format!("Commit {}. It counts from the next run.", path.display()));
    print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", plain(line))))
}
