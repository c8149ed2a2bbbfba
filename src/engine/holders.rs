//! Sets of holders: the places where state outlives a test.
//! A holder is a class with static fields, or one of four kinds of state outside the project.

use fixedbitset::FixedBitSet;

use crate::jvm::protocol::{Holder, Traits};

/// The agent has the same numbers, in `JdkState.java` and `Statics.java`.
pub const PROPERTIES: Holder = 0;
/// The default locale and time zone, the standard streams and the like. Any code may read them.
pub const JDK_SETTINGS: Holder = 1;
/// Files that one test leaves and another reads.
pub const FILES: Holder = 2;
/// What libraries keep out of the agent's sight. Only a fresh JVM resets it.
pub const LIBRARIES: Holder = 3;
pub const FIRST_CLASS: Holder = 4;

#[derive(Clone, Debug, Default)]
pub struct Holders(FixedBitSet);

impl Holders {
    /// The state outside the project that code with these traits can read.
    pub fn read_through(traits: Traits) -> Holders {
        let read = [
            (JDK_SETTINGS, true),
            (PROPERTIES, traits.intersects(Traits::READS_PROPERTIES | Traits::OUTSIDE)),
            (FILES, traits.contains(Traits::READS_LEFTOVERS)),
            (LIBRARIES, traits.intersects(Traits::OUTSIDE | Traits::READS_UNTRACKED)),
        ];
        read.into_iter().filter_map(|(holder, is_read)| is_read.then_some(holder)).collect()
    }

    pub fn insert(&mut self, holder: Holder) {
        self.0.grow_and_insert(holder as usize);
    }

    pub fn contains(&self, holder: Holder) -> bool {
        self.0.contains(holder as usize)
    }

    /// Returns whether any was new.
    pub fn add(&mut self, others: &Holders) -> bool {
        let grows = !others.0.is_subset(&self.0);
        self.0.union_with(&others.0);
        grows
    }

    pub fn meets(&self, others: &Holders) -> bool {
        !self.0.is_disjoint(&others.0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    pub fn iter(&self) -> impl Iterator<Item = Holder> {
        self.0.ones().map(|holder| holder as Holder)
    }
}

impl Extend<Holder> for Holders {
    fn extend<I: IntoIterator<Item = Holder>>(&mut self, holders: I) {
        holders.into_iter().for_each(|holder| self.insert(holder));
    }
}

impl FromIterator<Holder> for Holders {
    fn from_iter<I: IntoIterator<Item = Holder>>(holders: I) -> Holders {
        let mut set = Holders::default();
        set.extend(holders);
        set
    }
}
