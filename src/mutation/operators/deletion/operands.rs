//! Deletes a binary operator, and one of its operands with it.
//! The three operators differ in which operands they take.

use std::ops::Range;

use crate::bytecode::{Constant, Insn, Kind, Op};
use crate::mutation::body::{Body, Change};
use crate::mutation::decision::{self, faults};
use crate::mutation::numbers::is_conversion;
use crate::mutation::operators::traditional::arithmetic::{is_complement, symbol_at};
use crate::mutation::operators::traditional::update::Update;
use crate::mutation::patch::Patch;
use crate::mutation::spans::Spans;
use crate::mutation::wording::{self, became};

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

pub fn delete_variable(body: &Body) -> Vec<Change> {
    binary(body, |operand| {
        matches!(
            operand,
            [Insn::Load(..) | Insn::Field(Op::Getstatic, _)]
                | [Insn::Load(..), Insn::Field(Op::Getfield, _)]
                | [Insn::Load(..), Insn::Simple(Op::Arraylength)]
        )
    })
}

pub fn delete_constant(body: &Body) -> Vec<Change> {
    binary(body, |operand| matches!(operand, [Insn::Push(_)]))
}

pub fn delete_operator(body: &Body) -> Vec<Change> {
    binary(body, |_| true).into_iter().chain(decision::changes(body, faults::omit_operand)).collect()
}

/// `may_go` sees an operand's code without its conversions, or no code if that cannot be told.
fn binary(body: &Body, may_go: fn(&[Insn]) -> bool) -> Vec<Change> {
    let spans = Spans::new(body);
    let calls: Vec<_> = (0..body.insns.len()).filter(|&index| body.insns[index].callee().is_some()).collect();
    let mut changes = Vec::new();
    for (index, insn) in body.insns.iter().enumerate() {
        let Some(symbol) = symbol_at(body, index).filter(|_| !is_complement(body, index)) else { continue };
        let [left_kind, right_kind] = insn.operands()[..] else { continue };
        // `a++` has no operands in the source. `a += b` can only lose its `+`, and with that the first `a`.
        let update = Update::at(body, index).filter(|update| !update.may_be_plain());
        let is_written = |side| update.as_ref().is_none_or(|update| side == Side::Left && !update.is_step);
        let right = spans.value(index, right_kind.slots().into());
        let left = right.as_ref().and_then(|right| spans.value(right.start, left_kind.slots().into()));
        let texts = wording::operands(body, index);
        for (side, range, kind) in [(Side::Right, right, right_kind), (Side::Left, left, left_kind)] {
            let code = &body.insns[range.clone().unwrap_or_default()];
            if !is_written(side) || !may_go(unconverted(code)) {
                continue;
            }
            let mut patch = Patch::from(body.edit(index..index + 1, discard(side, left_kind, right_kind)));
            if let Some(range) = range.filter(|range| is_plain_call(body, &calls, range)) {
                patch.edits.insert(0, body.edit(range, vec![Insn::Push(Constant::zero(kind))]));
            }
            let kept = &texts[usize::from(side == Side::Left)];
            changes.push(Change {
                site: index,
                description: became(&texts.join(&format!(" {symbol} ")), kept),
                patch,
            });
        }
    }
    changes
}

fn unconverted(code: &[Insn]) -> &[Insn] {
    match code {
        [rest @ .., last] if is_conversion(last) => rest,
        _ => code,
    }
}

/// Whether an operand calls something, and can be left out without a local missing its value.
/// `calls` has the indices of the method's calls, in order.
fn is_plain_call(body: &Body, calls: &[usize], range: &Range<usize>) -> bool {
    let first_call = calls.get(calls.partition_point(|&index| index < range.start));
    first_call.is_some_and(|index| range.contains(index))
        && body.get_value_uses().get_writes(range.start, range.end).is_empty()
}

/// Takes both operands, and leaves the other one with the type of the result.
fn discard(side: Side, left: Kind, right: Kind) -> Vec<Insn> {
    let ops: &[Op] = match (side, left.slots(), right.slots()) {
        (Side::Right, ..) => return vec![Insn::pop(right)],
        (_, 1, _) => &[Op::Swap, Op::Pop],
        // The distance by which a long is shifted.
        (_, _, 1) => &[Op::I2l, Op::Dup2X2, Op::Pop2, Op::Pop2],
        _ => &[Op::Dup2X2, Op::Pop2, Op::Pop2],
    };
    ops.iter().copied().map(Insn::Simple).collect()
}
