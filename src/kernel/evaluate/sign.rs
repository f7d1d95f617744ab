//! The signs and digits of irrational numbers: by ever finer enclosures, and for ties by the normal form.

use std::cell::RefCell;
use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{Evaluator, Real};
use crate::kernel::theorem::Basis;
use crate::kernel::{Node, Normal, Op, Oracle, Term, Theorem};
use crate::number::{Enclosure, Rational};

/// The precisions that are tried, in bits.
const PRECISIONS: [u32; 4] = [64, 256, 1024, 4096];

/// Larger terms are not normalised.
const MAX_NORMAL_SIZE: u32 = 2000;

pub(super) type Enclosures = FxHashMap<(Term, u32), Option<Enclosure>>;

impl Evaluator<'_> {
    /// An interval around the number. Its operations keep this many bits; cancellation may leave fewer.
    pub fn enclose(&mut self, number: &Real, bits: u32) -> Option<Enclosure> {
        self.enclosure(&number.term(), bits)
    }

    /// The number as a fraction, if its normal form is one.
    pub fn rational(&mut self, number: &Real) -> Option<Rational> {
        number.exact().cloned().or_else(|| self.normal_form(&number.term())?.poly().as_constant())
    }

    pub fn sign(&mut self, number: &Real) -> Option<Ordering> {
        if let Some(exact) = number.exact() {
            return Some(exact.signum().cmp(&0));
        }
        let term = number.term();
        if let Some(sign) = self.sign_within(&term, &PRECISIONS[..2]) {
            return Some(sign);
        }
        let Some(normal) = self.normal_form(&term) else {
            return self.sign_within(&term, &PRECISIONS[2..]);
        };
        if normal.equals(&self.normal_form(&Term::num(0))?).is_ok() {
            return Some(Ordering::Equal);
        }
        // What cancels in the normal form costs no precision.
        let reduced = normal.poly().term();
        PRECISIONS
            .iter()
            .find_map(|&bits| self.sign_within(&reduced, &[bits]).or_else(|| self.sign_within(&term, &[bits])))
    }

    pub(super) fn compare(&mut self, a: &Real, b: &Real) -> Option<Ordering> {
        match (a.exact(), b.exact()) {
            (Some(a), Some(b)) => Some(a.cmp(b)),
            _ if a.term() == b.term() => Some(Ordering::Equal),
            _ => self.difference(a, b).and_then(|difference| self.sign(&difference)),
        }
    }

    /// Rationals on either side of the number, equal to it if it is exact.
    pub(super) fn bounds(&mut self, number: &Real) -> Option<(Rational, Rational)> {
        match number.exact() {
            Some(exact) => Some((exact.clone(), exact.clone())),
            None => self.enclose(number, PRECISIONS[0])?.bounds(),
        }
    }

    pub(super) fn floor(&mut self, number: &Real) -> Option<Rational> {
        if let Some(exact) = number.exact() {
            return Some(exact.floor());
        }
        let half = Enclosure::new(&Rational::new(1, 2), 2);
        let nearest = PRECISIONS.iter().find_map(|&bits| {
            let enclosure = self.enclose(number, bits)?;
            enclosure.floor().or_else(|| enclosure.add(&half, bits).floor())
        })?;
        // The number is at least `nearest - 1/2`, and below `nearest + 1`.
        let below = self.compare(number, &Real::Exact(nearest.clone()))?.is_lt();
        Some(nearest - Rational::from(i64::from(below)))
    }

    pub(super) fn is_integer(&mut self, number: &Real) -> Option<bool> {
        if let Some(exact) = number.exact() {
            return Some(exact.is_integer());
        }
        match self.floor(number) {
            Some(floor) => Some(self.compare(number, &Real::Exact(floor))?.is_eq()),
            None => is_whole(&number.term()).then_some(true),
        }
    }

    fn sign_within(&mut self, term: &Term, precisions: &[u32]) -> Option<Ordering> {
        precisions.iter().find_map(|&bits| self.enclosure(term, bits)?.sign())
    }

    /// An enclosure exists only if every operation in the term is inside its domain.
    fn enclosure(&mut self, term: &Term, bits: u32) -> Option<Enclosure> {
        let key = (term.clone(), bits);
        if let Some(known) = self.enclosures.get(&key) {
            return known.clone();
        }
        let enclosure = match term.node() {
            Node::Num(number) => Some(Enclosure::new(number, bits)),
            Node::Op(op, arguments) => self.enclose_operation(*op, arguments, bits),
            _ => None,
        };
        self.enclosures.insert(key, enclosure.clone());
        enclosure
    }

    fn enclose_operation(&mut self, op: Op, arguments: &[Term], bits: u32) -> Option<Enclosure> {
        let parts = arguments.iter().map(|part| self.enclosure(part, bits)).collect::<Option<Vec<_>>>()?;
        let words = u64::from(bits / 64);
        let needs_series =
            matches!(op, Op::Pow | Op::Exp | Op::Log | Op::Log2 | Op::Sin | Op::Cos | Op::Pi | Op::Euler);
        self.spend(if needs_series { 200 * words + 8 * words * words } else { (15 + words) * parts.len() as u64 })?;
        let integer = |value: i64| Enclosure::new(&value.into(), bits);
        match (op, parts.as_slice()) {
            (Op::Add, [first, rest @ ..]) => Some(rest.iter().fold(first.clone(), |sum, part| sum.add(part, bits))),
            (Op::Mul, [first, rest @ ..]) => {
                rest.iter().try_fold(first.clone(), |product, part| product.mul(part, bits))
            }
            (Op::Neg, [a]) => Some(a.neg()),
            (Op::Div, [a, b]) => a.div(b, bits),
            (Op::Pow, [a, b]) => match arguments[1].as_num().and_then(Rational::to_i64) {
                Some(exponent) => a.powi(exponent, bits),
                None => a.pow(b, bits),
            },
            (Op::Sqrt, [a]) => a.sqrt(bits),
            (Op::Exp, [a]) => a.exp(bits),
            (Op::Log, [a]) => a.log(bits),
            (Op::Log2, [a]) => a.log(bits)?.div(&integer(2).log(bits)?, bits),
            (Op::Abs, [a]) => Some(a.abs()),
            (Op::Min, [a, b]) => Some(a.min(b)),
            (Op::Max, [a, b]) => Some(a.max(b)),
            (Op::Floor, [a]) => Some(a.floors(bits)),
            (Op::Sin, [a]) => Some(a.sin(bits)),
            (Op::Cos, [a]) => Some(a.cos(bits)),
            (Op::Pi, _) => Some(Enclosure::pi(bits)),
            (Op::Euler, _) => integer(1).exp(bits),
            _ => None,
        }
    }

    fn normal_form(&mut self, term: &Term) -> Option<Normal> {
        (term.size() <= MAX_NORMAL_SIZE).then_some(())?;
        let words = longest_number(term) / 32;
        let work = u64::from(term.size()) * (100 + 300 * words + words * words / 4);
        (work < self.work_left / 2).then(|| self.spend(work))??;
        Some(SignOracle(RefCell::new(self)).normal(term))
    }
}

/// About the length in bits of the longest fraction that normalising the term will work out.
fn longest_number(term: &Term) -> u64 {
    let Some((op, parts)) = term.as_op() else {
        return term.as_num().map_or(0, Rational::bits);
    };
    let lengths: Vec<u64> = parts.iter().map(longest_number).collect();
    let exponent =
        parts.last().and_then(Term::as_num).filter(|_| op == Op::Pow).and_then(|power| power.abs().ceil().to_i64());
    let power = exponent.map(|power| lengths[0].saturating_mul(power.unsigned_abs()));
    lengths.into_iter().chain(power.filter(|bits| *bits <= Rational::MAX_BITS)).max().unwrap_or(0)
}

/// Whether a term is an integer by its form, which settles numbers too long to write out.
fn is_whole(term: &Term) -> bool {
    match term.as_op() {
        Some((Op::Floor, _)) => true,
        Some((Op::Add | Op::Mul | Op::Neg, parts)) => parts.iter().all(is_whole),
        Some((Op::Pow, [base, exponent])) => {
            is_whole(base) && exponent.as_num().is_some_and(|power| power.is_integer() && power.is_positive())
        }
        _ => term.as_num().is_some_and(Rational::is_integer),
    }
}

/// Gives the normal form its signs. They have no hypotheses, so neither has the normal form.
struct SignOracle<'a, 'model>(RefCell<&'a mut Evaluator<'model>>);

impl Oracle for SignOracle<'_, '_> {
    fn normal(&self, term: &Term) -> Normal {
        Normal::of(term, self)
    }

    fn sign(&self, term: &Term) -> Option<Theorem> {
        let zero = Term::num(0);
        let conclusion = match self.0.borrow_mut().sign_within(term, &PRECISIONS[..2])? {
            Ordering::Less => term.less(&zero),
            Ordering::Equal => zero.at_most(term),
            Ordering::Greater => zero.less(term),
        };
        Some(Basis::default().prove(conclusion))
    }
}
