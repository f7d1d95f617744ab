//! A fault in one search costs one verdict, and not the rest of the report.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::outcome::Finding;

/// Runs an untrusted search. Whatever state a panic leaves in it, only the kernel can make its results.
pub fn contained<T>(search: impl FnOnce() -> T) -> Result<T, Box<Finding>> {
    catch_unwind(AssertUnwindSafe(search))
        .map_err(|_| Finding::unknown("a fault in leq stopped the search; please report it").into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Verdict;

    #[test]
    fn a_panic_is_unknown() {
        assert_eq!(contained::<()>(|| panic!("on purpose")).unwrap_err().verdict, Verdict::Unknown);
    }
}
