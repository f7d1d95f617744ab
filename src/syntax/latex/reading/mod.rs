//! What a formula means, as `.leq` text.

mod factors;
mod functions;
mod names;
mod opaque;

pub use names::{has_label, symbol_name};
pub use opaque::Quantities;

use super::chains::Chain;
use super::layout::{Item, RELATIONS, Shape, latex};
use super::scope::{Scope, Uses};

const LONGEST_TEXT: usize = 20_000;

/// Why a formula is not read.
pub type Unread = String;

/// How tightly a piece of text holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Sum,
    Product,
    Power,
    Atom,
}

#[derive(Clone)]
struct Piece {
    text: String,
    level: Level,
}

impl Piece {
    fn new(level: Level, text: impl Into<String>) -> Piece {
        Piece { text: text.into(), level }
    }

    fn call(function: &str, arguments: &[Piece]) -> Piece {
        let arguments: Vec<&str> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        Piece::new(Level::Atom, format!("{function}({})", arguments.join(", ")))
    }

    /// The text, in brackets if it is looser than `level`.
    fn at(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    fn over(&self, divisor: &Piece) -> Piece {
        Piece::new(Level::Product, format!("{}/{}", self.at(Level::Product), divisor.at(Level::Power)))
    }

    fn to_the(&self, exponent: &Piece) -> Piece {
        Piece::new(Level::Power, format!("{}^{}", self.at(Level::Atom), exponent.at(Level::Atom)))
    }
}

pub struct Reader<'a> {
    scope: &'a Scope,
    quantities: &'a mut Quantities,
    /// The indices of the sums around, as LaTeX and by name.
    indices: Vec<(String, String)>,
    pub uses: Uses,
}

impl<'a> Reader<'a> {
    pub fn new(scope: &'a Scope, quantities: &'a mut Quantities) -> Reader<'a> {
        Reader { scope, quantities, indices: Vec::new(), uses: Uses::default() }
    }

    /// One side of a relation.
    pub fn side(&mut self, items: &[Item]) -> Result<String, Unread> {
        Ok(self.sum(items)?.text)
    }

    /// A whole chain, as one proposition.
    pub fn proposition(&mut self, chain: &Chain) -> Result<String, Unread> {
        if chain.relations.is_empty() {
            return Err("a condition has no relation".to_string());
        }
        if let ([element, set], [relation]) = (chain.sides.as_slice(), chain.relations.as_slice())
            && relation.token() == "\\in"
        {
            return self.membership(element, set);
        }
        let mut text = self.side(&chain.sides[0])?;
        for (item, side) in chain.relations.iter().zip(&chain.sides[1..]) {
            if item.token() == "\\ne" && chain.relations.len() > 1 {
                return Err("`\\ne` stands in a chain".to_string());
            }
            text += &format!(" {} {}", relation(item)?, self.side(side)?);
        }
        Ok(text)
    }

    /// In an interval, or in the reals, the integers or the naturals. Papers differ on whether 0 is a natural.
    fn membership(&mut self, element: &[Item], set: &[Item]) -> Result<String, Unread> {
        let element = self.side(element)?;
        let unread = || format!("`{}` is not a set that leq reads", latex(set));
        match (set, latex(set).as_str()) {
            (_, "\\mathbb{R}") => Ok(format!("{element} in real")),
            (_, "\\mathbb{Z}") => Ok(format!("{element} in int")),
            (_, "\\mathbb{N}") => {
                self.uses
                    .guesses
                    .insert("`\\mathbb{N}` is read as starting at 0; declare the variable instead".to_string());
                Ok(format!("{element} in nat"))
            }
            ([interval @ Item { shape: Shape::Brackets(opening, ends, closing), .. }], _)
                if !interval.has_scripts() =>
            {
                let sign = |bracket: &str| {
                    [("[", "<="), ("]", "<="), ("(", "<"), (")", "<")].into_iter().find(|(known, _)| *known == bracket)
                };
                let (((_, from), (_, to)), ends) =
                    (sign(opening).zip(sign(closing)).ok_or_else(unread)?, self.arguments(ends)?);
                let [low, high] = ends.as_slice() else { return Err(unread()) };
                Ok(format!("{} {from} {element} {to} {}", low.text, high.text))
            }
            _ => Err(unread()),
        }
    }

    fn sum(&mut self, items: &[Item]) -> Result<Piece, Unread> {
        let items: Vec<Item> = items.iter().filter(|item| !item.is_among("& \\quad \\\\")).cloned().collect();
        let (mut rest, mut sum) = (items.as_slice(), None::<Piece>);
        if let Some(sign) = items.iter().find(|item| item.is_among("\\vee \\wedge")) {
            return self.lattice(&items, sign);
        }
        loop {
            let signs = rest.iter().take_while(|item| item.is_among("+ -") && !item.has_scripts()).count();
            let is_negative = rest[..signs].iter().filter(|sign| sign.token() == "-").count() % 2 == 1;
            rest = &rest[signs..];
            let term = self.product(&mut rest)?;
            let sign = if is_negative { "-" } else { "+" };
            let next = match sum {
                None if is_negative => Piece::new(Level::Sum, format!("-{}", term.at(Level::Product))),
                None => term,
                Some(sum) => Piece::new(Level::Sum, format!("{} {sign} {}", sum.text, term.at(Level::Product))),
            };
            if next.text.len() > LONGEST_TEXT {
                return Err(format!("it is longer than {LONGEST_TEXT} characters"));
            }
            if rest.is_empty() {
                return Ok(next);
            }
            sum = Some(next);
        }
    }

    /// `a \vee b` is their maximum.
    fn lattice(&mut self, items: &[Item], sign: &Item) -> Result<Piece, Unread> {
        if items.iter().any(|item| item.is_among("+ - \\vee \\wedge") && item.token() != sign.token()) {
            return Err(format!("`{}` has two readings; put brackets around the sides of `{sign}`", latex(items)));
        }
        let parts = items.split(|item| item.token() == sign.token()).map(|part| self.sum(part));
        Ok(Piece::call(if sign.token() == "\\vee" { "max" } else { "min" }, &parts.collect::<Result<Vec<_>, _>>()?))
    }

    /// Reads factors up to the next `+` or `-`.
    fn product(&mut self, rest: &mut &[Item]) -> Result<Piece, Unread> {
        let whole = *rest;
        let (mut product, mut divides) = (self.factor(rest)?, false);
        while let Some(next) = rest.first().filter(|next| !next.is_among("+ -") || next.has_scripts()) {
            let is_explicit = next.is_among("\\cdot * /") && !next.has_scripts();
            if divides && !is_explicit {
                let shown = latex(&whole[..whole.len() - rest.len() + 1]);
                return Err(format!(
                    "`{shown}` has two readings: `{next}` may multiply or divide; use `\\frac` or brackets"
                ));
            }
            divides = next.token() == "/";
            *rest = &rest[usize::from(is_explicit)..];
            let is_negative = is_explicit && rest.first().is_some_and(|sign| sign.token() == "-");
            *rest = &rest[usize::from(is_negative)..];
            self.check_neighbours(&whole[..whole.len() - rest.len()], rest, divides)?;
            let mut factor = self.factor(rest)?;
            if is_negative {
                factor = Piece::new(Level::Sum, format!("-{}", factor.at(Level::Product)));
            }
            product = match divides {
                true => product.over(&factor),
                false => {
                    Piece::new(Level::Product, format!("{}*{}", product.at(Level::Product), factor.at(Level::Product)))
                }
            };
        }
        Ok(product)
    }

    /// Refuses what reads differently as a product than it may be meant.
    fn check_neighbours(&self, before: &[Item], rest: &[Item], divides: bool) -> Result<(), Unread> {
        if let (Some(last), Some(next)) = (before.last(), rest.first())
            && [last, next].iter().all(|item| item.is_bare_number())
        {
            return Err(format!("`{last}` and `{next}` stand side by side; write `\\cdot` between them, or join them"));
        }
        match rest {
            [head, brackets, ..] if divides && self.may_be_product(head, brackets) => Err(format!(
                "`/{head}{brackets}` has two readings: `{brackets}` may multiply or divide; use `\\frac` or brackets"
            )),
            _ => Ok(()),
        }
    }

    /// The arguments in brackets, between their commas.
    fn arguments(&mut self, content: &[Item]) -> Result<Vec<Piece>, Unread> {
        content.split(|item| item.is_among(", ;")).map(|part| self.sum(part)).collect()
    }

    /// Runs `read`, and forgets what it used if it fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Unread>) -> Result<T, Unread> {
        let before = (self.uses.clone(), self.indices.len());
        let result = read(self);
        if result.is_err() {
            self.uses = before.0;
        }
        self.indices.truncate(before.1);
        result
    }
}

/// leq's spelling of a relation.
pub fn relation(item: &Item) -> Result<&'static str, Unread> {
    let found = RELATIONS.iter().find(|(token, _)| *token == item.token() && !item.has_scripts());
    found
        .map(|(_, spelling)| *spelling)
        .ok_or_else(|| format!("`{item}` is not an equation or an inequality of numbers"))
}
