//! One `Game` for all three families: what the command line, sweeps and Python all call.

mod analysis;
mod describe;
mod game;
mod idle;
mod matrix;
mod options;
mod store;
mod strategy;
mod unused;
mod verbs;

pub use analysis::{Experiment, PValue};
use game::read_from_disk;
pub use game::{Game, builtins};
pub use matrix::Matrix;
pub use options::{
    CensusOptions, EvalOptions, GameOptions, MatrixOptions, Options, SolveOptions, seconds,
};
