//! A class file's bytes,
//! with the names that messages and class loaders know it by.

use std::path::Path;
use std::sync::Arc;

use super::class::Class;
use crate::failure::Failure;

#[derive(Clone, Debug)]
pub struct ClassFile {
    /// The internal name, such as `com/acme/Outer$Inner`.
    pub name: String,
    /// The jar or class folder that holds it.
    pub origin: Arc<Path>,
    pub bytes: Vec<u8>,
}

impl ClassFile {
    /// The binary name, such as `com.acme.Outer$Inner`.
    pub fn binary_name(&self) -> String {
        self.name.replace('/', ".")
    }

    pub fn parse(&self) -> Result<Class, Failure> {
        Class::parse(&self.bytes).map_err(|error| {
            Failure::Input(format!(
                "cannot read {}.class in {}: {error}. Rebuild it or fetch it again.",
                self.name,
                self.origin.display()
            ))
        })
    }
}
