//! The search tree. A node fixes the first player's answers on some blocks of questions, and its
//! score is the most that the other players can make of those questions alone.

use serde::Serialize;

use super::goal::Context;
use super::scorer::{Model, Scorer};
use super::{lanes, nested};
use crate::base::radix;
use crate::nonlocal::symmetry::Group;
use crate::nonlocal::tensor::Tensor;

#[derive(Serialize)]
pub struct Tree<'a> {
    pub tensor: &'a Tensor,
    pub blocks: Vec<Vec<usize>>,
    /// The number of joint answers to each block.
    pub sizes: Vec<usize>,
    /// What each block can score at most.
    pub ceilings: Vec<u128>,
    /// Automorphisms that keep each block in place.
    pub group: Group,
    /// Made from the tensor and the blocks.
    #[serde(skip)]
    model: Box<dyn Model + 'a>,
    #[serde(skip)]
    pub context: Context<'a>,
}

impl<'a> Tree<'a> {
    /// The tree that takes the first player's questions in this order.
    pub fn new(tensor: &'a Tensor, order: &[usize], context: Context<'a>) -> Self {
        let tuning = context.tuning;
        let by_question = tensor.ceilings();
        let ceilings_of = |blocks: &[Vec<usize>]| -> Vec<u128> {
            blocks.iter().map(|block| block.iter().map(|&x| by_question[x]).sum()).collect()
        };
        let in_lanes = || {
            let blocks = cut_into_blocks(tensor, order, tuning.lane_block);
            let model = lanes::model(tensor, &blocks, &ceilings_of(&blocks), context)?;
            Some((blocks, model))
        };
        let nested = || {
            let blocks = cut_into_blocks(tensor, order, tuning.nested_block);
            let model = nested::model(tensor, &blocks, context);
            (blocks, model)
        };
        let (blocks, model) =
            (tensor.players() == 2).then(in_lanes).flatten().unwrap_or_else(nested);
        Self {
            tensor,
            sizes: blocks.iter().map(|block| tensor.scenario.joint_answers(block)).collect(),
            ceilings: ceilings_of(&blocks),
            blocks,
            group: Group::default(),
            model,
            context,
        }
    }

    pub(super) fn scorer(&self) -> Box<dyn Scorer + '_> {
        self.model.scorer()
    }

    /// The first player's table, from a joint answer to each block in the order `blocks`.
    pub fn table(&self, blocks: &[usize], path: &[usize]) -> Vec<usize> {
        let scenario = &self.tensor.scenario;
        let mut table = vec![0; scenario.answers(0).len()];
        for (&block, &joint) in blocks.iter().zip(path) {
            let questions = &self.blocks[block];
            let answers = radix::digits(joint, &scenario.radices(questions));
            for (&question, answer) in questions.iter().zip(answers) {
                table[question] = answer;
            }
        }
        table
    }
}

/// Cuts `order` into blocks with at most `most` joint answers, or of one question. The last
/// blocks, which are visited most, are the full ones.
fn cut_into_blocks(tensor: &Tensor, order: &[usize], most: usize) -> Vec<Vec<usize>> {
    let mut blocks = vec![];
    let mut end = order.len();
    let mut joint = 1;
    for (place, &question) in order.iter().enumerate().rev() {
        let answers = tensor.scenario.answers(0)[question];
        let is_full = joint * answers > most && answers > 1;
        if is_full && place + 1 < end {
            blocks.push(order[place + 1..end].to_vec());
            end = place + 1;
            joint = 1;
        }
        joint *= answers;
    }
    blocks.push(order[..end].to_vec());
    blocks.reverse();
    blocks
}
