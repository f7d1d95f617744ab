//! A report as people and programs read it.

pub mod deps;
pub mod json;
pub mod terminal;
