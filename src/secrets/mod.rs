//! Keeps the values of arguments, system properties and environment variables out of all that users publish.
//! Values are registered for the whole process, and text is masked where it enters the coordinator.

mod classify;
mod collector;
mod digest;
mod identifiers;
mod masker;
mod normalize;
mod output;
pub mod state;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock, RwLock};

pub use self::collector::Collector;
pub use self::digest::harden_digest;
use self::identifiers::Identifiers;
use self::masker::Masker;
pub use self::output::OutputForwarder;
use crate::bytecode::ClassFile;

pub const MASK: &str = "***";

static REGISTRY: LazyLock<RwLock<Registry>> = LazyLock::new(RwLock::default);

/// It only grows, so text that was masked once is masked for the rest of the process.
#[derive(Default)]
struct Registry {
    collector: Collector,
    identifiers: Identifiers,
    /// Built on first use, with the inherited environment. A fully cached run never needs it.
    masker: Option<Masker>,
}

/// Masks the collected values from now on.
pub fn register_values(collector: Collector) {
    let mut registry = REGISTRY.write().unwrap();
    if registry.collector.merge(collector) {
        registry.masker = None;
    }
}

/// Exempts the names of these classes and their methods from masking: reports identify tests and mutants by them.
pub fn register_classes<'a>(classes: impl Iterator<Item = &'a Arc<ClassFile>>) {
    REGISTRY.write().unwrap().identifiers.add_classes(classes);
}

/// Replaces each registered value in `text` with `MASK`, also if it is partial or encoded.
pub fn mask_text(text: &str) -> Cow<'_, str> {
    loop {
        if let Registry { masker: Some(masker), identifiers, .. } = &*REGISTRY.read().unwrap() {
            let mut ranges = masker.find_ranges(text);
            ranges.retain(|range| !identifiers.covers(text, range));
            return masker::replace_ranges(text, ranges);
        }
        let mut registry = REGISTRY.write().unwrap();
        if registry.masker.is_none() {
            registry.collector.add_variables(std::env::vars_os());
            registry.masker = Some(Masker::new(&registry.collector));
        }
    }
}

pub fn contains_secret(text: &str) -> bool {
    matches!(mask_text(text), Cow::Owned(_))
}

/// Masks `text`, and then keeps at most its last `max_length` bytes.
pub fn mask_tail(text: &str, max_length: usize) -> String {
    let masked = mask_text(text);
    masked[masked.ceil_char_boundary(masked.len().saturating_sub(max_length))..].to_owned()
}
