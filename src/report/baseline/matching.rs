//! Pairs the entries of a baseline with the mutants of a report that may be undetected.
//! An entry accounts for one mutant at most, and the most similar pairs are made first.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::BaselineEntry;
use crate::ignore::{Home, SavedMutant, Scope, is_same_module};
use crate::mutation::Fingerprint;
use crate::project::Codebase;
use crate::report::model::Entry;
use crate::report::record::MutantRecord;
use crate::report::text::plain;

pub struct Matching {
    /// For each baseline entry, the index of its mutant.
    pub mutant_indices: Vec<Option<usize>>,
    /// The indices of the mutants that may be undetected and have no entry, in order.
    pub unmatched_mutants: Vec<usize>,
}

struct Matcher<'a> {
    entries: &'a [BaselineEntry],
    mutants: &'a [Entry<'a>],
    mutant_indices: Vec<Option<usize>>,
    is_unmatched: Vec<bool>,
}

/// `codebase` has the report's classes. It is needed only for entries that have no `structure`.
pub fn match_entries(
    entries: &[BaselineEntry],
    mutants: &[Entry<'_>],
    codebase: Option<&Codebase>,
) -> Matching {
    let is_unmatched: Vec<_> = mutants.iter().map(Entry::may_be_undetected).collect();
    let mut scopes: HashMap<Scope<'_>, (Vec<usize>, Vec<usize>)> = HashMap::new();
    for (index, Entry { mutant, .. }) in mutants.iter().enumerate().filter(|(index, _)| is_unmatched[*index])
    {
        scopes.entry(mutant.scope()).or_default().1.push(index);
    }
    for (index, entry) in entries.iter().enumerate() {
        scopes.entry(entry.scope()).and_modify(|(entry_indices, _)| entry_indices.push(index));
    }
    let mut matcher = Matcher { entries, mutants, mutant_indices: vec![None; entries.len()], is_unmatched };
    let mut homes = None;
    for (scope, (mut entry_indices, mut mutant_indices)) in scopes {
        for pair_up in [Matcher::pair_identical, Matcher::pair_similar] {
            pair_up(&mut matcher, &entry_indices, &mutant_indices);
            entry_indices.retain(|&index| matcher.mutant_indices[index].is_none());
            mutant_indices.retain(|&index| matcher.is_unmatched[index]);
        }
        entry_indices.retain(|&index| entries[index].structure.is_none());
        if let Some(codebase) = codebase.filter(|_| !entry_indices.is_empty() && !mutant_indices.is_empty()) {
            let homes: &Vec<_> = homes.get_or_insert_with(|| {
                codebase.layouts().map(|layout| Home::new(codebase, layout)).collect()
            });
            homes.iter().for_each(|home| matcher.pair_renamed(&entry_indices, &mutant_indices, &scope, home));
        }
    }
    let unmatched_mutants = (0..mutants.len()).filter(|&index| matcher.is_unmatched[index]).collect();
    Matching { mutant_indices: matcher.mutant_indices, unmatched_mutants }
}

impl Matcher<'_> {
    /// Does nothing if either is already paired, or their modules differ.
    fn add_pair(&mut self, entry_index: usize, mutant_index: usize) {
        let modules = [&self.entries[entry_index].module, &self.mutants[mutant_index].mutant.module];
        if is_same_module(modules.map(Option::as_deref))
            && self.mutant_indices[entry_index].is_none()
            && self.is_unmatched[mutant_index]
        {
            self.mutant_indices[entry_index] = Some(mutant_index);
            self.is_unmatched[mutant_index] = false;
        }
    }

    /// It takes linear time, and leaves few for `pair_similar`, which takes quadratic time.
    fn pair_identical(&mut self, entry_indices: &[usize], mutant_indices: &[usize]) {
        let mut mutants_by_fingerprint: HashMap<Fingerprint, Vec<usize>> = HashMap::new();
        for &index in mutant_indices {
            let fingerprint = self.mutants[index].mutant.fingerprint;
            fingerprint.inspect(|&it| mutants_by_fingerprint.entry(it).or_default().push(index));
        }
        for &entry_index in entry_indices {
            let entry = &self.entries[entry_index];
            for &index in
                entry.fingerprint.and_then(|it| mutants_by_fingerprint.get(&it)).into_iter().flatten()
            {
                if entry.structure.is_none() || entry.structure == self.mutants[index].mutant.structure {
                    self.add_pair(entry_index, index);
                }
            }
        }
    }

    fn pair_similar(&mut self, entry_indices: &[usize], mutant_indices: &[usize]) {
        let mut pairs = Vec::new();
        for &entry_index in entry_indices {
            for &index in mutant_indices {
                let (entry, mutant) = (&self.entries[entry_index], &self.mutants[index].mutant);
                let similarity = match entry.identity().zip(mutant.identity()) {
                    Some((saved, current)) => saved.compare(&current).map(Some),
                    None => has_same_id(entry, mutant).then_some(None),
                };
                pairs.extend(similarity.map(|similarity| (Reverse(similarity), entry_index, index)));
            }
        }
        pairs.sort_unstable();
        pairs.into_iter().for_each(|(_, entry_index, index)| self.add_pair(entry_index, index));
    }

    fn pair_renamed(
        &mut self,
        entry_indices: &[usize],
        mutant_indices: &[usize],
        scope: &Scope<'_>,
        home: &Home<'_>,
    ) {
        let to_saved = |&index: &usize| {
            let entry = &self.entries[index];
            Some((index, SavedMutant { identity: entry.identity()?, quoted_names: &entry.quoted_names }))
        };
        let (entry_indices, saved): (Vec<_>, Vec<_>) = entry_indices.iter().filter_map(to_saved).unzip();
        for (entry_index, found) in entry_indices.into_iter().zip(scope.find_mutants(home).find_saved(&saved))
        {
            let id = found.ok().map(|id| id.to_string());
            if let Some(&index) =
                mutant_indices.iter().find(|&&it| Some(&self.mutants[it].mutant.id) == id.as_ref())
            {
                self.add_pair(entry_index, index);
            }
        }
    }
}

/// An edit may hand an id on to another mutant. The description of a pair changes with its lines.
fn has_same_id(entry: &BaselineEntry, mutant: &MutantRecord) -> bool {
    entry.id.as_ref() == Some(&mutant.id)
        && (!mutant.parts.is_empty() || plain(&entry.description).trim() == plain(&mutant.description).trim())
}
