//! What `--since` limits a run to: the code that differs from a Git revision or from old jars, the code next to it,
//! and the code that changed tests reach or reached. Also which tests can notice a mutant there.

mod artifacts;
mod code_impact;
mod facts;
mod git;
mod graph;
mod inputs;
mod method_summary;
mod past;
mod reachability;
mod region;
mod revision;
mod shared_state;
mod source;
mod source_edit;
mod starters;
mod test_impact;
mod trail;
mod worktree;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::artifacts::Artifacts;
use self::facts::Dossier;
pub use self::git::Repository;
use self::graph::Graph;
use self::inputs::InputChange;
use self::past::Past;
pub use self::region::{Part, Region};
use self::revision::Revision;
pub use self::starters::keep_needed_tests;
use self::test_impact::TestChanges;
use crate::failure::Failure;
use crate::project::{self, Codebase, Request, Shell, module_folder};

/// What a run was limited to, as `summary.since` in `report.json`. It displays as a sentence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Since {
    /// As the user gave them.
    pub names: Vec<String>,
    /// For a revision, the merge base.
    pub commit: Option<String>,
    pub changed: Changed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Changed {
    /// Perhaps tests too.
    Code,
    Tests,
    Nothing,
}

pub struct Focus {
    pub since: Since,
    /// Where mutants are made.
    pub region: Region,
    /// The part of it that counts whatever today's tests do. The rest counts where `tests` turn out to reach it.
    pub certain: Region,
    /// By module, the binary names of the changed test classes, and of those that use them or share state with them.
    pub tests: HashMap<Option<String>, HashSet<String>>,
}

/// Builds and reads as much of the project as the change needs, and says in `request` how much that is.
pub fn read(
    names: &[String],
    request: &mut Request,
    release: u32,
    shell: &Shell,
) -> Result<(Codebase, Focus)> {
    let read = |request: &Request| Codebase::read(project::survey(request, shell)?, release);
    let repository = Repository::around(request);
    let name = match names {
        [name] if !is_artifact(name, &repository) => name,
        _ => {
            let (old, codebase) = (Artifacts::read(names, release)?, read(request)?);
            let focus = Focus::new(&old, &codebase, names, None)?;
            return Ok((codebase, focus));
        }
    };
    let repository = repository.map_err(|cause| {
        Failure::Input(format!("--since: {name} is no jar or folder, and Git cannot look it up\n{cause:#}"))
    })?;
    let revision = Revision::since(name, &repository)?;
    request.touched = revision.touched_folders().filter(|_| request.project.is_some());
    let mut codebase = read(request)?;
    loop {
        let focus = Focus::new(&revision, &codebase, names, Some(revision.commit.clone()))?;
        if codebase.layouts().any(|layout| !layout.has_siblings) {
            request.touched = None;
        }
        // The change may affect the code of other modules than those with changed files.
        let (mut added_modules, mut needs_build) = (Vec::new(), false);
        if let (Some(touched), Some(project), []) =
            (&mut request.touched, &request.project, &request.modules[..])
        {
            let project_directory = project.parent().filter(|_| project.is_file()).unwrap_or(project);
            for layout in codebase.layouts().filter(|it| !it.is_chosen && focus.region.has_module(it)) {
                let directory = layout.sources.iter().chain(&layout.classes).find_map(|it| module_folder(it));
                let Some(directory) = directory.filter(|it| {
                    it.starts_with(project_directory) && !touched.iter().any(|known| known == it)
                }) else {
                    continue;
                };
                touched.push(directory.to_owned());
                added_modules.push(layout.name.clone());
                // The tests of a downstream module and of its users are built already.
                needs_build |= layout.setup.is_none();
            }
        }
        if !needs_build {
            codebase.choose_modules(&added_modules);
            return Ok((codebase, focus));
        }
        codebase = read(request)?;
    }
}

/// A branch wins over a folder of the same name.
fn is_artifact(name: &str, repository: &Result<Repository>) -> bool {
    let path = Path::new(name);
    let is_archive = path.extension().is_some_and(|it| it == "jar" || it == "war");
    (is_archive || path.exists()) && !repository.as_ref().is_ok_and(|it| it.commit(name).is_some())
}

impl Focus {
    fn new(past: &dyn Past, codebase: &Codebase, names: &[String], commit: Option<String>) -> Result<Focus> {
        let edited_code = Region::of(codebase, |layout, class| past.changed_part(layout, class))?;
        let removed_code = past.list_removed_code(codebase);
        let mut dossier = Dossier::new(codebase);
        let (mut region, mut certain, mut tests) = (Region::default(), edited_code.clone(), HashMap::new());
        let (mut has_changed_code, mut has_changed_tests) = (!edited_code.is_empty(), false);
        for suite in codebase.suites() {
            let edited_parts = edited_code.get_parts(&suite);
            let test_changes = TestChanges {
                edited: past.changed_tests(&suite, codebase),
                trails: past.trails(&suite, codebase),
                inputs: past.get_input_change(&suite, codebase),
            };
            if edited_parts.is_empty() && removed_code.is_empty() && test_changes.is_empty() {
                continue;
            }
            let graph = Graph::new(&suite, &mut dossier);
            let affected_code = code_impact::find_affected_code(&graph, &edited_parts, &removed_code);
            has_changed_code |=
                !affected_code.is_empty() || test_changes.inputs == InputChange::Configuration;
            certain.add(codebase, &suite, &affected_code);
            if !test_changes.is_empty() {
                has_changed_tests = true;
                let impact = test_changes.find_impact(&graph);
                certain.add(codebase, &suite, &impact.certain);
                region.add(codebase, &suite, &impact.possible);
                tests.insert(suite.layout.name.clone(), impact.tests_to_measure);
            }
        }
        region.join(certain.clone());
        let changed = match (has_changed_code, has_changed_tests) {
            (true, _) => Changed::Code,
            (false, true) => Changed::Tests,
            (false, false) => Changed::Nothing,
        };
        Ok(Focus { since: Since { names: names.to_vec(), commit, changed }, region, certain, tests })
    }
}

impl fmt::Display for Since {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base = self.commit.as_ref().map(|it| format!(" (merge base {it:.10})")).unwrap_or_default();
        let since = format!("since {}{base}", self.names.join(" and "));
        match self.changed {
            Changed::Code => {
                write!(f, "Limited to the methods that have changed {since}, and what the change affects.")
            }
            Changed::Tests => {
                write!(f, "Limited to what the tests that have changed {since} reach or reached.")
            }
            Changed::Nothing => write!(f, "No code to mutate and no test has changed {since}."),
        }
    }
}
