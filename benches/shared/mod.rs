//! What the benchmarks share: the corpus, the tools that run on it, and the stopwatch.
//! Each benchmark includes this module and uses a part of it.
#![allow(dead_code)]

pub mod agreement;
pub mod corpus;
pub mod jarwin;
pub mod junit;
pub mod measure;
pub mod options;
pub mod pit;
pub mod results;
pub mod subject;
#[path = "../../tests/support/mod.rs"]
pub mod support;
pub mod table;
