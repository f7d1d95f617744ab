//! Small changes that may make a refuted arithmetic claim true: one more hypothesis, another relation or another constant.

use super::problem::{Problem, unfolded};
use super::{Effort, refute};
use crate::kernel::{Claim, Datum, Op, Refutation, Sort, Term, Var, meaning, plain};
use crate::number::Rational;
use crate::print::{decimal_literal, text};
use crate::sample::{Point, Reading, Region, decimal_near, estimate, simplest_near, to_float, truth};

/// The evaluations spent on finding how far the failures reach in one direction.
const DESCENT: u64 = 1000;

/// At most this many constants, and this many variables, are tried.
const MAX_SITES: usize = 12;

#[derive(Clone)]
pub struct Repair {
    /// A written hypothesis to add, and the written conclusion to show.
    pub hypothesis: Option<Term>,
    pub conclusion: Term,
    pub message: String,
}

/// A term in which one constant, written or an unwritten factor 1, is replaced by a variable.
struct Site {
    whole: Term,
    value: Rational,
    /// The smallest telling part around the constant, as it was and as it is now.
    before: Term,
    after: Term,
}

struct Workshop<'a> {
    problem: &'a Problem<'a>,
    /// The meaning of the conclusion.
    goal: Term,
    /// Points of the hypotheses where the goal holds, and where it fails.
    good: Vec<Point>,
    bad: Vec<Point>,
    failing: Region,
}

/// The first repair that `is_proved` accepts, of at most `attempts` that survive a quick test. The likeliest come first.
pub fn repairs(refutation: &Refutation, attempts: usize, is_proved: impl FnMut(&Repair) -> bool) -> Option<Repair> {
    let claim = refutation.claim();
    let problem = Problem::new(claim, false);
    let shop = Workshop::new(&problem, refutation).filter(|_| problem.is_arithmetic)?;
    let survives = |repair: &Repair| {
        let hypotheses = claim.hypotheses.iter().chain(&repair.hypothesis).cloned().collect();
        let changed = Claim { hypotheses, conclusion: repair.conclusion.clone(), ..claim.clone() };
        refute(&changed, false, Effort::Quick).is_err_and(|evidence| evidence.held > 0 || claim.variables.is_empty())
    };
    // Each stage is worked out only if those before it gave nothing.
    let stages: [&dyn Fn() -> Vec<Repair>; 5] = [
        &|| {
            shop.relation(|op| [(Op::Lt, Op::Le), (Op::Gt, Op::Ge)].iter().find(|pair| pair.0 == op).map(|pair| pair.1))
        },
        &|| shop.familiar_hypotheses(),
        &|| if refutation.is_undefined() { Vec::new() } else { shop.constants() },
        &|| shop.thresholds(),
        &|| shop.relation(|op| Some(if matches!(op, Op::Le | Op::Lt) { Op::Ge } else { Op::Le })),
    ];
    stages.iter().flat_map(|stage| stage().into_iter().filter(survives).take(2)).take(attempts).find(is_proved)
}

fn symbol(op: Op) -> Option<&'static str> {
    [(Op::Lt, "<"), (Op::Le, "<="), (Op::Gt, ">"), (Op::Ge, ">="), (Op::Eq, "=")]
        .iter()
        .find(|pair| pair.0 == op)
        .map(|pair| pair.1)
}

/// A number as an author would write it: halves, thirds and quarters as fractions, and others as decimals.
fn literal(value: &Rational) -> Term {
    let size = Term::num(value.abs());
    let size = decimal_literal(&value.abs())
        .filter(|_| value.denominator() > 4.into() || value.is_integer())
        .map_or(size.clone(), |digits| size.with_hint(&digits));
    if value.is_negative() { size.unary(Op::Neg) } else { size }
}

/// The same term without the factors 1 that a repair may have put in.
fn without_ones(term: &Term) -> Term {
    match term.arguments(Op::Mul) {
        Some(parts) => {
            Term::join(Op::Mul, parts.iter().filter(|part| **part != Term::num(1)).map(without_ones).collect())
        }
        None => term.map(0, without_ones),
    }
}

impl<'a> Workshop<'a> {
    fn new(problem: &'a Problem<'a>, refutation: &Refutation) -> Option<Self> {
        let goal = unfolded(&meaning(&problem.conclusion));
        let mut start = Point::default();
        for (var, datum) in &refutation.model().values {
            let Datum::Term(value) = datum else { return None };
            let is_real = var.sort == Sort::Real;
            start =
                start.with(var.term(), if is_real { estimate(value, &start).value } else { value.is(Op::True).into() });
        }
        let points = problem.region.explore(48, 1);
        let readings = problem.region.readings(&goal, &points);
        let having =
            |wanted| points.iter().zip(&readings).filter(|(_, r)| **r == wanted).map(|(p, _)| p.clone()).collect();
        let (good, mut bad): (Vec<Point>, Vec<Point>) = (having(Reading::Holds), having(Reading::Fails));
        bad.insert(0, start);
        let failing = problem.region_with(&[goal.negated()]);
        bad.extend(failing.points(4, &[]));
        Some(Workshop { problem, goal, good, bad, failing })
    }

    fn assuming(&self, hypothesis: Term) -> Repair {
        let message = format!("holds if {}", text(&hypothesis));
        Repair { hypothesis: Some(hypothesis), conclusion: self.problem.claim.conclusion.clone(), message }
    }

    fn relation(&self, change: impl Fn(Op) -> Option<Op>) -> Vec<Repair> {
        let changed = || {
            let (op, [a, b]) = self.problem.claim.conclusion.as_op()? else { return None };
            let new = change(op).filter(|_| *a.sort() == Sort::Real)?;
            let message = format!("holds with {} in place of {}", symbol(new)?, symbol(op)?);
            Some(Repair { hypothesis: None, conclusion: a.binary(new, b), message })
        };
        Vec::from_iter(changed())
    }

    fn variables(&self) -> impl Iterator<Item = &Var> {
        let mentioned = |var: &&Var| var.sort == Sort::Real && self.goal.has_var(var);
        self.problem.claim.variables.iter().filter(mentioned).take(MAX_SITES)
    }

    /// The hypotheses that leave out every bad point and keep `share` of the good ones, those that keep most first.
    fn separating(&self, hypotheses: Vec<Term>, share: f64) -> Vec<Repair> {
        // A point on the edge of the hypothesis does not count, or `x >= 0` would be repaired by `x <= 0`.
        let is_inside = |fact: &Term, point: &Point| {
            let on_edge =
                matches!(fact.as_op(), Some((Op::Le | Op::Ge, [a, b])) if truth(&a.equals(b), point) != Some(false));
            truth(fact, point) == Some(true) && !on_edge
        };
        let kept = |points: &[Point], fact: &Term| points.iter().filter(|point| is_inside(fact, point)).count();
        let is_new =
            |fact: &Term| self.problem.targets.iter().all(|target| target.is_condition || target.goal != plain(fact));
        let separate = hypotheses
            .into_iter()
            .filter(is_new)
            .filter(|fact| self.bad.iter().all(|point| truth(fact, point) != Some(true)));
        let mut ranked: Vec<(usize, Term)> = separate.map(|fact| (kept(&self.good, &fact), fact)).collect();
        ranked.retain(|(count, _)| *count > 0 && *count as f64 >= share * self.good.len() as f64);
        ranked.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        ranked.into_iter().map(|(_, fact)| self.assuming(fact)).collect()
    }

    /// Signs, bounds of 1, and what the conclusion needs in order to be defined. One must explain nearly every failure.
    fn familiar_hypotheses(&self) -> Vec<Repair> {
        let (zero, one) = (Term::num(0), Term::num(1));
        let mut hypotheses = Vec::new();
        for x in self.variables().map(Var::term) {
            hypotheses
                .extend([&zero, &one].iter().flat_map(|c| [Op::Gt, Op::Ge, Op::Le, Op::Lt].map(|op| x.binary(op, c))));
            hypotheses.push(x.equals(&zero).negated());
        }
        let conditions =
            self.problem.targets.iter().filter(|target| target.is_condition && target.assumptions.is_empty());
        hypotheses.extend(conditions.map(|target| match target.goal.as_op() {
            Some((op @ (Op::Lt | Op::Le), [a, b])) => b.binary(if op == Op::Lt { Op::Gt } else { Op::Ge }, a),
            _ => target.goal.clone(),
        }));
        hypotheses.retain(|fact| !fact.has_op(Op::Or));
        self.separating(hypotheses, 0.6)
    }

    /// For each variable, a bound beyond which the claim was not seen to fail; and orders between variables.
    fn thresholds(&self) -> Vec<Repair> {
        let mut hypotheses = Vec::new();
        for var in self.variables() {
            let x = var.term();
            hypotheses.extend(self.variables().filter(|other| *other != var).map(|other| x.at_most(&other.term())));
            for (sign, strict, weak) in [(1.0, Op::Gt, Op::Ge), (-1.0, Op::Lt, Op::Le)] {
                let farthest =
                    |points: &[Point]| points.iter().filter_map(|p| p.get(&x)).map(|v| v * sign).reduce(f64::max);
                let has_room = farthest(&self.good) > farthest(&self.bad);
                let Some(edge) = has_room.then(|| reach(&self.failing, &x, sign, &self.bad)).flatten() else {
                    continue;
                };
                let bound =
                    if self.problem.is_integer(var) { simplest_near(edge + sign, 0.0) } else { beyond(edge, sign) };
                hypotheses
                    .extend(bound.iter().flat_map(|bound| [weak, strict].map(|op| x.binary(op, &literal(bound)))));
            }
        }
        self.separating(hypotheses, 0.2)
    }

    /// Changes of one constant in the conclusion or in a hypothesis, the smallest first.
    fn constants(&self) -> Vec<Repair> {
        let claim = self.problem.claim;
        let id = self.problem.variables.iter().map(|var| var.id + 1).max().unwrap_or(0);
        let unknown = Var::new(id, "c", Sort::Real).term();
        let in_conclusion =
            sites(&claim.conclusion, &unknown).into_iter().chain(factor_sites(&claim.conclusion, &unknown));
        let inequalities = claim.hypotheses.iter().filter(|fact| !fact.is(Op::Eq));
        let in_hypotheses = inequalities.flat_map(|fact| sites(fact, &unknown)).map(|site| (site, true));
        let mut found = Vec::new();
        for (site, is_hypothesis) in in_conclusion.map(|site| (site, false)).chain(in_hypotheses).take(MAX_SITES) {
            let meant = unfolded(&meaning(&site.whole));
            let fails = if is_hypothesis { meant.binary(Op::And, &self.goal.negated()) } else { meant.negated() };
            let Some(value) = self.corrected(&fails, &unknown, to_float(&site.value)) else { continue };
            let filled = |term: &Term| without_ones(&term.replace(&[(unknown.clone(), literal(&value))]));
            let message = format!("holds with {} in place of {}", text(&filled(&site.after)), text(&site.before));
            let repair = Repair { hypothesis: None, conclusion: filled(&site.whole), message };
            let distance = libm::log(to_float(&(&value / &site.value))).abs() + value.bits() as f64 / 20.0;
            // A stronger hypothesis, or a factor on a whole side, says less about where the slip is.
            let is_whole_side =
                site.whole.as_op().is_some_and(|(_, sides)| sides.contains(&site.after) && site.after != unknown);
            let distance = distance + 1.5 * f64::from(is_hypothesis) + f64::from(is_whole_side);
            found.push((distance, if is_hypothesis { self.assuming(repair.conclusion) } else { repair }));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, repair)| repair).collect()
    }

    /// The nearest simple value of a positive constant at which `fails` was not seen to hold.
    fn corrected(&self, fails: &Term, constant: &Term, old: f64) -> Option<Rational> {
        let at = |value: f64| self.bad.iter().map(move |point| point.with(constant.clone(), value));
        let mends = |factor: &f64| at(old * factor).all(|point| truth(fails, &point) != Some(true));
        let factor = [1.05, 0.95, 2.0, 0.5, 30.0, 0.03].into_iter().find(mends)?;
        let sign = if factor > 1.0 { 1.0 } else { -1.0 };
        let region = self.problem.region_with(&[Term::num(0).less(constant), fails.clone()]);
        let edge = reach(&region, constant, sign, &at(old).collect::<Vec<_>>())?;
        beyond(edge, sign).filter(|value| (0.02..50.0).contains(&(to_float(value) / old)) && to_float(value) != old)
    }
}

/// How far an unknown goes within a region, upward if `sign` is 1. `None` if it seems unbounded.
fn reach(region: &Region, unknown: &Term, sign: f64, starts: &[Point]) -> Option<f64> {
    let size = starts.iter().filter_map(|point| point.get(unknown)).map(f64::abs).fold(1.0, f64::max);
    let far = Term::num(decimal_near(sign * size * 1e3, 1)?);
    let goal = if sign > 0.0 { unknown.less(&far) } else { far.less(unknown) };
    let edge = region.tighten(&goal, starts, DESCENT).first()?.get(unknown)?;
    (edge.abs() < size * 1e2).then_some(edge)
}

/// A simple number at the edge or a little beyond it. Descent stops just short of an edge, so a near one is likely exact.
fn beyond(edge: f64, sign: f64) -> Option<Rational> {
    if edge.abs() < 1e-6 {
        return Some(Rational::ZERO);
    }
    let is_within =
        |value: &Rational, slack: f64| (-1e-9..slack).contains(&((to_float(value) - edge) * sign / edge.abs()));
    let fraction =
        simplest_near(edge, 3e-4).filter(|fraction| fraction.denominator() <= 12.into() && fraction.bits() <= 9);
    let decimals = (1..=4).filter_map(|digits| {
        let unit = libm::exp10(libm::floor(libm::log10(edge.abs())) + 1.0 - digits as f64);
        decimal_near(edge + sign * unit * 0.499_99, digits)
    });
    let mut near = decimals.clone().take(2).chain(fraction).filter(|value| is_within(value, 3e-3));
    near.next().or_else(|| decimals.clone().find(|value| is_within(value, 0.01)))
}

/// Every way to replace one positive literal outside binders and calls. Whole exponents are left alone.
fn sites(term: &Term, unknown: &Term) -> Vec<Site> {
    let Some((op, parts)) = term.as_op() else { return Vec::new() };
    let mut found = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        let with = |new: &Term| Term::op(op, [&parts[..at], std::slice::from_ref(new), &parts[at + 1..]].concat());
        match part.as_num() {
            Some(value) if !value.is_positive() || (op == Op::Pow && at == 1 && value.is_integer()) => {}
            Some(value) => {
                let is_telling = *term.sort() == Sort::Real && term.size() <= 12;
                let (before, after) =
                    if is_telling { (term.clone(), with(unknown)) } else { (part.clone(), unknown.clone()) };
                found.push(Site { whole: with(unknown), value: value.clone(), before, after });
            }
            None => {
                found.extend(sites(part, unknown).into_iter().map(|site| Site { whole: with(&site.whole), ..site }))
            }
        }
    }
    found
}

/// Every way to put a factor before a summand on the right of an inequality that has none.
fn factor_sites(conclusion: &Term, unknown: &Term) -> Vec<Site> {
    let Some((op @ (Op::Le | Op::Lt | Op::Ge | Op::Gt), [left, right])) = conclusion.as_op() else { return Vec::new() };
    let summands = right.arguments(Op::Add).unwrap_or(std::slice::from_ref(right));
    let site = |(at, summand): (usize, &Term)| {
        let factors = summand.arguments(Op::Mul).unwrap_or(std::slice::from_ref(summand));
        factors.iter().all(|factor| factor.as_num().is_none() && !factor.is(Op::Neg)).then_some(())?;
        let after = Term::join(Op::Mul, [std::slice::from_ref(unknown), factors].concat());
        let sum = Term::join(Op::Add, [&summands[..at], std::slice::from_ref(&after), &summands[at + 1..]].concat());
        Some(Site { whole: left.binary(op, &sum), value: Rational::ONE, before: summand.clone(), after })
    };
    summands.iter().enumerate().filter_map(site).collect()
}
