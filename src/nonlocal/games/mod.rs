//! The built-in nonlocal games. A new one is a file with a `GAME`, and its line in the list below.

use super::Nonlocal;
use crate::base::error::Result;
use crate::base::params::{Entry, Params};

pub struct Builtin {
    pub entry: Entry,
    pub build: fn(&Params) -> Result<Nonlocal>,
}

macro_rules! games {
    ($($module:ident,)*) => {
        $(mod $module;)*
        pub static ALL: &[&Builtin] = &[$(&$module::GAME),*];
    };
}

games! {
    magic_square,
    chsh,
    ghz,
    cglmp,
    i3322,
    chained,
    odd_cycle,
    ffl,
    gyni,
    random,
}
