//! Untrusted search for proofs. Whatever it finds is a kernel theorem.

pub mod budget;
pub mod derived;
mod logic;
pub mod rewrite;
pub mod rule;
pub mod scalar;

pub use logic::{Attempt, Context, Failure, Hint, Split, Subgoal, existence};
