//! Patches the JDK so that the agent sees files, ports, child processes, the environment and reflection.
//! One row a method; a row that a JDK version lacks is skipped.

mod files;

use anyhow::{Context, Result};

use super::GUARD;
use crate::bytecode::{Access, Class, Code, Condition, Insn, Kind, Member, Method, MethodEdits};
use crate::bytecode::{Op, Splicer, descriptor};
use crate::platform::UNHOOKED_CLASSES;

/// Each class of the agent with the rows that call it.
const TABLES: [(&str, &[Row]); 2] = [("java/jarwin/Hooks", ROWS), ("java/jarwin/FileHooks", files::ROWS)];
const OBJECT: &str = "Ljava/lang/Object;";
const CLASS: &str = "java/lang/Class";
const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";
const FIELD: &str = "java/lang/reflect/Field";
const ZIP: &str = "java/util/zip/ZipFile";
const MISSING: &str = "java/lang/ClassNotFoundException";
/// The map behind `System.getenv` on Unix. On Windows it is the outer class.
const UNIX_VARIABLES: &str = "java/lang/ProcessEnvironment$StringEnvironment";
const VARIABLES: &str = "java/lang/ProcessEnvironment";
/// Runs one node of the tests' tree, in every version of the JUnit Platform since 1.3.
const PLATFORM_TASK: &str = "org/junit/platform/engine/support/hierarchical/NodeTestTask";

enum Call {
    /// On entry, with these arguments. `this` counts as the first.
    With(&'static [usize]),
    /// On entry, with the last argument, in the overloads where that is a port.
    WithPort,
    /// As `With`, and the hook's result replaces the first of these arguments.
    Replace(&'static [usize]),
    /// As `Replace`, but wherever the row's class calls the methods, which belong to the class named here.
    /// They may be native. The receiver does not count as an argument.
    ReplaceInCalls(&'static str, &'static [usize]),
    /// With the result, which the hook's result replaces.
    ReplaceResult,
}

use Call::{Replace, ReplaceInCalls, ReplaceResult, With, WithPort};

/// The class to patch, the methods, the hook and how it is called.
type Row = (&'static str, &'static [&'static str], &'static str, Call);

const ROWS: &[Row] = &[
    ("java/lang/ProcessImpl", &["start"], "startProcess", Replace(&[0])),
    ("sun/nio/ch/Net", &["bind"], "binds", WithPort),
    ("sun/nio/ch/Net", &["connect"], "connects", With(&[])),
    ("java/net/AbstractPlainSocketImpl", &["bind"], "binds", WithPort),
    ("java/net/AbstractPlainSocketImpl", &["doConnect"], "connects", With(&[])),
    (
        CLASS,
        &["privateGetDeclaredFields", "privateGetDeclaredMethods", "privateGetDeclaredConstructors"],
        "reflects",
        With(&[0]),
    ),
    (LOOKUP, &["resolveOrFail"], "reflects", With(&[2])),
    (CLASS, &["forName", "annotationData"], "names", With(&[0])),
    (MISSING, &["<init>"], "misses", With(&[1])),
    (FIELD, &["getFieldAccessor", "getOverrideFieldAccessor"], "accesses", With(&[0])),
    (ZIP, &["getEntry"], "readsEntry", With(&[0, 1])),
    (ZIP, &["entries", "stream", "jarEntries", "jarStream", "entryNameStream"], "listsEntries", With(&[0])),
    (UNIX_VARIABLES, &["get", "containsKey"], "readsVariable", With(&[1])),
    // The map that callers get keeps its views, so only their iterators show each use.
    ("java/lang/ProcessEnvironment$StringKeySet", &["iterator"], "listsVariables", With(&[])),
    ("java/lang/ProcessEnvironment$StringEntrySet", &["iterator"], "readsEnvironment", With(&[])),
    ("java/lang/ProcessEnvironment$StringValues", &["iterator"], "readsEnvironment", With(&[])),
    (VARIABLES, &["get", "containsKey"], "readsVariable", With(&[1])),
    (VARIABLES, &["keySet", "entrySet", "values"], "readsEnvironment", With(&[])),
];

/// Without a cache, only a baseline for mutants that change members needs these classes patched.
pub fn is_reflection(class: &str) -> bool {
    class == CLASS || class == LOOKUP
}

pub fn classes(with_reflection: bool, with_cache: bool) -> Vec<&'static str> {
    let rows = TABLES.iter().flat_map(|(_, rows)| *rows);
    let mut names: Vec<_> = rows.map(|row| row.0).chain([PLATFORM_TASK]).collect();
    let is_for_cache = |name: &&str| *name == MISSING || name.starts_with(VARIABLES);
    names.retain(|name| with_cache || !is_for_cache(name) && (with_reflection || !is_reflection(name)));
    names.retain(|name| !UNHOOKED_CLASSES.iter().any(|start| name.starts_with(start)));
    names.sort_unstable();
    names.dedup();
    names
}

pub fn patch(name: &str, original: &[u8]) -> Result<Vec<u8>> {
    let class = Class::parse(original).with_context(|| format!("cannot read {name}"))?;
    let mut splicer = Splicer::new(&class);
    for (index, method, code) in class.bodies() {
        let edits = splicer.method(index);
        if name == PLATFORM_TASK && &*method.name == "execute" && &*method.descriptor == "()V" {
            let stopping = Condition::non_zero(vec![Insn::get_static(GUARD, "stopping", "Z")]);
            edits.insert_if(0, stopping, vec![Insn::Simple(Op::Return)]);
        }
        for (agent_class, rows) in TABLES {
            for row in rows.iter().filter(|row| row.0 == name) {
                insert_hook(Hook { class: agent_class, method: row.2 }, row, (method, code), edits);
            }
        }
    }
    splicer.finish().with_context(|| format!("cannot patch {name}"))
}

fn insert_hook(hook: Hook, row: &Row, (method, code): (&Method, &Code), edits: &mut MethodEdits) {
    let (_, method_names, _, call) = row;
    let receiver = (!method.access.has(Access::STATIC)).then_some(OBJECT);
    let parameters =
        || list_locals(receiver.into_iter().chain(descriptor::parameters(&method.descriptor)), 0);
    let instructions = code.insns.iter().enumerate();
    match call {
        ReplaceInCalls(owner, indices) => {
            for (index, instruction) in instructions {
                if let Insn::Invoke(_, callee) = instruction
                    && method_names.iter().any(|name| callee.is(owner, name))
                {
                    edits.insert_before(index, hook.replace_on_stack(callee, indices, code.max_locals));
                }
            }
        }
        _ if !method_names.contains(&&*method.name) => {}
        With(indices) => edits.prologue(hook.call_with(&parameters(), indices, "V")),
        WithPort => {
            let port = parameters().pop().filter(|last| last.kind == Kind::Int);
            edits.prologue(hook.call_with(port.as_slice(), &[0], "V"));
        }
        Replace(indices) => edits.prologue(hook.replace_local(&parameters(), indices)),
        ReplaceResult => {
            for (index, _) in instructions.filter(|(_, it)| **it == Insn::Simple(Op::Areturn)) {
                let call = Insn::invoke_static(hook.class, hook.method, &format!("({OBJECT}){OBJECT}"));
                edits.insert_before(index, vec![call, cast_to(descriptor::result(&method.descriptor))]);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Local<'a> {
    descriptor: &'a str,
    kind: Kind,
    slot: u16,
}

/// Assigns consecutive slots from `first_slot` on to values of these types.
fn list_locals<'a>(descriptors: impl Iterator<Item = &'a str>, first_slot: u16) -> Vec<Local<'a>> {
    let mut next_slot = first_slot;
    let assign_slot = |descriptor| {
        let (kind, slot) = (Kind::of(descriptor)?, next_slot);
        next_slot += kind.slots();
        Some(Local { descriptor, kind, slot })
    };
    descriptors.filter_map(assign_slot).collect()
}

fn cast_to(type_descriptor: &str) -> Insn {
    Insn::Type(Op::Checkcast, descriptor::class_name(type_descriptor).unwrap_or(type_descriptor).into())
}

/// A static method of the agent. Its reference parameters and result have the type `Object`.
#[derive(Clone, Copy)]
struct Hook {
    class: &'static str,
    method: &'static str,
}

impl Hook {
    /// Returns no code for an overload that lacks one of the `indices`.
    fn call_with(self, locals: &[Local<'_>], indices: &[usize], result: &str) -> Vec<Insn> {
        let arguments: Option<Vec<_>> = indices.iter().map(|&index| locals.get(index)).collect();
        let Some(arguments) = arguments else { return Vec::new() };
        let parameters: String = arguments.iter().map(|argument| argument.kind.descriptor()).collect();
        let loads = arguments.iter().map(|argument| Insn::Load(argument.kind, argument.slot));
        loads
            .chain([Insn::invoke_static(self.class, self.method, &format!("({parameters}){result}"))])
            .collect()
    }

    fn replace_local(self, locals: &[Local<'_>], indices: &[usize]) -> Vec<Insn> {
        let mut code = self.call_with(locals, indices, OBJECT);
        if !code.is_empty() {
            let target = locals[indices[0]];
            code.extend([cast_to(target.descriptor), Insn::Store(Kind::Reference, target.slot)]);
        }
        code
    }

    /// Moves the arguments for `callee` from the stack to scratch locals, replaces one, and loads them again.
    fn replace_on_stack(self, callee: &Member, indices: &[usize], first_scratch_slot: u16) -> Vec<Insn> {
        let locals = list_locals(descriptor::parameters(&callee.descriptor), first_scratch_slot);
        let stores = locals.iter().rev().map(|local| Insn::Store(local.kind, local.slot));
        let loads = locals.iter().map(|local| Insn::Load(local.kind, local.slot));
        stores.chain(self.replace_local(&locals, indices)).chain(loads).collect()
    }
}
