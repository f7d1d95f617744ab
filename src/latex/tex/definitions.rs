//! The commands that define others.

use std::rc::Rc;

use super::Expander;
use super::macros::Macro;
use super::state::{Entry, Meaning};
use super::tokens::{Kind, Token, lists};

/// Commands that keep their usual meaning, since styles define them again only to change their looks.
const STRUCTURAL: &str = "begin end [ ] ( ) \\ part chapter section subsection subsubsection paragraph subparagraph \
    appendix maketitle label ref eqref cref Cref autoref cite citep citet item footnote caption tag intertext text left \
    right input include newtheorem par nonumber notag qed qedhere proof endproof small footnotesize normalsize \
    scriptsize tiny large Large LARGE huge Huge title author url href bibliography";

impl Expander<'_> {
    pub(super) fn assign(&mut self, name: &str, meaning: Meaning, is_doubted: bool, is_global: bool) {
        if !lists(STRUCTURAL, name) {
            let is_same = self.state.get(name).is_some_and(|old| old.meaning == meaning && !old.is_doubted);
            let entry = Entry { meaning, is_doubted: is_doubted && !is_same, is_default: self.is_common };
            self.state.set(name.into(), entry, is_global);
        }
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        let is_set = |entry: &Entry| match &entry.meaning {
            Meaning::Token(Kind::Primitive(name)) => !matches!(&**name, "undefined" | "@undefined"),
            _ => !entry.is_default,
        };
        self.state.get(name).is_some_and(is_set)
    }

    /// Reads a definition if `command` starts one, and says whether it did.
    pub(super) fn define(&mut self, command: &str, token: &Token) -> bool {
        let is_global = std::mem::take(&mut self.is_global) || matches!(command, "gdef" | "xdef");
        match command {
            "global" => self.is_global = true,
            "newif" => self.switch(token),
            "newenvironment" | "renewenvironment" => self.environment(token, Macro::new_command),
            "NewDocumentEnvironment" | "RenewDocumentEnvironment" => self.environment(token, Macro::specified),
            "newtheorem" | "declaretheorem" | "spnewtheorem" | "newmdtheoremenv" if self.files.is_in_package() => {
                self.pass_on_declaration(token)
            }
            _ => return self.define_macro(command, token, is_global),
        }
        true
    }

    fn define_macro(&mut self, command: &str, token: &Token, is_global: bool) -> bool {
        let read: fn(&mut Self, &Token) -> Option<Macro> = match command {
            "newcommand"
            | "renewcommand"
            | "providecommand"
            | "DeclareRobustCommand"
            | "newrobustcmd"
            | "renewrobustcmd" => |this, _| Macro::new_command(&mut this.stream),
            "newcommandx" | "renewcommandx" => |this, _| Macro::keyed_command(&mut this.stream),
            "def" | "gdef" => |this, _| Macro::plain(&mut this.stream),
            "edef" | "xdef" | "protected@edef" => |this, _| {
                let definition = Macro::plain(&mut this.stream)?;
                Some(Macro { body: this.expanded(definition.body), ..definition })
            },
            "DeclareMathOperator" => |this, token| {
                Some(Macro::of(
                    [token.making_all("\\operatorname{"), this.stream.argument(), token.making_all("}")].concat(),
                ))
            },
            "DeclarePairedDelimiter" => |this, token| Macro::paired(&mut this.stream, token, false, false),
            "DeclarePairedDelimiterX" => |this, token| Macro::paired(&mut this.stream, token, true, false),
            "DeclarePairedDelimiterXPP" => |this, token| Macro::paired(&mut this.stream, token, true, true),
            "NewDocumentCommand"
            | "RenewDocumentCommand"
            | "DeclareDocumentCommand"
            | "ProvideDocumentCommand"
            | "NewExpandableDocumentCommand" => |this, _| Macro::specified(&mut this.stream),
            "let" | "NewCommandCopy" | "LetLtxMacro" => |_, _| None,
            _ => return false,
        };
        self.stream.eat('*');
        let name = self.stream.argument().into_iter().find(|token| token.kind != Kind::Space);
        let (meaning, is_doubted) = match command {
            "let" | "NewCommandCopy" | "LetLtxMacro" => self.copied(command == "let"),
            _ => (read(self, token).map_or(Meaning::Unread, |it| Meaning::Macro(Rc::new(it))), false),
        };
        let is_provided = |name: &&str| command.to_lowercase().starts_with("provide") && self.is_defined(name);
        if let Some(name) = name.as_ref().and_then(Token::command).filter(|name| !is_provided(name)) {
            self.assign(name, meaning, is_doubted || token.is_doubted, is_global);
        }
        true
    }

    /// The meaning of what follows the name in a `\let`, and whether that is in doubt.
    fn copied(&mut self, is_one_token: bool) -> (Meaning, bool) {
        self.stream.eat('=');
        self.stream.skip_spaces();
        let original = if is_one_token { self.stream.take_if(|_| true) } else { self.stream.argument().pop() };
        let Some(original) = original else { return (Meaning::Unread, false) };
        let entry = original.command().and_then(|name| self.state.get(name));
        (self.state.meaning(&original), entry.is_some_and(|entry| entry.is_doubted))
    }

    /// `\newif\iflong` makes `\longtrue` and `\longfalse`.
    fn switch(&mut self, token: &Token) {
        let Some(test) = self.stream.argument().pop() else { return };
        let Some(name) = test.command().and_then(|name| name.strip_prefix("if")) else { return };
        self.assign(&format!("if{name}"), Meaning::Token(Kind::Primitive("iffalse".into())), false, true);
        for value in ["true", "false"] {
            let body = [Kind::Primitive("let".into()), test.kind.clone(), Kind::Primitive(format!("if{value}").into())];
            let setter = Macro::of(body.map(|kind| token.making(kind)).into());
            self.assign(&format!("{name}{value}"), Meaning::Macro(Rc::new(setter)), false, true);
        }
    }

    fn environment(&mut self, token: &Token, read: fn(&mut super::Stream) -> Option<Macro>) {
        self.stream.eat('*');
        let (name, opening, closing) = (self.word(), read(&mut self.stream), self.stream.argument());
        // The same name may be a command, as in `\begin{small}`, and LaTeX does not tell the two apart either.
        for (name, code) in [(format!("end{name}"), Some(Macro::of(closing))), (name, opening)] {
            self.assign(&name, code.map_or(Meaning::Unread, |it| Meaning::Macro(Rc::new(it))), token.is_doubted, false);
        }
    }

    /// A package sets no text, but the outline must hear of the theorems that it declares.
    fn pass_on_declaration(&mut self, token: &Token) {
        self.stream.eat('*');
        self.stream.option();
        let name = self.word();
        self.stream.option();
        let has_title = self.stream.upcoming().is_some_and(|next| next.is('{'));
        let title = if has_title { self.word() } else { name.clone() };
        self.out.extend(token.making_all(&format!("\\newtheorem{{{name}}}{{{title}}}")));
    }
}
