//! What the constant of an O or Õ statement may depend on.

use indexmap::IndexSet;

use super::outcome::Outcome;
use crate::kernel::{Node, Op, Term};
use crate::prove::derived::children;

impl Outcome {
    /// If the conclusion has an O or an Õ: the names of all that is fixed before its constant is chosen.
    pub fn constant_depends_on(&self) -> Option<Vec<String>> {
        let statement = &self.statement;
        let types = statement.types.iter().map(|sort| sort.name.to_string());
        let mut names = types.chain(statement.variables.iter().map(|variable| variable.var.name.to_string())).collect();
        bound_around(&statement.conclusion, &mut names);
        statement.conclusion.has_op(Op::Order).then(|| names.into_iter().collect())
    }
}

fn bound_around(term: &Term, names: &mut IndexSet<String>) {
    if !term.has_op(Op::Order) || term.is(Op::Order) {
        return;
    }
    match term.parameter(term.fresh_id()).filter(|_| matches!(term.node(), Node::Lambda(_))) {
        Some(variable) => {
            names.insert(variable.name.to_string());
            bound_around(&term.apply(&variable.term()), names);
        }
        None => children(term).iter().for_each(|child| bound_around(child, names)),
    }
}
