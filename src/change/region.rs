//! A part of the code under test:
//! some methods or the whole of each of some classes.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rayon::prelude::*;

use super::graph::{Graph, MethodId};
use crate::bytecode::{ClassFile, Name};
use crate::mutation::Mutant;
use crate::project::{Codebase, Layout, NameFilter, Suite};

#[derive(Clone)]
pub enum Part {
    Whole,
    /// By name and descriptor.
    Methods(HashSet<(Name, Name)>),
}

/// By the internal names of classes.
pub(super) type Parts<'a> = HashMap<&'a str, Part>;

impl Part {
    pub(super) fn contains(&self, method_name: &Name, descriptor: &Name) -> bool {
        match self {
            Part::Whole => true,
            Part::Methods(methods) => methods.contains(&(method_name.clone(), descriptor.clone())),
        }
    }
}

/// Groups `methods` by class.
pub(super) fn collect_parts<'a>(graph: &Graph<'a>, methods: impl IntoIterator<Item = MethodId>) -> Parts<'a> {
    let mut by_class = HashMap::<_, HashSet<_>>::new();
    for id in methods {
        let method = graph.get_method(id);
        by_class
            .entry(graph.file(id.0).name.as_str())
            .or_default()
            .insert((method.name.clone(), method.descriptor.clone()));
    }
    by_class.into_iter().map(|(class, methods)| (class, Part::Methods(methods))).collect()
}

/// By module and internal name.
#[derive(Clone, Default)]
pub struct Region(HashMap<(Option<Name>, Name), Part>);

impl Region {
    /// Asks about each class that may be mutated.
    pub(super) fn of(
        codebase: &Codebase,
        part: impl Fn(&Layout, &ClassFile) -> Result<Option<Part>> + Sync,
    ) -> Result<Region> {
        let modules = codebase.targets(&NameFilter::default()).unwrap_or_default();
        let classes =
            modules.par_iter().flat_map_iter(|it| it.classes.iter().map(|class| (it.layout, *class)));
        let parts =
            classes.map(|(layout, class)| Ok(part(layout, class)?.map(|it| (key(layout, class), it))));
        Ok(Region(parts.filter_map(Result::transpose).collect::<Result<_>>()?))
    }

    /// Adds these parts, by internal name, of the classes that `suite` can load.
    pub(super) fn add(&mut self, codebase: &Codebase, suite: &Suite<'_>, parts: &Parts<'_>) {
        let visible = codebase.classes().filter(|(module, _)| suite.sees(*module));
        let selected = visible.filter_map(|(module, class)| {
            let key = (module.map(Name::from), class.name.as_str().into());
            Some((key, parts.get(class.name.as_str())?.clone()))
        });
        self.join(Region(selected.collect()));
    }

    /// Returns the parts of the classes that `suite` can load.
    pub(super) fn get_parts(&self, suite: &Suite<'_>) -> Parts<'_> {
        let visible = self.0.iter().filter(|((module, _), _)| suite.sees(module.as_deref()));
        visible.map(|((_, class), part)| (&**class, part.clone())).collect()
    }

    pub(super) fn has_module(&self, layout: &Layout) -> bool {
        self.0.keys().any(|(module, _)| module.as_deref() == layout.name.as_deref())
    }

    pub(super) fn join(&mut self, other: Region) {
        for (class, part) in other.0 {
            match self.0.entry(class) {
                Entry::Vacant(place) => drop(place.insert(part)),
                Entry::Occupied(place) => match (place.into_mut(), part) {
                    (Part::Methods(known), Part::Methods(more)) => known.extend(more),
                    (known, _) => *known = Part::Whole,
                },
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn touches(&self, layout: &Layout, class: &ClassFile) -> bool {
        self.0.contains_key(&key(layout, class))
    }

    pub fn holds(&self, mutant: &Mutant) -> bool {
        let part = self.0.get(&(mutant.module.clone(), mutant.class.clone()));
        part.is_some_and(|part| part.contains(&mutant.method, &mutant.descriptor))
    }
}

fn key(layout: &Layout, class: &ClassFile) -> (Option<Name>, Name) {
    (layout.name.as_deref().map(Name::from), class.name.as_str().into())
}
