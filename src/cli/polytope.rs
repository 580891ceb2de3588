//! `facet` and `no-signalling`

use std::time::Duration;

use clap::Args;

use super::GameArgs;
use super::terminal::{Terminal, row};
use crate::api::seconds;
use crate::base::error::Result;

/// Whether an inequality is a facet of the local polytope, by exact rank
#[derive(Args)]
#[command(after_help = "Example:\n  nocomm facet i3322")]
pub struct Facet {
    #[command(flatten)]
    game: GameArgs,
}

impl Facet {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let game = self.game.open()?;
        terminal.remark_notes(&game.notes());
        let face = game.facet(&terminal.control)?;
        let dimensions = format!(
            "the optimal strategies span {} of the polytope's {}",
            face.face_dimension, face.polytope_dimension
        );
        terminal.answer(&face, || {
            vec![
                row("facet", if face.facet { "yes, proved" } else { "no, proved" }),
                row("dimensions", dimensions),
            ]
        })
    }
}

/// The best value of any no-signalling box, by numerical linear programming
#[derive(Args)]
#[command(after_help = "Example:\n  nocomm no-signalling chsh")]
pub struct NoSignalling {
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    game: GameArgs,
}

impl NoSignalling {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let control = terminal.control.limited_by(self.time_limit);
        let value = self.game.open()?.no_signalling_value(&control)?;
        terminal.answer(&serde_json::json!({ "value": value, "numerical": true }), || {
            vec![row("value", format!("{value:.7}, numerical"))]
        })
    }
}
