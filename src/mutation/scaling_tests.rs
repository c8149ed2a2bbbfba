//! The work of finding mutants is linear in the length of an expression.
//! It is measured in visited instructions, not in time.

use super::{Hierarchy, find_in};
use crate::bytecode::{Class, STACK_EFFECT_CALL_COUNT};

const ICONST_1: u8 = 0x04;
const ILOAD_0: u8 = 0x1A;
const ISTORE_1: u8 = 0x3C;
const IADD: u8 = 0x60;
const IFEQ: u8 = 0x99;
const IRETURN: u8 = 0xAC;

/// Returns the class file of `class A { static int f(int x) }` with this `code` (JVMS 4.1).
fn build_class(code: &[u8]) -> Vec<u8> {
    let encode = |values: &[u16]| values.iter().flat_map(|it| it.to_be_bytes()).collect::<Vec<_>>();
    let encode_length = |bytes: &[u8]| (bytes.len() as u32).to_be_bytes().to_vec();
    let encode_utf8 = |text: &str| [&[1], &encode(&[text.len() as u16])[..], text.as_bytes()].concat();
    let constants = ["A", "java/lang/Object", "f", "(I)I", "Code"].map(encode_utf8).concat();
    let attribute = [encode(&[2000, 2]), encode_length(code), code.to_vec(), encode(&[0, 0])].concat();
    [
        encode(&[0xCAFE, 0xBABE, 0, 52, 8]),
        constants,
        vec![7, 0, 1, 7, 0, 2],
        // The flags, this class, its superclass, no interface, no field, and one static method with one attribute.
        encode(&[0x20, 6, 7, 0, 0, 1, 0x08, 3, 4, 1, 5]),
        encode_length(&attribute),
        attribute,
        encode(&[0]),
    ]
    .concat()
}

/// Returns the number of visited instructions, and that of the mutants that are proved equivalent.
fn measure_search(code: &[u8], operators: &str) -> (usize, usize) {
    let class = Class::parse(&build_class(code)).unwrap();
    STACK_EFFECT_CALL_COUNT.set(0);
    let mutants = find_in(&class, &Hierarchy::new(Vec::new()), &operators.parse().unwrap());
    (STACK_EFFECT_CALL_COUNT.get(), mutants.iter().filter(|it| it.equivalent.is_some()).count())
}

#[test]
fn four_times_the_conditions_take_at_most_five_times_the_work() {
    let [short, long] = [48, 192].map(|count: u16| {
        // Each `x != 0 &&` jumps to the final `return x`.
        let build_condition =
            |remaining: u16| [&[ILOAD_0, IFEQ], &(4 * remaining + 1).to_be_bytes()[..]].concat();
        let conditions = (1..=count).rev().flat_map(build_condition);
        measure_search(&conditions.chain([ICONST_1, IRETURN, ILOAD_0, IRETURN]).collect::<Vec<_>>(), "all").0
    });
    assert!(long <= 5 * short, "{short} and {long} steps");
}

#[test]
fn four_times_the_additions_take_at_most_five_times_the_work() {
    let left_nested: fn(usize) -> Vec<u8> = |count| [vec![ILOAD_0], [ILOAD_0, IADD].repeat(count)].concat();
    let right_nested = |count| [vec![ILOAD_0; count + 1], vec![IADD; count]].concat();
    for build_sum in [left_nested, right_nested] {
        for operators in ["default", "all"] {
            let [short, long] = [100, 400]
                .map(|count| measure_search(&[build_sum(count), vec![IRETURN]].concat(), operators).0);
            assert!(long <= 5 * short, "{operators}: {short} and {long} steps");
        }
        let unread_sum = [build_sum(400), vec![ISTORE_1, ILOAD_0, IRETURN]].concat();
        assert_eq!(measure_search(&unread_sum, "default").1, 400);
    }
}
