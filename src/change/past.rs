//! What a change is measured against.
//! A Git revision and old jars each answer the same questions.

use anyhow::Result;

use super::code_impact::RemovedCode;
use super::inputs::InputChange;
use super::region::Part;
use super::trail::Trail;
use crate::bytecode::ClassFile;
use crate::project::{Codebase, Layout, Suite};

/// An earlier state of the project.
pub trait Past: Sync {
    /// What differs in a class of the code under test.
    fn changed_part(&self, layout: &Layout, class: &ClassFile) -> Result<Option<Part>>;

    /// The calls and assignments that the code under test no longer has.
    fn list_removed_code(&self, codebase: &Codebase) -> Vec<RemovedCode>;

    /// How the files other than code have changed for the tests of `suite`.
    fn get_input_change(&self, suite: &Suite<'_>, codebase: &Codebase) -> InputChange;

    /// The internal names of those that are new or differ.
    fn changed_tests<'a>(&self, suite: &Suite<'a>, codebase: &Codebase) -> Vec<&'a str>;

    /// Of the test code that was edited or removed.
    fn trails(&self, suite: &Suite<'_>, codebase: &Codebase) -> Vec<Trail>;
}
