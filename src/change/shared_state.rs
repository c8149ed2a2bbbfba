//! Decides which static fields can carry state from one test class to another,
//! and which test classes are linked by the state that they read and write.

use fixedbitset::FixedBitSet;

use super::facts::{Facts, FieldSummary};
use super::graph::{Graph, Node};
use crate::bytecode::descriptor;
use crate::project::starts_with_any;

/// Prefixes of descriptors. A logger's state is in its library, and counts through the effects of the calls on it.
const IMMUTABLE_TYPES: &str = "Ljava/lang/String; Ljava/lang/Boolean; Ljava/lang/Character; Ljava/lang/Integer; Ljava/lang/Long; \
    Ljava/lang/Double; Ljava/lang/Class; Ljava/math/ Ljava/time/ Ljava/util/Locale; Ljava/util/UUID; \
    Ljava/util/regex/Pattern; Ljava/nio/charset/Charset; Ljava/nio/file/Path; Ljava/io/File; Ljava/net/URI; \
    Ljava/util/logging/Logger; Lorg/slf4j/Logger; Lorg/apache/logging/log4j/Logger; Lkotlin/enums/EnumEntries;";
const STATELESS_SUPERCLASSES: [&str; 3] = ["java/lang/Object", "java/lang/Enum", "java/lang/Record"];
/// How many classes deep the fields of an object are examined.
const MAX_DEPTH: usize = 4;

/// The state that one test class may use. The caller chooses what the bits stand for.
#[derive(Clone, Default)]
pub struct StateAccess {
    pub reads: FixedBitSet,
    pub writes: FixedBitSet,
}

/// Extends `is_selected` by the tests that may read what an earlier selected test writes,
/// and then by those that may write what a later selected test reads. `tests` is in suite order.
pub fn select_dependent_tests(tests: &[StateAccess], mut is_selected: Vec<bool>) -> Vec<bool> {
    let mut written = FixedBitSet::new();
    for (test, is_selected) in tests.iter().zip(&mut is_selected) {
        *is_selected |= !test.reads.is_disjoint(&written);
        if *is_selected {
            written.union_with(&test.writes);
        }
    }
    let mut read = FixedBitSet::new();
    for (test, is_selected) in tests.iter().zip(&mut is_selected).rev() {
        *is_selected |= !test.writes.is_disjoint(&read);
        if *is_selected {
            read.union_with(&test.reads);
        }
    }
    is_selected
}

/// Whether `descriptor` is that of a primitive, or of a JDK or library class whose instances never change.
pub fn is_immutable_type(descriptor: &str) -> bool {
    descriptor.len() == 1 || starts_with_any(descriptor, IMMUTABLE_TYPES)
}

/// Whether `field` is final, and nothing that it refers to can change.
pub fn is_constant(field: &FieldSummary, graph: &Graph<'_>) -> bool {
    is_constant_to_depth(field, graph, MAX_DEPTH)
}

fn is_constant_to_depth(field: &FieldSummary, graph: &Graph<'_>, depth: usize) -> bool {
    let is_immutable_class = |node| {
        let is_exact_type = !graph.facts(node).is_interface && !graph.is_extended(node);
        is_exact_type && has_only_constants(node, graph, depth)
    };
    let project_class = descriptor::class_name(&field.descriptor).and_then(|name| graph.node(name));
    field.is_final && (is_immutable_type(&field.descriptor) || project_class.is_some_and(is_immutable_class))
}

/// Examines the instance fields of `class`, inherited ones included.
fn has_only_constants(class: Node, graph: &Graph<'_>, depth: usize) -> bool {
    let Facts { instance_fields, supertypes, .. } = graph.facts(class);
    let Some((parent, depth)) = supertypes.first().zip(depth.checked_sub(1)) else { return false };
    instance_fields.iter().all(|field| is_constant_to_depth(field, graph, depth))
        && (STATELESS_SUPERCLASSES.contains(&&**parent)
            || graph.node(parent).is_some_and(|it| has_only_constants(it, graph, depth)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_readers_and_their_earlier_writers_are_selected() {
        let create_access = |reads: &[usize], writes: &[usize]| StateAccess {
            reads: reads.iter().copied().collect(),
            writes: writes.iter().copied().collect(),
        };
        let tests = [
            create_access(&[0], &[]),
            create_access(&[], &[1]),
            create_access(&[], &[0]),
            create_access(&[0, 1], &[]),
            create_access(&[], &[1]),
        ];
        let selected = select_dependent_tests(&tests, vec![false, false, true, false, false]);
        assert_eq!(selected, [false, true, true, true, false]);
    }
}
