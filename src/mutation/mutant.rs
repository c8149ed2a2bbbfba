//! One mutant: its place, its description and its patch.
//! It holds no bytes; classes are made from the patch when they are needed.

use super::fingerprint::Identity;
use super::id::MutantId;
use super::operator::Operator;
use super::patch::Patch;
use crate::bytecode::{ClassFile, Name, Splicer};
use crate::failure::Failure;
use crate::project::Layout;

#[derive(Clone, Debug)]
pub struct Mutant {
    pub id: MutantId,
    /// `None` for bare jars and folders.
    pub module: Option<Name>,
    /// The internal name, as in [`ClassFile::name`].
    pub class: Name,
    pub method: Name,
    pub descriptor: Name,
    /// A file name without folders. Like the line, it is missing without debug data.
    pub source_file: Option<Name>,
    pub line: Option<u16>,
    /// The site's index among the method's instructions.
    pub index: usize,
    /// The site's bytecode offset.
    pub offset: u16,
    pub operator: &'static Operator,
    /// The names and aliases of all chosen operators that make it, those of `operator` first.
    pub codes: Vec<&'static str>,
    pub description: String,
    pub patch: Patch,
    /// Why it cannot differ from the original, if that is known.
    pub equivalent: Option<String>,
    /// For a higher-order mutant, the first-order ones that it is made of. Else empty.
    pub parts: Vec<MutantId>,
    /// Once it has been taken. A mutant of a higher order, or outside all methods, has none.
    pub identity: Option<Identity>,
}

impl Mutant {
    /// The class's binary name, such as `com.acme.Outer$Inner`.
    pub fn binary_name(&self) -> String {
        self.class.replace('/', ".")
    }

    /// Makes it a module's. Several modules may have the same class, so among siblings that changes its id.
    pub fn assign_to(&mut self, layout: &Layout) {
        let Some(name) = layout.name.as_deref() else { return };
        self.module = Some(name.into());
        if layout.has_siblings {
            self.id = self.id.within(name);
        }
    }

    /// The bytes of `file` with this mutant in them, unguarded.
    pub fn mutated_class(&self, file: &ClassFile) -> Result<Vec<u8>, Failure> {
        let class = file.parse()?;
        let mut splicer = Splicer::new(&class);
        self.patch.apply(&mut splicer);
        splicer.finish().map_err(|error| {
            Failure::Input(format!("mutant {} does not fit into {}: {error}", self.id, file.binary_name()))
        })
    }
}
