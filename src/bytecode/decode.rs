//! Turns a method's code bytes into symbolic instructions (JVMS 6.5).
//! The short, long and wide encodings of one instruction all give the same `Insn`.

use std::sync::Arc;

use super::cursor::Cursor;
use super::descriptor::Kind;
use super::error::{Result, invalid};
use super::insn::{CallSite, Constant, Insn, Member, Switch};
use super::op::Op;
use super::pool::Pool;

pub(super) struct Bootstrap {
    pub method: Arc<Member>,
    pub handles: Arc<[Arc<Member>]>,
}

/// The offset of each instruction, and last the length of the code.
#[derive(Debug)]
pub(super) struct Offsets(pub Vec<u16>);

impl Offsets {
    /// The index of the instruction that starts at `offset`.
    pub fn index(&self, offset: usize) -> Result<usize> {
        let index = self.next_index(offset);
        let exact = index + 1 < self.0.len() && usize::from(self.0[index]) == offset;
        exact.then_some(index).ok_or_else(|| invalid(format!("no instruction starts at offset {offset}")))
    }

    /// The first index at or after `offset`, for range ends and for debug tables, which may be sloppy.
    pub fn next_index(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| usize::from(start) < offset).min(self.0.len() - 1)
    }
}

pub(super) fn decode(code: &[u8], pool: &Pool, bootstraps: &[Bootstrap]) -> Result<(Vec<Insn>, Offsets)> {
    if !(1..=usize::from(u16::MAX)).contains(&code.len()) {
        return Err(invalid("a method's code is empty or longer than 64 KiB"));
    }
    let mut decoder = Decoder { cursor: Cursor::at(code, 0), start: 0, pool, bootstraps };
    let (mut insns, mut offsets) = (Vec::with_capacity(code.len() / 2), Vec::with_capacity(code.len() / 2));
    while decoder.cursor.position < code.len() {
        decoder.start = decoder.cursor.position;
        offsets.push(decoder.start as u16);
        insns.push(decoder.instruction()?);
    }
    offsets.push(code.len() as u16);
    let offsets = Offsets(offsets);
    // Until here, targets are offsets.
    for insn in &mut insns {
        match insn {
            Insn::Jump(_, target) => *target = offsets.index(*target)?,
            Insn::Switch(switch) => {
                let Switch { cases, default } = Arc::make_mut(switch);
                for target in cases.iter_mut().map(|case| &mut case.1).chain([default]) {
                    *target = offsets.index(*target)?;
                }
            }
            _ => {}
        }
    }
    Ok((insns, offsets))
}

struct Decoder<'a> {
    cursor: Cursor<'a>,
    start: usize,
    pool: &'a Pool,
    bootstraps: &'a [Bootstrap],
}

impl Decoder<'_> {
    fn instruction(&mut self) -> Result<Insn> {
        let pool = self.pool;
        let byte = self.cursor.u8()?;
        let op = || Op::from_byte(byte).ok_or_else(|| invalid(format!("unknown opcode {byte}")));
        let kind = |number: u8| Kind::ALL[usize::from(number)];
        Ok(match byte {
            1 => Insn::Push(Constant::Null),
            2..=8 => Insn::int(i32::from(byte) - 3),
            9..=10 => Insn::Push(Constant::Long((byte - 9).into())),
            11..=13 => Insn::Push(Constant::Float(f32::from(byte - 11).to_bits())),
            14..=15 => Insn::Push(Constant::Double(f64::from(byte - 14).to_bits())),
            16 => Insn::int((self.cursor.u8()? as i8).into()),
            17 => Insn::int((self.cursor.u16()? as i16).into()),
            18 => Insn::Push(pool.constant(self.cursor.u8()?.into())?),
            19..=20 => Insn::Push(pool.constant(self.cursor.u16()?)?),
            21..=25 | 54..=58 | 132 | 169 => self.local(byte, false)?,
            26..=45 => Insn::Load(kind((byte - 26) / 4), ((byte - 26) % 4).into()),
            59..=78 => Insn::Store(kind((byte - 59) / 4), ((byte - 59) % 4).into()),
            153..=168 | 198..=199 => {
                let distance = self.cursor.u16()? as i16;
                Insn::Jump(op()?, self.start.wrapping_add_signed(distance.into()))
            }
            170..=171 => Insn::Switch(self.switch(byte == 170)?.into()),
            178..=181 => Insn::Field(op()?, pool.field(self.cursor.u16()?)?),
            182..=184 => Insn::Invoke(op()?, pool.method(self.cursor.u16()?)?),
            185 => Insn::Invoke(op()?, pool.method(self.padded_index()?)?),
            186 => Insn::Dynamic(self.call_site()?.into()),
            187 | 189 | 192 | 193 => Insn::Type(op()?, pool.class(self.cursor.u16()?)?),
            188 => Insn::NewArray(self.cursor.u8()?),
            196 => self.cursor.u8().and_then(|widened| self.local(widened, true))?,
            197 => Insn::MultiArray(pool.class(self.cursor.u16()?)?, self.cursor.u8()?),
            200 => Insn::Jump(Op::Goto, self.far_target()?),
            201 => Insn::Jump(Op::Jsr, self.far_target()?),
            _ => Insn::Simple(op()?),
        })
    }

    fn local(&mut self, byte: u8, wide: bool) -> Result<Insn> {
        let slot = if wide { self.cursor.u16()? } else { self.cursor.u8()?.into() };
        Ok(match byte {
            21..=25 => Insn::Load(Kind::ALL[usize::from(byte - 21)], slot),
            54..=58 => Insn::Store(Kind::ALL[usize::from(byte - 54)], slot),
            132 if wide => Insn::Increment(slot, self.cursor.u16()? as i16),
            132 => Insn::Increment(slot, (self.cursor.u8()? as i8).into()),
            169 => Insn::Ret(slot),
            _ => return Err(invalid(format!("opcode {byte} has no wide form"))),
        })
    }

    /// A pool index followed by two bytes that tell nothing new.
    fn padded_index(&mut self) -> Result<u16> {
        Ok((self.cursor.u32()? >> 16) as u16)
    }

    fn far_target(&mut self) -> Result<usize> {
        Ok(self.start.wrapping_add_signed(self.cursor.u32()? as i32 as isize))
    }

    fn call_site(&mut self) -> Result<CallSite> {
        let index = self.padded_index()?;
        let (number, name, descriptor) = self.pool.call_site(index)?;
        let Bootstrap { method, handles } =
            self.bootstraps.get(number).ok_or_else(|| invalid("a bootstrap method is missing"))?;
        Ok(CallSite { name, descriptor, bootstrap: method.clone(), handles: handles.clone(), index })
    }

    fn switch(&mut self, is_table: bool) -> Result<Switch> {
        self.cursor.position = self.cursor.position.next_multiple_of(4);
        let default = self.far_target()?;
        let cases: Result<_> = if is_table {
            let (low, high) = (self.cursor.u32()? as i32, self.cursor.u32()? as i32);
            (low..=high).map(|key| Ok((key, self.far_target()?))).collect()
        } else {
            (0..self.cursor.u32()?).map(|_| Ok((self.cursor.u32()? as i32, self.far_target()?))).collect()
        };
        Ok(Switch { cases: cases?, default })
    }
}
