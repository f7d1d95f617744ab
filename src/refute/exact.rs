//! From a point in floating point to exact values that it may stand for.

use std::f64::consts::{E, PI};

use super::isolate::isolate;
use super::problem::{Problem, Target, is_scalar};
use crate::kernel::{Evaluator, Model, Op, Sort, Term};
use crate::number::Rational;
use crate::sample::{Point, Region, estimate, simplest_near, to_float};

/// A fraction with at most this many bits in all is taken to be meant.
const SHORT_BITS: u64 = 30;

/// A float this close to a fraction, relatively, is that fraction.
const ROUNDING: f64 = 3e-16;

/// Descent finds a point of tangency only to about the square root of the precision.
const TANGENCY: f64 = 2e-6;

/// A larger term is no use as a value that someone should check.
const MAX_VALUE_SIZE: u32 = 400;

/// One term for each real or propositional variable of the problem, in order.
type Assignment = Vec<Term>;

/// A point, with the equations that it seems to solve.
pub struct Sketch<'a> {
    variables: Vec<Term>,
    point: &'a Point,
    /// The variables that the hypotheses define, with their values in terms of others.
    defined: Vec<(Term, Term)>,
    /// More such values, from comparisons that are ties at the point.
    solved: Vec<(Term, Term)>,
    is_tight: bool,
}

fn fraction(value: f64, tolerance: f64) -> Rational {
    simplest_near(value, tolerance).unwrap_or_default()
}

/// About how much there is to write, in bits. Powers of ten are cheap.
fn bits_to_write(value: f64) -> u64 {
    let number = fraction(value, ROUNDING);
    let decimal = format!("{value:e}").split('e').next().map_or(0, |digits| 4 * digits.len() as u64 + 6);
    (number.numerator().bits() + number.denominator().bits() + u64::from(value < 0.0)).min(decimal)
}

impl<'a> Sketch<'a> {
    pub fn length(point: &Point) -> u64 {
        point.values().map(|(_, value)| bits_to_write(value)).sum()
    }

    pub fn new(problem: &Problem, region: &Region, target: &Target, point: &'a Point) -> Self {
        let variables = problem.variables.iter().filter(|var| is_scalar(&var.sort)).map(|var| var.term()).collect();
        let is_tight = !ties(std::slice::from_ref(&target.goal), point).is_empty();
        let mut sketch =
            Sketch { variables, point, defined: region.definitions().to_vec(), solved: Vec::new(), is_tight };
        let mut tied = ties(&[&problem.facts, &target.assumptions, std::slice::from_ref(&target.goal)].concat(), point);
        tied.sort_by_key(|(is_equation, _)| !is_equation);
        for (_, difference) in tied {
            sketch.solve(problem, &difference);
        }
        sketch
    }

    /// Uses a tie to give the least simple of its variables a value.
    fn solve(&mut self, problem: &Problem, difference: &Term) {
        let Some(difference) = resolved(difference, &[self.defined.as_slice(), &self.solved].concat()) else { return };
        let mut variables = difference.vars();
        variables.retain(|var| var.sort == Sort::Real && !problem.is_integer(var));
        let length = |variable: &Term| bits_to_write(self.point.get(variable).unwrap_or(0.0));
        let mut variables: Vec<Term> =
            variables.iter().map(|var| var.term()).filter(|v| length(v) > SHORT_BITS).collect();
        variables.sort_by_cached_key(|variable| std::cmp::Reverse(length(variable)));
        let solution = variables
            .into_iter()
            .find_map(|variable| Some((variable.clone(), isolate(&difference, &variable, self.point)?)));
        self.solved.extend(solution);
    }

    /// Gives the free variables the chosen values, and works out the others.
    fn assignment(&self, use_ties: bool, choose: impl Fn(f64) -> Option<Term>) -> Option<Assignment> {
        let mut known = [self.defined.as_slice(), if use_ties { &self.solved } else { &[] }].concat();
        for variable in &self.variables {
            if known.iter().all(|(given, _)| given != variable) {
                let value = self.point.get(variable)?;
                let term = if *variable.sort() == Sort::Prop { Term::truth(value > 0.0) } else { choose(value)? };
                known.push((variable.clone(), term));
            }
        }
        let value = |variable| resolved(variable, &known).filter(|value| value.size() <= MAX_VALUE_SIZE);
        self.variables.iter().map(|variable| value(variable).map(|value| folded(&value))).collect()
    }

    /// The point as it is, with its ties solved exactly or not.
    pub fn literal(&self) -> Vec<Assignment> {
        let attempts = [(true, ROUNDING), (false, 1e-13), (false, 0.0)].into_iter();
        attempts
            .filter_map(|(ties, tolerance)| self.assignment(ties, |v| Some(Term::num(fraction(v, tolerance)))))
            .collect()
    }

    /// Where the goal is tight: the point read as short fractions, roots, exponentials and the like.
    pub fn closed_forms(&self) -> Vec<Assignment> {
        let attempts = [true, false].into_iter().filter(|_| self.is_tight);
        attempts.filter_map(|ties| self.assignment(ties, closed_form)).collect()
    }

    /// The point with its huge and tiny values pushed further than floats go.
    pub fn extremes(&self) -> Vec<Assignment> {
        let decades = |value: f64| if value == 0.0 { 0.0 } else { libm::log10(value.abs()) };
        let farthest = self.point.values().map(|(_, value)| decades(value).abs()).fold(0.0, f64::max);
        let pushed = |exponent: f64, value: f64| {
            if decades(value).abs() < farthest / 4.0 {
                return Some(Term::num(fraction(value, 1e-9)));
            }
            let exponent = fraction(decades(value) / farthest, 0.05) * fraction(exponent, 0.0);
            let power = Term::num(10).binary(Op::Pow, &Term::num(exponent.floor()));
            Some(if value < 0.0 { power.unary(Op::Neg) } else { power })
        };
        let exponents =
            [30.0, 100.0, 1e3, 1e4, 1e6, 1e9, 1e12].into_iter().filter(|far| farthest >= 12.0 && *far > farthest);
        exponents.filter_map(|exponent| self.assignment(true, |value| pushed(exponent, value))).collect()
    }
}

/// The differences of the comparisons that are all but equalities at the point, and whether each is an equation.
fn ties(terms: &[Term], point: &Point) -> Vec<(bool, Term)> {
    let mut found = Vec::new();
    let mut consider = |is_equation: bool, a: &Term, b: &Term| {
        let (left, right) = (estimate(a, point), estimate(b, point));
        let gap = left.minus(right);
        if gap.error.is_finite() && gap.value.abs() <= 1e-10 * left.value.abs() + 1e3 * gap.error {
            found.push((is_equation, a - b));
        }
    };
    for term in terms {
        term.visit(|part| {
            let nearest = |inner: &Term| Term::num(fraction(estimate(inner, point).value.round(), 0.0));
            match (part.as_op(), part.as_in_int()) {
                (Some((op @ (Op::Eq | Op::Le | Op::Lt), [a, b])), _) if *a.sort() == Sort::Real => {
                    consider(op == Op::Eq, a, b)
                }
                (Some((Op::Floor | Op::Ceil, [inner])), _) | (_, Some(inner)) => {
                    consider(false, inner, &nearest(inner))
                }
                _ => {}
            }
            true
        });
    }
    found
}

/// The term with these values put in until none is left. `None` if they go round in a circle.
fn resolved(term: &Term, values: &[(Term, Term)]) -> Option<Term> {
    let mut term = term.clone();
    for _ in 0..=values.len() {
        let next = term.replace(values);
        if next == term {
            return Some(term);
        }
        term = Some(next).filter(|next| next.size() < 20_000)?;
    }
    None
}

/// The same number with its rational parts worked out, unless that makes it long.
fn folded(term: &Term) -> Term {
    let model = Model::default();
    let short = |evaluator: &mut Evaluator| {
        let number = evaluator.real(term)?;
        let value = evaluator.rational(&number).filter(|value| value.bits() <= 64)?;
        Some(Term::num(value))
    };
    if term.as_num().is_some() || *term.sort() != Sort::Real {
        return term.clone();
    }
    Evaluator::new(&model, 4000).as_mut().and_then(short).unwrap_or_else(|| tidied(&term.map(0, folded)))
}

/// Drops the zeros of a sum and the ones of a product.
fn tidied(term: &Term) -> Term {
    match term.as_op() {
        Some((op @ (Op::Add | Op::Mul), parts)) => {
            let neutral = Term::num(i64::from(op == Op::Mul));
            Term::join(op, parts.iter().filter(|part| **part != neutral).cloned().collect())
        }
        Some((Op::Div | Op::Pow, [a, one])) if *one == Term::num(1) => a.clone(),
        _ => term.clone(),
    }
}

/// The shortest familiar expression that is near the value.
fn closed_form(value: f64) -> Option<Term> {
    if bits_to_write(value) <= SHORT_BITS || value.abs() < 1e-7 {
        return Some(Term::num(fraction(if bits_to_write(value) <= SHORT_BITS { value } else { 0.0 }, ROUNDING)));
    }
    let signed = |term: Term| if value < 0.0 { term.unary(Op::Neg) } else { term };
    let constant = |op| Term::op(op, []);
    let forms: [(f64, &dyn Fn(Term) -> Term); 8] = [
        (value, &|q| q),
        (value * value, &|q| signed(q.unary(Op::Sqrt))),
        (libm::log(value.abs()), &|q| signed(q.unary(Op::Exp))),
        (libm::exp(value), &|q| q.unary(Op::Log)),
        (value / PI, &|q| &q * &constant(Op::Pi)),
        (value / E, &|q| &q * &constant(Op::Euler)),
        (value * E, &|q| &q / &constant(Op::Euler)),
        (value.abs() * value * value, &|q| signed(q.binary(Op::Pow, &Term::num(Rational::new(1, 3))))),
    ];
    let readings = forms.iter().filter_map(|(inner, build)| {
        let number = simplest_near(*inner, TANGENCY)?;
        let (length, term) = (bits_to_write(to_float(&number)), build(Term::num(number)));
        ((estimate(&term, &Point::default()).value / value - 1.0).abs() < 10.0 * TANGENCY).then_some((length, term))
    });
    readings.min_by_key(|(length, _)| *length).filter(|(length, _)| *length <= 16).map(|(_, term)| term)
}
