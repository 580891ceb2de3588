//! Choosing how to search a tensor.
//!
//! Planning goes in rounds of doubling budgets. Each round improves the best strategy, solves more
//! suffixes and estimates the plans, until some plan is cheap beside the budget. Budgets count
//! work, not time, so every machine and thread count takes the same steps. Nothing here bears on
//! soundness: any order, any shares and any subgroup of the symmetries give the right answer.

mod anneal;
mod estimate;
mod order;
mod rounds;
mod statistics;
mod suffix;

use super::plan::Plan;
use super::run::{Context, Goal, Outcome, Tree};
use crate::base::control::Pace;
use crate::base::error::Result;
use crate::nonlocal::tensor::Tensor;
use rounds::Rounds;
use statistics::Statistics;
use suffix::Suffixes;

pub use anneal::best_responses;
pub use rounds::Purpose;

/// The work of setting a search up: a fixed amount, and so much for each score.
const SETUP_WORK: u64 = 2000;
const SETUP_WORK_PER_SCORE: u64 = 12;

pub struct Planned<'a> {
    /// What planning has found and proved on the way.
    pub outcome: Outcome,
    /// The search to run. `None` if there is nothing left to find, or if planning gave up.
    pub search: Option<(Tree<'a>, Plan)>,
}

/// Plans a search of `tensor`, which has at least two players.
pub fn plan<'a>(
    tensor: &'a Tensor,
    goal: Goal,
    purpose: Purpose<'a>,
    symmetry: bool,
    context: Context<'a>,
) -> Result<Planned<'a>> {
    let work = SETUP_WORK + SETUP_WORK_PER_SCORE * tensor.scores.len() as u64;
    let outcome = |bound| Outcome { bound, work, ..Outcome::default() };
    if estimate::without_pruning(tensor) <= context.tuning.plan_above as f64 {
        let order: Vec<usize> = (0..tensor.scenario.answers(0).len()).collect();
        let tree = Tree::new(tensor, &order, context);
        let bounds = Suffixes::new(&tree).bounds;
        let is_in_reach = goal.floor <= bounds[0];
        let search = is_in_reach.then(|| (tree, Plan::straight(goal.floor, &bounds)));
        return Ok(Planned { outcome: outcome(bounds[0]), search });
    }
    // On the largest tables, even setting up takes longer than a stop may.
    let given_up = || Planned { outcome: outcome(tensor.ceilings().iter().sum()), search: None };
    if context.control.stopped() {
        return Ok(given_up());
    }
    let statistics = Statistics::of(tensor);
    let mut pace = Pace::new(context.control, context.tuning.check_every);
    let order = order::by_conflict(&statistics, &mut pace);
    if context.control.stopped() {
        return Ok(given_up());
    }
    let tree = Tree::new(tensor, &order, context);
    let mut rounds = Rounds::new(tree, statistics, goal, purpose, symmetry, work);
    let plan = rounds.run()?;
    let (tree, outcome) = rounds.finish();
    Ok(Planned { outcome, search: plan.map(|plan| (tree, plan)) })
}
