//! What a command judges: the project, built and read,
//! and its mutants, with the ignored ones marked.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::judging::RunOptions;
use super::scope::Scope;
use crate::change::Focus;
use crate::engine::Interrupt;
use crate::failure::Failure;
use crate::ignore::{IgnoreFile, Ignored, take_fingerprints};
use crate::mutation::Mutant;
use crate::project::{Codebase, Inputs, Jdk, Module, Project, Request, Shell, Sources};
use crate::report::text::{count, local, say};

pub struct Subject {
    pub project: Project,
    pub codebase: Codebase,
    pub sources: Sources,
    pub inputs: Inputs,
    pub started: Instant,
    /// The time that it took to build and read the project.
    pub preparing: Duration,
    scope: Scope,
    ignored: Ignored,
    /// Its mutants, if they are only some.
    only: Option<Vec<Mutant>>,
}

impl Subject {
    pub fn open(options: &RunOptions, interrupt: &Interrupt) -> Result<Subject> {
        Subject::open_since(options, &[], interrupt)
    }

    /// `since` has the values of `--since`.
    pub fn open_since(options: &RunOptions, since: &[String], interrupt: &Interrupt) -> Result<Subject> {
        let mut subject = Subject::read(options, since, interrupt)?;
        options.out.folder().check_writable()?;
        subject.inputs.save_arguments();
        Ok(subject)
    }

    /// The same, for a caller that writes no report.
    pub fn read(options: &RunOptions, since: &[String], interrupt: &Interrupt) -> Result<Subject> {
        let request = options.tests.add_to(options.project.request(&options.mutants)?)?;
        if request.project.is_none() && request.tests.is_empty() {
            bail!(Failure::Input(
                "--classes needs --tests\nName the jar or folder with the compiled tests.".into()
            ));
        }
        let jdk = Jdk::find(request.java_home.as_deref())?;
        Subject::of(request, since, jdk, interrupt)
    }

    /// An earlier run's project, with that run's options. Its tests may have changed since, but not its classes.
    pub fn reopen(inputs: &Inputs, interrupt: &Interrupt) -> Result<Subject> {
        inputs.check()?;
        let mut subject =
            Subject::of(inputs.request.clone(), &[], Jdk::find(Some(&inputs.jdk.home))?, interrupt)?;
        inputs.check_unchanged(&subject.codebase)?;
        subject.inputs.save_arguments();
        Ok(subject)
    }

    fn of(mut request: Request, since: &[String], jdk: Jdk, interrupt: &Interrupt) -> Result<Subject> {
        let started = Instant::now();
        let mut scope = Scope::of(&request)?;
        let ignore_file = IgnoreFile::read(local(&request.ignore_file))?;
        let shell = shell(&request, Some(&jdk), interrupt);
        let codebase = scope.read(&mut request, since, jdk.version, &shell)?;
        let sources = Sources::new(&Vec::from_iter(codebase.layouts().cloned()))?;
        let mut project = match &scope.focus {
            Some(focus) if focus.region.is_empty() => Project::default(),
            _ => Project::open(&codebase, &request, &jdk, &shell)?,
        };
        let ignored = ignore_file.resolve(&codebase);
        project.notes.extend(scope.notes.iter().chain(&ignored.notes).cloned());
        let inputs = Inputs::new(request, jdk, &codebase).with_classpath_of(&project.modules);
        Ok(Subject {
            project,
            codebase,
            sources,
            inputs,
            started,
            preparing: started.elapsed(),
            scope,
            ignored,
            only: None,
        })
    }

    /// A module comes after those that it depends on.
    pub fn modules(&self) -> &[Module] {
        &self.project.modules
    }

    pub fn focus(&self) -> Option<&Focus> {
        self.scope.focus.as_ref()
    }

    /// Start the engine first: its JVMs boot meanwhile.
    pub fn mutants(&self) -> Result<Vec<Mutant>> {
        let (mutants, classes) = match &self.only {
            Some(only) => (only.clone(), only.chunk_by(|one, other| one.class == other.class).count()),
            None => self.find_mutants()?,
        };
        say(&format!("Found {} in {}", count(mutants.len(), "mutant"), count(classes, "class")));
        Ok(mutants)
    }

    /// As `Scope::mutants`, with the ignored ones marked.
    pub fn find_mutants(&self) -> Result<(Vec<Mutant>, usize)> {
        let (mut mutants, classes) = self.scope.mutants(&self.codebase)?;
        take_fingerprints(&mut mutants, &self.codebase);
        // Only now, since a fingerprint counts its twins in the whole method.
        self.scope.keep_changed(&mut mutants);
        self.ignored.mark(&mut mutants);
        Ok((mutants, classes))
    }

    pub fn with_only(self, mutants: Vec<Mutant>) -> Subject {
        Subject { only: Some(mutants), preparing: self.started.elapsed(), ..self }
    }
}

pub fn shell(request: &Request, jdk: Option<&Jdk>, interrupt: &Interrupt) -> Shell {
    Shell {
        arguments: request.build_args.clone(),
        java_home: jdk.map(|jdk| jdk.home.clone()),
        interrupt: interrupt.clone(),
        announce: say,
    }
}
