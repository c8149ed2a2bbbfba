//! The definition of a runaway, which both engines share.
//! All limits come from what a test took in the baseline.

use std::time::Duration;

use super::Patience;
use crate::jvm::protocol::Limit;

/// A test is a suspect once it has taken this many times its baseline steps, and the slack.
const STEP_FACTOR: u64 = 10;
const STEP_SLACK: u64 = 10_000;

/// How much more time a test gets after the wall clock has run out once.
const MORE_TIME: u32 = 3;

impl Patience {
    pub(super) fn limit(&self, steps: u64, time: Duration) -> Limit {
        let allowance = self.allowance(steps, time);
        Limit { steps: allowance.steps + STEP_SLACK, cpu: self.constant.saturating_add(allowance.cpu) }
    }

    /// What running a class initialiser adds to the limit of the test that needs it.
    pub(super) fn allowance(&self, steps: u64, time: Duration) -> Limit {
        let cpu = Duration::try_from_secs_f64(time.as_secs_f64() * self.factor).unwrap_or(Duration::MAX);
        Limit { steps: steps * STEP_FACTOR, cpu }
    }

    /// The fallback for a test that blocks, or loops where no steps are counted.
    pub(super) fn wall_clock(&self, time: Duration, again: bool) -> Duration {
        let first = self.constant.saturating_mul(5).saturating_add(self.allowance(0, time).cpu / MORE_TIME);
        first.saturating_mul(if again { MORE_TIME } else { 1 })
    }
}
