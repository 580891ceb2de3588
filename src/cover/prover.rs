//! The embedded SAT solver, CaDiCaL. Its budgets count conflicts, so its answers repeat.

use super::formula::{Formula, variable};
use super::{Choice, Cover};
use crate::base::control::Control;

pub enum Answer {
    Found(Choice),
    Impossible,
    Unknown,
}

struct Watch(Control);

impl cadical::Callbacks for Watch {
    fn terminate(&mut self) -> bool {
        self.0.stopped()
    }
}

pub struct Prover {
    solver: cadical::Solver<Watch>,
    too_many: Vec<i32>,
}

impl Prover {
    pub fn new(formula: Formula, control: &Control) -> Self {
        let mut solver =
            cadical::Solver::with_config("unsat").expect("CaDiCaL has this configuration");
        formula.each_clause().for_each(|clause| solver.add_clause(clause.iter().copied()));
        solver.set_callbacks(Some(Watch(control.aside())));
        Self { solver, too_many: formula.too_many }
    }

    /// Whether some choice loses at most `most_lost` inputs. What is learnt carries over to later calls.
    pub fn ask(&mut self, cover: &Cover, most_lost: usize, conflicts: u64) -> Answer {
        self.solver
            .set_limit("conflicts", conflicts.min(i32::MAX as u64) as i32)
            .expect("CaDiCaL has this limit");
        match self.solver.solve_with(self.too_many.get(most_lost).map(|over| -over)) {
            Some(true) => {
                let picked = |mask: u64, literal| {
                    mask << 1 | u64::from(self.solver.value(variable(literal)) == Some(true))
                };
                Answer::Found(
                    (0..cover.picks.len())
                        .map(|cell| cover.literals_of(cell).rev().fold(0, picked))
                        .collect(),
                )
            }
            Some(false) => Answer::Impossible,
            None => Answer::Unknown,
        }
    }
}
