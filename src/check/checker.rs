//! Checks the declarations of a program, each on demand and in any order.
//!
//! A declaration is first tried with the statements before it taken on trust, so that all can be tried at once. It is
//! then settled: it is proved only if all that it used is settled as proved or assumed. Otherwise it is tried again
//! without what failed. A declaration sees only earlier ones, so this ends, and no result depends on the order of work.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::corollary::{self, Derived};
use super::declaration::{self, Tried};
use super::library::{Admitted, Visible, is_foundation, on_trust};
use super::memory::Memory;
use super::outcome::{Finding, Outcome, Verdict};
use super::testing::{Stage, Tested, test};
use crate::elaborate::{Declaration, Form, Module, Program, Statement};
use crate::kernel::{self, Claim, Name, Standing};
use crate::prove::Context;
use crate::prove::budget::Budget;
use crate::prove::rule::Rule;
use crate::syntax::Diagnostic;

/// The work allowed for one step at effort 1.
const STEP_BUDGET: u64 = 600_000;

/// An effort as a percentage of the default. Effort 0 is a quick look.
pub(super) fn percent(effort: u32) -> u64 {
    (100 * u64::from(effort)).max(4)
}

/// After this many tries that each used something unproved, all that is unproved is left out at once.
const RETRIES: usize = 2;

pub struct Checker {
    nodes: Vec<Node>,
    by_name: FxHashMap<(Name, Name), usize>,
    pub(super) admitted: Admitted,
    pub(super) effort: u32,
    cancelled: Arc<AtomicBool>,
    pub(super) memory: Option<Arc<Memory>>,
}

struct Node {
    declaration: Arc<Declaration>,
    /// The declarations visible at the end of its file, and how many of them come before it.
    view: (Arc<View>, usize),
    derived: OnceLock<Result<Derived, Option<Diagnostic>>>,
    rule: OnceLock<Option<Arc<Rule>>>,
    first_try: OnceLock<Option<Tried>>,
    outcome: OnceLock<Option<Outcome>>,
}

#[derive(Default)]
struct View {
    nodes: Vec<usize>,
    /// The places in `nodes` of those with tags.
    tagged: Vec<usize>,
}

impl Checker {
    /// Nothing is checked until it is asked for. Once `cancelled` is set, whatever is left comes out unknown.
    pub fn new(program: &Program, effort: u32, cancelled: Arc<AtomicBool>) -> Checker {
        let admitted = Admitted::new(program.standard.clone());
        let mut checker =
            Checker { nodes: Vec::new(), by_name: FxHashMap::default(), admitted, effort, cancelled, memory: None };
        for module in &program.modules {
            for (at, declaration) in module.declarations().enumerate() {
                checker
                    .by_name
                    .insert((declaration.origin.clone(), declaration.name.clone()), checker.nodes.len() + at);
            }
            let view = Arc::new(checker.view(module));
            for (at, declaration) in module.visible_declarations().enumerate() {
                if declaration.origin == module.origin {
                    checker.nodes.push(Node::new(declaration.clone(), view.clone(), at));
                }
            }
        }
        checker
    }

    pub fn remembering(self, memory: Option<Arc<Memory>>) -> Checker {
        Checker { memory, ..self }
    }

    /// Adds a declaration that is in no file, as if it stood at the end of `module`.
    pub fn adopt(&mut self, declaration: &Arc<Declaration>, module: &Module) {
        let view = Arc::new(self.view(module));
        self.by_name.insert((declaration.origin.clone(), declaration.name.clone()), self.nodes.len());
        self.nodes.push(Node::new(declaration.clone(), view.clone(), view.nodes.len()));
    }

    fn view(&self, module: &Module) -> View {
        let mut view = View::default();
        for declaration in module.visible_declarations() {
            // The library's own tags are found through the library.
            if !declaration.tags.is_empty() && module.library_file.is_none() {
                view.tagged.push(view.nodes.len());
            }
            view.nodes.extend(self.node_of(&declaration.origin, &declaration.name));
        }
        view
    }

    /// The statement, with any `with` carried out. The error is absent if it is another declaration's.
    pub fn statement(self: &Arc<Self>, declaration: &Declaration) -> Result<Arc<Statement>, Option<Diagnostic>> {
        match (self.node_of(&declaration.origin, &declaration.name), &declaration.form) {
            (Some(node), _) => {
                self.derived(node).as_ref().map(|derived| derived.statement.clone()).map_err(Clone::clone)
            }
            (None, Form::Stated(statement)) => Ok(Arc::new(statement.clone())),
            (None, Form::Specialised(_)) => Err(None),
        }
    }

    /// The bad `with` that leaves a declaration without a statement: its own, or a parent's.
    pub fn error(self: &Arc<Self>, declaration: &Declaration) -> Option<Diagnostic> {
        match (self.statement(declaration).err()?, &declaration.form) {
            (None, Form::Specialised(with)) => self.error(&with.parent),
            (error, _) => error,
        }
    }

    /// Does the work that waits for no other verdict. Calling it is optional.
    pub fn attempt(self: &Arc<Self>, declaration: &Declaration) {
        self.node_of(&declaration.origin, &declaration.name).map(|node| self.first_try(node));
    }

    /// The result, unless the declaration is bad input.
    pub fn outcome(self: &Arc<Self>, declaration: &Declaration) -> Option<&Outcome> {
        self.settled(self.node_of(&declaration.origin, &declaration.name)?)
    }

    /// The result behind a theorem's source, unless that is in the embedded library.
    pub fn outcome_of(self: &Arc<Self>, source: &kernel::Source) -> Option<&Outcome> {
        self.settled(self.node_of(&source.origin, &source.name)?)
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub(super) fn test(&self, claim: &Claim, is_axiom: bool, stage: Stage) -> Tested {
        let fresh = || test(claim, is_axiom, stage, self.effort);
        self.memory.as_ref().map_or_else(fresh, |memory| memory.tested((claim.clone(), is_axiom, stage), fresh))
    }

    pub(super) fn step_budget(&self) -> u64 {
        if self.is_cancelled() { 0 } else { STEP_BUDGET * percent(self.effort) / 100 }
    }

    pub(super) fn node_of(&self, origin: &Name, name: &Name) -> Option<usize> {
        self.by_name.get(&(origin.clone(), name.clone())).copied()
    }

    pub(super) fn declaration(&self, node: usize) -> &Arc<Declaration> {
        &self.nodes[node].declaration
    }

    pub(super) fn derived(self: &Arc<Self>, node: usize) -> &Result<Derived, Option<Diagnostic>> {
        self.nodes[node].derived.get_or_init(|| match &self.declaration(node).form {
            Form::Stated(statement) => Ok(Derived { statement: Arc::new(statement.clone()), inherited: None }),
            Form::Specialised(with) => corollary::derive(self, node, with),
        })
    }

    /// A declaration's statement, on trust until whatever uses it is settled.
    pub(super) fn rule(self: &Arc<Self>, node: usize) -> Option<Arc<Rule>> {
        let trusted =
            || on_trust(self.declaration(node), self.derived(node).as_ref().ok()?.statement.claim(), Vec::new());
        self.nodes[node].rule.get_or_init(trusted).clone()
    }

    /// The rule of a declaration that is cited, in the program or in the library.
    pub(super) fn cited(self: &Arc<Self>, declaration: &Declaration) -> Option<Arc<Rule>> {
        match self.node_of(&declaration.origin, &declaration.name) {
            Some(node) => self.rule(node),
            None => self.admitted.rule(self.admitted.standard.place_of(&declaration.origin, &declaration.name)?),
        }
    }

    /// A context with no facts, and the lemmas that a declaration may use.
    pub(super) fn context(self: &Arc<Self>, node: usize, excluded: &BTreeSet<usize>) -> Context {
        let Node { declaration, view: (view, count), .. } = &self.nodes[node];
        let standard = &self.admitted.standard;
        let limit = standard.place_of(&declaration.origin, &declaration.name).unwrap_or(standard.end());
        let tagged = view.tagged.iter().take_while(|at| *at < count).map(|at| view.nodes[*at]).collect();
        let library = Visible { checker: self.clone(), node, limit, tagged, excluded: excluded.clone() };

        Context::new(Rc::new(library), Rc::new(Budget::new(self.step_budget()).until(self.cancelled.clone())))
    }

    /// The declarations that this one may use.
    pub(super) fn earlier(&self, node: usize) -> &[usize] {
        let (view, count) = &self.nodes[node].view;
        &view.nodes[..*count]
    }

    fn tried(self: &Arc<Self>, node: usize, excluded: &BTreeSet<usize>, wanted: &[usize]) -> Option<Tried> {
        match &self.memory {
            Some(memory) => memory.check(self, node, excluded, wanted),
            None => declaration::check(self, node, excluded, wanted),
        }
    }

    fn first_try(self: &Arc<Self>, node: usize) -> Option<&Tried> {
        self.nodes[node].first_try.get_or_init(|| self.tried(node, &BTreeSet::new(), &[])).as_ref()
    }

    fn settled(self: &Arc<Self>, node: usize) -> Option<&Outcome> {
        self.nodes[node].outcome.get_or_init(|| self.settle(node)).as_ref()
    }

    fn holds(self: &Arc<Self>, node: usize) -> bool {
        self.settled(node).is_some_and(|outcome| outcome.verdict().holds())
    }

    fn settle(self: &Arc<Self>, node: usize) -> Option<Outcome> {
        let mut tried = self.first_try(node)?.clone();
        let (mut excluded, mut wanted) = (BTreeSet::new(), Vec::new());
        for round in 0.. {
            let failed: Vec<usize> = tried.trusted.iter().copied().filter(|used| !self.holds(*used)).collect();
            if failed.is_empty() {
                break;
            }
            if failed.iter().all(|used| excluded.contains(used)) {
                // Another try would be the same, so nothing in this one can stand.
                let needs =
                    Finding::needing(failed.iter().map(|used| format!("`{}`", self.declaration(*used).name)).collect());
                let Outcome { finding, steps, .. } = &mut tried.outcome;
                let findings = steps.iter_mut().map(|step| &mut step.finding).chain([finding]);
                findings
                    .filter(|finding| finding.verdict == Verdict::Proved)
                    .for_each(|finding| *finding = needs.clone());
                break;
            }
            excluded.extend(failed.iter().copied());
            wanted.extend(failed);
            if round == RETRIES {
                let (view, count) = &self.nodes[node].view;
                excluded.extend(view.nodes[..*count].iter().filter(|earlier| !self.holds(**earlier)));
            }
            tried = self.tried(node, &excluded, &wanted)?;
        }
        let mut outcome = tried.outcome;
        if outcome.verdict() == Verdict::Proved {
            let axioms: BTreeSet<String> = outcome.uses.iter().flat_map(|source| self.axioms_under(source)).collect();
            outcome.rests_on = axioms.into_iter().collect();
        }
        Some(outcome)
    }

    pub(super) fn axioms_under(self: &Arc<Self>, source: &kernel::Source) -> Vec<String> {
        match (&source.standing, self.outcome_of(source)) {
            _ if is_foundation(source) => Vec::new(),
            (Standing::Axiom(_), _) => vec![source.name.to_string()],
            (_, Some(outcome)) => outcome.rests_on.clone(),
            (_, None) => source.uses.iter().map(|axiom| axiom.name.to_string()).collect(),
        }
    }
}

impl Node {
    fn new(declaration: Arc<Declaration>, view: Arc<View>, earlier: usize) -> Node {
        let (derived, rule, first_try, outcome) = Default::default();
        Node { declaration, view: (view, earlier), derived, rule, first_try, outcome }
    }
}
