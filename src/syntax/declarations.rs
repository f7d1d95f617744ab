//! Declarations and proof steps, from the grammar's matches.

use super::reader::{Node, Parts, Rule};
use super::terms::{clause, relation, term};
use super::tree::{
    Block, Change, Claim, Definition, Fact, Group, Hint, ItemKind, Kind, Link, Name, Origin, Premise, Reason, Step,
    StepKind,
};
use super::{Diagnostic, Span};

type Parsed<T> = Result<T, Diagnostic>;

pub fn item(node: Node) -> Parsed<ItemKind> {
    let rule = node.rule();
    let mut parts = node.parts();
    if rule == Rule::claim {
        return Ok(ItemKind::Claim(Box::new(claim(parts)?)));
    }
    parts.next();
    Ok(match rule {
        Rule::import => match parts.optional(Rule::string) {
            Some(path) => ItemKind::ImportFile(Name { text: path.unquoted().into(), span: path.span() }),
            None => ItemKind::ImportLibrary(parts.first().name()),
        },
        Rule::notation => {
            let name = parts.first().name();
            ItemKind::Notation { name, latex: parts.expect(Rule::string).string() }
        }
        Rule::constant => ItemKind::Constants(parts.list(Rule::group, group)?),
        Rule::section => ItemKind::Section(premises(&mut parts)?),
        Rule::definition => ItemKind::Definition(definition(parts)?),
        _ => ItemKind::EndSection,
    })
}

pub fn change(node: Node) -> Parsed<Change> {
    let mut parts = node.parts();
    let name = parts.first().name();
    let is_limit = parts.first().rule() == Rule::arrow;
    Ok(Change { name, is_limit, value: term(parts.first())? })
}

fn claim(mut parts: Parts) -> Parsed<Claim> {
    let tags = parts.list(Rule::tag, |tag| Ok(tag.parts().first().name()))?;
    let keyword = parts.first();
    let kinds = [Kind::Theorem, Kind::Corollary, Kind::Axiom];
    let kind = kinds.into_iter().find(|kind| kind.keyword() == keyword.text()).unwrap_or(Kind::Lemma);
    let mut claim = Claim {
        tags,
        kind,
        keyword: keyword.span(),
        name: parts.first().name(),
        premises: premises(&mut parts)?,
        origin: None,
        show: None,
        reason: Reason::default(),
        citation: None,
    };
    let mut parts = parts.first().parts();
    let parent = parts.optional(Rule::equals).map(|_| parts.first().name());
    claim.premises.extend(premises(&mut parts)?);
    if let Some(parent) = parent {
        parts.expect(Rule::kw_with);
        claim.origin = Some(Origin { parent, changes: parts.list(Rule::change, change)? });
    }
    for part in parts {
        match part.rule() {
            Rule::show => {
                let mut parts = part.parts();
                claim.show = Some(term(parts.expect(Rule::term))?);
                claim.reason.hints = hints(&mut parts)?;
            }
            Rule::proof => claim.reason.proof = Some(proof(part)?),
            _ => claim.citation = Some(part.parts().expect(Rule::string).string()),
        }
    }
    Ok(claim)
}

fn premises(parts: &mut Parts) -> Parsed<Vec<Premise>> {
    let mut premises = Vec::new();
    while let Some(node) = parts.optional(Rule::variables).or_else(|| parts.optional(Rule::assumptions)) {
        for part in node.parts() {
            match part.rule() {
                Rule::group => premises.push(Premise::Variables(group(part)?)),
                Rule::fact => premises.push(Premise::Assumption(fact(part)?)),
                _ => {}
            }
        }
    }
    Ok(premises)
}

pub fn group(node: Node) -> Parsed<Group> {
    let mut parts = node.parts();
    let names = parts.list(Rule::name, |name| Ok(name.name()))?;
    Ok(Group { names, sort: term(parts.expect(Rule::side))? })
}

fn fact(node: Node) -> Parsed<Fact> {
    let mut parts = node.parts();
    let name = parts.optional(Rule::name).map(|name| name.name());
    Ok(Fact { name, claim: term(parts.expect(Rule::term))? })
}

fn definition(mut parts: Parts) -> Parsed<Definition> {
    let name = parts.first().name();
    let groups = parts.optional(Rule::parameters).into_iter().flat_map(Node::parts);
    let parameters = groups.filter(|part| part.rule() == Rule::group).map(group).collect::<Parsed<_>>()?;
    Ok(Definition { name, parameters, body: term(parts.expect(Rule::term))? })
}

fn reason(parts: &mut Parts) -> Parsed<Reason> {
    Ok(Reason { hints: hints(parts)?, proof: parts.optional(Rule::proof).map(proof).transpose()? })
}

fn hints(parts: &mut Parts) -> Parsed<Vec<Hint>> {
    let listed = parts.optional(Rule::hints).into_iter().flat_map(Node::parts);
    listed.filter(|part| part.rule() == Rule::hint).map(hint).collect()
}

fn hint(node: Node) -> Parsed<Hint> {
    let mut parts = node.parts();
    let name = parts.first().name();
    parts.optional(Rule::open);
    let instances = parts.list(Rule::instance, |instance| {
        let mut parts = instance.parts();
        Ok((parts.first().name(), term(parts.expect(Rule::term))?))
    })?;
    let span = name.span.to(parts.next().map_or(name.span, |close| close.span()));
    Ok(Hint { name, instances, span })
}

fn proof(node: Node) -> Parsed<Block> {
    let mut parts: Vec<Node> = node.parts().skip(1).collect();
    let qed = parts.pop().expect("a proof ends in `qed`");
    block(parts.into_iter(), qed.span())
}

fn block<'a>(steps: impl Iterator<Item = Node<'a>>, close: Span) -> Parsed<Block> {
    Ok(Block { steps: steps.map(step).collect::<Parsed<_>>()?, close })
}

/// The `base` or the `step` of an induction.
fn branch(node: Node) -> Parsed<Block> {
    let mut parts = node.parts();
    let keyword = parts.first().span();
    block(parts, keyword)
}

fn case(node: Node) -> Parsed<(Fact, Block)> {
    let mut parts = node.parts();
    let keyword = parts.first().span();
    Ok((fact(parts.first())?, block(parts, keyword)?))
}

fn link(node: Node) -> Parsed<Link> {
    let mut parts = node.parts();
    let symbol = parts.first();
    let relation = relation(symbol.rule()).expect("a link starts with a relation");
    Ok(Link { relation, symbol: symbol.span(), right: term(parts.first())?, reason: reason(&mut parts)? })
}

fn step(node: Node) -> Parsed<Step> {
    let rule = node.rule();
    let mut parts = node.parts();
    let keyword = parts.first().span();
    let kind = match rule {
        Rule::have => StepKind::Have(fact(parts.first())?, reason(&mut parts)?),
        Rule::let_step => StepKind::Let(definition(parts)?),
        Rule::calc => StepKind::Calc(term(parts.first())?, parts.list(Rule::link, link)?),
        Rule::cases => StepKind::Cases(hints(&mut parts)?, parts.list(Rule::case, case)?),
        Rule::fix => StepKind::Fix(parts.list(Rule::clause, clause)?),
        Rule::assumptions => StepKind::Assume(parts.list(Rule::fact, fact)?),
        Rule::obtain => {
            let clauses = parts.list(Rule::clause, clause)?;
            parts.expect(Rule::kw_with);
            StepKind::Obtain(clauses, parts.list(Rule::fact, fact)?, reason(&mut parts)?)
        }
        _ => StepKind::Induction {
            variable: parts.first().name(),
            from: parts.optional(Rule::kw_from).map(|_| term(parts.first())).transpose()?,
            base: branch(parts.first())?,
            step: branch(parts.first())?,
        },
    };
    Ok(Step { kind, keyword })
}
