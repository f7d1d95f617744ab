//! Keeping people's text as text in LaTeX, with no package and in the default font encoding.

use unicode_normalization::UnicodeNormalization;

use super::math::Symbol;

/// Text for a paragraph.
pub fn latex(text: &str) -> String {
    let mut out = String::new();
    for letter in text.nfc() {
        match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', letter]),
            '"' if out.is_empty() || out.ends_with([' ', '(']) => out += "``",
            _ if letter.is_control() => out.push(' '),
            _ => match spelling(letter) {
                Some(spelt) => out += spelt,
                None if letter.is_ascii() => out.push(letter),
                None => out += &beyond_ascii(letter),
            },
        }
    }
    out
}

/// An author's formula, with the characters that pdfLaTeX would refuse or take for a comment spelt out.
pub fn math(source: &str) -> String {
    let mut out = String::new();
    let mut is_escaped = false;
    for letter in source.trim().chars() {
        match (letter, Symbol::of_glyph(letter)) {
            ('%' | '#', _) if !is_escaped => out.extend(['\\', letter]),
            _ if letter.is_control() => out.push(' '),
            _ if letter.is_ascii() => out.push(letter),
            (_, Some(symbol)) => out += &format!("{} ", symbol.latex),
            (_, None) => out += &format!(r"\text{{{}}}", latex(&letter.to_string())),
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    out
}

/// A key for `\label` or an HTML `id`. Different names give different keys.
pub fn label(name: &str) -> String {
    let spelt = |letter: char| match letter {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | ':' => letter.to_string(),
        _ => format!("-{:x}-", u32::from(letter)),
    };
    name.chars().map(spelt).collect()
}

fn spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        '\\' => r"\textbackslash{}",
        '^' => r"\^{}",
        '~' => r"\~{}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '`' | '‘' => "{`}",
        '’' => "'",
        '“' => "``",
        '"' | '”' => "''",
        '–' => "--",
        '—' => "---",
        '\u{a0}' => "~",
        '…' => r"\dots{}",
        '§' => r"\S{}",
        'ß' => r"\ss{}",
        'ø' => r"\o{}",
        'Ø' => r"\O{}",
        'ł' => r"\l{}",
        'Ł' => r"\L{}",
        'æ' => r"\ae{}",
        'Æ' => r"\AE{}",
        'œ' => r"\oe{}",
        'ı' => r"\i{}",
        '′' => r"\ensuremath{'}",
        _ => return None,
    })
}

/// A symbol, an accented letter, a raised or lowered digit, or else the character's number.
fn beyond_ascii(letter: char) -> String {
    if let Some(symbol) = Symbol::of_glyph(letter) {
        return format!(r"\ensuremath{{{}}}", symbol.latex);
    }
    for (digits, mark) in [("⁰¹²³⁴⁵⁶⁷⁸⁹", '^'), ("₀₁₂₃₄₅₆₇₈₉", '_')] {
        if let Some(digit) = digits.chars().position(|known| known == letter) {
            return format!(r"\ensuremath{{{{}}{mark}{digit}}}");
        }
    }
    let mut parts = std::iter::once(letter).nfd();
    let base = parts.next().filter(char::is_ascii_alphabetic).map(String::from);
    let accented =
        base.and_then(|base| parts.try_fold(base, |inner, mark| Some(format!("\\{}{{{inner}}}", accent(mark)?))));
    accented.unwrap_or_else(|| format!("[U+{:04X}]", u32::from(letter)))
}

fn accent(mark: char) -> Option<char> {
    let marks = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{323}\u{327}";
    marks.chars().zip("`'^~=u.\"rHvdc".chars()).find(|(known, _)| *known == mark).map(|(_, command)| command)
}
