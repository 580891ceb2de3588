//! Dropping answers that another answer to the same question equals or beats everywhere.
//!
//! A strategy that gives such an answer does at least as well with the other, so the value stays.

use super::{Copies, Selection, Subgame};
use crate::base::control::Pace;
use crate::nonlocal::tensor::Tensor;

/// Which answers may go.
#[derive(Clone, Copy, PartialEq)]
pub enum Dropping {
    /// Those that equal another, which then stands for them. This keeps the count of optima.
    Duplicates,
    /// Those that are beaten too. A beaten answer may still be optimal, so the count is lost.
    Dominated,
}

impl Subgame {
    /// Leaves alone the questions with more than `most_answers`, as pairs of those are too many.
    /// If `pace` says to stop, the answers that were not yet compared all stay.
    pub(super) fn drop_answers(
        mut self,
        which: Dropping,
        most_answers: usize,
        pace: &mut Pace,
    ) -> Self {
        let scenario = &self.tensor.scenario;
        let mut is_smaller = false;
        'players: for player in 0..scenario.players() {
            for question in 0..scenario.answers(player).len() {
                let slots = scenario.slots_of(player, question);
                if slots.len() > most_answers {
                    continue;
                }
                let copies = &mut self.copies[player];
                // From the last answer down, so that of equal answers the first stays.
                for slot in slots.clone().rev() {
                    let mut work = 0;
                    let replacement = slots.clone().find(|&other| {
                        other != slot
                            && copies.of(other) > 0
                            && replaces(&self.tensor, player, [other, slot], which, &mut work)
                    });
                    if let Some(other) = replacement {
                        copies.hand_over(slot, other, scenario.slots(player));
                        is_smaller = true;
                    }
                    if pace.must_stop(work) {
                        break 'players;
                    }
                }
            }
        }
        if !is_smaller {
            return self;
        }
        let mut kept = Self::everything(scenario);
        for Selection { player, slots } in &mut kept {
            slots.retain(|&slot| self.copies[*player].of(slot as usize) > 0);
        }
        self.select(kept)
    }
}

impl Copies {
    /// Lets the slot `to` stand for all that `from` did. The player has `slots` in all.
    fn hand_over(&mut self, from: usize, to: usize, slots: usize) {
        self.0.resize(slots, 1);
        self.0[to] += std::mem::take(&mut self.0[from]);
    }
}

/// Whether the slot `other` can take the place of `slot`, whatever the other players do.
/// Adds the scores that it compared to `work`.
fn replaces(
    tensor: &Tensor,
    player: usize,
    [other, slot]: [usize; 2],
    which: Dropping,
    work: &mut u64,
) -> bool {
    let inner = tensor.scenario.stride(player);
    let mut slabs = tensor.scores.chunks_exact(inner * tensor.scenario.slots(player));
    slabs.all(|slab| {
        let mut pairs = slab[other * inner..][..inner].iter().zip(&slab[slot * inner..]);
        pairs.all(|(theirs, own)| {
            *work += 1;
            theirs == own || (theirs > own && which == Dropping::Dominated)
        })
    })
}
