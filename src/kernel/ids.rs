//! The one place where the ids of variables are shared out.
//!
//! The variables of a statement and its proof count up from 0, and each new one is above all that are in use: see
//! `Term::fresh_id`. A variable that must differ from those of terms not yet seen comes from a zone of its own.
//! The rules check freshness themselves, so a clash could only lose a proof.

use super::{Sort, Term, Var};

#[derive(Clone, Copy, Debug, Default)]
pub enum Zone {
    /// What a binder or a sort binds, while it is being read.
    #[default]
    Bound = 1 << 24,
    /// A binder that is opened to look at its body.
    Opened = 1 << 29,
    /// A binder that is opened to hash its body, which may have opened variables.
    Hashed = 3 << 28,
    /// The unknowns of a pattern, and its unknown sorts.
    Unknown = 1 << 30,
}

impl Zone {
    pub const fn id(self, index: usize) -> u32 {
        self as u32 + index as u32
    }

    /// The place of an id in this zone, if it is in this one or a later one.
    pub fn index(self, id: u32) -> Option<usize> {
        id.checked_sub(self.id(0)).map(|index| index as usize)
    }

    /// Whether the term has a variable of this zone or a later one.
    pub fn occurs_in(self, term: &Term) -> bool {
        term.fresh_id() > self.id(0)
    }
}

/// Hands out the variables of one zone in turn.
#[derive(Clone, Debug, Default)]
pub struct Fresh {
    zone: Zone,
    taken: usize,
}

impl Fresh {
    pub fn new(zone: Zone) -> Fresh {
        Fresh { zone, taken: 0 }
    }

    /// The id that the next variable will get.
    pub fn peek(&self) -> u32 {
        self.zone.id(self.taken)
    }

    pub fn id(&mut self) -> u32 {
        self.taken += 1;
        self.zone.id(self.taken - 1)
    }

    pub fn var(&mut self, name: &str, sort: Sort) -> Var {
        Var::new(self.id(), name, sort)
    }
}
