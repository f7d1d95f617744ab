//! Named terms. A definition only abbreviates a closed term, so it cannot add a theorem.

use super::term::identified_by;
use super::{Name, Node, Op, Origin, Refusal, Sort, SortVar, Term, Var, defined, plain};
use crate::number::work;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub struct Definition {
    name: Name,
    origin: Origin,
    sort: Sort,
    sort_vars: Vec<SortVar>,
    parameters: Vec<Var>,
    /// The body as written, and the plain function of the parameters. A constant has neither.
    body: Option<(Term, Term)>,
    /// The predicate on the parameters that says the body is defined, unless it always is.
    condition: Option<Arc<Definition>>,
    is_condition: bool,
}

impl Definition {
    /// Defines `name(parameters) = body`. `origin`, the file, tells equal names apart.
    ///
    /// Conditions on the parameters go around the body as `Given`, and around each call as `Guard`.
    pub fn new(name: &str, origin: &Origin, parameters: Vec<Var>, body: Term) -> Result<Arc<Definition>, Refusal> {
        let abstracted = |body: &Term| parameters.iter().rfold(body.clone(), |body, var| Term::lambda(var, &body));
        let written = abstracted(&body);
        let repeated = (1..parameters.len()).any(|at| parameters[..at].contains(&parameters[at]));
        if written.fresh_id() > 0 || repeated {
            return Err(Refusal::FreeVariable);
        }
        let define = |name: &str, body: Term, condition, is_condition| {
            let value = abstracted(&plain(&body));
            Arc::new(Definition {
                name: name.into(),
                origin: origin.clone(),
                sort: value.sort().clone(),
                // Sort variables that only the body mentions count too, or instances would share a name.
                sort_vars: written.sort_vars(),
                parameters: parameters.clone(),
                body: Some((body, value)),
                condition,
                is_condition,
            })
        };
        let condition = defined(&body);
        let condition = (!condition.is(Op::True)).then(|| define(&format!("defined {name}"), condition, None, true));
        Ok(define(name, body, condition, false))
    }

    /// A real number about which nothing is known.
    pub fn constant(name: &str, origin: &Origin) -> Arc<Definition> {
        Arc::new(Definition {
            name: name.into(),
            origin: origin.clone(),
            sort: Sort::Real,
            sort_vars: Vec::new(),
            parameters: Vec::new(),
            body: None,
            condition: None,
            is_condition: false,
        })
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn sort(&self) -> &Sort {
        &self.sort
    }

    pub fn sort_vars(&self) -> &[SortVar] {
        &self.sort_vars
    }

    pub fn parameters(&self) -> &[Var] {
        &self.parameters
    }

    /// The body as written, with the parameters free.
    pub fn written(&self) -> Option<&Term> {
        self.body.as_ref().map(|(written, _)| written)
    }

    /// The predicate, named `defined NAME`, that holds where the body is defined.
    pub fn condition(&self) -> Option<&Arc<Definition>> {
        self.condition.as_ref()
    }

    /// Whether this is the `condition` of another definition.
    pub fn is_condition(&self) -> bool {
        self.is_condition
    }

    fn pairs(&self, sorts: &[Sort]) -> Vec<(SortVar, Sort)> {
        self.sort_vars.iter().cloned().zip(sorts.iter().cloned()).collect()
    }
}

impl Term {
    /// A definition, at one sort for each of its `sort_vars`.
    pub fn constant(definition: &Arc<Definition>, sorts: Vec<Sort>) -> Result<Term, Refusal> {
        if sorts.len() != definition.sort_vars.len() {
            return Err(Refusal::Sort);
        }
        let sort = definition.sort.instantiate(&definition.pairs(&sorts));
        Ok(Term::make(Node::Const(definition.clone(), sorts), sort, None))
    }

    /// The definition at the head of this term, if there is one.
    pub fn head_definition(&self) -> Option<&Arc<Definition>> {
        match self.node() {
            Node::Const(definition, _) => Some(definition),
            Node::App(function, _) => function.head_definition(),
            _ => None,
        }
    }

    /// This term with the definition at its head replaced by its plain body.
    pub fn unfolded(&self) -> Option<Term> {
        let (_, value) = self.head_definition()?.body.as_ref()?;
        let unfold = || match self.node() {
            Node::Const(definition, sorts) => value.instantiate_sorts(&definition.pairs(sorts)),
            _ => {
                let (head, arguments) = self.spine();
                head.unfolded().expect("a definition with a body").apply_all(arguments)
            }
        };
        Some(self.unfolding().get_or_init(|| work::shared(unfold)).clone())
    }
}

identified_by!(
    Definition,
    |a, b| if std::ptr::eq(a, b) {
        Ordering::Equal
    } else {
        (&a.name, &a.origin, &a.sort_vars, &a.parameters, &a.body).cmp(&(
            &b.name,
            &b.origin,
            &b.sort_vars,
            &b.parameters,
            &b.body,
        ))
    },
    a.name
);

impl std::fmt::Debug for Definition {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.name)
    }
}
