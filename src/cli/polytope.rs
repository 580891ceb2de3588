//! `facet` and `no-signalling`

use clap::Args;

use super::terminal::{Terminal, row};
use super::{GameArgs, TimeLimit};
use crate::base::error::Result;

/// Whether an inequality is a facet of the local polytope, by exact rank
#[derive(Args)]
#[command(after_help = "Example:\n  nocomm facet i3322")]
pub struct Facet {
    #[command(flatten)]
    limit: TimeLimit,
    #[command(flatten)]
    game: GameArgs,
}

impl Facet {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let game = self.game.open()?;
        let face = game.facet(&self.limit.control(terminal))?;
        terminal.remark_notes(&face.notes);
        let answer = if face.facet { "yes" } else { "no" };
        let verdict = match (face.is_finished, face.proved) {
            (false, _) => "unknown".to_owned(),
            (true, false) => {
                format!("{answer} for the rounded weights; unknown for the exact ones")
            }
            (true, true) => format!("{answer}, proved"),
        };
        let dimensions = format!(
            "the optimal strategies span {}{} of the polytope's {}",
            if face.is_finished { "" } else { "at least " },
            face.face_dimension,
            face.polytope_dimension
        );
        terminal.answer(&face, || vec![row("facet", verdict), row("dimensions", dimensions)])
    }
}

/// The best value of any no-signalling box, by numerical linear programming
#[derive(Args)]
#[command(after_help = "Example:\n  nocomm no-signalling chsh")]
pub struct NoSignalling {
    #[command(flatten)]
    limit: TimeLimit,
    #[command(flatten)]
    game: GameArgs,
}

impl NoSignalling {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let game = self.game.open()?;
        terminal.remark_notes(&game.notes());
        let value = game.no_signalling_value(&self.limit.control(terminal))?;
        terminal.answer(&serde_json::json!({ "value": value, "numerical": true }), || {
            vec![row("value", format!("{value:.7}, numerical"))]
        })
    }
}
