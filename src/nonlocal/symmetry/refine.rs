//! Colour refinement: slots that an automorphism could exchange keep equal colours.
//!
//! Colours are hashes of what surrounds a slot, so they do not depend on any numbering.

use crate::base::control::{Control, Pace};
use crate::base::radix;
use crate::nonlocal::tensor::Tensor;

/// A hypergraph that would take more memory is not looked at.
const MAX_BYTES: usize = 256 << 20;
/// What the refinement and the search keep for each slot.
const SLOT_BYTES: usize = 96;

#[inline]
pub fn mix(word: u64) -> u64 {
    let product = u128::from(word ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// A tensor as a hypergraph, with the slots of all players numbered in one run.
pub struct Structure<'a> {
    tensor: &'a Tensor,
    /// Each player's first slot.
    pub firsts: Vec<usize>,
    /// For each slot, its player and its question, the questions numbered in one run too.
    owners: Vec<(usize, usize)>,
    /// The hash of each score that is not 0, and the slots where it stands.
    weights: Vec<u64>,
    members: Vec<u32>,
    /// Entries visited so far.
    pub work: u64,
    pace: Pace<'a>,
    /// Whether the work was stopped. Colours mean nothing after that.
    pub is_cut: bool,
}

impl<'a> Structure<'a> {
    /// `None` if it would be too large.
    pub fn new(tensor: &'a Tensor, control: &'a Control) -> Option<Self> {
        let scenario = &tensor.scenario;
        let slots: Vec<usize> =
            (0..tensor.players()).map(|player| scenario.slots(player)).collect();
        let (firsts, questions) = (radix::offsets(&slots), radix::offsets(&scenario.questions()));
        let edges = tensor.scores.iter().filter(|&&score| score > 0).count();
        let edge_bytes = size_of::<u64>() + tensor.players() * size_of::<u32>();
        if edges * edge_bytes + firsts[tensor.players()] * SLOT_BYTES > MAX_BYTES {
            return None;
        }
        let own = |player: usize| {
            let first = questions[player];
            scenario.owners(player).into_iter().map(move |question| (player, first + question))
        };
        let owners = (0..tensor.players()).flat_map(own).collect();
        let mut weights = Vec::with_capacity(edges);
        let mut members = Vec::with_capacity(edges * tensor.players());
        let mut scores = tensor.scores.iter();
        radix::for_each(&slots, |entry| {
            if let Some(&score @ 1..) = scores.next() {
                weights.push(mix(mix((score >> 64) as u64) ^ score as u64));
                members
                    .extend(entry.iter().zip(&firsts).map(|(slot, first)| (first + slot) as u32));
            }
        });
        let pace = Pace::new(control, Pace::USUAL);
        Some(Self { tensor, firsts, owners, weights, members, work: 0, pace, is_cut: false })
    }

    /// Splits colours until they split no further, and returns them sorted.
    pub fn refine(&mut self, colours: &mut [u64]) -> Vec<u64> {
        let players = self.tensor.players();
        let mut classes = 0;
        loop {
            let mut sums = vec![0u64; colours.len()];
            for (&weight, slots) in self.weights.iter().zip(self.members.chunks_exact(players)) {
                let entry = mix(slots
                    .iter()
                    .fold(weight, |sum, &slot| sum.wrapping_add(colours[slot as usize])));
                slots.iter().for_each(|&slot| {
                    sums[slot as usize] = sums[slot as usize].wrapping_add(entry)
                });
            }
            let (mut questions, mut teams) = (vec![0u64; colours.len()], vec![0u64; players]);
            for ((colour, sum), &(player, question)) in
                colours.iter_mut().zip(sums).zip(&self.owners)
            {
                *colour = mix(mix(*colour) ^ sum);
                questions[question] = questions[question].wrapping_add(*colour);
                teams[player] = teams[player].wrapping_add(*colour);
            }
            for (colour, &(player, question)) in colours.iter_mut().zip(&self.owners) {
                *colour = mix(*colour ^ mix(questions[question] ^ mix(teams[player])));
            }
            let work = (2 * self.members.len() + 40 * colours.len()) as u64;
            self.work += work;
            self.is_cut |= self.pace.must_stop(work);
            let mut sorted = colours.to_vec();
            sorted.sort_unstable();
            let now = sorted.chunk_by(|a, b| a == b).count();
            if now <= classes || now == colours.len() || self.is_cut {
                return sorted;
            }
            classes = now;
        }
    }

    /// Checks a permutation of the slots against the table itself.
    pub fn is_automorphism(&mut self, image: &[u32]) -> bool {
        self.work += 2 * self.members.len() as u64;
        let owner = |slot: usize| self.owners[image[slot] as usize];
        // A bijection that splits no question or player cannot merge two either: another would
        // be left empty.
        let together = (1..image.len()).all(|slot| {
            let (before, here) = (self.owners[slot - 1], self.owners[slot]);
            (before.0 != here.0 || owner(slot - 1).0 == owner(slot).0)
                && (before.1 != here.1 || owner(slot - 1).1 == owner(slot).1)
        });
        let place = |slot: usize| {
            let player = self.owners[slot].0;
            (slot - self.firsts[player]) * self.tensor.scenario.stride(player)
        };
        let score = |slots: &mut dyn Iterator<Item = usize>| {
            self.tensor.scores[slots.map(place).sum::<usize>()]
        };
        together
            && self.members.chunks_exact(self.tensor.players()).all(|slots| {
                let slots = slots.iter().map(|&slot| slot as usize);
                score(&mut slots.clone()) == score(&mut slots.map(|slot| image[slot] as usize))
            })
    }
}
