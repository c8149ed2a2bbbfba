//! Knows a mutant again after edits. Its id cannot: that counts instructions, so a new line above hands it on
//! to another mutant. This goes by the mutated statement and its two neighbours, and gives up when in doubt.

use serde::{Deserialize, Serialize};

/// Written as `change-before-after`, and then `-2/3` for the second of three with the same change.
/// It tells apart the mutants of one operator in one method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Fingerprint {
    /// A hash of the statement, and of what becomes of it.
    pub change: u32,
    pub before: u32,
    pub after: u32,
    /// Counted from 1.
    pub rank: usize,
    pub twins: usize,
}

/// A fingerprint that does not depend on the names or slots of variables, nor on debug data. A parameter counts by its
/// position, and a local variable by the statement that first assigns it. Written as its fingerprint, and then
/// `@` and two hashes if another variable of the method is first assigned in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Structure {
    pub fingerprint: Fingerprint,
    /// A hash of the position of each of the statement's variables among those that are assigned alike.
    pub ordinals: u16,
    /// A hash of how many such others each has. `ordinals` can be compared only while this is equal.
    pub sibling_counts: u16,
}

/// Both fingerprints of a mutant. One survives renaming a variable, and the other changing its initialiser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub fingerprint: Fingerprint,
    /// `None` in the files of version 0.1.0.
    pub structure: Option<Structure>,
}

/// The evidence that a current mutant is a saved one. The greater is the stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Similarity {
    /// Whether its neighbours and its twins leave no doubt.
    pub is_certain: bool,
    same_neighbour_count: u8,
    basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    /// The same structure, among more or fewer variables that are assigned alike.
    AmbiguousStructure,
    Names,
    Structure,
}

impl Identity {
    /// `None` if `current` cannot be the mutant that had this identity.
    pub fn compare(&self, current: &Identity) -> Option<Similarity> {
        let by_structure = self.structure.zip(current.structure).and_then(|(saved, it)| saved.compare(&it));
        by_structure.max(self.fingerprint.compare(&current.fingerprint))
    }
}

impl Structure {
    fn compare(&self, current: &Structure) -> Option<Similarity> {
        let similarity = self.fingerprint.compare(&current.fingerprint)?;
        let has_same_ordinals = self.ordinals == current.ordinals;
        if self.sibling_counts == current.sibling_counts {
            return has_same_ordinals.then_some(Similarity { basis: Basis::Structure, ..similarity });
        }
        (has_same_ordinals || similarity.same_neighbour_count == 2)
            .then_some(Similarity { basis: Basis::AmbiguousStructure, ..similarity })
    }
}

impl Fingerprint {
    pub fn compare(&self, current: &Fingerprint) -> Option<Similarity> {
        let same_neighbour_count =
            u8::from(self.before == current.before) + u8::from(self.after == current.after);
        let is_possible =
            if self.twins == current.twins { self.rank == current.rank } else { same_neighbour_count == 2 };
        let similarity =
            Similarity { is_certain: self.fits(current), same_neighbour_count, basis: Basis::Names };
        (self.change == current.change && is_possible).then_some(similarity)
    }

    /// Whether a mutant of today is beyond doubt the one that had this fingerprint.
    fn fits(&self, today: &Fingerprint) -> bool {
        let (before, after) = (today.before == self.before, today.after == self.after);
        today.change == self.change
            && match (self.twins, today.twins) {
                (1, 1) => before || after,
                (1, _) => before && after,
                // A twin that came or went may have taken its rank.
                (then, now) => then == now && today.rank == self.rank && before && after,
            }
    }
}

impl From<Fingerprint> for String {
    fn from(Fingerprint { change, before, after, rank, twins }: Fingerprint) -> String {
        let rank = if twins > 1 { format!("-{rank}/{twins}") } else { String::new() };
        format!("{change:08x}-{before:08x}-{after:08x}{rank}")
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Fingerprint, Self::Error> {
        let parse = || {
            let mut parts = text.trim().splitn(4, '-');
            let mut hash = || u32::from_str_radix(parts.next()?, 16).ok();
            let (change, before, after) = (hash()?, hash()?, hash()?);
            let (rank, twins) = parts.next().unwrap_or("1/1").split_once('/')?;
            Some(Fingerprint { change, before, after, rank: rank.parse().ok()?, twins: twins.parse().ok()? })
        };
        parse().ok_or("this is no fingerprint. Delete the entry, and have 'jarwin ignore' write it again")
    }
}

impl From<Structure> for String {
    fn from(Structure { fingerprint, ordinals, sibling_counts }: Structure) -> String {
        match (ordinals, sibling_counts) {
            (0, 0) => fingerprint.into(),
            _ => format!("{}@{ordinals:04x}{sibling_counts:04x}", String::from(fingerprint)),
        }
    }
}

impl TryFrom<String> for Structure {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Structure, Self::Error> {
        let (fingerprint, hashes) = text.trim().split_once('@').unwrap_or((&text, "0"));
        let hashes = u32::from_str_radix(hashes, 16).map_err(|_| "the part after '@' is not hexadecimal")?;
        let fingerprint = fingerprint.to_owned().try_into()?;
        Ok(Structure { fingerprint, ordinals: (hashes >> 16) as u16, sibling_counts: hashes as u16 })
    }
}
