//! The phrases that say what a formula is for. To teach leq one more, add it to its row.

/// What a phrase makes of the formulas after it, up to the next such phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Names or chooses: an equation is a definition, and anything else a hypothesis.
    Define,
    /// As `Define`, in words that are also used in other ways.
    Describe,
    Suppose,
    /// Opens a case, which a later case replaces.
    If,
    /// Gives the range of a variable.
    For,
    Claim,
    /// A claim that justifies another, and may stand after it.
    Reason,
    Goal,
    /// What is wished for or discussed, and not said to hold.
    Wish,
}

/// Commas separate phrases. The longest that matches counts.
pub const CUES: [(Cue, &str); 9] = [
    (
        Cue::Define,
        "let, letting, define, defining, defined, defined as, defined by, denote, denoting, denote by, denoted by, set, \
         setting, put, fix, choose, choosing, pick, picking, where, throughout, initialize, initialise, input, select",
    ),
    (
        Cue::Describe,
        "with, take, taking, write, writing, given, given by, consider, substituting, here, choice, choice of, \
         such that, s.t, update, updates, for some, exists, exist",
    ),
    (Cue::Suppose, "suppose, supposing, assume, assuming, assumed, assumption that, hypothesis that"),
    (Cue::If, "if, when, whenever, provided, case, in case, as long as, so long as, as soon as, once, event that"),
    (Cue::For, "for, for all, for any, for each, for every, for a fixed, for fixed, over all"),
    (
        Cue::Claim,
        "then, thus, hence, therefore, so, so that, we, one has, it holds, gives, give, yields, yield, implies, imply, \
         implying, follows, note, notice, observe, recall, shows, becomes, leads to, which, can write, can be written, \
         consequently, moreover, furthermore, clearly, finally, similarly, also have, we have, ensures, means, \
         this, i.e, that is, in particular",
    ),
    (
        Cue::Reason,
        "since, because, as, using, use, uses, used, by, from, fact that, due to, noting, recalling, observing, \
         applying, apply, inequality, identity",
    ),
    (
        Cue::Goal,
        "to show, to prove, will show, will prove, we show, we prove, now show, now prove, first show, first prove, claim that, prove that, to verify, to establish, must show",
    ),
    (
        Cue::Wish,
        "want, wants, need, needs, suffices, wish, would, should, whether, unless, until, to ensure, to get, to obtain, \
         to have, require, requires, requiring, equivalent to, only if, iff, if and only if, condition, conditions, \
         constraint, constraints, subject to, solve, solving, solves, solution, say that, is said, is called, \
         for example, for instance, e.g, cannot, not, false, fails, consider the equation, consider the inequality, never, neither, either, might, may",
    ),
];

/// Phrases that make the claims of a sentence hold only sometimes.
pub const HEDGES: &str = "with probability, w.p, high probability, w.h.p, exists, exist, for some, sufficiently, enough, \
    event, eventually, approximately, roughly, on average, in expectation";

/// Phrases that show that what is derived may be meant to be false.
pub const ABSURDITIES: &str = "contradiction, contradicts, contradicting, contradictory, absurd, impossible, contrary";

/// Phrases that end the cases and suppositions before them.
pub const TURNS: &str = "otherwise, conversely, else, other hand, other case, remaining case, other direction, \
    in general, either case, both cases, all cases, any case";

/// Phrases that close a case in the sentence that opens it.
pub const DISMISSALS: &str =
    "done, trivial, trivially, obvious, immediate, immediately, nothing, vacuous, vacuously, stop";

/// Words that deny the formula before them.
pub const DENIALS: &str = "not false fails cannot impossible violated";

/// Words after which an equation constrains a symbol, and does not define it.
pub const CONSTRAINTS: &str = "satisfy satisfies satisfying that solve solves";

/// Words between "for" and a symbol that do not restrict it.
pub const UNRESTRICTED: &str = "a an the all any each every fixed given arbitrary number numbers real reals integer integers \
    index indices round rounds time times step steps iteration iterations vector vectors point points";

/// Words that may stand just before a display that is itself a hypothesis.
pub const LEADS_TO_HYPOTHESIS: &str = "that and satisfy satisfies satisfying assume suppose assuming if have holds \
    whenever when provided hold";

/// Words for things whose products need not commute.
pub const OBJECTS: &str = "matrix matrices vector vectors operator operators tensor";

/// Words that give the range of the symbols beside them, as LaTeX that follows each symbol.
pub const PREDICATES: [(&str, &str); 5] = [
    ("positive", ">0"),
    ("nonnegative non-negative", "\\ge0"),
    ("negative", "<0"),
    ("integer integers", "\\in\\mathbb{Z}"),
    ("real reals", "\\in\\mathbb{R}"),
];

/// Words of the titles of sections whose hypotheses hold in the rest of the paper.
pub const SETTINGS: &str = "notation notations preliminaries preliminary setting setup set-up problem formulation \
    model background definitions assumptions framework";

/// With one of `ORDINALS`, these make a sentence an explanation of the display before it.
pub const PARTS_OF_DISPLAY: &str = "inequality equality step line equation identity inequalities equalities bound";
pub const ORDINALS: &str = "first second third fourth last final penultimate above";

pub const BINARY_LOGARITHMS: &str = "base 2, base two, binary logarithm, binary logarithms";
