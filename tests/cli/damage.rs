//! No result of the paper survives a smaller constant, a dropped hypothesis or a flipped relation.
//!
//! Each damaged statement keeps its proof and stands right after the original, in the same section. One run then
//! checks them all, so that the lemmas they share are proved once.

use serde_json::json;

use crate::{files_in, leq_with, verdicts};

/// A result's name, a piece of its statement, and what replaces that piece.
type Damage = (&'static str, &'static str, &'static str);

const SMALLER_CONSTANTS: &[Damage] = &[
    ("step_sandwich", "sandwiched(rho,", "sandwiched(rho/2,"),
    ("half_step_sandwich", "sandwiched(rho,", "sandwiched(rho/4,"),
    ("ramp_sandwich", "sandwiched(rho,", "sandwiched(rho/2,"),
    ("cosine_sandwich", "sandwiched(rho,", "sandwiched(rho/2,"),
    ("truncation_clips", "min(u, rho)", "min(u, rho/2)"),
    ("truncation_lipschitz", "abs(u - v)", "abs(u - v)/2"),
    ("solve_square_root", "y^2", "y^2/4"),
    ("relative_beats_standard", "2*sqrt(Rhat)", "sqrt(Rhat)"),
    ("symmetrization", "<= 4*", "<= 1*"),
    ("covering_tail", "<= 4*", "<= 2*"),
    ("covering_bound", "log(4/delta)", "log(2/delta)"),
    ("covering_bound_alpha2", "4*L/m", "L/m"),
    ("covering_bound_uniform", ">= 1 - delta", ">= 1 - delta/2"),
    ("fat_shattering_bound", "+ 4*", "+ 1*"),
    ("sign_symmetrization", "<= 2*", "<= 1*"),
    ("peeling", "/48", "/12"),
    ("peeling_complexity_plain", "/32", "/64"),
    ("peeling_complexity_finite", "/8", "/16"),
    ("peeling_complexity_entropy", "18*", "9*"),
    ("rademacher_bound", "8*sqrt(6)", "4*sqrt(6)"),
    ("rademacher_bound_alpha2", "384*", "96*"),
    ("smooth_margin_bound", "16*sqrt(6)", "8*sqrt(6)"),
    ("unbounded_reduction", "+ rho", "+ rho/2"),
    ("linear_rate", "/m]", "/m^2]"),
    ("ensemble_rate", "/m]", "/m^2]"),
    ("network_rate", "/m]", "/m^2]"),
    ("spectral_network_rate", "(rho^(2*d + 2)*m)", "(rho^(2*d)*m)"),
];

const DROPPED_HYPOTHESES: &[Damage] = &[
    ("solve_power", "y >= 0", "true"),
    ("symmetrization_surrogate", "sandwiched(rho, phi)", "true"),
    ("symmetrization_cover", "forall[z in Z : y(z) in {-1, 1}]", "true"),
    ("rademacher_bound_solved", "1 < alpha <= 2", "true"),
    ("unbounded_bound", "cover_epsilon(rho) <= 1", "true"),
    ("unbounded_bound_rademacher", "sandwiched(rho, phi)", "true"),
    ("linear_bound", "fat_at_most(H, rho/16, linear_dimension(R, rho/16))", "true"),
    ("network_bound", "fat_at_most(H, rho/16, network_dimension(c, d, n, R, mu, rho/16))", "true"),
];

const FLIPPED_RELATIONS: &[Damage] = &[
    ("ratio_monotone", "F(m, alpha, a, b) <=", "F(m, alpha, a, b) >="),
    ("peeling_complexity_smooth", "<= smooth_complexity", ">= smooth_complexity"),
    ("smooth_margin_bound_alpha2", ">= 1 - delta", "<= 1 - delta"),
    ("unbounded_bound_uniform", ">= 1 - delta", "<= 1 - delta"),
    ("ensemble_bound", ">= 1 - delta", "<= 1 - delta"),
    ("spectral_network_bound", "H) <= spectral_capacity", "H) >= spectral_capacity"),
];

fn damages() -> impl Iterator<Item = &'static Damage> {
    SMALLER_CONSTANTS.iter().chain(DROPPED_HYPOTHESES).chain(FLIPPED_RELATIONS)
}

/// The name and text of each file of the paper.
fn paper() -> Vec<(String, String)> {
    let files = files_in("proofs/relative_deviation");
    files
        .iter()
        .map(|path| (path.file_name().unwrap().display().to_string(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

/// The kind and name on a line that opens a statement. A specialisation, `corollary a = b with …`, is not one.
fn heading(line: &str) -> Option<(&str, &str)> {
    line.trim()
        .split_once(' ')
        .filter(|(kind, name)| ["lemma", "theorem", "corollary"].contains(kind) && !name.contains(' '))
}

/// The text, with a damaged copy after the named declaration if it is there. A declaration holds no blank line.
fn with_damaged_copy(text: &str, &(name, piece, replacement): &Damage) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let Some(start) = lines.iter().position(|line| heading(line).is_some_and(|(_, found)| found == name)) else {
        return text.to_string();
    };
    let end = (start..lines.len()).find(|&at| ["", "end"].contains(&lines[at])).unwrap_or(lines.len());
    let body = lines[start + 1..end].join("\n");
    let statement = body.split("proof\n").next().unwrap();
    assert!(statement.contains(piece), "the statement of {name} has no `{piece}`");
    let copy = format!("lemma damaged_{name}\n{}", body.replacen(piece, replacement, 1));
    [lines[..end].join("\n"), copy, lines[end..].join("\n")].join("\n\n")
}

/// Checks that each of these results is proved, and that its damaged copy has one of the `failures` as its verdict.
fn assert_damage_is_caught(damages: &[&Damage], failures: &[&str]) {
    let paper = paper();
    let damaged = |text: &String| damages.iter().fold(text.clone(), |text, damage| with_damaged_copy(&text, damage));
    let files: Vec<(&str, String)> = paper.iter().map(|(name, text)| (name.as_str(), damaged(text))).collect();
    let names = damages.iter().map(|damage| damage.0);
    let only: Vec<String> =
        names.clone().flat_map(|name| [format!("--only={name}"), format!("--only=damaged_{name}")]).collect();
    let mut arguments = vec!["check", "--format", "json", "."];
    arguments.extend(only.iter().map(String::as_str));
    let run = leq_with(&files, &arguments);

    let report = run.json();
    assert_eq!(report["errors"], json!([]));
    let verdicts = verdicts(&report);
    let fails = |name: &str| failures.iter().any(|verdict| verdicts.contains(&format!("damaged_{name} {verdict}")));
    let wrong: Vec<&str> =
        names.filter(|name| !(fails(name) && verdicts.contains(&format!("{name} proved")))).collect();
    assert!(wrong.is_empty(), "{wrong:?} in {verdicts:#?}");
    assert_eq!(run.status, 1);
}

#[test]
fn every_theorem_has_a_damage() {
    for (file, text) in paper() {
        for (_, name) in text.lines().filter_map(heading).filter(|(kind, _)| *kind != "lemma") {
            assert!(damages().any(|damage| damage.0 == name), "{name} in {file} is never damaged");
        }
    }
}

#[test]
fn every_damage_applies_to_one_statement() {
    let paper = paper();
    for damage in damages() {
        let changed = paper.iter().filter(|(_, text)| with_damaged_copy(text, damage) != *text);
        assert_eq!(changed.count(), 1, "{}", damage.0);
    }
}

#[test]
fn damaged_losses_and_algebra_are_refuted() {
    let (_, losses) = paper().into_iter().find(|(name, _)| name == "losses.leq").unwrap();
    let scalar: Vec<&Damage> = damages().filter(|damage| with_damaged_copy(&losses, damage) != losses).collect();
    assert_damage_is_caught(&scalar, &["refuted"]);
}

#[test]
fn each_result_is_proved_and_fails_when_damaged() {
    assert_damage_is_caught(&damages().collect::<Vec<_>>(), &["refuted", "unknown"]);
}
