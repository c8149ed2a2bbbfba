//! Finds the mutants of classes: operators propose changes, filters drop those in scaffolding,
//! and the copies and spellings of one change become one mutant.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rayon::prelude::*;

use super::body::{Body, Change};
use super::catalogue::Selection;
use super::hierarchy::Hierarchy;
use super::id::{MutantId, method_key};
use super::mutant::Mutant;
use super::normal::Normal;
use super::operator::Operator;
use super::patch::Form;
use super::{equivalence, filters};
use crate::bytecode::{Class, ClassFile};

/// The mutants in the order of `classes`, then of methods, instructions and operators.
pub fn find(classes: &[&ClassFile], hierarchy: &Hierarchy, selection: &Selection) -> Result<Vec<Mutant>> {
    let found: Vec<_> = classes
        .par_iter()
        .map(|file| file.parse().map(|class| find_in(&class, hierarchy, selection)))
        .collect();
    // Collected in order, so that the same corrupt class is named on every run.
    Ok(found.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// The mutants of a class that is parsed already.
pub fn find_in(class: &Class, hierarchy: &Hierarchy, selection: &Selection) -> Vec<Mutant> {
    let ranked = selection.ranked();
    let bodies: Vec<_> = Body::all(class, hierarchy).collect();
    let mut alike = HashMap::<Normal, Vec<Proposal>>::new();
    for proposal in bodies.iter().flat_map(|body| proposals(body, &ranked)) {
        if let Some(normal) = Normal::of(proposal.body, &proposal.change.patch) {
            alike.entry(normal).or_default().push(proposal);
        }
    }
    let mut mutants: Vec<_> = alike.into_values().filter_map(mutant).collect();
    mutants.sort_unstable_by_key(|&(key, _)| key);
    mutants.into_iter().map(|(_, mutant)| mutant).collect()
}

/// What tells the proposals of a class apart, and orders them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    method: usize,
    /// The first copy of the site.
    site: usize,
    /// Of the operator.
    rank: usize,
    /// Its place among the operator's changes at the site.
    variant: usize,
}

/// A change with all its copies.
struct Proposal<'a> {
    key: Key,
    body: &'a Body<'a>,
    operator: &'static Operator,
    is_chosen: bool,
    change: Change,
    copies: usize,
}

fn proposals<'a>(body: &'a Body<'a>, ranked: &[(&'static Operator, bool)]) -> Vec<Proposal<'a>> {
    let Some(scaffolding) = filters::scaffolding(body) else { return Vec::new() };
    let first_copies = filters::first_copies(body);
    let mut merged = BTreeMap::<Key, Proposal>::new();
    for (rank, &(operator, is_chosen)) in ranked.iter().enumerate() {
        let mut variants = BTreeMap::<usize, usize>::new();
        for change in (operator.changes)(body).into_iter().filter(|it| !scaffolding.contains(it.site)) {
            let variant = *variants.entry(change.site).and_modify(|variant| *variant += 1).or_default();
            let key = Key { method: body.number(), site: first_copies[change.site], rank, variant };
            if let Some(first) = merged.get_mut(&key) {
                first.change.patch.join(change.patch);
                first.copies += 1;
            } else {
                merged.insert(key, Proposal { key, body, operator, is_chosen, change, copies: 1 });
            }
        }
    }
    merged.into_values().collect()
}

/// The one mutant of proposals that are alike, if any is of a chosen operator.
fn mutant(mut alike: Vec<Proposal>) -> Option<(Key, Mutant)> {
    alike.sort_by_key(|it| (it.key.rank, it.key));
    let Proposal { body, operator, key, change, .. } = alike.first()?;
    let id = MutantId::new(&method_key(body.class, key.method), change.site, operator.name, key.variant);
    alike.retain(|it| it.is_chosen);
    let mut codes = Vec::new();
    for code in alike.iter().flat_map(|it| it.operator.codes()) {
        codes.extend((!codes.contains(&code)).then_some(code));
    }
    let equivalent = alike.iter().find_map(Proposal::equivalence);
    let Proposal { key, body, operator, change, .. } = alike.into_iter().next()?;
    let Change { site, description, patch } = change;
    let mutant = Mutant {
        id,
        module: None,
        class: body.class.name.clone(),
        method: body.method.name.clone(),
        descriptor: body.method.descriptor.clone(),
        source_file: body.class.source_file.clone(),
        line: body.code.line(site),
        index: site,
        offset: body.code.offset(site),
        operator,
        codes,
        description,
        patch,
        equivalent,
        parts: Vec::new(),
        identity: None,
    };
    Some((key, mutant))
}

impl Proposal<'_> {
    /// Edits that change nothing alone may change something together, so there must be one in each copy.
    fn equivalence(&self) -> Option<String> {
        let Proposal { body, change: Change { patch, .. }, .. } = self;
        let is_simple = patch.form() == Form::Guarded
            && patch.edits.len() == self.copies
            && patch.edits.iter().all(|edit| body.holds(edit));
        let arguments =
            patch.edits.iter().map(|edit| is_simple.then(|| equivalence::argument(body, edit))?);
        arguments.collect::<Option<Vec<_>>>()?.into_iter().next()
    }
}
