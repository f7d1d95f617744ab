//! Chooses the facts for a step: what it cites, the definitions of its symbols, and then near facts about them.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::latex::{Expr, Fact, Head, Origin, Paper, Reading, Step};

const MOST_CITED: usize = 10;
const MOST_DEFINITIONS: usize = 10;
const MOST_HYPOTHESES: usize = 14;
const MOST_CLAIMS: usize = 8;
/// How many of the latest claims are looked at.
const NEAR: usize = 60;

/// The facts, most relevant first. Every `% leq:` line in force is among them.
pub fn select(paper: &Paper, step: &Step, reading: &Reading, excluded: &BTreeSet<usize>) -> Vec<usize> {
    let own = reading.keys();
    // That something is in a named set bears only on a step that has such a set.
    let has_sets = reading.formulas().flat_map(Expr::nodes).any(|node| node.head == Head::Members);
    let is_membership = |claim: &Expr| claim.head == Head::Members && claim.parts[0].head == Head::Members;
    let usable = |fact: &usize| {
        let stated = &paper.facts[*fact].reading;
        !excluded.contains(fact) && (has_sets || !is_membership(&stated.claim)) && !stated.is_overridden_in(reading)
    };
    let has_directives = !reading.declarations.variables.is_empty();
    let latest = || step.scope.iter().rev().copied().filter(usable);
    let fact = |at: &usize| &paper.facts[*at];
    let mut chosen: IndexSet<usize> = latest().filter(|at| fact(at).origin == Origin::Directive).collect();
    let mut keys: IndexSet<&str> = own.iter().map(String::as_str).collect();
    let shared =
        |fact: &Fact, keys: &IndexSet<&str>| fact.keys.iter().filter(|key| keys.contains(key.as_str())).count();

    let mut cited: Vec<usize> = step.cited.iter().rev().copied().filter(usable).collect();
    cited.sort_by_key(|at| std::cmp::Reverse(shared(fact(at), &keys)));
    chosen.extend(cited.iter().take(MOST_CITED));
    let defined: Vec<&Origin> =
        latest().map(|at| &fact(&at).origin).filter(|it| matches!(it, Origin::Definition(_))).collect();
    let lent = cited.iter().take(MOST_CITED).flat_map(|at| &fact(at).under);
    let lent: Vec<usize> = lent
        .copied()
        .filter(|at| matches!(fact(at).origin, Origin::Definition(_)) && !defined.contains(&&fact(at).origin))
        .collect();

    let claims = latest().filter(|at| matches!(fact(at).origin, Origin::Claim(_))).take(NEAR).enumerate();
    let rank = |(age, at): (usize, usize)| {
        let (common, all) = (shared(fact(&at), &keys), fact(&at).keys.len());
        let is_related = has_directives || common > 0 && (2 * common >= all || common == own.len() || age < 3);
        is_related.then(|| (age + 8 * (all - common), at))
    };
    let mut claims: Vec<(usize, usize)> = claims.filter_map(rank).collect();
    claims.sort();
    claims.truncate(if has_directives { 2 * MOST_CLAIMS } else { MOST_CLAIMS });

    let mut definitions = 0;
    for round in 0..3 {
        let defines = |at: &usize| matches!(&fact(at).origin, Origin::Definition(key) if keys.contains(key.as_str()));
        let found: Vec<usize> = latest()
            .chain(lent.iter().copied())
            .filter(|at| defines(at) && !chosen.contains(at))
            .take(MOST_DEFINITIONS - definitions)
            .collect();
        definitions += found.len();
        keys.extend(found.iter().flat_map(|at| &fact(at).keys).map(String::as_str));
        chosen.extend(found);
        if round == 0 {
            let nearest = cited.iter().take(2).chain(claims.iter().take(2).map(|(_, at)| at));
            keys.extend(nearest.flat_map(|at| &fact(at).keys).map(String::as_str));
        }
    }
    let hypotheses =
        latest().filter(|at| !matches!(fact(at).origin, Origin::Claim(_)) && !chosen.contains(at)).enumerate();
    let rank = |(age, at): (usize, usize)| {
        let (common, all) = (shared(fact(&at), &keys), fact(&at).keys.len());
        let is_related = common > 0
            && if fact(&at).origin == Origin::Hypothesis {
                all - common <= common + 1
            } else {
                all - common == 1 && common > 1
            };
        is_related.then(|| (age + 20 * (all - common), at))
    };
    let mut hypotheses: Vec<(usize, usize)> = hypotheses.filter_map(rank).collect();
    hypotheses.sort();
    chosen.extend(hypotheses.iter().take(MOST_HYPOTHESES).chain(&claims).map(|(_, at)| *at));
    chosen.into_iter().collect()
}
