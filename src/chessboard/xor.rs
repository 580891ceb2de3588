//! The classic solution: a board names the XOR of the squares that show heads.

use crate::base::error::{Result, require};

pub fn check_size(squares: usize) -> Result<()> {
    require!(
        (1..=super::MAX_SQUARES).contains(&squares),
        "a board has 1 to 2^20 squares, not {squares}"
    );
    require!(
        squares.is_power_of_two(),
        "XOR needs a power of two, and {squares} is not one: the XOR of two squares can fall off the board. \
         With a compulsory flip no other decoder always wins either, because the {squares} flips from each board \
         would have to name every square once, so that {squares} would divide the 2^{squares} boards. \
         solve chessboard:squares={squares} finds the best that can be done"
    );
    Ok(())
}

/// The square that the board names.
pub fn decode(squares: usize, heads: &[usize]) -> Result<usize> {
    check_size(squares)?;
    let mut seen = vec![false; squares];
    for &square in heads {
        require!(
            square < squares,
            "square {square} is off the board, whose squares are 0 to {}",
            squares - 1
        );
        require!(!std::mem::replace(&mut seen[square], true), "square {square} is listed twice");
    }
    Ok(heads.iter().fold(0, |named, square| named ^ square))
}

/// The square to flip so that the board names `target`.
pub fn encode(squares: usize, heads: &[usize], target: usize) -> Result<usize> {
    let named = decode(squares, heads)?;
    require!(
        target < squares,
        "the target {target} is off the board, whose squares are 0 to {}",
        squares - 1
    );
    Ok(named ^ target)
}
