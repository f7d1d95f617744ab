//! Writes a vector as a non-negative combination of others. Floats pick the support, and rationals give the weights.

use crate::number::Rational;
use crate::prove::budget::Budget;
use crate::sample::to_float;

/// A sparse vector: coordinates with their non-zero values.
pub type Vector = Vec<(usize, Rational)>;

const TOLERANCE: f64 = 1e-9;

/// Positive weights for some of the `vectors`, whose weighted sum is `target`.
pub fn combination(vectors: &[Vector], target: &Vector, budget: &Budget) -> Option<Vec<(usize, Rational)>> {
    let dimension = vectors.iter().chain([target]).flatten().map(|(at, _)| at + 1).max()?;
    let useful = useful_vectors(vectors, target, dimension)?;
    let chosen: Vec<&Vector> = useful.iter().map(|&index| &vectors[index]).collect();
    let support = Tableau::new(&chosen, target, dimension).solve(budget)?;
    let columns: Vec<&Vector> = support.iter().map(|&index| chosen[index]).collect();
    budget.spend((columns.len() * columns.len()) as u64 / 2);
    let weights =
        solve_exactly(&columns, target, dimension).filter(|weights| !weights.iter().any(Rational::is_negative))?;
    Some(support.into_iter().map(|index| useful[index]).zip(weights).filter(|(_, weight)| !weight.is_zero()).collect())
}

/// Drops each vector with an entry that nothing could cancel. `None` if the target then has such an entry.
fn useful_vectors(vectors: &[Vector], target: &Vector, dimension: usize) -> Option<Vec<usize>> {
    let mut useful: Vec<usize> = (0..vectors.len()).collect();
    loop {
        let mut present = vec![[false; 2]; dimension];
        useful
            .iter()
            .flat_map(|&index| &vectors[index])
            .for_each(|(at, value)| present[*at][usize::from(value.is_positive())] = true);
        target.iter().all(|(at, value)| present[*at][usize::from(value.is_positive())]).then_some(())?;
        target.iter().for_each(|(at, value)| present[*at][usize::from(value.is_negative())] = true);
        let before = useful.len();
        useful.retain(|&index| vectors[index].iter().all(|(at, value)| present[*at][usize::from(value.is_negative())]));
        if useful.len() == before {
            return Some(useful);
        }
    }
}

/// Phase one of the simplex method. Each row ends in its right side, and starts with an artificial basic variable.
struct Tableau {
    rows: Vec<Vec<f64>>,
    basis: Vec<Option<usize>>,
    /// The sum of the rows whose variable is still artificial.
    excess: Vec<f64>,
}

impl Tableau {
    fn new(vectors: &[&Vector], target: &Vector, dimension: usize) -> Tableau {
        let width = vectors.len();
        let mut rows = vec![Vec::new(); dimension];
        for (column, vector) in vectors.iter().copied().chain([target]).enumerate() {
            let largest = vector.iter().map(|(_, value)| to_float(value).abs()).fold(0.0, f64::max);
            for (at, value) in vector {
                rows[*at].resize(width + 1, 0.0);
                rows[*at][column] = to_float(value) / largest;
            }
        }
        rows.retain(|row| !row.is_empty());
        for row in &mut rows {
            let scale = row.iter().fold(0.0, |largest: f64, value| largest.max(value.abs())).copysign(row[width]);
            row.iter_mut().for_each(|value| *value /= scale);
        }
        let excess = (0..=width).map(|column| rows.iter().map(|row| row[column]).sum()).collect();
        Tableau { basis: vec![None; rows.len()], rows, excess }
    }

    /// The columns of a feasible basis.
    fn solve(mut self, budget: &Budget) -> Option<Vec<usize>> {
        let width = self.excess.len() - 1;
        for _ in 0..6 * self.rows.len() + 20 {
            if self.excess[width] < TOLERANCE * 1e-3 {
                break;
            }
            let best = (0..width).rev().max_by(|&a, &b| self.excess[a].total_cmp(&self.excess[b]));
            let Some(column) = best.filter(|&column| self.excess[column] > TOLERANCE) else {
                break;
            };
            // Among equal ratios, an artificial variable leaves first, and then the one with the largest pivot.
            let key = |row: usize| {
                let pivot = self.rows[row][column];
                (self.rows[row][width].max(0.0) + 1e-13 * (1.0 + f64::from(u8::from(self.basis[row].is_some()))))
                    / pivot
            };
            let candidates = (0..self.rows.len()).filter(|&row| self.rows[row][column] > TOLERANCE);
            let row = candidates.min_by(|&a, &b| key(a).total_cmp(&key(b)))?;
            let touched = self.pivot(row, column);
            budget.spend(1 + (touched * width) as u64 / 1500).then_some(())?;
        }
        (self.excess[width] < TOLERANCE).then(|| self.basis.into_iter().flatten().collect())
    }

    /// Returns the number of rows changed.
    fn pivot(&mut self, row: usize, column: usize) -> usize {
        let mut pivot = std::mem::take(&mut self.rows[row]);
        let scale = pivot[column];
        pivot.iter_mut().for_each(|value| *value /= scale);
        let mut touched = 1;
        for other in self.rows.iter_mut().chain([&mut self.excess]) {
            if let Some(factor) = other.get(column).copied().filter(|factor| *factor != 0.0) {
                other.iter_mut().zip(&pivot).for_each(|(value, step)| *value -= factor * step);
                touched += 1;
            }
        }
        self.rows[row] = pivot;
        self.basis[row] = Some(column);
        touched
    }
}

/// Weights of any sign for the columns whose weighted sum is `target`, by Gauss-Jordan elimination.
fn solve_exactly(columns: &[&Vector], target: &Vector, dimension: usize) -> Option<Vec<Rational>> {
    let width = columns.len();
    let mut rows = vec![Vec::new(); dimension];
    for (column, vector) in columns.iter().copied().chain([target]).enumerate() {
        for (at, value) in vector {
            rows[*at].resize(width + 1, Rational::ZERO);
            rows[*at][column] = value.clone();
        }
    }
    rows.retain(|row| !row.is_empty());
    let mut solved: Vec<(usize, Vec<Rational>)> = Vec::new();
    for column in 0..width {
        let filled = |row: &Vec<Rational>| row.iter().filter(|value| !value.is_zero()).count();
        let Some(at) = (0..rows.len()).filter(|&at| !rows[at][column].is_zero()).min_by_key(|&at| filled(&rows[at]))
        else {
            continue;
        };
        let scale = rows[at][column].recip();
        let pivot: Vec<Rational> = rows.swap_remove(at).iter().map(|value| value * &scale).collect();
        for row in rows.iter_mut().chain(solved.iter_mut().map(|(_, row)| row)).filter(|row| !row[column].is_zero()) {
            let factor = row[column].clone();
            row.iter_mut()
                .zip(&pivot)
                .filter(|(_, step)| !step.is_zero())
                .for_each(|(value, step)| *value = &*value - &factor * step);
        }
        solved.push((column, pivot));
    }
    let mut weights = vec![Rational::ZERO; width];
    solved.into_iter().for_each(|(column, row)| weights[column] = row[width].clone());
    rows.iter().all(|row| row[width].is_zero()).then_some(weights)
}
