//! What users leave out of the score:
//! single mutants, in the ignore file, and whole methods and classes, by name or annotation.

mod exclusions;
mod file;
mod identity;
mod renames;
mod statements;
mod variables;

pub use exclusions::{Exclusions, parse_classes};
pub use file::{FILE_NAME, IgnoreFile, Ignored};
pub use identity::{Home, SavedMutant, Scope, is_same_module, take_fingerprints};
pub use renames::list_quoted_names;
pub use statements::unnumbered;
