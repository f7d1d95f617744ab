//! `tau -> 0`: the statement without `tau`, proved by `prove::limit`.

use super::restate::links;
use super::substitute::prove_parts;
use super::{Specialised, assuming, fresh_id, prove};
use crate::kernel::{Claim, Op, Sort, Term, Theorem, Var, defined, meaning, plain};
use crate::print;
use crate::prove::Context;
use crate::prove::derived::{conjuncts, forwards, suppose};
use crate::prove::limit::{Approach, Reading, unfold_events};

/// An error is bad input. A limit that is undefined or not found is a result without a proof.
pub fn take_limit(
    context: &Context,
    before: Specialised,
    variable: &Var,
    target: &Term,
) -> Result<Specialised, String> {
    let name = &variable.name;
    if !before.claim.variables.contains(variable) {
        return Err(format!("`{name}` is already gone when this limit is taken"));
    }
    if variable.sort != Sort::Real || *target.sort() != Sort::Real {
        return Err("only a real variable can tend to a limit, and only to a real number".to_string());
    }
    if let Some(gone) = target.vars().iter().find(|var| *var == variable || !before.claim.variables.contains(var)) {
        return Err(format!("the limit of `{name}` cannot depend on `{}`", gone.name));
    }
    let (mut claim, origins) = remainder(&before, variable, target);
    let context = assuming(context, claim.premises());
    let limit = Limit { context, variable, target, fresh_id: fresh_id(&before.claim) };
    let mut approach = Approach::new(&limit.context, variable, &plain(target), limit.fresh_id);
    let nearby = format!("for `{name}` just above {}", print::text(target));
    let mut lack = None;
    for hypothesis in before.claim.hypotheses.iter().filter(|hypothesis| hypothesis.has_var(variable)) {
        let (premise, text) = (meaning(hypothesis), print::text(hypothesis));
        let fails = |part: &Term| approach.eventually(&part.negated()).is_some();
        match approach.eventually(&premise) {
            Some(fact) => approach = approach.knowing(&fact),
            None if conjuncts(&premise).iter().any(fails) => {
                return Err(format!("this falsifies the hypothesis `{text}`, which fails {nearby}"));
            }
            None if plain(hypothesis).has_op(Op::Int) && conjuncts(&premise).contains(&variable.term().in_int()) => {
                return Err(format!("`{name}` is an integer, so it cannot tend to a limit"));
            }
            None => lack = lack.or(Some(format!("needs `{text}` {nearby}"))),
        }
    }
    let result =
        lack.map_or(before.proof, Err).and_then(|proof| limit.pass(&approach, &before.claim.conclusion, &proof));
    let proof = result.map(|(conclusion, proof)| {
        claim.conclusion = conclusion;
        proof
    });
    Ok(Specialised { claim, origins, proof })
}

/// The hypotheses, and the parts of them, that do not mention the variable. The conclusion is only a placeholder.
fn remainder(before: &Specialised, variable: &Var, target: &Term) -> (Claim, Vec<Option<usize>>) {
    let kept = |(hypothesis, origin): (&Term, &Option<usize>)| {
        let (op, mut parts) = links(hypothesis);
        parts.retain(|part| !part.has_var(variable));
        (!parts.is_empty()).then(|| (Term::join(op, parts), *origin))
    };
    let (hypotheses, origins) = before.claim.hypotheses.iter().zip(&before.origins).filter_map(kept).unzip();
    let variables = before.claim.variables.iter().filter(|other| *other != variable).cloned().collect();
    let conclusion = before.claim.conclusion.replace(&[(variable.term(), target.clone())]);
    (Claim { variables, hypotheses, conclusion }, origins)
}

struct Limit<'a> {
    /// Has the hypotheses that remain.
    context: Context,
    variable: &'a Var,
    target: &'a Term,
    fresh_id: u32,
}

impl Limit<'_> {
    /// The limit of the conclusion as it is to be written, and a proof of its meaning.
    fn pass(&self, approach: &Approach, conclusion: &Term, proof: &Theorem) -> Result<(Term, Theorem), String> {
        let name = &self.variable.name;
        let not_found = || format!("no lemma of the library takes this limit in `{name}`");
        prove(&self.context, &defined(self.target))?;
        let approach = approach.knowing(&approach.conclude(proof).ok_or_else(not_found)?);
        let (unfolded, unfolding) = unfold_events(conclusion, self.variable, self.fresh_id).ok_or_else(not_found)?;
        let value = forwards(&unfolding, &suppose(&plain(conclusion))).ok_or_else(not_found)?;
        let value = value.cut(&prove_parts(&self.context.supposing(proof.conclusion()), &plain(conclusion))?);
        let holds = approach.conclude(&value.cut(proof)).ok_or_else(not_found)?;
        let read = |reading| {
            let approach = approach.reading(reading);
            let limit = approach.closed_limit(&unfolded).ok_or_else(not_found)?;
            let budget = &self.context.budget;
            let domain = budget.within(budget.left() / 3, || prove_parts(&self.context, &defined(&limit)));
            let domain =
                domain.map_err(|lack| format!("the limit `{}` may be undefined: it {lack}", print::text(&limit)))?;
            let theorem = approach.with(&domain).pass(&holds).ok_or_else(not_found)?;
            Ok((limit.clone(), prove_parts(&self.context.with(&domain).with(&theorem), &meaning(&limit))?))
        };
        read(Reading::Literal)
            .or_else(|lack| if unfolded.has_op(Op::Prob) { read(Reading::ClearedInEvents) } else { Err(lack) })
    }
}
