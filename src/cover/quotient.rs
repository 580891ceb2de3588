//! The smaller problem whose tables are those that some symmetries leave unchanged.

use rustc_hash::FxHashMap;

use super::{Choice, Cover, Pace, Symmetry};
use crate::base::control::Control;
use crate::base::union_find::UnionFind;

pub struct Quotient {
    pub cover: Cover,
    /// How many inputs of the whole each input stands for.
    pub sizes: Vec<u32>,
    /// The literal here of each literal of the whole.
    images: Vec<u32>,
}

impl Quotient {
    /// `None` if the symmetries would make a cell pick one value exactly when it picks another,
    /// or if stopped.
    pub fn new(whole: &Cover, symmetries: &[Symmetry], control: &Control) -> Option<Self> {
        let mut pace = Pace::new(control);
        let mut orbits = UnionFind::new(whole.literal_count());
        for symmetry in symmetries {
            pace.spend(symmetry.len())?;
            symmetry.iter().enumerate().for_each(|(from, &to)| orbits.join(from, to as usize));
        }
        let mut cover = Cover { firsts: vec![0], picks: vec![], literals: vec![], ..*whole };
        let mut images = vec![0; whole.literal_count()];
        for (cell, &picks) in whole.picks.iter().enumerate() {
            let (literals, first) = (whole.literals_of(cell), cover.literal_count());
            pace.spend(literals.len())?;
            if orbits.find(literals.start) < literals.start {
                literals.for_each(|literal| images[literal] = images[orbits.find(literal)]);
                continue;
            }
            for literal in literals.clone() {
                images[literal] = (orbits.find(literal) == literal)
                    .then_some(first + literal - literals.start)?
                    as u32;
            }
            cover.firsts.push(first + literals.len());
            cover.picks.push(picks);
        }
        let mut literals: Vec<u32> =
            whole.literals.iter().map(|&literal| images[literal as usize]).collect();
        if symmetries.is_empty() {
            return Some(Self {
                cover: Cover { literals, ..cover },
                sizes: vec![1; whole.inputs().len()],
                images,
            });
        }
        for input in literals.chunks_exact_mut(whole.arity) {
            pace.spend(input.len())?;
            input.sort_unstable();
        }
        let (mut places, mut sizes) = (FxHashMap::default(), vec![]);
        for input in literals.chunks_exact(whole.arity) {
            pace.spend(input.len())?;
            let place = *places.entry(input).or_insert(sizes.len());
            if place == sizes.len() {
                cover.literals.extend(input);
                sizes.push(0);
            }
            sizes[place] += 1;
        }
        Some(Self { cover, sizes, images })
    }

    pub fn lift(&self, whole: &Cover, choice: &Choice) -> Choice {
        let owners = self.cover.owners();
        let picked = |literal: usize| {
            let cell = owners[self.images[literal] as usize] as usize;
            choice[cell] >> (self.images[literal] as usize - self.cover.firsts[cell]) & 1
        };
        (0..whole.picks.len())
            .map(|cell| {
                whole.literals_of(cell).rev().fold(0, |mask, literal| mask << 1 | picked(literal))
            })
            .collect()
    }
}
