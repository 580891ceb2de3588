//! Exact counts by score. As a polynomial in the score, independent choices multiply.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

use super::control::{Control, Pace};
use super::error::Result;
use super::exact::Rational;
use super::outcome::Census;

/// The work of one step on a score and its count, beside the count's digits.
const ENTRY_WORK: u64 = 256;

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
    pub fn times(&self, other: &Self, control: &Control) -> Result<Self> {
        let mut pace = Pace::new(control, Pace::USUAL);
        let mut product = Self::default();
        for (own_score, own_count) in self.iter() {
            for (other_score, other_count) in other.iter() {
                product.add(own_score + other_score, own_count * other_count);
                pace.check(ENTRY_WORK + own_count.bits() + other_count.bits())?;
            }
        }
        Ok(product)
    }

    /// The counts by the `value` that each score stands for.
    pub fn into_census(
        self,
        value: impl Fn(u128) -> Rational,
        control: &Control,
    ) -> Result<Census> {
        let mut pace = Pace::new(control, Pace::USUAL);
        let mut counts = Vec::with_capacity(self.0.len());
        for (score, count) in self.0 {
            counts.push((value(score), count));
            pace.check(ENTRY_WORK)?;
        }
        Ok(Census::new(counts))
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
