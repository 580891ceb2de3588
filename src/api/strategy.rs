//! Strategies by name, and from files.

use super::game::{Family, Files, Game};
use super::options::SolveOptions;
use crate::base::control::Control;
use crate::base::error::{Locate, Result, refuse};
use crate::base::outcome::Strategy;
use crate::chessboard::Decoder;
use crate::formats::strategy;
use crate::hats;

impl Game {
    /// A strategy by its name (`riddler`, `sum`, `xor`, `constant`, `best`), or from a file.
    ///
    /// ```
    /// use nocomm::{Control, EvalOptions, Game};
    ///
    /// let (hats, control) = (Game::open("hats")?, Control::default());
    /// let riddler = hats.strategy("riddler", &control)?;
    /// let evaluation = hats.evaluate(&riddler, &EvalOptions::default(), &control)?;
    /// assert_eq!(evaluation.lost.len(), 9);
    /// # Ok::<(), nocomm::Error>(())
    /// ```
    pub fn strategy(&self, name_or_file: &str, control: &Control) -> Result<Strategy> {
        self.strategy_from(name_or_file, &super::read_from_disk, control)
    }

    pub(crate) fn is_strategy_name(name: &str) -> bool {
        ["riddler", "sum", "xor", "constant", "best"].contains(&name)
    }

    pub(crate) fn strategy_from(
        &self,
        name: &str,
        files: Files,
        control: &Control,
    ) -> Result<Strategy> {
        match (&self.family, name) {
            (_, "best") => Ok(self.solve(&SolveOptions::default(), &control.aside())?.strategy),
            (Family::Hats(game), "riddler" | "sum" | "constant") => {
                hats::named_strategy(game, name)
            }
            (Family::Chessboard(game), "xor") => Ok(Decoder::xor(game)?.into_strategy(game)),
            (Family::Chessboard(game), "constant") => Ok(vec![vec![0; game.squares]]),
            (Family::Nonlocal(game), "constant") => {
                Ok(game.scenario.questions().into_iter().map(|count| vec![0; count]).collect())
            }
            _ if Self::is_strategy_name(name) => {
                refuse!("{} has no strategy called {name}; give a file, or best", self.name)
            }
            _ => self
                .strategy_in(&files(name).at(
                    "the strategy is not riddler, sum, xor, constant or best, so it must be a file",
                )?)
                .at(name),
        }
    }

    pub(crate) fn strategy_in(&self, bytes: &[u8]) -> Result<Strategy> {
        let names = |player: usize| self.as_nonlocal()?.answer_names.get(&player);
        let mut strategy = strategy::read(bytes, |player, word| {
            names(player)?.iter().position(|name| name.eq_ignore_ascii_case(word))
        })?;
        // A decoder is one table, however many lines it takes.
        if matches!(self.family, Family::Chessboard(_)) {
            strategy = vec![strategy.concat()];
        }
        Ok(strategy)
    }
}
