//! The rule that turns an array of binary floats into exact numbers.
//!
//! 1. If every float is a whole number, or within 4 units in the last place of a fraction with a
//!    small denominator, they are read as those fractions: 0.1 is 1/10.
//! 2. Otherwise each is rounded to the 53-bit grid of the largest.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Pow;
use rustc_hash::FxHashMap;

use super::array::Numbers;
use crate::base::error::{Result, require};
use crate::base::exact::{self, integer, ratio};
use crate::nonlocal::{Weights, too_wide};

/// The rule that was applied and the most that any number moved, unless none did.
pub type Moved = Option<(String, f64)>;

const MAX_COMMON_DENOMINATOR: i128 = 1 << 48;

pub fn exact(numbers: Numbers) -> Result<(Weights, Moved)> {
    match numbers {
        Numbers::Exact(weights) => Ok((weights, None)),
        Numbers::Floats(values, bits) => {
            as_fractions(&values, bits).map_or_else(|| on_grid(&values), Ok)
        }
    }
}

/// Floats that sum to 1 within their own precision are scaled to sum to 1 exactly.
pub fn distribution(numbers: Numbers) -> Result<(Weights, Moved)> {
    let Numbers::Floats(values, bits) = &numbers else { return exact(numbers) };
    let tolerance = libm::ldexp(16.0 + values.len() as f64, -(*bits as i32)).min(1e-3);
    let (mut weights, moved) = exact(numbers)?;
    let total: BigInt = weights.numerators.iter().sum();
    let sum = ratio(total.clone(), weights.denominator.clone());
    let excess = exact::to_f64(&(&sum - integer(1))).abs();
    require!(
        excess <= tolerance,
        "the distribution of questions sums to {}, not to 1",
        exact::to_f64(&sum)
    );
    if total == weights.denominator {
        return Ok((weights, moved));
    }
    weights.denominator = total;
    let (rule, error) = moved.unwrap_or_default();
    Ok((
        weights,
        Some((
            format!("{rule} and the distribution scaled to sum to 1").trim_start().to_owned(),
            error + 2.0 * excess,
        )),
    ))
}

fn as_fractions(values: &[f64], bits: u32) -> Option<(Weights, Moved)> {
    // Longer denominators would match floats by chance.
    let most = 1i128 << (bits * 2 / 5);
    let mut known: FxHashMap<u64, (i128, i128)> = FxHashMap::default();
    let (mut denominator, mut error) = (1, 0f64);
    for &value in values.iter().filter(|value| value.fract() != 0.0) {
        if let std::collections::hash_map::Entry::Vacant(entry) = known.entry(value.to_bits()) {
            let &mut (top, bottom) =
                entry.insert(simplest(value, libm::ldexp(value.abs(), 3 - bits as i32), most)?);
            denominator = Some(denominator.lcm(&bottom))
                .filter(|&common| common <= MAX_COMMON_DENOMINATOR)?;
            error = error.max(libm::fma(value, bottom as f64, -(top as f64)).abs() / bottom as f64);
        }
    }
    let numerator = |value: &f64| match known.get(&value.to_bits()) {
        Some((top, bottom)) => top.checked_mul(denominator / bottom),
        None => (value.abs() < 1e30).then_some(*value as i128)?.checked_mul(denominator),
    };
    let weights = Weights::new(values.iter().map(numerator).collect::<Option<_>>()?, denominator);
    Some((weights, (error > 0.0).then(|| ("to simple fractions".to_owned(), error * 1.001))))
}

/// The first convergent of `value`'s continued fraction that is within `tolerance`.
fn simplest(value: f64, tolerance: f64, most: i128) -> Option<(i128, i128)> {
    let (mut rest, mut before, mut last) = (value.abs(), (0, 1), (1, 0));
    loop {
        let whole = (rest < 1e18).then_some(rest as i128)?;
        (before, last) = (last, (whole * last.0 + before.0, whole * last.1 + before.1));
        (last.1 <= most && last.0 < 1 << 53).then_some(())?;
        if libm::fma(value.abs(), last.1 as f64, -(last.0 as f64)).abs()
            <= tolerance * last.1 as f64
        {
            return Some((last.0 * value.signum() as i128, last.1));
        }
        rest = rest.fract().recip();
    }
}

fn on_grid(values: &[f64]) -> Result<(Weights, Moved)> {
    let largest = values.iter().fold(0f64, |largest, value| largest.max(value.abs()));
    let shift = 53 - libm::frexp(largest).1;
    let scaled = |value: &f64| libm::ldexp(*value, shift);
    let error = values
        .iter()
        .map(|value| (libm::ldexp(scaled(value).round(), -shift) - value).abs())
        .fold(0.0, f64::max);
    require!(largest < 1e36, "{}", too_wide());
    let numerators = values.iter().map(|value| (scaled(value).round() as i128) << (-shift).max(0));
    let weights =
        Weights::new(numerators.collect(), Pow::pow(BigInt::from(2), shift.max(0) as u32));
    Ok((
        weights,
        (error > 0.0).then(|| (format!("to the nearest multiples of 2^{}", -shift), error)),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simple_fractions_are_recognised_and_the_rest_is_bounded() {
        let (weights, moved) =
            exact(Numbers::Floats(vec![1.0 / 9.0, -0.1, 3.0, 0.1 + 0.2], 53)).unwrap();
        assert_eq!(weights, Weights::new(vec![10, -9, 270, 27], 90));
        assert!(moved.unwrap().1 < 1e-16);
        assert_eq!(
            exact(Numbers::Floats(vec![f64::from(1.0f32 / 9.0)], 24)).unwrap().0,
            Weights::new(vec![1], 9)
        );
        assert_eq!(
            exact(Numbers::Floats(vec![0.25, -2.0], 53)).unwrap(),
            (Weights::new(vec![1, -8], 4), None)
        );

        let values = vec![0.5f64.sqrt(), 1e-3 / std::f64::consts::PI];
        let (weights, moved) = exact(Numbers::Floats(values.clone(), 53)).unwrap();
        let error = moved.unwrap().1;
        assert!(
            (0..2).all(|index| (exact::to_f64(&weights.get(index)) - values[index]).abs() <= error)
                && error < 1e-16
        );
    }
}
