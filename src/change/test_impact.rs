//! Finds the code whose verdicts a change to tests, helpers or resources can alter:
//! what the changed tests reach or reached, and what the tests that share state with them reach.

use std::collections::{BTreeSet, HashMap, HashSet};

use rayon::prelude::*;

use super::graph::{Graph, MethodId, Node};
use super::inputs::InputChange;
use super::reachability::{Reachability, get_outermost_class};
use super::region::{Part, Parts, collect_parts};
use super::shared_state::{StateAccess, is_constant, select_dependent_tests};
use super::trail::Trail;
use crate::project::Effects;

/// The bits of a `StateAccess`. Each further bit stands for one static field.
const EXTERNAL_STATE: usize = 0;
const JDK_DEFAULTS: usize = 1;
const FIRST_FIELD: usize = 2;

/// What has changed for one suite.
pub struct TestChanges<'a> {
    /// The internal names of the classes of test code that are new or differ.
    pub edited: Vec<&'a str>,
    pub trails: Vec<Trail>,
    pub inputs: InputChange,
}

#[derive(Default)]
pub struct TestImpact<'a> {
    /// The code that counts whatever today's tests reach.
    pub certain: Parts<'a>,
    /// The code that counts if `tests_to_measure` turn out to reach it.
    pub possible: Parts<'a>,
    /// Binary names.
    pub tests_to_measure: HashSet<String>,
}

/// One test class of today, or the old version of changed test code.
struct AnalyzedTest {
    access: StateAccess,
    is_changed: bool,
    /// The methods that count if it is selected. A class that has only gained tests has none, since it is measured.
    methods: Vec<MethodId>,
}

/// Numbers the static fields that are not constants.
struct StateIndex<'a> {
    graph: &'a Graph<'a>,
    bits: HashMap<(Node, &'a str), usize>,
}

impl TestChanges<'_> {
    pub fn is_empty(&self) -> bool {
        self.edited.is_empty() && self.trails.is_empty() && self.inputs == InputChange::None
    }

    pub fn find_impact<'a>(&self, graph: &'a Graph<'a>) -> TestImpact<'a> {
        let to_whole_part = |node| (graph.file(node).name.as_str(), Part::Whole);
        if self.inputs == InputChange::Configuration {
            return TestImpact { certain: graph.all().map(to_whole_part).collect(), ..TestImpact::default() };
        }
        let edited = graph.tests_using(&self.edited);
        let index = StateIndex::new(graph);
        let test_nodes = list_test_classes(graph);
        let current_tests = self.analyze_current_tests(&test_nodes, &edited, &index);
        let old_tests: Vec<_> = self.trails.par_iter().map(|trail| index.analyze_trail(trail)).collect();
        // Old code may have run at any position, so it goes both before and after today's tests.
        let tests: Vec<_> = old_tests.iter().chain(&current_tests).chain(&old_tests).collect();
        let accesses: Vec<_> = tests.iter().map(|test| test.access.clone()).collect();
        let is_selected =
            select_dependent_tests(&accesses, tests.iter().map(|test| test.is_changed).collect());

        let selected = tests.iter().zip(&is_selected).filter(|(_, is_selected)| **is_selected);
        let methods: HashSet<_> = selected.flat_map(|(test, _)| test.methods.iter().copied()).collect();
        let selected_nodes =
            test_nodes.iter().zip(&is_selected[old_tests.len()..]).filter(|it| *it.1).map(|it| it.0);
        TestImpact {
            certain: collect_parts(graph, methods),
            possible: graph.reach(edited.iter().copied()).ones().map(to_whole_part).collect(),
            tests_to_measure: selected_nodes
                .chain(&edited)
                .map(|&node| graph.file(node).binary_name())
                .collect(),
        }
    }

    fn analyze_current_tests(
        &self,
        nodes: &[Node],
        edited: &[Node],
        index: &StateIndex<'_>,
    ) -> Vec<AnalyzedTest> {
        let graph = index.graph;
        // A test that uses the old version of a helper or base class may have reached more than it does now.
        let homes: HashSet<_> = self.trails.iter().map(|trail| trail.home.as_str()).collect();
        let is_weakened = |test: Node, reachability: &Reachability<'_>| {
            let get_home = |node| get_outermost_class(&graph.file(node).name);
            reachability
                .classes
                .iter()
                .any(|&node| get_home(node) != get_home(test) && homes.contains(get_home(node)))
        };
        let analyze_test = |&node: &Node| {
            let direct = Reachability::of_test(graph, node);
            let direct_access = edited.contains(&node).then(|| index.get_addition_access(&direct));
            let is_weakened = is_weakened(node, &direct);
            let reachability = direct.include_dynamic_loading();
            let [main_effects, test_effects] = get_effects(graph, &reachability);
            let reads_resource = self.inputs == InputChange::Resource
                && (main_effects | test_effects).contains(Effects::READS_FILES);
            let is_changed = is_weakened || reads_resource;
            match direct_access {
                Some(access) if !is_changed => AnalyzedTest { access, is_changed: true, methods: Vec::new() },
                _ => {
                    // The defaults that an unchanged test sets by itself do not depend on any mutant.
                    let ignored = if is_changed { Effects::empty() } else { Effects::WRITES_DEFAULTS };
                    let access = index.get_access(&reachability, main_effects | (test_effects - ignored));
                    AnalyzedTest { access, is_changed, methods: reachability.methods.into_iter().collect() }
                }
            }
        };
        nodes.par_iter().map(analyze_test).collect()
    }
}

impl<'a> StateIndex<'a> {
    fn new(graph: &'a Graph<'a>) -> StateIndex<'a> {
        let fields =
            graph.all().flat_map(|node| graph.facts(node).static_fields.iter().map(move |it| (node, it)));
        let mutable = fields.filter(|(_, field)| !is_constant(field, graph));
        StateIndex {
            graph,
            bits: mutable.map(|(node, field)| (node, &*field.name)).zip(FIRST_FIELD..).collect(),
        }
    }

    fn analyze_trail(&self, trail: &Trail) -> AnalyzedTest {
        let reachability = trail.follow(self.graph);
        let effects = get_effects(self.graph, &reachability).into_iter().collect::<Effects>();
        let mut access = self.get_access(&reachability, effects | trail.get_effects(self.graph));
        let is_named =
            |(node, name): &(Node, &str)| reachability.classes.contains(node) && trail.words.contains(*name);
        for (_, &bit) in self.bits.iter().filter(|(field, _)| is_named(field)) {
            access.reads.grow_and_insert(bit);
            access.writes.grow_and_insert(bit);
        }
        AnalyzedTest { access, is_changed: true, methods: reachability.methods.into_iter().collect() }
    }

    /// For a class that has only gained tests, external state counts only where its own code evidently uses it.
    /// Otherwise each new test that calls a library would select all tests that call one.
    fn get_addition_access(&self, reachability: &Reachability<'_>) -> StateAccess {
        let is_evident = |effects: &Effects| {
            !effects.contains(Effects::UNCLASSIFIED) || effects.contains(Effects::CONFIGURES)
        };
        let test_methods = reachability.methods.iter().filter(|(node, _)| self.graph.is_test(*node));
        let effects = test_methods.flat_map(|&id| self.graph.get_method(id).call_effects.iter().copied());
        self.get_access(reachability, effects.filter(is_evident).collect())
    }

    fn get_access(&self, reachability: &Reachability<'_>, effects: Effects) -> StateAccess {
        let mut access = StateAccess::default();
        access.reads.extend(effects.contains(Effects::READS).then_some(EXTERNAL_STATE));
        access.reads.grow_and_insert(JDK_DEFAULTS);
        access.writes.extend(effects.contains(Effects::WRITES).then_some(EXTERNAL_STATE));
        access.writes.extend(effects.contains(Effects::WRITES_DEFAULTS).then_some(JDK_DEFAULTS));
        for &id in &reachability.methods {
            let method = self.graph.get_method(id);
            for usage in method.fields.iter().filter(|it| it.is_static) {
                let Some(owner) = self.graph.resolve_field(&usage.field) else { continue };
                let Some(&bit) = self.bits.get(&(owner, &*usage.field.name)) else { continue };
                // A class initializer runs before any test can see the fields of its class.
                if owner != id.0 || &*method.name != "<clinit>" {
                    access.reads.grow_and_insert(bit);
                    access.writes.extend(usage.may_write.then_some(bit));
                }
            }
        }
        let is_reflected =
            |node: &Node| reachability.accesses_any_field && reachability.classes.contains(node);
        for (_, &bit) in self.bits.iter().filter(|((node, _), _)| is_reflected(node)) {
            access.reads.grow_and_insert(bit);
            access.writes.grow_and_insert(bit);
        }
        access
    }
}

/// Lists the top-level classes of test code in suite order. Each stands for its nested classes too.
fn list_test_classes(graph: &Graph<'_>) -> Vec<Node> {
    let tests = graph.all().filter(|&node| graph.is_test(node) && !graph.file(node).name.contains('$'));
    let by_name: BTreeSet<_> = tests.map(|node| (graph.file(node).binary_name(), node)).collect();
    by_name.into_iter().map(|(_, node)| node).collect()
}

/// Returns the effects of the reachable code under test, and those of the reachable test code.
fn get_effects(graph: &Graph<'_>, reachability: &Reachability<'_>) -> [Effects; 2] {
    let main_methods = reachability.methods.iter().filter(|(node, _)| !graph.is_test(*node));
    let test_classes = reachability.classes.iter().filter(|&&node| graph.is_test(node));
    [
        main_methods.map(|&id| graph.get_method(id).get_effects()).collect(),
        test_classes.map(|&node| graph.facts(node).effects).collect(),
    ]
}
