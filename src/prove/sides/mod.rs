//! Proves a step by comparing its two sides. A real step copies a long expression and changes one part.
//!
//! Calls and binders that can be shown equal become one atom (`atoms`), sums and expectations are taken apart (`linear`),
//! and binders are compared by their bodies (`order`). Arithmetic then does the rest, around what it does not understand.

mod atoms;
mod lemmas;
mod linear;
mod order;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Context;
use super::derived::{backwards, forwards, split, suppose};
use super::scalar::{Scope, Strength};
use crate::kernel::{Op, Sort, Term, Theorem, Var};
pub use atoms::tidied;

/// Binders and arguments inside one another.
const DEEPEST: usize = 8;

/// What is known at one place of the comparison.
#[derive(Clone)]
struct Place {
    /// It has no facts.
    blank: Context,
    /// The facts that arithmetic can use, with their atoms in canonical form.
    scope: Scope,
    /// Those that are stated for all values of a variable.
    general: Vec<Theorem>,
    /// Those that say that a binder is defined, and that a set is finite.
    regular: Vec<Theorem>,
    /// The canonical atoms.
    atoms: Vec<Term>,
    /// For each atom that has been met, the equation with its canonical form if that differs.
    forms: FxHashMap<Term, Option<Theorem>>,
    /// What has been shown with no hypothesis, such as that a range is finite.
    shown: Rc<RefCell<FxHashMap<Term, Option<Theorem>>>>,
    is_linear: bool,
    fresh_id: u32,
    depth: usize,
}

/// A theorem that concludes exactly `goal`, a plain proposition. `blank` gives the library and the budget.
pub fn prove(blank: &Context, facts: &[Theorem], goal: &Term) -> Option<Theorem> {
    let mut facts = facts.to_vec();
    facts.sort_by_key(|fact| fact.conclusion().size() > 12);
    let all = || facts.iter().map(Theorem::conclusion).chain([goal]);
    let has_linear = all().any(|term| term.has_op(Op::Sum) || term.has_op(Op::Expect));
    let attempt = |is_linear: bool| {
        let (general, regular, atoms, forms, shown) = Default::default();
        let (scope, fresh_id) = (blank.scope().clone(), all().map(Term::fresh_id).max().unwrap_or(0));
        let mut place =
            Place { blank: blank.clone(), scope, general, regular, atoms, forms, shown, is_linear, fresh_id, depth: 0 };
        place.add(&facts);
        place.show(goal, Strength::Full)
    };
    let budget = &blank.budget;
    budget
        .within(budget.left() / (1 + u64::from(has_linear)), || attempt(false))
        .or_else(|| has_linear.then(|| attempt(true))?)
}

fn is_regularity(term: &Term) -> bool {
    matches!(term.as_op(), Some((Op::Summable | Op::HasMean | Op::Finite | Op::Integrable | Op::Exists, _)))
}

impl Place {
    fn add(&mut self, facts: &[Theorem]) {
        let mut ground = Vec::new();
        for part in facts.iter().flat_map(split) {
            match part.conclusion() {
                statement if statement.is(Op::True) => {}
                statement if statement.is(Op::Forall) => self.general.push(part),
                statement if is_regularity(statement) => self.regular.push(part),
                _ => ground.push(part),
            }
        }
        for fact in ground {
            // A premise that is evident, such as that an index is in its range, would only make arithmetic split cases.
            if let Some([premise, _]) = fact.conclusion().arguments(Op::Implies)
                && let Some(conclusion) =
                    self.scope.prove(premise, Strength::Light).and_then(|proof| fact.modus_ponens(&proof).ok())
            {
                self.add(&[conclusion]);
                continue;
            }
            let canonical = self.canonical(fact.conclusion()).and_then(|equation| forwards(&equation, &fact));
            self.scope = self.scope.with(&canonical.unwrap_or(fact));
        }
    }

    fn supposing(&self, premise: &Term) -> Place {
        let mut place = self.clone();
        place.add(&[suppose(premise)]);
        place
    }

    /// A new variable for a function, and this place with what the general facts say of it.
    fn opening(&self, function: &Term, guard: Option<&Term>) -> Option<(Place, Var)> {
        let var = function.parameter(self.fresh_id.max(function.fresh_id())).filter(|_| self.depth < DEEPEST)?;
        self.blank.budget.spend(200).then_some(())?;
        let mut place = Place { fresh_id: var.id + 1, depth: self.depth + 1, ..self.clone() };
        place.add(&Vec::from_iter(guard.map(|set| suppose(&set.apply(&var.term())))));
        let heads: Vec<Var> = function.vars().into_iter().filter(|head| head.sort != Sort::Real).collect();
        let is_related = |fact: &&Theorem| heads.iter().any(|head| fact.conclusion().has_var(head));
        let instances = self.general.iter().filter(is_related).filter_map(|fact| fact.specialise(&var.term()).ok());
        place.add(&instances.collect::<Vec<_>>());
        Some((place, var))
    }

    fn show(&mut self, goal: &Term, strength: Strength) -> Option<Theorem> {
        self.blank.budget.spend(10 + u64::from(goal.size())).then_some(())?;
        match goal.as_op() {
            Some((Op::True, _)) => Some(Theorem::conjoin(&[])),
            Some((Op::Eq, [a, b])) if a == b => Theorem::reflexivity(a).ok(),
            Some((Op::And, parts)) => {
                let (mut place, mut proofs) = (self.clone(), Vec::new());
                for part in parts {
                    place.add(&proofs[proofs.len().saturating_sub(1)..]);
                    proofs.push(place.show(part, strength)?);
                }
                Some(Theorem::conjoin(&proofs))
            }
            Some((Op::Implies, [premise, rest])) => {
                self.supposing(premise).show(rest, strength)?.discharge(premise).ok()
            }
            Some((Op::Forall, [body])) => {
                if let Some(known) = self.general.iter().find(|fact| fact.conclusion() == goal) {
                    return Some(known.clone());
                }
                let (mut place, var) = self.opening(body, None)?;
                place.show(&body.apply(&var.term()), strength)?.generalise(&var).ok()
            }
            Some((Op::Eq, [p, q])) if *p.sort() == Sort::Prop => {
                self.show(&p.implies(q), strength)?.equivalence(&self.show(&q.implies(p), strength)?).ok()
            }
            Some((Op::Eq, [f, g])) if f.sort().as_fun().is_some() => {
                let (mut place, var) = self.opening(f, None)?;
                place.show(&f.apply(&var.term()).equals(&g.apply(&var.term())), strength)?.extensionality(&var).ok()
            }
            Some((Op::Eq, [a, b])) if *a.sort() != Sort::Real => self.equal_calls(a, b),
            _ if is_regularity(goal) => self.regularity(goal),
            _ => match self.canonical(goal) {
                Some(equation) => {
                    backwards(&equation, &self.compare(&equation.conclusion().arguments(Op::Eq)?[1], strength)?)
                }
                None => self.compare(goal, strength),
            },
        }
    }

    fn arithmetic(&self, goal: &Term, strength: Strength) -> Option<Theorem> {
        let budget = &self.blank.budget;
        let search = || {
            budget.within(budget.left() / if self.depth == 0 { 4 } else { 8 } * 3, || self.scope.prove(goal, strength))
        };
        self.scope
            .prove(goal, Strength::Light)
            .or_else(|| (strength == Strength::Full && self.scope.plausible(goal)).then(search)?)
    }

    /// Shows a proposition whose atoms are canonical.
    fn compare(&mut self, goal: &Term, strength: Strength) -> Option<Theorem> {
        let found = self.arithmetic(goal, strength);
        if found.is_some() || strength == Strength::Light || !atoms::has_binder(goal) {
            return found;
        }
        let mut place = self.clone();
        let mut facts = place.bounds(goal);
        facts.extend(if self.is_linear { place.gathered(goal) } else { place.comparisons(goal) });
        facts.iter().for_each(|fact| place.scope = place.scope.with(fact));
        (!facts.is_empty()).then(|| place.arithmetic(goal, strength))?
    }
}
