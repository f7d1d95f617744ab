//! What a paper holds, in order, and the label by which each entry is cited.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Options;
use super::notations::{is_written_out, names_in};
use super::reasons::hints_in;
use crate::elaborate::{Declaration, Def, Form, Module, Statement, Symbol, Target};
use crate::kernel::{Name, Origin, Sort, Term};
use crate::print::source::{definitions_behind, is_from_library, statement_terms};
use crate::syntax::tree::Kind;

#[derive(Clone)]
pub(super) enum Item {
    Def(Arc<Def>),
    /// A `with` that could not be carried out has no statement.
    Claim(Arc<Declaration>, Option<Arc<Statement>>),
}

/// What one file brings to the paper.
pub(super) struct Contents {
    /// What it needs from files that are not in the paper.
    pub recalled: Vec<Item>,
    pub own: Vec<Item>,
}

/// The label of each entry, by its file and name. It is the name, unless another file has that too.
#[derive(Default)]
pub struct Labels {
    by_name: BTreeMap<(Origin, Name), String>,
    taken: BTreeSet<String>,
}

impl Labels {
    pub fn of(&self, origin: &Origin, name: &Name) -> Option<&str> {
        self.by_name.get(&(origin.clone(), name.clone())).map(String::as_str)
    }

    /// A label like this one that nothing else has.
    pub(super) fn fresh(&mut self, wish: &str) -> String {
        let mut numbered = (1..).map(|count| if count == 1 { wish.to_string() } else { format!("{wish}:{count}") });
        numbered.find(|label| self.taken.insert(label.clone())).expect("the numbers have no end")
    }

    /// Gives whether the item is new.
    fn add(&mut self, item: &Item) -> bool {
        let (origin, name) = item.key();
        let is_new = self.of(origin, name).is_none();
        if is_new {
            let label = self.fresh(name);
            self.by_name.insert((origin.clone(), name.clone()), label);
        }
        is_new
    }
}

impl Item {
    pub fn key(&self) -> (&Origin, &Name) {
        match self {
            Item::Def(def) => (def.definition.origin(), def.definition.name()),
            Item::Claim(claim, _) => (&claim.origin, &claim.name),
        }
    }

    pub fn start(&self) -> usize {
        match self {
            Item::Def(def) => def.span.start,
            Item::Claim(claim, _) => claim.span.start,
        }
    }
}

fn is_wanted(names: &[String], name: &str) -> bool {
    names.is_empty() || names.iter().any(|wanted| wanted == name)
}

/// The results that the proofs of these claims cite, apart from the library's lemmas and foundations.
pub fn cited(modules: &[Arc<Module>], names: &[String]) -> Vec<Arc<Declaration>> {
    let mut found: Vec<Arc<Declaration>> = Vec::new();
    for claim in modules.iter().flat_map(|module| module.declarations()).filter(|claim| is_wanted(names, &claim.name)) {
        if let Form::Specialised(with) = &claim.form {
            found.push(with.parent.clone());
        }
        found.extend(hints_in(&claim.reason).into_iter().filter_map(|hint| match &hint.target {
            Target::Lemma(lemma, _) => Some(lemma.clone()),
            _ => None,
        }));
    }
    let is_named_theorem = |claim: &Declaration| {
        claim.kind == Kind::Axiom && !claim.origin.library_file().is_some_and(|file| file.ends_with("foundations"))
    };
    found.retain(|claim| claim.origin.library_file().is_none() || is_named_theorem(claim));
    found
}

/// The definitions that the text of a claim and its proof names, as terms.
fn named_in(module: &Module, item: &Item) -> Vec<Term> {
    let Item::Claim(claim, _) = item else { return Vec::new() };
    let as_term = |name: String| {
        let Symbol::Def(def) = module.symbol(&name)? else { return None };
        Term::constant(&def.definition, def.definition.sort_vars().iter().cloned().map(Sort::Var).collect()).ok()
    };
    names_in(claim.source.text(), claim.span).into_iter().filter_map(as_term).collect()
}

pub(super) fn contents(modules: &[Arc<Module>], options: &Options) -> (Vec<Contents>, Labels) {
    let stated = |claim: &Arc<Declaration>| Item::Claim(claim.clone(), (options.statement_of)(claim));
    let item = |module: &Module, symbol: &Symbol| match symbol {
        Symbol::Def(def) if is_written_out(module, def.definition.name()) && options.names.is_empty() => None,
        Symbol::Def(def) if is_wanted(options.names, def.definition.name()) => Some(Item::Def(def.clone())),
        Symbol::Claim(claim) if is_wanted(options.names, &claim.name) => Some(stated(claim)),
        _ => None,
    };
    let own = |module: &Arc<Module>| Contents {
        recalled: Vec::new(),
        own: module.symbols.iter().filter_map(|symbol| item(module, symbol)).collect(),
    };
    let (mut all, mut labels): (Vec<Contents>, Labels) = (modules.iter().map(own).collect(), Labels::default());
    all.iter().flat_map(|contents| &contents.own).for_each(|item| _ = labels.add(item));
    let Some(recalled) = options.recalled else { return (all, labels) };
    for (module, contents) in modules.iter().zip(&mut all) {
        let is_visible = |claim: &&Arc<Declaration>| matches!(module.symbol(&claim.name), Some(Symbol::Claim(seen)) if seen.origin == claim.origin);
        let claims: Vec<Item> =
            recalled.iter().filter(is_visible).map(stated).filter(|item| labels.add(item)).collect();
        let terms = claims.iter().chain(&contents.own).flat_map(|item| match item {
            Item::Def(def) => Vec::from_iter(def.definition.written().cloned()),
            Item::Claim(_, statement) => statement.iter().flat_map(|statement| statement_terms(statement)).collect(),
        });
        let in_proofs = contents.own.iter().filter(|_| options.with_proofs).flat_map(|item| named_in(module, item));
        let mut defs = definitions_behind(module, terms.chain(in_proofs));
        defs.retain(|def| !is_written_out(module, def.definition.name()));
        defs.sort_by_key(|def| !is_from_library(def));
        contents.recalled = defs.into_iter().map(Item::Def).filter(|item| labels.add(item)).chain(claims).collect();
    }
    (all, labels)
}
