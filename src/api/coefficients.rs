//! A nonlocal game's sizes and numbers, for a program to read.

use num_bigint::BigInt;

use super::game::Game;
use crate::base::error::Result;
use crate::base::radix;
use crate::formats::games::array::Array;

/// How many questions and answers each player has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// Each player's number of questions.
    pub questions: Vec<usize>,
    /// `answers[player][question]` is a number of answers.
    pub answers: Vec<Vec<usize>>,
}

/// The exact weights `[a][b][x][y]`, which include the probabilities of the questions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coefficients {
    /// The lengths of the axes: each player's most answers, then each player's questions.
    pub shape: Vec<usize>,
    /// The weights times `denominator`. The last axis runs fastest.
    pub numerators: Vec<i128>,
    /// What every numerator is divided by.
    pub denominator: BigInt,
}

impl Game {
    /// The numbers of questions and answers of a nonlocal game.
    pub fn shape(&self) -> Result<Shape> {
        let scenario = &self.nonlocal("a shape")?.scenario;
        Ok(Shape { questions: scenario.questions(), answers: scenario.all_answers().to_vec() })
    }

    /// The weights of a nonlocal game, on the axes that [`Game::from_array`] takes.
    ///
    /// A question with fewer answers than the most repeats its last one, which changes no value.
    ///
    /// ```
    /// let chsh = nocomm::Game::open("chsh")?;
    /// assert_eq!(chsh.shape()?.questions, [2, 2]);
    /// let weights = chsh.coefficients()?;
    /// assert_eq!(weights.numerators[..4], [1, 1, 1, 0]);
    /// assert_eq!(weights.denominator, 4.into());
    /// # Ok::<(), nocomm::Error>(())
    /// ```
    pub fn coefficients(&self) -> Result<Coefficients> {
        let game = self.nonlocal("a table of coefficients")?;
        let scenario = &game.scenario;
        let shape = [scenario.most_answers(), scenario.questions()].concat();
        let mut numerators = Vec::with_capacity(Array::size(&shape)?);
        let mut answers = vec![0; scenario.players()];
        radix::for_each(&shape, |digits| {
            let (padded, questions) = digits.split_at(scenario.players());
            for (player, answer) in answers.iter_mut().enumerate() {
                let last = scenario.answers(player)[questions[player]] - 1;
                *answer = padded[player].min(last);
            }
            numerators.push(game.table.weight(questions, &answers));
        });
        Ok(Coefficients { shape, numerators, denominator: game.table.denominator().clone() })
    }
}
