//! The search tree. A node fixes the first player's answers on some blocks of questions, and its
//! score is the most that the other players can make of those questions alone.

use super::search::Settings;
use super::{lanes, nested};
use crate::base::radix;
use crate::kernel::LANES;
use crate::nonlocal::symmetry::Group;
use crate::nonlocal::tensor::Tensor;

/// A joint answer to the next block, and the score of the node that it leads to.
#[derive(Clone, Copy)]
pub struct Child {
    pub answer: usize,
    pub score: u128,
}

/// Tables that all threads share.
pub trait Model: Sync {
    fn scorer(&self) -> Box<dyn Scorer + '_>;
}

/// One thread's state along its current path.
pub trait Scorer {
    /// Appends the children of the node at `depth`, whose score is `score`, that reach `need`.
    /// Returns the work done, in about a cycle each, or `None` on giving up at `allowance`.
    fn expand(
        &mut self,
        depth: usize,
        block: usize,
        score: u128,
        need: u128,
        allowance: u64,
        children: &mut Vec<Child>,
    ) -> Option<u64>;
    /// Makes the node at `depth + 1` that child of the node at `depth`.
    fn descend(&mut self, depth: usize, block: usize, answer: usize);
}

pub struct Tree<'a> {
    pub tensor: &'a Tensor,
    pub blocks: Vec<Vec<usize>>,
    /// The number of joint answers to each block.
    pub sizes: Vec<usize>,
    /// What each block can score at most.
    pub ceilings: Vec<u128>,
    pub group: Group,
    pub model: Box<dyn Model + 'a>,
}

impl<'a> Tree<'a> {
    pub fn new(tensor: &'a Tensor, order: &[usize], settings: Settings<'a>) -> Self {
        let two = tensor.players() == 2;
        let blocks = super::order::blocks(tensor, order, if two { LANES } else { nested::BLOCK });
        let sizes = blocks.iter().map(|block| radices(tensor, block).iter().product()).collect();
        let single = tensor.ceilings();
        let ceilings: Vec<u128> =
            blocks.iter().map(|block| block.iter().map(|&x| single[x]).sum()).collect();
        let model = if two {
            lanes::model(tensor, &blocks, &ceilings, settings.control.isa)
        } else {
            nested::model(tensor, &blocks, settings)
        };
        Self { tensor, blocks, sizes, ceilings, group: Group::default(), model }
    }

    /// The first player's table, from a joint answer to each block in the order `blocks`.
    pub fn table(&self, blocks: &[usize], path: &[usize]) -> Vec<usize> {
        let mut table = vec![0; self.tensor.scenario.answers(0).len()];
        for (block, &joint) in blocks.iter().map(|&block| &self.blocks[block]).zip(path) {
            let answers = radix::digits(joint, &radices(self.tensor, block));
            block.iter().zip(answers).for_each(|(&question, answer)| table[question] = answer);
        }
        table
    }
}

pub fn radices(tensor: &Tensor, block: &[usize]) -> Vec<usize> {
    block.iter().map(|&question| tensor.scenario.answers(0)[question]).collect()
}
