//! Test points of a state. They discard false subgoals and guess signs.

use super::state::State;
use crate::kernel::{Atom, Kind, Monomial, Node, Op, Poly, Sort, Term};
use crate::number::Rational;

use crate::sample::{Compiled, Estimate, Point, Region};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

const FIRST_POINTS: usize = 24;
const MAX_POINTS: usize = 72;

/// One value for each test point.
pub type Values = Rc<[Estimate]>;

pub struct Points {
    region: Region,
    list: RefCell<Vec<Point>>,
    values: RefCell<FxHashMap<Monomial, Values>>,
}

impl Points {
    pub fn list(&self) -> Vec<Point> {
        self.list.borrow().clone()
    }
}

pub fn zip(op: Op, a: &[Estimate], b: &[Estimate]) -> Values {
    a.iter().zip(b).map(|(a, b)| Estimate::apply(op, *a, *b)).collect()
}

fn with_number(op: Op, values: &[Estimate], number: &Rational) -> Values {
    let number = Estimate::of(number);
    values.iter().map(|value| Estimate::apply(op, *value, number)).collect()
}

pub fn is_negative(value: &Estimate) -> bool {
    value.sign() == Some(-1)
}

/// Whether the values that could be computed are zero up to rounding, and most could.
pub fn all_vanish(values: &[Estimate]) -> bool {
    let known = values.iter().filter(|value| value.error.is_finite()).count();
    2 * known > values.len() && values.iter().all(|value| value.sign().unwrap_or(0) == 0)
}

/// Evaluates polynomials at all the points, possibly with other values for one unknown.
struct Evaluator<'a> {
    state: &'a State,
    points: &'a Points,
    moved: Option<(&'a Atom, &'a Values)>,
    memo: FxHashMap<Monomial, Values>,
}

impl Evaluator<'_> {
    fn constant(&self, value: &Rational) -> Values {
        vec![Estimate::of(value); self.points.list.borrow().len()].into()
    }

    fn poly(&mut self, poly: &Poly) -> Values {
        let zero = self.constant(&Rational::ZERO);
        self.state.spend(1 + (poly.len() * zero.len()) as u64 / 48);
        poly.terms().iter().fold(zero, |sum, (monomial, value)| {
            zip(Op::Add, &sum, &with_number(Op::Mul, &self.monomial(monomial), value))
        })
    }

    fn monomial(&mut self, monomial: &Monomial) -> Values {
        let moves = self.moved.is_some_and(|(unknown, _)| monomial.depends_on(unknown));
        let known =
            if moves { self.memo.get(monomial).cloned() } else { self.points.values.borrow().get(monomial).cloned() };
        if let Some(values) = known {
            return values;
        }
        let values = self.product(monomial);
        self.state.spend(1 + (monomial.factors().len() * values.len()) as u64 / 32);
        if moves {
            self.memo.insert(monomial.clone(), values.clone())
        } else {
            self.points.values.borrow_mut().insert(monomial.clone(), values.clone())
        };
        values
    }

    /// Exponentials are combined before they are taken, as each alone could overflow.
    fn product(&mut self, monomial: &Monomial) -> Values {
        if let Some(atom) = monomial.as_atom().filter(|atom| !atom.is_exp()) {
            return self.atom(atom);
        }
        let (mut product, mut exponent) = (self.constant(&Rational::ONE), None::<Values>);
        for (atom, power) in monomial.factors() {
            if let Kind::Exp(argument) = atom.kind() {
                let part = with_number(Op::Mul, &self.monomial(argument), power);
                exponent = Some(exponent.map_or(part.clone(), |sum| zip(Op::Add, &sum, &part)));
            } else {
                let base = self.monomial(&Monomial::power(atom, Rational::ONE));
                product =
                    zip(Op::Mul, &product, &if power.is_one() { base } else { with_number(Op::Pow, &base, power) });
            }
        }
        exponent.map_or(product.clone(), |exponent| {
            zip(Op::Mul, &product, &with_number(Op::Exp, &exponent, &Rational::ZERO))
        })
    }

    fn atom(&mut self, atom: &Atom) -> Values {
        match (atom.kind(), self.moved) {
            (_, Some((unknown, values))) if unknown == atom => values.clone(),
            (Kind::Group(poly), _) => self.poly(poly),
            (Kind::Wave(argument), _) => {
                let op = if atom.term().is(Op::Sin) { Op::Sin } else { Op::Cos };
                with_number(op, &self.poly(argument), &Rational::ZERO)
            }
            (Kind::Log(inner), _) => {
                with_number(Op::Log, &self.monomial(&Monomial::power(inner, Rational::ONE)), &Rational::ZERO)
            }
            _ => {
                let term = Compiled::new(atom.term());
                self.points.list.borrow().iter().map(|point| term.estimate(point)).collect()
            }
        }
    }
}

impl State {
    pub fn points(&self) -> &Points {
        if let Some(points) = self.points.get() {
            return points;
        }
        // Normalising the calls must not ask for points.
        let deep = self.deep.replace(false);
        let (also, starts) = self.sampling.borrow().clone();
        let given = self.knowledge.borrow().given.clone();
        let recent = &given[given.len().saturating_sub(400)..];
        let facts: Vec<Term> = recent.iter().map(|fact| self.with_normal_calls(fact.conclusion())).collect();
        let also: Vec<Term> = also.iter().map(|term| self.with_normal_calls(term)).collect();
        self.deep.set(deep);
        let region = Region::new(&facts, &also);
        let kept = &starts[starts.len().saturating_sub(FIRST_POINTS)..];
        let list = region.points(FIRST_POINTS + kept.len() / 3, kept);
        self.spend(
            60 + facts.iter().map(|fact| u64::from(fact.size().min(200))).sum::<u64>()
                * if list.len() < 8 { 6 } else { 2 },
        );
        // Facts that force an equality leave no inside.
        let list = Some(region.inside(&list)).filter(|inside| !inside.is_empty()).unwrap_or(list);
        self.points.get_or_init(|| Points { region, list: RefCell::new(list), values: RefCell::default() })
    }

    /// The term with each call as the normal form spells it, so that equal calls get one value.
    fn with_normal_calls(&self, term: &Term) -> Term {
        let mut pairs = Vec::new();
        term.visit(|part| match part.node() {
            Node::App(..) if *part.sort() == Sort::Real => {
                let normal = crate::kernel::Normal::of(part, self).poly().term();
                pairs.extend((normal != *part).then(|| (part.clone(), normal)));
                false
            }
            Node::Op(op, _) => !op.is_binder(),
            _ => part.as_in_int().is_some(),
        });
        if pairs.is_empty() { term.clone() } else { term.replace(&pairs) }
    }

    pub fn has_points(&self) -> bool {
        !self.points().list.borrow().is_empty()
    }

    pub fn values(&self, poly: &Poly) -> Values {
        Evaluator { state: self, points: self.points(), moved: None, memo: FxHashMap::default() }.poly(poly)
    }

    /// The values of `poly` if `unknown` had these.
    pub fn values_with(&self, poly: &Poly, unknown: &Atom, values: &Values) -> Values {
        Evaluator { state: self, points: self.points(), moved: Some((unknown, values)), memo: FxHashMap::default() }
            .poly(poly)
    }

    /// 1 or -1 if no point has the other sign, 0 if none has a sign, and `None` if both occur.
    pub fn guess_sign(&self, poly: &Poly) -> Option<i32> {
        let values = self.values(poly);
        let seen = |sign| values.iter().any(|value| value.sign() == Some(sign));
        match (seen(1), seen(-1)) {
            (true, true) => None,
            (positive, negative) => Some(i32::from(positive) - i32::from(negative)),
        }
    }

    /// Whether no point shows `0 <= poly`, or `0 < poly`, to be false.
    pub fn could_hold(&self, poly: &Poly, strict: bool) -> bool {
        !self.values(poly).iter().any(|value| value.sign().is_some_and(|sign| sign < i32::from(strict)))
    }

    pub fn plausible(&self, proposition: &Term) -> bool {
        let proposition = self.with_normal_calls(proposition);
        let list = self.points().list.borrow();
        self.spend(1 + u64::from(proposition.size().min(400)) * list.len() as u64 / 40);
        let proposition = Compiled::new(&proposition);
        list.iter().all(|point| proposition.truth(point) != Some(false))
    }

    /// Whether the points decide `proposition` at all. They cannot if it has an unknown that no fact mentions.
    pub fn gives_values_to(&self, proposition: &Term) -> bool {
        let list = self.points().list.borrow();
        let proposition = Compiled::new(proposition);
        list.is_empty() || list.iter().take(4).any(|point| proposition.truth(point).is_some())
    }

    /// Adds points at which `0 <= poly` is tight or false.
    pub fn tighten(&self, poly: &Poly, work: u64) {
        let points = self.points();
        let mut starts: Vec<(f64, Point)> = self.slack(poly).into_iter().zip(points.list()).collect();
        starts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let starts: Vec<Point> = starts.into_iter().take(3).map(|(_, point)| point).collect();
        let (low, high) = poly.sides();
        let goal = low.term().at_most(&high.term());
        self.spend(20 + work * (40 + u64::from(goal.size().min(2000))) / 120);
        let found = points.region.tighten(&goal, &starts, work);
        let list = &mut points.list.borrow_mut();
        list.extend(points.region.inside(&found[..found.len().min(2)]));
        points.values.take();
        if list.len() > MAX_POINTS {
            list.drain(FIRST_POINTS..FIRST_POINTS + 8);
        }
    }

    /// At each point, the value of `poly` relative to the size of its terms. It is 2 where that is not known.
    pub fn slack(&self, poly: &Poly) -> Vec<f64> {
        let mut size = vec![0.0; self.points().list.borrow().len()];
        for (monomial, coefficient) in poly.terms() {
            let values = self.values(&Poly::monomial(monomial.clone(), coefficient.clone()));
            size.iter_mut().zip(values.iter()).for_each(|(size, value)| *size += value.value.abs());
        }
        let relative =
            |(value, size): (&Estimate, f64)| if value.error < 1e-6 * size { value.value / size } else { 2.0 };
        self.values(poly).iter().zip(size).map(relative).collect()
    }

    /// The value of `quantity` at the point where `0 <= goal` is tightest.
    pub fn at_tightest(&self, goal: &Poly, quantity: &Poly) -> Option<f64> {
        let (slack, values) = (self.slack(goal), self.values(quantity));
        let tightest = slack.iter().zip(values.iter()).min_by(|a, b| a.0.total_cmp(b.0))?;
        Some(tightest.1.value).filter(|value| value.is_finite())
    }
}
