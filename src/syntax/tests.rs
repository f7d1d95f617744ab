use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::tree::ItemKind;
use super::*;

#[test]
fn the_scanner_and_the_grammar_reserve_the_same_words() {
    let grammar = include_str!("../../grammar/leq.pest");
    let rule = grammar.split("keyword = @{").nth(1).unwrap().split('}').next().unwrap();
    let mut reserved: Vec<&str> = rule.split('"').skip(1).step_by(2).collect();
    reserved.sort_unstable();
    assert_eq!(reserved, KEYWORDS);
}

#[test]
fn a_name_may_start_with_a_keyword() {
    for keyword in KEYWORDS {
        for name in [format!("{keyword}_1"), format!("{keyword}'"), format!("{keyword}x")] {
            assert_eq!(parse_term(&name).unwrap().as_name(), Some(name.as_str()));
        }
    }
}

#[test]
fn names_have_one_spelling() {
    for (written, name) in [("α", "alpha"), ("ϵ₁₂′", "epsilon_12'"), ("Δt", "Deltat"), ("O\u{303}", "Õ"), ("µ", "mu")]
    {
        assert_eq!(parse_term(written).unwrap().as_name(), Some(name));
    }
}

#[test]
fn prose_belongs_to_the_next_declaration() {
    let text =
        "## One.\n# no\n## Two.\n\n## Three.\ndef a = 1 ## no\n@rule lemma b show true proof\n## no\nqed def c = 2";
    let prose: Vec<Option<String>> = parse_file(text).0.into_iter().map(|item| item.prose).collect();
    assert_eq!(prose, [Some("One.\nTwo.\n\nThree.".to_string()), None, None]);
}

#[test]
fn a_broken_declaration_still_ends_its_section() {
    let (items, errors) = parse_file("section lemma a show 2x proof cases case true end qed end def b = 1");
    assert_eq!(errors.len(), 1);
    let kinds: Vec<&ItemKind> = items.iter().map(|item| &item.kind).collect();
    assert!(matches!(
        kinds[..],
        [ItemKind::Section(_), ItemKind::Broken(Some(_)), ItemKind::EndSection, ItemKind::Definition(_)]
    ));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_error_points_inside_its_text(words in prop::collection::vec(word(), 0..30)) {
        let text = words.concat();
        for error in parse_file(&text).1 {
            prop_assert!(text.get(error.span.unwrap().range()).is_some());
        }
    }
}

fn word() -> impl Strategy<Value = String> {
    let symbols =
        ["(", ")", "[", "]", ":", ",", "^", "−", "√", "²", "<=", "x", "α", "2", ".", "\"", "\\", "#", "@", "\n", " "];
    let keywords = prop::sample::select(KEYWORDS.to_vec()).prop_map(|keyword| format!("{keyword} "));
    prop_oneof![
        keywords,
        prop::sample::select(symbols.to_vec()).prop_map(String::from),
        Just("lemma a show ".to_string())
    ]
}
