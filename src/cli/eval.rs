//! `leq eval`.

use std::io::Write;

use clap::Args;

use super::values::{MAX_DIGITS, Setting, WORK, define, read, refusal, setting};
use super::{Status, emit};
use crate::elaborate::Names;
use crate::elaborate::standard::Standard;
use crate::kernel::{Evaluator, Model, Op, Real, Sort, Term, defined, plain};
use crate::print::Decimal;

const EXAMPLES: &str = "\
Examples:
  leq eval \"1/3 + 1/6\"
  leq eval \"sqrt(log(2/delta)/(2*m))\" --at delta=0.05 --at m=10^6
  leq eval \"sum[k in 120..200 : binom(200, k)]/2^200\" --digits 5
  leq eval \"e^pi > pi^e\"";

const DEFAULT_DIGITS: usize = 15;

/// The exit status when the value was not found out.
const UNKNOWN: u8 = 3;

/// Print the value of an expression: an exact fraction, or a decimal whose digits are all certain
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A number or a proposition, in the language of .leq files
    #[arg(allow_hyphen_values = true)]
    expression: String,
    /// Give a name a value; a later value may use an earlier name
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    at: Vec<Setting>,
    /// Print a decimal with N significant digits, cut off and not rounded [default: 15, or a fraction]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_DIGITS))]
    digits: Option<u16>,
}

impl Arguments {
    pub fn run(self) -> Status {
        let names = Names::new("eval".into(), Standard::embedded());
        let mut scope = names.scope();
        define(&mut scope, &self.at, None)?;
        let term = read(&mut scope, "the expression", &self.expression, None)?.term;
        if !matches!(term.sort(), Sort::Real | Sort::Prop) {
            return Err(refusal("the expression is not a number or a proposition"));
        }
        let model = Model::default();
        let mut evaluator = Evaluator::new(&model, WORK).expect("the empty model is proper");
        if let Some(value) = self.value(&mut evaluator, &term) {
            return emit(&format!("{value}\n")).map(|()| 0);
        }
        if evaluator.work_left() > 0 && overflows(&mut evaluator, &plain(&term)) {
            return Err(refusal("a value is past the limit on size, which is about 10^(10^35)"));
        }
        let cause = match evaluator.work_left() {
            0 => "it is past the limit on work",
            _ => "it needs an infinite range, a choice, or an exact tie that leq cannot confirm",
        };
        let _ = writeln!(anstream::stderr(), "unknown: {cause}");
        Ok(UNKNOWN)
    }

    fn value(&self, evaluator: &mut Evaluator, term: &Term) -> Option<String> {
        evaluator.truth(&defined(term))?.then_some(())?;
        if *term.sort() == Sort::Prop {
            return evaluator.truth(&plain(term)).map(|truth| truth.to_string());
        }
        let number = evaluator.real(&plain(term))?;
        match (evaluator.rational(&number), self.digits) {
            (Some(exact), None) => Some(exact.to_string()),
            (exact, digits) => {
                let count = digits.map_or(DEFAULT_DIGITS, usize::from);
                Some(Decimal::new(evaluator, &exact.map_or(number, Real::Exact), count)?.text(""))
            }
        }
    }
}

/// Whether some power in the term has arguments that can be enclosed, and a value that cannot.
fn overflows(evaluator: &mut Evaluator, term: &Term) -> bool {
    let Some((op, parts)) = term.as_op() else { return false };
    let mut fits = |term: &Term| evaluator.real(term).map(|number| evaluator.enclose(&number, 256).is_some());
    let here =
        matches!(op, Op::Pow | Op::Exp) && fits(term) == Some(false) && parts.iter().all(|p| fits(p) == Some(true));
    here || parts.iter().any(|part| overflows(evaluator, part))
}
