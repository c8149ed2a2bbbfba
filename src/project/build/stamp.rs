//! Remembers the build tool's last answer, with the size and times of every file that it rests on.
//! A stamp that is missing, damaged or cannot be written only means that the tool runs again.

use std::collections::{BTreeSet, HashSet};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::Xxh3;

use super::description::Description;
use super::place::is_gradle;
use super::tool::Tool;
use super::wanted::Wanted;
use crate::platform::last_change;
use crate::secrets::state;

/// It lies in the root's output folder, so that cleaning the build removes it.
/// It only refers to the stamp, which has the secrets that a build may hand its tests.
const FILE: &str = "jarwin-build.json";
/// They count in the root and in every folder above it, present or not.
const SHARED_FILES: [&str; 3] = ["pom.xml", ".mvn", "lombok.config"];
/// Environment variables that the tools read themselves begin so.
const TOOL_VARIABLES: [&str; 5] =
    ["MAVEN_", "GRADLE_", "ORG_GRADLE_PROJECT_", "JAVA_OPTS", "JAVA_TOOL_OPTIONS"];
const NEVER_INPUTS: [&str; 4] = [".git", ".gradle", ".kotlin", "node_modules"];

#[derive(Serialize, Deserialize)]
struct Stamp {
    wanted: Wanted,
    modules: Vec<Description>,
    /// The files and folders that the build reads.
    inputs: Vec<PathBuf>,
    /// Those that it gives to the tests.
    outputs: Vec<PathBuf>,
    /// The environment variables that it may read.
    variables: BTreeSet<String>,
    digest: u64,
}

pub fn unchanged(root: &Path, tool: &Tool<'_>, wanted: &Wanted) -> Option<Vec<Description>> {
    // The name of the output folder is itself part of the answer.
    fs::read_dir(root).ok()?.flatten().find_map(|folder| {
        let stamp: Stamp = state::load_by_reference(&folder.path().join(FILE))?;
        (stamp.wanted.covers(wanted, &stamp.modules) && stamp.digest(tool) == stamp.digest)
            .then_some(stamp.modules)
    })
}

pub fn save(root: &Path, tool: &Tool<'_>, wanted: &Wanted, modules: &[Description], started: SystemTime) {
    let Some(top) = modules.iter().find(|module| module.folder == root) else { return };
    let build_files: BTreeSet<_> = modules.iter().flat_map(|module| &module.build_files).collect();
    let mut stamp = Stamp {
        wanted: wanted.clone(),
        modules: modules.to_vec(),
        inputs: inputs(root, modules),
        outputs: outputs(modules),
        variables: build_files.into_iter().flat_map(fs::read).flat_map(|it| variables_in(&it)).collect(),
        digest: 0,
    };
    stamp.digest = stamp.digest(tool);
    // A file saved while the tool ran may not have been compiled.
    let is_recent =
        |file: &fs::Metadata| file.modified().is_ok_and(|it| (started..=SystemTime::now()).contains(&it));
    if stamp.inputs.iter().flat_map(|path| files(path)).any(|(_, file)| is_recent(&file)) {
        return state::delete_with_reference(&top.output.join(FILE));
    }
    state::save_with_reference(&top.output.join(FILE), &stamp, root);
}

/// A setting may name a whole module, or what the build writes. Neither is an input.
fn inputs(root: &Path, modules: &[Description]) -> Vec<PathBuf> {
    let is_written = |path: &PathBuf| modules.iter().any(|it| path.starts_with(&it.output));
    let is_whole = |path: &PathBuf| modules.iter().any(|it| it.folder.starts_with(path));
    let declared = modules.iter().flat_map(|it| &it.inputs).filter(|it| !is_written(it) && !is_whole(it));
    let sources = modules.iter().flat_map(|it| &it.sources).filter(|it| !is_written(it));
    let shared = root.ancestors().flat_map(|folder| SHARED_FILES.map(|name| folder.join(name)));
    let build_files = modules.iter().flat_map(|it| &it.build_files);
    outermost(declared.chain(sources).chain(build_files).cloned().chain(shared).collect())
}

fn outputs(modules: &[Description]) -> Vec<PathBuf> {
    let runs = modules.iter().flat_map(|module| &module.test_runs);
    let used = runs.flat_map(|run| run.classpath.iter().chain(&run.settings.java));
    outermost(modules.iter().flat_map(|module| &module.classes).chain(used).cloned().collect())
}

fn outermost(paths: HashSet<PathBuf>) -> Vec<PathBuf> {
    paths.iter().filter(|path| !path.ancestors().skip(1).any(|it| paths.contains(it))).cloned().collect()
}

/// Such as `CI` in `${env.CI}` and in `System.getenv("CI")`. A word too many does no harm.
pub fn variables_in(build_file: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(build_file);
    let starts = ["env.", "env[", "getenv(", "getenv().", "environmentVariable("].iter();
    let rests =
        starts.flat_map(|start| text.split(start).skip(1)).map(|it| it.trim_start_matches(['"', '\'']));
    rests.map(|rest| rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()).collect()
}

impl Stamp {
    fn digest(&self, tool: &Tool<'_>) -> u64 {
        digest(tool, &self.variables, &[&self.inputs[..], &self.outputs].concat())
    }
}

/// Changes with the way that the tool is started, with these environment variables, and with any file at or below `paths`.
pub fn digest(tool: &Tool<'_>, variables: &BTreeSet<String>, paths: &[PathBuf]) -> u64 {
    let mut hasher = Xxh3::new();
    (env!("JARWIN_BUILD"), tool.kind, tool.root, &tool.shell.arguments, &tool.shell.java_home)
        .hash(&mut hasher);
    let counts =
        |name: &str| variables.contains(name) || TOOL_VARIABLES.iter().any(|it| name.starts_with(it));
    let variables: BTreeSet<_> =
        env::vars_os().filter(|(name, _)| name.to_str().is_some_and(counts)).collect();
    variables.hash(&mut hasher);
    let digests: Vec<_> = paths.par_iter().map(|path| digest_of(path)).collect();
    digests.hash(&mut hasher);
    hasher.finish()
}

/// With the time of a file's last change of any kind, since copying and moving can keep its modification time.
fn digest_of(path: &Path) -> u64 {
    let mut hasher = Xxh3::new();
    for (path, file) in files(path) {
        (path.as_os_str(), file.len(), last_change(&file)).hash(&mut hasher);
    }
    hasher.finish()
}

/// Each file at or below `path`.
fn files(path: &Path) -> impl Iterator<Item = (PathBuf, fs::Metadata)> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name();
        NEVER_INPUTS.iter().any(|it| name == *it)
            || name == "build" && entry.path().parent().is_some_and(is_gradle)
    };
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(move |entry| !is_skipped(entry)).flatten().filter_map(|entry| {
        let metadata = fs::metadata(entry.path()).ok().filter(|it| it.is_file())?;
        Some((entry.into_path(), metadata))
    })
}
