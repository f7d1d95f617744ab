//! Text to a tree with spans, by `grammar/leq.pest`.

mod declarations;
mod diagnostic;
pub mod limits;
mod outline;
mod reader;
mod repair;
mod source;
mod spelling;
mod terms;
#[cfg(test)]
mod tests;
mod tokens;
pub mod tree;

pub use diagnostic::{Diagnostic, nearest};
pub use outline::{Piece, outline};
pub use source::{Source, Span};
pub use spelling::{GREEK, canonical_name};
pub use tokens::{KEYWORDS, tokens};
pub use tree::Name;

use reader::{Rule, read};
use tree::{Change, Expr, Item, ItemKind, Premise};

/// Parses a file. A declaration with an error becomes a broken item, and the rest are still read.
pub fn parse_file(text: &str) -> (Vec<Item>, Vec<Diagnostic>) {
    let (mut items, mut errors) = (Vec::new(), Vec::new());
    for piece in outline(text) {
        match parse_piece(text, &piece, piece.span) {
            Ok(parsed) => items.extend(parsed),
            Err(error) => {
                errors.push(error);
                items.extend(broken(piece));
            }
        }
    }
    (items, errors)
}

/// Parses one declaration without its proof.
pub fn parse_statement(text: &str, piece: &Piece) -> Result<Item, Diagnostic> {
    let items = parse_piece(text, piece, Span::new(piece.span.start, piece.statement_end))?;
    items.into_iter().next().ok_or_else(|| Diagnostic::new(piece.span, "expected a declaration"))
}

/// Parses a text that is one term.
pub fn parse_term(text: &str) -> Result<Expr, Diagnostic> {
    terms::term(read(Rule::lone_term, text, Span::new(0, text.len()))?.first())
}

/// Parses a text that is what follows `with`.
pub fn parse_changes(text: &str) -> Result<Vec<Change>, Diagnostic> {
    read(Rule::lone_change, text, Span::new(0, text.len()))?.list(Rule::change, declarations::change)
}

/// Parses a text that is what follows `for`.
pub fn parse_variables(text: &str) -> Result<Vec<Premise>, Diagnostic> {
    let groups = read(Rule::lone_groups, text, Span::new(0, text.len()))?.list(Rule::group, declarations::group)?;
    Ok(groups.into_iter().map(Premise::Variables).collect())
}

fn parse_piece(text: &str, piece: &Piece, span: Span) -> Result<Vec<Item>, Diagnostic> {
    let mut prose = piece.prose(text);
    let nodes = read(Rule::piece, text, span)?.filter(|node| node.rule() != Rule::EOI);
    nodes.map(|node| Ok(Item { span: node.span(), kind: declarations::item(node)?, prose: prose.take() })).collect()
}

fn broken(piece: Piece) -> impl Iterator<Item = Item> {
    let kind = match piece.keyword {
        "section" => ItemKind::BrokenSection,
        "notation" | "import" => ItemKind::Broken(None),
        _ => ItemKind::Broken(piece.name),
    };
    let kinds = std::iter::once(kind).chain(std::iter::repeat_n(ItemKind::EndSection, piece.ends));
    kinds.map(move |kind| Item { kind, prose: None, span: piece.span })
}
