//! Existential facts get new variables, and existential goals get values.

use crate::kernel::{Op, Sort, Term, Theorem, Var};
use crate::prove::derived::{sides, suppose};
use crate::prove::logic::Context;
use crate::prove::logic::lemmas::{Clause, Guess, solve, subterms, with_instances};
use crate::prove::logic::pass::Effort;
use crate::prove::matching::{Binding, Leniency, has_unknown, unknown};
use crate::prove::shape::{comparison, is_boundedness};

/// How many existential facts are opened for one goal.
const MOST_OPENED: usize = 16;

/// Runs `prove` with a variable for each existential fact that has none yet.
pub fn with_witnesses(
    outer: &Context,
    goal: &Term,
    prove: &mut dyn FnMut(&Context) -> Option<Theorem>,
) -> Option<Theorem> {
    let (mut context, mut opened) = (outer.clone(), Vec::new());
    while context.opened < context.len() {
        let is_wanted = |fact: &&Theorem| {
            let statement = fact.conclusion();
            statement.is(Op::Exists) && (context.focus.contains(statement) || !is_boundedness(statement))
        };
        let unopened = context.facts().take(context.len() - context.opened).filter(is_wanted);
        let facts: Vec<Theorem> = unopened.take(MOST_OPENED - opened.len()).cloned().collect();
        context.opened = context.len();
        for fact in facts.into_iter().rev() {
            let set = &fact.conclusion().arguments(Op::Exists)?[0];
            let var;
            (context, var) = context.fresh_for(set, goal)?;
            let in_focus = context.focus.contains(fact.conclusion());
            context.add(&suppose(&set.apply(&var.term())), in_focus);
            opened.push((fact, var));
        }
    }
    opened.iter().try_rfold(prove(&context)?, |proof, (fact, var)| {
        let member = fact.conclusion().arguments(Op::Exists)?[0].apply(&var.term());
        if proof.has_hypothesis(&member) { fact.obtain(var, &proof).ok() } else { Some(proof) }
    })
}

pub fn by_witness(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let direct = with_witnesses(outer, goal, &mut |context| try_witnesses(context, goal, effort));
    direct.or_else(|| {
        let effort = effort.less().filter(|effort| effort.deep)?;
        let context = with_instances(outer, goal, effort);
        (context.len() > outer.len()).then_some(())?;
        with_witnesses(&context, goal, &mut |context| try_witnesses(context, goal, effort))
    })
}

fn try_witnesses(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let effort = effort.less()?;
    let (clause, variables) = (Clause::of_existence(goal), context.variables(goal));
    let mut start = clause.blank();
    for (left, right) in clause.premises.iter().filter_map(|premise| sides(premise, Op::Eq)) {
        for (pattern, value) in [(left, right), (right, left)].into_iter().filter(|(_, value)| !has_unknown(value)) {
            if let Some((index, value)) = solve(pattern, value.clone()) {
                start.values[index].get_or_insert(value);
            }
        }
    }
    let guess = Guess::new(context, &clause, Leniency::Lenient, start).by_premises(true);
    let guess = guess.by_triggers(&subterms(context, goal, effort)).by_premises(false).by_names(&variables);
    let bindings = guess.complete(|unknown, binding| {
        [ends(&clause, unknown, binding), candidates(&clause, unknown, binding, &variables, goal)].concat()
    });
    let attempt = |binding: &Binding, effort| {
        let values: Vec<Term> = binding.values.iter().flatten().cloned().collect();
        context.try_way(|| witnessed(context, goal, &values, effort))
    };
    let quick = bindings.iter().find_map(|binding| attempt(binding, effort.side()));
    quick.or_else(|| bindings.iter().take(if effort.deep { 3 } else { 0 }).find_map(|binding| attempt(binding, effort)))
}

/// Proves the goal with these values for the existentials that `Clause::of_existence` opens.
fn witnessed(outer: &Context, goal: &Term, values: &[Term], effort: Effort) -> Option<Theorem> {
    match (goal.as_op(), values.split_first()) {
        (Some((Op::Exists, [set])), Some((value, rest))) => {
            witnessed(outer, &set.try_apply(value).ok()?, rest, effort)?.witness(goal, value).ok()
        }
        (Some((Op::And, [first @ .., last])), Some(_)) => {
            let (mut context, mut proofs) = (outer.clone(), Vec::new());
            for part in first {
                proofs.push(context.solve(part, effort)?);
                context.add(proofs.last()?, false);
            }
            proofs.push(witnessed(&context, last, values, effort)?);
            Some(Theorem::conjoin(&proofs))
        }
        _ => outer.solve(goal, effort),
    }
}

/// The values at the ends of the range that the premises allow an unknown, or just inside.
fn ends(clause: &Clause, var: &Var, binding: &Binding) -> Vec<Term> {
    let is_whole = clause.premises.contains(&Var { sort: Sort::Real, ..var.clone() }.term().in_int());
    let (mut found, mut strict) = (Vec::new(), Vec::new());
    for premise in &clause.premises {
        let premise = binding.apply(premise);
        let Some((op, left, right)) = comparison(&premise) else { continue };
        for (pattern, value, inwards) in [(right, left, 1), (left, right, -1)] {
            let solved = solve(pattern, value.clone()).filter(|_| !has_unknown(value));
            let Some((_, end)) = solved.filter(|(index, _)| Some(*index) == unknown(&var.term())) else { continue };
            let rounded = |upwards: bool| end.unary(if upwards { Op::Ceil } else { Op::Floor });
            if op == Op::Lt {
                found.push(&if is_whole { rounded(inwards < 0) } else { end.clone() } + &Term::num(inwards));
                strict.push(end);
            } else {
                found.push(end.clone());
                found.extend(is_whole.then(|| rounded(inwards > 0)));
            }
        }
    }
    if let [low, high, ..] = &strict[..] {
        found.push(&(low + high) / &Term::num(2));
    }
    found
}

/// Values to try for an unknown that matching left open: variables and subterms of its sort, and constants.
pub fn candidates(clause: &Clause, unknown: &Var, binding: &Binding, variables: &[Var], goal: &Term) -> Vec<Term> {
    let sort = clause.sort_of(&unknown.sort, binding);
    let mut found: Vec<Term> = variables.iter().filter(|var| var.sort == sort).take(4).map(Var::term).collect();
    match sort {
        Sort::Real => drop(found.splice(..0, [Term::num(1), Term::num(0)])),
        Sort::Prop => found.extend([true, false].map(Term::truth)),
        _ => goal.visit(|part| {
            if *part.sort() == sort && !found.contains(part) {
                found.push(part.clone());
            }
            true
        }),
    }
    if found.is_empty() {
        found.push(Var::new(0, "x", sort).term());
    }
    found
}
