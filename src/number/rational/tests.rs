use num_bigint::BigInt;
use num_rational::BigRational;

use super::Rational;

fn reference(value: &Rational) -> BigRational {
    let (numerator, denominator) = value.parts();
    BigRational::new(numerator, denominator)
}

/// Values on both sides of the boundary between the two representations.
fn awkward_values() -> Vec<Rational> {
    let mut integers = [1, 2, 6, 35, 1 << 31, 3 << 61, i64::MAX - 1, i64::MAX].map(Rational::from).to_vec();
    integers.push(Rational::from(i64::MIN));
    integers.push(Rational::from(BigInt::from(6).pow(70)));
    let mut values = vec![Rational::ZERO];
    for numerator in &integers {
        for denominator in &integers {
            values.extend([numerator / denominator, -numerator / denominator]);
        }
    }
    values
}

#[test]
fn arithmetic_agrees_with_big_rationals_and_stays_canonical() {
    let same = |ours: Rational, theirs: BigRational| {
        let (numerator, denominator) = theirs.into_raw();
        assert_eq!(ours, Rational::from_coprime(numerator, denominator));
    };
    let values = awkward_values();
    for a in &values {
        let x = reference(a);
        same(a.floor(), x.floor());
        same(a.ceil(), x.ceil());
        same(a.checked_pow(3).unwrap(), x.pow(3));
        assert_eq!(a.checked_pow(2).unwrap().root(2), Some(a.abs()));
        for b in values.iter().step_by(3) {
            let y = reference(b);
            assert_eq!(a.cmp(b), x.cmp(&y));
            same(a + b, &x + &y);
            same(a - b, &x - &y);
            same(a * b, &x * &y);
            if !b.is_zero() {
                same(a / b, &x / &y);
                let common = a.gcd(b);
                assert!((a / &common).gcd(&(b / &common)).is_one());
            }
        }
    }
}

#[test]
fn long_fractions_compare_without_recursion() {
    let power = Rational::new(31, 30).checked_pow(12_000).unwrap();
    assert!(power < &power + Rational::new(1, 7));
}

#[test]
fn powers_refuse_what_is_undefined_irrational_or_huge() {
    let pow = |base: i64, n, d| Rational::from(base).exact_pow(&Rational::new(n, d));
    assert_eq!(pow(0, 0, 1), Some(Rational::ONE));
    assert_eq!(pow(8, -2, 3), Some(Rational::new(1, 4)));
    assert_eq!(pow(-1, i64::MAX, 1), Some(Rational::from(-1)));
    for refused in [pow(0, -1, 1), pow(0, -1, 2), pow(-8, 1, 3), pow(2, 1, 2), pow(2, 1 << 40, 1)] {
        assert_eq!(refused, None);
    }
}

#[test]
fn binomials_need_naturals() {
    let choose = |n: i64, k: i64| Rational::from(n).binomial(&k.into());
    assert_eq!(choose(10, 7), Some(120.into()));
    assert_eq!(choose(3, 4), Some(Rational::ZERO));
    assert_eq!(choose(3, -1), None);
    assert_eq!(Rational::new(5, 2).binomial(&Rational::ONE), None);
}

#[test]
fn factors_are_primes_and_a_cofactor() {
    let expected = [(2, 3), (3, -2), (1_000_003, 1)].map(|(p, k)| (Rational::from(p), k));
    assert_eq!(Rational::new(8_000_024, 9).factors(), expected);
}

#[test]
fn literals_are_exact_and_limited() {
    assert_eq!(Rational::parse("1e-6"), Some(Rational::new(1, 1_000_000)));
    assert_eq!(Rational::parse("-0.75").unwrap().to_string(), "-3/4");
    assert_eq!(Rational::parse("2.5E+2"), Some(250.into()));
    for refused in ["", ".", "1e", "1_0", "+1", "1e10000", "1e99999999999"] {
        assert_eq!(Rational::parse(refused), None, "{refused}");
    }
}

#[test]
fn a_value_is_its_numerator_over_its_denominator() {
    for value in awkward_values() {
        assert!(value.denominator().is_positive() && value.numerator() == &value * value.denominator(), "{value}");
    }
}

#[test]
fn a_binomial_coefficient_past_the_size_limit_is_refused() {
    assert_eq!(Rational::from(1 << 40).binomial(&Rational::from(4_000)), None);
}
