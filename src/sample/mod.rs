//! Test points in floating point. They guide proofs and suggest counterexamples, and decide nothing.
//!
//! An *unknown* is a variable, or a largest subterm that is not arithmetic: a binder, an
//! application or a call. Unknowns vary independently, and a proposition among them is 0 or 1.

mod convert;
mod descend;
mod draw;
mod estimate;
mod formula;
mod inside;
mod point;
mod random;
mod region;
mod repair;
mod shrink;
mod solve;
mod tape;
#[cfg(test)]
mod tests;
pub mod world;

pub use convert::{decimal_near, simplest_near, to_float};
pub use descend::Reading;
pub use estimate::Estimate;
pub use point::{Compiled, Point, estimate, truth};
pub use random::Random;
pub use region::{Region, conjuncts};
