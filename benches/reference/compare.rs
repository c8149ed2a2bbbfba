//! Compares two of Jarwin's reports, mutant by mutant.
//! Verdicts agree when both are detected or both undetected; an `error` agrees with nothing.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use jarwin::engine::Status;

use crate::shared::jarwin::{Mutant, Report};

/// A report, and what to call it.
pub type Side<'a> = (&'a str, &'a Report);

/// Checks each mutant that `expected` has judged. Prints the disagreements, and returns their number.
pub fn compare((name, actual): Side, (expected_name, expected): Side, matrix: bool) -> Result<usize> {
    let by_id: HashMap<&str, &Mutant> = actual.mutants.iter().map(|it| (it.id.as_str(), it)).collect();
    let judged: Vec<&Mutant> = expected.mutants.iter().filter(|it| it.status != Status::NotRun).collect();
    ensure!(!judged.is_empty(), "{expected_name} judged no mutant");
    let mut disagreements = 0;
    for &expected in &judged {
        let actual = by_id
            .get(expected.id.as_str())
            .with_context(|| format!("{name} lacks {expected}\nMake both reports with the same binary."))?;
        let details = if actual.detected().is_none() || actual.detected() != expected.detected() {
            vec![format!("{name}: {}", actual.verdict()), format!("{expected_name}: {}", expected.verdict())]
        } else if matrix && ends_normally(actual) && ends_normally(expected) {
            [extra_killers(name, actual, expected), extra_killers(expected_name, expected, actual)].concat()
        } else {
            Vec::new()
        };
        if !details.is_empty() {
            println!("  {expected}\n      {}", details.join("\n      "));
            disagreements += 1;
        }
    }
    let agreed = judged.len() - disagreements;
    println!("  {name} agrees with {expected_name} on {agreed} of {} mutants", judged.len());
    Ok(disagreements)
}

fn ends_normally(mutant: &Mutant) -> bool {
    !matches!(mutant.status, Status::Timeout | Status::Crashed)
}

fn extra_killers(name: &str, mutant: &Mutant, other: &Mutant) -> Vec<String> {
    mutant.killed_by.difference(&other.killed_by).map(|test| format!("only {name}: {test}")).collect()
}
