//! The matcher: values for a lemma's variables that make its terms those of a goal. It only guesses, and the kernel
//! checks each instance.

mod binding;
mod fingerprint;
mod pattern;

pub use binding::{Binding, has_unknown, unknown};
pub use fingerprint::Fingerprints;
pub use pattern::{Leniency, fit};
