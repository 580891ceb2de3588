//! The questions that follow a value.

use std::path::Path;

use num_traits::One;
use serde::Serialize;

use super::game::Game;
use super::options::SolveOptions;
use crate::base::control::Control;
use crate::base::error::{Error, Locate, Result, require};
use crate::base::exact::{Rational, as_text, integer};
use crate::formats::counts::{self, Counts};
use crate::formats::{remark, text};
use crate::nonlocal::{self, Facet, log10_tail, rounds_needed};
use crate::sampling::{MAX_ROUNDS, check_rounds};

const ASSUMPTIONS: &str = "the questions of each round are drawn from the game's distribution, unknown to the players; the players \
    do not communicate within a round, though they may remember earlier ones; the number of rounds was fixed beforehand, and every \
    round is counted";

/// What [`Game::p_value`] is asked about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Experiment {
    /// So many rounds were won of so many played.
    Score {
        /// The rounds won.
        wins: u64,
        /// The rounds played.
        rounds: u64,
    },
    /// A CSV file with a header such as `x,y,a,b,count`.
    Counts(std::path::PathBuf),
    /// The reverse: the fewest rounds that reach `p` when the share `rate` of them is won.
    Planned {
        /// The p-value to reach.
        p: Rational,
        /// The share of rounds that will be won, rounded down to whole rounds.
        rate: Rational,
    },
}

/// The probability that classical players do at least as well as an experiment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PValue {
    /// The binomial tail at `bound`; 0 if it is too small for a float.
    pub p: f64,
    /// Its logarithm, which does not underflow.
    pub log10_p: f64,
    /// The rounds won.
    pub wins: u64,
    /// The rounds played, or needed.
    pub rounds: u64,
    /// The proved limit on winning one round.
    #[serde(with = "as_text")]
    pub bound: Rational,
    /// When the p-value is valid.
    pub assumptions: &'static str,
    /// Remarks that qualify the result, such as a warning that the questions were drawn otherwise.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Game {
    /// The significance of an experiment, valid even if the players have memory.
    ///
    /// ```
    /// use nocomm::{Control, Experiment, Game};
    ///
    /// let delft = Experiment::Score { wins: 196, rounds: 245 };
    /// assert!((Game::open("chsh")?.p_value(&delft, &Control::default())?.p - 0.039).abs() < 1e-3);
    /// # Ok::<(), nocomm::Error>(())
    /// ```
    pub fn p_value(&self, experiment: &Experiment, control: &Control) -> Result<PValue> {
        let win_or_lose =
            self.as_nonlocal().is_none_or(|game| game.is_win_or_lose() && !game.minimize);
        require!(
            win_or_lose,
            "a p-value needs a game whose rounds are won or lost, and {} has other weights; write it with a win predicate, or as a distribution with payoffs of 0 and 1",
            self.name
        );
        let mut notes = self.notes();
        let score = match experiment {
            Experiment::Score { wins, rounds } => Some((*wins, *rounds)),
            Experiment::Counts(path) => {
                let counts = self.read_counts(path)?;
                notes.extend(counts.notes);
                Some((counts.wins, counts.rounds))
            }
            Experiment::Planned { .. } => None,
        };
        if let Some((wins, rounds)) = score {
            check_rounds(rounds)?;
            require!(wins <= rounds, "{wins} wins are more than the {rounds} rounds");
        }
        let bound = self.bound_on_one_round(control)?;
        let (wins, rounds) = match experiment {
            Experiment::Planned { p, rate } => plan(p, rate, &bound)?,
            _ => score.unwrap_or_default(),
        };
        let log10_p = log10_tail(wins, rounds, &bound);
        let p = libm::exp10(log10_p);
        Ok(PValue { p, log10_p, wins, rounds, bound, assumptions: ASSUMPTIONS, notes })
    }

    /// The counts in a file, with a warning among their notes if the questions do not fit the game.
    fn read_counts(&self, path: &Path) -> Result<Counts> {
        let game = self.nonlocal("a file of counts")?;
        let mut counts = counts::read(&text::read(path)?, game).at(path.display())?;
        check_rounds(counts.rounds)?;
        counts.notes = remark::about(path.display(), counts.notes);
        counts.notes.extend(game.frequency_warning(&counts.asked));
        counts.notes.extend(game.unasked_remark(&counts.asked));
        Ok(counts)
    }

    fn bound_on_one_round(&self, control: &Control) -> Result<Rational> {
        let bound = self.solve(&SolveOptions::default(), control)?.bound;
        // A game that was rounded may be a little easier than its table.
        let effect = self
            .as_nonlocal()
            .and_then(|game| game.rounding.as_ref())
            .filter(|rounding| rounding.effect > 1e-12)
            .and_then(|rounding| Rational::from_float(rounding.effect));
        Ok(match effect {
            Some(effect) => (bound + effect).min(integer(1)),
            None => bound,
        })
    }

    /// Whether the inequality is a facet of the local polytope, by exact arithmetic.
    pub fn facet(&self, control: &Control) -> Result<Facet> {
        let game = self.nonlocal("the facet test")?;
        let mut face = nonlocal::facet(game, &nonlocal::Tuning::default(), control)?;
        face.notes.extend_from_slice(&self.assumed);
        Ok(face)
    }

    /// The best value of any no-signalling box. It is numerical, good to about 10⁻⁷ of the largest weight.
    pub fn no_signalling_value(&self, control: &Control) -> Result<f64> {
        nonlocal::no_signalling_value(self.nonlocal("the no-signalling value")?, control)
    }
}

fn plan(p: &Rational, rate: &Rational, bound: &Rational) -> Result<(u64, u64)> {
    require!(integer(0) < *p && *p < integer(1), "the p-value to reach must lie between 0 and 1");
    require!(
        !bound.is_one(),
        "classical players can win every round of this game, so no number of rounds is enough"
    );
    require!(
        bound < rate && *rate <= integer(1),
        "the rate of wins must be above the classical bound {bound}, and at most 1"
    );
    let [top, bottom] =
        [p.numer(), p.denom()].map(|part| crate::base::exact::log10(part.magnitude()));
    let (rounds, wins) = rounds_needed(top - bottom, rate, bound, MAX_ROUNDS / 1000)
        .ok_or_else(|| Error::input("that would take over 10^9 rounds"))?;
    Ok((wins, rounds))
}
