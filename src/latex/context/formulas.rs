//! Makes the steps and facts of one formula.

use super::Reader;
use super::facts::{defined, is_about_named_set, is_assignment, is_range, parameters};
use super::scope::Life;
use super::sentences::Shared;
use crate::kernel::Op;
use crate::latex::display::{Chain, unread_condition};
use crate::latex::formula::{Ambiguities, Expr, Parser, Unread};
use crate::latex::layout::{Item, extent, is_symbol};
use crate::latex::model::{Link, Origin, Passage, Reading, Stance, Step};
use crate::latex::outline::Environment;
use crate::latex::prose::{Cue, Mood};
use crate::latex::tex::Place;

const MOST_RELATIONS: usize = 200;

/// A formula as chains, before its terms are read.
pub struct Laid {
    pub place: Place,
    pub number: u32,
    pub is_display: bool,
    pub is_resumed: bool,
    pub labels: Vec<(String, Place)>,
    pub references: Vec<String>,
    pub chains: Result<Vec<Chain>, Unread>,
    /// What the words around it say of its symbols.
    pub described: Vec<Chain>,
    pub subjects: Vec<Item>,
}

impl Laid {
    fn compares(&self) -> bool {
        self.chains
            .iter()
            .flatten()
            .flat_map(|chain| &chain.relations)
            .any(|sign| sign.is_among("= < > \\le \\ge \\ne"))
    }

    pub fn states(&self) -> bool {
        self.is_display
            || !self.described.is_empty()
            || self.chains.iter().flatten().any(|chain| !chain.relations.is_empty())
    }
}

/// What a sentence has a formula for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It restricts the rest of its sentence.
    Condition {
        is_range: bool,
    },
    /// Unless `is_whole`, only a definition or a range in it is given, and the rest is claimed.
    Hypothesis {
        is_firm: bool,
        is_whole: bool,
        life: Life,
    },
    Reason,
    Claim(Stance),
}

impl Purpose {
    pub fn is_claim(self) -> bool {
        matches!(self, Purpose::Claim(_) | Purpose::Reason)
    }
}

/// One formula, while its chains are read.
struct Work<'a> {
    laid: &'a Laid,
    purpose: Purpose,
    shared: &'a mut Shared,
    /// Whether it says nothing that holds by itself.
    is_alternative: bool,
    /// The `% leq: assume next` before it.
    assumed: Option<Place>,
    steps: Vec<usize>,
    /// The facts of each chain, with the place where the chain starts.
    facts: Vec<(Place, Vec<usize>)>,
}

impl Reader {
    pub(super) fn purpose(&self, mood: Mood, laid: Option<&Laid>) -> Purpose {
        let (environment, is_display) = (self.environment(), laid.is_some_and(|laid| laid.is_display));
        let hypothesis = |is_firm, is_whole| Purpose::Hypothesis { is_firm, is_whole, life: Life::Block };
        let is_statement = environment == Some(Environment::Theorem);
        match (mood.cue, environment) {
            (Some(Cue::If), Some(Environment::Definition)) | (Some(Cue::Wish), Some(Environment::Definition)) => {
                Purpose::Hypothesis { is_firm: false, is_whole: true, life: Life::Sentence }
            }
            (Some(Cue::If), _) => Purpose::Condition { is_range: false },
            (Some(Cue::For), _) => Purpose::Condition { is_range: true },
            (Some(Cue::Wish), Some(Environment::Theorem)) if !is_display => hypothesis(false, false),
            (Some(Cue::Wish), _) => Purpose::Claim(Stance::Mentioned),
            (Some(Cue::Goal), _) => Purpose::Claim(Stance::Goal),
            (_, Some(Environment::Assumption)) => hypothesis(true, true),
            (Some(Cue::Suppose), Some(Environment::Proof)) => {
                Purpose::Hypothesis { is_firm: true, is_whole: true, life: Life::Case }
            }
            (Some(Cue::Suppose), _) => hypothesis(true, true),
            (Some(Cue::Define), _) => hypothesis(true, !is_display || is_statement),
            (Some(Cue::Describe), _) => hypothesis(is_statement && !is_display, !is_display),
            (_, Some(Environment::Definition | Environment::Algorithm)) => hypothesis(true, false),
            (None, _) if !is_display => hypothesis(is_statement, false),
            (Some(Cue::Reason), _) if !is_display => Purpose::Reason,
            _ => Purpose::Claim(Stance::Asserted),
        }
    }

    pub(super) fn read_formula(&mut self, laid: Laid, mut purpose: Purpose, mood: Mood, shared: &mut Shared) {
        let assumed = if laid.is_display { self.pending.assumed.take() } else { None };
        let is_skipped =
            laid.is_display && std::mem::take(&mut self.pending.is_skipped) || self.is_skipped && assumed.is_none();
        if is_skipped || !laid.is_display && self.environment() == Some(Environment::Float) {
            self.paper.skipped += usize::from(laid.is_display);
            self.last_side.take_if(|_| laid.is_display);
            return;
        }
        if assumed.is_some() {
            purpose = Purpose::Hypothesis { is_firm: true, is_whole: true, life: Life::Declared };
        }
        if purpose == (Purpose::Condition { is_range: true }) {
            shared.universal.extend(laid.subjects.iter().filter_map(|subject| self.key_of(subject, laid.number)));
        }
        let (is_alternative, steps, facts) = (mood.is_alternative && assumed.is_none(), Vec::new(), Vec::new());
        let mut work = Work { laid: &laid, purpose, shared, is_alternative, assumed, steps, facts };
        match &laid.chains {
            Ok(chains) if chains.iter().map(|chain| chain.relations.len()).sum::<usize>() > MOST_RELATIONS => {
                self.unread(&mut work, laid.place, format!("it is past the limit of {MOST_RELATIONS} relations"))
            }
            Ok(chains) if laid.is_display && chains.iter().all(|chain| chain.relations.is_empty()) => {
                self.last_side = chains.last().map(|chain| (chain.sides[0].clone(), None));
                self.unread(&mut work, laid.place, "it has no relation".to_string())
            }
            Ok(chains) => {
                // A definition may stand after the claim that uses it.
                let mut order: Vec<usize> = (0..chains.len()).collect();
                order.sort_by_key(|at| !chains[*at].is_definition());
                order.into_iter().for_each(|at| self.chain(&mut work, chains, at));
            }
            Err(reason) => self.unread(&mut work, laid.place, reason.clone()),
        }
        if !work.purpose.is_claim() {
            (0..laid.described.len()).for_each(|at| self.chain(&mut work, &laid.described, at));
        }
        let keys: Vec<String> = laid.subjects.iter().filter_map(|subject| self.key_of(subject, laid.number)).collect();
        self.seen.extend(keys);
        self.record(work);
    }

    fn key_of(&self, symbol: &Item, formula: u32) -> Option<String> {
        let mut parser = Parser::new(&self.declarations, self.paper.usage.at(formula), Ambiguities::default());
        Some(parser.term(std::slice::from_ref(symbol)).ok()?.key()?.to_string())
    }

    /// Notes the passage, and what its labels stand for.
    fn record(&mut self, Work { laid, steps, facts, .. }: Work) {
        for (label, place) in &laid.labels {
            let chain =
                facts.iter().filter(|(start, _)| start <= place).max_by_key(|(start, _)| *start).or(facts.first());
            self.labelled.insert(label.clone(), chain.map(|(_, facts)| facts.clone()).unwrap_or_default());
        }
        if laid.is_display {
            self.pending.cited.clear();
            self.pending.lemmas.clear();
        }
        let resumed = self.paper.passages.iter_mut().rfind(|passage| passage.is_display).filter(|_| laid.is_resumed);
        if let Some(passage) = resumed.filter(|passage| passage.place.file == laid.place.file) {
            passage.place = passage.place.with(laid.place);
            return passage.steps.extend(steps);
        }
        let kind = if laid.is_display { "display" } else { "inline" };
        let name = laid
            .labels
            .first()
            .map_or_else(|| format!("{kind}_{}", self.paper.line(laid.place)), |(label, _)| label.clone());
        if !steps.is_empty() {
            self.paper.passages.push(Passage { name, is_display: laid.is_display, place: laid.place, steps });
        }
    }

    fn unread(&mut self, work: &mut Work, place: Place, reason: Unread) {
        self.frames.last_mut().into_iter().for_each(|frame| frame.is_incomplete = true);
        if let Some(directive) = work.assumed {
            return self.fail(
                directive,
                crate::syntax::Diagnostic::unplaced(format!("the display to assume is not read: {reason}")),
            );
        }
        if matches!(work.purpose, Purpose::Condition { .. }) {
            work.shared.is_restricted = true;
            work.shared.doubts.push("a condition in its sentence is not read".to_string());
        }
        if work.laid.is_display || work.purpose.is_claim() && work.laid.compares() {
            self.step(work, place, Stance::Asserted, Err(reason), None);
        }
    }

    fn step(
        &mut self,
        work: &mut Work,
        place: Place,
        stance: Stance,
        reading: Result<Reading, Unread>,
        link: Option<Link>,
    ) -> usize {
        let labels = work.laid.references.iter().chain(&work.shared.cited);
        let mut cited: Vec<usize> = labels.filter_map(|label| self.labelled.get(label)).flatten().copied().collect();
        let lemmas = if work.laid.is_display { self.pending.lemmas.clone() } else { Vec::new() };
        cited.splice(0..0, self.pending.cited.iter().copied().filter(|_| work.laid.is_display));
        let own = self.frames.iter().filter_map(|frame| frame.theorem).flat_map(|at| &self.theorems[at].conclusions);
        let own: Vec<usize> = own.copied().collect();
        cited.retain(|fact| !own.contains(fact));
        self.paper.steps.push(Step {
            place,
            stance,
            is_inline: !work.laid.is_display,
            reading,
            doubts: work.shared.doubts.clone(),
            is_hypothetical: work.shared.is_restricted
                || self.is_absurd
                || self.frames.iter().any(|frame| frame.is_absurd),
            scope: self.scope.facts(),
            cited,
            lemmas,
            previous: None,
            theorem: None,
            link,
        });
        work.steps.push(self.paper.steps.len() - 1);
        self.paper.steps.len() - 1
    }

    fn is_readable(&self, chain: &Chain, formula: u32) -> bool {
        Parser::new(&self.declarations, self.paper.usage.at(formula), Ambiguities::default()).chain(chain).is_ok()
    }

    fn chain(&mut self, work: &mut Work, chains: &[Chain], at: usize) {
        let (mut chain, formula) = (chains[at].clone(), work.laid.number);
        let Some(first) = chain.relations.first().map(|sign| sign.place) else {
            let is_listed = chain.sides[0].iter().all(|item| is_symbol(item) || item.token() == "\\dots");
            if work.laid.is_display && !is_listed {
                self.unread(work, chain.sides[0][0].place, format!("`{}` has no relation", chain.latex()));
            }
            return;
        };
        let mut doubts: Vec<String> = chain.doubt.iter().cloned().collect();
        let mut previous = None;
        if chain.sides[0].is_empty()
            && work.laid.is_display
            && let Some((side, step)) = &self.last_side
        {
            (chain.sides[0], previous) = (side.clone(), *step);
            doubts.extend(
                (at == 0 && !work.laid.is_resumed)
                    .then(|| "it is read as going on from the display before".to_string()),
            );
        }
        // What stands before an arrow on one row is only supposed. On a row of its own, it is claimed too.
        let next_arrow = chains.get(at + 1).and_then(|next| next.arrow.as_ref());
        if let Some(arrow) = next_arrow.filter(|_| chain.arrow.is_none()) {
            if !chains[at + 1].starts_row || !work.laid.is_display {
                return;
            }
            doubts.push(format!("it stands before `{arrow}`, and may be only supposed"));
        }
        let (conditions, equivalent) =
            match self.conditions(work, &chain, at.checked_sub(1).map(|at| &chains[at]), &mut doubts) {
                Ok(found) => found,
                Err(reason) => {
                    return chain.relations.iter().for_each(|sign| self.unread(work, sign.place, reason.clone()));
                }
            };
        work.facts.push((first.with(extent(&chain.sides[0])), Vec::new()));
        let (mut run, mut has_definition) = (Vec::new(), false);
        for (sign, sides) in chain.relations.iter().zip(chain.sides.windows(2)) {
            let (mut left, mut right) = (sides[0].clone(), sides[1].clone());
            let is_named = |side: &[Item]| side.first().is_some_and(is_symbol) && !side.iter().any(Item::is_operator);
            if sign.token() == "\\eqqcolon" || sign.token() == "\\coloneqq" && !is_named(&left) && is_named(&right) {
                std::mem::swap(&mut left, &mut right);
            }
            let link = Link {
                left,
                sign: sign.clone(),
                right,
                conditions: conditions.clone(),
                equivalent: equivalent.clone(),
                formula,
            };
            let step = self.link(work, &chain, link, &doubts, (sign.place == first, &mut has_definition));
            if let Some(step) = step {
                self.paper.steps[step].previous = previous;
            }
            previous = step;
            self.join(work, &mut run, step);
        }
        if work.laid.is_display {
            self.last_side = chain.sides.last().map(|side| (side.clone(), previous));
        }
    }

    /// What a chain is claimed under, and what it is said to be equivalent to.
    fn conditions(
        &mut self,
        work: &mut Work,
        chain: &Chain,
        before: Option<&Chain>,
        doubts: &mut Vec<String>,
    ) -> Result<(Vec<Chain>, Option<Chain>), Unread> {
        let before = before.filter(|_| chain.arrow.is_some());
        let mut conditions = Vec::new();
        for condition in chain.conditions.iter().chain(before.iter().flat_map(|before| &before.conditions)) {
            if condition.relations.iter().any(|sign| sign.token() == "\\coloneqq") {
                let (purpose, steps, facts) = (Purpose::Claim(Stance::Asserted), Vec::new(), Vec::new());
                let mut inner = Work { purpose, steps, facts, shared: work.shared, assumed: None, ..*work };
                self.chain(&mut inner, std::slice::from_ref(condition), 0);
                work.steps.append(&mut inner.steps);
            } else if self.is_readable(condition, work.laid.number) {
                conditions.push(condition.clone());
            } else {
                doubts.push(unread_condition(&condition.latex()));
            }
        }
        match (before, chain.arrow.as_ref().map(Item::token)) {
            (Some(before), _) if before.relations.is_empty() || before.sides[0].is_empty() => {
                doubts.push("what it follows from is not read".into())
            }
            (Some(_), Some("\\iff")) if chain.relations.len() > 1 => return Err("a chain follows `\\iff`".to_string()),
            (Some(before), Some("\\iff")) => return Ok((conditions, Some(before.clone()))),
            (Some(before), _) => conditions.push(before.clone()),
            (None, Some(_)) => doubts.push("what it follows from is not in the display".into()),
            (None, None) => {}
        }
        Ok((conditions, None))
    }

    /// Reads one relation, and gives its step if it is a claim.
    fn link(
        &mut self,
        work: &mut Work,
        chain: &Chain,
        link: Link,
        doubts: &[String],
        (is_first, has_definition): (bool, &mut bool),
    ) -> Option<usize> {
        let place = link.sign.place;
        let reading = link.read(&self.paper.usage, &self.declarations, Ambiguities::default());
        let reading = reading.map_err(|reason| self.unread(work, place, reason)).ok()?;
        let name = defined(&reading.claim).map(String::from);
        let is_new = name.as_ref().is_some_and(|key| {
            !self.seen.contains(key)
                && reading.claim.parts[0].as_symbol().is_some()
                && !reading.claim.parts[1].mentions(key)
        });
        self.seen.extend(reading.keys());
        let is_marked = link.sign.is_among("\\coloneqq \\eqqcolon");
        let is_plain = !chain.is_qualified && !work.is_alternative && chain.arrow.is_none();
        let (is_firm, life) = match work.purpose {
            _ if is_marked => (
                true,
                if self.frames.is_empty() && !self.declarations.variables.is_empty() {
                    Life::Declared
                } else {
                    Life::Block
                },
            ),
            Purpose::Condition { .. } => (true, Life::Sentence),
            Purpose::Hypothesis { is_firm, is_whole, life }
                if (is_whole
                    && (!*has_definition
                        || work.assumed.is_some()
                        || is_range(&reading.claim) && !reading.claim.is(Op::Eq)))
                    || is_first && name.is_some()
                    || !work.laid.is_display && is_range(&reading.claim) && !*has_definition =>
            {
                (is_firm, life)
            }
            Purpose::Claim(Stance::Asserted) | Purpose::Reason
                if is_new && is_first && is_plain && self.environment() != Some(Environment::Theorem) =>
            {
                (true, Life::Block)
            }
            _ => return self.claim(work, chain, link, reading, doubts),
        };
        let is_unread_here = doubts.iter().any(|doubt| Some(doubt) != chain.doubt.as_ref()) || chain.is_qualified;
        if is_assignment(&reading.claim) && work.assumed.is_none() && !matches!(life, Life::Sentence | Life::Case) {
            self.forget(reading.claim.parts[0].key().unwrap_or_default());
            self.unread(work, place, "it is an assignment, not a definition".to_string());
        } else if is_unread_here || work.is_alternative {
            // It is no fact, but the line that assumes it is not at fault.
            let (reason, assumed) = (doubts.first().cloned(), work.assumed.take());
            self.unread(work, place, reason.unwrap_or_else(|| "\"or\" may qualify it".to_string()));
            work.assumed = assumed;
        } else {
            let defines = is_marked || is_new || work.assumed.is_none() && life == Life::Block;
            let origin = name.filter(|_| defines).map_or(Origin::Hypothesis, Origin::Definition);
            *has_definition |= origin != Origin::Hypothesis;
            self.give(work, chain, reading, (origin, is_firm && doubts.is_empty(), life));
        }
        None
    }

    fn give(
        &mut self,
        work: &mut Work,
        chain: &Chain,
        mut reading: Reading,
        (origin, is_firm, life): (Origin, bool, Life),
    ) {
        let place = reading.claim.place;
        if work.laid.is_display {
            self.step(work, place, Stance::Given, Ok(reading.clone()), None);
        }
        let is_condition = matches!(work.purpose, Purpose::Condition { .. });
        if !is_condition && work.assumed.is_none() {
            // "For `x > 0`, let `f(x) = …`" is about such `x`. "If `x > 0`, let `y = …`" is about this case.
            let keys = reading.keys();
            let restricts = |fact: &&usize| {
                let condition = &self.paper.facts[**fact];
                origin == Origin::Hypothesis || condition.keys.iter().any(|key| keys.contains(key))
            };
            let conditions = work.shared.conditions.iter().filter(restricts);
            reading.premises.extend(conditions.map(|fact| self.paper.facts[*fact].reading.claim.clone()));
        }
        let is_supposed = life <= Life::Case;
        let parameters = if matches!(origin, Origin::Definition(_)) { parameters(&reading.claim) } else { Vec::new() };
        let origin = if work.assumed.is_some() { Origin::Directive } else { origin };
        let is_sure =
            is_firm && (work.assumed.is_some() || is_condition || !work.shared.is_hedged && !work.shared.is_restricted);
        let universal = if is_condition || work.assumed.is_some() {
            Vec::new()
        } else {
            [self.universal(work, chain), parameters].concat()
        };
        let fact = self.fact(reading, origin, place);
        let made = &mut self.paper.facts[fact];
        (made.is_firm, made.universal, made.is_general) =
            (made.is_firm && is_sure, universal, !is_supposed && work.assumed.is_none());
        work.shared.conditions.extend(is_condition.then_some(fact));
        work.facts.last_mut().into_iter().for_each(|(_, facts)| facts.push(fact));
        self.put_in_force(fact, life);
    }

    /// The symbols that "for all" introduces, in the sentence or beside the chain.
    fn universal(&self, work: &Work, chain: &Chain) -> Vec<String> {
        let beside = chain.quantified.iter().filter_map(|symbol| self.key_of(symbol, work.laid.number));
        work.shared.universal.iter().cloned().chain(beside).collect()
    }

    fn claim(
        &mut self,
        work: &mut Work,
        chain: &Chain,
        link: Link,
        mut reading: Reading,
        doubts: &[String],
    ) -> Option<usize> {
        let place = link.sign.place;
        let stance = match work.purpose {
            _ if work.is_alternative => Stance::Mentioned,
            Purpose::Claim(stance) => stance,
            _ => Stance::Asserted,
        };
        if !work.laid.is_display && (stance == Stance::Mentioned || is_about_named_set(&reading.claim)) {
            return None;
        }
        let step = self.step(work, place, stance, Ok(reading.clone()), Some(link));
        self.paper.steps[step].doubts.extend_from_slice(doubts);
        self.paper.steps[step].is_hypothetical |= chain.is_qualified || chain.doubt.is_some();
        if stance == Stance::Asserted && !chain.is_qualified {
            // A row that follows from the one before is claimed outright.
            if chain.starts_row
                && chain.arrow.as_ref().is_some_and(|arrow| arrow.token() == "\\implies")
                && doubts.is_empty()
            {
                reading.premises.pop();
            }
            self.state_claim(work, reading, vec![step], self.universal(work, chain));
        }
        Some(step)
    }

    fn state_claim(&mut self, work: &mut Work, reading: Reading, steps: Vec<usize>, universal: Vec<String>) {
        let place = self.paper.steps[steps[steps.len() - 1]].place;
        let is_same =
            |step: &usize| self.paper.steps[*step].reading.as_ref().is_ok_and(|own| own.premises == reading.premises);
        let is_firm = steps.iter().all(is_same);
        let fact = self.fact(reading, Origin::Claim(steps), place);
        let made = &mut self.paper.facts[fact];
        (made.universal, made.is_general, made.is_firm) = (universal, true, made.is_firm && is_firm);
        work.facts.last_mut().into_iter().for_each(|(_, facts)| facts.push(fact));
        self.put_in_force(fact, Life::Block);
    }

    /// Adds a step to a run of steps in one direction, and states what the run says of its two ends.
    fn join(&mut self, work: &mut Work, run: &mut Vec<usize>, step: Option<usize>) {
        let reading =
            |step: &usize| self.paper.steps[*step].reading.as_ref().ok().filter(|it| it.claim.sides().is_some());
        let is_fact =
            |step: &usize| self.paper.facts.last().is_some_and(|fact| fact.origin == Origin::Claim(vec![*step]));
        let Some(step) = step.filter(|step| reading(step).is_some() && is_fact(step)) else { return run.clear() };
        run.push(step);
        let has = |ops: [Op; 2]| run.iter().filter_map(reading).any(|link| ops.iter().any(|op| link.claim.is(*op)));
        let op = match (has([Op::Le, Op::Lt]), has([Op::Ge, Op::Gt])) {
            (true, true) => return *run = vec![step],
            (true, false) => Op::Le,
            (false, true) => Op::Ge,
            (false, false) => Op::Eq,
        };
        let (Some(first), Some(last), true) = (reading(&run[0]), reading(&step), run.len() > 1) else { return };
        let claim = Expr::op(op, [first.claim.parts[0].clone(), last.claim.parts[1].clone()], last.claim.place);
        let ambiguities =
            run.iter().filter_map(reading).fold(Ambiguities::default(), |all, link| all.and(link.ambiguities));
        let whole = Reading { claim, ambiguities, ..last.clone() };
        let universal = self.paper.facts[self.paper.facts.len() - 1].universal.clone();
        self.state_claim(work, whole, run.clone(), universal);
    }
}
