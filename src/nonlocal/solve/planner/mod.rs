//! Choosing how to search a tensor.
//!
//! Planning goes in rounds of doubling budgets. Each round improves the best strategy, solves more
//! suffixes and estimates the plans, until some plan is cheap beside the budget. Budgets count
//! work, not time, so every machine and thread count takes the same steps. Nothing here bears on
//! soundness: any order, any shares and any subgroup of the symmetries give the right answer.

mod anneal;
mod estimate;
mod method;
mod order;
mod replay;
mod rounds;
mod statistics;
mod suffix;

use super::passes::Passes;
use super::run::{Context, Outcome, Tree};
use crate::base::control::Pace;
use crate::base::error::Result;
use crate::nonlocal::tensor::Tensor;
use replay::Choices;
use rounds::Rounds;
use statistics::Statistics;
use suffix::Suffixes;

pub use anneal::best_responses;
pub use method::choose;
pub use replay::replay;
pub use rounds::{Brief, Purpose};

/// The work of setting a search up: a fixed amount, and so much for each score.
const SETUP_WORK: u64 = 2000;
const SETUP_WORK_PER_SCORE: u64 = 12;

pub struct Planned<'a> {
    /// What planning has found and proved on the way.
    pub outcome: Outcome,
    /// `None` if planning was stopped at once.
    tree: Option<Tree<'a>>,
    passes: Option<Passes>,
    choices: Choices,
}

impl<'a> Planned<'a> {
    /// The search to run. `None` if there is nothing left to find, or if planning gave up.
    pub fn search(&mut self) -> Option<(Tree<'a>, Passes)> {
        self.tree.take().zip(self.passes.take())
    }
}

/// Plans a search of `tensor`, which has at least two players.
pub fn plan<'a>(tensor: &'a Tensor, brief: Brief<'a>, context: Context<'a>) -> Result<Planned<'a>> {
    let work = SETUP_WORK + SETUP_WORK_PER_SCORE * tensor.scores.len() as u64;
    let outcome = |bound| Outcome { bound, work, ..Outcome::default() };
    let is_small = estimate::without_pruning(tensor) <= context.tuning.plan_above as f64;
    if is_small && brief.only.is_none() {
        let order: Vec<usize> = (0..tensor.scenario.answers(0).len()).collect();
        let tree = Tree::new(tensor, &order, context);
        let bounds = Suffixes::new(&tree).bounds;
        let floor = brief.goal.floor;
        let passes = (floor <= bounds[0]).then(|| Passes::straight(floor, &bounds));
        let choices = Choices::default();
        return Ok(Planned { outcome: outcome(bounds[0]), tree: Some(tree), passes, choices });
    }
    // On the largest tables, even setting up takes longer than a stop may.
    let given_up = || Planned {
        outcome: outcome(tensor.ceilings().iter().sum()),
        tree: None,
        passes: None,
        choices: Choices::default(),
    };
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
    let mut rounds = Rounds::new(tree, statistics, brief, work);
    let passes = rounds.run()?;
    let (tree, outcome, choices) = rounds.finish();
    Ok(Planned { outcome, tree: Some(tree), passes, choices })
}
