//! Completes a report that was read from a file with its run's arguments.
//! A report of the released version has secrets instead, which are masked so that no command repeats them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::model::Report;
use crate::secrets::{Collector, mask_text, register_values};

/// All of `reports` register their secrets first, since a shard may print a value that only another one names.
pub(super) fn restore_arguments<'a>(reports: impl IntoIterator<Item = &'a mut Report<'static>>) {
    let mut unmasked_reports = Vec::new();
    for report in reports {
        if report.inputs.upgrade_arguments() {
            let mut collector = Collector::default();
            report
                .mutants
                .iter()
                .flat_map(|entry| &entry.detail)
                .for_each(|it| collector.add_echoed_options(it));
            register_values(collector);
            unmasked_reports.push(report);
        } else {
            report.inputs.load_arguments();
        }
    }
    unmasked_reports.into_iter().for_each(Report::mask_secrets);
}

impl Report<'_> {
    fn mask_secrets(&mut self) {
        let mut test_names = MaskedTestNames::default();
        let summary = &mut self.summary;
        let listed = self.tests.iter_mut().map(|test| &mut test.name);
        let killers = self.mutants.iter_mut().flat_map(|entry| &mut entry.killed_by);
        for name in listed.chain(killers).chain(&mut summary.failing_tests).chain(&mut summary.flaky_tests) {
            test_names.mask_name(name);
        }
        for detail in self.mutants.iter_mut().filter_map(|entry| entry.detail.as_mut()) {
            *detail = mask_text(detail).into_owned().into();
        }
        summary.notes.iter_mut().for_each(|note| *note = mask_text(note).into_owned());
    }
}

#[derive(Default)]
struct MaskedTestNames {
    by_original: HashMap<String, String>,
    used: HashSet<String>,
}

impl MaskedTestNames {
    /// Masks the case that follows the class and the method. Names that become equal get a number, as in a run.
    fn mask_name(&mut self, name: &mut Cow<'_, str>) {
        let (method, case) = name.split_at(name.find(['[', '(', ' ']).unwrap_or(name.len()));
        let Cow::Owned(masked_case) = mask_text(case) else { return };
        let masked = self.by_original.entry(name.to_string()).or_insert_with(|| {
            let numbered = (2..).map(|number| format!("{method}{masked_case}[{number}]"));
            let mut candidates = [format!("{method}{masked_case}")].into_iter().chain(numbered);
            candidates.find(|candidate| self.used.insert(candidate.clone())).unwrap_or_default()
        });
        *name = masked.clone().into();
    }
}
