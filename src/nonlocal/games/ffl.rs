//! The Fortnow-Feige-Lovász game.

use super::Builtin;
use crate::base::error::Result;
use crate::base::params::{Entry, Params};
use crate::nonlocal::{Nonlocal, Scenario, Weights};

pub static GAME: Builtin = Builtin {
    entry: Entry {
        name: "ffl",
        about: "The question bits are not both 1; the players win if (x or a) differs from (y or b)",
        source: "Fortnow, Complexity-theoretic aspects of interactive proof systems (1989); Feige, Lovász, Two-prover one-round proof systems: their power and their problems, STOC 1992, 733",
        parameters: &[],
    },
    build,
};

fn build(_: &Params) -> Result<Nonlocal> {
    let distribution = Weights::new(vec![1, 1, 1, 0], 3);
    Nonlocal::from_rule(Scenario::uniform(&[(2, 2); 2])?, Some(distribution), |q, a| {
        q[0] | a[0] != q[1] | a[1]
    })
}
