//! Exact counts by score. As a polynomial in the score, independent choices multiply.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram(BTreeMap<u128, BigUint>);

impl Histogram {
    pub fn add(&mut self, score: u128, count: impl Into<BigUint>) {
        let count = count.into();
        if !count.is_zero() {
            *self.0.entry(score).or_default() += count;
        }
    }

    pub fn merged(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|(score, count)| self.add(score, count));
        self
    }

    /// The histogram of the sum of two independent scores.
    pub fn times(&self, other: &Self) -> Self {
        let pairs = self.iter().flat_map(|(s, m)| other.iter().map(move |(t, n)| (s + t, m * n)));
        pairs.collect()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u128, &BigUint)> {
        self.0.iter().map(|(&score, count)| (score, count))
    }

    pub fn total(&self) -> BigUint {
        self.0.values().sum()
    }
}

impl<C: Into<BigUint>> FromIterator<(u128, C)> for Histogram {
    fn from_iter<I: IntoIterator<Item = (u128, C)>>(counts: I) -> Self {
        let mut histogram = Self::default();
        counts.into_iter().for_each(|(score, count)| histogram.add(score, count));
        histogram
    }
}
