//! What each prefix of a strategy must score, if the whole is to reach a target.
//!
//! Two bounds are used. **Suffixes:** the blocks not yet fixed add at most their own value.
//! **Rotations:** share the target out among the blocks, and take a joint strategy that reaches
//! it. Block by block, its surplus over the shares sums to at least 0, so by the cycle lemma there
//! is a block from which, going round, every partial sum is at least 0. One pass from each block,
//! keeping only prefixes that score their share, therefore meets that strategy. Any shares are
//! sound; good ones make the passes small.

use super::tree::Tree;
use super::walk::{GaveUp, Node, Walk};
use crate::base::control::Control;
use crate::sampling::Stream;

/// Shares are whole multiples of one part in this many.
const WHOLE: u128 = 1 << 32;

/// One descent through the blocks.
#[derive(Clone)]
pub struct Pass {
    pub blocks: Vec<usize>,
    /// For each depth, the share that the blocks up to it must score,
    pub shares: Vec<u128>,
    /// and the most that the blocks after it can add.
    rests: Vec<u128>,
}

impl Pass {
    /// The pass from block `first` to the last, under `suffixes[b]`, the most that the blocks from
    /// `b` on can score.
    pub fn suffix(first: usize, suffixes: &[u128]) -> Self {
        let rests = suffixes[first + 1..].to_vec();
        Self { blocks: (first..suffixes.len() - 1).collect(), shares: vec![0; rests.len()], rests }
    }

    #[inline]
    pub fn need(&self, depth: usize, target: u128) -> u128 {
        self.shares[depth].max(target.saturating_sub(self.rests[depth]))
    }
}

/// Passes that together meet every strategy that reaches `target`.
#[derive(Clone)]
pub struct Plan {
    pub target: u128,
    pub(super) suffixes: Vec<u128>,
    /// The running sums of the blocks' shares of `WHOLE`; empty for one pass on suffixes alone.
    pub(super) shares: Vec<u128>,
    /// The work that the passes are expected to take.
    pub estimate: f64,
}

impl Plan {
    pub fn straight(target: u128, suffixes: &[u128]) -> Self {
        Self { target, suffixes: suffixes.to_vec(), shares: vec![], estimate: 0.0 }
    }

    /// Rotations, with shares in proportion to `weights`.
    pub fn rotating(target: u128, suffixes: &[u128], weights: &[f64]) -> Self {
        let total: f64 = weights.iter().map(|weight| weight.max(0.0)).sum();
        let (mut shares, mut sum) = (vec![0], 0.0);
        for weight in weights {
            sum += weight.max(0.0);
            shares.push(((sum / total * WHOLE as f64) as u128).min(WHOLE));
        }
        shares[weights.len()] = WHOLE;
        Self { shares, ..Self::straight(target, suffixes) }
    }

    pub fn passes(&self) -> usize {
        self.shares.len().saturating_sub(1).max(1)
    }

    pub fn pass(&self, first: usize, tree: &Tree) -> Pass {
        if self.shares.is_empty() {
            return Pass::suffix(0, &self.suffixes);
        }
        let count = tree.blocks.len();
        let blocks: Vec<usize> = (first..count).chain(0..first).collect();
        let mut wrapped: u128 = tree.ceilings[..first].iter().sum();
        let (mut shares, mut rests, mut share) = (vec![], vec![], 0);
        for &block in &blocks {
            share += self.shares[block + 1] - self.shares[block];
            shares
                .push(self.target / WHOLE * share + (self.target % WHOLE * share).div_ceil(WHOLE));
            wrapped -= if block < first { tree.ceilings[block] } else { 0 };
            rests.push(wrapped + if block < first { 0 } else { self.suffixes[block + 1] });
        }
        Pass { blocks, shares, rests }
    }

    /// Names the plan in a record of finished work.
    pub fn fingerprint(&self, tree: &Tree) -> String {
        let text = format!(
            "{:?}",
            (self.target, &self.suffixes, &self.shares, &tree.blocks, tree.group.order())
        );
        format!("{}/{}", tree.tensor.fingerprint(), &blake3::hash(text.as_bytes()).to_hex()[..16])
    }

    /// Estimates the work by following a random sample of each level of a few passes. Returns the
    /// work that this took, and leaves the estimate infinite if `allowance` was not enough.
    pub fn sample(&mut self, tree: &Tree, allowance: u64, control: &Control) -> u64 {
        let mut walk = Walk::new(tree, control);
        (walk.target, walk.allowance) = (self.target, 2 * allowance);
        let sampled = self.passes().min(4 + (allowance >> 18) as usize).min(32);
        let per_level = allowance / (sampled * tree.blocks.len()) as u64;
        let mut stream = Stream::new(0);
        let mut one = |index: usize| -> Result<f64, GaveUp> {
            let pass = self.pass(index * self.passes() / sampled, tree);
            let (mut nodes, mut multiple, mut total) = (vec![Node::default()], 1.0, 0.0);
            while nodes.first().is_some_and(|node| node.path.len() < pass.blocks.len()) {
                let before = walk.work;
                let level = walk.next_level(&pass, &nodes)?;
                let spent = walk.work - before;
                total += multiple * spent as f64;
                let affordable =
                    (per_level * nodes.len() as u64 / spent.max(1)).clamp(2, 2048) as usize;
                let kept = level.len().min(affordable);
                let stratum = |index: usize| index * level.len() / kept;
                let picks = (0..kept).map(|index| {
                    stratum(index) + stream.below(stratum(index + 1) - stratum(index))
                });
                nodes = picks.map(|pick| nodes[level[pick].0].child(level[pick].1)).collect();
                multiple *= level.len() as f64 / kept.max(1) as f64;
            }
            Ok(total)
        };
        let total: Result<f64, GaveUp> = (0..sampled).map(&mut one).sum();
        self.estimate =
            total.map_or(f64::INFINITY, |total| total * self.passes() as f64 / sampled as f64);
        walk.work
    }
}

/// A plan cut into parts that can be searched apart, in any order, by any process.
pub struct Parts {
    pub passes: Vec<Pass>,
    /// Each with the index of its pass.
    roots: Vec<(usize, Node)>,
    pub count: usize,
}

impl Parts {
    /// The cut depends on the plan alone, never on the number of threads or shards.
    pub fn new(plan: &Plan, walk: &mut Walk) -> Result<Self, GaveUp> {
        const PART_WORK: f64 = (1 << 18) as f64;
        const MAX_PARTS: f64 = 4096.0;
        let wanted = (plan.estimate / PART_WORK).clamp(1.0, MAX_PARTS) as usize;
        let passes: Vec<Pass> =
            (0..plan.passes()).map(|first| plan.pass(first, walk.tree)).collect();
        let mut roots = vec![];
        walk.target = plan.target;
        for (index, pass) in passes.iter().enumerate() {
            let mut nodes = vec![Node::default()];
            while wanted > 1
                && nodes.len() * passes.len() < 2 * wanted
                && nodes.first().is_some_and(|node| node.path.len() < pass.blocks.len())
            {
                let level = walk.next_level(pass, &nodes)?;
                nodes =
                    level.into_iter().map(|(parent, child)| nodes[parent].child(child)).collect();
            }
            roots.extend(nodes.into_iter().map(|node| (index, node)));
        }
        Ok(Self { passes, count: wanted.min(roots.len()).max(1), roots })
    }

    /// Dealing the roots out in turn evens out the parts.
    pub fn roots(&self, part: usize) -> impl Iterator<Item = &(usize, Node)> {
        self.roots.iter().skip(part).step_by(self.count)
    }
}
