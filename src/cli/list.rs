//! `jarwin list`:
//! the mutants that a run would judge. No JVM runs the code.

use std::io::{self, Write};

use anyhow::Result;
use console::style;

use super::options::{MutantOptions, ProjectOptions};
use super::output::{print, print_json};
use super::scope::Scope;
use super::since::SinceOption;
use super::subject::shell;
use crate::engine::Interrupt;
use crate::ignore::IgnoreFile;
use crate::project::Jdk;
use crate::report::MutantRecord;
use crate::report::text::{count, local, plain, say};

#[derive(clap::Args)]
pub struct Args {
    /// Print a JSON array, with the fields that report.json has for a mutant
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
    #[command(flatten)]
    mutants: MutantOptions,
    #[command(flatten)]
    since: SinceOption,
}

pub fn execute(args: &Args) -> Result<()> {
    let mut request = args.project.request(&args.mutants)?;
    let mut scope = Scope::of(&request)?;
    // It can do without a JDK, and fails only on one that was named and is wrong.
    let jdk = match Jdk::find(request.java_home.as_deref()) {
        Err(_) if request.java_home.is_none() => None,
        found => Some(found?),
    };
    let shell = shell(&request, jdk.as_ref(), &Interrupt::default());
    // Without a JDK, a multi-release jar gives its newest classes.
    let codebase =
        scope.read(&mut request, &args.since.names, jdk.map_or(u32::MAX, |jdk| jdk.version), &shell)?;
    if let Some(focus) = &scope.focus {
        let may_be_fewer =
            if focus.tests.is_empty() { "" } else { " A run may find that the tests reach less." };
        say(&format!("{}{may_be_fewer}", focus.since));
    }
    let (mut mutants, classes) = scope.mutants(&codebase)?;
    scope.keep_changed(&mut mutants);
    let ignored = IgnoreFile::read(local(&request.ignore_file))?.resolve(&codebase);
    ignored.mark(&mut mutants);
    ignored.notes.iter().for_each(|note| say(&format!("note: {note}")));
    let records: Vec<_> = mutants.iter().map(MutantRecord::of).collect();
    if args.json {
        return print_json(&records);
    }
    print(|out| write(out, &records))?;
    say(&format!("{} in {}", count(records.len(), "mutant"), count(classes, "class")));
    Ok(())
}

fn write(out: &mut dyn Write, records: &[MutantRecord]) -> io::Result<()> {
    for it in records {
        let rest =
            format!("{}  {}.{}  {}  [{}]", it.place(), it.class, it.method, it.description, it.operator);
        writeln!(out, "{}  {}", style(&it.id).dim(), plain(&rest))?;
    }
    Ok(())
}
