//! What is suspicious in a declaration, though it changes no verdict.

use crate::elaborate::{Block, Declaration, Reason, Statement, StepKind};
use crate::kernel::{Claim, Node, Op, Term, Var};
use crate::prove::Context;
use crate::prove::derived::children;
use crate::syntax::{Diagnostic, Span};
use crate::{print, refute};

/// Warns of hypotheses under which the statement may say nothing. No test point has satisfied them so far.
pub fn vacuity(context: &Context, step_budget: u64, claim: &Claim, declaration: &Declaration) -> Option<Diagnostic> {
    if claim.hypotheses.is_empty() {
        return None;
    }
    let satisfiable = refute::satisfiable(claim);
    // Hypotheses that are only out of the models' reach are seldom contradictory.
    context.budget.renew(step_budget / if satisfiable.is_some() { 4 } else { 32 });
    let message = match satisfiable {
        Some(true) => return None,
        _ if context.attempt(&Term::truth(false)).is_some() => {
            "the hypotheses are contradictory, so the statement says nothing"
        }
        Some(false) => "no test point satisfies the hypotheses, which may be contradictory",
        None => return None,
    };
    Some(Diagnostic::new(declaration.name_span, message).within(&declaration.source))
}

/// Warns of each `t in a..b` about the variable of an integral. Only the range that binds `t` is an interval.
pub fn integer_ranges(declaration: &Declaration, statement: &Statement) -> Vec<Diagnostic> {
    let mut terms: Vec<(&Term, Span)> =
        statement.hypotheses.iter().map(|fact| (&fact.term, declaration.name_span)).collect();
    terms.push((&statement.conclusion, declaration.claim_span));
    written_in(&declaration.reason, &mut terms);
    let warning = |(term, span): (&Term, Span)| {
        let membership = print::text(&integer_range(term, &mut Vec::new(), term.fresh_id())?);
        let warning =
            Diagnostic::new(span, format!("`{membership}` holds only at integers, which an integral ignores"));
        Some(warning.with_help("for an interval, write inequalities such as `a < t < b`").within(&declaration.source))
    };
    terms.into_iter().filter_map(warning).collect()
}

fn written_in<'a>(reason: &'a Reason, terms: &mut Vec<(&'a Term, Span)>) {
    reason.proof.iter().for_each(|block| written_in_block(block, terms));
}

fn written_in_block<'a>(block: &'a Block, terms: &mut Vec<(&'a Term, Span)>) {
    for step in &block.steps {
        match &step.kind {
            StepKind::Have(fact, reason) => {
                terms.push((&fact.term, fact.span));
                written_in(reason, terms);
            }
            StepKind::Calc(links) => links.iter().for_each(|link| {
                terms.push((&link.term, link.span));
                written_in(&link.reason, terms);
            }),
            StepKind::Cases(_, cases) => cases.iter().for_each(|(_, block)| written_in_block(block, terms)),
            StepKind::Obtain(.., reason) => written_in(reason, terms),
            StepKind::Induction { base, step, .. } => {
                [base, step].into_iter().for_each(|it| written_in_block(it, terms))
            }
            StepKind::Let(..) | StepKind::Introduce(..) => {}
        }
    }
}

/// The first such membership in a term or the definitions that it calls. Variables from `id` on are free to use.
fn integer_range(term: &Term, integrated: &mut Vec<Var>, id: u32) -> Option<Term> {
    if !term.has_definition() && (integrated.is_empty() && !term.has_op(Op::Integral)) {
        return None;
    }
    let is_integrated = |element: &Term| {
        !element.has_op(Op::Floor) && !element.has_op(Op::Ceil) && integrated.iter().any(|var| element.has_var(var))
    };
    match term.node() {
        Node::App(set, element) if (set.is(Op::Range) || set.is(Op::RangeFrom)) && is_integrated(element) => {
            Some(term.clone())
        }
        Node::Op(Op::Integral, parts) => {
            let var = Var::new(id, term.hint().map_or("t", |name| name), crate::kernel::Sort::Real);
            integrated.push(var.clone());
            let found = parts.iter().find_map(|part| integer_range(&part.apply(&var.term()), integrated, id + 1));
            integrated.pop();
            found
        }
        // The conditions of declared sorts are not the author's.
        Node::Op(Op::Guard | Op::Given, parts) => integer_range(&parts[1], integrated, id),
        Node::Lambda(_) => integer_range(&term.apply(&term.parameter(id)?.term()), integrated, id + 1),
        Node::Const(definition, _) => {
            definition.written().and_then(|body| integer_range(body, &mut Vec::new(), body.fresh_id()))
        }
        _ => children(term).iter().find_map(|child| integer_range(child, integrated, id)),
    }
}
