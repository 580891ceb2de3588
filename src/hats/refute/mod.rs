//! Proofs that there is no sure win, for games whose shape allows one. They need plain rules.

mod averaging;
mod bipartite;
mod cycle;

use super::game::Hats;
use crate::base::control::Control;
use averaging::Averaging;

/// What a proof within a budget came to.
#[derive(Debug, PartialEq)]
pub enum Attempt {
    Lost(String),
    /// More work might settle it.
    OutOfBudget,
    /// This kind of proof does not apply, or does not exist.
    Hopeless,
}

/// The proofs that are still worth trying on one game.
#[derive(Default)]
pub struct Refuter {
    shape_is_hopeless: bool,
    averaging: Option<Averaging>,
}

impl Refuter {
    /// `steps` is in the units of the local search.
    pub fn refute(&mut self, game: &Hats, steps: u64, control: &Control) -> Attempt {
        if !game.is_plain() {
            return Attempt::Hopeless;
        }
        let by_shape = if self.shape_is_hopeless {
            Attempt::Hopeless
        } else {
            by_shape(game, 4 * steps, control)
        };
        self.shape_is_hopeless = by_shape == Attempt::Hopeless;
        if matches!(by_shape, Attempt::Lost(_)) {
            return by_shape;
        }
        match self.averaging.get_or_insert_with(|| Averaging::new(game)).refute(steps, control) {
            Attempt::Hopeless => by_shape,
            attempt => attempt,
        }
    }
}

/// The exhaustive searches for cycles and bipartite graphs, with one guess each.
pub fn by_shape(game: &Hats, steps: u64, control: &Control) -> Attempt {
    if game.guesses.iter().any(|&guesses| guesses > 1) {
        return Attempt::Hopeless;
    }
    if game.graph.is_cycle() && game.colors.iter().all(|&colors| colors == cycle::COLORS) {
        return cycle::refute(game.players(), control);
    }
    bipartite::refute(game, steps, control)
}
