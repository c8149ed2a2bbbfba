//! What to mutate and what to test it with: jars, class folders, the classpath, the JDK, Maven and Gradle.
//! A `Request` gives a `Layout` of paths for each module, `Codebase` reads their classes, and `Project` makes `Module`s.

pub mod archive;
mod arguments;
mod assemble;
mod build;
mod candidates;
pub mod classpath;
mod code;
mod codebase;
mod inputs;
mod jdk;
mod launch;
mod layout;
mod libraries;
mod manifest;
mod missing;
mod module;
mod module_path;
mod names;
mod option_variables;
mod origin;
mod outline;
mod platform;
mod pom;
mod repack;
mod request;
mod root;
mod sources;
mod survey;

pub use arguments::ArgumentKind;
pub use assemble::Project;
pub use build::{Shell, module_folder};
pub use code::{is_framework, uses_framework};
pub use codebase::{Codebase, Suite, Targets};
pub use inputs::Inputs;
pub use layout::Layout;
pub use missing::is_jdk;
pub use module::{Jdk, Module};
pub use names::NameFilter;
pub use option_variables::OptionVariable;
pub use origin::{Origin, Part, digest, harden_origin, origin};
pub use request::Request;
pub use root::{classes_in, files_in};
pub use sources::{Source, Sources};
pub use survey::survey;
