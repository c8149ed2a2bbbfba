//! Finds the build that a folder belongs to, by the names of files alone.
//! A module is built from its project's root, so that its siblings need not be installed.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::description::Description;
use super::tool::Kind;
use crate::failure::Failure;

const POM: [&str; 1] = ["pom.xml"];
const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const GRADLE_FILES: [&str; 4] = ["build.gradle", "build.gradle.kts", GRADLE_SETTINGS[0], GRADLE_SETTINGS[1]];

pub struct Place {
    pub kind: Kind,
    pub folder: PathBuf,
    /// The folders that may be the project's root, outermost first. Only the tool can tell.
    pub roots: Vec<PathBuf>,
}

impl Place {
    /// `project` is a folder, or a build file, which also chooses the tool where a folder has both kinds.
    pub fn of(project: &Path) -> Result<Place> {
        let folder = project.parent().filter(|_| project.is_file()).unwrap_or(project);
        let is_named = |names: &[&str]| project == folder || names.iter().any(|name| project.ends_with(name));
        // A repository inside another is a project of its own.
        let top = folder.ancestors().position(|it| it.join(".git").exists());
        let above = || folder.ancestors().take(top.map_or(usize::MAX, |top| top + 1));
        let place = |kind, roots| Ok(Place { kind, folder: folder.to_owned(), roots });
        if is_named(&POM) && has(folder, &POM) {
            let mut roots: Vec<_> = above().filter(|it| has(it, &POM)).map(Path::to_owned).collect();
            roots.reverse();
            return place(Kind::Maven, roots);
        }
        // A subproject of Gradle needs no file of its own.
        let root = above().find(|it| has(it, &GRADLE_SETTINGS)).or(is_gradle(folder).then_some(folder));
        match root.filter(|_| is_named(&GRADLE_FILES)) {
            Some(root) => place(Kind::Gradle, vec![root.to_owned()]),
            None => bail!(Failure::Input(format!(
                "there is no pom.xml or build.gradle in {}\nName the folder of a Maven or Gradle project, \
                 or name the compiled code with --classes, --tests and --classpath.",
                project.display()
            ))),
        }
    }

    pub fn is_among(&self, root: &Path, modules: &[Description]) -> bool {
        self.folder == root || modules.iter().any(|module| module.folder.starts_with(&self.folder))
    }
}

pub fn has_build(project: &Path) -> bool {
    Place::of(project).is_ok()
}

/// The innermost folder with a build file that holds this file.
pub fn module_folder(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| has(folder, &POM) || is_gradle(folder))
}

pub fn is_gradle(folder: &Path) -> bool {
    has(folder, &GRADLE_FILES)
}

fn has(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).is_file())
}
