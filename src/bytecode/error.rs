//! Why a class could not be read or written.
//! The limits of the format have variants of their own, so that a caller can retry with fewer edits.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The bytes are no valid class file, or the edits do not fit its code.
    Invalid(String),
    /// The method with this index would pass 65,535 bytes of code, stack slots or locals.
    TooLarge { method: usize },
    /// The constant pool would pass 65,535 entries.
    PoolFull,
}

pub(super) type Result<T> = std::result::Result<T, Error>;

pub(super) fn invalid(reason: impl Into<String>) -> Error {
    Error::Invalid(reason.into())
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Invalid(reason) => f.write_str(reason),
            Error::TooLarge { .. } => f.write_str("a method would outgrow the JVM's limit of 64 KiB"),
            Error::PoolFull => f.write_str("the class's constant pool has no room left"),
        }
    }
}

impl std::error::Error for Error {}
