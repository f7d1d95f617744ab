//! Trees to kernel terms. A step and the facts that it uses are given meaning together, so that a symbol is one variable.
//!
//! Every value is a real number, or is coded as one. Vectors and matrices are added and scaled as numbers are, which is
//! true of each coordinate, and all else that is done to them is uninterpreted. A random symbol is a function of an
//! outcome, and each way of writing an expectation is a distribution of outcomes, about which nothing is known.

mod random;

use std::sync::Arc;

use indexmap::IndexMap;

use super::formula::{Binder, Expr, Head, Law, Role, Symbol};
use super::model::Reading;
use crate::kernel::{Op, Sort, Term, Var, plain};
pub use random::Randomness;

/// Above those of the variables that `% leq:` lines declare.
const FIRST_ID: u32 = 1 << 16;
/// Factorials up to this are computed.
const LARGEST_FACTORIAL: i64 = 100;

/// A variable that the reader made.
#[derive(Clone)]
pub struct Unknown {
    pub var: Var,
    pub kind: Kind,
    /// How the author writes it.
    pub latex: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Symbol {
        is_object: bool,
        is_random: bool,
    },
    Opaque(Role),
    /// An integral, a limit, an `argmin`, a distribution or a set.
    Operator,
    /// The outcome at which a random symbol stands outside any expectation.
    Outcome,
}

#[derive(Clone)]
pub struct Meaning {
    pub unknowns: IndexMap<String, Unknown>,
    pub randomness: Randomness,
    has_binary_logarithms: bool,
    /// The names in use.
    names: Vec<String>,
    bound: Vec<(String, Var)>,
    /// That of the innermost expectation.
    outcome: Option<Var>,
    next_id: u32,
}

impl Meaning {
    pub fn new(randomness: Randomness, has_binary_logarithms: bool, declared: impl Iterator<Item = String>) -> Meaning {
        let (unknowns, bound, outcome) = Default::default();
        Meaning {
            unknowns,
            randomness,
            has_binary_logarithms,
            names: declared.collect(),
            bound,
            outcome,
            next_id: FIRST_ID,
        }
    }

    pub fn unknown(&self, var: &Var) -> Option<&Unknown> {
        self.unknowns.values().find(|unknown| unknown.var == *var)
    }

    pub fn fresh(&mut self, name: &str, sort: Sort) -> Var {
        self.next_id += 1;
        Var::new(self.next_id, name, sort)
    }

    fn var(&mut self, key: &str, name: &str, sort: Sort, kind: Kind, latex: &str) -> Term {
        if let Some(known) = self.unknowns.get(key).filter(|known| known.var.sort == sort) {
            return known.var.term();
        }
        if self.unknowns.contains_key(key) {
            return self.var(&format!("{key} "), name, sort, kind, latex);
        }
        let mut names = std::iter::once(name.to_string())
            .chain((2..).map(|number| format!("{}_{number}", name.replace('\'', "_prime"))));
        let name = names.find(|name| !self.names.contains(name)).expect("the names have no end");
        let var = self.fresh(&name, sort);
        self.names.push(name);
        self.unknowns.insert(key.to_string(), Unknown { var: var.clone(), kind, latex: latex.to_string() });
        var.term()
    }

    fn outcome(&mut self) -> Term {
        match &self.outcome {
            Some(outcome) => outcome.term(),
            None => self.var(" outcome", "outcome", Sort::Real, Kind::Outcome, "\\omega"),
        }
    }

    /// The written term of a reading: its premises imply its claim.
    pub fn statement(&mut self, reading: &Reading) -> Option<Term> {
        let claim = self.term(&reading.claim, reading)?;
        reading.premises.iter().try_rfold(claim, |rest, premise| Some(self.term(premise, reading)?.implies(&rest)))
    }

    /// The written term of a part of a reading. `None` if its sorts do not fit.
    pub fn term(&mut self, expr: &Expr, reading: &Reading) -> Option<Term> {
        match &expr.head {
            Head::Binder(binder, var) => return self.binder(binder, var, &expr.parts, reading),
            Head::Mean(law) => return self.mean(law, &expr.parts, reading),
            _ => {}
        }
        let parts: Vec<Term> = expr.parts.iter().map(|part| self.term(part, reading)).collect::<Option<_>>()?;
        let function = |result: Sort| parts.iter().rfold(result, |result, part| Sort::fun(part.sort().clone(), result));
        match &expr.head {
            Head::Number(value) => Some(Term::num(value.clone())),
            Head::Known(term) => self.with_borrowed(term.clone(), reading),
            Head::Declared(name) => self.with_borrowed(reading.declarations.ambient.call(name, parts).ok()?, reading),
            Head::Symbol(symbol) => Some(self.symbol(symbol, expr.is_object, function(Sort::Real)).apply_all(&parts)),
            Head::Op(op) => Term::try_op(*op, parts).ok(),
            Head::Log => Term::try_op(if self.has_binary_logarithms { Op::Log2 } else { Op::Log }, parts).ok(),
            Head::Factorial => Some(self.factorial(&parts[0])),
            Head::Opaque(role, key) => {
                let sort = function(if *role == Role::Predicate { Sort::Prop } else { Sort::Real });
                let name: String = key.trim_start_matches('\\').chars().take_while(char::is_ascii_alphabetic).collect();
                let name = if name.is_empty() || key.contains('#') && *role == Role::Function {
                    "opaque".to_string()
                } else {
                    format!("{name}_of")
                };
                Some(self.var(&format!(" {role:?} {key}"), &name, sort, Kind::Opaque(*role), key).apply_all(&parts))
            }
            Head::Unstated(index) => {
                let name = format!("range_of_{}", index.replace(|letter: char| !letter.is_ascii_alphanumeric(), ""));
                Some(self.var(
                    &format!(" range {index}"),
                    &name,
                    Sort::set(Sort::Real),
                    Kind::Operator,
                    &format!("the range of {index}"),
                ))
            }
            Head::Members => match &parts[..] {
                [set, element] => set.try_apply(element).ok(),
                _ => self
                    .var(" members", "members", function(Sort::set(Sort::Real)), Kind::Operator, "")
                    .try_apply(&parts[0])
                    .ok(),
            },
            Head::Reals => Some(Term::lambda(&self.fresh("x", Sort::Real), &Term::truth(true))),
            Head::Binder(..) | Head::Mean(_) => None,
        }
    }

    fn symbol(&mut self, symbol: &Symbol, is_object: bool, sort: Sort) -> Term {
        if let Some((_, var)) = self.bound.iter().rfind(|(key, var)| *key == symbol.key && var.sort == sort) {
            return var.term();
        }
        let is_random = self.randomness.random.contains(&symbol.key);
        let sort = if is_random { Sort::fun(Sort::Real, sort) } else { sort };
        let var = self.var(&symbol.key, &symbol.name, sort, Kind::Symbol { is_object, is_random }, &symbol.latex);
        if is_random { var.apply(&self.outcome()) } else { var }
    }

    /// Puts the paper's own symbols for the variables that stand for them in a `% leq:` line.
    fn with_borrowed(&mut self, term: Term, reading: &Reading) -> Option<Term> {
        let mut pairs = Vec::new();
        for ((var, _), expr) in
            reading.declarations.borrowed.iter().zip(&*reading.borrowed).filter(|((var, _), _)| term.has_var(var))
        {
            let value = match expr.as_symbol() {
                Some(symbol) if var.sort != Sort::Real => self.symbol(symbol, expr.is_object, var.sort.clone()),
                _ => self.term(expr, reading)?,
            };
            pairs.push((var.term(), value));
        }
        Some(if pairs.is_empty() { term } else { term.replace(&pairs) })
    }

    fn factorial(&mut self, count: &Term) -> Term {
        if let Some(count @ 0..=LARGEST_FACTORIAL) = count.as_num().and_then(|count| count.to_i64()) {
            return Term::num(
                (1..=count).fold(crate::number::Rational::from(1), |product, factor| &product * &factor.into()),
            );
        }
        let factor = self.fresh("k", Sort::Real);
        let product = Term::num(1).binary(Op::Range, count).binary(Op::Prod, &Term::lambda(&factor, &factor.term()));
        Term::op(Op::Nat, []).apply(count).binary(Op::Guard, &product)
    }

    fn binder(&mut self, binder: &Binder, symbol: &Arc<Symbol>, parts: &[Expr], reading: &Reading) -> Option<Term> {
        let (mut set, var) = (self.term(&parts[0], reading)?, self.fresh(&symbol.name, Sort::Real));
        self.bound.push((symbol.key.clone(), var.clone()));
        let inside = self.term(&parts[1], reading).zip(self.term(&parts[2], reading));
        self.bound.pop();
        let (filter, body) = inside?;
        if !filter.is(Op::True) {
            set = Term::lambda(&var, &Term::try_op(Op::And, vec![set.try_apply(&var.term()).ok()?, filter]).ok()?);
        }
        match binder {
            Binder::Op(op) => Term::try_op(*op, vec![set, Term::lambda(&var, &body)]).ok(),
            // Nothing is known of where it looks at its body, so nothing is asked of that.
            Binder::Opaque(name) => {
                let arguments = [plain(&set), Term::lambda(&var, &plain(&body))];
                let sort = arguments.iter().rfold(Sort::Real, |result, part| Sort::fun(part.sort().clone(), result));
                Some(
                    self.var(&format!(" operator {name}"), &format!("{name}_of"), sort, Kind::Operator, name)
                        .apply_all(&arguments),
                )
            }
        }
    }

    fn mean(&mut self, law: &Law, parts: &[Expr], reading: &Reading) -> Option<Term> {
        // What is given or averaged over only in part leaves the result random.
        let mut arguments: Vec<Term> = parts[1..].iter().map(|part| self.term(part, reading)).collect::<Option<_>>()?;
        if law.key != "|||" {
            arguments.insert(0, self.outcome());
        }
        let sort =
            arguments.iter().rfold(Sort::dist(Sort::Real), |result, part| Sort::fun(part.sort().clone(), result));
        let distribution =
            self.var(&format!(" law {}", law.key), "law", sort, Kind::Operator, "").apply_all(&arguments);
        let outcome = self.fresh("outcome", Sort::Real);
        let outer = self.outcome.replace(outcome.clone());
        // A variable that is bound outside and drawn here is another one.
        let hidden: Vec<_> = self.bound.extract_if(.., |(key, _)| law.drawn.contains(key)).collect();
        let body = self.term(&parts[0], reading);
        self.bound.splice(0..0, hidden);
        self.outcome = outer;
        let body = body?;
        // Whatever was declared a number, an author who averages it takes it to vary.
        if !body.has_var(&outcome) && body.fresh_id() > 0 {
            let sort = Sort::fun(distribution.sort().clone(), Sort::fun(body.sort().clone(), Sort::Real));
            return Some(self.var(" mean", "mean_of", sort, Kind::Operator, "").apply_all(&[distribution, body]));
        }
        let op = if *body.sort() == Sort::Prop { Op::Prob } else { Op::Expect };
        Term::try_op(op, vec![distribution, Term::lambda(&outcome, &body)]).ok()
    }
}
