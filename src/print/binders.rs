//! Reading binders: a name, a domain and filters for each lambda, with nested binders merged.

use super::read::{Reader, integer_range, membership, sort_shape, unguarded};
use super::shape::{Binder, Clause, Infix, Prefix, Shape, Word};
use crate::kernel::{Node, Op, Sort, Term, Var};

impl Reader {
    pub(super) fn binder(&mut self, term: &Term, op: Op, arguments: &[Term]) -> Shape {
        let defined = |shape| Shape::Function(Op::Defined, vec![shape]);
        match (op, arguments) {
            (Op::Forall, [set]) => self.quantifier(Binder::Forall, term, set),
            (Op::Exists, [set]) => self.quantifier(Binder::Exists, term, set),
            (Op::Choose, [set]) => self.quantifier(Binder::Choose, term, set),
            (Op::Sum, [set, body]) => self.over_set(Binder::Sum, term, set, body),
            (Op::Prod, [set, body]) => self.over_set(Binder::Prod, term, set, body),
            (Op::Sup, [set, body]) => self.over_set(Binder::Sup, term, set, body),
            (Op::Inf, [set, body]) => self.over_set(Binder::Inf, term, set, body),
            (Op::Integral, [set, body]) => self.over_set(Binder::Integral, term, set, body),
            (Op::Summable, [set, body]) => defined(self.over_set(Binder::Sum, term, set, body)),
            (Op::Integrable, [set, body]) => defined(self.over_set(Binder::Integral, term, set, body)),
            (Op::Expect, [from, body]) => self.drawn(Binder::Expect, term, from, body),
            (Op::HasMean, [from, body]) => defined(self.drawn(Binder::Expect, term, from, body)),
            (Op::Prob, [from, event]) => self.drawn(Binder::Prob, term, from, event),
            _ => unreachable!("{op:?} binds nothing"),
        }
    }

    /// A lambda, as a set or a function.
    pub(super) fn function(&mut self, function: &Term) -> Shape {
        let var = self.open(None, function, &[function], &["x", "y", "u"]);
        let body = function.apply(&var.term());
        if let Some([domain, value]) = body.arguments(Op::Given) {
            let clauses = self.clauses(&var, conjuncts(domain), false);
            return merged(Binder::Fun, clauses, self.read(value));
        }
        if *body.sort() != Sort::Prop {
            return merged(Binder::Fun, self.clauses(&var, Vec::new(), false), self.read(&body));
        }
        if let Some(elements) = listed(&var, &body) {
            return Shape::Listed(elements.iter().map(|element| self.read(element)).collect());
        }
        let mut conditions = conjuncts(&body);
        let domain = self.domain(&var, &mut conditions, false);
        if conditions.is_empty() {
            return domain;
        }
        let clauses = vec![Clause::In(var.name.to_string(), domain)];
        Shape::Binder(Binder::Set, clauses, Box::new(self.read(&Term::join(Op::And, conditions))))
    }

    /// The claim inside `Op::Order`, as `O[..]` or `Otilde[..]`.
    pub(super) fn order(&mut self, _claim: &Term) -> Option<Shape> {
        None
    }

    /// Binds a variable for `function`, named as `owner` or one of `named` remembers, or else by custom.
    fn open(&mut self, owner: Option<&Term>, function: &Term, named: &[&Term], for_numbers: &[&str]) -> Var {
        let (sort, _) = function.sort().as_fun().expect("a binder takes a function");
        let lambdas = named.iter().copied().filter(|term| matches!(term.node(), Node::Lambda(_)));
        match (owner.into_iter().chain(lambdas).find_map(Term::hint), sort) {
            (Some(hint), _) => self.bind(&[hint], sort),
            (None, Sort::Real) => self.bind(for_numbers, sort),
            (None, Sort::Var(var)) if var.name.len() == 1 => self.bind(&[&var.name.to_lowercase(), "w"], sort),
            (None, Sort::Fun(from, to)) if **from == Sort::Real && **to != Sort::Real => self.bind(&["S", "T"], sort),
            (None, Sort::Fun(..)) => self.bind(&["f", "g", "h"], sort),
            (None, _) => self.bind(&["z", "w"], sort),
        }
    }

    fn quantifier(&mut self, binder: Binder, term: &Term, set: &Term) -> Shape {
        let var = self.open(Some(term), set, &[set], &["x", "y", "u"]);
        let mut body = set.apply(&var.term());
        let mut conditions = Vec::new();
        if binder == Binder::Forall {
            while let Some([condition, rest]) = body.arguments(Op::Implies) {
                conditions.extend(conjuncts(condition));
                body = rest.clone();
            }
            let clauses = self.clauses(&var, conditions, false);
            return merged(binder, clauses, self.read(&body));
        }
        conditions = conjuncts(&body);
        let clauses = vec![Clause::In(var.name.to_string(), self.domain(&var, &mut conditions, false))];
        merged(binder, clauses, self.read(&Term::join(Op::And, conditions)))
    }

    fn over_set(&mut self, binder: Binder, term: &Term, set: &Term, function: &Term) -> Shape {
        let customary: &[&str] = match binder {
            Binder::Sum | Binder::Prod => &["i", "j", "k"],
            Binder::Integral => &["t", "u", "s"],
            _ => &["x", "y", "u"],
        };
        let var = self.open(Some(term), function, &[function, set], customary);
        let clauses = match set.node() {
            Node::Lambda(_) => self.clauses(&var, conjuncts(&set.apply(&var.term())), binder == Binder::Integral),
            _ => vec![Clause::In(var.name.to_string(), self.read(set))],
        };
        merged(binder, clauses, self.read(&function.apply(&var.term())))
    }

    fn drawn(&mut self, binder: Binder, term: &Term, distribution: &Term, function: &Term) -> Shape {
        let from = self.read(distribution);
        let var = self.open(Some(term), function, &[function], &["x", "y", "u"]);
        let mut clauses = vec![Clause::Draw(var.name.to_string(), from)];
        let body = function.apply(&var.term());
        // Draws that share brackets are independent, so a distribution that depends on this draw stays inside.
        let is_independent = matches!(body.as_op(), Some((Op::Expect | Op::Prob, [inner, _])) if !inner.has_var(&var));
        match self.read(&body) {
            Shape::Binder(inner, more, body) if is_independent => {
                clauses.extend(more);
                Shape::Binder(inner, clauses, body)
            }
            body => Shape::Binder(binder, clauses, Box::new(body)),
        }
    }

    /// `var in domain`, and the other conditions as filters.
    fn clauses(&mut self, var: &Var, mut conditions: Vec<Term>, is_interval: bool) -> Vec<Clause> {
        let binding = Clause::In(var.name.to_string(), self.domain(var, &mut conditions, is_interval));
        [binding].into_iter().chain(conditions.iter().map(|filter| Clause::Filter(self.read(filter)))).collect()
    }

    /// Takes from the front of `conditions` those that name a set for `var`. Without any, the set is its whole sort.
    pub(super) fn domain(&mut self, var: &Var, conditions: &mut Vec<Term>, is_interval: bool) -> Shape {
        let found = if is_interval { interval(var, conditions) } else { integer_range(conditions) };
        if let Some((first, used)) = found.or_else(|| Some((unguarded(conditions.first()?), 1))) {
            let set = match membership(&first) {
                Some((element, set)) if element.as_var() == Some(var) && !set.has_var(var) => Some(self.read(set)),
                _ => listed(var, &first).map(|all| Shape::Listed(all.iter().map(|one| self.read(one)).collect())),
            };
            if let Some(set) = set {
                conditions.drain(..used);
                return set;
            }
        }
        if is_interval {
            let infinity = Shape::Word(Word::Infinity);
            return infinity.clone().prefixed(Prefix::Negate).infix(Infix::Range, infinity);
        }
        sort_shape(&var.sort)
    }
}

fn merged(binder: Binder, mut clauses: Vec<Clause>, body: Shape) -> Shape {
    match body {
        Shape::Binder(inner, more, body) if inner == binder && binder != Binder::Choose => {
            clauses.extend(more);
            Shape::Binder(binder, clauses, body)
        }
        body => Shape::Binder(binder, clauses, Box::new(body)),
    }
}

pub(super) fn conjuncts(term: &Term) -> Vec<Term> {
    match term.as_op() {
        Some((Op::And, parts)) => parts.iter().flat_map(conjuncts).collect(),
        Some((Op::True, _)) => Vec::new(),
        _ => vec![term.clone()],
    }
}

/// Reads the leading `a < var, var < b` of plain conjuncts as one membership, and counts the conjuncts used.
fn interval(var: &Var, conjuncts: &[Term]) -> Option<(Term, usize)> {
    let bound = |at: usize, side: usize| {
        let sides = conjuncts.get(at)?.arguments(Op::Lt)?;
        (sides[1 - side].as_var() == Some(var) && !sides[side].has_var(var)).then(|| &sides[side])
    };
    let (set, used) = match (bound(0, 0), bound(1, 1)) {
        (Some(start), Some(end)) => (start.binary(Op::Between, end), 2),
        (Some(start), None) => (start.unary(Op::Above), 1),
        (None, _) => (bound(0, 1)?.unary(Op::Below), 1),
    };
    Some((set.apply(&var.term()), used))
}

/// The `a, b` of `var = a or var = b`.
fn listed(var: &Var, condition: &Term) -> Option<Vec<Term>> {
    let element = |equation: &Term| match equation.arguments(Op::Eq)? {
        [left, right] if left.as_var() == Some(var) && !right.has_var(var) => Some(right.clone()),
        _ => None,
    };
    match condition.as_op()? {
        (Op::False, _) => Some(Vec::new()),
        (Op::Or, equations) => equations.iter().map(element).collect(),
        _ => Some(vec![element(condition)?]),
    }
}
