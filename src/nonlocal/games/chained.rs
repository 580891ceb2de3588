//! The chained inequality.

use super::Builtin;
use crate::base::error::Result;
use crate::base::params::{Entry, Params, parameter};
use crate::nonlocal::notation::{Notation, convert};
use crate::nonlocal::{Nonlocal, Scenario, Weights};

pub static GAME: Builtin = Builtin {
    entry: Entry {
        name: "chained",
        about: "A closed chain of 2n correlators, one of them negated",
        source: "Braunstein, Caves, Ann. Phys. 202, 22 (1990)",
        parameters: &[parameter("n", "3", "questions per player")],
    },
    build,
};

fn build(params: &Params) -> Result<Nonlocal> {
    let n = params.number("n", 2..=2048)?;
    let coefficient =
        |x: usize, y: usize| i128::from(x == y || x == y + 1) - i128::from(x == 0 && y == n - 1);
    let table = (0..n).flat_map(|x| (0..n).map(move |y| coefficient(x, y)));
    convert(
        Scenario::uniform(&[(n, 2); 2])?,
        Notation::Correlator,
        Weights::new(table.collect(), 1),
    )
}
