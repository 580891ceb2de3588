//! Elimination on a complete bipartite graph, where one right guess wins.
//!
//! A table of an enumerated player is a partition of the eliminated side's colourings by the
//! colour guessed. The factor of a view depends only on the set that all those players miss. So
//! players are folded in one at a time, as functions of that set, and the last player's tables
//! are summed all at once by subset convolution. Polynomials are handled as their values at
//! enough points, modulo enough primes.

use serde::Serialize;

use super::interpolate::{self, BATCH, Samples, Values};
use super::partitions::{self, Partition, Prefix};
use crate::base::control::{Control, Pace};
use crate::base::error::Result;
use crate::base::histogram::Histogram;
use crate::base::job::{Job, Part};
use crate::base::radix;
use crate::hats::game::Hats;
use crate::kernel::partitions::{
    MAX_ELEMENTS, Moduli, Residues, product_over_parts, sum_over_partitions,
};

/// The most tables, up to the player's own colours, that are listed.
const MAX_PARTITIONS: f64 = 3e5;
/// The most colourings of the enumerated side.
const MAX_VIEWS: usize = 1 << 10;
/// More prefixes than this do not fit in memory, and count for so many times their work.
const MAX_PREFIXES: f64 = 3e7;
const PENALTY: f64 = 1e6;
/// The decimal digits that one prime accounts for.
const PRIME_DIGITS: f64 = 7.5;
/// The work of interpolation, for each pair of values.
const INTERPOLATION_WORK: f64 = 100.0;
/// The work is cut into about this many parts, as long as each has this many prefixes.
const PARTS: usize = 256;
const PREFIXES_IN_A_PART: usize = 64;

/// The two sides of the graph, by their players' colours.
#[derive(Serialize)]
pub struct Convolution {
    eliminated: Vec<usize>,
    enumerated: Vec<usize>,
}

impl Convolution {
    /// The cheaper choice of sides, if the method applies and either is within reach.
    pub fn new(game: &Hats) -> Option<Self> {
        let is_simple = game.is_plain()
            && game.guesses.iter().all(|&guesses| guesses == 1)
            && game.colors.iter().all(|&colors| colors > 1);
        let is_complete = |[a, b]: &[Vec<usize>; 2]| {
            !b.is_empty() && game.graph.arcs().count() == 2 * a.len() * b.len()
        };
        let sides = game.graph.bipartition().filter(|sides| is_simple && is_complete(sides))?;
        let [a, b]: [Vec<usize>; 2] =
            sides.map(|side| side.iter().map(|&player| game.colors[player]).collect());
        let choices = [
            Self { eliminated: a.clone(), enumerated: b.clone() },
            Self { eliminated: b, enumerated: a },
        ];
        let by_work = |a: &Self, b: &Self| a.log10_work(0).total_cmp(&b.log10_work(0));
        choices.into_iter().filter(Self::fits).min_by(by_work)
    }

    /// Whether the kernel and the lists of tables can hold this choice of sides.
    fn fits(&self) -> bool {
        let within = |side: &[usize], most| radix::product_within(side.iter().copied(), most);
        within(&self.eliminated, MAX_ELEMENTS as usize).is_some()
            && within(&self.enumerated, MAX_VIEWS).is_some()
            && self.listed().iter().all(|&colors| self.partitions(colors) <= MAX_PARTITIONS)
    }

    /// The colourings of the eliminated side.
    fn elements(&self) -> usize {
        self.eliminated.iter().product()
    }

    /// The colours of the players whose tables are listed: all the enumerated ones but the last.
    fn listed(&self) -> &[usize] {
        &self.enumerated[..self.enumerated.len() - 1]
    }

    fn last_colors(&self) -> usize {
        self.enumerated[self.enumerated.len() - 1]
    }

    /// The number of tables of an enumerated player, up to their own colours.
    fn partitions(&self, colors: usize) -> f64 {
        partitions::count(self.elements(), colors)
    }

    /// The most colourings that any strategy loses. Either side alone loses a fixed number of colourings.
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

    /// The work of [`Convolution::count`], in steps of about a nanosecond.
    pub fn log10_work(&self, degree: usize) -> f64 {
        let factors = self.eliminated.iter().flat_map(|&colors| 1..=colors);
        let relabellings: f64 = factors.map(|factor| factor as f64).product();
        let choices: f64 = self.listed().iter().map(|&colors| self.partitions(colors)).product();
        let prefixes = (choices / relabellings).max(1.0);
        let penalty = if prefixes > MAX_PREFIXES { PENALTY } else { 1.0 };
        let values = (degree + 1) as f64 * (self.log10_strategies() / PRIME_DIGITS).ceil();
        let batches = (values / BATCH as f64).ceil();
        let sums = penalty * prefixes * batches * self.convolution_work();
        (sums + values * values * INTERPOLATION_WORK).log10()
    }

    /// Each colour of the last player, past the first two, takes a pass over all pairs of disjoint
    /// sets that leave one element out.
    fn convolution_work(&self) -> f64 {
        3f64.powi(self.elements() as i32 - 1) * (self.last_colors() as f64 - 2.5).max(0.5)
    }

    /// The strategies that lose each number of colourings. `degree` is 0, for the sure wins alone,
    /// or else at least the most that a strategy can lose.
    pub fn count(&self, degree: usize, control: &Control) -> Result<Histogram> {
        let list = |&colors: &usize| partitions::list(self.elements(), colors);
        let tables: Vec<Vec<Partition>> = self.listed().iter().map(list).collect();
        let prefixes = partitions::prefixes(&self.eliminated, &tables, control)?;
        let samples = Samples::new(degree, self.log10_strategies());
        // Where there are few batches of points, the prefixes are split too.
        let most_pieces = prefixes.len().div_ceil(PREFIXES_IN_A_PART);
        let pieces = (PARTS / samples.batches()).clamp(1, most_pieces);
        let job = ConvolutionJob { sides: self, degree, samples, tables, prefixes, pieces };
        let shares = control.gather(&job)?.whole()?;
        Ok((0..).zip(job.samples.coefficients(&shares)).collect())
    }

    /// For each set of elements that the enumerated players all miss on some view, the factor of
    /// that view: a term for each joint guess of the eliminated players, by the colourings lost.
    fn factors(&self, primes: Values, points: Values) -> impl Iterator<Item = Values> {
        let hats = |element| radix::digits(element, &self.eliminated);
        let colorings: Vec<Vec<usize>> = (0..self.elements()).map(hats).collect();
        let missed_by = |guess: &Vec<usize>| -> usize {
            let is_missed = |hats: &[usize]| guess.iter().zip(hats).all(|(a, b)| a != b);
            (0..).zip(&colorings).map(|(bit, hats)| usize::from(is_missed(hats)) << bit).sum()
        };
        let missed: Vec<usize> = colorings.iter().map(missed_by).collect();
        (0..1usize << self.elements()).map(move |set| {
            std::array::from_fn(|lane| {
                let lost = missed.iter().map(|missed| (set & missed).count_ones().into());
                lost.map(|lost| interpolate::power(points[lane], lost, primes[lane])).sum()
            })
        })
    }
}

/// A part is one piece of the prefixes, at one batch of points.
#[derive(Serialize)]
struct ConvolutionJob<'a> {
    sides: &'a Convolution,
    degree: usize,
    samples: Samples,
    tables: Vec<Vec<Partition>>,
    prefixes: Vec<Prefix>,
    pieces: usize,
}

impl Job for ConvolutionJob<'_> {
    const METHOD: (&'static str, u32) = ("hats by convolution", 1);
    /// Shares of the polynomial's values, each with its batch.
    type Output = Vec<(usize, Values)>;

    fn parts(&self) -> usize {
        self.samples.batches() * self.pieces
    }

    fn compute(&self, part: usize, control: &Control) -> Result<Part<Self::Output>> {
        let batch = part / self.pieces;
        let piece = part % self.pieces;
        let start = |piece: usize| piece * self.prefixes.len() / self.pieces;
        let prefixes = &self.prefixes[start(piece)..start(piece + 1)];
        Ok(Part::Done(vec![(batch, self.share(batch, prefixes, control)?)]))
    }

    fn merge(mut earlier: Self::Output, later: Self::Output) -> Self::Output {
        earlier.extend(later);
        earlier
    }

    fn name_in_first_release(&self) -> Option<String> {
        Some(format!("convolve/{}", self.degree))
    }
}

impl ConvolutionJob<'_> {
    /// The share of `prefixes` in the polynomial, at one batch of points.
    fn share(&self, batch: usize, prefixes: &[Prefix], control: &Control) -> Result<Values> {
        let (primes, points) = self.samples.batch(batch);
        let moduli = Moduli::new(primes);
        let factors: Vec<Residues> =
            self.sides.factors(primes, points).map(|values| moduli.encode(values)).collect();
        let mut scratch = vec![Residues::default(); factors.len() / 2];
        // Level `k` has the first `k` listed players folded in.
        let mut levels = vec![factors; self.tables.len() + 1];
        let mut previous: &[usize] = &[];
        let mut totals = [0; BATCH];
        let mut pace = Pace::new(control, Pace::USUAL);
        let work = self.sides.convolution_work() as u64;
        for prefix in prefixes {
            // Neighbouring prefixes begin alike, and those levels still stand.
            let shared = previous.iter().zip(&prefix.tables).take_while(|(a, b)| a == b).count();
            for player in shared..self.tables.len() {
                let (above, below) = levels.split_at_mut(player + 1);
                let parts = &self.tables[player][prefix.tables[player]];
                product_over_parts(control.isa, &moduli, &above[player], parts, &mut below[0]);
            }
            previous = &prefix.tables;
            let folded = &levels[self.tables.len()];
            let colors = self.sides.last_colors();
            let sums = sum_over_partitions(control.isa, &moduli, folded, colors, &mut scratch);
            let weight = self.weight(prefix);
            for ((total, sum), prime) in totals.iter_mut().zip(moduli.decode(sums)).zip(primes) {
                *total = (*total + sum * residue(weight, prime)) % prime;
            }
            pace.check(work)?;
        }
        Ok(totals)
    }

    /// How many choices of tables a prefix stands for. The convolution fixes one guess of the last
    /// player, and a partition leaves open the names of its parts that are in use.
    fn weight(&self, prefix: &Prefix) -> u128 {
        let mut weight = u128::from(prefix.orbit) * self.sides.last_colors() as u128;
        for (&table, own) in prefix.tables.iter().zip(&self.tables) {
            // The empty parts come first, so the others get the highest numbers of choices.
            for (choices, _) in (1..).zip(&own[table]).filter(|&(_, &part)| part != 0) {
                weight *= choices;
            }
        }
        weight
    }
}

/// Dividing all 128 bits is slow, and seldom needed.
#[inline]
fn residue(number: u128, prime: u64) -> u64 {
    match u64::try_from(number) {
        Ok(small) => small % prime,
        Err(_) => (number % u128::from(prime)) as u64,
    }
}
