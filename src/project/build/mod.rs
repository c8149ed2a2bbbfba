//! Maven and Gradle projects: the build tool compiles them, and describes their modules and tests.
//! It is started only when something has changed since it last ran.

mod description;
mod gradle;
mod layouts;
mod maven;
mod place;
mod resolve;
mod settings_files;
mod stamp;
mod tool;
mod wanted;

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, bail};

pub use self::maven::{Artifact, Fetcher};
use self::place::Place;
pub use self::place::{has_build, module_folder};
pub use self::resolve::resolve;
pub use self::tool::Shell;
use self::tool::{Kind, Tool};
use self::wanted::Wanted;
use super::layout::Layout;
use super::request::Request;
use crate::failure::Failure;

/// The modules that `request` chooses, or else those in the folder `project`, and the others that a run needs.
pub fn layouts(project: &Path, request: &Request, shell: &Shell) -> Result<Vec<Layout>> {
    let place = Place::of(project)?;
    if request.touched.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Vec::new());
    }
    let attempts = || {
        let tools = place.roots.iter().map(|root| Tool { kind: place.kind, root: Some(root), shell });
        tools.zip(&place.roots).map(|(tool, root)| (tool, root, Wanted::new(&place.folder, root, request)))
    };
    for (tool, root, wanted) in attempts() {
        if let Some(modules) = stamp::unchanged(root, &tool, &wanted).filter(|it| place.is_among(root, it)) {
            // The build may have written them into resources, which the tests read.
            settings_files::register_secrets(&tool);
            return layouts::of(modules, root, &wanted);
        }
    }
    for (tool, root, wanted) in attempts() {
        let started = SystemTime::now();
        let answers = tempfile::tempdir()?;
        fs::write(answers.path().join("wanted"), wanted.lines())?;
        (shell.announce)(&format!("Compiling with {}", place.kind));
        let built = match place.kind {
            Kind::Maven => maven::describe(&tool, answers.path()),
            Kind::Gradle => gradle::describe(&tool, answers.path()),
        };
        let modules = description::read_all(answers.path())?;
        // A POM further up need not list this folder among its modules.
        if place.roots.last() != Some(root) && !place.is_among(root, &modules) {
            continue;
        }
        built?;
        if modules.is_empty() {
            break;
        }
        stamp::save(root, &tool, &wanted, &modules, started);
        return layouts::of(modules, root, &wanted);
    }
    bail!(Failure::Input(format!(
        "{} did not describe the project\n\
         Build it, then name the compiled code with --classes, --tests and --classpath.",
        place.kind
    )))
}
