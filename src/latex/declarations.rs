//! What the `% leq:` lines have named at one place of a document. They override what is inferred.

use super::layout::{Item, latex, symbol_name};
use crate::elaborate::{Ambient, Variable};
use crate::kernel::{Term, Var};

#[derive(Clone)]
pub struct Declarations {
    pub ambient: Ambient,
    pub variables: Vec<Variable>,
    /// LaTeX, and the term that it stands for.
    pub aliases: Vec<(Vec<Item>, Term)>,
    /// A symbol, and the name of the function that it stands for.
    pub renamed: Vec<(String, String)>,
    /// The paper's own symbols that a `% leq:` line mentions and does not declare, as the paper writes them.
    pub borrowed: Vec<(Var, Vec<Item>)>,
}

impl Declarations {
    pub fn new(ambient: Ambient) -> Declarations {
        Declarations { ambient, variables: Vec::new(), aliases: Vec::new(), renamed: Vec::new(), borrowed: Vec::new() }
    }

    /// The name that a `% leq:` line would know a symbol by.
    pub fn name(&self, symbol: &Item) -> Option<String> {
        let renamed = self.renamed.iter().rfind(|(spelling, _)| *spelling == symbol.to_string());
        renamed.map(|(_, name)| name.clone()).or_else(|| symbol_name(symbol))
    }

    /// How many numbers a declared name takes to give a number.
    pub fn arity(&self, name: &str) -> Option<usize> {
        self.ambient.arity(name).filter(|_| self.borrowed.iter().all(|(var, _)| &*var.name != name))
    }

    /// The longest alias that the items start with: its length, its term, and whether an exponent is left over.
    pub fn alias(&self, items: &[Item]) -> Option<(usize, Term, bool)> {
        let matched = |(alias, term): &(Vec<Item>, Term)| {
            let (last, before) = items.get(..alias.len())?.split_last()?;
            let (wanted, start) = alias.split_last()?;
            let has_exponent =
                wanted.superscript.is_none() && last.superscript.is_some() && !super::layout::has_label(last);
            let written = if has_exponent { last.without_superscript() } else { last.clone() };
            (written.to_string() == wanted.to_string() && latex(before) == latex(start))
                .then(|| (alias.len(), term.clone(), has_exponent))
        };
        self.aliases.iter().filter_map(matched).max_by_key(|(length, _, has_exponent)| (*length, !has_exponent))
    }
}
