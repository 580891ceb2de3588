//! Covering problems, the common form of hat games and the chessboard.
//!
//! Each *cell* of a table picks some of its values. A *literal* is one value of one cell, and each
//! *input* names a few literals, which are right if picked. Local search finds good tables, and a
//! SAT solver proves that there are no better ones.

mod formula;
mod local;
mod pace;
mod portfolio;
mod prover;
mod quotient;
#[cfg(test)]
mod tests;

pub use formula::Formula;
pub use pace::Pace;
pub use portfolio::{Imposed, STEPS_PER_CONFLICT, Seeker};
pub use prover::{Answer, Prover};

use serde::{Deserialize, Serialize};

/// When an input is won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Rule {
    /// This many literals are right.
    AtLeast(usize),
    /// A cell may pick nothing. Some literal is right, and no cell that picks is wrong.
    Pass,
}

impl Rule {
    /// An input is won when its cells' tallies add up to `needed`.
    #[inline]
    pub fn tally(self, picked: u64, value: usize) -> i32 {
        let right = picked >> value & 1 == 1;
        if self == Self::Pass && picked != 0 && !right { -(1 << 16) } else { right.into() }
    }

    pub fn needed(self) -> i32 {
        match self {
            Self::AtLeast(count) => count as i32,
            Self::Pass => 1,
        }
    }
}

/// For each cell, a bit for each value that it picks.
pub type Choice = Vec<u64>;

/// The image of each literal under a symmetry of the problem.
pub type Symmetry = Vec<u32>;

#[derive(Clone)]
pub struct Cover {
    /// Each cell's first literal, and then the number of literals.
    pub firsts: Vec<usize>,
    /// How many values each cell picks.
    pub picks: Vec<usize>,
    /// Each input's literals, `arity` of them.
    pub literals: Vec<u32>,
    pub arity: usize,
    pub rule: Rule,
}

impl Cover {
    pub fn inputs(&self) -> std::slice::ChunksExact<'_, u32> {
        self.literals.chunks_exact(self.arity)
    }

    pub fn literals_of(&self, cell: usize) -> std::ops::Range<usize> {
        self.firsts[cell]..self.firsts[cell + 1]
    }

    pub fn literal_count(&self) -> usize {
        self.firsts[self.picks.len()]
    }

    /// The cell of each literal.
    pub fn owners(&self) -> Vec<u32> {
        (0..self.picks.len())
            .flat_map(|cell| self.literals_of(cell).map(move |_| cell as u32))
            .collect()
    }

    pub fn tallies(&self, choice: &Choice) -> Vec<i32> {
        let tally = |cell: usize| {
            (0..self.literals_of(cell).len()).map(move |value| self.rule.tally(choice[cell], value))
        };
        let by_literal: Vec<i32> = (0..self.picks.len()).flat_map(tally).collect();
        self.inputs()
            .map(|input| input.iter().map(|&literal| by_literal[literal as usize]).sum())
            .collect()
    }

    pub fn lost(&self, choice: &Choice) -> usize {
        self.tallies(choice).into_iter().filter(|&tally| tally < self.rule.needed()).count()
    }
}
