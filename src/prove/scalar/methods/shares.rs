//! Bounds one negative term by a share of the positive ones, as in "each of the three is at most a third of ε".

use crate::kernel::{Atom, Monomial, Poly};
use crate::number::Rational;
use crate::prove::scalar::search::{Goal, Move};
use crate::sample::to_float;

const DENOMINATORS: [i64; 12] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 64];

pub fn moves(goal: &Goal) -> Vec<Move> {
    let poly = &goal.poly;
    let is_function = |atom: &Atom| {
        let is_root = |(monomial, _): &(Monomial, Rational)| !monomial.exponent(atom).is_integer();
        !atom.is_number() && (atom.is_exp() || poly.terms().iter().any(is_root))
    };
    let groups = poly.group_by(is_function).into_iter().map(|(key, coefficient)| coefficient.times_monomial(&key));
    let groups: Vec<Poly> = groups.collect();
    if groups.len() >= 3
        && groups.len() < poly.len()
        && groups.iter().all(|group| goal.state.guess_sign(group).is_some())
    {
        return among(goal, groups);
    }
    among(goal, poly.terms().iter().map(|term| Poly::sum([term.clone()])).collect())
}

/// The moves for a goal that is the sum of `parts`.
fn among(goal: &Goal, parts: Vec<Poly>) -> Vec<Move> {
    let (state, poly) = (&goal.state, &goal.poly);
    if !(3..=16).contains(&parts.len()) {
        return Vec::new();
    }
    let terms = parts.into_iter();
    let (mut debts, mut assets): (Vec<Poly>, Vec<Poly>) = terms.partition(|term| state.guess_sign(term) != Some(1));
    let total = assets.iter().fold(Poly::default(), |sum, asset| sum.plus(asset));
    debts.sort_by_key(|debt| std::cmp::Reverse(debt.weight()));
    debts.truncate(3);
    assets.truncate(5);
    assets.extend((assets.len() > 1).then_some(total));
    let mut moves = Vec::new();
    for (debt, asset) in debts.iter().flat_map(|debt| assets.iter().map(move |asset| (debt, asset))) {
        // The share must cover the debt, and leave enough for the rest.
        let rest = poly.minus(debt);
        let (least, most) = (extreme_ratio(goal, &debt.negated(), asset, 1.0), extreme_ratio(goal, &rest, asset, -1.0));
        let fits = |share: &Rational| share.is_positive() && *share <= Rational::ONE && to_float(share) <= most + 1e-9;
        let candidates =
            DENOMINATORS.iter().map(|&d| Rational::new(((least - 1e-9) * d as f64).ceil().clamp(1.0, 99.0) as i64, d));
        let mut shares: Vec<Rational> = Vec::new();
        for share in candidates.filter(fits) {
            if shares.len() < 2 && !shares.contains(&share) && (shares.is_empty() || debts.len() > 1) {
                shares.push(share);
            }
        }
        for (rank, share) in shares.iter().enumerate() {
            let covered = asset.scaled(share).plus(debt);
            let subgoals = |first: bool| {
                vec![(covered.clone(), goal.strict && first), (poly.minus(&covered), goal.strict && !first)]
            };
            let attempt = |first| {
                Move::reduce(goal, 1 + rank as u32 + u32::from(asset.len() > 1), subgoals(first), |_, proofs| {
                    Some(proofs[0].plus(&proofs[1]))
                })
            };
            moves.extend(attempt(false).into_iter().chain(goal.strict.then(|| attempt(true)).flatten()));
        }
    }
    moves
}

/// The largest value of `top/bottom` at the test points, or for a negative `direction` the smallest.
fn extreme_ratio(goal: &Goal, top: &Poly, bottom: &Poly, direction: f64) -> f64 {
    let (tops, bottoms) = (goal.state.values(top), goal.state.values(bottom));
    let reliable =
        tops.iter().zip(bottoms.iter()).filter(|(top, bottom)| top.error + bottom.error < 1e-10 * bottom.value);
    direction * reliable.map(|(top, bottom)| direction * top.value / bottom.value).fold(f64::NEG_INFINITY, f64::max)
}
