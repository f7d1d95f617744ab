//! The steps of one display.

use super::chains::{Chain, chains};
use super::layout::{Item, lay_out};
use super::reading::{Quantities, Reader, Unread, has_label, relation, symbol_name};
use super::scope::{Role, Scope, Statement, Uses};
use super::tokens::{Place, Token};

/// One relation of a display.
#[derive(Clone)]
pub struct Step {
    pub place: Place,
    pub reading: Result<Reading, Unread>,
}

#[derive(Clone)]
pub struct Reading {
    /// What the relation is claimed under, as `p => `; or nothing.
    pub premise: String,
    pub left: String,
    pub relation: &'static str,
    pub right: String,
    pub uses: Uses,
}

impl Reading {
    pub fn text(&self) -> String {
        format!("{}{} {} {}", self.premise, self.left, self.relation, self.right)
    }
}

/// What one display says.
#[derive(Default)]
pub struct Content {
    pub steps: Vec<Step>,
    /// The names that it defines with `:=`.
    pub definitions: Vec<(Statement, Uses)>,
    /// The side that the next display may go on from.
    pub last_side: Vec<Item>,
}

pub struct StepReader<'a> {
    pub scope: &'a Scope,
    pub quantities: &'a mut Quantities,
}

impl StepReader<'_> {
    pub fn read(&mut self, tokens: Vec<Token>, is_gathered: bool, last_side: &[Item]) -> Result<Content, Unread> {
        let mut chains = chains(&lay_out(tokens)?, is_gathered);
        let mut content = Content { last_side: last_side.to_vec(), ..Content::default() };
        for at in 0..chains.len() {
            let mut uses = Uses::default();
            if chains[at].sides[0].is_empty() && !content.last_side.is_empty() {
                chains[at].sides[0] = content.last_side.clone();
                uses.guesses.extend((at == 0).then(|| "it is read as going on from the display before".to_string()));
            }
            let chain = &chains[at];
            content.last_side = chain.sides.last().cloned().unwrap_or_default();
            let leads_on = chains.get(at + 1).is_some_and(|next| next.arrow.is_some());
            let before = at.checked_sub(1).map(|before| &chains[before]);
            if chain.arrow.is_some() || !leads_on {
                self.chain(chain, before, uses, &mut content);
            }
        }
        if chains.iter().all(|chain| chain.relations.is_empty()) {
            return Err("it has no relation".to_string());
        }
        Ok(content)
    }

    fn chain(&mut self, chain: &Chain, before: Option<&Chain>, mut uses: Uses, content: &mut Content) {
        let premise = self.premise(chain, before, &mut uses);
        for (at, item) in chain.relations.iter().enumerate() {
            let (left, right) = (&chain.sides[at], &chain.sides[at + 1]);
            let definition = match item.token() {
                "\\coloneqq" => self.definition(left, right).or_else(|| self.definition(right, left)),
                "\\eqqcolon" => self.definition(right, left),
                _ => None,
            };
            if let Some(definition) = definition {
                content.definitions.push(definition);
                continue;
            }
            // After `L := a`, the chain goes on from `a`; the name holds only from the next display.
            let left =
                if at > 0 && chain.relations[at - 1].token() == "\\eqqcolon" { &chain.sides[at - 1] } else { left };
            let reading = premise.clone().and_then(|premise| {
                if item.is_among("\\coloneqq \\eqqcolon") {
                    return Err("it is a definition, but not of a new name as a number".to_string());
                }
                let mut reader = Reader::new(self.scope, self.quantities);
                let (relation, left, right) = (relation(item)?, reader.side(left)?, reader.side(right)?);
                reader.uses.add(&uses);
                Ok(Reading { premise, left, relation, right, uses: reader.uses })
            });
            let is_equivalence = chain.arrow.as_ref().is_some_and(|arrow| arrow.token() == "\\iff");
            let reading = match reading {
                Ok(_) if is_equivalence && chain.relations.len() > 1 => Err("a chain follows `\\iff`".to_string()),
                reading => reading,
            };
            content.steps.push(Step { place: item.place, reading });
        }
    }

    fn premise(&mut self, chain: &Chain, before: Option<&Chain>, uses: &mut Uses) -> Result<String, Unread> {
        let mut premise = String::new();
        let unread = |words: &str| {
            format!("`{words}` may qualify it, and is not read; say it with `% leq: assume`, outside the display")
        };
        uses.guesses.extend(chain.qualifier.as_deref().map(unread));
        let conditions = chain
            .conditions
            .iter()
            .chain(before.filter(|_| chain.arrow.is_some()).iter().flat_map(|before| &before.conditions))
            .cloned()
            .collect::<Vec<_>>();
        for condition in &conditions {
            let mut reader = Reader::new(self.scope, self.quantities);
            match reader.proposition(condition) {
                Ok(text) => {
                    premise += &format!("{text} => ");
                    uses.add(&reader.uses);
                }
                Err(_) => drop(uses.guesses.insert(unread(&condition.latex()))),
            }
        }
        if let Some(arrow) = &chain.arrow {
            let mut reader = Reader::new(self.scope, self.quantities);
            let text = reader.proposition(before.ok_or_else(|| format!("nothing stands before `{arrow}`"))?)?;
            if arrow.token() == "\\iff" && !premise.is_empty() {
                return Err("an equivalence has a condition".to_string());
            }
            premise += &format!("{text} {} ", if arrow.token() == "\\iff" { "<=>" } else { "=>" });
            uses.add(&reader.uses);
        }
        Ok(premise)
    }

    /// `name := value`, for a name that means nothing yet.
    fn definition(&mut self, name: &[Item], value: &[Item]) -> Option<(Statement, Uses)> {
        let [symbol] = name else { return None };
        let name = symbol_name(symbol)
            .filter(|name| self.scope.find(name).is_none() && (symbol.superscript.is_none() || has_label(symbol)))?;
        let mut reader = Reader::new(self.scope, self.quantities);
        let body = reader.side(value).ok().filter(|_| !reader.uses.quantities.contains(&name))?;
        Some((Statement::Let(name, Role::Number, format!("= {body}")), reader.uses))
    }
}
