//! A claim, made ready for search.

use std::cell::OnceCell;

use crate::kernel::{
    Claim, Datum, Family, Model, Node, Op, Outcome, Refutation, Sort, SortVar, Term, Trial, Var, defined, plain,
};
use crate::number::Rational;
use crate::sample::{Region, conjuncts};

/// Definitions are written out for the floats only up to this size.
const MAX_UNFOLDED_SIZE: u32 = 5000;

/// One way for the conclusion to fail: the assumptions hold and the goal does not.
pub struct Target {
    pub assumptions: Vec<Term>,
    pub goal: Term,
    /// Whether it only says that something is defined.
    pub is_condition: bool,
}

/// A confirmed refutation, and the same model with values for the opened variables too.
pub struct Found {
    pub refutation: Refutation,
    pub model: Model,
}

pub struct Problem<'a> {
    pub claim: &'a Claim,
    pub is_axiom: bool,
    trial: OnceCell<Trial>,
    /// The claim's variables, then those opened from quantifiers in its conclusion.
    pub variables: Vec<Var>,
    /// The written conclusion, with those quantifiers opened.
    pub conclusion: Term,
    /// The plain hypotheses, one conjunct each.
    pub premises: Vec<Term>,
    /// Those of them that floats can evaluate, with definitions written out, and their region.
    pub facts: Vec<Term>,
    pub region: Region,
    /// The targets that floats can evaluate.
    pub targets: Vec<Target>,
    /// Whether floats can evaluate all the hypotheses, and whether the conclusion too.
    pub has_all_facts: bool,
    pub is_arithmetic: bool,
}

impl<'a> Problem<'a> {
    pub fn new(claim: &'a Claim, is_axiom: bool) -> Self {
        let mut variables = claim.variables.clone();
        let conclusion = opened(&claim.conclusion, &mut variables);
        let mut premises = Vec::new();
        claim.premises().iter().for_each(|premise| conjuncts(premise, &mut premises));
        let mut facts = Vec::new();
        premises.iter().for_each(|premise| conjuncts(&unfolded(premise), &mut facts));
        let (condition, mut targets) = (unfolded(&defined(&conclusion)), Vec::new());
        if is_axiom {
            conjuncts(&condition, &mut facts);
        } else {
            split(&condition, &[], true, &mut targets);
        }
        split(&unfolded(&plain(&conclusion)), &[], false, &mut targets);
        let counts = (facts.len(), targets.len());
        facts.retain(is_arithmetic);
        targets.retain(|target| target.assumptions.iter().chain([&target.goal]).all(is_arithmetic));
        let (has_all_facts, is_arithmetic) = (counts.0 == facts.len(), counts == (facts.len(), targets.len()));
        targets.retain(|target| !facts.contains(&target.goal));
        let region = Region::new(&facts, &scalars(&variables));
        let trial = OnceCell::new();
        Problem {
            claim,
            is_axiom,
            trial,
            variables,
            conclusion,
            premises,
            facts,
            region,
            targets,
            has_all_facts,
            is_arithmetic,
        }
    }

    /// The region of the facts and some more.
    pub fn region_with(&self, more: &[Term]) -> Region {
        Region::new(&[&self.facts, more].concat(), &scalars(&self.variables))
    }

    pub fn is_integer(&self, var: &Var) -> bool {
        let is_var = |term: &Term| term.as_in_int().and_then(Term::as_var) == Some(var);
        let assumptions = self.targets.iter().flat_map(|target| &target.assumptions);
        self.premises.iter().chain(assumptions).any(is_var)
    }

    /// The types that a model must give a size.
    pub fn types(&self) -> Vec<SortVar> {
        let mut types = Vec::new();
        self.variables.iter().for_each(|var| var.sort.collect_vars(&mut types));
        for term in self.claim.hypotheses.iter().chain([&self.conclusion]) {
            term.sort_vars().into_iter().for_each(|var| Sort::Var(var).collect_vars(&mut types));
        }
        types
    }

    pub fn trial(&self) -> &Trial {
        self.trial.get_or_init(|| Trial::new(self.claim, self.is_axiom))
    }

    /// Asks the kernel. The values of opened variables become the witnesses that it tries first.
    pub fn confirm(&self, model: &Model, work: &mut u64) -> Option<Found> {
        let opened = model.values.iter().filter(|(var, _)| !self.claim.variables.contains(var));
        let witnesses: Vec<Rational> = opened.filter_map(|(_, datum)| number_in(datum).cloned()).collect();
        let model = Model { witnesses, ..model.clone() };
        match self.trial().check(&model, work) {
            Outcome::Refuted(refutation) => Some(Found { refutation, model }),
            _ => None,
        }
    }
}

pub fn number_in(datum: &Datum) -> Option<&Rational> {
    match datum {
        Datum::Term(term) => term.as_num(),
        _ => None,
    }
}

pub fn is_scalar(sort: &Sort) -> bool {
    matches!(sort, Sort::Real | Sort::Prop)
}

fn scalars(variables: &[Var]) -> Vec<Term> {
    variables.iter().filter(|var| is_scalar(&var.sort)).map(Var::term).collect()
}

/// Replaces the quantifiers "for every number" and "for every element" by new variables, where the conclusion asserts them.
fn opened(conclusion: &Term, variables: &mut Vec<Var>) -> Term {
    match conclusion.as_op() {
        Some((Op::Forall, [set])) if matches!(set.sort().as_set(), Some(Sort::Real | Sort::Var(_))) => {
            let id = variables.iter().map(|var| var.id + 1).fold(conclusion.fresh_id(), u32::max);
            let Some(var) = set.parameter(id) else { return conclusion.clone() };
            variables.push(var.clone());
            opened(&set.apply(&var.term()), variables)
        }
        Some((Op::Implies, [filter, body])) if body.has_op(Op::Forall) => filter.implies(&opened(body, variables)),
        Some((Op::And, parts)) if conclusion.has_op(Op::Forall) => {
            Term::join(Op::And, parts.iter().map(|part| opened(part, variables)).collect())
        }
        _ => conclusion.clone(),
    }
}

fn split(goal: &Term, assumptions: &[Term], is_condition: bool, targets: &mut Vec<Target>) {
    match goal.as_op() {
        Some((Op::True, _)) => {}
        Some((Op::And, parts)) => parts.iter().for_each(|part| split(part, assumptions, is_condition, targets)),
        Some((Op::Implies, [filter, body])) => {
            let mut assumptions = assumptions.to_vec();
            conjuncts(filter, &mut assumptions);
            split(body, &assumptions, is_condition, targets);
        }
        _ if assumptions.contains(goal) => {}
        _ => targets.push(Target { assumptions: assumptions.to_vec(), goal: goal.clone(), is_condition }),
    }
}

/// A plain term with the definitions outside its binders written out.
pub fn unfolded(term: &Term) -> Term {
    fn within(term: &Term, budget: &mut u32) -> Term {
        if !term.has_definition() || term.as_op().is_some_and(|(op, _)| op.is_binder()) || !is_scalar(term.sort()) {
            return term.clone();
        }
        match term.unfolded() {
            Some(body) if body.size() <= *budget => {
                *budget -= body.size();
                within(&body, budget)
            }
            Some(_) => term.clone(),
            None => term.map(0, |part| within(part, budget)),
        }
    }
    within(term, &mut MAX_UNFOLDED_SIZE.clone())
}

/// Whether the only unknowns of a plain term are real and propositional variables.
fn is_arithmetic(term: &Term) -> bool {
    let mut arithmetic = term.size() <= 4 * MAX_UNFOLDED_SIZE;
    term.visit(|part| {
        arithmetic &= match part.node() {
            Node::Num(_) => true,
            Node::Var(var) => is_scalar(&var.sort),
            Node::Op(op, _) => {
                matches!(op.family(), Family::Arithmetic | Family::Conditional | Family::Logical) || *op == Op::Int
            }
            _ => part.as_in_int().is_some(),
        };
        arithmetic
    });
    arithmetic
}
