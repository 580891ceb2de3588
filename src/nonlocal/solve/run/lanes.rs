//! Scoring for two players: all the children of a node at once, one in each vector lane.
//!
//! A node's *state* is what each slot of the responder has earned so far, and each joint answer to
//! a block adds a fixed *step* to it. A lane holds only what a child gains over its parent, so it
//! need not be as wide as a score.
//!
//! If the responder has at most two answers to each question, the state is half as long: each
//! question's difference between its two answers, and then the sum over the second answers.

use super::goal::Context;
use super::scorer::{Child, Model, Scorer, Wanted};
use crate::base::control::Pace;
use crate::kernel::response::{Cut, Run, add, best_of_many, best_of_two};
use crate::kernel::{Block, Isa, LANES, Lane, with_narrowest_lane};
use crate::nonlocal::tensor::Tensor;

/// The work of visiting a node, apart from its kernel.
const NODE_WORK: u64 = 80;

/// `None` if the tables would take too much memory, or the work is stopped while they are made.
pub fn model(
    tensor: &Tensor,
    blocks: &[Vec<usize>],
    ceilings: &[u128],
    context: Context,
) -> Option<Box<dyn Model>> {
    // The tables hold at least a byte for each slot in each lane, so a huge game ends here.
    if tensor.scenario.slots(1) / 2 * LANES > context.tuning.lane_table_bytes {
        return None;
    }
    let most_earned = most_earned(tensor);
    let has_two_answers = tensor.scenario.answers(1).iter().all(|&answers| answers <= 2);
    // Differences of two earnings take one more bit.
    let (as_differences, widest_state) = match most_earned.checked_mul(2) {
        Some(twice) if has_two_answers => (true, twice),
        _ => (false, most_earned),
    };
    let largest = ceilings.iter().copied().fold(widest_state, u128::max);
    with_narrowest_lane!(largest, T => {
        Some(Box::new(Tables::<T>::new(tensor, blocks, as_differences, context)?))
    })
}

/// The most that any slot of the responder can earn.
fn most_earned(tensor: &Tensor) -> u128 {
    let width = tensor.scenario.slots(1);
    let mut totals = vec![0; width];
    for question in 0..tensor.scenario.answers(0).len() {
        let slots = tensor.scenario.slots_of(0, question);
        let lines = &tensor.scores[slots.start * width..slots.end * width];
        for (slot, total) in totals.iter_mut().enumerate() {
            *total += lines[slot..].iter().step_by(width).max().unwrap_or(&0);
        }
    }
    totals.into_iter().max().unwrap_or(0)
}

struct Tables<T> {
    /// The responder's questions; `None` if a state holds differences.
    runs: Option<Vec<Run>>,
    /// The lanes that a state takes, and the vectors that hold them.
    width: usize,
    stride: usize,
    blocks: Vec<BlockTables<T>>,
    isa: Isa,
}

struct BlockTables<T> {
    /// What each joint answer adds to a state.
    steps: Vec<Block<T>>,
    /// The same, transposed, for 64 joint answers at a time.
    lanes: Vec<Block<T>>,
    /// The number of joint answers.
    size: usize,
}

impl<T: Lane> Tables<T> {
    /// Keeps a difference unsigned.
    fn bias() -> T {
        T::wrap(1 << (T::BITS - 1))
    }

    fn new(
        tensor: &Tensor,
        blocks: &[Vec<usize>],
        as_differences: bool,
        context: Context,
    ) -> Option<Self> {
        let answers = tensor.scenario.answers(1);
        let width = if as_differences { answers.len() + 1 } else { tensor.scenario.slots(1) };
        let stride = width.div_ceil(LANES);
        let vectors_of = |block: &Vec<usize>| {
            let size = tensor.scenario.joint_answers(block);
            size * stride + size.div_ceil(LANES) * width
        };
        let vectors: usize = blocks.iter().map(vectors_of).sum();
        if vectors * size_of::<Block<T>>() > context.tuning.lane_table_bytes {
            return None;
        }
        let run = |same: &[usize]| Run { questions: same.len(), answers: same[0] };
        let runs = (!as_differences).then(|| answers.chunk_by(|a, b| a == b).map(run).collect());
        let mut tables = Self { runs, width, stride, blocks: vec![], isa: context.control.isa };
        let mut pace = Pace::new(context.control, context.tuning.check_every);
        for block in blocks {
            let steps = tables.steps_of_block(tensor, block, &mut pace)?;
            tables.blocks.push(tables.with_lanes(steps));
        }
        Some(tables)
    }

    /// What the first player's slot with this `line` of scores adds to a state.
    fn step_of_line(&self, tensor: &Tensor, line: &[u128], step: &mut [T]) {
        if self.runs.is_some() {
            step.iter_mut().zip(line).for_each(|(lane, &score)| *lane = T::wrap(score));
            return;
        }
        let mut seconds = T::default();
        for (question, difference) in step[..self.width - 1].iter_mut().enumerate() {
            // Of a question with one answer, that answer is both the first and the second.
            let slots = tensor.scenario.slots_of(1, question);
            let second = T::wrap(line[slots.end - 1]);
            *difference = T::wrap(line[slots.start]).minus(second);
            seconds = seconds.plus(second);
        }
        step[self.width - 1] = seconds;
    }

    /// The step of each joint answer, built up one question at a time. `None` on a stop.
    fn steps_of_block(
        &self,
        tensor: &Tensor,
        block: &[usize],
        pace: &mut Pace,
    ) -> Option<Vec<Block<T>>> {
        let mut steps = Block::zeroed(self.width);
        let mut single = steps.clone();
        for &question in block {
            let answers = tensor.scenario.answers(0)[question];
            let mut longer = vec![Block::default(); steps.len() * answers];
            for answer in 0..answers {
                let line = tensor.line(question, answer);
                self.step_of_line(tensor, line, Block::flatten_mut(&mut single));
                let extensions = longer.chunks_mut(self.stride * answers);
                for (before, after) in steps.chunks(self.stride).zip(extensions) {
                    add(self.isa, before, &single, &mut after[answer * self.stride..]);
                }
            }
            steps = longer;
            if pace.must_stop((steps.len() * LANES) as u64) {
                return None;
            }
        }
        Some(steps)
    }

    /// Adds the transposed steps, in the form that the kernels take.
    fn with_lanes(&self, steps: Vec<Block<T>>) -> BlockTables<T> {
        let size = steps.len() / self.stride;
        let mut lanes = vec![Block::default(); size.div_ceil(LANES) * self.width];
        for (joint, step) in steps.chunks(self.stride).enumerate() {
            let rows = &mut lanes[joint / LANES * self.width..][..self.width];
            let step = &Block::flatten(step)[..self.width];
            let lane = joint % LANES;
            if self.runs.is_some() {
                rows.iter_mut().zip(step).for_each(|(row, &earned)| row.0[lane] = earned);
                continue;
            }
            // `best_of_two` takes the differences the other way round, and the first answers' sum.
            for (row, &difference) in rows.iter_mut().zip(step) {
                row.0[lane] = Self::bias().minus(difference);
            }
            rows[self.width - 1].0[lane] = step.iter().copied().fold(T::default(), T::plus);
        }
        BlockTables { steps, lanes, size }
    }
}

impl<T: Lane> Model for Tables<T> {
    fn scorer(&self) -> Box<dyn Scorer + '_> {
        let mut states = vec![Block::default(); (self.blocks.len() + 1) * self.stride];
        let mut shift = T::default();
        if self.runs.is_none() {
            for difference in &mut Block::flatten_mut(&mut states)[..self.width - 1] {
                *difference = Self::bias();
                shift = shift.minus(Self::bias());
            }
        }
        Box::new(LaneScorer { tables: self, states, depth: 0, shift })
    }
}

struct LaneScorer<'a, T> {
    tables: &'a Tables<T>,
    /// The state at each depth of the path.
    states: Vec<Block<T>>,
    depth: usize,
    /// Takes the biases out of a sum again.
    shift: T,
}

impl<T: Lane> Scorer for LaneScorer<'_, T> {
    fn children(&self, wanted: Wanted, children: &mut Vec<Child>) -> Option<u64> {
        let Tables { runs, width, stride, blocks, isa } = self.tables;
        let block = &blocks[wanted.block];
        let least_gain = wanted.need.saturating_sub(wanted.score);
        if least_gain > T::MAX.widen() {
            return Some(NODE_WORK);
        }
        let state = &Block::flatten(&self.states[self.depth * stride..])[..*width];
        // The kernels' sums wrap, but a sum less the parent's score is a gain, which fits.
        let cut =
            Cut { shift: self.shift.minus(T::wrap(wanted.score)), least: T::wrap(least_gain) };
        let mut gains = Block::default();
        for first in (0..block.size).step_by(LANES) {
            let table = &block.lanes[first / LANES * width..][..*width];
            let mut kept = match runs {
                Some(runs) => best_of_many(*isa, state, table, runs, cut, &mut gains),
                None => {
                    let cut = Cut { shift: cut.shift.plus(state[width - 1]), ..cut };
                    best_of_two(*isa, &state[..width - 1], table, cut, &mut gains)
                }
            };
            // The lanes past the last joint answer hold nothing.
            kept &= u64::MAX >> (first + LANES).saturating_sub(block.size);
            while kept != 0 {
                let lane = kept.trailing_zeros() as usize;
                let score = wanted.score + gains.0[lane].widen();
                children.push(Child { answer: first + lane, score });
                kept &= kept - 1;
            }
        }
        // A row takes about a cycle and a half for each byte of a lane.
        Some(NODE_WORK + (block.lanes.len() * size_of::<T>() * 3 / 2) as u64)
    }

    fn retreat(&mut self, depth: usize) {
        self.depth = depth;
    }

    fn step(&mut self, depth: usize, block: usize, answer: usize) {
        let stride = self.tables.stride;
        let (above, below) = self.states[depth * stride..].split_at_mut(stride);
        add(self.tables.isa, above, &self.tables.blocks[block].steps[answer * stride..], below);
        self.depth = depth + 1;
    }
}
