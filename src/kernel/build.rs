//! Shorthands for building terms and taking them apart.

use super::{Node, Op, Term, Var};
use crate::number::{Rational, work};

impl Term {
    pub fn truth(value: bool) -> Term {
        Term::op(if value { Op::True } else { Op::False }, [])
    }

    /// `op(self)`
    pub fn unary(&self, op: Op) -> Term {
        Term::op(op, [self.clone()])
    }

    /// `op(self, other)`
    pub fn binary(&self, op: Op, other: &Term) -> Term {
        Term::op(op, [self.clone(), other.clone()])
    }

    pub fn less(&self, other: &Term) -> Term {
        self.binary(Op::Lt, other)
    }

    pub fn at_most(&self, other: &Term) -> Term {
        self.binary(Op::Le, other)
    }

    pub fn equals(&self, other: &Term) -> Term {
        self.binary(Op::Eq, other)
    }

    pub fn implies(&self, other: &Term) -> Term {
        self.binary(Op::Implies, other)
    }

    pub fn negated(&self) -> Term {
        self.unary(Op::Not)
    }

    /// `self in int`
    pub fn in_int(&self) -> Term {
        thread_local! {
            static INTEGERS: Term = work::shared(|| Term::op(Op::Int, []));
        }
        INTEGERS.with(|integers| integers.apply(self))
    }

    /// `Add`, `Mul`, `And` or `Or` of any number of parts.
    pub fn join(op: Op, mut parts: Vec<Term>) -> Term {
        match (parts.len(), op) {
            (0, Op::Add | Op::Mul) => Term::num(i64::from(op == Op::Mul)),
            (0, _) => Term::truth(op == Op::And),
            (1, _) => parts.swap_remove(0),
            _ => Term::op(op, parts),
        }
    }

    pub fn forall(var: &Var, body: &Term) -> Term {
        Term::lambda(var, body).unary(Op::Forall)
    }

    pub fn exists(var: &Var, body: &Term) -> Term {
        Term::lambda(var, body).unary(Op::Exists)
    }

    /// A variable that this function can be applied to, named as its own where that is known.
    pub fn parameter(&self, id: u32) -> Option<Var> {
        let name = self.hint().map_or("x", |name| name);
        Some(Var::new(id, name, self.sort().as_fun()?.0.clone()))
    }

    pub fn as_num(&self) -> Option<&Rational> {
        match self.node() {
            Node::Num(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_var(&self) -> Option<&Var> {
        match self.node() {
            Node::Var(var) => Some(var),
            _ => None,
        }
    }

    pub fn as_op(&self) -> Option<(Op, &[Term])> {
        match self.node() {
            Node::Op(op, arguments) => Some((*op, arguments)),
            _ => None,
        }
    }

    pub fn is(&self, op: Op) -> bool {
        self.arguments(op).is_some()
    }

    /// The arguments, if `op` is at the top.
    pub fn arguments(&self, op: Op) -> Option<&[Term]> {
        self.as_op().and_then(|(found, arguments)| (found == op).then_some(arguments))
    }

    /// The `t` of `t in int`.
    pub fn as_in_int(&self) -> Option<&Term> {
        match self.node() {
            Node::App(set, element) if set.is(Op::Int) => Some(element),
            _ => None,
        }
    }

    /// `f(a)(b)` as `f` and `[a, b]`. Any other term is its own head.
    pub fn spine(&self) -> (&Term, Vec<&Term>) {
        let (mut head, mut arguments) = (self, Vec::new());
        while let Node::App(function, argument) = head.node() {
            arguments.push(argument);
            head = function;
        }
        arguments.reverse();
        (head, arguments)
    }

    /// Rebuilds an operator or application from changed parts, and a lambda from its changed body.
    /// `change` must keep sorts. A lambda is opened at a variable with an id of at least `fresh_id`.
    pub fn map(&self, fresh_id: u32, mut change: impl FnMut(&Term) -> Term) -> Term {
        match self.node() {
            Node::Op(op, arguments) => {
                let changed = Term::op(*op, arguments.iter().map(change).collect::<Vec<_>>());
                self.hint().map_or(changed.clone(), |hint| changed.with_hint(hint))
            }
            Node::App(function, argument) => change(function).apply(&change(argument)),
            Node::Lambda(_) => {
                let var = self.parameter(fresh_id.max(self.fresh_id())).expect("a function");
                Term::lambda(&var, &change(&self.apply(&var.term())))
            }
            _ => self.clone(),
        }
    }
}

macro_rules! arithmetic {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $result:expr) => {
        impl std::ops::$trait<&Term> for &Term {
            type Output = Term;
            fn $method(self, $b: &Term) -> Term {
                let $a = self;
                $result
            }
        }
    };
}

arithmetic!(Add, add, |a, b| a.binary(Op::Add, b));
arithmetic!(Sub, sub, |a, b| a.binary(Op::Add, &b.unary(Op::Neg)));
arithmetic!(Mul, mul, |a, b| a.binary(Op::Mul, b));
arithmetic!(Div, div, |a, b| a.binary(Op::Div, b));
