//! Drawing a game's inputs. Each input holds a whole number of tickets, and a draw takes one.
//!
//! A seed starts eight xoshiro256++ generators, whose words are taken in turn and cut into the
//! narrowest fields (4, 8, 16, … 128 bits) that can name every ticket. Fields past the last whole
//! multiple of the number of tickets are rejected, so there is no modulo bias.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use crate::kernel::Isa;
use crate::kernel::draws::{self, DRAW, Generators, HIT};

pub struct Lottery {
    /// For each input, the tickets that it and the inputs before it hold.
    ends: Vec<u128>,
    total: u128,
    field_bits: u32,
    last_accepted: u128,
    /// The input of each accepted field, where fields are narrow enough to list.
    holders: Vec<u32>,
}

impl Lottery {
    /// The tickets must sum to a positive number below 2^127.
    pub fn new(tickets: &[u128]) -> Self {
        let mut total = 0;
        let ends = tickets
            .iter()
            .map(|held| {
                total += held;
                total
            })
            .collect();
        let field_bits =
            [4, 8, 16, 32, 64].into_iter().find(|&bits| total <= 1 << bits).unwrap_or(128);
        let last_field = u128::MAX >> (128 - field_bits);
        let last_accepted = last_field - (last_field % total + 1) % total;
        let mut lottery = Self { ends, total, field_bits, last_accepted, holders: vec![] };
        if field_bits <= 16 {
            lottery.holders =
                (0..=last_accepted).map(|field| lottery.holder(field) as u32).collect();
        }
        lottery
    }

    fn holder(&self, field: u128) -> usize {
        let ticket = field % self.total;
        self.ends.partition_point(|&end| end <= ticket)
    }

    /// Draws `rounds` inputs, one by one. This is the plain twin of [`Self::count_hits`].
    pub fn draw(&self, seed: u64, mut rounds: u64, mut visit: impl FnMut(usize)) {
        let state = generators(seed);
        let mut generators: [_; 8] = std::array::from_fn(|index| {
            let bytes = state.map(|words| words[index].to_le_bytes());
            Xoshiro256PlusPlus::from_seed(std::array::from_fn(|byte| bytes[byte / 8][byte % 8]))
        });
        let mask = u128::MAX >> (128 - self.field_bits);
        for first in (0..8).step_by(2).cycle() {
            let [low, high] =
                [first, first + 1].map(|index| u128::from(generators[index].next_u64()));
            for shift in (0..128).step_by(self.field_bits as usize) {
                if rounds == 0 {
                    return;
                }
                let field = (high << 64 | low) >> shift & mask;
                if field <= self.last_accepted {
                    let listed = self.field_bits <= 16;
                    visit(if listed {
                        self.holders[field as usize] as usize
                    } else {
                        self.holder(field)
                    });
                    rounds -= 1;
                }
            }
        }
    }

    /// How often each input comes up in `rounds` draws.
    pub fn tally(&self, seed: u64, rounds: u64) -> Vec<u128> {
        let mut counts = vec![0; self.ends.len()];
        self.draw(seed, rounds, |input| counts[input] += 1);
        counts
    }

    /// How many of `rounds` drawn inputs are hits.
    pub fn count_hits(&self, isa: Isa, seed: u64, rounds: u64, hit: impl Fn(usize) -> bool) -> u64 {
        let outcome = |field: usize| match self.holders.get(field) {
            Some(&input) => DRAW | (HIT * u8::from(hit(input as usize))),
            None => 0,
        };
        match self.field_bits {
            4 => draws::count_nibble_hits(
                isa,
                &generators(seed),
                &std::array::from_fn(outcome),
                rounds,
            ),
            8 => draws::count_byte_hits(
                isa,
                &generators(seed),
                &std::array::from_fn(outcome),
                rounds,
            ),
            _ => {
                let mut hits = 0;
                self.draw(seed, rounds, |input| hits += u64::from(hit(input)));
                hits
            }
        }
    }
}

fn generators(seed: u64) -> Generators {
    let mut seeder = SplitMix64::seed_from_u64(seed);
    std::array::from_fn(|_| std::array::from_fn(|_| seeder.next_u64()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sampling::Stream;

    #[test]
    fn kernels_draw_what_the_plain_generators_draw() {
        let mut stream = Stream::new(1);
        for seed in 0..400 {
            let inputs = 1 + stream.below(if seed % 2 == 0 { 9 } else { 150 });
            let tickets: Vec<u128> =
                (0..inputs).map(|i| (stream.below(4) + usize::from(i == 0)) as u128).collect();
            let hits: Vec<bool> = (0..inputs).map(|_| stream.below(2) == 0).collect();
            let (lottery, rounds) = (Lottery::new(&tickets), stream.below(3000) as u64);
            let mut plain = 0;
            lottery.draw(seed, rounds, |input| plain += u64::from(hits[input]));
            for isa in Isa::available() {
                assert_eq!(
                    lottery.count_hits(isa, seed, rounds, |input| hits[input]),
                    plain,
                    "{isa}"
                );
            }
        }
    }

    #[test]
    fn draws_follow_the_tickets_at_every_field_width() {
        for unit in [3, 50, 13_000, 3 << 28, 3 << 60, 3 << 122] {
            let counts = Lottery::new(&[unit, 0, 2 * unit]).tally(7, 90_000);
            assert_eq!(counts[1], 0);
            assert!(counts[0].abs_diff(30_000) < 600, "{unit}: {counts:?}");
        }
    }
}
