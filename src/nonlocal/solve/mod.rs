//! The classical value of a nonlocal game, proved. `docs/solving.md` explains the method.
//!
//! A game's weights become a tensor, which is presolved into subgames. The [`engine`] solves each:
//! the [`planner`] chooses a [`plan`], and [`run`] carries it out. Last, the plain evaluator
//! rechecks the strategy.

mod engine;
mod plan;
mod planner;
mod run;

use super::game::Nonlocal;
use super::presolve::{Dropping, Split, Subgame};
use super::tensor::Tensor;
use super::tuning::Tuning;
use crate::base::control::{Control, Pace};
use crate::base::error::{ErrorKind, Result, recheck};
use crate::base::outcome::{Effort, Solution, Strategy};
use engine::Engine;
use run::{Goal, Tally};

#[derive(Clone, Copy)]
pub struct Options {
    pub count: bool,
    /// Whether to use symmetry, merge answers and split independent parts.
    pub symmetry: bool,
}

pub fn solve(
    game: &Nonlocal,
    options: Options,
    tuning: &Tuning,
    control: &Control,
) -> Result<Solution> {
    let mut solution = match search(game, options, tuning, control) {
        Err(error) if error.kind() == ErrorKind::Stopped => unsearched(game),
        searched => searched?,
    };
    solution.notes = game.notes();
    if solution.optimal_count.is_some() && !game.ties_are_exact() {
        solution.proved = false;
        solution
            .notes
            .push("the count rests on ties of rounded weights, so it is not proved".into());
    }
    Ok(solution)
}

/// What is known at once: any strategy's value, and that no input pays more than its best weight.
fn unsearched(game: &Nonlocal) -> Solution {
    let mut bound = 0;
    game.scenario.for_each_input(|_, cells| {
        let (least, most) = cells.range(&game.weights.numerators);
        bound += if game.minimize { least } else { most };
    });
    let strategy = game.scenario.constant_strategy();
    Solution::new(game.value(&strategy), game.value_of(bound), strategy)
}

/// A stop gives the best so far. Only while a huge game is being set up is it an error.
fn search(
    game: &Nonlocal,
    options: Options,
    tuning: &Tuning,
    control: &Control,
) -> Result<Solution> {
    let is_huge = |weights: usize| weights >= tuning.huge_from;
    let check = |weights| if is_huge(weights) { control.check() } else { Ok(()) };
    check(game.scenario.entries())?;
    let (tensor, units) = Tensor::of(game);
    check(tensor.scores.len())?;
    let whole = Subgame::whole(tensor);
    let split =
        if options.symmetry && !control.stopped() { whole.split() } else { Split::none(whole) };
    let engine = Engine::new(tuning, options.symmetry, control);

    let mut strategy = game.scenario.constant_strategy();
    let (mut score, mut bound) = (0, 0);
    let mut effort = Effort::default();
    let mut count = options.count.then(|| split.idle_choices());
    for part in split.parts {
        let part = drop_answers(part, options, tuning, control);
        check(part.tensor.scores.len())?;
        let part = part.cheapest_first();
        check(part.tensor.scores.len())?;
        let outcome = engine.maximize(&part.tensor, Goal::BEST, control)?;
        let best = engine.complete(&part.tensor, outcome.best)?;
        part.restore(&best.strategy, &game.scenario, &mut strategy);
        score += best.score;
        bound += outcome.bound;
        effort += outcome.effort;
        if options.count {
            // A shard does not know the optimum, so shards and their merge count from a score that
            // they all know of.
            let shared_floor = outcome.known_to_all.filter(|_| control.is_split());
            let optimum = (best.score == outcome.bound).then_some(best.score);
            let own = match shared_floor.or(optimum) {
                Some(floor) => {
                    unless_stopped(engine.count(&part.tensor, &part.copies, floor, control))?
                }
                None => None,
            };
            recheck!(
                own.as_ref().zip(optimum).is_none_or(|(own, optimum)| own.score == optimum),
                "the count and the search disagree on the optimum"
            );
            count = count.zip(own).map(|(so_far, own)| so_far * own.count);
        }
    }

    let value = game.value(&strategy);
    recheck!(
        value == units.value(score) && score <= bound,
        "the solver's strategy does not have the value that it claims"
    );
    let mut solution = Solution::new(value, units.value(bound), strategy);
    solution.optimal_count = count.filter(|_| score == bound);
    solution.effort = effort;
    Ok(solution)
}

fn drop_answers(part: Subgame, options: Options, tuning: &Tuning, control: &Control) -> Subgame {
    if !options.symmetry {
        return part;
    }
    let which = if options.count { Dropping::Duplicates } else { Dropping::Dominated };
    part.drop_answers(which, tuning.compared_answers, &mut Pace::new(control, tuning.check_every))
}

fn unless_stopped(count: Result<Tally>) -> Result<Option<Tally>> {
    match count {
        Err(error) if error.kind() == ErrorKind::Stopped => Ok(None),
        other => other.map(Some),
    }
}

/// Visits every optimal joint strategy once, each rescored, in an order that is always the same.
pub fn for_each_optimum(
    game: &Nonlocal,
    symmetry: bool,
    tuning: &Tuning,
    control: &Control,
    visit: &mut dyn FnMut(&Strategy) -> Result<()>,
) -> Result<()> {
    let control = &control.aside();
    let (tensor, units) = Tensor::of(game);
    let whole = Subgame::whole(tensor).cheapest_first();
    let outcome =
        Engine::new(tuning, symmetry, control).maximize(&whole.tensor, Goal::BEST, control)?;
    // Unless the search was stopped, its bound is the optimum.
    control.check()?;
    let value = units.value(outcome.bound);
    let mut strategy = game.scenario.constant_strategy();
    let mut recheck_and_visit = |found: &Strategy| {
        whole.restore(found, &game.scenario, &mut strategy);
        recheck!(game.value(&strategy) == value, "a listed strategy is not optimal");
        visit(&strategy)
    };
    // Symmetry would meet only one strategy of each orbit.
    let lister = Engine::new(tuning, false, control);
    lister.list(&whole.tensor, outcome.bound, &mut vec![], &mut recheck_and_visit)
}
