//! The declarations of a program as numbered nodes, and which of them each may use.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::elaborate::{Declaration, Form, Module, Program};
use crate::kernel::{Name, Origin};

/// A declaration's file and name, which stay the same from one run to the next.
pub type Identity = (Origin, Name);

pub fn identity(declaration: &Declaration) -> Identity {
    (declaration.origin.clone(), declaration.name.clone())
}

#[derive(Default)]
pub struct Order {
    nodes: Vec<Node>,
    by_name: FxHashMap<Identity, usize>,
}

struct Node {
    declaration: Arc<Declaration>,
    /// The declarations visible at the end of its file.
    view: Arc<View>,
    /// How many of them come before it.
    earlier: usize,
}

#[derive(Default)]
struct View {
    nodes: Vec<usize>,
    /// The places in `nodes` of those with tags.
    tagged: Vec<usize>,
}

impl Order {
    pub fn new(program: &Program) -> Order {
        let mut order = Order::default();
        for module in &program.modules {
            let places = order.nodes.len()..;
            order.by_name.extend(module.declarations().map(|declaration| identity(declaration)).zip(places));
            let view = Arc::new(order.view(module));
            for (earlier, declaration) in module.visible_declarations().enumerate() {
                if declaration.origin == module.origin {
                    order.nodes.push(Node { declaration: declaration.clone(), view: view.clone(), earlier });
                }
            }
        }
        order
    }

    /// Adds a declaration that is in no file, as if it stood at the end of `module`.
    pub fn adopt(&mut self, declaration: &Arc<Declaration>, module: &Module) {
        let view = Arc::new(self.view(module));
        self.by_name.insert(identity(declaration), self.nodes.len());
        self.nodes.push(Node { declaration: declaration.clone(), earlier: view.nodes.len(), view });
    }

    fn view(&self, module: &Module) -> View {
        let mut view = View::default();
        for declaration in module.visible_declarations() {
            // The library's own tags are found through the library.
            if !declaration.tags.is_empty() && module.library_file.is_none() {
                view.tagged.push(view.nodes.len());
            }
            view.nodes.extend(self.node(declaration));
        }
        view
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Arc<Declaration>> {
        self.nodes.iter().map(|node| &node.declaration)
    }

    pub fn declaration(&self, node: usize) -> &Arc<Declaration> {
        &self.nodes[node].declaration
    }

    /// `None` for the embedded library's declarations, unless their file is being checked.
    pub fn node(&self, declaration: &Declaration) -> Option<usize> {
        self.by_name.get(&identity(declaration)).copied()
    }

    pub fn node_of(&self, origin: &Origin, name: &Name) -> Option<usize> {
        self.by_name.get(&(origin.clone(), name.clone())).copied()
    }

    /// The declarations that this one may use.
    pub fn earlier(&self, node: usize) -> &[usize] {
        &self.nodes[node].view.nodes[..self.nodes[node].earlier]
    }

    /// Those of them that are the user's and have tags.
    pub fn tagged(&self, node: usize) -> Vec<usize> {
        let Node { view, earlier, .. } = &self.nodes[node];
        view.tagged.iter().take_while(|at| *at < earlier).map(|at| view.nodes[*at]).collect()
    }

    /// A hash of what the earlier declarations say, and on what footing. It derives no corollary.
    pub fn stated_before(&self, node: usize) -> u64 {
        let stated = |declaration: &Declaration| match &declaration.form {
            Form::Stated(statement) => hashed((&declaration.tags, declaration.cited_as_axiom(), statement.claim())),
            Form::Specialised(with) => {
                let changes: Vec<_> = with.changes.iter().map(|it| (&it.var, it.is_limit, &it.value)).collect();
                let added: Vec<_> = with.new_hypotheses.iter().map(|fact| &fact.term).collect();
                hashed((&declaration.tags, identity(&with.parent), changes, added, &with.show))
            }
        };
        hashed(self.earlier(node).iter().map(|node| stated(self.declaration(*node))).collect::<Vec<_>>())
    }

    /// A hash of their names, and of the parent's if it is a corollary. A theorem refers to what it used by name.
    pub fn named_before(&self, node: usize) -> u64 {
        let parent = match &self.declaration(node).form {
            Form::Specialised(with) => Some(identity(&with.parent)),
            Form::Stated(_) => None,
        };
        hashed((parent, self.earlier(node).iter().map(|node| identity(self.declaration(*node))).collect::<Vec<_>>()))
    }
}

pub fn hashed(value: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(value)
}
