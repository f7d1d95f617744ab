//! Isolates a root and raises both sides to its degree.

use crate::kernel::{Atom, Inequality, Op, Poly, Term};
use crate::number::Rational;
use crate::prove::derived::suppose;
use crate::prove::scalar::search::{Goal, Move};
use crate::prove::scalar::state::State;

const MAX_DEGREE: i64 = 12;

/// The least power that makes the exponents of the chosen atoms whole.
fn degree(poly: &Poly, chosen: impl Fn(&Atom) -> bool) -> Rational {
    let factors = poly.terms().iter().flat_map(|(monomial, _)| monomial.factors());
    factors.filter(|(atom, _)| chosen(atom)).fold(Rational::ONE, |unit, (_, exponent)| unit.gcd(exponent)).recip()
}

fn roots(poly: &Poly) -> Vec<Atom> {
    poly.atoms().into_iter().filter(|atom| !atom.is_exp() && !degree(poly, |other| other == atom).is_one()).collect()
}

pub fn moves(goal: &Goal) -> Vec<Move> {
    let (state, poly) = (&goal.state, &goal.poly);
    let found = roots(poly);
    if found.is_empty() {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    for root in found.iter().take(5) {
        let part = poly.filter(|monomial, _| !monomial.exponent(root).is_integer());
        let rest = poly.minus(&part);
        let power = degree(poly, |atom| atom == root);
        match (state.guess_sign(&part), state.guess_sign(&rest)) {
            (Some(1), _) => candidates.push((rest.negated(), part, power)),
            (_, Some(1)) => candidates.push((part.negated(), rest, power)),
            _ => {}
        }
    }
    let written = goal.written.iter().map(|(low, high)| (state.poly(low), state.poly(high)));
    candidates
        .extend(written.chain([poly.sides()]).map(|(low, high)| (low, high, degree(poly, |atom| !atom.is_exp()))));
    let mut gaps = Vec::new();
    let by_power = |(low, high, power): (Poly, Poly, Rational)| {
        let longest = low.len().max(high.len()) as i64;
        let power = power.to_i64().filter(|&n| {
            !low.is_zero() && !high.is_zero() && n <= MAX_DEGREE && longest.saturating_pow(n as u32) <= 700
        })?;
        let raised = |side: &Poly| state.poly(&side.term().binary(Op::Pow, &Term::num(power)));
        let gap = Some(raised(&high).minus(&raised(&low))).filter(|gap| !gaps.contains(gap))?;
        gaps.push(gap.clone());
        let inner =
            |atoms: &[Atom]| atoms.iter().filter(|atom| !atom.is_opaque()).map(|atom| atom.term().size()).sum::<u32>();
        let left = roots(&gap);
        let cost = if inner(&left) < inner(&found) || left.is_empty() {
            1
        } else {
            2 + 2 * u32::from(left.len() >= found.len())
        };
        let (literal, strict) = (poly.literal(goal.strict), goal.strict);
        Move::reduce(goal, cost, vec![(high, false), (gap, strict)], move |state, proofs| {
            lower_powers(state, &literal, power, &proofs[0], &proofs[1])
        })
    };
    candidates.into_iter().filter_map(by_power).collect()
}

/// From `0 <= b` and the comparison of `a^power` with `b^power`: `literal`, which compares `a` with `b` in the same way.
fn lower_powers(state: &State, literal: &Term, power: i64, b: &Inequality, powers: &Inequality) -> Option<Inequality> {
    // If `a - b` had the other sign, so would `a^(k + 1) - b^(k + 1) = a*(a^k - b^k) + b^k*(a - b)`.
    let excess = Inequality::of(&suppose(&literal.negated()), state).ok()?;
    let a = excess.plus(b);
    let (mut difference, mut b_power) = (excess.clone(), b.clone());
    for _ in 1..power {
        difference = a.times(&difference).ok()?.plus(&b_power.times(&excess).ok()?);
        b_power = b_power.times(b).ok()?;
    }
    Inequality::of(&difference.plus(powers).absurd().ok()?.by_contradiction(literal).ok()?, state).ok()
}
