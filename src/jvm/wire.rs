//! The protocol's bytes.
//! Requests are what `DataInputStream` reads. Events are mostly small numbers, so they use LEB128.

mod script;

use std::io::{self, ErrorKind, Read};
use std::time::Duration;

use super::masking::{mask_event, resolve_key};
use super::protocol::{
    self, Aftermath, Ending, Entry, Event, Kind, Limit, Request, Run, Segment, SetUp, SetUpShare, Source,
    Threads, Traits, Trouble, Usage, Visit,
};

impl Request<'_> {
    pub(super) fn encode(&self, bytes: &mut Vec<u8>) {
        let out = &mut Out(bytes);
        match *self {
            Request::SetUp(set_up) => out.byte(0).set_up(set_up),
            Request::Read(names) => out.byte(1).texts(names),
            Request::Install(entries) => out.byte(2).list(entries, |out, entry| out.entry(entry)),
            Request::Learn { initialisers } => {
                out.byte(3).list(initialisers, |out, &(holder, limit)| out.int(holder).limit(limit))
            }
            Request::Open { own_loader, watch_state, versions } => {
                out.byte(4).flags(&[own_loader, watch_state]).list(versions, Out::entry)
            }
            Request::Close => out.byte(5),
            Request::Run(run) => out.byte(6).run(run),
            Request::Play { getters, plays } => out.byte(7).experiments(getters, plays),
        };
    }
}

struct Out<'a>(&'a mut Vec<u8>);

impl Out<'_> {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    fn byte(&mut self, value: u8) -> &mut Self {
        self.raw(&[value])
    }

    fn flags(&mut self, flags: &[bool]) -> &mut Self {
        flags.iter().fold(self, |out, &flag| out.byte(flag.into()))
    }

    fn int(&mut self, value: u32) -> &mut Self {
        self.raw(&value.to_be_bytes())
    }

    /// Java reads `None` as -1.
    fn optional(&mut self, value: Option<u32>) -> &mut Self {
        self.int(value.unwrap_or(u32::MAX))
    }

    fn long(&mut self, value: u64) -> &mut Self {
        self.raw(&value.to_be_bytes())
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.int(text.len() as u32).raw(text.as_bytes())
    }

    fn list<T>(
        &mut self,
        items: &[T],
        write: impl for<'o> Fn(&'o mut Self, &T) -> &'o mut Self,
    ) -> &mut Self {
        items.iter().fold(self.int(items.len() as u32), write)
    }

    fn texts(&mut self, texts: &[impl AsRef<str>]) -> &mut Self {
        self.list(texts, |out, text| out.text(text.as_ref()))
    }

    fn limit(&mut self, limit: Limit) -> &mut Self {
        // The agent adds limits up, so leave it room.
        let most = i64::MAX as u64 >> 16;
        self.long(limit.steps.min(most)).long(limit.cpu.as_nanos().min(most.into()) as u64)
    }

    fn set_up(&mut self, it: &SetUp) -> &mut Self {
        self.int(it.holders)
            .texts(&it.candidates)
            .texts(&it.own_paths)
            .texts(&it.own_classes)
            .list(&it.reflections, |out, (class, probe)| out.text(class).int(*probe))
            .text(&it.store);
        let sandbox = &it.sandbox;
        self.text(&sandbox.worker_directory)
            .text(&sandbox.temp_directory)
            .texts(&sandbox.writable_directories);
        self.text(&sandbox.mirror_root).flags(&[sandbox.uses_links]);
        let track = |out: &mut Self, it: &protocol::Tracking| {
            out.texts(&it.classes).texts(&it.roots).texts(&it.libraries).text(&it.temporary);
        };
        self.flags(&[it.tracking.is_some()]);
        it.tracking.iter().for_each(|it| track(self, it));
        self
    }

    fn entry(&mut self, it: &Entry) -> &mut Self {
        self.text(&it.name).int(it.checksum).optional(it.holder).flags(&[it.own, it.has_initialiser]);
        self.long(it.offset).int(it.length)
    }

    fn run(&mut self, it: &Run<'_>) -> &mut Self {
        self.text(it.class)
            .optional(it.framework)
            .optional(it.mutant)
            .flags(&[it.enabled, it.acts_everywhere])
            .optional(it.probes);
        self.flags(&[it.stop_at_failure, it.patient, it.keep_state, it.careful, it.fingerprints]);
        let does = |part| it.set_up == SetUpShare::Both || it.set_up == part;
        self.flags(&[does(SetUpShare::Opens), does(SetUpShare::Closes)]);
        self.list(&it.keys, |out, key| out.text(&resolve_key(key))).texts(&it.recipes);
        self.list(&it.muted, |out, key| out.text(&resolve_key(key)));
        self.list(&it.limits, |out, &(key, limit)| out.text(&resolve_key(key)).limit(limit))
    }
}

pub(super) fn read_event(from: &mut impl Read) -> io::Result<Event> {
    let input = &mut In(from);
    Ok(mask_event(match input.number()? {
        0 => Event::Ready,
        1 => Event::Classes(input.list(In::bytes)?),
        2 => Event::Fault,
        3 => Event::EnterClass { framework: input.small()?.checked_sub(1) },
        4 => Event::Enter {
            before: input.segment()?,
            key: input.text()?,
            name: input.text()?,
            recipe: input.text()?,
        },
        5 => Event::Leave {
            before: input.segment()?,
            key: input.text()?,
            kind: input.one_of(&[Kind::Test, Kind::Group, Kind::Generated, Kind::Indivisible])?,
            recipe: input.text()?,
            ending: input.ending()?,
        },
        6 => Event::Initialising { before: input.segment()?, holder: input.small()? },
        7 => Event::Initialised { before: input.segment()?, holder: input.small()? },
        8 => Event::Suspect,
        9 => Event::Unloadable(input.text()?),
        10 => Event::Done(Aftermath {
            spoilt: input.flag()?,
            has_damaged_files: input.flag()?,
            escaped_through: Some(input.text()?).filter(|class| !class.is_empty()),
            threads: input.one_of(&[Threads::None, Threads::Idle, Threads::Busy])?,
            heap: input.number()?,
            most_heap: input.number()?,
            unrestored: input.list(In::small)?,
        }),
        11 => Event::Used(Usage {
            classes: input.list(In::small)?,
            holders: input.list(In::small)?,
            initialising: input.list(In::small)?,
            reads: input.list(In::read)?,
        }),
        12 => Event::Observed(input.sight()?),
        _ => return Err(ErrorKind::InvalidData.into()),
    }))
}

struct In<'a, R>(&'a mut R);

impl<R: Read> In<'_, R> {
    fn number(&mut self) -> io::Result<u64> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let mut byte = [0];
            self.0.read_exact(&mut byte)?;
            value |= u64::from(byte[0] & 0x7F) << shift;
            if byte[0] < 0x80 {
                break;
            }
        }
        Ok(value)
    }

    fn small(&mut self) -> io::Result<u32> {
        self.number()?.try_into().map_err(|_| ErrorKind::InvalidData.into())
    }

    fn flag(&mut self) -> io::Result<bool> {
        Ok(self.number()? != 0)
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> io::Result<T> {
        choices.get(self.small()? as usize).cloned().ok_or(ErrorKind::InvalidData.into())
    }

    fn bytes(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.small()? as usize];
        self.0.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn text(&mut self) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> io::Result<T>) -> io::Result<Vec<T>> {
        (0..self.number()?).map(|_| read(self)).collect()
    }

    fn ending(&mut self) -> io::Result<Ending> {
        Ok(match (self.number()?, self.text()?) {
            (0, _) => Ending::Passed,
            (1, _) => Ending::Skipped,
            (2, message) => Ending::Failed(message),
            (_, message) => Ending::OutOfMemory(message),
        })
    }

    fn trouble(&mut self) -> io::Result<Option<Trouble>> {
        let runaway = self.one_of(&[None, Some(Trouble::Suspect), Some(Trouble::RanAway)])?;
        let refusal = self.text()?;
        Ok(if refusal.is_empty() { runaway } else { Some(Trouble::Refused(refusal)) })
    }

    fn read(&mut self) -> io::Result<protocol::Read> {
        use Source::*;
        let sources = [
            Attributes,
            ModificationTime,
            Content,
            Listing,
            Entry,
            Variable,
            VariableNames,
            Environment,
            MissingClass,
            Temporary,
            Unseen,
        ];
        let source = self.one_of(&sources)?;
        Ok(protocol::Read { source, path: self.text()?, entry: self.text()?, keeper: self.text()? })
    }

    fn coverage(&mut self) -> io::Result<Vec<Visit>> {
        let mut visits = Vec::new();
        while let Some(mutant) = self.small()?.checked_sub(1) {
            visits.push(Visit { mutant, count: self.number()?, infected: self.flag()? });
        }
        Ok(visits)
    }

    fn segment(&mut self) -> io::Result<Segment> {
        Ok(Segment {
            time: Duration::from_nanos(self.number()?),
            steps: self.number()?,
            hits: self.number()?,
            classes_loaded: self.small()?,
            traits: Traits::from_bits_truncate(self.small()?),
            trouble: self.trouble()?,
            touched: self.list(Self::small)?,
            changed: self.list(Self::small)?,
            fingerprints: self.list(Self::number)?,
            kept: self.flag()?,
            coverage: self.coverage()?,
        })
    }
}
