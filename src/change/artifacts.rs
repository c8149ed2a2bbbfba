//! The project's classes and resources against those in old jars and class folders:
//! which methods have other bytecode, and which tests, if the old ones were given too.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::code_impact::RemovedCode;
use super::inputs::InputChange;
use super::past::Past;
use super::reachability::get_simple_name;
use super::region::Part;
use super::source::{is_test_annotation, words};
use super::trail::Trail;
use crate::bytecode::{Access, Class, ClassFile, Digests, Insn, Method, Op, hash};
use crate::failure::Failure;
use crate::mutation::stem;
use crate::project::classpath::locate;
use crate::project::{Codebase, Layout, Suite, files_in, is_jdk, starts_with_any, uses_framework};

/// Where a Spring Boot jar and a war have their resources.
const NESTED_ROOTS: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];
/// Prefixes of the files that packaging adds. They differ between builds of the same sources.
const PACKAGING_FILES: &str = "META-INF/MANIFEST.MF META-INF/maven/ META-INF/INDEX.LIST META-INF/LICENSE META-INF/NOTICE META-INF/DEPENDENCIES";

pub struct Artifacts {
    /// By internal name.
    classes: HashMap<String, ClassFile>,
    resources: HashSet<Resource>,
}

/// A path in a jar or directory, and a hash of the content.
type Resource = (String, u64);

struct Version {
    class: Class,
    digests: Digests,
}

impl Artifacts {
    pub fn read(names: &[String], release: u32) -> Result<Artifacts> {
        let roots: Vec<_> =
            names.iter().map(|name| locate(Path::new(name), "--since")).collect::<Result<_>>()?;
        let resources = roots.iter().flat_map(|root| read_resources(root)).collect();
        // A module with a name may have roots that hold only resources.
        let layout = Layout { name: Some(String::new()), classes: roots, ..Layout::default() };
        let codebase = Codebase::read(vec![layout], release)?;
        let classes: HashMap<_, _> =
            codebase.classes().map(|(_, file)| (file.name.clone(), file.clone())).collect();
        if classes.is_empty() {
            bail!(Failure::Input(format!(
                "--since: {} holds no classes\nName a Git revision, or a jar or directory with the old class files.",
                names.join(" and ")
            )));
        }
        Ok(Artifacts { classes, resources })
    }

    /// Lists the old classes that no module has any more.
    fn list_deleted(&self, codebase: &Codebase) -> Vec<&ClassFile> {
        let today: HashSet<_> = codebase.names().collect();
        self.classes.values().filter(|old| !today.contains(old.name.as_str())).collect()
    }

    /// Those that this suite still has, and those that no module has.
    fn old_tests<'a>(
        &self,
        suite: &Suite<'a>,
        codebase: &Codebase,
    ) -> Vec<(&ClassFile, Option<&'a ClassFile>)> {
        let kept = suite.tests.iter().filter_map(|&new| Some((self.classes.get(&new.name)?, Some(new))));
        let mut tests: Vec<_> = kept.collect();
        let deleted = self.list_deleted(codebase);
        // A subclass or a helper of a test may not use a framework itself.
        let test_roots: HashSet<_> = tests.iter().map(|(old, _)| &old.origin).collect();
        let deleted_roots = deleted.iter().filter(|old| uses_framework(old)).map(|old| &old.origin);
        let test_roots: HashSet<_> = deleted_roots.chain(test_roots).collect();
        tests.extend(deleted.iter().filter(|old| test_roots.contains(&old.origin)).map(|&old| (old, None)));
        tests
    }
}

impl Past for Artifacts {
    fn changed_part(&self, _: &Layout, class: &ClassFile) -> Result<Option<Part>> {
        let old = self.classes.get(&class.name);
        if old.is_some_and(|old| old.bytes == class.bytes) {
            return Ok(None);
        }
        let (old, new) = (old.map(Version::of).transpose()?, Version::of(class)?);
        let Some(old) = old.filter(|old| old.has_header_of(&new)) else { return Ok(Some(Part::Whole)) };
        let changed: HashSet<_> =
            new.subtract(&old).map(|it| (it.name.clone(), it.descriptor.clone())).collect();
        Ok((!changed.is_empty()).then_some(Part::Methods(changed)))
    }

    fn list_removed_code(&self, codebase: &Codebase) -> Vec<RemovedCode> {
        let kept = codebase.classes().filter_map(|(_, new)| Some((self.classes.get(&new.name)?, Some(new))));
        let edited = kept.filter(|(old, new)| new.is_none_or(|new| new.bytes != old.bytes));
        let deleted = self.list_deleted(codebase).into_iter().map(|old| (old, None));
        let find_removed = |(old, new): (&ClassFile, Option<&ClassFile>)| {
            let (old, new) = (Version::of(old).ok()?, new.and_then(|new| Version::of(new).ok()));
            let member_uses = old.list_member_uses(new.as_ref());
            let kept = new.map(|new| new.list_member_uses(Some(&old))).unwrap_or_default();
            let class_names =
                old.class.mentions().flat_map(|text| Vec::from_iter(words(&text).map(str::to_owned)));
            RemovedCode::new(class_names, member_uses, kept)
        };
        edited.chain(deleted).filter_map(find_removed).collect()
    }

    fn get_input_change(&self, suite: &Suite<'_>, codebase: &Codebase) -> InputChange {
        let list_roots = |layout: &Layout| -> Vec<PathBuf> {
            let classpath = layout
                .setup
                .iter()
                .flat_map(|it| it.roots.iter().chain(it.libraries.iter().filter(|it| it.is_dir())));
            classpath.chain(&layout.classes).cloned().collect()
        };
        let roots: HashSet<_> = codebase.layouts().flat_map(list_roots).collect();
        let by_root: HashMap<_, _> =
            roots.into_iter().map(|root| (root.clone(), read_resources(&root))).collect();
        let current: HashSet<_> = by_root.values().flatten().collect();
        let removed = self.resources.iter().filter(|resource| !current.contains(resource));
        // A resource is new only if `--since` names an old version of its jar or directory.
        let old_paths: HashSet<_> = self.resources.iter().map(|(path, _)| path).collect();
        let has_old_version = |root: &PathBuf| {
            let mut classes =
                suite.tests.iter().chain(&suite.classes).filter(|class| *class.origin == **root);
            classes.any(|class| self.classes.contains_key(&class.name))
                || by_root[root].iter().any(|(path, _)| old_paths.contains(path))
        };
        let added =
            list_roots(suite.layout).into_iter().filter(has_old_version).flat_map(|root| &by_root[&root]);
        let changed = removed.chain(added.filter(|resource| !self.resources.contains(resource)));
        changed.map(|(path, _)| InputChange::of_file(Path::new(path))).max().unwrap_or_default()
    }

    fn changed_tests<'a>(&self, suite: &Suite<'a>, codebase: &Codebase) -> Vec<&'a str> {
        if self.old_tests(suite, codebase).is_empty() {
            return Vec::new();
        }
        let whole = |file: &ClassFile| Version::of(file).ok().map(|it| it.digests.whole);
        let differs = |new: &&&ClassFile| {
            self.classes.get(&new.name).is_none_or(|old| old.bytes != new.bytes && whole(old) != whole(new))
        };
        suite.tests.iter().filter(differs).map(|class| class.name.as_str()).collect()
    }

    fn trails(&self, suite: &Suite<'_>, codebase: &Codebase) -> Vec<Trail> {
        let trail = |(old, new): (&ClassFile, Option<&ClassFile>)| {
            let (old, new) = (Version::of(old).ok()?, new.and_then(|new| Version::of(new).ok()));
            (!new.is_some_and(|new| new.only_adds_tests_to(&old))).then(|| Trail::of_class(&old.class))
        };
        let changed = self
            .old_tests(suite, codebase)
            .into_iter()
            .filter(|(old, new)| new.is_none_or(|new| new.bytes != old.bytes));
        changed.filter_map(trail).collect()
    }
}

/// A root that cannot be read has no resources.
fn read_resources(root: &Path) -> Vec<Resource> {
    let is_resource = |path: &str| {
        !path.ends_with(".class")
            && !path.ends_with('/')
            && !path.ends_with(".kotlin_module")
            && !starts_with_any(path, PACKAGING_FILES)
    };
    let to_resource = |(path, bytes): (String, Vec<u8>)| {
        let nested_path = NESTED_ROOTS.iter().find_map(|prefix| path.strip_prefix(prefix));
        (nested_path.unwrap_or(&path).to_owned(), hash(bytes))
    };
    files_in(root, is_resource).unwrap_or_default().into_iter().map(to_resource).collect()
}

impl Version {
    fn of(file: &ClassFile) -> Result<Version> {
        let class = file.parse()?;
        let unreadable = |error| {
            Failure::Input(format!("cannot read {} in {}: {error}", file.name, file.origin.display()))
        };
        Ok(Version { digests: class.digests().map_err(unreadable)?, class })
    }

    /// Each by its name, without a lambda's number, and its digest.
    fn methods(&self) -> impl Iterator<Item = (&str, u64)> {
        self.class.methods.iter().map(stem).zip(self.digests.methods.iter().copied())
    }

    /// Lists the methods that `other` lacks, or has with other code.
    fn subtract(&self, other: &Version) -> impl Iterator<Item = &Method> {
        let known: HashSet<_> = other.methods().collect();
        let methods = self.class.methods.iter().zip(self.methods());
        methods.filter(move |(_, version)| !known.contains(version)).map(|(method, _)| method)
    }

    fn has_header_of(&self, other: &Version) -> bool {
        (self.digests.header, self.digests.annotations) == (other.digests.header, other.digests.annotations)
    }

    /// Lists the names that the methods which `other` lacks declare, call or assign to, once for each use.
    fn list_member_uses(&self, other: Option<&Version>) -> Vec<String> {
        let methods: Vec<_> =
            other.map_or(self.class.methods.iter().collect(), |other| self.subtract(other).collect());
        let insns = methods.iter().flat_map(|method| &method.code).flat_map(|code| &code.insns);
        let uses = insns.filter(|insn| !matches!(insn, Insn::Field(Op::Getfield | Op::Getstatic, _)));
        let members = uses.flat_map(|insn| self.class.members_named_by(insn)).filter(|it| !is_jdk(&it.owner));
        let used = members
            .map(|it| if &*it.name == "<init>" { get_simple_name(&it.owner) } else { &it.name }.to_owned());
        let declared =
            methods.iter().map(|method| method.name.to_string()).filter(|name| !name.starts_with('<'));
        // Lambdas are renumbered, and are compared as methods of their own.
        used.chain(declared).filter(|name| !name.contains("lambda$")).collect()
    }

    /// Whether its only differences from `old` are new tests, and private or static helpers for those.
    fn only_adds_tests_to(&self, old: &Version) -> bool {
        let is_test_or_helper =
            |Method { name, access, annotations, .. }: &Method| match annotations.visible.is_empty() {
                true => {
                    name.starts_with("test")
                        || !name.starts_with('<')
                            && (access.has(Access::PRIVATE) || access.has(Access::STATIC))
                }
                false => annotations.visible.iter().any(|name| is_test_annotation(get_simple_name(name))),
            };
        self.has_header_of(old)
            && old.subtract(self).next().is_none()
            && self.subtract(old).all(is_test_or_helper)
    }
}
