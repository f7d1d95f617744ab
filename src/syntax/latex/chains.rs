//! Cuts a display into chains of relations, and finds the words and conditions around them.

use super::clean::lists;
use super::layout::{Item, Shape, latex};

/// Words after which a formula is a condition, not a claim.
const CONDITIONS: &str = "if for when whenever where provided given";
/// Words that qualify a claim in a way that is not read.
const QUALIFIERS: &str =
    "unless otherwise probability w.p. w.h.p. some or s.t. subject such exists suppose assume let minimize maximize";

/// `sides[0] relations[0] sides[1] …`. An empty first side continues the display before.
#[derive(Clone, Default)]
pub struct Chain {
    pub sides: Vec<Vec<Item>>,
    pub relations: Vec<Item>,
    /// What the chain is claimed under.
    pub conditions: Vec<Chain>,
    /// Words or signs that may qualify it, and are not read.
    pub qualifier: Option<String>,
    /// `\implies` or `\iff`, if one leads to it from the chain before.
    pub arrow: Option<Item>,
}

impl Chain {
    pub fn of(items: &[Item]) -> Chain {
        let mut chain = Chain::default();
        chain.extend(items);
        chain
    }

    fn extend(&mut self, items: &[Item]) {
        if self.sides.is_empty() {
            self.sides.push(Vec::new());
        }
        for item in items.iter().filter(|item| !is_gap(item)) {
            let repeats = self.sides.last().is_some_and(Vec::is_empty)
                && self.relations.last().is_some_and(|last| last.token() == item.token());
            match self.sides.last_mut() {
                // Some styles repeat a sign on both sides of a line break.
                _ if repeats => {}
                Some(side) if !item.is_relation() => side.push(item.clone()),
                _ => {
                    self.relations.push(item.clone());
                    self.sides.push(Vec::new());
                }
            }
        }
    }

    pub fn latex(&self) -> String {
        let links =
            self.relations.iter().zip(&self.sides[1..]).map(|(relation, side)| format!(" {relation} {}", latex(side)));
        latex(&self.sides[0]) + &links.collect::<String>()
    }

    /// Whether what comes next must belong to it.
    fn is_unfinished(&self) -> bool {
        self.sides.last().is_some_and(|side| side.last().is_none_or(Item::is_operator))
    }
}

fn is_gap(item: &Item) -> bool {
    item.is_among("& \\quad \\\\")
}

/// A run of mathematics, and what stands between it and the one before.
#[derive(Default)]
struct Phrase {
    before: Vec<Item>,
    items: Vec<Item>,
}

impl Phrase {
    fn has_word(&self, list: &str) -> Option<String> {
        let found = |item: &&Item| {
            let listed = |words: &str| words.to_lowercase().split([' ', '(', ',']).any(|word| lists(list, word));
            item.any(&|item| matches!(&item.shape, Shape::Text(words) if listed(words)))
        };
        self.before.iter().find(found).map(Item::to_string)
    }

    fn has_sign(&self, list: &str) -> Option<&Item> {
        self.before.iter().find(|item| item.is_among(list))
    }

    /// Words or signs before it that restrict a claim, where the restriction is not a formula that can be read.
    fn qualifier(&self) -> Option<String> {
        let is_unread = |words: &String| {
            let has_relation = ["<", ">", "=", "\\le", "\\ge", "\\ne", "\\in"].iter().any(|sign| words.contains(sign));
            let is_universal = self.has_word("all any every each").is_some() && self.has_word("large small").is_none();
            has_relation || !(self.has_relation() || is_universal || self.has_word("by since because using").is_some())
        };
        let condition = self.has_word(CONDITIONS).filter(is_unread);
        condition.or(self.has_word(QUALIFIERS)).or(self.has_sign("\\exists").map(Item::to_string))
    }

    fn has_relation(&self) -> bool {
        self.items.iter().any(Item::is_relation)
    }

    /// `x \ge 0` or `0 < \delta < 1`.
    fn is_simple(&self) -> bool {
        self.has_relation()
            && Chain::of(&self.items)
                .sides
                .iter()
                .all(|side| side.iter().filter(|item| item.token() != "-").count() == 1)
    }
}

/// A word such as `\text{err}` may be a name. Other text is prose, as is a bracket that starts with it.
fn is_prose(item: &Item, previous: Option<&Item>) -> bool {
    let wants_operand = previous.is_none_or(|previous| previous.is_operator() || previous.is_relation());
    match &item.shape {
        Shape::Text(words) => {
            let is_word = words.chars().all(|letter| letter.is_alphanumeric() || letter == '-');
            let is_connective = lists(CONDITIONS, words) || lists("and or so by since", words);
            !is_word || is_connective || !wants_operand && previous.is_some_and(is_gap)
        }
        Shape::Brackets(_, content, _) if !wants_operand => {
            let is_tag = content.len() == 1 && previous.is_some_and(is_gap);
            is_tag
                || content
                    .first()
                    .is_some_and(|first| matches!(first.shape, Shape::Text(_)) && is_prose(first, previous))
        }
        _ => false,
    }
}

fn phrases(row: &[Item]) -> Vec<Phrase> {
    let mut phrases = vec![Phrase::default()];
    for (at, item) in row.iter().enumerate() {
        let Some(phrase) = phrases.last_mut() else { break };
        let last = phrase.items.iter().rfind(|item| !is_gap(item));
        let is_operand = |item: &Item| !item.is_operator() && !item.is_relation();
        let previous = if last.is_some_and(is_operand) { phrase.items.last() } else { last };
        let is_apart =
            at > 0 && is_gap(&row[at - 1]) && !is_gap(item) && last.is_some_and(is_operand) && is_operand(item);
        let separates = item.is_among(", ; . : \\implies \\iff \\forall \\exists") || is_prose(item, previous);
        if last.is_some() && (separates || is_apart && phrase.has_relation()) {
            phrases.push(Phrase::default());
        }
        let Some(phrase) = phrases.last_mut() else { break };
        if separates { &mut phrase.before } else { &mut phrase.items }.push(item.clone());
    }
    for phrase in phrases.iter_mut().filter(|phrase| phrase.items.iter().all(is_gap)) {
        phrase.items.clear();
    }
    phrases
}

/// Whether a row's first phrase goes on with the chain of the row before.
fn continues(chain: &Chain, items: &[Item], is_gathered: bool) -> bool {
    let Some(first) = items.iter().find(|item| !is_gap(item)) else { return true };
    let relation = items.iter().position(Item::is_relation);
    let is_aligned =
        relation.is_some_and(|at| items[at.saturating_sub(1)..].iter().take(3).any(|item| item.token() == "&"));
    let has_own_left_side = first.token() == "-" && (is_gathered || is_aligned && items[0].token() != "&");
    first.is_relation()
        || chain.is_unfinished()
        || first.is_operator() && !has_own_left_side
        || relation.is_none() && !is_gathered
}

/// What the later phrases of a row are.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Claim,
    Condition,
    Reason,
}

pub fn chains(display: &[Item], is_gathered: bool) -> Vec<Chain> {
    let mut chains: Vec<Chain> = Vec::new();
    // What is said before the first claim holds of them all.
    let mut preamble = Chain::default();
    for row in display.split(|item| item.token() == "\\\\") {
        let (mut role, mut claims) = (Role::Claim, 0);
        for (at, phrase) in phrases(row).into_iter().enumerate() {
            let arrow = phrase.has_sign("\\implies \\iff").cloned();
            let has_prose = phrase.before.iter().any(|item| item.token().is_empty());
            role = match role {
                _ if arrow.is_some() => Role::Claim,
                _ if phrase.has_word(CONDITIONS).is_some() || phrase.has_sign("\\forall").is_some() => Role::Condition,
                Role::Condition
                    if claims == 0
                        && (!phrase.is_simple() && phrase.has_relation() || phrase.has_sign(":").is_some()) =>
                {
                    Role::Claim
                }
                Role::Claim if claims > 0 && has_prose && phrase.has_word("and so hence thus then").is_none() => {
                    Role::Reason
                }
                Role::Claim
                    if claims > 0
                        && !has_prose
                        && phrase.is_simple()
                        && chains.last().is_some_and(|last| last.sides.iter().any(|side| side.len() > 1)) =>
                {
                    Role::Condition
                }
                role => role,
            };
            let qualifier = phrase.qualifier();
            if role == Role::Claim && !phrase.items.is_empty() {
                claims += 1;
                match chains
                    .last_mut()
                    .filter(|last| at == 0 && arrow.is_none() && continues(last, &phrase.items, is_gathered))
                {
                    Some(last) => last.extend(&phrase.items),
                    None => chains.push(Chain { arrow, sides: Vec::new(), ..preamble.clone() }),
                }
                if let Some(last) = chains.last_mut().filter(|last| last.sides.is_empty()) {
                    last.extend(&phrase.items);
                }
            }
            let target = chains.last_mut().unwrap_or(&mut preamble);
            target.qualifier = target.qualifier.take().or(qualifier);
            if role == Role::Condition && phrase.has_relation() {
                target.conditions.push(Chain::of(&phrase.items));
            }
        }
    }
    chains
}
