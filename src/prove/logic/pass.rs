//! How much each search of a step may spend and guess. `strategies` has the order of what it tries.

/// How hard to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Effort {
    /// Whether to use hints, cases, monotonicity and linearity, or only what side conditions need.
    pub deep: bool,
    /// How many more steps may be taken that do not make the goal smaller.
    pub fuel: u8,
    /// What full arithmetic may spend on one goal.
    pub patience: u64,
}

impl Effort {
    /// Only facts and light arithmetic.
    pub const GLANCE: Effort = Effort { deep: false, fuel: 0, patience: 0 };
    pub const LIGHT: Effort = Effort { deep: false, fuel: 2, patience: 0 };
    pub const QUICK: Effort = Effort { deep: false, fuel: 3, patience: 2_000 };

    pub fn deep(patience: u64) -> Effort {
        Effort { deep: true, fuel: 8, patience }
    }

    /// The effort that is left after a step, if one may be taken.
    pub fn less(self) -> Option<Effort> {
        Some(Effort { fuel: self.fuel.checked_sub(1)?, ..self })
    }

    /// The effort for a side condition.
    pub fn side(self) -> Effort {
        if self.deep { Effort { patience: self.patience / 8, ..Effort::QUICK } } else { self }
    }
}

/// What full arithmetic may spend on a premise that may not be needed.
pub const SPECULATIVE_PATIENCE: u64 = 600;

/// One search of a step. A step gets `FRUGAL`, then `FULL`, and then `PATIENT` if that one cut corners.
pub struct Pass {
    pub name: &'static str,
    /// It may spend one part in this many of the budget that is left.
    pub share: Option<u64>,
    /// What arithmetic may spend on one goal. Without a limit, it is half of what is left.
    pub patience: Option<u64>,
    pub facts: Facts,
    pub guesses: Guesses,
    /// Whether it tries a cheap way to a premise before a sure one, or in place of it.
    pub takes_shortcuts: bool,
    /// How many partial bindings of a lemma are extended, and how many bindings of a hint are tried.
    pub beam: usize,
    pub hint_bindings: usize,
    /// The effort and the work for one instance of a quantified fact, if they are less than a side condition's.
    pub instance: Option<(Effort, u64)>,
    /// The same for one fact about an atom.
    pub bound: Option<(Effort, u64)>,
}

/// The facts that arithmetic sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Facts {
    /// Those that shared atoms join to the goal.
    Joined,
    All,
}

/// The instances of lemmas, and the comparisons of atoms, that are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guesses {
    /// Those that something in the goal points to.
    Founded,
    Any,
}

/// Most steps need no guesswork, and most of a full search goes to guesses that fail.
pub static FRUGAL: Pass = Pass {
    name: "frugal pass",
    share: Some(4),
    patience: Some(45_000),
    facts: Facts::Joined,
    guesses: Guesses::Founded,
    takes_shortcuts: true,
    beam: 5,
    hint_bindings: 4,
    instance: Some((Effort::GLANCE, 1_500)),
    bound: Some((Effort::LIGHT, 5_000)),
};

pub static FULL: Pass = Pass {
    name: "full pass",
    share: None,
    patience: Some(25_000),
    facts: Facts::All,
    guesses: Guesses::Any,
    takes_shortcuts: false,
    beam: 16,
    hint_bindings: 10,
    instance: None,
    bound: None,
};

pub static PATIENT: Pass = Pass { name: "patient pass", patience: None, ..FULL };

impl Default for &Pass {
    fn default() -> Self {
        &FULL
    }
}
