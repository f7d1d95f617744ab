//! Tokens that wait to be read, and TeX's ways of taking arguments from them.

use super::tokens::{Kind, Token, spelt};

/// Expanding a macro puts more in front. No argument reaches past the end of a file.
#[derive(Default)]
pub struct Stream(Vec<Token>);

impl Stream {
    pub fn new(mut tokens: Vec<Token>) -> Stream {
        tokens.reverse();
        Stream(tokens)
    }

    pub fn take(&mut self) -> Option<Token> {
        self.0.pop()
    }

    pub fn take_if(&mut self, test: impl FnOnce(&Token) -> bool) -> Option<Token> {
        self.0.pop_if(|token| token.kind != Kind::EndOfFile && test(token))
    }

    pub fn take_while(&mut self, mut test: impl FnMut(&Token) -> bool) -> Vec<Token> {
        std::iter::from_fn(|| self.take_if(&mut test)).collect()
    }

    pub fn peek(&self) -> Option<&Token> {
        self.0.last()
    }

    pub fn ahead(&self) -> impl Iterator<Item = &Token> {
        self.0.iter().rev()
    }

    /// The next token that is not a space.
    pub fn upcoming(&self) -> Option<&Token> {
        self.ahead().find(|token| token.kind != Kind::Space)
    }

    pub fn put_back(&mut self, tokens: Vec<Token>) {
        self.0.extend(tokens.into_iter().rev());
    }

    pub fn skip_spaces(&mut self) {
        while self.take_if(|token| token.kind == Kind::Space).is_some() {}
    }

    /// Takes a token of this kind if it is next, spaces apart.
    pub fn eat_kind(&mut self, kind: &Kind) -> bool {
        let is_next = self.upcoming().is_some_and(|token| token.kind == *kind);
        if is_next {
            self.skip_spaces();
            self.take();
        }
        is_next
    }

    pub fn eat(&mut self, letter: char) -> bool {
        self.eat_kind(&Kind::Char(letter))
    }

    /// A group without its braces, or one token.
    pub fn argument(&mut self) -> Vec<Token> {
        if self.eat('{') {
            return self.until('}');
        }
        self.skip_spaces();
        self.take_if(|token| !token.is('}')).into_iter().collect()
    }

    pub fn word(&mut self) -> String {
        spelt(&self.argument()).trim().to_string()
    }

    /// An argument in square brackets, if one is next.
    pub fn option(&mut self) -> Option<Vec<Token>> {
        self.eat('[').then(|| self.until(']'))
    }

    /// Takes the tokens up to `end` outside braces, and drops that.
    pub fn until(&mut self, end: char) -> Vec<Token> {
        self.delimited(&[Kind::Char(end)])
    }

    /// Takes the tokens up to this delimiter outside braces, and drops that. A brace that closes nothing stops it too.
    pub fn delimited(&mut self, end: &[Kind]) -> Vec<Token> {
        let (mut tokens, mut depth) = (Vec::new(), 0usize);
        loop {
            if depth == 0 && self.ahead().take(end.len()).map(|token| &token.kind).eq(end) {
                self.0.truncate(self.0.len() - end.len());
                return tokens;
            }
            let Some(token) = self.take_if(|token| depth > 0 || !token.is('}')) else { return tokens };
            depth = depth + usize::from(token.is('{')) - usize::from(token.is('}'));
            tokens.push(token);
        }
    }
}
