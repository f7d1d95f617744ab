//! A statement as its author wrote it, and the only ways for it to become a named theorem.
//! Those that need no proof are open to the `Ledger` alone.

use super::logic::ensure;
use super::theorem::Basis;
use super::{Op, Origin, Refusal, Sort, Source, Standing, Term, Theorem, Var, defined, meaning, plain};
use std::sync::Arc;

/// For all values of the variables, the hypotheses give the conclusion. All terms are written ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub variables: Vec<Var>,
    /// Memberships such as `n in nat` are among them.
    pub hypotheses: Vec<Term>,
    pub conclusion: Term,
}

impl Claim {
    /// What a proof may assume: the meaning of each hypothesis.
    pub fn premises(&self) -> Vec<Term> {
        self.hypotheses.iter().map(meaning).collect()
    }

    /// What a proof must show: the meaning of the conclusion.
    pub fn goal(&self) -> Term {
        meaning(&self.conclusion)
    }

    /// Checks that `proof` shows the goal from the premises alone.
    /// The result is `forall variables, premise => … => goal`, and its one source has this name.
    pub fn certify(&self, proof: &Theorem, name: &str, origin: &Origin) -> Result<Theorem, Refusal> {
        self.ensure_propositions()?;
        ensure(*proof.conclusion() == self.goal(), Refusal::Mismatch)?;
        let premises = self.premises();
        ensure(proof.hypotheses().iter().all(|used| premises.contains(used)), Refusal::Hypothesis)?;
        self.close(self.goal(), name, origin, Standing::Proved, proof.sources().to_vec())
    }

    /// Takes the claim on trust. Its conclusion applies only where it is defined:
    /// the result is `forall variables, premise => … => defined(conclusion) => conclusion`.
    pub(super) fn axiom(&self, name: &str, origin: &Origin, citation: &str) -> Result<Theorem, Refusal> {
        self.ensure_propositions()?;
        let (condition, value) = (defined(&self.conclusion), plain(&self.conclusion));
        let goal = if condition.is(Op::True) { value } else { condition.implies(&value) };
        self.close(goal, name, origin, Standing::Axiom(citation.into()), Vec::new())
    }

    /// Takes a lemma on trust, in the form that `certify` gives, with the axioms that it rests on.
    pub(super) fn admit(&self, name: &str, origin: &Origin, axioms: Vec<Arc<Source>>) -> Result<Theorem, Refusal> {
        self.ensure_propositions()?;
        self.close(self.goal(), name, origin, Standing::Admitted, axioms)
    }

    fn ensure_propositions(&self) -> Result<(), Refusal> {
        let mut terms = self.hypotheses.iter().chain([&self.conclusion]);
        ensure(terms.all(|term| *term.sort() == Sort::Prop), Refusal::Sort)
    }

    fn close(
        &self,
        goal: Term,
        name: &str,
        origin: &Origin,
        standing: Standing,
        uses: Vec<Arc<Source>>,
    ) -> Result<Theorem, Refusal> {
        let body = self.premises().iter().rfold(goal, |rest, premise| premise.implies(&rest));
        let statement = self.variables.iter().rfold(body, |rest, var| Term::forall(var, &rest));
        ensure(statement.fresh_id() == 0, Refusal::FreeVariable)?;
        let (name, origin) = (name.into(), origin.clone());
        Ok(Basis::source(Source { name, origin, standing, uses, statement: statement.clone() }).prove(statement))
    }
}
