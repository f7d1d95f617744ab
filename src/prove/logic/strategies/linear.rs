//! Writes a term as a sum of constant multiples of the parts that vary. Arithmetic checks the result.

use crate::kernel::{Op, Term};

/// A product that would have more terms than this is left whole.
const MOST_MONOMIALS: usize = 24;

#[derive(Clone, Default)]
pub struct Monomial {
    negative: bool,
    pub factors: Vec<Term>,
    divisors: Vec<Term>,
    /// Sorted, with repeats.
    pub varying: Vec<Term>,
}

impl Monomial {
    pub fn negated_if(self, negate: bool) -> Monomial {
        Monomial { negative: self.negative != negate, ..self }
    }

    pub fn divided_by(mut self, divisor: &Term) -> Monomial {
        match self.factors.iter().position(|factor| factor == divisor) {
            Some(at) => drop(self.factors.remove(at)),
            None => self.divisors.push(divisor.clone()),
        }
        self
    }

    fn times(&self, other: &Monomial) -> Monomial {
        let both = |a: &[Term], b: &[Term]| [a, b].concat();
        let mut varying = both(&self.varying, &other.varying);
        varying.sort();
        let (factors, divisors) = (both(&self.factors, &other.factors), both(&self.divisors, &other.divisors));
        Monomial { negative: self.negative != other.negative, factors, divisors, varying }
    }

    pub fn coefficient(&self) -> Term {
        self.scaling(None)
    }

    /// The coefficient times `term`, as an author would write it.
    pub fn scaling(&self, term: Option<&Term>) -> Term {
        let product = Term::join(Op::Mul, self.factors.iter().chain(term).cloned().collect());
        let quotient = self.divisors.iter().fold(product, |rest, divisor| &rest / divisor);
        if self.negative { quotient.unary(Op::Neg) } else { quotient }
    }

    /// The product of the parts that vary.
    pub fn product(&self) -> Term {
        let power = |run: &[Term]| match run.len() {
            1 => run[0].clone(),
            count => run[0].binary(Op::Pow, &Term::num(count as i64)),
        };
        Term::join(Op::Mul, self.varying.chunk_by(|a, b| a == b).map(power).collect())
    }
}

pub fn expand(term: &Term, varies: &dyn Fn(&Term) -> bool) -> Vec<Monomial> {
    let whole = || vec![Monomial { varying: vec![term.clone()], ..Monomial::default() }];
    let product = |factors: &mut dyn Iterator<Item = &Term>| {
        let multiply = |sofar: Vec<Monomial>, factor: &Term| {
            let next = expand(factor, varies);
            let all = sofar.iter().flat_map(|a| next.iter().map(|b| a.times(b)));
            (sofar.len() * next.len() <= MOST_MONOMIALS).then(|| all.collect())
        };
        factors.collect::<Vec<_>>().into_iter().try_fold(vec![Monomial::default()], multiply).unwrap_or_else(whole)
    };
    match term.as_op() {
        Some((Op::Neg, [inner])) => {
            expand(inner, varies).into_iter().map(|monomial| monomial.negated_if(true)).collect()
        }
        _ if term.as_num().is_some_and(|value| value.is_zero()) => Vec::new(),
        _ if term.as_num().is_some_and(|value| value.is_one()) => vec![Monomial::default()],
        Some((Op::Mul, factors)) if !varies(term) => {
            vec![Monomial { factors: factors.to_vec(), ..Monomial::default() }]
        }
        Some((Op::Add, parts)) if varies(term) => parts.iter().flat_map(|part| expand(part, varies)).collect(),
        _ if !varies(term) => vec![Monomial { factors: vec![term.clone()], ..Monomial::default() }],
        Some((Op::Mul, factors)) => product(&mut factors.iter()),
        Some((Op::Div, [above, below])) if !varies(below) => {
            let divide = |monomial: Monomial| Monomial {
                divisors: [&monomial.divisors[..], std::slice::from_ref(below)].concat(),
                ..monomial
            };
            expand(above, varies).into_iter().map(divide).collect()
        }
        Some((Op::Div, [above, below])) if *above != Term::num(1) => {
            product(&mut [above, &(&Term::num(1) / below)].into_iter())
        }
        Some((Op::Pow, [base, exponent])) => match exponent.as_num().and_then(|value| value.to_i64()) {
            Some(count @ 2..=4) => product(&mut std::iter::repeat_n(base, count as usize)),
            _ => whole(),
        },
        _ => whole(),
    }
}
