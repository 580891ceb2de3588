//! Whether decimals with fewer digits than a float are meant exactly, or were rounded in print.
//!
//! Rounding shows where the numbers are within their last digit of small whole multiples of one
//! factor, more closely than chance would have it, and yet are not proportional.

use std::collections::BTreeSet;

use super::patterns::{FLOAT_DIGITS, UNLIKELY};
use crate::base::exact::{self, Rational};
use crate::nonlocal::Weights;

/// People seldom type this many significant digits.
const LONG: i32 = 7;
/// Prices have this many places.
const PRICE_PLACES: i32 = 2;
/// `%g` prints this many digits, so that large numbers come out like prices.
const GENERAL_DIGITS: i32 = 6;
/// The most digits that a float32 is printed with.
const SINGLE_DIGITS: i32 = 9;
/// The largest multiple that is tried.
const MAX_STEPS: i128 = 1000;
const COARSE_STEPS: i128 = 64;
/// MATLAB shows this many places, however few digits that leaves.
const DISPLAY_PLACES: i32 = 4;
/// So with as many places, multiples up to this need only be as unlikely as `PLAUSIBLE`.
const FEW_STEPS: i128 = 8;
const PLAUSIBLE: f64 = 0.25;

/// How finely the decimals of an array are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Print {
    /// The most significant digits, and the most places after the point, with trailing zeros.
    digits: i32,
    places: i32,
    has_exponent: bool,
    /// Whether some decimal looks like a rounded float by itself.
    has_long: bool,
    /// The numerator that stands for a written 1.
    pub one: f64,
}

pub enum Verdict {
    Exact,
    Rounded,
    /// The multiples that were meant, their factor, and the most that a number moved.
    Multiples {
        weights: Weights,
        factor: f64,
        error: f64,
    },
}

/// The largest number, cut into equal steps that nearly meet all the others.
struct Fit {
    largest: i128,
    steps: i128,
    /// The furthest that a numerator is from its multiple.
    error: f64,
    /// About how often unrelated numbers would fit as well.
    chance: f64,
}

impl Print {
    /// `None` for an integer or a fraction.
    pub fn of(text: &str, value: &Rational) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        if text.contains('/') || !text.contains(['.', 'e', 'E']) {
            return None;
        }
        let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let places = (decimals as i32).saturating_sub(exponent.parse().ok()?);
        let figures = mantissa.replace(['+', '-', '.'], "");
        let figures = figures.trim_start_matches('0');
        let digits = figures.len() as i32;
        let zeros = digits - figures.trim_end_matches('0').len() as i32;
        // Such as 1.0078125, which is the whole expansion of its float.
        let is_dyadic = value.denom().magnitude().count_ones() == 1;
        let has_long = (LONG..FLOAT_DIGITS as i32).contains(&(digits - zeros))
            && places - zeros > PRICE_PLACES
            && !is_dyadic;
        let has_exponent = mantissa.len() < text.len();
        (digits > 0).then_some(Self { digits, places, has_exponent, has_long, one: 1.0 })
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            digits: self.digits.max(other.digits),
            places: self.places.max(other.places),
            has_exponent: self.has_exponent || other.has_exponent,
            has_long: self.has_long || other.has_long,
            ..self
        }
    }

    pub fn judge(&self, weights: &Weights) -> Verdict {
        let are_integers = self.one == 1.0 && self.places >= 0;
        let may_be_prices = !self.has_exponent && self.places <= PRICE_PLACES;
        if are_integers || (may_be_prices && self.digits < GENERAL_DIGITS) {
            return Verdict::Exact;
        }
        match self.best_fit(&weights.numerators) {
            Some(fit) if fit.error == 0.0 => Verdict::Exact,
            Some(fit) if self.digits >= LONG && !may_be_prices && fit.is_beyond_doubt() => {
                fit.apply(weights).unwrap_or(Verdict::Rounded)
            }
            None if !self.has_long => Verdict::Exact,
            _ => Verdict::Rounded,
        }
    }

    /// The coarsest fit that is exact or convincing.
    fn best_fit(&self, numerators: &[i128]) -> Option<Fit> {
        let mut sizes = BTreeSet::new();
        for numerator in numerators.iter().filter(|&&numerator| numerator != 0) {
            sizes.insert(numerator.checked_abs()?);
            if sizes.len() > MAX_STEPS as usize {
                return None;
            }
        }
        let sizes: Vec<(i128, f64)> =
            sizes.into_iter().map(|size| (size, self.tolerance(size))).collect();
        (1..=MAX_STEPS).filter_map(|steps| Fit::new(&sizes, steps)).find(|fit| {
            let is_displayed = self.places >= DISPLAY_PLACES && fit.steps <= FEW_STEPS;
            fit.error == 0.0 || fit.chance <= if is_displayed { PLAUSIBLE } else { UNLIKELY }
        })
    }

    /// How far printing may have moved a numerator, whether it fixed the places or the digits.
    fn tolerance(&self, size: i128) -> f64 {
        let size = size as f64;
        let leading = libm::log10(size / self.one).floor();
        let last = (leading + 1.0 - f64::from(self.digits)).max(-f64::from(self.places));
        let noise = if self.digits <= SINGLE_DIGITS { f32::EPSILON.into() } else { f64::EPSILON };
        // Longer decimals do not come from floats.
        let noise = if self.digits > FLOAT_DIGITS as i32 { 0.0 } else { noise };
        libm::exp10(last) * self.one / 2.0 + size * noise
    }
}

impl Fit {
    /// `sizes` rise, and each comes with its tolerance.
    fn new(sizes: &[(i128, f64)], steps: i128) -> Option<Self> {
        let (&(largest, own_tolerance), others) = sizes.split_last()?;
        let mut fit = Self { largest, steps, error: 0.0, chance: steps as f64 };
        let mut below = 0;
        for &(size, tolerance) in others {
            let multiple = fit.multiple(size);
            // Equal numbers print alike, so 1 and 1.0001 were meant to differ.
            if multiple == below || multiple == steps {
                return None;
            }
            below = multiple;
            let miss = size.checked_mul(steps)?.abs_diff(largest.checked_mul(multiple)?) as f64;
            let allowed = tolerance * steps as f64 + own_tolerance * multiple as f64;
            if miss > allowed {
                return None;
            }
            fit.error = fit.error.max(miss / steps as f64);
            fit.chance *= (2.0 * allowed / largest as f64).min(1.0);
        }
        Some(fit)
    }

    /// Fine steps need more evidence: if two numbers fit by chance, so does their sum.
    fn is_beyond_doubt(&self) -> bool {
        self.chance <= if self.steps <= COARSE_STEPS { UNLIKELY } else { UNLIKELY.powi(3) }
    }

    fn multiple(&self, numerator: i128) -> i128 {
        (numerator as f64 / self.largest as f64 * self.steps as f64).round() as i128
    }

    /// The largest number stays as it is. `None` if the multiples are too wide.
    fn apply(&self, written: &Weights) -> Option<Verdict> {
        let moved = |&numerator: &i128| self.multiple(numerator).checked_mul(self.largest);
        let numerators = written.numerators.iter().map(moved).collect::<Option<_>>()?;
        let denominator = &written.denominator * self.steps;
        let factor = exact::to_f64(&exact::ratio(self.largest, denominator.clone()));
        let error = self.error * exact::to_f64(&exact::ratio(1, written.denominator.clone()));
        Some(Verdict::Multiples { weights: Weights::new(numerators, denominator), factor, error })
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::games::array::Array;
    use crate::formats::games::floats;

    /// The numerators, and whether their ties are trusted.
    fn read(texts: &[&str]) -> (Vec<i128>, bool) {
        let array = Array::from_texts(vec![texts.len()], texts.iter().copied()).unwrap();
        let (weights, rounding) = floats::exact(array.numbers).unwrap();
        (weights.numerators, rounding.is_none_or(|rounding| !rounding.breaks_ties))
    }

    /// As C's `%g`, for the sizes that get no exponent.
    fn general(value: f64, digits: usize) -> String {
        format!("{value:.0$e}", digits - 1).parse::<f64>().unwrap().to_string()
    }

    #[test]
    fn printed_multiples_keep_their_ties_or_say_that_they_are_lost() {
        // Each with whether it always has the digits to find the factor.
        type Printer = fn(f64) -> String;
        let printers: [(Printer, bool); 9] = [
            (|value| (value as f32).to_string(), false),
            (|value| format!("{value:.12}"), true),
            (|value| general(value, 14), true),
            (|value| format!("{value:.8e}"), true),
            (|value| format!("{value:.7e}"), true),
            (|value| format!("{value:.6}"), false),
            (|value| general(value, 6), false),
            (|value| format!("{value:.4}"), false),
            (|value| format!("{value:.4e}"), false),
        ];
        // The first are the coefficients of I3322.
        for multiples in [&[1, -1, -2, 0][..], &[1, -2, 3, 5, -7, 12]] {
            for (print, is_long) in printers {
                for step in 0..600 {
                    let factor = 0.003 * 1.025f64.powi(step) / 3f64.sqrt();
                    let texts: Vec<String> =
                        multiples.iter().map(|&own| print(own as f64 * factor)).collect();
                    let (found, is_trusted) =
                        read(&texts.iter().map(String::as_str).collect::<Vec<_>>());
                    let ties = found.iter().zip(multiples).all(|(&own, by)| own == by * found[0]);
                    assert!(ties || !is_trusted, "{texts:?}");
                    assert!(is_trusted || !is_long, "{texts:?}");
                }
            }
        }
    }

    #[test]
    fn typed_decimals_and_integers_are_exact() {
        for line in [
            "0.25 0.1 1.5",
            "0.33 0.67 1",
            "0.333 0.667",
            "199.99 399.99",
            "12345.67 89012.34 5.99",
            "1 1.0001",
            "0.0625 0.1875 1.0078125",
            "0.330000 0.670000",
            "1e-9 1",
            "100000000001 200000000001",
            "1.00000100e+06 2.00000100e+06",
            "0.12345678901234567890123 1",
        ] {
            let array = Array::from_texts(vec![line.split(' ').count()], line.split(' ')).unwrap();
            assert_eq!(floats::exact(array.numbers).unwrap().1, None, "{line}");
        }
    }

    #[test]
    fn long_decimals_without_a_factor_may_have_lost_ties() {
        let found = read(&["1.4142136", "1.7320508", "3.1462644"]);
        assert_eq!(found, (vec![3535534, 4330127, 7865661], false));
    }
}
