//! `chessboard`

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand};
use serde_json::json;

use super::terminal::{Terminal, row};
use crate::api::{self, Messages, seconds};
use crate::base::error::{Error, Locate, Result, quoted, require};
use crate::formats::{board, remark, text};

/// The Devil's chessboard: which coin to flip, and which square a board names
#[derive(Args)]
#[command(
    after_help = "Examples:\n  nocomm chessboard encode --heads 2,11,17,22,46,62 --target 53\n  nocomm chessboard decode --board board.txt\n  nocomm chessboard messages --squares 6"
)]
pub struct Chessboard {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// The square to flip so that the board names the target
    #[command(
        after_help = "Example:\n  nocomm chessboard encode --heads 2,11,17,22,46,62 --target 53"
    )]
    Encode {
        #[command(flatten)]
        board: Board,
        /// The devil's square
        #[arg(long, value_name = "N")]
        target: usize,
    },
    /// The square that the board names
    #[command(after_help = "Example:\n  nocomm chessboard decode --heads 2,11,17,22,43,46,62")]
    Decode {
        #[command(flatten)]
        board: Board,
    },
    /// The most messages that surely get through, as proved bounds
    #[command(after_help = "Example:\n  nocomm chessboard messages --squares 6")]
    Messages {
        /// Coins on the board
        #[arg(long, value_name = "N")]
        squares: usize,
        /// Whether a coin must be flipped
        #[arg(long, default_value = "optional", value_parser = ["optional", "must"])]
        flip: String,
        /// Stop after this long, with a bracket
        #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
        time_limit: Duration,
    },
}

#[derive(Args)]
struct Board {
    /// The squares that show heads, numbered from 0 row by row, such as 2,11,17
    #[arg(long, value_name = "LIST", required_unless_present = "board", conflicts_with = "board")]
    heads: Option<String>,
    /// A grid of H and T
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// Squares on the board, a power of two [default: 64]
    #[arg(long, value_name = "N")]
    squares: Option<usize>,
}

impl Board {
    fn read(&self, terminal: &Terminal) -> Result<api::Chessboard> {
        if let Some(path) = &self.board {
            let board::Board { squares, heads, notes } =
                board::read(&text::read(path)?).at(path.display())?;
            terminal.remark_notes(&remark::about(path.display(), notes));
            require!(
                self.squares.is_none_or(|given| given == squares),
                "{} has {squares} squares, which --squares contradicts",
                path.display()
            );
            return Ok(api::Chessboard { squares, heads });
        }
        let words = self
            .heads
            .as_deref()
            .unwrap_or("")
            .split([',', ' ', ';', '[', ']'])
            .filter(|word| !word.is_empty());
        let square = |word: &str| {
            word.parse().map_err(|_| {
                Error::input(format!("--heads: {} is not the number of a square", quoted(word)))
            })
        };
        let heads = words.map(square).collect::<Result<_>>()?;
        Ok(api::Chessboard { squares: self.squares.unwrap_or(64), heads })
    }
}

impl Chessboard {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let (key, square) = match self.action {
            Action::Encode { board, target } => ("flip", board.read(terminal)?.encode(target)?),
            Action::Decode { board } => ("square", board.read(terminal)?.decode()?),
            Action::Messages { squares, flip, time_limit } => {
                let control = terminal.control.limited_by(Some(time_limit));
                let messages = api::Chessboard::most_messages(squares, flip == "must", &control)?;
                let Messages { lower, upper, proved } = messages;
                let text = if proved {
                    format!("{lower}, proved")
                } else {
                    format!("from {lower} to {upper}, both proved")
                };
                return terminal.answer(&messages, || vec![row("messages", text)]);
            }
        };
        terminal.answer(&json!({ key: square }), || vec![row(key, square)])
    }
}
