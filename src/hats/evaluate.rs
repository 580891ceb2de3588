//! Playing one strategy: plainly, on vectors of colourings, or on random ones.

use rayon::prelude::*;

use super::game::{Deal, Hats};
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::exact::{grouped, ratio, roughly};
use crate::base::outcome::{Estimate, Evaluation, MAX_LOST_LISTED, Strategy, check_strategy};
use crate::base::radix;
use crate::cover::{Pace, Rule};
use crate::kernel::rows::{count_at_least, sum_rows};
use crate::kernel::{Block, LANES, Lane, with_narrowest_lane};
use crate::sampling::{Payoffs, Stream, estimate, in_batches};

/// Past this many colourings, only random ones are played.
const MAX_COLORINGS: u64 = 1 << 36;
/// The most colourings in a line, and the most lanes that one player's lines may take.
const LINE: usize = 1024;
const MAX_KEPT_LANES: usize = 1 << 20;
/// The most draws for one proper colouring.
const MAX_DRAWS: usize = 1 << 20;

/// The colourings dealt and lost, and the first of those lost.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    pub dealt: u64,
    pub lost: u64,
    pub listed: Vec<Vec<usize>>,
}

impl Hats {
    /// Whose guess is right, and whether that wins.
    pub fn judge(
        &self,
        answers: &[Vec<u64>],
        strategy: &Strategy,
        coloring: &[usize],
        mut right: impl FnMut(usize),
    ) -> bool {
        let mut total = 0;
        for (player, table) in strategy.iter().enumerate() {
            let tally = self
                .rule
                .tally(answers[player][table[self.view(player, coloring)]], coloring[player]);
            (tally > 0).then(|| right(player));
            total += tally;
        }
        total >= self.rule.needed()
    }

    /// The plain evaluator: every colouring, one at a time.
    pub fn score_plainly(&self, strategy: &Strategy) -> Score {
        let (answers, mut score) = (self.all_answers(), Score::default());
        radix::for_each(&self.colors, |coloring| {
            if self.is_dealt(coloring) {
                score.dealt += 1;
                if !self.judge(&answers, strategy, coloring, drop) {
                    score.lost += 1;
                    score
                        .listed
                        .extend((score.listed.len() < MAX_LOST_LISTED).then(|| coloring.to_vec()));
                }
            }
        });
        score
    }

    pub fn evaluate(&self, strategy: &Strategy, control: &Control) -> Result<Evaluation> {
        let answers = self.all_answers();
        check_strategy(strategy, &self.views(), |player, _| answers[player].len())?;
        let colorings = radix::count(&self.colors);
        if colorings > MAX_COLORINGS.into() {
            let size = roughly(crate::base::exact::log10(&colorings));
            return Ok(Evaluation {
                method: format!("{size} colourings are too many to play; the limit is 2^36"),
                ..Evaluation::default()
            });
        }
        let Score { dealt, lost, listed } = self.score(strategy, control)?;
        Ok(Evaluation::exact(
            ratio(dealt - lost, dealt),
            listed,
            lost,
            format!("played all {} colourings", grouped(dealt)),
        ))
    }

    /// The fast twin of [`Self::score_plainly`].
    pub fn score(&self, strategy: &Strategy, control: &Control) -> Result<Score> {
        // A colouring's tally counts right guesses, then wrong ones that lose, then clashing hats.
        let field = self.players() as u128 + 1;
        let wrong = if self.rule == Rule::Pass { field } else { 0 };
        let clash = if self.deal == Deal::Proper { field * wrong.max(1) } else { 0 };
        with_narrowest_lane!(self.players() as u128 * (clash + wrong.max(1)), T => Lines::<T>::new(self, strategy, wrong, clash, control)?.score(control))
    }

    pub fn play(
        &self,
        strategy: &Strategy,
        seed: u64,
        rounds: u64,
        control: &Control,
    ) -> Result<Estimate> {
        let answers = self.all_answers();
        let batch = |seed, rounds| {
            let (mut stream, mut coloring, mut wins) =
                (Stream::new(seed), vec![0; self.players()], 0);
            let mut pace = Pace::new(control);
            let mut draw = |coloring: &mut [usize]| {
                // Drawing again until the colouring is proper keeps the deal uniform.
                for _ in 0..MAX_DRAWS {
                    pace.spend(coloring.len())?;
                    for (color, &colors) in coloring.iter_mut().zip(&self.colors) {
                        *color = stream.below(colors);
                    }
                    if self.is_dealt(coloring) {
                        return Some(());
                    }
                }
                None
            };
            for _ in 0..rounds {
                draw(&mut coloring)?;
                wins += u64::from(self.judge(&answers, strategy, &coloring, drop));
            }
            Some(wins)
        };
        let counted = |seed, rounds| batch(seed, rounds).map_or((0, true), |wins| (wins, false));
        let (wins, failed) =
            in_batches((seed, rounds), 1 << 14, control, counted, |a, b| (a.0 + b.0, a.1 || b.1))?;
        if failed {
            control.check()?;
            return Err(Error::input("proper colourings of this graph are too rare to draw"));
        }
        Ok(estimate(ratio(wins, rounds), rounds, Payoffs::WIN_OR_LOSE))
    }
}

/// The last players' colourings make a line. What a player adds along it depends only on the few
/// earlier hats that the player sees or wears, so a line's tallies are a sum of ready-made rows.
struct Lines<'a, T> {
    game: &'a Hats,
    strategy: &'a Strategy,
    answers: Vec<Vec<u64>>,
    /// The players before this one are the same along a line.
    split: usize,
    length: usize,
    wrong: u128,
    clash: u128,
    rows: Vec<Block<T>>,
    /// For each player, the earlier hats that matter and, if the rows are kept, the first of them.
    keys: Vec<(Vec<usize>, Option<usize>)>,
}

impl<'a, T: Lane> Lines<'a, T> {
    fn new(
        game: &'a Hats,
        strategy: &'a Strategy,
        wrong: u128,
        clash: u128,
        control: &Control,
    ) -> Result<Self> {
        let fits = |&split: &usize| {
            radix::product_within(game.colors[split..].iter().copied(), LINE).is_some()
        };
        let split = (0..game.players()).find(fits).expect("one player's colours fit in a line");
        let length: usize = game.colors[split..].iter().product();
        let mut lines = Self {
            game,
            strategy,
            answers: game.all_answers(),
            split,
            length,
            wrong,
            clash,
            rows: vec![],
            keys: vec![],
        };
        for player in 0..game.players() {
            control.check()?;
            let key: Vec<usize> = game.graph.sees[player]
                .iter()
                .copied()
                .chain([player])
                .filter(|&hat| hat < split)
                .collect();
            let radices: Vec<usize> = key.iter().map(|&hat| game.colors[hat]).collect();
            let kept =
                radix::product_within(radices.iter().copied(), MAX_KEPT_LANES / length.max(LANES))
                    .map(|_| lines.rows.len());
            if kept.is_some() {
                radix::for_each(&radices, |colors| {
                    let (mut coloring, mut row) = (vec![0; game.players()], Block::zeroed(length));
                    key.iter().zip(colors).for_each(|(&hat, &color)| coloring[hat] = color);
                    lines.add_row(player, &mut coloring, Block::flatten_mut(&mut row));
                    lines.rows.extend(row);
                });
            }
            lines.keys.push((key, kept));
        }
        Ok(lines)
    }

    /// Adds one player's part along the line that starts at `coloring`.
    fn add_row(&self, player: usize, coloring: &mut [usize], tallies: &mut [T]) {
        for total in &mut tallies[..self.length] {
            let guess =
                self.answers[player][self.strategy[player][self.game.view(player, coloring)]];
            let tally = self.game.rule.tally(guess, coloring[player]);
            let clashes = self.clash > 0
                && self.game.graph.sees[player]
                    .iter()
                    .any(|&seen| coloring[seen] == coloring[player]);
            *total = total.plus(T::wrap(
                u128::from(clashes) * self.clash
                    + if tally < 0 { self.wrong } else { tally as u128 },
            ));
            radix::advance(&mut coloring[self.split..], &self.game.colors[self.split..]);
        }
    }

    fn score(&self, control: &Control) -> Result<Score> {
        const RUN: usize = 256;
        let count: usize = self.game.colors[..self.split].iter().product();
        let finished = std::sync::atomic::AtomicU64::new(0);
        let run = |index: usize| {
            control.check()?;
            control.report(
                finished.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
                count.div_ceil(RUN) as u64,
            );
            Ok(index * RUN..count.min((index + 1) * RUN))
        };
        let fold =
            |score: Score, index| run(index).map(|lines| self.add_lines(score, lines, control));
        let merge = |mut a: Score, b: Score| {
            a.listed.extend(b.listed.into_iter().take(MAX_LOST_LISTED - a.listed.len()));
            Ok(Score { dealt: a.dealt + b.dealt, lost: a.lost + b.lost, ..a })
        };
        (0..count.div_ceil(RUN))
            .into_par_iter()
            .try_fold(Score::default, fold)
            .try_reduce(Score::default, merge)
    }

    fn add_lines(
        &self,
        mut score: Score,
        lines: std::ops::Range<usize>,
        control: &Control,
    ) -> Score {
        let (colors, blocks) = (&self.game.colors, self.length.div_ceil(LANES));
        let mut coloring = radix::digits(lines.start, &colors[..self.split]);
        coloring.resize(colors.len(), 0);
        let (mut sums, mut picks) = (vec![[T::default(); LANES]; blocks], vec![]);
        // Tallies from `needed` up to `spoilt` win, and those from `clash` on are never dealt.
        let (needed, spoilt) =
            (self.game.rule.needed() as u128, if self.wrong > 0 { self.wrong } else { self.clash });
        for _ in lines {
            picks.clear();
            let row =
                |key: &[usize]| key.iter().fold(0, |row, &hat| row * colors[hat] + coloring[hat]);
            picks.extend(
                self.keys
                    .iter()
                    .filter_map(|(key, first)| first.map(|first| first + row(key) * blocks)),
            );
            sum_rows(control.isa, &self.rows, &picks, T::default(), &mut sums);
            let tallies = &mut sums.as_flattened_mut()[..self.length];
            (0..colors.len())
                .filter(|&player| self.keys[player].1.is_none())
                .for_each(|player| self.add_row(player, &mut coloring, tallies));
            let from = |least: u128| {
                if least == 0 { 0 } else { count_at_least(control.isa, tallies, T::wrap(least)) }
            };
            let dealt = self.length - from(self.clash);
            let lost = dealt - (from(needed) - from(spoilt));
            (score.dealt, score.lost) = (score.dealt + dealt as u64, score.lost + lost as u64);
            if lost > 0 && score.listed.len() < MAX_LOST_LISTED {
                let is_lost = |tally: u128| {
                    tally < needed
                        || (self.wrong > 0
                            && tally >= self.wrong
                            && (self.clash == 0 || tally < self.clash))
                };
                let places = (0..self.length)
                    .filter(|&place| is_lost(tallies[place].widen()))
                    .take(MAX_LOST_LISTED - score.listed.len());
                score.listed.extend(places.map(|place| {
                    [&coloring[..self.split], &radix::digits(place, &colors[self.split..])].concat()
                }));
            }
            radix::advance(&mut coloring[..self.split], &colors[..self.split]);
        }
        score
    }
}
