//! Solving one tensor: plan, then run.
//!
//! A search fixes the first player's table, and leaves a tensor of the other players. The engine
//! takes that on in turn, down to a lone player, who just picks the best answers.

use num_bigint::BigUint;

use super::plan::SearchPlan;
use super::planner::{self, Brief, Planned, Purpose, best_responses};
use super::run::{self, Best, Context, Goal, Leaf, Outcome, Parts, Subsolver, Tally};
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::outcome::Strategy;
use crate::base::radix;
use crate::nonlocal::presolve::Copies;
use crate::nonlocal::tensor::Tensor;
use crate::nonlocal::tuning::{Pruning, Tuning};

/// How much of the planning is left to the planner.
#[derive(Clone, Copy)]
pub enum Guidance<'a> {
    Free,
    Only(Pruning),
    Follow(&'a SearchPlan),
}

pub struct Engine<'a> {
    tuning: &'a Tuning,
    symmetry: bool,
    /// For planning and for the other players' games, neither of which is reported or recorded.
    aside: Control,
}

impl<'a> Engine<'a> {
    pub fn new(tuning: &'a Tuning, symmetry: bool, control: &Control) -> Self {
        Self { tuning, symmetry, aside: control.aside() }
    }

    fn context(&self) -> Context<'_> {
        Context { tuning: self.tuning, control: &self.aside, others: self }
    }

    /// The best score that `goal` asks for, and a bound. The search itself runs under `control`.
    pub fn maximize(&self, tensor: &Tensor, goal: Goal, control: &Control) -> Result<Outcome> {
        if tensor.players() == 1 {
            let (table, score) = tensor.best_answers(0, &tensor.scores);
            let best = Some(Best { score, strategy: vec![table] });
            let work = tensor.scores.len() as u64;
            return Ok(Outcome { best, bound: score, work, ..Outcome::default() });
        }
        Self::run(
            planner::plan(tensor, self.brief(goal, Purpose::Best), self.context())?,
            goal,
            control,
        )
    }

    /// As [`Engine::maximize`], for a part of the user's game. Also gives the plan.
    pub fn plan_and_maximize(
        &self,
        tensor: &Tensor,
        goal: Goal,
        guidance: Guidance,
        control: &Control,
    ) -> Result<(Outcome, SearchPlan)> {
        if tensor.players() == 1 {
            let plan =
                SearchPlan { questions: tensor.scenario.questions(), ..SearchPlan::default() };
            return Ok((self.maximize(tensor, goal, control)?, plan));
        }
        let (brief, context) = (self.brief(goal, Purpose::Best), self.context());
        let planned = match guidance {
            Guidance::Free => planner::plan(tensor, brief, context)?,
            Guidance::Only(only) => {
                planner::plan(tensor, Brief { only: Some(only), ..brief }, context)?
            }
            Guidance::Follow(plan) => planner::replay(tensor, plan, goal, context)?,
        };
        let plan = planned.describe(tensor);
        Ok((Self::run(planned, goal, control)?, plan))
    }

    fn brief<'b>(&self, goal: Goal, purpose: Purpose<'b>) -> Brief<'b> {
        Brief { goal, purpose, symmetry: self.symmetry, only: None }
    }

    fn run(mut planned: Planned, goal: Goal, control: &Control) -> Result<Outcome> {
        let search = planned.search();
        let mut outcome = planned.outcome;
        if let Some((tree, passes)) = search {
            outcome.known_to_all = (passes.parts > 1).then(|| passes.target.saturating_sub(1));
            run::maximize(&tree, &passes, goal.allowance, &mut outcome, control)?;
        }
        Ok(outcome)
    }

    /// A whole joint strategy, from what a search found: all tables, the first alone, or nothing.
    pub fn complete(&self, tensor: &Tensor, best: Option<Best>) -> Result<Best> {
        let Some(mut best) = best else {
            return Ok(best_responses(tensor, tensor.scenario.constant_strategy(), &self.aside));
        };
        if best.strategy.len() < tensor.players() {
            let rest = tensor.after(&best.strategy[0]);
            let found = self.maximize(&rest, Goal::at_least(best.score), &self.aside)?.best;
            // If that search is stopped, the others may score less than they could.
            let others = self.complete(&rest, found)?;
            best.score = others.score;
            best.strategy.extend(others.strategy);
        }
        Ok(best)
    }

    /// The optimum, which is at least `floor`, and the number of joint strategies that score it,
    /// each answer counted `copies` times. The higher the floor, the less work.
    pub fn count(
        &self,
        tensor: &Tensor,
        copies: &[Copies],
        floor: u128,
        control: &Control,
    ) -> Result<Tally> {
        if tensor.players() == 1 {
            let ways = |question| {
                best_slots(tensor, question).map(|slot| copies[0].of(slot) as usize).sum()
            };
            let ways: Vec<usize> = (0..tensor.scenario.answers(0).len()).map(ways).collect();
            let (_, score) = tensor.best_answers(0, &tensor.scores);
            return Ok(Tally { score, count: radix::count(&ways) });
        }
        self.with_parts(tensor, copies, floor, &mut |parts| run::count(parts, copies, control))
    }

    /// Visits `fixed`, extended by each joint strategy that scores `optimum`.
    pub fn list(
        &self,
        tensor: &Tensor,
        optimum: u128,
        fixed: &mut Strategy,
        visit: &mut dyn FnMut(&Strategy) -> Result<()>,
    ) -> Result<()> {
        if tensor.players() == 1 {
            return self.list_alone(tensor, fixed, visit);
        }
        let copies = vec![Copies::default(); tensor.players()];
        self.with_parts(tensor, &copies, optimum, &mut |parts| {
            (0..parts.count).try_for_each(|part| {
                run::for_each_table(parts, part, &mut |Leaf { table, .. }| {
                    fixed.push(table.to_vec());
                    self.list(&tensor.after(table), optimum, fixed, visit)?;
                    fixed.pop();
                    Ok(())
                })
            })
        })
    }

    /// A lone player's optima are all the ways to pick a best answer to each question.
    fn list_alone(
        &self,
        tensor: &Tensor,
        fixed: &mut Strategy,
        visit: &mut dyn FnMut(&Strategy) -> Result<()>,
    ) -> Result<()> {
        let questions = 0..tensor.scenario.answers(0).len();
        let ties: Vec<usize> = questions.map(|x| best_slots(tensor, x).count()).collect();
        // All the best answers, question after question.
        let mut best = vec![];
        for question in 0..ties.len() {
            let first = tensor.scenario.slots_of(0, question).start;
            best.extend(best_slots(tensor, question).map(|slot| (slot - first) as u32));
        }
        let starts = radix::offsets(&ties);
        let mut picks = vec![0; ties.len()];
        loop {
            self.aside.check()?;
            let table = starts.iter().zip(&picks).map(|(start, pick)| best[start + pick] as usize);
            fixed.push(table.collect());
            visit(fixed)?;
            fixed.pop();
            if radix::advance(&mut picks, &ties).is_none() {
                return Ok(());
            }
        }
    }

    /// Plans a search that meets every strategy that reaches `floor`, and hands its parts on.
    fn with_parts<R>(
        &self,
        tensor: &Tensor,
        copies: &[Copies],
        floor: u128,
        search: &mut dyn FnMut(&Parts) -> Result<R>,
    ) -> Result<R> {
        let (goal, purpose) = (Goal::at_least(floor), Purpose::Optima { copies });
        let mut planned = planner::plan(tensor, self.brief(goal, purpose), self.context())?;
        // Some strategy reaches the floor, so only a stop leaves nothing to search.
        let (tree, plan) = planned.search().ok_or_else(Error::stopped)?;
        let (parts, _) = Parts::new(&tree, &plan, goal.allowance);
        search(&parts.ok_or_else(Error::stopped)?)
    }
}

impl Subsolver for Engine<'_> {
    fn maximize_rest(&self, rest: &Tensor, goal: Goal) -> Result<Outcome> {
        self.maximize(rest, goal, &self.aside)
    }

    fn count_rest(&self, rest: &Tensor, copies: &[Copies], optimum: u128) -> Result<BigUint> {
        Ok(self.count(rest, copies, optimum, &self.aside)?.count)
    }
}

/// The slots of a lone player's best answers to a question.
fn best_slots(tensor: &Tensor, question: usize) -> impl Iterator<Item = usize> {
    let slots = tensor.scenario.slots_of(0, question);
    let top = tensor.scores[slots.clone()].iter().max();
    slots.filter(move |&slot| Some(&tensor.scores[slot]) == top)
}
