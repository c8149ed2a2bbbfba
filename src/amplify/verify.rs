//! Checks the new tests as their user will run them: compiled by javac, under their real framework.
//! A test is kept if it passes in several fresh JVMs and the engine sees it fail on a survivor.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::java::{Draft, Generics, Unit, Writer};
use super::solution::Adopted;
use crate::analysis::{KillMatrix, Reduction};
use crate::bytecode::ClassFile;
use crate::engine::{Engine, Mode, Outcome, Settings};
use crate::failure::Failure;
use crate::jvm::Scratch;
use crate::mutation::Mutant;
use crate::project::{Jdk, Module};

/// The tests also run in a plain JVM for each of these, unless the user's arguments fix the zone.
const TIME_ZONES: [&str; 2] = ["Pacific/Kiritimati", "America/St_Johns"];
/// Arguments that choose among the user's tests, or that put them into a named module.
const NOT_FOR_NEW_TESTS: [&str; 2] = ["-Djarwin.tags.", "-Djarwin.names."];
const MODULAR: [&str; 4] =
    ["--module-path=", "--add-modules=ALL-MODULE-PATH", "--patch-module=", "--add-reads="];

pub const UNCHECKED: &str = "the new tests were not checked yet";

pub struct SourceFile<'a> {
    pub module: Option<String>,
    /// The internal name of its class.
    pub class: String,
    pub text: String,
    pub tests: Vec<NewTest<'a>>,
}

pub struct NewTest<'a> {
    pub method: String,
    /// No other test is credited with them.
    pub kills: Vec<&'a Mutant>,
}

/// The module with all on the classpath, where a test can join any package, and with no filter on tests.
pub fn for_new_tests(module: &Module) -> Module {
    let dropped = [&NOT_FOR_NEW_TESTS[..], if module.modular.is_empty() { &[] } else { &MODULAR }].concat();
    let mut module = Module { modular: Vec::new(), ..module.clone() };
    module.jvm_args.retain(|argument| !dropped.iter().any(|start| argument.starts_with(start)));
    module
}

pub struct Javac(PathBuf);

impl Javac {
    pub fn of(jdk: &Jdk) -> Result<Javac> {
        // The home of JDK 8 may be the JRE inside it.
        let homes = jdk.home.ancestors().take(if jdk.home.ends_with("jre") { 2 } else { 1 });
        let mut places = homes.map(|home| home.join(format!("bin/javac{}", std::env::consts::EXE_SUFFIX)));
        let Some(javac) = places.find(|path| path.is_file()) else {
            bail!(Failure::Input(format!(
                "{} has no bin/javac, so new tests could not be compiled and checked\n\
                 It may be only a JRE. Name a JDK with --java-home or JAVA_HOME.",
                jdk.home.display()
            )));
        };
        Ok(Javac(javac))
    }

    /// Compiles into `folder/classes`. Returns the drafts that have errors.
    fn compile(&self, module: &Module, units: &[Unit], folder: &Path) -> Result<HashSet<usize>> {
        let quoted = |text: &str| format!("\"{}\"\n", text.replace('\\', "\\\\").replace('"', "\\\""));
        let mut arguments =
            format!("-cp {}", quoted(&std::env::join_paths(module.classpath())?.to_string_lossy()));
        let source = |index: usize| {
            format!("{index}/{}.java", units[index].class.rsplit('/').next().unwrap_or_default())
        };
        for (index, unit) in units.iter().enumerate() {
            fs::create_dir_all(folder.join(index.to_string()))?;
            fs::write(folder.join(source(index)), &unit.text)?;
            arguments += &quoted(&source(index));
        }
        fs::create_dir_all(folder.join("classes"))?;
        fs::write(folder.join("arguments"), arguments)?;
        let mut javac = Command::new(&self.0);
        javac.current_dir(folder).envs(module.environment.iter().cloned());
        javac.args([
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "-J-Duser.language=en",
            "-proc:none",
            "-nowarn",
        ]);
        javac.args(["-Xmaxerrs", "100000", "-sourcepath", "classes", "-d", "classes", "@arguments"]);
        let output = javac.output().with_context(|| format!("cannot start {}", self.0.display()))?;
        let printed = String::from_utf8_lossy(&output.stderr);
        let culprits = |line: &str| {
            let (file, line) = line.split_once(": error:")?.0.rsplit_once(':')?;
            Some(
                units
                    .get(file.split(['/', '\\']).next()?.parse::<usize>().ok()?)?
                    .drafts_at(line.parse().ok()?),
            )
        };
        let faulty: HashSet<_> = printed.lines().filter_map(culprits).flatten().collect();
        if !output.status.success() && faulty.is_empty() {
            bail!(Failure::Input(format!(
                "javac failed: {}\nCheck --java-home and the classpath.",
                crate::secrets::mask_text(printed.trim())
            )));
        }
        Ok(faulty)
    }
}

/// The files with the fewest tests that have all confirmed kills, and how many tests passed the checks.
pub fn verify<'a>(
    module: &Module,
    settings: &Settings,
    writer: &Writer<'_>,
    found: &[&Adopted],
    survivors: &[&'a Mutant],
) -> Result<(Vec<SourceFile<'a>>, usize)> {
    let mut drafts = writer.drafts(found, survivors);
    let scratch = Scratch::new()?;
    let Some(module) = compile(module, writer, &mut drafts, &scratch)? else { return Ok((Vec::new(), 0)) };
    let claimed: Vec<_> = drafts.iter().flat_map(|draft| &draft.kills).copied().collect();
    let killers = killers(&module, settings, &drafts, &claimed)?;
    let confirmed = killers.iter().flatten().collect::<HashSet<_>>().len();
    let needed = Reduction::Gre.apply(&KillMatrix::new(drafts.len(), killers.iter().cloned()));

    let makers: Vec<_> = drafts.iter().enumerate().flat_map(|(at, it)| vec![at; it.kills.len()]).collect();
    drafts.iter_mut().for_each(|draft| draft.kills.clear());
    for ((mutant, killers), maker) in claimed.into_iter().zip(killers).zip(makers) {
        let credited =
            killers.into_iter().filter(|it| needed.contains(it)).min_by_key(|&it| (it != maker, it));
        credited.inspect(|&draft| drafts[draft].kills.push(mutant));
    }
    drafts.retain(|draft| !draft.kills.is_empty());
    let file = |Unit { class, text, lines }| {
        let test = |&(draft, _): &(usize, _)| NewTest {
            method: drafts[draft].method.clone(),
            kills: drafts[draft].kills.clone(),
        };
        SourceFile { module: module.name.clone(), class, text, tests: lines.iter().map(test).collect() }
    };
    Ok((writer.units(&drafts).into_iter().map(file).collect(), confirmed))
}

/// A draft that javac refuses is tried again with raw types, and then dropped. Gives a module with only these tests.
fn compile(
    module: &Module,
    writer: &Writer<'_>,
    drafts: &mut Vec<Draft<'_, '_>>,
    scratch: &Scratch,
) -> Result<Option<Module>> {
    let javac = Javac::of(&module.jdk)?;
    while !drafts.is_empty() {
        let (folder, units) = (scratch.new_path(), writer.units(drafts));
        let faulty = javac.compile(module, &units, &folder)?;
        if faulty.is_empty() {
            return with_tests(module, &units, &folder.join("classes")).map(Some);
        }
        let mut index = 0..;
        drafts.retain_mut(|draft| {
            let is_faulty = index.next().is_some_and(|index| faulty.contains(&index));
            !is_faulty || std::mem::replace(&mut draft.generics, Generics::Raw) != Generics::Raw
        });
    }
    Ok(None)
}

fn with_tests(module: &Module, units: &[Unit], folder: &Path) -> Result<Module> {
    let mut module = Module { test_candidates: Vec::new(), ..module.clone() };
    module.roots.insert(0, folder.to_owned());
    for Unit { class, .. } in units {
        let bytes = fs::read(folder.join(format!("{class}.class")))?;
        let file = ClassFile { name: class.clone(), origin: folder.into(), bytes };
        module.test_candidates.push(file.binary_name());
        module.test_classes.push(Arc::new(file));
    }
    Ok(module)
}

/// For each mutant, the drafts that fail on it and have always passed without it.
fn killers(
    module: &Module,
    settings: &Settings,
    drafts: &[Draft<'_, '_>],
    mutants: &[&Mutant],
) -> Result<Vec<Vec<usize>>> {
    let judge = |module: &Module, mode, mutants: &[Mutant]| -> Result<Outcome> {
        let jobs = if mutants.is_empty() { 1 } else { settings.jobs };
        let settings = Settings { mode, jobs, matrix: true, skip_failing_tests: true, ..settings.clone() };
        let outcome = Engine::start(std::slice::from_ref(module), &settings)?.judge(mutants, &|_| ())?;
        ensure!(!outcome.interrupted, UNCHECKED);
        Ok(outcome)
    };
    let as_own =
        |&mutant: &&Mutant| Mutant { module: module.name.as_deref().map(Into::into), ..mutant.clone() };
    let outcome = judge(module, Mode::Fast, &mutants.iter().map(as_own).collect::<Vec<_>>())?;
    let mut sound: HashMap<_, _> = drafts.iter().enumerate().map(|(at, it)| (it.test_name(), at)).collect();
    let mut discard = |run: &Outcome| {
        run.failing.iter().chain(&run.flaky).for_each(|&test| _ = sound.remove(&run.tests[test]));
    };
    discard(&outcome);
    let mut reordered = module.clone();
    for zone in TIME_ZONES {
        reordered.test_candidates.reverse();
        reordered.jvm_args = [vec![format!("-Duser.timezone={zone}")], module.jvm_args.clone()].concat();
        discard(&judge(&reordered, Mode::Reference, &[])?);
    }
    let drafts =
        |tests: &[usize]| tests.iter().filter_map(|&it| sound.get(&outcome.tests[it]).copied()).collect();
    Ok(outcome.judgements.iter().map(|judgement| drafts(&judgement.killed_by)).collect())
}
