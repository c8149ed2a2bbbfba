//! Scores, and what a kill matrix tells: reduced suites, dominator mutants and coupling.
//! Pure: tested without a JVM.

mod coupling;
mod dominators;
mod matrix;
mod pseudo;
mod reduction;
mod score;

pub use coupling::{Coupling, Draw, Pairs, Shares, Within};
pub use dominators::dominators;
pub use matrix::KillMatrix;
pub use pseudo::{is_extreme, pseudo_tested};
pub use reduction::Reduction;
pub use score::{Bounds, Tally};
