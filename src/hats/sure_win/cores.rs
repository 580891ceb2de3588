//! Cutting a game down to the players who matter for a sure win.
//!
//! With one right guess needed, an adversary beats each component on its own. If every colouring
//! is dealt, it can take the strong components in turn, starting from those that see no other.
//! Then some leaves cannot help either; see [`without_leaves`].

use crate::cover::Rule;
use crate::hats::bounds::without_leaves;
use crate::hats::game::{Deal, Hats};

/// Sets of players such that the game is won if and only if one of them wins by itself.
pub struct Cores {
    /// The players of each core, ascending.
    pub sets: Vec<Vec<usize>>,
    /// What was cut, as the start of a reason. Empty if the only core is the whole game.
    pub reduction: &'static str,
}

impl Cores {
    /// The smallest cores that the rule and the deal allow.
    pub fn of(game: &Hats) -> Self {
        if game.rule != Rule::AtLeast(1) {
            return Self { sets: vec![(0..game.players()).collect()], reduction: "" };
        }
        let pruned = |component: &Vec<usize>| -> Vec<usize> {
            let kept = without_leaves(&game.induced(component));
            kept.into_iter().map(|index| component[index]).collect()
        };
        let sets = match game.deal {
            Deal::All => game.graph.strong_components().iter().map(pruned).collect(),
            Deal::Proper => game.graph.components(),
        };
        let is_split = sets.len() > 1;
        let is_pruned = sets.iter().map(Vec::len).sum::<usize>() < game.players();
        let reduction = match (is_split, is_pruned) {
            (true, true) => "in each component, without its leaves, ",
            (true, false) => "in each component, ",
            (false, true) => "without the leaves, ",
            (false, false) => "",
        };
        Self { sets, reduction }
    }

    /// Whether nothing could be cut.
    pub fn is_whole_game(&self) -> bool {
        self.reduction.is_empty()
    }
}
