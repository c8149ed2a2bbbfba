//! Counts mutants by status,
//! and gives the strong and the weak mutation score.

use serde::{Deserialize, Serialize};

use crate::engine::{Reason, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub total: usize,
    pub killed: usize,
    pub timeout: usize,
    pub crashed: usize,
    pub survived: usize,
    pub uncovered: usize,
    pub equivalent: usize,
    pub error: usize,
    pub not_run: usize,
    /// Of the survivors, those that no test infects.
    pub not_infected: usize,
    /// Of the survivors, those that a test infects.
    pub not_propagated: usize,
}

/// The lowest and the highest score that the known verdicts allow, as percentages.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The score if every mutant without a verdict is undetected.
    pub low: f64,
    /// The score if every mutant without a verdict is detected.
    pub high: f64,
}

impl Bounds {
    pub(crate) fn exact_value(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }
}

impl Tally {
    pub fn add(&mut self, status: Status, reason: Option<Reason>) {
        self.total += 1;
        *match status {
            Status::Killed => &mut self.killed,
            Status::Timeout => &mut self.timeout,
            Status::Crashed => &mut self.crashed,
            Status::Survived => &mut self.survived,
            Status::Uncovered => &mut self.uncovered,
            Status::Equivalent => &mut self.equivalent,
            Status::Error => &mut self.error,
            Status::NotRun => &mut self.not_run,
        } += 1;
        match (status, reason) {
            (Status::Survived, Some(Reason::NotInfected)) => self.not_infected += 1,
            (Status::Survived, Some(Reason::NotPropagated)) => self.not_propagated += 1,
            _ => {}
        }
    }

    pub fn detected(&self) -> usize {
        self.killed + self.timeout + self.crashed
    }

    pub fn undetected(&self) -> usize {
        self.survived + self.uncovered
    }

    /// The mutants that count towards the score.
    pub fn scored(&self) -> usize {
        self.detected() + self.undetected()
    }

    /// The percentage of mutants that were detected; `None` if none was scored, or any was not run.
    pub fn score(&self) -> Option<f64> {
        self.score_bounds()?.exact_value()
    }

    /// The percentage that was detected or at least infected; `None` also if that is unknown of a survivor.
    pub fn weak_score(&self) -> Option<f64> {
        self.weak_score_bounds()?.exact_value()
    }

    /// The score if no `not_run` mutant is detected, and if all are.
    pub fn score_bounds(&self) -> Option<Bounds> {
        self.compute_bounds(self.detected(), self.not_run)
    }

    /// A survivor without a reason may or may not be infected.
    pub fn weak_score_bounds(&self) -> Option<Bounds> {
        let without_reason = self.survived.saturating_sub(self.not_infected + self.not_propagated);
        self.compute_bounds(self.detected() + self.not_propagated, self.not_run + without_reason)
    }

    fn compute_bounds(&self, known_count: usize, unknown_count: usize) -> Option<Bounds> {
        let total = self.scored() + self.not_run;
        let [low, high] =
            [known_count, known_count + unknown_count].map(|it| 100.0 * it as f64 / total as f64);
        (total > 0).then_some(Bounds { low, high })
    }
}

impl FromIterator<(Status, Option<Reason>)> for Tally {
    fn from_iter<I: IntoIterator<Item = (Status, Option<Reason>)>>(verdicts: I) -> Tally {
        let mut tally = Tally::default();
        verdicts.into_iter().for_each(|(status, reason)| tally.add(status, reason));
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::Status::*;
    use super::*;

    fn tally(statuses: &[Status]) -> Tally {
        statuses.iter().map(|&status| (status, None)).collect()
    }

    #[test]
    fn the_score_leaves_out_what_was_not_judged_or_cannot_be_detected() {
        let all = tally(&[Killed, Timeout, Crashed, Survived, Uncovered, Equivalent, Error]);
        assert_eq!((all.total, all.score()), (7, Some(60.0)));
        assert_eq!(tally(&[Error, Equivalent]).score_bounds(), None);
    }

    #[test]
    fn mutants_that_were_not_run_leave_only_bounds() {
        let partial = tally(&[Killed, Uncovered, NotRun, NotRun, Equivalent]);
        assert_eq!((partial.score(), partial.weak_score()), (None, None));
        assert_eq!(partial.score_bounds(), Some(Bounds { low: 25.0, high: 75.0 }));
        assert_eq!(tally(&[NotRun]).weak_score_bounds(), Some(Bounds { low: 0.0, high: 100.0 }));
    }

    #[test]
    fn the_weak_score_also_counts_infected_survivors() {
        let mut tally = tally(&[Killed, Uncovered]);
        tally.add(Survived, Some(Reason::NotInfected));
        tally.add(Survived, Some(Reason::NotPropagated));
        assert_eq!((tally.score(), tally.weak_score()), (Some(25.0), Some(50.0)));
        tally.add(Survived, None);
        assert_eq!(tally.weak_score(), None);
        assert_eq!(tally.weak_score_bounds(), Some(Bounds { low: 40.0, high: 60.0 }));
    }
}
