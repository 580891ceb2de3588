//! Generators of the group, by individualising slots and refining.

use num_bigint::BigUint;

use super::refine::{Structure, mix};
use crate::base::control::Control;
use crate::base::union_find::UnionFind;
use crate::nonlocal::tensor::Tensor;

/// The most slots that are singled out, one below the other.
const MAX_DEPTH: usize = 1000;

pub struct Automorphisms {
    /// Each is the image of every slot, and has been checked against the table.
    pub generators: Vec<Vec<u32>>,
    pub order: BigUint,
    /// If the budget ran out first, the group may be larger than `order`.
    pub complete: bool,
}

/// One step down the first branch of the search.
struct Level {
    colours: Vec<u64>,
    /// The colour whose slots are tried in turn.
    target: u64,
    /// The sorted colours after one of them has been singled out.
    below: Vec<u64>,
}

struct Search<'a> {
    structure: Structure<'a>,
    marks: Vec<u64>,
    levels: Vec<Level>,
    /// The slots at the end of the first branch, in the order of their colours.
    reference: Vec<u32>,
    budget: u64,
}

/// The automorphisms that also keep `mark(player, question, slot)`, within a budget of work.
pub fn automorphisms(
    tensor: &Tensor,
    mark: impl Fn(usize, usize, usize) -> u64,
    budget: u64,
    control: &Control,
) -> Automorphisms {
    let mut found = Automorphisms { generators: vec![], order: 1u8.into(), complete: false };
    let Some(structure) = Structure::new(tensor, control) else { return found };
    let mut marks = vec![];
    for (player, own) in tensor.scenario.all_answers().iter().enumerate() {
        for question in 0..own.len() {
            let slots = tensor.scenario.slots_of(player, question);
            marks.extend(slots.map(|slot| mark(player, question, slot)));
        }
    }
    let mut colours: Vec<u64> = marks.iter().map(|&mark| mix(mark)).collect();
    let mut search = Search { structure, marks, levels: vec![], reference: vec![], budget };
    let mut sorted = search.structure.refine(&mut colours);
    while let Some(class) = sorted
        .chunk_by(|a, b| a == b)
        .filter(|class| class.len() > 1)
        .max_by_key(|class| class.len())
    {
        if search.exhausted() {
            return found;
        }
        let target = class[0];
        let first = members(&colours, target)[0];
        let (next, below) = search.single_out(&colours, first);
        search.levels.push(Level { colours, target, below: below.clone() });
        (colours, sorted) = (next, below);
    }
    search.reference = in_colour_order(&colours);

    // From the bottom up, the generators so far fix all the slots singled out above, so the order
    // is the product of the orbits' sizes.
    let mut orbits = UnionFind::new(colours.len());
    for depth in (0..search.levels.len()).rev() {
        let colours = search.levels[depth].colours.clone();
        let class = members(&colours, search.levels[depth].target);
        let mut refuted: Vec<usize> = vec![];
        for &slot in &class[1..] {
            if refuted
                .iter()
                .chain(&class[..1])
                .any(|&known| orbits.find(known) == orbits.find(slot))
            {
                continue;
            }
            match search.extend(depth, &colours, slot) {
                Some(image) => {
                    image.iter().enumerate().for_each(|(from, &to)| orbits.join(from, to as usize));
                    found.generators.push(image);
                }
                None if search.exhausted() => return found,
                None => refuted.push(slot),
            }
        }
        found.order *=
            class.iter().filter(|&&slot| orbits.find(slot) == orbits.find(class[0])).count();
    }
    Automorphisms { complete: true, ..found }
}

impl Search<'_> {
    fn exhausted(&self) -> bool {
        self.structure.work > self.budget || self.levels.len() > MAX_DEPTH || self.structure.is_cut
    }

    fn single_out(&mut self, colours: &[u64], slot: usize) -> (Vec<u64>, Vec<u64>) {
        let mut colours = colours.to_vec();
        colours[slot] = mix(!colours[slot]);
        let sorted = self.structure.refine(&mut colours);
        (colours, sorted)
    }

    /// An automorphism in which `slot` plays the part that the first branch's has at `depth`.
    fn extend(&mut self, depth: usize, colours: &[u64], slot: usize) -> Option<Vec<u32>> {
        if self.exhausted() {
            return None;
        }
        let (colours, sorted) = self.single_out(colours, slot);
        if sorted != self.levels[depth].below {
            return None;
        }
        if let Some(next) = self.levels.get(depth + 1) {
            return members(&colours, next.target)
                .into_iter()
                .find_map(|slot| self.extend(depth + 1, &colours, slot));
        }
        let mut image = vec![0; colours.len()];
        self.reference
            .iter()
            .zip(in_colour_order(&colours))
            .for_each(|(&from, to)| image[from as usize] = to);
        let keeps_marks =
            image.iter().zip(&self.marks).all(|(&to, &mark)| self.marks[to as usize] == mark);
        (keeps_marks && self.structure.is_automorphism(&image)).then_some(image)
    }
}

fn members(colours: &[u64], colour: u64) -> Vec<usize> {
    (0..colours.len()).filter(|&slot| colours[slot] == colour).collect()
}

fn in_colour_order(colours: &[u64]) -> Vec<u32> {
    let mut slots: Vec<u32> = (0..colours.len() as u32).collect();
    slots.sort_by_key(|&slot| colours[slot as usize]);
    slots
}
