//! Symbolic instructions, the same for code that was read and code to splice in.
//! They hold names instead of pool indices, and instruction indices instead of offsets.

use std::sync::Arc;

use super::descriptor::{self, Kind};
use super::op::Op;

/// An internal class name, a member's name or a descriptor.
pub type Name = Arc<str>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Insn {
    /// An instruction without operands.
    Simple(Op),
    Push(Constant),
    Load(Kind, u16),
    Store(Kind, u16),
    /// `iinc`: a local and the amount.
    Increment(u16, i16),
    Field(Op, Arc<Member>),
    Invoke(Op, Arc<Member>),
    /// `invokedynamic`. It is valid only in the class that it was read from.
    Dynamic(Arc<CallSite>),
    /// `new`, `anewarray`, `checkcast` or `instanceof`, with a class name or an array descriptor.
    Type(Op, Name),
    /// `newarray`, with the JVM's code for the element type.
    NewArray(u8),
    /// `multianewarray`, with the array's descriptor and the number of lengths on the stack.
    MultiArray(Name, u8),
    /// The target is the index of an original instruction, in new code too.
    Jump(Op, usize),
    Switch(Arc<Switch>),
    Ret(u16),
}

/// Floating-point constants are held as bits, so that NaN equals itself and -0.0 is not 0.0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Null,
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    String(Name),
    Class(Name),
    /// A method type or handle, a dynamic constant, or a string that is not valid Unicode.
    Pooled {
        index: u16,
        descriptor: Name,
    },
}

/// A reference to a field or a method.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub owner: Name,
    pub name: Name,
    pub descriptor: Name,
    pub owner_is_interface: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    pub name: Name,
    pub descriptor: Name,
    pub bootstrap: Arc<Member>,
    /// The method handles among the bootstrap's arguments: a lambda's body or a method reference.
    pub handles: Arc<[Arc<Member>]>,
    pub(super) index: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Switch {
    /// Keys in ascending order, with their targets.
    pub cases: Vec<(i32, usize)>,
    pub default: usize,
}

impl Constant {
    pub fn zero(kind: Kind) -> Constant {
        match kind {
            Kind::Int => Constant::Int(0),
            Kind::Long => Constant::Long(0),
            Kind::Float => Constant::Float(0),
            Kind::Double => Constant::Double(0),
            Kind::Reference => Constant::Null,
        }
    }

    fn descriptor(&self) -> &str {
        match self {
            Constant::Null => "A",
            Constant::Int(_) => "I",
            Constant::Long(_) => "J",
            Constant::Float(_) => "F",
            Constant::Double(_) => "D",
            Constant::String(_) => "Ljava/lang/String;",
            Constant::Class(_) => "Ljava/lang/Class;",
            Constant::Pooled { descriptor, .. } => descriptor,
        }
    }
}

impl Member {
    /// A member of a class that is no interface.
    pub fn new(owner: &str, name: &str, descriptor: &str) -> Member {
        Member {
            owner: owner.into(),
            name: name.into(),
            descriptor: descriptor.into(),
            owner_is_interface: false,
        }
    }

    pub fn is(&self, owner: &str, name: &str) -> bool {
        *self.name == *name && *self.owner == *owner
    }
}

impl Insn {
    pub fn int(value: i32) -> Insn {
        Insn::Push(Constant::Int(value))
    }

    pub fn get_static(owner: &str, name: &str, descriptor: &str) -> Insn {
        Insn::Field(Op::Getstatic, Member::new(owner, name, descriptor).into())
    }

    pub fn invoke_static(owner: &str, name: &str, descriptor: &str) -> Insn {
        Insn::Invoke(Op::Invokestatic, Member::new(owner, name, descriptor).into())
    }

    /// Discards one value.
    pub fn pop(kind: Kind) -> Insn {
        Insn::Simple(if kind.slots() == 2 { Op::Pop2 } else { Op::Pop })
    }

    /// Discards the reference that lies under a value, or on top if there is none.
    pub fn pop_under(value: Option<Kind>) -> Vec<Insn> {
        let ops: &[Op] = match value.map(Kind::slots) {
            None => &[Op::Pop],
            Some(1) => &[Op::Swap, Op::Pop],
            Some(_) => &[Op::Dup2X1, Op::Pop2, Op::Pop],
        };
        ops.iter().copied().map(Insn::Simple).collect()
    }

    /// Returns a value of this kind, or none.
    pub fn return_of(kind: Option<Kind>) -> Insn {
        let in_order_of_kinds = [Op::Ireturn, Op::Lreturn, Op::Freturn, Op::Dreturn, Op::Areturn];
        Insn::Simple(kind.map_or(Op::Return, |kind| in_order_of_kinds[kind as usize]))
    }

    /// The opcode, for the variants that hold one.
    pub fn op(&self) -> Option<Op> {
        match self {
            Insn::Simple(op)
            | Insn::Field(op, _)
            | Insn::Invoke(op, _)
            | Insn::Type(op, _)
            | Insn::Jump(op, _) => Some(*op),
            _ => None,
        }
    }

    /// The method that it calls, unless through `invokedynamic`.
    pub fn callee(&self) -> Option<&Member> {
        if let Insn::Invoke(_, callee) = self { Some(callee) } else { None }
    }

    /// Whether it calls a method of this name, in whichever class.
    pub fn calls(&self, name: &str) -> bool {
        self.callee().is_some_and(|callee| *callee.name == *name)
    }

    /// The instructions that it may jump to.
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        let (first, cases) = match self {
            Insn::Jump(_, target) => (Some(*target), &[][..]),
            Insn::Switch(switch) => (Some(switch.default), &switch.cases[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(cases.iter().map(|case| case.1))
    }

    /// Whether the next instruction may run after it.
    pub fn falls_through(&self) -> bool {
        match self {
            Insn::Simple(op) => !op.is_return() && *op != Op::Athrow,
            Insn::Jump(Op::Goto, _) | Insn::Switch(_) | Insn::Ret(_) => false,
            _ => true,
        }
    }

    /// The values that it takes from the stack, deepest first. Empty for an [`Op::shuffle`].
    pub fn operands(&self) -> Vec<Kind> {
        fn kinds(method: &str) -> impl Iterator<Item = Kind> {
            descriptor::parameters(method).filter_map(Kind::of)
        }
        let receiver = matches!(
            self.op(),
            Some(Op::Getfield | Op::Putfield | Op::Invokevirtual | Op::Invokespecial | Op::Invokeinterface)
        );
        let receiver = receiver.then_some(Kind::Reference).into_iter();
        match self {
            Insn::Simple(op) | Insn::Type(op, _) | Insn::Jump(op, _) => kinds(op.effect()).collect(),
            Insn::Store(kind, _) => vec![*kind],
            Insn::Field(Op::Putstatic | Op::Putfield, field) => {
                receiver.chain(Kind::of(&field.descriptor)).collect()
            }
            Insn::Field(..) => receiver.collect(),
            Insn::Invoke(_, callee) => receiver.chain(kinds(&callee.descriptor)).collect(),
            Insn::Dynamic(site) => kinds(&site.descriptor).collect(),
            Insn::NewArray(_) | Insn::Switch(_) => vec![Kind::Int],
            Insn::MultiArray(_, lengths) => vec![Kind::Int; usize::from(*lengths)],
            Insn::Push(_) | Insn::Load(..) | Insn::Increment(..) | Insn::Ret(_) => Vec::new(),
        }
    }

    /// The value that it leaves on the stack. `None` for an [`Op::shuffle`].
    pub fn result(&self) -> Option<Kind> {
        Kind::of(self.result_descriptor())
    }

    /// `A` stands for a reference whose type takes more than a descriptor to tell.
    pub(super) fn result_descriptor(&self) -> &str {
        match self {
            Insn::Simple(op) | Insn::Type(op, _) | Insn::Jump(op, _) => descriptor::result(op.effect()),
            Insn::Push(constant) => constant.descriptor(),
            Insn::Load(kind, _) => kind.descriptor(),
            Insn::Field(Op::Getstatic | Op::Getfield, field) => &field.descriptor,
            Insn::Invoke(_, callee) => descriptor::result(&callee.descriptor),
            Insn::Dynamic(site) => descriptor::result(&site.descriptor),
            Insn::NewArray(element @ 4..=11) => {
                ["[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"][usize::from(element - 4)]
            }
            Insn::NewArray(_) => "A",
            Insn::MultiArray(array, _) => array,
            Insn::Field(..) | Insn::Store(..) | Insn::Increment(..) | Insn::Switch(_) | Insn::Ret(_) => "V",
        }
    }

    /// How many stack slots it takes, and how many it leaves.
    pub fn stack_effect(&self) -> (usize, usize) {
        #[cfg(test)]
        STACK_EFFECT_CALL_COUNT.set(STACK_EFFECT_CALL_COUNT.get() + 1);
        if let Some((taken, left)) = self.op().and_then(Op::shuffle) {
            return (taken, left.len());
        }
        let slots = |kind: Kind| usize::from(kind.slots());
        (self.operands().into_iter().map(slots).sum(), self.result().map_or(0, slots))
    }
}

#[cfg(test)]
thread_local! {
    /// Each scan of an expression calls `stack_effect` for each instruction, so tests measure work by it.
    pub static STACK_EFFECT_CALL_COUNT: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}
