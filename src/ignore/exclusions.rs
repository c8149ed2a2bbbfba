//! Methods and classes that get no mutants, by name or by annotation,
//! with the lambdas and classes that are written inside them.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use globset::{Glob, GlobMatcher};
use rayon::prelude::*;

use crate::bytecode::{Access, Annotations, Class, ClassFile, Insn, Method, Name, Op};
use crate::failure::Failure;
use crate::mutation::Mutant;

#[derive(Default)]
pub struct Exclusions {
    methods: Vec<GlobMatcher>,
    annotations: Vec<GlobMatcher>,
}

/// What the globs have matched so far.
#[derive(Default)]
struct Excluded {
    /// Internal names. The classes nested in them count too.
    classes: HashSet<Name>,
    /// Class, name and descriptor.
    methods: HashSet<(Name, Name, Name)>,
}

impl Exclusions {
    pub fn new(methods: &[String], annotations: &[String]) -> Result<Exclusions> {
        let compile = |glob: &str| {
            let glob = Glob::new(glob).map_err(|error| Failure::Input(error.to_string()))?;
            Ok(glob.compile_matcher())
        };
        Ok(Exclusions {
            methods: methods.iter().map(|glob| compile(&glob.replace('#', "."))).collect::<Result<_>>()?,
            annotations: annotations
                .iter()
                .map(|glob| compile(glob.trim_start_matches('@')))
                .collect::<Result<_>>()?,
        })
    }

    /// Drops the mutants in such code.
    pub fn apply<'a>(&self, mutants: &mut Vec<Mutant>, classes: impl Iterator<Item = &'a ClassFile>) {
        if self.methods.is_empty() && self.annotations.is_empty() {
            return;
        }
        let mut excluded = Excluded::default();
        parse_classes(classes).iter().for_each(|class| excluded.visit(self, class));
        mutants.retain(|it| {
            let method = (it.class.clone(), it.method.clone(), it.descriptor.clone());
            !excluded.has_class(&it.class) && !excluded.methods.contains(&method)
        });
    }

    pub fn matches_any(&self, classes: &[Class]) -> bool {
        classes.iter().any(|class| {
            self.matches_annotations(&class.annotations)
                || class.methods.iter().any(|it| self.matches_method(class, it))
        })
    }

    fn matches_method(&self, class: &Class, method: &Method) -> bool {
        matches_name(&self.methods, &format!("{}.{}", class.name.replace('/', "."), method.name))
            || self.matches_annotations(&method.annotations)
    }

    fn matches_annotations(&self, annotations: &Annotations) -> bool {
        annotations.all().any(|name| matches_name(&self.annotations, &name.replace('/', ".")))
    }
}

/// Those that can be parsed.
pub fn parse_classes<'a>(files: impl Iterator<Item = &'a ClassFile>) -> Vec<Class> {
    Vec::from_iter(files).par_iter().filter_map(|file| file.parse().ok()).collect()
}

/// A glob may leave off any leading parts of a name: `toString`, `Cart.toString`, `shop.Cart.toString`.
fn matches_name(globs: &[GlobMatcher], name: &str) -> bool {
    let last = name.rfind('.').map_or(0, |dot| dot + 1);
    globs.iter().any(|glob| {
        // Else `get*` would take in every method of the package `getters`.
        let is_qualified = glob.glob().glob().contains('.');
        let starts = name.match_indices(['.', '$']).map(|(at, _)| at + 1).chain([0]);
        starts.filter(|&at| is_qualified || at >= last).any(|at| glob.is_match(&name[at..]))
    })
}

impl Excluded {
    fn visit(&mut self, exclusions: &Exclusions, class: &Class) {
        if exclusions.matches_annotations(&class.annotations) {
            self.classes.insert(class.name.clone());
        }
        let mut pending: Vec<_> =
            class.methods.iter().filter(|it| exclusions.matches_method(class, it)).collect();
        // Without debug data, javac lets equal lambdas of several methods share one body.
        let mut users: HashMap<_, usize> = HashMap::new();
        for lambda in class.methods.iter().flat_map(|method| lambdas(class, method)) {
            *users.entry(&lambda.name).or_default() += 1;
        }
        while let Some(method) = pending.pop() {
            if !self.methods.insert((class.name.clone(), method.name.clone(), method.descriptor.clone())) {
                continue;
            }
            self.classes.extend(local_classes(class, method).cloned());
            for lambda in lambdas(class, method) {
                let others = users.entry(&lambda.name).or_insert(1);
                *others -= 1;
                pending.extend((*others == 0).then_some(lambda));
            }
        }
    }

    fn has_class(&self, name: &str) -> bool {
        self.classes.contains(name)
            || name.match_indices('$').any(|(end, _)| self.classes.contains(&name[..end]))
    }
}

fn insns(method: &Method) -> impl Iterator<Item = &Insn> {
    method.code.iter().flat_map(|code| &code.insns)
}

/// The bodies of the lambdas that are written in a method. A method reference is none.
fn lambdas<'a>(class: &'a Class, method: &'a Method) -> impl Iterator<Item = &'a Method> {
    let sites =
        insns(method).filter_map(|insn| if let Insn::Dynamic(site) = insn { Some(site) } else { None });
    let bodies = sites
        .flat_map(|site| site.handles.iter())
        .filter_map(|handle| class.methods.iter().find(|body| handle.is(&class.name, &body.name)));
    bodies.filter(|body| body.access.has(Access::SYNTHETIC) || body.name.contains("$lambda"))
}

/// The anonymous and local classes that a method creates: `Outer$1`, `Outer$1Local`, or Kotlin's `Outer$run$1`.
fn local_classes<'a>(class: &'a Class, method: &'a Method) -> impl Iterator<Item = &'a Name> {
    let created = insns(method).filter_map(|insn| match insn {
        Insn::Type(Op::New, name) => Some(name),
        // Kotlin keeps one instance of a lambda that captures nothing.
        Insn::Field(Op::Getstatic, field) if &*field.name == "INSTANCE" => Some(&field.owner),
        _ => None,
    });
    created.filter(|name| {
        let own = name.strip_prefix(&*class.name).filter(|rest| rest.starts_with('$'));
        own.and_then(|rest| rest.rsplit('$').next())
            .is_some_and(|last| last.starts_with(|c: char| c.is_ascii_digit()))
    })
}
