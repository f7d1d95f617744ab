//! A formula's items as chains of relations, each with its conditions.

mod chains;
mod phrases;

pub use chains::{Chain, chains, conditions, unread_condition};
