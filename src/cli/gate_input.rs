//! Finds the baseline that `--no-new-survivors` names:
//! a file, a report's directory, or a Git revision that has the baseline file.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::config::in_project;
use crate::change::Repository;
use crate::failure::Failure;
use crate::project::Request;
use crate::report::{BASELINE_FILE_NAME, Baseline, report_in, resolve_path};

#[derive(clap::Args)]
pub struct BaselineFileOption {
    /// The file that `jarwin baseline` writes, and that a Git revision has [default: jarwin-baseline.txt in the project's folder]
    #[arg(long, value_name = "FILE")]
    baseline_file: Option<PathBuf>,
}

impl BaselineFileOption {
    pub fn get_path(&self, project: Option<&Path>) -> PathBuf {
        self.baseline_file.clone().unwrap_or_else(|| in_project(project, BASELINE_FILE_NAME))
    }
}

/// An existing file wins over a revision of the same name. `baseline_file` is the file to read at a revision.
pub fn read_baseline(name: &Path, baseline_file: &Path, is_replaced: bool) -> Result<Baseline> {
    if !report_in(name).exists()
        && let Some(revision) = name.to_str()
        && let Some(baseline) = read_at_revision(revision, baseline_file)?
    {
        return Ok(baseline);
    }
    Baseline::read(name, is_replaced)
}

/// `None` if there is no such revision.
fn read_at_revision(revision: &str, baseline_file: &Path) -> Result<Option<Baseline>> {
    let path = resolve_path(baseline_file);
    let Ok(repository) = Repository::around(&Request { project: Some(path.clone()), ..Request::default() })
    else {
        return Ok(None);
    };
    let file_name = path.strip_prefix(&repository.top).unwrap_or(&path).display();
    let Some(commit) = repository.commit(revision) else {
        if repository.commit(&format!("origin/{revision}")).is_some() {
            bail!(Failure::Input(format!(
                "--no-new-survivors: {revision} is no file and no local branch\nDid you mean origin/{revision}?"
            )));
        }
        return Ok(None);
    };
    let Some(entry) = repository.read_tree(&commit)?.remove(&path) else {
        bail!(Failure::Input(format!(
            "--no-new-survivors: the revision {revision} has no {file_name}\n\
             Check out {revision}, run 'jarwin baseline' and commit that file. If it has another path, give --baseline-file."
        )));
    };
    let bytes = repository.read_blobs(&[&entry.object_id])?.concat();
    Baseline::parse(format!("{revision}:{file_name}"), &bytes, false).map(Some)
}
