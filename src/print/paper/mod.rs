//! A file as a paper would set it out: sentences and displays, not yet in any markup.

mod abbreviations;
mod annotations;
mod introduce;
mod proof;
mod prose;
mod reasons;
mod settings;
mod statement;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::math::{Line, Math, check_latex};
use super::source::{definitions_behind, is_from_library, statement_terms};
use super::typeset::{Notations, Signature};
use crate::elaborate::{Declaration, Def, Module, Statement, Symbol};
use crate::syntax::tree::{Definition, Item, ItemKind};
use crate::syntax::{Diagnostic, Span, canonical_name, parse_file, tokens};
use settings::{Section, Setting};
use writer::Writer;

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Emphasis(String),
    Code(String),
    Math(Math),
    /// An entry of this paper: its name, and the word before its number.
    Entry(String, &'static str),
    /// The number of the display with this label.
    Equation(String),
    Display(Display),
    Paragraph,
    /// The place for the verdict on the step here.
    Verdict(Span),
    /// A `% leq:` line. One that takes a step for granted holds only if that step is proved.
    Annotation(String, Option<Span>),
}

#[derive(Clone, Debug)]
pub struct Display {
    pub rows: Vec<Row>,
    pub label: Option<String>,
}

/// One formula or link of a chain.
#[derive(Clone, Debug)]
pub struct Row {
    pub lines: Vec<Line>,
    pub reason: Vec<Piece>,
    pub step: Option<Span>,
}

/// One theorem-like environment.
#[derive(Debug)]
pub struct Entry {
    /// `Lemma`, `Definition` and so on.
    pub heading: &'static str,
    pub name: String,
    /// What stands in brackets after the number.
    pub title: Option<String>,
    pub claim: Option<Arc<Declaration>>,
    pub prose: Vec<Piece>,
    pub statement: Vec<Piece>,
    pub proof: Vec<Piece>,
}

pub struct Options<'a> {
    /// The declarations to set. If there are none, the whole file is.
    pub names: &'a [String],
    /// The width of a line, in ems.
    pub room: f32,
    /// Whether to begin with the definitions that are used and would otherwise be missing.
    pub with_definitions: bool,
    pub with_proofs: bool,
    /// Whether to say enough in `% leq:` lines for the displays to be checked again.
    pub with_annotations: bool,
}

/// What every entry of one paper shares.
struct Paper<'a> {
    module: &'a Module,
    notations: Notations,
    options: &'a Options<'a>,
    /// The names that have an entry, and so a number to cite.
    numbered: BTreeSet<String>,
    lets: BTreeMap<usize, &'a Definition>,
}

/// The entries for a file. `statement_of` has no answer for a `with` that could not be carried out.
pub fn entries(
    module: &Module,
    options: &Options,
    statement_of: &dyn Fn(&Arc<Declaration>) -> Option<Arc<Statement>>,
) -> Vec<Entry> {
    let is_wanted = |name: &str| options.names.is_empty() || options.names.iter().any(|wanted| wanted == name);
    let symbols: Vec<&Symbol> = module.symbols.iter().filter(|symbol| name_of(symbol).is_some_and(is_wanted)).collect();
    let statement = |symbol: &&Symbol| if let Symbol::Claim(claim) = symbol { statement_of(claim) } else { None };
    let statements: Vec<Option<Arc<Statement>>> = symbols.iter().map(statement).collect();
    let numbered = symbols.iter().filter_map(|symbol| name_of(symbol)).map(String::from).collect();
    let (items, _) = parse_file(module.source.text());
    let paper = Paper { module, notations: notations(module), options, numbered, lets: abbreviations::lets_in(&items) };

    let sections = if options.names.is_empty() { Section::all_in(&items, module) } else { Vec::new() };
    let mut entries: Vec<Entry> = (paper.missing_definitions(&symbols, &statements).iter())
        .map(|def| Writer::new(&paper, None, def.definition.name()).definition(def))
        .collect();
    let (mut sections, mut open) = (sections.into_iter().peekable(), Vec::<Setting>::new());
    for (symbol, statement) in symbols.iter().zip(&statements) {
        let start = symbol.place().map_or(0, |(_, span)| span.start);
        while let Some(section) = sections.next_if(|section| section.span.start < start) {
            open.retain(|setting| setting.section.span.end > section.span.start);
            let (entry, setting) = Setting::open(&paper, section, open.last());
            entries.push(entry);
            open.push(setting);
        }
        open.retain(|setting| setting.section.span.end > start);
        entries.extend(match symbol {
            Symbol::Def(def) => Some(Writer::new(&paper, open.last(), def.definition.name()).definition(def)),
            Symbol::Claim(claim) => {
                let setting = open.iter().rfind(|setting| statement.as_ref().is_some_and(|it| setting.holds_in(it)));
                Some(Writer::new(&paper, setting, &claim.name).claim(claim, statement.as_deref()))
            }
            Symbol::Broken => None,
        });
    }
    entries
}

fn name_of(symbol: &Symbol) -> Option<&str> {
    match symbol {
        Symbol::Def(def) => Some(def.definition.name()),
        Symbol::Claim(claim) => Some(&claim.name),
        Symbol::Broken => None,
    }
}

impl Paper<'_> {
    fn missing_definitions(&self, symbols: &[&Symbol], statements: &[Option<Arc<Statement>>]) -> Vec<Arc<Def>> {
        let bodies = symbols.iter().filter_map(|symbol| match symbol {
            Symbol::Def(def) => def.definition.written().cloned(),
            _ => None,
        });
        let terms = statements.iter().flatten().flat_map(|statement| statement_terms(statement)).chain(bodies);
        let mut defs = if self.options.with_definitions { definitions_behind(self.module, terms) } else { Vec::new() };
        defs.retain(|def| !self.numbered.contains(&**def.definition.name()));
        defs.sort_by_key(|def| !is_from_library(def));
        defs
    }
}

fn notations(module: &Module) -> Notations {
    let written =
        tokens(module.source.text(), Span::new(0, module.source.text().len())).filter(|token| token.is_name());
    let mut names: BTreeSet<String> = written.map(|token| canonical_name(token.text)).collect();
    names.extend(module.notation.keys().cloned());
    let from_library = names.iter().filter_map(|name| match module.symbol(name)? {
        Symbol::Def(def) => Some(def),
        _ => None,
    });
    let signature = |def: Arc<Def>| {
        let variables = || def.parameters.iter().filter(|parameter| parameter.variable().is_some());
        let parameters = variables().map(|parameter| parameter.name().to_string()).collect();
        let inherited = variables().filter(|parameter| parameter.section.is_some()).count();
        (def.definition.name().to_string(), Signature { parameters, inherited })
    };
    let signatures = from_library.chain(module.definitions().cloned()).map(signature).collect();
    Notations { templates: module.notation.clone(), signatures }
}

/// Mistakes in a file's own `notation` lines that would stop TeX or leave a placeholder unfilled.
pub fn latex_errors(module: &Module) -> Vec<Diagnostic> {
    let signatures = notations(module).signatures;
    let in_notation = |item: &Item| {
        let ItemKind::Notation { name, latex } = &item.kind else { return None };
        if let Err(cause) = check_latex(latex) {
            return Some(Diagnostic::new(item.span, format!("this notation {cause}")));
        }
        let signature = signatures.get(&name.text);
        let is_parameter = |placeholder: &String| match signature {
            _ if placeholder == "0" => true,
            Some(signature) => signature.position(placeholder).is_some_and(|at| at < signature.parameters.len()),
            None => placeholder.parse::<u8>().is_ok(),
        };
        let stray = Notations::placeholders(latex).into_iter().find(|placeholder| !is_parameter(placeholder))?;
        let error = Diagnostic::new(item.span, format!("`#{stray}` is not a parameter of `{}`", name.text));
        Some(match signature.filter(|signature| !signature.parameters.is_empty()) {
            Some(signature) => error.with_help(format!("its parameters are #{}", signature.parameters.join(", #"))),
            None => error.with_help(r"for the sign itself, write `\#`"),
        })
    };
    let (items, _) = parse_file(module.source.text());
    items.iter().filter_map(in_notation).map(|error| error.within(&module.source)).collect()
}
