//! Plain terms compiled to a list of steps that share their common parts.

use rustc_hash::FxHashMap;

use super::Estimate;
use super::formula::{Atom, Formula, Holds, Test};
use crate::kernel::{Node, Op, Sort, Term};

/// The position of a step, and of its value.
pub(super) type Slot = usize;

/// Above this size, a proposition that would be compiled twice is shared through its indicator.
const MAX_COPIED_SIZE: u32 = 40;

#[derive(Clone)]
pub(super) enum Step {
    Constant(Estimate),
    Unknown,
    /// A unary operator has its argument twice.
    Apply(Op, Slot, Slot),
    Branch(Box<Formula>, Slot, Slot),
}

/// An unknown that is free to move.
#[derive(Clone)]
pub(super) struct Unknown {
    pub term: Term,
    pub slot: Slot,
    pub integer: bool,
    pub low: f64,
    pub high: f64,
}

/// A place where behaviour changes: the zero of a slot, or any integer value of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Edge {
    pub slot: Slot,
    pub at_integers: bool,
}

#[derive(Clone, Default)]
pub(super) struct Tape {
    pub steps: Vec<Step>,
    /// For each step, the [`bit`]s of the unknowns that it depends on.
    pub masks: Vec<u64>,
    pub unknowns: Vec<Unknown>,
    /// Unknowns that an equation gives in terms of others. There is no cycle among them.
    pub definitions: Vec<(Term, Term)>,
    /// The corners and jumps of abs, min, max, floor, ceil and `if`.
    pub creases: Vec<Edge>,
    slots: FxHashMap<Term, Slot>,
}

/// Beyond 64 unknowns bits are shared, which only makes dependence look wider than it is.
pub(super) fn bit(unknown: usize) -> u64 {
    1 << (unknown % 64)
}

/// Whether a real term is an unknown.
pub(super) fn is_unknown(term: &Term) -> bool {
    match term.node() {
        Node::Num(_) => false,
        Node::Op(op, _) => !op.is_arithmetic() && !matches!(op, Op::Ind | Op::If),
        _ => true,
    }
}

impl Tape {
    fn push(&mut self, step: Step) -> Slot {
        let mask = match &step {
            Step::Constant(_) => 0,
            Step::Unknown => bit(self.unknowns.len()),
            Step::Apply(_, a, b) => self.masks[*a] | self.masks[*b],
            Step::Branch(test, a, b) => {
                let mut mask = self.masks[*a] | self.masks[*b];
                test.for_each_atom(&mut |atom| mask |= self.masks[atom.slot]);
                mask
            }
        };
        self.steps.push(step);
        self.masks.push(mask);
        self.steps.len() - 1
    }

    fn apply(&mut self, op: Op, a: Slot, b: Slot) -> Slot {
        match (&self.steps[a], &self.steps[b]) {
            (Step::Constant(a), Step::Constant(b)) => self.push(Step::Constant(Estimate::apply(op, *a, *b))),
            _ => self.push(Step::Apply(op, a, b)),
        }
    }

    fn difference(&mut self, a: Slot, b: Slot) -> Slot {
        if matches!(self.steps[b], Step::Constant(zero) if zero == Estimate::exact(0.0)) {
            return a;
        }
        let negated = self.apply(Op::Neg, b, b);
        self.apply(Op::Add, a, negated)
    }

    /// The slot of a term that has been compiled.
    pub fn slot(&self, term: &Term) -> Option<Slot> {
        self.slots.get(term).copied()
    }

    /// Compiles a real term, or a proposition that is an unknown.
    pub fn real(&mut self, term: &Term) -> Slot {
        if let Some(slot) = self.slot(term) {
            return slot;
        }
        let slot = match term.node() {
            Node::Num(number) => self.push(Step::Constant(Estimate::of(number))),
            Node::Op(Op::Ind, test) => self.branch(&test[0], &Term::num(1), &Term::num(0)),
            Node::Op(Op::If, parts) => self.branch(&parts[0], &parts[1], &parts[2]),
            Node::Op(op, arguments) if op.is_arithmetic() => self.arithmetic(*op, arguments),
            _ => self.unknown(term),
        };
        self.slots.insert(term.clone(), slot);
        slot
    }

    fn unknown(&mut self, term: &Term) -> Slot {
        if let Some((_, value)) = self.definitions.iter().find(|(defined, _)| defined == term) {
            return self.real(&value.clone());
        }
        let slot = self.push(Step::Unknown);
        let integer = *term.sort() == Sort::Prop;
        let (low, high) = if integer { (0.0, 1.0) } else { (f64::NEG_INFINITY, f64::INFINITY) };
        self.unknowns.push(Unknown { term: term.clone(), slot, integer, low, high });
        slot
    }

    fn arithmetic(&mut self, op: Op, arguments: &[Term]) -> Slot {
        let Some((first, rest)) = arguments.split_first() else {
            return self.push(Step::Constant(Estimate::apply(op, Estimate::exact(0.0), Estimate::exact(0.0))));
        };
        let first = self.real(first);
        if rest.is_empty() {
            if matches!(op, Op::Abs | Op::Floor | Op::Ceil) {
                self.creases.push(Edge { slot: first, at_integers: op != Op::Abs });
            }
            return self.apply(op, first, first);
        }
        rest.iter().fold(first, |so_far, next| {
            let next = self.real(next);
            if matches!(op, Op::Min | Op::Max) {
                let slot = self.difference(so_far, next);
                self.creases.push(Edge { slot, at_integers: false });
            }
            self.apply(op, so_far, next)
        })
    }

    fn branch(&mut self, test: &Term, then: &Term, otherwise: &Term) -> Slot {
        let test = self.formula(test, true);
        test.for_each_atom(&mut |atom| self.creases.push(atom.edge()));
        let (then, otherwise) = (self.real(then), self.real(otherwise));
        self.push(Step::Branch(Box::new(test), then, otherwise))
    }

    /// Compiles a proposition, or its negation if `wanted` is false.
    pub fn formula(&mut self, term: &Term, wanted: bool) -> Formula {
        let join = |all: bool, parts| if all { Formula::All(parts) } else { Formula::Any(parts) };
        let either = |yes, no| if wanted { yes } else { no };
        if let Some(element) = term.as_in_int() {
            let slot = self.real(element);
            let test = either(Test::Integer, Test::Fractional);
            return Formula::Atom(Atom { test, slot, summands: vec![(slot, 1.0)] });
        }
        match term.as_op() {
            Some((op @ (Op::True | Op::False), _)) => join((op == Op::True) == wanted, Vec::new()),
            Some((Op::Not, [inner])) => self.formula(inner, !wanted),
            Some((op @ (Op::And | Op::Or), parts)) => {
                join((op == Op::And) == wanted, parts.iter().map(|part| self.formula(part, wanted)).collect())
            }
            Some((Op::Implies, [a, b])) => join(!wanted, vec![self.formula(a, !wanted), self.formula(b, wanted)]),
            Some((op @ (Op::Lt | Op::Le), [a, b])) => {
                let test = if (op == Op::Lt) == wanted { Test::Positive } else { Test::Nonnegative };
                if wanted { self.compare(test, b, a) } else { self.compare(test, a, b) }
            }
            Some((Op::Eq, [a, b])) if *a.sort() == Sort::Real => self.compare(either(Test::Zero, Test::Nonzero), a, b),
            Some((Op::Eq, [a, b])) if *a.sort() == Sort::Prop => {
                let b = copyable(b);
                self.formula(&Term::op(Op::If, [a.clone(), b.clone(), b.negated()]), wanted)
            }
            Some((Op::If, [test, a, b])) => {
                let test = copyable(test);
                let case = |(yes, part)| Formula::All(vec![self.formula(&test, yes), self.formula(part, wanted)]);
                Formula::Any([(true, a), (false, b)].map(case).into())
            }
            _ => {
                let (slot, target) = (self.real(term), self.real(&Term::num(i64::from(wanted))));
                let summands = vec![(slot, 1.0), (target, -1.0)];
                Formula::Atom(Atom { test: Test::Zero, slot: self.difference(slot, target), summands })
            }
        }
    }

    /// A test on `a - b`.
    fn compare(&mut self, test: Test, a: &Term, b: &Term) -> Formula {
        let mut summands = Vec::new();
        self.collect_summands(a, 1.0, &mut summands);
        self.collect_summands(b, -1.0, &mut summands);
        let slot = match (self.real(a), self.real(b)) {
            (a, b) if a == b => self.real(&Term::num(0)),
            (a, b) => self.difference(a, b),
        };
        Formula::Atom(Atom { test, slot, summands })
    }

    fn collect_summands(&mut self, term: &Term, sign: f64, summands: &mut Vec<(Slot, f64)>) {
        match term.as_op() {
            Some((Op::Add, parts)) => parts.iter().for_each(|part| self.collect_summands(part, sign, summands)),
            Some((Op::Neg, [inner])) => self.collect_summands(inner, -sign, summands),
            _ => summands.push((self.real(term), sign)),
        }
    }

    /// Computes every step but the unknowns.
    pub fn run(&self, cells: &mut [Estimate]) {
        (0..self.steps.len()).for_each(|slot| self.compute(slot, cells));
    }

    /// Computes again the steps up to `last` that depend on an unknown.
    pub fn update(&self, unknown: usize, last: Slot, cells: &mut [Estimate]) {
        for slot in self.unknowns[unknown].slot + 1..=last {
            if self.masks[slot] & bit(unknown) != 0 {
                self.compute(slot, cells);
            }
        }
    }

    #[inline]
    fn compute(&self, slot: Slot, cells: &mut [Estimate]) {
        cells[slot] = match &self.steps[slot] {
            Step::Unknown => return,
            Step::Constant(value) => *value,
            Step::Apply(op, a, b) => Estimate::apply(*op, cells[*a], cells[*b]),
            Step::Branch(test, a, b) => match test.holds(cells) {
                Holds::Yes | Holds::Tie => cells[*a],
                Holds::No => cells[*b],
                Holds::Unsure => Estimate::UNSURE,
            },
        };
    }

    /// The unknowns that a slot may depend on.
    pub fn unknowns_of(&self, slot: Slot) -> impl Iterator<Item = usize> + Clone {
        let mask = self.masks[slot];
        (0..self.unknowns.len()).filter(move |unknown| mask & bit(*unknown) != 0)
    }
}

impl Atom {
    pub fn edge(&self) -> Edge {
        Edge { slot: self.slot, at_integers: matches!(self.test, Test::Integer | Test::Fractional) }
    }
}

/// An equivalent proposition that is cheap to compile twice.
fn copyable(proposition: &Term) -> Term {
    if proposition.size() <= MAX_COPIED_SIZE {
        return proposition.clone();
    }
    Term::num(0).less(&proposition.unary(Op::Ind))
}
