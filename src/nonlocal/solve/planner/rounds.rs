//! The rounds of planning for a game that is too large to search blindly.

use super::anneal::Annealer;
use super::replay::Choices;
use super::statistics::{Statistics, approximate};
use super::suffix::Suffixes;
use super::{estimate, order};
use crate::base::control::Pace;
use crate::base::error::Result;
use crate::nonlocal::presolve::Copies;
use crate::nonlocal::solve::passes::Passes;
use crate::nonlocal::solve::run::{self, Best, Context, Goal, Outcome, Tree};
use crate::nonlocal::symmetry::Group;
use crate::nonlocal::tuning::Pruning;

/// Budgets stop doubling here, far from overflow.
const MOST_BUDGET: u64 = 1 << 56;
/// An estimate may cost the round's budget over this.
const BUDGET_PER_SAMPLE: u64 = 4;
/// Estimates are noisy, so the usual winner keeps its place unless another is this much cheaper.
const RIVAL_HANDICAP: f64 = 3.0;
/// Suffixes alone compete only once no more than this many blocks are unsolved.
const FEW_UNSOLVED: usize = 2;
/// Reordering may cost this many times the round's budget.
const REORDER_BUDGETS: f64 = 64.0;
/// A look for symmetry may cost this many times the round's budget, or the plan's work over this.
/// It is repeated once it can have this many times as much, to list more of the group.
const SYMMETRY_FACTOR: u64 = 16;
/// A round that can afford this much always looks.
const SYMMETRY_ALWAYS_FROM: u64 = 1 << 24;
/// The steps of bisection for the lowest target that can be refuted.
const BOUND_STEPS: usize = 8;

/// What the search is for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// One best strategy. Each find raises the target.
    Best,
    /// Every strategy that reaches the goal's floor. Only symmetries that keep `copies` are used.
    Optima { copies: &'a [Copies] },
}

/// What planning is asked for.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub goal: Goal,
    pub purpose: Purpose<'a>,
    pub symmetry: bool,
    /// The kind of pruning that the user insists on.
    pub only: Option<Pruning>,
}

/// A plan, and the work that it is expected to take.
struct Candidate {
    plan: Passes,
    work: f64,
}

pub struct Rounds<'a> {
    tree: Tree<'a>,
    suffixes: Suffixes,
    statistics: Statistics,
    goal: Goal,
    purpose: Purpose<'a>,
    only: Option<Pruning>,
    context: Context<'a>,
    choices: Choices,
    outcome: Outcome,
    budget: u64,
    has_tried_contrast: bool,
    /// The least budget that is worth the next look for symmetry; `None` if none is to be made.
    symmetry_due_at: Option<u64>,
}

impl<'a> Rounds<'a> {
    /// `work` has been done so far.
    pub fn new(
        tree: Tree<'a>,
        statistics: Statistics,
        Brief { goal, purpose, symmetry, only }: Brief<'a>,
        work: u64,
    ) -> Self {
        let suffixes = Suffixes::new(&tree);
        let context = tree.context;
        let mut rounds = Self {
            outcome: Outcome { bound: suffixes.bounds[0], work, ..Outcome::default() },
            tree,
            suffixes,
            statistics,
            goal,
            purpose,
            only,
            context,
            choices: Choices::default(),
            budget: context.tuning.first_budget,
            has_tried_contrast: false,
            symmetry_due_at: symmetry.then_some(u64::MAX),
        };
        rounds.look_for_symmetry_soon();
        rounds
    }

    /// The plan to run, or `None` if the search is over already.
    pub fn run(&mut self) -> Result<Option<Passes>> {
        let Context { tuning, control, .. } = self.context;
        let mut annealer =
            Annealer::new(self.tree.tensor, &self.statistics, self.outcome.bound, self.context);
        loop {
            if tuning.anneal {
                self.outcome.offer(annealer.search(self.budget));
                self.choices.annealing_budget = self.budget;
            }
            self.outcome.work = self.outcome.work.saturating_add(self.budget);
            self.solve_more_suffixes();
            let has_enough =
                self.outcome.best.as_ref().is_some_and(|best| best.score >= self.goal.enough);
            let is_settled = has_enough || self.target() > self.outcome.bound;
            if is_settled || control.stopped() || self.outcome.work > self.goal.allowance {
                return Ok(None);
            }

            let mut candidate = self.cheapest_plan();
            if self.is_contrast_due(&candidate) {
                candidate = self.try_contrast(&candidate).unwrap_or(candidate);
            }
            if self.look_for_symmetry_if_due(&candidate) {
                candidate = self.cheapest_plan();
            }
            self.choices.shares = candidate.plan.block_shares();
            if self.is_affordable(&candidate) {
                return Ok(Some(self.in_parts(candidate)));
            }
            if self.budget >= tuning.bound_from && matches!(self.purpose, Purpose::Best) {
                self.lower_the_bound()?;
            }
            self.budget = (2 * self.budget).min(MOST_BUDGET);
        }
    }

    pub fn finish(self) -> (Tree<'a>, Outcome, Choices) {
        let choices = Choices { solved_suffixes: self.suffixes.solved(), ..self.choices };
        (self.tree, self.outcome, choices)
    }

    /// The least score that is still worth looking for.
    fn target(&self) -> u128 {
        match (&self.outcome.best, self.purpose) {
            (Some(best), Purpose::Best) => self.goal.floor.max(best.score + 1),
            _ => self.goal.floor,
        }
    }

    fn solve_more_suffixes(&mut self) {
        // With one block, the only suffix is the whole search.
        if self.tree.blocks.len() > 1 && self.only != Some(Pruning::RotationsBySpread) {
            let allowance = (self.budget as f64 * self.context.tuning.suffix_share) as u64;
            self.outcome.work += self.suffixes.extend(&self.tree, usize::MAX, allowance);
        }
        self.outcome.bound = self.outcome.bound.min(self.suffixes.bounds[0]);
        if let Some(best) = self.suffixes.best(&self.tree) {
            self.outcome.offer(best);
        }
    }

    fn is_affordable(&self, candidate: &Candidate) -> bool {
        let tuning = self.context.tuning;
        // Every shard repeats the planning, so a long search plans relatively less.
        let patience = tuning.patience * if self.budget >= tuning.bound_from { 2.0 } else { 1.0 };
        let allowed = self.goal.allowance.saturating_sub(self.outcome.work) as f64;
        let is_within_means = |work: f64| work <= allowed.min(patience * self.budget as f64);
        // With one block there is nothing to prune, and so nothing that planning could gain.
        if self.tree.blocks.len() == 1 || is_within_means(candidate.work) {
            return true;
        }
        // If even the largest sample gives no estimate, no later round will. The search is then
        // run once something else shows that it can end.
        let is_past_sampling = self.budget / BUDGET_PER_SAMPLE >= tuning.most_sample;
        let can_end = self.suffixes.first_solved == 0
            || is_within_means(estimate::without_pruning(self.tree.tensor));
        candidate.work.is_infinite() && is_past_sampling && can_end
    }

    /// Estimates `plan` with about `allowance` of work.
    fn weigh(&mut self, plan: Passes, allowance: u64) -> Candidate {
        let estimate = estimate::sample(&self.tree, &plan, allowance);
        self.outcome.work += estimate.spent;
        Candidate { plan, work: estimate.work }
    }

    fn cheapest_plan(&mut self) -> Candidate {
        let tuning = self.context.tuning;
        let target = self.target();
        if self.tree.blocks.len() == 1 {
            let method = self.only.unwrap_or(Pruning::Suffixes);
            let plan = self.plan_by(method, target).expect("it needs no strategy");
            return Candidate { plan, work: estimate::without_pruning(self.tree.tensor) };
        }
        let allowance =
            (self.budget / BUDGET_PER_SAMPLE).clamp(tuning.least_sample, tuning.most_sample);
        if let Some(plan) =
            self.only.or(tuning.only_pruning).and_then(|only| self.plan_by(only, target))
        {
            return self.weigh(plan, allowance);
        }
        let usual = self.plan_by(Pruning::RotationsBySpread, target).expect("it needs no strategy");
        let mut cheapest = self.weigh(usual, allowance);
        let mut rivals = vec![Pruning::RotationsByBest];
        if self.suffixes.first_solved <= FEW_UNSOLVED {
            rivals.push(Pruning::Suffixes);
        }
        for method in rivals {
            let Some(plan) = self.plan_by(method, target) else { continue };
            let mut rival = self.weigh(plan, allowance);
            rival.work *= RIVAL_HANDICAP;
            if rival.work < cheapest.work {
                cheapest = rival;
            }
        }
        cheapest
    }

    /// `None` if the method needs a whole strategy, and there is none.
    fn plan_by(&self, method: Pruning, target: u128) -> Option<Passes> {
        match method {
            Pruning::RotationsBySpread => Some(self.rotations_by_spread(target)),
            Pruning::RotationsByBest => self.rotations_by_best(target),
            Pruning::Suffixes => Some(Passes::straight(target, &self.suffixes.bounds)),
        }
    }

    fn rotations_by_spread(&self, target: u128) -> Passes {
        self.rotations(target, &self.statistics.shares(target))
    }

    /// Where the questions are unlike each other, the best strategy so far knows them better than
    /// random play does.
    fn rotations_by_best(&self, target: u128) -> Option<Passes> {
        let tensor = self.tree.tensor;
        let Best { strategy, .. } = self.outcome.best.as_ref()?;
        if strategy.len() < tensor.players() {
            return None;
        }
        let earned = tensor.earnings(0, strategy);
        let share = |(question, answer): (usize, &usize)| {
            approximate(earned[tensor.scenario.slots_of(0, question).start + answer])
        };
        let shares: Vec<f64> = strategy[0].iter().enumerate().map(share).collect();
        Some(self.rotations(target, &shares))
    }

    /// Rotations with a share for each question.
    fn rotations(&self, target: u128, shares: &[f64]) -> Passes {
        let of_block = |block: &Vec<usize>| block.iter().map(|&question| shares[question]).sum();
        let weights: Vec<f64> = self.tree.blocks.iter().map(of_block).collect();
        Passes::rotating(target, &self.suffixes.bounds, &weights)
    }

    fn is_contrast_due(&self, candidate: &Candidate) -> bool {
        // Finding the order compares all pairs of the first player's slots.
        let tensor = self.tree.tensor;
        let cost = (tensor.scores.len() * tensor.scenario.slots(0)) as f64;
        let worth = candidate.work.min(REORDER_BUDGETS * self.budget as f64);
        !self.has_tried_contrast
            && candidate.work.is_finite()
            && worth > self.context.tuning.reorder_from * cost
    }

    /// Changes to the order by contrast, with a plan for it, if that looks clearly cheaper.
    fn try_contrast(&mut self, current: &Candidate) -> Option<Candidate> {
        self.has_tried_contrast = true;
        let Context { tuning, control, .. } = self.context;
        let tensor = self.tree.tensor;
        let mut pace = Pace::new(control, tuning.check_every);
        let order = order::by_contrast(tensor, self.tree.blocks[0][0], &mut pace)?;

        // The choice lasts, so both orders get larger samples than the round's other estimates.
        let allowance = (current.work / 256.0).clamp(1e5, 2e7) as u64;
        let old_work = self.weigh(current.plan.clone(), allowance).work;
        // The new tree has no symmetry yet; a global flip, at least, will be found again.
        let to_beat = tuning.reorder_if_below * old_work * self.tree.group.order().min(2) as f64;

        let old_tree = std::mem::replace(&mut self.tree, Tree::new(tensor, &order, self.context));
        let old_suffixes = std::mem::replace(&mut self.suffixes, Suffixes::new(&self.tree));
        let candidate = self.weigh(self.rotations_by_spread(current.plan.target), allowance);
        if candidate.work < to_beat {
            self.choices.symmetry_budget = 0;
            self.look_for_symmetry_soon();
            return Some(candidate);
        }
        self.tree = old_tree;
        self.suffixes = old_suffixes;
        None
    }

    /// Where there is no symmetry, a look costs a few passes over the table.
    fn look_for_symmetry_soon(&mut self) {
        let weights = self.tree.tensor.scores.len() as u64;
        let cost = self.context.tuning.symmetry_work_per_weight * weights;
        self.symmetry_due_at = self.symmetry_due_at.map(|due| due.min(cost));
    }

    /// Says whether it looked.
    fn look_for_symmetry_if_due(&mut self, candidate: &Candidate) -> bool {
        let factor = SYMMETRY_FACTOR as f64;
        let affordable = (candidate.work / factor).min(factor * self.budget as f64) as u64;
        let Some(due) = self.symmetry_due_at else { return false };
        if affordable < due.min(SYMMETRY_ALWAYS_FROM) {
            return false;
        }
        let copies = |player: usize, slot| match self.purpose {
            Purpose::Best => 1,
            Purpose::Optima { copies } => copies[player].of(slot),
        };
        let Context { tuning, control, .. } = self.context;
        let budget = affordable.max(tuning.least_symmetry_budget);
        self.tree.group = Group::find(self.tree.tensor, &self.tree.blocks, copies, budget, control);
        self.choices.symmetry_budget = budget;
        self.symmetry_due_at = Some(affordable.saturating_mul(SYMMETRY_FACTOR));
        true
    }

    /// Refutes the lowest target that the budget pays for, so that a search that is cut short has
    /// a bound worth reporting.
    fn lower_the_bound(&mut self) -> Result<()> {
        let (mut too_low, mut high) = (self.target(), self.outcome.bound + 1);
        let mut chosen = None;
        for _ in 0..BOUND_STEPS {
            let middle = too_low + high.saturating_sub(too_low) / 2;
            let allowance = (self.budget / 64).min(self.context.tuning.most_sample);
            let candidate = self.weigh(self.rotations_by_spread(middle), allowance);
            if candidate.work <= self.budget as f64 / 2.0 {
                high = middle;
                chosen = Some(candidate);
            } else {
                too_low = middle;
            }
        }
        let Some(candidate) = chosen else { return Ok(()) };
        // Sampling can miss a rare, huge subtree; each part's allowance keeps that from stalling.
        let (plan, allowance) = (self.in_parts(candidate), self.budget / 8);
        run::maximize(&self.tree, &plan, allowance, &mut self.outcome, self.context.control)
    }

    fn in_parts(&self, Candidate { plan, work }: Candidate) -> Passes {
        let tuning = self.context.tuning;
        let parts = ((work / tuning.part_work) as usize).clamp(1, tuning.most_parts);
        Passes { parts, ..plan }
    }
}
