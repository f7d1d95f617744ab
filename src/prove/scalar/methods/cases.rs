//! Case splits: on the pieces of a function, on a disjunction, and on the value of a term.

use crate::kernel::{Atom, Inequality, Op, Poly, Relation, Term, Theorem};
use crate::number::Rational;
use crate::prove::derived::suppose;
use crate::prove::scalar::search::{Fuel, Goal, Move};
use crate::prove::scalar::state::State;
use crate::sample::simplest_near;

/// A move that shows the goal in each case of a disjunction.
pub fn splitting(cost: Fuel, split: Theorem) -> Move {
    Move::new(cost, move |search, goal, fuel| {
        let state = &goal.state;
        if goal.poly.is_zero() {
            return state.anything(&search.by_cases(state, &split, &Term::truth(false), fuel)?, &goal.poly);
        }
        Inequality::of(&search.by_cases(state, &split, &goal.poly.literal(goal.strict), fuel)?, &**state).ok()
    })
}

/// `0 = t or 0 < t`, from `0 <= t`.
fn zero_or_positive(state: &State, weak: &Inequality) -> Option<Theorem> {
    let term = weak.poly().term();
    let (vanishes, positive) = (term.equals(&Term::num(0)), Term::num(0).less(&term));
    let split = vanishes.binary(Op::Or, &positive);
    let zero = Inequality::of(&suppose(&positive.negated()), state)
        .ok()?
        .squeezed(weak)
        .ok()?
        .conclude(&vanishes, state)
        .ok()?;
    Theorem::excluded_middle(&positive)
        .ok()?
        .cases(&[suppose(&positive).disjoin(&split).ok()?, zero.disjoin(&split).ok()?])
        .ok()
}

/// A split that settles the sign of `poly`, unless it is settled.
fn on_sign(state: &State, poly: &Poly) -> Option<Theorem> {
    match state.sign(poly) {
        Some(sign) if sign.proof.relation() == Relation::Nonnegative => zero_or_positive(state, &sign.proof),
        Some(_) => None,
        None => Theorem::excluded_middle(&poly.literal(true)).ok(),
    }
}

/// The first undecided comparison in a condition.
fn first_test(state: &State, condition: &Term) -> Option<Term> {
    match condition.as_op() {
        Some((Op::And | Op::Or | Op::Not | Op::Implies, parts)) => {
            parts.iter().find_map(|part| first_test(state, part))
        }
        _ => Some(condition.clone())
            .filter(|test| state.evident(test).is_none() && state.evident(&test.negated()).is_none()),
    }
}

/// A split that removes one piecewise atom of `poly`, an innermost one if it can.
pub fn piecewise_split(state: &State, poly: &Poly) -> Option<Theorem> {
    poly.nested_atoms().iter().rev().find_map(|atom| split_atom(state, atom))
}

fn split_atom(state: &State, atom: &Atom) -> Option<Theorem> {
    let (op, arguments) = atom.term().as_op().filter(|(op, _)| atom.is_opaque() && !op.is_binder())?;
    let inside = |term: &Term| piecewise_split(state, &state.poly(term));
    match (op, arguments) {
        (Op::Ind | Op::If, [condition, ..]) => {
            let test = first_test(state, condition).unwrap_or(condition.clone());
            let sides = crate::kernel::comparison(&test).and_then(|(low, high, _)| inside(&(high - low)));
            sides.or_else(|| Theorem::excluded_middle(&test).ok())
        }
        (Op::Min | Op::Max, [a, b]) => {
            inside(a).or_else(|| inside(b)).or_else(|| Theorem::excluded_middle(&a.at_most(b)).ok())
        }
        (Op::Abs, [a]) => inside(a).or_else(|| Theorem::excluded_middle(&Term::num(0).at_most(a)).ok()),
        (Op::Pow, [base, exponent]) => {
            let factors = state.normal(base).product().0;
            let of_base =
                || factors.factors().iter().find_map(|(factor, _)| on_sign(state, &state.poly(factor.term())));
            let of_zero_base = || on_sign(state, &state.poly(exponent)).filter(|_| state.poly(base).is_zero());
            inside(base).or_else(of_base).or_else(of_zero_base)
        }
        (Op::Div, [_, base]) | (Op::Sqrt | Op::Log | Op::Log2, [base]) => {
            inside(base).or_else(|| on_sign(state, &state.poly(base)))
        }
        _ => arguments.iter().filter(|part| *part.sort() == crate::kernel::Sort::Real).find_map(inside),
    }
}

/// The sign of a factor that keeps the goal from being cleared, or a root from being split.
fn unsigned_factor(state: &State, poly: &Poly) -> Option<Theorem> {
    let content = poly.split_content().0;
    let denominators =
        content.factors().iter().filter(|(_, exponent)| exponent.is_negative()).map(|(atom, _)| atom.clone());
    let products = poly
        .nested_atoms()
        .into_iter()
        .filter_map(|atom| atom.as_group().filter(|group| group.len() == 1).map(Poly::atoms));
    denominators
        .chain(products.flatten())
        .filter(|atom| state.sign(&Poly::atom(atom)).is_none())
        .find_map(|atom| on_sign(state, &Poly::atom(&atom)))
}

/// A split on a piece of the goal, or if that is linear on a piece of a linear fact about the same variables.
pub fn forced_split(state: &State, goal: &Term) -> Option<Theorem> {
    let gap = crate::kernel::comparison(goal).map(|(low, high, _)| state.poly(high).minus(&state.poly(low)))?;
    let is_linear = |poly: &Poly| {
        poly.terms().iter().all(|(monomial, _)| monomial.is_one() || monomial.as_atom().is_some_and(Atom::is_opaque))
    };
    piecewise_split(state, &gap).or_else(|| {
        let facts = related_facts(state, Some(&gap).filter(|gap| is_linear(gap))?);
        facts.iter().filter(|fact| is_linear(fact.poly())).find_map(|fact| piecewise_split(state, fact.poly()))
    })
}

/// The facts that share an unknown with the goal, or all of them for a goal without any.
fn related_facts(state: &State, goal: &Poly) -> Vec<Inequality> {
    let vars = goal.term().vars();
    let related = |fact: &Inequality| {
        vars.is_empty() || fact.poly().atoms().iter().any(|atom| vars.iter().any(|var| atom.term().has_var(var)))
    };
    state.cleared_facts().into_iter().filter(related).collect()
}

pub fn on_pieces(goal: &Goal) -> Vec<Move> {
    let state = &goal.state;
    let own = piecewise_split(state, &goal.poly).or_else(|| unsigned_factor(state, &goal.poly));
    let vars = goal.poly.term().vars();
    let mut clauses = state.knowledge.borrow().clauses.clone();
    clauses
        .sort_by_key(|clause| (!vars.iter().any(|var| clause.conclusion().has_var(var)), clause.conclusion().size()));
    let of_facts = || {
        related_facts(state, &goal.poly)
            .iter()
            .find_map(|fact| piecewise_split(state, fact.poly()).or_else(|| unsigned_factor(state, fact.poly())))
    };
    let mut moves: Vec<Move> =
        clauses.into_iter().take(3).zip([1, 2, 2]).map(|(clause, cost)| splitting(cost, clause)).collect();
    moves.extend(own.map(|split| splitting(0, split)).or_else(|| of_facts().map(|split| splitting(1, split))));
    moves
}

/// Splits that no piecewise function calls for.
pub fn on_values(goal: &Goal) -> Vec<Move> {
    let (state, poly) = (&goal.state, &goal.poly);
    let mut moves = Vec::new();
    // Logarithms and division need a factor to be positive, not just non-negative.
    let content = poly.split_content().0;
    let wants_positive = |atom: &Atom| poly.len() <= 3 || !content.exponent(atom).is_zero() || poly.nests(atom);
    let weak = |atom: &Atom| {
        zero_or_positive(
            state,
            &state.sign(&Poly::atom(atom)).filter(|sign| sign.proof.relation() == Relation::Nonnegative)?.proof,
        )
    };
    moves.extend(
        poly.atoms().iter().rev().filter(|atom| wants_positive(atom)).find_map(weak).map(|split| splitting(1, split)),
    );
    // A goal that is linear in an atom takes one bound or the other, by the sign of its coefficient.
    let coefficients =
        poly.atoms().into_iter().filter_map(|atom| Some(poly.linear_in(&atom).filter(|_| !poly.nests(&atom))?.0));
    let mut undecided: Vec<Poly> = coefficients
        .chain(poly.unknowns().iter().map(Poly::atom))
        .filter(|poly| state.guess_sign(poly).is_none())
        .collect();
    undecided.sort_by_key(Poly::weight);
    undecided.dedup();
    let tests = undecided.iter().take(3).filter_map(|poly| Theorem::excluded_middle(&poly.literal(false)).ok());
    moves.extend(tests.map(|split| splitting(2, split)));
    let nonzero = state.knowledge.borrow().nonzero.clone();
    let open = nonzero.iter().find(|(gap, _)| state.sign(gap).is_none());
    moves.extend(open.and_then(|(gap, _)| on_sign(state, gap)).map(|split| splitting(2, split)));
    moves.extend(poly.unknowns().iter().filter_map(|atom| on_first_integer(goal, atom)).take(2));
    moves.extend(related_facts(state, &goal.poly).iter().filter_map(on_larger_summand).take(2));
    moves
}

/// Takes the least value of an integer by itself, where it has few values or the goal is tightest there.
fn on_first_integer(goal: &Goal, atom: &Atom) -> Option<Move> {
    let range = Some(goal.state.atom_range(atom)).filter(|_| goal.state.looks_whole(atom))?;
    let least = range.low.as_ref()?.value.floor();
    let few = range.high.is_some_and(|end| end.value - &least <= Rational::from(12));
    let tightest = || simplest_near(goal.state.at_tightest(&goal.poly, &Poly::atom(atom))?, 1e-9);
    let cost = if few { 1 } else { tightest().filter(|at| at - &least <= Rational::from(2)).map(|_| 3)? };
    Some(splitting(cost, Theorem::excluded_middle(&atom.term().at_most(&Term::num(least))).ok()?))
}

/// From `x <= a + b`, where `b` grows with `x`: `x <= 2*a` or `x <= 2*b`.
fn on_larger_summand(fact: &Inequality) -> Option<Move> {
    let (x, sum) = fact.poly().sides();
    let [a, b] = sum.terms() else {
        return None;
    };
    let recurs = x.len() == 1 && x.unknowns().iter().any(|unknown| sum.depends_on(unknown));
    let halves = [a, b].map(|(monomial, value)| x.term().at_most(&monomial.scaled_term(&(value + value))));
    let split = Term::op(Op::Or, halves);
    recurs.then(|| {
        Move::new(2, move |search, goal, fuel| {
            let split = search.show(&goal.state, &split, 1)?;
            Inequality::of(&search.by_cases(&goal.state, &split, &goal.poly.literal(goal.strict), fuel)?, &*goal.state)
                .ok()
        })
    })
}
