//! The work that `bench` times, each piece with a check that does not use the kernel it times.

use std::hash::{Hash, Hasher};

use num_traits::ToPrimitive;

use crate::api::{CensusOptions, Game, MatrixOptions, SolveOptions};
use crate::base::control::Control;
use crate::base::error::{Result, recheck};
use crate::base::exact::{integer, ratio, to_f64};
use crate::matrix::Draws;

pub struct Workload {
    pub name: &'static str,
    pub unit: &'static str,
    /// Takes the size, each step of which about doubles the work.
    pub run: fn(u32, &Control) -> Result<Outcome>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Outcome {
    pub evaluated: u64,
    pub pruned: u64,
    digest: u64,
}

impl Outcome {
    fn new(evaluated: u64, answer: impl Hash) -> Self {
        let mut hasher = rustc_hash::FxHasher::default();
        answer.hash(&mut hasher);
        Self { evaluated, pruned: 0, digest: hasher.finish() }
    }
}

pub static WORKLOADS: [Workload; 5] = [
    Workload { name: "matrix", unit: "pairs", run: matrix },
    Workload { name: "monte-carlo", unit: "rounds", run: monte_carlo },
    Workload { name: "csv", unit: "cells", run: csv },
    Workload { name: "solver", unit: "strategies", run: solver },
    Workload { name: "hats", unit: "colourings", run: hats },
];

fn affine() -> Option<String> {
    Some("affine".to_owned())
}

/// Over all affine strategies each of the five guesses is uniform, which fixes the mean.
fn matrix(size: u32, control: &Control) -> Result<Outcome> {
    let (game, options) =
        (Game::open("hats")?, CensusOptions { family: affine(), ..Default::default() });
    let mut outcome = Outcome::default();
    for _ in 0..1 << size {
        let census = game.census(&options, control)?;
        recheck!(
            census.mean() == integer(1) - ratio(2, 3).pow(5),
            "the affine census has the wrong mean"
        );
        outcome =
            Outcome::new(outcome.evaluated + census.total().to_u64().unwrap_or(0), census.counts);
    }
    Ok(outcome)
}

fn monte_carlo(size: u32, control: &Control) -> Result<Outcome> {
    let (game, rounds) = (Game::open("magic-square")?, 50_000 << size);
    let options = MatrixOptions {
        rounds: Some(rounds),
        draws: Some(Draws::Independent),
        ..Default::default()
    };
    let (sampled, exact) =
        (game.matrix(&options, control)?, game.matrix(&MatrixOptions::default(), control)?);
    let (wins, rates) =
        (sampled.wins(0..sampled.shape().0, control)?, exact.rates(0..exact.shape().0, control)?);
    let close = |(&wins, rate): (&i64, f64)| {
        (wins as f64 * to_f64(sampled.unit()) - rate).abs() <= 3.0 / (rounds as f64).sqrt()
    };
    recheck!(
        wins.iter().zip(rates).all(close),
        "a sampled cell is over six standard deviations from the exact one"
    );
    Ok(Outcome::new(wins.len() as u64 * rounds, wins))
}

/// Keeps the length of what it is given, and the start.
#[derive(Default, Hash)]
struct Sink(u64, Vec<u8>);

impl std::io::Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0 += bytes.len() as u64;
        self.1.extend(bytes.iter().take((1usize << 19).saturating_sub(self.1.len())));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn csv(size: u32, control: &Control) -> Result<Outcome> {
    let matrix = Game::open("hats")?
        .matrix(&MatrixOptions { family: affine(), ..Default::default() }, control)?;
    let (mut sink, (rows, columns)) = (Sink::default(), matrix.shape());
    for _ in 0..(1u32 << size).div_ceil(2) {
        matrix.write_csv(&mut sink, control)?;
    }
    let text = String::from_utf8_lossy(&sink.1).into_owned();
    let written = text
        .lines()
        .nth(1)
        .unwrap_or("")
        .split(',')
        .skip(1)
        .map(|cell| cell.parse::<f64>().unwrap_or(f64::NAN));
    let matching = written
        .zip(matrix.rates(0..1, control)?)
        .filter(|(written, rate)| (written - rate).abs() < 1e-6)
        .count();
    recheck!(matching as u64 == columns, "the first row of the CSV does not read back");
    Ok(Outcome::new(rows * columns * (1u64 << size).div_ceil(2), sink))
}

/// `solve` rescores its strategy with the plain evaluator.
fn solver(size: u32, control: &Control) -> Result<Outcome> {
    let solution = Game::open(&format!("random:questions={},answers=4,seed=1", 24 + size))?
        .solve(&SolveOptions::default(), control)?;
    control.check()?;
    recheck!(solution.proved, "the search ended without a proof");
    Ok(Outcome {
        pruned: solution.effort.pruned,
        ..Outcome::new(solution.effort.evaluated, solution.strategy)
    })
}

/// Players who all name one colour fail independently, which fixes the value.
fn hats(size: u32, control: &Control) -> Result<Outcome> {
    let players = 29 + size.min(7);
    let game = Game::open(&format!("hats:graph=C{players},colors=2"))?;
    let evaluation =
        game.evaluate(&game.strategy("constant", control)?, &Default::default(), control)?;
    recheck!(
        evaluation.value == Some(integer(1) - ratio(1, 1u64 << players)),
        "constant guesses have the wrong value"
    );
    Ok(Outcome::new(1 << players, evaluation.lost))
}
