//! Case splits that arithmetic cannot make, because the cases hold quantifiers or change the inside of an atom.

use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::derived::{Visit, backwards, forwards, replacement, rewrite, sides, suppose, symmetry};
use crate::prove::logic::Context;
use crate::prove::logic::pass::Effort;
use crate::prove::logic::search::is_logical;
use crate::prove::scalar::Strength;
use crate::prove::shape::{atoms, comparison, is_scalar};

/// `p or q`, where `q` is evident once `p` is denied, whatever else is known.
pub fn without_facts(context: &Context, goal: &Term, _: Effort) -> Option<Theorem> {
    let (p, q) = sides(goal, Op::Or).filter(|(p, q)| comparison(p).and(comparison(q)).is_some())?;
    let otherwise = context.shared.blank_scope.with(&suppose(&p.negated())).prove(q, Strength::Light)?;
    Theorem::excluded_middle(p).ok()?.cases(&[suppose(p).disjoin(goal).ok()?, otherwise.disjoin(goal).ok()?]).ok()
}

pub fn by_one_part(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    goal.arguments(Op::Or)?.iter().find_map(|part| context.solve(part, effort.side())?.disjoin(goal).ok())
}

/// Proves one part of a disjunction, supposing that all of them fail.
pub fn by_denial(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let denial = suppose(&goal.negated());
    goal.arguments(Op::Or)?.iter().rev().find_map(|part| {
        let proof = context.try_way(|| context.with_focus(&denial).solve(part, effort))?;
        denial.contradicts(&proof.disjoin(goal).ok()?).ok()?.by_contradiction(goal).ok()
    })
}

/// Proves a disjunction of meanings by showing that each is defined, and then that one of them holds.
pub fn without_conditions(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let parts = goal.arguments(Op::Or)?;
    let (mut context, mut said, mut branches) = (outer.clone(), Vec::new(), Vec::new());
    for part in parts {
        let condition = sides(part, Op::And).filter(|(condition, _)| is_logical(condition));
        let proof = match condition.and_then(|(condition, main)| Some((outer.solve(condition, effort.side())?, main))) {
            Some((holds, main)) => {
                context.add(&holds, false);
                said.push(main.clone());
                Theorem::conjoin(&[holds, suppose(main)])
            }
            None => {
                said.push(part.clone());
                suppose(part)
            }
        };
        branches.push(proof.disjoin(goal).ok()?);
    }
    (said != parts).then_some(())?;
    context.solve(&Term::op(Op::Or, said), effort)?.cases(&branches).ok()
}

/// Replaces a variable inside the goal's atoms by a term that a fact equates it to.
pub fn by_substitution(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let inside = atoms(goal);
    let eliminates = |var: &Term, value: &Term| {
        let is_buried = *var.sort() != Sort::Real || inside.iter().any(|atom| atom.contains(var));
        let is_newer = value.as_var().is_none() || value < var;
        let is_replaceable = (var.as_var().is_some() && is_newer && is_buried) || goal.as_in_int() == Some(var);
        is_replaceable && goal.contains(var) && !value.contains(var)
    };
    let equation = context.facts().find_map(|fact| match sides(fact.conclusion(), Op::Eq)? {
        (var, value) if eliminates(var, value) => Some(fact.clone()),
        (value, var) if eliminates(var, value) => symmetry(fact),
        _ => None,
    })?;
    rewritten(context, goal, effort, |term| replacement(term, &equation))
}

/// Solves the goal after `change`, which is also made to the facts in focus.
fn rewritten(
    outer: &Context,
    goal: &Term,
    effort: Effort,
    change: impl Fn(&Term) -> Option<Theorem>,
) -> Option<Theorem> {
    let mut context = outer.clone();
    for fact in outer.focus.iter().filter_map(|statement| outer.known(statement)) {
        if let Some(changed) = change(fact.conclusion()).and_then(|equation| forwards(&equation, &fact)) {
            context.add(&changed, true);
        }
    }
    match change(goal) {
        Some(equation) => backwards(&equation, &context.solve(sides(equation.conclusion(), Op::Eq)?.1, effort)?),
        None => context.solve(goal, effort),
    }
}

/// `term` equals itself with one branch for each `if condition`, where `case` decides the condition.
fn selected(context: &Context, term: &Term, condition: &Term, case: &Theorem) -> Option<Theorem> {
    rewrite(term, context.fresh_id, &mut |part| match part.as_op() {
        _ if !part.has_op(Op::If) => Visit::Keep,
        Some((Op::If, [p, ..])) if p == condition => case.select(part).map_or(Visit::Keep, Visit::Replace),
        _ => Visit::Descend,
    })
}

/// Takes the branch of a conditional that a fact decides.
pub fn by_known_condition(context: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let mut decided = None;
    goal.visit(|part| {
        if let (Some([p, ..]), None) = (part.arguments(Op::If), &decided) {
            decided = context.recall(p).or_else(|| context.known(&p.negated())).map(|case| (p.clone(), case));
        }
        decided.is_none() && part.has_op(Op::If)
    });
    let (condition, case) = decided?;
    context.try_way(|| rewritten(context, goal, effort, |term| selected(context, term, &condition, &case)))
}

/// Splits on the condition of an indicator or a conditional.
pub fn by_condition(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let is_decided = |p: &Term| outer.focus.contains(p) || outer.focus.contains(&p.negated());
    let mut condition = None;
    goal.visit(|part| {
        match part.as_op() {
            Some((Op::If, [p, ..])) => drop(condition.get_or_insert(p.clone())),
            Some((Op::Ind, [p])) if !is_decided(p) && !is_scalar(goal) => drop(condition.get_or_insert(p.clone())),
            _ => {}
        }
        condition.is_none()
    });
    let condition = condition?;
    let branch = |case: Term| {
        let context = outer.deciding(&case);
        rewritten(&context, goal, effort, |term| selected(&context, term, &condition, &suppose(&case)))
            .or_else(|| absurd(&context, goal, effort.less()?))
    };
    let branches = [branch(condition.clone())?, branch(condition.negated())?];
    Theorem::excluded_middle(&condition).ok()?.cases(&branches).ok()
}

/// The goal, because the facts contradict each other: the latest denial in focus is of something provable.
pub fn absurd(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let denials = outer.focus.iter().rev().filter(|fact| fact.arguments(Op::Not).is_some_and(|p| is_logical(&p[0])));
    denials.take(2).find_map(|denial| {
        let mut context = outer.clone();
        std::rc::Rc::make_mut(&mut context.focus).retain(|fact| fact != denial);
        let proof = outer.try_way(|| context.solve(&denial.arguments(Op::Not)?[0], effort))?;
        outer.known(denial)?.contradicts(&proof).ok()?.by_contradiction(goal).ok()
    })
}

pub fn by_disjunctive_fact(outer: &Context, goal: &Term, effort: Effort) -> Option<Theorem> {
    let (fact, parts) = outer.ranked_facts().find_map(|fact| {
        let parts = fact.arguments(Op::Or)?;
        let is_wanted = outer.focus.contains(fact) || parts.iter().any(is_logical);
        (is_wanted && parts.iter().all(|part| !outer.focus.contains(part))).then_some((fact, parts))
    })?;
    let mut context = outer.clone();
    std::rc::Rc::make_mut(&mut context.focus).retain(|other| other != fact);
    let branches = parts.iter().map(|part| context.deciding(part).solve(goal, effort));
    outer.known(fact)?.cases(&branches.collect::<Option<Vec<_>>>()?).ok()
}

/// Whether the goal has an `if` that mentions no bound variable.
pub fn has_conditional(goal: &Term) -> bool {
    let mut found = false;
    goal.visit(|part| {
        found |= part.is(Op::If);
        !found && part.has_op(Op::If)
    });
    found
}
