//! `export`

use std::path::PathBuf;

use clap::Args;

use super::GameArgs;
use super::terminal::Terminal;
use crate::api::ExportOptions;
use crate::base::error::Result;

/// Write a game in another tool's format
#[derive(Args)]
#[command(
    after_help = "Examples:\n  nocomm export magic-square --format toqito -o square.npz\n  nocomm export hats:graph=C5,colors=3 --break-symmetry -o c5.cnf"
)]
pub struct Export {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: ExportOptions,
    #[command(flatten)]
    game: GameArgs,
}

impl Export {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let game = self.game.open()?;
        let path = self.output.as_deref();
        let mut output = terminal.output(path)?;
        let notes = game.export_named(path, &self.options, &mut output)?;
        output.finish()?;
        terminal.remark_notes(&notes);
        Ok(())
    }
}
