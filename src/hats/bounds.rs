//! Upper bounds on the probability of winning, each only under the rules for which it holds.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::game::{Deal, Hats};
use crate::base::control::Control;
use crate::base::exact::{Rational, integer, ratio};
use crate::base::radix;
use crate::cover::{Cover, Pace, Rule};

/// Shearer's bound keeps at most this many subgraphs, and recurses once for each player.
const MAX_SUBGRAPHS: usize = 1 << 16;
const MAX_PLAYERS: usize = 1000;

/// The best bound, and the argument for it. `cover` is needed only for proper deals.
/// A stop can leave a weaker bound.
pub fn upper_bound(
    game: &Hats,
    cover: Option<&Cover>,
    control: &Control,
) -> (Rational, &'static str) {
    let shearer = shearer(game, None, control).map(|lost| (integer(1) - lost, "Shearer's bound"));
    let bounds =
        [Some((integer(1), "")), counting(game, cover).map(|bound| (bound, "counting")), shearer];
    bounds.into_iter().flatten().min_by(|a, b| a.0.cmp(&b.0)).expect("1 is a bound")
}

fn counting(game: &Hats, cover: Option<&Cover>) -> Option<Rational> {
    let players = || game.colors.iter().zip(&game.guesses);
    let needed = integer(game.rule.needed());
    if game.deal == Deal::Proper {
        // A cell is right on no more colourings than its most used values have.
        let cover = cover?;
        let mut uses = vec![0u64; cover.literal_count()];
        cover.literals.iter().for_each(|&literal| uses[literal as usize] += 1);
        let most = |(cell, &picks): (usize, &usize)| {
            let own = &mut uses[cover.literals_of(cell)];
            own.sort_unstable();
            own.iter().rev().take(picks).sum::<u64>()
        };
        return Some(
            ratio(cover.picks.iter().enumerate().map(most).sum::<u64>(), cover.inputs().len())
                / needed,
        );
    }
    if game.rule == Rule::Pass {
        // A guess that is right g times is wrong q − g times, and a lost colouring absorbs at most
        // one wrong guess of each player.
        let odds: Rational =
            players().map(|(&q, &g)| (q > g).then(|| ratio(g, q - g))).sum::<Option<_>>()?;
        return Some(&odds / (&odds + integer(1)));
    }
    Some(players().map(|(&q, &g)| ratio(g, q)).sum::<Rational>() / needed)
}

/// A lower bound on the share of colourings on which nobody is right, where Shearer's holds.
///
/// Let Z(S) be the independence polynomial of the players S, at minus each one's chance of being
/// right, and P(S) the chance that none of them is. A player's being right is independent of the
/// guesses of all who do not see them, so by induction P(S)/P(S − v) ≥ Z(S)/Z(S − v), as long as
/// the values that the induction divides by are positive. It
/// meets only the sets that this recursion visits. The result may be 0: then a sure win is not
/// ruled out, but leaves no slack. `last` names the player of the induction's last step.
pub fn shearer(game: &Hats, last: Option<usize>, control: &Control) -> Option<Rational> {
    (game.deal == Deal::All && game.players() <= MAX_PLAYERS).then_some(())?;
    let mut shearer = Shearer { game, known: Default::default(), pace: Pace::new(control) };
    let scaled = shearer.value(&(0..game.players()).collect::<Vec<_>>(), last, 0)?;
    Some(ratio(scaled, radix::count(&game.colors)))
}

struct Shearer<'a> {
    game: &'a Hats,
    pace: Pace<'a>,
    known: rustc_hash::FxHashMap<(Vec<usize>, usize), BigInt>,
}

impl Shearer<'_> {
    /// Z(players) times their number of colourings, by removing `next` or else the last player.
    fn value(&mut self, players: &[usize], next: Option<usize>, depth: usize) -> Option<BigInt> {
        let Some(player) = next.or(players.last().copied()) else { return Some(1.into()) };
        self.pace.spend(players.len())?;
        let key = (players.to_vec(), player);
        if let Some(known) = self.known.get(&key) {
            return Some(known.clone());
        }
        (self.known.len() * players.len().div_ceil(16) < MAX_SUBGRAPHS).then_some(())?;
        let mut rest: Vec<usize> =
            players.iter().copied().filter(|&other| other != player).collect();
        let without = self.value(&rest, None, depth + 1)?;
        let (mut apart, mut freed) = (without.clone(), BigInt::from(self.game.guesses[player]));
        // The induction removes the neighbours one by one, so each of those steps must hold too.
        let graph = &self.game.graph;
        for place in (0..rest.len()).rev() {
            let other = rest[place];
            if graph.has_arc(player, other) || graph.has_arc(other, player) {
                self.value(&rest, Some(other), depth + 1)?;
                rest.remove(place);
                apart = self.value(&rest, None, depth + 1)?;
                freed *= self.game.colors[other];
            }
        }
        let value = without * self.game.colors[player] - apart * freed;
        (value.is_positive() || (value.is_zero() && depth == 0)).then_some(())?;
        self.known.insert(key, value.clone());
        Some(value)
    }
}

/// The players who are left when every leaf that cannot help has gone. For plain rules.
///
/// Call a colour of the leaf's neighbour safe if the neighbour names it for every colour of the
/// leaf that the leaf then misses. With q colours and g guesses for the leaf and h guesses for
/// the neighbour, at most q·h/(q − g) colours are safe. If that is below h + 1, the neighbour can
/// name them all without the leaf, and on every other colour the two could be made to fail.
pub fn without_leaves(game: &Hats) -> Vec<usize> {
    let mut neighbours = game.graph.undirected().sees;
    let mut alive = vec![true; game.players()];
    let mut queue: Vec<usize> = (0..game.players()).collect();
    while let Some(leaf) = queue.pop() {
        let &[stem] = &neighbours[leaf][..] else { continue };
        let (q, g, h) = (game.colors[leaf], game.guesses[leaf], game.guesses[stem]);
        if q * h < (h + 1) * (q - g) {
            alive[leaf] = false;
            neighbours[leaf].clear();
            neighbours[stem].retain(|&other| other != leaf);
            queue.push(stem);
        }
    }
    (0..game.players()).filter(|&player| alive[player]).collect()
}
