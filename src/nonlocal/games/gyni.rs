//! Guess your neighbour's input.

use super::Builtin;
use crate::base::error::Result;
use crate::base::params::{Entry, Params, parameter};
use crate::nonlocal::{Nonlocal, Scenario, Weights};

pub static GAME: Builtin = Builtin {
    entry: Entry {
        name: "gyni",
        about: "Each player in a ring must name the next one's question bit; the bits have even parity (without the last, if n is even)",
        source: "Almeida, Bancal, Brunner, Acín, Gisin, Pironio, Phys. Rev. Lett. 104, 230404 (2010)",
        parameters: &[parameter("n", "3", "players")],
    },
    build,
};

fn build(params: &Params) -> Result<Nonlocal> {
    let players = params.number("n", 3..=12)?;
    let promised = (0..1u32 << players)
        .map(|input| ((input >> (1 - players % 2)).count_ones() % 2 == 0).into());
    let distribution = Weights::new(promised.collect(), 1 << (players - 1));
    let wins = |q: &[usize], a: &[usize]| {
        (0..players).all(|player| a[player] == q[(player + 1) % players])
    };
    Nonlocal::from_rule(Scenario::uniform(&vec![(2, 2); players])?, Some(distribution), wins)
}
