//! From planning to a [`SearchPlan`], and back.

use super::Planned;
use super::anneal::Annealer;
use super::statistics::Statistics;
use super::suffix::Suffixes;
use crate::base::error::{Locate, Result, require};
use crate::base::outcome::Strategy;
use crate::nonlocal::solve::passes::Passes;
use crate::nonlocal::solve::plan::SearchPlan;
use crate::nonlocal::solve::run::{Best, Context, Goal, Outcome, Tree};
use crate::nonlocal::symmetry::Group;
use crate::nonlocal::tensor::Tensor;

/// Minutes of work. A stop is noticed once for each run of the annealer, so their number is limited.
const MOST_ANNEALING: u64 = 1 << 38;

/// The choices that the tree and the passes do not show.
#[derive(Default)]
pub struct Choices {
    pub solved_suffixes: usize,
    pub symmetry_budget: u64,
    pub annealing_budget: u64,
    /// The last passes that were considered, even if planning then settled the game.
    pub shares: Vec<u32>,
}

impl Planned<'_> {
    /// The plan, as yet without a strategy to beat.
    pub fn describe(&self, tensor: &Tensor) -> SearchPlan {
        let unplanned = || vec![(0..tensor.scenario.answers(0).len()).collect()];
        SearchPlan {
            questions: tensor.scenario.questions(),
            blocks: self.tree.as_ref().map_or_else(unplanned, |tree| tree.blocks.clone()),
            solved_suffixes: self.choices.solved_suffixes,
            shares: self.choices.shares.clone(),
            symmetry_budget: self.choices.symmetry_budget,
            annealing_budget: self.choices.annealing_budget,
            symmetries: self.tree.as_ref().map_or(1, |tree| tree.group.order()),
            pieces: self.passes.as_ref().map_or(1, |passes| passes.parts),
            start: None,
        }
    }
}

/// Makes the choices of `plan`, and trusts it for nothing else.
pub fn replay<'a>(
    tensor: &'a Tensor,
    plan: &SearchPlan,
    goal: Goal,
    context: Context<'a>,
) -> Result<Planned<'a>> {
    let questions = tensor.scenario.questions();
    require!(
        plan.questions == questions,
        "it is for {:?} questions, but presolving this game with these options leaves {questions:?}",
        plan.questions
    );
    let order = plan.blocks.concat();
    let mut sorted = order.clone();
    sorted.sort_unstable();
    require!(sorted.into_iter().eq(0..questions[0]), "its blocks must have each question once");
    let mut tree = Tree::new(tensor, &order, context);
    require!(
        plan.shares.is_empty() || plan.shares.len() == plan.blocks.len(),
        "it must have a share for each block, or none"
    );

    let mut outcome = Outcome::default();
    if let Some(start) = &plan.start {
        outcome.offer(rescored(tensor, start).at("start")?);
    }
    if plan.symmetry_budget > 0 {
        let budget = plan.symmetry_budget;
        tree.group = Group::find(tensor, &tree.blocks, |_, _| 1, budget, context.control);
    }
    let mut suffixes = Suffixes::new(&tree);
    outcome.work += suffixes.extend(&tree, plan.solved_suffixes, u64::MAX);
    outcome.bound = suffixes.bounds[0];
    // The plan's own strategy may be a poor one, if it was made for another game.
    if plan.annealing_budget > 0 {
        let mut annealer = Annealer::new(tensor, &Statistics::of(tensor), outcome.bound, context);
        outcome.offer(annealer.search(plan.annealing_budget.min(MOST_ANNEALING)));
    }
    if let Some(best) = suffixes.best(&tree) {
        outcome.offer(best);
    }

    let target = goal.floor.max(outcome.best.as_ref().map_or(0, |best| best.score + 1));
    let mut passes = match &plan.shares[..] {
        [] => Passes::straight(target, &suffixes.bounds),
        _ => Passes::rotating(target, &suffixes.bounds, &shares_by_block(plan, &tree)),
    };
    passes.parts = plan.pieces.clamp(1, context.tuning.most_parts);
    let choices = Choices {
        solved_suffixes: suffixes.solved(),
        symmetry_budget: plan.symmetry_budget,
        annealing_budget: plan.annealing_budget,
        shares: passes.block_shares(),
    };
    let passes = (target <= outcome.bound).then_some(passes);
    Ok(Planned { outcome, tree: Some(tree), passes, choices })
}

fn rescored(tensor: &Tensor, strategy: &Strategy) -> Result<Best> {
    tensor.scenario.check_strategy(strategy)?;
    Ok(Best { score: tensor.score(strategy), strategy: strategy.clone() })
}

/// The tree's blocks may be cut differently from the plan's, so shares are passed on by question.
fn shares_by_block(plan: &SearchPlan, tree: &Tree) -> Vec<f64> {
    let mut by_question = vec![0.0; plan.questions[0]];
    for (block, &share) in plan.blocks.iter().zip(&plan.shares) {
        for &question in block {
            by_question[question] = f64::from(share) / block.len() as f64;
        }
    }
    let of_block = |block: &Vec<usize>| block.iter().map(|&question| by_question[question]).sum();
    tree.blocks.iter().map(of_block).collect()
}
