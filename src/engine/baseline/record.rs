//! Turns the baseline's events for one class into its tree of tests and their coverage.
//! What a class initialiser does is also kept apart, because later tests use its result without running it.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::engine::context::Context;
use crate::engine::holders::{FILES, FIRST_CLASS, Holders, JDK_SETTINGS, LIBRARIES};
use crate::engine::suite::{Footprint, Learnt, Node, Reach, TestClass, TestId};
use crate::jvm::protocol::{Aftermath, Ending, Event, Holder, Kind, Segment, Threads, Traits};

/// A rough figure for loading and linking one class, to tell a test's own cost from its first run's.
const CLASS_LOADING: Duration = Duration::from_micros(400);
/// A segment that loads this many classes is starting something up.
const MANY_CLASSES: u32 = 40;

/// What each class initialiser has read. Whoever reads the class may see that too.
pub type Initialisers = HashMap<Holder, Holders>;

pub struct Recording<'a> {
    cx: &'a Context<'a>,
    index: u32,
    pub class: TestClass,
    /// Known after the last event.
    pub aftermath: Aftermath,
    /// Why it does not load, if so.
    pub unloadable: Vec<String>,
    initialisers: &'a mut Initialisers,
    open: Vec<u32>,
    initialising: Vec<(Holder, Footprint)>,
    /// The holders whose initialisers it has run.
    initialised: Holders,
    /// By mutant and node.
    reaches: BTreeMap<(u32, u32), Reach>,
    infected_initialisers: Vec<(u32, Holder)>,
}

impl<'a> Recording<'a> {
    pub fn new(cx: &'a Context<'a>, index: u32, initialisers: &'a mut Initialisers) -> Recording<'a> {
        let class = TestClass { name: cx.candidates[index as usize].clone(), ..TestClass::default() };
        let (open, initialising, reaches, infected_initialisers) = Default::default();
        let (aftermath, unloadable, initialised) = Default::default();
        Recording {
            cx,
            index,
            class,
            aftermath,
            unloadable,
            initialisers,
            open,
            initialising,
            initialised,
            reaches,
            infected_initialisers,
        }
    }

    /// The name of what is running.
    pub fn running(&self) -> &str {
        self.open.last().map_or(&self.class.name, |&node| &self.class.nodes[node as usize].name)
    }

    pub fn take(&mut self, event: Event) {
        match event {
            Event::EnterClass { framework } => {
                self.open.clear();
                self.enter(
                    framework.unwrap_or_default(),
                    String::new(),
                    self.class.name.clone(),
                    String::new(),
                );
            }
            Event::Enter { before, key, name, recipe } => {
                self.add(before);
                self.abandon_initialisers();
                self.enter(self.class.nodes[self.open[0] as usize].framework, key, name, recipe);
            }
            Event::Leave { before, key, kind, recipe, ending } => {
                self.add(before);
                self.abandon_initialisers();
                self.leave(&key, kind, recipe, ending);
            }
            Event::Initialising { mut before, holder } => {
                before.touched.push(holder);
                self.add(before);
                self.initialising.push((holder, Footprint::default()));
            }
            Event::Initialised { before, holder } => {
                self.add(before);
                if let Some(at) = self.initialising.iter().rposition(|(it, _)| *it == holder) {
                    self.finish_initialiser(at);
                }
            }
            Event::Unloadable(cause) => self.unloadable.push(format!("{}: {cause}", self.class.name)),
            Event::Done(aftermath) => {
                self.class.leaves_threads_running = aftermath.threads == Threads::Busy;
                self.aftermath = aftermath;
                self.sum_up();
            }
            _ => {}
        }
    }

    /// Tests that have the same key are one, since they can only be selected together.
    fn enter(&mut self, framework: u32, key: String, name: String, recipe: String) {
        let nodes = &mut self.class.nodes;
        let parent = self.open.last().copied();
        let node = *self.class.by_key.entry((framework, key.clone())).or_insert_with(|| {
            let node = nodes.len() as u32;
            parent.inspect(|&parent| nodes[parent as usize].children.push(node));
            let (children, number, own, whole, learnt) = <(_, _, _, _, Learnt)>::default();
            let (kind, ending) = (Kind::Test, Ending::Passed);
            nodes.push(Node {
                parent,
                children,
                framework,
                key,
                name,
                number,
                recipe,
                kind,
                ending,
                own,
                whole,
                learnt,
            });
            node
        });
        self.open.push(node);
    }

    fn leave(&mut self, key: &str, kind: Kind, recipe: String, ending: Ending) {
        let Some(at) = self.open.iter().rposition(|&node| self.class.nodes[node as usize].key == key) else {
            return;
        };
        let node = &mut self.class.nodes[self.open[at] as usize];
        node.kind = kind;
        if node.ending == Ending::Passed {
            node.ending = ending;
        }
        if at == 0 {
            node.recipe = recipe;
        } else {
            self.open.remove(at);
        }
    }

    fn add(&mut self, segment: Segment) {
        let Some(&node) = self.open.last() else { return };
        let mut footprint = Footprint {
            time: segment.time,
            steps: segment.steps,
            traits: segment.traits,
            reads: segment.touched.into_iter().collect(),
            writes: segment.changed.into_iter().collect(),
        };
        if segment.traits.contains(Traits::WRITES_FILES) {
            footprint.writes.insert(FILES);
        }
        if segment.traits.contains(Traits::CONFIGURES) {
            footprint.writes.extend([JDK_SETTINGS, LIBRARIES]);
            footprint.traits |= Traits::OVERWRITES;
        }
        if segment.classes_loaded >= MANY_CLASSES || !self.initialising.is_empty() {
            self.cx.suite.lessons.lock().unwrap().warm_up += segment.time;
        }
        let it = &mut self.class.nodes[node as usize];
        if let Some(((_, innermost), outer)) = self.initialising.split_last_mut() {
            innermost.add(&footprint);
            outer.iter_mut().for_each(|(_, outer)| _ = outer.reads.add(&footprint.reads));
            (footprint.time, footprint.steps) = Default::default();
        } else {
            let cost =
                segment.time.saturating_sub(CLASS_LOADING * segment.classes_loaded).max(segment.time / 20);
            it.learnt.cost.fetch_add(cost.as_nanos() as u64, Relaxed);
        }
        it.own.add(&footprint);
        let test = TestId { class: self.index, node };
        for visit in segment.coverage {
            let reach =
                self.reaches.entry((visit.mutant, node)).or_insert(Reach { test, count: 0, infected: false });
            reach.infected |= visit.infected;
            if self.initialising.is_empty() {
                reach.count += visit.count;
            } else if visit.infected {
                self.infected_initialisers
                    .extend(self.initialising.iter().map(|(holder, _)| (visit.mutant, *holder)));
            }
        }
    }

    /// One that throws never reports its end.
    fn abandon_initialisers(&mut self) {
        while let Some(last) = self.initialising.len().checked_sub(1) {
            self.finish_initialiser(last);
        }
    }

    fn finish_initialiser(&mut self, at: usize) {
        let (holder, footprint) = self.initialising.remove(at);
        let allowance = self.cx.settings.patience.allowance(footprint.steps, footprint.time);
        if !self.initialisers.contains_key(&holder) {
            self.cx.suite.lessons.lock().unwrap().initialisers.push((holder, allowance));
        }
        let reads = self.initialisers.entry(holder).or_default();
        reads.add(&footprint.reads);
        reads.extend(footprint.traits.intersects(Traits::READS_UNTRACKED).then_some(LIBRARIES));
        self.initialised.insert(holder);
    }

    /// Those of the initialised holders that it reads without having run their initialisers.
    pub fn borrowed(&self) -> Holders {
        let is_borrowed =
            |holder: &Holder| self.initialisers.contains_key(holder) && !self.initialised.contains(*holder);
        self.class.footprint.reads.iter().filter(is_borrowed).collect()
    }

    /// Adds the class and its coverage to the suite.
    pub fn publish(mut self) {
        self.number_tests();
        let suite = &self.cx.suite;
        let mut lessons = suite.lessons.lock().unwrap();
        lessons.written.extend(self.class.footprint.writes.iter().filter(|&holder| holder != JDK_SETTINGS));
        let overwriting = self.class.nodes.iter().filter(|node| node.own.traits.contains(Traits::OVERWRITES));
        lessons.overwritten.extend(
            overwriting
                .flat_map(|node| node.own.writes.iter())
                .filter(|&it| it == LIBRARIES || it >= FIRST_CLASS),
        );
        let setter = self.class.nodes.iter().position(|node| node.own.writes.contains(JDK_SETTINGS));
        lessons.first_setter =
            lessons.first_setter.or(setter.map(|node| TestId { class: self.index, node: node as u32 }));
        drop(lessons);
        suite.publish(self.index, self.class);
        for (mutant, holder) in self.infected_initialisers {
            suite.coverage[mutant as usize].lock().unwrap().initialisers.insert(holder);
        }
        let reaches: Vec<_> = self.reaches.into_iter().collect();
        for of_one in reaches.chunk_by(|((one, _), _), ((other, _), _)| one == other) {
            let mut coverage = suite.coverage[of_one[0].0.0 as usize].lock().unwrap();
            coverage.reaches.extend(of_one.iter().map(|(_, reach)| *reach));
        }
        suite.recorded.fetch_add(1, Relaxed);
    }

    fn sum_up(&mut self) {
        let nodes = &mut self.class.nodes;
        for node in nodes.iter_mut() {
            let mut unvisited: Vec<_> = node.own.reads.iter().collect();
            while let Some(holder) = unvisited.pop() {
                let read = self.initialisers.get(&holder).into_iter().flat_map(Holders::iter);
                let news: Vec<_> = read.filter(|&it| !node.own.reads.contains(it)).collect();
                node.own.reads.extend(news.iter().copied());
                unvisited.extend(news);
            }
            if node.own.reads.contains(LIBRARIES) {
                node.own.traits |= Traits::READS_UNTRACKED;
            }
            node.own.reads.add(&Holders::read_through(node.own.traits));
            node.whole = node.own.clone();
            self.class.footprint.add(&node.own);
            node.learnt
                .failing
                .store(matches!(node.ending, Ending::Failed(_) | Ending::OutOfMemory(_)), Relaxed);
        }
        // Members come after their groups, so this adds upwards, and the next loop downwards.
        for node in (0..nodes.len()).rev() {
            if let (before, [member @ Node { parent: Some(_), .. }, ..]) = nodes.split_at_mut(node) {
                let group = &mut before[member.parent.unwrap_or_default() as usize];
                group.whole.add(&member.whole);
                group.learnt.cost.fetch_add(member.learnt.cost.load(Relaxed), Relaxed);
            }
        }
        for node in 0..nodes.len() {
            nodes[node].learnt.fresh_cost = nodes[node].learnt.cost.load(Relaxed).into();
            let mut above = nodes[node].parent;
            while let Some(group) = above {
                let (before, after) = nodes.split_at_mut(node);
                let group = &before[group as usize];
                after[0].whole.reads.add(&group.own.reads);
                after[0].whole.traits |= group.own.traits;
                above = group.parent;
            }
        }
    }

    /// Overloaded and repeated tests get a number after their name.
    fn number_tests(&mut self) {
        let mut taken: HashMap<String, u32> = HashMap::new();
        for node in
            self.class.nodes.iter_mut().filter(|node| node.kind == Kind::Test && node.parent.is_some())
        {
            let count = taken.entry(node.name.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count > 1 {
                node.name += &format!("[{count}]");
            }
            node.number = Some(self.cx.suite.names.number(&node.name));
        }
    }
}
