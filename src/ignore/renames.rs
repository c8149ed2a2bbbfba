//! Matches a fingerprint that was saved without a structure, after its variables were renamed.
//! The saved descriptions quote the old names, so it substitutes those until the saved hash comes out.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::statements::{MethodStatements, split_words, unnumbered};
use crate::mutation::{Fingerprint, Identity, Mutant, Similarity};

/// It encloses each name in a template. Spelt instructions have it only in escaped form.
const NAME_MARKER: char = '\0';
const MAX_SUBSTITUTION_COUNT: usize = 5_000;

/// From current names to old ones.
type Substitution<'a> = Vec<(&'a str, &'a str)>;

/// The search for the old names of one method's variables.
pub struct RenameSearch<'a> {
    method: &'a MethodStatements<'a>,
    /// The identifiers in the saved descriptions. A variable that has one of them was not renamed.
    quoted_names: &'a BTreeSet<&'a str>,
    old_names: Vec<&'a str>,
}

impl<'a> RenameSearch<'a> {
    /// A name that the method still has is not an old one: a statement that stopped using it has changed.
    pub fn new(method: &'a MethodStatements<'a>, quoted_names: &'a BTreeSet<&'a str>) -> RenameSearch<'a> {
        // Descriptions have no name for the receiver, which is `this` with debug data and `local0` without.
        let mut old_names: BTreeSet<_> = quoted_names.iter().copied().chain(["this", "local0"]).collect();
        if method.code.variables.is_empty() {
            old_names
                .retain(|name| name.strip_prefix("local").is_none_or(|slot| slot.parse::<u16>().is_err()));
        }
        let captured_names = method.class.fields.iter().filter_map(|field| field.name.strip_prefix("val$"));
        for name in method.code.variables.iter().map(|variable| &*variable.name).chain(captured_names) {
            old_names.remove(name);
        }
        RenameSearch { method, quoted_names, old_names: old_names.into_iter().collect() }
    }

    /// Compares the mutant with those of `saved` whose `change` it has under some old names.
    /// `saved` has each fingerprint with its index, by its `change`.
    pub fn compare_renamed(
        &self,
        mutant: &Mutant,
        saved: &HashMap<u32, Vec<(usize, Fingerprint)>>,
    ) -> Vec<(usize, Similarity)> {
        let Some(Identity { fingerprint, .. }) = mutant.identity else { return Vec::new() };
        let mark = &|name: String| format!("{NAME_MARKER}{name}{NAME_MARKER}");
        let spell_statement = |position: Option<usize>| {
            let statement = position.and_then(|position| self.method.statements.get(position));
            statement.map(|it| self.method.spell_range(it.range.clone(), mark)).unwrap_or_default()
        };
        let position = self.method.find_statement(mutant);
        let template =
            unnumbered(&(spell_statement(Some(position)) + &self.method.spell_change(mutant, mark)));
        let neighbours =
            [position.checked_sub(1), Some(position + 1)].map(|it| unnumbered(&spell_statement(it)));
        let mut similarities = Vec::new();
        for (change, substitution) in
            self.find_substitutions(&template, &[], |hash| saved.contains_key(&hash))
        {
            let restore_neighbour = |template: &str, expected: u32| {
                let is_different =
                    self.find_substitutions(template, &substitution, |it| it == expected).is_empty();
                if is_different { !expected } else { expected }
            };
            for (index, saved) in &saved[&change] {
                let before = restore_neighbour(&neighbours[0], saved.before);
                let after = restore_neighbour(&neighbours[1], saved.after);
                let similarity = saved.compare(&Fingerprint { change, before, after, ..fingerprint });
                similarities.extend(similarity.map(|similarity| (*index, similarity)));
            }
        }
        similarities
    }

    /// The extensions of `fixed` under which `template` has an expected hash. It tries the fewest renames first.
    fn find_substitutions<'t>(
        &'t self,
        template: &'t str,
        fixed: &[(&'t str, &'t str)],
        is_expected: impl Fn(u32) -> bool,
    ) -> Vec<(u32, Substitution<'t>)> {
        let parts: Vec<_> = template.split(NAME_MARKER).collect();
        let names: BTreeSet<_> = parts.iter().copied().skip(1).step_by(2).collect();
        let is_free =
            |name: &&str| !self.quoted_names.contains(name) && fixed.iter().all(|(it, _)| it != name);
        let free_names: Vec<_> = names.into_iter().filter(is_free).collect();
        // Each has the position of the first name that may still be renamed.
        let mut queue = VecDeque::from([(fixed.to_vec(), 0)]);
        let (mut remaining_count, mut found) = (MAX_SUBSTITUTION_COUNT, Vec::new());
        while let Some((mut substitution, first_free)) = queue.pop_front() {
            for (position, &name) in free_names.iter().enumerate().skip(first_free) {
                let unused_names =
                    self.old_names.iter().filter(|old| substitution.iter().all(|(_, it)| it != *old));
                for &old_name in unused_names.take(remaining_count) {
                    queue.push_back(([&substitution[..], &[(name, old_name)]].concat(), position + 1));
                    remaining_count -= 1;
                }
            }
            let mut hasher = crc32fast::Hasher::new();
            for (index, part) in parts.iter().enumerate() {
                let renamed = substitution.iter().find(|(name, _)| index % 2 == 1 && name == part);
                hasher.update(renamed.map_or(part, |(_, old_name)| old_name).as_bytes());
            }
            let hash = hasher.finalize();
            if is_expected(hash) {
                // The first pair of a name counts, so these fix only the names that were not renamed.
                substitution.extend(free_names.iter().map(|&name| (name, name)));
                found.push((hash, substitution));
            }
        }
        found
    }
}

/// The identifiers in the code that a description quotes, except those of methods and of qualified members.
pub fn list_quoted_names(description: &str) -> Vec<String> {
    let mut names = Vec::new();
    for words in description.split('`').skip(1).step_by(2).map(split_words) {
        for (index, word) in words.iter().enumerate() {
            let is_call = words.get(index + 1).is_some_and(|next| next.starts_with('('));
            let is_member = words[..index].last().is_some_and(|it| it.ends_with('.') && !it.ends_with(".."));
            if !is_call && !is_member && word.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
            {
                names.push(word.to_string());
            }
        }
    }
    names
}
