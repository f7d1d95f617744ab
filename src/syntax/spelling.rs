//! One spelling for each name, however it was typed.

use unicode_normalization::UnicodeNormalization;

/// Greek letters and their names. Where two letters share a name, the usual one comes first.
pub const GREEK: [(char, &str); 41] = [
    ('α', "alpha"),
    ('β', "beta"),
    ('γ', "gamma"),
    ('δ', "delta"),
    ('ε', "epsilon"),
    ('ζ', "zeta"),
    ('η', "eta"),
    ('θ', "theta"),
    ('ι', "iota"),
    ('κ', "kappa"),
    ('λ', "lambda"),
    ('μ', "mu"),
    ('ν', "nu"),
    ('ξ', "xi"),
    ('π', "pi"),
    ('ρ', "rho"),
    ('σ', "sigma"),
    ('τ', "tau"),
    ('υ', "upsilon"),
    ('φ', "phi"),
    ('χ', "chi"),
    ('ψ', "psi"),
    ('ω', "omega"),
    ('Γ', "Gamma"),
    ('Δ', "Delta"),
    ('Θ', "Theta"),
    ('Λ', "Lambda"),
    ('Ξ', "Xi"),
    ('Π', "Pi"),
    ('Σ', "Sigma"),
    ('Υ', "Upsilon"),
    ('Φ', "Phi"),
    ('Ψ', "Psi"),
    ('Ω', "Omega"),
    ('ϵ', "epsilon"),
    ('ϑ', "theta"),
    ('ϰ', "kappa"),
    ('µ', "mu"),
    ('ϱ', "rho"),
    ('ς', "sigma"),
    ('ϕ', "phi"),
];

/// Composes accents, and spells out Greek letters, primes and subscript digits: `ε₁′` is `epsilon_1'`.
pub fn canonical_name(written: &str) -> String {
    if written.is_ascii() {
        return written.to_string();
    }
    let mut name = String::new();
    let mut in_subscript = false;
    for letter in written.nfc() {
        let subscript = ('₀'..='₉').position(|digit| digit == letter);
        match (letter, subscript, GREEK.iter().find(|(greek, _)| *greek == letter)) {
            (_, Some(digit), _) if in_subscript => name += &digit.to_string(),
            (_, Some(digit), _) => name += &format!("_{digit}"),
            (_, _, Some((_, spelt))) => name += spelt,
            ('′' | '’', ..) => name.push('\''),
            ('∞', ..) => name += "infinity",
            _ => name.push(letter),
        }
        in_subscript = subscript.is_some();
    }
    name
}

/// Prose and strings keep their letters, with accents composed and spaces made plain.
pub fn canonical_text(written: &str) -> String {
    written.nfc().map(|letter| if letter != '\n' && letter.is_whitespace() { ' ' } else { letter }).collect()
}
