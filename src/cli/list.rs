//! `list`

use clap::Args;

use super::terminal::Terminal;
use crate::api::builtins;
use crate::base::error::Result;
use crate::base::params::{Entry, Parameter};
use crate::formats::report::aligned;

/// The built-in games and their parameters
#[derive(Args)]
#[command(after_help = "Example:\n  nocomm list")]
pub struct List {}

impl List {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        if terminal.json {
            return terminal
                .answer(&serde_json::json!({ "games": builtins().collect::<Vec<_>>() }), Vec::new);
        }
        let parameter = |known: &Parameter| {
            vec![
                format!(
                    "{}={}",
                    known.name,
                    if known.default.is_empty() { "…" } else { known.default }
                ),
                known.about.to_owned(),
            ]
        };
        let entry = |entry: &Entry| {
            format!(
                "{}\n    {}\n{}",
                entry.name,
                entry.about,
                aligned(&entry.parameters.iter().map(parameter).collect::<Vec<_>>(), "      ")
            )
        };
        terminal.print(builtins().map(entry).collect::<Vec<_>>().join("\n"))
    }
}
