//! Relations, memberships and events.

use super::{Ambiguity, Expr, Head, Parsed, Parser, Role};
use crate::kernel::Op;
use crate::latex::display::Chain;
use crate::latex::layout::{Item, Shape, extent, latex};

impl Parser<'_> {
    /// All the relations of a chain.
    pub fn chain(&mut self, chain: &Chain) -> Parsed {
        let place = chain.relations.first().ok_or_else(|| format!("`{}` has no relation", chain.latex()))?.place;
        let links = chain.relations.iter().zip(chain.sides.windows(2));
        let links = links.map(|(sign, sides)| self.relation(&sides[0], sign, &sides[1]));
        Ok(Expr::join(Op::And, links.collect::<Result<_, _>>()?, place))
    }

    pub fn relation(&mut self, left: &[Item], sign: &Item, right: &[Item]) -> Parsed {
        let (op, is_negated) = match sign.token() {
            _ if sign.has_scripts() => return Err(format!("`{sign}` is not an equation or an inequality of numbers")),
            "=" | "\\coloneqq" | "\\eqqcolon" => (Op::Eq, false),
            "\\ne" => (Op::Eq, true),
            "<" => (Op::Lt, false),
            ">" => (Op::Gt, false),
            "\\le" => (Op::Le, false),
            "\\ge" => (Op::Ge, false),
            "\\in" | "\\notin" => {
                let element = self.term(left)?;
                let membership = self.membership(element, right)?;
                return Ok(if sign.token() == "\\in" {
                    membership
                } else {
                    Expr::op(Op::Not, [membership], sign.place)
                });
            }
            _ => return Err(format!("`{sign}` is not an equation or an inequality of numbers")),
        };
        let mut relation = Expr::op(op, [self.term(left)?, self.term(right)?], sign.place);
        self.share_ranges(&mut relation);
        Ok(if is_negated { Expr::op(Op::Not, [relation], sign.place) } else { relation })
    }

    /// Authors shorten `\sum_{x \in X}` to `\sum_x` once it has been written out.
    fn share_ranges(&mut self, relation: &mut Expr) {
        fn fill(expr: &mut Expr, index: &str, set: &Expr) {
            if matches!(&expr.head, Head::Unstated(name) if **name == *index) {
                *expr = set.clone();
            }
            expr.parts.iter_mut().for_each(|part| fill(part, index, set));
        }
        let range = |node: &Expr| match &node.head {
            Head::Binder(_, var) => Some((var.key.clone(), node.parts[0].clone())),
            _ => None,
        };
        let ranges = relation.nodes().into_iter().filter_map(range);
        let (unstated, stated): (Vec<_>, Vec<_>) = ranges.partition(|(_, set)| matches!(set.head, Head::Unstated(_)));
        for (index, _) in unstated {
            let mut sets = stated.iter().filter(|(known, _)| *known == index).map(|(_, set)| set);
            let only = sets.next().filter(|first| sets.all(|other| other == *first));
            if let Some(set) = only.filter(|_| self.is_other(Ambiguity::Range)) {
                fill(relation, &index, set);
            }
        }
    }

    fn membership(&mut self, element: Expr, set: &[Item]) -> Parsed {
        let place = extent(set);
        let compared = |op, low: Expr, high: Expr| Expr::op(op, [low, high], place);
        let zero = || Expr::number(0, place);
        let within = |set: Expr| Expr::new(Head::Members, vec![set, element.clone()], place);
        let text = latex(set).replace("\\mathbf", "\\mathbb");
        let (name, marks) = text.split_at(text.find('}').map_or(0, |end| end + 1));
        let sign = match marks.replace(['{', '}', '_', '^', ' '], "").as_str() {
            "" => Some(None),
            "+" | "\\ge0" | "0" | "0+" => Some(Some(Op::Le)),
            "++" | ">0" => Some(Some(Op::Lt)),
            _ => None,
        };
        if let (Some(letter @ ("R}" | "Z}" | "N}")), Some(sign), false) =
            (name.strip_prefix("\\mathbb{"), sign, element.is_object)
        {
            let kind = Expr::new(if letter == "R}" { Head::Reals } else { Head::Op(Op::Int) }, Vec::new(), place);
            let sign = sign.or((letter == "N}").then_some(Op::Le)).map(|op| compared(op, zero(), element.clone()));
            return Ok(Expr::join(Op::And, [within(kind)].into_iter().chain(sign).collect(), place));
        }
        if let [only @ Item { shape: Shape::Brackets(opening, content, closing), .. }] = set
            && !only.has_scripts()
            && !element.is_object
        {
            let parts: Vec<&[Item]> = content.split(|item| item.token() == ",").collect();
            if let ([low, high], "(" | "[") = (&parts[..], opening.as_str()) {
                let mut bounds = Vec::new();
                let op = |is_closed: bool| if is_closed { Op::Le } else { Op::Lt };
                if !latex(low).ends_with("\\infty") {
                    bounds.push(compared(op(opening == "["), self.term(low)?, element.clone()));
                }
                if !latex(high).ends_with("\\infty") {
                    bounds.push(compared(op(closing == "]"), element.clone(), self.term(high)?));
                }
                return Ok(Expr::join(Op::And, bounds, place));
            }
            let is_list = !content.iter().any(|item| item.is_relation() || item.is_among("\\dots : \\mid | \\pm"));
            if opening == "\\{" && is_list {
                let values = parts.iter().map(|value| Ok(compared(Op::Eq, element.clone(), self.term(value)?)));
                return Ok(Expr::join(Op::Or, values.collect::<Result<_, String>>()?, place));
            }
        }
        let named = |parser: &mut Self| Ok(Expr::new(Head::Members, vec![parser.opaque(set)?], place));
        Ok(within(self.index_set(set).unwrap_or_else(|| named(self))?))
    }

    /// The set that follows `\in` under a binder. `None` for numbers, an interval or a list, which are a filter.
    pub(super) fn index_set(&mut self, set: &[Item]) -> Option<Parsed> {
        let one = [Item::new(Shape::Number("1".into()), extent(set))];
        match set {
            [only] if only.has_scripts() && only.inside("( [ \\{").is_some() => {}
            [only]
                if only.inside("[").is_some_and(|content| !content.iter().any(|item| item.is_among(", : \\dots"))) =>
            {
                return Some(self.integers(&one, only.inside("[")?));
            }
            [only] if only.inside("\\{").is_some() => {
                if let Some(range) = self.enumeration(only.inside("\\{")?) {
                    return Some(range);
                }
            }
            [only] if only.inside("( [").is_some() => return None,
            _ if latex(set) == "\\mathbb{R}" => return Some(Ok(Expr::new(Head::Reals, Vec::new(), extent(set)))),
            _ => {}
        }
        Some(self.opaque(set).map(|name| Expr::new(Head::Members, vec![name], extent(set))))
    }

    /// `1, \dots, n` or `0, 1, 2, \dots`, if it goes up by ones.
    pub(super) fn enumeration(&mut self, values: &[Item]) -> Option<Parsed> {
        let dots = values.iter().position(|item| item.token() == "\\dots")?;
        let listed = |items| {
            <[Item]>::split(items, |item| item.token() == ",").filter(|part| !part.is_empty()).collect::<Vec<_>>()
        };
        let (before, after) = (listed(&values[..dots]), listed(&values[dots + 1..]));
        let follows = |pair: &[&[Item]]| {
            let (first, second) = (latex(pair[0]), latex(pair[1]));
            second == format!("{first}+1")
                || first
                    .parse::<i32>()
                    .ok()
                    .and_then(|it| it.checked_add(1))
                    .is_some_and(|next| second.parse() == Ok(next))
        };
        let endless = [Item::sign("\\infty", values[dots].place)];
        let is_plain =
            before.windows(2).all(follows) && after.len() < 2 && !values.iter().any(|item| item.subscript.is_some());
        let first = before.first().filter(|_| is_plain)?;
        Some(self.integers(first, after.first().copied().unwrap_or(&endless)))
    }

    /// What stands in a probability, an indicator or a filter. If it is no relation, it is an opaque proposition.
    pub(super) fn event(&mut self, items: &[Item]) -> Parsed {
        let is_word = |item: &Item, word: &str| matches!(&item.shape, Shape::Text(text) if text.trim() == word);
        let place = extent(items);
        let joint =
            |signs: &'static str, word: &'static str| move |item: &Item| item.is_among(signs) || is_word(item, word);
        let joints = [(Op::Or, joint("\\vee \\cup", "or")), (Op::And, joint(", \\wedge \\cap", "and"))];
        let is_statement = |part: &&[Item]| match part {
            [only] => only.inside("( \\{").is_some_and(|content| content.iter().any(Item::is_relation)),
            _ => part.iter().any(Item::is_relation),
        };
        let is_quantified = items.iter().any(|item| item.is_among("\\forall \\exists : \\dots \\bigcup \\bigcap"));
        let joined = joints.iter().filter(|(_, is_joint)| items.iter().any(is_joint)).collect::<Vec<_>>();
        if let [(op, is_joint)] = joined[..]
            && !is_quantified
            && items.split(is_joint).all(|part| is_statement(&part))
        {
            let parts = items.split(is_joint).map(|part| self.deeper(|parser| parser.event(part)));
            return Ok(Expr::join(*op, parts.collect::<Result<_, _>>()?, place));
        }
        if let [only] = items
            && is_statement(&items)
            && !only.has_scripts()
        {
            return self.event(only.inside("( \\{").unwrap_or_default());
        }
        let (met, bound) = (self.met, self.bound.len());
        let has_words = items.iter().any(|item| matches!(&item.shape, Shape::Text(text) if text.contains(' ')));
        let read = if has_words || is_quantified { None } else { self.chain(&Chain::of(items)).ok() };
        read.map_or_else(
            || {
                self.met = met;
                self.bound.truncate(bound);
                Ok(Expr::opaque(Role::Predicate, "holds", vec![self.opaque(items)?], place))
            },
            Ok,
        )
    }
}
