//! The classes of all modules, and what each module sees of the others.
//! This is all that finding mutants needs: no JDK and no library.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};
use xxhash_rust::xxh3::Xxh3;

use super::candidates;
use super::code::Code;
use super::layout::Layout;
use super::names::NameFilter;
use super::repack::Scratch;
use super::root::{self, Class, Shelf};
use super::snapshot::ClasspathSnapshot;
use crate::bytecode::ClassFile;
use crate::failure::Failure;

pub struct Codebase {
    pub(super) modules: Vec<Code>,
    pub(super) shelf: Shelf,
    /// Taken before the classes were read.
    pub(super) snapshot: ClasspathSnapshot,
    /// Stand-ins for jars lie in here.
    pub(super) scratch: Scratch,
}

/// The classes that a module's tests can load from the project, one per name.
pub(super) struct View<'a> {
    pub tests: Vec<&'a Class>,
    /// Its own, and then those of its upstream modules.
    pub classes: Vec<&'a Class>,
    pub helpers: Vec<&'a Class>,
}

/// A module that has tests, with all that those can load from the project.
pub struct Suite<'a> {
    pub layout: &'a Layout,
    /// With their helpers.
    pub tests: Vec<&'a ClassFile>,
    pub classes: Vec<&'a ClassFile>,
}

impl Suite<'_> {
    /// Whether that module's classes are among them.
    pub fn sees(&self, module: Option<&str>) -> bool {
        self.layout.name.as_deref() == module || self.layout.upstream.iter().any(|it| Some(&**it) == module)
    }
}

/// The classes to mutate in one module.
pub struct Targets<'a> {
    pub layout: &'a Layout,
    pub classes: Vec<&'a ClassFile>,
}

impl Codebase {
    /// Reads the classes that a JVM of this feature release would load.
    pub fn read(layouts: Vec<Layout>, release: u32) -> Result<Codebase> {
        let mut scratch = Scratch::default();
        let roots = layouts.iter().flat_map(|it| it.tests.iter().chain(&it.classes).chain(&it.helpers));
        let setups = layouts.iter().flat_map(|it| &it.setup);
        let classpath = setups.flat_map(|setup| setup.roots.iter().chain(&setup.libraries));
        let snapshot = ClasspathSnapshot::default().record(roots.clone().chain(classpath))?;
        let result = root::shelf(roots.collect(), release, &mut scratch).and_then(|shelf| {
            let modules =
                layouts.into_iter().map(|layout| Code::new(layout, &shelf)).collect::<Result<_>>()?;
            Ok((modules, shelf))
        });
        let (modules, shelf) = snapshot.check().and(result)?;
        Ok(Codebase { modules, shelf, snapshot, scratch })
    }

    pub fn layouts(&self) -> impl Iterator<Item = &Layout> {
        self.modules.iter().map(|code| &code.layout)
    }

    /// Makes the classes of these modules targets for mutation too.
    pub fn choose_modules(&mut self, names: &[Option<String>]) {
        self.modules.iter_mut().for_each(|code| code.layout.is_chosen |= names.contains(&code.layout.name));
    }

    /// Every class of the code under test, with its module's name.
    pub fn classes(&self) -> impl Iterator<Item = (Option<&str>, &ClassFile)> {
        (self.modules.iter())
            .flat_map(|code| code.classes.iter().map(|class| (code.layout.name.as_deref(), &*class.file)))
    }

    /// The internal names of all classes, tests and helpers. Some may come twice.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.shelf.values().flat_map(|root| &root.classes).map(|class| class.file.name.as_str())
    }

    pub fn suites(&self) -> impl Iterator<Item = Suite<'_>> {
        self.modules.iter().filter(|code| code.layout.setup.is_some()).map(|code| {
            let View { tests, classes, helpers } = self.view(code);
            let tests = tests.into_iter().chain(helpers).map(|class| &*class.file).collect();
            Suite {
                layout: &code.layout,
                tests,
                classes: classes.into_iter().map(|class| &*class.file).collect(),
            }
        })
    }

    /// The binary names of the classes that may be tests, before any option filters them.
    pub fn list_test_classes(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (code, setup) in self.modules.iter().filter_map(|code| Some((code, code.layout.setup.as_ref()?)))
        {
            // A damaged class fails the search, and `--exclude-tests` is the remedy for it.
            let list_all = |_| code.tests.iter().map(|class| class.file.binary_name()).collect();
            names.extend(
                candidates::find(&self.view(code), &NameFilter::default(), None).unwrap_or_else(list_all),
            );
            names.extend_from_slice(&setup.settings.test_classes);
        }
        names
    }

    /// Changes when any class of the code under test does.
    pub fn digest(&self) -> String {
        let mut hasher = Xxh3::new();
        self.classes().for_each(|(_, class)| hasher.update(&class.bytes));
        format!("{:016x}", hasher.digest())
    }

    /// For each module that has any.
    pub fn targets(&self, filter: &NameFilter) -> Result<Vec<Targets<'_>>> {
        let chosen = || self.modules.iter().filter(|code| code.layout.is_chosen);
        let mut targets: Vec<_> =
            chosen().map(|code| Targets { layout: &code.layout, classes: code.targets(filter) }).collect();
        targets.retain(|it| !it.classes.is_empty());
        if !targets.is_empty() {
            return Ok(targets);
        }
        bail!(Failure::Input(match chosen().find_map(|code| code.classes.first()) {
            Some(class) => format!(
                "no class is left to mutate\n--include and --exclude take globs on whole names, such as '{}'.",
                class.file.binary_name()
            ),
            None if self.layouts().all(|layout| layout.name.is_none()) =>
                "no class is left to mutate: all are tests\nName the code under test with --classes.".into(),
            None => "no class to mutate: the build compiled no main code here\n\
                     Name another module with --module, or the compiled code with --classes."
                .into(),
        }))
    }

    /// All classes and tests that share a JVM with this module's classes, one per name, its own winning.
    pub fn around(&self, module: Option<&str>) -> Vec<&ClassFile> {
        let own = self.modules.iter().filter(|code| code.layout.name.as_deref() == module);
        let uses_it = |code: &&Code| code.layout.upstream.iter().any(|name| Some(name.as_str()) == module);
        let mut around = BTreeMap::new();
        let mut taken = HashSet::new();
        for user in own.chain(self.modules.iter().filter(uses_it)) {
            let modules = [user].into_iter().chain(self.upstream(user));
            let mains = modules.filter(|code| taken.insert(&code.layout.name)).flat_map(|code| &code.classes);
            let helpers = user.layout.helpers.iter().flat_map(|root| &self.shelf[root].classes);
            for class in user.tests.iter().chain(mains).chain(helpers) {
                around.entry(&class.file.name).or_insert(&*class.file);
            }
        }
        around.into_values().collect()
    }

    pub(super) fn view<'a>(&'a self, code: &'a Code) -> View<'a> {
        let mut names = HashSet::new();
        let mut is_first = |class: &&'a Class| names.insert(class.file.name.as_str());
        let mains = [code].into_iter().chain(self.upstream(code)).flat_map(|it| &it.classes);
        let helpers = code.layout.helpers.iter().flat_map(|root| &self.shelf[root].classes);
        View {
            tests: code.tests.iter().map(|it| &**it).filter(&mut is_first).collect(),
            classes: mains.map(|it| &**it).filter(&mut is_first).collect(),
            helpers: helpers.map(|it| &**it).filter(&mut is_first).collect(),
        }
    }

    fn upstream<'a>(&'a self, code: &'a Code) -> impl Iterator<Item = &'a Code> {
        let named = |name| self.modules.iter().find(|it| it.layout.name.as_ref() == Some(name));
        code.layout.upstream.iter().filter_map(named)
    }
}
