//! A random model, and an interpreter that shares only the terms and `number` with the kernel. It substitutes nothing.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::terms::{Dice, IDS, sorts};
use crate::kernel::term::Hidden;
use crate::kernel::{Datum, Model, Node, Op, Sort, SortVar, Term, Var};
use crate::number::{Enclosure, Rational};

const BITS: u32 = 64;

/// A sort with more members than this is not listed.
const MAX_MEMBERS: usize = 27;

#[derive(Clone)]
enum Value {
    Exact(Rational),
    Near(Enclosure),
    /// A member of a type, or a truth value as 0 or 1.
    Element(usize),
    Table(Sort, Rc<[(Value, Value)]>, Rc<Value>),
    Closure(Term, Rc<Scope>),
    /// A definition with the arguments that it has so far.
    Call(Term, Vec<Value>),
    Integers,
    Weights(Rc<[(Value, Rational)]>),
}

#[derive(Clone, Default)]
struct Scope {
    bound: Vec<Value>,
    named: Vec<(Var, Value)>,
    sorts: Vec<(SortVar, Sort)>,
}

impl Scope {
    fn resolve(&self, sort: &Sort) -> Sort {
        match sort {
            Sort::Var(var) => self.sorts.iter().find(|(from, _)| from == var).map_or(sort, |(_, to)| to).clone(),
            Sort::Fun(from, to) => Sort::fun(self.resolve(from), self.resolve(to)),
            Sort::Dist(outcome) => Sort::dist(self.resolve(outcome)),
            _ => sort.clone(),
        }
    }
}

/// `None` from any method means that this world cannot tell.
pub struct World {
    pub model: Model,
    /// Decides the values of undefined terms, and of constants.
    salt: u64,
}

impl World {
    pub fn new(dice: &mut Dice) -> World {
        let sizes = sorts::variables().map(|var| (var, 1 + dice.below(3) as u32)).to_vec();
        let mut world = World { model: Model { sizes, ..Model::default() }, salt: dice.next() };
        for (sort, id) in sorts::all().iter().flat_map(|sort| (0..IDS).map(move |id| (sort, id))) {
            let datum = world.datum(sort, dice);
            world.model.values.push((Var::new(id, "x", sort.clone()), datum));
        }
        world
    }

    fn datum(&self, sort: &Sort, dice: &mut Dice) -> Datum {
        match sort {
            Sort::Real => Datum::Term(Term::num(dice.number())),
            Sort::Fun(from, to) => {
                let entries = (0..3).map(|_| (self.datum(from, dice), self.datum(to, dice))).collect();
                Datum::Table(entries, Box::new(self.datum(to, dice)))
            }
            Sort::Dist(outcome) => {
                let quarters = dice.pick(&[[4, 0, 0], [2, 2, 0], [1, 1, 2]]);
                Datum::Weights(quarters.map(|count| (self.datum(outcome, dice), Rational::new(count, 4))).to_vec())
            }
            _ => Datum::Element(dice.below(self.model.size(sort).unwrap() as usize) as u32),
        }
    }

    pub fn truth(&self, proposition: &Term) -> Option<bool> {
        self.holds(proposition, &Rc::default())
    }

    /// Whether `instance` has the value that `body` has where `var` is `value`.
    pub fn is_instance(&self, instance: &Term, body: &Term, var: &Var, value: &Term) -> Option<bool> {
        let named = vec![(var.clone(), self.value(value, &Rc::default())?)];
        let wanted = self.value(body, &Rc::new(Scope { named, ..Scope::default() }))?;
        self.equal(&self.value(instance, &Rc::default())?, &wanted, body.sort())
    }

    fn holds(&self, proposition: &Term, scope: &Rc<Scope>) -> Option<bool> {
        self.value(proposition, scope).map(|value| matches!(value, Value::Element(1)))
    }

    fn value(&self, term: &Term, scope: &Rc<Scope>) -> Option<Value> {
        match term.node() {
            Node::Num(number) => Some(Value::Exact(number.clone())),
            Node::Bound(Hidden(index)) => scope.bound.iter().rev().nth(*index as usize).cloned(),
            Node::Var(var) => match scope.named.iter().find(|(known, _)| known == var) {
                Some((_, value)) => Some(value.clone()),
                None => Some(read(&self.model.values.iter().find(|(known, _)| known == var)?.1, &var.sort)),
            },
            Node::Lambda(Hidden(body)) => Some(Value::Closure(body.clone(), scope.clone())),
            Node::App(function, argument) => self.apply(&self.value(function, scope)?, self.value(argument, scope)?),
            Node::Const(definition, sorts) => {
                let sorts = sorts.iter().map(|sort| scope.resolve(sort)).collect();
                self.call(Term::constant(definition, sorts).unwrap(), Vec::new())
            }
            Node::Op(op, parts) => self.operation(*op, parts, scope),
        }
    }

    fn call(&self, head: Term, arguments: Vec<Value>) -> Option<Value> {
        let Node::Const(definition, sorts) = head.node() else { unreachable!() };
        if arguments.len() < definition.parameters().len() {
            return Some(Value::Call(head, arguments));
        }
        let named = definition.parameters().iter().cloned().zip(arguments).collect();
        let sorts = definition.sort_vars().iter().cloned().zip(sorts.iter().cloned()).collect();
        match definition.written() {
            Some(body) => self.value(body, &Rc::new(Scope { bound: Vec::new(), named, sorts })),
            None => self.unspecified(Op::Pi, &[]),
        }
    }

    fn apply(&self, function: &Value, argument: Value) -> Option<Value> {
        match function {
            Value::Closure(body, scope) => {
                let mut scope = Scope::clone(scope);
                scope.bound.push(argument);
                self.value(body, &Rc::new(scope))
            }
            Value::Table(from, entries, otherwise) => {
                for (key, value) in entries.iter() {
                    if self.equal(key, &argument, from)? {
                        return Some(value.clone());
                    }
                }
                Some(Value::clone(otherwise))
            }
            Value::Call(head, earlier) => self.call(head.clone(), [&earlier[..], &[argument]].concat()),
            _ => Some(truth(order(&Value::Exact(floor(&argument)?), &argument)?.is_eq())),
        }
    }

    fn operation(&self, op: Op, parts: &[Term], scope: &Rc<Scope>) -> Option<Value> {
        let holds = |part: &Term| self.holds(part, scope);
        let values = || parts.iter().map(|part| self.value(part, scope)).collect::<Option<Vec<_>>>();
        Some(match op {
            Op::True | Op::False => truth(op == Op::True),
            Op::Not => truth(!holds(&parts[0])?),
            Op::And => truth(all(parts.iter().map(holds))?),
            Op::Or => truth(!all(parts.iter().map(|part| Some(!holds(part)?)))?),
            Op::Implies => truth(!all([holds(&parts[0]), holds(&parts[1]).map(|truth| !truth)])?),
            Op::If => self.value(&parts[if holds(&parts[0])? { 1 } else { 2 }], scope)?,
            Op::Ind => number(holds(&parts[0])?.into()),
            Op::Eq => {
                truth(values().and_then(|sides| self.equal(&sides[0], &sides[1], &scope.resolve(parts[0].sort())))?)
            }
            Op::Lt => truth(values().and_then(|sides| order(&sides[0], &sides[1]))?.is_lt()),
            Op::Le => truth(values().and_then(|sides| order(&sides[0], &sides[1]))?.is_le()),
            Op::Int => Value::Integers,
            _ if op.is_arithmetic() => self.arithmetic(op, &values()?)?,
            _ if op.is_written_only() => return None,
            _ => self.binder(op, &values()?, &scope.resolve(parts[0].sort()))?,
        })
    }

    fn binder(&self, op: Op, parts: &[Value], sort: &Sort) -> Option<Value> {
        if let Value::Weights(weights) = &parts[0] {
            let weighted = |(outcome, weight): &(Value, Rational)| {
                let value = match self.apply(&parts[1], outcome.clone())? {
                    Value::Element(truth) => number(truth as i64),
                    real => real,
                };
                self.arithmetic(Op::Mul, &[Value::Exact(weight.clone()), value])
            };
            return self.arithmetic(Op::Add, &weights.iter().map(weighted).collect::<Option<Vec<_>>>()?);
        }
        let (candidates, is_complete) = self.candidates(sort.as_set()?);
        let is_complete = is_complete || (op != Op::Forall && is_in_short_range(&parts[0]));
        let has = |member: &Value| Some(matches!(self.apply(&parts[0], member.clone())?, Value::Element(1)));
        if let Op::Forall | Op::Exists = op {
            let agree = candidates.iter().map(|member| Some(has(member)? == (op == Op::Forall)));
            return Some(truth(all(agree.chain([is_complete.then_some(true)]))? == (op == Op::Forall)));
        }
        let is_member = candidates.iter().map(has).collect::<Option<Vec<bool>>>().filter(|_| is_complete)?;
        let members: Vec<Value> =
            candidates.into_iter().zip(is_member).filter(|pair| pair.1).map(|pair| pair.0).collect();
        let values = || members.iter().map(|member| self.apply(&parts[1], member.clone())).collect::<Option<Vec<_>>>();
        match op {
            Op::Finite => Some(truth(true)),
            Op::Card => Some(number(members.len() as i64)),
            Op::Sum => self.arithmetic(Op::Add, &values()?),
            Op::Prod => self.arithmetic(Op::Mul, &values()?),
            Op::Sup | Op::Inf if members.is_empty() => self.unspecified(op, &[]),
            Op::Sup | Op::Inf => self.arithmetic(if op == Op::Sup { Op::Max } else { Op::Min }, &values()?),
            Op::Choose if members.is_empty() => self.candidates(sort.as_set()?).0.pop(),
            Op::Choose => Some(members[self.salt as usize % members.len()].clone()),
            Op::Uniform if !members.is_empty() => {
                let weight = Rational::new(1, members.len() as i64);
                Some(Value::Weights(members.iter().map(|member| (member.clone(), weight.clone())).collect()))
            }
            _ => None,
        }
    }

    /// Members of a sort, and whether they are all of them.
    fn candidates(&self, sort: &Sort) -> (Vec<Value>, bool) {
        match sort {
            Sort::Real => {
                ((-4..=4).map(number).chain([-1, 1, 3].map(|n| Value::Exact(Rational::new(n, 2)))).collect(), false)
            }
            Sort::Fun(from, to) => {
                let ((keys, all_keys), (results, all_results)) = (self.candidates(from), self.candidates(to));
                let count = results.len().saturating_pow(keys.len() as u32);
                let function = |index: usize| {
                    let digits = std::iter::successors(Some(index), |rest| Some(rest / results.len()));
                    let entries = keys.iter().cloned().zip(digits.map(|digit| results[digit % results.len()].clone()));
                    Value::Table(Sort::clone(from), entries.collect(), Rc::new(results[0].clone()))
                };
                let is_complete = all_keys && all_results && count <= MAX_MEMBERS;
                ((0..if is_complete { count } else { 3 }).map(function).collect(), is_complete)
            }
            Sort::Dist(outcome) => {
                let certain = Value::Weights([(self.candidates(outcome).0.remove(0), Rational::ONE)].into());
                (vec![certain], false)
            }
            _ => ((0..self.model.size(sort).unwrap() as usize).map(Value::Element).collect(), true),
        }
    }

    fn equal(&self, a: &Value, b: &Value, sort: &Sort) -> Option<bool> {
        match (a, b, sort) {
            (Value::Element(a), Value::Element(b), _) => Some(a == b),
            (_, _, Sort::Real) => Some(order(a, b)?.is_eq()),
            (_, _, Sort::Fun(from, to)) => {
                let (keys, is_complete) = self.candidates(from);
                let agree =
                    keys.into_iter().map(|key| self.equal(&self.apply(a, key.clone())?, &self.apply(b, key)?, to));
                all(agree.chain([is_complete.then_some(true)]))
            }
            _ => None,
        }
    }

    fn arithmetic(&self, op: Op, parts: &[Value]) -> Option<Value> {
        let sign = |value: &Value| order(value, &number(0));
        let is_whole = |value: &Value| Some(order(&Value::Exact(floor(value)?), value)?.is_eq());
        let is_defined = match (op, parts) {
            (Op::Div, [_, b]) => sign(b)?.is_ne(),
            (Op::Sqrt, [a]) => sign(a)?.is_ge(),
            (Op::Log | Op::Log2, [a]) => sign(a)?.is_gt(),
            (Op::Binom, [n, k]) => sign(n)?.is_ge() && sign(k)?.is_ge() && is_whole(n)? && is_whole(k)?,
            (Op::Pow, [a, b]) => match sign(a)? {
                Ordering::Greater => true,
                Ordering::Equal => sign(b)?.is_ge(),
                Ordering::Less => is_whole(b)?,
            },
            _ => true,
        };
        if !is_defined {
            return self.unspecified(op, parts);
        }
        let exactly = parts.iter().map(exact).collect::<Option<Vec<_>>>().and_then(|parts| exact_value(op, &parts));
        exactly.map(Value::Exact).or_else(|| enclosed_value(op, parts).map(Value::Near))
    }

    /// The value outside a domain. It is a function of the arguments, and otherwise arbitrary.
    fn unspecified(&self, op: Op, parts: &[Value]) -> Option<Value> {
        let mut hasher = rustc_hash::FxHasher::default();
        (self.salt, op, parts.iter().map(exact).collect::<Option<Vec<_>>>()?).hash(&mut hasher);
        Some(Value::Exact(Rational::new((hasher.finish() % 13) as i64 - 6, 2)))
    }
}

fn read(datum: &Datum, sort: &Sort) -> Value {
    match (datum, sort) {
        (Datum::Term(term), _) => Value::Exact(term.as_num().unwrap().clone()),
        (Datum::Element(index), _) => Value::Element(*index as usize),
        (Datum::Table(entries, otherwise), Sort::Fun(from, to)) => {
            let entries = entries.iter().map(|(key, value)| (read(key, from), read(value, to)));
            Value::Table(Sort::clone(from), entries.collect(), Rc::new(read(otherwise, to)))
        }
        (Datum::Weights(weights), Sort::Dist(outcome)) => {
            Value::Weights(weights.iter().map(|(datum, weight)| (read(datum, outcome), weight.clone())).collect())
        }
        _ => unreachable!("a world has no other data"),
    }
}

/// Whether a set starts `x in int and a <= x and x <= b`, with numbers for ends. Those of the dice are at most 4 in size.
fn is_in_short_range(set: &Value) -> bool {
    let Value::Closure(body, _) = set else { return false };
    let Some([whole, above, below]) = body.arguments(Op::And).and_then(|parts| parts[0].arguments(Op::And)) else {
        return false;
    };
    let is_own = |term: &Term| *term.node() == Node::Bound(Hidden(0));
    let is_end = |term: &Term| term.as_num().is_some_and(|end| end.abs() <= 4.into());
    whole.as_in_int().is_some_and(is_own)
        && above.arguments(Op::Le).is_some_and(|sides| is_end(&sides[0]) && is_own(&sides[1]))
        && below.arguments(Op::Le).is_some_and(|sides| is_own(&sides[0]) && is_end(&sides[1]))
}

fn truth(holds: bool) -> Value {
    Value::Element(holds.into())
}

fn number(value: i64) -> Value {
    Value::Exact(value.into())
}

fn all(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut are_known = true;
    let is_false = truths.into_iter().inspect(|truth| are_known &= truth.is_some()).any(|truth| truth == Some(false));
    if is_false { Some(false) } else { are_known.then_some(true) }
}

fn exact(value: &Value) -> Option<Rational> {
    if let Value::Exact(number) = value { Some(number.clone()) } else { None }
}

fn near(value: &Value) -> Enclosure {
    if let Value::Near(enclosure) = value { enclosure.clone() } else { Enclosure::new(&exact(value).unwrap(), BITS) }
}

fn order(a: &Value, b: &Value) -> Option<Ordering> {
    exact(a).zip(exact(b)).map(|(a, b)| a.cmp(&b)).or_else(|| near(a).sub(&near(b), BITS).sign())
}

fn floor(value: &Value) -> Option<Rational> {
    exact(value).map(|number| number.floor()).or_else(|| near(value).floor())
}

fn exact_value(op: Op, parts: &[Rational]) -> Option<Rational> {
    let all = parts.iter().cloned();
    match (op, parts) {
        (Op::Add, _) => Some(all.sum()),
        (Op::Mul, _) => Some(all.product()),
        (Op::Min, _) => all.min(),
        (Op::Max, _) => all.max(),
        (Op::Neg, [a]) => Some(-a),
        (Op::Abs, [a]) => Some(a.abs()),
        (Op::Floor, [a]) => Some(a.floor()),
        (Op::Ceil, [a]) => Some(a.ceil()),
        (Op::Div, [a, b]) => Some(a / b),
        (Op::Sqrt, [a]) => a.root(2),
        (Op::Pow, [a, b]) if b.abs() < 100.into() => a.exact_pow(b),
        (Op::Binom, [n, k]) if *n < 100.into() => n.binomial(k),
        (Op::Exp | Op::Cos | Op::Sin, [a]) if a.is_zero() => Some(i64::from(op != Op::Sin).into()),
        (Op::Log | Op::Log2, [a]) if a.is_one() => Some(Rational::ZERO),
        _ => None,
    }
}

fn enclosed_value(op: Op, values: &[Value]) -> Option<Enclosure> {
    let parts: Vec<Enclosure> = values.iter().map(near).collect();
    let mut all = parts.iter().cloned();
    match (op, parts.as_slice()) {
        (Op::Add, _) => all.reduce(|a, b| a.add(&b, BITS)),
        (Op::Mul, _) => all.try_fold(near(&number(1)), |a, b| a.mul(&b, BITS)),
        (Op::Min, _) => all.reduce(|a, b| a.min(&b)),
        (Op::Max, _) => all.reduce(|a, b| a.max(&b)),
        (Op::Neg, [a]) => Some(a.neg()),
        (Op::Abs, [a]) => Some(a.abs()),
        (Op::Floor, [a]) => Some(Enclosure::new(&a.floor()?, BITS)),
        (Op::Ceil, [a]) => Some(Enclosure::new(&-a.neg().floor()?, BITS)),
        (Op::Div, [a, b]) => a.div(b, BITS),
        (Op::Sqrt, [a]) => a.sqrt(BITS),
        (Op::Pow, [a, b]) => match exact(&values[1]).and_then(|power| power.to_i64()) {
            Some(power) => a.powi(power, BITS),
            None => a.pow(b, BITS),
        },
        (Op::Exp, [a]) => a.exp(BITS),
        (Op::Log, [a]) => a.log(BITS),
        (Op::Log2, [a]) => a.log(BITS)?.div(&near(&number(2)).log(BITS)?, BITS),
        (Op::Sin, [a]) => Some(a.sin(BITS)),
        (Op::Cos, [a]) => Some(a.cos(BITS)),
        (Op::Pi, _) => Some(Enclosure::pi(BITS)),
        (Op::Euler, _) => near(&number(1)).exp(BITS),
        _ => None,
    }
}
