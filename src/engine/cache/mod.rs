//! What earlier runs found out about one module, and whether it still holds.
//! All that is kept is sealed with a digest of what it rests on, so nothing has to be withdrawn when that changes.

mod classes;
mod entry;
mod fact;
mod journal;
mod line;
mod reads;
mod setting;
mod shelf;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

pub use self::classes::{ClassId, class_id};
pub use self::entry::{Detected, Entry, Loaders, Results, Tape, Trail, Verdict};
use self::fact::Today;
pub use self::fact::{Fact, Facts};
use self::journal::Journal;
pub use self::line::Line;
pub use self::shelf::Shelf;
use super::instrument::Program;
use super::{Mode, Settings};
use crate::bytecode::hash;
use crate::jvm::protocol::Holder;
use crate::mutation::Mutant;
use crate::project::Module;

/// The digests that modules have in common.
#[derive(Default)]
pub struct Common {
    outlines: Mutex<HashMap<u64, Arc<classes::Outline>>>,
    libraries: Mutex<HashMap<PathBuf, u64>>,
}

pub struct Cache<'a> {
    today: Today<'a>,
    shelf: Mutex<Shelf>,
    journal: Journal,
    /// What each class's initialiser has used, in any worker. Whoever uses the class rests on that too.
    initialisers: Mutex<HashMap<ClassId, Facts>>,
}

impl<'a> Cache<'a> {
    /// `None` if there is to be none. The reference engine defines verdicts, so it always runs.
    pub fn open(module: &'a Module, settings: &Settings, common: &Common) -> Option<Cache<'a>> {
        let folder: &Path = settings.cache.as_deref().filter(|_| settings.mode == Mode::Fast)?;
        let journal = Journal::new(
            folder,
            hash(&module.name),
            setting::digest(module, settings, common),
            &module.snapshot,
        );
        let (entries, is_whole) = journal.read();
        let mut shelf = Shelf::default();
        entries.into_iter().for_each(|entry| shelf.add(entry));
        let classes = classes::digests(module, shelf.classes.take(), common);
        let today = Today::new(module, &classes);
        let is_current = shelf.ambient.iter().all(|(fact, digest)| today.digest(fact) == *digest);
        if !is_current {
            shelf = Shelf::default();
        }
        shelf.classes = Some(classes);
        if !is_whole || !is_current {
            journal.replace(shelf.entries());
        }
        Some(Cache { today, shelf: Mutex::new(shelf), journal, initialisers: Mutex::default() })
    }

    pub fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap()
    }

    /// It is on disk when this returns, so even a run that is killed keeps it.
    pub fn keep(&self, entry: Entry) {
        self.journal.append(&entry);
        self.shelf().add(entry);
    }

    /// Writes it anew, without what later entries have replaced and what belongs to classes that are gone.
    /// `end` is there if the baseline was finished, with the stamps of its classes.
    pub fn close(&self, end: Option<(Results, impl Iterator<Item = u64>)>) {
        let mut shelf = self.shelf();
        if let Some((mut results, stamps)) = end {
            let verdicts = results.judgements.keys().filter_map(|mutant| shelf.verdicts.get(mutant));
            results.strays = verdicts.flat_map(|verdict| verdict.strays.clone()).collect();
            results.judgements.values_mut().for_each(|judgement| judgement.is_reused = true);
            results.seal = self.seal(stamps, &results.strays);
            shelf.results = Some(results);
        }
        shelf.forget_the_past(|class| self.digest(&Fact::Class(class)));
        self.journal.replace(shelf.entries());
    }

    /// Why it could not be written, if so. That costs no verdict.
    pub fn complaint(&self) -> Option<String> {
        self.journal.complaint()
    }

    pub fn digest(&self, fact: &Fact) -> u64 {
        self.today.digest(fact)
    }

    pub fn seal<'f>(
        &self,
        stamps: impl Iterator<Item = u64>,
        facts: impl IntoIterator<Item = &'f Fact>,
    ) -> u64 {
        hash(stamps.chain(facts.into_iter().map(|fact| self.digest(fact))).collect::<Vec<_>>())
    }

    /// Adds what the initialisers of its classes have used, since those ran once for all tests.
    pub fn add_initialisers(&self, facts: &mut Facts) {
        let initialisers = self.initialisers.lock().unwrap();
        let mut unvisited: Vec<_> = facts.iter().filter_map(Fact::class).collect();
        while let Some(class) = unvisited.pop() {
            for fact in initialisers.get(&class).into_iter().flatten() {
                if facts.insert(fact.clone()) {
                    unvisited.extend(fact.class());
                }
            }
        }
    }

    /// The results of a run that nothing has changed since, if they have all of these mutants.
    pub fn results(&self, mut mutants: impl Iterator<Item = u64>) -> Option<Results> {
        let shelf = self.shelf();
        let results = shelf.results.as_ref()?;
        let mut line = Line::default();
        for class in &self.today.module.test_candidates {
            let trail = &shelf.tapes.get(class)?.trail;
            line.push(line.stamp(self, trail), &trail.writes);
        }
        let is_whole = mutants.all(|mutant| results.judgements.contains_key(&mutant));
        (is_whole && self.seal(line.stamps(), &results.strays) == results.seal).then(|| results.clone())
    }
}

/// An id alone may stand for another patch once other classes have changed.
pub fn key(mutant: &Mutant) -> u64 {
    hash((mutant.id, &mutant.patch))
}

/// Those outside the project keep their numbers.
pub fn holder_key(program: &Program<'_>, holder: Holder) -> u64 {
    program.holder_name(holder).map_or(holder.into(), class_id)
}
