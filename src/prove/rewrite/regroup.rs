//! Suggests tidier forms of a term: constants folded, like terms and like factors gathered, the rest left in the
//! author's order. A suggestion may be wrong, as `x/x` to `1` is at 0; it is used only once it is proved.

use crate::kernel::{Op, Term};
use crate::number::Rational;

/// Powers of numbers are folded up to this many bits.
const LONGEST_POWER: u64 = 256;

/// The value of a term that is made of numbers alone, if it is rational.
pub fn literal(term: &Term) -> Option<Rational> {
    let Some((op, arguments)) = term.as_op() else { return term.as_num().cloned() };
    let values = arguments.iter().map(literal).collect::<Option<Vec<_>>>()?;
    match (op, values.as_slice()) {
        (Op::Add, _) => Some(values.into_iter().sum()),
        (Op::Mul, _) => Some(values.into_iter().product()),
        (Op::Neg, [a]) => Some(-a),
        (Op::Div, [a, b]) if !b.is_zero() => Some(a * &b.recip()),
        (Op::Pow, [a, b]) => small_power(a, b),
        (Op::Sqrt, [a]) => a.root(2),
        (Op::Abs, [a]) => Some(a.abs()),
        (Op::Min, [a, b]) => Some(a.min(b).clone()),
        (Op::Max, [a, b]) => Some(a.max(b).clone()),
        (Op::Floor, [a]) => Some(a.floor()),
        (Op::Ceil, [a]) => Some(a.ceil()),
        (Op::Binom, [a, b]) if a.bits() <= 8 => a.binomial(b),
        (Op::Log2, [a]) if a.is_positive() => match a.factors().as_slice() {
            [] => Some(Rational::ZERO),
            [(prime, count)] if prime.to_i64() == Some(2) => Some((*count).into()),
            _ => None,
        },
        _ => None,
    }
}

fn small_power(base: &Rational, exponent: &Rational) -> Option<Rational> {
    let length = base.bits().checked_mul(exponent.abs().ceil().to_i64()?.unsigned_abs())?;
    (length <= LONGEST_POWER).then(|| base.exact_pow(exponent))?
}

/// Other ways to write the top of a term.
pub fn regroupings(term: &Term) -> Vec<Term> {
    if let Some(value) = literal(term) {
        return vec![Term::num(value)];
    }
    match term.as_op() {
        Some((Op::Add | Op::Neg | Op::Mul | Op::Div, _)) => {
            vec![Sum::of(term, false).term(), Sum::of(term, true).term()]
        }
        Some((Op::Pow, [base, exponent])) => exponent.as_num().and_then(|k| raised(base, k)).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// The term with its sums and products regrouped, from the inside out.
pub fn tidy(term: &Term) -> Term {
    if let Some(value) = literal(term) {
        return Term::num(value);
    }
    match term.as_op() {
        Some((Op::Add | Op::Neg | Op::Mul | Op::Div, _)) => Sum::of(&term.map(0, tidy), true).term(),
        _ => term.clone(),
    }
}

/// A whole power of a product, factor by factor, or a half power of a number as a multiple of its root.
fn raised(base: &Term, exponent: &Rational) -> Option<Term> {
    let mut product = Product::default();
    if exponent.is_integer() {
        let inner = Product::of(base);
        product.coefficient = small_power(&inner.coefficient, exponent)?;
        for factor in inner.factors {
            product.push(factor.base, tidy(&(&factor.exponent * &Term::num(exponent.clone()))), None);
        }
    } else {
        product.coefficient = small_power(base.as_num()?, &exponent.floor())?;
        product.push(base.clone(), Term::num(exponent - &exponent.floor()), None);
    }
    Some(product.term())
}

#[derive(Clone)]
struct Factor {
    base: Term,
    exponent: Term,
    /// How the author wrote it and whether as a divisor, until another factor is merged with it.
    spelling: Option<(Term, bool)>,
}

impl Factor {
    /// The factor as it is to be written, and whether it divides.
    fn written(&self) -> (Term, bool) {
        if let Some(spelling) = &self.spelling {
            return spelling.clone();
        }
        let Some(exponent) = self.exponent.as_num() else { return (self.base.binary(Op::Pow, &self.exponent), false) };
        let term = match exponent.abs().small() {
            Some((1, 1)) => self.base.clone(),
            Some((1, 2)) => self.base.unary(Op::Sqrt),
            _ => self.base.binary(Op::Pow, &Term::num(exponent.abs())),
        };
        (term, exponent.is_negative())
    }
}

#[derive(Clone)]
struct Product {
    coefficient: Rational,
    factors: Vec<Factor>,
}

impl Default for Product {
    fn default() -> Product {
        Product { coefficient: Rational::ONE, factors: Vec::new() }
    }
}

impl Product {
    fn of(term: &Term) -> Product {
        let mut product = Product::default();
        product.gather(term, false);
        product
    }

    fn gather(&mut self, term: &Term, divides: bool) {
        if let Some(value) = term.as_num().filter(|value| !(divides && value.is_zero())) {
            self.coefficient = &self.coefficient * &if divides { value.recip() } else { value.clone() };
            return;
        }
        let (base, exponent) = match term.as_op() {
            Some((Op::Mul, factors)) => return factors.iter().for_each(|factor| self.gather(factor, divides)),
            Some((Op::Div, [above, below])) => {
                self.gather(above, divides);
                return self.gather(below, !divides);
            }
            Some((Op::Neg, [inner])) => {
                self.coefficient = -&self.coefficient;
                return self.gather(inner, divides);
            }
            Some((Op::Pow, [base, exponent])) => (base, exponent.clone()),
            Some((Op::Sqrt, [base])) => (base, Term::num(Rational::new(1, 2))),
            _ => (term, Term::num(1)),
        };
        let exponent = tidy(&if divides { exponent.unary(Op::Neg) } else { exponent });
        self.push(base.clone(), exponent, Some((term.clone(), divides)));
    }

    fn push(&mut self, base: Term, exponent: Term, spelling: Option<(Term, bool)>) {
        let at = self.factors.iter().position(|factor| factor.base == base).unwrap_or(self.factors.len());
        match self.factors.get_mut(at) {
            Some(factor) => *factor = Factor { base, exponent: tidy(&(&factor.exponent + &exponent)), spelling: None },
            None => self.factors.push(Factor { base, exponent, spelling }),
        }
        let Factor { base, exponent, .. } = &self.factors[at];
        let is_absent = exponent.as_num().is_some_and(Rational::is_zero);
        if let Some(value) = if is_absent { Some(Rational::ONE) } else { literal(&base.binary(Op::Pow, exponent)) } {
            self.coefficient = &self.coefficient * &value;
            self.factors.remove(at);
        }
    }

    fn is_like(&self, other: &Product) -> bool {
        let has =
            |wanted: &Factor| other.factors.iter().any(|f| f.base == wanted.base && f.exponent == wanted.exponent);
        self.factors.len() == other.factors.len() && self.factors.iter().all(has)
    }

    /// Written as `-3*a*b/(4*c)`.
    fn term(&self) -> Term {
        if self.factors.is_empty() || self.coefficient.is_zero() {
            return Term::num(self.coefficient.clone());
        }
        let side = |number: Rational, divides: bool| -> Vec<Term> {
            let factors = self.factors.iter().map(Factor::written).filter(|(_, found)| *found == divides);
            (!number.is_one()).then(|| Term::num(number)).into_iter().chain(factors.map(|(term, _)| term)).collect()
        };
        let mut above = side(self.coefficient.abs().numerator(), false);
        let below = side(self.coefficient.denominator(), true);
        if above.is_empty() {
            above.push(Term::num(1));
        }
        if self.coefficient.is_negative() {
            above[0] = above[0].as_num().map_or_else(|| above[0].unary(Op::Neg), |value| Term::num(-value));
        }
        let above = Term::join(Op::Mul, above);
        if below.is_empty() { above } else { &above / &Term::join(Op::Mul, below) }
    }
}

#[derive(Default)]
struct Sum(Vec<Product>);

impl Sum {
    /// With `distribute`, numbers are multiplied into the sums that they scale.
    fn of(term: &Term, distribute: bool) -> Sum {
        let mut sum = Sum::default();
        sum.gather(term, &Rational::ONE, distribute);
        sum.0.retain(|product| !product.coefficient.is_zero());
        sum
    }

    fn gather(&mut self, term: &Term, scale: &Rational, distribute: bool) {
        let mut product = Product::of(term);
        product.coefficient = &product.coefficient * scale;
        if let [Factor { base, exponent, .. }] = product.factors.as_slice()
            && let Some(summands) = base.arguments(Op::Add)
            && exponent.as_num().is_some_and(Rational::is_one)
            && (distribute || product.coefficient.is_one())
        {
            return summands.iter().for_each(|summand| self.gather(summand, &product.coefficient, distribute));
        }
        match self.0.iter_mut().find(|known| known.is_like(&product)) {
            Some(known) => known.coefficient = &known.coefficient + &product.coefficient,
            None => self.0.push(product),
        }
    }

    fn term(&self) -> Term {
        let summand = |(at, product): (usize, &Product)| {
            if at == 0 || !product.coefficient.is_negative() {
                return product.term();
            }
            Product { coefficient: product.coefficient.abs(), ..product.clone() }.term().unary(Op::Neg)
        };
        Term::join(Op::Add, self.0.iter().enumerate().map(summand).collect())
    }
}
