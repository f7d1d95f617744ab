//! Names, sorts, imports and sections: from the syntax tree to written kernel terms.
//!
//! This is trusted to read a claim. The kernel has no `nat` and no function domains, so a declared sort becomes a
//! hypothesis about its variable, and a guard on each call whose argument is not known to fit.

mod ambient;
mod binders;
mod calls;
mod declarations;
mod files;
mod fitting;
mod loader;
mod model;
mod module;
mod predefined;
mod scope;
mod specialisation;
pub mod standard;
mod steps;
mod terms;
mod types;

pub use ambient::{Ambient, Variables};
pub use files::{files_in, identity};
pub use loader::{Kept, Loader, Program};
pub use model::*;
pub use module::Names;
pub use scope::{Scope, Stack};
pub use types::{Substitution, Type, Value};
