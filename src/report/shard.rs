//! What a shard adds to its report, as `shard` in `report.json`.
//! With it, `jarwin merge` needs nothing but the reports: no class, source file or JDK.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::code::{self, Document};
use super::record::MutantRecord;
use crate::platform::real_path;
use crate::project::{Codebase, Origin, Sources, harden_origin};
use crate::search::Shard;

#[derive(Debug, Serialize, Deserialize)]
pub struct ShardRecord {
    #[serde(flatten)]
    pub shard: Shard,
    pub(super) origin: Origin,
    /// The current folder of its run.
    pub folder: PathBuf,
    /// How many mutants all shards have together.
    pub(super) whole: usize,
    /// Of each of its mutants, among those.
    pub(super) positions: Vec<usize>,
    /// The code that its mutants lie in.
    pub(super) code: Vec<Document>,
}

impl ShardRecord {
    /// `mutants` are those of all shards, since a mutant's neighbours help to find its place on the line.
    pub fn new(
        shard: Shard,
        mut origin: Origin,
        mutants: &[MutantRecord],
        is_own: &[bool],
        sources: &Sources,
        codebase: &Codebase,
    ) -> ShardRecord {
        let positions: Vec<_> = (0..mutants.len()).filter(|&at| is_own[at]).collect();
        let mut code = code::documents(mutants, sources, codebase.classes());
        for document in &mut code {
            document
                .sites
                .retain_mut(|it| positions.binary_search(&it.mutant).map(|at| it.mutant = at).is_ok());
        }
        code.retain(|document| !document.sites.is_empty());
        harden_origin(&mut origin);
        let folder = real_path(Path::new(".")).unwrap_or_default();
        ShardRecord { shard, origin, folder, whole: mutants.len(), positions, code }
    }

    /// Whether it fits a report with this many mutants.
    pub(super) fn is_sound(&self, mutants: usize) -> bool {
        let mut placed: Vec<_> = self.code.iter().flat_map(|it| &it.sites).map(|site| site.mutant).collect();
        placed.sort_unstable();
        (1..=self.shard.count).contains(&self.shard.index)
            && self.positions.len() == mutants
            && placed.into_iter().eq(0..mutants)
            && self.code.iter().all(Document::is_sound)
    }
}
