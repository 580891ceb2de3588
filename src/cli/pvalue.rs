//! `pvalue`

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};

use super::GameArgs;
use super::terminal::{Terminal, row};
use crate::api::{Experiment, seconds};
use crate::base::error::Result;
use crate::base::exact::{self, Rational, readable};

/// The probability that classical players do as well as an experiment did
#[derive(Args)]
#[command(
    after_help = "Examples:\n  nocomm pvalue chsh --wins 196 --rounds 245\n  nocomm pvalue chsh --counts counts.csv\n  nocomm pvalue magic-square --target-p 1e-6"
)]
#[command(group = ArgGroup::new("experiment").required(true).args(["wins", "counts", "target_p"]))]
pub struct Pvalue {
    /// The rounds won
    #[arg(long, value_name = "N", requires = "rounds")]
    wins: Option<u64>,
    /// The rounds played
    #[arg(long, value_name = "N", requires = "wins", conflicts_with_all = ["counts", "target_p"])]
    rounds: Option<u64>,
    /// A CSV with a header such as x,y,a,b,count
    #[arg(long, value_name = "FILE")]
    counts: Option<PathBuf>,
    /// The reverse: find the fewest rounds that reach this p-value
    #[arg(long, visible_alias = "p", value_name = "P", value_parser = exact::parse)]
    target_p: Option<Rational>,
    /// With --target-p: the share of rounds that will be won [default: 1]
    #[arg(long, requires = "target_p", conflicts_with_all = ["wins", "counts"], value_parser = exact::parse)]
    rate: Option<Rational>,
    /// Use the bound that has been proved after this long; the p-value stays valid
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    game: GameArgs,
}

impl Pvalue {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let experiment = match (self.counts, self.target_p) {
            (Some(path), _) => Experiment::Counts(path),
            (_, Some(p)) => {
                Experiment::Planned { p, rate: self.rate.unwrap_or_else(|| exact::integer(1)) }
            }
            _ => {
                Experiment::Score { wins: self.wins.unwrap_or(0), rounds: self.rounds.unwrap_or(0) }
            }
        };
        let control = terminal.within(self.time_limit);
        let result = self.game.open()?.p_value(&experiment, &control)?;
        let p = match result.log10_p {
            -4.0.. => format!("{:.7}", result.p),
            f64::NEG_INFINITY => "0".to_owned(),
            tiny => format!("{:.4}e{}", 10f64.powf(tiny - tiny.floor()), tiny.floor()),
        };
        terminal.answer(&result, || {
            let mut rows = vec![
                row("p", format!("{p}, the exact binomial tail")),
                row("log10 p", format!("{:.4}", result.log10_p)),
                row("wins", result.wins),
                row("rounds", result.rounds),
                row("bound", format!("{}, proved", readable(&result.bound))),
                row("assumes", result.assumptions),
            ];
            rows.extend(result.notes.iter().map(|note| row("note", note)));
            rows
        })
    }
}
