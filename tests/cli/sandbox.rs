//! A temporary folder to run `jarwin` in,
//! and a small library with a test to put there.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{self, Finished, JUNIT4, Report, compile_snippets, files_under, jars};

/// Of its three mutants, the test below lets only the boundary live.
pub const AGE: &str = "package app;
public class Age {
    public static String group(int years) {
        String group = years >= 18 ? \"adult\" : \"child\";
        return group;
    }
}";
pub const AGE_TEST: &str = "package app;
public class AgeTest {
    @org.junit.Test public void groups() {
        org.junit.Assert.assertEquals(\"adult\", Age.group(30));
    }
}";
pub const AGE_VERDICTS: [&str; 3] = ["killed", "killed", "survived"];
pub const RUN: [&str; 7] = ["run", "--classes", "classes", "--tests", "tests", "--classpath", "lib/*"];

pub type Entries = Vec<(String, Vec<u8>)>;

pub fn compile(file: &str, source: &str) -> PathBuf {
    compile_snippets(&[(file, source)], &[], &[])
}

pub fn age() -> PathBuf {
    compile("Age.java", AGE)
}

/// Compiled against `Age` and JUnit 4.
pub fn compile_tests(files: &[(&str, &str)]) -> PathBuf {
    compile_snippets(files, &[jars(JUNIT4), vec![age()]].concat(), &[])
}

pub fn age_test() -> PathBuf {
    compile_tests(&[("AgeTest.java", AGE_TEST)])
}

/// The files of a folder, each name behind `prefix`.
pub fn entries(folder: &Path, prefix: &str) -> Entries {
    let entry = |file: &PathBuf| {
        let name = file.strip_prefix(folder).unwrap().to_str().unwrap();
        (format!("{prefix}{name}"), fs::read(file).unwrap())
    };
    files_under(folder).iter().map(entry).collect()
}

pub fn manifest(attributes: &str) -> Entries {
    vec![("META-INF/MANIFEST.MF".into(), format!("Manifest-Version: 1.0\n{attributes}\n").into())]
}

pub fn jar(parts: &[Entries]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts.iter().flatten() {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub struct Sandbox {
    pub root: PathBuf,
    _folder: TempDir,
}

impl Sandbox {
    pub fn empty() -> Sandbox {
        Sandbox::named("sandbox")
    }

    pub fn named(name: &str) -> Sandbox {
        let folder = TempDir::new().unwrap();
        let root = folder.path().canonicalize().unwrap().join(name);
        fs::create_dir(&root).unwrap();
        Sandbox { root, _folder: folder }
    }

    /// With `Age` in `classes`, its test in `tests`, and JUnit 4 in `lib`.
    pub fn new() -> Sandbox {
        Sandbox::empty().with_tests(&age_test())
    }

    pub fn with_tests(self, tests: &Path) -> Sandbox {
        self.copy(&age(), "classes");
        self.copy(tests, "tests");
        self.add_libraries(&jars(JUNIT4));
        self
    }

    pub fn add_libraries(&self, jars: &[PathBuf]) {
        for jar in jars {
            self.write(&format!("lib/{}", jar.file_name().unwrap().display()), fs::read(jar).unwrap());
        }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn copy(&self, folder: &Path, relative: &str) {
        entries(folder, &format!("{relative}/")).iter().for_each(|(name, bytes)| self.write(name, bytes));
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = support::jarwin();
        command.args(args).current_dir(&self.root);
        command
    }

    /// Runs `setup` in a shell that then becomes the binary.
    #[cfg(unix)]
    pub fn command_after(&self, setup: &str, args: &[&str]) -> Command {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("{setup}; exec \"$@\""), "sh"])
            .arg(support::jarwin().get_program())
            .args(args);
        shell.env("JAVA_HOME", &support::jdk().home).current_dir(&self.root);
        shell
    }

    /// The sandbox's path shows as `ROOT` in the output.
    pub fn expect(&self, code: i32, command: &mut Command) -> Finished {
        let finished = Finished::run(command);
        assert_eq!(finished.code, Some(code), "{finished}");
        let hide = |text: &str| text.replace(self.root.to_str().unwrap(), "ROOT");
        Finished { stdout: hide(&finished.stdout), stderr: hide(&finished.stderr), ..finished }
    }

    pub fn succeed(&self, args: &[&str]) -> Finished {
        self.expect(0, &mut self.command(args))
    }

    /// What it said on failing with this exit code.
    pub fn fail(&self, code: i32, args: &[&str]) -> String {
        self.expect(code, &mut self.command(args)).stderr
    }

    /// Runs `classes` against `tests`, with more options.
    pub fn run(&self, options: &[&str]) -> Finished {
        self.succeed(&[&RUN, options].concat())
    }

    /// Each distinct value of a field among the listed mutants.
    pub fn listed(&self, field: &str, options: &[&str]) -> Vec<String> {
        let json = self.succeed(&[&["list", "--json"], options].concat()).stdout;
        let mutants: Vec<Value> = serde_json::from_str(&json).unwrap();
        let mut values: Vec<_> = mutants.iter().map(|it| it[field].as_str().unwrap().to_owned()).collect();
        values.sort();
        values.dedup();
        values
    }

    pub fn report(&self) -> Report {
        Report::read(&self.path("jarwin-out"))
    }

    /// One of the files that the last run wrote.
    pub fn result(&self, name: &str) -> String {
        fs::read_to_string(self.path("jarwin-out").join(name)).unwrap()
    }

    /// Of the last run's first mutant by this operator.
    pub fn id_of(&self, operator: &str) -> String {
        self.report().mutants.into_iter().find(|mutant| mutant.operator == operator).unwrap().id
    }

    /// The statuses of the last run, sorted.
    pub fn verdicts(&self) -> Vec<String> {
        let mut statuses: Vec<_> = self.report().mutants.into_iter().map(|it| it.status).collect();
        statuses.sort();
        statuses
    }

    /// Both engines must find what `AgeTest` misses.
    pub fn assert_judges_age(&self, args: &[&str]) {
        for engine in ["fast", "reference"] {
            let finished = self.succeed(&[args, &["--engine", engine]].concat());
            assert_eq!(self.verdicts(), AGE_VERDICTS, "{engine}: {finished}");
        }
    }

    /// A run's output, without what differs between machines and compilers.
    pub fn steady(&self, stdout: &str) -> String {
        let lines = stdout.lines().filter(|line| !line.starts_with("Time ") && !line.starts_with("Work "));
        let text = lines.collect::<Vec<_>>().join("\n");
        self.report().mutants.iter().fold(text, |text, mutant| text.replace(&mutant.id, "ID"))
    }
}

/// Returns once `path` exists or `child` has ended.
pub fn wait_for_file(child: &mut Child, path: &Path) {
    while !path.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
