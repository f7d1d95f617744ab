use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::math::{Style, check_latex, formula_lines, parse};
use super::read::Reader;
use super::typeset::{Notations, Signature, Typesetter};
use super::{standalone_statement, text};
use crate::elaborate::{Form, Loader, Module, Statement};
use crate::kernel::{Op, Sort, Term, Var, meaning, plain};

const VARIABLES: &str =
    "for Z : type, D : dist Z, A : set Z, f : Z -> real, a : nat -> real, m : nat, x, y, eps, x1, x_1 : real";

fn module(source: &str) -> Arc<Module> {
    let path = PathBuf::from("printed.leq");
    let mut program = Loader::default().with_text(&path, source).load(&[path]);
    assert!(program.errors.is_empty(), "{source}\n{}", program.errors[0]);
    program.roots.remove(0)
}

fn statements(module: &Module) -> impl Iterator<Item = &Statement> {
    module
        .declarations()
        .filter_map(|claim| if let Form::Stated(statement) = &claim.form { Some(statement) } else { None })
}

fn claim(written: &str) -> Term {
    let module = module(&format!("def root(u : real) = sqrt(u)\nlemma claim {VARIABLES} show {written}"));
    statements(&module).next().unwrap().conclusion.clone()
}

fn latex(written: &str, style: Style) -> String {
    let shape = Reader::default().shape(&claim(&format!("defined({written})")).arguments(Op::Defined).unwrap()[0]);
    Typesetter::new(&Notations::default(), 40.0).math(&shape, style).latex()
}

#[test]
fn text_is_as_it_was_written() {
    for written in [
        "x - (y - 1) + (x + y) = -x*y/(2*y)^(-1)",
        "(-2)^(x^2) = (x^y)^2",
        "0 < x <= 0.50 < 1e-6",
        "x != y and not x < y or (x = 0 => y = 0) <=> true",
        "min(x, y, 1) = (if x < 0 then -x else if y < 0 then 1 else 2)",
        "sum[i in 1..m, j in 1..i, j != 2 : a(i)*a(j)] = integral[t in 0..infinity : exp(-t)]",
        "Pr[S ~ D^m, T ~ D^m : forall[i in 1..m : S(i) in A]] <= E[z ~ D : f(z)]",
        "sup[i in 1..m, j in 1..i : a(j)] = sup[i in 1..m : sup[j in 1..i : a(j)]]",
        "card(set[z in A : f(z)]) = card(set[z in A : f(z) > 0]) + card({1, x})",
        "forall[g in Z -> nat, S in A^m, B in set A : exists[z in B : g(z) = g(S(1))]]",
        "O[n in nat, n >= 1 : x/n <= 1/n] and Otilde[n in nat, n >= 1 : log(n) <= 1]",
    ] {
        assert_eq!(text(&claim(written)), written);
    }
}

#[test]
fn plain_terms_show_sorts_and_definedness() {
    assert_eq!(text(&plain(&claim("m in nat and x in 1..m"))), "m in nat and x in 1..m");
    assert_eq!(
        text(&plain(&claim("integral[t in 0..1 : t] > sum[i in 1..m : i]"))),
        "sum[i in 1..m : i] < integral[t in 0..1 : t]"
    );
    assert_eq!(text(&meaning(&claim("root(x) = 1"))), "defined(root(x)) and root(x) = 1");
}

#[test]
fn no_name_is_captured() {
    let [bound, free, other] = [0, 1, 2].map(|id| Var::new(id, "x", Sort::Real));
    assert_eq!(text(&Term::forall(&bound, &bound.term().less(&free.term()))), "forall[x' in real : x' < x]");
    assert_eq!(text(&free.term().less(&other.term())), "x < x'");
}

#[test]
fn a_huge_shared_term_is_cut_short() {
    let huge = (0..60).fold(Var::new(0, "x", Sort::Real).term(), |term, _| &term * &term);
    assert!(text(&huge).ends_with('…'));
}

#[test]
fn latex_has_the_brackets_that_it_needs_and_no_others() {
    for (written, display) in [
        ("-m*eps^2/4", r"-\frac{m\varepsilon^2}{4}"),
        ("x - (y - 1)*(-2)", r"x - (y - 1)(-2)"),
        ("(x/y)^2 + 2*3^x", r"\Bigl(\frac{x}{y}\Bigr)^2 + 2 \cdot 3^x"),
        ("2^(x/(2*y))", r"2^{x/(2y)}"),
        ("2^(x/2*y)", r"2^{(x/2)\,y}"),
        ("log(x)*y*log(y)", r"\log(x)\,y\log y"),
        ("log(4/x)^2", r"\log^2(4/x)"),
        ("sum[i in 1..m : i + 1]*x", r"\biggl(\sum_{i = 1}^m(i + 1)\biggr)\,x"),
        ("sup[z in A : f(z)] + 1", r"\Bigl(\sup_{z \in A}f(z)\Bigr) + 1"),
        ("set[z in A : f(z)]", r"\{f(z) : z \in A\}"),
        ("x1 + x_1", r"x_1 + \mathit{x\_1}"),
    ] {
        let [found, wanted] = [latex(written, Style::Display), display.to_string()].map(|latex| without_sizes(&latex));
        assert_eq!(found, wanted, "{written}");
    }
}

fn without_sizes(latex: &str) -> String {
    let sizes =
        ["big", "Big", "bigg", "Bigg"].into_iter().flat_map(|size| [format!("\\{size}l"), format!("\\{size}r")]);
    sizes.fold(latex.to_string(), |latex, size| latex.replace(&size, ""))
}

#[test]
fn a_notation_gets_the_brackets_that_its_signs_need_and_shows_changed_arguments() {
    let signature = Signature { parameters: vec!["x".into()], inherited: 0 };
    let set = |template: &str, written: &str| {
        let templates = [("root".to_string(), template.to_string())].into();
        let notations = Notations { templates, signatures: [("root".to_string(), signature.clone())].into() };
        without_sizes(
            &Typesetter::new(&notations, 40.0).math(&Reader::default().shape(&claim(written)), Style::Inline).latex(),
        )
    };
    assert_eq!(set(r"\sum_i #1", "root(x + 1)^2 = 0"), r"(\sum_i(x + 1))^2 = 0");
    assert_eq!(set("r^{#x}", "root(x + 1)^2 = 0"), "(r^{x + 1})^2 = 0");
    assert_eq!(set("r#0", "root(x) = root(y)"), "r = r[x := y]");
}

#[test]
fn a_long_formula_is_broken_even_inside_a_root_and_a_fraction() {
    let sum = vec!["x*y^2"; 40].join(" + ");
    let shape = Reader::default().shape(&claim(&format!("sqrt(({sum})/2) <= 1")));
    let lines = formula_lines(&Typesetter::new(&Notations::default(), 30.0).math(&shape, Style::Display), 30.0);
    assert!(lines.len() > 3 && lines.iter().all(|line| line.right.width(Style::Display) <= 30.0));
}

/// Every statement of the project's proofs, printed to stand alone, is read back as the same claim.
#[test]
fn printed_statements_mean_the_same() {
    let proofs = Path::new(env!("CARGO_MANIFEST_DIR")).join("proofs");
    let program =
        Loader::default().load(&["examples", "near_misses", "relative_deviation"].map(|folder| proofs.join(folder)));
    for original in &program.roots {
        for statement in statements(original).step_by(3) {
            let printed = standalone_statement(original, "lemma", "printed", statement);
            let again = module(&printed);
            assert_eq!(standalone_statement(&again, "lemma", "printed", statements(&again).next().unwrap()), printed);
        }
    }
}

/// Fully bracketed. `abs` keeps out what is tidied on purpose: `(a + b) + c`, `(a*b)*c` and `a + (-3)`.
fn number() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec!["x", "y", "m", "2", "0.25", "(-3)", "pi", "a(m)"]).prop_map(String::from);
    leaf.prop_recursive(4, 24, 3, |inner| {
        let forms = vec![
            "(abs(A) + abs(B) - C)",
            "(abs(A) - B)",
            "(abs(A)*B*C)",
            "(A/B)",
            "(A/B*C)",
            "(A^B)",
            "(-A)",
            "sqrt(A)",
            "max(A, B)",
            "root(A)",
            "a(A)",
            "(if (A < B <= C) then A else B)",
            "ind(not (A = B or (B != C and A > C)))",
            "ind((A >= B => B in 1..C) <=> A in nat)",
        ];
        (prop::sample::select(forms), inner.clone(), inner.clone(), inner).prop_map(|(form, a, b, c)| {
            form.chars()
                .map(|letter| {
                    ["A", "B", "C"]
                        .iter()
                        .zip([&a, &b, &c])
                        .find(|(hole, _)| hole.starts_with(letter))
                        .map_or(letter.to_string(), |(_, part)| part.clone())
                })
                .collect()
        })
    })
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn print_then_parse_is_the_identity(left in number(), right in number(), form in 0..4usize) {
        let term = claim(&[
            format!("{left} <= {right}"),
            format!("sum[i in 1..m, i > {left} : i*{right}] = 0"),
            format!("forall[u in real, u > {left} : exists[k in nat : k = u/{right}]]"),
            format!("Pr[z ~ D : f(z) < {left}] = E[z ~ D : f(z)^{right}]"),
        ][form]);
        prop_assert_eq!(&claim(&text(&term)), &term, "{}", text(&term));
        let shape = Reader::default().shape(&term);
        prop_assert_eq!(check_latex(&Typesetter::new(&Notations::default(), 30.0).math(&shape, Style::Display).latex()), Ok(()));
    }

    #[test]
    fn any_latex_is_read_and_stays_text_in_mathml(source in r"(\\(frac|sqrt|left|right|text|mathcal|hat|bigl)?|[{}()^_#<>&'a1 α$]|<b>){0,24}") {
        prop_assert!(!parse(&source, Style::Inline).mathml(Style::Inline).contains("<b>"));
    }
}
