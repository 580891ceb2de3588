//! Finding and proving the optimum of one tensor.
//!
//! The search goes in rounds of doubling budgets. Each round anneals, solves more suffixes and
//! estimates the plans, until some plan is cheap beside the budget; then that plan is run. Budgets
//! count work, not time, so every machine and thread count takes the same steps.

use serde::{Deserialize, Serialize};

use super::anneal::{Annealer, see_saw};
use super::order::{self, Profile, approximate};
use super::plan::{Parts, Plan};
use super::suffix::Suffixes;
use super::tree::Tree;
use super::walk::Walk;
use crate::base::control::{Control, Part};
use crate::base::error::Result;
use crate::base::outcome::{Effort, Strategy};
use crate::nonlocal::symmetry::Group;
use crate::nonlocal::tensor::Tensor;

/// A plan is run once it costs at most this many times the round's budget.
const PATIENCE: f64 = 192.0;
/// From this budget on, each round also proves the lowest bound that it can afford.
const BOUND_FROM: u64 = 1 << 24;

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub control: &'a Control,
    pub symmetry: bool,
    pub plan_above: u64,
}

#[derive(Clone, Copy)]
pub struct Goal {
    /// Scores below this are of no interest.
    pub floor: u128,
    /// The search gives up after about this much work.
    pub allowance: u64,
}

impl Goal {
    pub const BEST: Self = Self { floor: 0, allowance: u64::MAX };
}

/// A score, and the tables of the first player or of all of them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Best {
    pub score: u128,
    pub strategy: Strategy,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub best: Option<Best>,
    /// No strategy scores more.
    pub bound: u128,
    pub work: u64,
    pub effort: Effort,
}

impl Outcome {
    /// Of equal scores, the earlier find stays.
    fn offer(&mut self, best: Best) {
        if self.best.as_ref().is_none_or(|known| best.score > known.score) {
            self.best = Some(best);
        }
    }

    fn absorb(&mut self, other: Self) {
        other.best.into_iter().for_each(|best| self.offer(best));
        self.work = self.work.saturating_add(other.work);
        self.effort += other.effort;
    }
}

pub fn maximize(tensor: &Tensor, goal: Goal, settings: Settings) -> Result<Outcome> {
    if tensor.players() == 1 {
        let (table, score) = tensor.best_answers(0, &tensor.scores);
        return Ok(Outcome {
            best: Some(Best { score, strategy: vec![table] }),
            bound: score,
            ..Outcome::default()
        });
    }
    let mut search = Search::new(tensor, goal, settings);
    if let Some(plan) = search.prepare(None)? {
        search.run(&plan, settings.control)?;
    }
    Ok(search.outcome)
}

/// Adds the other players' best tables to the first player's.
pub fn complete(tensor: &Tensor, best: Option<Best>, settings: Settings) -> Result<Best> {
    let Some(mut best) = best else {
        return Ok(see_saw(
            tensor,
            tensor.scenario.questions().into_iter().map(|count| vec![0; count]).collect(),
        ));
    };
    if best.strategy.len() < tensor.players() {
        let (rest, settings) = (
            tensor.after(&best.strategy[0]),
            Settings { control: &settings.control.aside(), ..settings },
        );
        let others = complete(
            &rest,
            maximize(&rest, Goal { floor: best.score, ..Goal::BEST }, settings)?.best,
            settings,
        )?;
        best.score = others.score;
        best.strategy.extend(others.strategy);
    }
    Ok(best)
}

/// The work of visiting every strategy, where the last player but one fills the lanes.
fn work_without_pruning(tensor: &Tensor) -> f64 {
    let last = tensor.players() - 1;
    let strategies = |player: usize| {
        tensor.scenario.answers(player).iter().map(|&answers| answers as f64).product::<f64>()
    };
    let pair =
        (strategies(last - 1) / 64.0).max(1.0) * (80 + 2 * tensor.scenario.slots(last)) as f64;
    (0..last - 1).fold(pair, |work, player| (work + 4000.0) * strategies(player))
}

pub struct Search<'a> {
    pub tree: Tree<'a>,
    goal: Goal,
    settings: Settings<'a>,
    suffixes: Suffixes,
    /// Empty for a game that is too small to plan for.
    moments: Vec<(f64, f64)>,
    outcome: Outcome,
}

impl<'a> Search<'a> {
    pub fn new(tensor: &'a Tensor, goal: Goal, settings: Settings<'a>) -> Self {
        let (moments, order) = if work_without_pruning(tensor) <= settings.plan_above as f64 {
            (vec![], (0..tensor.scenario.answers(0).len()).collect())
        } else {
            let moments = order::moments(tensor);
            let order = order::by_conflict(tensor, &moments);
            (moments, order)
        };
        let tree = Tree::new(tensor, &order, settings);
        let suffixes = Suffixes::new(&tree);
        let outcome = Outcome {
            bound: suffixes.bounds[0],
            work: 2000 + 12 * tensor.scores.len() as u64,
            ..Outcome::default()
        };
        Self { tree, goal, settings, suffixes, moments, outcome }
    }

    /// The least score that is still worth looking for.
    fn target(&self) -> u128 {
        self.outcome.best.as_ref().map_or(0, |best| best.score + 1).max(self.goal.floor)
    }

    /// The plan to run, or `None` if the search is over already.
    ///
    /// With `copies`, the plan is for meeting every strategy that reaches the floor, and uses only
    /// symmetries that keep `copies(player, question, answer)`.
    pub fn prepare(
        &mut self,
        copies: Option<&dyn Fn(usize, usize, usize) -> u64>,
    ) -> Result<Option<Plan>> {
        let listing = copies.is_some();
        if self.moments.is_empty() {
            return Ok((self.target() <= self.outcome.bound)
                .then(|| Plan::straight(self.target(), &self.suffixes.bounds)));
        }
        let (tensor, control) = (self.tree.tensor, &self.settings.control.aside());
        let mut annealer = Annealer::new(tensor, &self.moments, self.outcome.bound);
        let profiles = order::profiles(tensor, &self.moments);
        let mut reorder_at = (self.settings.plan_above >> 12) as f64
            * (tensor.scores.len() * tensor.scenario.slots(0)) as f64;
        let mut look_at = 40 * tensor.scores.len() as u64;
        let mut budget = self.settings.plan_above.max(256);
        loop {
            self.outcome.offer(annealer.search(budget, control));
            self.outcome.work += budget;
            if self.tree.blocks.len() > 1 {
                self.outcome.work += self.suffixes.extend(&self.tree, budget / 2, control);
            }
            self.outcome.bound = self.outcome.bound.min(self.suffixes.bounds[0]);
            if self.suffixes.first_solved == 0 {
                let blocks: Vec<usize> = (0..self.tree.blocks.len()).collect();
                let strategy = vec![self.tree.table(&blocks, &self.suffixes.optimum.path)];
                self.outcome.offer(Best { score: self.suffixes.optimum.score, strategy });
            }
            let target = if listing { self.goal.floor } else { self.target() };
            if target > self.outcome.bound
                || control.stopped()
                || self.outcome.work > self.goal.allowance
            {
                return Ok(None);
            }
            let mut plan = self.cheapest_plan(target, &profiles, budget, control);
            if plan.estimate.is_finite() && plan.estimate.min(64.0 * budget as f64) > reorder_at {
                reorder_at = f64::INFINITY;
                if let Some(better) = self.try_contrast(&plan, &profiles, control) {
                    (plan, look_at) = (better, look_at.min(40 * tensor.scores.len() as u64));
                }
            }
            // The look for symmetry costs a few passes over the table when there is none, and is
            // made again whenever the budget has grown enough to list more of the group.
            let affordable = (plan.estimate / 16.0).min(16.0 * budget as f64) as u64;
            if self.settings.symmetry && affordable >= look_at.min(self.settings.plan_above << 8) {
                self.tree.group = Group::find(
                    tensor,
                    &self.tree.blocks,
                    copies.unwrap_or(&|_, _, _| 1),
                    affordable.max(1 << 16),
                );
                look_at = if affordable >= 1 << 28 { u64::MAX } else { 16 * affordable };
                plan = self.cheapest_plan(target, &profiles, budget, control);
            }
            // Every shard repeats the planning, so a long search plans relatively less.
            let patience = if budget >= BOUND_FROM { 2.0 * PATIENCE } else { PATIENCE };
            let fits = plan.estimate
                <= (self.goal.allowance - self.outcome.work.min(self.goal.allowance)) as f64;
            if self.tree.blocks.len() == 1 || (fits && plan.estimate <= patience * budget as f64) {
                return Ok(Some(plan));
            }
            if budget >= BOUND_FROM && !listing {
                self.lower_the_bound(&profiles, budget, control)?;
            }
            budget = budget.saturating_mul(2).min(1 << 56);
        }
    }

    /// Changes to the order by contrast, with a plan for it, if that looks clearly cheaper.
    fn try_contrast(
        &mut self,
        current: &Plan,
        profiles: &[Profile],
        control: &Control,
    ) -> Option<Plan> {
        let tensor = self.tree.tensor;
        let mut tree =
            Tree::new(tensor, &order::by_contrast(tensor, self.tree.blocks[0][0]), self.settings);
        let mut suffixes = Suffixes::new(&tree);
        // The choice lasts, so it gets larger samples than the round's other estimates.
        let allowance = (current.estimate / 256.0).clamp(1e5, 2e7) as u64;
        let mut old = current.clone();
        self.outcome.work += old.sample(&self.tree, allowance, control);
        // The new tree has no symmetry yet; a global flip, at least, will be found again.
        let to_beat = 0.8 * old.estimate * self.tree.group.order().min(2) as f64;
        std::mem::swap(&mut self.tree, &mut tree);
        std::mem::swap(&mut self.suffixes, &mut suffixes);
        let mut plan = self.statistical_plan(current.target, profiles);
        self.outcome.work += plan.sample(&self.tree, allowance, control);
        if plan.estimate < to_beat {
            return Some(plan);
        }
        (self.tree, self.suffixes) = (tree, suffixes);
        None
    }

    /// Shares that give each block its mean under random play, and divide the rest by spread.
    fn statistical_plan(&self, target: u128, profiles: &[Profile]) -> Plan {
        let (means, spreads) =
            profiles.iter().fold((0.0, 0.0), |sum, one| (sum.0 + one.mean, sum.1 + one.spread));
        let surplus = (approximate(target) - means) / spreads.max(f64::MIN_POSITIVE);
        self.plan_with(target, |question| {
            profiles[question].mean + surplus * profiles[question].spread
        })
    }

    fn plan_with(&self, target: u128, share: impl Fn(usize) -> f64) -> Plan {
        let weights: Vec<f64> =
            self.tree.blocks.iter().map(|block| block.iter().copied().map(&share).sum()).collect();
        Plan::rotating(target, &self.suffixes.bounds, &weights)
    }

    fn cheapest_plan(
        &mut self,
        target: u128,
        profiles: &[Profile],
        budget: u64,
        control: &Control,
    ) -> Plan {
        let tensor = self.tree.tensor;
        let straight = Plan::straight(target, &self.suffixes.bounds);
        if self.tree.blocks.len() == 1 {
            return Plan { estimate: work_without_pruning(tensor), ..straight };
        }
        let mut plans = vec![self.statistical_plan(target, profiles)];
        // Where the questions are unlike each other, the best strategy so far knows them better.
        if let Some(best) =
            self.outcome.best.as_ref().filter(|best| best.strategy.len() == tensor.players())
        {
            let earned = tensor.earnings(0, &best.strategy);
            plans.push(self.plan_with(target, |x| {
                approximate(earned[tensor.scenario.slots_of(0, x).start + best.strategy[0][x]])
            }));
        }
        // Suffixes alone compete only once few blocks are left above them.
        plans.extend((self.suffixes.first_solved <= 2).then_some(straight));
        for (index, plan) in plans.iter_mut().enumerate() {
            self.outcome.work +=
                plan.sample(&self.tree, (budget / 4).clamp(1 << 15, 1 << 26), control);
            // Estimates are noisy, so the usual winner keeps its place unless it is clearly beaten.
            plan.estimate *= if index == 0 { 1.0 } else { 3.0 };
        }
        plans.into_iter().min_by(|a, b| a.estimate.total_cmp(&b.estimate)).expect("there is a plan")
    }

    /// Refutes the lowest target that `budget` pays for, so that a search that is cut short has a
    /// bound worth reporting.
    fn lower_the_bound(
        &mut self,
        profiles: &[Profile],
        budget: u64,
        control: &Control,
    ) -> Result<()> {
        let (mut low, mut high, mut chosen) = (self.target(), self.outcome.bound + 1, None);
        for _ in 0..8 {
            let middle = low + high.saturating_sub(low) / 2;
            let mut plan = self.statistical_plan(middle, profiles);
            self.outcome.work += plan.sample(&self.tree, (budget / 64).min(1 << 26), control);
            if plan.estimate <= budget as f64 / 2.0 {
                (high, chosen) = (middle, Some(plan))
            } else {
                low = middle
            }
        }
        let Some(plan) = chosen else { return Ok(()) };
        // Sampling can miss a rare, huge subtree; each part's allowance keeps that from stalling the round.
        let allowance = std::mem::replace(&mut self.goal.allowance, budget / 8);
        let result = self.run(&plan, control);
        self.goal.allowance = allowance;
        result
    }

    /// Searches every part of `plan`. Parts share nothing, so their finds do not depend on timing.
    fn run(&mut self, plan: &Plan, control: &Control) -> Result<()> {
        let (tree, allowance) = (&self.tree, self.goal.allowance);
        let mut walk = Walk::new(tree, control);
        walk.allowance = allowance;
        let parts = Parts::new(plan, &mut walk);
        self.outcome.absorb(Outcome { work: walk.work, effort: walk.effort, ..Outcome::default() });
        let Ok(parts) = parts else { return Ok(()) };
        let search = |walk: &mut Walk, part: usize| {
            let (mut outcome, start) = (Outcome::default(), walk.work);
            (walk.target, walk.allowance) = (plan.target, start.saturating_add(allowance));
            walk.restart();
            let finished = parts.roots(part).all(|(pass, root)| {
                let (pass, mut found) = (&parts.passes[*pass], None);
                let finished = walk.improve(pass, root, &mut found).is_ok();
                found.into_iter().for_each(|end| {
                    outcome.offer(Best {
                        score: end.score,
                        strategy: vec![tree.table(&pass.blocks, &end.path)],
                    })
                });
                finished
            });
            (outcome.work, outcome.effort) = (walk.work - start, walk.effort);
            Ok(if finished { Part::Done(outcome) } else { Part::Cut(outcome) })
        };
        let merge = |mut first: Outcome, second| {
            first.absorb(second);
            first
        };
        let stage = || format!("solve/{}/{}", plan.fingerprint(tree), parts.count);
        let gathered =
            control.gather(stage, parts.count, || Walk::new(tree, control), search, merge)?;
        let found = gathered.result.best.as_ref().map(|best| best.score);
        if gathered.missing.is_empty() {
            self.outcome.bound =
                self.outcome.bound.min(found.unwrap_or(plan.target.saturating_sub(1)));
        }
        self.outcome.absorb(gathered.result);
        Ok(())
    }
}
