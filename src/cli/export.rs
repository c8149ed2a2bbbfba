//! `jarwin export`:
//! the class files of mutants from the last run, to put first on a classpath or to read with `javap`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::options::OutOption;
use super::output::print;
use super::recall::{Recalled, recall};
use crate::failure::Failure;
use crate::mutation::{Mutant, MutantId};
use crate::project::Inputs;
use crate::report::text::plain;
use crate::report::{OwnedFiles, Provenance, draft, resolve_path};

#[derive(clap::Args)]
pub struct Args {
    /// The mutants, as `run` and `list` show them
    #[arg(required = true, value_name = "ID")]
    ids: Vec<MutantId>,
    /// The class folder to write; of several mutants, each gets a folder of its own in there
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
    #[command(flatten)]
    out: OutOption,
}

pub fn execute(args: &Args) -> Result<()> {
    let report = args.out.folder().load()?;
    check_outside_classpath(&args.to, &report.inputs)?;
    let recalled = recall(&report.inputs)?;
    let mut files = Vec::new();
    for &id in &args.ids {
        let mutant = recalled.mutant(id, &report)?;
        let prefix = if args.ids.len() == 1 { String::new() } else { format!("{id}/") };
        check_outside_classpath(&args.to.join(&prefix), &report.inputs)?;
        let patched = mutant.patch.classes();
        for class in recalled.classes(&mutant).into_iter().filter(|it| patched.contains(it.name.as_str())) {
            files.push((format!("{prefix}{}.class", class.name), mutant.mutated_class(class)?));
        }
    }
    let detect_provenance = &|name: &str| {
        let is_exported = |bytes: Vec<u8>| {
            files.iter().any(|(_, new_bytes)| *new_bytes == bytes)
                || is_mutated_class(name, &bytes, &recalled)
        };
        if fs::read(args.to.join(name)).is_ok_and(is_exported) {
            Provenance::Verified
        } else {
            Provenance::Unknown
        }
    };
    let owned_files = OwnedFiles { directory: &args.to, option: "--to", detect_provenance };
    owned_files.check(files.iter().map(|(name, _)| name))?;
    let create_draft = |(name, bytes): &(String, Vec<u8>)| {
        Ok((name.clone(), draft(&args.to.join(name), |file| file.write_all(bytes))?))
    };
    owned_files.replace(files.iter().map(create_draft).collect::<Result<_>>()?, &[])?;
    let mut paths = files.iter().map(|(name, _)| args.to.join(name));
    print(|out| paths.try_for_each(|path| writeln!(out, "{}", plain(&path.to_string_lossy()))))
}

/// A mutant on the tests' classpath would replace the original class in the project's own test runs.
fn check_outside_classpath(directory: &Path, inputs: &Inputs) -> Result<()> {
    let (resolved, current_directory) = (resolve_path(directory), resolve_path(Path::new(".")));
    // A class directory that holds the current directory, such as `.`, holds more than packages.
    let is_within = |root: &PathBuf| {
        let root = resolve_path(root);
        resolved == root || resolved.starts_with(&root) && !current_directory.starts_with(&root)
    };
    let mut test_roots = inputs.layouts.iter().flat_map(|layout| layout.tests.iter().chain(&layout.helpers));
    let mut other_entries = inputs.request.classpath.iter().chain(&inputs.classpath_directories);
    let reason = if inputs.layouts.iter().flat_map(|layout| &layout.classes).any(is_within) {
        "holds the original classes"
    } else if test_roots.any(is_within) || other_entries.any(|entry| resolve_path(entry) == resolved) {
        "is on the tests' classpath"
    } else {
        return Ok(());
    };
    bail!(Failure::Input(format!("--to: {} {reason}\nName another directory.", directory.display())))
}

/// Whether `bytes` is what some mutant makes of the class that the file `name` holds.
fn is_mutated_class(name: &str, bytes: &[u8], recalled: &Recalled) -> bool {
    let class_name = name.trim_end_matches(".class");
    let patches_class = |mutant: &&Mutant| mutant.patch.classes().contains(class_name);
    recalled.mutants.iter().filter(patches_class).any(|mutant| {
        let class = recalled.classes(mutant).into_iter().find(|class| class.name == class_name);
        class.is_some_and(|class| mutant.mutated_class(class).is_ok_and(|mutated| mutated == bytes))
    })
}
