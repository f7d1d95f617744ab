//! `NAME=VALUE` on the command line.

use std::sync::Arc;

use crate::elaborate::{Scope, Value};
use crate::kernel::{Evaluator, Model, Sort, defined};
use crate::print::text;
use crate::refute::undefined_part;
use crate::syntax::{Diagnostic, Source, canonical_name};

/// The most significant digits that a command prints.
pub const MAX_DIGITS: i64 = 1000;

/// The work allowed for one value: about half a second.
pub const WORK: u64 = 10_000_000;

#[derive(Clone)]
pub struct Setting {
    pub name: String,
    pub value: String,
}

pub fn setting(argument: &str) -> Result<Setting, String> {
    match argument.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() && !value.trim().is_empty() => {
            Ok(Setting { name: canonical_name(name.trim()).to_string(), value: value.trim().into() })
        }
        _ => Err("write a name, `=` and a value, as in delta=0.05".into()),
    }
}

/// Reads an expression that `origin` names in errors, and refuses it if it is surely undefined.
pub fn read(scope: &mut Scope, origin: &str, expression: &str, sort: Option<&Sort>) -> Result<Value, Vec<Diagnostic>> {
    let value = scope.read(&Arc::new(Source::new(origin, expression)), sort).map_err(|error| vec![error])?;
    let model = Model::default();
    let mut evaluator = Evaluator::new(&model, WORK).expect("the empty model is proper");
    if evaluator.truth(&defined(&value.term)) == Some(false) {
        return Err(refusal(format!("`{}` is undefined", text(undefined_part(&mut evaluator, &value.term)))));
    }
    Ok(value)
}

/// Gives each name its value, which later ones may use.
pub fn define(scope: &mut Scope, settings: &[Setting], sort: Option<&Sort>) -> Result<Vec<Value>, Vec<Diagnostic>> {
    let define = |(at, Setting { name, value }): (usize, &Setting)| {
        if settings[..at].iter().any(|earlier| earlier.name == *name) {
            return Err(refusal(format!("`{name}` is given two values")));
        }
        let value = read(scope, &format!("--at {name}"), value, sort)?;
        scope.define(name, value.clone());
        Ok(value)
    };
    settings.iter().enumerate().map(define).collect()
}

pub fn refusal(message: impl Into<String>) -> Vec<Diagnostic> {
    vec![Diagnostic::unplaced(message.into())]
}
