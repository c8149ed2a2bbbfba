//! The test classes that have to start for the verdicts on some mutants to be the whole suite's.
//! They are those that can reach a mutant, the later ones that can see what those leave, and the earlier ones that any of these may need.

use std::collections::HashSet;
use std::path::Path;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::facts::Dossier;
use super::graph::{Graph, Node};
use super::shared_state::{StateAccess, is_constant, select_dependent_tests};
use crate::bytecode::Name;
use crate::mutation::Mutant;
use crate::project::{Codebase, Effects, Module, files_in};

const SERVICES: &str = "META-INF/services/";
const SETTINGS_FILES: [&str; 5] = [".properties", ".xml", ".yaml", ".yml", ".json"];

/// Drops the other test classes from each module.
pub fn keep_needed_tests(modules: &mut [Module], codebase: &Codebase, mutants: &[Mutant]) {
    let mut dossier = Dossier::new(codebase);
    for suite in codebase.suites() {
        let Some(module) = modules.iter_mut().find(|it| it.name == suite.layout.name) else { continue };
        let seen = mutants.iter().filter(|it| it.equivalent.is_none() && suite.sees(it.module.as_deref()));
        let mutated: HashSet<_> =
            seen.flat_map(|it| it.patch.classes().into_iter().chain([&*it.class])).collect();
        let mut needed = match mutated.is_empty() {
            true => Vec::new(),
            false => select_needed(module, &Graph::new(&suite, &mut dossier), &mutated),
        }
        .into_iter();
        module.keep_tests(|_| needed.next().unwrap_or(false));
    }
}

/// Returns for each test class, in suite order, whether it has to start.
fn select_needed(module: &Module, graph: &Graph<'_>, mutated: &HashSet<&str>) -> Vec<bool> {
    let ambient: Vec<_> =
        named_in_settings(module, graph).iter().filter_map(|name| graph.node(name)).collect();
    let holds_state = |&node: &Node| !graph.facts(node).static_fields.iter().all(|it| is_constant(it, graph));
    let stateful: FixedBitSet = graph.all().filter(holds_state).collect();
    // One more bit stands for all state in the JDK and in libraries, which any code may read.
    let external_state = graph.all().end;
    let analyze_test = |test: &String| {
        let reached =
            graph.reach(graph.node(&test.replace('.', "/")).into_iter().chain(ambient.iter().copied()));
        let effects: Effects = reached.ones().map(|node| graph.facts(node).effects).collect();
        let mut access = StateAccess { reads: &reached & &stateful, writes: &reached & &stateful };
        access.reads.grow_and_insert(external_state);
        access
            .writes
            .extend(effects.intersects(Effects::WRITES | Effects::WRITES_DEFAULTS).then_some(external_state));
        (access, mutated.iter().any(|class| graph.has(&reached, class)))
    };
    let (accesses, reaches_mutant): (Vec<_>, _) = module.test_candidates.par_iter().map(analyze_test).unzip();
    select_dependent_tests(&accesses, reaches_mutant)
}

/// The classes that the JDK, a test framework or a logger may load for any test.
fn named_in_settings(module: &Module, graph: &Graph<'_>) -> Vec<Name> {
    // Only code that seeks classes can load a service of the project's own.
    let is_settings = |path: &str| match path.strip_prefix(SERVICES) {
        Some(service) => graph.node(&service.replace('.', "/")).is_none(),
        None => {
            path.starts_with("mockito-extensions/")
                || !path.contains('/') && SETTINGS_FILES.iter().any(|it| path.ends_with(it))
        }
    };
    // Resource folders may be given as libraries.
    let folders = module.libraries.iter().filter(|it| it.is_dir());
    let read = |root: &Path| files_in(root, is_settings).unwrap_or_default();
    let files = module.roots.iter().chain(folders).flat_map(|root| read(root));
    let texts = files.map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned());
    texts
        .chain(module.jvm_args.clone())
        .flat_map(|text| Vec::from_iter(graph.project.named_in(&text)))
        .collect()
}
