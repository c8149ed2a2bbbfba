//! The normal form of a patch, which two spellings of one change share: a condition that is skipped,
//! say, and one that is computed and thrown away. It serves only to compare patches, and never runs.

use std::ops::Range;

use super::body::Body;
use super::numbers::is_total;
use super::patch::{Edit, Patch, Rehandling, Reshaping};
use crate::bytecode::{Insn, Name, Op};

/// A `goto` may lead to itself.
const MOST_GOTOS: usize = 8;

#[derive(PartialEq, Eq, Hash)]
pub struct Normal {
    detours: Vec<Detour>,
    handlers: Vec<Rehandling>,
    members: Vec<Reshaping>,
}

/// On reaching `start`, `code` runs, and then the original instruction `next`.
#[derive(PartialEq, Eq, Hash)]
struct Detour {
    class: Name,
    method: usize,
    start: usize,
    code: Vec<Insn>,
    next: Option<usize>,
}

/// The part of an edit that differs from the original.
pub struct Span {
    pub range: Range<usize>,
    pub code: Vec<Insn>,
}

impl Normal {
    /// `None` for a patch that changes nothing. Edits outside `body` are taken as they are.
    pub fn of(body: &Body, patch: &Patch) -> Option<Normal> {
        let detour = |edit: &Edit| {
            let (start, code, next) = if body.holds(edit) {
                detour(body, edit)?
            } else {
                (edit.range.start, edit.code.clone(), Some(edit.range.end))
            };
            Some(Detour { class: edit.class.clone(), method: edit.method, start, code, next })
        };
        let mut detours: Vec<_> = patch.edits.iter().filter_map(detour).collect();
        detours.sort_by(|a, b| (&a.class, a.method, a.start).cmp(&(&b.class, b.method, b.start)));
        let is_empty = detours.is_empty() && patch.handlers.is_empty() && patch.members.is_empty();
        (!is_empty).then(|| Normal {
            detours,
            handlers: patch.handlers.clone(),
            members: patch.members.clone(),
        })
    }
}

impl Span {
    pub fn of(body: &Body, edit: &Edit) -> Span {
        Span { range: edit.range.clone(), code: edit.code.clone() }.trimmed(body)
    }

    /// Without the instructions at either end that the original has too.
    fn trimmed(mut self, body: &Body) -> Span {
        let is_shared = |(at, insn): &(usize, &Insn)| {
            body.insns[*at] == **insn && insn.targets().next().is_none() && body.follows_on(at + 1)
        };
        let shared = self.range.clone().zip(&self.code).take_while(is_shared).count();
        self.code.drain(..shared);
        self.range.start += shared;
        let start = self.range.start;
        let is_guarded_alike =
            |at| body.code.handlers.iter().all(|it| it.range.contains(&at) == it.range.contains(&start));
        while let Some(last) = self.range.clone().last()
            && self.code.last() == Some(&body.insns[last])
            && is_guarded_alike(last)
        {
            self.code.pop();
            self.range.end = last;
        }
        self
    }

    /// Takes in the harmless code before it whose results it only throws away.
    fn without_waste(mut self, body: &Body) -> Span {
        let pops = self.code.iter().take_while(|insn| matches!(insn.op(), Some(Op::Pop | Op::Pop2))).count();
        let mut slots: usize = self.code[..pops].iter().map(|pop| pop.stack_effect().0).sum();
        while slots > 0 && body.follows_on(self.range.start) {
            let previous = &body.insns[self.range.start - 1];
            let (taken, left) = previous.stack_effect();
            if !is_total(previous) || !(1..=slots).contains(&left) {
                break;
            }
            (self.range.start, slots) = match body.get_discardable_start(self.range.start - 1) {
                Some(start) => (start, slots - left),
                None => (self.range.start - 1, slots - left + taken),
            };
        }
        self.code.splice(..pops, vec![Insn::Simple(Op::Pop); slots]);
        self
    }
}

/// The start, the code and the next instruction, or `None` if the edit changes nothing.
fn detour(body: &Body, edit: &Edit) -> Option<(usize, Vec<Insn>, Option<usize>)> {
    let mut range = edit.range.clone();
    // Where code that returns would go on does not matter, so it is compared with as much as it needs.
    if edit.code.last().and_then(Insn::op).is_some_and(Op::is_return) {
        range.end = (range.start + edit.code.len()).clamp(range.end, body.insns.len());
    }
    let span = Span { range, code: edit.code.clone() };
    let Span { range, mut code } = span.trimmed(body).without_waste(body).trimmed(body);
    if range.is_empty() && code.is_empty() {
        return None;
    }
    let mut next = code.last().is_none_or(Insn::falls_through).then_some(range.end);
    if let Some(&Insn::Jump(Op::Goto, target)) = code.last() {
        code.pop();
        next = Some(target);
    }
    next = next.map(|next| landing(body, next));
    if let (Some(Insn::Jump(op, target)), Some(next)) = (code.last_mut(), &mut next) {
        *target = landing(body, *target);
        if let Some(negated) = op.negated().filter(|&negated| (negated as u8) < (*op as u8)) {
            *op = negated;
            std::mem::swap(target, next);
        }
    } else if let Some(exit) = next.and_then(|next| body.insns.get(next))
        && exit.op().is_some_and(Op::is_return)
    {
        code.push(exit.clone());
        next = None;
    }
    Some((range.start, code, next))
}

/// Where a jump to `index` ends up.
pub fn landing(body: &Body, index: usize) -> usize {
    let further = |&index: &usize| match body.insns.get(index)? {
        Insn::Jump(Op::Goto, target) => Some(*target),
        _ => None,
    };
    std::iter::successors(Some(index), further).take(MOST_GOTOS).last().unwrap_or(index)
}
