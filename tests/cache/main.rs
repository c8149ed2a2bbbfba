//! The cache, on the project in `fixtures/edits`.
//! Whatever it reuses must be what a run without it gives.

#[path = "../support/mod.rs"]
mod support;

mod edits;
mod file_attributes;
mod folder;
mod shop;
