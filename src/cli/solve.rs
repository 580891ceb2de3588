//! `solve`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::GameArgs;
use super::long::{LongArgs, Mode};
use super::terminal::{Terminal, row};
use crate::api::{Game, SolveOptions};
use crate::base::error::{Error, Result};
use crate::base::exact::readable;
use crate::base::outcome::Solution;
use crate::sweep::Long;

/// The best value, proved, and a strategy that reaches it
#[derive(Args)]
#[command(
    after_help = "Examples:\n  nocomm solve magic-square --count\n  nocomm solve table.txt --notation correlator --time-limit 60\n  nocomm solve hats:graph=C5,colors=3 --sure-win"
)]
pub struct Solve {
    #[command(flatten)]
    options: SolveOptions,
    /// Write every optimal strategy of a nonlocal game to FILE, one JSON list a line; with -, in place of the result
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with_all = ["shard", "slurm"])]
    all: Option<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    long: LongArgs,
}

impl Solve {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let game = self.game.open()?;
        if let Some(path) = &self.all {
            let mut output = terminal.output(Some(path))?;
            let control = terminal.control.limited_by(self.options.time_limit);
            game.for_each_optimum(&control, |strategy| {
                Ok(writeln!(
                    output,
                    "{}",
                    serde_json::to_string(strategy).map_err(Error::internal)?
                )?)
            })?;
            output.finish()?;
            if path.as_os_str() == "-" {
                return Ok(());
            }
        }
        let solution =
            match self.long.start(&game, Long::Solve(self.options.clone()), None, terminal)? {
                Mode::Plain => game.solve(&self.options, &terminal.control)?,
                Mode::Resumable(checkpoint) => {
                    game.solve(&self.options, &checkpoint.control(&terminal.control))?
                }
                Mode::Done => return Ok(()),
            };
        terminal.answer(&solution, || rows(&game, &solution))
    }
}

fn rows(game: &Game, solution: &Solution) -> Vec<Vec<String>> {
    let mut rows = vec![];
    if let Some(verdict) = &solution.verdict {
        rows.push(row(
            "sure win",
            verdict
                .sure_win
                .map_or("unknown", |wins| if wins { "yes, proved" } else { "no, proved" }),
        ));
        rows.push(row("reason", &verdict.reason));
    }
    rows.push(row(
        "value",
        format!(
            "{}, {}",
            readable(&solution.value),
            if solution.proved { "proved optimal" } else { "the best found; not proved optimal" }
        ),
    ));
    rows.extend(
        (!solution.proved).then(|| row("bound", format!("{}, proved", readable(&solution.bound)))),
    );
    rows.extend(
        solution
            .optimal_count
            .iter()
            .map(|count| row("optimal", format!("{count} joint strategies"))),
    );
    rows.extend(game.spell(&solution.strategy));
    rows.extend(solution.notes.iter().map(|note| row("note", note)));
    rows
}
