//! A polynomial with large whole coefficients, from its values modulo small primes.
//!
//! The values at 0 to d give a polynomial of degree d modulo one prime. The Chinese remainder
//! theorem joins the primes, once their product is larger than every coefficient.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The samples that the kernel takes at once.
pub const BATCH: usize = 8;
/// Where the primes come from, the largest first.
const PRIMES: Range<u64> = 1 << 25..1 << 26;
/// Covers the rounding of logarithms.
const LOG10_MARGIN: f64 = 0.01;

/// A number for each sample of a batch.
pub type Values = [u64; BATCH];

/// The points 0 to `degree`, each modulo enough primes. The samples run through all the points
/// for the first prime, then for the second, and so on.
#[derive(serde::Serialize)]
pub struct Samples {
    points: usize,
    primes: Vec<u64>,
}

/// `base` to the power `exponent`, by squaring, for a `modulus` below 2^32.
pub fn power(base: u64, exponent: u64, modulus: u64) -> u64 {
    let mut result = 1;
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        let square = result * result % modulus;
        let factor = if exponent >> bit & 1 == 1 { base } else { 1 };
        result = square * factor % modulus;
    }
    result
}

/// By Fermat's little theorem.
fn inverse(value: u64, prime: u64) -> u64 {
    power(value, prime - 2, prime)
}

fn is_prime(number: u64) -> bool {
    (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

impl Samples {
    /// For coefficients up to `10^log10_largest`.
    pub fn new(degree: usize, log10_largest: f64) -> Self {
        let mut primes = vec![];
        let mut log10_product = 0.0;
        for prime in PRIMES.rev().filter(|&number| is_prime(number)) {
            primes.push(prime);
            log10_product += (prime as f64).log10();
            if log10_product >= log10_largest + LOG10_MARGIN {
                break;
            }
        }
        Self { points: degree + 1, primes }
    }

    /// The number of batches that hold all the samples.
    pub fn batches(&self) -> usize {
        (self.points * self.primes.len()).div_ceil(BATCH)
    }

    /// The primes and points of a batch. Spare lanes of the last one start over.
    pub fn batch(&self, batch: usize) -> (Values, Values) {
        let samples: [usize; BATCH] = std::array::from_fn(|lane| BATCH * batch + lane);
        let primes = samples.map(|sample| self.primes[sample / self.points % self.primes.len()]);
        let points = samples.map(|sample| (sample % self.points) as u64);
        (primes, points)
    }

    /// The polynomial whose values are the sums of these batches' shares.
    pub fn coefficients(&self, shares: &[(usize, Values)]) -> Vec<BigUint> {
        let mut values = vec![0; BATCH * self.batches()];
        for (batch, share) in shares {
            for (value, share) in values[BATCH * batch..].iter_mut().zip(share) {
                *value += share;
            }
        }
        // The coefficients are right modulo the product of the primes so far.
        let mut coefficients = vec![BigUint::ZERO; self.points];
        let mut modulus = BigUint::from(1u8);
        for (&prime, values) in self.primes.iter().zip(values.chunks(self.points)) {
            // Garner's step: add the multiple of the modulus so far that gives the new residue.
            let residue =
                |big: &BigUint| (big % prime).to_u64().expect("a residue is below its prime");
            let step = inverse(residue(&modulus), prime);
            for (coefficient, wanted) in coefficients.iter_mut().zip(interpolate(values, prime)) {
                let shortfall = wanted + prime - residue(coefficient);
                *coefficient += &modulus * (shortfall * step % prime);
            }
            modulus *= prime;
        }
        coefficients
    }
}

/// The coefficients, modulo `prime`, of the polynomial with these values at 0, 1, 2, ….
fn interpolate(values: &[u64], prime: u64) -> Vec<u64> {
    let mut terms: Vec<u64> = values.iter().map(|value| value % prime).collect();
    // Newton's divided differences: term k becomes the factor of x(x − 1)…(x − k + 1).
    for order in 1..terms.len() {
        let step = inverse(order as u64, prime);
        for index in (order..terms.len()).rev() {
            let difference = terms[index] + prime - terms[index - 1];
            terms[index] = difference * step % prime;
        }
    }
    // Horner's rule multiplies those products out, by one factor x − point at a time.
    for point in (0..terms.len() - 1).rev() {
        let minus_point = prime - point as u64;
        for index in point..terms.len() - 1 {
            terms[index] = (terms[index] + minus_point * terms[index + 1]) % prime;
        }
    }
    terms
}
