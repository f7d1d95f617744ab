use std::cmp::Ordering;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Enclosure, Rational};

fn exact(text: &str) -> Enclosure {
    Enclosure::new(&Rational::parse(text).unwrap(), 200)
}

/// The references are from mpmath, to 52 digits.
#[test]
fn functions_agree_with_references() {
    let cases = [
        (Enclosure::pi(200), "3.141592653589793238462643383279502884197169399375106"),
        (exact("1").exp(200).unwrap(), "2.71828182845904523536028747135266249775724709369996"),
        (exact("10").log(200).unwrap(), "2.302585092994045684017991454684364207601101488628773"),
        (exact("100").sin(200), "-0.5063656411097587936565576104597854320650327212906573"),
        (exact("3").cos(200), "-0.9899924966004454572715727947312613023936790966155883"),
        (exact("2").sqrt(200).unwrap(), "1.414213562373095048801688724209698078569671875376948"),
        (exact("2").pow(&exact("0.5"), 200).unwrap(), "1.414213562373095048801688724209698078569671875376948"),
        (exact("-1e9").exp(200).unwrap().shift(1_442_695_041), "1.080003952797862499643341629767609993055911286298881"),
    ];
    for (value, reference) in cases {
        let error = value.sub(&exact(reference), 200);
        assert!(error.magnitude() < -165, "{reference}");
    }
}

#[test]
fn arguments_that_may_leave_the_domain_are_refused() {
    let about_zero = exact("0.1").sub(&exact("0.1"), 200);
    assert_eq!(about_zero.sign(), None);
    assert!(about_zero.recip(64).is_none());
    assert!(about_zero.log(64).is_none());
    assert!(about_zero.sqrt(64).is_none());
    assert!(about_zero.floor().is_none());
    assert!(exact("0").powi(-1, 64).is_none());
}

#[test]
fn extreme_exponents_overflow_and_underflow_safely() {
    assert!(exact("1e40").exp(64).is_none());
    let tiny = exact("-1e40").exp(64).unwrap();
    assert_eq!(tiny.signs(), (Ordering::Equal, Ordering::Greater));
    let tinier = tiny.powi(1000, 64).unwrap();
    assert_eq!(tinier.signs(), (Ordering::Equal, Ordering::Greater));
    let excess = exact("1").add(&tiny, 64).sub(&exact("1"), 64);
    assert_eq!(excess.signs(), (Ordering::Equal, Ordering::Greater));
}

#[test]
fn a_series_covers_all_of_a_wide_argument() {
    let (near, far) = (exact("0.25"), exact("0.5"));
    let between = Enclosure { low: near.low.clone(), high: far.high.clone() }.cos(64);
    assert!(between.low <= far.cos(200).low && near.cos(200).high <= between.high);
}

/// The guard bits of each function would hide an error bound that is too small.
#[test]
fn the_error_bound_of_a_series_covers_its_rounding() {
    let (low, high) = super::elementary::series(&exact("0.4375"), |_| (1, 1), 200).unwrap().bounds().unwrap();
    assert!(low <= Rational::new(16, 9) && Rational::new(16, 9) <= high);
}

type Function = fn(&Enclosure, &Enclosure, u32) -> Option<Enclosure>;

const FUNCTIONS: [Function; 11] = [
    |x, y, bits| Some(x.add(y, bits)),
    Enclosure::mul,
    Enclosure::div,
    Enclosure::pow,
    |x, _, bits| x.powi(-7, bits),
    |x, _, bits| x.sqrt(bits),
    |x, _, bits| x.exp(bits),
    |x, _, bits| x.log(bits),
    |x, _, bits| Some(x.sin(bits)),
    |x, _, bits| Some(x.cos(bits)),
    |x, y, bits| Some(x.abs().min(y).floors(bits)),
];

fn rationals() -> impl Strategy<Value = Rational> {
    (-999i64..999, 1i64..999, prop_oneof![-3i64..3, -90i64..90])
        .prop_map(|(n, d, k)| Rational::new(n, d) * Rational::from(2).checked_pow(k).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn an_enclosure_contains_the_value_at_higher_precision(
        x in rationals(), y in rationals(), bits in 8u32..130,
    ) {
        for function in FUNCTIONS {
            let at = |bits| function(&Enclosure::new(&x, bits), &Enclosure::new(&y, bits), bits);
            if let Some(coarse) = at(bits) {
                let fine = at(400).unwrap();
                prop_assert!(coarse.low <= fine.low && fine.low <= fine.high && fine.high <= coarse.high);
            }
        }
    }

    #[test]
    fn field_operations_contain_the_exact_result(x in rationals(), y in rationals(), bits in 2u32..70) {
        let (a, b) = (Enclosure::new(&x, bits), Enclosure::new(&y, bits));
        for (enclosure, value) in [
            (a.sub(&b, bits), &x - &y),
            (a.mul(&b, bits).unwrap(), &x * &y),
            (a.powi(5, bits).unwrap(), x.checked_pow(5).unwrap()),
            (a.powi(2, bits).unwrap().sqrt(bits).unwrap(), x.abs()),
        ] {
            let (low, high) = enclosure.bounds().unwrap();
            prop_assert!(low <= value && value <= high);
        }
    }
}

#[test]
fn a_number_below_the_unit_rounds_to_zero_or_one_unit() {
    use super::{Down, Dyadic, Up};
    let rounded = |mantissa: i64| [Down, Up].map(|round| Dyadic::new(mantissa, 0).in_units(100, round));
    assert_eq!([rounded(7), rounded(-7)], [[0, 1], [-1, 0]].map(|ends| ends.map(Into::into)));
}

/// The bound on its error holds only there.
#[test]
fn a_series_is_summed_only_below_one_half() {
    let is_summed = |x: &str| super::elementary::series(&exact(x), |n| (1, n), 64).is_some();
    assert_eq!(["0.49", "0.5", "1.5"].map(is_summed), [true, false, false]);
}
