//! The result of `jarwin amplify`: the source files under `OUT/amplified`, `amplified.json`,
//! and what the terminal says of them.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use console::style;
use indicatif::ProgressBar;
use serde::Serialize;
use walkdir::WalkDir;

use super::draft::draft;
use super::owned_files::OwnedFiles;
use super::progress::BETWEEN_FRAMES;
use super::provenance::inspect_amplified_file;
use super::text::{count, format_bounds, plain, say};
use crate::amplify::{Algorithm, Amplified, Event, SourceFile, name_test_class};
use crate::analysis::{Bounds, Tally};
use crate::mutation::Mutant;
use crate::platform::with_slashes;
use crate::project::Module;

const FOLDER: &str = "amplified";
const SUMMARY: &str = "amplified.json";

/// It is also the format of `amplified.json`.
#[derive(Serialize)]
pub struct Amplification<'a> {
    search: Algorithm,
    survivors: usize,
    killed: usize,
    score_before: Option<f64>,
    score_after: Option<f64>,
    /// Without and with the new tests. Under `--only` there are bounds, but no score.
    score_bounds: [Option<Bounds>; 2],
    candidates: usize,
    seconds: f64,
    refused: usize,
    interrupted: bool,
    tests: Vec<Test>,
    #[serde(skip)]
    files: &'a [SourceFile<'a>],
}

#[derive(Serialize)]
struct Test {
    name: String,
    module: Option<String>,
    /// From the `--out` folder.
    file: PathBuf,
    kills: Vec<String>,
}

/// With several modules, each gets a directory. A Gradle project's name has colons.
fn get_source_path(module: Option<&str>, class: &str, module_count: usize) -> PathBuf {
    let module = module.filter(|_| module_count > 1).unwrap_or_default();
    let module = module.split([':', '/', '\\']).filter(|part| !["", ".", ".."].contains(part));
    [FOLDER].into_iter().chain(module).chain([&*format!("{class}.java")]).collect()
}

/// The files of `amplify` in the `--out` directory that it holds.
pub struct AmplifiedFiles<'a>(pub &'a Path);

impl AmplifiedFiles<'_> {
    /// The check for `amplified.json`, which needs no knowledge of the project.
    pub fn check_summary(&self) -> Result<()> {
        self.with_owned_files(|owned_files| owned_files.check([SUMMARY]))
    }

    /// Fails if a protected file is named like a generated test, for use while the project's classes are unknown.
    pub fn check_reserved_names(&self) -> Result<()> {
        let names = self.list_sources().filter(|name| name.ends_with("AmplifiedTest.java"));
        self.with_owned_files(|owned_files| owned_files.check(names))
    }

    /// Fails if a test for one of `mutants` would overwrite a protected file.
    pub fn check_sources<'m>(
        &self,
        modules: &[Module],
        mutants: impl Iterator<Item = &'m Mutant>,
    ) -> Result<()> {
        let mutated_classes: BTreeSet<_> = mutants.map(|mutant| &*mutant.class).collect();
        let mut names = Vec::new();
        for module in modules {
            let classes = module.classes.iter().chain(&module.test_classes);
            let classes: BTreeSet<_> = classes.map(|class| class.name.as_str()).collect();
            for mutated in mutated_classes.intersection(&classes) {
                let package = mutated.rsplit_once('/').map_or("", |(package, _)| package);
                let class = name_test_class(package, mutated, |name| classes.contains(name));
                names.push(with_slashes(&get_source_path(module.name.as_deref(), &class, modules.len())));
            }
        }
        self.with_owned_files(|owned_files| owned_files.check(names))
    }

    fn list_sources(&self) -> impl Iterator<Item = String> {
        let entries = WalkDir::new(self.0.join(FOLDER)).sort_by_file_name().into_iter().flatten();
        let names = entries.filter_map(|entry| entry.path().strip_prefix(self.0).ok().map(with_slashes));
        names.filter(|name| name.ends_with(".java"))
    }

    fn with_owned_files(&self, action: impl FnOnce(OwnedFiles<'_>) -> Result<()>) -> Result<()> {
        let detect_provenance = &|name: &str| inspect_amplified_file(self.0, name, SUMMARY);
        action(OwnedFiles { directory: self.0, option: "--out", detect_provenance })
    }
}

impl<'a> Amplification<'a> {
    /// `modules` is how many the project has.
    pub fn new(
        amplified: &'a Amplified<'a>,
        search: Algorithm,
        tally: Tally,
        modules: usize,
    ) -> Amplification<'a> {
        let tests = amplified.files.iter().flat_map(|file| {
            file.tests.iter().map(move |test| Test {
                name: format!("{}#{}", file.class.replace('/', "."), test.method),
                module: file.module.clone(),
                file: get_source_path(file.module.as_deref(), &file.class, modules),
                kills: test.kills.iter().map(|mutant| mutant.id.to_string()).collect(),
            })
        });
        let killed = amplified.kills();
        let (survived, uncovered) = (tally.undetected() - killed, 0);
        let tally_after = Tally { killed: tally.killed + killed, survived, uncovered, ..tally };
        Amplification {
            search,
            survivors: tally.undetected(),
            killed,
            score_before: tally.score(),
            score_after: tally_after.score(),
            score_bounds: [tally.score_bounds(), tally_after.score_bounds()],
            candidates: amplified.candidates,
            seconds: amplified.searching.as_secs_f64(),
            refused: amplified.refused,
            interrupted: amplified.interrupted,
            tests: tests.collect(),
            files: &amplified.files,
        }
    }

    fn placed(&self) -> impl Iterator<Item = (&SourceFile<'a>, &[Test])> {
        self.files.iter().zip(self.tests.chunk_by(|one, other| one.file == other.file))
    }

    /// Replaces the unedited files of an earlier run. Other files in the directory stay.
    pub fn save(&self, out: &Path) -> Result<()> {
        let summary = serde_json::to_string_pretty(self)? + "\n";
        let sources = self.placed().map(|(file, tests)| (with_slashes(&tests[0].file), &file.text));
        let files: Vec<_> = sources.chain([(SUMMARY.to_owned(), &summary)]).collect();
        let amplified_files = AmplifiedFiles(out);
        let is_obsolete = |name: &String| files.iter().all(|(written, _)| written != name);
        let obsolete_names: Vec<_> = amplified_files.list_sources().filter(is_obsolete).collect();
        let create_draft = |(name, text): &(String, &String)| {
            Ok((name.clone(), draft(&out.join(name), |file| file.write_all(text.as_bytes()))?))
        };
        let drafts = files.iter().map(create_draft).collect::<Result<_>>()?;
        amplified_files.with_owned_files(|owned_files| owned_files.replace(drafts, &obsolete_names))
    }

    pub fn show(&self, stdout: &mut dyn Write, out: &Path) -> io::Result<()> {
        if self.survivors == 0 {
            return writeln!(stdout, "No mutant survives, so no test is needed.");
        }
        for (file, tests) in self.placed() {
            writeln!(stdout, "\n{}", style(plain(&out.join(&tests[0].file).to_string_lossy())).bold())?;
            for test in &file.tests {
                let ids: Vec<_> = test.kills.iter().map(|mutant| mutant.id.to_string()).collect();
                let kills = match &ids[..] {
                    [first, others @ ..] if others.len() > 2 => format!("{first} and {} more", others.len()),
                    _ => ids.join(", "),
                };
                writeln!(stdout, "  {}  {}", plain(&test.method), style(format!("kills {kills}")).dim())?;
            }
        }
        let (tests, survivors) = (count(self.tests.len(), "new test"), count(self.survivors, "survivor"));
        writeln!(stdout, "\nKilled   {} of {survivors}, with {tests}", self.killed)?;
        writeln!(
            stdout,
            "Score    {} now, and {} with them",
            format_bounds(self.score_bounds[0]),
            format_bounds(self.score_bounds[1])
        )?;
        let refused = if self.refused == 0 {
            String::new()
        } else {
            format!("; {} failed the checks", count(self.refused, "test"))
        };
        writeln!(
            stdout,
            "Search   {} in {:.1} s{refused}",
            count(self.candidates, "candidate"),
            self.seconds
        )?;
        if self.killed > 0 {
            writeln!(stdout, "Next     These tests record what the code does today, right or wrong.")?;
            writeln!(
                stdout,
                "         Check each expected value, and copy the tests that you agree with into your own."
            )?;
        }
        if self.killed < self.survivors {
            writeln!(
                stdout,
                "Left     The others may be equivalent, or need a longer --budget. See them with: jarwin show"
            )?;
        }
        Ok(())
    }
}

/// Shows the search on standard error.
pub struct AmplifyProgress(ProgressBar);

impl AmplifyProgress {
    pub fn start() -> AmplifyProgress {
        let spinner = ProgressBar::new_spinner().with_message("Reading the tests");
        if !spinner.is_hidden() {
            spinner.enable_steady_tick(BETWEEN_FRAMES);
        }
        AmplifyProgress(spinner)
    }

    pub fn show(&self, event: Event) {
        let line = match event {
            Event::Searched { candidates, kills } => {
                return self
                    .0
                    .set_message(format!("{} tried, {kills} killed", count(candidates, "candidate")));
            }
            Event::Searching { survivors, seeds } => {
                format!(
                    "Searching for tests that kill {}, from {}",
                    count(survivors, "survivor"),
                    count(seeds, "recovered sequence")
                )
            }
            Event::Checking { tests } => format!("Compiling and checking {}", count(tests, "new test")),
        };
        self.0.set_message("");
        self.0.suspend(|| say(&line));
    }
}

impl Drop for AmplifyProgress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
