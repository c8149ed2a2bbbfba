//! Turns a symbolic instruction into its shortest bytes (JVMS 6.5).
//! Jumps and switches depend on the layout, so `assemble` writes those.

use super::cursor::Put;
use super::descriptor::Kind;
use super::error::{Result, invalid};
use super::insn::{Constant, Insn};
use super::op::Op;
use super::pool::PoolWriter;

const WIDE: u8 = 196;

pub(super) fn encode(insn: &Insn, pool: &mut PoolWriter, out: &mut Vec<u8>) -> Result<()> {
    match insn {
        Insn::Simple(op) => out.push(*op as u8),
        Insn::Push(constant) => push(constant, insn.result(), pool, out)?,
        Insn::Load(kind, slot @ 0..4) => out.push(26 + *kind as u8 * 4 + *slot as u8),
        Insn::Load(kind, slot) => local(21 + *kind as u8, *slot, out),
        Insn::Store(kind, slot @ 0..4) => out.push(59 + *kind as u8 * 4 + *slot as u8),
        Insn::Store(kind, slot) => local(54 + *kind as u8, *slot, out),
        Insn::Ret(slot) => local(169, *slot, out),
        Insn::Increment(slot @ 0..256, amount @ -128..128) => out.extend([132, *slot as u8, *amount as u8]),
        Insn::Increment(slot, amount) => {
            out.push(WIDE);
            with_u16(132, *slot, out);
            out.put_u16(*amount as u16);
        }
        Insn::Field(op, member) | Insn::Invoke(op, member) => {
            with_u16(*op as u8, pool.member(member)?, out);
            if *op == Op::Invokeinterface {
                out.extend([insn.stack_effect().0 as u8, 0]);
            }
        }
        Insn::Dynamic(site) => {
            with_u16(186, site.index, out);
            out.put_u16(0);
        }
        Insn::Type(op, name) => with_u16(*op as u8, pool.class(name)?, out),
        Insn::NewArray(element) => out.extend([188, *element]),
        Insn::MultiArray(array, lengths) => {
            with_u16(197, pool.class(array)?, out);
            out.push(*lengths);
        }
        Insn::Jump(..) | Insn::Switch(_) => return Err(invalid("a jump cannot be encoded without a layout")),
    }
    Ok(())
}

fn push(constant: &Constant, kind: Option<Kind>, pool: &mut PoolWriter, out: &mut Vec<u8>) -> Result<()> {
    match *constant {
        Constant::Null => out.push(1),
        Constant::Int(value @ -1..=5) => out.push((value + 3) as u8),
        Constant::Int(value @ -128..128) => out.extend([16, value as u8]),
        Constant::Int(value @ -32768..32768) => with_u16(17, value as u16, out),
        Constant::Long(value @ 0..=1) => out.push(9 + value as u8),
        Constant::Float(0) => out.push(11),
        Constant::Double(0) => out.push(14),
        _ => match pool.constant(constant)? {
            index if kind.map(Kind::slots) == Some(2) => with_u16(20, index, out),
            // A new constant's index depends on other methods' edits, and this method's size must not.
            index @ 0..256 if !pool.is_appended(index) => out.extend([18, index as u8]),
            index => with_u16(19, index, out),
        },
    }
    Ok(())
}

fn local(opcode: u8, slot: u16, out: &mut Vec<u8>) {
    if let Ok(slot) = u8::try_from(slot) {
        out.extend([opcode, slot]);
    } else {
        out.push(WIDE);
        with_u16(opcode, slot, out);
    }
}

fn with_u16(opcode: u8, operand: u16, out: &mut Vec<u8>) {
    out.push(opcode);
    out.put_u16(operand);
}
