//! Ranges of strategies.

use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::space::Side;
use crate::base::error::{Error, Result, quoted, require};
use crate::base::radix;

/// A half-open range `A..B` as the user wrote it; either end may be left out.
#[derive(Clone, Debug, Default)]
pub struct Window {
    start: BigUint,
    end: Option<BigUint>,
}

impl FromStr for Window {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bad = || Error::input(format!("{} is not a range such as 0..64", quoted(text)));
        let (start, end) = text.split_once("..").ok_or_else(bad)?;
        let number = |text: &str| {
            (!text.is_empty()).then(|| text.trim().parse().map_err(|_| bad())).transpose()
        };
        Ok(Self { start: number(start)?.unwrap_or_default(), end: number(end)? })
    }
}

impl Window {
    /// The first strategy and the number of them.
    pub(super) fn within(&self, side: &Side) -> Result<(BigUint, BigUint)> {
        let (flag, count) = (["--rows", "--cols"][side.index], radix::count(&side.radices));
        let (start, end) = (&self.start, self.end.as_ref().unwrap_or(&count));
        require!(
            *end <= count,
            "{flag} {start}..{end} reaches past the {count} strategies of that side"
        );
        require!(
            start < end,
            "{flag} {start}..{end} is empty; the range is half-open, within 0..{count}"
        );
        Ok((start.clone(), end - start))
    }
}

/// A range of one side's strategies that is short enough to walk.
#[derive(Clone)]
pub struct Span {
    pub start: BigUint,
    pub length: u64,
}

impl Span {
    pub(super) fn new(start: BigUint, length: &BigUint) -> Self {
        Self { start, length: length.to_u64().expect("the number of cells was checked") }
    }

    pub fn digits(&self, index: u64, side: &Side) -> Vec<usize> {
        radix::big_digits(&(&self.start + index), &side.radices)
    }

    /// Visits the digits of the strategies at `indices`, in order.
    pub fn walk(
        &self,
        indices: std::ops::Range<u64>,
        side: &Side,
        mut visit: impl FnMut(&[usize]),
    ) {
        let mut digits = self.digits(indices.start, side);
        for _ in indices {
            visit(&digits);
            radix::advance(&mut digits, &side.radices);
        }
    }
}
