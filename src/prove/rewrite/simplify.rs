//! Simplifies a written term, under binders too, and proves that its value is unchanged.

use super::graph::Graph;
use super::language::{cost, structure};
use super::lemmas::Law;
use super::saturate::Saturation;
use crate::kernel::{Node, Op, Sort, Term, Theorem, Var, plain};
use crate::prove::Context;
use crate::prove::derived::{congruence, sides, transitivity};
use crate::prove::rule::Tag;
use rustc_hash::{FxHashMap, FxHashSet};

/// The work allowed for a condition that the cheap methods do not settle.
const CONDITION_WORK: u64 = 10_000;

/// The parts of a statement that a change of variables does not reach. They stay as their author wrote them.
pub struct Untouched {
    /// In plain form. Under `depth` binders, the innermost variable has the id `first_id + depth - 1`.
    terms: FxHashSet<Term>,
    first_id: u32,
}

impl Untouched {
    /// `first_id` is above every variable of the statement, before and after the change.
    pub fn new<'a>(statement: impl IntoIterator<Item = &'a Term>, changed: &[Var], first_id: u32) -> Untouched {
        let mut untouched = Untouched { terms: FxHashSet::default(), first_id };
        if !changed.is_empty() {
            statement.into_iter().for_each(|term| untouched.collect(term, changed, first_id));
        }
        untouched
    }

    fn collect(&mut self, term: &Term, changed: &[Var], id: u32) {
        // Numbers are always free to be folded into their neighbours.
        if term.fresh_id() > 0 && !changed.iter().any(|var| term.has_var(var)) {
            self.terms.insert(plain(term));
        }
        match opened(term, id) {
            Some((_, body)) => self.collect(&body, changed, id + 1),
            None => parts(term).iter().for_each(|part| self.collect(part, changed, id)),
        }
    }
}

/// A written term, and the equation from the plain form of the term that it replaces to its own.
pub struct Simplified {
    pub written: Term,
    pub equation: Theorem,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Free,
    /// Inside a larger arithmetic term, whose e-graph will take it in.
    Arithmetic,
    /// The `abs(f)` or the `C*g` of an O statement, which must keep that form.
    OrderSide,
}

pub struct Simplifier {
    laws: Vec<Law>,
    untouched: Untouched,
}

impl Simplifier {
    pub fn new(context: &Context, untouched: Untouched) -> Simplifier {
        Simplifier {
            laws: context.library.tagged(Tag::Rewrite, None).iter().map(|rule| Law::of_rule(rule)).collect(),
            untouched,
        }
    }

    /// `None` if the term is best left alone. The context should say that the term is defined.
    pub fn simplify(&self, context: &Context, written: &Term) -> Option<Simplified> {
        self.visit(context, written, self.untouched.first_id, Place::Free)
    }

    fn visit(&self, context: &Context, written: &Term, id: u32, place: Place) -> Option<Simplified> {
        let value = plain(written);
        if self.untouched.terms.contains(&value) || written.is(Op::Defined) {
            return None;
        }
        if let Some((var, body)) = opened(written, id) {
            let inner = self.visit(context, &body, id + 1, Place::Free)?;
            let equation = inner.equation.extensionality(&var).ok()?;
            return Some(Simplified { written: Term::lambda(&var, &inner.written), equation });
        }
        let inner = self.visit_parts(context, written, id, place);
        if place != Place::Free || *written.sort() != Sort::Real || structure(&value).is_none() {
            return inner;
        }
        let Some(outer) = self.extract(context, inner.as_ref().map_or(written, |inner| &inner.written)) else {
            return inner;
        };
        let Some(inner) = inner else { return Some(outer) };
        Some(Simplified { equation: transitivity(&inner.equation, &outer.equation)?, ..outer })
    }

    fn visit_parts(&self, context: &Context, written: &Term, id: u32, place: Place) -> Option<Simplified> {
        let is_arithmetic = written.as_op().is_some_and(|(op, parts)| op.is_arithmetic() && !parts.is_empty());
        let inner = match place {
            _ if self.is_order_inequality(written) => Place::OrderSide,
            Place::Free | Place::Arithmetic if is_arithmetic => Place::Arithmetic,
            _ => Place::Free,
        };
        let mut current = parts(written);
        let mut equation: Option<Theorem> = None;
        for at in 0..current.len() {
            let hole = Var::new(id, "x", current[at].sort().clone());
            let mut holed = current.clone();
            holed[at] = hole.term();
            let around = Term::lambda(&hole, &plain(&rebuilt(written, &holed)));
            let changed = match (written.as_op().map(|(op, _)| op), at) {
                (Some(Op::Sum | Op::Prod | Op::Sup | Op::Inf | Op::Integral), 1) => {
                    self.visit_on(context, &current[1], &plain(&current[0]), &around, id)
                }
                (op, _) => match op.and_then(|op| guard(op, &current[..at])) {
                    Some(guard) => self.visit_under(context, &current[at], &guard, &around, id),
                    None => self.visit(context, &current[at], id, inner).and_then(|part| inside(&around, part)),
                },
            };
            let Some(changed) = changed else { continue };
            current[at] = changed.written;
            equation = Some(match equation {
                Some(earlier) => transitivity(&earlier, &changed.equation)?,
                None => changed.equation,
            });
        }
        Some(Simplified { equation: equation?, written: rebuilt(written, &current) })
    }

    fn is_order_inequality(&self, written: &Term) -> bool {
        let is_bound = |factors: &[Term]| factors[0].as_var().is_some_and(|var| var.id >= self.untouched.first_id);
        sides(written, Op::Le)
            .is_some_and(|(size, rate)| size.is(Op::Abs) && rate.arguments(Op::Mul).is_some_and(is_bound))
    }

    /// A part that matters to the term `around` it only where `guard` holds.
    fn visit_under(&self, context: &Context, part: &Term, guard: &Term, around: &Term, id: u32) -> Option<Simplified> {
        let changed = self.visit(&context.supposing(guard), part, id, Place::Free)?;
        let (old, new) = sides(changed.equation.conclusion(), Op::Eq).map(|(old, new)| (old.clone(), new.clone()))?;
        let changed = inside(around, changed)?;
        if !changed.equation.has_hypothesis(guard) {
            return Some(changed);
        }
        let [a, b] = [id, id + 1].map(|id| Var::new(id, "x", part.sort().clone()));
        let ignored = around.apply(&a.term()).equals(&around.apply(&b.term()));
        let ignored = context.supposing(&guard.negated()).prove(&ignored, &[]).result.ok()?;
        let ignored = ignored.generalise(&b).ok()?.generalise(&a).ok()?.specialise(&old).ok()?.specialise(&new).ok()?;
        let equation = Theorem::excluded_middle(guard).ok()?.cases(&[changed.equation, ignored]).ok()?;
        Some(Simplified { written: changed.written, equation })
    }

    /// The body of a sum, or of another binder that looks at it only on `set`.
    fn visit_on(&self, context: &Context, function: &Term, set: &Term, around: &Term, id: u32) -> Option<Simplified> {
        let (var, body) = opened(function, id)?;
        let member = set.apply(&var.term());
        let changed = self.visit(&context.supposing(&member), &body, id + 1, Place::Free)?;
        let written = Term::lambda(&var, &changed.written);
        if let Ok(equation) = changed.equation.extensionality(&var) {
            return inside(around, Simplified { written, equation });
        }
        let pointwise = changed.equation.discharge(&member).ok()?.generalise(&var).ok()?;
        let goal = around.apply(&plain(function)).equals(&around.apply(&plain(&written)));
        Some(Simplified { written, equation: context.with(&pointwise).prove(&goal, &[]).result.ok()? })
    }

    /// The cheapest form that egg finds for an arithmetic term.
    fn extract(&self, context: &Context, written: &Term) -> Option<Simplified> {
        let value = plain(written);
        let mut graph = Graph::default();
        let root = graph.add(&value);
        let condition = |goal: &Term| {
            let thorough = || context.budget.within(CONDITION_WORK, || context.prove(goal, &[]).result.ok());
            context.side_condition(goal).or_else(|| context.scope().plausible(goal).then(thorough)?)
        };
        let frozen = |term: &Term| self.untouched.terms.contains(term);
        Saturation { laws: &self.laws, goal: None, condition: &condition, frozen: &frozen, budget: &context.budget }
            .run(&mut graph);
        let best = graph.cheapest().remove(&graph.egraph.find(root)).filter(|best| cost(best) < cost(&value))?;
        let mut spellings = FxHashMap::default();
        collect_spellings(written, &mut spellings);
        Some(Simplified { written: respelt(&best, &spellings)?, equation: graph.explain(&value, &best)?.0 })
    }
}

/// The changed part, with the equation between the terms around it.
fn inside(around: &Term, part: Simplified) -> Option<Simplified> {
    Some(Simplified { equation: congruence(around, &part.equation)?, ..part })
}

/// What the `earlier` arguments of `op` say wherever the next one matters.
fn guard(op: Op, earlier: &[Term]) -> Option<Term> {
    let first = plain(earlier.first()?);
    match op {
        Op::And | Op::Implies => Some(Term::join(Op::And, earlier.iter().map(plain).collect())),
        Op::Or => Some(Term::join(Op::And, earlier.iter().map(|part| plain(part).negated()).collect())),
        Op::If => Some(if earlier.len() == 1 { first } else { first.negated() }),
        _ => None,
    }
}

fn opened(term: &Term, id: u32) -> Option<(Var, Term)> {
    let var = term.parameter(id).filter(|_| matches!(term.node(), Node::Lambda(_)))?;
    let body = term.apply(&var.term());
    Some((var, body))
}

fn parts(term: &Term) -> Vec<Term> {
    match term.node() {
        Node::Op(_, arguments) => arguments.clone(),
        Node::App(function, argument) => vec![function.clone(), argument.clone()],
        _ => Vec::new(),
    }
}

fn rebuilt(term: &Term, parts: &[Term]) -> Term {
    let mut parts = parts.iter();
    term.map(0, |old| parts.next().unwrap_or(old).clone())
}

fn collect_spellings(written: &Term, spellings: &mut FxHashMap<Term, Term>) {
    spellings.entry(plain(written)).or_insert_with(|| written.clone());
    // The condition of a guard repeats the arguments of its call, without their own guards.
    let skipped = usize::from(written.is(Op::Guard));
    parts(written).iter().skip(skipped).for_each(|part| collect_spellings(part, spellings));
}

/// A plain term with its parts as they were written. `None` if it has a new call that would need a guard.
fn respelt(value: &Term, spellings: &FxHashMap<Term, Term>) -> Option<Term> {
    if let Some(written) = spellings.get(value) {
        return Some(written.clone());
    }
    if let Node::App(..) = value.node() {
        value.head_definition()?.written().filter(|body| !body.is(Op::Given))?;
    }
    let parts = parts(value).iter().map(|part| respelt(part, spellings)).collect::<Option<Vec<_>>>()?;
    Some(if parts.is_empty() { value.clone() } else { rebuilt(value, &parts) })
}
