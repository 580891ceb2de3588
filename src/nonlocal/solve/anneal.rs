//! Good strategies, quickly: simulated annealing in which a whole player responds at once.
//!
//! Given the others, a player's questions are independent, so one sum of table rows gives every
//! answer's earnings, and the best answer under Gumbel noise is a heat-bath step.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::search::Best;
use crate::base::control::Control;
use crate::base::outcome::Strategy;
use crate::base::radix;
use crate::kernel::rows::sum_rows;
use crate::kernel::{Block, LANES};
use crate::nonlocal::tensor::Tensor;
use crate::sampling::{Stream, derive_seed};

/// Past this many blocks of tables, plain best responses have to do.
const MAX_BLOCKS: usize = 1 << 19;
/// Runs that are shorter than this in all are not worth waking other threads for.
const PARALLEL_WORK: u64 = 1 << 20;

static GUMBEL: LazyLock<[f64; 256]> = LazyLock::new(|| {
    std::array::from_fn(|index| -libm::log(-libm::log((index as f64 + 0.5) / 256.0)))
});

pub struct Annealer<'a> {
    tensor: &'a Tensor,
    /// For each player, the scores with that player's axis last, cut down to 32 bits.
    tables: Vec<Table>,
    sweep_work: u64,
    runs: u64,
}

struct Table {
    lines: Vec<Block<u32>>,
    /// The blocks in a line, and between the lines of each other player's neighbouring slots.
    blocks: usize,
    strides: Vec<usize>,
    /// The spread of an answer's earnings under random play, which sets the temperature.
    spread: f64,
}

impl<'a> Annealer<'a> {
    pub fn new(tensor: &'a Tensor, moments: &[(f64, f64)], ceiling: u128) -> Self {
        let scenario = &tensor.scenario;
        let slots: Vec<usize> =
            (0..tensor.players()).map(|player| scenario.slots(player)).collect();
        let blocks = |player: usize| slots[player].div_ceil(LANES);
        let lines_hit = |player: usize| scenario.inputs() / scenario.answers(player).len();
        let sweep_work = (0..slots.len())
            .map(|player| lines_hit(player) * (5 * blocks(player) + 3) + 5 * slots[player] + 200)
            .sum::<usize>() as u64;
        let size: usize = (0..slots.len())
            .map(|player| scenario.entries() / slots[player] * blocks(player))
            .sum();
        let dropped = (u128::BITS - ceiling.leading_zeros()).saturating_sub(32);
        let variance: f64 = moments.iter().map(|input| input.1).sum();
        let table = |player: usize| {
            let mut shape = slots.clone();
            shape[player] = 1;
            let strides =
                radix::strides(&shape).into_iter().map(|stride| stride * blocks(player)).collect();
            let (inner, width) = (scenario.stride(player), blocks(player) * LANES);
            let mut lines = Block::zeroed(scenario.entries() / slots[player] * width);
            for (slab, lines) in tensor
                .scores
                .chunks(inner * slots[player])
                .zip(Block::flatten_mut(&mut lines).chunks_mut(inner * width))
            {
                for (slot, scores) in slab.chunks(inner).enumerate() {
                    lines
                        .chunks_mut(width)
                        .zip(scores)
                        .for_each(|(line, score)| line[slot] = (score >> dropped) as u32);
                }
            }
            let spread = (variance / scenario.answers(player).len() as f64).sqrt()
                / (1u128 << dropped) as f64;
            Table { lines, blocks: blocks(player), strides, spread }
        };
        let tables =
            if size <= MAX_BLOCKS { (0..slots.len()).map(table).collect() } else { vec![] };
        Self { tensor, tables, sweep_work, runs: 0 }
    }

    /// The best of some new runs that take about `work` in all. More work buys both more runs and
    /// slower ones.
    pub fn search(&mut self, work: u64, control: &Control) -> Best {
        let sweeps = (work / self.sweep_work).max(4);
        let length = if self.tables.is_empty() { 0 } else { (4 * sweeps.isqrt()).min(sweeps) };
        let runs = self.runs..self.runs + (sweeps / length.max(64)).max(1);
        self.runs = runs.end;
        let first = runs.start;
        let run = |index: u64| {
            (index == first || !control.stopped())
                .then(|| (self.run(index, length, control), index))
        };
        let rank = |(best, index): &(Best, u64)| (best.score, std::cmp::Reverse(*index));
        let best = if work < PARALLEL_WORK {
            runs.filter_map(run).max_by_key(rank)
        } else {
            runs.into_par_iter().filter_map(run).max_by_key(rank)
        };
        best.expect("the first run is always made").0
    }

    fn run(&self, index: u64, sweeps: u64, control: &Control) -> Best {
        let (scenario, mut stream) = (&self.tensor.scenario, Stream::new(derive_seed(0, index)));
        let random = |own: &Vec<usize>| own.iter().map(|&answers| stream.below(answers)).collect();
        let mut strategy: Strategy = scenario.all_answers().iter().map(random).collect();
        let mut best = (0, strategy.clone());
        // Games freeze at different temperatures, so the runs start from several.
        let hottest = [0.9, 0.5, 1.4, 0.25][index as usize % 4];
        let mut earned =
            vec![[0; LANES]; self.tables.iter().map(|table| table.blocks).max().unwrap_or(0)];
        for sweep in (0..sweeps).take_while(|sweep| sweep % 64 != 63 || !control.stopped()) {
            let heat = hottest * (1.0 - 0.85 * sweep as f64 / sweeps as f64);
            for (player, table) in self.tables.iter().enumerate() {
                let lines = self.tensor.lines_hit(player, &strategy, |other| table.strides[other]);
                sum_rows(control.isa, &table.lines, &lines, 0, &mut earned[..table.blocks]);
                let (mut noise, mut left) = (0, 0);
                let (temperature, gumbel, mut greedy) = (heat * table.spread, &*GUMBEL, 0);
                for (question, answer) in strategy[player].iter_mut().enumerate() {
                    let own = &earned.as_flattened()[scenario.slots_of(player, question)];
                    // The answer rides in the low bits, so a maximum finds it without a branch.
                    let mut top = i64::MIN;
                    for (candidate, &earning) in own.iter().enumerate() {
                        (noise, left) =
                            if left == 0 { (stream.word(), 7) } else { (noise >> 8, left - 1) };
                        let noisy = (f64::from(earning)
                            + temperature * gumbel[noise as usize & 255])
                            * 16.0;
                        top = top.max((noisy as i64) << 24 | candidate as i64);
                    }
                    *answer = (top & 0xff_ffff) as usize;
                    greedy += own.iter().max().unwrap_or(&0);
                }
                if greedy > best.0 && player == 0 {
                    best.0 = greedy;
                    best.1.clone_from(&strategy);
                }
            }
        }
        see_saw(self.tensor, best.1)
    }
}

/// Lets each player in turn respond best, exactly, until nobody gains.
pub fn see_saw(tensor: &Tensor, mut strategy: Strategy) -> Best {
    let mut score = None;
    for player in (0..tensor.players()).cycle() {
        let earned;
        (strategy[player], earned) =
            tensor.best_answers(player, &tensor.earnings(player, &strategy));
        if player + 1 == tensor.players() && score.replace(earned) == Some(earned) {
            break;
        }
    }
    Best { score: score.unwrap_or(0), strategy }
}
