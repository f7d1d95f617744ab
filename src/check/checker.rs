//! Checks the declarations of a program, each on demand and in any order.
//!
//! A declaration is first tried with the statements before it taken on trust, so that all can be tried at once. If it
//! used one that failed, it is tried again without. Then the kernel's `Ledger` rules on the last try.
//! A declaration sees only earlier ones, so this ends, and no result depends on the order of work.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::declaration::{self, Tried};
use super::library::is_foundation;
use super::memory::Memory;
use super::order::Order;
use super::outcome::{Finding, Outcome, Verdict};
use super::statements::{Settings, Statements};
use crate::elaborate::{Declaration, Form, Module, Program, Statement};
use crate::kernel::{Axioms, Evidence, Ruling, Source, Theorem};
use crate::syntax::Diagnostic;

/// After this many tries that each used something unproved, all that is unproved is left out at once.
const RETRIES: usize = 2;

pub struct Checker {
    pub(super) statements: Arc<Statements>,
    memory: Option<Arc<Memory>>,
    first_tries: Vec<OnceLock<Option<Tried>>>,
    outcomes: Vec<OnceLock<Option<Outcome>>>,
}

impl Checker {
    /// Nothing is checked until it is asked for. Once `cancelled` is set, whatever is left comes out unknown.
    pub fn new(program: &Program, effort: u32, cancelled: Arc<AtomicBool>) -> Checker {
        let settings = Settings { effort, cancelled, cache: None, traced: Vec::new() };
        Checker::of(Statements::new(Order::new(program), program.standard.clone(), settings))
    }

    fn of(statements: Statements) -> Checker {
        let (first_tries, outcomes) = statements.order.declarations().map(|_| Default::default()).unzip();
        Checker { statements: Arc::new(statements), memory: None, first_tries, outcomes }
    }

    fn settings(&mut self) -> &mut Settings {
        &mut Arc::get_mut(&mut self.statements).expect("nothing is being checked yet").settings
    }

    pub fn remembering(mut self, memory: Option<Arc<Memory>>) -> Checker {
        self.settings().cache = memory.as_ref().map(|memory| memory.cache.clone());
        Checker { memory, ..self }
    }

    /// Records the searches of the declarations of these names.
    pub fn tracing(mut self, names: Vec<String>) -> Checker {
        self.settings().traced = names;
        self
    }

    /// With a declaration that is in no file, as if it stood at the end of `module`.
    pub fn adopting(self, declaration: &Arc<Declaration>, module: &Module) -> Checker {
        let Statements { mut order, admitted, settings, .. } =
            Arc::into_inner(self.statements).expect("nothing is being checked yet");
        order.adopt(declaration, module);
        Checker { memory: self.memory, ..Checker::of(Statements::new(order, admitted.standard, settings)) }
    }

    /// The statement, with any `with` carried out. The error is absent if it is another declaration's.
    pub fn statement(&self, declaration: &Declaration) -> Result<Arc<Statement>, Option<Diagnostic>> {
        self.statements.statement(declaration)
    }

    /// The bad `with` that leaves a declaration without a statement: its own, or a parent's.
    pub fn error(&self, declaration: &Declaration) -> Option<Diagnostic> {
        match (self.statement(declaration).err()?, &declaration.form) {
            (None, Form::Specialised(with)) => self.error(&with.parent),
            (error, _) => error,
        }
    }

    /// Does the work that waits for no other verdict. Calling it is optional.
    pub fn attempt(&self, declaration: &Declaration) {
        self.statements.order.node(declaration).map(|node| self.first_try(node));
    }

    /// The result, unless the declaration is bad input.
    pub fn outcome(&self, declaration: &Declaration) -> Option<&Outcome> {
        self.settled(self.statements.order.node(declaration)?)
    }

    /// The result behind a theorem's source, unless that is in the embedded library.
    pub fn outcome_of(&self, source: &Source) -> Option<&Outcome> {
        self.settled(self.statements.node_of(source)?)
    }

    /// Whether all that a theorem used is settled as holding.
    pub(super) fn stands(&self, theorem: &Theorem) -> bool {
        theorem.sources().iter().all(|source| self.support(source).is_some())
    }

    /// The names of the cited axioms under a source that holds.
    pub(super) fn axioms_under(&self, source: &Arc<Source>) -> Vec<String> {
        cited(&self.support(source).unwrap_or_default())
    }

    fn support(&self, source: &Arc<Source>) -> Option<Axioms> {
        // A theorem from an earlier run may use library lemmas that this one has not read.
        self.statements.rule_of(source);
        self.outcome_of(source);
        self.statements.ledger.support([source])
    }

    fn tried(&self, node: usize, excluded: &BTreeSet<usize>, wanted: &[usize]) -> Option<Tried> {
        match &self.memory {
            Some(memory) => memory.check(&self.statements, node, excluded, wanted),
            None => declaration::check(&self.statements, None, node, excluded, wanted),
        }
    }

    fn first_try(&self, node: usize) -> Option<&Tried> {
        self.first_tries[node].get_or_init(|| self.tried(node, &BTreeSet::new(), &[])).as_ref()
    }

    fn settled(&self, node: usize) -> Option<&Outcome> {
        self.outcomes[node].get_or_init(|| Some(self.ruled(node, self.last_try(node)?))).as_ref()
    }

    fn holds(&self, node: usize) -> bool {
        self.settled(node).is_some_and(|outcome| outcome.verdict().holds())
    }

    /// A try that used nothing that failed, unless no other try would differ.
    fn last_try(&self, node: usize) -> Option<Tried> {
        let mut tried = self.first_try(node)?.clone();
        let (mut excluded, mut wanted) = (BTreeSet::new(), Vec::new());
        for round in 0.. {
            let used = tried.trusted.iter().filter_map(|source| self.statements.node_of(source));
            let failed: BTreeSet<usize> = used.filter(|used| !self.holds(*used)).collect();
            if failed.is_subset(&excluded) {
                break;
            }
            excluded.extend(&failed);
            wanted.extend(failed);
            if round == RETRIES {
                excluded.extend(self.statements.order.earlier(node).iter().filter(|earlier| !self.holds(**earlier)));
            }
            tried = self.tried(node, &excluded, &wanted)?;
        }
        Some(tried)
    }

    /// The outcome of a try, with the verdicts that the ledger gives.
    fn ruled(&self, node: usize, Tried { mut outcome, trusted, evidence }: Tried) -> Outcome {
        let lacking = trusted.iter().filter(|source| self.support(source).is_none());
        let lacking: Vec<String> = lacking.map(|source| format!("`{}`", source.name)).collect();
        if !lacking.is_empty() {
            let findings = outcome.steps.iter_mut().map(|step| &mut step.finding).chain([&mut outcome.finding]);
            let proved = findings.filter(|finding| finding.verdict == Verdict::Proved);
            proved.for_each(|finding| *finding = Finding::needing(lacking.clone()));
        }
        self.statements.rule(node);
        let evidence = if outcome.verdict() == Verdict::Unknown { Evidence::Nothing } else { evidence };
        let verdict = match self.statements.ledger.settle(node, &evidence) {
            Ruling::Proved(axioms) => {
                outcome.rests_on = cited(axioms);
                Verdict::Proved
            }
            Ruling::Assumed => Verdict::Assumed,
            Ruling::Refuted => Verdict::Refuted,
            Ruling::Unknown => Verdict::Unknown,
        };
        if verdict != outcome.verdict() {
            outcome.finding = Finding::unknown("the kernel did not accept the evidence for this statement");
        }
        outcome
    }
}

/// The names of these axioms, without the library's foundations.
fn cited(axioms: &Axioms) -> Vec<String> {
    let names: BTreeSet<String> = axioms.iter().filter(|it| !is_foundation(it)).map(|it| it.name.to_string()).collect();
    names.into_iter().collect()
}
