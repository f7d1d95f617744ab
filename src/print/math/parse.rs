//! Reading the LaTeX in a `notation` or in prose, to measure it, fill in its placeholders and show it in a browser.
//!
//! Reading never fails: a command that leq does not know is kept as a symbol.

use super::{Class, Font, Math, Style, Symbol};
use crate::print::escape;

/// Deeper groups are read as plain symbols.
const MOST_DEPTH: usize = 32;

/// A `#1` or `#name`, and where it stands.
pub struct Placeholder<'a> {
    pub name: &'a str,
    pub style: Style,
    /// Whether brackets, braces or commas set it off on both sides, so that it needs no brackets of its own.
    pub is_enclosed: bool,
}

/// The author's LaTeX, untouched apart from characters that pdfLaTeX would refuse.
pub fn parse(source: &str, style: Style) -> Math {
    let reading = parse_with(source, style, &mut |placeholder| Math::text(placeholder.name));
    Math::Verbatim(escape::math(source), Box::new(reading))
}

/// The LaTeX with each placeholder replaced.
pub fn parse_with(source: &str, style: Style, fill: &mut dyn FnMut(Placeholder) -> Math) -> Math {
    let mut parser = Parser { source, rest: source, depth: 0, fill };
    let mut parts = Vec::new();
    while !parser.rest.is_empty() {
        parts.push(parser.row(style));
        parts.extend(parser.token().map(Math::symbol));
    }
    Math::row(parts)
}

/// Says what would stop TeX in a formula, where that is plain without running it.
pub fn check_latex(source: &str) -> Result<(), &'static str> {
    let (mut rest, mut braces, mut fences) = (source, 0usize, 0usize);
    while let Some(token) = first_token(rest) {
        rest = &rest[token.len()..];
        match token {
            "{" => braces += 1,
            "}" => braces = braces.checked_sub(1).ok_or("has a `}` that closes nothing")?,
            r"\left" => fences += 1,
            r"\right" => fences = fences.checked_sub(1).ok_or(r"has a `\right` without its `\left`")?,
            "$" if braces == 0 => return Err("is a formula already, so it takes no `$`"),
            "\\" => return Err("ends in a backslash"),
            "^" | "_" if rest.trim().is_empty() => return Err("ends before its subscript or superscript"),
            _ => {}
        }
    }
    match (braces, fences) {
        (0, 0) => Ok(()),
        (0, _) => Err(r"has a `\left` without its `\right`"),
        _ => Err("has a `{` that is never closed"),
    }
}

/// A command, a placeholder or one character.
fn first_token(text: &str) -> Option<&str> {
    let mut letters = text.chars();
    let (first, second) = (letters.next()?, letters.next());
    let run = |is_part: fn(char) -> bool| 1 + text[1..].find(|letter| !is_part(letter)).unwrap_or(text.len() - 1);
    Some(
        &text[..match (first, second) {
            ('\\' | '#', Some(letter)) if letter.is_ascii_alphabetic() => run(|letter| letter.is_ascii_alphabetic()),
            ('#', Some('{')) => text.find('}').map_or(1, |end| end + 1),
            ('#', Some('0'..='9')) => 2,
            ('\\', Some(escaped)) => 1 + escaped.len_utf8(),
            _ => first.len_utf8(),
        }],
    )
}

struct Parser<'a, 'f> {
    source: &'a str,
    rest: &'a str,
    depth: usize,
    fill: &'f mut dyn FnMut(Placeholder) -> Math,
}

impl<'a> Parser<'a, '_> {
    fn peek(&mut self) -> Option<&'a str> {
        loop {
            self.rest = self.rest.trim_start();
            let token = first_token(self.rest)?;
            let is_size = ["big", "Big", "bigg", "Bigg"].contains(&token.trim_matches(['\\', 'l', 'r']));
            if !is_size && ![r"\left", r"\right", r"\limits", r"\nolimits", r"\displaystyle"].contains(&token) {
                return Some(token);
            }
            self.rest = &self.rest[token.len()..];
        }
    }

    fn token(&mut self) -> Option<&'a str> {
        let token = self.peek()?;
        self.rest = &self.rest[token.len()..];
        Some(token)
    }

    fn take(&mut self, wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        self.peek().filter(|token| wanted(token)).and_then(|_| self.token())
    }

    /// Everything up to a closing brace or bracket.
    fn row(&mut self, style: Style) -> Math {
        let mut parts = Vec::new();
        while self.peek().is_some_and(|token| token != "}" && !is_closing(token)) {
            parts.push(self.scripted(style));
        }
        Math::row(parts)
    }

    fn scripted(&mut self, style: Style) -> Math {
        let is_bare_script = matches!(self.peek(), Some("_" | "^"));
        let base = if is_bare_script { Math::Row(Vec::new()) } else { self.atom(style) };
        let (mut below, mut above) = (Vec::new(), Vec::new());
        while let Some(mark) = self.take(|token| matches!(token, "_" | "^" | "'")) {
            match mark {
                "_" => below.push(self.argument(Style::Script)),
                "^" => above.push(self.argument(Style::Script)),
                _ => above.push(Math::symbol(r"\prime")),
            }
        }
        let [below, above] = [below, above].map(|parts| (!parts.is_empty()).then(|| Math::row(parts)));
        base.scripted(below, above, style)
    }

    fn argument(&mut self, style: Style) -> Math {
        match self.peek() {
            Some(token) if token.len() > 1 && token.starts_with('#') => {
                self.token();
                self.placeholder(token, style, true)
            }
            _ => match self.atom(style) {
                Math::Group(inner) => *inner,
                atom => atom,
            },
        }
    }

    fn placeholder(&mut self, token: &str, style: Style, is_enclosed: bool) -> Math {
        (self.fill)(Placeholder { name: token.trim_matches(['#', '{', '}']), style, is_enclosed })
    }

    fn atom(&mut self, style: Style) -> Math {
        let Some(token) = self.token() else { return Math::Row(Vec::new()) };
        if self.depth >= MOST_DEPTH {
            return Math::symbol(token);
        }
        self.depth += 1;
        let atom = self.construct(token, style);
        self.depth -= 1;
        atom
    }

    fn construct(&mut self, token: &'a str, style: Style) -> Math {
        if let Some(font) = font_of(token) {
            return self.letters(font, style);
        }
        let symbol = Symbol::named(token);
        match token {
            "{" => Math::Group(Box::new(self.group(style))),
            r"\frac" | r"\tfrac" | r"\dfrac" => Math::Fraction(self.two_arguments(style)),
            r"\binom" => Math::Binomial(self.two_arguments(style)),
            r"\sqrt" if self.peek() != Some("[") => Math::Root(Box::new(self.argument(style))),
            r"\!" => Math::Space(-3),
            r"\," => Math::Space(3),
            r"\;" | r"\:" | r"\ " | "~" => Math::Space(5),
            r"\quad" | r"\qquad" => Math::Space(18),
            "%" | "#" | "&" | "$" => Math::symbol(&format!("\\{token}")),
            _ if token.starts_with('#') => {
                let is_enclosed = self.is_enclosed(token);
                self.placeholder(token, style, is_enclosed)
            }
            _ if symbol.class == Class::Accent => Math::Accent(symbol, Box::new(self.argument(style))),
            _ if symbol.class == Class::Open => self.fence(token, style),
            _ if token.is_ascii() => Math::Symbol(symbol),
            _ => token.chars().next().and_then(Symbol::of_glyph).map_or_else(|| Math::text(token), Math::Symbol),
        }
    }

    fn is_enclosed(&self, token: &str) -> bool {
        let before = self.source[..self.source.len() - self.rest.len() - token.len()].trim_end();
        let after = self.rest.trim_start();
        let opens = [",", ";", "(", "[", "{", "|", r"\,", r"\lvert", r"\lVert", r"\langle"];
        let closes = [",", ";", ")", "]", "}", "|", r"\}", r"\|", r"\right", r"\big", r"\rvert", r"\rVert", r"\rangle"];
        opens.iter().any(|open| before.ends_with(open)) && closes.iter().any(|close| after.starts_with(close))
    }

    fn two_arguments(&mut self, style: Style) -> Box<[Math; 2]> {
        Box::new([self.argument(style.in_fraction()), self.argument(style.in_fraction())])
    }

    fn group(&mut self, style: Style) -> Math {
        let mut parts = vec![self.row(style)];
        while let Some(stray) = self.token().filter(|token| *token != "}") {
            parts.extend([Math::symbol(stray), self.row(style)]);
        }
        Math::row(parts)
    }

    fn fence(&mut self, open: &str, style: Style) -> Math {
        let body = self.row(style);
        match self.take(is_closing) {
            Some(close) => body.fenced(open, close, style),
            None => Math::row([Math::symbol(open), body]),
        }
    }

    /// The argument of a font command. One that is more than letters keeps the command.
    fn letters(&mut self, font: Font, style: Style) -> Math {
        self.take(|token| token == "*");
        let start = self.rest;
        let argument = self.argument(style);
        let written = start[..start.len() - self.rest.len()].trim();
        let letters = written.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(written);
        let letters = letters.replace(r"\_", "_");
        if !letters.contains(['\\', '{', '#', '$', '^']) && (font == Font::Text || !letters.contains(['-', ',', '+'])) {
            return Math::Letters(font, if font == Font::Text { letters } else { letters.replace(' ', "") });
        }
        Math::Verbatim(format!("{}{{{}}}", font.command(), argument.latex()), Box::new(argument))
    }
}

fn is_closing(token: &str) -> bool {
    Symbol::known(token).is_some_and(|symbol| symbol.class == Class::Close)
}

fn font_of(command: &str) -> Option<Font> {
    Some(match command {
        r"\mathit" => Font::Italic,
        r"\mathrm" => Font::Roman,
        r"\mathbf" | r"\boldsymbol" => Font::Bold,
        r"\mathsf" => Font::Sans,
        r"\mathbb" => Font::Blackboard,
        r"\mathcal" | r"\mathscr" => Font::Calligraphic,
        r"\mathfrak" => Font::Fraktur,
        r"\operatorname" => Font::Operator,
        r"\text" | r"\textrm" | r"\textup" | r"\mbox" => Font::Text,
        _ => return None,
    })
}
