//! The ignore file: an entry for each mutant that its users hold to be equivalent.
//! It is changed as text, at its end or within one string, so that their comments and order stay.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::identity::{Home, SavedMutant, Scope, is_same_module};
use super::renames::list_quoted_names;
use crate::failure::Failure;
use crate::mutation::{Fingerprint, Identity, Mutant, MutantId, Structure};
use crate::project::{Codebase, Layout};
use crate::toml_file::TomlFile;

pub const FILE_NAME: &str = "jarwin-ignore.toml";

const HEADING: &str = "\
# Mutants that no test can kill. Jarwin leaves them out of the score.
# Add one with 'jarwin ignore ID --reason ...'. You may edit reasons, and move or delete entries.
";

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(default)]
    ignore: Vec<Entry>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    module: Option<String>,
    class: Spanned<String>,
    /// With its descriptor.
    method: String,
    operator: String,
    /// For readers, and for the old names of variables if there is no `structure`.
    #[serde(default)]
    change: String,
    fingerprint: Fingerprint,
    structure: Option<Structure>,
    reason: Spanned<String>,
}

pub struct IgnoreFile {
    file: TomlFile,
    entries: Vec<Entry>,
}

/// What the entries come to in the code as it is today.
#[derive(Default)]
pub struct Ignored {
    reasons: HashMap<MutantId, String>,
    /// A sentence for each entry that is stale.
    pub notes: Vec<String>,
}

impl IgnoreFile {
    /// A file that does not exist has no entries.
    pub fn read(path: &Path) -> Result<IgnoreFile, Failure> {
        IgnoreFile::parse(
            TomlFile::read(path)?.unwrap_or(TomlFile { path: path.into(), text: HEADING.into() }),
        )
    }

    fn parse(file: TomlFile) -> Result<IgnoreFile, Failure> {
        let contents: Contents = toml::from_str(&file.text).map_err(|error| file.malformed(&error))?;
        Ok(IgnoreFile { file, entries: contents.ignore })
    }

    pub fn resolve(&self, codebase: &Codebase) -> Ignored {
        let layouts = codebase.layouts().filter(|layout| self.entries.iter().any(|entry| entry.fits(layout)));
        let homes: Vec<_> = layouts.map(|layout| Home::new(codebase, layout)).collect();
        let mut ignored = Ignored::default();
        let mut elsewhere = 0;
        for entry in &self.entries {
            let outcomes =
                homes.iter().filter(|home| entry.fits(home.layout)).map(|home| self.find_mutant(entry, home));
            match outcomes.reduce(Result::or) {
                Some(Ok(id)) => drop(ignored.reasons.insert(id, entry.reason.get_ref().clone())),
                Some(Err(why)) => ignored.notes.push(format!(
                    "{}: the entry for {} ({}) is stale: {why}. Delete it, and ignore the mutant again if it is back.",
                    self.file.place(entry.class.span().start),
                    entry.class, entry.change,
                )),
                None => elsewhere += 1,
            }
        }
        if elsewhere > 0 {
            let path = self.file.path.display();
            ignored
                .notes
                .push(format!("{path}: the modules of {elsewhere} of its entries are not in this run."));
        }
        ignored
    }

    /// The file with an entry for this mutant. One that it has already gets the new reason.
    pub fn with(self, mutant: &Mutant, codebase: &Codebase, reason: &str) -> Result<IgnoreFile> {
        let layout = codebase.layouts().find(|layout| layout.name.as_deref() == mutant.module.as_deref());
        let home = Home::new(codebase, layout.context("the mutant's module is gone")?);
        let (class, method) = (mutant.binary_name(), format!("{}{}", mutant.method, mutant.descriptor));
        let is_this =
            |entry: &&Entry| entry.fits(home.layout) && self.find_mutant(entry, &home) == Ok(mutant.id);
        let mut text = self.file.text.clone();
        if let Some(entry) = self.entries.iter().find(is_this) {
            text.replace_range(entry.reason.span(), &toml::Value::from(reason).to_string());
        } else {
            let own = Scope::of(mutant).find_mutants(&home).mutants.into_iter().find(|it| it.id == mutant.id);
            let identity = own.and_then(|it| it.identity);
            let Identity { fingerprint, structure } =
                identity.with_context(|| format!("mutant {} is not among its operator's", mutant.id))?;
            let entry = Entry {
                module: mutant.module.as_deref().map(str::to_owned),
                class: Spanned::new(0..0, class),
                method,
                operator: mutant.operator.name.into(),
                change: mutant.description.clone(),
                fingerprint,
                structure,
                reason: Spanned::new(0..0, reason.into()),
            };
            let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
            let addition = format!("{gap}{}", toml::to_string(&Contents { ignore: vec![entry] })?);
            text += &if text.contains("\r\n") { addition.replace('\n', "\r\n") } else { addition };
        }
        let path = self.file.path;
        match IgnoreFile::parse(TomlFile { path: path.clone(), text }) {
            Ok(changed) => Ok(changed),
            Err(_) => bail!(Failure::Input(format!(
                "cannot add to the list in {}\nWrite each entry as a table under [[ignore]].",
                path.display()
            ))),
        }
    }

    /// The id that the entry's mutant has today.
    fn find_mutant(&self, entry: &Entry, home: &Home<'_>) -> Result<MutantId, &'static str> {
        let siblings = self.entries.iter().filter(|it| it.class == entry.class && it.method == entry.method);
        let quoted_names: Vec<_> = siblings.flat_map(|it| list_quoted_names(&it.change)).collect();
        let identity = Identity { fingerprint: entry.fingerprint, structure: entry.structure };
        let scope = Scope::new(entry.class.get_ref(), &entry.method, &entry.operator);
        scope.find_mutants(home).find_saved(&[SavedMutant { identity, quoted_names: &quoted_names }])[0]
    }

    pub fn text(&self) -> &str {
        &self.file.text
    }
}

impl Entry {
    fn fits(&self, layout: &Layout) -> bool {
        is_same_module([self.module.as_deref(), layout.name.as_deref()])
    }
}

impl Ignored {
    /// The engine gives such a mutant the status `equivalent`, and runs nothing.
    pub fn mark(&self, mutants: &mut [Mutant]) {
        for mutant in mutants {
            if let Some(reason) = self.reasons.get(&mutant.id) {
                mutant.equivalent = Some(format!("Ignored: {reason}"));
            }
        }
    }
}
