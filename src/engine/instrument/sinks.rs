//! Finds the locals that a loop only adds to, such as the `StringBuilder` in which it collects its result.
//! What they hold cannot steer the loop, so it repeats for ever if all else does.

use std::ops::RangeInclusive;

use crate::bytecode::{Code, Insn, Kind, Op};

/// `Repeats.java` checks that the object is one of the JDK's, where these do nothing but add.
const ADDERS: [(&str, &[&str]); 3] = [("append", &[]), ("write", &[]), ("add", &["(Ljava/lang/Object;)Z"])];

/// The instructions that can run between two passes of the backward jump at `at`.
pub fn reach(code: &Code, back_edges: &[usize], at: usize) -> RangeInclusive<usize> {
    let span = |edge: usize| (code.insns[edge].targets().fold(edge, usize::min), edge);
    let handlers =
        code.handlers.iter().filter(|it| it.target < it.range.end).map(|it| (it.target, it.range.end - 1));
    let spans: Vec<_> = back_edges.iter().copied().map(span).chain(handlers).collect();
    let (mut first, mut last) = span(at);
    while let Some(&(start, end)) =
        spans.iter().find(|&&(start, end)| start <= last && end >= first && (start < first || end > last))
    {
        (first, last) = (first.min(start), last.max(end));
    }
    first..=last
}

pub fn is_sink(code: &Code, reach: &RangeInclusive<usize>, slot: u16) -> bool {
    let mut loads =
        reach.clone().filter(|&at| code.insns[at] == Insn::Load(Kind::Reference, slot)).peekable();
    loads.peek().is_some() && loads.all(|at| returns(code, at) || only_adds(&code.insns[at + 1..]))
}

/// Whether the method is sure to end from here, whatever the value is.
fn returns(code: &Code, from: usize) -> bool {
    let end = code.insns[from..].iter().find(|insn| insn.targets().next().is_some() || !insn.falls_through());
    code.handlers.is_empty() && end.and_then(Insn::op).is_some_and(Op::is_return)
}

/// Whether this code uses the value on top of the stack just as the receiver of adders, and drops their results.
fn only_adds(insns: &[Insn]) -> bool {
    let mut above = 0;
    for (at, insn) in insns.iter().enumerate() {
        let (taken, left) = insn.stack_effect();
        if insn.targets().next().is_some() || !insn.falls_through() {
            return false;
        }
        if taken <= above {
            above = above - taken + left;
            continue;
        }
        let Insn::Invoke(Op::Invokevirtual | Op::Invokeinterface, callee) = insn else {
            return *insn == Insn::Simple(Op::Pop);
        };
        let is_adder = |(name, forms): &(&str, &[&str])| {
            *name == &*callee.name && (forms.is_empty() || forms.contains(&&*callee.descriptor))
        };
        return taken == above + 1
            && ADDERS.iter().any(is_adder)
            && (left == 0 || only_adds(&insns[at + 1..]));
    }
    false
}
