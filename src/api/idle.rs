//! Remarks on the options of a verb that were given, but have nothing to act on.

use super::game::Game;

pub fn symmetry(no_symmetry: bool, game: &Game) -> Vec<String> {
    let is_idle = no_symmetry && game.as_nonlocal().is_none();
    Vec::from_iter(is_idle.then(|| "--no-symmetry has an effect only on nonlocal games".into()))
}

pub fn seed(seed: u64, rounds: Option<u64>) -> Vec<String> {
    let is_idle = seed != 0 && rounds.is_none();
    Vec::from_iter(is_idle.then(|| "--seed has no effect without --rounds".into()))
}
