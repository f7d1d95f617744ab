//! Where a definition or a statement comes from. Namesakes are told apart by this, so it loses nothing.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::Name;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    /// A file of the library that is in this binary. Only its lemmas are used without their proofs.
    Embedded(&'static str),
    /// A file of a copy of the library that differs from that, here or in an earlier file.
    Draft(&'static str),
    /// Any other file, by its canonical path.
    File(Arc<Path>),
    /// A text that is in no file, such as an argument of a command.
    Text(Name),
}

impl Origin {
    pub fn is_embedded(&self) -> bool {
        matches!(self, Origin::Embedded(_))
    }

    /// The name of the library's file, as in `import std.NAME`.
    pub fn library_file(&self) -> Option<&'static str> {
        match self {
            Origin::Embedded(name) | Origin::Draft(name) => Some(name),
            Origin::File(_) | Origin::Text(_) => None,
        }
    }
}

impl From<&str> for Origin {
    fn from(name: &str) -> Origin {
        Origin::Text(name.into())
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Origin::Embedded(name) | Origin::Draft(name) => write!(out, "std.{name}"),
            Origin::File(path) => path.display().fmt(out),
            Origin::Text(name) => name.fmt(out),
        }
    }
}
