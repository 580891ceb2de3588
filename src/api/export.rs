//! Writing a game in another tool's format.

use std::io::Write;
use std::path::Path;

use super::game::Game;
use super::options::{builders, flag, options};
use crate::base::error::{Result, refuse, require};
use crate::base::output::Output;
use crate::formats::games::export::{Target, caveats, write};

/// An extension that several formats share names the first of them.
const BY_PREFERENCE: [Target; 6] =
    [Target::Json, Target::Csv, Target::Toqito, Target::Qetlab, Target::Ket, Target::Dimacs];

/// What [`Game::export`] writes.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(about = None, long_about = None))]
#[non_exhaustive]
pub struct ExportOptions {
    /// The format [default: by the file's extension; else json, or dimacs for hats]
    #[cfg_attr(feature = "cli", arg(long, visible_alias = "to"))]
    pub format: Option<Target>,
    /// Add clauses to a hat game's formula that break its symmetries
    #[cfg_attr(feature = "cli", arg(long, alias = "symmetry-breaking"))]
    pub break_symmetry: bool,
}

options!(ExportOptions {
    "format" => format: str::parse::<Target>,
    "break-symmetry" => break_symmetry: flag,
});

builders!(ExportOptions { with_format(format: Target), with_break_symmetry(break_symmetry: bool) });

impl Game {
    /// Writes the game for another tool. Returns remarks, such as why that tool would fail on it.
    ///
    /// ```
    /// use nocomm::{ExportFormat, ExportOptions, Game, GameOptions};
    ///
    /// let (chsh, mut bytes) = (Game::open("chsh")?, vec![]);
    /// chsh.export(&ExportOptions::default().with_format(ExportFormat::Toqito), &mut bytes)?;
    /// let copy = Game::from_bytes(&bytes, &GameOptions::default())?;
    /// assert_eq!(copy.coefficients()?, chsh.coefficients()?);
    /// # Ok::<(), nocomm::Error>(())
    /// ```
    pub fn export(&self, options: &ExportOptions, to: &mut dyn Write) -> Result<Vec<String>> {
        self.export_named(None, options, to)
    }

    /// As [`Game::export`], to a file that appears only once it is whole. Its extension gives the
    /// format, unless the options do.
    pub fn export_file(&self, options: &ExportOptions, path: &Path) -> Result<Vec<String>> {
        let mut output = Output::create(path)?;
        let notes = self.export_named(Some(path), options, &mut output)?;
        output.finish()?;
        Ok(notes)
    }

    /// `path` is the name of the file that `to` writes.
    pub(crate) fn export_named(
        &self,
        path: Option<&Path>,
        options: &ExportOptions,
        mut to: &mut dyn Write,
    ) -> Result<Vec<String>> {
        let extension = path.and_then(Path::extension);
        let extension = extension.map(|extension| extension.to_string_lossy().to_lowercase());
        let mut notes = vec![];
        let format = match &extension {
            Some(extension) => Some(agreed_format(options.format, extension, &mut notes)?),
            None => options.format,
        };
        notes.extend(self.notes());

        if let Some(hats) = self.as_hats() {
            require!(
                format.is_none_or(|format| format == Target::Dimacs),
                "a hat game is exported as dimacs"
            );
            let (formula, mut comments) = hats.formula(options.break_symmetry)?;
            comments.insert(0, self.name.clone());
            formula.write_dimacs(&comments, &mut to)?;
            return Ok(notes);
        }
        let game = self.nonlocal("export")?;
        require!(!options.break_symmetry, "--break-symmetry is for hat games");
        let format = format.unwrap_or(Target::Json);
        let is_one_array = extension.as_deref() == Some("npy");
        to.write_all(&write(game, format, is_one_array)?)?;
        notes.extend(caveats(game, format).into_iter().map(str::to_owned));
        Ok(notes)
    }
}

/// The format that the option and the file's extension agree on.
fn agreed_format(
    given: Option<Target>,
    extension: &str,
    notes: &mut Vec<String>,
) -> Result<Target> {
    let fits = |format: &Target| format.extensions().contains(&extension);
    let by_extension = BY_PREFERENCE.into_iter().find(fits);
    let Some(format) = given.or(by_extension) else {
        refuse!("the extension .{extension} names no format; give --format");
    };
    if !fits(&format) {
        let usual = format.extensions()[0];
        require!(
            by_extension.is_none(),
            "--format writes a .{usual} file, but the output's name ends in .{extension}"
        );
        notes.push(format!("this is a .{usual} file, although its name ends in .{extension}"));
    }
    Ok(format)
}
