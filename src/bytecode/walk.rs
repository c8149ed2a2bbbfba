//! The types at an instruction: the last declared frame, plus a straight-line simulation.
//! Nothing is ever merged, so no class hierarchy is needed.

use super::class::{Access, Class, Code, Method};
use super::descriptor;
use super::error::Result;
use super::frame::{DeclaredFrame, Frame, Locals, Redeclaration, Type};
use super::insn::{Insn, Name};

impl Class {
    /// The types before instruction `index` of one of this class's methods; `None` without frames.
    pub fn frame_at(&self, method: &Method, index: usize) -> Result<Option<Frame>> {
        let Some(code) = &method.code else { return Ok(None) };
        let Some(mut walk) = Walk::new(self, method, code) else { return Ok(None) };
        walk.advance_to(index)?;
        Ok(Some(walk.frame))
    }
}

const CHECKPOINT_INTERVAL: usize = 32;

/// The states of one walk through a method, so that many calls for frames need not each start at its beginning.
#[derive(Default)]
pub struct FrameCheckpoints(Vec<Checkpoint>);

struct Checkpoint {
    index: usize,
    frame: Frame,
    declared: Vec<Type>,
}

impl FrameCheckpoints {
    /// It covers the code up to the first instruction that lacks its operands.
    pub fn new(class: &Class, method: &Method, code: &Code) -> FrameCheckpoints {
        let Some(mut walk) = Walk::new(class, method, code) else { return FrameCheckpoints::default() };
        let take_checkpoint = |index| {
            walk.advance_to(index).ok()?;
            Some(Checkpoint { index, frame: walk.frame.clone(), declared: walk.declared.clone() })
        };
        FrameCheckpoints(
            (0..code.insns.len()).step_by(CHECKPOINT_INTERVAL).map_while(take_checkpoint).collect(),
        )
    }

    /// As [`Class::frame_at`], for the arguments of `new`. It also returns `None` for invalid code.
    pub fn compute_frame(&self, class: &Class, method: &Method, index: usize) -> Option<Frame> {
        let mut walk = Walk::new(class, method, method.code.as_ref()?)?;
        if let Some(checkpoint) = self.0.get(index / CHECKPOINT_INTERVAL).or(self.0.last()) {
            walk.ahead = &walk.ahead[walk.ahead.partition_point(|frame| frame.index <= checkpoint.index)..];
            (walk.index, walk.frame, walk.declared) =
                (checkpoint.index, checkpoint.frame.clone(), checkpoint.declared.clone());
        }
        walk.advance_to(index).ok().map(|()| walk.frame)
    }
}

/// Follows the types forwards through a method.
pub(super) struct Walk<'a> {
    this: &'a Name,
    insns: &'a [Insn],
    /// The declared frames that lie ahead.
    ahead: &'a [DeclaredFrame],
    /// The locals of the last declared frame, by value.
    declared: Vec<Type>,
    redeclared: Vec<&'a Redeclaration>,
    index: usize,
    /// The types before instruction `index`. On method entry, until the first advance.
    pub frame: Frame,
}

impl<'a> Walk<'a> {
    pub fn new(class: &'a Class, method: &Method, code: &'a Code) -> Option<Self> {
        let ahead = code.frames.as_deref()?;
        let this = match &*method.name {
            _ if method.access.has(Access::STATIC) => None,
            "<clinit>" => None,
            "<init>" if class.super_name.is_some() => Some(Type::UninitializedThis),
            _ => Some(Type::Object(class.name.clone())),
        };
        let parameters = descriptor::parameters(&method.descriptor).filter_map(Type::of);
        let declared: Vec<_> = this.into_iter().chain(parameters).collect();
        let frame = Frame { locals: by_slot(&declared).into(), stack: Vec::new() };
        let redeclared = Vec::new();
        Some(Walk { this: &class.name, insns: &code.insns, ahead, declared, redeclared, index: 0, frame })
    }

    pub fn redeclaring(self, changes: impl Iterator<Item = &'a Redeclaration>) -> Self {
        Walk { redeclared: changes.collect(), ..self }
    }

    pub fn advance_to(&mut self, index: usize) -> Result<()> {
        let passed = self.ahead.partition_point(|frame| frame.index <= index);
        let (passed, ahead) = self.ahead.split_at(passed);
        self.ahead = ahead;
        for frame in passed {
            match &frame.locals {
                Locals::Chop(count) => self.declared.truncate(self.declared.len().saturating_sub(*count)),
                Locals::Append(more) => self.declared.extend_from_slice(more),
                Locals::Full(all) => self.declared.clone_from(all),
            }
        }
        if let Some(last) = passed.last() {
            let locals = by_slot(&self.declared);
            if *self.frame.locals != locals {
                self.frame.locals = locals.into();
            }
            self.frame.stack = by_slot(&last.stack);
            self.redeclared.iter().for_each(|change| self.frame.redeclare(change, last.index, self.insns));
            self.index = last.index;
        }
        for at in self.index..index.min(self.insns.len()) {
            self.frame.step(&self.insns[at], at, self.this)?;
        }
        self.index = index;
        Ok(())
    }
}

fn by_slot(values: &[Type]) -> Vec<Type> {
    values.iter().cloned().flat_map(Type::slots).collect()
}
