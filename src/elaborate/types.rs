//! Sorts as authors declare them. They say more than the kernel's: `nat` is a set of reals, and `Z^m` has a domain.

pub use crate::kernel::Fresh;
use crate::kernel::{Op, Sort, SortVar, Term, Var};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Everything of a kernel sort.
    Whole(Sort),
    /// The members of a set, such as `nat` or `1..m`, with what else is known of them.
    Within(Term, Box<Type>),
    /// The result's type may mention the argument, as the variable.
    Fun(Option<Var>, Box<Type>, Box<Type>),
    Set(Box<Type>),
    Dist(Box<Type>),
    /// `element^length`. Unless the length is known to be natural, being of this type says so.
    Sample {
        element: Box<Type>,
        length: Term,
        is_natural: bool,
    },
}

/// A written term, and a type that it has wherever it is defined.
#[derive(Clone, Debug)]
pub struct Value {
    pub term: Term,
    pub ty: Type,
}

impl Value {
    /// A term of which only the kernel's sort is known.
    pub fn whole(term: Term) -> Value {
        Value { ty: Type::Whole(term.sort().clone()), term }
    }
}

/// Simultaneous replacement of sort variables, and then of variables at their new sorts.
#[derive(Clone, Default)]
pub struct Substitution {
    pub sorts: Vec<(SortVar, Sort)>,
    pub terms: Vec<(Term, Term)>,
}

impl Substitution {
    pub fn of(var: &Var, value: &Term) -> Substitution {
        Substitution { sorts: Vec::new(), terms: vec![(var.term(), value.clone())] }
    }

    pub fn term(&self, term: &Term) -> Term {
        term.instantiate_sorts(&self.sorts).replace(&self.terms)
    }
}

impl Type {
    pub const REAL: Type = Type::Whole(Sort::Real);
    pub const PROP: Type = Type::Whole(Sort::Prop);

    /// `int` or `nat`.
    pub fn numbers(set: Op) -> Type {
        Type::Within(Term::op(set, []), Box::new(Type::REAL))
    }

    /// The functions of `parameter`, which `result` may mention.
    pub fn function(parameter: &Var, domain: Type, result: Type) -> Type {
        let is_dependent = result.vars().contains(parameter);
        Type::Fun(is_dependent.then(|| parameter.clone()), Box::new(domain), Box::new(result))
    }

    pub fn sort(&self) -> Sort {
        match self {
            Type::Whole(sort) => sort.clone(),
            Type::Within(_, known) => known.sort(),
            Type::Fun(_, domain, result) => Sort::fun(domain.sort(), result.sort()),
            Type::Set(element) => Sort::set(element.sort()),
            Type::Dist(outcome) => Sort::dist(outcome.sort()),
            Type::Sample { element, .. } => Sort::fun(Sort::Real, element.sort()),
        }
    }

    /// The same sorts and domains, with nothing known about values.
    pub fn loosened(&self) -> Type {
        let loose = |part: &Type| Box::new(part.loosened());
        match self {
            Type::Whole(_) => self.clone(),
            Type::Within(_, known) => known.loosened(),
            Type::Fun(parameter, domain, result) => Type::Fun(parameter.clone(), domain.clone(), loose(result)),
            Type::Set(element) => Type::Set(loose(element)),
            Type::Dist(outcome) => Type::Dist(loose(outcome)),
            Type::Sample { element, length, .. } => {
                Type::Sample { element: loose(element), length: length.clone(), is_natural: true }
            }
        }
    }

    /// The parameter, domain and result of anything that can be called. A set can be asked about any value.
    pub fn as_function(&self) -> Option<(Option<Var>, Type, Type)> {
        Some(match self {
            Type::Whole(sort) => {
                sort.as_fun().map(|(from, to)| (None, Type::Whole(from.clone()), Type::Whole(to.clone())))?
            }
            Type::Within(_, known) => known.as_function()?,
            Type::Fun(parameter, domain, result) => (parameter.clone(), (**domain).clone(), (**result).clone()),
            Type::Set(element) => (None, element.loosened(), Type::PROP),
            Type::Dist(_) => return None,
            Type::Sample { element, length, .. } => {
                let indices = Term::num(1).binary(Op::Range, length);
                (None, Type::Within(indices, Box::new(Type::REAL)), (**element).clone())
            }
        })
    }

    /// What is known of a set's members, or of a distribution's outcomes.
    pub fn element(&self) -> Option<Type> {
        match self {
            Type::Set(element) | Type::Dist(element) => Some((**element).clone()),
            Type::Within(_, known) => known.element(),
            Type::Whole(Sort::Dist(outcome)) => Some(Type::Whole((**outcome).clone())),
            _ => self
                .as_function()
                .filter(|(.., result)| result.sort() == Sort::Prop)
                .map(|(_, domain, _)| domain.loosened()),
        }
    }

    /// Whether it involves functions with a restricted domain, which the kernel tells apart by their values outside it.
    pub fn is_partial(&self) -> bool {
        match self {
            Type::Whole(_) => false,
            Type::Within(_, part) | Type::Set(part) | Type::Dist(part) => part.is_partial(),
            Type::Fun(_, domain, result) => domain.is_partial() || domain.loosened() != **domain || result.is_partial(),
            Type::Sample { .. } => true,
        }
    }

    /// Whether it involves a function or a set of such functions. The kernel lets one tell equal samples apart.
    pub fn takes_partial(&self) -> bool {
        match self {
            Type::Whole(_) => false,
            Type::Set(element) => element.is_partial(),
            Type::Within(_, part) | Type::Dist(part) | Type::Sample { element: part, .. } => part.takes_partial(),
            Type::Fun(_, domain, result) => domain.is_partial() || result.takes_partial(),
        }
    }

    /// Whether everything of this type is evidently of the other.
    pub fn implies(&self, other: &Type) -> bool {
        let Type::Within(set, known) = self else {
            return self == other;
        };
        let from_natural =
            || set.as_op().and_then(|(_, ends)| ends[0].as_num()).is_some_and(|start| !start.is_negative());
        let is_range = set.is(Op::Range) || set.is(Op::RangeFrom);
        known.implies(other)
            || match other {
                Type::Within(wanted, _) if wanted == set => true,
                Type::Within(wanted, _) if wanted.is(Op::Int) => is_range || set.is(Op::Nat),
                Type::Within(wanted, _) if wanted.is(Op::Nat) => is_range && from_natural(),
                _ => false,
            }
    }

    pub fn is_natural(&self) -> bool {
        self.implies(&Type::numbers(Op::Nat))
    }

    /// The variables that it mentions.
    pub fn vars(&self) -> Vec<Var> {
        match self {
            Type::Whole(_) => Vec::new(),
            Type::Within(term, part) | Type::Sample { element: part, length: term, .. } => {
                [term.vars(), part.vars()].concat()
            }
            Type::Set(part) | Type::Dist(part) => part.vars(),
            Type::Fun(parameter, domain, result) => {
                let free = result.vars().into_iter().filter(|var| Some(var) != parameter.as_ref());
                domain.vars().into_iter().chain(free).collect()
            }
        }
    }

    /// This type, where a function is also defined on what its domain becomes under a substitution.
    /// Nothing is known of its values on a domain that has grown.
    pub fn widened(&self, by: &Substitution, fresh: &mut Fresh) -> Type {
        let Some((parameter, domain, result)) = self.as_function() else { return self.clone() };
        let result = result.widened(by, fresh);
        match &domain {
            Type::Within(set, known) if by.term(set) != *set => {
                let var = fresh.var("i", domain.sort());
                let either = by.term(set).apply(&var.term()).binary(Op::Or, &set.apply(&var.term()));
                let domain = Type::Within(Term::lambda(&var, &either), Box::new(known.loosened()));
                Type::Fun(parameter, Box::new(domain), Box::new(result.loosened()))
            }
            _ => Type::Fun(parameter, Box::new(domain), Box::new(result)),
        }
    }

    pub fn substitute(&self, by: &Substitution, fresh: &mut Fresh) -> Type {
        let mut part = |part: &Type| Box::new(part.substitute(by, fresh));
        match self {
            Type::Whole(sort) => Type::Whole(sort.instantiate(&by.sorts)),
            Type::Within(set, known) => Type::Within(by.term(set), part(known)),
            Type::Set(element) => Type::Set(part(element)),
            Type::Dist(outcome) => Type::Dist(part(outcome)),
            Type::Sample { element, length, is_natural } => {
                Type::Sample { element: part(element), length: by.term(length), is_natural: *is_natural }
            }
            Type::Fun(None, domain, result) => Type::Fun(None, part(domain), part(result)),
            Type::Fun(Some(parameter), domain, result) => {
                // The parameter is renamed, so that it captures nothing that is put in.
                let domain = part(domain);
                let renamed = fresh.var(&parameter.name, domain.sort());
                let mut by = by.clone();
                by.terms.insert(0, (parameter.term().instantiate_sorts(&by.sorts), renamed.term()));
                Type::Fun(Some(renamed), domain, Box::new(result.substitute(&by, fresh)))
            }
        }
    }
}
