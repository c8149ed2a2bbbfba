//! Higher-order mutants: several mutants made at once.
//! One is a mutant like any other, placed at its first part, and remembers the ids of all of them.

use super::id::MutantId;
use super::mutant::Mutant;
use super::patch::{Edit, Patch};

impl Mutant {
    /// The same mutant in whatever order the parts come. `None` unless every two of them fit.
    pub fn together(parts: &[&Mutant]) -> Option<Mutant> {
        if !Mutant::all_fit(parts) {
            return None;
        }
        let mut parts = parts.to_vec();
        parts.sort_by_key(|&it| (&it.class, it.line, it.index, it.id));
        let (first, others) = parts.split_first()?;
        let mut whole = Mutant::clone(first);
        if others.is_empty() {
            return Some(whole);
        }
        for other in others {
            whole.patch.join(other.patch.clone());
            whole.description += &format!(", and {} {}", other.place_seen_from(first), other.description);
        }
        whole.parts = parts.iter().flat_map(|it| it.first_order_ids()).copied().collect();
        whole.id = MutantId::of_parts(&whole.parts);
        // No one operator makes it.
        whole.codes.clear();
        // A change that does nothing in the original may do something beside another.
        whole.equivalent = None;
        whole.identity = None;
        Some(whole)
    }

    /// Whether [`Mutant::together`] takes them: they lie in one module, and no two patches overlap.
    pub fn all_fit(parts: &[&Mutant]) -> bool {
        let fit =
            |one: &Mutant, other: &Mutant| one.module == other.module && !clash(&one.patch, &other.patch);
        parts.iter().enumerate().all(|(at, one)| parts[..at].iter().all(|other| fit(one, other)))
    }

    fn first_order_ids(&self) -> &[MutantId] {
        if self.parts.is_empty() { std::slice::from_ref(&self.id) } else { &self.parts }
    }

    fn place_seen_from(&self, first: &Mutant) -> String {
        match (&self.source_file, self.line) {
            (_, Some(line)) if self.class == first.class => format!("on line {line}"),
            (Some(file), Some(line)) => format!("at {file}:{line}"),
            _ => format!("in {}.{}", self.binary_name(), self.method),
        }
    }
}

fn clash(one: &Patch, other: &Patch) -> bool {
    let share_code = one.edits.iter().any(|a| other.edits.iter().any(|b| overlap(a, b)));
    // A change to an exception table is written against the original table.
    let share_handlers = (one.handlers.iter())
        .any(|a| other.handlers.iter().any(|b| (&a.class, a.method) == (&b.class, b.method)));
    // A patch that reshapes a member mends the member's users, but not the code that another patch brings.
    let reshapes = !one.members.is_empty() || !other.members.is_empty();
    share_code || share_handlers || reshapes && !one.classes().is_disjoint(&other.classes())
}

/// Of two edits that start together only one would run, even if the other replaces nothing.
fn overlap(a: &Edit, b: &Edit) -> bool {
    let meet = a.range.start == b.range.start || a.range.start < b.range.end && b.range.start < a.range.end;
    meet && a.method == b.method && a.class == b.class
}
