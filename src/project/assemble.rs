//! Puts together all that a run needs of each module:
//! the classes, the tests to offer, the whole classpath and the JVM's settings.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::build::{Fetcher, Shell};
use super::classpath::Entries;
use super::code::Code;
use super::codebase::{Codebase, View};
use super::launch::Launch;
use super::layout::{Choice, Setup};
use super::module::{Jdk, Module};
use super::names::NameFilter;
use super::repack::Scratch;
use super::request::Request;
use super::root::Class;
use super::snapshot::ClasspathSnapshot;
use super::{candidates, libraries, module_path, platform};
use crate::failure::Failure;
use crate::platform::unicode_locale;

/// A class file's major version, less this, is the release of Java that it needs.
const MAJOR_VERSION_OFFSET: u32 = 44;

/// It must not outlive its `Codebase`, which may hold parts of the classpath.
#[derive(Debug, Default)]
pub struct Project {
    /// A module comes after those that it depends on.
    pub modules: Vec<Module>,
    /// Things that the user should know, a sentence each.
    pub notes: Vec<String>,
    /// Parts of the classpath lie in here.
    _scratch: Scratch,
}

impl Project {
    /// `jdk` is for the modules without a toolchain.
    pub fn open(codebase: &Codebase, request: &Request, jdk: &Jdk, shell: &Shell) -> Result<Project> {
        let mut assembly = Assembly {
            codebase,
            request,
            jdk,
            shell,
            fetcher: Fetcher::new(request.project.as_deref(), shell),
            filter: NameFilter::new(&request.include_tests, &request.exclude_tests)?,
            entries: Entries::default(),
            notes: Vec::new(),
            scratch: Scratch::default(),
            snapshot: codebase.snapshot.clone(),
        };
        let modules = codebase.modules.iter().map(|code| assembly.module(code)).collect::<Result<Vec<_>>>();
        let modules = assembly.snapshot.check().and(modules)?;
        // The modules that a change touches may have no tests, though others do.
        if request.touched.is_none() && modules.iter().all(|module| module.test_candidates.is_empty()) {
            bail!(Failure::Tests(why_no_tests(codebase, request)));
        }
        let mut seen = HashSet::new();
        assembly.notes.retain(|note| seen.insert(note.clone()));
        Ok(Project { modules, notes: assembly.notes, _scratch: assembly.scratch })
    }
}

struct Assembly<'a> {
    codebase: &'a Codebase,
    request: &'a Request,
    jdk: &'a Jdk,
    shell: &'a Shell,
    fetcher: Fetcher<'a>,
    filter: NameFilter,
    entries: Entries,
    notes: Vec<String>,
    scratch: Scratch,
    snapshot: ClasspathSnapshot,
}

impl Assembly<'_> {
    fn module(&mut self, code: &Code) -> Result<Module> {
        let layout = &code.layout;
        let view = self.codebase.view(code);
        let mut module = Module {
            name: layout.name.clone(),
            upstream: layout.upstream.clone(),
            classes: view.classes.iter().map(|class| class.file.clone()).collect(),
            test_classes: view.tests.iter().chain(&view.helpers).map(|class| class.file.clone()).collect(),
            test_candidates: Vec::new(),
            is_narrowed: false,
            roots: layout.classes.clone(),
            libraries: Vec::new(),
            modular: Vec::new(),
            snapshot: ClasspathSnapshot::default(),
            jdk: self.jdk.clone(),
            jvm_args: Vec::new(),
            environment: Vec::new(),
            workdir: PathBuf::new(),
        };
        self.notes.extend(code.note.clone());
        let Some(setup) = &layout.setup else { return Ok(module) };
        module.test_candidates = self.test_candidates(&view, setup, layout.name.as_deref())?;
        if !module.test_candidates.is_empty() {
            if let Some(java) = setup.settings.java.as_ref().filter(|_| self.request.java_home.is_none()) {
                module.jdk = Jdk::of(java)?;
            }
            check_release(&code.classes, &module.jdk)?;
            check_release(&code.tests, &module.jdk)?;
            let mut setup = setup.clone();
            self.set_classpath(&mut module, &setup)?;
            if self.request.project.is_none() && self.request.classpath.is_empty() {
                libraries::complete(&mut module, &mut setup, self.request, self.shell)?;
                self.set_classpath(&mut module, &setup)?;
            }
            self.set_launch(&mut module, code, &setup)?;
        }
        Ok(module)
    }

    /// `--include-tests` replaces the build's choice of classes, and `--exclude-tests` adds to it.
    fn test_candidates(&mut self, view: &View<'_>, setup: &Setup, name: Option<&str>) -> Result<Vec<String>> {
        let build = self.request.include_tests.is_empty().then_some(&setup.settings);
        let found = candidates::find(view, &self.filter, build)?;
        if build.is_some_and(|build| build.is_skipped) && !found.is_empty() {
            let name = name.unwrap_or_default();
            self.notes.push(format!("The build skips the tests of {name}, so they did not run."));
            return Ok(Vec::new());
        }
        Ok(found)
    }

    fn set_classpath(&mut self, module: &mut Module, setup: &Setup) -> Result<()> {
        let mut bundled = Vec::new();
        module.roots.clear();
        for given in &setup.roots {
            let stand_in = self.codebase.shelf.get(given).map(|root| &root.stand_in);
            let root = stand_in.map_or(given, |it| &it.root);
            if !module.roots.contains(root) {
                module.roots.push(root.clone());
                bundled.extend(stand_in.into_iter().flat_map(|it| it.libraries.clone()));
                self.notes.extend(stand_in.and_then(|it| it.note.clone()));
            }
        }
        // The roots as given, since their manifests name jars relative to that place.
        let mut entries = self.entries.expand(&[&setup.roots[..], &bundled, &setup.libraries].concat())?;
        self.notes.extend(platform::complete(&mut entries, &self.fetcher, &mut self.scratch)?);
        let given: HashSet<_> = setup.roots.iter().collect();
        let paths = entries.iter().map(|entry| &entry.path);
        module.libraries = paths.filter(|path| !given.contains(path)).cloned().collect();
        let is_temporary =
            |path: &PathBuf| self.scratch.contains(path) || self.codebase.scratch.contains(path);
        let libraries = module.libraries.iter().filter(|path| !is_temporary(path));
        module.snapshot = self.snapshot.record(setup.roots.iter().chain(libraries))?;
        Ok(())
    }

    fn set_launch(&mut self, module: &mut Module, code: &Code, setup: &Setup) -> Result<()> {
        let mut settings = setup.settings.clone();
        if !self.request.include_tests.is_empty() {
            settings.filters.names = Choice::default();
        }
        if let Some(modular) = module_path::of(code, &settings, module)? {
            settings.jvm_args.extend(modular.jvm_args);
            module.modular = modular.entries;
        }
        let launch = Launch::new(&settings, &self.request.jvm_args);
        self.notes.extend(launch.note.into_iter().chain(settings.notes));
        (module.jvm_args, module.environment) = (launch.jvm_args, launch.environment);
        module.workdir = settings.workdir;
        let temp_directory = std::env::temp_dir();
        let mut paths =
            module.roots.iter().chain(&module.libraries).chain([&module.workdir, &temp_directory]);
        if paths.any(|path| !path.as_os_str().is_ascii())
            || module.classes.iter().chain(&module.test_classes).any(|class| !class.name.is_ascii())
        {
            module.environment.extend(unicode_locale());
        }
        Ok(())
    }
}

fn why_no_tests(codebase: &Codebase, request: &Request) -> String {
    let tested = || codebase.modules.iter().filter_map(|code| Some((code, code.layout.setup.as_ref()?)));
    if request.include_tests.is_empty() && tested().any(|(_, setup)| setup.settings.is_skipped) {
        return "no tests: the build skips them\nTurn them on with --build-arg, such as -DskipTests=false."
            .into();
    }
    let unfiltered = |(code, _)| candidates::find(&codebase.view(code), &NameFilter::default(), None).ok();
    let roots: Vec<_> = request.tests.iter().map(|root| root.display().to_string()).collect();
    match tested().filter_map(unfiltered).flatten().next() {
        Some(name) => format!(
            "no tests: the name patterns leave out every test class\n\
             --include-tests and --exclude-tests take globs on whole names, such as '{name}'."
        ),
        None if roots.is_empty() => {
            "no tests: the build compiled none\nWrite a test, then run Jarwin again.".into()
        }
        None => format!(
            "no tests: there is no test class in {}\nName the compiled JUnit or TestNG tests with --tests.",
            roots.join(", ")
        ),
    }
}

/// A jar may hold a few classes for newer JVMs, so only the oldest class decides.
fn check_release(classes: &[Arc<Class>], jdk: &Jdk) -> Result<()> {
    let release = |class: &Class| {
        let major = u16::from_be_bytes(class.file.bytes.get(6..8)?.try_into().ok()?);
        u32::from(major).checked_sub(MAJOR_VERSION_OFFSET)
    };
    let sound = classes.iter().filter(|class| class.outline.is_ok());
    match sound.filter_map(|class| Some((release(class)?, &class.file.origin))).min() {
        Some((needed, origin)) if needed > jdk.version => bail!(Failure::Input(format!(
            "{} was compiled for Java {needed}, but {} is Java {}\nName a newer JDK with --java-home.",
            origin.display(),
            jdk.home.display(),
            jdk.version
        ))),
        _ => Ok(()),
    }
}
