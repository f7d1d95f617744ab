//! The graph of lemmas, as SVG: each result stands below those that it uses.

use std::collections::BTreeSet;

use html_escape::encode_text;
use indexmap::IndexMap;

use super::Site;
use crate::check::{Outcome, Verdict, is_foundation};
use crate::elaborate::{Declaration, Module};
use crate::kernel::{Name, Origin, Standing};
use crate::syntax::tree::Kind;

/// The overview of more results than this passes over the proved lemmas.
const MOST_RESULTS: usize = 40;

/// In pixels. Names are set in a monospaced font, so that their widths are known.
const WIDTH: usize = 900;
const LETTER_WIDTH: usize = 7;
const NODE_HEIGHT: usize = 22;
const ROW_HEIGHT: usize = 64;
const GAP: usize = 10;
/// A longer name is cut short.
const LONGEST_NAME: usize = 60;

struct Node {
    name: String,
    verdict: Verdict,
    anchor: Option<String>,
    is_lemma: bool,
    uses: BTreeSet<usize>,
    /// The middle of its top edge.
    place: (usize, usize),
}

impl Node {
    fn new(name: &str, verdict: Verdict, anchor: Option<String>, is_lemma: bool) -> Node {
        Node {
            name: name.chars().take(LONGEST_NAME).collect(),
            verdict,
            anchor,
            is_lemma,
            uses: BTreeSet::new(),
            place: (0, 0),
        }
    }

    fn width(&self) -> usize {
        self.name.chars().count() * LETTER_WIDTH + GAP
    }
}

/// The graph of all the results, or of the main ones if there are many. Nothing, if no result uses another.
pub(super) fn overview(site: &Site) -> String {
    let all = || nodes(site, &site.report.outcomes.iter().collect::<Vec<_>>());
    let main = is_large(site).then(|| picture(without_lemmas(all()))).flatten();
    let (scope, svg) = match main {
        Some(svg) => (" Proved lemmas are passed over here, and shown with their files.", Some(svg)),
        None => ("", picture(all())),
    };
    svg.map_or(String::new(), |svg| {
        format!(
            "<h2>What rests on what</h2>\n<p class=\"aside\">Each result stands below those that it uses. A line is left \
             out where a longer path implies it, as is a result that has no line. Point at one to see its lines.{scope}</p>\n{svg}"
        )
    })
}

/// The results of one file and those that they use, if the overview may have passed over them.
pub(super) fn of_file(site: &Site, module: &Module) -> String {
    let own: Vec<&Outcome> = site.report.outcomes.iter().filter(|it| it.declaration.origin == module.origin).collect();
    let svg = is_large(site).then(|| picture(nodes(site, &own))).flatten();
    svg.map_or(String::new(), |svg| {
        format!("<details><summary>What rests on what in this file</summary>\n{svg}</details>\n")
    })
}

fn is_large(site: &Site) -> bool {
    site.report.outcomes.len() > MOST_RESULTS
}

/// The same graph with lines that go straight through the proved lemmas, which are left unconnected.
fn without_lemmas(mut nodes: Vec<Node>) -> Vec<Node> {
    let is_passed = |node: &Node| node.is_lemma && node.verdict == Verdict::Proved;
    let reached = |node: &Node| {
        let (mut seen, mut waiting) = (BTreeSet::new(), Vec::from_iter(node.uses.iter().copied()));
        while let Some(next) = waiting.pop() {
            if seen.insert(next) && is_passed(&nodes[next]) {
                waiting.extend(&nodes[next].uses);
            }
        }
        seen.into_iter().filter(|at| !is_passed(&nodes[*at])).collect()
    };
    let uses: Vec<BTreeSet<usize>> =
        nodes.iter().map(|node| if is_passed(node) { BTreeSet::new() } else { reached(node) }).collect();
    nodes.iter_mut().zip(uses).for_each(|(node, uses)| node.uses = uses);
    nodes
}

fn picture(mut nodes: Vec<Node>) -> Option<String> {
    drop_implied_edges(&mut nodes);
    let rows = Some(rows(&nodes)).filter(|rows| !rows.is_empty())?;
    let height = place(&mut nodes, rows.clone());
    // The lines into a node share its group, so that they light up with it. Lower nodes come first, and lie beneath.
    let group = |at: &usize| {
        let node = &nodes[*at];
        let line = |used: &usize| {
            let ((from_x, top), (to_x, to_y)) = (nodes[*used].place, node.place);
            let (from_y, middle) = (top + NODE_HEIGHT, (top + NODE_HEIGHT + to_y) / 2);
            format!(r#"<path d="M{from_x} {from_y}C{from_x} {middle} {to_x} {middle} {to_x} {to_y}"/>"#)
        };
        format!("<g class=\"node\">{}{}</g>\n", node.uses.iter().map(line).collect::<String>(), drawn(node))
    };
    let mut order = rows.concat();
    order.sort_by_key(|at| std::cmp::Reverse(nodes[*at].place.1));
    let svg: String = order.iter().map(group).collect();
    Some(format!(
        "<svg class=\"graph\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"The graph of lemmas\">\n{svg}</svg>\n"
    ))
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
    node.anchor.as_ref().map_or_else(|| shape.clone(), |anchor| format!("<a href=\"#{anchor}\">{shape}</a>"))
}

/// The results, and the imported lemmas and cited axioms that they use. The library's routine lemmas are left out.
fn nodes(site: &Site, outcomes: &[&Outcome]) -> Vec<Node> {
    let mut nodes: IndexMap<(Origin, Name), Node> = IndexMap::new();
    for outcome in outcomes {
        let Declaration { origin, name, kind, .. } = &*outcome.declaration;
        let node = Node::new(name, outcome.verdict(), site.anchor(origin, name), *kind == Kind::Lemma);
        nodes.insert((origin.clone(), name.clone()), node);
    }
    for outcome in outcomes {
        let mut uses = BTreeSet::new();
        for source in outcome.uses.iter().filter(|source| !is_foundation(source)) {
            let is_axiom = matches!(source.standing, Standing::Axiom(_));
            if is_axiom
                || !source.uses.is_empty()
                || site.program.modules.iter().any(|module| module.origin == source.origin)
            {
                let entry = nodes.entry((source.origin.clone(), source.name.clone()));
                uses.insert(entry.index());
                entry.or_insert_with(|| {
                    let verdict = if is_axiom { Verdict::Assumed } else { Verdict::Proved };
                    Node::new(&source.name, verdict, site.anchor(&source.origin, &source.name), true)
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
        let mut lines = vec![(Vec::new(), 0); needed.div_ceil(WIDTH * 19 / 20)];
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
