//! Random values for one unknown, within its constant bounds.

use super::Random;
use super::tape::Unknown;

/// The kind of values that a point is made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// Generic values of moderate size.
    Interior,
    /// Small integers and simple fractions.
    Simple,
    /// Generic values, moved onto the boundary of some facts.
    Boundary,
    /// Values at their bounds, on the boundary of as many facts as possible.
    Corner,
    /// Values spread over this many powers of ten, each way.
    Spread(f64),
    /// Each value in another style, with this spread.
    Mixed(f64),
}

const SIMPLE: [f64; 16] = [0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 3.0, 4.0, 0.5, 0.5, 0.25, 1.5, -1.0, -2.0, -0.5];

impl Style {
    pub fn for_proofs(turn: usize) -> Style {
        use Style::*;
        [Interior, Simple, Boundary, Spread(2.0), Corner, Interior, Mixed(3.0), Boundary, Spread(5.0), Mixed(1.0)]
            [turn % 10]
    }

    pub fn for_counterexamples(turn: usize) -> Style {
        use Style::*;
        let extreme = [Mixed(6.0), Spread(10.0), Mixed(20.0), Mixed(60.0), Mixed(300.0)][turn / 8 % 5];
        [Simple, Corner, Interior, Boundary, Mixed(1.5), Spread(3.0), Mixed(4.0), extreme][turn % 8]
    }
}

impl Unknown {
    pub fn draw(&self, style: Style, random: &mut Random) -> f64 {
        let value = match style {
            Style::Interior | Style::Boundary if self.low.is_finite() && self.high.is_finite() => {
                let slack = if self.integer { 0.49 } else { 0.0 };
                random.between(self.low - slack, self.high + slack)
            }
            Style::Interior | Style::Boundary => self.spread(if self.integer { 1.3 } else { 0.7 }, random),
            Style::Simple => self.simple(random),
            Style::Corner => match (self.low.is_finite(), self.high.is_finite()) {
                _ if random.chance(0.25) => self.simple(random),
                (true, true) => *random.pick(&[self.low, self.high]),
                (true, false) => self.low,
                (false, true) => self.high,
                (false, false) => self.simple(random),
            },
            Style::Spread(decades) => self.spread(decades, random),
            Style::Mixed(decades) => {
                let styles =
                    [Style::Interior, Style::Simple, Style::Corner, Style::Spread(decades), Style::Spread(decades)];
                return self.draw(*random.pick(&styles), random);
            }
        };
        self.fit(value)
    }

    /// The nearest value within the bounds, whole if it must be.
    pub fn fit(&self, value: f64) -> f64 {
        let value = if self.integer { value.round() } else { value };
        // Adding zero turns a negative zero positive.
        value.min(self.high).max(self.low).clamp(-1e305, 1e305) + 0.0
    }

    fn simple(&self, random: &mut Random) -> f64 {
        let inside = (0..4).map(|_| *random.pick(&SIMPLE)).find(|value| (self.low..=self.high).contains(value));
        inside.unwrap_or_else(|| match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => self.low + (self.high - self.low) * random.below(5) as f64 / 4.0,
            (true, false) => self.low.ceil() + random.below(4) as f64,
            _ => self.high.floor() - random.below(4) as f64,
        })
    }

    /// A value whose distance from a bound, or from zero, has a random order of magnitude.
    fn spread(&self, decades: f64, random: &mut Random) -> f64 {
        let distance = random.scale(if self.integer { -0.5 } else { -decades }, decades);
        let beyond = |bound: f64, random: &mut Random| {
            // Near a bound other than zero, floats cannot tell tiny distances apart.
            let distance = if random.chance(0.5) { distance * bound.abs().max(1.0) } else { distance };
            distance.max(bound.abs() * 1e-12)
        };
        let width = self.high - self.low;
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) if self.integer => self.low + distance % (width + 0.5),
            (true, true) => {
                let inward = width * distance.min(distance.recip()) / 2.0;
                match random.below(5) {
                    0 if self.low < 0.0 && self.high > 0.0 => inward * random.sign(),
                    0..3 => self.low + inward.max(self.low.abs() * 1e-12),
                    _ => self.high - inward.max(self.high.abs() * 1e-12),
                }
            }
            (true, false) if self.low >= 0.0 || random.chance(0.5) => self.low + beyond(self.low, random),
            (false, true) if self.high <= 0.0 || random.chance(0.5) => self.high - beyond(self.high, random),
            _ if random.chance(0.6) => distance,
            _ => -distance,
        }
    }
}
