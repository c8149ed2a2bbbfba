//! A test class's events in the cache: written as they come, and played back in a later baseline.
//! Holders and probes have other numbers there, so a tape says what its own stood for.

use std::collections::HashMap;

use crate::bytecode::hash;
use crate::engine::cache::{self, ClassId, Tape, class_id};
use crate::engine::instrument::Program;
use crate::jvm::masking::is_key_alias;
use crate::jvm::protocol::{Event, Holder, Segment};

/// Today's holders and probes, each with the name that it keeps from run to run.
pub struct Legend {
    holders: Vec<u64>,
    probes: HashMap<u32, u64>,
    /// The sorted names of the probes in each class.
    pub by_class: HashMap<ClassId, Vec<u64>>,
    /// The first two, the other way round.
    numbers: [HashMap<u64, u32>; 2],
}

impl Legend {
    pub fn new(program: &Program<'_>) -> Legend {
        let holders: Vec<_> = (0..program.holders()).map(|it| cache::holder_key(program, it)).collect();
        let (mut probes, mut by_class) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for probe in program.placed() {
            let (name, classes) = match program.place(probe) {
                Some(place) => (hash(place), [place.class()].into()),
                None => (cache::key(&program.mutants[probe]), program.mutants[probe].patch.classes()),
            };
            probes.insert(probe as u32, name);
            classes.into_iter().for_each(|class| by_class.entry(class_id(class)).or_default().push(name));
        }
        by_class.values_mut().for_each(|names| names.sort_unstable());
        let numbers =
            [holders.iter().copied().zip(0..).collect(), probes.iter().map(|(&a, &b)| (b, a)).collect()];
        Legend { holders, probes, by_class, numbers }
    }

    pub fn holder(&self, holder: Holder) -> u64 {
        self.holders[holder as usize]
    }

    /// Its events with today's numbers, and without what today's baseline does not watch.
    pub fn play(&self, tape: &Tape) -> Option<Vec<Event>> {
        let holder = |old: &u32| self.numbers[0].get(tape.holders.get(old)?).copied();
        let probe = |old: &u32| self.numbers[1].get(tape.probes.get(old)?).copied();
        let (mut rest, mut events) = (&tape.events[..], Vec::new());
        while !rest.is_empty() {
            let mut event: Event;
            (event, rest) = postcard::take_from_bytes(rest).ok()?;
            // The key behind an alias has a secret, and only running the class gives it again.
            if matches!(&event, Event::Enter { key, .. } if is_key_alias(key)) {
                return None;
            }
            if let Event::Initialising { holder: it, .. } | Event::Initialised { holder: it, .. } = &mut event
            {
                *it = holder(it)?;
            }
            if let Some(segment) = segment(&mut event) {
                segment.touched = segment.touched.iter().filter_map(holder).collect();
                segment.changed = segment.changed.iter().filter_map(holder).collect();
                segment
                    .coverage
                    .retain_mut(|visit| probe(&visit.mutant).map(|it| visit.mutant = it).is_some());
            }
            events.push(event);
        }
        Some(events)
    }

    pub fn write(&self, event: &mut Event, tape: &mut Tape) {
        let mut holders = Vec::new();
        if let Event::Initialising { holder, .. } | Event::Initialised { holder, .. } = event {
            holders.push(*holder);
        }
        if let Some(segment) = segment(event) {
            holders.extend(segment.touched.iter().chain(&segment.changed));
            let probes = segment.coverage.iter().filter_map(|visit| self.probes.get_key_value(&visit.mutant));
            tape.probes.extend(probes);
        }
        tape.holders.extend(holders.into_iter().map(|it| (it, self.holder(it))));
        tape.events.extend(postcard::to_stdvec(event).expect("an event is plain data"));
    }
}

fn segment(event: &mut Event) -> Option<&mut Segment> {
    match event {
        Event::Enter { before, .. }
        | Event::Leave { before, .. }
        | Event::Initialising { before, .. }
        | Event::Initialised { before, .. } => Some(before),
        _ => None,
    }
}
