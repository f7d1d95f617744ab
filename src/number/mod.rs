//! Trusted arithmetic: exact rationals, and outward-rounded bounds on irrational values.
//!
//! An [`Enclosure`] pins one value down to any precision. A [`Range`] bounds a varying quantity
//! quickly, with ends that may be strict or infinite.

mod dyadic;
mod enclosure;
mod range;
mod rational;
#[cfg(test)]
mod tests;
pub mod work;

pub use enclosure::Enclosure;
pub use range::{End, Range};
pub use rational::Rational;

/// The direction in which a bound is rounded.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Round {
    Down,
    Up,
}

impl Round {
    /// The opposite direction, if `flip` holds.
    fn flipped_if(self, flip: bool) -> Self {
        match (self, flip) {
            (Self::Down, true) | (Self::Up, false) => Self::Up,
            (Self::Up, true) | (Self::Down, false) => Self::Down,
        }
    }
}
