//! Seeded random numbers that are the same on every CPU.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// The seed of the `index`-th piece of the work that `seed` drives.
#[inline]
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    let scramble = |word| SplitMix64::seed_from_u64(word).next_u64();
    scramble(scramble(seed).wrapping_add(index))
}

/// A stream of random numbers for searches and for dealing hats and boards.
#[derive(Clone)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform number below `limit`, without bias, by Lemire's multiply and reject.
    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        let limit = limit as u64;
        loop {
            let product = u128::from(self.word()) * u128::from(limit);
            let low = product as u64;
            if low >= limit || low >= limit.wrapping_neg() % limit {
                return (product >> 64) as usize;
            }
        }
    }

    /// The numbers below `size` in a random order.
    #[cfg(test)]
    pub fn permutation(&mut self, size: usize) -> Vec<usize> {
        let mut items: Vec<usize> = (0..size).collect();
        (1..size).rev().for_each(|last| items.swap(last, self.below(last + 1)));
        items
    }
}
