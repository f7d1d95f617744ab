//! The benchmark's claims. Each is a paragraph: a comment with its label and source, then one lemma.

pub const SETS: [(&str, &str); 4] = [
    ("paper", include_str!("paper.leq")),
    ("literature", include_str!("literature.leq")),
    ("traps", include_str!("traps.leq")),
    ("standard", include_str!("standard.leq")),
];

pub struct Case {
    pub name: &'static str,
    pub is_true: bool,
    pub text: &'static str,
}

pub fn split(set: &'static str) -> impl Iterator<Item = Case> {
    set.split("\n\n").filter_map(|text| {
        let name = text.lines().find_map(|line| line.strip_prefix("lemma "))?;
        Some(Case { name, is_true: text.starts_with("# true"), text })
    })
}
