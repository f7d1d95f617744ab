use super::*;
use crate::kernel::{Op, Sort};

/// Searches follow this order, so it is the same for every word size and every list of operators.
#[test]
fn hashes_are_pinned() {
    let digests = ["x + 1/2", "sum[i in 1..3 : f(i)]", "123456789012345678901234567890"].map(|it| real(it).digest());
    assert_eq!(digests, [3264597648683503255, 8626576612286253678, 7162892554472500730]);
}

#[test]
fn no_bound_variable_leaves_the_kernel() {
    let mut seen = Vec::new();
    prop("forall[t in real : t + exp(x) < 1]").visit(|part| {
        seen.push(part.clone());
        true
    });
    assert!(seen.iter().all(|part| part.loose() == 0) && seen.contains(&real("exp(x)")), "{seen:?}");
}

#[test]
fn an_order_statement_is_what_it_abbreviates() {
    assert_eq!(prop("O[t in real : t <= x]"), prop("exists[k in real : forall[t in real : abs(t) <= k*x]]"));
}

#[test]
fn an_operator_takes_only_arguments_of_its_sorts() {
    let var = |sort| Var::new(0, "x", sort).term();
    let [x, p] = [Sort::Real, Sort::Prop].map(var);
    let [numbers, truths] = [Sort::Real, Sort::Prop].map(|sort| var(Sort::set(sort)));
    let [f, g] = [Sort::Real, Sort::Prop].map(|sort| var(Sort::fun(sort, Sort::Real)));
    let law = var(Sort::dist(Sort::Real));
    let all = [("x", &x), ("p", &p), ("A", &numbers), ("B", &truths), ("f", &f), ("g", &g), ("D", &law)];
    let mut lists = vec![(String::new(), Vec::new())];
    for length in 0..3 {
        for (name, list) in lists.clone().into_iter().filter(|(_, list)| list.len() == length) {
            lists.extend(
                all.map(|(letter, term)| (name.clone() + letter, [&list[..], std::slice::from_ref(term)].concat())),
            );
        }
    }
    use Op::*;
    for (ops, expected) in [
        (&[Add, Mul][..], "[xx][xxx]"),
        (&[Div, Pow, Min, Max, Binom, Lt, Le, Gt, Ge, Range, Between], "[xx]"),
        (&[Neg, Sqrt, Exp, Log, Log2, Abs, Floor, Ceil, Sin, Cos, RangeFrom, Above, Below], "[x]"),
        (&[Pi, Euler, True, False, Int, Nat], "[]"),
        (&[Ind, Not, Order], "[p]"),
        (&[If], "[pxx][ppp][pAA][pBB][pff][pgg][pDD]"),
        (&[Eq], "[xx][pp][AA][BB][ff][gg][DD]"),
        (&[Implies], "[pp]"),
        (&[And, Or, Chain], "[pp][ppp]"),
        (&[Forall, Exists, Finite, Card, Choose, Uniform], "[A][B]"),
        (&[Sum, Prod, Sup, Inf, Summable], "[Af][Bg]"),
        (&[Integral, Integrable], "[Af]"),
        (&[Expect, HasMean], "[Df]"),
        (&[Prob], "[DA]"),
        (&[Sample], "[Dx]"),
        (&[Guard, Given], "[px][pp][pA][pB][pf][pg][pD]"),
        (&[Defined], "[x][p][A][B][f][g][D]"),
    ] {
        for op in ops {
            let accepted = lists.iter().filter(|(_, list)| Term::try_op(*op, list.clone()).is_ok());
            assert_eq!(accepted.map(|(name, _)| format!("[{name}]")).collect::<String>(), expected, "{op:?}");
        }
    }
}
