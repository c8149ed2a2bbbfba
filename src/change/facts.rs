//! What each class can lead to, as its bytes tell: the classes that it names, the state that it uses,
//! and whether it can get at classes that it does not name.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::method_summary::MethodSummary;
use crate::bytecode::{Access, Class, ClassFile, Member, Name};
use crate::project::{Codebase, Effects, is_jdk, starts_with_any};

/// Libraries that run only the classes that they are handed. Any other may look for classes, as Spring does.
const PASSIVE: &str = "junit/ org/junit/ org/opentest4j/ org/apiguardian/ org/testng/ org/hamcrest/ org/assertj/ \
    com/google/common/ org/mockito/ org/easymock/ io/mockk/ kotlin/ org/jetbrains/annotations/ org/jspecify/ \
    javax/annotation/ lombok/ org/slf4j/ org/apache/log4j/ org/apache/logging/ org/apache/commons/logging/ \
    org/apache/commons/lang3/ org/apache/commons/io/ org/apache/commons/collections4/";
/// The parts of those libraries and of the JDK that find classes by name.
const SEEKERS: &str = "java/util/ServiceLoader java/beans/ java/rmi/ javax/management/ javax/naming/ javax/script/ \
    javax/tools/ org/junit/platform/ org/testng/TestNG com/google/common/reflect/ \
    org/apache/commons/lang3/ClassUtils org/apache/commons/lang3/SerializationUtils";
/// Methods that do so, in whichever class that is not the project's.
const SEEKING_METHODS: &str =
    "loadClass findClass defineClass defineHiddenClass readObject readUnshared getBundle";

#[derive(Default)]
pub struct Facts {
    /// The project's classes that it names in any way, in strings too.
    pub named: Vec<Name>,
    /// It may get at any class.
    pub is_open: bool,
    /// Of its methods, and of the annotations of a test.
    pub effects: Effects,
    pub methods: Vec<MethodSummary>,
    pub static_fields: Vec<FieldSummary>,
    pub instance_fields: Vec<FieldSummary>,
    /// The superclass comes first.
    pub supertypes: Vec<Name>,
    pub is_interface: bool,
}

pub struct FieldSummary {
    pub name: Name,
    pub descriptor: Name,
    pub is_final: bool,
}

/// The facts of a project's classes, each read when it is first needed.
pub struct Dossier<'a> {
    pub project: Project<'a>,
    /// By origin and name.
    known: HashMap<(Arc<Path>, &'a str), Arc<Facts>>,
}

/// The internal names of all classes and tests.
pub struct Project<'a>(pub HashSet<&'a str>);

impl<'a> Dossier<'a> {
    pub fn new(codebase: &'a Codebase) -> Dossier<'a> {
        Dossier { project: Project(codebase.names().collect()), known: HashMap::new() }
    }

    /// Each class comes with whether it is test code.
    pub fn facts(&mut self, files: &[(&'a ClassFile, bool)]) -> Vec<Arc<Facts>> {
        let key = |file: &'a ClassFile| (file.origin.clone(), file.name.as_str());
        let read = |&(file, is_test): &(&'a ClassFile, bool)| {
            let facts = file.parse().map(|class| self.project.facts(&class, is_test));
            let unreadable = || Facts { is_open: true, effects: Effects::all(), ..Facts::default() };
            (key(file), Arc::new(facts.unwrap_or_else(|_| unreadable())))
        };
        let news: Vec<_> =
            files.par_iter().filter(|it| !self.known.contains_key(&key(it.0))).map(read).collect();
        self.known.extend(news);
        files.iter().map(|it| self.known[&key(it.0)].clone()).collect()
    }
}

impl Project<'_> {
    /// Whether a class is of a library that may call or look for the project's classes on its own.
    pub fn is_active_library(&self, class: &str) -> bool {
        !self.0.contains(class) && (is_seeker(class) || !is_jdk(class) && !starts_with_any(class, PASSIVE))
    }

    /// Returns the effects of using a member, which are empty if the project declares `class_name`.
    pub fn get_effects(&self, class_name: &str, member_name: &str) -> Effects {
        if self.0.contains(class_name) {
            Effects::empty()
        } else {
            Effects::of_member(class_name, member_name)
        }
    }

    /// Whether a method finds classes by their names.
    pub fn seeks(&self, method: &Member) -> bool {
        let is_named = method.is("java/lang/Class", "forName") || is_seeking_method(&method.name);
        is_named && !self.0.contains(&*method.owner) || is_seeker(&method.owner)
    }

    /// The project's classes that a text names with dots.
    pub fn named_in(&self, text: &str) -> impl Iterator<Item = Name> {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"._$".contains(c));
        words.map(|word| word.replace('.', "/")).filter(|name| self.0.contains(&**name)).map(Name::from)
    }

    fn facts(&self, class: &Class, is_test: bool) -> Facts {
        let mut facts = Facts::default();
        for text in class.mentions() {
            match self.0.contains(&*text) {
                true => facts.named.push(text),
                false => facts.named.extend(self.named_in(&text)),
            }
        }
        // An annotation runs nothing by itself, but on a test it sets a framework to work.
        let annotations = || class.visible_annotations().filter(|_| is_test);
        facts.methods = class.methods.iter().map(|method| MethodSummary::new(class, method, self)).collect();
        facts.is_open = class.linked().chain(annotations()).any(|name| self.is_active_library(&name))
            || facts.methods.iter().any(|method| method.finds_classes);
        let of_annotations = annotations().map(|name| self.get_effects(&name, ""));
        facts.effects = facts.methods.iter().map(MethodSummary::get_effects).chain(of_annotations).collect();
        // A compiler's own static fields hold only what any run would compute.
        for field in class
            .fields
            .iter()
            .filter(|it| !it.access.has(Access::STATIC) || !it.access.has(Access::SYNTHETIC))
        {
            let fields = if field.access.has(Access::STATIC) {
                &mut facts.static_fields
            } else {
                &mut facts.instance_fields
            };
            let (name, descriptor) = (field.name.clone(), field.descriptor.clone());
            fields.push(FieldSummary { name, descriptor, is_final: field.access.has(Access::FINAL) });
        }
        facts.is_interface = class.access.has(Access::INTERFACE);
        facts.supertypes = class.super_name.iter().chain(&class.interfaces).cloned().collect();
        facts
    }
}

pub fn is_seeking_method(name: &str) -> bool {
    SEEKING_METHODS.split(' ').any(|it| it == name)
}

fn is_seeker(class: &str) -> bool {
    starts_with_any(class, SEEKERS)
}
