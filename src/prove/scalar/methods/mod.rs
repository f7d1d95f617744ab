//! The methods. Each looks at a goal and offers moves; to add one, write its file and list it here.

mod bisect;
mod calculus;
pub mod cases;
mod contrapose;
mod eliminate;
mod logarithms;
mod mean_value;
mod polynomial;
mod products;
mod roots;
mod shapes;
mod shares;
mod tangents;

use super::search::{Fuel, Goal, Move};
use crate::kernel::Poly;
use crate::number::Rational;

/// Which goals a method sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Only goals whose denominators and positive common factors have been cleared.
    Cleared,
    /// Goals as they arise too, since clearing can hide their shape.
    Any,
}

pub struct Method {
    pub name: &'static str,
    pub moves: fn(&Goal) -> Vec<Move>,
    pub stage: Stage,
    /// With less fuel than this, its moves are not even listed.
    pub least_fuel: Fuel,
}

const fn method(name: &'static str, moves: fn(&Goal) -> Vec<Move>, stage: Stage, least_fuel: Fuel) -> Method {
    Method { name, moves, stage, least_fuel }
}

pub const METHODS: &[Method] = &[
    method("factoring", polynomial::factor, Stage::Cleared, 1),
    method("eliminating a variable", eliminate::moves, Stage::Cleared, 1),
    method("taking logarithms", logarithms::take, Stage::Any, 1),
    method("exponentiating", logarithms::exponentiate, Stage::Cleared, 1),
    method("removing a root", roots::moves, Stage::Any, 1),
    method("completing a square", polynomial::complete_square, Stage::Cleared, 1),
    method("cases on pieces", cases::on_pieces, Stage::Cleared, 1),
    method("tangents", tangents::moves, Stage::Any, 1),
    method("matching shapes", shapes::moves, Stage::Cleared, 1),
    method("calculus", calculus::moves, Stage::Any, 2),
    method("products of facts", products::moves, Stage::Cleared, 2),
    method("sharing out", shares::moves, Stage::Any, 2),
    method("bisection", bisect::moves, Stage::Any, 2),
    method("cases on values", cases::on_values, Stage::Cleared, 2),
    method("contraposition", contrapose::moves, Stage::Cleared, 3),
];

/// The number `r` with `a = r*b`, if there is one.
pub fn ratio(a: &Poly, b: &Poly) -> Option<Rational> {
    let factor = &a.terms().first()?.1 / &b.terms().first()?.1;
    (a.len() == b.len() && *a == b.scaled(&factor)).then_some(factor)
}
