//! `export`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::GameArgs;
use super::terminal::Terminal;
use crate::base::error::{Result, refuse, require};
use crate::formats::games::export::{Target, caveats, write};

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
        let usual = if game.as_hats().is_some() { Target::Dimacs } else { Target::Json };
        let target = self.target(terminal)?.unwrap_or(usual);
        let mut output = terminal.output(self.output.as_deref())?;
        terminal.remark_notes(&game.notes());
        if let Some(hats) = game.as_hats() {
            require!(target == Target::Dimacs, "a hat game is exported as dimacs");
            let (formula, mut comments) = hats.formula(self.break_symmetry)?;
            comments.insert(0, game.name().to_owned());
            formula.write_dimacs(&comments, &mut output)?;
            return output.finish();
        }
        let nonlocal = game.nonlocal("export")?;
        require!(!self.break_symmetry, "--break-symmetry is for hat games");
        let bare = self.extension().as_deref() == Some("npy");
        output.finish_with(&write(nonlocal, target, bare)?)?;
        for caveat in caveats(nonlocal, target) {
            terminal.remark(format_args!("note: {caveat}"));
        }
        Ok(())
    }

    fn extension(&self) -> Option<String> {
        let extension = self.output.as_deref().and_then(Path::extension)?;
        Some(extension.to_string_lossy().to_lowercase())
    }

    /// The format that `--format` and the output's extension agree on, if either names one.
    fn target(&self, terminal: &Terminal) -> Result<Option<Target>> {
        let Some(extension) = self.extension() else { return Ok(self.format) };
        let fits = |target: &Target| target.extensions().contains(&extension.as_str());
        let by_extension = Target::value_variants().iter().copied().find(fits);
        let Some(format) = self.format else {
            require!(
                by_extension.is_some(),
                "the extension .{extension} names no format; give --format"
            );
            return Ok(by_extension);
        };
        if !fits(&format) {
            let usual = format.extensions()[0];
            if by_extension.is_some() {
                refuse!(
                    "--format writes a .{usual} file, but the output's name ends in .{extension}"
                );
            }
            terminal.remark(format_args!(
                "note: this is a .{usual} file, although its name ends in .{extension}"
            ));
        }
        Ok(Some(format))
    }
}
