//! A hash that agrees on terms which are equal by field arithmetic and unfolding, under binders too.
//! It only suggests which equations are worth proving.

use crate::kernel::{Node, Op, Sort, Term, Zone};
use crate::prove::derived::conjuncts;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

const PRIME: u64 = (1 << 61) - 1;
/// A chain of definitions can double in size at each link.
const LARGEST_UNFOLDED: u32 = 2_000;

fn times(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64
}

fn power(base: u64, exponent: i64) -> u64 {
    let (mut result, mut square, mut rest) = (1, base, exponent.rem_euclid(PRIME as i64 - 1));
    while rest > 0 {
        if rest & 1 == 1 {
            result = times(result, square);
        }
        (square, rest) = (times(square, square), rest >> 1);
    }
    result
}

fn mix(seed: u64, parts: impl IntoIterator<Item = u64>) -> u64 {
    let step = |state: u64, part: u64| {
        let scrambled = (state.rotate_left(23) ^ part).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (scrambled ^ (scrambled >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    };
    parts.into_iter().fold(step(0, seed), step) % PRIME
}

#[derive(Default)]
pub struct Fingerprints(RefCell<FxHashMap<Term, u64>>);

impl Fingerprints {
    pub fn agree(&self, a: &Term, b: &Term) -> bool {
        a == b || self.of(a) == self.of(b)
    }

    pub fn of(&self, term: &Term) -> u64 {
        if let Some(known) = self.0.borrow().get(term) {
            return *known;
        }
        let print = self.compute(term);
        self.0.borrow_mut().insert(term.clone(), print);
        print
    }

    fn compute(&self, term: &Term) -> u64 {
        if let Some(var) = term.parameter(term.fresh_id().max(Zone::Hashed.id(0))) {
            return mix(1, [self.of(&term.apply(&var.term()))]);
        }
        if let Some(body) = term.unfolded().filter(|body| body.size() <= LARGEST_UNFOLDED) {
            return self.of(&body);
        }
        let residue = |value: i64| value.rem_euclid(PRIME as i64) as u64;
        match term.node() {
            Node::Num(value) => match value.small() {
                Some((numerator, 1)) => residue(numerator),
                Some((numerator, denominator)) => times(residue(numerator), power(residue(denominator), -1)),
                None => mix(2, value.to_string().bytes().map(u64::from)),
            },
            Node::Op(op, arguments) => self.operation(term, *op, arguments),
            _ => {
                let (head, arguments) = term.spine();
                let name = match head.node() {
                    Node::Var(var) => mix(3, [u64::from(var.id)]),
                    Node::Const(definition, _) => mix(4, definition.name().bytes().map(u64::from)),
                    Node::Op(op, parts) => mix(op.code() + 8, parts.iter().map(|part| self.of(part))),
                    _ => 0,
                };
                mix(name, arguments.into_iter().map(|argument| self.of(argument)))
            }
        }
    }

    fn operation(&self, term: &Term, op: Op, arguments: &[Term]) -> u64 {
        let prints = || arguments.iter().map(|argument| self.of(argument));
        let sum = |a: u64, b: u64| (a + b) % PRIME;
        let difference = |a: &Term, b: &Term| sum(self.of(a), PRIME - self.of(b));
        let whole = |exponent: &Term| exponent.as_num().and_then(|value| value.to_i64());
        match (op, arguments) {
            (Op::Add, _) => prints().fold(0, sum),
            (Op::Mul, _) => prints().fold(1, times),
            (Op::Neg, [a]) => (PRIME - self.of(a)) % PRIME,
            (Op::Div, [a, b]) => times(self.of(a), power(self.of(b), -1)),
            (Op::Pow, [a, b]) if whole(b).is_some() => power(self.of(a), whole(b).unwrap_or_default()),
            (Op::Lt | Op::Le, [a, b]) => mix(op.code() + 8, [difference(a, b)]),
            (Op::Eq, [a, b]) if *a.sort() == Sort::Real => mix(5, [power(difference(a, b), 2)]),
            (Op::Abs, [a]) => mix(6, [power(self.of(a), 2)]),
            (Op::And, _) => conjuncts(term).iter().map(|part| self.of(part)).fold(0, sum),
            (Op::True, _) => 0,
            (Op::Or | Op::Min | Op::Max, _) => mix(op.code() + 8, [prints().fold(0, sum)]),
            _ => mix(op.code() + 8, prints()),
        }
    }
}
