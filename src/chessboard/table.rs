//! One decoder's table of boards against targets, in the form that the matrix engine streams.

use num_bigint::BigInt;

use super::{Chessboard, Decoder, MAX_TABLE_SQUARES};
use crate::base::error::{Result, require};
use crate::base::radix;
use crate::matrix::{COLUMNS, ROWS, Side, TwoSided};
use crate::sampling::Payoffs;

/// A cell is 1 if the target is within reach, or else the first move that reaches it, with −1 for none.
pub struct BoardTable {
    game: Chessboard,
    table: Vec<usize>,
    flips: bool,
    sides: [Side; 2],
}

impl BoardTable {
    pub fn check_size(game: &Chessboard) -> Result<()> {
        require!(
            game.squares <= MAX_TABLE_SQUARES,
            "the table of boards against targets is limited to {MAX_TABLE_SQUARES} squares; try chessboard:squares=4"
        );
        Ok(())
    }

    pub fn new(game: &Chessboard, decoder: &Decoder, flips: bool) -> Self {
        let side = |index, radices: Vec<usize>| Side {
            index,
            answers: vec![radices.iter().product()],
            radices,
            breaks: vec![],
        };
        Self {
            game: *game,
            table: decoder.table(game),
            flips,
            sides: [side(ROWS, vec![2; game.squares]), side(COLUMNS, vec![game.messages])],
        }
    }
}

impl TwoSided for BoardTable {
    fn side(&self, side: usize) -> &Side {
        &self.sides[side]
    }

    fn axis(&self, side: usize) -> String {
        ["board", "target"][side].to_owned()
    }

    fn quantity(&self) -> &'static str {
        if self.flips { "square to flip" } else { "target within reach" }
    }

    fn answers(&self, side: usize, digits: &[usize], answers: &mut [usize]) {
        answers[0] = radix::number(digits, &self.sides[side].radices);
    }

    fn describe(&self, side: usize, digits: &[usize]) -> String {
        if side == ROWS {
            digits.iter().rev().map(|&coin| ['T', 'H'][coin]).collect()
        } else {
            digits[0].to_string()
        }
    }

    fn tickets(&self) -> &[u128] {
        &[1]
    }

    fn payoff(&self, _: usize, board: usize, _: usize, target: usize) -> i128 {
        let flip =
            (0..self.game.moves()).find(|&flip| self.table[self.game.after(board, flip)] == target);
        if self.flips { flip.map_or(-1, |flip| flip as i128) } else { flip.is_some().into() }
    }

    fn payoff_range(&self, _: usize, _: usize) -> (i128, i128) {
        if self.flips { (-1, self.game.moves() as i128 - 1) } else { (0, 1) }
    }

    fn denominator(&self) -> BigInt {
        1.into()
    }

    fn payoffs(&self) -> Payoffs {
        let (least, most) = self.payoff_range(0, 0);
        Payoffs { least: least as f64, most: most as f64, two_valued: !self.flips }
    }
}
