//! Random well-sorted terms. Few variables, all of one name, make capture likely if it is possible.

use std::sync::Arc;

use crate::kernel::{Definition, Node, Op, Sort, Term, Var, plain};
use crate::number::Rational;

/// Each sort has this many variables. They share their ids with those of the other sorts.
pub const IDS: u32 = 3;

pub mod sorts {
    use crate::kernel::{Sort, SortVar};

    pub fn variables() -> [SortVar; 2] {
        [0, 1].map(|id| SortVar { id, name: "Z".into() })
    }

    pub fn basic() -> [Sort; 4] {
        let [first, second] = variables().map(Sort::Var);
        [Sort::Real, Sort::Prop, first, second]
    }

    /// The sorts that variables have. Instantiating by basic sorts leads to no others.
    pub fn all() -> Vec<Sort> {
        let over = |from: Sort| {
            let functions = basic().map(|to| Sort::fun(from.clone(), to));
            functions.into_iter().chain([Sort::dist(from.clone()), Sort::set(Sort::set(from.clone())), from])
        };
        basic().into_iter().flat_map(over).collect()
    }
}

pub struct Dice {
    state: u64,
    definitions: Vec<Arc<Definition>>,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        let mut dice = Dice { state: seed, definitions: vec![Definition::constant("c", &"test".into())] };
        for result in [Sort::Real, Sort::Prop, Sort::Prop] {
            let body = dice.term(&result, 2);
            // One name for all: a definition is told from the others by its body.
            dice.definitions.push(Definition::new("d", &"test".into(), body.vars(), body).unwrap());
        }
        dice
    }

    /// SplitMix64.
    pub fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }

    /// True once in this many times.
    pub fn chance(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    pub fn number(&mut self) -> Rational {
        let (numerator, denominator) = *self.pick(&[
            (0, 1),
            (0, 1),
            (1, 1),
            (1, 1),
            (-1, 1),
            (2, 1),
            (-2, 1),
            (3, 1),
            (4, 1),
            (1, 2),
            (-1, 2),
            (3, 2),
        ]);
        Rational::new(numerator, denominator)
    }

    pub fn basic_sort(&mut self) -> Sort {
        self.pick(&sorts::basic()).clone()
    }

    pub fn sort(&mut self) -> Sort {
        match self.below(10) {
            0 => Sort::fun(self.basic_sort(), self.basic_sort()),
            1 => Sort::set(self.basic_sort()),
            _ => self.basic_sort(),
        }
    }

    pub fn var(&mut self, sort: &Sort) -> Var {
        let id = self.below(IDS as usize).min(self.below(IDS as usize));
        Var::new(id as u32, "x", sort.clone())
    }

    /// Usually a variable that is free in the term.
    pub fn var_in(&mut self, term: &Term) -> Var {
        let (vars, sort) = (term.vars(), self.sort());
        if vars.is_empty() || self.chance(5) { self.var(&sort) } else { self.pick(&vars).clone() }
    }

    /// A term without variables.
    pub fn literal(&mut self, sort: &Sort) -> Term {
        match sort {
            Sort::Real => Term::num(self.number()),
            Sort::Prop => Term::truth(self.chance(2)),
            Sort::Fun(from, to) => Term::lambda(&self.var(from), &self.literal(to)),
            Sort::Var(_) => self.literal(&Sort::set(sort.clone())).unary(Op::Choose),
            Sort::Dist(outcome) => Term::lambda(&self.var(outcome), &Term::truth(true)).unary(Op::Uniform),
        }
    }

    pub fn term(&mut self, sort: &Sort, depth: u32) -> Term {
        if depth == 0 || self.chance(8) {
            let is_literal = *sort == Sort::Real && self.chance(3);
            return if is_literal { self.literal(sort) } else { self.var(sort).term() };
        }
        let (inner, other) = (depth - 1, self.basic_sort());
        match (sort, self.below(12)) {
            (_, 0) => Term::op(Op::If, [self.term(&Sort::Prop, inner), self.term(sort, inner), self.term(sort, inner)]),
            (Sort::Fun(from, to), _) => Term::lambda(&self.var(from), &self.term(to, inner)),
            (Sort::Dist(outcome), _) => self.set(outcome, inner).unary(Op::Uniform),
            (Sort::Var(_), 1 | 2) => self.set(sort, inner).unary(Op::Choose),
            (Sort::Var(_), _) | (_, 1 | 2) => {
                self.term(&Sort::fun(other.clone(), sort.clone()), inner).apply(&self.term(&other, inner))
            }
            (_, 3) => self.call(sort, inner),
            (Sort::Real, 4..=6) => self.measure(&other, inner),
            (Sort::Real, _) => self.operation(&mut |dice| dice.term(&Sort::Real, inner)),
            (Sort::Prop, 4..=6) => self.quantified(inner),
            (Sort::Prop, _) => self.connected(inner),
        }
    }

    /// A real term of variables, numbers and elementary functions.
    pub fn arithmetic(&mut self, depth: u32) -> Term {
        match self.below(16) {
            0 if depth > 0 => self.term(&Sort::Real, 2),
            roll if depth == 0 || roll < 4 => self.term(&Sort::Real, 0),
            _ => self.operation(&mut |dice| dice.arithmetic(depth - 1)),
        }
    }

    fn operation(&mut self, argument: &mut dyn FnMut(&mut Dice) -> Term) -> Term {
        use Op::*;
        match self.below(24) {
            0 => Term::op(*self.pick(&[Pi, Euler]), []),
            1..=7 => argument(self)
                .unary(*self.pick(&[Neg, Neg, Sqrt, Sqrt, Exp, Log, Log, Log2, Abs, Floor, Ceil, Sin, Cos])),
            8..=10 => argument(self).binary(Pow, &Term::num(self.number())),
            _ => argument(self)
                .binary(*self.pick(&[Add, Add, Add, Mul, Mul, Mul, Div, Div, Pow, Min, Max, Binom]), &argument(self)),
        }
    }

    fn connected(&mut self, depth: u32) -> Term {
        let (op, sort) = match self.below(10) {
            0 => return self.term(&Sort::Prop, depth).negated(),
            1 => return self.term(&Sort::Real, depth).in_int(),
            2 | 3 => (Op::Eq, self.sort()),
            4..=6 => (*self.pick(&[Op::Lt, Op::Le]), Sort::Real),
            _ => (*self.pick(&[Op::And, Op::Or, Op::Implies]), Sort::Prop),
        };
        self.term(&sort, depth).binary(op, &self.term(&sort, depth))
    }

    fn quantified(&mut self, depth: u32) -> Term {
        let (sort, body) = (self.basic_sort(), self.term(&Sort::Prop, depth));
        let var = self.var_in(&body);
        match self.below(12) {
            0 => self.var(&Sort::set(Sort::set(sort.clone()))).term().apply(&self.set(&sort, depth)),
            1 => self.set(&sort, depth).unary(Op::Finite),
            2 | 3 => self.set(&sort, depth).unary(Op::Exists),
            4..=8 => Term::forall(&var, &body),
            _ => Term::exists(&var, &body),
        }
    }

    /// A set of numbers is part of a short range of integers, so that a world can list it.
    fn set(&mut self, element: &Sort, depth: u32) -> Term {
        let (var, mut body) = (self.var(element), self.term(&Sort::Prop, depth));
        if *element == Sort::Real {
            let range = Term::num(-self.number().abs()).binary(Op::Range, &Term::num(self.number()));
            body = plain(&range).apply(&var.term()).binary(Op::And, &body);
        }
        Term::lambda(&var, &body)
    }

    fn measure(&mut self, over: &Sort, depth: u32) -> Term {
        let function = self.term(&Sort::fun(over.clone(), Sort::Real), depth + 1);
        let distribution = self.term(&Sort::dist(over.clone()), depth.min(1));
        match self.below(10) {
            0 => self.set(over, depth).unary(Op::Card),
            1 | 2 => self.term(&Sort::Prop, depth).unary(Op::Ind),
            3 => distribution.binary(Op::Prob, &self.set(over, depth)),
            4 => distribution.binary(Op::Expect, &function),
            _ => self.set(over, depth).binary(*self.pick(&[Op::Sum, Op::Sum, Op::Prod, Op::Sup, Op::Inf]), &function),
        }
    }

    /// A call of a definition, at any sorts.
    pub fn call(&mut self, sort: &Sort, depth: u32) -> Term {
        let definitions = self.definitions.clone();
        let definition = self.pick(&definitions);
        let chosen = definition.sort_vars().iter().map(|_| self.basic_sort()).collect();
        let mut call = Term::constant(definition, chosen).unwrap();
        while let Some((from, _)) = call.sort().as_fun() {
            call = call.apply(&self.term(from, depth.min(1)));
        }
        if call.sort() == sort { call } else { self.var(sort).term() }
    }

    /// Usually the term itself, and otherwise a near miss.
    pub fn damaged(&mut self, term: &Term) -> Term {
        match self.below(24) {
            0 => Term::truth(true).binary(Op::Guard, term),
            1..=6 => self.changed(term),
            _ => term.clone(),
        }
    }

    /// A term of the same sort that differs in one place.
    fn changed(&mut self, term: &Term) -> Term {
        match (term.node(), self.below(4)) {
            (Node::Op(op, parts), 0) => {
                let similar = match op {
                    Op::Lt => Op::Le,
                    Op::Le => Op::Lt,
                    Op::And | Op::Implies => Op::Or,
                    Op::Or => Op::And,
                    Op::Forall => Op::Exists,
                    Op::Exists => Op::Forall,
                    other => *other,
                };
                let reversed = parts.iter().rev().cloned().collect();
                Term::try_op(similar, if similar == *op { reversed } else { parts.clone() })
                    .ok()
                    .filter(|changed| changed.sort() == term.sort())
                    .unwrap_or_else(|| term.clone())
            }
            (Node::Op(_, parts), _) if !parts.is_empty() => {
                let part = self.pick(parts);
                term.map(0, |found| if found == part { self.changed(part) } else { found.clone() })
            }
            (Node::Lambda(_), 1..) => term.map(0, |body| self.changed(body)),
            _ => self.term(term.sort(), 1),
        }
    }
}
