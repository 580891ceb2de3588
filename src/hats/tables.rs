//! A hat game as a covering problem: a cell for each player and view, an input for each colouring.

use rustc_hash::FxHashMap;

use super::game::Hats;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::exact::roughly;
use crate::base::outcome::Strategy;
use crate::base::radix;
use crate::cover::{Choice, Cover, Formula, Pace};

/// The most colourings times players that the searches take on.
const MAX_LITERALS: usize = 1 << 24;

impl Hats {
    /// Each player's first literal.
    pub fn first_literals(&self) -> Vec<usize> {
        radix::offsets(
            &self
                .views()
                .iter()
                .zip(&self.colors)
                .map(|(views, colors)| views * colors)
                .collect::<Vec<_>>(),
        )
    }

    pub fn is_searchable(&self) -> bool {
        radix::product_within(self.colors.iter().copied(), MAX_LITERALS / self.players()).is_some()
    }

    /// `None` if the game is too large to search, or if stopped.
    pub fn cover(&self, control: &Control) -> Option<Cover> {
        self.is_searchable().then_some(())?;
        let (views, firsts, mut literals) = (self.views(), self.first_literals(), vec![]);
        let mut pace = Pace::new(control);
        let mut coloring = vec![0; self.players()];
        loop {
            pace.spend(self.players())?;
            let right = |player: usize| {
                (firsts[player]
                    + self.view(player, &coloring) * self.colors[player]
                    + coloring[player]) as u32
            };
            if self.is_dealt(&coloring) {
                literals.extend((0..self.players()).map(right));
            }
            if radix::advance(&mut coloring, &self.colors).is_none() {
                break;
            }
        }
        let per_cell = |values: &[usize]| -> Vec<usize> {
            values
                .iter()
                .zip(&views)
                .flat_map(|(&value, &views)| std::iter::repeat_n(value, views))
                .collect()
        };
        Some(Cover {
            firsts: radix::offsets(&per_cell(&self.colors)),
            picks: per_cell(&self.guesses),
            literals,
            arity: self.players(),
            rule: self.rule,
        })
    }

    pub fn strategy_of(&self, choice: &Choice) -> Strategy {
        let mut cells = choice.iter();
        let table = |(player, views): (usize, usize)| {
            let answers: FxHashMap<u64, usize> =
                self.answers(player).into_iter().zip(0..).collect();
            cells.by_ref().take(views).map(|picked| answers[picked]).collect()
        };
        self.views().into_iter().enumerate().map(table).collect()
    }

    /// The formula that is satisfiable exactly if there is a sure win, with lines that explain it.
    pub fn formula(&self, break_symmetry: bool) -> Result<(Formula, Vec<String>)> {
        let size = roughly(radix::log10_count(self.colors.iter().copied()));
        let too_large = || {
            Error::input(format!(
                "the formula would have {size} colourings; the limit is 2^24 divided by the number of players"
            ))
        };
        let control = Control::default();
        let cover = self.cover(&control).ok_or_else(too_large)?;
        let mut formula = Formula::new(&cover, 0, &control).ok_or_else(Error::stopped)?;
        let mut comments =
            vec!["satisfiable if and only if some strategy wins every colouring".to_owned()];
        for (player, (first, colors)) in self.first_literals().iter().zip(&self.colors).enumerate()
        {
            comments.push(format!(
                "variable {} + {colors} * view + colour: player {player} guesses that colour",
                first + 1
            ));
        }
        if break_symmetry {
            self.symmetries().for_each(|symmetry| formula.break_symmetry(&symmetry));
            comments
                .push("with lex-leader constraints for relabelling colours and players".to_owned());
        }
        Ok((formula, comments))
    }
}
