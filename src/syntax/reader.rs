//! Runs the grammar on part of a text, and walks what it matched.

use pest::Parser;
use pest::iterators::Pair;

use super::spelling::{canonical_name, canonical_text};
use super::{Diagnostic, Name, Span, limits, repair};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/leq.pest"]
struct Grammar;

/// A match of one rule, which knows its place in the whole text.
#[derive(Clone)]
pub struct Node<'a> {
    pub pair: Pair<'a, Rule>,
    pub offset: usize,
}

/// The parts of a match, in order.
pub struct Parts<'a> {
    nodes: std::iter::Peekable<std::vec::IntoIter<Node<'a>>>,
}

pub fn read(rule: Rule, text: &str, span: Span) -> Result<Parts<'_>, Diagnostic> {
    limits::check_nesting(text, span)?;
    match Grammar::parse(rule, &text[span.range()]) {
        Ok(pairs) => Ok(Parts::new(pairs, span.start)),
        Err(error) => Err(repair::explain(&error, text, span)),
    }
}

impl<'a> Node<'a> {
    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    /// Exact for a word or symbol. A longer match may include the spaces after it.
    pub fn span(&self) -> Span {
        let span = self.pair.as_span();
        Span::new(self.offset + span.start(), self.offset + span.end())
    }

    pub fn text(&self) -> &'a str {
        self.pair.as_str()
    }

    pub fn name(&self) -> Name {
        Name { text: canonical_name(self.text()), span: self.span() }
    }

    /// A string without its quotation marks.
    pub fn unquoted(&self) -> &'a str {
        let mut letters = self.text().chars();
        letters.next();
        letters.next_back();
        letters.as_str()
    }

    pub fn string(&self) -> String {
        canonical_text(self.unquoted())
    }

    pub fn parts(self) -> Parts<'a> {
        Parts::new(self.pair.into_inner(), self.offset)
    }
}

impl<'a> Parts<'a> {
    fn new(pairs: impl Iterator<Item = Pair<'a, Rule>>, offset: usize) -> Parts<'a> {
        let nodes: Vec<Node> = pairs.map(|pair| Node { pair, offset }).collect();
        Parts { nodes: nodes.into_iter().peekable() }
    }

    /// The next part of this rule, which the grammar guarantees. Those before it are punctuation.
    pub fn expect(&mut self, rule: Rule) -> Node<'a> {
        self.find(|node| node.rule() == rule).expect("the grammar guarantees this part")
    }

    /// The very next part, whatever its rule.
    pub fn first(&mut self) -> Node<'a> {
        self.next().expect("the grammar guarantees another part")
    }

    pub fn optional(&mut self, rule: Rule) -> Option<Node<'a>> {
        self.nodes.next_if(|node| node.rule() == rule)
    }

    /// Reads the run of this rule that comes next, passing over commas.
    pub fn list<T>(
        &mut self,
        rule: Rule,
        mut read: impl FnMut(Node<'a>) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut items = Vec::new();
        while let Some(node) = self.optional(rule) {
            items.push(read(node)?);
            self.optional(Rule::comma);
        }
        Ok(items)
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        self.nodes.next()
    }
}
