//! Bytecode as text, close to what `javap -c` prints,
//! with the names of variables where the class has them and without packages.

use super::class::{Code, Method};
use super::descriptor::{self, Kind, type_name};
use super::insn::{Constant, Insn, Member};
use super::op::Op;

impl Method {
    /// Such as `int cost(String, long[])`.
    pub fn signature(&self) -> String {
        let parameters: Vec<_> = descriptor::parameters(&self.descriptor).map(type_name).collect();
        format!(
            "{} {}({})",
            type_name(descriptor::result(&self.descriptor)),
            self.name,
            parameters.join(", ")
        )
    }
}

impl Code {
    /// `insn` as it reads in the place of instruction `index`. Jumps name the offsets of their targets.
    pub fn spell(&self, insn: &Insn, index: usize) -> String {
        let offset = |target: &usize| self.offset(*target);
        match insn {
            Insn::Jump(op, target) => format!("{} {}", mnemonic(*op), offset(target)),
            Insn::Switch(switch) => {
                let cases = switch.cases.iter().map(|(key, target)| format!("{key}: {}, ", offset(target)));
                format!("switch {}default: {}", cases.collect::<String>(), offset(&switch.default))
            }
            _ => self.spell_anywhere(insn, index),
        }
    }

    /// Like [`Code::spell`], less the targets of jumps, so that it reads the same when code moves.
    pub fn spell_anywhere(&self, insn: &Insn, index: usize) -> String {
        self.spell_with_names(insn, &|slot| self.format_local(slot, index))
    }

    /// The name of the variable in `slot` at instruction `index`, or else the slot's number.
    pub fn format_local(&self, slot: u16, index: usize) -> String {
        // A variable's scope starts after the store that first fills it.
        match self.variable(slot, index).or_else(|| self.variable(slot, index + 1)) {
            Some(variable) => variable.name.to_string(),
            None if slot >= self.max_locals => format!("scratch{}", slot - self.max_locals),
            None => format!("local{slot}"),
        }
    }

    /// Like [`Code::spell_anywhere`], with `local` giving the text for each slot.
    pub fn spell_with_names(&self, insn: &Insn, local: &dyn Fn(u16) -> String) -> String {
        let letter = |kind: Kind| ['i', 'l', 'f', 'd', 'a'][kind as usize];
        match insn {
            Insn::Simple(op) | Insn::Jump(op, _) => mnemonic(*op),
            Insn::Push(constant) => format!("push {}", literal(constant)),
            Insn::Load(kind, slot) => format!("{}load {}", letter(*kind), local(*slot)),
            Insn::Store(kind, slot) => format!("{}store {}", letter(*kind), local(*slot)),
            Insn::Increment(slot, amount) => format!("iinc {}, {amount}", local(*slot)),
            Insn::Field(op, field) => format!("{} {}", mnemonic(*op), member(field)),
            Insn::Invoke(op, callee) => format!("{} {}()", mnemonic(*op), member(callee)),
            Insn::Dynamic(site) => {
                let target = site.handles.first().map_or_else(|| site.name.to_string(), |it| member(it));
                format!("invokedynamic {target}")
            }
            Insn::Type(op, class) => format!("{} {}", mnemonic(*op), class_or_array(class)),
            Insn::NewArray(_) => format!("newarray {}", type_name(insn.result_descriptor())),
            Insn::MultiArray(array, _) => format!("multianewarray {}", type_name(array)),
            Insn::Switch(_) => "switch".into(),
            Insn::Ret(slot) => format!("ret {}", local(*slot)),
        }
    }
}

/// `if_icmplt` for `IfIcmplt`.
fn mnemonic(op: Op) -> String {
    let mut name = format!("{op:?}");
    if let Some(second_word) = name.rfind(char::is_uppercase).filter(|&at| at > 0) {
        name.insert(second_word, '_');
    }
    name.to_ascii_lowercase()
}

fn member(member: &Member) -> String {
    format!("{}.{}", class_or_array(&member.owner), member.name)
}

fn class_or_array(name: &str) -> String {
    if name.starts_with('[') { type_name(name) } else { name.rsplit('/').next().unwrap_or(name).to_owned() }
}

fn literal(constant: &Constant) -> String {
    match constant {
        Constant::Null => "null".into(),
        Constant::Int(value) => value.to_string(),
        Constant::Long(value) => format!("{value}L"),
        Constant::Float(bits) => format!("{:?}f", f32::from_bits(*bits)),
        Constant::Double(bits) => format!("{:?}", f64::from_bits(*bits)),
        Constant::String(text) => format!("{text:?}"),
        Constant::Class(name) => format!("{}.class", class_or_array(name)),
        Constant::Pooled { descriptor, .. } => format!("a {}", type_name(descriptor)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opcodes_and_types_have_the_names_that_javap_gives_them() {
        let ops = [Op::IfIcmplt, Op::Dup2X1, Op::Ifnull, Op::I2l];
        assert_eq!(ops.map(mnemonic), ["if_icmplt", "dup2_x1", "ifnull", "i2l"]);
        assert_eq!(["[[J", "Ljava/util/Map$Entry;"].map(type_name), ["long[][]", "Map$Entry"]);
    }
}
