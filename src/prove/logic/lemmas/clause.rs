//! A lemma or a quantified fact, taken apart into unknowns, premises and one conclusion.

use crate::kernel::{Node, Op, Sort, SortVar, Term, Theorem, Var, Zone, defined};
use crate::number::work;
use crate::prove::derived::{conjuncts, forwards};
use crate::prove::logic::memory::Shared;
use crate::prove::matching::{Binding, has_unknown, unknown};
use crate::prove::rule::Rule;
use crate::prove::shape::{is_atom, is_regularity, is_transparent};
use indexmap::IndexSet;
use std::sync::Arc;

/// How many definitions are opened on the way to a conclusion.
const UNFOLDINGS: usize = 3;
const MOST_CLAUSES: usize = 200;
const MOST_TRIGGERS: usize = 8;

pub type Clauses = Arc<[Arc<Clause>]>;
pub type Sorts = Vec<(SortVar, Sort)>;

/// One move from a theorem towards one of its conclusions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Move {
    Value,
    Premise,
    Part(usize),
    Unfold,
}

#[derive(Clone)]
pub struct Clause {
    theorem: Theorem,
    /// The theorem's sort variables. The unknown sorts stand for them, in order.
    sort_vars: Vec<SortVar>,

    path: Vec<Move>,
    pub unknowns: Vec<Var>,
    pub premises: Vec<Term>,
    pub conclusion: Term,
    /// The subterms of the conclusion that call for an instance when they appear, largest first.
    pub triggers: Vec<Term>,
    /// False if the clause only says that the statement is defined.
    pub is_stated: bool,
}

/// A conclusion, and the facts that came with it.
pub struct Instance {
    pub theorem: Theorem,
    pub beside: Vec<Theorem>,
}

fn unknown_sort(index: usize, var: &SortVar) -> SortVar {
    SortVar { id: Zone::Unknown.id(index), name: var.name.clone() }
}

impl Rule {
    pub fn clauses(&self) -> &Clauses {
        self.clauses.get_or_init(|| work::shared(|| Clause::of_rule(self).into()))
    }
}

impl Clause {
    /// The clauses of a fact, whose sorts are fixed.
    pub fn of_fact(fact: &Theorem) -> Vec<Arc<Clause>> {
        let mut found = Vec::new();
        Clause::start(fact, Vec::new()).explore(&[], None, &mut found);
        found.into_iter().map(Arc::new).collect()
    }

    /// The clauses of a lemma. In each, the first unknowns are the lemma's variables.
    fn of_rule(rule: &Rule) -> Vec<Arc<Clause>> {
        let mut found = Vec::new();
        let opening = rule.claim.variables.len() + rule.claim.hypotheses.len();
        let has_conditions = !defined(&rule.claim.conclusion).is(Op::True);
        let whole = Some(opening + usize::from(has_conditions));
        let start = Clause::start(&rule.theorem, rule.theorem.conclusion().sort_vars());
        start.explore(&rule.claim.variables, whole, &mut found);
        if has_conditions {
            found.iter_mut().for_each(|clause| clause.is_stated = clause.path.get(opening) != Some(&Move::Part(0)));
        }
        found.into_iter().map(Arc::new).collect()
    }

    /// The clause whose unknowns are the witnesses of an existential goal, and whose premises are what they must satisfy.
    pub fn of_existence(goal: &Term) -> Clause {
        let mut clause = Clause { conclusion: goal.clone(), ..Clause::start(&Theorem::conjoin(&[]), Vec::new()) };
        let mut rest = goal.clone();
        while let Some([body]) = rest.arguments(Op::Exists) {
            let mut parts = conjuncts(&clause.open(body, None));
            rest = parts.pop().expect("a conjunct");
            clause.premises.extend(parts);
        }
        clause.premises.push(rest);
        let unfolded: Vec<Term> = clause.premises.iter().filter_map(Term::unfolded).collect();
        clause.premises.extend(unfolded.iter().flat_map(conjuncts));
        clause.triggers = triggers(&Term::join(Op::And, clause.premises.clone()));
        clause
    }

    fn start(theorem: &Theorem, sort_vars: Vec<SortVar>) -> Clause {
        let renamed = |(index, var): (usize, &SortVar)| (var.clone(), Sort::Var(unknown_sort(index, var)));
        let renaming: Vec<_> = sort_vars.iter().enumerate().map(renamed).collect();
        Clause {
            theorem: theorem.clone(),
            conclusion: theorem.conclusion().instantiate_sorts(&renaming),
            sort_vars,

            path: Vec::new(),
            unknowns: Vec::new(),
            premises: Vec::new(),
            triggers: Vec::new(),
            is_stated: true,
        }
    }

    /// The body at a new unknown.
    fn open(&mut self, body: &Term, named_as: Option<&Var>) -> Term {
        let mut var = body.parameter(Zone::Unknown.id(self.unknowns.len())).expect("a predicate");
        var.name = named_as.map_or(var.name, |original| original.name.clone());
        self.unknowns.push(var.clone());
        body.apply(&var.term())
    }

    fn then(mut self, step: Move, conclusion: Term) -> Clause {
        self.path.push(step);
        Clause { conclusion, ..self }
    }

    /// `whole` is the length of the path to a lemma's conclusion, which is a clause even if it is quantified.
    fn explore(mut self, names: &[Var], whole: Option<usize>, found: &mut Vec<Clause>) {
        let conclusion = self.conclusion.clone();
        if whole == Some(self.path.len()) && matches!(conclusion.as_op(), Some((Op::Forall | Op::Implies, _))) {
            found.push(Clause { triggers: triggers(&conclusion), ..self.clone() });
        }
        match conclusion.as_op() {
            _ if found.len() >= MOST_CLAUSES || self.presumes(&conclusion) => {}
            Some((Op::Forall, [body])) => {
                let body = self.open(body, names.get(self.unknowns.len()));
                self.then(Move::Value, body).explore(names, whole, found);
            }
            Some((Op::Implies, [premise, rest])) => {
                self.premises.extend(conjuncts(premise));
                self.then(Move::Premise, rest.clone()).explore(names, whole, found);
            }
            Some((Op::And, parts)) => {
                for (at, part) in parts.iter().enumerate() {
                    self.clone().then(Move::Part(at), part.clone()).explore(names, whole, found);
                }
            }
            _ => {
                if !is_regularity(&conclusion) {
                    self.triggers = triggers(&conclusion);
                }
                found.push(self.clone());
                let opened = self.path.iter().filter(|step| **step == Move::Unfold).count();
                if let Some(body) = conclusion.unfolded().filter(|_| opened < UNFOLDINGS) {
                    self.triggers.clear();
                    self.then(Move::Unfold, body).explore(names, whole, found);
                }
            }
        }
    }

    /// Whether a premise says this already, so that a search through the clause would go round in a circle.
    fn presumes(&self, conclusion: &Term) -> bool {
        let says = |premise: &Term| premise.unfolded().is_some_and(|body| conjuncts(&body).contains(conclusion));
        self.premises.iter().any(|premise| premise == conclusion || says(premise))
    }

    pub fn blank(&self) -> Binding {
        Binding::new(self.unknowns.len())
    }

    /// Whether the unknown occurs in the conclusion or a premise.
    pub fn uses(&self, unknown: &Var) -> bool {
        self.conclusion.has_var(unknown) || self.premises.iter().any(|premise| premise.has_var(unknown))
    }

    /// The sort of an unknown, with `real` for the sorts that nothing determined.
    pub fn sort_of(&self, sort: &Sort, binding: &Binding) -> Sort {
        let default = |(index, var): (usize, &SortVar)| (unknown_sort(index, var), Sort::Real);
        sort.instantiate(&binding.sorts)
            .instantiate(&self.sort_vars.iter().enumerate().map(default).collect::<Vec<_>>())
    }

    /// The conclusion at a complete binding, with `prove` for each premise.
    pub fn instance(
        &self,
        shared: &Shared,
        binding: &Binding,
        prove: &mut dyn FnMut(&Term) -> Option<Theorem>,
    ) -> Option<Instance> {
        let sort = |(index, var): (usize, &SortVar)| {
            (var.clone(), self.sort_of(&Sort::Var(unknown_sort(index, var)), binding))
        };
        let sorts: Vec<_> = self.sort_vars.iter().enumerate().map(sort).collect();
        let mut theorem = shared.at_sorts(&self.theorem, sorts)?;
        let (mut values, mut beside) = (binding.values.iter().cloned(), Vec::new());
        for steps in self.path.chunk_by(|a, b| (*a, *b) == (Move::Value, Move::Value)) {
            theorem = match &steps[0] {
                Move::Value => {
                    theorem.specialise_all(&values.by_ref().take(steps.len()).collect::<Option<Vec<_>>>()?).ok()?
                }
                Move::Premise => {
                    theorem.modus_ponens(&prove(&theorem.conclusion().arguments(Op::Implies)?[0])?).ok()?
                }
                Move::Unfold => forwards(&Theorem::unfold(theorem.conclusion()).ok()?, &theorem)?,
                Move::Part(at) => {
                    let mut parts = theorem.conjuncts().ok()?;
                    let chosen = parts.remove(*at);
                    beside.extend(parts);
                    chosen
                }
            };
        }
        Some(Instance { theorem, beside })
    }
}

/// Calls and binders that mention an unknown; failing those, functions such as `log`.
fn triggers(conclusion: &Term) -> Vec<Term> {
    let (mut calls, mut functions) = (IndexSet::new(), IndexSet::new());
    let mut pending = vec![conclusion.clone()];
    while let Some(term) = pending.pop() {
        term.visit(|part| {
            if !has_unknown(part) || part.sort().as_fun().is_some() || unknown(part.spine().0).is_some() {
                return has_unknown(part);
            }
            match part.node() {
                Node::Op(Op::Forall | Op::Exists, _) => {}
                _ if is_atom(part) => {
                    let is_new = calls.insert(part.clone());
                    let abbreviates = part.head_definition().is_some_and(|definition| is_transparent(definition));
                    pending.extend(part.unfolded().filter(|_| is_new && abbreviates && calls.len() < MOST_TRIGGERS));
                }
                Node::Op(Op::Add | Op::Neg | Op::Mul, _) => {}
                Node::Op(op, _) if op.is_arithmetic() || *op == Op::Ind => drop(functions.insert(part.clone())),
                _ => {}
            }
            true
        });
    }
    let mut found: Vec<Term> = if calls.is_empty() { functions } else { calls }.into_iter().collect();
    found.sort_by_key(|trigger| std::cmp::Reverse(trigger.size()));
    found.truncate(MOST_TRIGGERS);
    found
}
