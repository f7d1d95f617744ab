//! A step as a goal, with the facts and the routine conditions that might give it, as kernel terms.

use std::collections::BTreeSet;

use super::select::select;
use super::sites::{Matcher, Site, sites, supposed};
use crate::kernel::{Op, Sort, Term, Var, meaning, plain};
use crate::latex::{Ambiguities, Ambiguity, Expr, Fact, Kind, Meaning, Origin, Paper, Randomness, Reading, Step};
use crate::prove::derived::conjuncts;
use crate::prove::sides::tidied;

const INSTANCES_OF_FACT: usize = 4;
const MOST_INSTANCES: usize = 24;
/// A larger fact is left out, unless a `% leq:` line states it.
const LARGEST_FACT: u32 = 1_500;
/// How far definitions are followed into the definitions that they use.
const DEEPEST_DEFINITION: usize = 4;

#[derive(Clone, PartialEq)]
pub enum Basis {
    /// `is_sure` unless it is used at values for which the text may not mean it.
    Fact {
        fact: usize,
        is_sure: bool,
    },
    Routine(Routine),
    /// What the notation says: a norm is not negative.
    Notation,
}

/// What authors leave unsaid.
#[derive(Clone, PartialEq)]
pub enum Routine {
    Defined,
    Positive(Var),
    Whole,
    InRange,
    FiniteSet,
    FiniteMean,
}

#[derive(Clone)]
pub struct Premise {
    /// A plain proposition.
    pub term: Term,
    pub basis: Basis,
}

#[derive(Clone)]
pub struct Problem<'p> {
    pub paper: &'p Paper,
    pub step: &'p Step,
    pub reading: Reading,
    pub flipped: Ambiguities,
    pub meaning: Meaning,
    /// The written step.
    pub goal: Term,
    /// Each chosen fact with its written term.
    pub facts: Vec<(usize, Term)>,
    /// The surest come first.
    pub premises: Vec<Premise>,
}

impl<'p> Problem<'p> {
    /// The goal and the facts as they are written. `None` if the sorts of the step do not fit.
    pub fn new(
        paper: &'p Paper,
        step: &'p Step,
        reading: Reading,
        flipped: Ambiguities,
        excluded: &BTreeSet<usize>,
    ) -> Option<Problem<'p>> {
        let chosen = select(paper, step, &reading, excluded);
        let mut randomness = Randomness::default();
        randomness.learn(reading.formulas(), true);
        chosen.iter().for_each(|fact| randomness.learn(paper.facts[*fact].reading.formulas(), false));
        let declared = reading.declarations.variables.iter().map(|variable| variable.var.name.to_string());
        let mut meaning =
            Meaning::new(randomness, paper.has_binary_logarithms || flipped.has(Ambiguity::Base), declared);
        let goal = meaning.statement(&reading)?;
        let mut problem =
            Problem { paper, step, reading, flipped, meaning, goal, facts: Vec::new(), premises: Vec::new() };
        for at in chosen {
            let term = problem.statement(&paper.facts[at], &|given| !step.scope.contains(&given));
            let is_small = |term: &Term| term.size() <= LARGEST_FACT || paper.facts[at].origin == Origin::Directive;
            problem.facts.extend(term.filter(is_small).map(|term| (at, term)));
        }
        Some(problem)
    }

    /// A fact, under those of its own hypotheses that `is_premise` accepts. A definition that only it knows is lent.
    fn statement(&mut self, fact: &Fact, is_premise: &dyn Fn(usize) -> bool) -> Option<Term> {
        let facts = &self.paper.facts;
        let is_lent = |at: usize| {
            matches!(facts[at].origin, Origin::Definition(_))
                && self.step.scope.iter().all(|known| facts[*known].origin != facts[at].origin)
        };
        let is_repeated = |at: usize| {
            self.step.scope.iter().any(|known| facts[*known].place == facts[at].place && facts[at].is_general)
        };
        let under: Vec<usize> =
            fact.under.iter().copied().filter(|at| is_premise(*at) && !is_lent(*at) && !is_repeated(*at)).collect();
        let claim = self.meaning.statement(&fact.reading)?;
        under.iter().try_rfold(claim, |rest, at| Some(self.meaning.statement(&facts[*at].reading)?.implies(&rest)))
    }

    /// Adds the facts, their instances at the atoms of the goal, and the routine conditions.
    pub fn with_premises(mut self) -> Problem<'p> {
        let stated = |(fact, term): &(usize, Term)| Premise {
            term: meaning(term),
            basis: Basis::Fact { fact: *fact, is_sure: true },
        };
        self.premises = self.facts.iter().map(stated).collect();
        let mut targets = sites(&plain(&self.goal), &mut self.meaning);
        for round in 0..DEEPEST_DEFINITION {
            let count = self.premises.len();
            self.facts.clone().iter().for_each(|(fact, term)| self.instantiate(*fact, term, &targets));
            if round > 0 && self.premises.len() == count {
                break;
            }
            let is_definition = |premise: &&Premise| matches!(premise.basis, Basis::Fact { fact, .. } if matches!(self.paper.facts[fact].origin, Origin::Definition(_)));
            let new: Vec<Term> = self.premises[count..]
                .iter()
                .chain(&self.premises[..self.facts.len()])
                .filter(is_definition)
                .map(|it| it.term.clone())
                .collect();
            targets = new
                .iter()
                .flat_map(|term| sites(term, &mut self.meaning))
                .filter(|site| site.binders.is_empty())
                .take(40)
                .collect();
        }
        self.add_conditions();
        self
    }

    pub fn add(&mut self, term: Term, basis: Basis) {
        if self.premises.iter().all(|known| known.term != term) {
            self.premises.push(Premise { term, basis });
        }
    }

    /// The variables that a fact may hold at other values of, each with whether it surely does.
    fn general_variables(&self, fact: &Fact) -> Vec<(Var, bool)> {
        let symbols = fact.reading.formulas().flat_map(Expr::free_symbols);
        let indices =
            symbols.flat_map(|symbol| symbol.parts.iter().take(symbol.as_symbol().map_or(0, |it| it.indices)));
        let is_index =
            |key: &&str| key.len() == 1 && key.starts_with(char::is_lowercase) || matches!(*key, "\\ell" | "\\tau");
        let is_defined = |key: &&str| {
            self.step.scope.iter().any(|at| self.paper.facts[*at].origin == Origin::Definition(key.to_string()))
        };
        let indices = indices
            .flat_map(Expr::free_symbols)
            .filter_map(Expr::key)
            .filter(|key| fact.is_general && is_index(key) && !is_defined(key));
        let mut found: Vec<(Var, bool)> = Vec::new();
        let outcome = fact.is_general.then_some((" outcome", matches!(fact.origin, Origin::Definition(_))));
        for (key, is_sure) in
            fact.universal.iter().map(|key| (key.as_str(), true)).chain(indices.map(|key| (key, false))).chain(outcome)
        {
            let declared = fact.reading.declarations.variables.iter().map(|variable| &variable.var);
            let mut declared = declared.filter(|var| *var.name == *key && matches!(fact.origin, Origin::Definition(_)));
            let var = self
                .meaning
                .unknowns
                .get(key)
                .map(|it| &it.var)
                .or_else(|| declared.next())
                .filter(|var| var.sort == Sort::Real && found.iter().all(|(known, _)| known != *var));
            found.extend(var.cloned().map(|var| (var, is_sure)));
        }
        found
    }

    fn instantiate(&mut self, at: usize, written: &Term, targets: &[Site]) {
        let (paper, step) = (self.paper, self.step);
        let fact = &paper.facts[at];
        let general = self.general_variables(fact);
        let variables: Vec<Var> =
            general.iter().map(|(var, _)| var.clone()).filter(|var| written.has_var(var)).collect();
        if variables.is_empty() {
            return;
        }
        let claim = supposed(&plain(written)).1;
        let is_definition = matches!(fact.origin, Origin::Definition(_)) && claim.is(Op::Eq);
        let source =
            if is_definition { claim.as_op().map_or(claim.clone(), |(_, sides)| sides[0].clone()) } else { claim };
        let mut patterns = sites(&source, &mut self.meaning);
        patterns.retain(|site| {
            !site.is_argument
                && site.term.as_var().is_none()
                && site.term.as_op().is_none()
                && variables.iter().any(|var| site.term.has_var(var))
        });
        // What was supposed of an index where the fact was stated must hold of its new value too.
        let is_premise = |given: usize| {
            !step.scope.contains(&given)
                || !paper.facts[given].is_general && paper.facts[given].origin != Origin::Directive
        };
        let Some(statement) = self.statement(fact, &is_premise) else { return };
        let mut found: Vec<(Term, bool)> = Vec::new();
        for (pattern, target) in patterns.iter().flat_map(|pattern| targets.iter().map(move |target| (pattern, target)))
        {
            if pattern.term.spine().0 != target.term.spine().0
                || found.len() == INSTANCES_OF_FACT
                || self.premises.len() > self.facts.len() + MOST_INSTANCES
            {
                continue;
            }
            let mut matcher = Matcher { variables: &variables, ignored: &pattern.binders, values: Vec::new() };
            if !matcher.matches(&tidied(&pattern.term), &tidied(&target.term)) {
                continue;
            }
            matcher.values.retain(|(var, value)| var != value);
            if matcher.values.is_empty() {
                continue;
            }
            let is_sure = matcher
                .values
                .iter()
                .all(|(var, _)| general.iter().any(|(known, is_sure)| *is_sure && known.term() == *var));
            let instance = statement.replace(&matcher.values);
            // Only a definition surely says that its terms are defined at other values.
            let term = target.closed(&tidied(&plain(&instance)), true);
            if self.premises.iter().all(|known| known.term != term) {
                self.add_ranges(&plain(&statement), &matcher.values, target);
                self.add(term.clone(), Basis::Fact { fact: at, is_sure });
                found.push((term, is_sure));
            }
        }
    }

    /// The premises of a statement that only put an index in its range, at its new values.
    pub fn add_ranges(&mut self, statement: &Term, values: &[(Term, Term)], site: &Site) {
        let mut rest = statement;
        while let Some([premise, conclusion]) = rest.arguments(Op::Implies) {
            for part in conjuncts(premise) {
                let (head, arguments) = part.spine();
                let subjects: Vec<&Term> = match part.as_op() {
                    Some((Op::Le | Op::Lt, sides)) if sides.iter().all(|side| side.size() <= 4) => {
                        sides.iter().collect()
                    }
                    None if head.is(Op::Int) || head.as_var().is_some() => {
                        arguments.last().copied().into_iter().collect()
                    }
                    _ => Vec::new(),
                };
                if subjects.iter().any(|subject| values.iter().any(|(var, _)| var == *subject && self.is_index(var))) {
                    self.add(site.closed(&tidied(&part.replace(values)), true), Basis::Routine(Routine::InRange));
                }
            }
            rest = conclusion;
        }
    }

    pub fn is_index(&self, term: &Term) -> bool {
        let unknown = term.as_var().and_then(|var| self.meaning.unknown(var));
        unknown.is_some_and(|it| matches!(it.kind, Kind::Symbol { .. }) && crate::latex::is_index_letter(&it.latex))
    }
}
