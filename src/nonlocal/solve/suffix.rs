//! The exact values of the games on the last blocks, shortest first, each bounding the next.

use super::plan::Pass;
use super::tree::Tree;
use super::walk::{GaveUp, Node, Walk};
use crate::base::control::Control;

pub struct Suffixes {
    /// For each block, the most that it and the blocks after it can score; then 0.
    pub bounds: Vec<u128>,
    /// The bounds from this block on are exact,
    pub first_solved: usize,
    /// and this is an optimum of that suffix.
    pub optimum: Node,
}

impl Suffixes {
    pub fn new(tree: &Tree) -> Self {
        let count = tree.blocks.len();
        let mut suffixes =
            Self { bounds: vec![0; count + 1], first_solved: count, optimum: Node::default() };
        suffixes.extrapolate(tree);
        suffixes
    }

    fn extrapolate(&mut self, tree: &Tree) {
        (0..self.first_solved)
            .rev()
            .for_each(|block| self.bounds[block] = self.bounds[block + 1] + tree.ceilings[block]);
    }

    /// Solves as many more suffixes as `allowance` pays for, and returns the work done.
    pub fn extend(&mut self, tree: &Tree, allowance: u64, control: &Control) -> u64 {
        let mut walk = Walk::new(tree, control);
        walk.allowance = allowance;
        while self.first_solved > 0 && self.solve_next(&mut walk).is_ok() {}
        self.extrapolate(tree);
        walk.work
    }

    fn solve_next(&mut self, walk: &mut Walk) -> Result<(), GaveUp> {
        let block = self.first_solved - 1;
        let pass = Pass::suffix(block, &self.bounds);
        // The last optimum, with the best answer to the new block, is the score to beat.
        let mut children = vec![];
        walk.go_to(&pass.blocks[1..], &self.optimum.path);
        walk.expand(self.optimum.path.len(), block, self.optimum.score, 0, &mut children)?;
        let start = children.iter().max_by_key(|child| child.score).ok_or(GaveUp)?;
        let mut best = None;
        walk.target = start.score + 1;
        walk.improve(&pass, &Node::default(), &mut best)?;
        let extended = || Node {
            path: [&[start.answer], &self.optimum.path[..]].concat(),
            score: start.score,
        };
        self.optimum = best.unwrap_or_else(extended);
        (self.bounds[block], self.first_solved) = (self.optimum.score, block);
        Ok(())
    }
}
