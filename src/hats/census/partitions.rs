//! The tables of the enumerated side of a complete bipartite graph, up to symmetry.
//!
//! Such a player sees the whole of the other side, whose colourings are the *elements*. Up to the
//! player's own colours, a table is a partition of the elements by the colour guessed.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::base::control::{Control, Pace};
use crate::base::error::Result;
use crate::base::radix;
use crate::base::union_find::UnionFind;

/// The first two players' tables are sorted into orbits together if they make no more pairs.
const MAX_PAIRS: usize = 1 << 24;
/// The work of moving one partition by one generator.
const IMAGE_WORK: u64 = 256;

/// The set of elements for each colour, as bits, ascending.
pub type Partition = Vec<usize>;

/// Where one generator takes each of a player's partitions.
type Action = Vec<usize>;

/// A partition for each of some players, by its place in that player's list.
#[derive(Serialize)]
pub struct Prefix {
    /// The place of each player's partition.
    pub tables: Vec<usize>,
    /// How many such choices it stands for.
    pub orbit: u64,
}

/// The number of partitions of `elements` into at most `colors` parts, by Stirling's recurrence.
pub fn count(elements: usize, colors: usize) -> f64 {
    let mut by_parts = vec![0.0; colors + 1];
    by_parts[0] = 1.0;
    for _ in 0..elements {
        for parts in (1..=colors).rev() {
            by_parts[parts] = by_parts[parts] * parts as f64 + by_parts[parts - 1];
        }
        by_parts[0] = 0.0;
    }
    by_parts.iter().sum()
}

/// All those partitions.
pub fn list(elements: usize, colors: usize) -> Vec<Partition> {
    let mut partitions = vec![vec![0; colors]];
    for element in 0..elements {
        let mut longer = vec![];
        for parts in &partitions {
            // Each element joins a part that is in use, or the first empty one.
            let in_use = parts.iter().filter(|&&part| part != 0).count();
            for chosen in 0..colors.min(in_use + 1) {
                let mut parts = parts.clone();
                parts[chosen] |= 1 << element;
                longer.push(parts);
            }
        }
        partitions = longer;
    }
    for parts in &mut partitions {
        parts.sort_unstable();
    }
    partitions
}

/// One choice of the first two players' `tables` from each orbit, with every choice of the later
/// ones. The group relabels the other side, whose players have these `colors`.
pub fn prefixes(
    colors: &[usize],
    tables: &[Vec<Partition>],
    control: &Control,
) -> Result<Vec<Prefix>> {
    let pace = &mut Pace::new(control, Pace::USUAL);
    let generators = generators(colors);
    let (mut prefixes, later) = match tables {
        [] => (vec![Prefix { tables: vec![], orbit: 1 }], tables),
        [first, second, later @ ..] if first.len() * second.len() <= MAX_PAIRS => {
            let are_alike = first[0].len() == second[0].len();
            let first = act(&generators, first, pace)?;
            let second = act(&generators, second, pace)?;
            (orbits_of_pairs(&first, &second, are_alike, pace)?, later)
        }
        [first, later @ ..] => (orbits(&act(&generators, first, pace)?), later),
    };
    for own in later {
        let mut longer = vec![];
        for Prefix { tables, orbit } in prefixes {
            let with = |table| Prefix { tables: [&tables[..], &[table]].concat(), orbit };
            longer.extend((0..own.len()).map(with));
            pace.check(IMAGE_WORK * own.len() as u64)?;
        }
        prefixes = longer;
    }
    Ok(prefixes)
}

/// Generators of the relabellings of a side, as permutations of its colourings.
fn generators(colors: &[usize]) -> Vec<Vec<usize>> {
    let permutation = |change: &dyn Fn(&mut [usize])| -> Vec<usize> {
        let image = |element| {
            let mut hats = radix::digits(element, colors);
            change(&mut hats);
            radix::number(&hats, colors)
        };
        (0..colors.iter().product()).map(image).collect()
    };
    let mut generators = vec![];
    for player in 0..colors.len() {
        // A cycle of a hat's colours, and a swap of the first two, generate all their orders.
        generators.push(permutation(&|hats| hats[player] = (hats[player] + 1) % colors[player]));
        generators.push(permutation(&|hats| hats[player] ^= usize::from(hats[player] < 2)));
        if player > 0 && colors[player] == colors[player - 1] {
            generators.push(permutation(&|hats| hats.swap(player - 1, player)));
        }
    }
    generators
}

/// What each generator does to `all` of one player's partitions.
fn act(generators: &[Vec<usize>], all: &[Partition], pace: &mut Pace) -> Result<Vec<Action>> {
    let places: FxHashMap<&Partition, usize> = all.iter().zip(0..).collect();
    let mut actions = vec![];
    for generator in generators {
        let move_set = |set: &usize| -> usize {
            generator.iter().enumerate().map(|(from, to)| (set >> from & 1) << to).sum()
        };
        let image = |parts: &Partition| {
            let mut moved: Partition = parts.iter().map(move_set).collect();
            moved.sort_unstable();
            places[&moved]
        };
        actions.push(all.iter().map(image).collect());
        pace.check(IMAGE_WORK * all.len() as u64)?;
    }
    Ok(actions)
}

/// The first of each orbit of one player's tables.
fn orbits(actions: &[Action]) -> Vec<Prefix> {
    let mut orbits = UnionFind::new(actions[0].len());
    for action in actions {
        for (from, &to) in action.iter().enumerate() {
            orbits.join(from, to);
        }
    }
    let prefix = |(table, size)| Prefix { tables: vec![table], orbit: size as u64 };
    orbits.leaders().into_iter().map(prefix).collect()
}

/// Orbits of pairs of tables, which may be swapped too if the two players `are_alike`.
fn orbits_of_pairs(
    first: &[Action],
    second: &[Action],
    are_alike: bool,
    pace: &mut Pace,
) -> Result<Vec<Prefix>> {
    let height = first[0].len();
    let width = second[0].len();
    // A bit for each pair. Where the players are alike, a pair and its swap share one.
    let mut seen = vec![0u64; (height * width).div_ceil(64)];
    let mut is_new = |(a, b): (usize, usize)| {
        let pair = if are_alike { a.min(b) * width + a.max(b) } else { a * width + b };
        let before = seen[pair / 64];
        seen[pair / 64] |= 1 << (pair % 64);
        seen[pair / 64] != before
    };
    let mut prefixes = vec![];
    let mut unexplored = vec![];
    for a in 0..height {
        let least = if are_alike { a } else { 0 };
        for b in least..width {
            if !is_new((a, b)) {
                continue;
            }
            let mut orbit = 0;
            unexplored.push((a, b));
            while let Some((a, b)) = unexplored.pop() {
                orbit += if are_alike && a != b { 2 } else { 1 };
                let images = first.iter().zip(second).map(|(first, second)| (first[a], second[b]));
                unexplored.extend(images.filter(|&pair| is_new(pair)));
            }
            prefixes.push(Prefix { tables: vec![a, b], orbit });
            pace.check(orbit * first.len() as u64)?;
        }
    }
    Ok(prefixes)
}
