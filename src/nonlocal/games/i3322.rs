//! I3322, and its family Imm22.

use super::Builtin;
use crate::base::error::Result;
use crate::base::params::{Entry, Params, parameter};
use crate::nonlocal::notation::{Notation, convert};
use crate::nonlocal::{Nonlocal, Scenario, Weights};

pub static GAME: Builtin = Builtin {
    entry: Entry {
        name: "i3322",
        about: "The inequality I_mm22 for m questions with two answers",
        source: "Collins, Gisin, J. Phys. A 37, 1775 (2004)",
        parameters: &[parameter("m", "3", "questions per player")],
    },
    build,
};

fn build(params: &Params) -> Result<Nonlocal> {
    let m = params.number("m", 2..=2048)?;
    let coefficient = |x: usize, y: usize| match (x, y) {
        (0, 0) => 0,
        (0, y) => y as i128 - m as i128,
        (x, 0) => -i128::from(x == 1),
        (x, y) if x + y <= m + 1 => 1,
        (x, y) => -i128::from(x + y == m + 2),
    };
    let table = (0..=m).flat_map(|x| (0..=m).map(move |y| coefficient(x, y)));
    convert(
        Scenario::uniform(&[(m, 2); 2])?,
        Notation::CollinsGisin,
        Weights::new(table.collect(), 1),
    )
}
