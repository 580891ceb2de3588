//! Strategies that are built, not searched for.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::game::Hats;
use super::graph::Graph;
use crate::base::error::{Error, Result, require};
use crate::base::outcome::Strategy;
use crate::base::radix;

/// `name` is `riddler`, `sum` or `constant`.
pub fn named_strategy(game: &Hats, name: &str) -> Result<Strategy> {
    match name {
        "riddler" => {
            require!(
                *game
                    == Hats {
                        rule: game.rule,
                        deal: game.deal,
                        ..Hats::classic(Graph::named("K2x3")?, 3)
                    },
                "riddler is a strategy for the two rows with 3 colours"
            );
            Ok(game.tabulate(riddler))
        }
        "sum" => game
            .sum_strategy()
            .ok_or_else(|| Error::input("the sum strategy needs everybody to see everybody")),
        _ => Ok(game.constant(|_| 0)),
    }
}

/// The solution that circulates for the two rows. It is wrong: it loses 9 colourings.
fn riddler(player: usize, hats: &[usize]) -> usize {
    let &[a, b, x, y, z] = hats else { unreachable!("the game has five players") };
    match player {
        0 | 1 if x != y => [y, x][player],
        0 | 1 => (x + usize::from(z == x)) % 3,
        2 | 3 if a != b => [a, b][player - 2],
        2 | 3 => (a + 1) % 3,
        _ => a,
    }
}

impl Hats {
    /// The strategy that answers `answer(player, hats)`, where the hats not seen are 0.
    pub fn tabulate(&self, answer: impl Fn(usize, &[usize]) -> usize) -> Strategy {
        let table = |player: usize| {
            let (mut table, mut hats) = (vec![], vec![0; self.players()]);
            radix::for_each(&self.seen_colors(player).collect::<Vec<_>>(), |view| {
                self.graph.sees[player]
                    .iter()
                    .zip(view)
                    .for_each(|(&seen, &color)| hats[seen] = color);
                table.push(answer(player, &hats));
            });
            table
        };
        (0..self.players()).map(table).collect()
    }

    /// The strategy that answers `answer(player)`, whatever the player sees.
    pub fn constant(&self, answer: impl Fn(usize) -> usize) -> Strategy {
        let table = |(player, views)| vec![answer(player); views];
        self.views().into_iter().enumerate().map(table).collect()
    }

    /// On a complete graph, each hat turns a wheel by its share of a full turn, and each player
    /// bets that the wheel stops on their own arc. The arcs lie end to end, so where they go round
    /// k times, k players are right.
    pub fn sum_strategy(&self) -> Option<Strategy> {
        self.graph.sees.iter().all(|seen| seen.len() + 1 == self.players()).then_some(())?;
        let turn = self.colors.iter().fold(1, |turn: usize, colors| turn.lcm(colors));
        let arcs = radix::offsets(
            &(0..self.players())
                .map(|player| turn / self.colors[player] * self.guesses[player])
                .collect::<Vec<_>>(),
        );
        let numbered = |player| self.answers(player).into_iter().zip(0..).collect();
        let answers: Vec<FxHashMap<u64, usize>> = (0..self.players()).map(numbered).collect();
        Some(self.tabulate(|player, hats| {
            let seen: usize =
                hats.iter().zip(&self.colors).map(|(hat, colors)| turn / colors * hat).sum();
            let on_arc = |color: &usize| {
                (seen + turn / self.colors[player] * color + turn - arcs[player] % turn) % turn
                    < arcs[player + 1] - arcs[player]
            };
            let guess: u64 = (0..self.colors[player]).filter(on_arc).map(|color| 1 << color).sum();
            // An arc holds as many colours as the player guesses.
            answers[player][&guess]
        }))
    }

    /// A strategy of the whole game in which each group of players keeps to a strategy of its own
    /// induced game, and everybody else gives answer 0.
    pub fn lift(&self, groups: &[(&[usize], &Strategy)]) -> Strategy {
        let mut strategy = self.constant(|_| 0);
        for (players, tables) in groups {
            for (&player, table) in players.iter().zip(*tables) {
                strategy[player] = self.widen(player, table, players);
            }
        }
        strategy
    }

    /// The whole table of a player who looks only at the hats of `group`, and answers by `table`.
    fn widen(&self, player: usize, table: &[usize], group: &[usize]) -> Vec<usize> {
        let mut table = table.to_vec();
        // The views that the hats after this one make. Each ignored hat repeats such a run.
        let mut run = 1;
        for &seen in self.graph.sees[player].iter().rev() {
            let colors = self.colors[seen];
            if group.binary_search(&seen).is_err() {
                let repeated = table.chunks(run).flat_map(|run| std::iter::repeat_n(run, colors));
                table = repeated.flatten().copied().collect();
            }
            run *= colors;
        }
        table
    }
}
