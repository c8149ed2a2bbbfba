//! The digest of all that every test of a module depends on:
//! libraries, the JDK, its arguments, the system, and Jarwin's version and options.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::Common;
use super::fact::{content, environment, protect_digest};
use crate::bytecode::hash;
use crate::engine::Settings;
use crate::project::{Module, archive, starts_with_any};

/// What the JVM and the C library read for themselves, besides those with `VARIABLE_PREFIXES`.
const VARIABLES: [&str; 7] =
    ["LANG", "LANGUAGE", "TZ", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "LD_LIBRARY_PATH"];
/// Log4j finds its variables by listing all of them, which is not recorded as a dependency.
const VARIABLE_PREFIXES: &str = "LC_ LOG4J";
const ZONE_FILES: [&str; 2] = ["/etc/localtime", "/etc/timezone"];
/// The first says which build it is. A JDK may lack it, and then one of the others tells by its size.
const JDK_FILES: [&str; 3] = ["release", "lib/modules", "jre/lib/rt.jar"];
/// The JVM reads the file that follows one of these.
const FILE_OPTIONS: [&str; 4] = ["@", "-javaagent:", "-agentpath:", "-Xbootclasspath/a:"];

pub fn digest(module: &Module, settings: &Settings, common: &Common) -> u64 {
    let known = |path: &PathBuf| {
        let known = common.libraries.lock().unwrap().get(path).copied();
        let digest = known.unwrap_or_else(|| library(path));
        common.libraries.lock().unwrap().insert(path.clone(), digest);
        digest
    };
    let libraries: Vec<_> = module.libraries.par_iter().map(known).collect();
    // Packages and the class loader take some attributes from a jar's manifest.
    let root = |path: &PathBuf| (path.is_dir(), archive::open(path, |jar| jar.attributes_in_use()).ok());
    let roots: Vec<_> = module.roots.iter().map(root).collect();
    let arguments: Vec<_> = module.jvm_args.iter().map(|it| argument(it, module)).collect();
    let writable: Vec<_> =
        settings.writable.iter().map(|it| portable(&it.to_string_lossy(), module)).collect();
    let Settings { matrix, skip_failing_tests, patience, .. } = settings;
    let options = (matrix, skip_failing_tests, patience.constant, patience.factor.to_bits(), writable);
    let digest = hash((env!("JARWIN_BUILD"), options, system(module), libraries, roots, arguments));
    let mut values = module.collect_argument_values();
    values.add_variables(select_variables(module));
    protect_digest(digest, &values)
}

fn select_variables(module: &Module) -> Vec<(OsString, OsString)> {
    let counts = |name: &OsString| {
        VARIABLES.iter().any(|it| name == it) || starts_with_any(&name.to_string_lossy(), VARIABLE_PREFIXES)
    };
    environment(module).into_iter().filter(|(name, _)| counts(name)).collect()
}

fn system(module: &Module) -> u64 {
    let variables = select_variables(module);
    let jdk = JDK_FILES.map(|name| module.jdk.home.join(name));
    let jdk = (content(&jdk[0]), jdk.map(|file| file.metadata().ok().map(|it| it.len())));
    let zone = ZONE_FILES.map(|file| content(file.as_ref()));
    hash((std::env::consts::OS, std::env::consts::ARCH, jdk, zone, variables))
}

fn library(path: &Path) -> u64 {
    if !path.is_dir() {
        return archive::open(path, |jar| jar.digest()).unwrap_or_else(|_| content(path));
    }
    let files = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
    hash(files.map(|it| hash((it.path().strip_prefix(path).ok(), content(it.path())))).collect::<Vec<_>>())
}

fn argument(argument: &str, module: &Module) -> (String, Option<u64>) {
    let file = FILE_OPTIONS.iter().find_map(|option| argument.strip_prefix(option)?.split('=').next());
    (portable(argument, module), file.map(|file| content(&module.workdir.join(file))))
}

/// With a number in place of each path that is another on another machine.
fn portable(text: &str, module: &Module) -> String {
    let home = std::env::home_dir();
    let classpath = module.roots.iter().chain(&module.libraries).chain([&module.jdk.home]).chain(&home);
    let places =
        classpath.map(PathBuf::as_path).chain(module.workdir.ancestors().filter(|it| it.parent().is_some()));
    let mut places: Vec<_> = places.map(Path::to_string_lossy).enumerate().collect();
    places.sort_by_key(|(_, path)| std::cmp::Reverse(path.len()));
    places.iter().fold(text.to_owned(), |text, (number, path)| text.replace(&**path, &format!("<{number}>")))
}
