//! Takes the fingerprints of mutants: of all in a run, for its report,
//! and of those where an entry of the ignore file points.

use std::collections::HashMap;

use rayon::prelude::*;

use super::renames::RenameSearch;
use super::statements::{MethodStatements, Statement, unnumbered};
use crate::bytecode::{Class, ClassFile};
use crate::mutation::{self, Fingerprint, Hierarchy, Identity, Mutant, MutantId, Selection, Similarity};
use crate::project::{Codebase, Layout};

/// What an ignore entry or a baseline keeps of a mutant.
pub struct SavedMutant<'a> {
    pub identity: Identity,
    /// The identifiers in its saved description, and in those of other mutants of its method.
    pub quoted_names: &'a [String],
}

/// The current mutants of one scope, with their identities.
#[derive(Default)]
pub struct ScopeMutants {
    pub mutants: Vec<Mutant>,
    classes: Vec<Class>,
}

/// A module, with all that operators may ask about it.
pub struct Home<'a> {
    pub layout: &'a Layout,
    classes: Vec<&'a ClassFile>,
    hierarchy: Hierarchy<'a>,
}

/// The mutants of a module that a fingerprint tells apart: those of one operator in one method.
#[derive(PartialEq, Eq, Hash)]
pub struct Scope<'a> {
    /// The internal name.
    class: String,
    /// With its descriptor.
    method: String,
    operator: &'a str,
}

impl<'a> Home<'a> {
    pub fn new(codebase: &'a Codebase, layout: &'a Layout) -> Home<'a> {
        let classes = codebase.around(layout.name.as_deref());
        Home { layout, hierarchy: Hierarchy::new(classes.iter().copied()), classes }
    }
}

impl<'a> Scope<'a> {
    /// `method` comes with its descriptor.
    pub fn new(class: &str, method: &str, operator: &'a str) -> Scope<'a> {
        Scope { class: unnumbered(&class.replace('.', "/")), method: unnumbered(method), operator }
    }

    pub fn of(mutant: &Mutant) -> Scope<'static> {
        Scope::new(&mutant.class, &format!("{}{}", mutant.method, mutant.descriptor), mutant.operator.name)
    }

    /// Its mutants, whichever operators a run has.
    pub fn find_mutants(&self, home: &Home<'_>) -> ScopeMutants {
        let Ok(selection) = self.operator.parse::<Selection>() else { return Default::default() };
        let outermost = self.class.split('$').next().unwrap_or_default();
        let files = home
            .classes
            .iter()
            .filter(|it| it.name.starts_with(outermost) && unnumbered(&it.name) == self.class);
        let classes: Vec<_> = files.filter_map(|file| file.parse().ok()).collect();
        let mut found = Vec::new();
        for class in &classes {
            let mut mutants = mutation::find_in(class, &home.hierarchy, &selection);
            mutants.retain(|it| Scope::of(it).method == self.method);
            mutants.iter_mut().for_each(|mutant| mutant.assign_to(home.layout));
            assign_identities(&mut mutants, class);
            found.extend(mutants);
        }
        count_twins(&mut found);
        ScopeMutants { mutants: found, classes }
    }
}

impl ScopeMutants {
    /// The current id of each saved mutant, or else why it has none.
    pub fn find_saved(&self, saved_mutants: &[SavedMutant<'_>]) -> Vec<Result<MutantId, &'static str>> {
        let describe_method = |mutants: &[Mutant]| {
            MethodStatements::of(
                &mutants[0],
                self.classes.iter().find(|class| class.name == mutants[0].class)?,
            )
        };
        let methods =
            self.mutants.chunk_by(is_in_same_method).filter_map(|it| Some((describe_method(it)?, it)));
        let methods: Vec<_> = methods.collect();
        let mut candidates: Vec<Vec<Candidate>> = Vec::new();
        let mut unmatched_by_change: HashMap<_, Vec<_>> = HashMap::new();
        for (index, saved) in saved_mutants.iter().enumerate() {
            let compare = |(method, mutants): &(_, &[Mutant])| {
                mutants.iter().filter_map(|mutant| saved.compare(mutant, method)).collect::<Vec<_>>()
            };
            candidates.push(methods.iter().flat_map(compare).collect());
            let Identity { fingerprint, structure } = saved.identity;
            if structure.is_none() && candidates[index].iter().all(|it| !it.is_certain) {
                unmatched_by_change.entry(fingerprint.change).or_default().push((index, fingerprint));
            }
        }
        let quoted_names = saved_mutants.iter().flat_map(|it| it.quoted_names).map(String::as_str).collect();
        for (method, mutants) in methods.iter().filter(|_| !unmatched_by_change.is_empty()) {
            let search = RenameSearch::new(method, &quoted_names);
            for mutant in *mutants {
                for (index, similarity) in search.compare_renamed(mutant, &unmatched_by_change) {
                    let candidate =
                        Candidate { is_certain: similarity.is_certain, similarity, id: mutant.id };
                    candidates[index].push(candidate);
                }
            }
        }
        candidates.into_iter().map(choose_candidate).collect()
    }
}

/// A current mutant that may be a saved one. The greater is the more likely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    is_certain: bool,
    similarity: Similarity,
    id: MutantId,
}

fn choose_candidate(mut candidates: Vec<Candidate>) -> Result<MutantId, &'static str> {
    candidates.sort_unstable();
    let best = candidates.pop().ok_or("its code has changed or is gone")?;
    let has_rival = candidates.iter().any(|it| it.id != best.id && Candidate { id: best.id, ..*it } == best);
    (best.is_certain && !has_rival)
        .then_some(best.id)
        .ok_or("the code around it has changed too much to be sure of it")
}

/// Bare jars and directories have no module, and fit any.
pub fn is_same_module(modules: [Option<&str>; 2]) -> bool {
    modules.contains(&None) || modules[0] == modules[1]
}

impl SavedMutant<'_> {
    fn compare(&self, mutant: &Mutant, method: &MethodStatements<'_>) -> Option<Candidate> {
        let current = mutant.identity?;
        let similarity = self.identity.compare(&current)?;
        let is_certain = similarity.is_certain || self.is_between_old_neighbours(&current, mutant, method);
        Some(Candidate { is_certain, similarity, id: mutant.id })
    }

    /// Whether statements were only inserted between the mutant and its neighbours.
    fn is_between_old_neighbours(
        &self,
        current: &Identity,
        mutant: &Mutant,
        method: &MethodStatements<'_>,
    ) -> bool {
        let (earlier, rest) = method.statements.split_at(method.find_statement(mutant));
        let is_between = |saved: Fingerprint, current: Fingerprint, get_hash: fn(&Statement) -> u32| {
            // 0 stands for the start or the end of the method.
            let contains = |statements: &[Statement], hash| {
                hash == 0 || statements.iter().any(|it| get_hash(it) == hash)
            };
            saved.twins == current.twins
                && contains(earlier, saved.before)
                && contains(&rest[1..], saved.after)
        };
        let structures = self.identity.structure.zip(current.structure);
        is_between(self.identity.fingerprint, current.fingerprint, |it| it.named_hash)
            || structures.is_some_and(|(saved, it)| {
                is_between(saved.fingerprint, it.fingerprint, |it| it.structural_hash)
            })
    }
}

/// Twins are counted among `mutants`, so they must be all that their methods have, in the order they were found.
pub fn take_fingerprints(mutants: &mut [Mutant], codebase: &Codebase) {
    let files: HashMap<_, _> =
        codebase.classes().map(|(module, file)| ((module, &*file.name), file)).collect();
    mutants.par_chunk_by_mut(|a, b| (&a.module, &a.class) == (&b.module, &b.class)).for_each(|mutants| {
        let file = files.get(&(mutants[0].module.as_deref(), &*mutants[0].class));
        if let Some(Ok(class)) = file.map(|file| file.parse()) {
            assign_identities(mutants, &class);
        }
    });
    count_twins(mutants);
}

fn is_in_same_method(first: &Mutant, second: &Mutant) -> bool {
    (&first.class, &first.method, &first.descriptor) == (&second.class, &second.method, &second.descriptor)
}

fn assign_identities(mutants: &mut [Mutant], class: &Class) {
    for mutants in mutants.chunk_by_mut(is_in_same_method) {
        let method = MethodStatements::of(&mutants[0], class);
        mutants
            .iter_mut()
            .for_each(|it| it.identity = method.as_ref().map(|method| method.compute_identity(it)));
    }
}

fn count_twins(mutants: &mut [Mutant]) {
    let mut twins_by_change: HashMap<_, Vec<&mut Fingerprint>> = HashMap::new();
    for mutant in mutants {
        let [named_scope, structural_scope] = [(); 2].map(|()| (mutant.module.clone(), Scope::of(mutant)));
        let Some(Identity { fingerprint, structure }) = &mut mutant.identity else { continue };
        twins_by_change.entry((named_scope, fingerprint.change, None)).or_default().push(fingerprint);
        if let Some(structure) = structure {
            let key = (structural_scope, structure.fingerprint.change, Some(structure.ordinals));
            twins_by_change.entry(key).or_default().push(&mut structure.fingerprint);
        }
    }
    for prints in twins_by_change.into_values() {
        let twins = prints.len();
        (1..).zip(prints).for_each(|(rank, print)| (print.rank, print.twins) = (rank, twins));
    }
}
