//! Many inequalities of one shape, solved in one call.

use nocomm::{Control, Hints, Notation, Solver};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rayon::prelude::*;

use crate::running::{raise, run};

/// A thread takes this many games at a time, if that leaves every thread several turns.
const LARGEST_BATCH: usize = 1024;
const TURNS_PER_THREAD: usize = 8;

/// Each game's value, as its low and high 64 bits, and its answers, as 32 bits each.
#[derive(Default)]
struct Solved {
    values: Vec<u8>,
    answers: Vec<u8>,
}

struct Stack<'a> {
    answers: Vec<Vec<usize>>,
    notation: Notation,
    hints: Hints<'a>,
    /// The bytes of each game's 64-bit coefficients.
    size: usize,
}

impl Stack<'_> {
    fn solve(&self, games: &[u8], control: &Control) -> nocomm::Result<Solved> {
        let mut solver = Solver::new(self.answers.clone(), self.notation)?;
        let mut solved = Solved::default();
        let mut coefficients = vec![];
        // After Ctrl-C the caller raises, so what is left need not be solved.
        for game in games.chunks(self.size).take_while(|_| !control.stopped()) {
            coefficients.clear();
            coefficients.extend(game.as_chunks().0.iter().map(|word| i64::from_ne_bytes(*word)));
            let optimum = solver.solve(&coefficients, &self.hints, control)?;
            solved.values.extend(optimum.value.to_le_bytes());
            for &answer in optimum.strategy.iter().flatten() {
                solved.answers.extend((answer as u32).to_ne_bytes());
            }
        }
        Ok(solved)
    }
}

#[pyfunction]
pub fn solve_many<'py>(
    py: Python<'py>,
    games: &[u8],
    answers: Vec<Vec<usize>>,
    notation: &str,
    minimize: bool,
    threads: usize,
) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
    let notation = notation.parse().map_err(raise)?;
    let size =
        size_of::<i64>() * Solver::new(answers.clone(), notation).map_err(raise)?.coefficients();
    let stack = Stack { answers, notation, hints: Hints::default().with_minimize(minimize), size };
    let batches: Vec<Solved> = run(py, threads, |control| {
        let turns = TURNS_PER_THREAD * rayon::current_num_threads();
        let batch = (games.len() / size / turns).clamp(1, LARGEST_BATCH);
        games.par_chunks(batch * size).map(|games| stack.solve(games, control)).collect()
    })?;
    let (values, answers): (Vec<_>, Vec<_>) =
        batches.into_iter().map(|solved| (solved.values, solved.answers)).unzip();
    Ok((PyByteArray::new(py, &values.concat()), PyByteArray::new(py, &answers.concat())))
}
