//! Where expressions and statements begin and end among a method's instructions,
//! and what it would take to leave one out or to run it elsewhere.

use std::cell::Cell;
use std::ops::Range;

use super::body::Body;
use super::numbers::is_total;
use super::values::THIS;
use crate::bytecode::{Insn, Op};

pub struct Spans<'a> {
    pub body: &'a Body<'a>,
    /// For each instruction, the first and the last that jump to it; itself, where none lies on that side.
    sources: Vec<(usize, usize)>,
    is_handler: Vec<bool>,
    /// Stack heights are not followed through the `jsr` of compilers before Java 6.
    has_subroutines: bool,
    /// By its end, the start and the base height of a value that was found. An enclosing value skips over it.
    known_values: Vec<Cell<Option<(usize, usize)>>>,
}

impl<'a> Spans<'a> {
    pub fn new(body: &'a Body<'a>) -> Spans<'a> {
        let mut sources: Vec<_> = (0..body.insns.len()).map(|index| (index, index)).collect();
        for (index, insn) in body.insns.iter().enumerate() {
            for target in insn.targets() {
                let (first, last) = sources[target];
                sources[target] = (first.min(index), last.max(index));
            }
        }
        let mut is_handler = vec![false; body.insns.len()];
        body.code.handlers.iter().for_each(|handler| is_handler[handler.target] = true);
        let has_subroutines = body.insns.iter().any(|insn| insn.op() == Some(Op::Jsr));
        let known_values = vec![Cell::new(None); body.insns.len()];
        Spans { body, sources, is_handler, has_subroutines, known_values }
    }

    /// The first instruction that jumps forwards to `index`, or else `index`.
    pub fn first_source(&self, index: usize) -> usize {
        self.sources[index].0
    }

    /// The last instruction that jumps back to `index`.
    pub fn loop_end(&self, index: usize) -> Option<usize> {
        Some(self.sources[index].1).filter(|&last| last > index)
    }

    /// Whether a statement could start at `index`.
    pub fn is_idle(&self, index: usize) -> bool {
        !self.has_subroutines && index < self.body.insns.len() && self.body.height(index) == 0
    }

    /// The code that ends before `end` and pushes the top `slots` of the stack, with any `?:` in it.
    /// `None` if it also takes values that were there before, or if control can leave it early.
    pub fn value(&self, end: usize, slots: usize) -> Option<Range<usize>> {
        let body = self.body;
        let base = body.height(end).checked_sub(slots).filter(|_| !self.has_subroutines)?;
        let (mut start, mut earliest) = (end, end);
        let mut unchecked = Vec::new();
        while start > earliest || body.height(start) > base {
            if let Some((inner_start, _)) = self.known_values[start].get().filter(|&(_, it)| it >= base) {
                start = inner_start;
                continue;
            }
            earliest = earliest.min(self.first_source(start));
            start = start.checked_sub(1).filter(|_| !self.is_handler[start])?;
            unchecked.push(start);
        }
        let stays_inside = |at: usize| {
            let insn = &body.insns[at];
            body.height(at) >= base + insn.stack_effect().0
                && insn.targets().all(|target| (start..=end).contains(&target))
        };
        if !unchecked.into_iter().all(stays_inside) {
            return None;
        }
        if start < end {
            self.known_values[end].set(Some((start, base)));
        }
        Some(start..end)
    }

    /// The code that pushes all operands of instruction `index`.
    pub fn operands(&self, index: usize) -> Option<Range<usize>> {
        self.value(index, self.body.insns[index].stack_effect().0)
    }

    /// Whether the code only computes a value: it changes nothing, calls nothing and cannot throw.
    pub fn is_pure(&self, range: Range<usize>) -> bool {
        let body = self.body;
        let is_pure = |at: usize| match &body.insns[at] {
            Insn::Jump(..) | Insn::Type(Op::Instanceof, _) => true,
            Insn::Field(Op::Getstatic, field) => field.owner == body.class.name,
            Insn::Field(Op::Getfield, _) => {
                let receiver = body.insns[range.start..at].iter().rfind(|insn| insn.op() != Some(Op::Dup));
                body.has_this() && !body.entered[at] && receiver == Some(&THIS)
            }
            insn => is_total(insn),
        };
        range.clone().all(is_pure)
    }
}
