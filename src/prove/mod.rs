//! Untrusted search for proofs. Whatever it finds is a kernel theorem.

pub mod budget;
pub mod rule;
pub mod scalar;
