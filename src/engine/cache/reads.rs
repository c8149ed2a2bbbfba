//! Turns what a worker reports to have used into facts.
//! What a framework or the JDK may have kept for later tests counts for all tests of the module.

use std::path::{Component, Path, PathBuf};

use super::fact::{Place, real};
use super::{Cache, Entry, Fact, Facts, class_id};
use crate::engine::instrument::{Program, hides_state};
use crate::jvm::Sandbox;
use crate::jvm::protocol::{Read, Source, Usage};

/// They describe the machine at this moment, and the JDK reads them for itself.
const SYSTEM_FOLDERS: [&str; 3] = ["/proc", "/sys", "/dev"];
/// A JVM that attaches to itself, as for Mockito, waits for a socket with its process id in the name.
const ATTACHING: &str = "sun.tools.attach.";
/// It goes through all variables in search of its own settings, and a CI job has new values each time.
const LOG4J: &str = "org.apache.logging.";

impl Cache<'_> {
    pub fn facts(&self, usage: Usage, program: &Program<'_>, sandbox: &Sandbox) -> Facts {
        let holders = usage.holders.iter().filter_map(|&holder| program.holder_name(holder));
        let classes =
            usage.classes.iter().map(|&number| &*program.own_classes()[number as usize]).chain(holders);
        let mut facts: Facts = classes.map(|name| Fact::Class(class_id(name))).collect();
        for read in usage.reads.iter().filter(|read| !read.keeper.starts_with(ATTACHING)) {
            let Some(fact) = self.fact(read, sandbox, &mut facts) else { continue };
            let fact = self.today.remove_secrets(fact);
            let digest = self.digest(&fact);
            // The JVM loads the annotations of a package once.
            let is_kept = !read.keeper.is_empty()
                || [&read.path, &read.entry].iter().any(|it| it.ends_with("-info.class"));
            if !is_kept || fact == Fact::Unseen {
                facts.insert(fact);
            } else if !read.keeper.is_empty() && hides_state(&read.keeper.replace('.', "/")) {
                facts.extend([fact, Fact::Libraries]);
            } else if fact == Fact::Environment && read.keeper.starts_with(LOG4J) {
                continue;
            } else if !self.shelf().ambient.contains(&(fact.clone(), digest)) {
                self.keep(Entry::Ambient(fact, digest));
            }
        }
        let mut initialisers = self.initialisers.lock().unwrap();
        for class in usage.initialising.iter().filter_map(|&holder| program.holder_name(holder)) {
            initialisers.entry(class_id(class)).or_default().extend(facts.iter().cloned());
        }
        facts
    }

    fn fact(&self, read: &Read, sandbox: &Sandbox, facts: &mut Facts) -> Option<Fact> {
        let mut place = || {
            let path = without_dots(&sandbox.working_directory.join(&read.path));
            let place = sandbox.find_original(&path).map(|original| self.place(&original));
            if !matches!((&place, read.source), (Some(None), _) | (_, Source::Entry)) {
                facts.insert(Fact::Leftovers);
            }
            place?
        };
        let is_jar = |place: &Place| place.root.is_some() && place.path.is_empty();
        Some(match read.source {
            Source::Attributes => Fact::Content(place().filter(|place| !is_jar(place))?),
            // A framework that asks, as to reload its settings, would tie all tests to the time of the checkout.
            Source::ModificationTime
                if !read.keeper.is_empty() && !hides_state(&read.keeper.replace('.', "/")) =>
            {
                Fact::Content(place().filter(|place| !is_jar(place))?)
            }
            Source::ModificationTime => Fact::ModificationTime(place().filter(|place| !is_jar(place))?),
            Source::Content => Fact::Content(place()?),
            Source::Listing => Fact::Listing(place()?),
            Source::Entry => Fact::Content(Place { path: read.entry.clone(), ..place()? }),
            Source::Variable => Fact::Variable(read.path.clone()),
            Source::VariableNames => Fact::VariableNames,
            Source::Environment => Fact::Environment,
            Source::MissingClass => Fact::Class(class_id(&read.path)),
            Source::Temporary => Fact::Leftovers,
            Source::Unseen => Fact::Unseen,
        })
    }

    /// `None` for what the setting's digest stands for, and for what is the worker's own.
    fn place(&self, path: &Path) -> Option<Place> {
        let (module, text) = (self.today.module, |path: &Path| path.to_string_lossy().into_owned());
        let in_root = |(index, root): (usize, &PathBuf)| {
            Some(Place { root: Some(index), path: text(path.strip_prefix(root).ok()?) })
        };
        let mut roots = self.today.roots.iter().enumerate().chain(module.roots.iter().enumerate());
        if let Some(place) = roots.find_map(in_root) {
            return Some(place);
        }
        let is_jarwins = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"jarwin-"))
            && path.starts_with(real(&std::env::temp_dir()))
            && !path.starts_with(&self.today.workdir);
        let covered = module.libraries.iter().chain([&module.jdk.home]).map(PathBuf::as_path);
        if is_jarwins || covered.chain(SYSTEM_FOLDERS.map(Path::new)).any(|it| path.starts_with(it)) {
            return None;
        }
        // What lies near the project moves with it.
        let near = [&self.today.workdir, &module.workdir].into_iter().find_map(|workdir| {
            let mut folders = workdir.ancestors().filter(|it| it.parent().is_some()).enumerate();
            folders.find_map(|(up, folder)| {
                Some(Path::new(&"../".repeat(up)).join(path.strip_prefix(folder).ok()?))
            })
        });
        Some(Place { root: None, path: text(near.as_deref().unwrap_or(path)) })
    }
}

fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut path, part| {
        if part == Component::ParentDir {
            _ = path.pop()
        } else {
            path.push(part)
        }
        path
    })
}
