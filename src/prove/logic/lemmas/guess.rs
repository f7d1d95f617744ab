//! Values for the unknowns of a clause: from the goal's shape, its subterms, the facts, and variables' names.

use super::clause::Clause;
use crate::kernel::{Op, Sort, Term, Var};
use crate::prove::logic::Context;
use crate::prove::logic::strategies::one_change;
use crate::prove::matching::{Binding, Leniency, fit, has_unknown, unknown};
use crate::prove::shape::{Head, comparison, head, is_folded, is_regularity};
use indexmap::IndexSet;

/// How many partial bindings are kept.
const BEAM: usize = 16;
/// A premise smaller than this, such as `x > 0`, says little about which value is meant.
const TELLING_SIZE: u32 = 5;

/// The subterms that a trigger may match.
#[derive(Default, Clone)]
pub struct Terms(IndexSet<Term>);

impl Terms {
    pub fn add(&mut self, term: &Term) {
        term.visit(|part| part.as_num().is_none() && self.0.insert(part.clone()));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// A search for bindings of one clause.
pub struct Guess<'a> {
    context: &'a Context,
    clause: &'a Clause,
    leniency: Leniency,
    beam: Vec<Binding>,
}

impl<'a> Guess<'a> {
    pub fn new(context: &'a Context, clause: &'a Clause, leniency: Leniency, start: Binding) -> Guess<'a> {
        Guess { context, clause, leniency, beam: vec![start] }
    }

    /// Keeps the best distinct bindings among the old and those that `extend` makes from them.
    fn grow(&mut self, mut extend: impl FnMut(&Binding) -> Vec<Binding>) {
        let mut all: Vec<Binding> = self.beam.iter().flat_map(&mut extend).collect();
        all.append(&mut self.beam);
        all.sort_by_key(|binding| -binding.score);
        for binding in all {
            if self.beam.len() < BEAM && !self.beam.iter().any(|kept| kept.values == binding.values) {
                self.beam.push(binding);
            }
        }
    }

    fn match_any(&mut self, leniency: Leniency, pattern: &Term, terms: &[Term]) {
        let (prints, budget) = (&self.context.shared.prints, &self.context.shared.budget);
        // Each match multiplies the work, so a pass may extend only the best bindings.
        let mut left = self.context.pass().beam;
        self.grow(|binding| {
            let terms = if left > 0 { terms } else { &[] };
            left = left.saturating_sub(1);
            let affordable = terms.iter().take_while(|_| budget.spend(1 + u64::from(pattern.size()) / 4));
            let fitted = affordable.filter_map(|term| fit(prints, leniency, binding, pattern, term));
            fitted.filter(|found| found.score > binding.score).collect()
        });
    }

    /// Matches the whole conclusion against the goal.
    pub fn by_goal(mut self, goal: &Term) -> Self {
        let mut goals = vec![goal.clone()];
        if let Some((op, left, right)) = comparison(goal)
            && (op == Op::Eq || self.clause.conclusion.is(Op::Eq))
        {
            goals.push(right.binary(op, left));
        }
        goals.extend(one_change(self.context, goal));
        self.match_any(self.leniency, &self.clause.conclusion, &goals);
        // The goal says more about what is meant than a fact that happens to match a premise.
        self.beam.iter_mut().for_each(|binding| binding.score *= 2);
        self
    }

    pub fn by_triggers(mut self, terms: &Terms) -> Self {
        for trigger in &self.clause.triggers {
            let wanted = head(trigger);
            let through_definitions = self.leniency == Leniency::Lenient && is_binder_or_folded(trigger);
            let suits = |term: &&Term| {
                head(term) == wanted
                    || (through_definitions && is_binder_or_folded(term) && is_folded(term) != is_folded(trigger))
            };
            let candidates: Vec<Term> = terms.0.iter().filter(suits).cloned().collect();
            self.match_any(self.leniency, trigger, &candidates);
        }
        self
    }

    pub fn best(mut self) -> Binding {
        self.beam.swap_remove(0)
    }

    /// Drops the bindings in which nothing matched.
    pub fn matched(mut self) -> Self {
        self.beam.retain(|binding| binding.score > 0);
        self
    }

    /// Matches premises against facts: the telling ones, or all those that still have an unknown.
    pub fn by_premises(mut self, only_telling: bool) -> Self {
        if self.beam.iter().all(Binding::is_complete) {
            return self;
        }
        let mut premises: Vec<&Term> = self.clause.premises.iter().filter(|premise| has_unknown(premise)).collect();
        premises.sort_by_key(|premise| (is_regularity(premise), std::cmp::Reverse(premise.size())));
        for premise in premises {
            let vars = premise.vars();
            let is_open = |binding: &Binding| {
                vars.iter().filter_map(|var| unknown(&var.term())).any(|index| binding.values[index].is_none())
            };
            let is_telling = premise.size() >= TELLING_SIZE || vars.iter().any(|var| var.sort != Sort::Real);
            if (only_telling && !is_telling) || !self.beam.iter().any(is_open) {
                continue;
            }
            let wanted = head(premise);
            let is_flexible = unknown(premise.spine().0).is_some();
            let suits = |fact: &&Term| {
                head(fact) == wanted
                    || (comparison(fact).is_some() && comparison(premise).is_some())
                    || (is_flexible && matches!(head(fact), Head::Var(_) | Head::Definition(_)) && !is_regularity(fact))
            };
            let is_large = premise.size() >= TELLING_SIZE && !is_flexible;
            let leniency = if is_large { self.leniency } else { Leniency::Strict };
            let could_fit = |fact: &&Term| leniency == Leniency::Lenient || !clashes(premise, fact);
            let facts: Vec<Term> = self.context.ranked_facts().filter(suits).filter(could_fit).cloned().collect();
            self.match_any(leniency, premise, &facts);
        }
        self
    }

    /// Gives unknowns the variables of the same name.
    pub fn by_names(mut self, variables: &[Var]) -> Self {
        let unknowns = &self.clause.unknowns;
        self.grow(|start| {
            let mut binding = start.clone();
            for (index, unknown) in unknowns.iter().enumerate() {
                let mut namesakes = variables.iter().filter(|var| var.name == unknown.name);
                if binding.values[index].is_none() {
                    binding = namesakes.find_map(|var| binding.with(unknown, &var.term())).unwrap_or(binding);
                }
            }
            binding.score += i32::from(binding.values != start.values);
            vec![binding]
        });
        self
    }

    /// Solves the pairs that matching passed over, where one unknown occurs once.
    pub fn by_solving(mut self) -> Self {
        self.grow(|start| {
            let mut binding = start.clone();
            for (pattern, term) in &start.unmatched {
                if let Some((index, value)) = solve(&binding.apply(pattern), term.clone()) {
                    binding.values[index] = Some(value);
                    binding.score += 1;
                }
            }
            vec![binding]
        });
        self
    }

    /// The complete bindings, best first. An unknown that is still open takes each of its `candidates` in turn.
    pub fn complete(mut self, candidates: impl Fn(&Var, &Binding) -> Vec<Term>) -> Vec<Binding> {
        for (index, unknown) in self.clause.unknowns.iter().enumerate() {
            if self.beam.iter().all(|binding| binding.values[index].is_some()) {
                continue;
            }
            let is_used = self.clause.uses(unknown);
            let fill = |binding: Binding| match binding.values[index] {
                Some(_) => vec![binding],
                None if !is_used => {
                    let any = Var::new(0, "x", self.clause.sort_of(&unknown.sort, &binding));
                    binding.with(unknown, &any.term()).into_iter().collect()
                }
                None => {
                    let choices = candidates(unknown, &binding);
                    let is_arbitrary = binding.is_arbitrary || choices.len() > 1;
                    let filled = choices.iter().filter_map(|term| binding.with(unknown, term));
                    filled.map(|found| Binding { score: found.score - 2, is_arbitrary, ..found }).collect()
                }
            };
            self.beam = std::mem::take(&mut self.beam).into_iter().flat_map(fill).collect();
            self.grow(|_| Vec::new());
        }
        self.beam
    }
}

/// Whether two comparisons differ in their relation, or have different numbers on one side.
fn clashes(pattern: &Term, term: &Term) -> bool {
    let differ = |pattern: &Term, term: &Term| {
        pattern.as_num().is_some()
            && pattern != term
            && !term.has_definition()
            && (term.fresh_id() > 0 || term.as_num().is_some())
    };
    match (comparison(pattern), comparison(term)) {
        (Some((op, a, b)), Some((other, c, d))) => op != other || differ(a, c) || differ(b, d),
        _ => false,
    }
}

fn is_binder_or_folded(term: &Term) -> bool {
    is_folded(term) || term.as_op().is_some_and(|(op, _)| op.is_binder())
}

/// The value of the one unknown in `pattern` that makes it `value`, where arithmetic can be undone.
pub fn solve(pattern: &Term, value: Term) -> Option<(usize, Term)> {
    if let Some(index) = unknown(pattern) {
        return Some((index, value));
    }
    let (op, parts) = pattern.as_op()?;
    let (open, known): (Vec<Term>, Vec<Term>) = parts.iter().cloned().partition(has_unknown);
    let [open] = &open[..] else { return None };
    let value = match op {
        Op::Neg => value.unary(Op::Neg),
        Op::Add => &value - &Term::join(Op::Add, known),
        Op::Mul => &value / &Term::join(Op::Mul, known),
        Op::Div if *open == parts[0] => &value * &parts[1],
        Op::Div => &parts[0] / &value,
        _ => return None,
    };
    solve(open, value)
}
