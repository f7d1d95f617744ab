//! A checker for the derivations in learning-theory papers.

mod kernel;
mod number;
mod print;
mod prove;
