//! `eval`

use clap::Args;

use super::terminal::{Terminal, row};
use super::{GameArgs, TimeLimit};
use crate::api::{EvalOptions, Game};
use crate::base::error::{ErrorKind, Locate, Result};
use crate::base::exact::{grouped, readable, to_f64};
use crate::base::outcome::Evaluation;

/// The lost inputs that are shown to a person.
const SHOWN: usize = 20;

/// One joint strategy: its exact value and the inputs that it loses
#[derive(Args)]
#[command(
    after_help = "Examples:\n  nocomm eval hats --strategy riddler\n  nocomm eval chessboard --strategy xor --rounds 100000\n  nocomm solve chsh --json | nocomm eval chsh --strategy -"
)]
pub struct Eval {
    /// A file (JSON, or a line of answers per player), or riddler, sum, xor, constant or best
    #[arg(long, value_name = "FILE|NAME")]
    strategy: String,
    #[command(flatten)]
    options: EvalOptions,
    #[command(flatten)]
    limit: TimeLimit,
    #[command(flatten)]
    game: GameArgs,
}

impl Eval {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let game = self.game.open()?;
        let control = &self.limit.control(terminal);
        let (strategy, notes) = game.strategy_with_notes(&self.strategy, control)?;
        let (mut evaluation, played) = game
            .evaluate_then_play(&strategy, &self.options, control)
            .at(&self.strategy)
            // What was skipped may be why the strategy does not fit.
            .inspect_err(|_| terminal.remark_notes(&notes))?;
        evaluation.notes.extend(notes);
        match played {
            Err(error) if error.kind() == ErrorKind::Stopped && evaluation.value.is_some() => {
                evaluation.notes.push("stopped before the rounds were played".to_owned());
            }
            other => other?,
        }
        terminal.answer(&evaluation, || rows(&game, &evaluation))
    }
}

fn rows(game: &Game, evaluation: &Evaluation) -> Vec<Vec<String>> {
    let value = evaluation
        .value
        .as_ref()
        .map_or("not computed".to_owned(), |value| format!("{}, exact", readable(value)));
    let mut rows = vec![row("value", value), row("method", &evaluation.method)];
    if let Some(count) = &evaluation.lost_count {
        let shown = evaluation.lost.len().min(SHOWN);
        let cut = if *count > shown.into() {
            format!("the first {shown} of them, ")
        } else {
            String::new()
        };
        rows.push(row(
            "lost",
            if shown == 0 {
                grouped(count)
            } else {
                format!("{}; {cut}as {}:", grouped(count), game.input_legend())
            },
        ));
        rows.extend(evaluation.lost[..shown].iter().map(|input| {
            row("", input.iter().map(usize::to_string).collect::<Vec<_>>().join(" "))
        }));
    }
    if let Some(estimate) = &evaluation.estimate {
        let (rate, rounds) = (to_f64(&estimate.rate), grouped(estimate.rounds));
        rows.push(row(
            "estimate",
            format!(
                "{rate:.6} over {rounds} rounds; 95% interval {:.6} to {:.6}",
                estimate.low, estimate.high
            ),
        ));
    }
    rows.extend(evaluation.notes.iter().map(|note| row("note", note)));
    rows
}
