//! Has Maven resolve a released jar's POM, and say how Surefire would run its tests. Nothing is built.
//! The user's cache directory refers to the answer; one that is lost or out of date only means that Maven runs again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::description::{self, Description};
use super::tool::{Kind, Shell, Tool};
use super::{maven, stamp};
use crate::bytecode::hash;
use crate::project::classpath::locate;
use crate::project::layout::{Filters, TestSettings};
use crate::project::pom::Pom;
use crate::secrets::state;

/// Pinned, since a POM's own version may be too old for today's JDK, or to be had no more.
const SUREFIRE: &str = "org.apache.maven.plugins:maven-surefire-plugin:3.5.3:test@default-test";
/// The arguments of an `argLine` that mean the same on every JDK, and without the project's folder.
const PORTABLE: [&str; 7] =
    ["-D", "-Xmx", "-Xss", "-javaagent:", "--add-opens=", "--add-exports=", "--enable-preview"];

#[derive(Serialize, Deserialize)]
pub struct Resolved {
    /// All scopes, in Surefire's order.
    pub libraries: Vec<PathBuf>,
    pub settings: TestSettings,
}

#[derive(Serialize, Deserialize)]
struct Memo {
    resolved: Resolved,
    /// Parent POMs, and the user's settings.
    build_files: Vec<PathBuf>,
    digest: u64,
}

/// `tests` has the internal names of the classes that Surefire is to choose from.
pub fn resolve(pom: &Pom, tests: &[&str], shell: &Shell) -> Result<Resolved> {
    let tool = Tool { kind: Kind::Maven, root: pom.file.as_deref().and_then(Path::parent), shell };
    let variables: BTreeSet<_> = stamp::variables_in(&pom.bytes).into_iter().collect();
    let digest = |memo: &Memo| {
        stamp::digest(&tool, &variables, &[&memo.build_files[..], &memo.resolved.libraries].concat())
    };
    // It names a file in a directory that CI may cache, so only the private digest covers the arguments.
    let key = hash((&pom.bytes, &pom.file, tests, &shell.java_home));
    let file = cache_folder().map(|folder| folder.join(format!("jarwin/poms/{key:016x}.json")));
    let kept = file.as_deref().and_then(state::load_by_reference);
    if let Some(memo) = kept.filter(|memo: &Memo| digest(memo) == memo.digest) {
        return Ok(memo.resolved);
    }
    (shell.announce)(&format!("Resolving {} with Maven", pom.name));
    let mut memo = ask(pom, tests, &tool)?;
    memo.digest = digest(&memo);
    if let Some(file) = file {
        state::save_with_reference(&file, &memo, &locate(Path::new("."), "the current directory")?);
    }
    Ok(memo.resolved)
}

fn cache_folder() -> Option<PathBuf> {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    named.chain(env::home_dir().map(|home| home.join(".cache"))).find(|folder| folder.is_absolute())
}

fn ask(pom: &Pom, tests: &[&str], tool: &Tool<'_>) -> Result<Memo> {
    let scratch = tempfile::tempdir()?;
    let answers = locate(scratch.path(), "the temporary folder")?;
    let write = |path: &Path, bytes: &[u8]| {
        fs::create_dir_all(path.parent().unwrap_or(&answers)).and_then(|()| fs::write(path, bytes))
    };
    write(&answers.join("wanted"), b"")?;
    // Surefire chooses by the names of files alone.
    tests.iter().try_for_each(|name| write(&answers.join(format!("tests/{name}.class")), b""))?;
    let unpacked = answers.join("project/pom.xml");
    write(&unpacked, &pom.bytes)?;

    let mut goals = Vec::from(["--non-recursive", SUREFIRE, "--file"].map(Into::into));
    goals.push(pom.file.clone().unwrap_or(unpacked).into());
    maven::ask(tool, &answers, goals, "Maven said:")?;
    let module = description::read_all(&answers)?.into_iter().next().unwrap_or_default();
    let Description { mut test_runs, mut build_files, classes, test_code, .. } = module;
    let mut run = test_runs.pop().context("Maven did not describe it")?;
    run.classpath.retain(|it| !it.starts_with(&answers) && !classes.contains(it) && !test_code.contains(it));
    build_files.retain(|file| !file.starts_with(&answers));
    let settings = portable(run.settings, &answers.to_string_lossy());
    Ok(Memo { resolved: Resolved { libraries: run.classpath, settings }, build_files, digest: 0 })
}

/// Less what needs the project's files, which `scratch` stood in for, or a property that some plugin would have set.
fn portable(mut settings: TestSettings, scratch: &str) -> TestSettings {
    let is_usable = |text: &str| !text.contains(scratch) && !text.contains("${");
    let arguments = settings.jvm_args.join("\n");
    let arguments =
        arguments.replace("--add-opens\n", "--add-opens=").replace("--add-exports\n", "--add-exports=");
    let arguments =
        arguments.lines().filter(|it| is_usable(it) && PORTABLE.iter().any(|start| it.starts_with(start)));
    settings.late_properties.retain(|name, value| is_usable(value) && name != "basedir");
    settings.environment.retain(|_, value| is_usable(value));
    TestSettings {
        test_classes: settings.test_classes,
        filters: Filters { tags: settings.filters.tags, ..Filters::default() },
        jvm_args: arguments.map(str::to_owned).collect(),
        late_properties: settings.late_properties,
        environment: settings.environment,
        ..TestSettings::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_arguments_that_work_without_the_build_are_kept() {
        let line =
            "${argLine} -XX:MaxPermSize=1g --add-opens a/b=c -Dlog=/scratch/log -Xmx1g --add-modules own";
        let settings =
            TestSettings { jvm_args: line.split(' ').map(Into::into).collect(), ..Default::default() };
        assert_eq!(portable(settings, "/scratch").jvm_args, ["--add-opens=a/b=c", "-Xmx1g"]);
    }
}
