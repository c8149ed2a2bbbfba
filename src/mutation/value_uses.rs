//! For straight-line code that cannot throw: where the values on top of the operand stack are used up.
//! One table serves all edits of a method, so an expression of N operations takes O(N) steps and not O(N²).

use super::numbers::is_total;
use crate::bytecode::{Insn, Kind};

pub struct ValueUses {
    steps: Vec<Step>,
    /// The index and the slot of each instruction that writes a local, in order.
    writes: Vec<(usize, u16)>,
}

/// One instruction. Heights are in slots, as if the method had no jumps.
#[derive(Clone, Copy)]
struct Step {
    height: isize,
    /// The height without its operands.
    base: isize,
    /// The first later instruction whose `base` is lower, if all code up to and including it is safe.
    next_lower: Option<usize>,
    /// The index after the code that uses up this instruction's result and all that is computed from it.
    /// `None` if that code, or the instruction itself, is not safe.
    end: Option<usize>,
    is_safe: bool,
}

impl ValueUses {
    pub fn new(insns: &[Insn]) -> ValueUses {
        let (mut steps, mut height) = (Vec::with_capacity(insns.len()), 0);
        for (index, insn) in insns.iter().enumerate() {
            let (taken, left) = insn.stack_effect();
            let (base, is_safe) = (height - taken as isize, is_safe(insn));
            let end = (is_safe && left == 0).then_some(index + 1);
            steps.push(Step { height, base, next_lower: None, end, is_safe });
            height = base + left as isize;
        }
        let mut candidates: Vec<usize> = Vec::new();
        for index in (0..steps.len()).rev() {
            let Step { base, end, is_safe, .. } = steps[index];
            if !is_safe {
                candidates.clear();
                continue;
            }
            while candidates.pop_if(|later| steps[*later].base > base).is_some() {}
            if let Some(&consumer) = candidates.last() {
                let next = steps[consumer];
                steps[index].next_lower = if next.base < base { Some(consumer) } else { next.next_lower };
                steps[index].end = end.or(next.end);
            }
            candidates.push(index);
        }
        let writes =
            insns.iter().enumerate().filter_map(|(index, insn)| Some((index, get_written_slot(insn)?)));
        ValueUses { steps, writes: writes.collect() }
    }

    /// Returns the index after the code that uses up the top `slot_count` slots before instruction `start`,
    /// and all that it computes from them. Returns `None` if any of that code is not safe.
    pub fn find_end(&self, start: usize, slot_count: isize) -> Option<usize> {
        if slot_count <= 0 {
            return Some(start);
        }
        let mut step = self.steps.get(start).filter(|step| step.is_safe)?;
        let base = step.height - slot_count;
        while step.base > base {
            step = &self.steps[step.next_lower?];
        }
        step.end
    }

    /// The index and the slot of each write to a local from `start` up to `end`.
    pub fn get_writes(&self, start: usize, end: usize) -> &[(usize, u16)] {
        let count_before = |limit| self.writes.partition_point(|&(index, _)| index < limit);
        &self.writes[count_before(start)..count_before(end)]
    }
}

/// Whether an instruction cannot throw, and has no effect beyond the stack and a primitive local.
pub fn is_safe(insn: &Insn) -> bool {
    // A reference in a local keeps its object alive, which a test can see.
    !matches!(insn, Insn::Store(Kind::Reference, _)) && (get_written_slot(insn).is_some() || is_total(insn))
}

pub fn get_written_slot(insn: &Insn) -> Option<u16> {
    match *insn {
        Insn::Store(_, slot) | Insn::Increment(slot, _) => Some(slot),
        _ => None,
    }
}
