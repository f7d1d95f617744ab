//! Looks for evidence that a step which fails is a slip, and does not merely lack its context.
//!
//! Most steps that fail lack context, and some edit often makes one provable. So the edited step must also be one that an
//! author would write: its sides still differ, and an inequality is just what a fact or a constant gives.

use super::Judge;
use super::confirm::Derivation;
use super::edits::{Candidate, Change, Slip, candidates};
use super::problem::{Basis, Premise, Problem, Routine};
use super::sites::supposed;
use super::status::{Edit, Evidence, Flag};
use super::trial::{Finding, Trial};
use super::witness::values;
use crate::kernel::{Op, Term, plain};
use crate::latex::{Expr, Head, Origin, Reading};
use crate::prove::derived::conjuncts;
use crate::sample::world::{Compiled, World};

/// Of the edits that pass the worlds found so far, no more than this many are looked into.
const MOST_TRIED: usize = 8;
/// A step with more parts is not searched for slips.
const LARGEST: usize = 400;
/// A claim is near if it is among this many before the step.
const NEAR: usize = 8;

pub struct Suspicion {
    pub flag: Flag,
    /// By how much the step fails, in words.
    pub gap: Option<String>,
    pub derivation: Derivation,
}

/// The worlds that an edit must pass.
struct Worlds {
    /// All the premises hold in these.
    general: Vec<World>,
    /// In each of these, one inequality among the facts is an equation too.
    tight: Vec<World>,
}

impl Judge<'_> {
    pub(super) fn find_slip(&self, problem: &mut Problem, trial: &mut Trial, failure: &World) -> Option<Suspicion> {
        let claim = problem.reading.claim.clone();
        claim.sides().filter(|_| claim.nodes().len() <= LARGEST)?;
        let (evidence, edit, derivation) =
            self.reversal(problem, trial, failure).or_else(|| self.small_edit(problem, trial, failure))?;
        // Prose lists cases and examples inline, and those contradict each other freely.
        let may_be_a_case = problem.step.is_inline && derivation.facts().next().is_some();
        if evidence != Evidence::Algebra && (may_be_a_case || trial.has_dropped_sure_fact(problem)) {
            return None;
        }
        let (values, gap) = values(problem, trial, failure);
        Some(Suspicion { flag: Flag { evidence, values, edit: Some(edit) }, gap, derivation })
    }

    /// Whether the text surely means a fact here: it is given, cited or near.
    fn is_trusted(problem: &Problem, fact: usize) -> bool {
        let (step, facts) = (problem.step, &problem.paper.facts);
        let mut near = step.scope.iter().rev().filter(|at| !facts[**at].is_given()).take(NEAR);
        let is_meant = facts[fact].is_firm || facts[fact].keys.len() > 1 || !facts[fact].reading.claim.is(Op::Eq);
        step.cited.contains(&fact) || facts[fact].is_given() && is_meant || near.any(|at| *at == fact)
    }

    /// The derivation of an edited step, if it has one from trusted facts.
    fn mended(&self, problem: &Problem, trial: &mut Trial, written: &Term, needed: &[usize]) -> Option<Derivation> {
        let is_trusted = |at: &usize| !matches!(problem.premises.get(*at), Some(Premise { basis: Basis::Fact { fact, .. }, .. }) if !Judge::is_trusted(problem, *fact));
        let trusted: Vec<usize> = needed.iter().copied().filter(is_trusted).collect();
        self.confirm(problem, trial, written, &trusted, false)
    }

    fn reversal(
        &self,
        problem: &mut Problem,
        trial: &mut Trial,
        failure: &World,
    ) -> Option<(Evidence, Edit, Derivation)> {
        let claim = &problem.reading.claim;
        let (op, sign) = match claim.head {
            _ if problem.step.is_hypothetical => return None,
            Head::Op(Op::Le | Op::Lt) => (Op::Ge, if claim.is(Op::Le) { "\\ge" } else { ">" }),
            Head::Op(Op::Ge | Op::Gt) => (Op::Le, if claim.is(Op::Ge) { "\\le" } else { "<" }),
            _ => return None,
        };
        let edit = Edit::new(self.paper, claim.place, sign.to_string());
        let written = problem
            .meaning
            .statement(&Reading { claim: Expr { head: Head::Op(op), ..claim.clone() }, ..problem.reading.clone() })?;
        // Where the sides are equal, a strict inequality lacks only its strictness.
        let equation = trial.signature.compile(&equation(&plain(&written))?)?;
        let Finding::Holds(needed) = trial.test(&plain(&written), None) else { return None };
        let derivation = self
            .mended(problem, trial, &written, &needed)
            .filter(|_| failure.truth(&equation, &trial.signature) == Some(false))?;
        // A fact that is the step turned round is from another case, or gives an equation with it.
        let is_step = |fact: usize| {
            self.paper.facts[fact].reading.claim.sides().is_some_and(|(a, b)| {
                problem.reading.claim.parts.contains(a)
                    && problem.reading.claim.parts.contains(b)
                    && !problem.step.cited.contains(&fact)
            })
        };
        let is_sure = |fact: usize| self.paper.facts[fact].is_firm || problem.step.cited.contains(&fact);
        // Sides of opposite signs show only that leq took the wrong symbol to be positive.
        let compared = supposed(&plain(&written)).1;
        let value = |side: &Term| trial.signature.compile(side).and_then(|it| failure.number(&it, &trial.signature));
        let has_one_sign =
            compared.as_op()?.1.iter().map(value).product::<Option<f64>>().is_some_and(|product| product > 0.0);
        let is_evident = derivation.facts().all(|fact| !is_step(fact) && is_sure(fact))
            && (has_one_sign || !guesses_a_sign(&derivation));
        is_evident.then_some((Evidence::Reversed, edit, derivation))
    }

    fn small_edit(
        &self,
        problem: &mut Problem,
        trial: &mut Trial,
        failure: &World,
    ) -> Option<(Evidence, Edit, Derivation)> {
        let (claim, mut edited) = (problem.reading.claim.clone(), problem.reading.clone());
        let trusted = problem.facts.iter().map(|(fact, _)| *fact).filter(|fact| Judge::is_trusted(problem, *fact));
        let context: Vec<&Expr> =
            trusted.map(|fact| &self.paper.facts[fact].reading.claim).filter(|it| it.sides().is_some()).collect();
        if strangers(&claim, &context) > 2 {
            return None;
        }
        let tight = if claim.is(Op::Eq) { Vec::new() } else { tight_worlds(problem, trial, failure) };
        let (mut worlds, mut tried) = (Worlds { general: vec![failure.clone()], tight }, 0);
        for candidate in candidates(&claim, &context) {
            if !claim.is(Op::Eq) && worlds.tight.is_empty() && !candidate.is_near_constant()
                || may_vanish(&claim, &candidate)
                || renames(&claim, &candidate)
                || candidate.part.place.file != problem.step.place.file
            {
                continue;
            }
            *part_at(&mut edited.claim, &candidate.path) = candidate.replacement();
            let written = worlds.passed(problem, trial, &edited, &candidate);
            if written.is_some() && !has_point(&edited.claim) {
                return None;
            }
            *part_at(&mut edited.claim, &candidate.path) = candidate.part.clone();
            let Some((written, is_tight)) = written else { continue };
            tried += 1;
            match trial.test(&plain(&written), None) {
                Finding::Fails(world) => worlds.general.push(world),
                Finding::Holds(needed) => {
                    let derivation = self.mended(problem, trial, &written, &needed);
                    if let Some((evidence, derivation)) =
                        derivation.and_then(|it| Some((self.evidence(problem, &candidate, &it, is_tight)?, it)))
                    {
                        let (place, new) = candidate.text(self.paper);
                        return Some((evidence, Edit::new(self.paper, place, new), derivation));
                    }
                    tried += 2;
                }
            }
            if tried >= MOST_TRIED {
                break;
            }
        }
        None
    }

    fn evidence(
        &self,
        problem: &Problem,
        candidate: &Candidate,
        derivation: &Derivation,
        is_tight: bool,
    ) -> Option<Evidence> {
        let is_telling = |fact: &usize| {
            let claim = &self.paper.facts[*fact].reading.claim;
            claim.is(Op::Eq)
                || claim.ranged_symbols().is_empty() && !matches!(claim.head, Head::Known(_) | Head::Members)
        };
        let facts: Vec<usize> = derivation.facts().filter(is_telling).collect();
        // An author who states a like claim of another symbol or index has made no slip.
        let is_analogy = |fact: &usize| {
            matches!(candidate.slip, Slip::Symbol | Slip::Index)
                && matches!(self.paper.facts[*fact].origin, Origin::Claim(_))
                && !problem.step.cited.contains(fact)
        };
        let is_unlike =
            matches!(candidate.change, Change::Replace(other) if other.parts.len() != candidate.part.parts.len());
        let claim = &problem.reading.claim;
        let bounds_a_stranger = guesses_a_sign(derivation) && claim.parts.iter().any(|side| side.as_symbol().is_some());
        let (position, above) = candidate.path.split_last()?;
        let is_base = *position == 0 && above.iter().fold(claim, |node, at| &node.parts[*at]).is(Op::Pow);
        match facts.is_empty() {
            false if is_unlike || problem.step.is_hypothetical => None,
            true if problem.reading.claim.is(Op::Eq) => Some(Evidence::Algebra),
            true => (candidate.is_near_constant() && !is_base && !bounds_a_stranger).then_some(Evidence::Constant),
            false => ((problem.reading.claim.is(Op::Eq) || is_tight) && !facts.iter().any(is_analogy))
                .then_some(Evidence::Context),
        }
    }
}

impl Worlds {
    /// The written term of an edited step that holds in these worlds, and whether a fact makes it tight.
    fn passed(
        &self,
        problem: &mut Problem,
        trial: &mut Trial,
        edited: &Reading,
        candidate: &Candidate,
    ) -> Option<(Term, bool)> {
        let known = problem.meaning.unknowns.len();
        let claim = problem.meaning.term(&edited.claim, edited);
        // An index that is taken out of its sum would be a new symbol.
        if problem.meaning.unknowns.len() > known {
            problem.meaning.unknowns.truncate(known);
            return None;
        }
        let claim = plain(&claim?);
        let holds = |term: &Compiled, world: &World, trial: &Trial| world.truth(term, &trial.signature) == Some(true);
        let compiled =
            trial.signature.compile(&claim).filter(|it| self.general.iter().all(|world| holds(it, world, trial)))?;
        // An edit that makes both sides vanish shows nothing.
        let sides = claim.as_op()?.1.iter().filter_map(|side| trial.signature.compile(side)).collect::<Vec<_>>();
        sides.iter().find(|side| self.general[0].number(side, &trial.signature) != Some(0.0)).or(edited
            .claim
            .parts
            .iter()
            .all(|side| side.free_symbols().is_empty() || side.is(Op::Add))
            .then_some(&compiled))?;
        let mut is_tight = false;
        if !claim.is(Op::Eq) {
            // Nobody writes an inequality between equal things.
            let equation =
                trial.signature.compile(&equation(&claim)?).filter(|it| !holds(it, &self.general[0], trial))?;
            is_tight = self.tight.iter().any(|world| holds(&equation, world, trial));
            Some(()).filter(|()| {
                is_tight
                    || candidate.is_near_constant() && self.tight.iter().all(|world| holds(&compiled, world, trial))
            })?;
        }
        Some((problem.meaning.statement(edited)?, is_tight))
    }
}

fn guesses_a_sign(derivation: &Derivation) -> bool {
    derivation.used.iter().any(|it| matches!(it.basis, Basis::Routine(Routine::Positive(_))))
}

fn part_at<'e>(claim: &'e mut Expr, path: &[usize]) -> &'e mut Expr {
    path.iter().fold(claim, |node, at| &mut node.parts[*at])
}

/// That the two sides of an inequality are equal.
fn equation(inequality: &Term) -> Option<Term> {
    match supposed(inequality).1.as_op()? {
        (Op::Le | Op::Lt, [a, b]) => Some(a.equals(b)),
        _ => None,
    }
}

/// For a few trusted inequalities about the step's symbols, a world in which that one is an equation and the step fails.
fn tight_worlds(problem: &Problem, trial: &mut Trial, failure: &World) -> Vec<World> {
    let own = problem.goal.vars();
    let is_trusted = |basis: &Basis| matches!(basis, Basis::Fact { fact, .. } if Judge::is_trusted(problem, *fact));
    let facts = problem.premises.iter().filter(|premise| is_trusted(&premise.basis));
    let equations = facts.filter_map(|premise| equation(&conjuncts(&premise.term).pop()?));
    let is_telling = |term: &Term| {
        term.vars().len() > 1 && 2 * term.vars().iter().filter(|var| own.contains(var)).count() > term.vars().len()
    };
    let equations: Vec<Compiled> =
        equations.filter(is_telling).take(4).filter_map(|term| trial.signature.compile(&term)).collect();
    let Some(goal) = trial.signature.compile(&plain(&problem.goal)) else { return Vec::new() };
    equations.iter().filter_map(|equation| trial.moved(failure, &[(equation, true), (&goal, false)])).collect()
}

/// How many symbols stand on one side only, and in no fact. One edit does not account for many.
fn strangers(claim: &Expr, context: &[&Expr]) -> usize {
    let keys = |expr: &Expr| {
        expr.free_symbols()
            .into_iter()
            .filter_map(Expr::key)
            .map(String::from)
            .collect::<std::collections::BTreeSet<_>>()
    };
    let known: Vec<String> = context.iter().flat_map(|expr| keys(expr)).collect();
    keys(&claim.parts[0]).symmetric_difference(&keys(&claim.parts[1])).filter(|key| !known.contains(key)).count()
}

/// Whether what an edit adds or drops may be 0 or 1 for a reason that is not read, as a mean or an inner product often is.
fn may_vanish(claim: &Expr, candidate: &Candidate) -> bool {
    let is_obscure =
        |expr: &Expr| matches!(expr.head, Head::Mean(_) | Head::Binder(..) | Head::Opaque(..)) || expr.is_object;
    let mut around = candidate.path.iter().scan(claim, |node, at| Some(std::mem::replace(node, &node.parts[*at])));
    let part = match candidate.change {
        Change::Drop(_) => candidate.part,
        Change::Plus(part) | Change::Minus(part) | Change::Times(part) | Change::Over(part) => part,
        _ => return false,
    };
    part.nodes().into_iter().any(is_obscure) || around.any(|node| matches!(node.head, Head::Mean(_)))
}

/// Whether an edit only undoes a naming: a side that is one symbol gives way to another, or `F^*` to `F(w^*)`.
fn renames(claim: &Expr, candidate: &Candidate) -> bool {
    let (Change::Replace(other), Some(old)) = (&candidate.change, candidate.part.as_symbol()) else { return false };
    let is_optimum = |name: &str, call: &str| name.strip_suffix("_star").is_some_and(|function| call == function);
    claim.is(Op::Eq) && candidate.path.len() == 1
        || other.as_symbol().is_some_and(|new| is_optimum(&old.name, &new.name) || is_optimum(&new.name, &old.name))
}

/// Whether the sides of a step differ by more than order and units. If an edit leaves them alike, that change is
/// what the step is there for.
fn has_point(claim: &Expr) -> bool {
    fn outline(expr: &Expr) -> String {
        let mut parts: Vec<String> = Vec::new();
        let is_flat = expr.is(Op::Add) || expr.is(Op::Mul);
        let mut pending: Vec<&Expr> = expr.parts.iter().rev().collect();
        while let Some(part) = pending.pop() {
            let unit = Head::Number(i64::from(!expr.is(Op::Add)).into());
            match &part.head {
                head if is_flat && *head == expr.head => pending.extend(&part.parts),
                head if *head == unit && (is_flat || !parts.is_empty() && (expr.is(Op::Pow) || expr.is(Op::Div))) => {}
                _ => parts.push(outline(part)),
            }
        }
        if is_flat {
            parts.sort();
        }
        match (&expr.head, &parts[..]) {
            (Head::Op(Op::Add | Op::Mul | Op::Pow | Op::Div), [only]) => only.clone(),
            (Head::Symbol(symbol) | Head::Binder(_, symbol), _) => format!("{}[{}]", symbol.key, parts.join(",")),
            (head, _) => format!("{head:?}[{}]", parts.join(",")),
        }
    }
    outline(&claim.parts[0]) != outline(&claim.parts[1])
}
