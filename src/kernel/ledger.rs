//! Settles verdicts. A statement becomes a theorem without a proof only here, and whatever used it is held to account.
//!
//! Nothing here depends on the order of work, or on where a theorem was found: an old one, from before an edit, is
//! judged like a new one. A proof stands if each of its sources is, word for word, a statement of this ledger that is
//! already settled as holding, or one of the embedded library's. So no proof rests on itself.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Claim, Name, Origin, Refutation, Source, Standing, Theorem};

/// What is offered for or against a statement.
#[derive(Clone, Debug)]
pub enum Evidence {
    /// The goal, from the premises.
    Proof(Theorem),
    Counterexample(Refutation),
    /// This claim was tested, and no counterexample was found.
    Tested(Claim),
    Nothing,
}

pub type Axioms = BTreeSet<Arc<Source>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// With the axioms under it, directly or not.
    Proved(Axioms),
    Assumed,
    Refuted,
    Unknown,
}

/// The declarations of one run, each at its place.
#[derive(Default)]
pub struct Ledger {
    entries: Vec<Entry>,
    places: FxHashMap<(Origin, Name), usize>,
    library: Mutex<FxHashSet<Arc<Source>>>,
}

struct Entry {
    origin: Origin,
    name: Name,
    stated: OnceLock<(Claim, Theorem)>,
    ruling: OnceLock<Ruling>,
}

fn unproved(
    claim: &Claim,
    name: &str,
    origin: &Origin,
    citation: Option<&str>,
    uses: Vec<Arc<Source>>,
) -> Option<Theorem> {
    citation.map_or_else(|| claim.admit(name, origin, uses), |citation| claim.axiom(name, origin, citation)).ok()
}

impl Ledger {
    /// Gives a declaration the next place.
    pub fn enter(&mut self, origin: &Origin, name: &Name) {
        self.places.insert((origin.clone(), name.clone()), self.entries.len());
        let (stated, ruling) = Default::default();
        self.entries.push(Entry { origin: origin.clone(), name: name.clone(), stated, ruling });
    }

    pub fn place(&self, origin: &Origin, name: &Name) -> Option<usize> {
        self.places.get(&(origin.clone(), name.clone())).copied()
    }

    /// Says what the declaration at a place claims, once. It may be used at once, but its users wait for its ruling.
    /// With a citation, it is an axiom.
    pub fn state(&self, place: usize, claim: &Claim, citation: Option<&str>) -> Option<Theorem> {
        let entry = &self.entries[place];
        let theorem = unproved(claim, &entry.name, &entry.origin, citation, Vec::new())?;
        entry.stated.set((claim.clone(), theorem.clone())).ok().map(|()| theorem)
    }

    /// A statement of the library, with the axioms under it. It needs a ruling unless it is embedded and has no place.
    pub fn admit(
        &self,
        (origin, name): (&Origin, &Name),
        claim: &Claim,
        citation: Option<&str>,
        axioms: Vec<Arc<Source>>,
    ) -> Option<Theorem> {
        let theorem = unproved(claim, name, origin, citation, axioms)?;
        self.library().extend(origin.is_embedded().then(|| theorem.sources()[0].clone()));
        Some(theorem)
    }

    /// The axioms under these sources, if all of them hold.
    pub fn support<'a>(&self, sources: impl IntoIterator<Item = &'a Arc<Source>>) -> Option<Axioms> {
        let mut axioms = Axioms::new();
        for source in sources {
            match self.place(&source.origin, &source.name).map(|place| &self.entries[place]) {
                Some(entry) if entry.stated.get()?.1.sources()[0] != *source => return None,
                Some(entry) => match entry.ruling.get()? {
                    Ruling::Proved(under) => axioms.extend(under.iter().cloned()),
                    Ruling::Assumed => {}
                    Ruling::Refuted | Ruling::Unknown => return None,
                },
                None => axioms.extend(self.library().get(source)?.uses.iter().cloned()),
            }
            axioms.extend(matches!(source.standing, Standing::Axiom(_)).then(|| source.clone()));
        }
        Some(axioms)
    }

    /// The ruling on the declaration at a place. The first one is final.
    pub fn settle(&self, place: usize, evidence: &Evidence) -> &Ruling {
        let entry = &self.entries[place];
        entry.ruling.get_or_init(|| self.weigh(entry, evidence).unwrap_or(Ruling::Unknown))
    }

    fn weigh(&self, entry: &Entry, evidence: &Evidence) -> Option<Ruling> {
        let (claim, stated) = entry.stated.get()?;
        let is_axiom = matches!(stated.sources()[0].standing, Standing::Axiom(_));
        match evidence {
            Evidence::Proof(proof) if !is_axiom => {
                claim.certify(proof, &entry.name, &entry.origin).ok()?;
                self.support(proof.sources()).map(Ruling::Proved)
            }
            Evidence::Tested(tested) => (is_axiom && tested == claim).then_some(Ruling::Assumed),
            Evidence::Counterexample(found) => {
                // More hypotheses only narrow the choice of counterexamples.
                let Claim { variables, hypotheses, conclusion } = found.claim();
                let is_this = (variables, conclusion) == (&claim.variables, &claim.conclusion);
                let is_excused = is_axiom && found.is_undefined();
                (is_this && hypotheses.starts_with(&claim.hypotheses) && !is_excused).then_some(Ruling::Refuted)
            }
            Evidence::Proof(_) | Evidence::Nothing => None,
        }
    }

    fn library(&self) -> MutexGuard<'_, FxHashSet<Arc<Source>>> {
        self.library.lock().expect("no holder panics")
    }
}
