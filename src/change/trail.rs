//! The old version of test code that was edited or removed. It cannot be run any more,
//! so the names in it stand for the classes and methods that it used.

use std::collections::HashSet;

use super::facts::is_seeking_method;
use super::graph::{Graph, Node};
use super::method_summary::{FIELD_LOOKUPS, REFLECTIVE_CALLS};
use super::reachability::{Reachability, get_outermost_class, get_simple_name};
use super::source::{Declaration, Source, words};
use crate::bytecode::Class;
use crate::project::Effects;

pub struct Trail {
    pub words: HashSet<String>,
    /// Classes, their members, or packages.
    imports: Vec<String>,
    /// The internal name of its own outermost class.
    pub home: String,
    /// The internal names of classes that it may use, each with the name of a member.
    member_uses: HashSet<(String, String)>,
    /// Kotlin calls accessors and operators without their names, and a file's functions without their class.
    spells_out_calls: bool,
}

impl Trail {
    /// Of the declarations in `old` that count. `home` is the internal name of its class.
    pub fn of_source(home: String, old: &Source, declarations: &[&Declaration<'_>], is_java: bool) -> Trail {
        let own_words = declarations.iter().flat_map(|it| it.words());
        let mut words: HashSet<_> = own_words.map(str::to_owned).collect();
        let mut imports = old.imports.clone();
        let mut member_uses = HashSet::new();
        for name in declarations.iter().flat_map(|it| list_dotted_names(&it.tokens)) {
            let Some(class_index) = name.iter().position(|it| it.starts_with(char::is_uppercase)) else {
                continue;
            };
            let member = name.get(class_index + 1).copied().unwrap_or("<init>");
            let classes = match name[0] {
                "java" | "javax" | "org" | "com" | "net" | "io" => {
                    imports.push(name[..=class_index].join("/"));
                    imports.last().cloned().into_iter().collect()
                }
                _ if class_index == 0 => resolve_simple_name(name[0], &old.imports),
                _ => Vec::new(),
            };
            member_uses.extend(classes.iter().map(|class| (class.clone(), member.to_owned())));
            // A class with state may have any of the other words called on one of its instances.
            for class in classes.iter().filter(|class| !class.starts_with("java/lang/")) {
                member_uses.extend(words.iter().map(|word| (class.clone(), word.clone())));
            }
        }
        // A static import, or a function of Kotlin.
        for (owner, member) in old.imports.iter().filter_map(|it| it.rsplit_once('/')) {
            let is_class = get_simple_name(owner).starts_with(char::is_uppercase);
            let used = words.iter().filter(|word| *word == member || member == "*" && is_class);
            let used = used.filter(|word| is_class || !word.starts_with(char::is_uppercase));
            member_uses.extend(used.map(|word| (owner.to_owned(), word.clone())));
        }
        words.extend(old.imports.iter().flat_map(|it| it.split('/')).map(str::to_owned));
        Trail { words, imports, home, member_uses, spells_out_calls: is_java }
    }

    pub fn of_class(class: &Class) -> Trail {
        let members =
            class.bodies().flat_map(|(_, _, code)| &code.insns).flat_map(|it| class.members_named_by(it));
        let annotations = class.visible_annotations().map(|name| (name.to_string(), String::new()));
        Trail {
            words: class
                .mentions()
                .flat_map(|text| Vec::from_iter(words(&text).map(str::to_owned)))
                .collect(),
            imports: class.linked().chain(class.visible_annotations()).map(|it| it.to_string()).collect(),
            home: get_outermost_class(&class.name).to_owned(),
            member_uses: members
                .map(|it| (it.owner.to_string(), it.name.to_string()))
                .chain(annotations)
                .collect(),
            spells_out_calls: true,
        }
    }

    /// Returns what it may have run in today's classes.
    pub fn follow<'a>(&'a self, graph: &'a Graph<'a>) -> Reachability<'a> {
        let has = |word: &str| self.words.contains(word);
        let packages = list_project_packages(graph);
        let is_active_library = |import: &String| {
            !is_in_project(import, &packages, graph) && graph.project.is_active_library(import)
        };
        let mut reachability = Reachability::new(graph);
        reachability.partial_test = Some(&self.home);
        reachability.called_names = self.words.iter().map(String::as_str).collect();
        reachability.calls_any = !self.spells_out_calls || REFLECTIVE_CALLS.into_iter().any(has);
        reachability.accesses_any_field = FIELD_LOOKUPS.into_iter().any(has);
        reachability.finds_classes = has("forName")
            || self.words.iter().any(|word| is_seeking_method(word))
            || self.imports.iter().any(is_active_library);
        let is_named = |&node: &Node| {
            let name = get_simple_name(&graph.file(node).name);
            has(name) && !name.starts_with(|c: char| c.is_ascii_digit())
                || name.ends_with("Kt") && graph.facts(node).methods.iter().any(|it| has(&it.name))
        };
        graph.all().filter(is_named).for_each(|node| reachability.add_class(node));
        reachability.complete().include_dynamic_loading()
    }

    /// Returns the effects of its own calls into the JDK and libraries.
    pub fn get_effects(&self, graph: &Graph<'_>) -> Effects {
        let packages = list_project_packages(graph);
        let external = self.member_uses.iter().filter(|(class, _)| !is_in_project(class, &packages, graph));
        let reads_resource = self.words.iter().any(|word| word.starts_with("getResource"));
        let effects = external.map(|(class, member)| Effects::of_member(class, member));
        effects.chain(reads_resource.then_some(Effects::READS_FILES)).collect()
    }
}

/// Splits `tokens` into sequences of words that are joined by dots.
fn list_dotted_names<'a>(tokens: &[&'a str]) -> Vec<Vec<&'a str>> {
    let chains = tokens.chunk_by(|one, other| (*one == ".") != (*other == "."));
    let is_word = |token: &&str| token.starts_with(char::is_alphabetic);
    chains.map(|chain| chain.iter().copied().filter(is_word).collect()).collect()
}

/// Returns the internal names that `simple_name` may stand for.
fn resolve_simple_name(simple_name: &str, imports: &[String]) -> Vec<String> {
    if let Some(import) = imports.iter().find(|it| get_simple_name(it) == simple_name) {
        return vec![import.clone()];
    }
    let packages = imports.iter().filter_map(|it| it.strip_suffix("/*")).chain(["java/lang"]);
    packages.map(|package| format!("{package}/{simple_name}")).collect()
}

fn get_package(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(package, _)| package)
}

fn list_project_packages<'a>(graph: &Graph<'a>) -> HashSet<&'a str> {
    graph.project.0.iter().map(|class| get_package(class)).collect()
}

/// Whether `name` is in a package or a class of the project. It may be that of a deleted class.
fn is_in_project(name: &str, packages: &HashSet<&str>, graph: &Graph<'_>) -> bool {
    packages.contains(get_package(name))
        || name.match_indices('/').any(|(end, _)| graph.project.0.contains(&name[..end]))
}
