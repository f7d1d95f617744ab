//! The hash of a term. Terms are ordered by it, so it is spelt out in 64-bit words and is the same on every machine.

use super::term::Hidden;
use super::{Node, Sort};
use crate::number::Rational;

struct Digest(u64);

impl Digest {
    fn word(self, word: u64) -> Digest {
        Digest(self.0.wrapping_add(word).wrapping_mul(0xf135_7aea_2e62_a9c5))
    }

    fn words(self, words: impl ExactSizeIterator<Item = u64>) -> Digest {
        let start = self.word(words.len() as u64);
        words.fold(start, Digest::word)
    }

    fn number(self, value: &Rational) -> Digest {
        match value.small() {
            Some((numerator, denominator)) => self.word(numerator as u64).word(denominator as u64),
            None => {
                <[_; 2]>::from(value.parts()).iter().fold(self, |digest, part| digest.words(part.iter_u64_digits()))
            }
        }
    }
}

fn shape(sort: &Sort) -> u64 {
    match sort {
        Sort::Real => 0,
        Sort::Prop => 1,
        Sort::Var(_) => 2,
        Sort::Fun(..) => 3,
        Sort::Dist(_) => 4,
    }
}

pub(super) fn digest(node: &Node, sort: &Sort) -> u64 {
    let kind = |code| Digest(0).word(code);
    let digest = match node {
        Node::Num(value) => kind(0).number(value),
        Node::Var(var) => kind(1).word(var.id.into()),
        Node::Const(definition, sorts) => {
            kind(2).words(definition.name().bytes().map(u64::from)).words(sorts.iter().map(shape))
        }
        Node::Op(op, arguments) => kind(3).word(op.code()).words(arguments.iter().map(|argument| argument.digest())),
        Node::App(function, argument) => kind(4).word(function.digest()).word(argument.digest()),
        Node::Lambda(Hidden(body)) => kind(5).word(body.digest()),
        Node::Bound(Hidden(index)) => kind(6).word((*index).into()),
    };
    digest.word(shape(sort)).0.rotate_left(26)
}

impl super::Term {
    /// A number below 64 that is spread evenly over terms.
    pub fn bucket(&self) -> u32 {
        (Digest(0).word(self.digest()).0.rotate_left(26) >> 58) as u32
    }
}
