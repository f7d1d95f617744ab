//! Finds the factors of a polynomial that are cheap to find.

use crate::kernel::{Atom, Monomial, Poly};
use crate::number::Rational;

/// Larger polynomials are not searched for factors.
const MAX_TERMS: usize = 120;

/// `dividend / divisor`, if the division is exact. Neither may have a denominator.
pub fn quotient(dividend: &Poly, divisor: &Poly) -> Option<Poly> {
    let ((leading, scale), (last, _)) = (divisor.terms().first()?, divisor.terms().last()?);
    if !last.divides(&dividend.terms().last()?.0) {
        return None;
    }
    let (mut rest, mut found) = (dividend.clone(), Vec::new());
    while let Some((monomial, value)) = rest.terms().first() {
        if !leading.divides(monomial) || found.len() > 2 * dividend.len() + 8 {
            return None;
        }
        let step = (monomial.over(leading), value / scale);
        rest = rest.minus(&divisor.times_monomial(&step.0).scaled(&step.1));
        found.push(step);
    }
    Some(Poly::sum(found))
}

/// A polynomial whose square is a multiple of this one.
fn square_root(poly: &Poly) -> Option<Poly> {
    let ((leading, scale), (last, end)) = (poly.terms().first()?, poly.terms().last()?);
    (end / scale).root(2).filter(|_| poly.len() >= 3)?;
    let half = Rational::new(1, 2);
    let (first, last) = (leading.pow(&half), last.pow(&half));
    if first.factors().iter().chain(last.factors()).any(|(_, exponent)| !exponent.is_integer()) {
        return None;
    }
    let (target, mut root) = (poly.scaled(&scale.recip()), Poly::of_monomial(&first));
    for _ in 0..poly.len() {
        let rest = target.minus(&root.times(&root));
        let Some((monomial, value)) = rest.terms().first() else {
            return Some(root);
        };
        let next = Some(monomial.over(&first)).filter(|next| first.divides(monomial) && *next >= last)?;
        root = root.plus(&Poly::monomial(next, value * &half));
    }
    None
}

fn primitive(poly: &Poly) -> Poly {
    let rest = poly.split_content().1;
    let direction = rest.terms().first().map_or(1, |(_, value)| value.signum());
    rest.scaled(&rest.numeric_content().recip()).directed(direction)
}

/// Likely factors that involve one atom, or that are free of it.
fn candidates(poly: &Poly, atom: &Atom) -> Vec<Poly> {
    let powers = poly.collect(atom);
    let shortest = powers.iter().map(|(_, coefficient)| coefficient).min_by_key(|coefficient| coefficient.len());
    let mut found = Vec::new();
    if let Some(shortest) = shortest.filter(|shortest| shortest.len() > 1 && powers.len() > 1) {
        let whole = primitive(shortest);
        found.extend(if whole.len() > 1 { factors(&whole) } else { Vec::new() });
    }
    let (Some((high, leading)), Some((low, trailing))) = (powers.first(), powers.last()) else {
        return found;
    };
    let step = powers.iter().map(|(power, _)| power - low).filter(|gap| !gap.is_zero()).reduce(|a, b| a.gcd(&b));
    let Some(step) = step.map(|step| if step.is_integer() { Rational::ONE } else { step }) else {
        return found;
    };
    let degree = (high - low) / &step;
    if degree <= Rational::ONE {
        return found;
    }
    // The product of the roots is the ratio of the outer coefficients: try equal roots, and roots at 1.
    let ((top, top_value), (bottom, bottom_value)) = (&leading.terms()[0], &trailing.terms()[0]);
    let mean = bottom.over(top).pow(&degree.recip());
    let size = (bottom_value / top_value).abs().exact_pow(&degree.recip());
    let mut roots = vec![(Monomial::default(), Rational::ONE)];
    if mean.factors().iter().all(|(_, exponent)| (exponent / &step).is_integer()) {
        roots.push((mean, size.unwrap_or(Rational::ONE)));
    }
    let others =
        bottom.factors().iter().take(3).map(|(other, _)| (Monomial::power(other, step.clone()), Rational::ONE));
    roots.extend(others);
    if poly.atoms().len() == 1 {
        roots.extend(
            [2, 3, 4]
                .into_iter()
                .flat_map(|n| [Rational::from(n), Rational::new(1, n)])
                .map(|root| (Monomial::default(), root)),
        );
    }
    roots.dedup();
    let unit = Poly::power_of(atom, &step);
    for root in roots.into_iter().map(|(monomial, value)| Poly::monomial(monomial, value)) {
        found.extend([primitive(&unit.minus(&root)), primitive(&unit.plus(&root))]);
    }
    found
}

/// Sums whose product is a multiple of `poly`, which has no denominator and no common atom.
pub fn factors(poly: &Poly) -> Vec<Poly> {
    let linear =
        poly.len() <= 3 && poly.terms().iter().all(|(monomial, _)| monomial.is_one() || monomial.as_atom().is_some());
    if linear || poly.len() > MAX_TERMS {
        return vec![poly.clone()];
    }
    let atoms = poly.atoms().into_iter().filter(|atom| !matches!(atom.kind(), crate::kernel::Kind::Prime(_)));
    let guesses = square_root(poly).into_iter().chain(atoms.take(8).flat_map(|atom| candidates(poly, &atom)));
    for guess in guesses.filter(|guess| guess.len() > 1) {
        if let Some(rest) = quotient(poly, &guess).filter(|rest| rest.len() > 1) {
            return [factors(&guess), factors(&rest)].concat();
        }
    }
    vec![poly.clone()]
}

/// `poly` as a monomial with its coefficient, times sums. The groups that it divides by are tried as factors first.
pub fn factorise(poly: &Poly) -> (Poly, Vec<Poly>) {
    let (content, mut rest) = poly.split_content();
    let mut sums = Vec::new();
    for group in content.factors().iter().filter_map(|(atom, _)| atom.as_group()).filter(|group| group.len() > 1) {
        while let Some(smaller) = quotient(&rest, group).filter(|_| rest.len() > 1 && sums.len() < 16) {
            sums.push(group.clone());
            rest = smaller;
        }
    }
    if rest.len() > 1 {
        let found = factors(&rest);
        let product = found.iter().fold(Poly::constant(1), |product, factor| product.times(factor));
        match quotient(&rest, &product) {
            Some(unit) => (rest, sums) = (unit, [sums, found].concat()),
            None => sums.push(std::mem::replace(&mut rest, Poly::constant(1))),
        }
    }
    (rest.times_monomial(&content), sums)
}
