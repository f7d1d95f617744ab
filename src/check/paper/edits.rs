//! The small edits that would undo a slip of the pen, each as a tree and as the author's LaTeX.

use crate::kernel::Op;
use crate::latex::{Expr, Head, Paper, Place};
use crate::number::Rational;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    Sign,
    Constant,
    Exponent,
    Index,
    Symbol,
    /// A term or a factor too many.
    Extra,
    /// A term or a factor too few.
    Lost,
    Relation,
}

pub struct Candidate {
    pub slip: Slip,
    /// Which part of which part it replaces, from the top.
    pub path: Vec<usize>,
    pub replacement: Expr,
    pub place: Place,
    /// What to write at that place.
    pub text: String,
}

impl Candidate {
    pub fn applied(&self, claim: &Expr) -> Expr {
        let mut edited = claim.clone();
        *self.path.iter().fold(&mut edited, |node, at| &mut node.parts[*at]) = self.replacement.clone();
        edited
    }
}

/// Of the symbols, terms and factors that an edit may bring in.
const MOST_BORROWED: usize = 12;

struct Editor<'a> {
    paper: &'a Paper,
    symbols: Vec<&'a Expr>,
    terms: Vec<&'a Expr>,
    factors: Vec<&'a Expr>,
    path: Vec<usize>,
    found: Vec<Candidate>,
}

/// The edits of a comparison, the smallest kinds first. `context` has more terms that the author may have meant.
pub fn candidates(paper: &Paper, claim: &Expr, context: &[&Expr]) -> Vec<Candidate> {
    let nodes: Vec<&Expr> = [claim].iter().chain(context).flat_map(|expr| expr.nodes()).collect();
    let parts_of = |op: Op| nodes.iter().filter(move |node| node.is(op)).flat_map(|node| &node.parts);
    let unsigned = |term: &'_ Expr| term.is(Op::Neg);
    let terms = parts_of(Op::Add).map(|term| if unsigned(term) { &term.parts[0] } else { term });
    let symbols = || nodes.iter().copied().filter(|node| node.key().is_some());
    let factors = parts_of(Op::Mul)
        .chain(parts_of(Op::Div))
        .filter(|factor| !matches!(factor.head, Head::Number(_)) && !factor.is(Op::Mul));
    let mut editor = Editor {
        paper,
        symbols: distinct(symbols()),
        terms: distinct(terms),
        factors: distinct(factors),
        path: Vec::new(),
        found: Vec::new(),
    };
    // The right side is the newer, so a slip is likelier there.
    for side in [1, 0] {
        editor.path = vec![side];
        editor.visit(&claim.parts[side], Setting::Term);
    }
    let relations: &[(Op, &str)] = match claim.head {
        Head::Op(Op::Le | Op::Lt) => &[(Op::Ge, "\\ge")],
        Head::Op(Op::Ge | Op::Gt) => &[(Op::Le, "\\le")],
        _ => &[(Op::Le, "\\le"), (Op::Ge, "\\ge")],
    };
    editor.path.clear();
    for (op, text) in relations {
        editor.offer(Slip::Relation, Expr { head: Head::Op(*op), ..claim.clone() }, claim.place, text.to_string());
    }
    editor.found.sort_by_key(|candidate| candidate.slip);
    editor.found
}

fn distinct<'a>(exprs: impl Iterator<Item = &'a Expr>) -> Vec<&'a Expr> {
    let mut found = Vec::new();
    for expr in exprs {
        if found.len() < MOST_BORROWED && !found.contains(&expr) {
            found.push(expr);
        }
    }
    found
}

fn written(value: &Rational) -> String {
    if value.is_integer() {
        value.to_string()
    } else {
        format!("\\frac{{{}}}{{{}}}", value.numerator(), value.denominator())
    }
}

/// What a part is to the one around it.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    /// A whole side, argument or body.
    Term,
    Summand,
    /// After a minus sign.
    Negated,
    Factor,
    Base,
    Exponent,
    Index,
}

impl Editor<'_> {
    fn offer(&mut self, slip: Slip, replacement: Expr, place: Place, text: String) {
        self.found.push(Candidate { slip, path: self.path.clone(), replacement, place, text });
    }

    fn quote(&self, expr: &Expr) -> String {
        self.paper.quote(expr.place)
    }

    /// As `quote`, fit to be a factor.
    fn tight(&self, expr: &Expr) -> String {
        if expr.is(Op::Add) || expr.is(Op::Neg) { format!("({})", self.quote(expr)) } else { self.quote(expr) }
    }

    fn visit(&mut self, expr: &Expr, setting: Setting) {
        self.edit(expr, setting);
        for (at, part) in expr.parts.iter().enumerate() {
            let setting = match &expr.head {
                Head::Symbol(symbol) if at < symbol.indices => Setting::Index,
                Head::Op(Op::Range | Op::RangeFrom) => Setting::Index,
                Head::Op(Op::Add) => Setting::Summand,
                Head::Op(Op::Neg) => Setting::Negated,
                Head::Op(Op::Mul) => Setting::Factor,
                Head::Op(Op::Pow) | Head::Opaque(crate::latex::Role::Power, _) => {
                    [Setting::Base, Setting::Exponent][at]
                }
                Head::Mean(_) if at > 0 => continue,
                _ => Setting::Term,
            };
            self.path.push(at);
            self.visit(part, setting);
            self.path.pop();
        }
    }

    fn edit(&mut self, expr: &Expr, setting: Setting) {
        if !expr.is_term() {
            return;
        }
        let (place, text, tight) = (expr.place, self.quote(expr), self.tight(expr));
        let op =
            |op: Op, parts: &[&Expr]| Expr::op(op, parts.iter().map(|part| (*part).clone()).collect::<Vec<_>>(), place);
        let number = |value: Rational| Expr::number(value, place);
        if let Head::Number(value) = &expr.head {
            let slip = match setting {
                Setting::Exponent => Slip::Exponent,
                Setting::Index => Slip::Index,
                _ => Slip::Constant,
            };
            let (one, two) = (Rational::from(1), Rational::from(2));
            let near = [value + &one, value - &one, value * &two, value / &two, value * value];
            let mut others: Vec<Rational> = near.into_iter().chain([1, 2, 3, 4, 8].map(Rational::from)).collect();
            others.sort();
            others.dedup();
            for other in others
                .into_iter()
                .filter(|other| other != value && (other.is_positive() || other.is_zero() && slip == Slip::Index))
            {
                self.offer(slip, number(other.clone()), place, written(&other));
            }
        } else if matches!(setting, Setting::Index | Setting::Exponent) {
            let slip = if setting == Setting::Index { Slip::Index } else { Slip::Exponent };
            self.offer(slip, op(Op::Add, &[expr, &number(1.into())]), place, format!("{text}+1"));
            self.offer(slip, op(Op::Add, &[expr, &op(Op::Neg, &[&number(1.into())])]), place, format!("{text}-1"));
        }
        if expr.key().is_some() {
            let is_index = |other: &Expr| other.as_symbol().is_some_and(|it| crate::latex::is_index_letter(&it.key));
            for other in
                self.symbols.clone().into_iter().filter(|other| *other != expr && is_index(other) == is_index(expr))
            {
                self.offer(
                    if setting == Setting::Index { Slip::Index } else { Slip::Symbol },
                    other.clone(),
                    place,
                    self.quote(other),
                );
            }
        }
        if setting == Setting::Index {
            return;
        }
        match (&expr.head, &expr.parts[..]) {
            (Head::Op(Op::Neg), [inner]) => {
                let sign = if setting == Setting::Summand && self.path.last() != Some(&0) { "+ " } else { "" };
                self.offer(Slip::Sign, inner.clone(), place, format!("{sign}{}", self.tight(inner)))
            }
            (Head::Op(Op::Sqrt), [inner]) => self.offer(Slip::Exponent, inner.clone(), place, self.tight(inner)),
            (Head::Op(Op::Pow), [base, _]) => self.offer(Slip::Exponent, base.clone(), place, self.tight(base)),
            (Head::Op(Op::Div), [above, below]) if below.nodes().len() < 4 => {
                self.offer(Slip::Extra, above.clone(), place, self.tight(above))
            }
            _ => {}
        }
        if matches!(setting, Setting::Term | Setting::Summand | Setting::Exponent)
            && !expr.is(Op::Neg)
            && !expr.is(Op::Add)
        {
            let signed = self.paper.with_plus_before(place);
            self.offer(Slip::Sign, op(Op::Neg, &[expr]), signed, format!("- {text}"));
        }
        match setting {
            Setting::Summand => {
                self.offer(Slip::Extra, number(0.into()), self.paper.with_plus_before(place), String::new())
            }
            Setting::Factor => self.offer(Slip::Extra, number(1.into()), place, String::new()),
            _ => {}
        }
        let is_number = matches!(expr.head, Head::Number(_));
        if setting != Setting::Base
            && !is_number
            && !expr.is_object
            && !matches!(expr.head, Head::Op(Op::Mul | Op::Neg | Op::Pow | Op::Sqrt))
        {
            let base = if expr.key().is_some() || expr.is(Op::Add) || expr.parts.len() == 1 {
                tight.clone()
            } else {
                format!("({text})")
            };
            self.offer(Slip::Exponent, op(Op::Pow, &[expr, &number(2.into())]), place, format!("{base}^2"));
            self.offer(Slip::Exponent, op(Op::Sqrt, &[expr]), place, format!("\\sqrt{{{text}}}"));
        }
        if setting != Setting::Factor && !expr.is(Op::Neg) && setting != Setting::Base {
            for factor in [Rational::from(2), Rational::new(1, 2), 4.into(), Rational::new(1, 4), 3.into()]
                .into_iter()
                .filter(|_| !is_number)
            {
                let joint = if text.starts_with(|first: char| first.is_ascii_digit()) { " \\cdot " } else { " " };
                self.offer(
                    Slip::Constant,
                    op(Op::Mul, &[&number(factor.clone()), expr]),
                    place,
                    format!("{}{joint}{tight}", written(&factor)),
                );
            }
            for factor in self.factors.clone() {
                self.offer(Slip::Lost, op(Op::Mul, &[factor, expr]), place, format!("{tight} {}", self.tight(factor)));
                self.offer(
                    Slip::Lost,
                    op(Op::Div, &[expr, factor]),
                    place,
                    format!("\\frac{{{text}}}{{{}}}", self.quote(factor)),
                );
            }
        }
        if setting == Setting::Term || expr.is(Op::Add) {
            let one = number(1.into());
            for term in self.terms.clone().into_iter().filter(|term| **term != one).chain([&one]) {
                let other = if *term == one { "1".to_string() } else { self.tight(term) };
                self.offer(Slip::Lost, op(Op::Add, &[expr, term]), place, format!("{text} + {other}"));
                self.offer(Slip::Lost, op(Op::Add, &[expr, &op(Op::Neg, &[term])]), place, format!("{text} - {other}"));
            }
        }
    }
}
