//! Counts steps, which are backward jumps and calls of methods that loop or recurse.
//! Once a test is a suspect, a loop also shows its locals, so that the agent can prove that it repeats.

use super::{Detail, call_guard, sinks};
use crate::bytecode::{Class, Code, Condition, Insn, Kind, Method, MethodEdits, Op, Type};

/// Showing more would bloat the method for a proof that seldom succeeds.
const MOST_LOCALS: usize = 24;

pub fn count(class: &Class, method: &Method, code: &Code, detail: Detail, edits: &mut MethodEdits) {
    let jumps_back =
        |&at: &usize| code.insns[at].op() != Some(Op::Jsr) && code.insns[at].targets().any(|to| to <= at);
    let back_edges: Vec<_> = (0..code.insns.len()).filter(jumps_back).collect();
    let mut callees = code.insns.iter().filter_map(Insn::callee);
    if back_edges.is_empty()
        && !callees.any(|it| it.is(&class.name, &method.name) && it.descriptor == method.descriptor)
    {
        return;
    }
    let name = format!("{} {} {}", class.name, method.name, method.descriptor);
    let id = Insn::int(crc32fast::hash(name.as_bytes()) as i32);
    edits.prologue(vec![id.clone(), call_guard("enter", "(I)V")]);
    for &at in &back_edges {
        let step = call_guard("step", "()Z");
        match show_locals(class, method, code, &back_edges, at).filter(|_| detail == Detail::Full) {
            Some(mut show) => {
                show.extend([id.clone(), Insn::int(at as i32), call_guard("lap", "(II)V")]);
                edits.insert_if(at, Condition::non_zero(vec![step]), show);
            }
            None => edits.insert_before(at, vec![step, Insn::Simple(Op::Pop)]),
        }
    }
}

/// `None` unless the locals are all of the frame's state, besides the jump's own operands.
fn show_locals(
    class: &Class,
    method: &Method,
    code: &Code,
    back_edges: &[usize],
    at: usize,
) -> Option<Vec<Insn>> {
    let frame = class.frame_at(method, at).ok()??;
    if frame.stack.len() != code.insns[at].stack_effect().0 || frame.locals.len() > MOST_LOCALS {
        return None;
    }
    let reach = sinks::reach(code, back_edges, at);
    let mut show = Vec::new();
    for (slot, local) in frame.locals.iter().enumerate() {
        let (kind, widening, shown) = match local {
            Type::Top | Type::Null => continue,
            Type::Int => (Kind::Int, Some(Op::I2l), Kind::Long),
            Type::Long => (Kind::Long, None, Kind::Long),
            Type::Float => (Kind::Float, Some(Op::F2d), Kind::Double),
            Type::Double => (Kind::Double, None, Kind::Double),
            Type::Object(_) => (Kind::Reference, None, Kind::Reference),
            Type::UninitializedThis | Type::Uninitialized(_) => return None,
        };
        show.push(Insn::Load(kind, slot as u16));
        show.extend(widening.map(Insn::Simple));
        let is_sink = kind == Kind::Reference && sinks::is_sink(code, &reach, slot as u16);
        show.push(call_guard(if is_sink { "sink" } else { "local" }, &format!("({})V", shown.descriptor())));
    }
    Some(show)
}
