//! A polynomial with large whole coefficients, from its values modulo small primes.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The points 0 to `degree`, each modulo enough primes, in batches of eight.
#[derive(serde::Serialize)]
pub struct Samples {
    points: usize,
    primes: Vec<u64>,
}

pub fn power(base: u64, exponent: u64, modulus: u64) -> u64 {
    let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
    bits.fold(1, |result, bit| {
        result * result % modulus * if exponent >> bit & 1 == 1 { base } else { 1 } % modulus
    })
}

fn inverse(value: u64, prime: u64) -> u64 {
    power(value, prime - 2, prime)
}

impl Samples {
    /// For coefficients up to `10^log10_largest`.
    pub fn new(degree: usize, log10_largest: f64) -> Self {
        let is_prime = |n: &u64| (2..).take_while(|d| d * d <= *n).all(|d| !n.is_multiple_of(d));
        let mut covered = 0.0;
        let primes = (1 << 25..1 << 26).rev().filter(is_prime).take_while(|&prime| {
            let needed = covered < log10_largest + 0.01;
            covered += (prime as f64).log10();
            needed
        });
        Self { points: degree + 1, primes: primes.collect() }
    }

    pub fn batches(&self) -> usize {
        (self.points * self.primes.len()).div_ceil(8)
    }

    /// The primes and points of a batch. Spare lanes of the last one start over.
    pub fn batch(&self, batch: usize) -> ([u64; 8], [u64; 8]) {
        let samples: [usize; 8] = std::array::from_fn(|lane| 8 * batch + lane);
        (
            samples.map(|sample| self.primes[sample / self.points % self.primes.len()]),
            samples.map(|sample| (sample % self.points) as u64),
        )
    }

    /// The polynomial whose values are the sums of these batches' shares.
    pub fn coefficients(&self, shares: &[(usize, [u64; 8])]) -> Vec<BigUint> {
        let mut values = vec![0; 8 * self.batches()];
        shares.iter().for_each(|(batch, share)| {
            values[8 * batch..].iter_mut().zip(share).for_each(|(value, share)| *value += share)
        });
        let (mut coefficients, mut modulus) =
            (vec![BigUint::ZERO; self.points], BigUint::from(1u8));
        for (&prime, values) in self.primes.iter().zip(values.chunks(self.points)) {
            // Garner's step: add the multiple of the modulus so far that gives the new residue.
            let residue =
                |big: &BigUint| (big % prime).to_u64().expect("a residue is below its prime");
            let step = inverse(residue(&modulus), prime);
            for (coefficient, wanted) in coefficients.iter_mut().zip(interpolate(values, prime)) {
                *coefficient += &modulus * ((wanted + prime - residue(coefficient)) * step % prime);
            }
            modulus *= prime;
        }
        coefficients
    }
}

/// Newton's divided differences at the points 0, 1, 2, …, multiplied out by Horner's rule.
fn interpolate(values: &[u64], prime: u64) -> Vec<u64> {
    let mut terms: Vec<u64> = values.iter().map(|value| value % prime).collect();
    for order in 1..terms.len() {
        let step = inverse(order as u64, prime);
        (order..terms.len()).rev().for_each(|index| {
            terms[index] = (terms[index] + prime - terms[index - 1]) * step % prime
        });
    }
    for point in (0..terms.len() - 1).rev() {
        (point..terms.len() - 1).for_each(|index| {
            terms[index] = (terms[index] + (prime - point as u64) * terms[index + 1]) % prime
        });
    }
    terms
}
