//! The protocol counts lines from 0, and columns in UTF-16 units.

use serde_json::{Value, json};

use crate::syntax::{Source, Span};

pub fn range(source: &Source, span: Span) -> Value {
    json!({"start": position(source, span.start), "end": position(source, span.end)})
}

fn position(source: &Source, offset: usize) -> Value {
    let line = source.line(offset);
    let before = &source.text()[source.line_span(line).start..offset];
    json!({"line": line - 1, "character": before.encode_utf16().count()})
}

/// A position past the end of its line, or of the text, is that end.
pub fn offset(source: &Source, position: &Value) -> usize {
    let number = |name: &str| position[name].as_u64().map_or(0, |number| number.min(u32::MAX.into()) as usize);
    let (line, column) = (source.line_span(number("line") + 1), number("character"));
    let mut units = 0;
    let mut letters = source.slice(line).char_indices();
    let found = letters.find(|(_, letter)| {
        units += letter.len_utf16();
        units > column
    });
    found.map_or(line.end, |(at, _)| line.start + at)
}
