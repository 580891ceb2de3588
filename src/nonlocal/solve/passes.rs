//! What each prefix of a strategy must score, if the whole is to reach a target.
//!
//! The first player's questions come in *blocks*. Fix a joint strategy, and call a block's
//! *earnings* what the inputs with its questions score. A node of the search fixes the answers to
//! some blocks, and its score is the most that the others can make of those blocks alone, so it is
//! at least their earnings under any strategy that passes through it. Two bounds follow.
//!
//! **Suffixes** (Russian doll search). The blocks that are not yet fixed add at most their own
//! value, as a game by themselves.
//!
//! **Rotations.** Share the target out among the blocks, put them in a ring, and take a joint
//! strategy that reaches the target. Each block's earnings less its share is its surplus, and the
//! surpluses sum to at least 0. Going round the ring from block 0, find where their running sum is
//! lowest, and start just after that place instead: now no running sum is below 0 (the cycle
//! lemma). So one pass from each block, keeping only prefixes that score their share, meets that
//! strategy. Any shares that sum to the target are sound; good ones make the passes small.

use serde::Serialize;

/// Shares are whole multiples of one part in this many of the target.
const WHOLE: u128 = 1 << 32;

/// Passes that together meet every strategy that reaches `target`.
#[derive(Clone, Serialize)]
pub struct Passes {
    pub target: u128,
    /// For each block, the most that it and the blocks after it can score; then 0.
    pub suffixes: Vec<u128>,
    /// The running sums of the blocks' shares, from 0 to `WHOLE`. Empty for a single pass, which
    /// is bounded by the suffixes alone.
    pub shares: Vec<u128>,
    /// Into about how many parts the search is to be cut.
    pub parts: usize,
}

impl Passes {
    /// One pass, on suffixes alone.
    pub fn straight(target: u128, suffixes: &[u128]) -> Self {
        Self { target, suffixes: suffixes.to_vec(), shares: vec![], parts: 1 }
    }

    /// Rotations, with shares in proportion to the blocks' `weights`.
    pub fn rotating(target: u128, suffixes: &[u128], weights: &[f64]) -> Self {
        let total: f64 = weights.iter().map(|weight| weight.max(0.0)).sum();
        let mut shares = vec![0];
        let mut sum = 0.0;
        for weight in weights {
            sum += weight.max(0.0);
            shares.push(((sum / total * WHOLE as f64) as u128).min(WHOLE));
        }
        // However the floats were rounded, the shares must make up the whole.
        shares[weights.len()] = WHOLE;
        Self { shares, ..Self::straight(target, suffixes) }
    }

    pub fn count(&self) -> usize {
        self.shares.len().saturating_sub(1).max(1)
    }

    /// Each block's own share, out of half of `WHOLE`, so that the whole fits in 32 bits.
    pub fn block_shares(&self) -> Vec<u32> {
        self.shares.windows(2).map(|ends| ((ends[1] - ends[0]) / 2) as u32).collect()
    }

    /// The pass that starts at block `first`. Each block can score at most its `ceiling`.
    pub fn pass(&self, first: usize, ceilings: &[u128]) -> Pass {
        if self.shares.is_empty() {
            return Pass::suffix(0, &self.suffixes);
        }
        let blocks: Vec<usize> = (first..ceilings.len()).chain(0..first).collect();
        let mut pass = Pass { blocks, shares: vec![], rests: vec![] };
        let mut share = 0;
        // The blocks before the first are no suffix, so only their ceilings bound them.
        let mut wrapped: u128 = ceilings[..first].iter().sum();
        for &block in &pass.blocks {
            share += self.shares[block + 1] - self.shares[block];
            pass.shares.push(self.part_of_target(share));
            if block < first {
                wrapped -= ceilings[block];
                pass.rests.push(wrapped);
            } else {
                pass.rests.push(wrapped + self.suffixes[block + 1]);
            }
        }
        pass
    }

    /// `target · share / WHOLE`, without overflow. Scores are whole, so it is rounded up.
    fn part_of_target(&self, share: u128) -> u128 {
        self.target / WHOLE * share + (self.target % WHOLE * share).div_ceil(WHOLE)
    }
}

/// One descent through the blocks.
#[derive(Serialize)]
pub struct Pass {
    pub blocks: Vec<usize>,
    /// For each depth, the share that the blocks up to it must score,
    pub shares: Vec<u128>,
    /// and the most that the blocks after it can add.
    rests: Vec<u128>,
}

impl Pass {
    /// The pass from block `first` to the last, under these bounds on the suffixes.
    pub fn suffix(first: usize, suffixes: &[u128]) -> Self {
        let rests = suffixes[first + 1..].to_vec();
        Self { blocks: (first..suffixes.len() - 1).collect(), shares: vec![0; rests.len()], rests }
    }

    /// The least score of a node that has just fixed the block at `depth`.
    #[inline]
    pub fn need(&self, depth: usize, target: u128) -> u128 {
        self.shares[depth].max(target.saturating_sub(self.rests[depth]))
    }
}
