//! One method's code as operators and filters see it,
//! with the facts about its flow that several of them need.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::hierarchy::Hierarchy;
use super::numbers::is_total;
use super::patch::{Edit, Patch};
use super::value_uses::ValueUses;
use super::values::Values;
use crate::bytecode::{Access, Class, Code, Frame, FrameCheckpoints, Handler, Insn, Member, Method, Op};

pub struct Body<'a> {
    pub hierarchy: &'a Hierarchy<'a>,
    pub class: &'a Class,
    pub method: &'a Method,
    pub code: &'a Code,
    pub insns: &'a [Insn],
    /// For each instruction, whether a jump or a handler leads to it.
    pub entered: Vec<bool>,
    pub values: Values<'a>,
    number: usize,
    heights: OnceCell<Vec<usize>>,
    value_uses: OnceCell<ValueUses>,
    frame_checkpoints: OnceCell<FrameCheckpoints>,
    discardable_starts: OnceCell<Vec<Option<usize>>>,
}

/// The indices of the instructions that filters say to leave alone.
pub type Marks = FixedBitSet;

/// What an operator proposes.
pub struct Change {
    /// The instruction that the mutant is reported at, and that filters judge it by.
    pub site: usize,
    pub description: String,
    pub patch: Patch,
}

impl<'a> Body<'a> {
    pub fn all(class: &'a Class, hierarchy: &'a Hierarchy<'a>) -> impl Iterator<Item = Body<'a>> {
        class.bodies().map(move |(number, method, code)| Body {
            hierarchy,
            class,
            method,
            code,
            insns: &code.insns,
            entered: code.entries(),
            values: Values::new(code),
            number,
            heights: OnceCell::new(),
            value_uses: OnceCell::new(),
            frame_checkpoints: OnceCell::new(),
            discardable_starts: OnceCell::new(),
        })
    }

    /// The method's index in its class.
    pub fn number(&self) -> usize {
        self.number
    }

    pub fn has_this(&self) -> bool {
        !self.method.access.has(Access::STATIC)
    }

    pub fn edit(&self, range: Range<usize>, code: Vec<Insn>) -> Edit {
        Edit { class: self.class.name.clone(), method: self.number, range, code }
    }

    /// Whether an edit lies in this method.
    pub fn holds(&self, edit: &Edit) -> bool {
        edit.method == self.number && edit.class == self.class.name
    }

    /// Puts new code in the place of one instruction.
    pub fn replace(&self, site: usize, code: Vec<Insn>, description: String) -> Change {
        Change { site, description, patch: self.edit(site..site + 1, code).into() }
    }

    /// Asks at each instruction for new code to replace it, and for a description of that.
    pub fn replace_each(&self, propose: impl Fn(usize, &Insn) -> Option<(Vec<Insn>, String)>) -> Vec<Change> {
        let change = |(site, insn)| {
            let (code, description) = propose(site, insn)?;
            Some(self.replace(site, code, description))
        };
        self.insns.iter().enumerate().filter_map(change).collect()
    }

    /// Whether the instruction at `index` runs only after the one before it, and under the same handlers.
    pub fn follows_on(&self, index: usize) -> bool {
        let is_edge = |handler: &Handler| handler.range.start == index || handler.range.end == index;
        index > 0 && self.entered.get(index) == Some(&false) && !self.code.handlers.iter().any(is_edge)
    }

    /// Each index with the instructions from there on, for matching against slice patterns.
    pub fn tails(&self) -> impl Iterator<Item = (usize, &'a [Insn])> + use<'a> {
        let insns = self.insns;
        (0..insns.len()).map(move |index| (index, &insns[index..]))
    }

    /// The field of `this`, if returning it is all that the method does.
    pub fn returned_field(&self) -> Option<&'a Member> {
        match self.insns {
            [Insn::Load(_, 0), Insn::Field(Op::Getfield, field), Insn::Simple(_)] if self.has_this() => {
                Some(field)
            }
            _ => None,
        }
    }

    /// Whether the code at `index` sends a pattern switch back to try its next case.
    pub fn tries_next_case(&self, index: usize) -> bool {
        let [Insn::Push(_), Insn::Store(..), Insn::Jump(Op::Goto, top), ..] = self.insns[index..] else {
            return false;
        };
        self.insns[top..].iter().take(4).any(|insn| matches!(insn, Insn::Dynamic(site) if &*site.bootstrap.owner == "java/lang/runtime/SwitchBootstraps"))
    }

    /// Where control leaves the code that the handler at `target` protects.
    pub fn exits(&self, target: usize) -> BTreeSet<usize> {
        let handlers = self.code.handlers.iter().filter(|handler| handler.target == target);
        let ranges: Vec<_> = handlers.map(|handler| handler.range.clone()).collect();
        let jumps = ranges.iter().flat_map(|range| &self.insns[range.clone()]).flat_map(Insn::targets);
        let exits = ranges.iter().map(|range| range.end).chain(jumps);
        exits.filter(|exit| !ranges.iter().any(|range| range.contains(exit))).collect()
    }

    /// The types before an instruction; `None` in a class without frames.
    pub fn frame(&self, index: usize) -> Option<Frame> {
        let checkpoints =
            self.frame_checkpoints.get_or_init(|| FrameCheckpoints::new(self.class, self.method, self.code));
        checkpoints.compute_frame(self.class, self.method, index)
    }

    /// The slots on the stack before an instruction.
    pub fn height(&self, index: usize) -> usize {
        self.heights.get_or_init(|| self.stack_heights())[index]
    }

    pub fn get_value_uses(&self) -> &ValueUses {
        self.value_uses.get_or_init(|| ValueUses::new(self.insns))
    }

    /// The start of the code that computes the result of instruction `index`,
    /// if that code is straight, cannot throw and has no other effect.
    pub fn get_discardable_start(&self, index: usize) -> Option<usize> {
        self.discardable_starts.get_or_init(|| self.find_discardable_starts())[index]
    }

    fn find_discardable_starts(&self) -> Vec<Option<usize>> {
        let mut starts: Vec<Option<usize>> = Vec::with_capacity(self.insns.len());
        for (index, insn) in self.insns.iter().enumerate() {
            let find_start = || {
                let (mut start, (mut missing_slots, result_slots)) = (index, insn.stack_effect());
                while missing_slots > 0 {
                    let operand = self.follows_on(start).then(|| start - 1)?;
                    missing_slots = missing_slots.checked_sub(self.insns[operand].stack_effect().1)?;
                    start = starts[operand]?;
                }
                (result_slots > 0).then_some(start)
            };
            starts.push(is_total(insn).then(find_start).flatten());
        }
        starts
    }

    /// Where the code starts that computes the operands of instruction `index`.
    pub fn operands_start(&self, index: usize) -> usize {
        let heights = self.heights.get_or_init(|| self.stack_heights());
        let base = heights[index].saturating_sub(self.insns[index].stack_effect().0);
        heights[..=index].iter().rposition(|&height| height <= base).unwrap_or(0)
    }

    /// The slots on the stack before each instruction. One pass will do, since compilers jump
    /// backwards only to code that they have entered from above or with an empty stack.
    fn stack_heights(&self) -> Vec<usize> {
        let mut known = vec![None; self.insns.len() + 1];
        self.code.handlers.iter().for_each(|handler| known[handler.target] = Some(1));
        let mut heights = Vec::with_capacity(self.insns.len());
        for (index, insn) in self.insns.iter().enumerate() {
            let before: usize = known[index].unwrap_or(0);
            let (taken, left) = insn.stack_effect();
            for next in insn.targets().chain(insn.falls_through().then_some(index + 1)) {
                known[next].get_or_insert(before.saturating_sub(taken) + left);
            }
            heights.push(before);
        }
        heights
    }
}
