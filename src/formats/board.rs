//! A board of coins, as a grid of H and T.

use super::{remark, sheet, text};
use crate::base::error::{Result, refuse, require};

const HEADS: &str = "Hh1";
const TAILS: &str = "Tt0";
const SEPARATORS: &str = " \t,;|\"'[]";

#[derive(Default)]
pub struct Board {
    pub squares: usize,
    /// The squares that show heads.
    pub heads: Vec<usize>,
    /// The lines that were skipped.
    pub notes: Vec<String>,
}

pub fn read(bytes: &[u8]) -> Result<Board> {
    let text = text::decode(bytes)?;
    let is_coin = |mark: &char| HEADS.contains(*mark) || TAILS.contains(*mark);
    let mut board = Board::default();
    let mut width = None;
    for (number, line) in text::uncommented(&text) {
        let marks: Vec<char> = line.chars().filter(|mark| !SEPARATORS.contains(*mark)).collect();
        if marks.is_empty() || sheet::is_rule(line) {
            continue;
        }
        // A title comes first and is mostly other letters; a row with a slip in it is not.
        let coins = marks.iter().filter(|mark| is_coin(mark)).count();
        if board.squares == 0 && 2 * coins < marks.len() {
            board.notes.push(remark::skipped(number, line, "a title"));
            continue;
        }
        if let Some(place) = marks.iter().position(|mark| !is_coin(mark)) {
            refuse!("line {number}, coin {}: {:?} is neither H nor T", place + 1, marks[place]);
        }
        let expected = *width.get_or_insert(coins);
        require!(
            coins == expected,
            "line {number} has {coins} coins, but the rows above have {expected}"
        );
        for mark in marks {
            if HEADS.contains(mark) {
                board.heads.push(board.squares);
            }
            board.squares += 1;
        }
    }
    require!(board.squares > 0, "there is no grid of H and T");
    Ok(board)
}
