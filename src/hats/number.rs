//! The hat guessing number: the most colours with which a graph has a sure win.

use num_traits::One;

use super::bounds::upper_bound;
use super::game::{Hats, MAX_COLORS};
use super::graph::Graph;
use super::sure_win::{Finding, sure_win};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::outcome::Strategy;
use crate::cover::Pace;

pub struct HatNumber {
    pub lower: usize,
    pub upper: usize,
    /// Why `lower` colours win, and why one more than `upper` lose.
    pub win: String,
    pub loss: String,
    /// The players who win with `lower` colours, and their tables.
    pub players: Vec<usize>,
    pub strategy: Strategy,
}

/// A win with some colours is a win with fewer, so the search climbs until it stops winning.
pub fn hat_number(graph: &Graph, control: &Control) -> Result<HatNumber> {
    let mut game = Hats::classic(graph.clone(), 1);
    let (win, loss) = ("one colour".to_owned(), "counting".to_owned());
    let mut number = HatNumber {
        lower: 1,
        upper: graph.order(),
        win,
        loss,
        players: vec![0],
        strategy: vec![vec![0]],
    };
    let mut pace = Pace::new(control);
    for colors in 2..=graph.order().min(MAX_COLORS) {
        game.colors.fill(colors);
        let (bound, argument) = upper_bound(&game, None, control);
        if !bound.is_one() {
            (number.upper, number.loss) = (colors - 1, argument.to_owned());
            break;
        }
        if pace.spend(graph.order().pow(2)).is_none() {
            break;
        }
    }
    while number.lower < number.upper.min(MAX_COLORS) && pace.spend(graph.order().pow(2)).is_some()
    {
        game.colors.fill(number.lower + 1);
        match sure_win(&game, control)? {
            Finding::Win { players, strategy, reason } => {
                number =
                    HatNumber { lower: number.lower + 1, win: reason, players, strategy, ..number }
            }
            Finding::Loss(reason) => (number.upper, number.loss) = (number.lower, reason),
            Finding::Unknown(_) => break,
        }
    }
    Ok(number)
}
