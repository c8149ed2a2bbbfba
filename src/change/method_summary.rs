//! Summarizes the bytecode of one method:
//! the methods, fields and classes of the project that it uses, and its effects on state outside the project.

use std::sync::Arc;

use super::facts::Project;
use super::shared_state::is_immutable_type;
use crate::bytecode::{Access, Class, Code, Constant, Insn, Member, Method, Name, Op, descriptor};
use crate::mutation::Values;
use crate::project::Effects;

/// Methods of `java.lang.reflect` and `java.lang.invoke` that run code.
pub const REFLECTIVE_CALLS: [&str; 3] = ["invoke", "invokeExact", "newInstance"];
pub const FIELD_LOOKUPS: [&str; 4] = ["getDeclaredField", "getDeclaredFields", "getField", "getFields"];
/// Methods of `java.util` that neither modify their receiver nor expose its elements.
const QUERY_METHODS: [&str; 7] =
    ["size", "isEmpty", "contains", "containsKey", "containsValue", "indexOf", "lastIndexOf"];

pub struct MethodSummary {
    pub name: Name,
    pub descriptor: Name,
    pub access: Access,
    pub calls: Vec<Arc<Member>>,
    pub fields: Vec<FieldAccess>,
    /// The classes that it instantiates, casts to or loads as constants.
    pub types: Vec<Name>,
    /// The distinct effects of its calls into the JDK and libraries.
    pub call_effects: Vec<Effects>,
    /// It loads classes by name.
    pub finds_classes: bool,
    /// It may call any method of a class that it has, through reflection or a library.
    pub calls_any: bool,
    /// It looks fields up by reflection.
    pub accesses_any_field: bool,
}

pub struct FieldAccess {
    pub field: Arc<Member>,
    pub is_static: bool,
    pub is_assignment: bool,
    /// It is an assignment, or it loads a static field whose object it may then modify.
    pub may_write: bool,
}

impl MethodSummary {
    pub fn new(class: &Class, method: &Method, project: &Project<'_>) -> MethodSummary {
        let mut summary = MethodSummary {
            name: method.name.clone(),
            descriptor: method.descriptor.clone(),
            access: method.access,
            calls: Vec::new(),
            fields: Vec::new(),
            types: Vec::new(),
            call_effects: Vec::new(),
            finds_classes: false,
            calls_any: false,
            accesses_any_field: false,
        };
        let Some(code) = &method.code else { return summary };
        let values = Values::new(code);
        for (index, insn) in code.insns.iter().enumerate() {
            if let Insn::Type(_, name) | Insn::Push(Constant::Class(name)) = insn {
                summary.types.extend(project.0.contains(&**name).then(|| name.clone()));
            }
            for member in class.members_named_by(insn) {
                match insn {
                    _ if !project.0.contains(&*member.owner) => {
                        summary.add_external_use(insn, &member, project)
                    }
                    Insn::Field(op, _) => {
                        let is_assignment = matches!(op, Op::Putstatic | Op::Putfield);
                        let may_write = is_assignment
                            || *op == Op::Getstatic && !is_only_queried(code, &values, index, &member);
                        let is_static = matches!(op, Op::Getstatic | Op::Putstatic);
                        summary.fields.push(FieldAccess {
                            field: member,
                            is_static,
                            is_assignment,
                            may_write,
                        });
                    }
                    _ => summary.calls.push(member),
                }
            }
        }
        summary
    }

    pub fn get_effects(&self) -> Effects {
        self.call_effects.iter().copied().collect()
    }

    fn add_external_use(&mut self, insn: &Insn, member: &Member, project: &Project<'_>) {
        let mut effects = Effects::of_member(&member.owner, &member.name);
        // A static method without a result can only be called for its side effect.
        let is_command = insn.op() == Some(Op::Putstatic)
            || insn.op() == Some(Op::Invokestatic) && descriptor::result(&member.descriptor) == "V";
        if is_command && effects.contains(Effects::UNCLASSIFIED) {
            effects |= Effects::CONFIGURES;
        }
        if !self.call_effects.contains(&effects) {
            self.call_effects.push(effects);
        }
        self.accesses_any_field |=
            FIELD_LOOKUPS.contains(&&*member.name) && member.owner.starts_with("java/lang/");
        self.finds_classes |= project.seeks(member);
        self.calls_any |= REFLECTIVE_CALLS.contains(&&*member.name) && member.owner.starts_with("java/lang/")
            || project.is_active_library(&member.owner);
    }
}

/// Whether the object that the instruction at `load_index` loads from `field` is neither modified nor passed on.
fn is_only_queried(code: &Code, values: &Values<'_>, load_index: usize, field: &Member) -> bool {
    if is_immutable_type(&field.descriptor) {
        return true;
    }
    let has_immutable_elements = field.descriptor.strip_prefix('[').is_some_and(is_immutable_type);
    let is_query = |index: usize| match &code.insns[index] {
        Insn::Simple(op) => {
            *op == Op::Arraylength
                || has_immutable_elements && (Op::Iaload as u8..=Op::Saload as u8).contains(&(*op as u8))
        }
        Insn::Invoke(op, method) if *op != Op::Invokestatic && method.owner.starts_with("java/util/") => {
            let returns_immutable = matches!(code.insns.get(index + 1), Some(Insn::Type(Op::Checkcast, name)) if is_immutable_type(&format!("L{name};")));
            QUERY_METHODS.contains(&&*method.name)
                || &*method.name == "get"
                    && returns_immutable
                    && !method.owner.starts_with("java/util/function/")
        }
        _ => false,
    };
    values.consumers(load_index).is_some_and(|uses| uses.iter().all(|it| it.nth == 0 && is_query(it.index)))
}
