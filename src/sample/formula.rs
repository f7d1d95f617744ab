//! Propositions over the slots of a tape, with negations pushed inward.

use super::Estimate;
use super::tape::Slot;

/// How sure we are that a proposition holds, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Holds {
    No,
    /// It is undefined, or lost in rounding.
    Unsure,
    /// It needs an equality, which holds as far as floats can tell.
    Tie,
    Yes,
}

/// What an atom says about its slot.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Test {
    Positive,
    Nonnegative,
    Zero,
    Nonzero,
    Integer,
    Fractional,
}

#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub test: Test,
    pub slot: Slot,
    /// The slot's value as a sum of other slots with signs. They give a gap its scale.
    pub summands: Vec<(Slot, f64)>,
}

#[derive(Clone, Debug)]
pub(super) enum Formula {
    Atom(Atom),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

/// A tie is believed if its error is at most this fraction of every summand.
const TIE_ERROR: f64 = 1e-7;

/// Larger than the logarithm of any ratio of floats.
const FAR: f64 = 3000.0;

impl Atom {
    /// The quantity that is compared with zero.
    fn excess(&self, cells: &[Estimate]) -> Estimate {
        let cell = cells[self.slot];
        match self.test {
            Test::Integer | Test::Fractional => cell.minus(Estimate::exact(cell.value.round())),
            _ => cell,
        }
    }

    pub fn holds(&self, cells: &[Estimate]) -> Holds {
        let excess = self.excess(cells);
        let sure = match (excess.sign(), self.test) {
            (Some(sign), Test::Positive) => sign > 0,
            (Some(sign), Test::Nonnegative) => sign >= 0,
            (Some(sign), Test::Zero | Test::Integer) => sign == 0,
            (Some(sign), Test::Nonzero | Test::Fractional) => sign != 0,
            (None, Test::Nonnegative | Test::Zero | Test::Integer) if self.is_precise(excess.error, cells) => {
                return Holds::Tie;
            }
            (None, _) => return Holds::Unsure,
        };
        if sure { Holds::Yes } else { Holds::No }
    }

    fn is_precise(&self, error: f64, cells: &[Estimate]) -> bool {
        // A summand that is itself lost in rounding gives no scale.
        let sizes =
            self.summands.iter().map(|(slot, _)| cells[*slot]).filter(|cell| cell.sign().is_some_and(|s| s != 0));
        let scale = sizes.map(|cell| cell.value.abs()).reduce(f64::min);
        error <= scale.map_or(1e-10, |scale| TIE_ERROR * scale) && error > 1e-290
    }

    /// About the logarithm of the ratio of the two sides; negative only if the atom surely fails.
    fn margin(&self, cells: &[Estimate]) -> f64 {
        let excess = self.excess(cells);
        if !excess.error.is_finite() {
            return 2.0 * FAR;
        }
        let (mut above, mut below) = (0.0, 0.0);
        for (slot, sign) in &self.summands {
            let summand = cells[*slot].value * sign;
            *if summand > 0.0 { &mut above } else { &mut below } += summand.abs();
        }
        let noise = 4.0 * excess.error;
        let gap = match self.test {
            Test::Positive | Test::Nonnegative => excess.value + noise,
            Test::Zero | Test::Integer => noise - excess.value.abs(),
            Test::Nonzero | Test::Fractional => excess.value.abs() + noise,
        };
        let ratio = gap.abs() / f64::min(above, below);
        match ratio {
            _ if gap == 0.0 => 0.0,
            ..1e-4 => ratio.copysign(gap),
            ..f64::INFINITY => libm::log(1.0 + ratio).copysign(gap),
            _ => (FAR + libm::log(gap.abs())).copysign(gap),
        }
    }
}

impl Formula {
    pub fn holds(&self, cells: &[Estimate]) -> Holds {
        match self {
            Formula::Atom(atom) => atom.holds(cells),
            Formula::All(parts) => parts.iter().map(|part| part.holds(cells)).min().unwrap_or(Holds::Yes),
            Formula::Any(parts) => parts.iter().map(|part| part.holds(cells)).max().unwrap_or(Holds::No),
        }
    }

    /// How comfortably the formula holds. Descent lowers it.
    pub fn margin(&self, cells: &[Estimate]) -> f64 {
        match self {
            Formula::Atom(atom) => atom.margin(cells),
            Formula::All(parts) => parts.iter().map(|part| part.margin(cells)).fold(2.0 * FAR, f64::min),
            Formula::Any(parts) => {
                // Every part that holds must be brought down.
                let margins = parts.iter().map(|part| part.margin(cells));
                margins.fold(-2.0 * FAR, |a, b| if a > 0.0 && b > 0.0 { a + b } else { a.max(b) })
            }
        }
    }

    pub fn for_each_atom(&self, visit: &mut impl FnMut(&Atom)) {
        match self {
            Formula::Atom(atom) => visit(atom),
            Formula::All(parts) | Formula::Any(parts) => parts.iter().for_each(|part| part.for_each_atom(visit)),
        }
    }
}
