//! Kernel terms as e-nodes, and what each costs a reader.

use crate::kernel::{Node, Op, Term};
use egg::{CostFunction, Id, Language};
use indexmap::IndexSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Head {
    /// A place in this problem's table of leaves. egg's global symbols would make extraction depend on other threads.
    Leaf(usize),
    Op(Op),
    App,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Math {
    pub head: Head,
    pub children: Vec<Id>,
}

impl Language for Math {
    type Discriminant = Head;

    fn discriminant(&self) -> Head {
        self.head
    }

    fn matches(&self, other: &Self) -> bool {
        self.head == other.head && self.children.len() == other.children.len()
    }

    fn children(&self) -> &[Id] {
        &self.children
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.children
    }
}

/// The head and children of a term that is not a leaf. Binders are leaves.
pub fn structure(term: &Term) -> Option<(Head, Vec<Term>)> {
    match term.node() {
        Node::Op(op, arguments) if !op.is_binder() && !arguments.is_empty() => Some((Head::Op(*op), arguments.clone())),
        Node::App(function, argument) => Some((Head::App, vec![function.clone(), argument.clone()])),
        _ => None,
    }
}

/// The numbers, variables and binders of one problem.
#[derive(Default)]
pub struct Leaves(IndexSet<Term>);

impl Leaves {
    pub fn head(&mut self, leaf: &Term) -> Head {
        Head::Leaf(self.0.insert_full(leaf.clone()).0)
    }

    pub fn build(&self, head: Head, children: Vec<Term>) -> Term {
        match head {
            Head::Leaf(index) => self.0[index].clone(),
            Head::Op(op) => Term::op(op, children),
            Head::App => children[0].apply(&children[1]),
        }
    }
}

/// How much there is to read in a term.
pub fn cost(term: &Term) -> u64 {
    match structure(term) {
        Some((head, children)) => own_cost(head, children.len()) + children.iter().map(cost).sum::<u64>(),
        None => leaf_cost(term),
    }
}

fn leaf_cost(leaf: &Term) -> u64 {
    match leaf.as_num() {
        // The length counts, so that 2^64 stays a power.
        Some(value) => (if value.is_integer() { 4 } else { 8 }) + value.bits().saturating_sub(16) / 2,
        None => 4 * u64::from(leaf.size()),
    }
}

fn own_cost(head: Head, children: usize) -> u64 {
    match head {
        // A flat sum or product is a little cheaper than a nested one.
        Head::Op(Op::Add | Op::Mul) => 2 * children as u64 - 1,
        Head::Op(Op::Neg) => 1,
        _ => 3,
    }
}

impl CostFunction<Math> for &Leaves {
    type Cost = u64;

    fn cost<C: FnMut(Id) -> u64>(&mut self, node: &Math, mut costs: C) -> u64 {
        match node.head {
            Head::Leaf(index) => leaf_cost(&self.0[index]),
            head => node.fold(own_cost(head, node.len()), |sum, child| sum.saturating_add(costs(child))),
        }
    }
}
