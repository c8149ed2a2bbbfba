//! Computes the methods that some code may run, without running it:
//! a method counts if its class has been referenced and its name has been called.

use std::collections::{BTreeSet, HashSet};

use super::graph::{Graph, MethodId, Node};
use super::method_summary::MethodSummary;
use crate::bytecode::Access;

/// The JDK and the test frameworks call these on any object that they get.
const OBJECT_METHODS: [&str; 5] = ["equals", "hashCode", "toString", "clone", "finalize"];
const CALLBACK_FREE_SUPERTYPES: [&str; 4] =
    ["java/lang/Object", "java/lang/Enum", "java/lang/Record", "java/io/Serializable"];

pub struct Reachability<'a> {
    graph: &'a Graph<'a>,
    pub classes: BTreeSet<Node>,
    pub methods: HashSet<MethodId>,
    pub called_names: HashSet<&'a str>,
    /// Reflection or a library may call any method of `classes`.
    pub calls_any: bool,
    /// Reflection may access any static field of `classes`.
    pub accesses_any_field: bool,
    /// The code loads classes by name, so it may run more than `methods`.
    pub finds_classes: bool,
    /// The code may get objects that it did not create, so a call may dispatch to any subtype.
    pub includes_subtypes: bool,
    /// The internal name of a test class in which, unlike in other test code, only the called methods count.
    pub partial_test: Option<&'a str>,
}

impl<'a> Reachability<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Reachability<'a> {
        Reachability {
            graph,
            classes: BTreeSet::new(),
            methods: HashSet::new(),
            called_names: HashSet::new(),
            calls_any: false,
            accesses_any_field: false,
            finds_classes: false,
            includes_subtypes: false,
            partial_test: None,
        }
    }

    pub fn of_test(graph: &'a Graph<'a>, test: Node) -> Reachability<'a> {
        let mut reachability = Reachability::new(graph);
        reachability.add_class(test);
        reachability.complete()
    }

    pub fn add_class(&mut self, node: Node) {
        let (graph, mut pending) = (self.graph, vec![node]);
        while let Some(node) = pending.pop() {
            if !self.classes.insert(node) {
                continue;
            }
            pending.extend(graph.list_supertypes(node));
            // Frameworks instantiate the classes that test code names in annotations and field types.
            if self.is_whole_test_code(node) {
                self.finds_classes |= graph.facts(node).is_open;
                pending.extend(graph.get_referenced(node));
            }
        }
    }

    pub fn add_method(&mut self, id: MethodId) {
        let (graph, method) = (self.graph, self.graph.get_method(id));
        self.methods.insert(id);
        self.finds_classes |= method.finds_classes;
        self.calls_any |= method.calls_any;
        self.accesses_any_field |= method.accesses_any_field;
        self.called_names.extend(method.calls.iter().map(|call| &*call.name));
        let owners = method.calls.iter().chain(method.fields.iter().map(|it| &it.field)).map(|it| &it.owner);
        for node in owners.chain(&method.types).filter_map(|name| graph.node(name)) {
            self.add_class(node);
        }
        if self.includes_subtypes {
            let targets = method.calls.iter().flat_map(|call| graph.resolve_call(call));
            targets.filter(|(node, _)| !graph.is_test(*node)).for_each(|(node, _)| self.add_class(node));
        }
    }

    /// Adds methods until no further one is reachable.
    pub fn complete(mut self) -> Reachability<'a> {
        loop {
            let reachable: Vec<_> =
                self.classes.iter().flat_map(|&node| self.list_new_methods(node)).collect();
            if reachable.is_empty() {
                return self;
            }
            reachable.into_iter().for_each(|id| self.add_method(id));
        }
    }

    /// Adds all code under test if `finds_classes` is set.
    pub fn include_dynamic_loading(mut self) -> Reachability<'a> {
        let graph = self.graph;
        for node in graph.all().filter(|&node| self.finds_classes && !graph.is_test(node)) {
            self.classes.insert(node);
            self.methods.extend(graph.list_methods(node));
        }
        self
    }

    fn list_new_methods(&self, node: Node) -> Vec<MethodId> {
        let (is_whole, has_callbacks) =
            (self.calls_any || self.is_whole_test_code(node), self.has_external_supertype(node));
        let is_reachable = |MethodSummary { name, access, .. }: &MethodSummary| {
            let is_overridable = access.has(Access::PUBLIC) || access.has(Access::PROTECTED);
            is_whole
                || has_callbacks && is_overridable && !access.has(Access::STATIC)
                || name.starts_with('<')
                || OBJECT_METHODS.contains(&&**name)
                || self.called_names.contains(&**name)
        };
        let unvisited = self.graph.list_methods(node).filter(|id| !self.methods.contains(id));
        unvisited.filter(|&id| is_reachable(self.graph.get_method(id))).collect()
    }

    /// Whether it is test code of which a framework may call any method.
    fn is_whole_test_code(&self, node: Node) -> bool {
        self.graph.is_test(node)
            && Some(get_outermost_class(&self.graph.file(node).name)) != self.partial_test
    }

    /// Whether code outside the project may call it through a type of its own, such as `Comparable`.
    fn has_external_supertype(&self, node: Node) -> bool {
        let mut names =
            self.graph.list_supertypes(node).into_iter().flat_map(|it| &self.graph.facts(it).supertypes);
        names.any(|name| self.graph.node(name).is_none() && !CALLBACK_FREE_SUPERTYPES.contains(&&**name))
    }
}

/// Takes and returns an internal name.
pub fn get_outermost_class(class_name: &str) -> &str {
    class_name.split('$').next().unwrap_or(class_name)
}

/// Returns the name by which source code refers to the class with this internal name.
pub fn get_simple_name(class_name: &str) -> &str {
    class_name.rsplit(['/', '$']).next().unwrap_or(class_name)
}
