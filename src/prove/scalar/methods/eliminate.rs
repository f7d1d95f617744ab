//! Replaces an atom by a bound on it: divides the goal by a fact, and shows that quotient and remainder are non-negative.

use crate::kernel::{Atom, Inequality, Monomial, Poly, Relation};
use crate::number::{End, Rational};
use crate::prove::scalar::search::{Fuel, Goal, Move};
use crate::sample::{simplest_near, to_float};

const MAX_STEPS: usize = 24;
const MAX_ATOMS: usize = 14;

pub fn moves(goal: &Goal) -> Vec<Move> {
    let state = &goal.state;
    let atoms = goal.poly.atoms();
    let mut facts = state.cleared_facts();
    facts.extend(state.log_facts(&atoms));
    // An atom that the goal lacks can still bound one that it has, as `x <= max(x, y)` does.
    facts.extend(atoms.iter().flat_map(|atom| state.atom_facts(atom)));
    let mut moves = Vec::new();
    for atom in atoms.iter().take(MAX_ATOMS) {
        let powers = goal.poly.collect(atom);
        let relevant = facts.iter().filter(|fact| fact.poly().len() > 1 && !atom.is_number());
        let mut divisors: Vec<Inequality> = relevant
            .filter(|fact| fact.poly().terms().iter().any(|(monomial, _)| monomial.exponent(atom).is_positive()))
            .cloned()
            .collect();
        let stated = divisors.len();
        let unit =
            powers.iter().map(|(exponent, _)| exponent.clone()).filter(Rational::is_positive).reduce(|a, b| a.gcd(&b));
        let unit = unit.filter(|unit| !unit.is_integer() || atom.is_exp()).unwrap_or(Rational::ONE);
        let power = Poly::power_of(atom, &unit);
        for bound in if atom.is_number() { short_bounds(goal, &power) } else { state.range_facts(&power) } {
            if !divisors
                .iter()
                .any(|known| super::ratio(known.poly(), bound.poly()).is_some_and(|factor| factor.is_positive()))
            {
                divisors.push(bound);
            }
        }
        for (index, divisor) in divisors.iter().enumerate() {
            let is_range =
                (index >= stated || divisor.poly().atoms().len() == 1) && (atom.is_unknown() || atom.is_number());
            let opposite = divisor.scaled(&-Rational::ONE).ok();
            for fact in [Some(divisor), opposite.as_ref()].into_iter().flatten() {
                moves.extend(by_fact(goal, atom, &powers, fact, Fuel::from(is_range)).unwrap_or_default());
            }
        }
    }
    // On a polynomial, the best move is free as long as it makes the goal smaller.
    let best = moves.iter_mut().min_by_key(|step| (step.cost, step.weight));
    if let Some(best) = best.filter(|best| atoms.iter().all(Atom::is_opaque) && best.weight <= goal.poly.weight() + 4) {
        best.cost = 0;
    }
    moves
}

/// Bounds on an irrational number, with no more digits than the slack in the goal calls for.
fn short_bounds(goal: &Goal, number: &Poly) -> Vec<Inequality> {
    let (state, range) = (&goal.state, goal.state.range(number));
    let slack = state.slack(&goal.poly).into_iter().fold(1e-2, f64::min);
    let rounded = |(end, direction): (Option<End>, f64)| {
        let value = to_float(&end?.value);
        let end = End::open(simplest_near(value + direction * value.abs() * slack / 20.0, slack / 25.0)?);
        state.beyond(number, &end, direction < 0.0)
    };
    [(range.low, -1.0), (range.high, 1.0)].into_iter().filter(|_| slack > 1e-11).filter_map(rounded).collect()
}

fn by_fact(
    goal: &Goal,
    atom: &Atom,
    powers: &[(Rational, Poly)],
    fact: &Inequality,
    surcharge: Fuel,
) -> Option<Vec<Move>> {
    let state = &goal.state;
    let (degree, leading) = fact.poly().collect(atom).into_iter().next().filter(|(degree, _)| degree.is_positive())?;
    let (top, top_coefficient) =
        powers.first().filter(|(top, _)| *top >= degree && (top / &degree) <= Rational::from(MAX_STEPS as i64))?;
    let direction = state.guess_sign(&leading)?;
    let is_linear = *top < &degree + &degree && powers.get(1).is_none_or(|(next, _)| *next < degree);
    if is_linear && *top == degree && direction != 0 && state.guess_sign(top_coefficient) == Some(-direction) {
        return None;
    }
    let scale = state.reciprocal(&leading)?;
    let (divisor, direction) = (fact.times(&scale.proof).ok()?, scale.direction() as i32);
    let lower = divisor.poly().filter(|monomial, _| monomial.exponent(atom) < degree);
    let (quotient, remainder) = divide(goal, atom, &degree, &lower, direction)?;
    let cost = |remainder: &Poly| 1 + surcharge.max(Fuel::from(remainder.depends_on(atom)));
    let mut moves = with_quotient(goal, cost(&remainder), &divisor, quotient.clone(), remainder);
    if moves.is_empty() && is_linear && quotient.len() > 1 {
        // Where the coefficient has terms of both signs, the bound still serves for some of them.
        let part = quotient.filter(|_, value| value.is_positive());
        if !part.is_zero() && part != quotient {
            let monic = Poly::power_of(atom, &degree).directed(direction).plus(&lower);
            moves = with_quotient(goal, 2 + surcharge, &divisor, part.clone(), goal.poly.minus(&part.times(&monic)));
        }
    }
    Some(moves)
}

/// `(q, r)` with `goal = q*(direction*atom^degree + lower) + r`, where `r` has only smaller powers of the atom.
fn divide(goal: &Goal, atom: &Atom, degree: &Rational, lower: &Poly, direction: i32) -> Option<(Poly, Poly)> {
    let (mut quotient, mut rest) = (Poly::default(), goal.poly.clone());
    let shift = Monomial::power(atom, -degree);
    for _ in 0..=MAX_STEPS {
        let high = rest.filter(|monomial, _| monomial.exponent(atom) >= *degree);
        if high.is_zero() {
            return Some((quotient, rest));
        }
        (high.len() * lower.len() <= 600 && goal.state.spend(3 + (rest.len() + 2 * high.len() * lower.len()) as u64))
            .then_some(())?;
        let step = high.times_monomial(&shift).directed(direction);
        rest = rest.minus(&high).minus(&step.times(lower));
        quotient = quotient.plus(&step);
    }
    None
}

/// The moves for `goal = quotient*fact + remainder`. A strict goal can get its strictness from either summand.
pub fn with_quotient(goal: &Goal, cost: Fuel, fact: &Inequality, quotient: Poly, remainder: Poly) -> Vec<Move> {
    if fact.relation() == Relation::Zero {
        let fact = fact.clone();
        let finish = move |state: &crate::prove::scalar::state::State, proofs: &[Inequality]| {
            Some(fact.times_term(&state.normal(&quotient.term())).ok()?.plus(&proofs[0]))
        };
        return Move::reduce(goal, cost, vec![(remainder, goal.strict)], finish).into_iter().collect();
    }
    let attempt = |strict_product: bool, strict_remainder: bool| {
        let mut subgoals = vec![(quotient.clone(), strict_product), (remainder.clone(), strict_remainder)];
        subgoals.extend((strict_product && fact.relation() != Relation::Positive).then(|| (fact.poly().clone(), true)));
        let fact = fact.clone();
        Move::reduce(goal, cost, subgoals, move |_, proofs| {
            Some(proofs[0].times(proofs.get(2).unwrap_or(&fact)).ok()?.plus(&proofs[1]))
        })
    };
    if !goal.strict {
        return attempt(false, false).into_iter().collect();
    }
    let first = if fact.relation() == Relation::Positive || remainder.is_zero() { attempt(true, false) } else { None };
    first.or_else(|| attempt(false, true)).into_iter().collect()
}
