//! A report as people and programs read it.

pub mod deps;
mod displays;
pub mod json;
pub mod terminal;
