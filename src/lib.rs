//! A checker for the derivations in learning-theory papers.

mod elaborate;
mod kernel;
mod number;
mod refute;
mod sample;
mod print;
mod prove;
mod syntax;
