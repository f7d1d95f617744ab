//! The symbol for a name that has no `notation`: `eps_1'`, `Rhat`, `x_max`, `clip`.

use crate::print::math::{Font, Math, Style};
use crate::syntax::GREEK;

const ACCENTS: [(&str, &str, &str); 3] =
    [("hat", r"\hat", r"\widehat"), ("bar", r"\bar", r"\overline"), ("tilde", r"\tilde", r"\widetilde")];

/// Whether the name is set as a letter with marks, rather than as a word.
pub fn is_symbol(name: &str) -> bool {
    symbol(name.trim_end_matches('\'')).is_some()
}

/// The name as a letter with marks, or else as a word in this font.
pub fn default_symbol(name: &str, font: Font) -> Math {
    let stem = name.trim_end_matches('\'');
    with_primes(symbol(stem).unwrap_or_else(|| Math::Letters(font, stem.into())), name.len() - stem.len())
}

pub fn with_primes(math: Math, count: usize) -> Math {
    let primes = (count > 0).then(|| Math::row(vec![Math::symbol(r"\prime"); count]));
    math.scripted(None, primes, Style::Inline)
}

fn symbol(name: &str) -> Option<Math> {
    if let Some(marked) = marked_letter(name) {
        return Some(marked);
    }
    let (stem, index) = name
        .split_once('_')
        .unwrap_or_else(|| name.split_at(name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len()));
    let base = marked_letter(stem)?;
    let indices = index.split('_').map(subscript).collect::<Option<Vec<_>>>()?;
    Some(base.scripted(Some(Math::commas(indices)), None, Style::Inline))
}

fn subscript(index: &str) -> Option<Math> {
    match index {
        "" => None,
        "max" | "min" => Some(Math::symbol(&format!("\\{index}"))),
        _ if index.chars().all(|letter| letter.is_ascii_digit()) => Some(Math::symbol(index)),
        _ => Some(marked_letter(index).unwrap_or_else(|| Math::Letters(Font::Roman, index.into()))),
    }
}

/// A letter, perhaps followed by `hat`, `bar`, `tilde` or `star`.
fn marked_letter(name: &str) -> Option<Math> {
    let before = |suffix: &str| {
        let stem = name.strip_suffix(suffix)?;
        letter(stem.strip_suffix('_').unwrap_or(stem))
    };
    let accented = ACCENTS.iter().find_map(|(suffix, narrow, wide)| {
        let command = if name.starts_with(char::is_uppercase) { wide } else { narrow };
        Some(Math::Accent(crate::print::math::Symbol::named(command), Box::new(before(suffix)?)))
    });
    let starred = || Some(before("star")?.scripted(None, Some(Math::symbol("*")), Style::Inline));
    letter(name).or(accented).or_else(starred)
}

fn letter(name: &str) -> Option<Math> {
    match name {
        "eps" => Some(Math::symbol(r"\varepsilon")),
        "ell" | "ℓ" => Some(Math::symbol(r"\ell")),
        _ if name.len() == 1 && name.chars().all(|letter| letter.is_ascii_alphabetic()) => Some(Math::symbol(name)),
        _ => GREEK.iter().any(|(_, spelt)| *spelt == name).then(|| Math::symbol(&format!("\\{name}"))),
    }
}
