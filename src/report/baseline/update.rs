//! Brings a baseline file up to date with a report.
//! An entry is removed only if the run evaluated its code and found no undetected mutant for it.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::BaselineEntry;
use super::file::{BaselineFile, Line};
use super::matching::match_entries;
use super::selection::RunSelection;
use crate::engine::Status;
use crate::ignore::{is_same_module, unnumbered};
use crate::project::{Codebase, NameFilter};
use crate::report::model::{Entry, Report};
use crate::report::record::MutantRecord;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UpdateMode {
    AddAndRemove,
    RemoveOnly,
}

#[derive(Default)]
pub struct UpdateCounts {
    pub total: usize,
    pub added: usize,
    pub removed: usize,
    /// Entries that stay because the run did not evaluate them.
    pub unevaluated: usize,
    /// Undetected mutants that `UpdateMode::RemoveOnly` left out.
    pub not_added: usize,
}

impl BaselineFile {
    /// `codebase` has the report's classes, if they are at hand.
    pub fn update(
        &mut self,
        report: &Report<'_>,
        codebase: Option<&Codebase>,
        mode: UpdateMode,
    ) -> Result<UpdateCounts> {
        let entries: Vec<_> = self.lines.iter().map(|line| line.entry.clone()).collect();
        let matching = match_entries(&entries, &report.mutants, codebase);
        let extent = RunExtent::new(report, codebase)?;
        let mut counts = UpdateCounts::default();
        let mut mutant_indices = matching.mutant_indices.into_iter();
        self.lines.retain_mut(|line| {
            match mutant_indices.next().flatten().map(|index| &report.mutants[index]) {
                Some(Entry { status: Status::NotRun, .. }) => counts.unevaluated += 1,
                Some(_) if mode == UpdateMode::RemoveOnly => {}
                Some(Entry { mutant, .. }) => line.entry = BaselineEntry::for_file(mutant),
                None if extent.contains(&line.entry) => return false,
                None => counts.unevaluated += 1,
            }
            true
        });
        counts.removed = entries.len() - self.lines.len();
        // The gate counts an `error` as undetected, so it needs an entry too.
        let unmatched = matching.unmatched_mutants.into_iter().map(|index| &report.mutants[index]);
        let new_lines = unmatched
            .filter(|entry| entry.status != Status::NotRun)
            .map(|entry| Line { comments: Vec::new(), entry: BaselineEntry::for_file(&entry.mutant) });
        match mode {
            UpdateMode::RemoveOnly => counts.not_added = new_lines.count(),
            UpdateMode::AddAndRemove => self.lines.extend(new_lines.inspect(|_| counts.added += 1)),
        }
        Ok(UpdateCounts { total: self.lines.len(), ..counts })
    }
}

/// The code for which a report has every mutant.
struct RunExtent<'a> {
    report: &'a Report<'a>,
    codebase: Option<&'a Codebase>,
    selection: RunSelection,
    class_filter: NameFilter,
    /// By unnumbered class and method.
    mutants_by_method: HashMap<(String, String), Vec<&'a MutantRecord>>,
    packages: HashSet<String>,
    /// Whether the report has only some mutants of a method, or pairs in their place.
    splits_methods: bool,
}

impl<'a> RunExtent<'a> {
    fn new(report: &'a Report<'a>, codebase: Option<&'a Codebase>) -> Result<RunExtent<'a>> {
        let request = &report.inputs.request;
        let mut mutants_by_method: HashMap<_, Vec<_>> = HashMap::new();
        for Entry { mutant, .. } in &report.mutants {
            let method = unnumbered(&format!("{}{}", mutant.method, mutant.descriptor));
            mutants_by_method.entry((unnumbered(&mutant.class), method)).or_default().push(mutant);
        }
        let classes = codebase.into_iter().flat_map(Codebase::classes).map(|(_, class)| class.binary_name());
        let classes = classes.chain(mutants_by_method.keys().map(|(class, _)| class.clone()));
        Ok(RunExtent {
            report,
            codebase,
            selection: RunSelection::of(report),
            class_filter: NameFilter::new(&request.include, &request.exclude)?,
            packages: classes.map(|class| get_package(&class).to_owned()).collect(),
            mutants_by_method,
            splits_methods: report.summary.since.is_some()
                || report.get_proper_shard().is_some()
                || report.has_higher_order_mutants(),
        })
    }

    fn contains(&self, entry: &BaselineEntry) -> bool {
        let is_own_module =
            |module: &Option<String>| is_same_module([module, &entry.module].map(Option::as_deref));
        let mut chosen_layouts = self.report.inputs.layouts.iter().filter(|layout| layout.is_chosen);
        let Some(layout) = chosen_layouts.find(|layout| is_own_module(&layout.name)) else { return false };
        if self.splits_methods || !self.selection.has_operator(&entry.operator) {
            return false;
        }
        let method = (entry.class.clone(), format!("{}{}", entry.method, entry.descriptor));
        let mutants = self.mutants_by_method.get(&method).into_iter().flatten();
        let mutants: Vec<_> = mutants.filter(|mutant| is_own_module(&mutant.module)).collect();
        // With more operators than the baseline had, another one may have taken over the entry's mutant.
        let is_taken_over = |it: &MutantRecord| {
            it.fingerprint.is_some() && it.operator != entry.operator && it.codes.contains(&entry.operator)
        };
        if !mutants.is_empty() {
            return !mutants.into_iter().any(|mutant| is_taken_over(mutant));
        }
        // Without a module, a class of another package may lie in a jar that this run was not given.
        let is_in_inputs = layout.name.is_some() && entry.module.is_some()
            || self.packages.contains(get_package(&entry.class));
        is_in_inputs && self.class_filter.accepts(&entry.class) && !self.may_be_excluded(&method)
    }

    /// Whether a method without mutants may still exist, and be left out by its name or an annotation.
    fn may_be_excluded(&self, (class_name, method): &(String, String)) -> bool {
        let request = &self.report.inputs.request;
        let has_method = |codebase: &Codebase| {
            let files = codebase.classes().filter(|(_, file)| unnumbered(&file.binary_name()) == *class_name);
            let mut methods = files.flat_map(|(_, file)| file.parse()).flat_map(|class| class.methods);
            methods.any(|it| unnumbered(&format!("{}{}", it.name, it.descriptor)) == *method)
        };
        let has_exclusions = !request.exclude_methods.is_empty() || !request.exclude_annotated.is_empty();
        has_exclusions && self.codebase.is_none_or(has_method)
    }
}

fn get_package(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}
