//! Elimination on a complete bipartite graph, where one right guess wins.
//!
//! A table of an enumerated player is a partition of the eliminated side's colourings by the
//! colour guessed. The factor of a view depends only on the set that all those players miss. So
//! players are folded in one at a time, as functions of that set, and the last player's tables
//! are summed all at once by subset convolution. Polynomials are handled as their values at
//! enough points, modulo enough primes.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::interpolate::{self, Samples};
use crate::base::control::{Control, Part};
use crate::base::error::Result;
use crate::base::histogram::Histogram;
use crate::base::radix;
use crate::base::union_find::UnionFind;
use crate::hats::game::Hats;
use crate::kernel::partitions::{
    MAX_ELEMENTS, Moduli, Residues, product_over_parts, sum_over_partitions,
};

/// The most tables, up to the player's own colours, that are listed.
const MAX_PARTITIONS: f64 = 3e5;

pub struct Plan {
    /// The colours of the eliminated players, and of the others.
    eliminated: Vec<usize>,
    enumerated: Vec<usize>,
}

/// A table up to the player's own colours: the set for each colour, ascending.
type Partition = Vec<usize>;

/// Tables of all the enumerated players but the last, and how many they stand for.
type Prefix = (Vec<usize>, u64);

impl Plan {
    pub fn new(game: &Hats) -> Option<Self> {
        let simple = game.is_plain()
            && game.guesses.iter().all(|&guesses| guesses == 1)
            && game.colors.iter().all(|&colors| colors > 1);
        let sides = game.graph.bipartition().filter(|[a, b]| {
            simple && !b.is_empty() && game.graph.arcs().count() == 2 * a.len() * b.len()
        })?;
        let [a, b] =
            sides.map(|side| side.iter().map(|&player| game.colors[player]).collect::<Vec<_>>());
        let plans = [(a.clone(), b.clone()), (b, a)]
            .map(|(eliminated, enumerated)| Self { eliminated, enumerated });
        let fits = |plan: &Self| {
            radix::product_within(plan.eliminated.iter().copied(), MAX_ELEMENTS as usize).is_some()
                && radix::product_within(plan.enumerated.iter().copied(), 1 << 10).is_some()
                && plan
                    .listed()
                    .iter()
                    .all(|&colors| plan.partition_count(colors) <= MAX_PARTITIONS)
        };
        plans.into_iter().filter(fits).min_by(|a, b| a.log10_work(0).total_cmp(&b.log10_work(0)))
    }

    fn elements(&self) -> usize {
        self.eliminated.iter().product()
    }

    fn listed(&self) -> &[usize] {
        &self.enumerated[..self.enumerated.len() - 1]
    }

    /// The partitions of the ground set into at most `colors` parts, by Stirling's numbers.
    fn partition_count(&self, colors: usize) -> f64 {
        let mut counts = vec![0.0; colors + 1];
        counts[0] = 1.0;
        for _ in 0..self.elements() {
            (1..=colors)
                .rev()
                .for_each(|parts| counts[parts] = counts[parts] * parts as f64 + counts[parts - 1]);
            counts[0] = 0.0;
        }
        counts.iter().sum()
    }

    /// Either side alone loses a fixed number of colourings.
    pub fn most_lost(&self) -> usize {
        let lost = |own: &[usize], other: &[usize]| {
            own.iter().map(|colors| colors - 1).chain(other.iter().copied()).product::<usize>()
        };
        lost(&self.eliminated, &self.enumerated).min(lost(&self.enumerated, &self.eliminated))
    }

    fn log10_strategies(&self) -> f64 {
        let views: usize = self.enumerated.iter().product();
        radix::log10_count(self.eliminated.iter().copied()) * views as f64
            + radix::log10_count(self.enumerated.iter().copied()) * self.elements() as f64
    }

    pub fn log10_work(&self, degree: usize) -> f64 {
        let group: f64 = self
            .eliminated
            .iter()
            .flat_map(|&colors| 1..=colors)
            .map(|factor| factor as f64)
            .product();
        let prefixes =
            (self.listed().iter().map(|&colors| self.partition_count(colors)).product::<f64>()
                / group)
                .max(1.0);
        let lanes = (degree + 1) as f64 * (self.log10_strategies() / 7.5).ceil();
        let last = self.enumerated[self.enumerated.len() - 1] as f64;
        // Listed tables take memory, so very many rule the plan out.
        let penalty = if prefixes > 3e7 { 1e6 } else { 1.0 };
        (penalty
            * prefixes
            * (lanes / 8.0).ceil()
            * 3f64.powi(self.elements() as i32 - 1)
            * (last - 2.5).max(0.5)
            + lanes * lanes * 100.0)
            .log10()
    }

    fn partitions(&self, colors: usize) -> Vec<Partition> {
        let mut partitions = vec![vec![0; colors]];
        for element in 0..self.elements() {
            // Each element joins a part that is in use, or the first empty one.
            let place = |parts: &Partition| -> Vec<Partition> {
                let open = (parts.iter().filter(|&&part| part != 0).count() + 1).min(colors);
                (0..open)
                    .map(|chosen| {
                        parts
                            .iter()
                            .enumerate()
                            .map(|(index, part)| part | usize::from(index == chosen) << element)
                            .collect()
                    })
                    .collect()
            };
            partitions = partitions.iter().flat_map(place).collect();
        }
        partitions.iter_mut().for_each(|parts| parts.sort_unstable());
        partitions
    }

    /// Generators of the relabellings of the eliminated side, as permutations of its colourings.
    fn generators(&self) -> Vec<Vec<usize>> {
        let colors = &self.eliminated;
        let permutation = |change: &dyn Fn(&mut [usize])| -> Vec<usize> {
            let image = |element| {
                let mut hats = radix::digits(element, colors);
                change(&mut hats);
                radix::number(&hats, colors)
            };
            (0..self.elements()).map(image).collect()
        };
        let mut generators = vec![];
        for player in 0..colors.len() {
            generators
                .push(permutation(&|hats| hats[player] = (hats[player] + 1) % colors[player]));
            generators.push(permutation(&|hats| hats[player] ^= usize::from(hats[player] < 2)));
            generators.extend(
                (player > 0 && colors[player] == colors[player - 1])
                    .then(|| permutation(&|hats| hats.swap(player - 1, player))),
            );
        }
        generators
    }

    /// One choice of the first two tables from each orbit, with every choice of the later ones.
    fn prefixes(&self, tables: &[Vec<Partition>]) -> Vec<Prefix> {
        let act = |own: &Vec<Partition>| -> Vec<Vec<usize>> {
            let places: FxHashMap<&Partition, usize> = own.iter().zip(0..).collect();
            let image = |generator: &[usize], parts: &Partition| {
                let mut moved: Partition = parts
                    .iter()
                    .map(|part| {
                        generator
                            .iter()
                            .enumerate()
                            .map(|(from, to)| (part >> from & 1) << to)
                            .sum()
                    })
                    .collect();
                moved.sort_unstable();
                places[&moved]
            };
            self.generators()
                .iter()
                .map(|generator| own.iter().map(|parts| image(generator, parts)).collect())
                .collect()
        };
        let paired = match tables {
            [first, second, ..] if first.len() * second.len() <= 1 << 24 => 2,
            _ => tables.len().min(1),
        };
        let actions: Vec<_> = tables[..paired].iter().map(act).collect();
        let mut prefixes = match &actions[..] {
            [] => vec![(vec![], 1)],
            [only] => {
                orbits(only).into_iter().map(|(table, size)| (vec![table], size as u64)).collect()
            }
            [first, second, ..] => {
                orbits_of_pairs(first, second, tables[0][0].len() == tables[1][0].len())
            }
        };
        for own in &tables[paired..] {
            prefixes = prefixes
                .iter()
                .flat_map(|(prefix, size)| {
                    (0..own.len()).map(move |table| ([&prefix[..], &[table]].concat(), *size))
                })
                .collect();
        }
        prefixes
    }

    /// The strategies that lose each number of colourings. `degree` is 0, for the sure wins alone,
    /// or else at least the most that a strategy can lose.
    pub fn count(&self, degree: usize, control: &Control) -> Result<Histogram> {
        let tables: Vec<Vec<Partition>> =
            self.listed().iter().map(|&colors| self.partitions(colors)).collect();
        let prefixes = self.prefixes(&tables);
        let samples = Samples::new(degree, self.log10_strategies());
        // Points and primes go eight at a time; where they are few, the prefixes are split too.
        let pieces = (256 / samples.batches()).clamp(1, prefixes.len().div_ceil(64));
        let one = |_: &mut (), part: usize| {
            let (batch, piece) = (part / pieces, part % pieces);
            let own =
                &prefixes[piece * prefixes.len() / pieces..(piece + 1) * prefixes.len() / pieces];
            Ok(Part::Done(vec![(
                batch,
                self.evaluate(samples.batch(batch), &tables, own, control)?,
            )]))
        };
        let join = |mut all: Vec<_>, more| {
            all.extend(more);
            all
        };
        let values = control
            .gather(|| format!("convolve/{degree}"), samples.batches() * pieces, || (), one, join)?
            .whole()?;
        let coefficients: Vec<BigUint> = samples.coefficients(&values);
        Ok((0..).zip(coefficients).collect())
    }

    /// The share of `prefixes` in the polynomial, at eight points.
    fn evaluate(
        &self,
        (primes, points): ([u64; 8], [u64; 8]),
        tables: &[Vec<Partition>],
        prefixes: &[Prefix],
        control: &Control,
    ) -> Result<[u64; 8]> {
        let (moduli, sets) = (Moduli::new(primes), 1 << self.elements());
        let hats: Vec<Vec<usize>> =
            (0..self.elements()).map(|element| radix::digits(element, &self.eliminated)).collect();
        let missed = |guess: &Vec<usize>| {
            hats.iter().rev().fold(0, |set, hats| {
                set << 1 | usize::from(guess.iter().zip(hats).all(|(a, b)| a != b))
            })
        };
        let missed: Vec<usize> = hats.iter().map(missed).collect();
        let factor = |set: usize| {
            let value = |lane: usize| {
                missed
                    .iter()
                    .map(|missed| {
                        interpolate::power(
                            points[lane],
                            (set & missed).count_ones().into(),
                            primes[lane],
                        )
                    })
                    .sum()
            };
            moduli.encode(std::array::from_fn(value))
        };
        let mut levels = vec![(0..sets).map(factor).collect::<Vec<_>>(); tables.len() + 1];
        let (last, mut scratch) =
            (self.enumerated[tables.len()], vec![Residues::default(); sets / 2]);
        let (mut totals, mut previous) = ([0; 8], &[][..]);
        for (index, (prefix, size)) in prefixes.iter().enumerate() {
            if index % 1024 == 0 {
                control.check()?;
            }
            for player in
                previous.iter().zip(prefix).take_while(|(a, b)| a == b).count()..tables.len()
            {
                let (above, below) = levels.split_at_mut(player + 1);
                product_over_parts(
                    control.isa,
                    &moduli,
                    &above[player],
                    &tables[player][prefix[player]],
                    &mut below[0],
                );
            }
            previous = prefix;
            let sums = moduli.decode(sum_over_partitions(
                control.isa,
                &moduli,
                &levels[tables.len()],
                last,
                &mut scratch,
            ));
            // A partition stands for every way to name its parts that are in use.
            let namings = prefix.iter().zip(tables).flat_map(|(&table, own)| {
                (1..).zip(&own[table]).filter(|&(_, &part)| part != 0).map(|(choices, _)| choices)
            });
            let weight = namings
                .fold(u128::from(*size) * last as u128, |weight, choices: u128| weight * choices);
            for lane in 0..8 {
                let weight = u64::try_from(weight).map_or_else(
                    |_| (weight % u128::from(primes[lane])) as u64,
                    |small| small % primes[lane],
                );
                totals[lane] = (totals[lane] + sums[lane] * weight) % primes[lane];
            }
        }
        Ok(totals)
    }
}

fn orbits(generators: &[Vec<usize>]) -> Vec<(usize, usize)> {
    let mut orbits = UnionFind::new(generators[0].len());
    generators
        .iter()
        .flat_map(|generator| generator.iter().enumerate())
        .for_each(|(from, &to)| orbits.join(from, to));
    orbits.leaders()
}

/// Orbits of pairs of tables, which may be swapped too if the players are `alike`.
fn orbits_of_pairs(first: &[Vec<usize>], second: &[Vec<usize>], alike: bool) -> Vec<Prefix> {
    let width = second[0].len();
    let (mut seen, mut stack, mut found) =
        (vec![0u64; (first[0].len() * width).div_ceil(64)], vec![], vec![]);
    let mut is_new = |(a, b): (usize, usize)| {
        let pair = if alike { a.min(b) * width + a.max(b) } else { a * width + b };
        let before = seen[pair / 64];
        seen[pair / 64] |= 1 << (pair % 64);
        seen[pair / 64] != before
    };
    for leader in
        (0..first[0].len()).flat_map(|a| (if alike { a } else { 0 }..width).map(move |b| (a, b)))
    {
        if is_new(leader) {
            let mut size = 0;
            stack.push(leader);
            while let Some((a, b)) = stack.pop() {
                size += if alike && a != b { 2 } else { 1 };
                stack.extend(
                    first
                        .iter()
                        .zip(second)
                        .map(|(f, g)| (f[a], g[b]))
                        .filter(|&pair| is_new(pair)),
                );
            }
            found.push((vec![leader.0, leader.1], size));
        }
    }
    found
}
