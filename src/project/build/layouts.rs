//! Works out from the modules' classpaths which of them use which,
//! and so which classes and tests a run needs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::description::{Description, TestRun};
use super::wanted::Wanted;
use crate::platform::with_slashes;
use crate::project::layout::{Layout, Setup};

/// What an entry of a classpath is, if the project builds it.
#[derive(Clone, Copy)]
enum Product<'a> {
    MainCode { module: &'a str },
    TestCode,
    Resources,
}

type Products<'a> = HashMap<&'a Path, Product<'a>>;

/// The wanted modules, those whose tests can reach them, and all that these use.
pub fn of(mut modules: Vec<Description>, root: &Path, wanted: &Wanted) -> Result<Vec<Layout>> {
    wanted.check(&modules)?;
    let is_wanted: Vec<_> = modules.iter().map(|module| wanted.includes(module)).collect();
    let has_unchosen_siblings = is_wanted.contains(&false);
    tell_namesakes_apart(&mut modules, root);
    let products = products(&modules);
    let mut layouts = Vec::new();
    for (module, is_chosen) in modules.iter().zip(is_wanted) {
        let own = Layout {
            is_chosen,
            has_siblings: modules.len() > 1,
            has_unchosen_siblings,
            ..code_of(module, &modules)
        };
        let mut runs: Vec<_> = module.test_runs.iter().collect();
        // Builds skip the default execution to put others in its place.
        if runs.iter().any(|run| !run.settings.is_skipped) {
            runs.retain(|run| !run.settings.is_skipped);
        }
        layouts.push(runs.first().map_or(own.clone(), |run| with_tests(own, module, run, &products)));
        // A further execution has its own settings, so it counts as a module that has only tests.
        for run in runs.iter().skip(1) {
            let name = Some(format!("{}@{}", module.name, run.id));
            layouts.push(with_tests(Layout { name, ..Layout::default() }, module, run, &products));
        }
    }
    Ok(needed(layouts))
}

/// Two groups may each have an artifact of one name, and Gradle's root may be named like a subproject.
fn tell_namesakes_apart(modules: &mut [Description], root: &Path) {
    let names: Vec<_> = modules.iter().map(|module| module.name.clone()).collect();
    for module in modules.iter_mut().filter(|it| names.iter().filter(|name| **name == it.name).count() > 1) {
        let folder = module.folder.strip_prefix(root).unwrap_or(&module.folder);
        module.name = if module.folder == root { ".".into() } else { with_slashes(folder) };
    }
}

fn products(modules: &[Description]) -> Products<'_> {
    let mut products = Products::new();
    for module in modules {
        let main = Product::MainCode { module: &module.name };
        for (paths, product) in [
            (&module.resources, Product::Resources),
            (&module.test_code, Product::TestCode),
            (&module.classes, main),
            (&module.jars, main),
        ] {
            products.extend(paths.iter().map(|path| (path.as_path(), product)));
        }
    }
    products
}

fn code_of(module: &Description, all: &[Description]) -> Layout {
    let is_generated = |path: &PathBuf| all.iter().any(|it| path.starts_with(&it.output));
    let (generated, mut sources): (Vec<_>, Vec<_>) =
        folders(&module.sources).into_iter().partition(is_generated);
    // Such as the folder that Kotlin's plugin for Maven is given.
    let others =
        module.inputs.iter().filter(|it| it.starts_with(&module.folder) && !module.output.starts_with(it));
    sources.extend(
        others.filter(|it| !module.sources.contains(it) && !is_generated(it) && it.is_dir()).cloned(),
    );
    Layout {
        name: Some(module.name.clone()),
        classes: folders(&module.classes),
        sources,
        generated_sources: [generated, folders(&module.generated_sources)].concat(),
        encoding: module.encoding.clone(),
        ..Layout::default()
    }
}

fn with_tests(mut layout: Layout, module: &Description, run: &TestRun, products: &Products<'_>) -> Layout {
    layout.tests = folders(&run.settings.tests);
    let mut setup = Setup { settings: run.settings.clone(), ..Setup::default() };
    let mut sees_its_module = false;
    for path in run.classpath.iter().cloned() {
        match products.get(path.as_path()) {
            _ if layout.tests.contains(&path) => {}
            Some(&Product::MainCode { module: name }) => {
                sees_its_module |= name == module.name;
                if layout.name.as_deref() != Some(name) && !layout.upstream.iter().any(|it| it == name) {
                    layout.upstream.push(name.to_owned());
                }
            }
            Some(Product::TestCode) => layout.helpers.push(path.clone()),
            Some(Product::Resources) => {}
            None => {
                setup.libraries.push(path);
                continue;
            }
        }
        setup.roots.push(path);
    }
    // The build may have packed the classes in a way of its own.
    if !sees_its_module {
        setup.roots.extend_from_slice(&layout.classes);
    }
    Layout { setup: Some(setup), ..layout }
}

/// Each comes after those that it uses, except in a circle, which Gradle allows between tests and main code.
fn needed(mut layouts: Vec<Layout>) -> Vec<Layout> {
    layouts.retain(|it| !it.classes.is_empty() || !it.tests.is_empty());
    let names: Vec<String> = layouts.iter().flat_map(|it| it.name.clone()).collect();
    let chosen: HashSet<String> =
        layouts.iter().filter(|it| it.is_chosen).flat_map(|it| it.name.clone()).collect();
    for layout in &mut layouts {
        layout.upstream.retain(|name| names.contains(name));
        if !layout.is_chosen && !layout.upstream.iter().any(|name| chosen.contains(name)) {
            *layout = Layout {
                tests: Vec::new(),
                helpers: Vec::new(),
                upstream: Vec::new(),
                setup: None,
                ..layout.clone()
            };
        }
    }
    let starts: Vec<_> = layouts
        .iter()
        .filter(|it| it.is_chosen || it.setup.is_some())
        .flat_map(|it| it.name.clone())
        .collect();
    let mut waiting: HashMap<String, Layout> = names.into_iter().zip(layouts).collect();
    let mut ordered = Vec::new();
    starts.iter().for_each(|name| append(name, &mut waiting, &mut ordered));
    ordered
}

fn append(name: &str, waiting: &mut HashMap<String, Layout>, ordered: &mut Vec<Layout>) {
    if let Some(layout) = waiting.remove(name) {
        layout.upstream.iter().for_each(|used| append(used, waiting, ordered));
        ordered.push(layout);
    }
}

/// Those that exist.
fn folders(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().filter(|path| path.is_dir()).cloned().collect()
}
