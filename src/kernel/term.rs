//! Shared, well-sorted terms, always in beta-eta normal form.
//!
//! Bound variables are de Bruijn indices, and they never leave the kernel: to look under a binder, apply it to a variable.

use super::digest::digest;
use super::{Definition, Name, Op, Refusal, Sort};
use crate::number::{Rational, work};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

/// A free variable, identified by its id and sort.
#[derive(Clone, Debug)]
pub struct Var {
    pub id: u32,
    pub name: Name,
    pub sort: Sort,
}

impl Var {
    pub fn new(id: u32, name: &str, sort: Sort) -> Var {
        let name = name.into();
        Var { id, name, sort }
    }

    pub fn term(&self) -> Term {
        Term::make(Node::Var(self.clone()), self.sort.clone(), None)
    }
}

/// The body of a lambda, or one of its bound variables. Both are opaque outside the kernel.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Hidden<T>(pub(super) T);

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    Num(Rational),
    Var(Var),
    /// A definition, with a sort for each of its sort variables.
    Const(Arc<Definition>, Vec<Sort>),
    Op(Op, Vec<Term>),
    /// The function is never a lambda.
    App(Term, Term),
    Lambda(Hidden<Term>),
    Bound(Hidden<u32>),
}

struct Data {
    node: Node,
    sort: Sort,
    hint: Option<Name>,
    hash: u64,
    size: u32,
    /// One more than the largest free variable id, or 0.
    fresh_id: u32,
    /// One more than the largest index bound outside this term, or 0.
    loose: u32,
    /// One bit for each operator that occurs, at its code.
    operators: u128,
    has_definition: bool,
    has_binder: bool,
    is_written: bool,
    /// Whether a sort variable occurs anywhere in it.
    is_generic: bool,
    unfolding: OnceLock<Term>,
}

#[derive(Clone)]
pub struct Term(Arc<Data>);

impl Term {
    pub(super) fn make(node: Node, sort: Sort, hint: Option<Name>) -> Term {
        work::charge(work::NODE);
        let mut is_generic = match &node {
            Node::Const(_, sorts) => sorts.iter().any(Sort::is_generic),
            // The sort of either comes from its parts.
            Node::App(..) | Node::Op(..) => false,
            _ => sort.is_generic(),
        };
        let (mut size, mut fresh_id, mut loose, mut operators) = (1u32, 0, 0, 0);
        let (mut has_definition, mut has_binder, mut is_written) = (false, false, false);
        for child in node.children() {
            size = size.saturating_add(child.0.size);
            fresh_id = fresh_id.max(child.0.fresh_id);
            loose = loose.max(child.0.loose);
            operators |= child.0.operators;
            has_definition |= child.0.has_definition;
            has_binder |= child.0.has_binder;
            is_written |= child.0.is_written;
            is_generic |= child.0.is_generic;
        }
        match &node {
            Node::Var(var) => fresh_id = var.id + 1,
            Node::Bound(Hidden(index)) => loose = index + 1,
            Node::Lambda(_) => loose = loose.saturating_sub(1),
            Node::Op(op, _) => {
                operators |= 1 << op.code();
                has_binder |= op.is_binder();
                is_written |= op.is_written_only();
            }
            Node::Const(..) => has_definition = true,
            Node::Num(_) | Node::App(..) => {}
        }
        let hash = digest(&node, &sort);
        let unfolding = OnceLock::new();
        Term(Arc::new(Data {
            node,
            sort,
            hint,
            hash,
            size,
            fresh_id,
            loose,
            operators,
            has_definition,
            has_binder,
            is_written,
            is_generic,
            unfolding,
        }))
    }

    pub fn num(value: impl Into<Rational>) -> Term {
        thread_local! {
            /// These two are most of the numbers that are ever made.
            static BITS: [Term; 2] = [0, 1].map(|bit| work::shared(|| Term::make(Node::Num(bit.into()), Sort::Real, None)));
        }
        let value = value.into();
        match value.to_i64() {
            Some(bit @ 0..=1) => BITS.with(|bits| bits[bit as usize].clone()),
            _ => Term::make(Node::Num(value), Sort::Real, None),
        }
    }

    pub fn try_op(op: Op, arguments: Vec<Term>) -> Result<Term, Refusal> {
        let sort = match &arguments[..] {
            [a] => op.result(&[a.sort()]),
            [a, b] => op.result(&[a.sort(), b.sort()]),
            all => op.result(&all.iter().map(Term::sort).collect::<Vec<_>>()),
        };
        Ok(Term::make(Node::Op(op, arguments), sort.ok_or(Refusal::Sort)?, None))
    }

    /// As `try_op`, for callers that know the sorts fit.
    pub fn op(op: Op, arguments: impl Into<Vec<Term>>) -> Term {
        Term::try_op(op, arguments.into()).unwrap_or_else(|_| panic!("ill-sorted {op:?}"))
    }

    /// The same term, remembering how it was written: a bound variable's name, or a number's digits.
    pub fn with_hint(&self, hint: &str) -> Term {
        Term::make(self.node().clone(), self.sort().clone(), Some(hint.into()))
    }

    pub fn hint(&self) -> Option<&Name> {
        self.0.hint.as_ref()
    }

    pub fn node(&self) -> &Node {
        &self.0.node
    }

    pub fn sort(&self) -> &Sort {
        &self.0.sort
    }

    /// The number of nodes, counting a shared one each time it occurs. It saturates.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    /// No free variable of the term has this id or a larger one. It is 0 if there are none.
    pub fn fresh_id(&self) -> u32 {
        self.0.fresh_id
    }

    pub(super) fn digest(&self) -> u64 {
        self.0.hash
    }

    pub(super) fn loose(&self) -> u32 {
        self.0.loose
    }

    pub fn has_op(&self, op: Op) -> bool {
        self.0.operators & (1 << op.code()) != 0
    }

    pub fn has_definition(&self) -> bool {
        self.0.has_definition
    }

    pub fn has_binder(&self) -> bool {
        self.0.has_binder
    }

    /// Whether no written-only operator occurs.
    pub fn is_plain(&self) -> bool {
        !self.0.is_written
    }

    pub(super) fn is_generic(&self) -> bool {
        self.0.is_generic
    }

    /// Where `unfolded` keeps its result.
    pub(super) fn unfolding(&self) -> &OnceLock<Term> {
        &self.0.unfolding
    }

    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

impl Node {
    /// The immediate subterms, a lambda's open body included.
    pub(super) fn children(&self) -> impl Iterator<Item = &Term> {
        let (list, first, second): (&[Term], _, _) = match self {
            Node::Op(_, arguments) => (arguments, None, None),
            Node::App(function, argument) => (&[], Some(function), Some(argument)),
            Node::Lambda(Hidden(body)) => (&[], Some(body), None),
            _ => (&[], None, None),
        };
        list.iter().chain(first).chain(second)
    }
}

/// Derives equality, order and hashing from `cmp` and one hashed field. A quicker test of equality may follow.
macro_rules! identified_by {
    ($type:ty, |$a:ident, $b:ident| $compare:expr, $hashed:expr) => {
        identified_by!($type, |$a, $b| $compare, $hashed, $a.cmp($b).is_eq());
    };
    ($type:ty, |$a:ident, $b:ident| $compare:expr, $hashed:expr, $equal:expr) => {
        impl Ord for $type {
            fn cmp(&self, other: &Self) -> Ordering {
                let ($a, $b) = (self, other);
                $compare
            }
        }
        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                let ($a, $b) = (self, other);
                $equal
            }
        }
        impl Eq for $type {}
        impl Hash for $type {
            fn hash<H: Hasher>(&self, state: &mut H) {
                let $a = self;
                $hashed.hash(state);
            }
        }
    };
}
pub(super) use identified_by;

identified_by!(Var, |a, b| (a.id, &a.sort).cmp(&(b.id, &b.sort)), a.id);

// Smaller terms come first. Names play no part, so renaming variables changes no search.
identified_by!(
    Term,
    |a, b| if Arc::ptr_eq(&a.0, &b.0) {
        Ordering::Equal
    } else {
        let (a, b) = (&*a.0, &*b.0);
        (a.size, a.fresh_id, a.hash)
            .cmp(&(b.size, b.fresh_id, b.hash))
            .then_with(|| (&a.node, &a.sort).cmp(&(&b.node, &b.sort)))
    },
    a.0.hash,
    Arc::ptr_eq(&a.0, &b.0) || (a.0.hash == b.0.hash && a.0.node == b.0.node && a.0.sort == b.0.sort)
);

impl std::fmt::Debug for Term {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.node() {
            Node::Num(value) => write!(out, "{value}"),
            Node::Var(var) => write!(out, "{}", var.name),
            Node::Const(definition, _) => write!(out, "{}", definition.name()),
            Node::Op(op, arguments) => write!(out, "{op:?}{arguments:?}"),
            Node::App(function, argument) => write!(out, "{function:?}({argument:?})"),
            Node::Lambda(Hidden(body)) => write!(out, "(λ {body:?})"),
            Node::Bound(Hidden(index)) => write!(out, "#{index}"),
        }
    }
}
