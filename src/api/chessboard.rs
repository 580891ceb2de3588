//! The Devil's chessboard as it is played: which coin to flip, and which square a board names.

use serde::Serialize;

use super::verbs::solve::DEFAULT_SEARCH;
use crate::base::control::Control;
use crate::base::error::{Result, require};
use crate::chessboard::{MAX_SQUARES, decode, encode, most_messages};

/// A board of coins, which names the XOR of the squares that show heads.
///
/// ```
/// let board = nocomm::Chessboard::new(64, &[2, 11, 17, 22, 46, 62]);
/// assert_eq!(board.encode(53)?, 43);
/// assert_eq!(nocomm::Chessboard::new(64, &[2, 11, 17, 22, 43, 46, 62]).decode()?, 53);
/// # Ok::<(), nocomm::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chessboard {
    /// The number of squares, which must be a power of two.
    pub squares: usize,
    /// The squares that show heads, numbered from 0.
    pub heads: Vec<usize>,
}

/// Proved bounds on the most messages that one flip surely gets through.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Messages {
    /// This many get through.
    pub lower: usize,
    /// No more than this many do.
    pub upper: usize,
    /// Whether the two meet.
    pub proved: bool,
}

impl Chessboard {
    /// The board on which these squares show heads.
    pub fn new(squares: usize, heads: &[usize]) -> Self {
        Self { squares, heads: heads.to_vec() }
    }

    /// The square that the board names.
    pub fn decode(&self) -> Result<usize> {
        decode(self.squares, &self.heads)
    }

    /// The square to flip so that the board names `target`.
    pub fn encode(&self, target: usize) -> Result<usize> {
        encode(self.squares, &self.heads, target)
    }

    /// How many messages a board of any size can carry, if a coin must be flipped or if one may.
    ///
    /// At the time limit of `control`, or after 60 seconds if it has none, the bounds may differ.
    pub fn most_messages(squares: usize, must_flip: bool, control: &Control) -> Result<Messages> {
        require!(
            (1..=MAX_SQUARES).contains(&squares),
            "a board has 1 to 2^20 squares, not {squares}"
        );
        let control = control.aside().or_time_limit(DEFAULT_SEARCH);
        let (lower, upper) = most_messages(squares, !must_flip, &control)?;
        Ok(Messages { lower, upper, proved: lower == upper })
    }
}
