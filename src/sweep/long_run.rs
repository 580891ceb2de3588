//! The verbs whose work comes in parts, as checkpoints and shards store them.

use serde::{Deserialize, Serialize};

use crate::api::{CensusOptions, Game, MatrixOptions, SolveOptions};

/// Its JSON is part of every checkpoint's key, so that must not change.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LongRun {
    Solve(SolveOptions),
    Census(CensusOptions),
    Matrix(MatrixOptions),
}

impl LongRun {
    pub(super) fn counts_optima_of(&self, game: &Game) -> bool {
        matches!(self, Self::Solve(options) if options.count) && game.as_nonlocal().is_some()
    }
}
