//! One monomial is at most a constant times another when their ratio is a product of powers of bounded monomials.

use super::dominance::{Ceiling, Dominance, Estimator, Floor};
use super::monomial::Monomial;
use crate::kernel::{Op, Term};
use crate::prove::rewrite::tidy;
use crate::prove::rule::Named;

/// How many more bounded monomials than it has atoms a ratio may need.
const DETOURS: usize = 2;

impl Estimator {
    /// The dominance of the ceiling's size by the floors' rate, times this power of the logarithm.
    pub fn fit(&self, ceiling: &Ceiling, floors: &[Floor], power: Option<&Term>) -> Option<Dominance> {
        let raise = |floor: &Floor| {
            let Some((logarithm, power)) = self.logarithm.as_ref().zip(power) else { return Some(floor.clone()) };
            let factor = self.itself(&logarithm.binary(Op::Pow, power))?;
            let dominance = self.by(Named::OrderOfProduct, &[&floor.dominance, &factor], &[])?;
            let monomial = floor.monomial.times(&Monomial::atom(logarithm).raised(power));
            self.floor(&dominance, monomial, dominance.rate())
        };
        let floors: Vec<Floor> = floors.iter().filter_map(raise).collect();
        self.each_summand(ceiling, |monomial| {
            floors.iter().find_map(|floor| self.chained(&self.compare(monomial, &floor.monomial)?, &floor.dominance))
        })
    }

    /// A monomial of the ceiling that dominates all of it.
    pub fn leading(&self, ceiling: &Ceiling) -> Option<(Monomial, Dominance)> {
        let leads = |leader: &Monomial| self.each_summand(ceiling, |monomial| self.compare(monomial, leader));
        ceiling.sum.iter().find_map(|leader| Some((leader.clone(), leads(leader)?)))
    }

    /// From the dominance of each monomial by one rate: that of the ceiling's size.
    fn each_summand(&self, ceiling: &Ceiling, dominate: impl Fn(&Monomial) -> Option<Dominance>) -> Option<Dominance> {
        let (last, others) = ceiling.sum.split_last()?;
        let add = |rest: Dominance, monomial| self.by(Named::OrderOfSumAtOneRate, &[&dominate(monomial)?, &rest], &[]);
        self.chained(&ceiling.dominance, &others.iter().rev().try_fold(dominate(last)?, add)?)
    }

    fn compare(&self, small: &Monomial, large: &Monomial) -> Option<Dominance> {
        let ratio = small.over(large);
        let mut bounded = self.bounded_in(&ratio);
        bounded.extend(self.bounded.iter().cloned());
        let mut dominance = self.itself(&large.term())?;
        let atoms = ratio.powers().count();
        for (fact, power) in (atoms..=atoms + DETOURS).find_map(|depth| self.factorise(&ratio, &bounded, depth))? {
            let factor = self.by(Named::OrderOfBoundedPower, &[&fact.dominance], &[&power])?;
            dominance = self.by(Named::OrderOfProduct, &[&dominance, &factor], &[])?;
        }
        self.under(&self.of(&dominance, &small.term())?, 1, &large.term())
    }

    /// Writes `ratio` as a product of at most `depth` non-negative powers, each of which cancels an atom.
    fn factorise<'a>(&self, ratio: &Monomial, bounded: &'a [Floor], depth: usize) -> Option<Vec<(&'a Floor, Term)>> {
        if ratio.is_one() {
            return Some(Vec::new());
        }
        if depth == 0 || !self.context.budget.spend(10) {
            return None;
        }
        let powers_of = |(atom, exponent): (&Term, &Term)| -> Vec<(&'a Floor, Term)> {
            let power = |fact: &'a Floor| Some((fact, tidy(&(exponent / fact.monomial.exponent(atom)?))));
            bounded.iter().filter_map(power).filter(|(_, power)| self.is_nonnegative(power)).collect()
        };
        let moves: Vec<Vec<_>> = ratio.powers().map(powers_of).collect();
        if moves.iter().any(Vec::is_empty) {
            return None;
        }
        // Facts about a single atom commute, so they are tried in one order only.
        let is_worth_trying = |at: usize, fact: &Floor| at == 0 || fact.monomial.powers().count() > 1;
        let moves = moves.into_iter().enumerate().flat_map(|(at, moves)| moves.into_iter().map(move |step| (at, step)));
        moves.filter(|(at, (fact, _))| is_worth_trying(*at, fact)).find_map(|(_, (fact, power))| {
            let mut steps = self.factorise(&ratio.over(&fact.monomial.raised(&power)), bounded, depth - 1)?;
            steps.push((fact, power));
            Some(steps)
        })
    }

    pub fn is_nonnegative(&self, power: &Term) -> bool {
        let by_prover = || self.context.side_condition(&Term::num(0).at_most(power)).is_some();
        power.as_num().map_or_else(by_prover, |value| !value.is_negative())
    }

    /// What the comparisons among the facts say of monomials.
    pub fn bounded_by_filters(&self) -> Vec<Floor> {
        let mut found = Vec::new();
        for fact in self.context.facts().map(|fact| fact.conclusion()).filter(|fact| self.varies(fact)) {
            let Some((Op::Le | Op::Lt, [small, large])) = fact.as_op() else { continue };
            let floors = self.below(small);
            let Some(link) = floors.first().and_then(|_| self.directly(small, large)) else { continue };
            for (monomial, dominance) in self.above(large).iter().filter_map(|ceiling| self.leading(ceiling)) {
                let ratio = |floor: &Floor| {
                    let dominance = self.chained(&self.chained(&floor.dominance, &link)?, &dominance)?;
                    self.ratio(&dominance, &floor.monomial, &monomial)
                };
                found.extend(floors.iter().filter_map(ratio));
            }
        }
        found.retain(|fact| !fact.monomial.is_one());
        found.sort_by_key(|fact| fact.monomial.powers().count());
        found
    }

    /// From the dominance of `small` by `large`: that of their ratio by 1.
    fn ratio(&self, dominance: &Dominance, small: &Monomial, large: &Monomial) -> Option<Floor> {
        self.floor(&self.by(Named::OrderOfRatio, &[dominance], &[])?, small.over(large), &Term::num(1))
    }

    /// Bounds that the prover can find for the atoms of this ratio, alone and against each other.
    fn bounded_in(&self, ratio: &Monomial) -> Vec<Floor> {
        let side = |grows: bool| {
            let powers = ratio.powers().filter(move |(_, exponent)| self.is_nonnegative(exponent) == grows);
            std::iter::once(Monomial::default()).chain(powers.map(|(atom, _)| Monomial::atom(atom))).collect::<Vec<_>>()
        };
        let (above, below) = (side(true), side(false));
        let pairs = above.iter().flat_map(|small| below.iter().map(move |large| (small, large)));
        let guessed = pairs
            .skip(1)
            .filter_map(|(small, large)| self.ratio(&self.loosely(&small.term(), &large.term())?, small, large));
        guessed
            .chain(ratio.powers().filter_map(|(atom, exponent)| self.logarithm_by_power(ratio, atom, exponent)))
            .collect()
    }

    /// `abs(log(v))` grows more slowly than whatever power of `v` there is to pay for it.
    fn logarithm_by_power(&self, ratio: &Monomial, atom: &Term, exponent: &Term) -> Option<Floor> {
        let base = &atom.arguments(Op::Abs)?[0].arguments(Op::Log)?[0];
        let power = tidy(&(ratio.exponent(base)? / exponent).unary(Op::Neg));
        let dominance = self.by(Named::OrderOfLogByPower, &[], &[base, &power])?;
        self.ratio(&dominance, &Monomial::atom(atom), &Monomial::atom(base).raised(&power))
    }
}
