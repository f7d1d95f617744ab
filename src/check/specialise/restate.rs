//! Simplifies a proved statement. A step whose proof is not found is left out, so the result is always proved.

use super::substitute::prove_parts;
use super::{Specialised, assuming, attempt};
use crate::kernel::{Op, Term, Theorem, meaning, plain};
use crate::prove::Context;
use crate::prove::derived::{backwards, forwards, suppose};
use crate::prove::rewrite::Simplifier;

/// `original` has the hypotheses before the changes, if there were any. Those that no change reached are left alone.
pub fn simplify(context: &Context, simplifier: &Simplifier, result: &mut Specialised, original: Option<&[Term]>) {
    let Specialised { claim, origins, proof: Ok(proof) } = result else { return };
    let budget = &context.budget;
    let facts = assuming(context, claim.premises()).with(proof);
    let conclusion = budget.within(budget.left() / 2, || {
        let simpler = simplifier.simplify(&facts, &claim.conclusion)?;
        let value = forwards(&simpler.equation, &prove_parts(&facts, &plain(&claim.conclusion)).ok()?)?;
        Some((prove_parts(&facts.with(&value), &meaning(&simpler.written)).ok()?, simpler.written))
    });
    if let Some(simpler) = conclusion {
        (*proof, claim.conclusion) = simpler;
    }
    for at in (0..claim.hypotheses.len()).rev() {
        let old = claim.hypotheses[at].clone();
        // The sort of a variable is part of its declaration.
        if origins[at].is_none() || original.is_some_and(|original| original.contains(&old)) || is_declaration(&old) {
            continue;
        }
        let mut others = claim.premises();
        others.remove(at);
        let others = assuming(context, others);
        let Some((new, gives_old)) =
            budget.within(budget.left() / 2, || hypothesis(&others, simplifier, &old, original.is_some()))
        else {
            continue;
        };
        *proof = proof.cut(&gives_old);
        if new.is(Op::True) {
            claim.hypotheses.remove(at);
            origins.remove(at);
        } else {
            claim.hypotheses[at] = new;
        }
    }
}

/// The relations of a chain or the parts of a conjunction, and what joins them.
pub fn links(hypothesis: &Term) -> (Op, Vec<Term>) {
    match hypothesis.as_op() {
        Some((op @ (Op::Chain | Op::And), parts)) => (op, parts.to_vec()),
        _ => (Op::And, vec![hypothesis.clone()]),
    }
}

fn is_declaration(hypothesis: &Term) -> bool {
    let (set, elements) = hypothesis.spine();
    (set.is(Op::Nat) || set.is(Op::Int)) && elements.iter().all(|element| element.as_var().is_some())
}

/// A simpler hypothesis, without the parts that a change made evident, and a proof of the old one from it.
fn hypothesis(others: &Context, simplifier: &Simplifier, old: &Term, is_changed: bool) -> Option<(Term, Theorem)> {
    let (op, parts) = links(old);
    let (mut known, mut needed) = (others.clone(), Vec::new());
    for part in parts {
        let goal = meaning(&part);
        match if goal.fresh_id() == 0 {
            attempt(others, &goal)
        } else {
            is_changed.then(|| others.side_condition(&goal)).flatten()
        } {
            Some(evident) => known = known.with(&evident),
            None => needed.push(part),
        }
    }
    let shorter = Term::join(if needed.is_empty() { Op::And } else { op }, needed);
    let simpler = || {
        let simpler = simplifier.simplify(&others.supposing(&meaning(&shorter)), &shorter)?;
        let mut known = known.supposing(&meaning(&simpler.written));
        // The equation is of no use where it needs the very hypothesis that it replaces.
        if !simpler.equation.has_hypothesis(&meaning(&shorter)) {
            let value = prove_parts(&known, &plain(&simpler.written)).ok()?;
            known = known.with(&backwards(&simpler.equation, &value)?);
        }
        Some((simpler.written, prove_parts(&known, &meaning(old)).ok()?))
    };
    simpler().or_else(|| {
        Some((shorter.clone(), prove_parts(&known.with(&suppose(&meaning(&shorter))), &meaning(old)).ok()?))
    })
}
