//! The parts of the search that need no library. Whole proofs are tested in tests/automation/.

use super::strategies::expand;
use crate::kernel::{Op, Sort, Term, Var, Zone, defined};
use crate::prove::derived::{Visit, conjuncts, rewrite, suppose, symmetry};
use crate::prove::matching::{Binding, Fingerprints, Leniency, fit};
use crate::prove::negation::pushed_in;
use crate::prove::shape::is_boundedness;

fn real(id: u32) -> Var {
    Var::new(id, "x", Sort::Real)
}

fn function(id: u32) -> Term {
    Var::new(id, "f", Sort::fun(Sort::Real, Sort::Real)).term()
}

fn integer_sum(index: &Var, body: &Term) -> Term {
    Term::op(Op::Int, []).binary(Op::Sum, &Term::lambda(index, body))
}

fn matched(leniency: Leniency, pattern: &Term, term: &Term) -> Option<Vec<Option<Term>>> {
    fit(&Fingerprints::default(), leniency, &Binding::new(2), pattern, term).map(|binding| binding.values)
}

#[test]
fn fingerprints_see_through_arithmetic_under_binders() {
    let (prints, i, c, f) = (Fingerprints::default(), real(2), real(0).term(), function(1));
    let shifted = &(&i.term() + &Term::num(1)) - &Term::num(1);
    let plain = integer_sum(&i, &(&f.apply(&i.term()) / &c));
    assert!(prints.agree(&plain, &integer_sum(&i, &(&(&Term::num(1) / &c) * &f.apply(&shifted)))));
    assert!(!prints.agree(&plain, &integer_sum(&i, &(&f.apply(&c) / &i.term()))));
}

#[test]
fn a_constant_unknown_takes_the_factors_without_the_bound_variable() {
    let (i, a, b, g) = (real(3), real(0).term(), real(1).term(), function(2));
    let pattern =
        integer_sum(&i, &(&real(Zone::Unknown.id(0)).term() * &function(Zone::Unknown.id(1)).apply(&i.term())));
    let term = integer_sum(&i, &Term::op(Op::Mul, [a.clone(), g.apply(&i.term()), b.clone()]));
    assert_eq!(matched(Leniency::Strict, &pattern, &term), Some(vec![Some(&a * &b), Some(g.clone())]));
    assert_eq!(matched(Leniency::Strict, &pattern, &integer_sum(&i, &(&i.term() * &g.apply(&i.term())))), None);
}

#[test]
fn a_telescoping_body_matches_modulo_arithmetic() {
    let (i, one) = (real(0), Term::num(1));
    let (f, root) = (function(Zone::Unknown.id(0)), |term: &Term| term.unary(Op::Sqrt));
    let pattern = integer_sum(&i, &(&f.apply(&(&i.term() + &one)) - &f.apply(&i.term())));
    let body = |step: i64| integer_sum(&i, &(&root(&(&Term::num(step) + &i.term())) - &root(&i.term())));
    assert_eq!(
        matched(Leniency::Strict, &pattern, &body(1)),
        Some(vec![Some(Term::lambda(&i, &root(&i.term()))), None])
    );
    assert_eq!(matched(Leniency::Strict, &pattern, &body(2)), None);
}

#[test]
fn only_a_lenient_match_passes_over_a_different_side() {
    let (x, unknown) = (real(0).term(), real(Zone::Unknown.id(0)).term());
    let (pattern, goal) = (unknown.unary(Op::Log).at_most(&(&unknown - &Term::num(1))), x.unary(Op::Log).less(&x));
    assert_eq!(matched(Leniency::Strict, &pattern, &goal), None);
    assert_eq!(matched(Leniency::Lenient, &pattern, &goal), Some(vec![Some(x), None]));
}

#[test]
fn expansion_keeps_the_value_and_separates_constants() {
    let (x, mu) = (real(1), real(0).term());
    let term = &(&x.term() - &mu).binary(Op::Pow, &Term::num(2)) / &mu;
    let monomials = expand(&term, &|part| part.has_var(&x));
    assert!(monomials.iter().all(|monomial| !monomial.coefficient().has_var(&x)));
    let total = monomials.iter().map(|monomial| monomial.scaling(Some(&monomial.product()))).collect();
    assert!(Fingerprints::default().agree(&term, &Term::join(Op::Add, total)));
}

#[test]
fn negation_moves_through_quantifiers_without_new_hypotheses() {
    let x = real(0);
    let p = x.term().less(&Term::num(0));
    let (all, some) = (Term::forall(&x, &p), Term::exists(&x, &p));
    for (denied, expected) in [
        (all.clone(), Term::exists(&x, &p.negated())),
        (some.clone(), Term::forall(&x, &p.negated())),
        (some.implies(&all), some.binary(Op::And, &all.negated())),
        (some.binary(Op::And, &all), some.implies(&all.negated())),
        (some.binary(Op::Or, &all), some.negated().binary(Op::And, &all.negated())),
    ] {
        let theorem = pushed_in(&suppose(&denied.negated()), 1).expect("a compound negation");
        assert_eq!((theorem.conclusion(), theorem.hypotheses()), (&expected, &[denied.negated()][..]));
    }
}

#[test]
fn only_the_bound_of_a_supremum_counts_as_boundedness() {
    let conditions = conjuncts(&defined(&Term::op(Op::Int, []).binary(Op::Sup, &function(0))));
    assert_eq!(conditions.iter().map(is_boundedness).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn rewriting_reaches_under_binders() {
    let (a, b, i) = (real(0).term(), real(1).term(), real(2));
    let equation = symmetry(&suppose(&b.equals(&a))).expect("an equation");
    let sum = |factor: &Term| integer_sum(&i, &(factor * &i.term()));
    let theorem =
        rewrite(&sum(&a), 2, &mut |part| if *part == a { Visit::Replace(equation.clone()) } else { Visit::Descend });
    assert_eq!(theorem.expect("a change").conclusion(), &sum(&a).equals(&sum(&b)));
}
