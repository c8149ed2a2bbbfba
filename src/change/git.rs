//! Reads commits and lists the working tree with the `git` command, without writing to the repository.
//! Git never gets the real index: reading it can refresh it or its shared index, and its flags hide edits.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::failure::Failure;
use crate::project::Request;
use crate::project::classpath::locate;

/// Git sets them for its hooks, relative to a folder that is not the one in which it runs here.
const HOOK_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];
/// Overrides for the settings with which a read-only command starts a program that writes to the repository.
const READ_ONLY_SETTINGS: [&str; 4] =
    ["core.fsmonitor=false", "maintenance.auto=false", "gc.auto=0", "fetch.writeCommitGraph=false"];
const UNSHALLOW: &str = "This clone is shallow. Get its history with 'git fetch --unshallow', \
                         or check out with 'fetch-depth: 0' in GitHub Actions and 'GIT_DEPTH: 0' in GitLab CI.";

pub struct Repository {
    pub top: PathBuf,
}

/// One path of a commit.
pub struct TreeEntry {
    pub is_submodule: bool,
    /// The id of its blob, or of a submodule's commit.
    pub object_id: String,
}

impl Repository {
    /// That of the project, or else of the first of the sources, the current folder and the classes that lies in one.
    pub fn around(request: &Request) -> Result<Repository> {
        let here = [PathBuf::from(".")];
        let places = match &request.project {
            Some(project) => vec![project],
            None => request.sources.iter().chain(&here).chain(&request.classes).collect(),
        };
        let folders = places.into_iter().filter_map(|place| place.ancestors().find(|it| it.is_dir()));
        let attempts =
            folders.map(|folder| Repository { top: folder.into() }.text(&["rev-parse", "--show-toplevel"]));
        let top = attempts.reduce(|first, next| first.or_else(|error| next.or(Err(error))));
        Ok(Repository { top: locate(top.context("there is no folder to look in")??.as_ref(), "--since")? })
    }

    pub fn commit(&self, name: &str) -> Option<String> {
        // Git would take it for an option.
        let name = Some(name).filter(|name| !name.starts_with('-'))?;
        self.text(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]).ok()
    }

    /// Where `HEAD` forked from this revision.
    pub fn merge_base(&self, name: &str) -> Result<String> {
        let refusal = |fault: String, remedy: &str| {
            let is_shallow =
                self.text(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|it| it == "true");
            let history = if is_shallow { UNSHALLOW } else { "" };
            Failure::Input(format!("--since: {fault}\n{}", [history, remedy].join(" ").trim()))
        };
        let Some(commit) = self.commit(name) else {
            let remedy = match self.commit(&format!("origin/{name}")) {
                Some(_) => format!("Did you mean origin/{name}?"),
                None => "Name a branch, tag or commit that has been fetched.".into(),
            };
            bail!(refusal(
                format!("{name} is no jar or folder, and no revision in {}", self.top.display()),
                &remedy
            ));
        };
        let unrelated = |_| {
            refusal(
                format!("{name} and HEAD have no commit in common here"),
                "Both need the commit at which they forked.",
            )
        };
        Ok(self.text(&["merge-base", &commit, "HEAD"]).map_err(unrelated)?)
    }

    /// Returns the entries of `commit` by absolute path.
    pub fn read_tree(&self, commit: &str) -> Result<BTreeMap<PathBuf, TreeEntry>> {
        let listing = self.text(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let parse_entry = |line: &str| {
            let (header, path) = line.split_once('\t')?;
            let is_submodule = header.starts_with("160000");
            Some((
                self.top.join(path),
                TreeEntry { is_submodule, object_id: header.rsplit(' ').next()?.to_owned() },
            ))
        };
        // A name that is not UTF-8 would not match its file.
        let lines = listing.split_terminator('\0').filter(|line| !line.contains(char::REPLACEMENT_CHARACTER));
        lines.map(|line| parse_entry(line).with_context(|| format!("git ls-tree printed '{line}'"))).collect()
    }

    /// Lists the files that no ignore rule matches, tracked or not. A nested repository is one entry.
    pub fn list_unignored(&self) -> Result<Vec<PathBuf>> {
        self.list_others(&[])
    }

    /// Lists the files that an ignore rule matches. An ignored directory is one entry.
    pub fn list_ignored(&self) -> Result<Vec<PathBuf>> {
        self.list_others(&["--ignored", "--directory"])
    }

    fn list_others(&self, options: &[&str]) -> Result<Vec<PathBuf>> {
        let arguments = [&["ls-files", "-z", "--others", "--exclude-standard"], options].concat();
        let listing = self.text(&arguments)?;
        Ok(listing.split_terminator('\0').map(|path| self.top.join(path.trim_end_matches('/'))).collect())
    }

    /// Lists the paths outside a sparse checkout, whose absence is not a deletion.
    pub fn list_skipped(&self) -> Result<HashSet<PathBuf>> {
        if !self.text(&["config", "--bool", "core.sparseCheckout"]).is_ok_and(|value| value == "true") {
            return Ok(HashSet::new());
        }
        // Git looks for a shared index in `GIT_DIR` only, so the copies go into a temporary linked worktree.
        let copy = tempfile::tempdir()?;
        for entry in fs::read_dir(self.find_git_path(&["--git-dir"])?)?.flatten() {
            let name = entry.file_name();
            if name == "index" || name == "HEAD" || name.as_encoded_bytes().starts_with(b"sharedindex.") {
                fs::copy(entry.path(), copy.path().join(name))?;
            }
        }
        let common_directory = self.find_git_path(&["--git-common-dir"])?;
        fs::write(copy.path().join("commondir"), common_directory.as_os_str().as_encoded_bytes())?;
        let listing = self.run_isolated(&["ls-files", "-z", "-t", "--cached"], "", |git| {
            git.env("GIT_DIR", copy.path()).env("GIT_WORK_TREE", &self.top).env_remove("GIT_INDEX_FILE");
        })?;
        let listing = String::from_utf8_lossy(&listing);
        let paths = listing.split_terminator('\0').filter_map(|line| line.strip_prefix("S "));
        Ok(paths.map(|path| self.top.join(path)).collect())
    }

    fn find_git_path(&self, options: &[&str]) -> Result<PathBuf> {
        Ok(self.top.join(self.text(&[&["rev-parse"], options].concat())?))
    }

    /// Returns the blob id of each file. With `apply_filters`, it is that of the content which `git add` would store.
    pub fn hash_files(&self, paths: &[&Path], apply_filters: bool) -> Result<Vec<String>> {
        let quote_path = |path: &&Path| {
            let text = path.strip_prefix(&self.top).unwrap_or(path).to_string_lossy();
            format!("\"{}\"\n", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
        };
        let filters = if apply_filters { "--filters" } else { "--no-filters" };
        let input: String = paths.iter().map(quote_path).collect();
        let output = self.run_isolated(&["hash-object", filters, "--stdin-paths"], &input, |_| ())?;
        Ok(String::from_utf8_lossy(&output).lines().map(str::to_owned).collect())
    }

    /// Returns the content of each blob, which is named by its id or as `COMMIT:PATH`.
    pub fn read_blobs(&self, blobs: &[&str]) -> Result<Vec<Vec<u8>>> {
        let input: String = blobs.iter().map(|blob| format!("{blob}\n")).collect();
        let output = self.run_isolated(&["cat-file", "--batch=%(objectsize)"], &input, |_| ())?;
        let mut rest = &output[..];
        let mut next = || {
            let (size, after) = rest.split_at(memchr::memchr(b'\n', rest)?);
            let (content, after) = after[1..].split_at_checked(str::from_utf8(size).ok()?.parse().ok()?)?;
            rest = after.get(1..)?;
            Some(content.to_vec())
        };
        let report_missing =
            |blob| Failure::Input(format!("{} lacks the object {blob}\nFetch it again.", self.top.display()));
        blobs.iter().map(|blob| Ok(next().ok_or_else(|| report_missing(blob))?)).collect()
    }

    /// Runs a command on `input`. Objects that a partial clone fetches or Git LFS stores go to a temporary directory.
    fn run_isolated(
        &self,
        arguments: &[&str],
        input: &str,
        configure: impl FnOnce(&mut Command),
    ) -> Result<Vec<u8>> {
        let objects = tempfile::tempdir()?;
        let real_objects = self.find_git_path(&["--git-path", "objects"])?;
        fs::create_dir(objects.path().join("info"))?;
        fs::write(objects.path().join("info/alternates"), real_objects.as_os_str().as_encoded_bytes())?;
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let lfs_storage = format!("lfs.storage={}", objects.path().join("lfs").display());
        let mut git = self.command(&[&["-c", &lfs_storage], arguments].concat());
        configure(git.env("GIT_OBJECT_DIRECTORY", objects.path()).stdin(stdin));
        self.run(&mut git)
    }

    fn text(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run(&mut self.command(arguments))?)
            .trim_end_matches('\n')
            .to_owned())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.args(READ_ONLY_SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        git.arg("--no-optional-locks").args(arguments);
        HOOK_VARIABLES.iter().fold(&mut git, Command::env_remove).current_dir(&self.top);
        // A missing index file is an empty index.
        let missing_index = format!("jarwin-index-{:016x}", rand::random::<u64>());
        git.env("GIT_INDEX_FILE", std::env::temp_dir().join(missing_index));
        git
    }

    fn run(&self, git: &mut Command) -> Result<Vec<u8>> {
        let output = git
            .output()
            .map_err(|error| Failure::Input(format!("cannot start git: {error}. Put it on the PATH.")))?;
        if !output.status.success() {
            let words = String::from_utf8_lossy(&output.stderr);
            bail!(Failure::Input(format!("git failed in {}: {}", self.top.display(), words.trim())));
        }
        Ok(output.stdout)
    }
}
