//! What a macro is, how each way of defining one is read, and what a call of one gives.

use super::stream::Stream;
use super::tokens::{Kind, Token, spelt};

/// Stands for an optional argument that is absent, as xparse's `-NoValue-` does.
pub const NO_VALUE: &str = "NoValue";
const MOST_PARAMETERS: usize = 9;

#[derive(Clone, PartialEq)]
pub enum Parameter {
    Mandatory,
    Delimited(Vec<Kind>),
    /// Between these two, or else the default.
    Optional(Kind, Kind, Option<Vec<Token>>),
    /// Whether this token is next, as for a star.
    Flag(Kind),
}

#[derive(Clone, Default, PartialEq)]
pub struct Macro {
    /// What must follow the name.
    pub prefix: Vec<Kind>,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Token>,
}

fn bracketed(default: Option<Vec<Token>>) -> Parameter {
    Parameter::Optional(Kind::Char('['), Kind::Char(']'), default)
}

fn count(stream: &mut Stream) -> Option<usize> {
    stream.option().map_or(Some(0), |count| spelt(&count).trim().parse().ok().filter(|count| *count <= MOST_PARAMETERS))
}

impl Macro {
    pub fn of(body: Vec<Token>) -> Macro {
        Macro { body, ..Macro::default() }
    }

    /// `[2][default]{body}`
    pub fn new_command(stream: &mut Stream) -> Option<Macro> {
        let (count, default, body) = (count(stream), stream.option(), stream.argument());
        let mut parameters = vec![Parameter::Mandatory; count?];
        if let (Some(first), Some(_)) = (parameters.first_mut(), &default) {
            *first = bracketed(default);
        }
        Some(Macro { parameters, ..Macro::of(body) })
    }

    /// `[2][1=default]{body}`, of the package xargs.
    pub fn keyed_command(stream: &mut Stream) -> Option<Macro> {
        let (count, defaults, body) = (count(stream), stream.option(), stream.argument());
        let mut parameters = vec![Parameter::Mandatory; count?];
        let mut defaults = Stream::new(defaults.unwrap_or_default());
        while defaults.upcoming().is_some() {
            let mut entry = Stream::new(Some(defaults.until(',')).filter(|entry| !entry.is_empty())?);
            if let Ok(number) = spelt(&entry.until('=')).trim().parse::<usize>() {
                *parameters.get_mut(number.checked_sub(1)?)? = bracketed(Some(entry.take_while(|_| true)));
            }
        }
        Some(Macro { parameters, ..Macro::of(body) })
    }

    /// `#1,#2{body}`, as after `\def`.
    pub fn plain(stream: &mut Stream) -> Option<Macro> {
        let pattern = stream.take_while(|token| !token.is('{'));
        let body = stream.argument();
        let kinds = |tokens: &[Token]| tokens.iter().map(|token| token.kind.clone()).collect::<Vec<_>>();
        let mut parts = pattern.split(|token| token.is('#'));
        let prefix = kinds(parts.next()?);
        let parameter = |part: &[Token]| match part.split_first()?.1 {
            [] => Some(Parameter::Mandatory),
            delimiter => Some(Parameter::Delimited(kinds(delimiter))),
        };
        Some(Macro { prefix, parameters: parts.map(parameter).collect::<Option<_>>()?, body })
    }

    /// `{s O{2} m}{body}`, as xparse has it.
    pub fn specified(stream: &mut Stream) -> Option<Macro> {
        let (mut letters, body) = (Stream::new(stream.argument()), stream.argument());
        let mut parameters = Vec::new();
        let next = |letters: &mut Stream| Some(letters.argument().pop()?.kind);
        while let Some(Kind::Char(letter)) = next(&mut letters) {
            let default = |letters: &mut Stream| letter.is_uppercase().then(|| letters.argument());
            parameters.push(match letter.to_ascii_lowercase() {
                '+' | '!' => continue,
                'm' => Parameter::Mandatory,
                's' => Parameter::Flag(Kind::Char('*')),
                't' => Parameter::Flag(next(&mut letters)?),
                'o' => bracketed(default(&mut letters)),
                'g' => Parameter::Optional(Kind::Char('{'), Kind::Char('}'), default(&mut letters)),
                'd' | 'r' => Parameter::Optional(next(&mut letters)?, next(&mut letters)?, default(&mut letters)),
                _ => return None,
            });
        }
        letters.upcoming().is_none().then(|| Macro { parameters, ..Macro::of(body) })
    }

    /// `{(}{)}`; with a body, `[2]{(}{)}{body}`; with `has_ends` too, `[2]{before}{(}{)}{after}{body}`.
    pub fn paired(stream: &mut Stream, name: &Token, has_body: bool, has_ends: bool) -> Option<Macro> {
        let count = if has_body { count(stream)? } else { 1 };
        let mut part = |is_given: bool| if is_given { stream.argument() } else { Vec::new() };
        let (before, left, right, after) = (part(has_ends), part(true), part(true), part(has_ends));
        let inside = if has_body { stream.argument() } else { name.making_all("#1") };
        let body = [before, name.making_all("\\left"), left, inside, name.making_all("\\right"), right, after].concat();
        // The star and the size come first but have no number, so they are numbered last.
        let mut parameters = vec![Parameter::Flag(Kind::Char('*')), bracketed(None)];
        parameters.extend(vec![Parameter::Mandatory; count]);
        let renumbered = (0..body.len()).map(|at| match body[at].kind {
            Kind::Char(digit @ '1'..='7') if at > 0 && body[at - 1].is('#') => {
                body[at].making(Kind::Char(char::from(digit as u8 + 2)))
            }
            _ => body[at].clone(),
        });
        Some(Macro { parameters, ..Macro::of(renumbered.collect()) })
    }

    pub fn arguments(&self, name: &Token, stream: &mut Stream) -> Vec<Vec<Token>> {
        self.prefix.iter().for_each(|kind| _ = stream.eat_kind(kind));
        let argument = |parameter: &Parameter| match parameter {
            Parameter::Mandatory => stream.argument(),
            Parameter::Delimited(end) => stream.delimited(end),
            Parameter::Optional(open, close, _) if stream.eat_kind(open) => between(stream, open, close),
            Parameter::Optional(.., Some(default)) => default.iter().map(|token| called(name, token)).collect(),
            Parameter::Optional(.., None) => vec![name.making(Kind::Command(NO_VALUE.into()))],
            Parameter::Flag(kind) => {
                name.making_all(if stream.eat_kind(kind) { "\\BooleanTrue" } else { "\\BooleanFalse" })
            }
        };
        self.parameters.iter().map(argument).collect()
    }

    /// The body at these arguments. It stops once it is longer than `limit`.
    pub fn filled(&self, name: &Token, arguments: &[Vec<Token>], limit: usize) -> Vec<Token> {
        let (mut result, mut body) = (Vec::new(), self.body.iter());
        while let Some(token) = body.next().filter(|_| result.len() <= limit) {
            let marked = if token.is('#') { body.next() } else { None };
            match marked.map(|marked| &marked.kind) {
                Some(Kind::Char(digit @ '1'..='9')) => {
                    result.extend(arguments.get(*digit as usize - '1' as usize).into_iter().flatten().cloned())
                }
                _ => result.push(called(name, marked.unwrap_or(token))),
            }
        }
        result
    }
}

/// Round brackets nest inside an argument that they delimit; square ones, as in LaTeX, do not.
fn between(stream: &mut Stream, open: &Kind, close: &Kind) -> Vec<Token> {
    if *open != Kind::Char('(') {
        return stream.delimited(std::slice::from_ref(close));
    }
    let mut depth = 1;
    let tokens = stream.take_while(|token| {
        depth += i32::from(token.kind == *open) - i32::from(token.kind == *close);
        depth > 0
    });
    stream.eat_kind(close);
    tokens
}

fn called(name: &Token, part: &Token) -> Token {
    Token { is_doubted: name.is_doubted || part.is_doubted, ..name.making(part.kind.clone()) }
}
