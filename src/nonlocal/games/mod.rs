//! The built-in nonlocal games. A new one is a file with a `GAME`, and its line in the list below.

mod cglmp;
mod chained;
mod chsh;
mod ffl;
mod ghz;
mod gyni;
mod i3322;
mod magic_square;
mod odd_cycle;
mod random;

use super::Nonlocal;
use crate::base::error::Result;
use crate::base::params::{Entry, Params};

pub struct Builtin {
    pub entry: Entry,
    pub build: fn(&Params) -> Result<Nonlocal>,
}

pub static ALL: &[&Builtin] = &[
    &magic_square::GAME,
    &chsh::GAME,
    &ghz::GAME,
    &cglmp::GAME,
    &i3322::GAME,
    &chained::GAME,
    &odd_cycle::GAME,
    &ffl::GAME,
    &gyni::GAME,
    &random::GAME,
];
