//! Scoring for three and more players: a node's score is the value of the game left to the others.

use super::search::{Goal, Settings, maximize};
use super::tree::{Child, Model, Scorer, radices};
use crate::base::control::Control;
use crate::base::radix;
use crate::nonlocal::tensor::{Tensor, add_to};

/// Every child costs a search of its own, so blocks are small.
pub const BLOCK: usize = 4;

struct Nested<'a> {
    tensor: &'a Tensor,
    blocks: Vec<Vec<usize>>,
    settings: Settings<'a>,
    control: Control,
}

pub fn model<'a>(
    tensor: &'a Tensor,
    blocks: &[Vec<usize>],
    settings: Settings<'a>,
) -> Box<dyn Model + 'a> {
    Box::new(Nested {
        tensor,
        blocks: blocks.to_vec(),
        settings,
        control: settings.control.aside(),
    })
}

impl Model for Nested<'_> {
    fn scorer(&self) -> Box<dyn Scorer + '_> {
        Box::new(Path {
            nested: self,
            rests: vec![self.tensor.blank_rest(); self.blocks.len() + 1],
        })
    }
}

struct Path<'a> {
    nested: &'a Nested<'a>,
    rests: Vec<Tensor>,
}

impl Scorer for Path<'_> {
    fn expand(
        &mut self,
        depth: usize,
        block: usize,
        _: u128,
        need: u128,
        allowance: u64,
        children: &mut Vec<Child>,
    ) -> Option<u64> {
        let Nested { tensor, blocks, settings, control } = self.nested;
        let mut work = 0;
        for answer in 0..radices(tensor, &blocks[block]).iter().product() {
            self.descend(depth, block, answer);
            let goal = Goal { floor: need, allowance: allowance.checked_sub(work)? };
            let outcome =
                maximize(&self.rests[depth + 1], goal, Settings { control, ..*settings }).ok()?;
            work += outcome.work;
            if outcome.bound >= need {
                let score =
                    outcome.best.map(|best| best.score).filter(|&score| score == outcome.bound)?;
                children.push(Child { answer, score });
            }
        }
        Some(work)
    }

    fn descend(&mut self, depth: usize, block: usize, answer: usize) {
        let (tensor, block) = (self.nested.tensor, &self.nested.blocks[block]);
        let (above, below) = self.rests.split_at_mut(depth + 1);
        below[0].scores.copy_from_slice(&above[depth].scores);
        for (&question, answer) in block.iter().zip(radix::digits(answer, &radices(tensor, block)))
        {
            add_to(&mut below[0].scores, tensor.line(question, answer));
        }
    }
}
