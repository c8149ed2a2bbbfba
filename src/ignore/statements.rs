//! Divides a method into statements and hashes each in two ways:
//! with the names of its variables, and with what defines each variable in place of its name.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::variables::{VariableId, VariableTable, get_accessed_slot};
use crate::bytecode::{Class, Code, Constant, HandlerChange, Insn, MemberChange};
use crate::mutation::{Edit, Fingerprint, Form, Identity, Mutant, Structure};

/// Kotlin passes a parameter's name to these.
const PARAMETER_CHECKS: [&str; 2] = ["checkNotNullParameter", "checkParameterIsNotNull"];

pub struct MethodStatements<'a> {
    pub class: &'a Class,
    method_index: usize,
    pub code: &'a Code,
    pub statements: Vec<Statement>,
    variables: VariableTable,
    origins: HashMap<VariableId, Origin>,
}

pub struct Statement {
    pub range: Range<usize>,
    pub named_hash: u32,
    pub structural_hash: u32,
    /// In the order of their first access.
    variables: Vec<VariableId>,
    /// It stores a constant that is never read. javac emits that for a `final` local only with `-g`.
    is_unused_constant: bool,
}

/// What identifies a local variable without its name.
#[derive(Clone, Copy, Default)]
struct Origin {
    /// Of the first statement that assigns it.
    hash: u32,
    /// How many earlier and how many other variables of the method have the same `hash`.
    ordinal: usize,
    sibling_count: usize,
}

impl<'a> MethodStatements<'a> {
    /// `None` if the mutant is outside all methods.
    pub fn of(mutant: &Mutant, class: &'a Class) -> Option<MethodStatements<'a>> {
        let (method_index, _, code) = class
            .bodies()
            .find(|(_, it, _)| it.name == mutant.method && it.descriptor == mutant.descriptor)?;
        let ranges = split_statements(code);
        let variables = VariableTable::new(code, &ranges);
        let (statements, origins) = Default::default();
        let mut method = MethodStatements { class, method_index, code, statements, variables, origins };
        method.statements = method.describe_statements(ranges);
        // Until `origins` is filled, every local variable has the same origin.
        method.origins = method.compute_origins();
        let hashes: Vec<_> = method.statements.iter().map(|it| method.hash_structure(it)).collect();
        method.statements.iter_mut().zip(hashes).for_each(|(it, hash)| it.structural_hash = hash);
        Some(method)
    }

    fn describe_statements(&self, ranges: Vec<Range<usize>>) -> Vec<Statement> {
        let insns = &self.code.insns;
        let get_variable =
            |index: usize| Some(self.variables.get_variable(get_accessed_slot(&insns[index])?, index));
        let reads = (0..insns.len()).filter(|&index| !matches!(insns[index], Insn::Store(..)));
        let read_variables: HashSet<_> = reads.filter_map(get_variable).collect();
        let describe = |range: Range<usize>| {
            let mut seen = HashSet::new();
            let variables: Vec<_> =
                range.clone().filter_map(get_variable).filter(|it| seen.insert(*it)).collect();
            Statement {
                named_hash: extend_hash(0, &self.spell_range(range.clone(), &|name| name)),
                structural_hash: 0,
                is_unused_constant: matches!(insns[range.clone()], [Insn::Push(_), Insn::Store(..)])
                    && !read_variables.contains(&variables[0]),
                variables,
                range,
            }
        };
        ranges.into_iter().map(describe).collect()
    }

    fn compute_origins(&self) -> HashMap<VariableId, Origin> {
        let mut variables_by_hash: HashMap<u32, Vec<VariableId>> = HashMap::new();
        for statement in self.statements.iter().filter(|it| !it.is_unused_constant) {
            let is_defined_here =
                |it: &&VariableId| matches!(it, VariableId::Local(index) if statement.range.contains(index));
            for &variable in statement.variables.iter().filter(is_defined_here) {
                variables_by_hash.entry(self.hash_structure(statement)).or_default().push(variable);
            }
        }
        let mut origins = HashMap::new();
        for (hash, variables) in variables_by_hash {
            let sibling_count = variables.len() - 1;
            origins.extend(
                (0..).zip(variables).map(|(ordinal, it)| (it, Origin { hash, ordinal, sibling_count })),
            );
        }
        origins
    }

    /// The position in `statements` of the one that has the mutant's site.
    pub fn find_statement(&self, mutant: &Mutant) -> usize {
        self.statements.partition_point(|it| it.range.end <= mutant.index).min(self.statements.len() - 1)
    }

    /// As if the mutant had no twin.
    pub fn compute_identity(&self, mutant: &Mutant) -> Identity {
        let (earlier, rest) = self.statements.split_at(self.find_statement(mutant));
        let (own, later) = (&rest[0], &rest[1..]);
        let [before, after] = [earlier.last(), later.first()].map(|it| it.map_or(0, |it| it.named_hash));
        let change = extend_hash(own.named_hash, &self.spell_change(mutant, &|name| name));
        let fingerprint = Fingerprint { change, before, after, rank: 1, twins: 1 };

        let is_used = |it: &&Statement| !it.is_unused_constant;
        let [before, after] = [earlier.iter().rfind(is_used), later.iter().find(is_used)]
            .map(|it| it.map_or(0, |it| it.structural_hash));
        let change = extend_hash(own.structural_hash, &self.spell_patch_structure(mutant, own));
        // 0 stands for variables that all have an origin of their own.
        let hash_origins = |get_number: fn(Origin) -> usize| {
            let numbers: Vec<_> = own.variables.iter().map(|it| get_number(self.get_origin(*it))).collect();
            if numbers.iter().all(|&it| it == 0) { 0 } else { extend_hash(0, &format!("{numbers:?}")) as u16 }
        };
        let structure = Structure {
            fingerprint: Fingerprint { change, before, after, ..fingerprint },
            ordinals: hash_origins(|origin| origin.ordinal),
            sibling_counts: hash_origins(|origin| origin.sibling_count),
        };
        Identity { fingerprint, structure: Some(structure) }
    }

    /// The text of `named_hash`, with each variable's name passed through `rename`.
    pub fn spell_range(&self, range: Range<usize>, rename: &dyn Fn(String) -> String) -> String {
        range.map(|index| self.spell_named(&self.code.insns[index], index, rename)).collect()
    }

    /// What the mutant's `Fingerprint::change` hashes after the text of its statement.
    pub fn spell_change(&self, mutant: &Mutant, rename: &dyn Fn(String) -> String) -> String {
        let offset = mutant.index - self.statements[self.find_statement(mutant)].range.start;
        let replacement = match self.find_edit(mutant).filter(|_| mutant.patch.form() == Form::Guarded) {
            Some(edit) => edit.code.iter().map(|insn| self.spell_named(insn, mutant.index, rename)).collect(),
            None => {
                let is_variable = |word: &str| self.code.variables.iter().any(|it| *it.name == *word);
                let words = split_words(&mutant.description).into_iter();
                words
                    .map(|word| if is_variable(word) { rename(word.into()) } else { word.into() })
                    .collect::<String>()
            }
        };
        format!(" at {offset}{replacement}")
    }

    fn spell_named(&self, insn: &Insn, index: usize, rename: &dyn Fn(String) -> String) -> String {
        let text = self.code.spell_with_names(insn, &|slot| rename(self.code.format_local(slot, index)));
        match (insn, text.split_once(".val$")) {
            (Insn::Field(..), Some((owner, name))) => format!("{owner}.val${};", rename(name.into())),
            _ => text + ";",
        }
    }

    fn find_edit<'m>(&self, mutant: &'m Mutant) -> Option<&'m Edit> {
        mutant
            .patch
            .edits
            .iter()
            .find(|edit| edit.class == self.class.name && edit.method == self.method_index)
    }

    fn get_origin(&self, variable: VariableId) -> Origin {
        self.origins.get(&variable).copied().unwrap_or_default()
    }

    fn hash_structure(&self, statement: &Statement) -> u32 {
        let insns = &self.code.insns;
        statement.range.clone().fold(0, |hash, index| {
            let is_checked =
                insns.get(index + 1).is_some_and(|next| PARAMETER_CHECKS.iter().any(|it| next.calls(it)));
            match &insns[index] {
                Insn::Push(Constant::String(_)) if is_checked => hash,
                insn => extend_hash(hash, &self.spell_structure(insn, index, statement)),
            }
        })
    }

    /// Descriptions quote names, so this goes by the patch alone.
    fn spell_patch_structure(&self, mutant: &Mutant, statement: &Statement) -> String {
        let mut text = format!(" at {}", mutant.index - statement.range.start);
        let new_code = self.find_edit(mutant).into_iter().flat_map(|edit| &edit.code);
        text.extend(new_code.map(|insn| self.spell_structure(insn, statement.range.end - 1, statement)));
        for handler in &mutant.patch.handlers {
            if let HandlerChange::Retype { catches, .. } = &handler.change {
                text += &format!("catch {catches};");
            }
        }
        for member in &mutant.patch.members {
            text += &match &member.change {
                MemberChange::Access(access) => format!("{} {};", member.name, access.0),
                MemberChange::Retype(descriptor) => format!("{} {descriptor};", member.name),
                _ => format!("{};", member.name),
            };
        }
        text
    }

    fn spell_structure(&self, insn: &Insn, index: usize, statement: &Statement) -> String {
        // A captured variable becomes a field that is named after it: `val$x` by javac, `$x` by kotlinc.
        let is_capture = |name: &str| name.starts_with("val$") || name.starts_with('$');
        if let Insn::Field(op, field) = insn
            && is_capture(&field.name)
        {
            let mut captures = self.class.fields.iter().filter(|it| is_capture(&it.name));
            let position = captures.position(|it| field.is(&self.class.name, &it.name));
            return format!("{op:?} capture {position:?} {};", field.descriptor);
        }
        let format_variable = |slot: u16| match self.variables.get_variable(slot, index) {
            _ if slot >= self.code.max_locals => self.code.format_local(slot, index),
            VariableId::Parameter(slot) => format!("parameter{slot}"),
            local => {
                let Origin { hash, ordinal, .. } = self.get_origin(local);
                match statement.variables.iter().position(|it| *it == local) {
                    Some(position) => format!("variable{position} {hash:x}"),
                    None => format!("other{ordinal} {hash:x}"),
                }
            }
        };
        self.code.spell_with_names(insn, &format_variable) + ";"
    }
}

/// Each ends with an instruction that leaves nothing on the stack: a store, a jump, a void call.
fn split_statements(code: &Code) -> Vec<Range<usize>> {
    let mut start = 0;
    let to_range = |insns: &[Insn]| {
        start += insns.len();
        start - insns.len()..start
    };
    code.insns.split_inclusive(|insn| insn.stack_effect().1 == 0).map(to_range).collect()
}

/// The identifiers of `text`, and what lies between them.
pub fn split_words(text: &str) -> Vec<&str> {
    let is_identifier_byte =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte) || !byte.is_ascii();
    let chunks =
        text.as_bytes().chunk_by(|left, right| is_identifier_byte(left) == is_identifier_byte(right));
    chunks.flat_map(str::from_utf8).collect()
}

/// The hash of a text that continues the one that gave `hash`. That of no text is 0.
fn extend_hash(hash: u32, text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(hash);
    hasher.update(unnumbered(text).as_bytes());
    hasher.finalize()
}

/// Compilers number lambdas and anonymous classes through the whole file: `lambda$run$3`, `Outer$2`.
pub fn unnumbered(text: &str) -> String {
    let mut parts = text.split('$');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + "$" + part.trim_start_matches(|c: char| c.is_ascii_digit()))
}
