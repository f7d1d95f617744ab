//! Applying library lemmas: those that a method names, and those tagged as facts about an atom.

use super::state::State;
use crate::kernel::{Atom, Inequality, Op, Term, Theorem, Var, Zone, comparison};
use crate::prove::derived::{conjuncts, sides, split};
use crate::prove::matching::{Binding, Fingerprints, Leniency, fit};
use crate::prove::rule::{Library, Named, Rule, Tag};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

/// A tagged lemma, with the part of its conclusion that must match.
pub struct Triggered {
    pub rule: Arc<Rule>,
    /// With unknowns for the lemma's variables, as the trigger has.
    pub conclusion: Term,
    trigger: Term,
}

type Found = Rc<[Triggered]>;

/// The library, with its tagged lemmas indexed as they are asked for.
pub struct Lemmas {
    library: Rc<dyn Library>,
    prints: Fingerprints,
    tagged: RefCell<FxHashMap<(Tag, Op), Found>>,
}

impl Lemmas {
    pub fn new(library: Rc<dyn Library>) -> Lemmas {
        Lemmas { library, prints: Fingerprints::default(), tagged: RefCell::default() }
    }

    /// The lemmas with this tag whose conclusion has an `op` term with all the variables in it, or has `op` on both sides.
    pub fn about(&self, tag: Tag, op: Op) -> Found {
        if let Some(known) = self.tagged.borrow().get(&(tag, op)) {
            return known.clone();
        }
        let triggered = |rule: Arc<Rule>| {
            let unknown = |(at, var): (usize, &Var)| Var { id: Zone::Unknown.id(at), ..var.clone() };
            let unknowns: Vec<Var> = rule.claim.variables.iter().enumerate().map(unknown).collect();
            let pairs = rule.claim.variables.iter().zip(&unknowns).map(|(var, unknown)| (var.term(), unknown.term()));
            let conclusion = rule.conclusion.replace(&pairs.collect::<Vec<_>>());
            let mut trigger = None;
            conclusion.visit(|part| {
                let covers = tag == Tag::Mono || unknowns.iter().all(|var| part.has_var(var));
                trigger = trigger.take().or_else(|| (part.is(op) && covers).then(|| part.clone()));
                trigger.is_none()
            });
            let trigger = trigger.filter(|_| rule.theorem.conclusion().sort_vars().is_empty())?;
            Some(Triggered { rule, conclusion, trigger })
        };
        let found: Found = self.library.tagged(tag, Some(op)).into_iter().filter_map(triggered).collect();
        self.tagged.borrow_mut().insert((tag, op), found.clone());
        found
    }
}

impl State {
    /// The conclusion of a named lemma at these values. Each premise must be among `given`, or evident.
    pub fn apply(&self, name: Named, values: &[Term], given: &[&Inequality]) -> Option<Theorem> {
        let rule = self.shared.lemmas.library.named(name)?;
        let from_given = |premise: &Term| given.iter().find_map(|fact| fact.conclude(premise, self).ok());
        self.conclusions(&rule, values, &mut |premise| from_given(premise).or_else(|| self.evident(premise)))?.pop()
    }

    /// The parts of a lemma's conclusion at these values, given a way to prove the parts of its premises.
    pub fn conclusions(
        &self,
        rule: &Rule,
        values: &[Term],
        prove: &mut impl FnMut(&Term) -> Option<Theorem>,
    ) -> Option<Vec<Theorem>> {
        self.spend(12);
        let mut theorem = rule.instance(values)?;
        while let Some((premise, _)) = sides(theorem.conclusion(), Op::Implies) {
            theorem = theorem.modus_ponens(&crate::prove::derived::assemble(premise, prove)?).ok()?;
        }
        // What comes before is the definedness of the conclusion.
        let (mut parts, wanted) = (split(&theorem), conjuncts(&rule.conclusion).len());
        Some(parts.split_off(parts.len().saturating_sub(wanted)))
    }

    /// Values for the lemma's variables that make each pattern its term.
    pub fn matching(&self, rule: &Rule, pairs: &[(&Term, &Term)]) -> Option<Vec<Term>> {
        let extend = |binding: Binding, (pattern, term): &(&Term, &Term)| {
            fit(&self.shared.lemmas.prints, Leniency::Strict, &binding, pattern, term)
        };
        pairs.iter().try_fold(Binding::new(rule.claim.variables.len()), extend)?.values.into_iter().collect()
    }

    /// The instances at `term` of the `@bound` lemmas that are equations for it, or of the others.
    fn instances(&self, term: &Term, equations: bool) -> impl Iterator<Item = Vec<Theorem>> {
        let op = term.as_op().map(|(op, _)| op).filter(|op| !op.is_binder());
        let lemmas = op.map_or(Rc::from([]), |op| self.shared.lemmas.about(Tag::Bound, op));
        (0..lemmas.len()).filter_map(move |index| {
            let Triggered { rule, conclusion, trigger } = &lemmas[index];
            let is_equation = sides(conclusion, Op::Eq).is_some_and(|(left, _)| left == trigger);
            let values = self.matching(rule, &[(trigger, Some(term).filter(|_| is_equation == equations)?)])?;
            self.conclusions(rule, &values, &mut |premise| self.evident(premise))
        })
    }

    /// `term = value`, by a `@bound` equation whose premises are evident.
    pub fn library_equation(&self, term: &Term) -> Option<Theorem> {
        self.instances(term, true).find_map(|mut parts| {
            let equation = parts.pop()?;
            let (left, _) = sides(equation.conclusion(), Op::Eq)?;
            if left == term {
                return Some(equation);
            }
            let same = crate::kernel::Normal::of(term, self).equals(&crate::kernel::Normal::of(left, self)).ok()?;
            crate::prove::derived::transitivity(&same, &equation)
        })
    }

    /// What the other `@bound` lemmas say about an atom.
    pub fn atom_facts(&self, atom: &Atom) -> Vec<Inequality> {
        if atom.term().as_op().is_none() || atom.as_group().is_some() {
            return Vec::new();
        }
        if let Some(facts) = self.provisional.borrow().atom_facts.get(atom) {
            return facts.clone();
        }
        self.provisional.borrow_mut().atom_facts.insert(atom.clone(), Vec::new());
        let parts = self.instances(atom.term(), false).flatten().filter(|part| comparison(part.conclusion()).is_some());
        let gaps = parts.filter_map(|part| Inequality::of(&part, self).ok());
        let facts: Vec<Inequality> = gaps.flat_map(|gap| [self.rounded(&gap), Some(gap)]).flatten().collect();
        self.provisional.borrow_mut().atom_facts.insert(atom.clone(), facts.clone());
        facts
    }
}
