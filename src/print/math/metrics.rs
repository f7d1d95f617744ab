//! How large TeX will set a formula in Computer Modern, closely enough to size brackets and break lines.

use super::symbols::letter_width;
use super::{Class, Fenced, Font, Math, Style, Symbol};

/// In ems.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub width: f32,
    pub height: f32,
    pub depth: f32,
}

/// The height of the fraction bar, on which brackets are centred.
const AXIS: f32 = 0.25;
/// The total height of each size of bracket.
const BRACKET_HEIGHTS: [f32; 5] = [1.0, 1.2, 1.8, 2.4, 3.0];
const BRACKET_WIDENING: [f32; 5] = [0.0, 0.1, 0.22, 0.35, 0.41];

impl Style {
    /// Scripts are set at 70% of the size, in letters that are wider for their height.
    fn scale(self) -> f32 {
        if self == Style::Script { 0.8 } else { 1.0 }
    }
}

impl Extent {
    fn new(width: f32, height: f32, depth: f32, style: Style) -> Extent {
        let scale = if style == Style::Script { 0.7 } else { 1.0 };
        Extent { width: width * style.scale(), height: height * scale, depth: depth * scale }
    }

    fn beside(self, other: Extent) -> Extent {
        let (height, depth) = (self.height.max(other.height), self.depth.max(other.depth));
        Extent { width: self.width + other.width, height, depth }
    }

    fn total(self) -> f32 {
        self.height + self.depth
    }
}

impl Math {
    pub fn width(&self, style: Style) -> f32 {
        self.extent(style).width
    }

    pub(super) fn extent(&self, style: Style) -> Extent {
        match self {
            Math::Row(parts) => row_extent(parts, style),
            Math::Symbol(symbol) => symbol_extent(symbol, style),
            Math::Letters(font, letters) => {
                let width = letters.chars().map(letter_width).sum::<u32>() as f32 / 100.0;
                let widening = if matches!(font, Font::Calligraphic | Font::Bold) { 1.12 } else { 1.0 };
                Extent::new(width * widening, 0.7, 0.15, style)
            }
            Math::Space(mu) => Extent::new(f32::from(*mu) / 18.0, 0.0, 0.0, style),
            Math::Product => Extent::default(),
            Math::Fraction(parts) => fraction_extent(parts, style),
            Math::Binomial(parts) => fraction_extent(parts, style).beside(Extent::new(1.25, 0.0, 0.0, style)),
            Math::Root(body) => {
                let body = body.extent(style);
                let sign = if body.total() > 0.9 { 1.0 } else { 0.84 };
                Extent { width: body.width + sign * style.scale(), height: body.height + 0.18, ..body }
            }
            Math::Scripts(base, below, above) => scripts_extent(base, below.as_deref(), above.as_deref(), style),
            Math::Accent(_, body) => body.extent(style).beside(Extent::new(0.0, 0.9, 0.0, style)),
            Math::Fenced(fenced) => {
                let [open, close] = [&fenced.open, &fenced.close].map(|sign| bracket_extent(sign, fenced.size, style));
                open.beside(fenced.body.extent(style)).beside(close)
            }
            Math::Cases(rows) => {
                let widest = |at: usize| rows.iter().map(|row| row[at].width(Style::Inline)).fold(0.0, f32::max);
                let half = 0.72 * rows.len() as f32;
                Extent { width: widest(0) + widest(1) + 2.1, height: half + AXIS, depth: half - AXIS }
            }
            Math::Stack(lines) => {
                let width = lines.iter().map(|line| line.width(Style::Script)).fold(0.0, f32::max);
                Extent { width, height: 0.5, depth: 0.7 * (lines.len() as f32 - 1.0) }
            }
            Math::Group(inner) | Math::Verbatim(_, inner) => inner.extent(style),
        }
    }

    /// The size of the brackets that a typesetter would put round this: they may fall a little short of it.
    pub(super) fn bracket_size(&self, style: Style) -> usize {
        if style == Style::Script {
            return 0;
        }
        let extent = self.extent(style);
        let needed = 2.0 * (extent.height - AXIS).max(extent.depth + AXIS);
        let size = [1.42, 1.7, 2.3, 3.0].iter().filter(|most| needed > **most).count();
        let inner = self.parts().iter().filter_map(|part| part.as_fenced().map(|fenced| fenced.size)).max();
        let has_operator = self.parts().iter().any(|part| matches!(part.class(), Class::Binary | Class::Relation));
        size.max(inner.unwrap_or(0)).max(usize::from(inner.is_some() && has_operator && style == Style::Display))
    }

    fn as_fenced(&self) -> Option<&Fenced> {
        match self {
            Math::Fenced(fenced) => Some(fenced),
            Math::Scripts(base, ..) => base.as_fenced(),
            _ => None,
        }
    }
}

/// The space that TeX puts on both sides of a part together.
pub(super) fn padding(part: &Math, style: Style) -> f32 {
    match part.class() {
        Class::Function | Class::Limits | Class::Large => 0.25 * style.scale(),
        _ if style == Style::Script => 0.0,
        Class::Binary => 0.45,
        Class::Relation => 0.56,
        Class::Punctuation => 0.17,
        _ => 0.0,
    }
}

fn row_extent(parts: &[Math], style: Style) -> Extent {
    parts.iter().fold(Extent::default(), |row, part| {
        row.beside(part.extent(style)).beside(Extent { width: padding(part, style), ..Extent::default() })
    })
}

fn symbol_extent(symbol: &Symbol, style: Style) -> Extent {
    let width = symbol.width as f32 / 100.0;
    match (symbol.class, style) {
        (Class::Large, Style::Display) if symbol.latex == r"\int" => Extent::new(1.0, 1.36, 0.86, style),
        (Class::Large, Style::Display) => Extent::new(width * 1.37, 1.05, 0.55, style),
        _ => Extent::new(width, 0.7, 0.2, style),
    }
}

pub(super) fn bracket_extent(sign: &Symbol, size: usize, style: Style) -> Extent {
    let half = BRACKET_HEIGHTS[size] / 2.0;
    Extent::new(sign.width as f32 / 100.0 + BRACKET_WIDENING[size], half + AXIS, half - AXIS, style)
}

pub(super) fn bracket_height(size: usize) -> f32 {
    BRACKET_HEIGHTS[size]
}

fn fraction_extent([above, below]: &[Math; 2], style: Style) -> Extent {
    let (above, below) = (above.extent(style.in_fraction()), below.extent(style.in_fraction()));
    let (rise, drop) = if style == Style::Display { (0.68, 0.69) } else { (0.39, 0.35) };
    Extent {
        width: above.width.max(below.width) + 0.24,
        height: above.height + f32::max(rise, above.depth + AXIS + 0.1),
        depth: below.depth + f32::max(drop, below.height - AXIS + 0.1),
    }
}

fn scripts_extent(base: &Math, below: Option<&Math>, above: Option<&Math>, style: Style) -> Extent {
    let body = base.extent(style);
    let [below, above] =
        [below, above].map(|script| script.map_or(Extent::default(), |math| math.extent(Style::Script)));
    let scripts = below.width.max(above.width);
    if style == Style::Display && has_limits(base) {
        // Brackets are not meant to reach all the way round limits.
        let (height, depth) = (body.height + 0.6 * above.total(), body.depth + 0.7 * below.total());
        return Extent { width: body.width.max(scripts), height, depth };
    }
    let height = body.height.max(above.height + f32::max(0.38, body.height - 0.39) * style.scale());
    Extent { width: body.width + scripts + 0.05, height, depth: body.depth.max(below.depth + 0.15) }
}

/// Whether a display puts this part's scripts under and over it.
pub(super) fn has_limits(base: &Math) -> bool {
    matches!(base.class(), Class::Limits | Class::Large) && *base != Math::symbol(r"\int")
}
