//! Small subgames that might win by themselves.
//!
//! Where wrong guesses do no harm, the other players can guess anything, so a subgame's win is a win
//! for all. Connected sets of players are grown one player at a time, and the densest are kept.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::cores::Cores;
use super::lost_by_bound;
use super::target::Target;
use crate::base::control::Control;
use crate::cover::Rule;
use crate::hats::game::Hats;
use crate::hats::graph::Graph;

/// The most players in a subgame.
const MAX_PLAYERS: usize = 12;
/// The most sets of each size that are grown, with repeats, and the most that are looked through.
const MAX_GROWN: usize = 64 * MAX_SETS;
const MAX_SETS: usize = 2000;
/// The most subgames of one core that are searched.
const MAX_SUBGAMES: usize = 24;

/// Connected subgames of `core` that no bound rules out, the smallest first.
pub fn promising(game: &Hats, core: &Target, control: &Control) -> Vec<Target> {
    if control.stopped() || game.rule == Rule::Pass {
        return vec![];
    }
    let graph = &core.game.graph;
    let neighbours = graph.undirected().sees;
    let mut found = vec![];
    let mut tried: Vec<Hats> = vec![];
    let mut sets: Vec<Vec<usize>> = (0..graph.order()).map(|player| vec![player]).collect();
    // The core itself is being searched already.
    let largest = MAX_PLAYERS.min(graph.order() - 1);
    for _size in 2..=largest {
        sets = grown_by_one(&sets, &neighbours, control);
        keep_densest(&mut sets, graph, control);
        for set in &sets {
            if found.len() == MAX_SUBGAMES || control.stopped() {
                return found;
            }
            let subgame = core.game.induced(set);
            // A subgame that can be cut down wins only if a smaller one does.
            let is_new = subgame.is_searchable()
                && Cores::of(&subgame).is_whole_game()
                && !tried.contains(&subgame);
            if !is_new {
                continue;
            }
            if lost_by_bound(&subgame, None, control).is_none() {
                let players = set.iter().map(|&index| core.players[index]).collect();
                found.push(Target::new(game, players));
            }
            tried.push(subgame);
        }
    }
    found
}

/// The different sets that are one of `sets` and one of its neighbours. All sets are ascending.
fn grown_by_one(
    sets: &[Vec<usize>],
    neighbours: &[Vec<usize>],
    control: &Control,
) -> Vec<Vec<usize>> {
    let extensions = sets.iter().flat_map(|set| {
        let adjacent = set.iter().flat_map(|&player| &neighbours[player]);
        let outside = adjacent.filter(|next| !set.contains(next));
        outside.map(|&next| with_player(set, next))
    });
    let different: BTreeSet<Vec<usize>> =
        extensions.take(MAX_GROWN).take_while(|_| !control.stopped()).collect();
    different.into_iter().collect()
}

fn with_player(set: &[usize], player: usize) -> Vec<usize> {
    let (before, after) = set.split_at(set.partition_point(|&member| member < player));
    [before, &[player], after].concat()
}

/// Keeps the sets with the most arcs, which are the likeliest to win, and puts those first.
fn keep_densest(sets: &mut Vec<Vec<usize>>, graph: &Graph, control: &Control) {
    let arcs_within = |set: &[usize]| -> usize {
        let seen_by = |from| set.iter().filter(|&&to| graph.has_arc(from, to)).count();
        set.iter().copied().map(seen_by).sum()
    };
    // A sort cannot be left halfway, but after a stop its keys can be cheap.
    sets.sort_by_cached_key(|set| Reverse(if control.stopped() { 0 } else { arcs_within(set) }));
    sets.truncate(MAX_SETS);
}
