//! TeX's conditionals, and the tests of LaTeX, xparse, ifthen and etoolbox.
//!
//! Where a test cannot be evaluated, both branches are read, and all that comes of them is in doubt.

use super::Expander;
use super::macros::NO_VALUE;
use super::state::Meaning;
use super::stream::Stream;
use super::tokens::{Kind, Token, lists, spelt};

/// Commands that start with `if` and take their branches as arguments, or are no conditionals at all.
const WITHOUT_FI: &str = "iff ifthenelse iftoggle ifbool ifboolexpr ifdef ifundef ifcsdef ifcsundef ifstrempty ifblank \
    ifstrequal ifdefempty ifdefstring ifdefequal ifnumcomp ifnumequal ifnumgreater ifnumless ifdimcomp ifdefvoid \
    ifcsempty ifcsvoid ifdefmacro ifinlist iflanguage ifthispageodd";

pub struct Branch {
    /// Whether this one, or one around it, could not be evaluated.
    is_in_doubt: bool,
    is_known: bool,
}

impl Expander<'_> {
    pub(super) fn is_in_doubt(&self) -> bool {
        self.branches.last().is_some_and(|branch| branch.is_in_doubt)
    }

    /// Carries out a conditional, and says whether `name` was part of one.
    pub(super) fn conditional(&mut self, name: &str, token: &Token) -> bool {
        match name {
            "else" | "or" if self.branches.last().is_some_and(|branch| branch.is_known) => {
                while self.skip_branch().is_some_and(|end| end != "fi") {}
                self.branches.pop();
            }
            "else" | "or" => {}
            "fi" => drop(self.branches.pop()),
            "unless" => {
                let test = self.stream.take_if(|_| true).map(|test| self.state.meaning(&test));
                let Some(Meaning::Token(Kind::Primitive(name))) = test else { return true };
                let holds = self.test(&name);
                self.branch(holds.map(|holds| !holds));
            }
            "ifcase" => self.case(),
            _ if is_conditional(name) => {
                let holds = self.test(name).filter(|_| !token.is_doubted || self.is_in_doubt());
                self.branch(holds);
            }
            _ => return self.choose(name, token),
        }
        true
    }

    fn open_branch(&mut self, is_known: bool) {
        self.branches.push(Branch { is_known, is_in_doubt: !is_known || self.is_in_doubt() });
    }

    fn branch(&mut self, holds: Option<bool>) {
        if holds != Some(false) || self.skip_branch() == Some("else") {
            self.open_branch(holds.is_some());
        }
    }

    fn case(&mut self) {
        let Some(case) = self.number() else { return self.open_branch(false) };
        for _ in 0..u64::try_from(case).unwrap_or(u64::MAX) {
            match self.skip_branch() {
                Some("or") => {}
                Some("else") => break,
                _ => return,
            }
        }
        self.open_branch(true);
    }

    /// Drops tokens up to the `\else`, `\or` or `\fi` of this conditional, and gives which it was.
    fn skip_branch(&mut self) -> Option<&'static str> {
        let mut depth = 0usize;
        loop {
            let token = self.stream.take_if(|_| true)?;
            let Meaning::Token(Kind::Primitive(name)) = self.state.meaning(&token) else { continue };
            match &*name {
                "fi" if depth == 0 => return Some("fi"),
                "else" if depth == 0 => return Some("else"),
                "or" if depth == 0 => return Some("or"),
                "fi" => depth -= 1,
                // The switch that is declared here was never made.
                "newif" => drop(self.stream.take_if(|_| true)),
                name => depth += usize::from(is_conditional(name)),
            }
        }
    }

    fn test(&mut self, name: &str) -> Option<bool> {
        match name {
            "iftrue" | "ifpdf" | "ifpdftex" => Some(true),
            "iffalse" | "ifxetex" | "ifluatex" => Some(false),
            "ifmmode" => Some(self.state.is_mathematics()),
            "ifdefined" => self.stream.take_if(|_| true).map(|token| self.has_meaning(&token)),
            "ifcsname" => {
                let name = self.name_to_end();
                Some(self.is_defined(&name))
            }
            "ifx" => {
                let (first, second) = (self.stream.take_if(|_| true)?, self.stream.take_if(|_| true)?);
                Some(self.is_same(&first, &second))
            }
            "if" => {
                let code = |token: Token| Some(token.kind).filter(|kind| matches!(kind, Kind::Char(_) | Kind::Space));
                Some(self.next_in_test().and_then(code) == self.next_in_test().and_then(code))
            }
            "ifodd" => Some(self.number()? % 2 != 0),
            "ifnum" => {
                let left = self.number()?;
                let order = [('<', -1), ('=', 0), ('>', 1)].into_iter().find(|(sign, _)| self.stream.eat(*sign))?.1;
                Some(left.cmp(&self.number()?) as i32 == order)
            }
            _ => None,
        }
    }

    /// The next token of a test, which ends at the `\else`, `\or` or `\fi` of its own conditional.
    fn next_in_test(&mut self) -> Option<Token> {
        loop {
            let token = self.stream.take_if(|next| !matches!(next.command(), Some("else" | "or" | "fi")))?;
            if let Some(token) = self.expand_once(token) {
                return Some(token);
            }
        }
    }

    fn has_meaning(&self, token: &Token) -> bool {
        token.command().is_none_or(|name| self.is_defined(name))
    }

    fn is_same(&self, first: &Token, second: &Token) -> bool {
        let is_nothing = |token: &Token| matches!(token.command(), Some("undefined" | "@undefined" | "relax"));
        // `\csname` makes `\relax` of a name that is not defined.
        let lacks = |token: &Token, other: &Token| {
            is_nothing(other) && !self.has_meaning(token) && (token.is_from_macro || other.command() != Some("relax"))
        };
        self.state.meaning(first) == self.state.meaning(second) || lacks(first, second) || lacks(second, first)
    }

    /// A number in digits. A register or a counter has no known value.
    fn number(&mut self) -> Option<i64> {
        let mut digits = String::new();
        self.stream.skip_spaces();
        while let Some(token) = self.next_in_test() {
            match token.kind {
                Kind::Char(digit @ '0'..='9') => digits.push(digit),
                Kind::Char('-') if digits.is_empty() => digits.push('-'),
                Kind::Space => break,
                _ => {
                    self.stream.put_back(vec![token]);
                    break;
                }
            }
            if digits.len() > 20 {
                break;
            }
        }
        digits.parse().ok()
    }

    /// Carries out a test whose branches are arguments, and says whether `name` is one.
    fn choose(&mut self, name: &str, token: &Token) -> bool {
        let stem = ["IfBoolean", "IfNoValue", "IfValue", "IfBlank"].into_iter().find(|stem| name.starts_with(stem));
        let holds = match stem.unwrap_or(name) {
            "IfBoolean" => Some(self.stream.word() == "\\BooleanTrue"),
            "IfNoValue" | "IfValue" => {
                Some((self.stream.word().strip_prefix('\\') == Some(NO_VALUE)) == (stem == Some("IfNoValue")))
            }
            "IfBlank" | "ifblank" | "ifstrempty" | "@ifmtarg" => Some(self.stream.word().is_empty()),
            "notblank" => Some(!self.stream.word().is_empty()),
            "ifstrequal" => Some(self.stream.argument() == self.stream.argument()),
            "ifdef" | "ifundef" => self.stream.argument().pop().map(|it| self.has_meaning(&it) == (name == "ifdef")),
            "ifcsdef" | "ifcsundef" | "@ifundefined" => {
                let tested = self.word();
                Some(self.is_defined(&tested) == (name == "ifcsdef"))
            }
            "iftoggle" | "ifbool" => {
                let switch = self.word();
                self.switch_value(&format!("{}{switch}", if name == "iftoggle" { "toggle@" } else { "" }))
            }
            "ifthenelse" => {
                let test = self.stream.argument();
                self.compound(&mut Stream::new(test))
            }
            "@ifstar" | "@ifnextchar" => return self.look_ahead(name == "@ifstar", token),
            _ => return false,
        };
        let forms = stem.map_or("TF", |stem| &name[stem.len()..]);
        let mut branch = |form| if forms.contains(form) { self.stream.argument() } else { Vec::new() };
        let (then, otherwise) = (branch('T'), branch('F'));
        let doubted = |tokens: Vec<Token>| tokens.into_iter().map(|it| Token { is_doubted: true, ..it }).collect();
        match holds {
            Some(holds) => self.give(token, if holds { then } else { otherwise }),
            None => self.give(token, doubted([then, otherwise].concat())),
        }
        true
    }

    fn look_ahead(&mut self, is_star: bool, token: &Token) -> bool {
        let wanted = if is_star { Some(Kind::Char('*')) } else { self.stream.argument().pop().map(|it| it.kind) };
        let wanted = wanted.map(|kind| if kind == Kind::Command("bgroup".into()) { Kind::Char('{') } else { kind });
        let (then, otherwise) = (self.stream.argument(), self.stream.argument());
        let holds = self.stream.upcoming().map(|next| &next.kind) == wanted.as_ref();
        if is_star {
            self.stream.eat('*');
        }
        self.give(token, if holds { then } else { otherwise });
        true
    }

    fn switch_value(&self, name: &str) -> Option<bool> {
        let entry = self.state.get(&format!("if{name}")).filter(|entry| !entry.is_doubted)?;
        let Meaning::Token(Kind::Primitive(value)) = &entry.meaning else { return None };
        Some(&**value == "iftrue")
    }

    /// A test of the package ifthen, which goes from left to right.
    fn compound(&mut self, test: &mut Stream) -> Option<bool> {
        let mut holds = self.simple(test)?;
        while let Some(joint) = test.argument().pop() {
            match joint.command()?.to_lowercase().as_str() {
                "and" => holds &= self.simple(test)?,
                "or" => holds |= self.simple(test)?,
                _ => return None,
            }
        }
        Some(holds)
    }

    fn simple(&mut self, test: &mut Stream) -> Option<bool> {
        let mut is_negated = false;
        while test.eat_kind(&Kind::Command("not".into())) || test.eat_kind(&Kind::Command("NOT".into())) {
            is_negated = !is_negated;
        }
        let head = test.argument();
        let holds = match head.first()?.command() {
            Some("equal") => spelt(&self.expanded(test.argument())) == spelt(&self.expanded(test.argument())),
            Some("isempty") => test.word().is_empty(),
            Some("isundefined") => !self.has_meaning(test.argument().first()?),
            Some("boolean") => self.switch_value(&test.word())?,
            _ => {
                let text = spelt(&self.expanded([head, test.take_while(|_| true)].concat()));
                let (left, right) = text.split_once(['<', '=', '>'])?;
                let order = left.trim().parse::<i64>().ok()?.cmp(&right.trim().parse().ok()?);
                text.contains(['<', '=', '>'][(order as i32 + 1) as usize])
            }
        };
        Some(holds != is_negated)
    }
}

fn is_conditional(name: &str) -> bool {
    name.starts_with("if") && !lists(WITHOUT_FI, name)
}
