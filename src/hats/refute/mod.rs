//! Exhaustive proofs that there is no sure win, for graphs whose shape allows one.

mod bipartite;
mod cycle;

use super::game::Hats;
use crate::base::control::Control;

/// What a proof within a budget came to.
#[derive(Debug, PartialEq)]
pub enum Attempt {
    Lost(&'static str),
    /// More work might settle it.
    OutOfBudget,
    /// This kind of proof does not apply, or does not exist.
    Hopeless,
}

/// `steps` is in the units of the local search.
pub fn refute(game: &Hats, steps: u64, control: &Control) -> Attempt {
    if !game.is_plain() || game.guesses.iter().any(|&guesses| guesses > 1) {
        return Attempt::Hopeless;
    }
    if game.graph.is_cycle() && game.colors.iter().all(|&colors| colors == cycle::COLORS) {
        return cycle::refute(game.players(), steps, control);
    }
    bipartite::refute(game, steps, control)
}
