//! Local search under many symmetries, in turns with the SAT solver.

use super::local::LocalSearch;
use super::quotient::Quotient;
use super::{Answer, Choice, Cover, Formula, Prover, Symmetry};
use crate::base::control::Control;

/// The SAT solver is left out when counting the lost inputs would take more clauses than this.
const MAX_COUNTER: usize = 1 << 22;
/// Steps of local search that take about as long as one conflict.
pub const STEPS_PER_CONFLICT: u64 = 128;

/// Symmetries to impose on a search, and what to call them.
pub type Imposed = (String, Vec<Symmetry>);

/// Keeps the best choice over a series of local searches.
pub struct Seeker {
    pub best: Choice,
    pub lost: usize,
    pub found_by: String,
    attempts: u64,
}

impl Seeker {
    pub fn new(cover: &Cover) -> Self {
        let best: Choice = cover.picks.iter().map(|&picks| u64::MAX >> (64 - picks)).collect();
        Self { lost: cover.lost(&best), best, found_by: "constant guesses".into(), attempts: 0 }
    }

    pub fn offer(&mut self, cover: &Cover, choice: Choice, found_by: impl FnOnce() -> String) {
        let lost = cover.lost(&choice);
        if lost < self.lost {
            (self.best, self.lost, self.found_by) = (choice, lost, found_by());
        }
    }

    /// Spends about `steps` steps, or less if a choice loses at most `goal` inputs. Which symmetry
    /// helps cannot be known beforehand, so each attempt takes the next from `imposed`.
    pub fn seek(
        &mut self,
        cover: &Cover,
        imposed: impl Fn(u64) -> Imposed,
        steps: u64,
        goal: usize,
        control: &Control,
    ) {
        let set_up = (cover.literals.len() as u64 / 4).max(100);
        let mut spent = 0;
        while spent < steps && self.lost > goal && !control.stopped() {
            let (name, symmetries) = imposed(self.attempts);
            self.attempts += 1;
            spent += set_up;
            let Some(quotient) = Quotient::new(cover, &symmetries, control) else { continue };
            // Attempts grow longer, as well as more numerous, with the budget.
            let inputs = quotient.sizes.len() as u64;
            // In a sparse game each literal is in many inputs, which makes every step dearer.
            let cost =
                (quotient.cover.literals.len() / quotient.cover.literal_count() / 64).max(1) as u64;
            let length = ((8 * inputs).max((inputs * steps).isqrt()) / cost).max(200);
            let Some(search) = LocalSearch::new(&quotient, self.attempts, control) else { break };
            let choice = search.run(length, goal, control);
            self.offer(cover, quotient.lift(cover, &choice), || format!("local search{name}"));
            spent += length * cost;
        }
    }

    /// Closes in on the fewest lost inputs from both sides, and returns what has been proved of
    /// them, starting from `floor`. `symmetries` are those for the SAT solver to break. With
    /// `verdict_only` it stops as soon as some input must be lost.
    pub fn optimize<S: IntoIterator<Item = Symmetry>>(
        &mut self,
        cover: &Cover,
        imposed: impl Fn(u64) -> Imposed,
        symmetries: impl Fn() -> S,
        mut floor: usize,
        verdict_only: bool,
        control: &Control,
    ) -> usize {
        let mut prover = None;
        for steps in (14..48).map(|round| 1u64 << round) {
            if verdict_only && floor > 0 {
                break;
            }
            self.seek(cover, &imposed, steps, floor, control);
            if self.lost <= floor || control.stopped() {
                break;
            }
            let most_lost = if verdict_only { 0 } else { self.lost - 1 };
            if prover.is_none()
                && cover.inputs().len() * (most_lost + 1) <= MAX_COUNTER.min(steps as usize)
            {
                let Some(mut formula) = Formula::new(cover, most_lost, control) else { break };
                if formula.break_symmetries(symmetries(), control).is_none() {
                    break;
                }
                prover = Some(Prover::new(formula, control));
            }
            let Some(prover) = &mut prover else { continue };
            // Small allowances are refuted soonest, and each one tightens the bracket.
            let mut stride = 0;
            while self.lost > floor && floor <= most_lost {
                let most_lost = (floor + stride).min(self.lost - 1);
                match prover.ask(cover, most_lost, steps / STEPS_PER_CONFLICT * 2) {
                    Answer::Found(choice) => self.offer(cover, choice, || "the SAT solver".into()),
                    Answer::Impossible => (floor, stride) = (most_lost + 1, 2 * stride + 1),
                    Answer::Unknown => break,
                }
            }
        }
        floor
    }
}
