//! Everything that a verdict trusts, beside `number`.
//!
//! | module | what it vouches for |
//! |---|---|
//! | `sort`, `op`, `term`, `build`, `substitute`, `definition` | terms are well sorted, and substitution captures nothing |
//! | `meaning` | when a written term is defined |
//! | `theorem`, `logic` | natural deduction, equality and definitions |
//! | `claim` | a theorem answers the statement as written |

mod build;
mod claim;
mod definition;
mod logic;
mod meaning;
mod op;
mod sort;
mod substitute;
mod term;
mod theorem;

pub use claim::Claim;
pub use definition::Definition;
pub use meaning::{defined, meaning, plain};
pub use op::Op;
pub use sort::{Name, Sort, SortVar};
pub use term::{Node, Term, Var};
pub use theorem::{Refusal, Source, Standing, Theorem};
