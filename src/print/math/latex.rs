//! Formulas as LaTeX that needs only amsmath and amssymb.

use super::{Class, Font, Math, Symbol};
use crate::print::escape;

impl Math {
    pub fn latex(&self) -> String {
        let mut out = Writer::default();
        out.math(self);
        out.0.trim_matches(' ').to_string()
    }
}

impl Font {
    pub(super) fn command(self) -> &'static str {
        match self {
            Font::Italic => r"\mathit",
            Font::Roman => r"\mathrm",
            Font::Bold => r"\mathbf",
            Font::Sans => r"\mathsf",
            Font::Blackboard => r"\mathbb",
            Font::Calligraphic => r"\mathcal",
            Font::Fraktur => r"\mathfrak",
            Font::Operator => r"\operatorname",
            Font::Text => r"\text",
        }
    }
}

/// A bracket of one of the five sizes. `side` is `l` or `r`.
pub(super) fn sized_bracket(sign: &Symbol, size: usize, side: char) -> String {
    match size {
        0 => sign.latex.to_string(),
        _ => format!("\\{}{side}{}", ["big", "Big", "bigg", "Bigg"][size - 1], sign.latex),
    }
}

#[derive(Default)]
struct Writer(String);

impl Writer {
    /// Appends text, keeping a letter apart from a command or a script before it.
    fn push(&mut self, text: &str) {
        let stem = self.0.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        let after_command = stem.len() < self.0.len() && stem.ends_with('\\');
        let after_script = self.0.chars().rev().nth(1).is_some_and(|mark| mark == '^' || mark == '_');
        if (after_command || after_script && !self.0.ends_with(['{', '}', ' ']))
            && text.starts_with(|first: char| first.is_ascii_alphanumeric())
        {
            self.0.push(' ');
        }
        self.0.push_str(text);
    }

    fn braced(&mut self, before: &str, math: &Math) {
        self.push(before);
        self.push("{");
        self.math(math);
        self.push("}");
    }

    fn math(&mut self, math: &Math) {
        match math {
            Math::Row(parts) => self.row(parts),
            Math::Symbol(symbol) => self.push(&symbol.latex),
            Math::Letters(font, letters) => self.letters(*font, letters),
            Math::Space(mu) => self.push(match mu {
                ..0 => r"\!",
                0..4 => r"\,",
                4..18 => r"\;",
                _ => r"\quad",
            }),
            Math::Product => {}
            Math::Fraction(parts) | Math::Binomial(parts) => {
                self.braced(if matches!(math, Math::Fraction(_)) { r"\frac" } else { r"\binom" }, &parts[0]);
                self.braced("", &parts[1]);
            }
            Math::Root(body) => self.braced(r"\sqrt", body),
            Math::Scripts(base, below, above) => {
                self.math(base);
                self.script("_", below.as_deref());
                self.script("^", above.as_deref());
            }
            Math::Accent(accent, body) => self.braced(&accent.latex, body),
            Math::Fenced(fenced) => {
                self.push(&sized_bracket(&fenced.open, fenced.size, 'l'));
                self.math(&fenced.body);
                self.push(&sized_bracket(&fenced.close, fenced.size, 'r'));
            }
            Math::Cases(rows) => {
                let rows = rows.iter().map(|[value, condition]| format!("{} & {}", value.latex(), condition.latex()));
                self.push(&format!(r"\begin{{cases}} {} \end{{cases}}", rows.collect::<Vec<_>>().join(r" \\ ")));
            }
            Math::Stack(lines) => {
                let lines: Vec<String> = lines.iter().map(Math::latex).collect();
                self.push(&format!(r"\substack{{{}}}", lines.join(r" \\ ")));
            }
            Math::Group(inner) => self.braced("", inner),
            Math::Verbatim(source, _) => self.push(source),
        }
    }

    /// Spaces go where a person would type them; TeX ignores them.
    fn row(&mut self, parts: &[Math]) {
        for (at, part) in parts.iter().enumerate() {
            let is_sign = part.class() == Class::Binary && (at == 0 || parts[at - 1].class() == Class::Relation);
            let is_infix = matches!(part.class(), Class::Binary | Class::Relation) && !is_sign;
            if is_infix && at > 0 && !self.0.ends_with(' ') {
                self.push(" ");
            }
            self.math(part);
            if (is_infix || part.class() == Class::Punctuation) && at + 1 < parts.len() {
                self.push(" ");
            }
        }
    }

    fn script(&mut self, mark: &str, script: Option<&Math>) {
        let Some(script) = script else { return };
        let text = script.latex();
        if mark == "^" && script.parts().iter().all(|part| *part == Math::symbol(r"\prime")) {
            self.push(&"'".repeat(script.parts().len()));
        } else if text.len() == 1 {
            self.push(&format!("{mark}{text}"));
        } else {
            self.push(&format!("{mark}{{{text}}}"));
        }
    }

    fn letters(&mut self, font: Font, letters: &str) {
        let escaped = escape::latex(letters);
        let is_plain = letters.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        self.push(&match font {
            // Theorems are set in italics, and words in their formulas follow.
            Font::Text => format!(r"\text{{{escaped}}}"),
            _ if is_plain => format!("{}{{{escaped}}}", font.command()),
            Font::Italic => format!(r"\textit{{{escaped}}}"),
            _ => format!(r"{}{{\textup{{{escaped}}}}}", font.command()),
        });
    }
}
