use super::Context;
use crate::kernel::{Node, Normal, Oracle, Sort, Term, Theorem};

pub fn prove(blank: &Context, facts: &[Theorem], goal: &Term) -> Option<Theorem> {
    None
}

struct Unsigned;
impl Oracle for Unsigned {
    fn normal(&self, term: &Term) -> Normal {
        Normal::of(term, self)
    }
    fn sign(&self, _: &Term) -> Option<Theorem> {
        None
    }
}

/// A plain term with the arguments of its calls in normal form, so that `x(t + 1 - 1)` is `x(t)`.
pub fn tidied(term: &Term) -> Term {
    fn within(term: &Term, is_argument: bool, fresh_id: u32) -> Term {
        let is_call = matches!(term.node(), Node::App(..));
        let term = term.map(fresh_id, |part| within(part, is_call, fresh_id));
        let is_linear =
            is_argument && *term.sort() == Sort::Real && term.is(crate::kernel::Op::Add) && term.size() < 12;
        if is_linear { Normal::of(&term, &Unsigned).poly().term() } else { term }
    }
    within(term, true, term.fresh_id())
}
