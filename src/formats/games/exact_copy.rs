//! The JSON game file that `export` stores beside arrays which cannot hold the game exactly.

use super::array::{Array, Numbers};
use super::arrays_out::{COEFFICIENTS, DESC, Data, NOTATION, weights};
use super::document::JSON;
use super::format::{Hints, Source};
use super::variables::Bundle;
use crate::base::error::Result;
use crate::nonlocal::Nonlocal;

/// The variable that holds the game exactly, where the floats beside it cannot.
pub const EXACT: &str = "nocomm_exact";

/// The stored game, if the arrays beside it are still the ones that it would export.
pub fn game(stored: &str, bundle: &Bundle) -> Option<Nonlocal> {
    let game = (JSON.read)(&Source::new(stored.as_bytes()), &Hints::default()).ok()?.game;
    let Data::Floats(expected) = weights("", &game).ok()?.data else { return None };
    let agree = |shares: &[f64], payoffs: &[f64]| {
        let found = payoffs.iter().zip(shares.iter().cycle()).map(|(payoff, share)| payoff * share);
        let close = |(found, wanted): (f64, &f64)| (found - wanted).abs() <= wanted.abs() * 1e-15;
        payoffs.len() == expected.len() && found.zip(&expected).all(close)
    };

    let mut arrays = vec![];
    for (name, array) in bundle {
        match name.as_str() {
            DESC | NOTATION => {}
            COEFFICIENTS if !agree(&[1.0], floats(array)?) => return None,
            COEFFICIENTS => {}
            _ => arrays.push(floats(array)?),
        }
    }
    // A tool that saves the file again may change the order of its variables.
    arrays.sort_by_key(|values| values.len());
    let unchanged = match arrays[..] {
        [weights] => agree(&[1.0], weights),
        [shares, payoffs] => agree(shares, payoffs),
        _ => false,
    };
    unchanged.then_some(game)
}

fn floats(array: &Result<Array>) -> Option<&[f64]> {
    match &array.as_ref().ok()?.numbers {
        Numbers::Floats(values, _) if !values.is_empty() => Some(values),
        _ => None,
    }
}
