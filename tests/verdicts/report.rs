//! What the report says besides a status: the level of isolation, why a mutant lives, and every killer.
//! The fixtures' comments state the levels and reasons.

use std::collections::BTreeSet;

use crate::expected::disagreements;
use crate::support::Mutant;
use crate::trap::{trap, traps};

traps! {
    each_mutant_has_the_lowest_sound_level_and_a_survivor_has_a_reason => trap("levels_and_reasons");
    a_test_that_runs_once_per_jvm_is_judged_in_a_fresh_one => trap("once_per_jvm");
}

#[test]
fn a_matrix_row_is_whole_even_when_a_test_runs_away() {
    let trap = trap("matrix_rows").arg("--matrix");
    let runs = trap.check();
    let fast = runs[0].report().mutants;
    let killers: Vec<_> =
        fast.iter().map(|mutant| (mutant.method.as_str(), mutant.killed_by.len())).collect();
    assert_eq!(BTreeSet::from_iter(killers), BTreeSet::from([("left", 3), ("step", 3), ("unchecked", 0)]));

    let mut matrix = csv::Reader::from_path(runs[0].out().join("matrix.csv")).unwrap();
    let tests = matrix.headers().unwrap().iter().filter(|column| column.contains("StockTest#")).count();
    assert_eq!((matrix.records().count(), tests), (3, 5), "a row for each mutant, a column for each test");

    if let Some(reference) = runs.get(1) {
        let alike =
            |a: &Mutant, b: &Mutant| BTreeSet::from_iter(&a.killed_by) == BTreeSet::from_iter(&b.killed_by);
        trap.assert_none(&disagreements(&fast, &reference.report().mutants, alike));
    }
}
