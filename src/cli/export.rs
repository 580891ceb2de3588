//! `export`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::GameArgs;
use super::terminal::Terminal;
use crate::base::error::{Result, refuse, require};
use crate::formats::games::export::{Target, write};

/// Write a game in another tool's format
#[derive(Args)]
#[command(
    after_help = "Examples:\n  nocomm export magic-square --format toqito -o square.npz\n  nocomm export hats:graph=C5,colors=3 --break-symmetry -o c5.cnf"
)]
pub struct Export {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format [default: by the file's extension; else json, or dimacs for hats]
    #[arg(long, visible_alias = "to")]
    format: Option<Target>,
    /// Add clauses to a hat game's formula that break its symmetries
    #[arg(long, alias = "symmetry-breaking")]
    break_symmetry: bool,
    #[command(flatten)]
    game: GameArgs,
}

impl Export {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let game = self.game.open()?;
        let extension = self
            .output
            .as_ref()
            .and_then(|path| path.extension())
            .map(|extension| extension.to_string_lossy().to_lowercase());
        let target = match (self.format, extension.as_deref()) {
            (Some(target), _) => target,
            (None, None) => {
                if game.as_hats().is_some() {
                    Target::Dimacs
                } else {
                    Target::Json
                }
            }
            (None, Some("npy")) => Target::Ket,
            (None, Some(extension)) => Target::from_str(extension, true).or_else(|_| {
                refuse!("the extension .{extension} names no format; give --format")
            })?,
        };
        let mut output = terminal.output(self.output.as_deref())?;
        if let Some(hats) = game.as_hats() {
            require!(target == Target::Dimacs, "a hat game is exported as dimacs");
            let (formula, comments) = hats.formula(self.break_symmetry)?;
            formula
                .write_dimacs(&[vec![game.name().to_owned()], comments].concat(), &mut output)?;
            return output.finish();
        }
        let nonlocal = game.nonlocal("export")?;
        require!(!self.break_symmetry, "--break-symmetry is for hat games");
        terminal.remark_notes(&game.notes());
        if nonlocal.minimize && target != Target::Json {
            terminal.remark(
                "note: this game is minimised, but other tools maximise; negate its payoffs there",
            );
        }
        output.finish_with(&write(nonlocal, target, extension.as_deref() == Some("npy"))?)
    }
}
