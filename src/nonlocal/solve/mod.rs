//! The classical value of a nonlocal game, proved. `docs/solving.md` explains the method.
//!
//! From the bottom up: [`lanes`] and [`nested`] score the children of a node; [`walk`] moves
//! through the tree; a [`plan`] says what each prefix of a strategy must reach; [`search`] picks
//! a plan and runs it; [`reduce`] shrinks the game first.

mod anneal;
mod lanes;
mod nested;
mod optima;
mod order;
mod plan;
mod reduce;
mod search;
mod suffix;
mod tree;
mod walk;

use num_bigint::BigUint;

use super::game::Nonlocal;
use super::tensor::{Kept, Tensor, cheapest_first};
use crate::base::control::Control;
use crate::base::error::{ErrorKind, Result, recheck};
use crate::base::outcome::{Effort, Solution, Strategy};
use crate::base::radix;
use reduce::Reduced;
use search::{Goal, Settings};

#[derive(Clone, Copy)]
pub struct Options {
    pub count: bool,
    /// Whether to use symmetry, merge answers and split independent parts.
    pub symmetry: bool,
    /// Games with less work than this are searched without a plan. Tests lower it.
    pub plan_above: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { count: false, symmetry: true, plan_above: 1 << 16 }
    }
}

pub fn solve(game: &Nonlocal, options: Options, control: &Control) -> Result<Solution> {
    let (tensor, units) = Tensor::of(game);
    let settings = Settings { control, symmetry: options.symmetry, plan_above: options.plan_above };
    let (parts, idle) = if options.symmetry {
        tensor.independent_parts()
    } else {
        (vec![tensor.everything()], vec![])
    };
    let mut strategy: Strategy =
        game.scenario.questions().into_iter().map(|questions| vec![0; questions]).collect();
    let (mut score, mut bound, mut effort) = (0, 0, Effort::default());
    let mut count = options.count.then(|| radix::count(&idle));
    for part in parts {
        let reduced = Reduced::new(&tensor, part, options);
        let outcome = search::maximize(&reduced.tensor, Goal::BEST, settings)?;
        let best = search::complete(&reduced.tensor, outcome.best, settings)?;
        restore(&reduced.kept, &best.strategy, &mut strategy);
        (score, bound) = (score + best.score, bound + outcome.bound);
        effort += outcome.effort;
        // A shard cannot know that its best score is the optimum, but it nearly always is.
        count = match count.filter(|_| best.score == outcome.bound || control.is_shard()) {
            Some(so_far) => unless_stopped(optima::count(
                &reduced.tensor,
                &reduced.copies,
                best.score,
                settings,
            ))?
            .map(|n| so_far * n),
            None => None,
        };
    }
    let value = game.value(&strategy);
    recheck!(
        value == units.value(score) && score <= bound,
        "the solver's strategy does not have the value that it claims"
    );
    let mut solution = Solution {
        optimal_count: count.filter(|_| score == bound),
        notes: game.notes(),
        effort,
        ..Solution::new(value, units.value(bound), strategy)
    };
    if options.count && solution.optimal_count.is_none() {
        solution.notes.push("stopped before the optimal strategies were counted".into());
    }
    Ok(solution)
}

fn unless_stopped(count: Result<BigUint>) -> Result<Option<BigUint>> {
    match count {
        Err(error) if error.kind() == ErrorKind::Stopped => Ok(None),
        other => other.map(Some),
    }
}

/// Visits every optimal joint strategy once, each rescored, in an order that is always the same.
pub fn for_each_optimum(
    game: &Nonlocal,
    control: &Control,
    mut visit: impl FnMut(&Strategy) -> Result<()>,
) -> Result<()> {
    let (tensor, units) = Tensor::of(game);
    let mut kept = tensor.everything();
    cheapest_first(&mut kept);
    let tensor = tensor.select(&kept);
    let settings = Settings {
        control: &control.aside(),
        symmetry: true,
        plan_above: Options::default().plan_above,
    };
    let outcome = search::maximize(&tensor, Goal::BEST, settings)?;
    control.check()?;
    let value = units.value(outcome.bound);
    let mut strategy: Strategy =
        game.scenario.questions().into_iter().map(|questions| vec![0; questions]).collect();
    optima::for_each(
        &tensor,
        outcome.bound,
        Settings { symmetry: false, ..settings },
        &mut vec![],
        &mut |found| {
            restore(&kept, found, &mut strategy);
            recheck!(game.value(&strategy) == value, "a listed strategy is not optimal");
            visit(&strategy)
        },
    )
}

/// Writes a strategy of a part of the game into a strategy of the whole.
fn restore(kept: &[Kept], part: &Strategy, whole: &mut Strategy) {
    for (Kept { player, questions }, table) in kept.iter().zip(part) {
        for ((question, answers), &answer) in questions.iter().zip(table) {
            whole[*player][*question] = answers[answer];
        }
    }
}
