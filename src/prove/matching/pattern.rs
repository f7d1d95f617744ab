//! Matching a lemma's terms against a goal's. It only guesses values: the kernel checks each instance.

use super::binding::{Binding, has_unknown, unknown};
use super::fingerprint::Fingerprints;
use crate::kernel::{Fresh, Node, Op, Sort, Term, Var, Zone};
use crate::prove::derived::conjuncts;
use crate::prove::shape::comparison;

/// How many definitions one match may unfold.
const UNFOLDINGS: u8 = 24;

fn has_local(term: &Term) -> bool {
    Zone::Opened.occurs_in(term)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leniency {
    /// The instance must equal the term, up to field arithmetic and unfolding.
    Strict,
    /// Numbers and propositions that do not match are passed over, and lower the score.
    Lenient,
}

/// Extends `binding` so that `pattern` becomes `term`.
pub fn fit(
    prints: &Fingerprints,
    leniency: Leniency,
    binding: &Binding,
    pattern: &Term,
    term: &Term,
) -> Option<Binding> {
    let (binding, waiting) = (binding.clone(), Vec::new());
    let mut matcher =
        Matcher { prints, leniency, binding, waiting, opened: Fresh::new(Zone::Opened), unfoldings: UNFOLDINGS };
    (matcher.fit(pattern, term) && matcher.finish()).then_some(matcher.binding)
}

#[derive(Clone)]
struct Matcher<'a> {
    prints: &'a Fingerprints,
    leniency: Leniency,
    binding: Binding,
    /// Calls of an unknown function at arguments other than bound variables, which other places may determine.
    waiting: Vec<(Term, Term)>,
    opened: Fresh,
    unfoldings: u8,
}

impl Matcher<'_> {
    fn fit(&mut self, pattern: &Term, term: &Term) -> bool {
        if !self.binding.fit_sort(pattern.sort(), term.sort()) {
            return false;
        }
        if !has_unknown(pattern) && self.prints.agree(pattern, term) {
            let score = self.binding.score + 1 + term.size().ilog2() as i32;
            // A closed pattern such as `finite({})` has an unknown sort and nothing else.
            if pattern.fresh_id() == 0 && pattern != term {
                self.attempt(|matcher| matcher.fit_parts(pattern, term));
            }
            self.binding.score = score;
            return true;
        }
        if !has_unknown(pattern) && self.leniency == Leniency::Strict {
            return false;
        }
        let (head, arguments) = pattern.spine();
        match unknown(head) {
            Some(index) => self.fit_unknown(index, &arguments, pattern, term),
            None => self.attempt(|matcher| matcher.fit_parts(pattern, term)) || self.fit_otherwise(pattern, term),
        }
    }

    /// Runs `step`, and undoes it if it fails.
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut trial = self.clone();
        let fits = step(&mut trial);
        self.unfoldings = trial.unfoldings;
        if fits {
            *self = trial;
        }
        fits
    }

    fn fit_unknown(&mut self, index: usize, arguments: &[&Term], pattern: &Term, term: &Term) -> bool {
        if let Some(value) = self.binding.values[index].clone() {
            let sorted = |argument: &&Term| argument.instantiate_sorts(&self.binding.sorts);
            let call = arguments.iter().map(sorted).try_fold(value, |call, argument| call.try_apply(&argument));
            return call.is_ok_and(|call| self.fit(&call, term));
        }
        if arguments.iter().all(|argument| argument.as_var().is_some() && has_local(argument) && !has_unknown(argument))
        {
            return self.abstract_over(index, pattern, term) || self.pass_over(pattern, term);
        }
        self.waiting.push((pattern.clone(), term.clone()));
        true
    }

    /// Binds the unknown at the head of `pattern` to the function that sends its arguments to `term`.
    fn abstract_over(&mut self, index: usize, pattern: &Term, term: &Term) -> bool {
        let (head, arguments) = pattern.spine();
        let mut value = term.clone();
        for argument in arguments.into_iter().rev() {
            let argument = self.binding.apply(argument);
            value = match argument.as_var() {
                Some(var) => Term::lambda(var, &value),
                None => {
                    let hole = Var::new(self.opened.peek().max(value.fresh_id()), "x", argument.sort().clone());
                    Term::lambda(&hole, &value.replace(&[(argument, hole.term())]))
                }
            };
        }
        let fits = !has_local(&value) && self.binding.fit_sort(head.sort(), value.sort());
        if fits {
            self.binding.values[index] = Some(value);
        }
        fits
    }

    fn finish(&mut self) -> bool {
        while !self.waiting.is_empty() {
            let is_ready = |(pattern, _): &(Term, Term)| {
                unknown(pattern.spine().0).is_some_and(|index| self.binding.values[index].is_some())
            };
            let ready = self.waiting.iter().position(is_ready);
            let (pattern, term) = self.waiting.remove(ready.unwrap_or(0));
            if !(if ready.is_some() { self.fit(&pattern, &term) } else { self.force(&pattern, &term) }) {
                return false;
            }
        }
        true
    }

    /// Settles a call of a function that nothing else determined.
    fn force(&mut self, pattern: &Term, term: &Term) -> bool {
        let (head, arguments) = pattern.spine();
        let are_known = arguments.iter().all(|argument| !has_unknown(&self.binding.apply(argument)));
        let index = unknown(head).expect("a call of an unknown");
        (are_known && self.abstract_over(index, pattern, term))
            || self.attempt(|matcher| matcher.fit_parts(pattern, term))
            || self.attempt(|matcher| {
                matcher.find_arguments(&arguments, term) && matcher.abstract_over(index, pattern, term)
            })
            || self.pass_over(pattern, term)
    }

    /// Looks inside the term for arguments such as `S(i)`, where `S` is bound and `i` is unknown.
    fn find_arguments(&mut self, arguments: &[&Term], term: &Term) -> bool {
        arguments.iter().all(|argument| {
            let head = argument.spine().0;
            let mut is_found = !has_unknown(&self.binding.apply(argument));
            term.visit(|part| {
                let is_alike = head.as_var().zip(part.spine().0.as_var()).is_some_and(|(a, b)| a.id == b.id);
                is_found = is_found || (is_alike && self.attempt(|matcher| matcher.fit(argument, part)));
                !is_found
            });
            is_found
        })
    }

    fn fit_parts(&mut self, pattern: &Term, term: &Term) -> bool {
        match (pattern.node(), term.node()) {
            (Node::Lambda(_), _) | (_, Node::Lambda(_)) => {
                let id = self.opened.id();
                let open = |function: &Term| Some(function.apply(&function.parameter(id)?.term()));
                open(pattern).zip(open(term)).is_some_and(|(pattern, term)| self.fit(&pattern, &term))
            }
            (Node::Op(Op::And, _), Node::Op(Op::And, _)) if self.leniency == Leniency::Lenient => {
                self.fit_unordered(Op::And, &conjuncts(pattern), &conjuncts(term))
            }
            (Node::Op(op, patterns), Node::Op(found, terms)) => {
                let both_compare = comparison(pattern).is_some() && comparison(term).is_some();
                if op != found && !(both_compare && self.leniency == Leniency::Lenient) {
                    return false;
                }
                self.binding.score += if op.is_binder() { 4 } else { i32::from(op == found) };
                match op {
                    Op::Add | Op::Mul | Op::And | Op::Or => self.fit_unordered(*op, patterns, terms),
                    _ => patterns.iter().zip(terms).all(|(pattern, term)| self.fit(pattern, term)),
                }
            }
            (Node::App(function, argument), Node::App(found, given)) => {
                let flexible = unknown(pattern.spine().0).is_some();
                let rigid = |matcher: &mut Self| {
                    matcher.binding.fit_sort(function.sort(), found.sort()) && matcher.fit_parts(function, found)
                };
                (if flexible { self.fit(function, found) } else { rigid(self) }) && self.fit(argument, given)
            }
            (Node::Const(definition, patterns), Node::Const(found, sorts)) => {
                self.binding.score += 4;
                definition == found && patterns.iter().zip(sorts).all(|(a, b)| self.binding.fit_sort(a, b))
            }
            (Node::Var(var), Node::Var(found)) => {
                self.binding.score += 2;
                var.id == found.id
            }
            _ => false,
        }
    }

    /// Matches the parts of a sum, product, conjunction or disjunction in any order. Unknowns share what is left.
    fn fit_unordered(&mut self, op: Op, patterns: &[Term], terms: &[Term]) -> bool {
        let in_order = |matcher: &mut Self| {
            let leniency = std::mem::replace(&mut matcher.leniency, Leniency::Strict);
            let fits = patterns.iter().zip(terms).all(|(pattern, term)| matcher.fit(pattern, term));
            matcher.leniency = leniency;
            fits
        };
        if patterns.len() == terms.len() && self.attempt(in_order) {
            return true;
        }
        let (mut left, mut open) = (terms.to_vec(), Vec::new());
        let mut largest_first: Vec<&Term> = patterns.iter().collect();
        largest_first.sort_by_key(|pattern| std::cmp::Reverse(pattern.size()));
        for pattern in largest_first {
            if unknown(pattern.spine().0).is_some_and(|index| self.binding.values[index].is_none()) {
                open.push(pattern);
            } else if !self.take_best(pattern, &mut left) && self.leniency == Leniency::Strict {
                return false;
            }
        }
        self.share(op, open, left)
    }

    /// Matches `pattern` with the one of `terms` that suits it best, and removes that.
    fn take_best(&mut self, pattern: &Term, terms: &mut Vec<Term>) -> bool {
        let mut best: Option<(usize, Self)> = None;
        for (at, term) in terms.iter().enumerate() {
            let mut trial = self.clone();
            let to_beat = best.as_ref().map_or(self.binding.score, |(_, best)| best.binding.score);
            let is_strict = self.leniency == Leniency::Strict;
            if trial.fit(pattern, term) && (is_strict || trial.binding.score > to_beat) {
                best = Some((at, trial));
                if is_strict {
                    break;
                }
            }
        }
        best.map(|(at, matcher)| (*self, _) = (matcher, terms.remove(at))).is_some()
    }

    /// Gives each unknown at least one of the terms. One without arguments cannot take a term with a bound variable.
    fn share(&mut self, op: Op, mut unknowns: Vec<&Term>, mut terms: Vec<Term>) -> bool {
        unknowns.sort_by_key(|pattern| pattern.as_var().is_none());
        for (at, pattern) in unknowns.iter().enumerate() {
            let mut spare = terms.len().saturating_sub(unknowns.len() - at - 1);
            let (taken, rest): (Vec<Term>, Vec<Term>) = terms.into_iter().partition(|term| {
                let takes = spare > 0 && !(pattern.as_var().is_some() && has_local(term));
                spare -= usize::from(takes);
                takes
            });
            terms = rest;
            let fits = !taken.is_empty() && self.fit(pattern, &Term::join(op, taken));
            if !fits && self.leniency == Leniency::Strict {
                return false;
            }
        }
        terms.is_empty() || self.leniency == Leniency::Lenient
    }

    /// The tops differ: unfolds a definition, or compares values.
    fn fit_otherwise(&mut self, pattern: &Term, term: &Term) -> bool {
        if self.unfoldings > 0 {
            let unfolded = match term.unfolded() {
                Some(body) => Some((pattern.clone(), body)),
                None => pattern.unfolded().map(|body| (body, term.clone())),
            };
            if let Some((pattern, term)) = unfolded {
                self.unfoldings -= 1;
                return self.fit(&pattern, &term);
            }
        }
        if *term.sort() == Sort::Real && has_unknown(pattern) && self.binding.values.iter().any(Option::is_some) {
            let instance = self.binding.apply(pattern);
            if !has_unknown(&instance) && self.prints.agree(&instance, term) {
                self.binding.score += 2;
                return true;
            }
        }
        self.pass_over(pattern, term)
    }

    fn pass_over(&mut self, pattern: &Term, term: &Term) -> bool {
        self.binding.score -= 1;
        if *term.sort() == Sort::Real && has_unknown(pattern) && !has_local(term) {
            self.binding.unmatched.push((pattern.clone(), term.clone()));
        }
        self.leniency == Leniency::Lenient
    }
}
