//! Finds the unchanged methods whose verdicts a change to the code under test is likely to alter:
//! the callers and callees of changed methods, the readers of the fields that they write, and all that removed calls reached.

use std::collections::{HashMap, HashSet};

use super::graph::{Graph, MethodId, Node};
use super::reachability::{Reachability, get_simple_name};
use super::region::{Parts, collect_parts};
use crate::bytecode::Access;

/// Follows a name in old code if the same name means something else today.
pub const CHANGED_NAME_MARKER: char = '\'';

/// Calls and assignments that the old version of one class or file had, and the new one lacks.
pub struct RemovedCode {
    /// The simple names of the classes that the old version referred to.
    pub class_names: HashSet<String>,
    /// The names of methods and fields, and the simple names of instantiated classes.
    pub member_names: HashSet<String>,
}

struct CallGraph<'a> {
    graph: &'a Graph<'a>,
    callers: HashMap<MethodId, Vec<MethodId>>,
}

pub fn find_affected_code<'a>(
    graph: &'a Graph<'a>,
    edited: &Parts<'_>,
    removed: &[RemovedCode],
) -> Parts<'a> {
    let is_edited = |&id: &MethodId| {
        let method = graph.get_method(id);
        edited
            .get(&*graph.file(id.0).name)
            .is_some_and(|part| part.contains(&method.name, &method.descriptor))
    };
    let edited: HashSet<_> = list_main_methods(graph).filter(is_edited).collect();
    let call_graph = CallGraph::new(graph);
    let mut affected = call_graph.find_callees(&edited);
    affected.extend(call_graph.find_callers(&edited));
    affected.extend(edited.iter().flat_map(|&id| find_overridden(graph, id)));

    let writes = edited.iter().flat_map(|&id| &graph.get_method(id).fields).filter(|it| it.may_write);
    let mut written: HashSet<_> =
        writes.filter_map(|it| Some((graph.resolve_field(&it.field)?, &*it.field.name))).collect();
    for code in removed {
        let classes = code.find_classes(graph);
        written.extend(
            classes.iter().flat_map(|&node| code.member_names.iter().map(move |name| (node, &**name))),
        );
        affected.extend(code.find_reached(graph, &classes));
    }
    let reads_written_field = |&id: &MethodId| {
        let mut reads = graph.get_method(id).fields.iter().filter(|it| !it.is_assignment);
        reads.any(|it| {
            graph.resolve_field(&it.field).is_some_and(|node| written.contains(&(node, &*it.field.name)))
        })
    };
    affected.extend(list_main_methods(graph).filter(reads_written_field));
    collect_parts(graph, affected.into_iter().filter(|(node, _)| !graph.is_test(*node)))
}

impl<'a> CallGraph<'a> {
    fn new(graph: &'a Graph<'a>) -> CallGraph<'a> {
        let mut callers = HashMap::<_, Vec<_>>::new();
        let mut targets = HashMap::new();
        for caller in graph.all().flat_map(|node| graph.list_methods(node)) {
            for call in &graph.get_method(caller).calls {
                let callees = targets.entry(call).or_insert_with(|| graph.resolve_call(call));
                callees.iter().for_each(|&callee| callers.entry(callee).or_default().push(caller));
            }
        }
        CallGraph { graph, callers }
    }

    /// Returns `methods` and their direct callees. A callee that no other code calls is treated as part of its caller.
    fn find_callees(&self, methods: &HashSet<MethodId>) -> HashSet<MethodId> {
        let (mut found, mut expanded) = (methods.clone(), methods.clone());
        let mut pending = Vec::from_iter(methods.iter().copied());
        while let Some(id) = pending.pop() {
            let method = self.graph.get_method(id);
            let local_classes =
                method.types.iter().filter(|name| get_simple_name(name).starts_with(char::is_numeric));
            let local_methods = local_classes
                .flat_map(|name| self.graph.node(name))
                .flat_map(|it| self.graph.list_methods(it));
            for callee in
                method.calls.iter().flat_map(|call| self.graph.resolve_call(call)).chain(local_methods)
            {
                let mut callers = self.callers.get(&callee).into_iter().flatten();
                let is_exclusive = callers.all(|caller| *caller == callee || expanded.contains(caller));
                found.insert(callee);
                if (is_exclusive || self.is_synthetic(callee)) && expanded.insert(callee) {
                    pending.push(callee);
                }
            }
        }
        found
    }

    /// Returns the direct callers of `methods`, looking through bridges, accessors and lambdas.
    fn find_callers(&self, methods: &HashSet<MethodId>) -> HashSet<MethodId> {
        let mut found = HashSet::new();
        let mut pending = Vec::from_iter(methods.iter().copied());
        while let Some(id) = pending.pop() {
            let callers = self.callers.get(&id).into_iter().flatten().copied();
            pending.extend(callers.filter(|&caller| found.insert(caller) && self.is_synthetic(caller)));
        }
        found
    }

    fn is_synthetic(&self, id: MethodId) -> bool {
        self.graph.get_method(id).access.has(Access::SYNTHETIC)
    }
}

impl RemovedCode {
    /// Compares the names that the changed code used, once for each use. `None` if no use is gone.
    pub fn new(
        class_names: impl Iterator<Item = String>,
        old_uses: Vec<String>,
        mut new_uses: Vec<String>,
    ) -> Option<RemovedCode> {
        let mut is_kept = |name: &String| {
            new_uses.iter().position(|it| it == name).map(|index| new_uses.swap_remove(index)).is_some()
        };
        let removed: Vec<_> = old_uses.into_iter().filter(|name| !is_kept(name)).collect();
        let member_names: HashSet<_> =
            removed.iter().map(|name| name.trim_end_matches(CHANGED_NAME_MARKER).to_owned()).collect();
        (!member_names.is_empty()).then(|| RemovedCode { class_names: class_names.collect(), member_names })
    }

    /// Returns the classes that may declare its members.
    fn find_classes(&self, graph: &Graph<'_>) -> HashSet<Node> {
        let is_named = |&node: &Node| {
            let name = get_simple_name(&graph.file(node).name);
            self.class_names.contains(name) || name.ends_with("Kt")
        };
        let named = graph.all().filter(|&node| !graph.is_test(node)).filter(is_named);
        // Source code does not name the result types in a chain of calls.
        let referenced: HashSet<_> =
            named.flat_map(|node| graph.get_referenced(node).iter().copied().chain([node])).collect();
        let related =
            referenced.into_iter().flat_map(|it| [graph.list_supertypes(it), graph.list_subtypes(it)]);
        related.flatten().filter(|&node| !graph.is_test(node)).collect()
    }

    fn find_reached<'a>(&self, graph: &'a Graph<'a>, classes: &HashSet<Node>) -> HashSet<MethodId> {
        let mut reachability = Reachability::new(graph);
        reachability.includes_subtypes = true;
        for &node in classes {
            if self.member_names.contains(get_simple_name(&graph.file(node).name)) {
                reachability.add_class(node);
            }
            let called = graph
                .list_methods(node)
                .filter(|&id| self.member_names.contains(&*graph.get_method(id).name));
            called.for_each(|id| reachability.add_method(id));
        }
        reachability.complete().include_dynamic_loading().methods
    }
}

fn list_main_methods(graph: &Graph<'_>) -> impl Iterator<Item = MethodId> {
    graph.all().filter(|&node| !graph.is_test(node)).flat_map(|node| graph.list_methods(node))
}

/// A new override takes calls away from these.
fn find_overridden(graph: &Graph<'_>, id: MethodId) -> Vec<MethodId> {
    let method = graph.get_method(id);
    let is_overridden = |&other: &MethodId| {
        let other = graph.get_method(other);
        other.name == method.name && other.descriptor == method.descriptor && !method.name.starts_with('<')
    };
    graph
        .list_supertypes(id.0)
        .into_iter()
        .flat_map(|node| graph.list_methods(node))
        .filter(is_overridden)
        .collect()
}
