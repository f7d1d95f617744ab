//! Cuts a file into declarations without parsing them.

use super::spelling::{canonical_name, canonical_text};
use super::tokens::{Token, tokens};
use super::{Name, Span};

/// One declaration, with any `end`s of sections that follow it.
#[derive(Clone, Debug)]
pub struct Piece {
    pub span: Span,
    /// The declaration's keyword, or nothing for stray text at the head of a file.
    pub keyword: &'static str,
    pub name: Option<Name>,
    pub tags: Vec<String>,
    /// Where its `proof` starts, or else where the piece ends.
    pub statement_end: usize,
    /// How many sections it ends.
    pub ends: usize,
    /// The spaces and comments before it.
    gap: Span,
}

const OPENERS: [&str; 9] =
    ["lemma", "theorem", "corollary", "axiom", "def", "import", "notation", "constant", "section"];

pub fn outline(text: &str) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut stream = tokens(text, Span::new(0, text.len())).peekable();
    let (mut open_blocks, mut proof_start, mut among_tags) = (0usize, None, false);
    while let Some(token) = stream.next() {
        let next = stream.peek().copied();
        let opener = OPENERS.into_iter().find(|word| *word == token.text && opens(word, next));
        if pieces.is_empty() || !among_tags && (opener.is_some() || token.text == "@") {
            let gap = Span::new(pieces.last().map_or(0, |last| last.span.end), token.span.start);
            pieces.push(Piece::starting(token.span, gap));
            (open_blocks, proof_start) = (0, None);
        }
        let piece = pieces.last_mut().expect("a piece was just started");
        let name = || next.filter(Token::is_name).map(|next| name_of(&next));
        match token.text {
            "@" => piece.tags.extend(name().map(|tag| tag.text)),
            "proof" => proof_start = proof_start.or(Some(token.span.start)),
            "cases" | "induction" => open_blocks += 1,
            "end" if open_blocks > 0 => open_blocks -= 1,
            "end" => piece.ends += 1,
            "qed" => piece.ends = 0,
            _ => {}
        }
        if let Some(keyword) = opener {
            (piece.keyword, piece.name) = (keyword, name());
        }
        among_tags = opener.is_none() && (among_tags || token.text == "@");
        piece.span.end = token.span.end;
        piece.statement_end = proof_start.unwrap_or(token.span.end);
    }
    pieces
}

/// A keyword that is misused as a variable does not start a declaration.
fn opens(keyword: &str, next: Option<Token>) -> bool {
    next.is_none_or(|next| next.is_word() || keyword == "section" && next.text == "@" || next.is_string())
}

fn name_of(token: &Token) -> Name {
    Name { text: canonical_name(token.text), span: token.span }
}

impl Piece {
    fn starting(span: Span, gap: Span) -> Piece {
        Piece { span, keyword: "", name: None, tags: Vec::new(), statement_end: span.end, ends: 0, gap }
    }

    /// The `##` lines between the previous declaration and this one. A gap between them starts a paragraph.
    pub fn prose(&self, text: &str) -> Option<String> {
        let lines = text[self.gap.range()].split('\n').skip(usize::from(self.gap.start > 0));
        let mut prose = String::new();
        for line in lines.map(str::trim) {
            match line.strip_prefix("##") {
                Some(words) => prose.extend([words.trim_start_matches('#').trim(), "\n"]),
                None if line.is_empty() && !prose.ends_with("\n\n") => prose.push('\n'),
                None => {}
            }
        }
        Some(canonical_text(prose.trim())).filter(|prose| !prose.is_empty())
    }
}
