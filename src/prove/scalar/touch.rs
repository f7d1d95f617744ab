//! Which old facts a new one may bear on, so that the others need not be read again.

use super::state::State;
use crate::kernel::{Node, Term};

/// One bit for each variable, call and binder that arithmetic sees in the term. Several may share a bit.
pub fn unknowns(term: &Term) -> u64 {
    let mut bits = 0;
    term.visit(|part| match part.node() {
        Node::Num(_) => false,
        Node::Op(op, _) if !op.is_binder() => true,
        _ if part.as_in_int().is_some() => true,
        _ => {
            // Calls that differ only in how their arguments are written are one unknown.
            bits |= 1 << part.spine().0.bucket();
            false
        }
    });
    bits
}

impl State {
    pub fn touch(&self, term: &Term) {
        self.touched.set(self.touched.get() | unknowns(term));
    }

    /// A fact without unknowns always counts as touched.
    pub fn is_touched(&self, unknowns: u64) -> bool {
        unknowns == 0 || self.touched.get() & unknowns != 0
    }
}
