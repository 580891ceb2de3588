//! Wins by the sum strategy.
//!
//! A player with g guesses among q colours is right with chance g/q. Players who all see each other
//! can arrange to be right in turn, so a clique wins if its chances add up to the number of right
//! guesses that the rule needs. Such a clique is looked for by branch and bound.

use num_traits::Zero;

use super::Finding;
use crate::base::exact::{Rational, integer, ratio};
use crate::cover::{Pace, Rule};
use crate::hats::game::Hats;

/// The search gives up after looking at this many candidates.
const MAX_STEPS: usize = 1 << 18;
/// What adding two fractions costs, in the steps of a [`Pace`].
const FRACTION_COST: usize = 16;

/// The win of some clique among `players`, if one is found.
pub fn win_by_sum_strategy(game: &Hats, players: &[usize], pace: &mut Pace) -> Option<Finding> {
    // The sum strategy makes wrong guesses, and under this rule one of those loses.
    if game.rule == Rule::Pass {
        return None;
    }
    let mut search = CliqueSearch { game, clique: vec![], steps: 0 };
    if !search.grow(&integer(game.rule.needed()), players, pace) {
        return None;
    }
    let clique = search.clique;
    let strategy = game.induced(&clique).sum_strategy()?;
    let reason = format!("the sum strategy on the clique {clique:?}");
    Some(Finding::Win { players: clique, strategy, reason })
}

struct CliqueSearch<'a> {
    game: &'a Hats,
    /// The players chosen so far.
    clique: Vec<usize>,
    steps: usize,
}

impl CliqueSearch<'_> {
    /// Adds players whose chances make up for what is `missing`, and says whether that worked. Each
    /// of the `candidates` sees, and is seen by, all of the clique so far.
    fn grow(&mut self, missing: &Rational, candidates: &[usize], pace: &mut Pace) -> bool {
        let game = self.game;
        if *missing <= Rational::zero() {
            // The win is to be checked on every colouring of the clique.
            return game.induced(&self.clique).is_searchable();
        }
        if pace.spend(FRACTION_COST * candidates.len()).is_none() {
            return false;
        }
        let chance = |player: usize| ratio(game.guesses[player], game.colors[player]);
        let are_mutual = |a, b| game.graph.has_arc(a, b) && game.graph.has_arc(b, a);
        // The chances of all the candidates that have not been tried yet.
        let mut within_reach: Rational = candidates.iter().copied().map(chance).sum();
        for (index, &next) in candidates.iter().enumerate() {
            self.steps += candidates.len();
            if within_reach < *missing || self.steps > MAX_STEPS {
                break;
            }
            within_reach -= chance(next);
            let later = candidates[index + 1..].iter().copied();
            let remaining: Vec<usize> = later.filter(|&other| are_mutual(next, other)).collect();
            self.clique.push(next);
            if self.grow(&(missing - chance(next)), &remaining, pace) {
                return true;
            }
            self.clique.pop();
        }
        false
    }
}
