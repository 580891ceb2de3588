//! Elimination for any graph, rule and deal: the other players' tables are enumerated.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::base::control::{Control, Part};
use crate::base::error::Result;
use crate::base::histogram::Histogram;
use crate::base::radix;
use crate::base::union_find::UnionFind;
use crate::hats::game::{Deal, Hats};

/// One player's tables are sorted into orbits if there are at most this many.
const MAX_ORBIT_TABLES: usize = 1 << 22;

pub struct Plan<'a> {
    game: &'a Hats,
    /// Players who see the same hats, so none of each other's.
    eliminated: Vec<usize>,
    /// The others; of the first one's tables, only one from each orbit is visited.
    enumerated: Vec<usize>,
    pub log10_work: f64,
}

/// A dealt colouring, and where the enumerated players' answers to it stand.
struct Case {
    coloring: Vec<usize>,
    cells: Vec<usize>,
    /// What each joint answer of the eliminated players adds to the tally.
    tallies: Vec<i32>,
}

impl<'a> Plan<'a> {
    pub fn new(game: &'a Hats) -> Self {
        let (views, answers) =
            (game.views(), game.all_answers().iter().map(Vec::len).collect::<Vec<_>>());
        let tables = |player: usize| views[player] as f64 * (answers[player] as f64).log10();
        let relabellings = |player: usize| {
            (2..=game.colors[player]).map(|factor| (factor as f64).log10()).sum::<f64>()
        };
        let in_orbits = |player: usize| {
            game.deal == Deal::All
                && game.guesses[player] == 1
                && tables(player) <= (MAX_ORBIT_TABLES as f64).log10()
        };
        let saving = |player: usize| {
            let group: f64 =
                game.graph.sees[player].iter().chain([&player]).map(|&hat| relabellings(hat)).sum();
            if in_orbits(player) { (group - 0.3).clamp(0.0, tables(player)) } else { 0.0 }
        };
        let plan = |leader: usize| {
            let (eliminated, mut enumerated): (Vec<usize>, Vec<usize>) = (0..game.players())
                .partition(|&player| game.graph.sees[player] == game.graph.sees[leader]);
            enumerated.sort_by(|&a, &b| saving(b).total_cmp(&saving(a)));
            let visits = enumerated.iter().map(|&player| tables(player)).sum::<f64>()
                - enumerated.first().map_or(0.0, |&first| saving(first));
            let table = radix::log10_count(
                game.colors.iter().copied().chain(eliminated.iter().map(|&player| answers[player])),
            );
            // A table that does not fit in memory rules the plan out, however few the visits.
            let log10_work =
                if table > 7.5 { (visits + table).max(table + 5.5) } else { visits + table + 0.5 };
            Self { game, eliminated, enumerated, log10_work }
        };
        (0..game.players().min(64))
            .map(plan)
            .min_by(|a, b| a.log10_work.total_cmp(&b.log10_work))
            .expect("a game has a player")
    }

    /// One table of the first enumerated player from each orbit under relabelling colours, with
    /// the orbit's size; or the empty table, where that is not done.
    fn first_tables(&self) -> Vec<(Vec<usize>, usize)> {
        let game = self.game;
        let Some(&player) = self
            .enumerated
            .first()
            .filter(|&&player| game.deal == Deal::All && game.guesses[player] == 1)
        else {
            return vec![(vec![], 1)];
        };
        let seen: Vec<usize> = game.seen_colors(player).collect();
        let radices = vec![game.answers(player).len(); seen.iter().product()];
        let Some(count) = radix::product_within(radices.iter().copied(), MAX_ORBIT_TABLES) else {
            return vec![(vec![], 1)];
        };
        let (mut orbits, strides) = (UnionFind::new(count), radix::strides(&radices));
        for (place, &colors) in seen.iter().chain([&game.colors[player]]).enumerate() {
            for lower in 0..colors - 1 {
                let swap = |color: usize, here: bool| {
                    if here && color.wrapping_sub(lower) < 2 {
                        2 * lower + 1 - color
                    } else {
                        color
                    }
                };
                let mut moved = vec![];
                radix::for_each(&seen, |view| {
                    moved.push(
                        strides[view
                            .iter()
                            .zip(&seen)
                            .enumerate()
                            .fold(0, |at, (hat, (&color, colors))| {
                                at * colors + swap(color, hat == place)
                            })],
                    )
                });
                let mut table = 0;
                radix::for_each(&radices, |answers| {
                    orbits.join(
                        table,
                        answers
                            .iter()
                            .zip(&moved)
                            .map(|(&answer, stride)| swap(answer, place == seen.len()) * stride)
                            .sum(),
                    );
                    table += 1;
                });
            }
        }
        orbits
            .leaders()
            .into_iter()
            .map(|(table, size)| (radix::digits(table, &radices), size))
            .collect()
    }

    /// The strategies by colourings lost.
    pub fn count(&self, control: &Control) -> Result<Histogram> {
        let (game, views, answers) = (self.game, self.game.views(), self.game.all_answers());
        let starts = radix::offsets(
            &self.enumerated.iter().map(|&player| views[player]).collect::<Vec<_>>(),
        );
        let radices: Vec<usize> = self
            .enumerated
            .iter()
            .flat_map(|&player| std::iter::repeat_n(answers[player].len(), views[player]))
            .collect();
        let joint: Vec<usize> =
            self.eliminated.iter().map(|&player| answers[player].len()).collect();
        let mut cases: Vec<Vec<Case>> = (0..views[self.eliminated[0]]).map(|_| vec![]).collect();
        radix::for_each(&game.colors, |coloring| {
            let cells = self
                .enumerated
                .iter()
                .zip(&starts)
                .map(|(&player, start)| start + game.view(player, coloring))
                .collect();
            let tally = |(&player, &answer): (&usize, &usize)| {
                game.rule.tally(answers[player][answer], coloring[player])
            };
            let mut tallies = vec![];
            radix::for_each(&joint, |guess| {
                tallies.push(self.eliminated.iter().zip(guess).map(tally).sum())
            });
            cases[game.view(self.eliminated[0], coloring)].extend(
                game.is_dealt(coloring).then(|| Case {
                    coloring: coloring.to_vec(),
                    cells,
                    tallies,
                }),
            );
        });

        // A part fixes the first table and as many more cells as it takes to share the work out.
        let firsts = self.first_tables();
        let fixed = firsts[0].0.len();
        let more = (fixed..radices.len().saturating_sub(10))
            .take_while(|&end| firsts.len() * radices[fixed..end].iter().product::<usize>() < 256)
            .count();
        let split: usize = radices[fixed..fixed + more].iter().product();
        let one = |_: &mut (), part: usize| {
            let (first, weight) = &firsts[part / split];
            let mut cells =
                [&first[..], &radix::digits(part % split, &radices[fixed..fixed + more])].concat();
            cells.resize(radices.len(), 0);
            let (mut factors, mut products) =
                (FxHashMap::<Vec<u32>, u32>::default(), FxHashMap::<Vec<u32>, u64>::default());
            let (mut lost, mut product) = (vec![0; joint.iter().product()], vec![]);
            for step in 0u64.. {
                product.clear();
                for cases in &cases {
                    lost.fill(0);
                    for case in cases {
                        let tally = |(&player, &cell): (&usize, &usize)| {
                            game.rule.tally(answers[player][cells[cell]], case.coloring[player])
                        };
                        let missing = game.rule.needed()
                            - self.enumerated.iter().zip(&case.cells).map(tally).sum::<i32>();
                        lost.iter_mut()
                            .zip(&case.tallies)
                            .for_each(|(lost, &tally)| *lost += u32::from(tally < missing));
                    }
                    lost.sort_unstable();
                    let next = factors.len() as u32;
                    product.push(
                        factors
                            .get(&lost)
                            .copied()
                            .unwrap_or_else(|| *factors.entry(lost.clone()).or_insert(next)),
                    );
                }
                product.sort_unstable();
                match products.get_mut(&product) {
                    Some(count) => *count += 1,
                    None => _ = products.insert(product.clone(), 1),
                }
                if step % 4096 == 0 {
                    control.check()?;
                }
                if radix::advance(&mut cells[fixed + more..], &radices[fixed + more..]).is_none() {
                    break;
                }
            }
            let factors: FxHashMap<u32, Histogram> = factors
                .into_iter()
                .map(|(lost, number)| {
                    (number, lost.into_iter().map(|lost| (lost.into(), 1u8)).collect())
                })
                .collect();
            let multiplied = products.into_iter().map(|(product, count)| {
                product.iter().fold(
                    Histogram::from_iter([(0, BigUint::from(count) * *weight)]),
                    |so_far, number| so_far.times(&factors[number]),
                )
            });
            Ok(Part::Done(multiplied.fold(Histogram::default(), Histogram::merged)))
        };
        control
            .gather(|| "eliminate".into(), firsts.len() * split, || (), one, Histogram::merged)?
            .whole()
    }
}
