//! How likely classical players are to do as well as an experiment did.
//!
//! If no round can be won with probability above `β`, whatever happened before it, then the
//! number of wins is dominated by a binomial variable (Elkouss and Wehner, arXiv:1510.07233).

mod frequencies;

use std::f64::consts::{LN_10, TAU};

use libm::{lgamma, log, log1p};

use crate::base::exact::{Rational, integer, to_f64};

/// The logarithm of the probability of at least `wins` wins in `rounds` rounds.
pub fn log10_tail(wins: u64, rounds: u64, bound: &Rational) -> f64 {
    let (p, q) = (to_f64(bound), to_f64(&(integer(1) - bound)));
    if wins == 0 || q == 0.0 {
        return 0.0;
    }
    if p == 0.0 {
        return f64::NEG_INFINITY;
    }
    // Terms fall away from the mean, so the sum runs outward over the smaller tail.
    if wins as f64 > rounds as f64 * p {
        return ln_upper_tail(wins, rounds, p, q) / LN_10;
    }
    log1p(-libm::exp(ln_upper_tail(rounds - wins + 1, rounds, q, p))) / LN_10
}

fn ln_upper_tail(wins: u64, rounds: u64, p: f64, q: f64) -> f64 {
    let (mut sum, mut term) = (1.0, 1.0);
    for k in wins..rounds {
        term *= (rounds - k) as f64 / (k + 1) as f64 * p / q;
        sum += term;
        if term < sum * 1e-20 {
            break;
        }
    }
    ln_binomial_term(wins as f64, rounds as f64, p, q) + log(sum)
}

/// Loader's saddle-point form, which loses no digits to cancellation when `n` is large.
fn ln_binomial_term(k: f64, n: f64, p: f64, q: f64) -> f64 {
    if k == n {
        return n * if q < 0.5 { log1p(-q) } else { log(p) };
    }
    let stirling_error = |n: f64| match n {
        ..=30.0 => lgamma(n + 1.0) - (n + 0.5) * log(n) + n - 0.5 * log(TAU),
        _ => (1.0 / 12.0 - (1.0 / 360.0 - 1.0 / (1260.0 * n * n)) / (n * n)) / n,
    };
    let deviance = |x: f64, mean: f64| x * log1p((x - mean) / mean) - (x - mean);
    stirling_error(n)
        - stirling_error(k)
        - stirling_error(n - k)
        - deviance(k, n * p)
        - deviance(n - k, n * q)
        + 0.5 * log(n / (TAU * k * (n - k)))
}

/// The fewest rounds in which winning the share `rate`, rounded down, has a tail of at most
/// `10^log10_p`, with those wins. `None` if `limit` rounds are not enough. `rate` exceeds `bound`.
pub fn rounds_needed(
    log10_p: f64,
    rate: &Rational,
    bound: &Rational,
    limit: u64,
) -> Option<(u64, u64)> {
    let count = |value: Rational| u64::try_from(value.to_integer()).unwrap_or(u64::MAX);
    let wins = |rounds: u64| count((rate * integer(rounds)).floor());
    let enough = |wins: u64, rounds: u64| {
        wins > rounds || log10_tail(wins, rounds, bound) <= log10_p + 1e-12 * log10_p.abs()
    };
    // The tail is a sawtooth in the number of rounds, so bisection would miss the first crossing.
    // But the wins that suffice never fall as rounds are added, so the search can always jump to
    // where the rate gives that many.
    let mut rounds = 1;
    while rounds <= limit {
        let (mut short, mut plenty) = (wins(rounds), rounds + 1);
        if enough(short, rounds) {
            return Some((rounds, short));
        }
        while plenty - short > 1 {
            let middle = short + (plenty - short) / 2;
            if enough(middle, rounds) { plenty = middle } else { short = middle }
        }
        rounds = count((integer(plenty) / rate).ceil()).max(rounds + 1);
    }
    None
}
