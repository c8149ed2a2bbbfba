//! Hashes of what a class or a method is, whichever way it was laid out.
//! They leave out line numbers, frames and the order of the constant pool.

use std::hash::{Hash, Hasher};

use cafebabe::attributes::{AttributeData, AttributeInfo};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::class::{Class, Code, Method};
use super::error::{Result, invalid};
use super::insn::{Constant, Insn, Name};

pub struct Digests {
    /// All that a running program can notice.
    pub whole: u64,
    /// What it can notice without running the class or reflecting on its members.
    pub header: u64,
    /// The annotations of the class and its fields, with their values.
    pub annotations: u64,
    /// For each of `Class::methods`: its declaration and code, with any number in the names of the lambdas that it makes.
    pub methods: Vec<u64>,
}

impl Class {
    pub fn digests(&self) -> Result<Digests> {
        let bytes = self.pool.bytes_for_cafebabe();
        let mut options = cafebabe::ParseOptions::default();
        let parsed = cafebabe::parse_class_with_options(&bytes, options.parse_bytecode(false))
            .map_err(|error| invalid(error.to_string()))?;
        let bootstraps = parsed.attributes.iter().flat_map(|attribute| match &attribute.data {
            AttributeData::BootstrapMethods(entries) => &entries[..],
            _ => &[],
        });
        let bootstraps: Vec<_> =
            bootstraps.map(|entry| without_lambda_numbers(&format!("{entry:?}"))).collect();
        let method = |(method, info): (&Method, &cafebabe::MethodInfo)| {
            let code = method.code.as_ref().map(|code| self.code_digest(code, &bootstraps));
            hash((&method.descriptor, method.access, declared(&info.attributes), code))
        };
        let methods: Vec<_> = self.methods.iter().zip(&parsed.methods).map(method).collect();
        let header = hash((&self.name, &self.super_name, &self.interfaces, self.access, self.nested_access));
        let fields = self.fields.iter().zip(&parsed.fields);
        let fields =
            fields.map(|(it, info)| (&it.name, &it.descriptor, it.access, declared(&info.attributes)));
        // Frameworks and the JVM's own messages use the names of locals.
        let locals = self.bodies().flat_map(|(_, _, code)| &code.variables).map(|it| &it.name);
        let names: Vec<_> = self.methods.iter().map(|it| &it.name).chain(locals).collect();
        let members = (fields.collect::<Vec<_>>(), &methods, names);
        let attributes = parsed.attributes.iter().chain(parsed.fields.iter().flat_map(|it| &it.attributes));
        let annotations =
            attributes.filter(|it| matches!(it.data, AttributeData::RuntimeVisibleAnnotations(_)));
        Ok(Digests {
            annotations: hash(annotations.map(|it| format!("{:?}", it.data)).collect::<Vec<_>>()),
            whole: hash((header, self.version, declared(&parsed.attributes), members)),
            header,
            methods,
        })
    }

    /// The classes that its constant pool names, alone or in descriptors, among other words.
    pub fn mentions(&self) -> impl Iterator<Item = Name> {
        let in_descriptors = |text: &Name| {
            let starts = text.split_inclusive([';', '<']).filter_map(|part| part.split_once('L'));
            starts.map(|(_, name)| Name::from(name.trim_end_matches([';', '<']))).collect::<Vec<_>>()
        };
        self.pool.texts().flat_map(move |text| in_descriptors(&text).into_iter().chain([text]))
    }

    fn code_digest(&self, code: &Code, bootstraps: &[u64]) -> u64 {
        let mut hasher = Xxh3Default::new();
        for insn in &code.insns {
            match insn {
                Insn::Dynamic(site) => self.pool.hash_entry(site.index, bootstraps, &mut hasher),
                Insn::Push(Constant::Pooled { index, .. }) => {
                    self.pool.hash_entry(*index, bootstraps, &mut hasher)
                }
                other => other.hash(&mut hasher),
            }
        }
        code.handlers.iter().for_each(|it| (&it.range, it.target, &it.catches).hash(&mut hasher));
        hasher.finish()
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// cafebabe has put the constants in place of their indices, so its description of an attribute has none.
fn declared(attributes: &[AttributeInfo]) -> Vec<u64> {
    let counts = |attribute: &&AttributeInfo| {
        use AttributeData::{Code, Other, SourceDebugExtension};
        !matches!(attribute.data, Code(_) | SourceDebugExtension(_) | Other(_))
    };
    attributes.iter().filter(counts).map(|it| xxh3_64(format!("{:?}", it.data).as_bytes())).collect()
}

/// Compilers number lambdas through the whole class: `lambda$total$3`, or in Kotlin `total$lambda$3`.
fn without_lambda_numbers(text: &str) -> u64 {
    let is_lambda = |name: &str| name.starts_with("lambda$") || name.contains("$lambda");
    let stem =
        |word| if is_lambda(word) { str::trim_end_matches(word, |c: char| c.is_ascii_digit()) } else { word };
    hash(text.split('"').map(stem).collect::<Vec<_>>())
}
