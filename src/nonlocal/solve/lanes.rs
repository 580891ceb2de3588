//! Scoring for two players: all the children of a node at once, one in each vector lane.
//!
//! A lane holds only what a child gains over its parent, so it need not be as wide as a score.

use super::tree::{Child, Model, Scorer};
use crate::kernel::response::{Cut, Run, add, best_of_many, best_of_two};
use crate::kernel::{Block, Isa, LANES, Lane, with_narrowest_lane};
use crate::nonlocal::tensor::Tensor;

/// The work of visiting a node, apart from its kernel.
const NODE_WORK: u64 = 80;

pub fn model(
    tensor: &Tensor,
    blocks: &[Vec<usize>],
    ceilings: &[u128],
    isa: Isa,
) -> Box<dyn Model> {
    let correlator = tensor.scenario.answers(1).iter().all(|&answers| answers <= 2);
    let mut totals = vec![0; tensor.scenario.slots(1)];
    for (question, &answers) in tensor.scenario.answers(0).iter().enumerate() {
        let lines = &tensor.scores[tensor.scenario.slots_of(0, question).start * totals.len()..]
            [..answers * totals.len()];
        for (slot, total) in totals.iter_mut().enumerate() {
            *total += lines[slot..].iter().step_by(lines.len() / answers).max().unwrap_or(&0);
        }
    }
    let earned = totals.into_iter().max().unwrap_or(0);
    // Differences of two earnings take one more bit.
    let (correlator, earned) =
        earned.checked_mul(2).filter(|_| correlator).map_or((false, earned), |twice| (true, twice));
    let largest = ceilings.iter().copied().fold(earned, u128::max);
    with_narrowest_lane!(largest, T => Box::new(Tables::<T>::new(tensor, blocks, correlator, isa)))
}

struct Tables<T> {
    /// `None` for correlators, whose state is each question's difference between its two answers,
    /// and then the sum over the second answers. Other games keep what each slot has earned.
    runs: Option<Vec<Run>>,
    /// The lanes that a state takes, and the blocks that hold them.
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
    size: usize,
}

impl<T: Lane> Tables<T> {
    /// Keeps a difference unsigned.
    fn bias() -> T {
        T::wrap(1 << (T::BITS - 1))
    }

    fn new(tensor: &Tensor, blocks: &[Vec<usize>], correlator: bool, isa: Isa) -> Self {
        let answers = tensor.scenario.answers(1);
        let run = |same: &[usize]| Run { questions: same.len(), answers: same[0] };
        let runs = (!correlator).then(|| answers.chunk_by(|a, b| a == b).map(run).collect());
        let width = if correlator { answers.len() + 1 } else { tensor.scenario.slots(1) };
        let mut tables = Self { runs, width, stride: width.div_ceil(LANES), blocks: vec![], isa };
        tables.blocks = blocks.iter().map(|block| tables.block(tensor, block)).collect();
        tables
    }

    fn step(&self, tensor: &Tensor, line: &[u128], step: &mut [T]) {
        if self.runs.is_some() {
            return step.iter_mut().zip(line).for_each(|(lane, &score)| *lane = T::wrap(score));
        }
        let mut seconds = T::default();
        for (question, lane) in step[..self.width - 1].iter_mut().enumerate() {
            let slots = tensor.scenario.slots_of(1, question);
            let second = T::wrap(line[slots.end - 1]);
            (*lane, seconds) = (T::wrap(line[slots.start]).minus(second), seconds.plus(second));
        }
        step[self.width - 1] = seconds;
    }

    fn block(&self, tensor: &Tensor, block: &[usize]) -> BlockTables<T> {
        let mut steps = Block::zeroed(self.width);
        let mut single = steps.clone();
        for &question in block {
            let answers = tensor.scenario.answers(0)[question];
            let mut next = vec![Block::default(); steps.len() * answers];
            for answer in 0..answers {
                self.step(tensor, tensor.line(question, answer), Block::flatten_mut(&mut single));
                for (before, after) in
                    steps.chunks(self.stride).zip(next.chunks_mut(self.stride * answers))
                {
                    add(self.isa, before, &single, &mut after[answer * self.stride..]);
                }
            }
            steps = next;
        }
        let size = steps.len() / self.stride;
        let mut lanes = vec![Block::default(); size.div_ceil(LANES) * self.width];
        for (joint, step) in steps.chunks(self.stride).enumerate() {
            let rows = &mut lanes[joint / LANES * self.width..][..self.width];
            let (step, lane) = (&Block::flatten(step)[..self.width], joint % LANES);
            if self.runs.is_some() {
                rows.iter_mut().zip(step).for_each(|(row, &earned)| row.0[lane] = earned);
            } else {
                rows.iter_mut()
                    .zip(step)
                    .for_each(|(row, &difference)| row.0[lane] = Self::bias().minus(difference));
                rows[self.width - 1].0[lane] = step.iter().copied().fold(T::default(), T::plus);
            }
        }
        BlockTables { steps, lanes, size }
    }
}

impl<T: Lane> Model for Tables<T> {
    fn scorer(&self) -> Box<dyn Scorer + '_> {
        let mut states = vec![Block::default(); (self.blocks.len() + 1) * self.stride];
        let mut shift = T::default();
        if self.runs.is_none() {
            for lane in &mut Block::flatten_mut(&mut states)[..self.width - 1] {
                (*lane, shift) = (Self::bias(), shift.minus(Self::bias()));
            }
        }
        Box::new(Path { tables: self, states, shift, gains: Block::default() })
    }
}

struct Path<'a, T> {
    tables: &'a Tables<T>,
    states: Vec<Block<T>>,
    /// Takes the biases out of a sum again.
    shift: T,
    gains: Block<T>,
}

impl<T: Lane> Scorer for Path<'_, T> {
    fn expand(
        &mut self,
        depth: usize,
        block: usize,
        score: u128,
        need: u128,
        _: u64,
        children: &mut Vec<Child>,
    ) -> Option<u64> {
        let Tables { runs, width, stride, blocks, isa } = self.tables;
        let (block, gain) = (&blocks[block], need.saturating_sub(score));
        if gain > T::MAX.widen() {
            return Some(NODE_WORK);
        }
        let earned = &Block::flatten(&self.states[depth * stride..])[..*width];
        let cut = Cut { shift: self.shift.minus(T::wrap(score)), least: T::wrap(gain) };
        for first in (0..block.size).step_by(LANES) {
            let table = &block.lanes[first / LANES * width..][..*width];
            let mut kept = match runs {
                Some(runs) => best_of_many(*isa, earned, table, runs, cut, &mut self.gains),
                None => {
                    let cut = Cut { shift: cut.shift.plus(earned[width - 1]), ..cut };
                    best_of_two(*isa, &earned[..width - 1], table, cut, &mut self.gains)
                }
            };
            kept &= u64::MAX >> (first + LANES).saturating_sub(block.size);
            while kept != 0 {
                let lane = kept.trailing_zeros() as usize;
                children.push(Child {
                    answer: first + lane,
                    score: score + self.gains.0[lane].widen(),
                });
                kept &= kept - 1;
            }
        }
        Some(NODE_WORK + (block.lanes.len() * size_of::<T>() * 3 / 2) as u64)
    }

    fn descend(&mut self, depth: usize, block: usize, answer: usize) {
        let stride = self.tables.stride;
        let (above, below) = self.states[depth * stride..].split_at_mut(stride);
        add(self.tables.isa, above, &self.tables.blocks[block].steps[answer * stride..], below);
    }
}
