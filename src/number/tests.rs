//! Enclosures and ranges against mpmath, on the arguments of `tests/oracle/enclosures.py`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use num_bigint::BigInt;
use num_traits::Signed;

use super::Round::{Down, Up};
use super::dyadic::Dyadic;
use super::{Enclosure, End, Range, Rational};

const PRECISIONS: [u32; 3] = [11, 64, 256];

fn enclosure(function: &str, x: &Rational, y: &Rational, bits: u32) -> Option<Enclosure> {
    let (a, b) = (Enclosure::new(x, bits), Enclosure::new(y, bits));
    match function {
        "add" => Some(a.add(&b, bits)),
        "mul" => a.mul(&b, bits),
        "div" => a.div(&b, bits),
        "pow" => a.pow(&b, bits),
        "powi" => a.powi(y.to_i64()?, bits),
        "sqrt" => a.sqrt(bits),
        "exp" => a.exp(bits),
        "log" => a.log(bits),
        "sin" => Some(a.sin(bits)),
        _ => Some(a.cos(bits)),
    }
}

fn range(function: &str, a: &Range, b: &Range) -> Range {
    match function {
        "add" => a.add(b),
        "mul" => a.mul(b),
        "div" => a.mul(&b.recip()),
        "pow" | "powi" => a.pow(b),
        "sqrt" => a.sqrt(),
        "exp" => a.exp(),
        "log" => a.log(),
        "sin" => a.sin(),
        _ => a.cos(),
    }
}

/// The number alone, as the closed end of a range that is open at 0 or 1, and strictly inside a narrow range.
fn ranges_around(x: &Rational) -> [Range; 4] {
    let (point, margin) = (Range::point(x.clone()), x.abs() / Rational::from(1 << 20));
    let open = |low, high| point.hull(&Range { low: Some(End::open(low)), high: Some(End::open(high)) });
    [
        point.clone(),
        open(Rational::ZERO, Rational::ZERO),
        open(Rational::ONE, Rational::ONE),
        open(x - &margin, x + &margin),
    ]
}

fn fraction(text: &str) -> Rational {
    let (numerator, denominator) = text.split_once('/').unwrap();
    Rational::from_coprime(numerator.parse().unwrap(), denominator.parse().unwrap())
}

fn dyadic(text: &str) -> Dyadic {
    let (mantissa, exponent) = text.split_once(':').unwrap();
    let exponent: BigInt = exponent.parse().unwrap();
    // An exponent past this is past every bound that is not zero or infinite, so only its sign matters.
    let limit = BigInt::from(1i128 << 122);
    let moved = exponent.clone().clamp(-&limit, limit);
    let mantissa: BigInt = mantissa.parse().unwrap();
    Dyadic::new(if moved == exponent { mantissa } else { mantissa.signum() }, moved.try_into().unwrap())
}

/// The same interval, or for a huge or tiny one another that the ends of a range compare with in the same way.
fn writable(low: &Dyadic, high: &Dyadic) -> Range {
    let excess = high.magnitude() - high.magnitude().clamp(-30_000, 30_000);
    let [low, high] = [low, high].map(|end| end.shift(-excess).to_rational().unwrap());
    Range::closed(low, high)
}

/// Checks that no bound excludes a value, and counts the values that the finest enclosure gives to 100 bits.
fn compare(count: usize) -> usize {
    let python = |arguments: &[&str]| {
        let mut command = Command::new("python3");
        command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).stdout(Stdio::piped());
        command
    };
    let has_mpmath = python(&["-c", "import mpmath"]).output().is_ok_and(|output| output.status.success());
    assert!(has_mpmath, "this test needs python3 with mpmath: pip install mpmath");
    let mut script = python(&["tests/oracle/enclosures.py", &count.to_string()]).spawn().unwrap();
    let mut sharp = 0;
    for line in BufReader::new(script.stdout.take().unwrap()).lines().map(Result::unwrap) {
        let [function, x, y, low, high] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (x, y, low, high) = (fraction(x), fraction(y), dyadic(low), dyadic(high));
        for (bits, found) in PRECISIONS.iter().filter_map(|&bits| Some((bits, enclosure(function, &x, &y, bits)?))) {
            assert!(*found.end(Down) <= high && low <= *found.end(Up), "{function}({x}, {y}) at {bits} bits");
            let width = found.end(Up).add(&found.end(Down).neg(), bits, Up);
            sharp += usize::from(bits == 256 && (width.signum() == 0 || width.magnitude() < high.magnitude() - 100));
        }
        let value = writable(&low, &high);
        let (xs, ys) = (ranges_around(&x), ranges_around(&y));
        for (a, b) in xs.iter().zip(&ys).chain(xs[1..].iter().map(|a| (a, &ys[0]))) {
            assert!(!range(function, a, b).intersect(&value).is_empty(), "{function}({x}, {y}) in {a:?}, {b:?}");
        }
    }
    assert!(script.wait().unwrap().success());
    sharp
}

#[test]
fn bounds_contain_the_values_from_mpmath() {
    let sharp = compare(1000);
    assert!(sharp > 850, "only {sharp} enclosures are sharp");
}

#[test]
#[ignore = "takes minutes"]
fn at_length() {
    println!("{} of 100,000 values are enclosed to 100 bits", compare(100_000));
}
