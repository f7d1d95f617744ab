//! A meter of the terms and numbers that this thread has made. A budget reads it, so that no search works for free.
//!
//! It has no say in any value. A tick is roughly a nanosecond.

use std::cell::Cell;

/// Making one node of a term, or one monomial.
pub const NODE: u64 = 100;

thread_local! {
    static TICKS: Cell<u64> = const { Cell::new(0) };
}

#[inline]
pub fn charge(ticks: u64) {
    TICKS.set(TICKS.get().wrapping_add(ticks));
}

/// Charges for multiplying or dividing numbers of these lengths in bits.
pub(super) fn charge_product(first: u64, second: u64) {
    charge(NODE + (first / 64 + 1) * (second / 64 + 1));
}

pub fn ticks() -> u64 {
    TICKS.get()
}

/// Runs work whose result is kept for others. It is charged to nobody, or a verdict would depend on who asked first.
pub fn shared<T>(work: impl FnOnce() -> T) -> T {
    let before = ticks();
    let result = work();
    TICKS.set(before);
    result
}
