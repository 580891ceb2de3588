//! The CGLMP inequality.

use super::Builtin;
use crate::base::error::Result;
use crate::base::params::{Entry, Params, parameter};
use crate::nonlocal::{Nonlocal, Scenario, Weights};

pub static GAME: Builtin = Builtin {
    entry: Entry {
        name: "cglmp",
        about: "The inequality I_d for two questions with d answers",
        source: "Collins, Gisin, Linden, Massar, Popescu, Phys. Rev. Lett. 88, 040404 (2002)",
        parameters: &[parameter("d", "3", "answers per question")],
    },
    build,
};

fn build(params: &Params) -> Result<Nonlocal> {
    let d = params.number("d", 2..=2048)?;
    let scenario = Scenario::uniform(&[(2, d); 2])?;
    // Each of the four terms pays 1 − 2k/(d − 1), where k is a difference of answers modulo d.
    let weights = scenario.tabulate(|_, q, a| {
        let k = match q {
            [1, 0] => a[1] + 2 * d - a[0] - 1,
            [0, 1] => a[1] + d - a[0],
            _ => a[0] + d - a[1],
        };
        d as i128 - 1 - 2 * (k % d) as i128
    });
    Nonlocal::from_weights(scenario, Weights::new(weights, d - 1))
}
