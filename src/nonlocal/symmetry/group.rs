//! The automorphisms that a search over the first player's strategies can use, listed in full.
//!
//! The search fixes one block of questions at a time. An automorphism that keeps every block in
//! place permutes each block's joint answers, so one answer of each orbit is enough; below it,
//! the answer's stabiliser takes over.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::search::automorphisms;
use crate::base::control::Control;
use crate::base::radix;
use crate::nonlocal::tensor::Tensor;

const MAX_ORDER: u64 = 1 << 15;
const MAX_CELLS: u64 = 1 << 22;

#[derive(Default, Serialize)]
pub struct Group {
    /// Where each block's joint answers start in an element.
    starts: Vec<usize>,
    /// The image of each joint answer of each block; the identity is left out.
    elements: Vec<Vec<u32>>,
}

impl Group {
    /// As much of the group as `budget` pays for. Slots are exchanged only if their
    /// `copies(player, slot)` are equal.
    pub fn find(
        tensor: &Tensor,
        blocks: &[Vec<usize>],
        copies: impl Fn(usize, usize) -> u32,
        budget: u64,
        control: &Control,
    ) -> Self {
        let scenario = &tensor.scenario;
        let mut block_of = vec![0; scenario.answers(0).len()];
        blocks
            .iter()
            .enumerate()
            .for_each(|(index, block)| block.iter().for_each(|&x| block_of[x] = index as u64));
        let mark = |player, question: usize, slot| {
            let home = if player == 0 { 1 + block_of[question] } else { 0 };
            home << 32 | u64::from(copies(player, slot))
        };
        let radices =
            |block: &[usize]| block.iter().map(|&x| scenario.answers(0)[x]).collect::<Vec<_>>();
        let starts = radix::offsets(
            &blocks.iter().map(|block| radices(block).iter().product()).collect::<Vec<_>>(),
        );
        let owners = scenario.owners(0);
        let act = |image: &Vec<u32>| {
            let mut element = Vec::new();
            for (block, start) in blocks.iter().zip(&starts) {
                let (radices, mut moved) = (radices(block), vec![0; block.len()]);
                radix::for_each(&radices, |answers| {
                    for (&x, answer) in block.iter().zip(answers) {
                        let slot = image[scenario.slots_of(0, x).start + answer] as usize;
                        let place = block
                            .iter()
                            .position(|&x| x == owners[slot])
                            .expect("marks keep blocks in place");
                        moved[place] = slot - scenario.slots_of(0, owners[slot]).start;
                    }
                    element.push((start + radix::number(&moved, &radices)) as u32);
                });
            }
            element
        };
        let generators: Vec<Vec<u32>> =
            automorphisms(tensor, mark, budget, control).generators.iter().map(act).collect();
        let limit = (budget.min(MAX_CELLS) / starts[blocks.len()] as u64).clamp(2, MAX_ORDER);
        Self { starts, elements: generate(&generators, limit as usize) }
    }

    /// Every element but the identity: the stabiliser of the root.
    pub fn all(&self) -> Vec<u32> {
        (0..self.elements.len() as u32).collect()
    }

    pub fn order(&self) -> usize {
        self.elements.len() + 1
    }

    /// Whether `answer` is the least of its orbit under `stabiliser`.
    pub fn leads(&self, stabiliser: &[u32], block: usize, answer: usize) -> bool {
        stabiliser.iter().all(|&element| {
            let point = self.starts[block] + answer;
            self.elements[element as usize][point] as usize >= point
        })
    }

    /// The elements of `stabiliser` that also fix `answer`.
    pub fn fixing(&self, stabiliser: &[u32], block: usize, answer: usize) -> Vec<u32> {
        let fixes = |&element: &u32| {
            let point = self.starts[block] + answer;
            self.elements[element as usize][point] as usize == point
        };
        stabiliser.iter().copied().filter(fixes).collect()
    }

    /// The size of the orbit of a node with this stabiliser.
    pub fn orbit_size(&self, stabiliser: &[u32]) -> usize {
        self.order() / (stabiliser.len() + 1)
    }
}

/// The subgroup of as many of the generators as keep its order within `limit`, by Dimino's method.
fn generate(generators: &[Vec<u32>], limit: usize) -> Vec<Vec<u32>> {
    let Some(first) = generators.first() else { return vec![] };
    let compose =
        |a: &[u32], b: &[u32]| a.iter().map(|&point| b[point as usize]).collect::<Vec<u32>>();
    let mut elements = vec![(0..first.len() as u32).collect::<Vec<u32>>()];
    let mut known: FxHashSet<Vec<u32>> = elements.iter().cloned().collect();
    let mut used: Vec<&[u32]> = vec![];
    'generators: for generator in generators {
        let order = elements.len();
        used.push(generator);
        let mut coset = 0;
        while coset < elements.len() {
            for step in &used {
                let leader = compose(&elements[coset], step);
                if known.contains(&leader) {
                    continue;
                }
                if elements.len() + order > limit {
                    elements.drain(order..).for_each(|element| _ = known.remove(&element));
                    used.pop();
                    continue 'generators;
                }
                for index in 0..order {
                    let element = compose(&elements[index], &leader);
                    known.insert(element.clone());
                    elements.push(element);
                }
            }
            coset += order;
        }
    }
    elements.split_off(1)
}
