//! `no-signalling`: the best value of any no-signalling box.

use serde_json::json;

use crate::api::game::{Files, Game};
use crate::api::options::options;
use crate::api::row::Row;
use crate::api::verb::{Printed, Verb, remark_notes, text_row, to_json};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::nonlocal;

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct NoSignallingOptions {}

options!(NoSignallingOptions {});

impl Verb for NoSignallingOptions {
    const NAME: &'static str = "no-signalling";

    type Answer = f64;

    fn ask(&self, game: &Game, _: Files, control: &Control) -> Result<f64> {
        game.no_signalling_value(control)
    }

    fn json(value: &f64) -> Result<String> {
        to_json(&json!({ "value": value, "numerical": true }))
    }

    fn fill(&self, _: &Game, value: f64, row: &mut Row) -> Result<()> {
        row.put("value", value);
        row.put("decimal", value);
        row.put("reason", "numerical");
        Ok(())
    }
}

impl Printed for NoSignallingOptions {
    const ABOUT: &'static str =
        "The best value of any no-signalling box, by numerical linear programming";
    const EXAMPLES: &'static str = "Example:\n  nocomm no-signalling chsh";
    const ALIASES: &'static [&'static str] = &["no-signaling"];

    fn ask_aloud(&self, game: &Game, control: &Control) -> Result<f64> {
        remark_notes(&game.notes(), control);
        game.no_signalling_value(control)
    }

    fn rows(_: &Game, value: &f64) -> Vec<Vec<String>> {
        vec![text_row("value", format!("{value:.7}, numerical"))]
    }
}

impl Game {
    /// The best value of any no-signalling box. It is numerical, good to about 10⁻⁷ of the largest weight.
    pub fn no_signalling_value(&self, control: &Control) -> Result<f64> {
        nonlocal::no_signalling_value(self.nonlocal("the no-signalling value")?, control)
    }
}
