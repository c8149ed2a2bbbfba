//! The classes that one module's tests can load, and which of them each can lead to.
//! A class leads to all that it names, and one that finds classes by name or scans for them leads to all main code.

use std::collections::HashMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::facts::{Dossier, Facts, Project};
use super::method_summary::MethodSummary;
use crate::bytecode::{ClassFile, Member};
use crate::project::Suite;

/// An index among the suite's tests and then its classes.
pub type Node = usize;

/// A class, and an index among its methods.
pub type MethodId = (Node, usize);

pub struct Graph<'a> {
    pub project: &'a Project<'a>,
    /// Each with whether it is test code.
    files: Vec<(&'a ClassFile, bool)>,
    facts: Vec<Arc<Facts>>,
    nodes: HashMap<&'a str, Node>,
    edges: Vec<Vec<Node>>,
    /// The direct subtypes of each class.
    subtypes: Vec<Vec<Node>>,
}

impl<'a> Graph<'a> {
    pub fn new<'c: 'a>(suite: &Suite<'c>, dossier: &'a mut Dossier<'c>) -> Graph<'a> {
        let tests = suite.tests.iter().map(|&file| (file, true));
        let files: Vec<_> = tests.chain(suite.classes.iter().map(|&file| (file, false))).collect();
        let facts = dossier.facts(&files);
        let nodes: HashMap<_, _> =
            files.iter().enumerate().map(|(node, it)| (it.0.name.as_str(), node)).collect();
        let edges =
            facts.iter().map(|it| it.named.iter().filter_map(|name| nodes.get(&**name).copied()).collect());
        let mut subtypes = vec![Vec::new(); files.len()];
        for (node, class) in facts.iter().enumerate() {
            let parents = class.supertypes.iter().filter_map(|name| nodes.get(&**name));
            parents.for_each(|&parent| subtypes[parent].push(node));
        }
        Graph { project: &dossier.project, edges: edges.collect(), subtypes, files, facts, nodes }
    }

    pub fn all(&self) -> std::ops::Range<Node> {
        0..self.files.len()
    }

    /// By its internal name.
    pub fn node(&self, class: &str) -> Option<Node> {
        self.nodes.get(class).copied()
    }

    pub fn file(&self, node: Node) -> &'a ClassFile {
        self.files[node].0
    }

    pub fn is_test(&self, node: Node) -> bool {
        self.files[node].1
    }

    pub fn facts(&self, node: Node) -> &Facts {
        &self.facts[node]
    }

    pub fn is_extended(&self, node: Node) -> bool {
        !self.subtypes[node].is_empty()
    }

    /// The classes that `node` names.
    pub fn get_referenced(&self, node: Node) -> &[Node] {
        &self.edges[node]
    }

    pub fn get_method(&self, (node, index): MethodId) -> &MethodSummary {
        &self.facts[node].methods[index]
    }

    pub fn list_methods(&self, node: Node) -> impl Iterator<Item = MethodId> + use<> {
        (0..self.facts[node].methods.len()).map(move |index| (node, index))
    }

    /// Lists `node`, and then its direct and indirect supertypes in the project.
    pub fn list_supertypes(&self, node: Node) -> Vec<Node> {
        list_transitively(node, |node| self.facts[node].supertypes.iter().filter_map(|name| self.node(name)))
    }

    /// Lists `node`, and then its direct and indirect subtypes.
    pub fn list_subtypes(&self, node: Node) -> Vec<Node> {
        list_transitively(node, |node| self.subtypes[node].iter().copied())
    }

    /// Returns the methods that `call` may dispatch to.
    pub fn resolve_call(&self, call: &Member) -> Vec<MethodId> {
        let Some(owner) = self.node(&call.owner) else { return Vec::new() };
        let find_in = |node: Node| {
            let is_match = |it: &MethodSummary| it.name == call.name && it.descriptor == call.descriptor;
            Some((node, self.facts[node].methods.iter().position(is_match)?))
        };
        let receivers = if call.name.starts_with('<') { vec![owner] } else { self.list_subtypes(owner) };
        let targets =
            receivers.into_iter().map(|node| self.list_supertypes(node).into_iter().find_map(find_in));
        targets.flatten().collect()
    }

    /// Returns the class that declares `field`.
    pub fn resolve_field(&self, field: &Member) -> Option<Node> {
        let declares = |&node: &Node| {
            let Facts { static_fields, instance_fields, .. } = self.facts(node);
            static_fields.iter().chain(instance_fields).any(|it| it.name == field.name)
        };
        self.list_supertypes(self.node(&field.owner)?).into_iter().find(declares)
    }

    pub fn has(&self, nodes: &FixedBitSet, class: &str) -> bool {
        self.node(class).is_some_and(|node| nodes.contains(node))
    }

    /// These classes, and all whose code may run when theirs does.
    pub fn reach(&self, starts: impl Iterator<Item = Node>) -> FixedBitSet {
        let mut reached = self.walk(starts, |_| true);
        if reached.ones().any(|node| self.facts[node].is_open) {
            reached.extend(self.all().filter(|&node| !self.is_test(node)));
        }
        reached
    }

    /// These classes of test code, and those that name one of them, be it through others.
    pub fn tests_using(&self, classes: &[&str]) -> Vec<Node> {
        let uses = |&test: &Node| {
            let used = self.walk([test].into_iter(), |node| self.is_test(node));
            classes.iter().any(|class| self.has(&used, class))
        };
        self.all().filter(|&node| self.is_test(node)).filter(uses).collect()
    }

    fn walk(&self, starts: impl Iterator<Item = Node>, may_enter: impl Fn(Node) -> bool) -> FixedBitSet {
        let mut seen = FixedBitSet::with_capacity(self.files.len());
        let mut pending: Vec<_> = starts.collect();
        while let Some(node) = pending.pop() {
            if may_enter(node) && !seen.put(node) {
                pending.extend(&self.edges[node]);
            }
        }
        seen
    }
}

/// Lists `start` and all nodes that repeated calls of `get_next` lead to, breadth first.
fn list_transitively<I: Iterator<Item = Node>>(start: Node, get_next: impl Fn(Node) -> I) -> Vec<Node> {
    let (mut nodes, mut index) = (vec![start], 0);
    while let Some(&node) = nodes.get(index) {
        for next in get_next(node) {
            if !nodes.contains(&next) {
                nodes.push(next);
            }
        }
        index += 1;
    }
    nodes
}
