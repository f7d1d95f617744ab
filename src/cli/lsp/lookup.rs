//! Hover, go to definition, completion and the outline.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Document;
use super::diagnostics::{described, own};
use super::position::{offset, range};
use crate::elaborate::{Loader, Module, Symbol};
use crate::syntax::{Source, Span, canonical_name, outline, tokens};

/// A question about one place in a file.
pub struct Query<'a> {
    document: &'a Document,
    /// LaTeX has none.
    module: Option<Arc<Module>>,
    offset: usize,
}

impl<'a> Query<'a> {
    pub fn new(document: &'a Document, loader: Loader, position: &Value) -> Query<'a> {
        let module =
            if document.is_latex() { None } else { loader.load(std::slice::from_ref(&document.path)).roots.pop() };
        Query { document, module, offset: offset(&document.source, position) }
    }

    fn source(&self) -> &Source {
        &self.document.source
    }

    fn line(&self) -> Span {
        self.source().line_span(self.source().line(self.offset))
    }

    /// The name or string under the cursor, or just before it.
    fn word(&self) -> Option<(String, Span)> {
        let words = tokens(self.source().text(), self.line()).filter(|token| token.is_name() || token.is_string());
        let word = words.filter(|token| (token.span.start..=token.span.end).contains(&self.offset)).last()?;
        Some((if word.is_string() { word.text.to_string() } else { canonical_name(word.text) }, word.span))
    }

    fn symbol(&self) -> Option<(Symbol, Span)> {
        let (name, span) = self.word()?;
        let symbol = self.module.as_ref()?.symbol(&name)?;
        // A variable or a fact may have the name of something in the library or further down.
        let is_shadowed = self.local(&name).is_some_and(|first| self.is_binding(first))
            && symbol.place().is_some_and(|(_, place)| place != span);
        (!is_shadowed).then_some((symbol, span))
    }

    /// The first mention of a name in this declaration, or else in the latest section before it that has one.
    fn local(&self, name: &str) -> Option<Span> {
        let text = self.source().text();
        let before: Vec<_> = outline(text).into_iter().take_while(|piece| piece.span.start <= self.offset).collect();
        let (here, earlier) = before.split_last()?;
        let first = |span| {
            tokens(text, span).find(|token| token.is_name() && canonical_name(token.text) == name).map(|it| it.span)
        };
        let mut sections = earlier.iter().rev().filter(|piece| piece.keyword == "section");
        let own = first(here.span);
        own.filter(|span| self.is_binding(*span)).or_else(|| sections.find_map(|piece| first(piece.span))).or(own)
    }

    /// Whether a name is followed by what follows one that is being introduced: `x, y : real`, `i in`, `z ~`.
    fn is_binding(&self, name: Span) -> bool {
        let text = self.source().text();
        let mut rest =
            tokens(text, Span::new(name.end, text.len())).skip_while(|token| token.text == "," || token.is_name());
        let before = text[..name.start].trim_end();
        rest.next().is_some_and(|token| [":", "in", "~"].contains(&token.text)) || before.ends_with("let")
    }

    pub fn hover(&self) -> Option<Value> {
        let report = self.document.report.lock().expect("no holder panics");
        let outcomes = || report.iter().flat_map(|report| own(self.document, report));
        let (words, span) = match self.symbol() {
            Some((symbol, span)) => {
                let outcome = outcomes().find(|outcome| outcome.name() == canonical_name(self.source().slice(span)));
                let verdict = outcome.map(|outcome| format!("\n\n{}", described(&outcome.finding)));
                (declared_text(&symbol)? + &verdict.unwrap_or_default(), span)
            }
            None => {
                let line = self.line();
                let claims = outcomes().map(|outcome| (&outcome.finding, outcome.declaration.claim_span));
                let steps = outcomes().flat_map(|outcome| &outcome.steps).map(|step| (&step.finding, step.span));
                let here = steps.chain(claims).filter(|(_, span)| span.start <= line.end && line.start <= span.end);
                let distance =
                    |span: &Span| span.start.saturating_sub(self.offset) + self.offset.saturating_sub(span.end);
                let (finding, span) = here.min_by_key(|(_, span)| distance(span))?;
                (described(finding), span)
            }
        };
        Some(json!({"contents": {"kind": "plaintext", "value": words}, "range": range(self.source(), span)}))
    }

    pub fn definition(&self) -> Option<Value> {
        let (module, (name, _)) = (self.module.as_ref()?, self.word()?);
        if let Some(file) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) {
            let imported =
                module.imports.iter().find(|import| import.source.name().ends_with(file.trim_start_matches("./")))?;
            return self.location(&imported.source, Span::default());
        }
        match self.symbol() {
            Some((symbol, _)) => symbol.place().and_then(|(source, span)| self.location(source, span)),
            None => self.location(self.source(), self.local(&name)?),
        }
    }

    /// The embedded library is in no file, so it has no location.
    fn location(&self, source: &Source, span: Span) -> Option<Value> {
        let uri = match source.name() == self.source().name() {
            true => self.document.uri.clone(),
            false => url::Url::parse(url::Url::from_file_path(source.name()).ok()?.as_str()).ok()?.to_string(),
        };
        Some(json!({"uri": uri, "range": range(source, span)}))
    }

    /// The lemmas and definitions that may be used here and that contain the word being typed.
    pub fn completion(&self) -> Option<Value> {
        const FUNCTION: u8 = 3;
        const REFERENCE: u8 = 18;
        let module = self.module.as_ref()?;
        let typed = self
            .word()
            .map_or(String::new(), |(_, span)| canonical_name(&self.source().text()[span.start..self.offset]));
        let pieces = outline(self.source().text());
        let here = pieces.iter().rfind(|piece| piece.span.start <= self.offset).map_or(0, |piece| piece.span.start);
        let item = |name: &str| {
            let symbol = module.symbol(name)?;
            let (source, place) = symbol.place()?;
            let kind = if matches!(symbol, Symbol::Def(_)) { FUNCTION } else { REFERENCE };
            let is_earlier = !Arc::ptr_eq(source, &module.source) || place.start < here;
            is_earlier.then(|| json!({"label": name, "kind": kind, "detail": source.name(), "documentation": declared_text(&symbol)}))
        };
        let names: indexmap::IndexSet<&str> =
            module.citable_names().into_iter().filter(|name| name.contains(&typed)).collect();
        Some(
            json!({"isIncomplete": !typed.is_empty(), "items": names.into_iter().filter_map(item).collect::<Vec<_>>()}),
        )
    }

    pub fn symbols(&self) -> Option<Value> {
        const FUNCTION: u8 = 12;
        const CONSTANT: u8 = 14;
        self.module.as_ref()?;
        let pieces = outline(self.source().text())
            .into_iter()
            .filter(|piece| !["import", "notation", "section"].contains(&piece.keyword));
        let symbols = pieces.filter_map(|piece| {
            let (name, kind) = (piece.name?, if piece.keyword == "def" { FUNCTION } else { CONSTANT });
            let (whole, own) = (range(self.source(), piece.span), range(self.source(), name.span));
            Some(json!({"name": name.text, "detail": piece.keyword, "kind": kind, "range": whole, "selectionRange": own}))
        });
        Some(symbols.collect())
    }
}

/// A declaration as its author wrote it, without its proof.
fn declared_text(symbol: &Symbol) -> Option<String> {
    let (source, span) = match symbol {
        Symbol::Def(def) => (&def.source, def.span),
        Symbol::Claim(claim) => (&claim.source, claim.span),
        Symbol::Broken => return None,
    };
    let end =
        tokens(source.text(), span).find(|token| token.text == "proof").map_or(span.end, |proof| proof.span.start);
    Some(source.slice(Span::new(span.start, end)).trim_end().to_string())
}
