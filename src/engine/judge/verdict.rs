//! Words a finished case as a judgement:
//! its status, the tests that detected it, or the reason that none did.

use std::collections::BTreeSet;

use super::Court;
use super::case::{Case, Detection};
use crate::engine::suite::Coverage;
use crate::engine::worker::Symptom;
use crate::engine::{Judgement, Level, Reason, Status};
use crate::mutation::Patch;

/// What resolving or selecting a member can throw (JVMS 5.4.3, 6.5).
const LINKAGE_ERRORS: [&str; 5] = [
    "NoSuchFieldError",
    "NoSuchMethodError",
    "IllegalAccessError",
    "AbstractMethodError",
    "IncompatibleClassChangeError",
];

impl Court<'_> {
    pub fn judgement(&self, case: &Case) -> Judgement {
        let suite = &self.cx.suite;
        let mut coverage = self.coverage(case.slot);
        coverage.iter_mut().for_each(|it| it.reaches.retain(|reach| !suite.is_failing(reach.test)));
        let reaches = coverage.iter().flat_map(|it| &it.reaches);
        let covering: BTreeSet<_> = reaches.flat_map(|reach| suite.tests(reach.test)).collect();
        let mut judgement = Judgement::of(Status::Survived);
        judgement.level = Some(case.level.unwrap_or(Level::Baseline));
        judgement.covering_tests = covering.len();
        judgement.is_reused = case.is_reused;
        // A row of the matrix has the status of its worst fault.
        let counted = if self.cx.settings.matrix { case.detections.len() } else { 1 };
        let detections = case.detections.iter().take(counted);
        let patch = &self.cx.mutant(case.slot).patch;
        if let Some(broken) = detections.clone().find(|it| is_malformed(patch, &it.fault.symptom)) {
            judgement.status = Status::Error;
            judgement.detail =
                Some(format!("the JVM refuses the mutant: {}", broken.fault.symptom.describe()));
        } else if let Some(worst) = detections.clone().max_by_key(|it| it.fault.symptom.status()) {
            let killers: BTreeSet<_> = detections.flat_map(|it| self.killers(it)).collect();
            judgement.status = worst.fault.symptom.status();
            judgement.detail = Some(worst.fault.symptom.describe());
            judgement.level = Some(worst.level);
            judgement.killed_by = killers.into_iter().collect();
        } else if case.error.is_some() {
            judgement.status = Status::Error;
            judgement.detail = case.error.clone();
        } else {
            judgement.covered_by = covering.iter().filter_map(|&test| suite.node(test).number).collect();
            let has_entry_probe = self.cx.program.watch(case.slot).is_some_and(|watch| watch.is_rough);
            // A probe at a method's entry fires whether or not the mutant infects.
            let is_known = |reason: &Reason| !has_entry_probe || *reason != Reason::NotPropagated;
            judgement.reason = coverage.as_ref().map(reason).filter(is_known);
            if judgement.reason == Some(Reason::NotReached) {
                judgement.status = Status::Uncovered;
            }
        }
        judgement
    }

    /// A group's fault counts for all of its tests in a matrix, and otherwise for the one that was asked for.
    fn killers(&self, Detection { fault, .. }: &Detection) -> Vec<usize> {
        let suite = &self.cx.suite;
        match &fault.newcomer {
            Some(name) => vec![suite.names.number(name)],
            None if self.cx.settings.matrix => suite.numbers(fault.culprit),
            None => suite.numbers(fault.culprit.max(fault.unit)).into_iter().take(1).collect(),
        }
    }
}

/// Whether a test failed only because the patched classes do not verify or link, which proves nothing about it.
fn is_malformed(patch: &Patch, symptom: &Symptom) -> bool {
    let Symptom::Failed(message) = symptom else { return false };
    let is_one_of =
        |errors: &[&str]| errors.iter().any(|error| message.contains(&format!("java.lang.{error}")));
    is_one_of(&["VerifyError", "ClassFormatError"])
        && patch.classes().iter().any(|class| message.contains(class))
        || is_one_of(&LINKAGE_ERRORS) && patch.members.iter().any(|member| message.contains(&*member.name))
}

fn reason(coverage: &Coverage) -> Reason {
    // The test that happened to trigger an initialiser may be one that does not count.
    if !coverage.initialisers.is_empty() || coverage.reaches.iter().any(|reach| reach.infected) {
        Reason::NotPropagated
    } else if coverage.reaches.is_empty() {
        Reason::NotReached
    } else {
        Reason::NotInfected
    }
}
