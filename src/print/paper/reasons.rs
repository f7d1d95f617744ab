//! What `by` says, in words and cross-references.

use super::Piece;
use super::statement::{heading, in_words};
use super::writer::Writer;
use crate::elaborate::{Block, Declaration, Hint, Reason, StepKind, Symbol, Target};
use crate::kernel::{Name, Origin};
use crate::print::shape::{Infix, Shape};

/// Every hint in a reason and in its proof, in order.
pub(super) fn hints_in(reason: &Reason) -> Vec<&Hint> {
    reason.proof.iter().flat_map(hints_in_block).chain(&reason.hints).collect()
}

fn hints_in_block(block: &Block) -> Vec<&Hint> {
    let mut found = Vec::new();
    for step in &block.steps {
        match &step.kind {
            StepKind::Have(_, reason) | StepKind::Obtain(.., reason) => found.extend(hints_in(reason)),
            StepKind::Calc(links) => found.extend(links.iter().flat_map(|link| hints_in(&link.reason))),
            StepKind::Cases(hints, cases) => {
                found.extend(hints.iter().chain(cases.iter().flat_map(|(_, block)| hints_in_block(block))));
            }
            StepKind::Induction { base, step, .. } => found.extend([base, step].into_iter().flat_map(hints_in_block)),
            StepKind::Let(..) | StepKind::Introduce(..) => {}
        }
    }
    found
}

impl Writer<'_> {
    /// Notes which facts a proof cites, so that they can be numbered when they are stated.
    pub(super) fn note_citations(&mut self, reason: &Reason) {
        let facts = hints_in(reason).into_iter().filter(|hint| matches!(hint.target, Target::Fact(_)));
        self.cited.extend(facts.map(|hint| hint.name.clone()));
    }

    /// A reference to the entry of this name, if the paper has one.
    pub(super) fn reference(&self, name: &str) -> Option<Piece> {
        match self.paper.module.symbol(name)? {
            Symbol::Claim(claim) => self.entry_for(&claim.origin, &claim.name, heading(claim.kind)),
            Symbol::Def(def) => self.entry_for(def.definition.origin(), def.definition.name(), "Definition"),
            Symbol::Broken => None,
        }
    }

    fn entry_for(&self, origin: &Origin, name: &Name, heading: &'static str) -> Option<Piece> {
        Some(Piece::Entry(self.paper.labels.of(origin, name)?.to_string(), heading))
    }

    /// Its number, or else its name. The margin has no room for the words round a name.
    pub(super) fn cite_lemma(&mut self, lemma: &Declaration, is_in_text: bool) {
        let own = self.entry_for(&lemma.origin, &lemma.name, heading(lemma.kind));
        if own.is_none() && is_in_text {
            self.say(&format!("the {} ", heading(lemma.kind).to_lowercase()));
        }
        self.push(own.unwrap_or_else(|| Piece::Emphasis(in_words(&lemma.name))));
    }

    /// The hints as a list. The values given to a lemma are left out where there is no room for them.
    pub(super) fn hints(&mut self, hints: &[Hint], with_values: bool) {
        let (defs, others): (Vec<&Hint>, Vec<&Hint>) =
            hints.iter().partition(|hint| matches!(hint.target, Target::Def(_)));
        let mut items: Vec<Vec<Piece>> =
            others.iter().map(|hint| self.apart(|it| it.hint(hint, with_values))).collect();
        match defs.iter().map(|hint| self.reference(&hint.name)).collect::<Option<Vec<Piece>>>() {
            Some(references) if references.len() <= 2 => items.extend(references.into_iter().map(|it| vec![it])),
            _ if items.is_empty() => items.push(vec![Piece::Text("definition".into())]),
            _ => {
                items.push(vec![Piece::Text(if defs.len() == 1 { "the definition" } else { "the definitions" }.into())])
            }
        }
        self.list(items);
    }

    fn hint(&mut self, hint: &Hint, with_values: bool) {
        let Target::Lemma(lemma, values) = &hint.target else {
            let fact = self.facts.iter().rfind(|(name, _)| *name == hint.name).map(|(_, reference)| reference.clone());
            return self.push(fact.unwrap_or_else(|| Piece::Text("assumption".into())));
        };
        self.cite_lemma(lemma, with_values);
        let mut equations = Vec::new();
        for (var, value) in values.iter().filter(|_| with_values) {
            let (name, value) = (Shape::Name(var.name.to_string()), self.read_at(value, hint.span));
            let equation = name.clone().infix(Infix::Equal, value.clone());
            if name != value && value.is_numerical() && self.is_short(&equation) {
                equations.push(vec![self.inline(&equation)]);
            }
        }
        if !equations.is_empty() {
            self.say(" (with ");
            self.list(equations);
            self.say(")");
        }
    }
}
