//! Carries out a declaration's `with`, and gives the result its names and declared sorts.

use std::sync::Arc;

use super::specialise::{Change, Request, Specialised};
use crate::elaborate::{Fact, Specialisation, Statement, Substitution, Type, Variable};
use crate::kernel::{Claim, Term, Theorem, Var};

/// A declaration's statement.
pub struct Derived {
    pub statement: Arc<Statement>,
    pub inherited: Option<Inherited>,
}

/// What a corollary gets from its parent.
pub struct Inherited {
    /// The specialised conclusion from the statement's premises, or why that is unknown.
    pub proof: Result<Theorem, String>,
    /// Whether the author wrote the conclusion.
    pub is_shown: bool,
    /// Whether the statement was not derived, and may say what the parent does not: its limit may be wrong, or a
    /// function that was put in may have a smaller domain, or drop an argument with its conditions.
    pub is_guess: bool,
}

pub fn derived(with: &Specialisation, parent: &Statement, result: Specialised) -> Derived {
    let is_shown = with.show.is_some();
    let is_delicate = with.changes.iter().any(|change| change.is_limit || change.var.sort.as_fun().is_some());
    let is_guess = is_delicate && !is_shown && result.proof.is_err();
    let statement = Arc::new(statement(with, parent, &result));
    Derived { statement, inherited: Some(Inherited { proof: result.proof, is_shown, is_guess }) }
}

pub fn request(with: &Specialisation, parent: &Statement) -> Request {
    let terms =
        with.renaming.iter().map(|(from, to)| (from.term().instantiate_sorts(&with.sorts), to.term())).collect();
    let renaming = Substitution { sorts: with.sorts.clone(), terms };
    let renamed = |var: &Var| with.renaming.iter().find(|(from, _)| from == var).map_or(var, |(_, to)| to).clone();
    let claim = Claim {
        variables: parent.variables.iter().map(|variable| renamed(&variable.var)).collect(),
        hypotheses: parent.hypotheses.iter().map(|fact| renaming.term(&fact.term)).collect(),
        conclusion: renaming.term(&parent.conclusion),
    };
    // The parent may stand in the same section, and then it has that section's hypotheses already.
    let added = with.new_hypotheses.iter().map(|fact| &fact.term).filter(|term| !claim.hypotheses.contains(term));
    let change = |change: &crate::elaborate::Change| match change.is_limit {
        true => Change::Limit(change.var.clone(), change.value.clone()),
        false => Change::Value(change.var.clone(), change.value.clone()),
    };
    Request {
        memberships: (0..claim.hypotheses.len()).filter(|at| parent.hypotheses[*at].is_membership).collect(),
        variables: with.new_variables.clone(),
        hypotheses: added.cloned().collect(),
        changes: with.changes.iter().map(change).collect(),
        parent: claim,
    }
}

fn statement(with: &Specialisation, parent: &Statement, result: &Specialised) -> Statement {
    let variable = |var: &Var| {
        let declared = with.variables.iter().find(|variable| variable.var == *var).cloned();
        declared.unwrap_or_else(|| Variable { var: var.clone(), ty: Type::Whole(var.sort.clone()) })
    };
    let hypothesis = |(term, origin): (&Term, &Option<usize>)| {
        let own = || with.new_hypotheses.iter().find(|fact| fact.term == *term);
        let original = origin.map(|at| &parent.hypotheses[at]).or_else(own);
        let name = original.and_then(|fact| fact.name.clone());
        Fact {
            name,
            term: term.clone(),
            is_membership: original.is_some_and(|fact| fact.is_membership),
            span: Default::default(),
        }
    };
    Statement {
        types: with.types.clone(),
        extensionality: with.extensionality.clone(),
        variables: result.claim.variables.iter().map(variable).collect(),
        hypotheses: result.claim.hypotheses.iter().zip(&result.origins).map(hypothesis).collect(),
        conclusion: with.show.clone().unwrap_or_else(|| result.claim.conclusion.clone()),
    }
}
