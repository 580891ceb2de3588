//! The first elements of a group in lexicographic order, without listing the rest.
//!
//! Let G(p) be the elements that fix every point below p. The elements that agree with g on those
//! points are g∘G(p). They fall into one run for each point of the orbit of p under G(p): if t
//! takes p to that point, the run is g∘t∘G(p + 1). Taking the runs in the order of g(t(p)), and
//! splitting each in the same way, gives lexicographic order.

use std::collections::BTreeMap;

use super::{Permutation, compose};

/// The first `limit` elements, the identity first, of a group on so many `points`. The generators
/// must have been found with [`super::Branching::FirstPoint`].
pub fn first_elements(generators: &[Permutation], points: usize, limit: usize) -> Vec<Permutation> {
    let identity: Permutation = (0..points as u32).collect();
    // G(p) is G(p + 1), unless p is the first point that some generator moves.
    let mut branch_points: Vec<usize> = generators.iter().map(first_moved).collect();
    branch_points.sort_unstable();
    branch_points.dedup();

    // The elements of G(p) come before all others, so a G(p) with `limit` elements is enough.
    let mut levels = vec![];
    let mut order = 1;
    for &point in branch_points.iter().rev() {
        if order >= limit {
            break;
        }
        let level = transversal(generators, point, &identity);
        order *= level.len();
        levels.push(level);
    }

    let mut elements = vec![];
    list_run(identity, &levels, limit, &mut elements);
    elements
}

/// For each point of the orbit of some p under G(p), an element of G(p) that takes p there.
type Transversal = BTreeMap<u32, Permutation>;

fn transversal(generators: &[Permutation], point: usize, identity: &Permutation) -> Transversal {
    let fixing: Vec<&Permutation> =
        generators.iter().filter(|generator| first_moved(generator) >= point).collect();
    let mut reached = Transversal::from([(point as u32, identity.clone())]);
    let mut unexplored = vec![point as u32];
    while let Some(from) = unexplored.pop() {
        for generator in &fixing {
            let to = generator[from as usize];
            if !reached.contains_key(&to) {
                reached.insert(to, compose(generator, &reached[&from]));
                unexplored.push(to);
            }
        }
    }
    reached
}

/// Adds the run of `start` to `elements`, up to `limit`. The last of `levels` splits it first.
fn list_run(
    start: Permutation,
    levels: &[Transversal],
    limit: usize,
    elements: &mut Vec<Permutation>,
) {
    let Some((level, later)) = levels.split_last() else {
        elements.push(start);
        return;
    };
    let mut orbit: Vec<u32> = level.keys().copied().collect();
    orbit.sort_unstable_by_key(|&point| start[point as usize]);
    for point in orbit {
        if elements.len() >= limit {
            return;
        }
        list_run(compose(&start, &level[&point]), later, limit, elements);
    }
}

/// The number of points at the start that stay where they are.
fn first_moved(image: &Permutation) -> usize {
    image.iter().zip(0..).take_while(|&(&to, from)| to == from).count()
}
