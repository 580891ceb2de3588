//! The best value over all no-signalling boxes, by linear programming in floating point.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::game::Nonlocal;
use crate::base::control::Control;
use crate::base::error::{Error, Result, require};
use crate::base::exact::{grouped, to_f64};

const MAX_VARIABLES: usize = 10_000;
const SPELL: Duration = Duration::from_millis(200);
/// How long the caller waits for the solver before looking at the control again.
const PATIENCE: Duration = Duration::from_millis(100);

pub fn no_signalling_value(game: &Nonlocal, control: &Control) -> Result<f64> {
    let scenario = &game.scenario;
    require!(
        scenario.entries() <= MAX_VARIABLES,
        "the linear program would have {} variables; the limit is 10,000",
        grouped(scenario.entries())
    );
    let weights = game.table.full()?;
    let largest = weights.iter().map(|weight| weight.abs()).max().unwrap_or(0).max(1);
    let mut problem = Problem::new(if game.minimize {
        OptimizationDirection::Minimize
    } else {
        OptimizationDirection::Maximize
    });
    let probability =
        |&weight: &i128| problem.add_var(weight as f64 / largest as f64, (0.0, f64::INFINITY));
    let variables: Vec<_> = weights.iter().map(probability).collect();

    // The first input's probabilities sum to 1, and no-signalling carries that to the others.
    let mut first = vec![];
    scenario.for_each_numbered_input(|input, cells| {
        if input == 0 {
            cells.for_each(|place| first.push((variables[place], 1.0)));
        }
    });
    problem.add_constraint(&first, ComparisonOp::Eq, 1.0);
    // Summed over one player's answers, a probability does not depend on that player's question.
    for player in 0..scenario.players() {
        let inner = scenario.stride(player);
        for (slab, others) in variables
            .chunks(inner * scenario.slots(player))
            .flat_map(|slab| (0..inner).map(move |others| (slab, others)))
        {
            let marginal = |question, sign| {
                scenario
                    .slots_of(player, question)
                    .map(move |slot| (slab[slot * inner + others], sign))
            };
            for question in 1..scenario.answers(player).len() {
                let terms: Vec<_> = marginal(0, 1.0).chain(marginal(question, -1.0)).collect();
                problem.add_constraint(&terms, ComparisonOp::Eq, 0.0);
            }
        }
    }
    Ok(optimum(problem, control)? * to_f64(&game.value_of(largest)))
}

/// Some steps of the solver take a second and cannot be interrupted. So it has a thread of its
/// own, which nobody waits for after a stop.
fn optimum(problem: Problem, control: &Control) -> Result<f64> {
    let (sender, solved) = channel();
    let watched = control.aside();
    std::thread::Builder::new().spawn(move || sender.send(solve_in_spells(problem, &watched)))?;
    loop {
        match solved.recv_timeout(PATIENCE) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => control.check()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::internal("the linear program's solver has failed"));
            }
        }
    }
}

/// The solver knows only time limits, so it runs in short spells.
fn solve_in_spells(mut problem: Problem, control: &Control) -> Result<f64> {
    problem.set_time_limit(SPELL);
    let failed = |error| Error::internal(format!("the linear program failed: {error}"));
    let mut outcome = problem.solve().map_err(failed)?;
    while !outcome.is_optimal() {
        control.check()?;
        outcome = outcome.resume().map_err(failed)?;
    }
    Ok(outcome.into_solution().map_err(|_| Error::stopped())?.objective())
}
