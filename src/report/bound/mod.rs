//! What a bound is worth in numbers: at one point, along a sweep, and at the best value of a parameter.

mod formula;
mod plot;
mod search;
mod span;
mod table;

pub use formula::{Formula, Given};
pub use plot::plot;
pub use search::{Reading, Study};
pub use span::Span;
pub use table::{Table, at_one_point, solution};
