//! What each environment is for.

use rustc_hash::FxHashMap;

use super::stream::Stream;
use super::tokens::lists;

const DISPLAYS: &str =
    "equation align eqnarray multline gather displaymath flalign alignat split aligned IEEEeqnarray dmath empheq";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Environment {
    /// It has hypotheses and a conclusion, and may have a proof.
    Theorem,
    Proof,
    /// All that it says is given, from there on.
    Assumption,
    Definition,
    Algorithm,
    /// Its hypotheses end with it.
    Aside,
    /// As an aside, and its inline formulas claim nothing.
    Float,
}

/// Names of environments, and words of their titles.
const NAMES: [(Environment, &str); 6] = [
    (
        Environment::Theorem,
        "theorem lemma proposition corollary claim thm lem lemm prop propo cor coro corr observation",
    ),
    (Environment::Assumption, "assumption assumptions assump assum asm ass assn hypothesis condition"),
    (Environment::Definition, "definition defn defi dfn notation"),
    (Environment::Algorithm, "algorithm algorithmic algorithm2e procedure protocol"),
    (Environment::Aside, "remark rem rmk example exercise conjecture axiom problem question note solution abstract"),
    (Environment::Float, "figure table tabular tabularx tikzpicture wrapfigure picture thebibliography longtable"),
];

pub fn is_display(name: &str) -> bool {
    lists(DISPLAYS, name.trim_end_matches('*'))
}

fn by_name(name: &str) -> Option<Environment> {
    let name = name.trim_end_matches('*').to_lowercase();
    match name.as_str() {
        _ if name.starts_with("proof") || name.ends_with("proof") || name == "pf" => Some(Environment::Proof),
        "fact" | "restatable" => Some(Environment::Theorem),
        _ => NAMES.iter().find(|(_, names)| lists(names, &name)).map(|(kind, _)| *kind),
    }
}

/// Whether its name says what it is for, so that the code that gives it its looks does not matter.
pub fn is_known(name: &str) -> bool {
    is_display(name) || name == "document" || by_name(name).is_some()
}

/// Those that `\newtheorem` has declared, with their titles.
#[derive(Default)]
pub struct Environments(FxHashMap<String, String>);

impl Environments {
    /// Reads what follows `\newtheorem`.
    pub fn declare(&mut self, stream: &mut Stream) {
        stream.eat('*');
        stream.option();
        let name = stream.word();
        stream.option();
        let has_title = stream.upcoming().is_some_and(|next| next.is('{'));
        let title = if has_title { stream.word() } else { name.clone() };
        self.0.insert(name, title.to_lowercase());
    }

    pub fn kind(&self, name: &str) -> Option<Environment> {
        let Some(title) = self.0.get(name) else { return by_name(name) };
        let titled = title.split(|letter: char| !letter.is_alphabetic()).find_map(by_name);
        titled.or(by_name(name)).or(Some(Environment::Theorem))
    }
}
