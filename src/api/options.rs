//! The options of each verb. The command line, sweep plans and Python share them.

use std::time::Duration;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Locate, Result, quoted, refuse, unknown};
use crate::base::exact;
use crate::formats::matrix_out::Cells;
use crate::matrix::{Draws, Window};
use crate::nonlocal::notation::Notation;
use crate::nonlocal::solve::Method;

/// Options that can be set from text, by the names of their command-line flags.
pub trait Options {
    /// The flags' names, without dashes in front.
    const KEYS: &'static [&'static str];

    /// Sets one option, such as `set("time-limit", "60")`.
    fn set(&mut self, key: &str, value: &str) -> Result<()>;
}

macro_rules! options {
    ($type:ty { $($key:literal => $field:ident: $parse:expr),* $(,)? }) => {
        impl Options for $type {
            const KEYS: &'static [&'static str] = &[$($key),*];

            fn set(&mut self, key: &str, value: &str) -> Result<()> {
                match key {
                    $($key => self.$field = $parse(value).at(key)?.into(),)*
                    _ => return Err(unknown("option", key, Self::KEYS.iter().copied())),
                }
                Ok(())
            }
        }
    };
}

fn flag(text: &str) -> Result<bool> {
    text.to_lowercase().parse().or_else(|_| refuse!("{} is neither true nor false", quoted(text)))
}

/// A whole number, also as `1e6`.
fn whole<T: TryFrom<num_bigint::BigInt>>(text: &str) -> Result<T> {
    let number = exact::parse(&text.replace('_', "")).ok().filter(|number| number.is_integer());
    number
        .and_then(|number| number.to_integer().try_into().ok())
        .ok_or_else(|| Error::input(format!("{} is not a whole number from 0 up", quoted(text))))
}

pub fn seconds(text: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(exact::to_f64(&exact::parse(text)?))
        .or_else(|_| refuse!("{} is not a number of seconds", quoted(text)))
}

fn choice<T: ValueEnum>(text: &str) -> Result<T> {
    let names: Vec<_> = T::value_variants().iter().filter_map(T::to_possible_value).collect();
    T::from_str(text, true)
        .map_err(|_| unknown("value", text, names.iter().map(|name| name.get_name())))
}

fn word(text: &str) -> Result<String> {
    Ok(text.to_owned())
}

fn range(text: &str) -> Result<String> {
    text.parse::<Window>().map(|_| text.to_owned())
}

fn number(text: &str) -> Result<String> {
    exact::parse(text).map(|_| text.to_owned())
}

/// How to read a game, and what to do to it.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Game options", about = None, long_about = None)]
#[non_exhaustive]
pub struct GameOptions {
    /// Play K copies of a nonlocal game at once
    #[arg(long, value_name = "K")]
    pub repeat: Option<usize>,
    /// Look for the least value of a nonlocal game
    #[arg(long, alias = "minimise")]
    pub minimize: bool,
    /// How a table of coefficients is to be read
    #[arg(long)]
    pub notation: Option<Notation>,
    /// The order of an array's axes, such as abxy or xyab
    #[arg(long)]
    pub axes: Option<String>,
    /// Each player's number of answers, such as 3,3; or each question's, such as 3:2,2:2
    #[arg(long)]
    pub answers: Option<String>,
    /// The array to take from a .npz or .mat file; or two, the distribution and the payoffs
    #[arg(long, value_name = "NAME")]
    pub array: Option<String>,
}

options!(GameOptions {
    "repeat" => repeat: whole::<usize>,
    "minimize" => minimize: flag,
    "notation" => notation: choice::<Notation>,
    "axes" => axes: word,
    "answers" => answers: word,
    "array" => array: word,
});

/// What [`Game::solve`](crate::Game::solve) should find out.
#[derive(Args, Clone, Debug, Default, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Also count the optimal joint strategies
    #[arg(long)]
    pub count: bool,
    /// Decide whether some strategy wins every input
    #[arg(long)]
    pub sure_win: bool,
    /// Stop after this long, with the best strategy so far and a bound [default: none, but 60 for the searches of hats and the chessboard]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[serde(skip)]
    pub time_limit: Option<Duration>,
    /// Use no symmetry of a nonlocal game, merge no answers and split no parts
    #[arg(long)]
    pub no_symmetry: bool,
    // Checkpoints are keyed by these options, so the later ones are stored only if they are set.
    /// Also show the plan by which a nonlocal game was solved
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub explain: bool,
    /// Solve a nonlocal game by this method [default: the one that looks fastest]
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// Follow a plan that --explain --json gave: a file, or the JSON itself
    #[arg(long, value_name = "FILE")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
}

options!(SolveOptions {
    "explain" => explain: flag,
    "method" => method: choice::<Method>,
    "plan" => plan: word,
    "count" => count: flag,
    "sure-win" => sure_win: flag,
    "time-limit" => time_limit: seconds,
    "no-symmetry" => no_symmetry: flag,
});

/// Which strategies [`Game::census`](crate::Game::census) counts.
#[derive(Args, Clone, Debug, Default, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default)]
#[non_exhaustive]
pub struct CensusOptions {
    /// The strategies to count: full, or for hats also affine
    #[arg(long, value_name = "NAME")]
    pub family: Option<String>,
    /// Use no symmetry of a nonlocal game
    #[arg(long)]
    pub no_symmetry: bool,
}

options!(CensusOptions { "family" => family: word, "no-symmetry" => no_symmetry: flag });

/// Whether [`Game::evaluate`](crate::Game::evaluate) also plays random rounds.
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct EvalOptions {
    /// Also play this many random rounds
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    pub rounds: Option<u64>,
    /// The seed of the draws
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

options!(EvalOptions { "rounds" => rounds: whole::<u64>, "seed" => seed: whole::<u64> });

/// Which matrix [`Game::matrix`](crate::Game::matrix) makes, and how it is written.
#[derive(Args, Clone, Debug, Default, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default)]
#[non_exhaustive]
pub struct MatrixOptions {
    /// Estimate each cell from this many random rounds
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    pub rounds: Option<u64>,
    /// The seed of the draws
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Whether the cells share their drawn questions [default: shared]
    #[arg(long, requires = "rounds")]
    pub draws: Option<Draws>,
    /// What a cell of the CSV holds
    #[arg(long, value_enum, default_value_t)]
    pub cells: Cells,
    /// Only these row strategies, half-open
    #[arg(long, value_name = "A..B", value_parser = range)]
    pub rows: Option<String>,
    /// Only these column strategies, half-open
    #[arg(long, value_name = "A..B", value_parser = range)]
    pub cols: Option<String>,
    /// List only the cells whose value is above P, one a line
    #[arg(long, value_name = "P", value_parser = number, allow_hyphen_values = true)]
    pub above: Option<String>,
    /// The strategies of each side: full, or for hats also affine
    #[arg(long, value_name = "NAME")]
    pub family: Option<String>,
    /// For the chessboard: the decoder whose boards and targets are tabled [default: the best]
    #[arg(long, value_name = "FILE|NAME")]
    pub strategy: Option<String>,
}

options!(MatrixOptions {
    "rounds" => rounds: whole::<u64>,
    "seed" => seed: whole::<u64>,
    "draws" => draws: choice::<Draws>,
    "cells" => cells: choice::<Cells>,
    "rows" => rows: range,
    "cols" => cols: range,
    "above" => above: number,
    "family" => family: word,
    "strategy" => strategy: word,
});
