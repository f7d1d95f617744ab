//! Tests and specialisations from earlier runs.

use std::hash::Hash;
use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::specialise::{Request, Specialised};
use super::testing::{Stage, Tested};
use crate::kernel::Claim;

/// Typing leaves work behind for each prefix of what is typed, so a shelf is emptied when it holds this much.
pub const MOST_KEPT: usize = 20_000;

#[derive(Default)]
pub struct Cache {
    /// By the claim, whether it is an axiom, and the stage.
    pub tests: Shelf<(Claim, bool, Stage), Tested>,
    /// By the request, and a hash of the declarations before it.
    pub corollaries: Shelf<(Request, u64), Specialised>,
}

pub struct Shelf<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Shelf<K, V> {
    fn default() -> Self {
        Shelf(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Shelf<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        locked(&self.0).get(key).cloned()
    }

    pub fn put(&self, key: K, value: V) {
        let mut kept = locked(&self.0);
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.insert(key, value);
    }
}

pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no holder panics")
}
