//! Rules that follow from the kernel's. Each gives `None` if its premises have the wrong form.

use crate::kernel::{Node, Op, Term, Theorem, Var};

/// The two arguments of `op`, if it is at the top of `term`.
pub fn sides(term: &Term, op: Op) -> Option<(&Term, &Term)> {
    match term.arguments(op)? {
        [left, right] => Some((left, right)),
        _ => None,
    }
}

/// An id above every free variable of the theorem.
pub fn fresh_id(theorem: &Theorem) -> u32 {
    theorem.hypotheses().iter().map(Term::fresh_id).fold(theorem.conclusion().fresh_id(), u32::max)
}

/// The function that puts its argument where `build` puts the hole. `fresh_id` is above the variables that `build` uses.
fn motive(like: &Term, fresh_id: u32, build: impl FnOnce(&Term) -> Term) -> Term {
    let hole = Var::new(fresh_id, "x", like.sort().clone());
    Term::lambda(&hole, &build(&hole.term()))
}

/// From `a = b`: `b = a`.
pub fn symmetry(equation: &Theorem) -> Option<Theorem> {
    let (a, _) = sides(equation.conclusion(), Op::Eq)?;
    equation.substitute(&motive(a, a.fresh_id(), |hole| hole.equals(a)), &Theorem::reflexivity(a).ok()?).ok()
}

/// From `a = b` and `b = c`: `a = c`.
pub fn transitivity(first: &Theorem, second: &Theorem) -> Option<Theorem> {
    let (a, _) = sides(first.conclusion(), Op::Eq)?;
    second.substitute(&motive(a, a.fresh_id(), |hole| a.equals(hole)), first).ok()
}

/// From `p = q` and `p`: `q`.
pub fn forwards(equation: &Theorem, fact: &Theorem) -> Option<Theorem> {
    equation.substitute(&motive(fact.conclusion(), 0, Term::clone), fact).ok()
}

/// From `p = q` and `q`: `p`.
pub fn backwards(equation: &Theorem, fact: &Theorem) -> Option<Theorem> {
    forwards(&symmetry(equation)?, fact)
}

/// From `a = b`: `function(a) = function(b)`.
pub fn congruence(function: &Term, equation: &Theorem) -> Option<Theorem> {
    let (a, _) = sides(equation.conclusion(), Op::Eq)?;
    let left = function.try_apply(a).ok()?;
    let motive = motive(a, function.fresh_id().max(a.fresh_id()), |hole| left.equals(&function.apply(hole)));
    equation.substitute(&motive, &Theorem::reflexivity(&left).ok()?).ok()
}

/// From `a = b`: `term` equals itself with `b` for every `a`, under binders too.
pub fn replacement(term: &Term, equation: &Theorem) -> Option<Theorem> {
    let (a, _) = sides(equation.conclusion(), Op::Eq)?;
    let holed = motive(a, term.fresh_id().max(a.fresh_id()), |hole| term.replace(&[(a.clone(), hole.clone())]));
    congruence(&holed, equation)
}

/// The arguments of an operator, or the head and arguments of a call. Other terms have none.
pub fn children(term: &Term) -> Vec<Term> {
    match term.node() {
        Node::Op(_, arguments) => arguments.clone(),
        Node::App(..) => {
            let (head, arguments) = term.spine();
            std::iter::once(head).chain(arguments).cloned().collect()
        }
        _ => Vec::new(),
    }
}

/// `term` with other `children` of the same sorts.
fn with_children(term: &Term, children: &[Term]) -> Term {
    match term.node() {
        Node::Op(op, _) => Term::op(*op, children),
        _ => children[0].apply_all(&children[1..]),
    }
}

/// From an equation for some of the `children` of `term`: `term` equals itself with those replaced.
pub fn congruence_of_children(term: &Term, equations: &[Option<Theorem>]) -> Option<Theorem> {
    let mut result = Theorem::reflexivity(term).ok()?;
    let mut current = children(term);
    for (at, equation) in equations.iter().enumerate() {
        let Some(equation) = equation else { continue };
        let (old, new) = sides(equation.conclusion(), Op::Eq).filter(|(old, _)| current.get(at) == Some(old))?;
        let motive = motive(old, result.conclusion().fresh_id(), |hole| {
            current[at] = hole.clone();
            term.equals(&with_children(term, &current))
        });
        result = equation.substitute(&motive, &result).ok()?;
        current[at] = new.clone();
    }
    Some(result)
}

/// What `rewrite` should do at a subterm.
pub enum Visit {
    Descend,
    Keep,
    /// Use this equation, whose left side is the subterm, and go no deeper.
    Replace(Theorem),
}

/// `term = result`, or `None` if `visit` replaced nothing. It goes from the top down, and opens each binder at a
/// variable with an id of at least `fresh_id`, which must be above those in the hypotheses of the equations.
pub fn rewrite(term: &Term, fresh_id: u32, visit: &mut impl FnMut(&Term) -> Visit) -> Option<Theorem> {
    match visit(term) {
        Visit::Keep => return None,
        Visit::Replace(equation) => return Some(equation),
        Visit::Descend => {}
    }
    if let Node::Lambda(_) = term.node() {
        let var = term.parameter(fresh_id.max(term.fresh_id()))?;
        return rewrite(&term.apply(&var.term()), var.id + 1, visit)?.extensionality(&var).ok();
    }
    let equations: Vec<_> = children(term).iter().map(|child| rewrite(child, fresh_id, visit)).collect();
    equations.iter().any(Option::is_some).then(|| congruence_of_children(term, &equations))?
}

/// The parts of a conjunction, nested ones included, in order.
pub fn conjuncts(term: &Term) -> Vec<Term> {
    term.arguments(Op::And).map_or_else(|| vec![term.clone()], |parts| parts.iter().flat_map(conjuncts).collect())
}

/// A theorem for each of the `conjuncts` of the conclusion.
pub fn split(theorem: &Theorem) -> Vec<Theorem> {
    theorem.conjuncts().map_or_else(|_| vec![theorem.clone()], |parts| parts.iter().flat_map(split).collect())
}

/// `goal`, from a proof of each of its `conjuncts`.
pub fn assemble(goal: &Term, prove: &mut impl FnMut(&Term) -> Option<Theorem>) -> Option<Theorem> {
    match goal.as_op() {
        Some((Op::And, parts)) => {
            Some(Theorem::conjoin(&parts.iter().map(|part| assemble(part, prove)).collect::<Option<Vec<_>>>()?))
        }
        Some((Op::True, _)) => Some(Theorem::conjoin(&[])),
        _ => prove(goal),
    }
}

/// `p`, under the hypothesis `p`, for a term that is known to be a plain proposition.
pub fn suppose(p: &Term) -> Theorem {
    Theorem::assume(p).expect("a plain proposition")
}
