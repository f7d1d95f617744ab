//! Bounds as text and CSV.

use super::{Reading, Span, Study};
use crate::kernel::Term;
use crate::number::Rational;
use crate::print::{decimal_literal, text};

/// A value of a varying variable, as a literal that a spreadsheet also reads where that is possible.
fn literal(value: &Rational) -> String {
    decimal_literal(value).unwrap_or_else(|| value.to_string())
}

/// The hypotheses that were checked, and those that could not be.
fn hypotheses(study: &Study, checked: &[bool]) -> String {
    let list = |wanted: bool, heading: &str| {
        let conditions = study.formula.conditions.iter().zip(checked);
        let listed = conditions.filter(|(condition, known)| **known == wanted && !condition.is_membership);
        let texts: Vec<&str> = listed.map(|(condition, _)| condition.text.as_str()).collect();
        if texts.is_empty() { String::new() } else { format!("  {heading}: {}\n", texts.join("; ")) }
    };
    list(true, "checked") + &list(false, "not checked")
}

/// The bound at one point, or why there is none.
pub fn at_one_point(study: &Study, reading: &Reading) -> Result<String, String> {
    let formula = &study.formula;
    let value = reading
        .digits(study.digits, "...")
        .map_err(|cause| format!("`{}` gives no bound here: {cause}", formula.label))?;
    let mut lines = match &formula.subject {
        Some(subject) => {
            let relation = if formula.is_lower { ">=" } else { "<=" };
            format!(
                "{}: {} {relation} {value}\n  the bound is {}\n",
                formula.label,
                text(subject),
                text(&formula.original)
            )
        }
        None => format!("{} = {value}\n", formula.label),
    };
    if let Some(confidence) = &formula.confidence {
        let chance = reading.digits_of(confidence, study.digits, "...").unwrap_or_else(|| text(confidence));
        lines += &format!("  with probability at least {chance}\n");
    }
    if let Some((span, best)) = study.tuned.as_ref().zip(reading.tuned.as_ref()) {
        lines += &format!("  at {} = {}, the best value found\n", span.var.name, literal(best));
    }
    Ok(lines + &hypotheses(study, &reading.checked))
}

/// Where a bound reaches a target, or that it was not seen to.
pub fn solution(study: &Study, span: &Span, target: &Term) -> Result<String, String> {
    let (name, label) = (&span.var.name, &study.formula.label);
    let read = |value: &Rational| study.at(Some((&span.var, value)));
    let outcome = |value: &Rational| match read(value).digits(study.digits, "...") {
        Ok(digits) => format!("at {name} = {} the bound is {digits}", literal(value)),
        Err(cause) => format!("at {name} = {}, {cause}", literal(value)),
    };
    let Some((enough, short)) = study.solve(span, target) else {
        let (low, high) = (literal(&span.low), literal(&span.high));
        return Err(format!(
            "`{label}` reaches {} at no {name} that was tried from {low} to {high}; {}",
            text(target),
            outcome(&span.high)
        ));
    };
    let miss = short.map(|short| format!("{name} = {} does not reach it\n", literal(&short))).unwrap_or_default();
    Ok(format!(
        "{name} = {} is enough for {}\n{miss}{}",
        literal(&enough),
        text(target),
        at_one_point(study, &read(&enough))?
    ))
}

/// Several bounds along one variable.
pub struct Table<'a> {
    pub(super) span: &'a Span,
    pub(super) studies: &'a [Study],
    /// Each value of the variable, with a reading of each bound.
    pub(super) rows: Vec<(Rational, Vec<Reading>)>,
}

impl<'a> Table<'a> {
    pub fn new(span: &'a Span, studies: &'a [Study], count: usize) -> Self {
        let row = |value: Rational| {
            (value.clone(), studies.iter().map(|study| study.at(Some((&span.var, &value)))).collect())
        };
        Table { span, studies, rows: span.values(count).into_iter().map(row).collect() }
    }

    /// The heading and the rows. A cell is empty where there is no bound.
    fn cells(&self) -> Vec<Vec<String>> {
        let mut heading = vec![self.span.var.name.to_string()];
        for study in self.studies {
            heading.push(study.formula.label.clone());
            heading.extend(study.tuned.iter().map(|span| format!("best {}", span.var.name)));
        }
        let row = |(value, readings): &(Rational, Vec<Reading>)| {
            let mut cells = vec![literal(value)];
            for (study, reading) in self.studies.iter().zip(readings) {
                cells.push(reading.digits(study.digits, "").unwrap_or_default());
                cells.extend(
                    reading.tuned.iter().map(|best| if reading.value.is_ok() { literal(best) } else { String::new() }),
                );
            }
            cells
        };
        std::iter::once(heading).chain(self.rows.iter().map(row)).collect()
    }

    pub fn text(&self) -> String {
        let cells = self.cells();
        let width = |column: usize| cells.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..cells[0].len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let padded = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("{:width$}", if cell.is_empty() { "-" } else { cell }));
            padded.collect::<Vec<_>>().join("  ").trim_end().to_string() + "\n"
        };
        cells.iter().map(line).collect()
    }

    pub fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        self.cells()
            .iter()
            .try_for_each(|row| writer.write_record(row))
            .expect("rows of one length, written to memory");
        String::from_utf8_lossy(&writer.into_inner().expect("written to memory")).into_owned()
    }

    /// For each bound: its hypotheses, and why its first empty cell is empty.
    pub fn notes(&self) -> String {
        let note = |(column, study): (usize, &Study)| {
            let readings = || self.rows.iter().map(move |(value, readings)| (value, &readings[column]));
            let always = |at: usize| readings().all(|(_, reading)| reading.checked[at]);
            let mut lines = hypotheses(study, &(0..study.formula.conditions.len()).map(always).collect::<Vec<_>>());
            if let Some((value, cause)) =
                readings().find_map(|(value, reading)| Some((value, reading.digits(study.digits, "").err()?)))
            {
                lines += &format!("  no bound at {} = {}: {cause}\n", self.span.var.name, literal(value));
            }
            if lines.is_empty() { lines } else { format!("{}\n{lines}", study.formula.label) }
        };
        self.studies.iter().enumerate().map(note).collect()
    }
}
