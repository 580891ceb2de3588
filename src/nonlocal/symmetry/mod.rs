//! A game's automorphisms, found from its table alone.
//!
//! An automorphism permutes the slots of all the players, keeps the answers to one question and
//! the questions of one player together, and changes no score.

mod group;
mod refine;
mod search;

pub use group::Group;
pub use search::{Automorphisms, automorphisms};

use super::game::Nonlocal;
use super::tensor::Tensor;
use crate::base::control::Control;

/// The work that `show` spends on the group.
const SHOW_BUDGET: u64 = 1 << 28;

/// All relabellings of questions, answers and players that leave the game as it is. `None` if
/// its full table is too large.
pub fn full_group(game: &Nonlocal) -> Option<Automorphisms> {
    let (tensor, _) = Tensor::of(game).ok()?;
    Some(automorphisms(&tensor, |_, _, _| 0, SHOW_BUDGET, &Control::default()))
}
