//! The histogram of many sets of independent choices, as a sum of products of polynomials.
//!
//! A choice among some scores is a *factor*: the polynomial with a term for each. A census meets
//! the same few factors, and the same products of them, again and again. So they are first only
//! counted, and each distinct product is multiplied out once.

use std::hash::Hash;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::control::{Control, Pace};
use super::error::Result;
use super::histogram::Histogram;

/// Counts below 10^38 fit in 128 bits.
const DENSE_DIGITS: f64 = 38.0;

/// When and how products are multiplied out.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ProductLimits {
    /// Products are multiplied out once they and their factors hold this many numbers.
    pub pending_numbers: usize,
    /// Polynomials up to this degree are kept as plain arrays.
    pub dense_degree: u128,
}

impl Default for ProductLimits {
    fn default() -> Self {
        Self { pending_numbers: 1 << 21, dense_degree: 1 << 14 }
    }
}

pub struct Products<'a, S> {
    control: &'a Control,
    limits: ProductLimits,
    /// The degree of the sum, if it is to be kept as a plain array.
    dense_degree: Option<usize>,
    /// Each distinct factor, as its sorted scores, and its number.
    factors: FxHashMap<Vec<S>, u32>,
    /// Each distinct product, as the sorted numbers of its factors, and how often it came up.
    pending: FxHashMap<Vec<u32>, u64>,
    pending_numbers: usize,
    /// The product that is being gathered.
    current: Vec<u32>,
    sum: Histogram,
}

impl<'a, S: Copy + Ord + Hash + Into<u128>> Products<'a, S> {
    /// No product may pass the score `highest`, and all counts add up to at most `10^log10_total`.
    pub fn new(
        highest: u128,
        log10_total: f64,
        limits: ProductLimits,
        control: &'a Control,
    ) -> Self {
        let is_dense = highest <= limits.dense_degree && log10_total < DENSE_DIGITS;
        Self {
            control,
            limits,
            dense_degree: is_dense.then_some(highest as usize),
            factors: FxHashMap::default(),
            pending: FxHashMap::default(),
            pending_numbers: 0,
            current: vec![],
            sum: Histogram::default(),
        }
    }

    /// Multiplies the current product by a choice among `scores`, which it sorts.
    #[inline]
    pub fn multiply(&mut self, scores: &mut [S]) {
        scores.sort_unstable();
        let number = self.factors.get(scores).copied().unwrap_or_else(|| {
            let number = self.factors.len() as u32;
            self.factors.insert(scores.to_vec(), number);
            self.pending_numbers += scores.len();
            number
        });
        self.current.push(number);
    }

    /// Adds the current product to the sum, `times` times, and starts the next.
    #[inline]
    pub fn add(&mut self, times: u64) -> Result<()> {
        self.current.sort_unstable();
        if let Some(count) = self.pending.get_mut(&self.current) {
            *count += times;
        } else {
            self.pending.insert(self.current.clone(), times);
            self.pending_numbers += self.current.len();
        }
        self.current.clear();
        if self.pending_numbers >= self.limits.pending_numbers {
            self.multiply_out()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Histogram> {
        self.multiply_out()?;
        Ok(self.sum)
    }

    fn multiply_out(&mut self) -> Result<()> {
        let mut factors = vec![vec![]; self.factors.len()];
        for (scores, number) in self.factors.drain() {
            factors[number as usize] = scores.into_iter().map(Into::into).collect();
        }
        let pending = std::mem::take(&mut self.pending);
        self.pending_numbers = 0;
        let more = match self.dense_degree {
            Some(degree) => dense_sum(&factors, pending, degree, self.control)?,
            None => sparse_sum(&factors, pending, self.control)?,
        };
        self.sum = std::mem::take(&mut self.sum).merged(more);
        Ok(())
    }
}

fn dense_sum(
    factors: &[Vec<u128>],
    products: FxHashMap<Vec<u32>, u64>,
    degree: usize,
    control: &Control,
) -> Result<Histogram> {
    let add_to = |sums: &mut [u128], counts: &[u128]| {
        sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    };
    let mut pace = Pace::new(control, Pace::USUAL);
    let mut total = vec![0; degree + 1];
    // A product's counts start at its lowest score, which keeps the arrays short.
    let mut counts = vec![];
    let mut next = vec![];
    for (numbers, times) in products {
        let mut lowest = 0;
        counts.clear();
        counts.push(u128::from(times));
        for number in numbers {
            let scores = &factors[number as usize];
            let least = scores[0];
            next.clear();
            next.resize(counts.len() + (scores[scores.len() - 1] - least) as usize, 0);
            for score in scores {
                add_to(&mut next[(score - least) as usize..], &counts);
                pace.check(counts.len() as u64)?;
            }
            lowest += least as usize;
            std::mem::swap(&mut counts, &mut next);
        }
        add_to(&mut total[lowest..], &counts);
    }
    Ok((0..).zip(total).collect())
}

fn sparse_sum(
    factors: &[Vec<u128>],
    products: FxHashMap<Vec<u32>, u64>,
    control: &Control,
) -> Result<Histogram> {
    let mut total = Histogram::default();
    for (numbers, times) in products {
        let mut product = Histogram::from_iter([(0, BigUint::from(times))]);
        for number in numbers {
            let factor = factors[number as usize].iter().map(|&score| (score, 1u8)).collect();
            product = product.times(&factor, control)?;
        }
        total = total.merged(product);
    }
    Ok(total)
}
