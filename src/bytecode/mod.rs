//! Class files: read them, know the types at an instruction, splice in new code.
//! Knows nothing of mutants.

mod assemble;
mod class;
mod code_attribute;
mod cursor;
mod decode;
pub mod descriptor;
mod digest;
mod edits;
mod encode;
mod error;
mod file;
mod frame;
mod handlers;
mod insn;
mod listing;
mod members;
mod op;
mod pool;
mod read;
mod splice;
mod walk;

pub use class::{Access, Annotations, Class, Code, Field, Handler, Method, Variable};
pub use descriptor::Kind;
pub use digest::{Digests, hash};
pub use edits::{Condition, MethodEdits};
pub use error::Error;
pub use file::ClassFile;
pub use frame::{Frame, Redeclaration, Type};
pub use handlers::{HandlerChange, NewHandler};
#[cfg(test)]
pub use insn::STACK_EFFECT_CALL_COUNT;
pub use insn::{CallSite, Constant, Insn, Member, Name, Switch};
pub use members::MemberChange;
pub use op::Op;
pub use splice::Splicer;
pub use walk::FrameCheckpoints;
