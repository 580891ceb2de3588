//! Symmetries of a hat game: relabelling each player's colours, and moving the players.

use super::game::{Deal, Hats};
use crate::base::radix;
use crate::cover::{Imposed, Symmetry};
use crate::sampling::Stream;

/// The most automorphisms of the graph that are used.
const MAX_AUTOMORPHISMS: usize = 48;

impl Hats {
    /// Player `p` becomes `players[p]`, and their colour `c` becomes `recolor(p, c)`.
    fn relabelling(&self, players: &[usize], recolor: impl Fn(usize, usize) -> usize) -> Symmetry {
        let (firsts, mut image, mut moved) =
            (self.first_literals(), vec![], vec![0; self.players()]);
        for (player, &to) in players.iter().enumerate() {
            radix::for_each(&self.seen_colors(player).collect::<Vec<_>>(), |view| {
                self.graph.sees[player]
                    .iter()
                    .zip(view)
                    .for_each(|(&seen, &color)| moved[players[seen]] = recolor(seen, color));
                let first = firsts[to] + self.view(to, &moved) * self.colors[to];
                image.extend(
                    (0..self.colors[player]).map(|color| (first + recolor(player, color)) as u32),
                );
            });
        }
        image
    }

    fn recoloring(&self, recolor: impl Fn(usize, usize) -> usize) -> Symmetry {
        self.relabelling(&(0..self.players()).collect::<Vec<_>>(), recolor)
    }

    /// Some permutations of the players that keep the game, the identity first.
    pub fn automorphisms(&self) -> Vec<Vec<usize>> {
        fn extend(
            game: &Hats,
            image: &mut Vec<usize>,
            steps: &mut usize,
            found: &mut Vec<Vec<usize>>,
        ) {
            let (next, graph) = (image.len(), &game.graph);
            if next == game.players() {
                return found.push(image.clone());
            }
            let kind = |player: usize| {
                (game.colors[player], game.guesses[player], graph.sees[player].len())
            };
            for to in (0..game.players()).filter(|&to| kind(to) == kind(next)) {
                let agrees = |(from, &at): (usize, &usize)| {
                    at != to
                        && graph.has_arc(from, next) == graph.has_arc(at, to)
                        && graph.has_arc(next, from) == graph.has_arc(to, at)
                };
                *steps += 1;
                if *steps < 1 << 16
                    && found.len() < MAX_AUTOMORPHISMS
                    && image.iter().enumerate().all(agrees)
                {
                    image.push(to);
                    extend(game, image, steps, found);
                    image.pop();
                }
            }
        }
        let mut found = vec![];
        extend(self, &mut vec![], &mut 0, &mut found);
        found
    }

    /// The players whose colours must be relabelled together, and how many colours they all have.
    fn palettes(&self) -> Vec<(Vec<usize>, usize)> {
        let groups = if self.deal == Deal::Proper {
            self.graph.components()
        } else {
            (0..self.players()).map(|player| vec![player]).collect()
        };
        let shared = |group: Vec<usize>| {
            let colors = group.iter().map(|&player| self.colors[player]).min().unwrap_or(0);
            (group, colors)
        };
        groups.into_iter().map(shared).collect()
    }

    /// The symmetries for the SAT solver to break. Together they can take gigabytes, so each is
    /// made when it is asked for.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        self.symmetries_keeping(&[])
    }

    /// Those that keep the players `marked` among themselves.
    pub fn symmetries_keeping(&self, marked: &[usize]) -> impl Iterator<Item = Symmetry> {
        let swaps = self.palettes().into_iter().flat_map(move |(group, colors)| {
            let pairs = (0..colors).flat_map(|b| (b.saturating_sub(3)..b).map(move |a| (a, b)));
            pairs.map(move |(a, b)| {
                self.recoloring(|player, color| {
                    let is_swapped = (color == a || color == b) && group.contains(&player);
                    if is_swapped { a + b - color } else { color }
                })
            })
        });
        let moves = self
            .automorphisms()
            .into_iter()
            .skip(1)
            .filter(move |moved| marked.iter().all(|&player| marked.contains(&moved[player])))
            .map(move |players| self.relabelling(&players, |_, color| color));
        swaps.chain(moves)
    }

    /// The symmetries that the local search keeps to on its `attempt`-th try.
    pub fn imposed(&self, automorphisms: &[Vec<usize>], attempt: u64) -> Imposed {
        let mut stream = Stream::new(attempt);
        let mut shared = vec![(0, 0); self.players()];
        for (index, (group, colors)) in self.palettes().into_iter().enumerate() {
            group.into_iter().for_each(|player| shared[player] = (index, colors));
        }
        let by = |xor: bool, amounts: &[usize], player: usize, color: usize| match shared[player] {
            (_, colors) if color >= colors => color,
            (group, colors) if xor && colors.is_power_of_two() => color ^ (amounts[group] % colors),
            (group, colors) => (color + amounts[group]) % colors,
        };
        let translation = |xor, amounts: &[usize]| {
            self.recoloring(|player, color| by(xor, amounts, player, color))
        };
        let same = |amount: usize| vec![amount; self.players()];
        let most = self.colors.iter().copied().max().unwrap_or(1);
        let xor = most > 2 && most.is_power_of_two();
        let mut random = || (0..self.players()).map(|_| stream.below(most)).collect::<Vec<_>>();
        let (name, symmetries) = match attempt % 8 {
            0 if xor => (
                "XOR of the colours",
                (0..most.ilog2()).map(|bit| translation(true, &same(1 << bit))).collect(),
            ),
            0 | 1 if attempt < 8 || attempt % 16 < 2 => {
                ("a colour shift", vec![translation(false, &same(1))])
            }
            2 => return (String::new(), vec![]),
            3 | 6 if automorphisms.len() > 1 => {
                let amounts = if self.deal == Deal::Proper { same(random()[0]) } else { random() };
                let players = &automorphisms[1 + stream.below(automorphisms.len() - 1)];
                let moved =
                    self.relabelling(players, |player, color| by(xor, &amounts, player, color));
                let shift = (attempt % 8 == 3).then(|| translation(xor, &same(1)));
                ("moving the players", [moved].into_iter().chain(shift).collect())
            }
            4 | 7 => (
                "two shifts of each player's colours",
                vec![translation(xor, &random()), translation(xor, &random())],
            ),
            _ => (
                "a shift of each player's colours",
                vec![translation(xor && attempt % 16 < 8, &random())],
            ),
        };
        (format!(" among strategies invariant under {name}"), symmetries)
    }
}
