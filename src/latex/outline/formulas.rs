//! Finds where a formula ends, and takes its labels, references and `\intertext` out of it.

use super::{Piece, REFERENCES, Walker, labels};
use crate::latex::tex::{Kind, Place, Stream, Token, lists};

pub struct Formula {
    pub place: Place,
    pub is_display: bool,
    /// Whether each row is a formula of its own, as in `gather`.
    pub is_gathered: bool,
    /// Whether it is the part of a display that follows `\intertext`.
    pub is_resumed: bool,
    pub labels: Vec<(String, Place)>,
    pub references: Vec<String>,
    /// Or why it cannot be read.
    pub tokens: Result<Vec<Token>, String>,
}

impl Formula {
    fn new(place: Place, is_display: bool) -> Formula {
        let (labels, references) = Default::default();
        Formula { place, is_display, is_gathered: false, is_resumed: false, labels, references, tokens: Ok(Vec::new()) }
    }

    /// Stands for a part of the document that is not read, which may hold displays.
    pub(super) fn unread(place: Place, reason: &str) -> Formula {
        Formula { tokens: Err(reason.to_string()), ..Formula::new(place, true) }
    }

    fn fail(&mut self, reason: &str) {
        if self.tokens.is_ok() {
            self.tokens = Err(reason.to_string());
        }
    }

    fn ends_sentence(&self) -> bool {
        let is_drawn = |token: &&Token| match &token.kind {
            Kind::Char(letter) => !matches!(letter, '}' | '~' | '&'),
            Kind::Command(name) => !lists("\\ , ; ! quad qquad nonumber notag qedhere", name) && &**name != " ",
            _ => false,
        };
        let mut drawn = self.tokens.iter().flatten().rev().filter(is_drawn);
        drawn.next().is_some_and(|last| last.is('.'))
            && drawn.next().is_some_and(|before| !before.is('.') && before.command() != Some("right"))
    }
}

impl Walker {
    pub(super) fn inline(&mut self, end: &str, opening: &Token) {
        self.formula(Formula::new(opening.place, false), end, opening);
    }

    /// Reads a display up to `end`, which is `$$`, `]` or the name of an environment.
    pub(super) fn display(&mut self, end: &str, opening: &Token) {
        if self.follows_display() {
            self.finish_sentence();
        }
        if ["alignat", "IEEEeqnarray", "empheq"].iter().any(|known| end.starts_with(known)) {
            self.last_argument();
        }
        self.formula(
            Formula { is_gathered: end.starts_with("gather"), ..Formula::new(opening.place, true) },
            end,
            opening,
        );
    }

    fn formula(&mut self, mut formula: Formula, end: &str, opening: &Token) {
        let mut depth = 0usize;
        let is_closed = loop {
            let Some(token) = self.stream.take() else { break false };
            formula.place = formula.place.with(token.place);
            if token.is_doubted || opening.is_doubted {
                formula.fail("it depends on a conditional that leq cannot evaluate");
            }
            match (&token.kind, token.command()) {
                (Kind::Paragraph, _) if matches!(end, "$" | "$$" | "]" | ")") => break false,
                (Kind::Char('$'), _) if end == "$" && depth == 0 => break true,
                (Kind::Char('$'), _) if end == "$$" && depth == 0 && self.stream.eat('$') => break true,
                (_, Some(closing @ ("]" | ")"))) if closing == end => break true,
                (Kind::End(name), _) if &**name == end => break true,
                (Kind::End(name), _) if &**name == "document" || self.open.contains(name) => {
                    self.stream.put_back(vec![token]);
                    break false;
                }
                (Kind::Directive(_) | Kind::Spelling(_), _) => self.directive(&token),
                (Kind::Gap(reason), _) => formula.fail(reason),
                (_, Some("label")) => formula.labels.push((self.stream.word(), token.place)),
                (_, Some("intertext" | "shortintertext")) => {
                    let rest = Formula::new(token.place, true);
                    let rest = Formula { is_resumed: true, is_gathered: formula.is_gathered, ..rest };
                    self.finish_formula(std::mem::replace(&mut formula, rest));
                    let words = self.stream.argument();
                    self.interlude(words);
                }
                (_, name) => {
                    if name.is_some_and(|name| lists(REFERENCES, name)) {
                        let argument = self.stream.ahead().take(LONGEST_REFERENCE).cloned().collect();
                        formula.references.extend(labels(&mut Stream::new(argument)));
                    }
                    depth = (depth + usize::from(token.is('{'))).saturating_sub(usize::from(token.is('}')));
                    formula.tokens.iter_mut().for_each(|tokens| tokens.push(token.clone()));
                }
            }
        };
        if !is_closed {
            formula.fail("it is not closed");
        }
        self.finish_formula(formula);
    }

    fn finish_formula(&mut self, formula: Formula) {
        let ends_sentence = formula.ends_sentence();
        self.sentence.push(Piece::Formula(formula));
        if ends_sentence {
            self.finish_sentence();
        }
    }

    /// Prose between the rows of a display.
    fn interlude(&mut self, words: Vec<Token>) {
        if self.depth < super::DEEPEST {
            let pieces = self.pieces(words);
            self.sentence.extend(pieces);
        }
    }
}

/// In tokens.
const LONGEST_REFERENCE: usize = 200;
