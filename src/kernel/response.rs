//! Best responses to 64 strategies at once, one in each lane.
//!
//! A table row holds what one answer of the responder earns against each lane's strategy, and
//! `earned` holds what that answer has earned already. No step adds across lanes.

use super::vector::{Block, Lane, Vector};

/// A run of the responder's questions that have the same number of answers.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub questions: usize,
    pub answers: usize,
}

/// Which lanes are wanted: those where the sum, plus `shift`, is at least `least`.
#[derive(Clone, Copy)]
pub struct Cut<T> {
    pub shift: T,
    pub least: T,
}

kernel! {
    /// Sums, over the questions, the best of `earned + table` over each question's answers.
    /// Stores the shifted sums and returns a bit for each lane that makes the cut.
    pub fn best_of_many<T>(earned: &[T], table: &[Block<T>], runs: &[Run], cut: Cut<T>, sums: &mut Block<T>) -> u64
        = best_of_many_with;
}

#[inline(always)]
fn best_of_many_with<T: Lane, V: Vector<T>>(
    mut earned: &[T],
    mut table: &[Block<T>],
    runs: &[Run],
    cut: Cut<T>,
    sums: &mut Block<T>,
) -> u64 {
    let mut sum = V::splat(cut.shift);
    for run in runs {
        let (own, rows);
        (own, earned) = earned.split_at(run.questions * run.answers);
        (rows, table) = table.split_at(own.len());
        // Common sizes get loops that the compiler unrolls.
        sum = match run.answers {
            2 => add_best(sum, own, rows, 2),
            3 => add_best(sum, own, rows, 3),
            4 => add_best(sum, own, rows, 4),
            8 => add_best(sum, own, rows, 8),
            16 => add_best(sum, own, rows, 16),
            answers => add_best(sum, own, rows, answers),
        };
    }
    sum.store(&mut sums.0);
    sum.at_least(V::splat(cut.least))
}

#[inline(always)]
fn add_best<T: Lane, V: Vector<T>>(
    mut sum: V,
    earned: &[T],
    table: &[Block<T>],
    answers: usize,
) -> V {
    for (earned, rows) in earned.chunks_exact(answers).zip(table.chunks_exact(answers)) {
        let mut best = V::splat(earned[0]).add(V::load(&rows[0].0));
        for answer in 1..answers {
            best = best.max(V::splat(earned[answer]).add(V::load(&rows[answer].0)));
        }
        sum = sum.add(best);
    }
    sum
}

kernel! {
    /// The kernel for correlators: sums `max(earned[i], table[i])`, and adds the table's last row.
    ///
    /// With two answers, `max(s₀ + t₀, s₁ + t₁) = max(s₀ − s₁, t₁ − t₀) + s₁ + t₀`. The caller
    /// keeps the differences, and the last row sums the `t₀`, so a question costs two operations.
    pub fn best_of_two<T>(earned: &[T], table: &[Block<T>], cut: Cut<T>, sums: &mut Block<T>) -> u64
        = best_of_two_with;
}

#[inline(always)]
fn best_of_two_with<T: Lane, V: Vector<T>>(
    earned: &[T],
    table: &[Block<T>],
    cut: Cut<T>,
    sums: &mut Block<T>,
) -> u64 {
    let mut sum = V::splat(cut.shift).add(V::load(&table[earned.len()].0));
    for (&earned, row) in earned.iter().zip(table) {
        sum = sum.add(V::splat(earned).max(V::load(&row.0)));
    }
    sum.store(&mut sums.0);
    sum.at_least(V::splat(cut.least))
}

kernel! {
    /// Sets `sum` to `left + right`.
    pub fn add<T>(left: &[Block<T>], right: &[Block<T>], sum: &mut [Block<T>]) = add_with;
}

#[inline(always)]
fn add_with<T: Lane, V: Vector<T>>(left: &[Block<T>], right: &[Block<T>], sum: &mut [Block<T>]) {
    for ((left, right), sum) in left.iter().zip(right).zip(sum) {
        V::load(&left.0).add(V::load(&right.0)).store(&mut sum.0);
    }
}
