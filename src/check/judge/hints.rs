//! Finds the facts, lemmas and definitions that a `by` names.

use super::Judge;
use super::instance::instance;
use crate::elaborate::{self, Declaration, Target};
use crate::kernel::{Term, Var, plain};
use crate::prove::Hint;
use crate::syntax::Span;

/// An author's hints as the prover takes them.
#[derive(Default)]
pub struct Hints {
    pub usable: Vec<Hint>,
    /// The name and place of each usable one that the author wrote.
    pub written: Vec<(String, Span)>,
    /// The labels of those that are not proved.
    pub missing: Vec<String>,
}

impl Judge<'_> {
    pub fn hints(&mut self, written: &[elaborate::Hint]) -> Hints {
        let mut hints = Hints::default();
        for hint in written {
            let usable = match &hint.target {
                Target::Def(def) => Ok(Hint::Unfold(def.definition.clone())),
                Target::Lemma(lemma, values) => self.lemma(lemma, values).ok_or_else(|| format!("`{}`", hint.name)),
                Target::Fact(values) => match self.names.get(&hint.name).cloned() {
                    Some(Ok(fact)) if !values.is_empty() => {
                        Ok(Hint::Fact(instance(&fact, values).unwrap_or_else(|| {
                            self.warn(
                                hint.span,
                                format!("`{}` does not quantify variables of these names and sorts", hint.name),
                            );
                            fact
                        })))
                    }
                    Some(fact) => fact.map(Hint::Fact),
                    // A hypothesis that `with` made trivial.
                    None => continue,
                },
            };
            match usable {
                Ok(usable) => {
                    hints.usable.push(usable);
                    hints.written.push((hint.name.clone(), hint.span));
                }
                Err(label) => hints.missing.push(label),
            }
        }
        hints
    }

    /// A cited lemma, unless it is known not to hold. A failure is then put down to it, so it counts as trusted.
    fn lemma(&mut self, lemma: &Declaration, values: &[(Var, Term)]) -> Option<Hint> {
        let node = self.statements.order.node(lemma);
        if node.is_some_and(|node| self.excluded.contains(&node)) {
            return None;
        }
        let rule = self.statements.cited(lemma)?;
        self.trusted.extend(rule.theorem.sources().iter().cloned());
        let place = |(var, value): &(Var, Term)| {
            Some((rule.claim.variables.iter().position(|known| known == var)?, plain(value)))
        };
        let values = values.iter().filter_map(place).collect();
        Some(Hint::Lemma(rule, values))
    }
}
