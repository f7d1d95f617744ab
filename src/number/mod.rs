//! Trusted arithmetic: exact rationals, and outward-rounded bounds on irrational values.

mod rational;

pub use rational::Rational;
