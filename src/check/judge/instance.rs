//! `by fact(x = value)`: a quantified fact at the values that its author names.

use crate::kernel::{Op, Term, Theorem, plain};
use crate::prove::derived::{fresh_id, suppose};

/// The fact with each named `forall` replaced by its instance, unless some name matches none.
pub fn instance(fact: &Theorem, values: &[(String, Term)]) -> Option<Theorem> {
    let first_id = values.iter().map(|(_, value)| value.fresh_id()).fold(fresh_id(fact), u32::max);
    let mut unused: Vec<&str> = values.iter().map(|(name, _)| name.as_str()).collect();
    walk(fact, values, first_id, &mut unused).filter(|_| unused.is_empty())
}

fn walk(fact: &Theorem, values: &[(String, Term)], next_id: u32, unused: &mut Vec<&str>) -> Option<Theorem> {
    let statement = fact.conclusion();
    match statement.as_op() {
        _ if !statement.has_op(Op::Forall) => Some(fact.clone()),
        Some((Op::And, _)) => {
            let parts = fact.conjuncts().ok()?;
            let parts: Option<Vec<Theorem>> = parts.iter().map(|part| walk(part, values, next_id, unused)).collect();
            Some(Theorem::conjoin(&parts?))
        }
        Some((Op::Implies, [condition, _])) => {
            walk(&fact.modus_ponens(&suppose(condition)).ok()?, values, next_id, unused)?.discharge(condition).ok()
        }
        Some((Op::Forall, [body])) => {
            let var = body.parameter(next_id)?;
            let name = statement.hint().unwrap_or(&var.name);
            match values.iter().find(|(given, value)| *given == **name && *value.sort() == var.sort) {
                Some((given, value)) => {
                    unused.retain(|name| name != given);
                    walk(&fact.specialise(&plain(value)).ok()?, values, next_id, unused)
                }
                None => walk(&fact.specialise(&var.term()).ok()?, values, next_id + 1, unused)?.generalise(&var).ok(),
            }
        }
        _ => Some(fact.clone()),
    }
}
