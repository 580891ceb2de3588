//! The GHZ game, and Mermin's for more players.

use super::Builtin;
use crate::base::error::Result;
use crate::base::params::{Entry, Params, parameter};
use crate::nonlocal::{Nonlocal, Scenario, Weights};

pub static GAME: Builtin = Builtin {
    entry: Entry {
        name: "ghz",
        about: "The question bits have an even sum s; the answer bits must sum to s/2 modulo 2",
        source: "Mermin, Phys. Rev. Lett. 65, 1838 (1990)",
        parameters: &[parameter("n", "3", "players")],
    },
    build,
};

fn build(params: &Params) -> Result<Nonlocal> {
    let players = params.number("n", 2..=12)?;
    let even = (0..1u32 << players).map(|input| (input.count_ones() % 2 == 0).into());
    let distribution = Weights::new(even.collect(), 1 << (players - 1));
    let wins =
        |q: &[usize], a: &[usize]| a.iter().sum::<usize>() % 2 == q.iter().sum::<usize>() / 2 % 2;
    Nonlocal::from_rule(Scenario::uniform(&vec![(2, 2); players])?, Some(distribution), wins)
}
