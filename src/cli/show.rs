//! `show`

use clap::Args;
use serde_json::Value;

use super::GameArgs;
use super::terminal::{Terminal, row};
use crate::base::error::Result;
use crate::formats::report::aligned;

/// One game's rules, sizes and symmetry, as they were understood
#[derive(Args)]
#[command(
    after_help = "Examples:\n  nocomm show magic-square\n  nocomm show table.csv --notation collins-gisin --answers 3,3"
)]
pub struct Show {
    #[command(flatten)]
    game: GameArgs,
}

impl Show {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let game = self.game.open()?;
        let description = game.describe();
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let rows = |(key, value): (&String, &Value)| match value {
            Value::Array(lines) if key == "about" || key == "notes" => (0..)
                .zip(lines)
                .map(|(index, line)| row(if index == 0 { key } else { "" }, plain(line)))
                .collect(),
            Value::Array(items) => {
                vec![row(key, items.iter().map(plain).collect::<Vec<_>>().join(", "))]
            }
            other => vec![row(&key.replace('_', " "), plain(other))],
        };
        terminal.answer(&description, || {
            description.as_object().into_iter().flatten().flat_map(rows).collect()
        })?;
        game.weight_table()
            .filter(|_| !terminal.json)
            .map_or(Ok(()), |table| terminal.print(format!("\n{}", aligned(&table, ""))))
    }
}
