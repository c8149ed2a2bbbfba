//! The tools that are timed,
//! and where each keeps its results within a library's folder.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::shared::measure::Measurement;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Tool {
    Jarwin,
    /// With its default settings
    Pit,
    /// With JVMs that start sooner, and a shorter wait for endless loops
    TunedPit,
    /// One plain run of the suite, for the floor
    Junit,
}

/// One run of one tool.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sample {
    pub process: Measurement,
    /// For Jarwin: the time of the tests that had to run, summed over the workers.
    pub warm_test_seconds: Option<f64>,
}

impl Tool {
    pub fn title(self) -> &'static str {
        match self {
            Tool::Jarwin => "Jarwin",
            Tool::Pit => "PIT",
            Tool::TunedPit => "Tuned PIT",
            Tool::Junit => "JUnit",
        }
    }

    /// The folder with its last run's report and log.
    pub fn reports(self, folder: &Path) -> PathBuf {
        folder.join(self.title().to_lowercase().replace(' ', "-"))
    }

    /// The file with its last series of runs.
    pub fn samples(self, folder: &Path) -> PathBuf {
        self.reports(folder).with_extension("json")
    }
}
