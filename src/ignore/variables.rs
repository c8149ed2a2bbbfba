//! Tells a method's local variables apart by data flow, since names change and slots are reused.
//! A variable is a def-use web: the stores and loads of one slot that can reach each other.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::bytecode::{Code, Insn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VariableId {
    /// By its slot, which the method's descriptor determines.
    Parameter(u16),
    /// By the index of the first instruction that accesses it.
    Local(usize),
}

pub struct VariableTable {
    /// For each slot, the instructions that access it, in order, each with its variable.
    accesses: BTreeMap<u16, Vec<(usize, VariableId)>>,
}

pub fn get_accessed_slot(insn: &Insn) -> Option<u16> {
    match *insn {
        Insn::Load(_, slot) | Insn::Store(_, slot) | Insn::Increment(slot, _) | Insn::Ret(slot) => Some(slot),
        _ => None,
    }
}

impl VariableTable {
    /// A statement that reads and writes a slot, such as `x = x * 2`, continues that variable.
    pub fn new(code: &Code, statements: &[Range<usize>]) -> VariableTable {
        let mut indices_by_slot: BTreeMap<u16, Vec<usize>> = BTreeMap::new();
        for (index, insn) in code.insns.iter().enumerate() {
            get_accessed_slot(insn).inspect(|&slot| indices_by_slot.entry(slot).or_default().push(index));
        }
        let predecessors = list_predecessors(code);
        let find_statement = |index: usize| statements.partition_point(|range| range.end <= index);
        let label_accesses = |(slot, indices): (u16, Vec<usize>)| {
            let mut webs = connect_accesses(code, &predecessors, &indices);
            for position in 1..indices.len() {
                if find_statement(indices[position - 1]) == find_statement(indices[position]) {
                    webs.unite(position, position + 1);
                }
            }
            let label = |position: usize| match webs.find_root(position + 1) {
                ENTRY_NODE => (indices[position], VariableId::Parameter(slot)),
                root => (indices[position], VariableId::Local(indices[root - 1])),
            };
            (slot, (0..indices.len()).map(label).collect())
        };
        VariableTable { accesses: indices_by_slot.into_iter().map(label_accesses).collect() }
    }

    /// The variable of the last access to `slot` at or before instruction `index`, or else of the first one.
    pub fn get_variable(&self, slot: u16, index: usize) -> VariableId {
        let Some(accesses) = self.accesses.get(&slot) else { return VariableId::Parameter(slot) };
        accesses[accesses.partition_point(|&(access, _)| access <= index).saturating_sub(1)].1
    }
}

/// The value that a slot has on entry to the method. The access at position `n` is node `n + 1`.
const ENTRY_NODE: usize = 0;

/// Unites each read among `indices`, which are the accesses to one slot, with the accesses that reach it.
fn connect_accesses(code: &Code, predecessors: &[Vec<usize>], indices: &[usize]) -> DisjointSets {
    let mut webs = DisjointSets((0..=indices.len()).collect());
    let mut nodes = vec![None; code.insns.len()];
    (1..).zip(indices).for_each(|(node, &index)| nodes[index] = Some(node));
    for (node, &read) in
        (1..).zip(indices).filter(|(_, index)| !matches!(code.insns[**index], Insn::Store(..)))
    {
        let mut pending = vec![read];
        while let Some(index) = pending.pop() {
            if index == 0 {
                webs.unite(node, ENTRY_NODE);
            }
            for &predecessor in &predecessors[index] {
                match nodes[predecessor] {
                    Some(other) => webs.unite(node, other),
                    None => {
                        nodes[predecessor] = Some(node);
                        pending.push(predecessor);
                    }
                }
            }
        }
    }
    webs
}

fn list_predecessors(code: &Code) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); code.insns.len() + 1];
    for (index, insn) in code.insns.iter().enumerate() {
        insn.targets()
            .chain(insn.falls_through().then_some(index + 1))
            .for_each(|it| predecessors[it].push(index));
    }
    code.handlers.iter().for_each(|handler| predecessors[handler.target].extend(handler.range.clone()));
    predecessors
}

/// The parent of each node. The root of a set is its smallest node.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn find_root(&mut self, mut node: usize) -> usize {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    fn unite(&mut self, first: usize, second: usize) {
        let (first, second) = (self.find_root(first), self.find_root(second));
        self.0[first.max(second)] = first.min(second);
    }
}
