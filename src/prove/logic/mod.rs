//! Quantifiers, lemmas, definitions and binders: everything above quantifier-free arithmetic.

mod context;
mod steps;

pub use context::{Attempt, Context, Failure, Hint};
pub use steps::{Split, Subgoal, existence};
