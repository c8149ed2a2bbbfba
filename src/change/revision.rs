//! The project's files against those at a Git revision:
//! which methods of which classes have changed, which tests, and which other inputs.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use rayon::prelude::*;

use super::code_impact::RemovedCode;
use super::git::Repository;
use super::inputs::{InputChange, PathReferences, get_affected_directory, get_source_set, is_build_file};
use super::past::Past;
use super::reachability::get_simple_name;
use super::region::Part;
use super::source::{Declaration, Source};
use super::source_edit::{SourceEdit, resolve_edits};
use super::trail::Trail;
use super::worktree::{Worktree, is_build_output, is_source};
use crate::bytecode::{Class, ClassFile};
use crate::project::{Codebase, Layout, Suite, is_framework, module_folder};

pub struct Revision {
    pub commit: String,
    edits: Vec<SourceEdit>,
    /// The other changed files, apart from build outputs.
    other_files: Vec<OtherFile>,
    /// All source files that Git does not ignore, changed or not.
    files: Vec<PathBuf>,
}

struct OtherFile {
    path: PathBuf,
    is_new: bool,
    /// Whether tests may depend on it even if it is not on their classpath.
    is_known_input: bool,
}

impl Revision {
    pub fn since(name: &str, repository: &Repository) -> Result<Revision> {
        let commit = repository.merge_base(name)?;
        let worktree = Worktree::scan(repository, Some(&commit))?;
        let all_files = worktree.list_files();
        let (sources, others): (Vec<_>, Vec<_>) = worktree
            .read_changes(&|path| !is_output(path))?
            .into_iter()
            .partition(|file| is_source(&file.path));
        let create_edit = |path: PathBuf, old: Option<&[u8]>| {
            let (old, new) = (old.map(Source::new), read(&path));
            let mut imports = new.iter().chain(&old).flat_map(|it| &it.imports);
            let looks_like_test = is_in_test_folder(path.strip_prefix(&repository.top).unwrap_or(&path))
                || imports.any(|it| is_framework(it));
            SourceEdit { path, old, new, looks_like_test }
        };
        let mut edits: Vec<_> =
            sources.into_par_iter().map(|it| create_edit(it.path, it.old.as_deref())).collect();
        let files: Vec<_> = all_files.iter().filter(|path| is_source(path)).cloned().collect();
        resolve_edits(&mut edits, &files, create_edit);
        edits.retain(SourceEdit::changes_behaviour);

        let references = LazyLock::new(|| PathReferences::read(&all_files));
        let other_files = others.into_iter().map(|file| {
            let base = module_folder(&file.path).filter(|it| it.starts_with(&repository.top));
            let relative_path = file.path.strip_prefix(base.unwrap_or(&repository.top)).unwrap_or(&file.path);
            let is_known_input = is_build_file(relative_path)
                || match get_source_set(relative_path) {
                    Some(source_set) => source_set != "site",
                    None => references.contains(relative_path),
                };
            OtherFile { is_new: file.old.is_none(), is_known_input, path: file.path }
        });
        Ok(Revision { commit, edits, other_files: other_files.collect(), files })
    }

    /// Those of the modules with changed files. `None` if the whole project is needed.
    pub fn touched_folders(&self) -> Option<Vec<PathBuf>> {
        // Tests reach into the modules that theirs depends on, and any user of those may kill a mutant there.
        if !self.edits.is_empty() && self.edits.iter().all(|edit| edit.looks_like_test) {
            return None;
        }
        let sources = self.edits.iter().map(|edit| &edit.path);
        let inputs = self.other_files.iter().filter(|file| file.is_known_input).map(|file| &file.path);
        let folders: Option<BTreeSet<_>> =
            sources.chain(inputs).map(|path| get_affected_directory(path)).collect();
        Some(folders?.into_iter().map(Path::to_owned).collect())
    }

    /// The class, and the changed file that it was compiled from.
    fn edit_of(&self, layout: &Layout, file: &ClassFile) -> Result<Option<(Class, &SourceEdit)>> {
        let (package, simple_name) = file.name.rsplit_once('/').unwrap_or(("", &file.name));
        let is_in_package = |source: Option<&Source>| source.is_some_and(|it| it.package == package);
        let mut edits: Vec<_> = self.edits.iter().filter(|edit| is_in_package(edit.new.as_ref())).collect();
        if edits.is_empty() {
            return Ok(None);
        }
        let class = file.parse()?;
        let has_its_name = |path: &Path| match &class.source_file {
            Some(name) => path.file_name() == Some(OsStr::new(&**name)),
            None => path.file_stem() == simple_name.split('$').next().map(OsStr::new),
        };
        edits.retain(|edit| has_its_name(&edit.path));
        // Another module, or another project in the repository, may have a file of the same name and package.
        let here = std::env::current_dir().unwrap_or_default();
        let likelihood = |path: &Path| {
            let is_among_sources = layout.sources.iter().any(|folder| path.starts_with(folder));
            let is_unignored = self.files.iter().any(|it| it == path);
            (is_among_sources, closeness(path, &file.origin), closeness(path, &here), is_unignored)
        };
        let Some(edit) = edits.into_iter().max_by_key(|edit| likelihood(&edit.path)) else { return Ok(None) };
        let mut rivals =
            self.files.iter().filter(|it| has_its_name(it) && likelihood(it) > likelihood(&edit.path));
        Ok((!rivals.any(|path| is_in_package(read(path).as_ref()))).then_some((class, edit)))
    }

    fn test_edits<'a>(&self, suite: &Suite<'a>) -> Vec<(&'a ClassFile, &SourceEdit)> {
        let edited = |&file: &&'a ClassFile| Some((file, self.edit_of(suite.layout, file).ok()??.1));
        suite.tests.par_iter().filter_map(edited).collect()
    }
}

impl Past for Revision {
    fn changed_part(&self, layout: &Layout, class: &ClassFile) -> Result<Option<Part>> {
        let Some((class, edit)) = self.edit_of(layout, class)? else { return Ok(None) };
        let added = edit.list_added();
        let simple_name = get_simple_name(&class.name);
        // The annotations of a field or an abstract method have no line numbers, and can affect the whole class.
        let affects_class = |it: &Declaration<'_>| {
            it.type_name == Some(simple_name)
                || it.owner == simple_name
                    && it.tokens.first() == Some(&"@")
                    && it.tokens.last() == Some(&";")
        };
        let lacks_lines = class.bodies().all(|(_, _, code)| code.line(0).is_none());
        if added.iter().any(affects_class)
            || lacks_lines && !added.is_empty() && class.bodies().next().is_some()
        {
            return Ok(Some(Part::Whole));
        }
        let is_added = |line: u16| added.iter().any(|it| it.lines.contains(&line.into()));
        let methods = class
            .bodies()
            .filter(|(_, _, code)| (0..code.insns.len()).filter_map(|at| code.line(at)).any(is_added));
        let methods: HashSet<_> =
            methods.map(|(_, it, _)| (it.name.clone(), it.descriptor.clone())).collect();
        Ok((!methods.is_empty()).then_some(Part::Methods(methods)))
    }

    fn list_removed_code(&self, codebase: &Codebase) -> Vec<RemovedCode> {
        let test_paths: HashSet<_> =
            codebase.suites().flat_map(|suite| self.test_edits(&suite)).map(|(_, edit)| &edit.path).collect();
        let is_main_code = |edit: &&SourceEdit| match edit.new {
            Some(_) => !test_paths.contains(&edit.path) && !is_in_test_folder(&edit.path),
            None => !edit.looks_like_test,
        };
        let is_in_project =
            |edit: &&SourceEdit| codebase.suites().any(|suite| affects_suite(&edit.path, &suite, codebase));
        self.edits
            .iter()
            .filter(is_main_code)
            .filter(is_in_project)
            .filter_map(SourceEdit::find_removed_code)
            .collect()
    }

    fn get_input_change(&self, suite: &Suite<'_>, codebase: &Codebase) -> InputChange {
        let classpath: Vec<_> =
            suite.layout.setup.iter().flat_map(|it| it.roots.iter().chain(&it.libraries)).collect();
        let is_input = |OtherFile { path, is_new, is_known_input }: &&OtherFile| {
            let is_copy_of = |root: &Path| {
                let components: Vec<_> = path.iter().collect();
                (1..components.len())
                    .any(|start| root.join(PathBuf::from_iter(&components[start..])).is_file())
            };
            // A jar that the commit lacks is more likely an untracked copy of a dependency than a new dependency.
            let is_library = !is_new
                && classpath.iter().any(|entry| entry.parent() == path.parent())
                && path.extension().is_some_and(|it| it == "jar");
            is_library
                || classpath.iter().any(|root| root.is_dir() && (path.starts_with(root) || is_copy_of(root)))
                || *is_known_input && affects_suite(path, suite, codebase)
        };
        self.other_files
            .iter()
            .filter(is_input)
            .map(|file| InputChange::of_file(&file.path))
            .max()
            .unwrap_or_default()
    }

    fn changed_tests<'a>(&self, suite: &Suite<'a>, _: &Codebase) -> Vec<&'a str> {
        self.test_edits(suite).into_iter().map(|(class, _)| class.name.as_str()).collect()
    }

    fn trails(&self, suite: &Suite<'_>, codebase: &Codebase) -> Vec<Trail> {
        let compiled: HashSet<_> = self.test_edits(suite).into_iter().map(|(_, edit)| &edit.path).collect();
        // A subclass of a test may have no other sign of being one.
        let uses_test_code = |old: &Source| {
            suite
                .tests
                .iter()
                .any(|class| old.contains_token(get_simple_name(&class.name)) && !class.name.contains('$'))
        };
        let is_own = |edit: &&SourceEdit| match (&edit.old, &edit.new) {
            (Some(old), None) => {
                (edit.looks_like_test || uses_test_code(old)) && belongs(&edit.path, suite, codebase)
            }
            _ => compiled.contains(&edit.path),
        };
        self.edits.iter().filter(is_own).filter_map(SourceEdit::find_trail).collect()
    }
}

/// Whether the file at `path` is in or above a module whose code `suite` can load.
fn affects_suite(path: &Path, suite: &Suite<'_>, codebase: &Codebase) -> bool {
    let Some(directory) = get_affected_directory(path) else { return true };
    let layouts = codebase.layouts().filter(|layout| suite.sees(layout.name.as_deref()));
    let workdir = suite.layout.setup.iter().map(|setup| &setup.settings.workdir);
    layouts
        .flat_map(list_paths)
        .chain(&suite.layout.helpers)
        .chain(workdir)
        .any(|it| it.starts_with(directory))
}

fn list_paths(layout: &Layout) -> impl Iterator<Item = &PathBuf> {
    layout.tests.iter().chain(&layout.classes).chain(&layout.sources)
}

/// Whether a build or an earlier run wrote the file at `path`, which happens to be neither ignored nor committed.
fn is_output(path: &Path) -> bool {
    let is_output_directory = |it: &Path| it.ends_with("jarwin-out") || is_build_output(it);
    path.extension().is_some_and(|it| it == "class")
        || path.ancestors().skip(1).any(is_output_directory) && !is_source(path)
}

/// Whether a file that no class names is the suite's: it is in the same build, and no other module is closer to it.
fn belongs(path: &Path, suite: &Suite<'_>, codebase: &Codebase) -> bool {
    let nearest = |layout| list_paths(layout).map(|place| closeness(path, place)).max();
    let is_in_build =
        module_folder(path).is_none_or(|folder| list_paths(suite.layout).any(|it| it.starts_with(folder)));
    suite.layout.name.is_none()
        || is_in_build && codebase.layouts().all(|it| nearest(it) <= nearest(suite.layout))
}

/// How many leading parts two paths share.
fn closeness(one: &Path, other: &Path) -> usize {
    one.components().zip(other.components()).take_while(|(one, other)| one == other).count()
}

fn read(path: &Path) -> Option<Source> {
    fs::read(path).ok().map(|bytes| Source::new(&bytes))
}

/// Such as `src/test`, `src/testFixtures` and `src/jvmTest`.
fn is_in_test_folder(path: &Path) -> bool {
    get_source_set(path).is_some_and(|name| name.to_lowercase().contains("test"))
}
