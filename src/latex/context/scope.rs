//! Which facts are in force, and when each ends.

use std::sync::Arc;

/// How long a fact lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Life {
    Sentence,
    Paragraph,
    /// Until another case opens.
    Case,
    /// To the end of its environment, or else of its section.
    Block,
    /// To the end of its environment, or else of the paper.
    Declared,
    /// To the end of the paper.
    Paper,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub fact: usize,
    pub life: Life,
    /// How many environments were open around it.
    pub depth: usize,
}

/// Of the facts that only inference gives, no more than this many of the latest are in force.
const MOST_INFERRED: usize = 400;

#[derive(Clone, Default)]
pub struct Scope {
    pub entries: Vec<Entry>,
}

impl Scope {
    pub fn add(&mut self, entry: Entry) {
        self.entries.push(entry);
        if self.entries.len() > 2 * MOST_INFERRED {
            let mut excess =
                self.entries.iter().filter(|entry| entry.life != Life::Declared).count().saturating_sub(MOST_INFERRED);
            self.entries.retain(|entry| {
                entry.life == Life::Declared || excess.checked_sub(1).map(|less| excess = less).is_none()
            });
        }
    }

    /// Takes out the entries that `ends` accepts, and gives them.
    pub fn end(&mut self, ends: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        self.entries.extract_if(.., |entry| ends(entry)).collect()
    }

    pub fn facts(&self) -> Arc<[usize]> {
        self.entries.iter().map(|entry| entry.fact).collect()
    }
}
