//! `leq deps`: the lemmas and axioms under a result, as a tree or as a Graphviz graph.

use std::fmt::Write;
use std::sync::Arc;

use indexmap::IndexMap;

use super::terminal::{badge, printable};
use crate::check::{Checker, Outcome, Verdict, is_foundation};
use crate::kernel::{self, Name, Origin, Standing};

/// A result and all that is under it. The first node is the result.
pub struct Graph {
    nodes: IndexMap<(Origin, Name), Node>,
}

struct Node {
    name: String,
    verdict: Verdict,
    citation: Option<String>,
    uses: Vec<usize>,
}

impl Graph {
    /// Unless `whole`, the library shows only through the cited axioms in it.
    pub fn new(checker: &Arc<Checker>, root: &Outcome, whole: bool) -> Graph {
        let mut graph = Graph { nodes: IndexMap::new() };
        let declaration = &root.declaration;
        let citation = declaration.citation.clone();
        let node = Node { name: root.name().to_string(), verdict: root.verdict(), citation, uses: Vec::new() };
        graph.nodes.insert((declaration.origin.clone(), declaration.name.clone()), node);
        graph.nodes[0].uses = graph.add(checker, &root.uses, whole);
        graph
    }

    fn add(&mut self, checker: &Arc<Checker>, sources: &[Arc<kernel::Source>], whole: bool) -> Vec<usize> {
        let mut added = Vec::new();
        for source in sources {
            let outcome = checker.outcome_of(source);
            let (verdict, citation) = match &source.standing {
                Standing::Axiom(citation) => (Verdict::Assumed, Some(citation.to_string())),
                _ => (Verdict::Proved, None),
            };
            let is_routine = outcome.is_none() && citation.is_none() && source.uses.is_empty();
            if !whole && (is_foundation(source) || is_routine) {
                continue;
            }
            let key = (source.origin.clone(), source.name.clone());
            added.push(self.nodes.get_index_of(&key).unwrap_or_else(|| {
                let name = if outcome.is_some() {
                    source.name.to_string()
                } else {
                    format!("{}.{}", source.origin, source.name)
                };
                let (at, _) = self.nodes.insert_full(key, Node { name, verdict, citation, uses: Vec::new() });
                self.nodes[at].uses = self.add(checker, outcome.map_or(&source.uses, |outcome| &outcome.uses), whole);
                at
            }));
        }
        added
    }

    /// A lemma that comes again is not opened again.
    pub fn tree(&self) -> String {
        let mut text = String::new();
        self.branch(0, ("", ""), &mut vec![false; self.nodes.len()], &mut text);
        text
    }

    fn branch(&self, at: usize, (lead, indent): (&str, &str), opened: &mut [bool], text: &mut String) {
        let node = &self.nodes[at];
        let is_repeated = std::mem::replace(&mut opened[at], true) && !node.uses.is_empty();
        let aside = node.citation.as_deref().or(is_repeated.then_some("see above"));
        let aside = aside.map(|words| format!("  ({})", printable(words))).unwrap_or_default();
        let _ = writeln!(text, "{lead}{}  {}{aside}", node.name, badge(node.verdict));
        for (place, used) in node.uses.iter().enumerate().filter(|_| !is_repeated) {
            let (joint, rail) =
                if place + 1 == node.uses.len() { ("└── ", "    ") } else { ("├── ", "│   ") };
            self.branch(*used, (&format!("{indent}{joint}"), &format!("{indent}{rail}")), opened, text);
        }
    }

    /// Axioms are boxes, and an arrow leads from a result to what it uses.
    pub fn dot(&self) -> String {
        let escaped = |text: &str| printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        let mut text = String::from("digraph dependencies {\n");
        for (at, node) in self.nodes.values().enumerate() {
            let citation = node.citation.iter().map(|citation| format!("\\n{}", escaped(citation))).collect::<String>();
            let shape = if node.verdict == Verdict::Assumed { "box" } else { "ellipse" };
            let _ = writeln!(text, "  n{at} [label=\"{}{citation}\", shape={shape}];", escaped(&node.name));
            text.extend(node.uses.iter().map(|used| format!("  n{at} -> n{used};\n")));
        }
        text + "}\n"
    }
}
