//! A mutant as reports and listings show it:
//! where it is and what it changes, without its patch.

use serde::{Deserialize, Serialize};

use crate::ignore::Scope;
use crate::mutation::{Fingerprint, Identity, Mutant, Structure};
use crate::search::Lot;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MutantRecord {
    pub id: String,
    pub module: Option<String>,
    /// The binary name, with dots.
    pub class: String,
    pub method: String,
    pub descriptor: String,
    pub source_file: Option<String>,
    pub line: Option<u16>,
    /// Of the site, in the method's bytecode.
    pub offset: u16,
    pub operator: String,
    /// The names and aliases of all chosen operators that make it.
    #[serde(default)]
    pub codes: Vec<String>,
    pub description: String,
    /// For a higher-order mutant, the ids of its parts. The place and the operator are the first one's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    /// The argument, if it is proved that no test can tell it from the original.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub equivalent: Option<String>,
    /// A later run knows it by this. Reports keep it only where the mutant may be undetected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
    /// Likewise, and independent of the names of variables.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub structure: Option<Structure>,
}

impl MutantRecord {
    pub fn of(mutant: &Mutant) -> MutantRecord {
        MutantRecord {
            id: mutant.id.to_string(),
            module: mutant.module.as_deref().map(str::to_owned),
            class: mutant.binary_name(),
            method: mutant.method.to_string(),
            descriptor: mutant.descriptor.to_string(),
            source_file: mutant.source_file.as_deref().map(str::to_owned),
            line: mutant.line,
            offset: mutant.offset,
            operator: mutant.operator.name.to_owned(),
            codes: mutant.codes.iter().map(|&code| code.to_owned()).collect(),
            description: mutant.description.clone(),
            parts: mutant.parts.iter().map(ToString::to_string).collect(),
            equivalent: mutant.equivalent.clone(),
            fingerprint: mutant.identity.map(|identity| identity.fingerprint),
            structure: mutant.identity.and_then(|identity| identity.structure),
        }
    }

    pub fn identity(&self) -> Option<Identity> {
        Some(Identity { fingerprint: self.fingerprint?, structure: self.structure })
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope::new(&self.class, &format!("{}{}", self.method, self.descriptor), &self.operator)
    }

    pub fn lot(&self) -> Lot<'_> {
        Lot {
            id: &self.id,
            class: &self.class,
            method: (&self.method, &self.descriptor),
            operator: &self.operator,
        }
    }

    pub fn package(&self) -> &str {
        self.class.rsplit_once('.').map_or("", |(package, _)| package)
    }

    /// A `$` that starts the simple name, as in `$Types`, is part of it.
    pub fn outermost_class(&self) -> &str {
        let is_nesting = |&(at, _): &(usize, &str)| at > 0 && !self.class[..at].ends_with('.');
        self.class.match_indices('$').find(is_nesting).map_or(&self.class, |(at, _)| &self.class[..at])
    }

    /// The source file's name, or the class where that is unknown.
    pub fn file(&self) -> &str {
        self.source_file.as_deref().unwrap_or(&self.class)
    }

    /// Where its source lies within a package tree, such as `shop/Cart.java`.
    pub fn source_path(&self) -> String {
        match (&self.source_file, self.package()) {
            (Some(file), "") => file.clone(),
            (Some(file), package) => format!("{}/{file}", package.replace('.', "/")),
            (None, _) => format!("{}.class", self.class.replace('.', "/")),
        }
    }

    /// Such as `Cart.total`.
    pub fn short_method(&self) -> String {
        format!("{}.{}", self.class.rsplit('.').next().unwrap_or_default(), self.method)
    }

    /// The method as a sentence names it.
    pub fn method_in_words(&self) -> String {
        match self.method.as_str() {
            "<init>" => "the constructor".into(),
            "<clinit>" => "the static initialiser".into(),
            name if name.contains("lambda$") => "the lambda".into(),
            name => format!("`{name}()`"),
        }
    }

    /// The code before and after, if the description gives both and nothing else.
    pub fn change(&self) -> Option<(&str, &str)> {
        let (before, after) =
            self.description.strip_prefix('`')?.strip_suffix('`')?.split_once("` became `")?;
        (!after.contains("` ")).then_some((before, after))
    }

    /// The code on the mutant's line that the description quotes. A method's name or added code is none.
    pub fn quote(&self) -> Option<&str> {
        let (lead, rest) = self.description.split_once('`')?;
        let first = rest.split('`').next().filter(|_| !lead.ends_with("body of ") && lead != "added ");
        self.change().map(|(before, _)| before).or(first)
    }

    /// Such as `Cart.java:12`, which terminals and editors turn into a link.
    pub fn place(&self) -> String {
        self.line.map_or(self.file().to_owned(), |line| format!("{}:{line}", self.file()))
    }
}

/// Whether quoted code has a variable such as `local2`, whose name the class does not keep.
pub fn has_slot(quote: &str) -> bool {
    quote.split("local").skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
