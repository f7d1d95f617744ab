//! The graph of lemmas, as SVG: each result stands below those that it uses.

use std::collections::BTreeSet;
use std::fmt::Write;

use html_escape::encode_text;
use indexmap::IndexMap;

use super::anchor_of;
use crate::check::{Report, Verdict, is_foundation};
use crate::elaborate::Program;
use crate::kernel::{Name, Standing};

/// In pixels. Names are set in a monospaced font, so that their widths are known.
const WIDTH: usize = 900;
const LETTER_WIDTH: usize = 7;
const NODE_HEIGHT: usize = 22;
const ROW_HEIGHT: usize = 52;
const GAP: usize = 10;
/// A longer name is cut short.
const LONGEST_NAME: usize = 60;

struct Node {
    name: String,
    verdict: Verdict,
    anchor: Option<String>,
    uses: BTreeSet<usize>,
    /// The middle of its top edge.
    place: (usize, usize),
}

impl Node {
    fn new(name: &str, verdict: Verdict, anchor: Option<String>) -> Node {
        Node { name: name.chars().take(LONGEST_NAME).collect(), verdict, anchor, uses: BTreeSet::new(), place: (0, 0) }
    }

    fn width(&self) -> usize {
        self.name.chars().count() * LETTER_WIDTH + GAP
    }
}

/// Nothing, if no result uses another.
pub fn section(program: &Program, report: &Report) -> String {
    let mut nodes = nodes(program, report);
    drop_implied_edges(&mut nodes);
    let rows = rows(&nodes);
    if rows.is_empty() {
        return String::new();
    }
    let height = place(&mut nodes, rows.clone());
    let mut svg = String::new();
    for node in &nodes {
        for used in &node.uses {
            let ((from_x, top), (to_x, to_y)) = (nodes[*used].place, node.place);
            let (from_y, middle) = (top + NODE_HEIGHT, (top + NODE_HEIGHT + to_y) / 2);
            let _ = writeln!(svg, r#"<path d="M{from_x} {from_y}C{from_x} {middle} {to_x} {middle} {to_x} {to_y}"/>"#);
        }
    }
    svg.extend(rows.iter().flatten().map(|at| drawn(&nodes[*at])));
    format!(
        "<h2>What rests on what</h2>\n<p class=\"aside\">Each result stands below those that it uses. A line is left out \
         where a longer path implies it, as is a result that neither uses nor is used by another.</p>\n\
         <svg class=\"graph\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"The graph of lemmas\">\n{svg}</svg>\n"
    )
}

fn drawn(node: &Node) -> String {
    let ((x, y), width, class) = (node.place, node.width(), node.verdict.word());
    let shape = format!(
        "<g class=\"{class}\"><title>{class}</title><rect x=\"{}\" y=\"{y}\" width=\"{width}\" height=\"{NODE_HEIGHT}\" rx=\"4\"/>\
         <text x=\"{x}\" y=\"{}\">{}</text></g>",
        x - width / 2,
        y + 15,
        encode_text(&node.name)
    );
    node.anchor.as_ref().map_or_else(|| format!("{shape}\n"), |anchor| format!("<a href=\"#{anchor}\">{shape}</a>\n"))
}

/// The results, and the imported lemmas and cited axioms that they use. The library's routine lemmas are left out.
fn nodes(program: &Program, report: &Report) -> Vec<Node> {
    let mut nodes: IndexMap<(Name, Name), Node> = IndexMap::new();
    for outcome in &report.outcomes {
        let key = (outcome.declaration.origin.clone(), outcome.declaration.name.clone());
        nodes.insert(key, Node::new(outcome.name(), outcome.verdict(), Some(anchor_of(program, outcome))));
    }
    for outcome in &report.outcomes {
        let mut uses = BTreeSet::new();
        for source in outcome.uses.iter().filter(|source| !is_foundation(source)) {
            let is_axiom = matches!(source.standing, Standing::Axiom(_));
            if is_axiom
                || !source.uses.is_empty()
                || program.modules.iter().any(|module| module.origin == source.origin)
            {
                let entry = nodes.entry((source.origin.clone(), source.name.clone()));
                uses.insert(entry.index());
                entry.or_insert_with(|| {
                    Node::new(&source.name, if is_axiom { Verdict::Assumed } else { Verdict::Proved }, None)
                });
            }
        }
        nodes[&(outcome.declaration.origin.clone(), outcome.declaration.name.clone())].uses = uses;
    }
    nodes.into_values().collect()
}

fn drop_implied_edges(nodes: &mut [Node]) {
    for at in 0..nodes.len() {
        let mut implied = BTreeSet::new();
        let mut waiting: Vec<usize> = nodes[at].uses.iter().copied().collect();
        while let Some(next) = waiting.pop() {
            waiting.extend(nodes[next].uses.iter().copied().filter(|used| implied.insert(*used)));
        }
        nodes[at].uses.retain(|used| !implied.contains(used));
    }
}

/// The connected nodes, each in the row just above the first that uses it.
fn rows(nodes: &[Node]) -> Vec<Vec<usize>> {
    let edges: Vec<(usize, usize)> =
        nodes.iter().enumerate().flat_map(|(at, node)| node.uses.iter().map(move |used| (*used, at))).collect();
    let mut depths = vec![0; nodes.len()];
    // A declaration uses only earlier ones, so there is no cycle and these settle.
    while let Some((used, user)) = edges.iter().find(|(used, user)| depths[*user] <= depths[*used]) {
        depths[*user] = depths[*used] + 1;
    }
    let mut deepest_first: Vec<usize> =
        edges.iter().flat_map(|(used, user)| [*used, *user]).collect::<BTreeSet<_>>().into_iter().collect();
    deepest_first.sort_by_key(|at| std::cmp::Reverse(depths[*at]));
    let mut rows = vec![Vec::new(); deepest_first.first().map_or(0, |at| depths[*at] + 1)];
    for at in deepest_first {
        let first_user = edges.iter().filter(|(used, _)| *used == at).map(|(_, user)| depths[*user]).min();
        depths[at] = first_user.map_or(depths[at], |depth| depth - 1);
        rows[depths[at]].push(at);
    }
    rows
}

/// Puts each node near those that it uses, wrapping a row that is too long. Gives the height of it all.
fn place(nodes: &mut [Node], rows: Vec<Vec<usize>>) -> usize {
    let mut top = 1;
    for mut row in rows {
        let near =
            |node: &Node| node.uses.iter().map(|used| nodes[*used].place.0).sum::<usize>().checked_div(node.uses.len());
        row.sort_by_key(|at| (near(&nodes[*at]).unwrap_or(*at * WIDTH / nodes.len()), *at));
        let needed: usize = row.iter().map(|at| nodes[*at].width() + GAP).sum();
        let mut lines = vec![(Vec::new(), 0); needed.div_ceil(WIDTH * 4 / 5)];
        for at in row {
            let shortest = lines.iter_mut().min_by_key(|(_, used)| *used).expect("a row has a node");
            shortest.0.push(at);
            shortest.1 += nodes[at].width();
        }
        for (line, used) in lines {
            let gap = WIDTH.saturating_sub(used) / (line.len() + 1);
            let mut left = gap;
            for at in line {
                nodes[at].place = (left + nodes[at].width() / 2, top);
                left += nodes[at].width() + gap;
            }
            top += NODE_HEIGHT + GAP;
        }
        top += ROW_HEIGHT - NODE_HEIGHT - GAP;
    }
    top + NODE_HEIGHT + 1 - ROW_HEIGHT
}
