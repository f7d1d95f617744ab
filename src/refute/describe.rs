//! Points and models as text.

use super::problem::{Problem, is_scalar};
use crate::kernel::{Datum, Model, Sort, Term, Var};
use crate::print::{shortest, sort_text, text};
use crate::sample::{Point, estimate};

/// A float to a few significant digits, for reports that claim nothing.
fn rough(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) { format!("{rounded}") } else { format!("{rounded:e}") }
}

/// Where a comparison came closest to failing.
pub fn tightest(problem: &Problem, goal: &Term, point: &Point) -> Option<String> {
    let (_, [a, b]) = goal.as_op()? else { return None };
    let value = |var: &Var| {
        Some(format!("{} = {}", var.name, rough(point.get(&var.term()).filter(|_| var.sort == Sort::Real)?, 4)))
    };
    let values: Vec<String> = problem.variables.iter().filter(|var| goal.has_var(var)).filter_map(value).collect();
    let sides = [a, b].map(|side| rough(estimate(side, point).value, 6));
    (!values.is_empty()).then(|| {
        format!("it is tightest near {}, where the sides are {} and {}", values.join(", "), sides[0], sides[1])
    })
}

/// The same term with its long positive numbers written as short literals.
fn respelled(term: &Term) -> Term {
    match term.as_num().filter(|number| number.is_positive()).map(shortest) {
        Some(literal) if !literal.contains('/') => term.with_hint(&literal),
        _ => term.map(0, respelled),
    }
}

/// The members of a type `Z` are `z1`, `z2` and so on.
fn element(index: u32, sort: &Sort) -> String {
    match sort {
        Sort::Var(var) => format!("{}{}", var.name.to_lowercase(), index + 1),
        _ => (index == 1).to_string(),
    }
}

/// The value of a table at a member of a finite type.
fn entry(datum: &Datum, index: u32) -> Option<&Datum> {
    let Datum::Table(entries, otherwise) = datum else { return None };
    Some(entries.iter().find(|(key, _)| *key == Datum::Element(index)).map_or(otherwise, |(_, value)| value))
}

/// A value as a `.leq` expression. A distribution, which has no such form, lists its outcomes with their probabilities.
pub fn value(datum: &Datum, sort: &Sort, model: &Model) -> String {
    nested(datum, sort, model, 0)
}

fn nested(datum: &Datum, sort: &Sort, model: &Model, depth: usize) -> String {
    let inner = |datum: &Datum, sort: &Sort| nested(datum, sort, model, depth + 1);
    let name = format!("x{}", "'".repeat(depth));
    match (datum, sort) {
        (Datum::Term(term), _) => term.as_num().map_or_else(|| text(&respelled(term)), shortest),
        (Datum::Element(index), _) => element(*index, sort),
        (Datum::Weights(weights), Sort::Dist(outcome)) => {
            let parts: Vec<String> =
                weights.iter().map(|(datum, weight)| format!("{}: {weight}", inner(datum, outcome))).collect();
            format!("{{{}}}", parts.join(", "))
        }
        (Datum::Table(entries, otherwise), Sort::Fun(from, to)) => {
            let is_total = model.size(from).is_some_and(|size| size as usize == entries.len());
            if **to == Sort::Prop && (is_total || **otherwise == Datum::Element(0)) {
                let members = entries.iter().filter(|(_, value)| *value == Datum::Element(1));
                return format!("{{{}}}", members.map(|(key, _)| inner(key, from)).collect::<Vec<_>>().join(", "));
            }
            let last = entries.last().filter(|_| is_total).map_or(&**otherwise, |(_, value)| value);
            let cases = entries.iter().filter(|(_, value)| value != last);
            let cases =
                cases.map(|(key, value)| format!("if {name} = {} then {} else ", inner(key, from), inner(value, to)));
            format!("fun[{name} in {} : {}{}]", sort_text(from), cases.collect::<String>(), inner(last, to))
        }
        (Datum::Reading(positions, rest), Sort::Fun(function, result)) => {
            let Some((from, to)) = function.as_fun() else { return String::new() };
            let rest_sort = positions.iter().fold((**result).clone(), |sort, _| Sort::fun(to.clone(), sort));
            let reads: Vec<String> =
                positions.iter().map(|position| format!("{name}({})", inner(position, from))).collect();
            format!("fun[{name} in {} : {}({})]", sort_text(function), inner(rest, &rest_sort), reads.join(", "))
        }
        _ => String::new(),
    }
}

/// The rows that a variable adds to the table of a type: a label, and a cell for each member.
fn rows(label: String, datum: &Datum, sort: &Sort, over: &Sort, model: &Model) -> Option<Vec<Vec<String>>> {
    let members = 0..model.size(over)?;
    let cells: Vec<String> = match (datum, sort) {
        (Datum::Weights(weights), Sort::Dist(outcome)) if **outcome == *over => {
            let weight = |index| weights.iter().find(|(outcome, _)| *outcome == Datum::Element(index));
            members.map(|index| weight(index).map_or("0".into(), |(_, weight)| weight.to_string())).collect()
        }
        (Datum::Table(entries, otherwise), Sort::Fun(from, to)) if from.as_fun().is_some() && **to == Sort::Prop => {
            let members = entries.iter().filter(|(_, value)| *value == Datum::Element(1)).enumerate();
            let rows =
                members.map(|(at, (member, _))| rows(format!("{label}, member {}", at + 1), member, from, over, model));
            return Some(rows.collect::<Option<Vec<_>>>()?.concat())
                .filter(|rows| !rows.is_empty() && **otherwise == Datum::Element(0));
        }
        (_, Sort::Fun(from, to)) if to.as_fun().is_some_and(|(second, _)| second == over) => {
            let row = |index| rows(format!("{label}({})", element(index, from)), entry(datum, index)?, to, over, model);
            return Some((0..model.size(from)?).map(row).collect::<Option<Vec<_>>>()?.concat());
        }
        (_, Sort::Fun(from, to)) if **from == *over && to.as_fun().is_none() => {
            members.map(|index| Some(value(entry(datum, index)?, to, model))).collect::<Option<_>>()?
        }
        _ => return None,
    };
    Some(vec![[vec![label], cells].concat()])
}

/// A model as lines: its numbers, a table for each type, and what fits in no table.
pub fn model(model: &Model) -> Vec<String> {
    let assignment = |(var, datum): &(Var, Datum)| format!("{} = {}", var.name, value(datum, &var.sort, model));
    let (simple, mut rest): (Vec<_>, Vec<_>) =
        model.values.iter().partition(|(var, _)| is_scalar(&var.sort) || model.size(&var.sort).is_some());
    let simple: Vec<String> = simple.into_iter().map(assignment).collect();
    let mut lines = Vec::from_iter((!simple.is_empty()).then(|| format!("at {}", simple.join(", "))));
    for (var, size) in &model.sizes {
        let sort = Sort::Var(var.clone());
        let mut table =
            vec![std::iter::once(var.name.to_string()).chain((0..*size).map(|index| element(index, &sort))).collect()];
        rest.retain(|(var, datum)| {
            rows(var.name.to_string(), datum, &var.sort, &sort, model).map(|rows| table.extend(rows)).is_none()
        });
        lines.extend(aligned(&table));
    }
    lines.extend(rest.into_iter().map(assignment));
    lines
}

fn aligned(table: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().skip(1).map(|(column, cell)| format!("  {cell:>0$}", width(column)));
        format!("{:1$} |{2}", row[0], width(0), cells.collect::<String>())
    };
    table.iter().map(line).collect()
}
