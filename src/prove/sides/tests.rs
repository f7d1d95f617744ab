//! The comparison of sides is tested through whole papers, in `tests/latex/`. These are its parts that need no library.

use super::tidied;
use crate::kernel::{Sort, Term, Var};

#[test]
fn indices_are_tidied_and_nothing_else() {
    let (x, t) = (Var::new(0, "x", Sort::fun(Sort::Real, Sort::Real)).term(), Var::new(1, "t", Sort::Real).term());
    let (one, bound) = (Term::num(1), Term::num(5));
    let same = &(&t + &one) - &one;
    assert_eq!(tidied(&x.apply(&same).at_most(&bound)), x.apply(&t).at_most(&bound));
    assert_eq!(tidied(&same.at_most(&bound)), same.at_most(&bound));
}
