//! The tests as the baseline saw them: a tree for each class, and the tests that reach each mutant.
//! It grows a class at a time, and workers judge with what is there so far.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::cache::Facts;
use super::holders::{FIRST_CLASS, Holders};
use super::names::Names;
use crate::jvm::protocol::{Ending, Holder, Kind, Limit, Traits};

/// A test or a group of tests. They sort in suite order, each group before its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestId {
    pub class: u32,
    pub node: u32,
}

/// What some code did in the baseline.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// Without class initialisers, as are the steps.
    pub time: Duration,
    pub steps: u64,
    pub traits: Traits,
    pub reads: Holders,
    pub writes: Holders,
}

impl Footprint {
    pub fn add(&mut self, other: &Footprint) {
        self.time += other.time;
        self.steps += other.steps;
        self.traits |= other.traits;
        self.reads.add(&other.reads);
        self.writes.add(&other.writes);
    }

    pub fn sees(&self, holders: &Holders) -> bool {
        self.reads.meets(holders)
            || self.traits.contains(Traits::REFLECTS) && holders.iter().any(|holder| holder >= FIRST_CLASS)
    }
}

#[derive(Debug)]
pub struct Node {
    pub parent: Option<u32>,
    pub children: Vec<u32>,
    pub framework: u32,
    /// What its framework selects it by. Empty for a class.
    pub key: String,
    pub name: String,
    /// Its index among the names of the report, if it is a single test.
    pub number: Option<usize>,
    /// For `Direct.java`. Empty if it needs its framework.
    pub recipe: String,
    pub kind: Kind,
    pub ending: Ending,
    /// Without its members.
    pub own: Footprint,
    /// With its members, and with what the groups around it read.
    pub whole: Footprint,
    pub learnt: Learnt,
}

/// What judging finds out about a test.
#[derive(Debug, Default)]
pub struct Learnt {
    /// Its best time so far, in nanoseconds.
    pub cost: AtomicU64,
    /// The same in the baseline and on fresh state only, where it has to fill caches that a warm run finds full.
    pub fresh_cost: AtomicU64,
    /// Whether it has been timed since the baseline.
    pub is_retimed: AtomicBool,
    /// How often it has failed in a warm JVM with no mutant.
    pub unsteady: AtomicU32,
    /// Whether it has been repeated to see if it is flaky.
    pub vetted: AtomicBool,
    /// For a group: it fails unless all of its members run, say by a check in `@AfterClass`.
    pub needs_all: AtomicBool,
    /// It has failed in a part of the suite that fails with no mutant too, even in a new JVM.
    /// Some other test prepares state for it that is not watched, such as a cache of the JDK's.
    pub needs_the_suite: AtomicBool,
    /// It fails only sometimes under one and the same mutant.
    pub erratic: AtomicBool,
    /// It fails only sometimes with no mutant.
    pub flaky: AtomicBool,
    pub failing: AtomicBool,
}

impl Learnt {
    pub fn retime(&self, time: Duration, on_fresh_state: bool) {
        self.cost.fetch_min(time.as_nanos() as u64, Relaxed);
        self.is_retimed.store(true, Relaxed);
        if on_fresh_state {
            self.fresh_cost.fetch_min(time.as_nanos() as u64, Relaxed);
        }
    }
}

impl Node {
    /// Whether its failures mean nothing.
    pub fn is_muted(&self) -> bool {
        self.learnt.flaky.load(Relaxed) || self.learnt.failing.load(Relaxed)
    }

    fn is_indivisible(&self) -> bool {
        self.kind == Kind::Indivisible || self.learnt.needs_all.load(Relaxed)
    }

    pub fn cost(&self) -> Duration {
        Duration::from_nanos(self.learnt.cost.load(Relaxed))
    }

    pub fn fresh_cost(&self) -> Duration {
        let fills = !self.whole.writes.is_empty();
        if fills { Duration::from_nanos(self.learnt.fresh_cost.load(Relaxed)) } else { self.cost() }
    }

    /// A first run is mostly one-off costs. If it was not, the next one shows that.
    pub fn hoped_cost(&self) -> Duration {
        if self.learnt.is_retimed.load(Relaxed) { self.cost() } else { self.cost() / 10 }
    }
}

#[derive(Debug, Default)]
pub struct TestClass {
    pub name: String,
    /// In the order they started. There is a root for each framework that has tests in it.
    pub nodes: Vec<Node>,
    pub by_key: HashMap<(u32, String), u32>,
    /// Of all its nodes together.
    pub footprint: Footprint,
    /// If there is a cache: what it used, and the stamp of that.
    pub facts: Facts,
    pub stamp: u64,
    /// Even unmutated, as with a server that it never stops.
    pub leaves_threads_running: bool,
    /// The time of a run besides its tests, in nanoseconds: through the framework, and direct.
    pub overhead: [AtomicU64; 2],
}

/// How a test met a mutant's site.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    pub test: TestId,
    /// Outside class initialisers.
    pub count: u64,
    pub infected: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// In suite order.
    pub reaches: Vec<Reach>,
    /// The classes during whose initialisation it was infected.
    pub initialisers: Holders,
}

impl Coverage {
    pub fn add(&mut self, other: &Coverage) {
        self.initialisers.add(&other.initialisers);
        let was_empty = self.reaches.is_empty();
        self.reaches.extend(&other.reaches);
        if !was_empty {
            self.reaches.sort_by_key(|reach| reach.test);
            self.reaches.dedup_by(|next, kept| {
                if next.test == kept.test {
                    kept.count += next.count;
                    kept.infected |= next.infected;
                }
                next.test == kept.test
            });
        }
    }
}

/// What workers need to know of the baseline so far.
#[derive(Debug, Default)]
pub struct Lessons {
    pub initialisers: Vec<(Holder, Limit)>,
    /// The time spent on one-off costs such as class loading, which any test may have to pay in a new JVM.
    pub warm_up: Duration,
    /// The holders that tests change, but for the JDK's settings, which each warm run resets.
    pub written: Holders,
    /// Those of the project's classes in which they replace something, and do not just fill a cache.
    pub overwritten: Holders,
    /// The first test that leaves the JDK's settings changed.
    pub first_setter: Option<TestId>,
}

pub struct Suite {
    classes: Vec<OnceLock<TestClass>>,
    /// How many classes are there, with their coverage.
    pub recorded: AtomicU32,
    /// By probe.
    pub coverage: Vec<Mutex<Coverage>>,
    pub lessons: Mutex<Lessons>,
    pub names: Arc<Names>,
}

impl Suite {
    pub fn new(classes: usize, probes: usize, names: Arc<Names>) -> Suite {
        Suite {
            classes: (0..classes).map(|_| OnceLock::new()).collect(),
            recorded: AtomicU32::default(),
            coverage: (0..probes).map(|_| Mutex::default()).collect(),
            lessons: Mutex::default(),
            names,
        }
    }

    pub fn publish(&self, index: u32, class: TestClass) {
        self.classes[index as usize].set(class).expect("a class is recorded once");
    }

    pub fn classes(&self) -> impl Iterator<Item = (u32, &TestClass)> {
        (0..).zip(self.classes.iter().map_while(OnceLock::get))
    }

    pub fn class(&self, test: TestId) -> &TestClass {
        self.classes[test.class as usize].get().expect("ids are of recorded classes")
    }

    pub fn node(&self, test: TestId) -> &Node {
        &self.class(test).nodes[test.node as usize]
    }

    pub fn nodes(&self) -> impl Iterator<Item = (TestId, &Node)> {
        self.classes()
            .flat_map(|(class, it)| (0..).zip(&it.nodes).map(move |(node, it)| (TestId { class, node }, it)))
    }

    /// The node itself, and then the groups around it.
    pub fn lineage(&self, test: TestId) -> impl Iterator<Item = TestId> {
        std::iter::successors(Some(test), |&it| Some(TestId { node: self.node(it).parent?, ..it }))
    }

    /// Also if they are the same.
    pub fn is_inside(&self, member: TestId, group: TestId) -> bool {
        self.lineage(member).any(|it| it == group)
    }

    /// The node of its class.
    pub fn root(&self, test: TestId) -> TestId {
        self.lineage(test).last().unwrap_or(test)
    }

    pub fn children(&self, group: TestId) -> impl Iterator<Item = TestId> {
        self.node(group).children.iter().map(move |&node| TestId { node, ..group })
    }

    pub fn is_muted(&self, test: TestId) -> bool {
        self.lineage(test).any(|it| self.node(it).is_muted())
    }

    pub fn is_failing(&self, test: TestId) -> bool {
        self.lineage(test).any(|it| self.node(it).learnt.failing.load(Relaxed))
    }

    /// The smallest pieces that can be run to run all of a node.
    pub fn units(&self, test: TestId) -> Vec<TestId> {
        let whole = self.lineage(test).filter(|&it| self.node(it).is_indivisible()).last();
        let node = self.node(test);
        match whole {
            _ if self.is_muted(test) => Vec::new(),
            Some(whole) => vec![whole],
            None if node.kind == Kind::Group && !node.children.is_empty() => {
                self.children(test).flat_map(|child| self.units(child)).collect()
            }
            None => vec![test],
        }
    }

    /// The single tests in a node that count.
    pub fn tests(&self, group: TestId) -> Vec<TestId> {
        let node = self.node(group);
        match node.number {
            _ if node.is_muted() => Vec::new(),
            Some(_) => vec![group],
            None => self.children(group).flat_map(|child| self.tests(child)).collect(),
        }
    }

    /// How many single tests the baseline has run.
    pub fn tests_run(&self) -> usize {
        self.nodes().filter(|(_, node)| node.number.is_some() && node.ending != Ending::Skipped).count()
    }

    /// Those that are not inside another.
    pub fn outermost(&self, units: &BTreeSet<TestId>) -> Vec<TestId> {
        let is_inner = |unit: TestId| self.lineage(unit).skip(1).any(|group| units.contains(&group));
        units.iter().copied().filter(|&unit| !is_inner(unit)).collect()
    }

    /// The numbers to report for a node: its tests', or its own name's if it has none.
    pub fn numbers(&self, group: TestId) -> Vec<usize> {
        let node = self.node(group);
        let numbers: Vec<_> = match node.number {
            Some(number) => vec![number],
            None => self
                .children(group)
                .flat_map(|it| self.tests(it))
                .filter_map(|it| self.node(it).number)
                .collect(),
        };
        if numbers.is_empty() { vec![self.names.number(&node.name)] } else { numbers }
    }

    /// Whether `Direct.java` can run it.
    pub fn is_direct(&self, test: TestId) -> bool {
        let node = self.node(test);
        let root = node.parent.map(|node| self.node(TestId { node, ..test }));
        !node.recipe.is_empty() && root.is_some_and(|root| root.parent.is_none() && !root.recipe.is_empty())
    }

    /// Whether one request can run both.
    pub fn go_together(&self, one: TestId, other: TestId) -> bool {
        one.class == other.class && self.node(one).framework == self.node(other).framework
    }

    pub fn cost<'a>(&self, tests: impl IntoIterator<Item = &'a TestId>) -> Duration {
        tests.into_iter().map(|&test| self.node(test).cost()).sum()
    }

    pub fn fresh_cost<'a>(&self, tests: impl IntoIterator<Item = &'a TestId>) -> Duration {
        tests.into_iter().map(|&test| self.node(test).fresh_cost()).sum()
    }

    pub fn traits(&self, tests: &[TestId]) -> Traits {
        tests.iter().map(|&test| self.node(test).whole.traits).collect()
    }
}
