//! What `by` says, in words and cross-references.

use super::Piece;
use super::statement::{heading, in_words};
use super::writer::Writer;
use crate::elaborate::{Block, Declaration, Hint, Reason, StepKind, Symbol, Target};
use crate::print::shape::{Infix, Shape};

impl Writer<'_> {
    /// Notes which facts a proof cites, so that they can be numbered when they are stated.
    pub(super) fn note_citations(&mut self, reason: &Reason) {
        self.note_hints(&reason.hints);
        reason.proof.iter().for_each(|block| self.note_block(block));
    }

    fn note_hints(&mut self, hints: &[Hint]) {
        self.cited
            .extend(hints.iter().filter(|hint| matches!(hint.target, Target::Fact(_))).map(|hint| hint.name.clone()));
    }

    fn note_block(&mut self, block: &Block) {
        for step in &block.steps {
            match &step.kind {
                StepKind::Have(_, reason) | StepKind::Obtain(.., reason) => self.note_citations(reason),
                StepKind::Calc(links) => links.iter().for_each(|link| self.note_citations(&link.reason)),
                StepKind::Cases(hints, cases) => {
                    self.note_hints(hints);
                    cases.iter().for_each(|(_, block)| self.note_block(block));
                }
                StepKind::Induction { base, step, .. } => [base, step].into_iter().for_each(|it| self.note_block(it)),
                StepKind::Let(..) | StepKind::Introduce(..) => {}
            }
        }
    }

    /// A reference to the entry of this name, if the paper has one.
    pub(super) fn reference(&self, name: &str) -> Option<Piece> {
        let heading = match self.paper.numbered.get(name).and_then(|name| self.paper.module.symbol(name))? {
            Symbol::Claim(claim) => heading(claim.kind),
            _ => "Definition",
        };
        Some(Piece::Entry(name.to_string(), heading))
    }

    /// Its number, or else its name. The margin has no room for the word before a name.
    pub(super) fn cite_lemma(&mut self, lemma: &Declaration, is_in_text: bool) {
        let own = self.reference(&lemma.name).filter(|_| lemma.origin == self.paper.module.origin);
        if own.is_none() && is_in_text {
            self.say(&format!("{} ", heading(lemma.kind)));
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
