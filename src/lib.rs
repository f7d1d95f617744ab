//! A checker for the derivations in learning-theory papers.

mod number;
mod kernel;
