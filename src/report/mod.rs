//! A report as people and programs read it.

pub mod bound;
pub mod deps;
mod displays;
pub mod html;
pub mod json;
pub mod latex;
pub mod terminal;
