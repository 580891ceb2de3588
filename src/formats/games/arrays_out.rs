//! A game as the named arrays of floats that other tools take.

use rustc_hash::FxHashMap;

use super::array::Array;
use crate::base::error::Result;
use crate::base::exact::{Rational, integer, ratio, to_f64};
use crate::base::radix;
use crate::nonlocal::Nonlocal;

/// The arguments of QETLAB's `BellInequalityMax`.
pub const COEFFICIENTS: &str = "coefficients";
pub const DESC: &str = "desc";
pub const NOTATION: &str = "notation";

pub enum Data {
    Floats(Vec<f64>),
    Bytes(Vec<u8>),
}

pub struct Variable {
    pub name: &'static str,
    pub shape: Vec<usize>,
    pub data: Data,
}

/// All the tools put the answers first, and then the questions.
pub fn shape(game: &Nonlocal) -> Vec<usize> {
    [game.scenario.most_answers(), game.scenario.questions()].concat()
}

/// The probability of each input.
pub fn distribution(name: &'static str, game: &Nonlocal) -> Variable {
    let tickets = game.tickets();
    let total: u128 = tickets.iter().sum();
    let shares = tickets.iter().map(|&held| to_f64(&ratio(held, total))).collect();
    Variable { name, shape: game.scenario.questions(), data: Data::Floats(shares) }
}

/// What one round pays.
pub fn payoffs(name: &'static str, game: &Nonlocal) -> Result<Variable> {
    table(name, game, game.round_unit(), |input, weight| game.payoff(input, weight))
}

/// The payoffs times the probabilities.
pub fn weights(name: &'static str, game: &Nonlocal) -> Result<Variable> {
    table(name, game, game.value_of(1), |_, weight| weight)
}

/// An array whose entries are `units(input, weight)` times `unit`.
///
/// Questions with fewer answers than the most repeat their last one, which changes no value.
fn table(
    name: &'static str,
    game: &Nonlocal,
    unit: Rational,
    units: impl Fn(usize, i128) -> i128,
) -> Result<Variable> {
    let scenario = &game.scenario;
    let questions = scenario.questions();
    let shape = shape(game);
    let mut values = Vec::with_capacity(Array::size(&shape)?);
    // Exact arithmetic is slow, and most games have few distinct weights.
    let mut known = FxHashMap::default();
    radix::for_each(&shape, |digits| {
        let (answers, asked) = digits.split_at(questions.len());
        let answers: Vec<usize> = (0..asked.len())
            .map(|player| answers[player].min(scenario.answers(player)[asked[player]] - 1))
            .collect();
        let weight = game.table.weight(asked, &answers);
        let units = units(radix::number(asked, &questions), weight);
        values.push(*known.entry(units).or_insert_with(|| to_f64(&(integer(units) * &unit))));
    });
    Ok(Variable { name, shape, data: Data::Floats(values) })
}
