//! The unknowns of a pattern, and values for them.

use crate::kernel::{Sort, SortVar, Term, Var, Zone};

pub fn has_unknown(term: &Term) -> bool {
    Zone::Unknown.occurs_in(term)
}

/// The place of an unknown in a binding.
pub fn unknown(term: &Term) -> Option<usize> {
    Zone::Unknown.index(term.as_var()?.id)
}

/// Values for some of a pattern's unknowns.
#[derive(Clone)]
pub struct Binding {
    pub values: Vec<Option<Term>>,
    pub sorts: Vec<(SortVar, Sort)>,
    /// How much of the patterns was found in the terms.
    pub score: i32,
    /// Pairs of a pattern and a number that a lenient match passed over.
    pub unmatched: Vec<(Term, Term)>,
    /// Whether a value was picked from several with nothing to go on.
    pub is_arbitrary: bool,
}

impl Binding {
    pub fn new(unknowns: usize) -> Binding {
        Binding {
            values: vec![None; unknowns],
            sorts: Vec::new(),
            score: 0,
            unmatched: Vec::new(),
            is_arbitrary: false,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.values.iter().all(Option::is_some)
    }

    /// The pattern with the values that are known so far.
    pub fn apply(&self, pattern: &Term) -> Term {
        let pair = |(index, value): (usize, &Option<Term>)| {
            let value = value.clone()?;
            Some((Var::new(Zone::Unknown.id(index), "", value.sort().clone()).term(), value))
        };
        let pairs: Vec<_> = self.values.iter().enumerate().filter_map(pair).collect();
        pattern.instantiate_sorts(&self.sorts).replace(&pairs)
    }

    /// This binding with `value` for the unknown, if the sorts fit.
    pub fn with(&self, unknown: &Var, value: &Term) -> Option<Binding> {
        let mut binding = self.clone();
        binding.values[Zone::Unknown.index(unknown.id)?] = Some(value.clone());
        binding.fit_sort(&unknown.sort, value.sort()).then_some(binding)
    }

    pub fn fit_sort(&mut self, pattern: &Sort, sort: &Sort) -> bool {
        match (pattern, sort) {
            (Sort::Var(var), _) if Zone::Unknown.index(var.id).is_some() => {
                match self.sorts.iter().find(|(from, _)| from == var) {
                    Some((_, known)) => known == sort,
                    None => {
                        self.sorts.push((var.clone(), sort.clone()));
                        true
                    }
                }
            }
            (Sort::Fun(a, b), Sort::Fun(c, d)) => self.fit_sort(a, c) && self.fit_sort(b, d),
            (Sort::Dist(a), Sort::Dist(b)) => self.fit_sort(a, b),
            _ => pattern == sort,
        }
    }
}
