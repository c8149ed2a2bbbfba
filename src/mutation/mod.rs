//! Mutants: where they are, what they change, and the classes that carry them.
//! Operators describe patches; filters drop those in code that nobody wrote.

mod body;
mod catalogue;
mod comparison;
mod constructor;
mod decision;
mod equivalence;
mod filters;
mod find;
mod fingerprint;
mod hierarchy;
mod higher;
mod id;
mod liveness;
mod lookout;
mod mutant;
mod normal;
mod numbers;
mod operator;
mod operators;
mod patch;
mod probe;
mod quote;
mod relation;
#[cfg(test)]
mod scaling_tests;
mod shortcuts;
mod spans;
mod types;
mod value_uses;
mod values;
mod wording;

pub use catalogue::{Selection, catalogue};
pub use decision::{compose, composes};
pub use find::{find, find_in};
pub use fingerprint::{Fingerprint, Identity, Similarity, Structure};
pub use hierarchy::{Declaration, Hierarchy, Use, Visibility};
pub use id::{MutantId, stem};
pub use lookout::watched_by;
pub use mutant::Mutant;
pub use operator::{Family, Operator, Set};
pub use patch::{Edit, Form, Patch, Rehandling, Reshaping};
pub use values::Values;
