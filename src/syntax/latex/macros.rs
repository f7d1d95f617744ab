//! The author's macros: `\newcommand`, `\def`, `\let`, `\DeclareMathOperator` and `\DeclarePairedDelimiter`.

use super::tokens::{Kind, Place, Stream, Token, spelt, tokenise};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Default)]
struct Macro {
    parameters: usize,
    /// The value of the first parameter when no `[…]` gives one.
    default: Option<Vec<Token>>,
    /// Whether a `*` may follow the name.
    is_starred: bool,
    body: Vec<Token>,
}

#[derive(Default)]
pub struct Macros(FxHashMap<Rc<str>, Rc<Macro>>);

impl Macros {
    /// Reads a definition if `command` starts one, and says whether it did.
    pub fn define(&mut self, command: &str, stream: &mut Stream) -> bool {
        let read: fn(&Macros, &mut Stream) -> Option<Rc<Macro>> = match command {
            "newcommand" | "renewcommand" | "providecommand" | "DeclareRobustCommand" => {
                |_, stream| new_command(stream)
            }
            "def" | "gdef" | "edef" | "xdef" => |_, stream| plain_definition(stream),
            "DeclareMathOperator" => |_, stream| {
                Some(Rc::new(Macro { body: wrapped("\\operatorname{", stream.argument(), "}"), ..Macro::default() }))
            },
            "DeclarePairedDelimiter" => |_, stream| paired_delimiter(stream),
            "let" => Macros::copy,
            _ => return false,
        };
        stream.eat('*');
        let name = stream.argument().iter().find_map(|token| token.command().map(Rc::<str>::from));
        match (name, read(self, stream)) {
            (Some(name), _) if command == "providecommand" && self.0.contains_key(&name) => None,
            (Some(name), Some(definition)) => self.0.insert(name, definition),
            (Some(name), None) => self.0.remove(&name),
            (None, _) => None,
        };
        true
    }

    fn copy(&self, stream: &mut Stream) -> Option<Rc<Macro>> {
        stream.eat('=');
        stream.skip_spaces();
        let mut token = stream.take()?;
        if let Kind::Command(name) = &token.kind {
            if let Some(definition) = self.0.get(name) {
                return Some(definition.clone());
            }
            token.kind = Kind::Primitive(name.clone());
        }
        Some(Rc::new(Macro { body: vec![token], ..Macro::default() }))
    }

    fn definition(&self, token: &Token) -> Option<&Macro> {
        match &token.kind {
            Kind::Command(name) => self.0.get(name).map(|definition| &**definition),
            _ => None,
        }
    }

    /// Whether the token is a macro that opens or closes an environment or a display.
    /// Others matter only inside displays.
    pub fn is_structural(&self, token: &Token) -> bool {
        self.definition(token).is_some_and(|definition| {
            let body = &definition.body;
            body.iter().any(|token| matches!(token.command(), Some("begin" | "end" | "[" | "]" | "input")))
                || body.windows(2).any(|pair| pair[0].is('$') && pair[1].is('$'))
        })
    }

    /// If `token` is a macro, replaces it and its arguments by its body, and gives the work done.
    /// Nothing is put back if that would be more than `allowed` tokens.
    pub fn expand(&self, token: &Token, stream: &mut Stream, allowed: usize) -> Option<usize> {
        let definition = self.definition(token)?;
        if definition.is_starred {
            stream.eat('*');
        }
        let mut arguments = Vec::new();
        if let Some(default) = &definition.default {
            arguments.push(stream.option().unwrap_or_else(|| placed(default, token.place)));
        }
        while arguments.len() < definition.parameters {
            arguments.push(stream.argument());
        }
        let (mut result, mut body) = (Vec::new(), definition.body.iter());
        while let Some(part) = body.next().filter(|_| result.len() <= allowed) {
            let part = if part.is('#') {
                body.next().unwrap_or(part)
            } else {
                result.push(Token { place: token.place, ..part.clone() });
                continue;
            };
            match part.kind {
                Kind::Char(digit @ '1'..='9') => {
                    result.extend(arguments.get(digit as usize - '1' as usize).into_iter().flatten().cloned())
                }
                _ => result.push(Token { place: token.place, ..part.clone() }),
            }
        }
        let work = 1 + result.len() + arguments.iter().map(Vec::len).sum::<usize>();
        if work <= allowed {
            stream.put_back(result);
        }
        Some(work)
    }
}

fn placed(tokens: &[Token], place: Place) -> Vec<Token> {
    tokens.iter().map(|token| Token { place, ..token.clone() }).collect()
}

fn wrapped(before: &str, tokens: Vec<Token>, after: &str) -> Vec<Token> {
    [tokenise(before, Place::default()), tokens, tokenise(after, Place::default())].concat()
}

fn new_command(stream: &mut Stream) -> Option<Rc<Macro>> {
    let parameters =
        stream.option().map_or(Some(0), |count| spelt(&count).trim().parse().ok().filter(|count| *count <= 9));
    let (default, body) = (stream.option(), stream.argument());
    Some(Rc::new(Macro { parameters: parameters?, default, is_starred: false, body }))
}

/// `None` for a macro whose parameters have delimiters, which is then an unknown command.
fn plain_definition(stream: &mut Stream) -> Option<Rc<Macro>> {
    let mut pattern = Vec::new();
    while stream.peek().is_some_and(|token| !token.is('{') && token.kind != Kind::Paragraph) {
        pattern.extend(stream.take().filter(|token| token.kind != Kind::Space));
    }
    let (body, parameters) = (stream.argument(), pattern.len() / 2);
    "#1#2#3#4#5#6#7#8#9".starts_with(&spelt(&pattern)).then(|| Rc::new(Macro { parameters, body, ..Macro::default() }))
}

fn paired_delimiter(stream: &mut Stream) -> Option<Rc<Macro>> {
    let (left, right) = (stream.argument(), stream.argument());
    let body = [wrapped("\\left", left, "#2\\right"), right].concat();
    Some(Rc::new(Macro { parameters: 2, default: Some(Vec::new()), is_starred: true, body }))
}
