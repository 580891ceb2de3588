//! Solving, counting and evaluating, for each family.

use std::time::Duration;

use num_traits::One;

use super::game::{Family, Files, Game};
use super::options::{CensusOptions, EvalOptions, SolveOptions};
use crate::base::control::Control;
use crate::base::error::{ErrorKind, Locate, Result, refuse, require};
use crate::base::outcome::{Census, Evaluation, Explanation, Solution, Strategy, Verdict};
use crate::chessboard::{self, Decoder};
use crate::formats::solve_plan;
use crate::nonlocal::solve::{Request, SolvePlan};
use crate::nonlocal::{Nonlocal, Tuning};
use crate::sampling::check_rounds;
use crate::{hats, matrix, nonlocal};

/// The searches for hats and the chessboard may never end, so they stop after this by default.
const DEFAULT_SEARCH: Duration = Duration::from_secs(60);
/// The rounds that are played when a strategy cannot be evaluated exactly.
const DEFAULT_ROUNDS: u64 = 1_000_000;

impl Game {
    /// The best value, and a strategy that reaches it.
    ///
    /// At a time limit or on cancellation, the result is the best strategy so far with a valid
    /// bound, and [`Solution::proved`] is false.
    pub fn solve(&self, options: &SolveOptions, control: &Control) -> Result<Solution> {
        self.solve_from(options, &super::read_from_disk, control)
    }

    pub(crate) fn solve_from(
        &self,
        options: &SolveOptions,
        files: Files,
        control: &Control,
    ) -> Result<Solution> {
        let control = &control.limited_by(options.time_limit);
        let mut solution = match self.search(options, files, control) {
            // A count by census has no partial answer, but the search still has one.
            Err(error) if error.kind() == ErrorKind::Stopped && control.stopped() => {
                self.search(&SolveOptions { count: false, ..options.clone() }, files, control)?
            }
            searched => searched?,
        };
        if options.count && solution.optimal_count.is_none() {
            solution.notes.push("stopped before the optimal strategies were counted".into());
        }
        solution.notes.extend_from_slice(&self.assumed);
        solution.notes.extend(options.idle(self));
        Ok(solution)
    }

    fn search(&self, options: &SolveOptions, files: Files, control: &Control) -> Result<Solution> {
        let &SolveOptions { sure_win, count, .. } = options;
        if options.explain || options.method.is_some() || options.plan.is_some() {
            self.nonlocal("a plan or a method")?;
        }
        let limited = || control.aside().or_time_limit(DEFAULT_SEARCH);
        match &self.family {
            Family::Nonlocal(game) => solve_nonlocal(game, options, files, control),
            Family::Hats(game) => hats::solve(game, sure_win, count, &limited(), control),
            Family::Chessboard(game) => {
                chessboard::solve(game, sure_win, count, &limited(), control)
            }
        }
    }

    /// Visits every optimal joint strategy of a nonlocal game, always in the same order.
    pub fn for_each_optimum(
        &self,
        control: &Control,
        mut visit: impl FnMut(&Strategy) -> Result<()>,
    ) -> Result<()> {
        self.list_optima(true, control, &mut visit)
    }

    pub(crate) fn list_optima(
        &self,
        symmetry: bool,
        control: &Control,
        visit: &mut dyn FnMut(&Strategy) -> Result<()>,
    ) -> Result<()> {
        let game = self.nonlocal("listing the optimal strategies")?;
        nonlocal::solve::for_each_optimum(game, symmetry, &Tuning::default(), control, visit)
    }

    /// How many joint strategies have each value.
    ///
    /// ```
    /// use nocomm::{CensusOptions, Control, Game};
    ///
    /// let census = Game::open("magic-square")?.census(&CensusOptions::default(), &Control::default())?;
    /// let (best, count) = census.counts.last().unwrap();
    /// assert_eq!(format!("{count} pairs win {best}"), "144 pairs win 8/9");
    /// # Ok::<(), nocomm::Error>(())
    /// ```
    pub fn census(&self, options: &CensusOptions, control: &Control) -> Result<Census> {
        match (&self.family, options.family.as_deref().filter(|&family| family != "full")) {
            (Family::Nonlocal(game), None) => {
                nonlocal::census(game, !options.no_symmetry, &Tuning::default(), control)
            }
            (Family::Hats(game), None) => hats::census(game, control),
            (Family::Chessboard(game), None) => chessboard::census(game, control),
            (Family::Hats(game), Some(family)) => {
                matrix::census(&hats::Sides::new(game, family)?, control)
            }
            (_, Some(_)) => refuse!("only hat games have a family of strategies other than full"),
        }
    }

    /// One joint strategy's exact value and lost inputs, and an estimate if rounds are asked for.
    pub fn evaluate(
        &self,
        strategy: &Strategy,
        options: &EvalOptions,
        control: &Control,
    ) -> Result<Evaluation> {
        let (evaluation, played) = self.evaluate_then_play(strategy, options, control)?;
        played.map(|()| evaluation)
    }

    /// Also tells how the random rounds ended, as the exact value stands without them.
    pub(crate) fn evaluate_then_play(
        &self,
        strategy: &Strategy,
        options: &EvalOptions,
        control: &Control,
    ) -> Result<(Evaluation, Result<()>)> {
        let seed = options.seed;
        options.rounds.map(check_rounds).transpose()?;
        let (mut evaluation, estimate) = match &self.family {
            Family::Nonlocal(game) => (
                game.evaluate(strategy)?,
                options.rounds.map(|rounds| game.play(strategy, seed, rounds, control)),
            ),
            Family::Hats(game) => {
                let evaluation = game.evaluate(strategy, control)?;
                let rounds =
                    options.rounds.or(evaluation.value.is_none().then_some(DEFAULT_ROUNDS));
                (evaluation, rounds.map(|rounds| game.play(strategy, seed, rounds, control)))
            }
            Family::Chessboard(game) => {
                let decoder = Decoder::from_strategy(game, strategy.clone())?;
                (
                    decoder.evaluate(game)?,
                    options.rounds.map(|rounds| decoder.play(game, seed, rounds, control)),
                )
            }
        };
        evaluation.notes.extend_from_slice(&self.assumed);
        if estimate.is_none() {
            evaluation.notes.extend(options.idle());
        }
        let played = estimate.transpose().map(|estimate| evaluation.estimate = estimate);
        Ok((evaluation, played))
    }
}

fn solve_nonlocal(
    game: &Nonlocal,
    options: &SolveOptions,
    files: Files,
    control: &Control,
) -> Result<Solution> {
    let has_wins = !options.sure_win || (game.is_win_or_lose() && !game.minimize);
    require!(
        has_wins,
        "--sure-win needs a game whose rounds are won or lost; plain solve gives this one's value"
    );
    require!(
        options.method.is_none() || options.plan.is_none(),
        "give a method or a plan, not both"
    );
    let given = options.plan.as_deref().map(|plan| read_plan(plan, files)).transpose()?;
    let request = Request {
        count: options.count,
        symmetry: !options.no_symmetry,
        method: options.method,
        plan: given.as_ref(),
        ..Request::VALUE
    };
    let (mut solution, plan) = nonlocal::solve::solve(game, &request, &Tuning::default(), control)?;
    let explained =
        |plan: SolvePlan| Explanation { data: solve_plan::write(&plan), lines: plan.lines() };
    solution.plan = plan.filter(|_| options.explain).map(explained);
    let verdict =
        options.sure_win.then(|| match (solution.value.is_one(), solution.bound.is_one()) {
            (true, _) => Verdict::new(Some(true), "a strategy that wins every input"),
            (_, false) => Verdict::new(
                Some(false),
                format!("branch and bound: no strategy wins more than {}", solution.bound),
            ),
            _ => Verdict::new(None, "not settled in the time given"),
        });
    Ok(Solution { verdict, ..solution })
}

fn read_plan(file_or_json: &str, files: Files) -> Result<SolvePlan> {
    if file_or_json.trim_start().starts_with('{') {
        return solve_plan::read(file_or_json.as_bytes());
    }
    solve_plan::read(&files(file_or_json)?).at(file_or_json)
}
