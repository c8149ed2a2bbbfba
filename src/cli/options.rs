//! The options that several commands share:
//! where the code is, which mutants to make of it, and where results go.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::config::in_project;
use crate::failure::Failure;
use crate::ignore;
use crate::project::Request;
use crate::project::classpath::{self, locate};
use crate::report::OutFolder;

#[derive(clap::Args)]
#[command(next_help_heading = "Project")]
pub struct ProjectOptions {
    /// The folder of a Maven or Gradle project, or of one of its modules [default: . unless --classes is given]
    #[arg(conflicts_with = "classes")]
    project: Option<PathBuf>,
    /// Mutate only this module, by name or folder; the tests of the modules that use it run too (repeatable)
    #[arg(long, value_name = "NAME", conflicts_with = "classes")]
    module: Vec<String>,
    /// A jar or class folder to mutate (repeatable)
    #[arg(long, value_name = "PATH")]
    classes: Vec<PathBuf>,
    /// A jar or class folder with tests (repeatable)
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    /// Libraries, as `java -cp` takes them, with dir/*; or @file (repeatable)
    #[arg(long, value_name = "LIST")]
    classpath: Vec<OsString>,
    /// A source folder or source jar, to show the lines of survivors (repeatable)
    #[arg(long, value_name = "PATH")]
    sources: Vec<PathBuf>,
    /// An argument for Maven or Gradle, such as -Pci (repeatable)
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    build_arg: Vec<String>,
    /// The JDK [default: the build's toolchain, else JAVA_HOME, else that of the java on the PATH]
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,
}

impl ProjectOptions {
    pub fn get_path(&self) -> Option<&Path> {
        self.project.as_deref()
    }

    /// It says nothing yet of the tests.
    pub fn request(&self, mutants: &MutantOptions) -> Result<Request> {
        let project = self.project.as_deref().unwrap_or(Path::new("."));
        let mut empty_wildcards = Vec::new();
        let lists =
            self.classpath.iter().map(|list| classpath::parse(list, "--classpath", &mut empty_wildcards));
        Ok(Request {
            project: self.classes.is_empty().then(|| locate(project, "PROJECT")).transpose()?,
            modules: self.module.clone(),
            build_args: self.build_arg.clone(),
            classes: locate_all(&self.classes, "--classes")?,
            tests: locate_all(&self.tests, "--tests")?,
            sources: locate_all(&self.sources, "--sources")?,
            classpath: lists.collect::<Result<Vec<_>>>()?.concat(),
            java_home: self.java_home.as_deref().map(std::path::absolute).transpose()?,
            include: mutants.include.clone(),
            exclude: mutants.exclude.clone(),
            exclude_methods: mutants.exclude_methods.clone(),
            exclude_annotated: mutants.exclude_annotated.clone(),
            ignore_file: std::path::absolute(
                mutants
                    .ignore_file
                    .clone()
                    .unwrap_or_else(|| in_project(self.project.as_deref(), ignore::FILE_NAME)),
            )?,
            operators: mutants.operators.clone(),
            empty_wildcards,
            missing_ignore_file: mutants
                .ignore_file
                .as_ref()
                .filter(|it| !it.exists())
                .map(|it| it.display().to_string()),
            ..Request::default()
        })
    }
}

fn locate_all(paths: &[PathBuf], option: &str) -> Result<Vec<PathBuf>> {
    paths.iter().map(|path| locate(path, option)).collect()
}

pub fn locate_folder(path: &Path, option: &str) -> Result<PathBuf> {
    let folder = locate(path, option)?;
    if !folder.is_dir() {
        bail!(Failure::Input(format!("{option}: {} is a file, not a folder", path.display())));
    }
    Ok(folder)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Mutants")]
pub struct MutantOptions {
    /// Mutate only these classes; 'com.acme.*' includes subpackages (repeatable)
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Do not mutate these classes (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Do not mutate methods of this name, such as toString or 'Cart.get*' (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude_methods: Vec<String>,
    /// Do not mutate classes and methods with this annotation, such as Deprecated (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude_annotated: Vec<String>,
    /// The mutants that `jarwin ignore` has set aside [default: jarwin-ignore.toml in the project's folder]
    #[arg(long, value_name = "FILE")]
    ignore_file: Option<PathBuf>,
    /// Operators, families and sets, with commas between; -NAME leaves one out. See `jarwin operators`
    #[arg(long, value_name = "LIST", default_value = "default", allow_hyphen_values = true)]
    operators: String,
}

#[derive(clap::Args)]
pub struct OutOption {
    /// The folder for the results of a run
    #[arg(long, value_name = "DIR", default_value = "jarwin-out")]
    out: PathBuf,
}

impl OutOption {
    pub fn folder(&self) -> OutFolder {
        OutFolder::at(&self.out)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tests")]
pub struct TestOptions {
    /// Run only these test classes (repeatable)
    #[arg(long, value_name = "GLOB")]
    include_tests: Vec<String>,
    /// Do not run these test classes (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude_tests: Vec<String>,
    /// An argument for the tests' JVMs, such as -Xmx2g (repeatable)
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    jvm_arg: Vec<String>,
    /// The tests' working directory [default: the build's, else the current one]
    #[arg(long, value_name = "DIR")]
    workdir: Option<PathBuf>,
}

impl TestOptions {
    pub fn add_to(&self, request: Request) -> Result<Request> {
        Ok(Request {
            include_tests: self.include_tests.clone(),
            exclude_tests: self.exclude_tests.clone(),
            jvm_args: self.jvm_arg.clone(),
            workdir: self.workdir.as_deref().map(|folder| locate_folder(folder, "--workdir")).transpose()?,
            ..request
        })
    }
}
