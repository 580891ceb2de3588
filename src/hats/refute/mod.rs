//! Proofs that there is no sure win, for games whose shape allows one. They need plain rules.

mod averaging;
mod bipartite;
mod cycle;

use super::game::Hats;
use crate::base::control::Control;
use averaging::Averaging;

/// The nodes of an exhaustive search that take about as long as one step of local search.
const NODES_PER_STEP: u64 = 4;

/// What a proof within a budget came to.
#[derive(Debug, PartialEq)]
pub enum Attempt {
    /// There is no sure win, for this reason.
    Lost(String),
    /// More work might settle it.
    OutOfBudget,
    /// This kind of proof does not apply, or does not exist.
    Hopeless,
}

/// The proofs that are still worth trying on one game.
#[derive(Default)]
pub struct Refuter {
    /// Whether [`by_shape`] has nothing more to offer.
    shape_is_hopeless: bool,
    /// `None` until it is needed.
    averaging: Option<Averaging>,
}

impl Refuter {
    /// Gives each kind of proof about as long as `steps` steps of local search.
    pub fn refute(&mut self, game: &Hats, steps: u64, control: &Control) -> Attempt {
        if !game.is_plain() {
            return Attempt::Hopeless;
        }
        let by_shape = if self.shape_is_hopeless {
            Attempt::Hopeless
        } else {
            by_shape(game, NODES_PER_STEP * steps, control)
        };
        self.shape_is_hopeless = by_shape == Attempt::Hopeless;
        if matches!(by_shape, Attempt::Lost(_)) {
            return by_shape;
        }
        let averaging = self.averaging.get_or_insert_with(|| Averaging::new(game));
        match averaging.refute(steps, control) {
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
