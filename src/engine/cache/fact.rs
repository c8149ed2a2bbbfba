//! The things that a test can depend on, named so that the names hold on another machine and path,
//! and the digest that each has today.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::classes::{ClassDigests, ClassId};
use crate::bytecode::hash;
use crate::project::{Module, archive};
use crate::secrets::{Collector, contains_secret, harden_digest};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Fact {
    /// Also one that the project does not have.
    Class(ClassId),
    Content(Place),
    Listing(Place),
    ModificationTime(Place),
    Variable(String),
    VariableNames,
    Environment,
    /// Files that an earlier test may have left.
    Leftovers,
    /// State in a library, which an earlier test may have left.
    Libraries,
    /// The network or another process. It is never the same twice.
    Unseen,
}

pub type Facts = BTreeSet<Fact>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// An index in `Module::roots`. Without one, the path is absolute or starts at the working directory.
    pub root: Option<usize>,
    pub path: String,
}

impl Fact {
    pub fn class(&self) -> Option<ClassId> {
        if let Fact::Class(class) = self { Some(*class) } else { None }
    }
}

pub struct Today<'a> {
    pub module: &'a Module,
    /// The module's, and all other paths here, without links.
    pub workdir: PathBuf,
    pub roots: Vec<PathBuf>,
    classes: HashMap<ClassId, u64>,
    /// A file that changes during the run keeps the digest that it had when it was first read.
    known: Mutex<HashMap<Fact, u64>>,
}

impl<'a> Today<'a> {
    pub fn new(module: &'a Module, classes: &ClassDigests) -> Today<'a> {
        let (workdir, roots) = (real(&module.workdir), module.roots.iter().map(|it| real(it)).collect());
        Today { module, workdir, roots, classes: classes.by_class.clone(), known: Mutex::default() }
    }

    /// Zero for a class that is not there.
    pub fn digest(&self, fact: &Fact) -> u64 {
        match fact {
            Fact::Class(class) => self.classes.get(class).copied().unwrap_or_default(),
            _ => *self.known.lock().unwrap().entry(fact.clone()).or_insert_with(|| self.look_at(fact)),
        }
    }

    fn look_at(&self, fact: &Fact) -> u64 {
        let base = |place: &Place| place.root.and_then(|root| self.roots.get(root)).unwrap_or(&self.workdir);
        match fact {
            Fact::Content(place) | Fact::Listing(place) if base(place).is_file() => {
                let of = |jar: archive::Archive<'_>| match place.path.as_str() {
                    "" => jar.digest(),
                    name => Ok(hash((jar.read(name)?, jar.contains(&format!("{name}/"))))),
                };
                archive::open(base(place), of).unwrap_or_else(|_| rand::random())
            }
            Fact::Content(place) => {
                let path = base(place).join(&place.path);
                let is_read_only = fs::metadata(&path).is_ok_and(|it| it.permissions().readonly());
                hash((content(&path), is_read_only, which::which(&path).is_ok(), path.is_symlink()))
            }
            Fact::ModificationTime(place) => {
                hash(fs::metadata(base(place).join(&place.path)).and_then(|it| it.modified()).ok())
            }
            Fact::Listing(place) => {
                let entries = fs::read_dir(base(place).join(&place.path)).ok();
                hash(entries.map(|it| it.flatten().map(|it| it.file_name()).collect::<BTreeSet<_>>()))
            }
            Fact::Variable(name) => self.hash_variables(|other| other == name.as_str()),
            Fact::VariableNames => hash(environment(self.module).into_keys().collect::<Vec<_>>()),
            Fact::Environment => self.hash_variables(|_| true),
            Fact::Unseen => rand::random(),
            Fact::Class(_) | Fact::Leftovers | Fact::Libraries => 0,
        }
    }

    fn hash_variables(&self, includes_name: impl Fn(&OsString) -> bool) -> u64 {
        let variables =
            Vec::from_iter(environment(self.module).into_iter().filter(|it| includes_name(&it.0)));
        let mut collector = Collector::default();
        collector.add_variables(variables.iter().cloned());
        protect_digest(hash(variables), &collector)
    }

    /// Tests can ask for a file or a variable whose name has a secret. If none exists, a broader fact covers its creation.
    pub fn remove_secrets(&self, fact: Fact) -> Fact {
        match &fact {
            Fact::Variable(name)
                if contains_secret(name) && !environment(self.module).contains_key(OsStr::new(name)) =>
            {
                Fact::Environment
            }
            Fact::Content(place) | Fact::Listing(place) | Fact::ModificationTime(place)
                if contains_secret(&place.path) =>
            {
                let base = place.root.and_then(|root| self.roots.get(root)).unwrap_or(&self.workdir);
                let existing = Path::new(&place.path).ancestors().find(|path| base.join(path).exists());
                match existing.unwrap_or(Path::new("")).to_string_lossy() {
                    path if path == place.path => fact,
                    path => Fact::Listing(Place { root: place.root, path: path.into_owned() }),
                }
            }
            _ => fact,
        }
    }
}

/// `values` are those that went into `digest`. Caches get published, and a fast digest would reveal a secret.
pub fn protect_digest(digest: u64, values: &Collector) -> u64 {
    // With one salt for all modules, each variable is hashed once in a run.
    if values.is_empty() { digest } else { harden_digest(digest, hash(env!("JARWIN_BUILD"))) }
}

pub fn real(path: &Path) -> PathBuf {
    crate::platform::real_path(path).unwrap_or_else(|_| path.to_owned())
}

/// Without those that each worker gets its own of.
pub fn environment(module: &Module) -> BTreeMap<OsString, OsString> {
    let all = std::env::vars_os().chain(module.environment.iter().cloned());
    all.filter(|(name, _)| name != "TMPDIR" && name != "PWD").collect()
}

/// Of a file's bytes. For anything else, only of whether it is a folder.
pub fn content(path: &Path) -> u64 {
    let read = || {
        let mut hasher = Xxh3Default::new();
        io::copy(&mut File::open(path).ok()?, &mut hasher).ok().map(|_| hasher.digest())
    };
    hash((path.is_dir(), path.is_file().then(read)))
}
