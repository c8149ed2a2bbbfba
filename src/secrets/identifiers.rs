//! The names of the project's classes and methods, which stay readable even if a value resembles them.
//! They are parsed only once some text has a match.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cafebabe::{ParseOptions, parse_class_with_options};

use crate::bytecode::ClassFile;

/// They surround names in test names, test keys and exception messages.
const DELIMITERS: [char; 11] = ['#', '(', ')', '[', ']', ':', '/', '<', '>', ',', '\n'];

#[derive(Default)]
pub(super) struct Identifiers {
    /// By binary name.
    classes: HashMap<String, Arc<ClassFile>>,
    method_names: OnceLock<HashSet<String>>,
}

impl Identifiers {
    pub fn add_classes<'a>(&mut self, classes: impl Iterator<Item = &'a Arc<ClassFile>>) {
        self.classes.extend(classes.map(|class| (class.binary_name(), class.clone())));
        self.method_names.take();
    }

    /// Whether `range` of `text` lies inside the name of a class, or of a method after `#` or before `(` or `[`.
    pub fn covers(&self, text: &str, range: &Range<usize>) -> bool {
        let start = text[..range.start].rfind(DELIMITERS).map_or(0, |index| index + 1);
        let end = text[range.start..].find(DELIMITERS).map_or(text.len(), |index| range.start + index);
        let name = text[start..end].trim();
        let is_method_position = text[..start].ends_with('#') || text[end..].starts_with(['(', '[']);
        // Normalization ignores delimiters, so a match can span a class and its method.
        let covers_rest = || {
            let next = text[end..range.end].find(|c| !DELIMITERS.contains(&c));
            next.is_some_and(|offset| self.covers(text, &(end + offset..range.end)))
        };
        (self.classes.contains_key(name) || is_method_position && self.get_method_names().contains(name))
            && (range.end <= end || covers_rest())
    }

    fn get_method_names(&self) -> &HashSet<String> {
        self.method_names.get_or_init(|| {
            let mut options = ParseOptions::default();
            options.parse_bytecode(false);
            let classes =
                self.classes.values().flat_map(|file| parse_class_with_options(&file.bytes, &options));
            classes.flat_map(|class| class.methods).map(|method| method.name.into_owned()).collect()
        })
    }
}
