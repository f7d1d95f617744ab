//! Infers from how a paper uses each symbol whether it is a number, a function, or a vector or matrix.
//!
//! Papers use one letter for several things, so the nearest evidence counts most. Formulas are numbered in order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::binders::is_big_operator;
use super::factors::is_transposition;
use crate::latex::layout::{Item, Shape, has_label, is_symbol, latex, symbol_name, word};
use crate::latex::prose::phrases::OBJECTS;
use crate::latex::tex::lists;

#[derive(Default)]
pub struct Usage {
    symbols: FxHashMap<String, Evidence>,
    /// Those of `e` and `\pi` that are not always the constants.
    variables: FxHashSet<String>,
}

/// The formulas in which a symbol is used in each way.
#[derive(Default)]
struct Evidence {
    function: Vec<u32>,
    operand: Vec<u32>,
    object: Vec<u32>,
    number: Vec<u32>,
    /// With no superscript that might be an index.
    unraised: Vec<u32>,
}

/// What a symbol is where a bracket with a compound term follows it.
pub enum Use {
    Function,
    Factor,
    Either { is_nearer_as_function: bool },
}

/// The usage as seen from one formula.
#[derive(Clone, Copy)]
pub struct Nearby<'a> {
    usage: &'a Usage,
    formula: u32,
}

/// What the items of one list are part of.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Plain,
    Arithmetic,
    /// A denominator, an exponent or a limit.
    Number,
    Object,
}

/// Symbols with any subscripts are one family, apart from the symbol with none.
fn family(item: &Item) -> String {
    format!("{}{}", item.nucleus(), if item.subscript.is_some() { "_" } else { "" })
}

/// A trace, a determinant, or words such as "for matrices".
fn introduces_objects(item: &Item) -> bool {
    match &item.shape {
        Shape::Text(words) if words.split(' ').any(|word| lists(OBJECTS, word)) => true,
        _ => item.token() == "\\det" || matches!(word(item).as_deref(), Some("tr" | "Tr" | "trace")),
    }
}

fn is_capital(item: &Item) -> bool {
    symbol_name(item).is_some_and(|name| name.starts_with(char::is_uppercase))
}

/// Nobody writes `a(b)` or `a(b, c)` for a product.
pub fn is_evident_argument(item: &Item) -> bool {
    match item.inside("( [ \\{") {
        Some([only]) => {
            let is_atom = is_symbol(only) || matches!(only.shape, Shape::Number(_)) || only.token() == "\\cdot";
            is_atom && (only.superscript.is_none() || has_label(only))
        }
        Some(content) => content.iter().any(|item| item.is_among(", ; \\mid | \\|") || item.is_relation()),
        None => false,
    }
}

impl Usage {
    pub fn at(&self, formula: u32) -> Nearby<'_> {
        Nearby { usage: self, formula }
    }

    /// Takes in one formula. `is_object` says that the prose calls its symbols vectors or matrices.
    pub fn learn(&mut self, items: &[Item], formula: u32, is_object: bool) {
        if let [first, rest @ ..] = items
            && first.is_among("e \\pi")
            && first.superscript.is_none()
            && rest.first().is_none_or(Item::is_relation)
        {
            self.variables.insert(first.token().to_string());
        }
        let subjects = items.iter().position(Item::is_relation).unwrap_or(items.len());
        if is_object {
            self.list(&items[..subjects], formula, Setting::Object);
        }
        self.list(items, formula, Setting::Plain);
    }

    fn note(&mut self, item: &Item, formula: u32, list: fn(&mut Evidence) -> &mut Vec<u32>) {
        let formulas = list(self.symbols.entry(family(item)).or_default());
        if formulas.last() != Some(&formula) {
            formulas.push(formula);
        }
    }

    fn list(&mut self, items: &[Item], formula: u32, setting: Setting) {
        for (at, item) in items.iter().enumerate() {
            let (before, after) = (at.checked_sub(1).map(|at| &items[at]), &items[at + 1..]);
            // In `\|\eta g(x) - y\|`, only the last factor of each term is surely a vector.
            let skipped = usize::from(is_symbol(item) && after.first().is_some_and(is_evident_argument));
            let ends_term = after.get(skipped).is_none_or(|next| next.is_among("+ - , /"));
            let is_divisor = before.is_some_and(|before| before.token() == "/");
            let is_transposed = matches!(item.superscript.as_deref(), Some([only]) if is_transposition(only)
                && (only.token() != "T" || after.first().is_some_and(|next| is_symbol(next) || next.inside("(").is_some())));
            let follows_row = before.is_some_and(
                |it| matches!(it.superscript.as_deref(), Some([only]) if is_transposition(only) && only.token() != "T"),
            );
            let is_named_so = items[..at]
                .iter()
                .rev()
                .take(6)
                .find(|it| !is_symbol(it) && it.token() != "," || word(it).is_some())
                .is_some_and(introduces_objects);
            let is_object = is_named_so && word(item).is_none()
                || setting == Setting::Object && ends_term && !is_divisor
                || is_transposed
                || follows_row && (ends_term || is_capital(item));
            if is_symbol(item) {
                self.symbol(item, (before, after), formula, setting);
                if is_object || declares_object(after) {
                    self.note(item, formula, |evidence| &mut evidence.object);
                }
            }
            self.inside(
                item,
                before,
                formula,
                if is_object {
                    Setting::Object
                } else if setting == Setting::Object {
                    Setting::Plain
                } else {
                    setting
                },
            );
        }
    }

    fn symbol(&mut self, item: &Item, (before, after): (Option<&Item>, &[Item]), formula: u32, setting: Setting) {
        let next = after.first();
        let is_bracketed = next.is_some_and(|next| next.inside("( [ \\{").is_some());
        if next.is_some_and(|next| is_evident_argument(next) || next.token() == ":")
            || before.is_some_and(|it| it.token() == "\\nabla")
        {
            self.note(item, formula, |evidence| &mut evidence.function);
        }
        let is_compared = |other: &Item| other.is_among("< > \\le \\ge");
        let is_beside =
            |other: &Item| other.is_operator() || is_compared(other) || is_symbol(other) || other.is_bare_number();
        let is_operand = setting != Setting::Plain || before.is_some_and(is_beside) || next.is_some_and(is_beside);
        let is_ranged = matches!(after, [sign, set, ..] if sign.token() == "\\in" && !set.has_scripts()
            && (set.inside("( [").is_some() || ["\\mathbb{R}", "\\mathbb{N}"].contains(&set.to_string().as_str())));
        if !is_bracketed && (is_operand || is_ranged) {
            self.note(item, formula, |evidence| &mut evidence.operand);
        }
        let is_bounded = before.is_none_or(Item::is_relation) && next.is_some_and(is_compared);
        let is_squared = !is_capital(item) && item.superscript.as_deref().is_some_and(|script| latex(script) == "2");
        if (!is_bracketed || next.is_some_and(is_evident_argument))
            && (setting == Setting::Number || is_bounded || is_ranged || is_squared)
        {
            self.note(item, formula, |evidence| &mut evidence.number);
        }
        let is_index = |script: &Vec<Item>| !matches!(latex(script).as_str(), "2" | "3" | "4" | "-1" | "1/2" | "3/2");
        if !item.superscript.as_ref().is_some_and(is_index) {
            self.note(item, formula, |evidence| &mut evidence.unraised);
        }
        let is_marked = item.subscript.is_some() || has_label(item) || next.is_some_and(is_evident_argument);
        if item.token() == "\\pi" && is_marked
            || item.is_among("e \\pi") && next.is_some_and(|next| next.token() == "\\in")
        {
            self.variables.insert(item.token().to_string());
        }
    }

    fn inside(&mut self, item: &Item, before: Option<&Item>, formula: u32, setting: Setting) {
        match &item.shape {
            Shape::Brackets(opening, content, _) => {
                let is_traced = before.is_some_and(introduces_objects);
                let is_argument = before.is_some_and(is_symbol) && is_evident_argument(item);
                let holds_objects = setting == Setting::Object && !is_argument
                    || is_traced
                    || opening == "\\|"
                    || opening == "\\langle";
                let is_squared = matches!(item.superscript.as_deref(), Some([only]) if only.is_bare_number())
                    && !before.is_some_and(is_symbol);
                let holds_numbers = setting == Setting::Number && !is_argument
                    || is_squared && !content.iter().any(|it| it.any(&is_capital));
                let inner = if holds_numbers { Setting::Number } else { Setting::Plain };
                self.list(content, formula, if holds_objects { Setting::Object } else { inner });
            }
            Shape::Command(name, arguments) if !is_symbol(item) => {
                for (at, argument) in arguments.iter().enumerate() {
                    let is_number = name != "\\frac" || at == 1;
                    let is_flat = argument.iter().all(|item| item.inside("\\| \\langle").is_none());
                    self.list(
                        argument,
                        formula,
                        if is_number && is_flat { Setting::Number } else { Setting::Arithmetic },
                    );
                }
            }
            Shape::Group(content) => self.list(content, formula, Setting::Plain),
            _ => {}
        }
        if let Some(subscript) = item.subscript.as_ref().filter(|_| is_big_operator(item)) {
            self.list(subscript, formula, Setting::Plain);
        }
        if let Some(script) = item
            .superscript
            .as_ref()
            .filter(|script| !matches!(&script[..], [only] if is_transposition(only)) || is_big_operator(item))
        {
            self.list(script, formula, if script.len() == 1 { Setting::Number } else { Setting::Plain });
        }
    }
}

/// Whether what follows a symbol, and any others in its list, puts it in `\mathbb{R}^d` or the semidefinite order.
fn declares_object(after: &[Item]) -> bool {
    let is_space = |set: &Item| {
        let is_power = set.superscript.is_some() && !has_label(set);
        is_power && (set.inside("[ \\{").is_some() || set.nucleus().to_string().starts_with("\\mathbb"))
    };
    let listed = after
        .chunks(2)
        .take(8)
        .take_while(|pair| matches!(pair, [comma, next] if comma.token() == "," && is_symbol(next)));
    match &after[2 * listed.count()..] {
        [sign, set, ..] if sign.token() == "\\in" => is_space(set),
        [sign, ..] => sign.is_among("\\succeq \\preceq \\succ \\prec"),
        [] => false,
    }
}

impl Nearby<'_> {
    fn distance(&self, family: &str, list: fn(&Evidence) -> &Vec<u32>) -> Option<u32> {
        let formulas = list(self.usage.symbols.get(family)?);
        let at = formulas.partition_point(|formula| *formula < self.formula);
        formulas[at.saturating_sub(1)..].iter().take(2).map(|formula| formula.abs_diff(self.formula)).min()
    }

    pub fn before_brackets(&self, head: &Item) -> Use {
        let family = family(head);
        match (self.distance(&family, |it| &it.function), self.distance(&family, |it| &it.operand)) {
            (Some(function), Some(operand)) => Use::Either { is_nearer_as_function: function <= operand },
            (None, Some(_)) => Use::Factor,
            (_, None) => Use::Function,
        }
    }

    pub fn is_object(&self, item: &Item) -> bool {
        let family = family(item);
        let (object, number) = (self.distance(&family, |it| &it.object), self.distance(&family, |it| &it.number));
        // Taking a number for an object only loses laws, so evidence for a number must be much the nearer.
        let is_nearer = object.is_some_and(|object| number.is_none_or(|number| object <= 3 * number));
        // A small bold letter with an index or an argument may be an entry.
        let may_be_entry =
            number == Some(0) && !family.rsplit('{').next().is_some_and(|letter| letter.contains(char::is_uppercase));
        is_nearer || (family.contains("\\mathbf") || family.contains("\\vec")) && !may_be_entry
    }

    /// Whether there is any evidence that the symbol with this key is a number.
    pub fn is_number(&self, key: &str) -> bool {
        let family =
            key.find(['_', '^', '(']).map_or(key, |end| &key[..end + usize::from(key[end..].starts_with('_'))]);
        self.distance(family, |it| &it.number).is_some()
    }

    /// Whether the superscript of `x^k` counts iterates: the symbol is an object, or never stands without one.
    pub fn has_upper_index(&self, item: &Item) -> bool {
        let is_inverse = item.superscript.iter().flatten().next().is_some_and(|first| first.token() == "-");
        let is_number = matches!(item.superscript.as_deref(), Some([only]) if only.is_bare_number());
        let is_always_raised = self.distance(&family(item), |it| &it.unraised).is_none();
        !is_inverse
            && (is_always_raised && self.usage.symbols.len() > FEW_SYMBOLS || self.is_object(item) && !is_number)
    }

    pub fn is_variable(&self, letter: &str) -> bool {
        self.usage.variables.contains(letter)
    }
}

/// In a document with no more symbols than this, it means little that one never stands alone.
const FEW_SYMBOLS: usize = 12;
