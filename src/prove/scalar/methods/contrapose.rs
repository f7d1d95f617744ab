//! Denies the goal and refutes a fact instead. This is how a self-bounding fact such as `x <= a + b*log(x)` is solved.

use crate::kernel::{Inequality, Op, Poly, Relation, Theorem};
use crate::prove::derived::suppose;
use crate::prove::scalar::search::{Goal, Move};

pub fn moves(goal: &Goal) -> Vec<Move> {
    let entries = goal.state.knowledge.borrow().entries.clone();
    let unknowns = goal.poly.unknowns();
    // A fact is worth refuting if it has an unknown of the goal in a way that elimination cannot use.
    let tangled = |poly: &Poly| {
        let is_tangled = |unknown| poly.nests(unknown) || poly.linear_in(unknown).is_none();
        goal.poly.is_zero() || unknowns.iter().filter(|unknown| poly.depends_on(unknown)).any(is_tangled)
    };
    let mut chosen: Vec<_> = entries
        .iter()
        .filter(|entry| {
            let usable =
                |fact: &Inequality| fact.relation() != Relation::Zero && fact.poly().len() > 1 && tangled(fact.poly());
            entry.forms.last().is_some_and(usable) && crate::kernel::comparison(entry.source.conclusion()).is_some()
        })
        .collect();
    chosen.sort_by_key(|entry| std::cmp::Reverse(entry.source.conclusion().size()));
    chosen.iter().take(3).map(|entry| refuting(goal, entry.source.clone())).collect()
}

fn refuting(goal: &Goal, fact: Theorem) -> Move {
    let literal = goal.poly.literal(goal.strict);
    Move::new(if goal.poly.is_zero() { 1 } else { 2 }, move |search, goal, fuel| {
        let (state, denial) = (&goal.state, fact.conclusion().negated());
        let swapped = search.derived(state, vec![literal.binary(Op::Or, &denial), denial.clone()], || {
            let mut facts = state.arithmetic_facts();
            facts.retain(|other| other.conclusion() != fact.conclusion());
            facts.push(suppose(&literal.negated()));
            state.blank().filled(&facts, true)
        });
        let target = fact.conclusion().arguments(Op::Not).map_or(denial, |inner| inner[0].clone());
        let proof = search.show(&swapped, &target, fuel)?;
        let absurd = proof.contradicts(&fact).or_else(|_| fact.contradicts(&proof)).ok()?;
        Inequality::of(&absurd.by_contradiction(&literal).ok()?, &**state).ok()
    })
}
