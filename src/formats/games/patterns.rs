//! The exact numbers that floats were meant to be: simple fractions, or multiples of one factor.
//!
//! Say that each float is within `e` of a whole multiple of a unit, and that `e` is far below the
//! unit. A short sum of the floats that was meant to be 0 is then far below the unit too, so the
//! same sum of the multiples is exactly 0. Such a pattern keeps ties, even if it fits by chance.

use num_integer::Integer;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::nonlocal::Weights;

const MAX_COMMON_DENOMINATOR: i128 = 1 << 48;
/// The most that the floats' tolerance may be, as a share of the unit.
const FAR_BELOW_THE_UNIT: f64 = 1.0 / 256.0;
/// The chance of a match at which a fraction is taken to be meant.
pub const UNLIKELY: f64 = 1.0 / 1024.0;
/// This many different multiples are evidence enough for a fine factor.
const MANY_MULTIPLES: usize = 32;
/// Most arrays have few different floats, so what was found for the first ones is kept.
const MAX_REMEMBERED: usize = 1 << 16;
/// The fewest significant digits of a decimal that is taken for a printed float.
pub const FLOAT_DIGITS: usize = 15;

/// A numerator and a positive denominator.
type Fraction = (i128, i128);

pub fn largest_of(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |largest, value| largest.max(value.abs()))
}

/// Whether `bits` significant bits hold the value.
pub fn is_short(value: f64, bits: u32) -> bool {
    libm::ldexp(libm::frexp(value).0, bits as i32).fract() == 0.0
}

/// The significant digits of a decimal, if it is evidently a float that was printed in full.
pub fn printed_digits(text: &str) -> Option<usize> {
    if text.len() <= FLOAT_DIGITS || !text.contains('.') {
        return None;
    }
    let value: f64 = text.parse().ok()?;
    let digits = significant_digits(text);
    if digits.len() < FLOAT_DIGITS || !value.is_normal() {
        return None;
    }
    let prints_so = |places: usize| significant_digits(&format!("{value:.places$e}")) == digits;
    let is_whole = value.fract() == 0.0 && value.abs() < libm::ldexp(1.0, 53);
    // A decimal that is the whole expansion of its float was not rounded in print.
    let is_dyadic = is_short(value, 32) && prints_so(digits.len() + 30);
    (prints_so(digits.len() - 1) && !is_whole && !is_dyadic).then_some(digits.len())
}

fn significant_digits(decimal: &str) -> String {
    let mantissa = decimal.split(['e', 'E']).next().unwrap_or("");
    mantissa.replace(['+', '-', '.'], "").trim_matches('0').to_owned()
}

/// Floats that are each whole, or within 4 to 8 units in the last place of a simple fraction.
pub struct Fractions {
    pub weights: Weights,
    /// The furthest that a float is from its fraction.
    pub error: f64,
    /// False where any floats of this size would be close to some fractions.
    pub is_convincing: bool,
}

impl Fractions {
    pub fn find(values: &[f64], bits: u32) -> Option<Self> {
        let tolerance = |value: f64| libm::ldexp(value.abs(), 3 - bits as i32);
        let mut known: FxHashMap<u64, Fraction> = FxHashMap::default();
        let mut fraction_of = |value: f64| {
            if let Some(&fraction) = known.get(&value.to_bits()) {
                return Some(fraction);
            }
            let fraction = simplest(value, tolerance(value), largest_denominator(bits))?;
            if known.len() < MAX_REMEMBERED {
                known.insert(value.to_bits(), fraction);
            }
            Some(fraction)
        };
        let mut denominator = 1;
        let mut error = 0f64;
        let mut each_is_meant = true;
        for &value in values.iter().filter(|value| value.fract() != 0.0) {
            let fraction = fraction_of(value)?;
            if denominator % fraction.1 != 0 {
                denominator = fraction.1.lcm(&denominator);
            }
            if denominator > MAX_COMMON_DENOMINATOR {
                return None;
            }
            error = error.max(distance(value, fraction));
            each_is_meant &= is_meant(fraction, tolerance(value));
        }
        let mut numerators = Vec::with_capacity(values.len());
        for &value in values {
            let (top, bottom) = if value.fract() == 0.0 {
                (value.abs() < 1e30).then_some((value as i128, 1))?
            } else {
                fraction_of(value)?
            };
            numerators.push(top.checked_mul(denominator / bottom)?);
        }
        let largest = largest_of(values);
        // From 2^bits on, every float is whole.
        each_is_meant &= largest <= libm::ldexp(1.0, bits as i32);
        let unit_is_coarse = tolerance(largest) * denominator as f64 <= FAR_BELOW_THE_UNIT;
        Some(Self {
            weights: Weights::new(numerators, denominator),
            error,
            is_convincing: each_is_meant || unit_is_coarse,
        })
    }
}

/// Floats that are close to whole multiples of one factor. Only 0 is the multiple 0.
pub struct Multiples {
    pub multiples: Vec<i128>,
    pub factor: f64,
    /// The simple fraction that the factor stands for, if any.
    pub fraction: Option<Fraction>,
    /// The furthest that a float is from its multiple.
    pub error: f64,
}

impl Multiples {
    pub fn find(values: &[f64], bits: u32) -> Option<Self> {
        let largest = largest_of(values);
        let precision = libm::ldexp(1.0, 4 - bits as i32);
        let steps = steps_in(largest, values, bits, precision)?;
        let factor = largest / steps;
        if !factor.is_normal() || precision * steps > FAR_BELOW_THE_UNIT {
            return None;
        }
        let mut multiples = Vec::with_capacity(values.len());
        let mut error = 0f64;
        for &value in values {
            let multiple = (value / factor).round();
            error = error.max(libm::fma(multiple, factor, -value).abs());
            multiples.push(multiple as i128);
        }
        let fraction = simplest(factor, factor * precision, largest_denominator(bits))
            .filter(|&fraction| is_meant(fraction, factor * precision));
        if let Some(fraction) = fraction {
            error += distance(factor, fraction) * steps;
        }
        Some(Self { multiples, factor, fraction, error })
    }

    pub fn are_proportional_to(&self, numbers: &[i128]) -> bool {
        let mut pairs = numbers.iter().zip(&self.multiples);
        let unit = pairs.clone().find_map(|(number, &multiple)| number.checked_div(multiple));
        unit.is_some_and(|unit| {
            pairs.all(|(&number, multiple)| multiple.checked_mul(unit) == Some(number))
        })
    }
}

/// The fewest equal steps from 0 to `largest` that meet every value.
fn steps_in(largest: f64, values: &[f64], bits: u32, precision: f64) -> Option<f64> {
    let mut seen = FxHashSet::default();
    let mut ratios = FxHashSet::default();
    let mut steps = 1;
    for value in values.iter().map(|value| value.abs()) {
        if value == 0.0 || seen.contains(&value.to_bits()) {
            continue;
        }
        if seen.len() < MAX_REMEMBERED {
            seen.insert(value.to_bits());
        }
        let ratio = value / largest;
        // A small number that was computed from larger ones carries some of their noise.
        let tolerance = precision * (8.0 * ratio).min(1.0);
        let fraction = simplest(ratio, tolerance, largest_denominator(bits))?;
        steps = steps.lcm(&fraction.1);
        if fraction.0 == 0 || steps > largest_denominator(bits) {
            return None;
        }
        if ratios.len() < MANY_MULTIPLES {
            ratios.insert(fraction);
        }
    }
    let is_coarse = steps <= 1 << (bits * 2 / 7);
    (is_coarse || ratios.len() >= MANY_MULTIPLES).then_some(steps as f64)
}

/// Longer denominators would match most floats by chance.
fn largest_denominator(bits: u32) -> i128 {
    1 << (bits * 2 / 5)
}

/// Fractions with denominators up to q lie about 1/q² apart.
fn is_meant((_, bottom): Fraction, tolerance: f64) -> bool {
    (bottom * bottom) as f64 * tolerance <= UNLIKELY
}

fn distance(value: f64, (top, bottom): Fraction) -> f64 {
    libm::fma(value, bottom as f64, -(top as f64)).abs() / bottom as f64
}

/// The first convergent of `value`'s continued fraction that is within `tolerance`.
fn simplest(value: f64, tolerance: f64, largest_denominator: i128) -> Option<Fraction> {
    let mut rest = value.abs();
    let mut before = (0, 1);
    let mut last = (1, 0);
    while rest < 1e18 {
        let whole = rest as i128;
        let next = (whole * last.0 + before.0, whole * last.1 + before.1);
        if next.1 > largest_denominator || next.0 >= 1 << 53 {
            break;
        }
        if distance(value.abs(), next) <= tolerance {
            return Some((next.0 * value.signum() as i128, next.1));
        }
        before = last;
        last = next;
        rest = rest.fract().recip();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printed_floats_are_told_from_decimals_that_are_meant() {
        for (text, digits) in [
            ("0.3333333333333333", Some(16)),
            ("-0.577350269189626", Some(15)),
            ("1.000000000000000056e-01", Some(19)),
            ("1.000000000000000000e+00", None),
            ("0.100000000000000", None),
            ("0.9999847412109375", None),
            ("0.12345678901234567890123", None),
            ("123456789012345.0", None),
            ("18014398509481985", None),
            ("0.33333333333333", None),
        ] {
            assert_eq!(printed_digits(text), digits, "{text}");
        }
    }
}
