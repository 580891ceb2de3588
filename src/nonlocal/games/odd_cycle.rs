//! The odd cycle game.

use super::Builtin;
use crate::base::error::{Result, require};
use crate::base::params::{Entry, Params, parameter};
use crate::nonlocal::{Nonlocal, Scenario, Weights};

pub static GAME: Builtin = Builtin {
    entry: Entry {
        name: "odd-cycle",
        about: "Two players claim a 2-colouring of an odd cycle, and are asked the same vertex or the next",
        source: "Cleve, Høyer, Toner, Watrous, arXiv:quant-ph/0404076",
        parameters: &[parameter("n", "5", "vertices, an odd number")],
    },
    build,
};

fn build(params: &Params) -> Result<Nonlocal> {
    let n = params.number("n", 3..=2047)?;
    require!(n % 2 == 1, "n: the cycle must be odd, and {n} is even");
    let asked = (0..n).flat_map(|x| (0..n).map(move |y| (y == x || y == (x + 1) % n).into()));
    let distribution = Weights::new(asked.collect(), 2 * n);
    Nonlocal::from_rule(Scenario::uniform(&[(n, 2); 2])?, Some(distribution), |q, a| {
        (a[0] == a[1]) == (q[0] == q[1])
    })
}
