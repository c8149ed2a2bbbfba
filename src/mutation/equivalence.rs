//! Cheap proofs that an edit cannot change what a method does, each with its argument in words.
//! They look at the edit and know no operator. Where one is in doubt, it says nothing.

use std::collections::BTreeSet;

use super::body::Body;
use super::liveness::is_live;
use super::normal::{Span, landing};
use super::numbers::{self, COMPARISONS, NEGATIONS};
use super::patch::Edit;
use super::relation::Relation;
use super::value_uses::{get_written_slot, is_safe};
use super::values::THIS;
use super::wording;
use crate::bytecode::{Constant, Insn, Kind, Op, descriptor};

const PROOFS: [fn(&Body, &Span) -> Option<String>; 5] =
    [neutral_operand, impossible_ordering, ignored_sign, unread_value, default_value];

pub fn argument(body: &Body, edit: &Edit) -> Option<String> {
    let span = Span::of(body, edit);
    PROOFS.iter().find_map(|proof| proof(body, &span))
}

/// The instruction that pushed the value on top of the stack, if it stands right before `index`.
fn before<'a>(body: &Body<'a>, index: usize) -> Option<&'a Insn> {
    body.follows_on(index).then(|| &body.insns[index - 1]).filter(|insn| insn.result().is_some())
}

/// `x * 1` and `x / 1`, or `x + 0` and `x`.
fn neutral_operand(body: &Body, span: &Span) -> Option<String> {
    let ([original], [mutated]) = (&body.insns[span.range.clone()], &span.code[..]) else { return None };
    let right = before(body, span.range.start)?;
    let (value, is_whole) = (numbers::pushed(right)?, matches!(right.result(), Some(Kind::Int | Kind::Long)));
    // What the operation multiplies its left operand by. Adding 0.0 is no such thing: it turns -0.0 into 0.0.
    let factor = |insn: &Insn| match (insn.op().and_then(numbers::symbol), value) {
        (None, _) if *insn == Insn::pop(right.result()?) => Some(1.0),
        (Some("*" | "/"), 1.0 | -1.0) => Some(value),
        (Some("+" | "-" | "|" | "^" | "<<" | ">>" | ">>>"), 0.0) | (Some("&"), -1.0) if is_whole => Some(1.0),
        _ => None,
    };
    // A float's NaN may lose its signal in an operation, so dropping that is not quite the same.
    let is_comparable = is_whole || mutated.op().and_then(numbers::symbol).is_some();
    (is_comparable
        && original.op().and_then(numbers::symbol).is_some()
        && factor(original)? == factor(mutated)?)
    .then(|| format!("with {value} as the right operand, both give the same result"))
}

/// `array.length == 0` and `array.length <= 0`.
fn impossible_ordering(body: &Body, span: &Span) -> Option<String> {
    let (site, original) = (span.range.start, &body.insns[span.range.clone()]);
    let [Insn::Jump(jump, target)] = *original else { return None };
    let (taken, operands) = (Relation::of(jump)?, original[0].operands().len());
    let pops = span.code.iter().take_while(|insn| insn.op() == Some(Op::Pop)).count();
    let mutated = match span.code[pops..] {
        [Insn::Jump(op, to)]
            if to == target && Relation::of(op)?.jump_like(jump) == Some(op) && pops == 0 =>
        {
            Relation::of(op)?
        }
        [Insn::Jump(Op::Goto, to)] if to == target && pops == operands => Relation::ALWAYS,
        [] if pops == operands => Relation::NEVER,
        _ => return None,
    };
    if target > site && landing(body, target) == landing(body, site + 1) {
        return Some("both branches lead to the same code".into());
    }
    let left = site + 1 - operands;
    let right = if operands == 2 { numbers::pushed(before(body, site)?)? } else { 0.0 };
    let (least, most) = bounds(before(body, left)?)?;
    let possible = [least < right, least <= right && right <= most, most > right];
    let differs = taken.difference(mutated);
    let mut orderings = Relation::ORDERINGS.into_iter().zip(possible);
    orderings.all(|(ordering, is_possible)| !is_possible || !differs.includes(ordering)).then(|| {
        let value = wording::value_before(body, left);
        let range =
            if most.is_finite() { format!("from {least} to {most}") } else { format!("{least} or more") };
        format!("`{value}` is always {range}, and there both conditions agree")
    })
}

/// The least and the greatest value that an instruction can push. A collection's `size()` is anybody's code.
fn bounds(insn: &Insn) -> Option<(f64, f64)> {
    let of_type = |descriptor: &str| match descriptor {
        "Z" => Some((0.0, 1.0)),
        "C" => Some((0.0, u16::MAX.into())),
        _ => None,
    };
    match insn {
        Insn::Simple(Op::Arraylength) => Some((0.0, f64::INFINITY)),
        Insn::Simple(Op::Caload | Op::I2c) => of_type("C"),
        Insn::Type(Op::Instanceof, _) => of_type("Z"),
        Insn::Field(_, field) => of_type(&field.descriptor),
        Insn::Invoke(_, callee) => {
            let class = callee.owner.strip_prefix("java/lang/");
            match (matches!(class, Some("String" | "StringBuilder" | "StringBuffer")), &*callee.name) {
                (true, "length") => Some((0.0, f64::INFINITY)),
                (true, "indexOf" | "lastIndexOf") => Some((-1.0, f64::INFINITY)),
                _ => of_type(descriptor::result(&callee.descriptor)),
            }
        }
        _ => None,
    }
}

/// `x == 0` and `-x == 0`.
fn ignored_sign(body: &Body, span: &Span) -> Option<String> {
    let changes_sign =
        |it: &Insn| numbers::is_absolute(it) || it.op().is_some_and(|op| NEGATIONS.contains(&op));
    let is_zero_test = match &body.insns[span.range.end..] {
        [Insn::Jump(Op::Ifeq | Op::Ifne, _), ..] => true,
        [zero, Insn::Simple(compare), Insn::Jump(Op::Ifeq | Op::Ifne, _), ..] => {
            numbers::pushed(zero) == Some(0.0) && COMPARISONS.contains(compare)
        }
        _ => false,
    };
    (is_zero_test && body.insns[span.range.clone()].iter().chain(&span.code).all(changes_sign))
        .then(|| "the value is only tested for zero, where its sign does not matter".into())
}

/// Follows straight code that cannot throw, and notes how far its effects reach.
#[derive(Default)]
struct Effects {
    /// Of the stack, relative to the start.
    height: isize,
    lowest: isize,
    written: BTreeSet<(u16, usize)>,
}

impl Effects {
    fn run(&mut self, code: &[Insn], place: usize) -> Option<()> {
        for (at, insn) in code.iter().enumerate() {
            let has_divisor = at > 0 && numbers::pushed(&code[at - 1]).is_some_and(|divisor| divisor != 0.0);
            if !(is_safe(insn) || numbers::divides(insn) && has_divisor) {
                return None;
            }
            self.written.extend(get_written_slot(insn).map(|slot| (slot, place)));
            let (taken, left) = insn.stack_effect();
            self.lowest = self.lowest.min(self.height - taken as isize);
            self.height += left as isize - taken as isize;
        }
        Some(())
    }
}

/// `return i++`, or a first value that is always overwritten.
fn unread_value(body: &Body, span: &Span) -> Option<String> {
    let (mut effects, uses) = (Effects::default(), body.get_value_uses());
    effects.run(&span.code, span.range.start.saturating_sub(1))?;
    effects.height = 0;
    effects.run(&body.insns[span.range.clone()], span.range.end)?;
    // What the edit may have changed on the stack has to be used up.
    let end = uses.find_end(span.range.end, effects.height - effects.lowest)?;
    let later_writes = uses.get_writes(span.range.end, end).iter().map(|&(index, slot)| (slot, index + 1));
    // The last write takes the expression's result, so it is the likeliest to be read.
    let mut writes = later_writes.clone().rev().chain(effects.written.iter().copied());
    let mut checked_slots = BTreeSet::new();
    if writes.any(|(slot, _)| checked_slots.insert(slot) && is_live(body.code, slot, end)) {
        return None;
    }
    effects.written.extend(later_writes);
    let name = |&(slot, place): &(u16, usize)| Some(&body.code.variable(slot, place)?.name);
    Some(match effects.written.iter().find_map(name) {
        Some(name) => format!("it changes only `{name}`, whose value is never read afterwards"),
        None => "it changes only a value that is never read afterwards".into(),
    })
}

/// `count = 0` in a constructor, before any other code has seen the object.
fn default_value(body: &Body, span: &Span) -> Option<String> {
    let store = span.range.end.checked_sub(1)?;
    let [.., THIS, Insn::Push(value), Insn::Field(Op::Putfield, field)] = &body.insns[..=store] else {
        return None;
    };
    let is_removal = span.code.iter().all(|insn| matches!(insn.op(), Some(Op::Pop | Op::Pop2)))
        && (store - 2..=store).contains(&span.range.start);
    let is_harmless_use = |index: usize| match &body.insns[index] {
        Insn::Field(Op::Putfield, other) => index == store || other.name != field.name,
        insn => insn.callee().is_some_and(|callee| callee.is("java/lang/Object", "<init>")),
    };
    let keeps_this = |index: usize| match body.insns[index] {
        THIS => (body.values.consumers(index))
            .is_some_and(|users| users.iter().all(|it| it.nth == 0 && is_harmless_use(it.index))),
        Insn::Store(_, 0) => false,
        _ => true,
    };
    let is_proved = &*body.method.name == "<init>"
        && is_removal
        && *value == Constant::zero(Kind::of(&field.descriptor)?)
        && (0..=store).all(|index| !body.entered[index] && keeps_this(index));
    is_proved.then(|| format!("in a new object, `{}` has that value already", field.name))
}
