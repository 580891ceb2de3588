//! What stands for the SAT solver in a build without the feature `sat`. It proves nothing.

use super::{Answer, Cover, Formula};
use crate::base::control::Control;

/// A prover that never knows.
pub struct Prover;

impl Prover {
    /// Drops the formula.
    pub fn new(_: Formula, _: &Control) -> Self {
        Self
    }

    /// Always [`Answer::Unknown`].
    pub fn ask(&mut self, _: &Cover, _most_lost: usize, _conflicts: u64) -> Answer {
        Answer::Unknown
    }
}
