//! What each command means at one place, and the groups that undo definitions.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::macros::Macro;
use super::tokens::{Kind, Token};

#[derive(Clone, PartialEq)]
pub enum Meaning {
    Macro(Rc<Macro>),
    /// What `\let` gave it: a character, or one of LaTeX's own commands.
    Token(Kind),
    /// It is defined in a way that is not read.
    Unread,
}

#[derive(Clone)]
pub struct Entry {
    pub meaning: Meaning,
    pub is_doubted: bool,
    /// Whether it is only what the name commonly means, which `\providecommand` replaces.
    pub is_default: bool,
}

#[derive(Clone, PartialEq)]
pub enum Opener {
    Brace,
    /// `\begingroup`
    Plain,
    Mathematics,
    Environment(Rc<str>),
    Package,
}

struct Group {
    opener: Opener,
    is_mathematics: bool,
    undone: Vec<(Rc<str>, Option<Entry>)>,
}

/// Groups that are left open further out than this are not looked for.
const FURTHEST_GROUP: usize = 64;

#[derive(Default)]
pub struct State {
    entries: FxHashMap<Rc<str>, Entry>,
    groups: Vec<Group>,
}

impl State {
    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(name)
    }

    /// A command that nobody has defined means what LaTeX makes of it.
    pub fn meaning(&self, token: &Token) -> Meaning {
        match &token.kind {
            Kind::Command(name) => {
                self.get(name).map_or_else(|| Meaning::Token(Kind::Primitive(name.clone())), |it| it.meaning.clone())
            }
            other => Meaning::Token(other.clone()),
        }
    }

    pub fn set(&mut self, name: Rc<str>, entry: Entry, is_global: bool) {
        let old = self.entries.insert(name.clone(), entry);
        if is_global {
            let groups = self.groups.iter_mut().rev().take(FURTHEST_GROUP);
            groups.for_each(|group| group.undone.retain(|(other, _)| *other != name));
        } else if let Some(group) = self.groups.last_mut() {
            group.undone.push((name, old));
        }
    }

    pub fn is_mathematics(&self) -> bool {
        self.groups.last().is_some_and(|group| group.is_mathematics)
    }

    pub fn is_directly_in(&self, opener: &Opener) -> bool {
        self.groups.last().is_some_and(|group| group.opener == *opener)
    }

    pub fn open(&mut self, opener: Opener, is_mathematics: bool) {
        self.groups.push(Group { opener, is_mathematics, undone: Vec::new() });
    }

    /// Closes the innermost such group, with any left open inside it. What a package defines stays.
    pub fn close(&mut self, opener: &Opener) {
        let is_barrier = |group: &Group| match opener {
            Opener::Package | Opener::Environment(_) => group.opener == Opener::Package,
            _ => matches!(group.opener, Opener::Package | Opener::Environment(_)),
        };
        let mut nearest = self.groups.iter().enumerate().rev().take(FURTHEST_GROUP);
        let found = nearest.find(|(_, group)| group.opener == *opener || is_barrier(group));
        let Some((at, _)) = found.filter(|(_, group)| group.opener == *opener) else { return };
        let closed = self.groups.split_off(at).into_iter().rev().filter(|_| *opener != Opener::Package);
        for (name, old) in closed.flat_map(|group| group.undone.into_iter().rev()) {
            match old {
                Some(entry) => self.entries.insert(name, entry),
                None => self.entries.remove(&name),
            };
        }
    }
}
