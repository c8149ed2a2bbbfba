//! What the shards of one run have in common, as digests and short texts.
//! No path, file date or packaging goes into them, so they are the same on every machine.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::archive::{self, unreadable};
use super::module::Module;
use super::request::Request;
use super::root::files_below;
use crate::bytecode::hash;
use crate::secrets::harden_digest;

/// Builds write the time and the machine into the files whose paths start like this.
const STAMPS: [&str; 4] =
    ["META-INF/MANIFEST.MF", "META-INF/maven/", "META-INF/build-info.properties", "git.properties"];

/// One kind of input. Those that machines may differ in for good reasons are values of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    #[value(skip)]
    Version,
    #[value(skip)]
    Classes,
    #[value(skip)]
    Tests,
    #[value(skip)]
    Mutants,
    #[value(skip)]
    Judging,
    /// The other files beside the classes and tests
    Resources,
    /// The rest of the classpath
    Libraries,
    /// The feature release of Java
    Jdk,
    /// Those of --jvm-arg and --build-arg
    Arguments,
}

pub type Origin = BTreeMap<Part, String>;

/// All parts but the mutants and the way of judging.
pub fn origin(modules: &[Module], request: &Request) -> Result<Origin> {
    let classes = modules.iter().flat_map(|module| &module.classes).map(|class| &class.bytes);
    let tests = modules.iter().flat_map(|module| {
        let candidates = module.test_candidates.iter().map(String::as_bytes);
        module.test_classes.iter().map(|class| &*class.bytes).chain(candidates)
    });
    let project = request.project.as_deref().and_then(|path| path.ancestors().find(|it| it.is_dir()));
    let roots = modules.iter().flat_map(|module| &module.roots);
    let libraries = modules.iter().flat_map(|module| &module.libraries);
    let mut releases: Vec<_> = modules.iter().map(|module| module.jdk.version.to_string()).collect();
    releases.dedup();
    let arguments: Vec<_> =
        request.jvm_args.iter().chain(&request.build_args).map(|it| pathless(it)).collect();
    Ok(Origin::from([
        (Part::Version, env!("CARGO_PKG_VERSION").into()),
        (Part::Classes, digest(classes)),
        (Part::Tests, digest(tests)),
        (Part::Resources, contents(roots, |name| !name.ends_with(".class"), project)?),
        (Part::Libraries, contents(libraries, |_| true, project)?),
        (Part::Jdk, releases.join(", ")),
        (Part::Arguments, digest(arguments)),
    ]))
}

/// Replaces the fast digests of the parts that may have secrets: the arguments, and the filtered resources.
/// The classes' digest is the salt, since all shards of a run share it. A second call changes nothing.
pub fn harden_origin(origin: &mut Origin) {
    let salt = hash(origin.get(&Part::Classes));
    for (_, digest) in origin.iter_mut().filter(|(part, _)| matches!(part, Part::Arguments | Part::Resources))
    {
        if let Ok(fast_digest) = u64::from_str_radix(digest, 16) {
            *digest = format!("argon2id:{:016x}", harden_digest(fast_digest, salt));
        }
    }
}

pub fn digest(items: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Xxh3::new();
    for item in items {
        hasher.update(item.as_ref());
        hasher.update(&[0]);
    }
    format!("{:016x}", hasher.digest())
}

/// Of the wanted files in these jars and folders.
fn contents<'a>(
    roots: impl Iterator<Item = &'a PathBuf>,
    is_wanted: fn(&str) -> bool,
    project: Option<&Path>,
) -> Result<String> {
    let mut seen = HashSet::new();
    let roots: Vec<_> = roots.filter(|root| seen.insert(*root)).collect();
    let counts =
        |name: &str| is_wanted(name) && !name.ends_with('/') && !STAMPS.iter().any(|it| name.starts_with(it));
    let of_root = |root: &PathBuf| -> Result<Option<String>> {
        let line = |name: &str, sum: u32| format!("{name} {sum}");
        let files: Vec<_> = if root.is_dir() {
            let names = files_below(root)?.into_iter().filter(|name| counts(name));
            names.map(|name| Ok(line(&name, checksum(&root.join(&name), project)?))).collect::<Result<_>>()?
        } else {
            let lines = archive::open(root, |jar| {
                Ok(jar.checksums(counts)?.into_iter().map(|(name, (sum, _))| line(name, sum)).collect())
            });
            // A JVM passes over an entry that is no jar.
            lines.unwrap_or_default()
        };
        Ok((!files.is_empty()).then(|| digest(files)))
    };
    Ok(digest(roots.into_par_iter().map(of_root).collect::<Result<Vec<_>>>()?.into_iter().flatten()))
}

/// As a jar would give it, but for the project's own path, which builds write into filtered resources.
fn checksum(file: &Path, project: Option<&Path>) -> Result<u32> {
    let bytes = fs::read(file).map_err(|error| unreadable(file, error))?;
    let (mut hasher, mut done) = (crc32fast::Hasher::new(), 0);
    if let Some(path) = project.map(|path| path.as_os_str().as_encoded_bytes()) {
        for start in memchr::memmem::find_iter(&bytes, path) {
            hasher.update(&bytes[done..start]);
            done = start + path.len();
        }
    }
    hasher.update(&bytes[done..]);
    Ok(hasher.finalize())
}

/// An argument less its absolute paths.
fn pathless(argument: &str) -> String {
    let pieces = argument.split_inclusive(['=', ':', ';', ',', '@']);
    pieces.filter(|piece| !Path::new(piece).has_root()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_keeps_all_but_its_absolute_paths() {
        assert_eq!(pathless("-javaagent:/a/agent.jar=log=/a/log,quiet"), "-javaagent:log=quiet");
        assert_eq!(pathless("--add-opens=java.base/java.lang=x"), "--add-opens=java.base/java.lang=x");
    }

    #[test]
    fn hardened_arguments_depend_on_the_arguments_and_the_classes_and_stay_as_they_are() {
        let harden = |classes: &str, arguments: String| {
            let mut origin = Origin::from([(Part::Classes, digest([classes])), (Part::Arguments, arguments)]);
            harden_origin(&mut origin);
            origin[&Part::Arguments].clone()
        };
        let hardened = harden("A", digest(["-Dx=1"]));
        assert!(!hardened.contains(&digest(["-Dx=1"])));
        assert_ne!(hardened, harden("A", digest(["-Dx=2"])));
        assert_ne!(hardened, harden("B", digest(["-Dx=1"])));
        assert_eq!(hardened, harden("A", hardened.clone()));
    }

    #[test]
    fn a_resource_may_hold_the_path_of_its_project() {
        let sum = |text: &str| {
            let project = tempfile::tempdir().unwrap();
            let file = project.path().join("app.properties");
            fs::write(&file, text.replace("BASE", project.path().to_str().unwrap())).unwrap();
            checksum(&file, Some(project.path())).unwrap()
        };
        assert_eq!(sum("data=BASE/a"), sum("data=BASE/a"));
        assert_ne!(sum("data=BASE/a"), sum("data=BASE/b"));
    }
}
