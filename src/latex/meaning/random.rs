//! Which symbols vary with the outcome of an experiment.
//!
//! A symbol under an expectation or a probability is random, unless it is an index or the formula takes it outside.

use indexmap::IndexSet;

use crate::latex::formula::{Expr, Head};

#[derive(Clone, Default)]
pub struct Randomness {
    pub random: IndexSet<String>,
    /// Those that the step has outside, which are taken not to be random inside either.
    pub steady: IndexSet<String>,
}

#[derive(Default)]
struct Survey<'a> {
    outside: IndexSet<&'a str>,
    indices: IndexSet<&'a str>,
    drawn: IndexSet<&'a str>,
    /// The symbols under each operator.
    bodies: Vec<IndexSet<&'a str>>,
}

impl<'a> Survey<'a> {
    fn visit(&mut self, expr: &'a Expr, is_inside: bool) {
        match &expr.head {
            Head::Mean(law) => {
                let symbols = expr.parts[0].free_symbols().into_iter().filter(|symbol| symbol.as_symbol().is_some());
                self.bodies.push(symbols.filter_map(Expr::key).collect());
                self.drawn.extend(law.drawn.iter().map(String::as_str));
            }
            Head::Symbol(symbol) => {
                self.outside.extend((!is_inside).then_some(symbol.key.as_str()));
                self.note_indices(expr.parts.iter().take(symbol.indices));
            }
            Head::Binder(_, var) => {
                self.indices.insert(&var.key);
                self.note_indices(expr.parts.iter().take(1));
            }
            _ => {}
        }
        let is_inside = is_inside || matches!(expr.head, Head::Mean(_));
        expr.parts.iter().for_each(|part| self.visit(part, is_inside));
    }

    fn note_indices(&mut self, parts: impl Iterator<Item = &'a Expr>) {
        let plain = parts.flat_map(Expr::free_symbols).filter(|symbol| symbol.parts.is_empty());
        self.indices.extend(plain.filter_map(Expr::key));
    }
}

impl Randomness {
    /// Takes in the formulas of the step, and then those of each fact.
    pub fn learn<'a>(&mut self, formulas: impl Iterator<Item = &'a Expr>, is_step: bool) {
        let mut survey = Survey::default();
        formulas.for_each(|formula| survey.visit(formula, false));
        if is_step {
            self.steady = survey.outside.difference(&survey.indices).map(|key| key.to_string()).collect();
        }
        for body in &survey.bodies {
            let may_vary = |key: &&str| survey.drawn.contains(key) || !survey.indices.contains(key);
            let varying: Vec<&str> = body.iter().copied().filter(may_vary).collect();
            let is_inner =
                |key: &&str| survey.drawn.contains(key) || !survey.outside.contains(key) && !self.steady.contains(*key);
            let inner: Vec<&str> = varying.iter().copied().filter(is_inner).collect();
            // Nobody takes the expectation of a constant.
            let is_varied = body.iter().any(|key| self.random.contains(*key));
            let random = [inner, varying, body.iter().copied().collect()].into_iter().enumerate();
            let random = random.take_while(|(at, _)| *at == 0 || !is_varied).find(|(_, keys)| !keys.is_empty());
            self.random.extend(random.into_iter().flat_map(|(_, keys)| keys).map(String::from));
        }
        self.steady.retain(|key| !self.random.contains(key));
    }
}
