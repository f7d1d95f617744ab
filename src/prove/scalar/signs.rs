//! Signs of polynomials, and dividing out the factors whose sign is known.

use super::factor::quotient;
use super::polys::compared;
use super::search::Search;
use super::state::State;
use crate::kernel::{Inequality, Monomial, Op, Poly, Relation, Term, Theorem};
use crate::number::Rational;
use crate::prove::derived::suppose;

/// The most work that one search for a sign may take.
const SIGN_BUDGET: u64 = 3_000;

#[derive(Clone)]
pub struct Sign {
    pub negative: bool,
    /// About the polynomial, or if `negative` about its negation.
    pub proof: Inequality,
}

impl Sign {
    pub fn direction(&self) -> i64 {
        if self.negative { -1 } else { 1 }
    }

    pub fn is_strict(&self) -> bool {
        self.proof.relation() == Relation::Positive
    }
}

impl State {
    /// The strongest sign that is cheap to prove.
    pub fn sign(&self, poly: &Poly) -> Option<Sign> {
        if let Some(sign) = self.settled.borrow().signs.get(poly) {
            return Some(sign.clone());
        }
        if let Some(sign) = self.provisional.borrow().signs.get(poly) {
            self.doubt();
            return sign.clone();
        }
        // A sign that is needed for its own proof is unknown.
        self.provisional.borrow_mut().signs.insert(poly.clone(), None);
        let doubts = self.doubts.get();
        let sign = self.find_sign(poly);
        self.doubts.set(doubts);
        match &sign {
            Some(sign) if sign.proof.relation() != Relation::Nonnegative => {
                self.settled.borrow_mut().signs.insert(poly.clone(), sign.clone());
            }
            _ => {
                self.doubt();
                self.provisional.borrow_mut().signs.insert(poly.clone(), sign.clone());
            }
        }
        sign
    }

    fn find_sign(&self, poly: &Poly) -> Option<Sign> {
        let attempt = |direction: i32| {
            let directed = poly.directed(direction);
            let weak = self.quick(&directed, false)?;
            let is_weak = weak.relation() == Relation::Nonnegative;
            let proof = if is_weak { self.quick(&directed, true).unwrap_or(weak) } else { weak };
            Some(Sign { negative: direction < 0, proof })
        };
        let first = if self.range(poly).is_nonpositive() { -1 } else { 1 };
        attempt(first).or_else(|| attempt(-first))
    }

    /// As `sign`, but in a deep state with a short search where the test points promise more.
    pub fn searched_sign(&self, poly: &Poly) -> Option<Sign> {
        let cheap = self.sign(poly);
        if cheap.as_ref().is_some_and(|sign| sign.proof.relation() != Relation::Nonnegative) {
            return cheap;
        }
        self.lacks_signs.set(true);
        let is_variable = poly.len() == 1 && poly.atoms().iter().all(|atom| atom.term().as_var().is_some());
        if !self.deep.get() || self.nesting.get() >= 2 || !self.is_worth_searching(poly) {
            return cheap;
        }
        let direction = self.guess_sign(poly).filter(|&direction| direction != 0)?;
        let directed = poly.directed(direction);
        let units = if is_variable { SIGN_BUDGET / 6 } else { SIGN_BUDGET } >> (2 * self.nesting.get());
        let search = |strict| {
            let attempt = |search: &Search, state: &_, fuel| search.bound(state, &directed, strict, fuel);
            self.shared.budget.within(units, || Search::default().deepen(self, attempt))
        };
        self.nesting.set(self.nesting.get() + 1);
        let touches = self.values(poly).iter().any(|value| value.sign().unwrap_or(0) == 0 && value.error < 1e-9);
        let strict = if touches && cheap.is_some() { None } else { search(true) };
        let proof = strict.or_else(|| if cheap.is_none() { search(false) } else { None });
        self.nesting.set(self.nesting.get() - 1);
        let Some(proof) = proof else {
            return cheap;
        };
        let sign = Sign { negative: direction < 0, proof };
        self.settled.borrow_mut().signs.insert(poly.clone(), sign.clone());
        Some(sign)
    }

    /// Whether the sign has not been searched for, here or in a state that this one extends by unrelated facts.
    fn is_worth_searching(&self, poly: &Poly) -> bool {
        let (vars, given) = (poly.term().vars(), &self.knowledge.borrow().given);
        let is_related = |fact: &Theorem| vars.iter().any(|var| fact.conclusion().has_var(var));
        let before = self.searched.borrow_mut().insert(poly.clone(), given.len());
        before.is_none_or(|count| given[count..].iter().any(is_related))
    }

    /// The sign of a term, in the form that the kernel's normal form asks for.
    pub fn sign_theorem(&self, term: &Term) -> Option<Theorem> {
        match self.searched_sign(&self.poly(term)) {
            Some(sign) => self.stated(term, &sign),
            None => self.guarded(&term.equals(&Term::num(0)), || self.known_nonzero(term, &Term::num(0))),
        }
    }

    /// The comparison of `term` with zero that `sign` gives. It narrows the range of the term from now on.
    fn stated(&self, term: &Term, sign: &Sign) -> Option<Theorem> {
        let zero = Term::num(0);
        let (low, high) = if sign.negative { (term, &zero) } else { (&zero, term) };
        let theorem = sign.proof.conclude(&compared(low, high, sign.is_strict()), self).ok()?;
        if self.bounds(term).conclude(theorem.conclusion()).is_err() {
            self.add_limit(term, theorem.clone());
        }
        Some(theorem)
    }

    /// `not a = b`, because their gap divides that of a disequality among the facts.
    pub fn known_nonzero(&self, a: &Term, b: &Term) -> Option<Theorem> {
        let known = self.knowledge.borrow().nonzero.clone();
        let (content, rest) = self.poly(b).minus(&self.poly(a)).split_content();
        let equation = a.equals(b);
        known.iter().find_map(|(gap, fact)| {
            let (gap_content, gap_rest) = gap.split_content();
            let ratio = quotient(&gap_rest, &rest)?.times_monomial(&gap_content.over(&content));
            let divides = content.factors().iter().all(|(atom, exponent)| {
                exponent.is_negative()
                    || gap_content.exponent(atom) >= *exponent
                    || self.atom_range(atom).excludes_zero()
            });
            let ratio = self.normal(&Some(ratio).filter(|_| divides)?.term());
            let vanishing = Inequality::of(&suppose(&equation), self).ok()?.times_term(&ratio).ok()?;
            let equal = vanishing.conclude(&fact.conclusion().arguments(Op::Not)?[0], self).ok()?;
            fact.contradicts(&equal).ok()?.by_contradiction(&equation.negated()).ok()
        })
    }

    /// From `0 <= p`: `0 < p`, if a fact says that it is not zero.
    pub fn sharpened(&self, weak: &Inequality) -> Option<Inequality> {
        if self.knowledge.borrow().nonzero.is_empty() {
            return None;
        }
        let (zero, term) = (Term::num(0), weak.poly().term());
        let nonzero = self.known_nonzero(&zero, &term)?;
        let goal = zero.less(&term);
        let vanishing = weak.squeezed(&Inequality::of(&suppose(&goal.negated()), self).ok()?).ok()?;
        let equal = vanishing.conclude(&nonzero.conclusion().arguments(Op::Not)?[0], self).ok()?;
        Inequality::of(&nonzero.contradicts(&equal).ok()?.by_contradiction(&goal).ok()?, self).ok()
    }

    /// `(m, p)` with `poly = m*p`, where `m` is the common factor of its terms that is known to be positive.
    pub fn primitive(&self, poly: &Poly) -> ((Monomial, Rational), Poly) {
        let (content, cleared) = poly.split_content();
        let mut direction = 1;
        let mut signed = Monomial::default();
        for (atom, exponent) in content.factors() {
            let range = match self.atom_range(atom) {
                range if range.excludes_zero() => range,
                _ => {
                    let poly = self.poly(atom.term());
                    let sign = if exponent.is_negative() { self.searched_sign(&poly) } else { self.sign(&poly) };
                    sign.and_then(|sign| self.stated(atom.term(), &sign));
                    self.atom_range(atom)
                }
            };
            if range.is_positive() || (range.is_negative() && exponent.is_integer()) {
                signed = signed.times(&Monomial::power(atom, exponent.clone()));
                direction *= if range.is_negative() && !(exponent / Rational::from(2)).is_integer() { -1 } else { 1 };
            }
        }
        let rest = cleared.times_monomial(&content.over(&signed));
        let number = rest.numeric_content() * Rational::from(direction);
        self.spend(2 + rest.len() as u64);
        ((signed, number.clone()), rest.scaled(&number.recip()))
    }

    /// `0 < 1/abs(poly)`, with the sign of `poly`.
    pub fn reciprocal(&self, poly: &Poly) -> Option<Sign> {
        let negative = self.searched_sign(poly).filter(Sign::is_strict)?.negative;
        let (monomial, value) = self.normal(&(&Term::num(if negative { -1 } else { 1 }) / &poly.term())).product();
        Some(Sign { negative, proof: self.monomial_sign(&monomial, &value)? })
    }

    /// `0 < value*monomial` by the ranges of its atoms, which multiplying out its groups would hide.
    pub fn monomial_sign(&self, monomial: &Monomial, value: &Rational) -> Option<Inequality> {
        let term = monomial.scaled_term(value);
        Inequality::of(&self.bounds(&term).conclude(&Term::num(0).less(&term)).ok()?, self).ok()
    }

    /// The fact with its positive common factor divided out, unless it has none.
    pub fn cleared(&self, fact: &Inequality) -> Option<Inequality> {
        let (factor, rest) = self.primitive(fact.poly());
        if factor.0.is_one() {
            return Some(factor.1)
                .filter(|number| !number.is_one())
                .and_then(|number| fact.scaled(&number.recip()).ok());
        }
        self.restated(fact.times(&self.monomial_sign(&factor.0.inverse(), &factor.1.recip())?).ok()?, &rest)
    }

    /// `goal` from ranges, or from one linear combination of the facts.
    pub fn quick(&self, goal: &Poly, strict: bool) -> Option<Inequality> {
        let enough = |proof: Inequality| match proof.relation() {
            Relation::Nonnegative if strict => self.sharpened(&proof),
            Relation::Zero if strict => None,
            _ => Some(proof),
        };
        if let Some(absurd) = self.absurdity() {
            return self.anything(&absurd, goal);
        }
        let direct = |goal: &Poly| self.by_range(goal).and_then(enough).or_else(|| self.linear(goal, strict));
        if goal.as_constant().is_some() {
            return self.by_range(goal).and_then(enough);
        }
        self.by_range(goal).and_then(enough).or_else(|| {
            (self.points.get().is_none() || self.could_hold(goal, strict)).then_some(())?;
            let (factor, rest) = self.primitive(goal);
            let through_rest = || direct(&rest)?.times(&self.monomial_sign(&factor.0, &factor.1)?).ok();
            let proof = if factor.0.is_one() { None } else { through_rest() };
            proof.or_else(|| self.linear(goal, strict))
        })
    }

    /// From `false`: `0 < goal`.
    pub fn anything(&self, absurd: &Theorem, goal: &Poly) -> Option<Inequality> {
        Inequality::of(&absurd.by_contradiction(&goal.literal(true)).ok()?, self).ok()
    }
}
