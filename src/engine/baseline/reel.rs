//! Decides which test classes a baseline plays back from the cache, and keeps the tapes of those that it runs.
//! A class runs if something that it used has changed, or if one that runs needs the state that it leaves.

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::Ordering::Relaxed;

use super::record::Initialisers;
use super::tape::Legend;
use crate::bytecode::hash;
use crate::engine::cache::{Cache, Entry, Fact, Facts, Line, Shelf, Tape, Trail, class_id};
use crate::engine::context::{Context, Halt, Restart};
use crate::engine::holders::{FILES, FIRST_CLASS, Holders, JDK_SETTINGS, LIBRARIES};
use crate::engine::suite::{TestClass, TestId};
use crate::jvm::protocol::{Aftermath, Event, Holder, Traits};

pub struct Reel<'a> {
    cx: &'a Context<'a>,
    cache: &'a Cache<'a>,
    legend: Legend,
    /// By test class. Until its turn, this is only a plan.
    runs: Vec<bool>,
    line: Line,
    /// Of the class that is running.
    tape: Tape,
    /// Those with failures, whose cause is still to be found.
    held: Vec<(String, Tape)>,
}

impl<'a> Reel<'a> {
    /// The `needed` classes run in any case.
    pub fn new(cx: &'a Context<'a>, cache: &'a Cache<'a>, needed: &HashSet<String>) -> Reel<'a> {
        let (runs, line, tape, held) = Default::default();
        let mut reel = Reel { cx, cache, legend: Legend::new(&cx.program), runs, line, tape, held };
        let (shelf, mut line) = (cache.shelf(), Line::default());
        let mut writers = Vec::new();
        for class in &cx.candidates {
            let tape = shelf.tapes.get(class);
            let trail = tape.map(|it| it.trail.clone()).unwrap_or_default();
            let stamp = line.stamp(cache, &trail);
            let is_good = tape.is_some_and(|tape| stamp == trail.stamp && reel.has_all_probes(tape, &shelf));
            reel.runs.push(!is_good || needed.contains(class));
            writers.push(line.writers(&trail.reads));
            line.push(stamp, &trail.writes);
        }
        for (class, writers) in writers.into_iter().enumerate().rev() {
            writers.into_iter().for_each(|writer| reel.runs[writer] |= reel.runs[class]);
        }
        reel
    }

    /// It may have been made for fewer mutants.
    fn has_all_probes(&self, tape: &Tape, shelf: &Shelf) -> bool {
        tape.trail.facts.iter().filter_map(Fact::class).all(|class| {
            let had =
                tape.probed.get(&class).and_then(|it| shelf.probes.get(it)).map_or(&[][..], Vec::as_slice);
            let wanted = self.legend.by_class.get(&class).map_or(&[][..], Vec::as_slice);
            had == wanted || wanted.iter().all(|probe| had.binary_search(probe).is_ok())
        })
    }

    /// By test class, whether it is run and not played back.
    pub fn runs(&self) -> &[bool] {
        &self.runs
    }

    /// The events of the next class, unless it has to run.
    pub fn play(&mut self, index: usize, initialisers: &Initialisers) -> Option<Vec<Event>> {
        let shelf = self.cache.shelf();
        let seen: HashSet<_> = initialisers.keys().map(|&holder| self.legend.holder(holder)).collect();
        let tape = shelf.tapes.get(&self.cx.candidates[index]).filter(|tape| {
            !self.runs[index]
                && self.is_current(&tape.trail)
                && tape.borrowed.iter().all(|it| seen.contains(it))
        });
        let events = tape.and_then(|tape| self.legend.play(tape));
        self.runs[index] = events.is_none();
        self.tape = Tape { trail: tape.map(|it| it.trail.clone()).unwrap_or_default(), ..Tape::default() };
        events
    }

    fn is_current(&self, trail: &Trail) -> bool {
        self.line.stamp(self.cache, trail) == trail.stamp
    }

    pub fn write(&mut self, event: &mut Event) {
        self.legend.write(event, &mut self.tape);
    }

    /// Ends a class, and gives its stamp and its facts. `borrowed` are the holders that earlier classes initialised.
    pub fn close(
        &mut self,
        class: &TestClass,
        used: Facts,
        aftermath: &Aftermath,
        borrowed: &Holders,
    ) -> Result<(u64, Facts), Halt> {
        let trail = match self.runs[self.line.stamps().count()] {
            true => self.keep(class, used, aftermath, borrowed)?,
            false => std::mem::take(&mut self.tape.trail),
        };
        self.line.push(trail.stamp, &trail.writes);
        Ok((trail.stamp, trail.facts))
    }

    fn keep(
        &mut self,
        class: &TestClass,
        used: Facts,
        aftermath: &Aftermath,
        borrowed: &Holders,
    ) -> Result<Trail, Halt> {
        let index = self.line.stamps().count();
        let mut tape = std::mem::take(&mut self.tape);
        let failing = class.nodes.iter().filter(|node| node.learnt.failing.load(Relaxed));
        tape.failing = failing.map(|node| node.name.clone()).collect();
        let old = self.cache.shelf().tapes.get(&class.name).map(|it| (it.trail.clone(), it.failing.clone()));
        let (old_trail, old_failing) = old.unzip();
        // Which class loads what first varies, and a new stamp would void verdicts for nothing.
        let old_trail =
            old_trail.filter(|it| self.is_current(it) && old_failing.as_ref() == Some(&tape.failing));
        tape.trail = old_trail.unwrap_or_else(|| self.trail(class, used, aftermath));

        // A new failure may come from the lack of state that nothing shows.
        let fails_anew = tape.failing.iter().any(|test| !old_failing.iter().flatten().any(|old| old == test));
        let needed = if fails_anew { (0..index).collect() } else { self.line.writers(&tape.trail.reads) };
        let missed: Vec<_> = needed.into_iter().filter(|&it| !self.runs[it]).collect();
        if !missed.is_empty() {
            let names = missed.into_iter().map(|it| self.cx.candidates[it].clone());
            return Err(Halt::Restart(Restart::Run(names.collect())));
        }
        tape.borrowed = borrowed.iter().map(|holder| self.legend.holder(holder)).collect();
        for used in tape.trail.facts.iter().filter_map(Fact::class) {
            let Some(probes) = self.legend.by_class.get(&used) else { continue };
            if !self.cache.shelf().probes.contains_key(tape.probed.entry(used).or_insert(hash(probes))) {
                self.cache.keep(Entry::Probes(probes.clone()));
            }
        }
        let trail = tape.trail.clone();
        match tape.failing.is_empty() {
            true => self.cache.keep(Entry::Tape(class.name.clone(), tape)),
            false => self.held.push((class.name.clone(), tape)),
        }
        Ok(trail)
    }

    fn trail(&self, class: &TestClass, mut facts: Facts, aftermath: &Aftermath) -> Trail {
        facts.insert(Fact::Class(class_id(&class.name)));
        facts.extend(class.footprint.traits.contains(Traits::LINKS_NATIVE_CODE).then_some(Fact::Unseen));
        self.cache.add_initialisers(&mut facts);
        let footprint = &class.footprint;
        let writes_untracked = footprint.traits.intersects(Traits::HIDDEN_STATE | Traits::WRITES_UNTRACKED)
            || facts.contains(&Fact::Libraries);
        let untracked_writes = [
            (LIBRARIES, writes_untracked),
            (JDK_SETTINGS, footprint.traits.intersects(Traits::CONFIGURES | Traits::LINKS_NATIVE_CODE)),
        ];
        let hidden =
            untracked_writes.into_iter().filter_map(|(holder, is_written)| is_written.then_some(holder));
        let is_seen = |&holder: &Holder| match holder {
            LIBRARIES => writes_untracked || footprint.traits.contains(Traits::READS_UNTRACKED),
            FILES => facts.contains(&Fact::Leftovers),
            _ => footprint.sees(&Holders::from_iter([holder])),
        };
        let reads = (0..self.cx.program.holders()).filter(is_seen);
        // The JDK's own state is mostly set for a test and put back after it.
        let writes = footprint.writes.iter().filter(|&it| it == FILES || it >= FIRST_CLASS);
        let writes = writes.chain(hidden).chain(aftermath.unrestored.iter().copied());
        let named =
            |holders: BTreeSet<Holder>| holders.into_iter().map(|it| self.legend.holder(it)).collect();
        let (reads, writes) = (named(reads.collect()), named(writes.collect()));
        let trail = Trail { facts, reads, writes, stamp: 0 };
        Trail { stamp: self.line.stamp(self.cache, &trail), ..trail }
    }

    /// Keeps the tapes with failures, but for those of tests that have passed when they were run again.
    pub fn finish(self, passing: &[TestId]) {
        let suite = &self.cx.suite;
        let is_sure =
            |(class, _): &(String, Tape)| passing.iter().all(|&test| suite.class(test).name != *class);
        let held = self.held.into_iter().filter(is_sure).filter(|_| self.cx.settings.skip_failing_tests);
        held.for_each(|(class, tape)| self.cache.keep(Entry::Tape(class, tape)));
        let shelf = self.cache.shelf();
        for (test, node) in suite.nodes() {
            if shelf.flaky.get(&node.name) == Some(&suite.class(test).stamp) {
                node.learnt.flaky.store(true, Relaxed);
            }
        }
    }
}
