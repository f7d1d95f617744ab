//! Putting back the names that `let` gave, which the elaborator has written out.

use super::read::{Reader, unguarded};
use crate::kernel::{Node, Term, Var};

impl Reader {
    /// `term` as an abbreviation in scope, applied to arguments if it has parameters.
    pub(super) fn abbreviated(&mut self, term: &Term) -> Option<Term> {
        let first_id = self.next_id;
        self.abbreviations.iter().rev().find_map(|(name, value)| {
            let mut matcher = Matcher { values: Vec::new(), first_id, next_id: first_id };
            let mut pattern = unguarded(value);
            while pattern.sort() != term.sort() {
                let parameter = matcher.fresh(&pattern)?;
                pattern = unguarded(&pattern.apply(&parameter.term()));
                matcher.values.push((parameter, None));
            }
            // A name for one variable or number would take over all its other uses.
            let is_found = pattern.size() > 1 && matcher.matches(&pattern, term);
            let arguments = matcher.values.into_iter().map(|(_, value)| value).collect::<Option<Vec<Term>>>()?;
            is_found.then(|| name.term().apply_all(&arguments))
        })
    }
}

/// First-order matching, blind to guards.
struct Matcher {
    values: Vec<(Var, Option<Term>)>,
    /// Variables from this id on are the matcher's own.
    first_id: u32,
    next_id: u32,
}

impl Matcher {
    fn fresh(&mut self, function: &Term) -> Option<Var> {
        self.next_id += 1;
        function.parameter(self.next_id)
    }

    fn matches(&mut self, pattern: &Term, term: &Term) -> bool {
        let (pattern, term) = (&unguarded(pattern), &unguarded(term));
        if pattern.sort() != term.sort() {
            return false;
        }
        if let Some((_, value)) = self.values.iter_mut().find(|(parameter, _)| pattern.as_var() == Some(parameter)) {
            return term.fresh_id() <= self.first_id && value.get_or_insert_with(|| term.clone()) == term;
        }
        match (pattern.node(), term.node()) {
            (Node::Op(op, parts), Node::Op(found, others)) => {
                op == found
                    && parts.len() == others.len()
                    && parts.iter().zip(others).all(|(part, other)| self.matches(part, other))
            }
            (Node::App(function, argument), Node::App(other_function, other_argument)) => {
                self.matches(function, other_function) && self.matches(argument, other_argument)
            }
            (Node::Lambda(_), Node::Lambda(_)) => {
                let var = self.fresh(pattern).expect("a function").term();
                self.matches(&pattern.apply(&var), &term.apply(&var))
            }
            _ => pattern == term,
        }
    }
}
