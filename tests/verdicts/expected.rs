//! The verdicts that a fixture states in comments, and how a report differs from them.
//! `fixtures/traps/README.md` describes the comments.

use std::fs;
use std::path::Path;

use crate::support::{Mutant, files_under};

/// What one mutant must come to, such as `math: killed|timeout warm #total`.
pub struct Expected {
    file: String,
    line: u32,
    operator: String,
    statuses: String,
    /// Each is the mutant's level, its reason, or a part of a killing test's name.
    facts: Vec<String>,
}

impl Expected {
    /// All that the files under a folder expect.
    pub fn under(sources: &Path) -> Vec<Expected> {
        let mut all = Vec::new();
        for path in files_under(sources) {
            let file = path.file_name().unwrap().to_string_lossy();
            for (line, text) in (1..).zip(fs::read_to_string(&path).unwrap().lines()) {
                let Some((_, comment)) = text.split_once("// ") else { continue };
                if comment.starts_with(char::is_lowercase) {
                    all.extend(comment.split(", ").map(|entry| Expected::parse(&file, line, entry)));
                }
            }
        }
        assert!(!all.is_empty(), "{} states no verdict", sources.display());
        all
    }

    fn parse(file: &str, line: u32, entry: &str) -> Expected {
        let (operator, verdict) =
            entry.split_once(": ").unwrap_or_else(|| panic!("{file}:{line}: write `operator: status`"));
        let mut words = verdict.split(' ').map(str::to_owned);
        let statuses = words.next().unwrap();
        Expected {
            file: file.to_owned(),
            line,
            operator: operator.to_owned(),
            statuses,
            facts: words.collect(),
        }
    }

    fn is_about(&self, mutant: &Mutant) -> bool {
        self.file.split('.').next() == Some(top_level_name(mutant))
            && mutant.line == Some(self.line)
            && mutant.operator == self.operator
    }

    fn holds_for(&self, mutant: &Mutant) -> bool {
        let is_true = |fact: &String| {
            [&mutant.level, &mutant.reason].into_iter().flatten().any(|word| word == fact)
                || mutant.killed_by.iter().any(|test| test.contains(fact))
        };
        self.statuses.split('|').any(|status| status == mutant.status) && self.facts.iter().all(is_true)
    }

    fn describe(&self) -> String {
        let Expected { file, line, operator, statuses, facts } = self;
        format!("{file}:{line} {operator} should be {statuses} {}", facts.join(" "))
    }
}

/// A line for each mutant that is missing, unexpected or wrongly judged. Those `not_run` are left to the caller.
pub fn mismatches(expected: &[Expected], mutants: &[Mutant]) -> Vec<String> {
    let mut lines = Vec::new();
    for mutant in mutants.iter().filter(|mutant| mutant.status != "not_run") {
        match expected.iter().find(|wish| wish.is_about(mutant)) {
            None => lines.push(format!("no comment expects\n    {}", describe(mutant))),
            Some(wish) if !wish.holds_for(mutant) => {
                lines.push(format!("{}\n    {}", wish.describe(), describe(mutant)));
            }
            Some(_) if mutant.is_detected() == mutant.killed_by.is_empty() => {
                lines.push(format!("status and killed_by contradict each other\n    {}", describe(mutant)));
            }
            Some(_) => {}
        }
    }
    for wish in expected {
        let count = mutants.iter().filter(|mutant| wish.is_about(mutant)).count();
        if count != 1 {
            lines.push(format!("{}\n    but there are {count} such mutants", wish.describe()));
        }
    }
    lines
}

/// A line for each mutant on which the two reports are not `alike`.
pub fn disagreements(
    fast: &[Mutant],
    reference: &[Mutant],
    alike: fn(&Mutant, &Mutant) -> bool,
) -> Vec<String> {
    let ids = |mutants: &[Mutant]| mutants.iter().map(|mutant| mutant.id.clone()).collect::<Vec<_>>();
    assert_eq!(ids(fast), ids(reference), "the engines list different mutants");
    let differing = fast.iter().zip(reference).filter(|(fast, reference)| !alike(fast, reference));
    differing
        .map(|(fast, reference)| {
            format!(
                "the engines disagree\n    fast: {}\n    reference: {}",
                describe(fast),
                describe(reference)
            )
        })
        .collect()
}

pub fn describe(mutant: &Mutant) -> String {
    let or_none = |text: &Option<String>| text.clone().unwrap_or_else(|| "none".to_owned());
    format!(
        "{}:{} {} is {}; level {}; reason {}; killed by {:?}; detail: {}",
        mutant.class,
        mutant.line.unwrap_or(0),
        mutant.operator,
        mutant.status,
        or_none(&mutant.level),
        or_none(&mutant.reason),
        mutant.killed_by,
        or_none(&mutant.detail),
    )
}

/// `Outer` for `trap.Outer$Inner`, which is also the name of its source file.
fn top_level_name(mutant: &Mutant) -> &str {
    mutant.class.rsplit('.').next().unwrap().split('$').next().unwrap()
}
