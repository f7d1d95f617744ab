//! `leq bound`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{ArgGroup, Args, ValueEnum};

use super::values::{MAX_DIGITS, Setting, WORK, define, read, refusal, setting};
use super::{Status, emit, load, named, output};
use crate::check::{Checker, Report, Verdict};
use crate::elaborate::{Module, Program, Scope, Symbol, Value};
use crate::kernel::{Evaluator, Model, Sort, Term, Var, Zone, plain};
use crate::number::Rational;
use crate::report::bound::{Formula, Given, Span, Study, Table, at_one_point, plot, solution};
use crate::sample::{Point, estimate, to_float};
use crate::syntax::{Diagnostic, canonical_name, nearest};

const EXAMPLES: &str = "\
Examples:
  leq bound paper.leq main_bound --at m=10^6 --at delta=0.05 --at \"card(H)=1000\"
  leq bound paper.leq main_bound --at delta=0.05 --sweep m=1e3..1e9 --format csv
  leq bound paper.leq new_bound old_bound --at delta=0.05 --sweep m=1e3..1e9 --plot bounds.svg
  leq bound paper.leq main_bound --at delta=0.05 --solve m --target 0.05
  leq bound paper.leq main_bound --at delta=0.05 --at m=10^6 --minimize alpha=1.01..2";

/// The number of points on a curve.
const PLOT_POINTS: usize = 121;

/// The exit status when no value was found that reaches the target.
const UNKNOWN: u8 = 3;

/// Evaluate, tabulate, plot or solve the bound of a theorem
#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("aim").args(["solve", "plot"]))]
pub struct Arguments {
    /// The .leq file
    file: PathBuf,
    /// A theorem or a definition in it, or LABEL=EXPRESSION to compare with
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// Give a value to a variable, to a call by the name of its definition, or to any quantity by its text
    #[arg(long, value_name = "NAME=VALUE", value_parser = quantity_setting)]
    at: Vec<Setting>,
    /// Print a table along one variable
    #[arg(long, value_name = "NAME=LOW..HIGH", value_parser = setting, conflicts_with = "solve")]
    sweep: Option<Setting>,
    /// The number of rows in the table
    #[arg(long, value_name = "N", requires = "sweep", value_parser = clap::value_parser!(u16).range(2..=2000))]
    points: Option<u16>,
    /// How to print the table
    #[arg(long, value_enum, default_value_t = Format::Text, requires = "sweep")]
    format: Format,
    /// Also draw the sweep as an SVG picture
    #[arg(long, value_name = "FILE.svg", requires = "sweep")]
    plot: Option<PathBuf>,
    /// Find a value of this variable at which the bound reaches --target
    #[arg(long, value_name = "NAME[=LOW..HIGH]", requires = "target")]
    solve: Option<String>,
    /// The bound that --solve must reach; in a plot, a level line
    #[arg(long, value_name = "VALUE", requires = "aim", allow_hyphen_values = true)]
    target: Option<String>,
    /// Choose this parameter, at each point, to make the bound as good as possible
    #[arg(long, value_name = "NAME=LOW..HIGH", value_parser = setting)]
    minimize: Option<Setting>,
    /// Print N significant digits, cut off and not rounded
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u16).range(1..=MAX_DIGITS))]
    digits: u16,
    /// Give each step N times the default budget of work
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    effort: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Csv,
}

type Checked<T> = Result<T, Vec<Diagnostic>>;

/// As `setting`, but the name may be a quantity's text, which can hold `=` inside its brackets.
fn quantity_setting(argument: &str) -> Result<Setting, String> {
    let mut depth = 0;
    let outside = argument.find(|symbol| {
        depth += i32::from("([{".contains(symbol)) - i32::from(")]}".contains(symbol));
        symbol == '=' && depth == 0
    });
    match outside.map(|at| argument.split_at(at)) {
        Some((name, rest)) if name.contains('=') => Ok(Setting { name: name.into(), value: rest[1..].into() }),
        _ => setting(argument),
    }
}

fn note(text: &str) {
    let _ = write!(anstream::stderr(), "{text}");
}

impl Arguments {
    pub fn run(self) -> Status {
        let (program, module) = load(&self.file)?;
        self.plot.iter().try_for_each(|path| output::ensure_not_input(path, &program))?;
        let mut scope = module.names.scope();
        let solved = self.solve.as_ref().map(|name| {
            setting(name).unwrap_or(Setting { name: canonical_name(name).to_string(), value: String::new() })
        });
        let ranges = [self.sweep.as_ref().or(solved.as_ref()), self.minimize.as_ref()];
        let (variables, given) = self.given(&mut scope, ranges)?;
        let checker = Arc::new(Checker::new(&program, self.effort, Arc::default()));
        let formulas =
            self.names.iter().map(|name| formula(name, &module, &checker, &mut scope)).collect::<Checked<Vec<_>>>()?;
        self.ensure_used(&given, &formulas)?;
        let varying: Vec<Var> = variables.iter().flatten().cloned().collect();
        let formulas = formulas
            .iter()
            .map(|formula| formula.with(&given, &varying).map_err(refusal))
            .collect::<Checked<Vec<_>>>()?;
        let mut span = |at: usize| {
            ranges[at]
                .zip(variables[at].clone())
                .map(|(range, var)| span(&mut scope, range, var, &formulas))
                .transpose()
        };
        let (along, tuned) = (span(0)?, span(1)?);
        let target =
            self.target.as_ref().map(|target| read(&mut scope, "--target", target, Some(&Sort::Real))).transpose()?;
        let study = |formula| Study { formula, tuned: tuned.clone(), digits: self.digits.into() };
        let studies: Vec<Study> = formulas.into_iter().map(study).collect();
        let status = self.report(&studies, along.as_ref(), target.map(|target| plain(&target.term)), &program)?;
        Ok(Some(self.verdicts(&module, &checker)).filter(|status| *status != 0).unwrap_or(status))
    }

    /// A variable for each range that is present, and what every name on the command line stands for.
    fn given(&self, scope: &mut Scope, ranges: [Option<&Setting>; 2]) -> Checked<([Option<Var>; 2], Vec<Given>)> {
        // These ids are above those of any statement or definition.
        let variables = [0, 1].map(|at| ranges[at].map(|range| Var::new(Zone::Bound.id(at), &range.name, Sort::Real)));
        let mut given = Vec::<Given>::new();
        for var in variables.iter().flatten() {
            if self
                .at
                .iter()
                .map(|fixed| &fixed.name)
                .chain(given.iter().map(|other| &other.name))
                .any(|name| **name == *var.name)
            {
                return Err(refusal(format!("`{}` is given two values", var.name)));
            }
            scope.define(&var.name, Value::whole(var.term()));
            given.push(Given { name: var.name.to_string(), value: var.term() });
        }
        let values = define(scope, &self.at, Some(&Sort::Real))?;
        given.extend(
            self.at
                .iter()
                .zip(values)
                .map(|(fixed, value)| Given { name: fixed.name.clone(), value: plain(&value.term) }),
        );
        Ok((variables, given))
    }

    /// Refuses a name that nothing mentions, since it is probably mistyped.
    fn ensure_used(&self, given: &[Given], formulas: &[Formula]) -> Checked<()> {
        let known: Vec<String> = formulas.iter().flat_map(Formula::names).collect();
        let expressions =
            self.at.iter().map(|fixed| &fixed.value).chain(self.names.iter().filter(|name| name.contains('=')));
        let words =
            expressions.flat_map(|text| text.split(|symbol: char| !symbol.is_alphanumeric() && !"_'".contains(symbol)));
        let words: Vec<String> = words.map(|word| canonical_name(word).to_string()).collect();
        let is_used = |name: &String| known.contains(&name.split_whitespace().collect()) || words.contains(name);
        let Some(Given { name, .. }) = given.iter().find(|one| !is_used(&one.name)) else { return Ok(()) };
        let error = Diagnostic::unplaced(format!("`{name}` is not a number in the bound or its hypotheses"));
        Err(vec![match nearest(name, known.iter().map(String::as_str)) {
            Some(near) => error.with_help(format!("did you mean `{near}`?")),
            None => error,
        }])
    }

    fn report(&self, studies: &[Study], along: Option<&Span>, target: Option<Term>, program: &Program) -> Status {
        let Some(span) = along else {
            let texts = studies.iter().map(|study| at_one_point(study, &study.at(None)));
            return emit(&texts.collect::<Result<String, _>>().map_err(refusal)?).map(|()| 0);
        };
        if let Some(target) = target.as_ref().filter(|_| self.solve.is_some()) {
            let solutions: Vec<_> = studies.iter().map(|study| solution(study, span, target)).collect();
            emit(&solutions.iter().map(|text| text.clone().unwrap_or_else(|miss| miss + "\n")).collect::<String>())?;
            return Ok(if solutions.iter().all(Result::is_ok) { 0 } else { UNKNOWN });
        }
        if let Some(path) = &self.plot {
            let level =
                target.map(|target| estimate(&target, &Point::default()).value).filter(|level| level.is_finite());
            output::write(path, &plot(&Table::new(span, studies, PLOT_POINTS), level).map_err(refusal)?, program)?;
        }
        let table = Table::new(span, studies, self.points.map_or(span.natural_count(), usize::from));
        emit(&if self.format == Format::Csv { table.csv() } else { table.text() })?;
        note(&table.notes());
        Ok(0)
    }

    /// Checks the theorems whose bounds were used, warns of any that is not proved, and gives the exit status for them.
    fn verdicts(&self, module: &Module, checker: &Arc<Checker>) -> u8 {
        let declarations = self.names.iter().filter_map(|name| named(module, name).ok());
        let outcomes: Vec<_> = declarations.filter_map(|declaration| checker.outcome(&declaration).cloned()).collect();
        for outcome in
            outcomes.iter().filter(|outcome| matches!(outcome.verdict(), Verdict::Refuted | Verdict::Unknown))
        {
            note(&format!(
                "warning: `{}` is {}, so its bound may not hold; see `leq check`\n",
                outcome.name(),
                outcome.verdict().word()
            ));
        }
        let axioms: BTreeSet<&str> = outcomes.iter().flat_map(|it| it.rests_on()).map(String::as_str).collect();
        if !axioms.is_empty() {
            note(&format!("this rests on the cited {}\n", Vec::from_iter(axioms).join(", ")));
        }
        Report { outcomes, ..Report::default() }.exit_status()
    }
}

fn formula(name: &str, module: &Module, checker: &Arc<Checker>, scope: &mut Scope) -> Checked<Formula> {
    if let Some((label, expression)) = name.split_once('=') {
        return Ok(Formula::of_term(label.trim(), plain(&read(scope, label, expression, Some(&Sort::Real))?.term)));
    }
    if let Some(Symbol::Def(def)) = module.symbol(&canonical_name(name)) {
        return Formula::of_definition(&def).ok_or_else(|| refusal(format!("`{name}` does not define a number")));
    }
    let declaration = named(module, name)?;
    let unstated = || Diagnostic::unplaced(format!("`{name}` has no statement to evaluate"));
    let statement = checker.statement(&declaration).map_err(|error| vec![error.unwrap_or_else(unstated)])?;
    Formula::of_statement(&declaration.name, &statement)
        .ok_or_else(|| refusal(format!("`{name}` does not state a bound on a number")))
}

/// Reads `LOW..HIGH`. Without one, which only `--solve` allows, the range is all sizes that are likely to matter.
fn span(scope: &mut Scope, range: &Setting, var: Var, formulas: &[Formula]) -> Checked<Span> {
    let is_integer = formulas.iter().any(|formula| formula.makes_integer(&var));
    let ends = match range.value.split_once("..") {
        None if range.value.is_empty() => (if is_integer { "1" } else { "1e-30" }, "1e30"),
        ends => ends.ok_or_else(|| refusal(format!("write a range for `{0}`, as in {0}=1e3..1e9", range.name)))?,
    };
    let mut end = |text: &str| -> Checked<Rational> {
        let (term, model) = (plain(&read(scope, &range.name, text, Some(&Sort::Real))?.term), Model::default());
        let number = Evaluator::new(&model, WORK).and_then(|mut evaluator| evaluator.real(&term)?.exact().cloned());
        let fits = |number: &Rational| number.is_zero() || (1e-300..=1e300).contains(&to_float(number).abs());
        number.filter(fits).ok_or_else(|| {
            refusal(format!(
                "the end of a range must be 0, or a fraction between 1e-300 and 1e300 in size; `{text}` is not"
            ))
        })
    };
    let (low, high) = (end(ends.0)?, end(ends.1)?);
    if to_float(&low) >= to_float(&high) || (is_integer && low.ceil() > high.floor()) {
        return Err(refusal(format!(
            "the range of `{}` must run from a smaller number to a larger one, and hold a value",
            range.name
        )));
    }
    Ok(Span { var, low, high, is_integer })
}
