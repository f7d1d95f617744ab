//! A rough, fast reading of the text as words and symbols. It finds where declarations start,
//! measures nesting and explains errors; only the grammar decides what the text means.

use super::Span;

/// The reserved words, as in the grammar's `keyword` rule.
pub const KEYWORDS: [&str; 40] = [
    "and",
    "assume",
    "axiom",
    "by",
    "calc",
    "case",
    "cases",
    "cite",
    "constant",
    "corollary",
    "def",
    "dist",
    "else",
    "end",
    "fix",
    "for",
    "have",
    "if",
    "import",
    "in",
    "induction",
    "int",
    "lemma",
    "let",
    "nat",
    "not",
    "notation",
    "obtain",
    "or",
    "proof",
    "prop",
    "qed",
    "real",
    "section",
    "set",
    "show",
    "then",
    "theorem",
    "type",
    "with",
];

const LONG_SYMBOLS: [&str; 9] = ["<=>", "<=", ">=", "!=", "==", "=>", "->", "**", ".."];
const SUPERSCRIPTS: &str = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹";

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(starts_word)
    }

    pub fn is_keyword(&self) -> bool {
        KEYWORDS.contains(&self.text)
    }

    pub fn is_name(&self) -> bool {
        self.is_word() && !self.is_keyword()
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_digit())
    }

    pub fn is_string(&self) -> bool {
        self.text.starts_with(['"', '“'])
    }

    pub fn is_superscript(&self) -> bool {
        self.text.starts_with(|first| SUPERSCRIPTS.contains(first))
    }

    pub fn is_dash(&self) -> bool {
        matches!(self.text, "-" | "−" | "‐" | "‑" | "‒" | "–" | "—")
    }

    pub fn is_relation(&self) -> bool {
        matches!(self.text, "=" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "≠" | "≤" | "≥" | "⩽" | "⩾")
    }

    pub fn ends_operand(&self) -> bool {
        self.is_name()
            || self.is_number()
            || self.is_superscript()
            || matches!(self.text, ")" | "]" | "}" | "real" | "int" | "nat" | "prop" | "∞")
    }
}

/// The tokens of `text` within `span`, without spaces and comments.
pub fn tokens(text: &str, span: Span) -> impl Iterator<Item = Token<'_>> {
    let mut start = span.start;
    std::iter::from_fn(move || {
        loop {
            let rest = &text[start..span.end];
            let first = rest.chars().next()?;
            let place = Span::new(start, start + token_length(first, rest));
            start = place.end;
            if first != '#' && !is_space(first) {
                return Some(Token { text: &text[place.range()], span: place });
            }
        }
    })
}

fn token_length(first: char, rest: &str) -> usize {
    let run = |keeps: fn(char) -> bool| rest.find(|next| !keeps(next)).unwrap_or(rest.len());
    match first {
        '#' => rest.find('\n').unwrap_or(rest.len()),
        '"' => string_length(rest, first, '"'),
        '“' => string_length(rest, first, '”'),
        '0'..='9' => number_length(rest),
        _ if is_space(first) => run(is_space),
        _ if starts_word(first) => run(continues_word),
        _ => match LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => symbol.len(),
            None => first.len_utf8(),
        },
    }
}

/// An unclosed string runs to the end of its line.
fn string_length(rest: &str, open: char, close: char) -> usize {
    let inside = &rest[open.len_utf8()..];
    let end = inside.find([close, '\n']).unwrap_or(inside.len());
    open.len_utf8() + end + if inside[end..].starts_with(close) { close.len_utf8() } else { 0 }
}

fn number_length(rest: &str) -> usize {
    let digits = |from: usize| rest[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(0);
    for marks in [&["."][..], &["e", "E", "e-", "E-", "e+", "E+", "e−"]] {
        let fits = |mark: &&&str| rest[end..].starts_with(**mark) && digits(end + mark.len()) > 0;
        if let Some(mark) = marks.iter().find(fits) {
            end += mark.len() + digits(end + mark.len());
        }
    }
    end
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200B}' | '\u{FEFF}')
}

fn starts_word(letter: char) -> bool {
    letter == '_' || letter.is_ascii_alphabetic() || !letter.is_ascii() && pest::unicode::XID_START(letter)
}

fn continues_word(letter: char) -> bool {
    match letter {
        '_' | '\'' | '′' | '’' | '₀'..='₉' => true,
        '·' => false,
        _ if letter.is_ascii() => letter.is_ascii_alphanumeric(),
        _ => pest::unicode::XID_CONTINUE(letter),
    }
}
