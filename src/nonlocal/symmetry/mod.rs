//! A game's automorphisms, found from its table alone.
//!
//! An automorphism permutes the slots of all the players, keeps the answers to one question and
//! the questions of one player together, and changes no score.

mod group;
mod hypergraph;

pub use group::Group;

use super::game::Nonlocal;
use super::tensor::Tensor;
use crate::automorphisms::{self, Automorphisms};
use crate::base::control::Control;
use hypergraph::Hypergraph;

/// The work that `show` spends on the group.
const SHOW_BUDGET: u64 = 1 << 28;

/// All relabellings of questions, answers and players that leave the game as it is. `None` if
/// its full table is too large.
pub fn full_group(game: &Nonlocal) -> Option<Automorphisms> {
    let (tensor, _) = Tensor::of(game).ok()?;
    Some(marked_group(&tensor, |_, _, _| 0, SHOW_BUDGET, &Control::default()))
}

/// The automorphisms that also keep `mark(player, question, slot)`, within a budget of work.
fn marked_group(
    tensor: &Tensor,
    mark: impl Fn(usize, usize, usize) -> u64,
    budget: u64,
    control: &Control,
) -> Automorphisms {
    let Some(hypergraph) = Hypergraph::new(tensor) else { return Automorphisms::unknown() };
    let mut marks = vec![];
    for (player, own) in tensor.scenario.all_answers().iter().enumerate() {
        for question in 0..own.len() {
            let slots = tensor.scenario.slots_of(player, question);
            marks.extend(slots.map(|slot| mark(player, question, slot)));
        }
    }
    automorphisms::find(&hypergraph, &marks, budget, control)
}
