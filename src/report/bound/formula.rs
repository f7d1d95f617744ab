//! Finding the bound in a statement, and putting given values in for the quantities that it mentions.

use crate::elaborate::{Def, Statement};
use crate::kernel::{Node, Op, Sort, Term, Var, Zone, plain};
use crate::print::text;
use crate::sample::conjuncts;

/// Definitions are written out only up to this size.
const MAX_UNFOLDED_SIZE: u32 = 2000;

/// A name from the command line, and the plain term that it stands for.
pub struct Given {
    pub name: String,
    pub value: Term,
}

/// A hypothesis: its text, and a plain proposition.
#[derive(Clone)]
pub struct Condition {
    pub text: String,
    pub term: Term,
    /// Whether it only says that a variable is in its sort.
    pub is_membership: bool,
}

/// A bound, as a plain real term, with the hypotheses under which it holds.
#[derive(Clone)]
pub struct Formula {
    pub label: String,
    /// What is bounded. An expression or a definition bounds nothing by itself.
    pub subject: Option<Term>,
    pub is_lower: bool,
    pub bound: Term,
    /// The bound as it was before values were put in.
    pub original: Term,
    /// The probability with which it holds, if it does not always.
    pub confidence: Option<Term>,
    pub conditions: Vec<Condition>,
}

impl Formula {
    pub fn of_term(label: &str, bound: Term) -> Formula {
        let (label, original) = (label.into(), bound.clone());
        Formula { label, subject: None, is_lower: false, bound, original, confidence: None, conditions: Vec::new() }
    }

    /// A definition with a real value, as a formula in its parameters.
    pub fn of_definition(def: &Def) -> Option<Formula> {
        let body = def.definition.written().filter(|body| *body.sort() == Sort::Real)?;
        let mut formula = Formula::of_term(def.definition.name(), plain(body));
        if let Some([domain, _]) = body.arguments(Op::Given) {
            formula.require(domain);
            formula.conditions.iter_mut().for_each(|condition| condition.is_membership = true);
        }
        Some(formula)
    }

    /// The right side of the statement's inequality, or of the one that it says holds with some probability.
    pub fn of_statement(name: &str, statement: &Statement) -> Option<Formula> {
        let mut formula = Formula::of_term(name, Term::num(0));
        for fact in &statement.hypotheses {
            let condition =
                Condition { text: text(&fact.term), term: plain(&fact.term), is_membership: fact.is_membership };
            formula.conditions.push(condition);
        }
        let first_id = statement.variables.iter().map(|variable| variable.var.id + 1).max().unwrap_or(0);
        formula.locate(&statement.conclusion, first_id)?;
        formula.original = formula.bound.clone();
        Some(formula)
    }

    fn require(&mut self, filter: &Term) {
        let mut parts = Vec::new();
        conjuncts(filter, &mut parts);
        // A filter on a hypothesis or a sample is part of what is claimed, not a demand on the numbers.
        parts.retain(|part| part.vars().iter().all(|var| var.sort == Sort::Real));
        let condition = |part: &Term| Condition { text: text(part), term: plain(part), is_membership: false };
        self.conditions.extend(parts.iter().map(condition));
    }

    fn locate(&mut self, claim: &Term, id: u32) -> Option<()> {
        let Some((op, parts)) = claim.as_op() else {
            return self.locate(&plain(claim).unfolded()?, id);
        };
        match (op, parts) {
            (Op::Forall, [set]) => self.locate(&set.apply(&set.parameter(id)?.term()), id + 1),
            (Op::Implies | Op::Given, [filter, body]) => {
                self.require(filter);
                self.locate(body, id)
            }
            (Op::And | Op::Chain | Op::Guard, [.., last]) => self.locate(last, id),
            (Op::Le | Op::Lt | Op::Ge | Op::Gt | Op::Eq, [left, right]) if *left.sort() == Sort::Real => {
                let is_lower = matches!(op, Op::Ge | Op::Gt);
                let (smaller, larger) = if is_lower { (right, left) } else { (left, right) };
                let mut inner = Formula { confidence: Some(plain(smaller)), ..self.clone() };
                match event(larger, id).filter(|_| op != Op::Eq && smaller.as_num().is_none()) {
                    Some((event, id)) if inner.locate(&event, id).is_some() => *self = inner,
                    _ => (self.subject, self.bound, self.is_lower) = (Some(plain(left)), plain(right), is_lower),
                }
                Some(())
            }
            _ => None,
        }
    }

    /// The names that this formula knows: those of its numbers, calls and other quantities.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.terms().for_each(|term| {
            drop(filled(term, &mut |quantity| {
                names.extend(spellings(quantity));
                None
            }))
        });
        names
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        [&self.bound].into_iter().chain(&self.confidence).chain(self.conditions.iter().map(|condition| &condition.term))
    }

    /// The formula with the values put in. A number without one is worked out from a hypothesis that defines it.
    /// The error says what is missing or ambiguous. `varying` are the variables that may remain.
    pub fn with(&self, given: &[Given], varying: &[Var]) -> Result<Formula, String> {
        // A name means the quantity in the bound, even if a hypothesis calls the same definition on other arguments.
        let mut meanings: Vec<(&Given, Term)> = Vec::new();
        for (at, term) in self.terms().enumerate() {
            let mut clash = None;
            filled(term, &mut |quantity| {
                let known = given.iter().find(|known| spellings(quantity).contains(&compact(&known.name)))?;
                match meanings.iter().find(|(other, _)| other.name == known.name) {
                    Some((_, other)) if other != quantity && at == 0 => {
                        clash = Some((known, other.clone(), quantity.clone()))
                    }
                    Some(_) => {}
                    None => meanings.push((known, quantity.clone())),
                }
                Some(known.value.clone())
            });
            if let Some((known, a, b)) = clash {
                let (name, a, b) = (&known.name, text(&a), text(&b));
                return Err(format!("`{name}` could mean `{a}` or `{b}`; give each in full, as --at \"{a}=VALUE\""));
            }
        }
        let mut values: Vec<(Term, Term)> =
            meanings.into_iter().map(|(known, quantity)| (quantity, known.value.clone())).collect();
        let is_varying = |term: &Term| term.as_var().is_some_and(|var| varying.contains(var));
        let put = |term: &Term, values: &[(Term, Term)], missing: &mut Vec<Term>| {
            filled(term, &mut |quantity| {
                let value = values.iter().find(|(known, _)| known == quantity).map(|(_, value)| value.clone());
                if value.is_none() && needs_value(quantity) && !is_varying(quantity) && !missing.contains(quantity) {
                    missing.push(quantity.clone());
                }
                value
            })
        };
        let mut missing = Vec::new();
        for condition in &self.conditions {
            if let Some([defined, value]) = condition.term.arguments(Op::Eq)
                && defined.as_var().is_some_and(|var| var.sort == Sort::Real)
                && values.iter().all(|(known, _)| known != defined)
            {
                let mut needed = Vec::new();
                let value = put(value, &values, &mut needed);
                values.extend(needed.is_empty().then(|| (defined.clone(), value)));
            }
        }
        let bound = put(&self.bound, &values, &mut missing);
        if !missing.is_empty() {
            let flags: Vec<String> = missing.iter().map(|quantity| flag(quantity, &missing)).collect();
            return Err(format!("`{}` needs more values: {}", self.label, flags.join(" ")));
        }
        let put = |term: &Term| put(term, &values, &mut Vec::new());
        let conditions =
            self.conditions.iter().map(|known| Condition { term: put(&known.term), ..known.clone() }).collect();
        Ok(Formula { bound, confidence: self.confidence.as_ref().map(put), conditions, ..self.clone() })
    }

    /// Whether a hypothesis says that this variable is an integer.
    pub fn makes_integer(&self, var: &Var) -> bool {
        let mut parts = Vec::new();
        self.conditions.iter().for_each(|condition| conjuncts(&condition.term, &mut parts));
        parts.iter().any(|part| part.as_in_int().and_then(Term::as_var) == Some(var))
    }
}

/// The event of a probability, at new variables for what is drawn, and the next free id.
fn event(probability: &Term, id: u32) -> Option<(Term, u32)> {
    let (op @ (Op::Prob | Op::Expect), [_, body]) = probability.as_op()? else { return None };
    let body = body.apply(&body.parameter(id)?.term());
    if op == Op::Prob { Some((body, id + 1)) } else { event(&body, id + 1) }
}

fn compact(name: &str) -> String {
    name.split_whitespace().collect()
}

/// How the command line may name a quantity: by its text, and a call also by its definition.
fn spellings(quantity: &Term) -> Vec<String> {
    let short = quantity.head_definition().map(|definition| definition.name().to_string());
    short.into_iter().chain([compact(&text(quantity))]).collect()
}

fn flag(quantity: &Term, all: &[Term]) -> String {
    let name = spellings(quantity).swap_remove(0);
    let is_shared = all.iter().filter(|other| spellings(other)[0] == name).count() > 1;
    if is_shared || name.contains(['(', '[']) {
        format!("--at \"{}=VALUE\"", text(quantity))
    } else {
        format!("--at {name}=VALUE")
    }
}

fn is_numerical(term: &Term) -> bool {
    term.vars().iter().all(|var| var.sort == Sort::Real) && term.sort_vars().is_empty()
}

/// The body of a call, if it is arithmetic in quantities that have names of their own.
fn arithmetic_body(call: &Term) -> Option<Term> {
    let body = call.unfolded().filter(|body| body.size() <= MAX_UNFOLDED_SIZE)?;
    let mut is_named = true;
    body.visit(|part| {
        let is_leaf = part.head_definition().is_some() || is_numerical(part);
        is_named &= is_leaf || part.as_op().is_some_and(|(op, _)| !op.is_binder());
        is_named && !is_leaf
    });
    is_named.then_some(body)
}

/// Whether a quantity cannot be worked out from the parts that it has.
fn needs_value(quantity: &Term) -> bool {
    let is_constant = quantity.head_definition().is_some_and(|definition| definition.written().is_none());
    quantity.as_var().is_some() || is_constant || !(is_numerical(quantity) || arithmetic_body(quantity).is_some())
}

/// Offers each quantity in a term to `value`, outermost first. One that gets none is taken apart if it can be.
fn filled(term: &Term, value: &mut dyn FnMut(&Term) -> Option<Term>) -> Term {
    fn within(term: &Term, id: u32, calls_left: &mut u32, value: &mut dyn FnMut(&Term) -> Option<Term>) -> Term {
        let is_quantity = match term.node() {
            Node::Num(_) => false,
            Node::Op(op, _) => op.is_binder(),
            Node::Var(var) => Zone::Opened.index(var.id).is_none(),
            _ => true,
        };
        if is_quantity && *term.sort() == Sort::Real {
            if let Some(known) = value(term) {
                return known;
            }
            if needs_value(term) {
                return term.clone();
            }
            if let Some(body) = arithmetic_body(term).filter(|_| *calls_left > 0) {
                *calls_left -= 1;
                return within(&body, id, calls_left, value);
            }
        }
        let inner_id = id + u32::from(matches!(term.node(), Node::Lambda(_)));
        term.map(id, |part| within(part, inner_id, calls_left, value))
    }
    within(term, Zone::Opened.id(0), &mut 200, value)
}
