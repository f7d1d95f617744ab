//! The simultaneous substitutions of a `with`.

use super::{Change, Rejected, Request, Specialised, assuming, attempt, prove};
use crate::kernel::{Claim, Op, Term, Theorem, Var, defined, meaning, plain};
use crate::print;
use crate::prove::Context;
use crate::prove::derived::{assemble, sides, suppose};
use crate::refute::{Effort, refute};

struct Substitution<'a> {
    request: &'a Request,
    parent: &'a Claim,
    /// Each substituted variable with its value, and the place of that change.
    values: Vec<(Var, Term, usize)>,
}

pub fn substitute(context: &Context, request: &Request, parent: Option<&Theorem>) -> Result<Specialised, Rejected> {
    let substitution = Substitution::new(request)?;
    let (claim, origins) = substitution.statement();
    substitution.reject_falsified(context, &claim, &origins)?;
    let context = assuming(context, claim.premises());
    substitution.reject_misfits(&context)?;
    substitution.reject_partial_functions(&claim)?;
    let proof = substitution.derive(&context, &claim, parent);
    Ok(Specialised { claim, origins, proof })
}

impl Substitution<'_> {
    fn new(request: &Request) -> Result<Substitution<'_>, Rejected> {
        let mut values: Vec<(Var, Term, usize)> = Vec::new();
        for (change, found) in request.changes.iter().enumerate() {
            let Change::Value(variable, value) = found else { continue };
            let variable = variable.clone();
            let reject = |message| Err(Rejected { change, message });
            if *value.sort() != variable.sort {
                let (wanted, found) = (print::sort_text(&variable.sort), print::sort_text(value.sort()));
                return reject(format!("`{}` has the sort `{wanted}`, and this value has `{found}`", variable.name));
            }
            if values.iter().any(|(known, ..)| *known == variable) {
                return reject(format!("`{}` is given two values", variable.name));
            }
            values.push((variable, value.clone(), change));
        }
        Ok(Substitution { request, parent: &request.parent, values })
    }

    fn apply(&self, term: &Term, except: Option<&Var>) -> Term {
        let values = self.values.iter().filter(|(variable, ..)| Some(variable) != except);
        term.replace(&values.map(|(variable, value, _)| (variable.term(), value.clone())).collect::<Vec<_>>())
    }

    fn is_substituted(&self, variable: &Var) -> bool {
        self.values.iter().any(|(known, ..)| known == variable)
    }

    /// A substituted variable stays if a value mentions it, as in `n = n + 1`.
    fn stays(&self, variable: &Var) -> bool {
        let in_change = |(Change::Value(_, term) | Change::Limit(_, term)): &Change| term.has_var(variable);
        !self.is_substituted(variable)
            || self.request.changes.iter().any(in_change)
            || self.request.hypotheses.iter().any(|membership| membership.has_var(variable))
    }

    /// The substituted variable whose declared sort this hypothesis states. A sort mentions only earlier variables.
    fn owner(&self, place: usize) -> Option<&Var> {
        let hypothesis = &self.parent.hypotheses[place];
        let last = self.parent.variables.iter().rfind(|variable| hypothesis.has_var(variable))?;
        (self.request.memberships.contains(&place) && self.is_substituted(last)).then_some(last)
    }

    /// The sort of a substituted variable is left out: its value must be shown to have it.
    fn statement(&self) -> (Claim, Vec<Option<usize>>) {
        let mut hypotheses: Vec<_> = self.request.hypotheses.iter().map(|term| (term.clone(), None)).collect();
        for (place, hypothesis) in self.parent.hypotheses.iter().enumerate() {
            let owner = self.owner(place);
            if owner.is_none_or(|owner| self.stays(owner)) {
                hypotheses.push((self.apply(hypothesis, owner), Some(place)));
            }
        }
        let (hypotheses, origins) = hypotheses.into_iter().unzip();
        let all = &self.parent.variables;
        let mut variables: Vec<Var> = all.iter().filter(|variable| self.stays(variable)).cloned().collect();
        let first = all.iter().position(|variable| self.is_substituted(variable)).unwrap_or(all.len());
        let own_start = |var: &Var| self.request.hypotheses.iter().any(|membership| membership.has_var(var));
        let at = variables.iter().rposition(own_start).map_or(0, |last| last + 1).max(first);
        variables.splice(at..at, self.request.variables.iter().cloned());
        (Claim { variables, hypotheses, conclusion: self.apply(&self.parent.conclusion, None) }, origins)
    }

    /// The first change that reaches this hypothesis of the parent.
    fn change_in(&self, place: usize) -> Option<usize> {
        let hypothesis = &self.parent.hypotheses[place];
        self.values.iter().find(|(variable, ..)| hypothesis.has_var(variable)).map(|(.., change)| *change)
    }

    fn reject_falsified(&self, context: &Context, claim: &Claim, origins: &[Option<usize>]) -> Result<(), Rejected> {
        let change = |at: usize| origins[at].and_then(|place| Some((place, self.change_in(place)?)));
        let premises = claim.premises();
        let unchanged = (0..premises.len()).filter(|at| change(*at).is_none());
        let mut context = assuming(context, unchanged.map(|at| premises[at].clone()));
        for (_, value, change) in &self.values {
            if attempt(&context, &defined(value).negated()).is_some() && attempt(&context, &defined(value)).is_none() {
                return Err(Rejected { change: *change, message: format!("`{}` is undefined", print::text(value)) });
            }
        }
        for (at, premise) in premises.iter().enumerate() {
            let Some((place, change)) = change(at) else { continue };
            // Where the original's own hypotheses contradict each other, the change is not to blame.
            let is_contradicted =
                || attempt(&context, &premise.negated()).is_some() && attempt(&context, premise).is_none();
            if is_closed_and_false(&claim.hypotheses[at]) || is_contradicted() {
                let (before, after) = (print::text(&self.parent.hypotheses[place]), print::text(&claim.hypotheses[at]));
                let message = format!("this falsifies the hypothesis `{before}`, which becomes `{after}`");
                return Err(Rejected { change, message });
            }
            context = context.with(&suppose(premise));
        }
        Ok(())
    }

    /// A value that is seen to leave its variable's sort is bad input. One that is only not proved to fit is unknown.
    fn reject_misfits(&self, context: &Context) -> Result<(), Rejected> {
        for (place, hypothesis) in self.parent.hypotheses.iter().enumerate() {
            let Some((.., change)) = self.values.iter().find(|(variable, ..)| Some(variable) == self.owner(place))
            else {
                continue;
            };
            let needed = self.apply(hypothesis, None);
            let goal = meaning(&needed);
            let is_false = || !context.scope().plausible(&goal) || attempt(context, &goal.negated()).is_some();
            if context.side_condition(&goal).is_none() && is_false() {
                let message =
                    format!("this value leaves its variable's sort: `{}` does not hold", print::text(&needed));
                return Err(Rejected { change: *change, message });
            }
        }
        Ok(())
    }

    /// A function must have a value wherever the variable that it replaces has one.
    fn reject_partial_functions(&self, claim: &Claim) -> Result<(), Rejected> {
        for (variable, value, change) in self.values.iter().filter(|(variable, ..)| variable.sort.as_fun().is_some()) {
            let is_total = Claim { conclusion: value.unary(Op::Defined), ..claim.clone() };
            if !defined(value).is(Op::True) && refute(&is_total, false, Effort::Quick).is_ok() {
                let message = format!("this function is not defined on the whole domain of `{}`", variable.name);
                return Err(Rejected { change: *change, message });
            }
        }
        Ok(())
    }

    fn derive(&self, context: &Context, claim: &Claim, parent: Option<&Theorem>) -> Result<Theorem, String> {
        let mut context = context.clone();
        for (_, value, _) in &self.values {
            context = context.with(&prove(&context, &defined(value))?);
        }
        let refused = |_| "the kernel refused the substitution".to_string();
        let mut theorem = parent.cloned().unwrap_or_else(|| suppose(&closure(self.parent)));
        for variable in &self.parent.variables {
            theorem = theorem.specialise(&plain(&self.apply(&variable.term(), None))).map_err(refused)?;
        }
        // An axiom has one more premise: that its conclusion is defined.
        let value = plain(&claim.conclusion);
        let mut premises_left = self.parent.hypotheses.len();
        while let Some((premise, _)) = sides(theorem.conclusion(), Op::Implies)
            && (premises_left > 0 || *theorem.conclusion() != value)
        {
            let premise = prove_parts(&context, premise)?;
            context = context.with(&premise);
            theorem = theorem.modus_ponens(&premise).map_err(refused)?;
            premises_left = premises_left.saturating_sub(1);
        }
        prove_parts(&context.with(&theorem), &claim.goal())
    }
}

/// The prover seldom finds where a `forall` fails, but the search for counterexamples does.
fn is_closed_and_false(written: &Term) -> bool {
    let claim = Claim { variables: Vec::new(), hypotheses: Vec::new(), conclusion: written.clone() };
    written.fresh_id() == 0 && refute(&claim, false, Effort::Quick).is_ok()
}

/// Most parts of a substituted proposition are known as they stand; only some of its definedness is new.
pub fn prove_parts(context: &Context, goal: &Term) -> Result<Theorem, String> {
    let (mut context, mut reason) = (context.clone(), String::new());
    let proof = assemble(goal, &mut |part| {
        if let Some(known) = context.facts().find(|fact| fact.conclusion() == part) {
            return Some(known.clone());
        }
        let proof = prove(&context, part).map_err(|lack| reason = lack).ok()?;
        context = context.with(&proof);
        Some(proof)
    });
    proof.ok_or(reason)
}

/// The proposition that a proof of the claim would give.
fn closure(claim: &Claim) -> Term {
    let body = claim.premises().iter().rfold(claim.goal(), |rest, premise| premise.implies(&rest));
    claim.variables.iter().rfold(body, |rest, variable| Term::forall(variable, &rest))
}
