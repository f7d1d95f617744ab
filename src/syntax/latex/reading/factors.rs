//! One factor of a product: a number, a symbol, a call, a fraction, or something in brackets.

use super::names::{has_label, is_symbol, symbol_name};
use super::opaque::Sign;
use super::{Level, Piece, Reader, Unread};
use crate::syntax::canonical_name;
use crate::syntax::latex::chains::chains;
use crate::syntax::latex::layout::{Item, Shape, latex};
use crate::syntax::latex::scope::{Role, Statement, is_name_part};

impl Reader<'_> {
    pub(super) fn factor(&mut self, rest: &mut &[Item]) -> Result<Piece, Unread> {
        let [item, after @ ..] = *rest else { return Err("a term is missing".to_string()) };
        if let Some(piece) = self.alias(rest)? {
            return Ok(piece);
        }
        if let Some(piece) = self.opaque_factor(rest)? {
            return Ok(piece);
        }
        if let Some(piece) = self.function(rest)? {
            return Ok(piece);
        }
        if is_symbol(item) {
            return self.symbol(rest);
        }
        *rest = after;
        if item.superscript.as_deref().map(latex).as_deref() == Some("+")
            || item.subscript.as_deref().map(latex).as_deref() == Some("+")
        {
            let part = Piece::call("max", &[self.nucleus(item)?, Piece::new(Level::Atom, "0")]);
            return if item.subscript.is_some() { self.raised(part, item) } else { Ok(part) };
        }
        if item.subscript.is_some()
            || item.primes > 0
            || has_label(item) && item.superscript.iter().flatten().all(|label| label.inside("(").is_none())
        {
            self.nucleus_is_known(item)?;
            return self.opaque("term", std::slice::from_ref(item), Sign::Unknown);
        }
        let base = self.nucleus(item)?;
        self.raised(base, item)
    }

    /// `base` with the exponent of `item`, if it has one.
    pub(super) fn raised(&mut self, base: Piece, item: &Item) -> Result<Piece, Unread> {
        match &item.superscript {
            Some(exponent) => Ok(base.to_the(&self.sum(exponent)?)),
            None => Ok(base),
        }
    }

    fn nucleus_is_known(&self, item: &Item) -> Result<(), Unread> {
        match item.token() {
            "" => Ok(()),
            "\\dots" => Err("`\\dots` leaves terms out".to_string()),
            token
                if token.len() > 2
                    && !item.is_operator()
                    && !item.is_relation()
                    && !item.is_among("\\pm \\infty \\cup \\cap \\circ \\mid \\otimes \\odot \\setminus") =>
            {
                Err(format!("`{token}` is not known; say what it means with `% leq: let {token} = …`"))
            }
            token => Err(format!("`{token}` does not stand for a number")),
        }
    }

    fn nucleus(&mut self, item: &Item) -> Result<Piece, Unread> {
        self.nucleus_is_known(item)?;
        let not_a_number = || format!("`{item}` does not stand for a number");
        match &item.shape {
            Shape::Number(digits) if digits.starts_with('.') => Ok(Piece::new(Level::Atom, format!("0{digits}"))),
            Shape::Number(digits) => Ok(Piece::new(Level::Atom, digits)),
            Shape::Group(content) => self.sum(content),
            Shape::Brackets(opening, content, closing) => match (opening.as_str(), closing.as_str()) {
                ("\\lcases", _) => self.cases(content),
                _ if content.iter().any(|item| item.is_relation() || item.is_among(", ; : | \\mid")) => {
                    Err(not_a_number())
                }
                ("(", ")") | ("[", "]") | ("\\{", "\\}") => self.sum(content),
                ("|", _) => Ok(Piece::call("abs", &[self.sum(content)?])),
                ("\\lceil", "\\rceil") => Ok(Piece::call("ceil", &[self.sum(content)?])),
                ("\\lfloor", "\\rfloor") => Ok(Piece::call("floor", &[self.sum(content)?])),
                _ => Err(format!("`{opening}` is closed by `{closing}`")),
            },
            Shape::Command(name, arguments) => match (name.as_str(), arguments.as_slice()) {
                ("\\frac", [above, below]) if self.is_differential(above) && self.is_differential(below) => {
                    Err(format!("`{item}` is a derivative; if `d` is a number, write `% leq: for d : real`"))
                }
                ("\\frac", [above, below]) => Ok(self.sum(above)?.over(&self.sum(below)?)),
                ("\\binom", [above, below]) => Ok(Piece::call("binom", &[self.sum(above)?, self.sum(below)?])),
                ("\\sqrt", [radicand]) => Ok(Piece::call("sqrt", &[self.sum(radicand)?])),
                ("\\sqrt", [degree, radicand]) => {
                    Ok(self.sum(radicand)?.to_the(&Piece::new(Level::Atom, "1").over(&self.sum(degree)?)))
                }
                ("\\mathrm", [content]) => self.sum(content),
                _ => self.opaque("term", &[item.without_superscript()], Sign::Unknown),
            },
            Shape::Token(_) | Shape::Text(_) => Err(not_a_number()),
        }
    }

    fn is_differential(&self, items: &[Item]) -> bool {
        let is_d = |item: &Item| {
            item.token() == "\\partial" || symbol_name(item).as_deref() == Some("d") && self.scope.find("d").is_none()
        };
        items.len() <= 3 && items.first().is_some_and(is_d) && !items.iter().any(Item::is_operator)
    }

    /// A `cases` environment whose last row says "otherwise".
    fn cases(&mut self, content: &[Item]) -> Result<Piece, Unread> {
        let rows: Vec<&[Item]> = content.split(|item| item.token() == "\\\\").filter(|row| !row.is_empty()).collect();
        let mut text = String::new();
        for (at, row) in rows.iter().enumerate() {
            let (value, test) = row.split_at(row.iter().position(|item| item.token() == "&").unwrap_or(row.len()));
            let value = self.sum(value.split(|item| item.token() == ",").next().unwrap_or(value))?;
            let mathematics: Vec<Item> =
                test.iter().filter(|item| !matches!(item.shape, Shape::Text(_))).cloned().collect();
            match chains(&mathematics, false).as_slice() {
                [] if at + 1 == rows.len() && at > 0 && !latex(test).contains('$') => {
                    return Ok(Piece::new(Level::Atom, format!("{text}{}{}", value.text, ")".repeat(at))));
                }
                [test] if test.conditions.is_empty() => {
                    text += &format!("(if {} then {} else ", self.proposition(test)?, value.text)
                }
                _ => break,
            }
        }
        Err("its cases do not each have one condition, with `otherwise` for the last".to_string())
    }

    /// What a `% leq: let` has said that the next items mean. The longest match wins.
    fn alias(&mut self, rest: &mut &[Item]) -> Result<Option<Piece>, Unread> {
        let (items, scope) = (*rest, self.scope);
        let matching = scope.entries.iter().filter_map(|entry| {
            let Statement::Alias(wanted, text) = &entry.statement else { return None };
            let mut found = items.get(..wanted.len())?.to_vec();
            let last = found.last_mut()?;
            let has_exponent = last.superscript.is_some() && wanted.last()?.superscript.is_none() && !has_label(last);
            if has_exponent {
                *last = last.without_superscript();
            }
            (latex(&found) == latex(wanted)).then_some((wanted.len(), !has_exponent, text, &entry.uses))
        });
        let Some((length, is_exact, text, uses)) = matching.max_by_key(|(length, is_exact, ..)| (*length, *is_exact))
        else {
            return Ok(None);
        };
        self.check_indices(&items[..length])?;
        self.uses.add(uses);
        *rest = &items[length..];
        let is_name = text.chars().all(is_name_part);
        let piece = match (
            scope.find(&canonical_name(text)).map(|(role, _)| role),
            rest.first().and_then(|next| next.inside("( [")),
        ) {
            (Some(Role::Other), _) => return Err(format!("`{text}` is not a number")),
            (Some(Role::Function(count)), _) => self.call(text, Vec::new(), count, rest)?,
            // A name that no `% leq:` line declares is predefined or imported.
            (None, Some(content))
                if is_name && text.starts_with(char::is_alphabetic) && !matches!(text.as_str(), "pi" | "e") =>
            {
                self.call(text, Vec::new(), content.split(|item| item.token() == ",").count(), rest)?
            }
            _ => Piece::new(if is_name { Level::Atom } else { Level::Sum }, text),
        };
        if is_exact { Ok(Some(piece)) } else { self.raised(piece, &items[length - 1]).map(Some) }
    }

    /// Takes the arguments that `given` lacks from the brackets that follow.
    fn call(
        &mut self,
        function: &str,
        mut given: Vec<Piece>,
        count: usize,
        rest: &mut &[Item],
    ) -> Result<Piece, Unread> {
        let mut last = None;
        while given.len() < count
            && let [brackets, after @ ..] = *rest
            && let Some(content) = brackets.inside("( [").filter(|_| last.is_none_or(|last: &Item| !last.has_scripts()))
        {
            given.extend(self.arguments(content)?);
            (*rest, last) = (after, Some(brackets));
        }
        if given.len() != count || last.is_some_and(|last| last.subscript.is_some() || last.primes > 0) {
            return Err(format!("`{function}` is declared with {count} argument{}", if count == 1 { "" } else { "s" }));
        }
        let call = Piece::call(function, &given);
        last.map_or(Ok(call.clone()), |brackets| self.raised(call, brackets))
    }

    fn symbol(&mut self, rest: &mut &[Item]) -> Result<Piece, Unread> {
        let (whole, item) = (*rest, &rest[0]);
        *rest = &rest[1..];
        let name = symbol_name(item);
        let bare = Item { subscript: None, ..item.clone() };
        let family = symbol_name(&bare).and_then(|stem| self.scope.find(&stem).map(|(role, _)| (stem, role)));
        let base = match (name.as_deref().and_then(|name| self.meaning(name)), family) {
            (Some((name, Role::Number)), _) => match rest.first().and_then(|next| next.inside("( [")) {
                Some(content) if content.iter().any(|item| item.is_relation() || item.is_among(", ;")) => {
                    return self.unknown_call(whole, rest);
                }
                _ if name == "e"
                    && self.scope.find("e").is_none()
                    && item.superscript.is_some()
                    && !has_label(item) =>
                {
                    return Ok(Piece::call("exp", &[self.sum(item.superscript.as_deref().unwrap_or_default())?]));
                }
                _ => {
                    if self.indices.iter().all(|(_, index)| *index != name) {
                        self.check_indices(&[item.without_superscript()])?;
                    }
                    Piece::new(Level::Atom, name)
                }
            },
            (Some((name, Role::Function(count))), _) => self.call(&name, Vec::new(), count, rest)?,
            (None, Some((stem, Role::Function(count)))) => {
                self.uses.add(&self.scope.uses_of(&stem));
                let indices = self.arguments(item.subscript.as_deref().unwrap_or_default())?;
                self.call(&stem, indices, count, rest)?
            }
            _ if rest.first().is_some_and(|next| next.inside("( [").is_some()) => {
                return self.unknown_call(whole, rest);
            }
            (None, _) if name.is_some() => self.undeclared(name.unwrap_or_default(), item)?,
            _ if has_label(item) => self.opaque("term", std::slice::from_ref(item), Sign::Unknown)?,
            _ => self.opaque("term", &[item.without_superscript()], Sign::Unknown)?,
        };
        if has_label(item) {
            return Ok(base);
        }
        if base.text.ends_with(')') && item.superscript.as_deref().is_some_and(|exponent| latex(exponent) == "-1") {
            return Err(format!("`{item}` has two readings, an inverse function and a reciprocal; use `\\frac`"));
        }
        self.raised(base, item)
    }

    /// What a name is in `.leq` text, if it is an index, is declared, or is one of the two constants.
    fn meaning(&mut self, name: &str) -> Option<(String, Role)> {
        if let Some((_, index)) = self.indices.iter().rfind(|(written, _)| written == name) {
            return Some((index.clone(), Role::Number));
        }
        self.uses.add(&self.scope.uses_of(name));
        let role = self.scope.find(name).map(|(role, _)| role).or(matches!(name, "e" | "pi").then_some(Role::Number))?;
        Some((name.to_string(), role))
    }

    /// Whether `head(…)` is as likely to be a product as a call: `n(1 - p)`, with `n` not declared.
    pub(super) fn may_be_product(&self, head: &Item, brackets: &Item) -> bool {
        let is_declared =
            |name: String| self.scope.find(&name).is_some() || self.indices.iter().any(|(index, _)| *index == name);
        let is_sum = |content: &[Item]| {
            content.iter().any(|item| item.is_among("+ -"))
                && !content.iter().any(|item| item.is_relation() || item.token() == ",")
        };
        let is_aliased = self
            .scope
            .entries
            .iter()
            .any(|entry| matches!(&entry.statement, Statement::Alias(left, _) if latex(left) == head.to_string()));
        !is_aliased
            && symbol_name(head).is_some_and(|name| !is_declared(name))
            && brackets.inside("( [").is_some_and(is_sum)
    }
}
