//! A mutant's id is its own, can be typed back in,
//! and survives edits to other methods.

use std::collections::HashSet;

use jarwin::mutation::MutantId;

use crate::rig;

fn ids(members: &str) -> HashSet<MutantId> {
    let source = format!("import java.util.function.*; class Sample {{ {members} }}");
    rig::mutants(&[rig::sample(&source)]).iter().map(|mutant| mutant.id).collect()
}

#[test]
fn ids_survive_a_new_method_with_a_lambda_and_constants_of_its_own() {
    let kept = "IntSupplier kept(int a) { return () -> a * 100000 + 1; }";
    let added = "IntSupplier added(int a) {\n\n return () -> a - 200000; }";
    let before = ids(kept);
    assert_eq!(before.len(), 4);
    assert!(before.is_subset(&ids(&format!("{added}\n{kept}"))));
}

#[test]
fn ids_are_distinct_and_read_back_from_their_text() {
    let (_, mutants) = rig::samples();
    assert_eq!(mutants.iter().map(|mutant| mutant.id).collect::<HashSet<_>>().len(), mutants.len());
    for mutant in mutants {
        assert_eq!(mutant.id.to_string().to_uppercase().parse::<MutantId>().unwrap(), mutant.id);
    }
    assert!("12ab".parse::<MutantId>().unwrap_err().to_string().contains("12 hex digits"));
}
