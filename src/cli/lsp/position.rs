//! The protocol counts lines from 0, and columns in UTF-16 units.

use gen_lsp_types::{Position, Range};

use crate::syntax::{Source, Span};

pub fn range(source: &Source, span: Span) -> Range {
    Range { start: position(source, span.start), end: position(source, span.end) }
}

fn position(source: &Source, offset: usize) -> Position {
    let line = source.line(offset);
    let before = &source.text()[source.line_span(line).start..offset];
    Position { line: line as u32 - 1, character: before.encode_utf16().count() as u32 }
}

/// A position past the end of its line, or of the text, is that end.
pub fn offset(source: &Source, position: Position) -> usize {
    let (line, column) = (source.line_span(position.line as usize + 1), position.character as usize);
    let mut units = 0;
    let mut letters = source.slice(line).char_indices();
    let found = letters.find(|(_, letter)| {
        units += letter.len_utf16();
        units > column
    });
    found.map_or(line.end, |(at, _)| line.start + at)
}
