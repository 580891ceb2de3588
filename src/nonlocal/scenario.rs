//! Who is asked what, and where each weight lies in a game's table.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result, require};
use crate::base::exact::roughly;
use crate::base::radix;

/// The most weights that a game's table may have.
pub const MAX_ENTRIES: usize = 1 << 24;
pub const MAX_PLAYERS: usize = 24;

/// The number of answers to each question of each player.
///
/// A table has one axis per player, the first player's slowest. An axis has one *slot* for each
/// answer to each question, question by question.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<usize>>", into = "Vec<Vec<usize>>")]
pub struct Scenario {
    answers: Vec<Vec<usize>>,
    starts: Vec<Vec<usize>>,
    strides: Vec<usize>,
}

impl TryFrom<Vec<Vec<usize>>> for Scenario {
    type Error = Error;
    fn try_from(answers: Vec<Vec<usize>>) -> Result<Self> {
        Self::new(answers)
    }
}

impl From<Scenario> for Vec<Vec<usize>> {
    fn from(scenario: Scenario) -> Self {
        scenario.answers
    }
}

impl Scenario {
    pub fn new(answers: Vec<Vec<usize>>) -> Result<Self> {
        for (player, questions) in answers.iter().enumerate() {
            require!(!questions.is_empty(), "player {player} has no questions");
            require!(!questions.contains(&0), "player {player} has a question with no answers");
        }
        Self::check_size(answers.iter().map(|own| own.iter().map(|&count| count as f64).sum()))?;
        Ok(Self::trusted(answers))
    }

    /// For a part or a rearrangement of a scenario that has been checked.
    pub(super) fn trusted(answers: Vec<Vec<usize>>) -> Self {
        let starts: Vec<_> = answers.iter().map(|own| radix::offsets(own)).collect();
        let slots: Vec<_> = starts.iter().map(|own| own[own.len() - 1]).collect();
        Self { answers, starts, strides: radix::strides(&slots) }
    }

    /// Each player has `(questions, answers)`.
    pub fn uniform(players: &[(usize, usize)]) -> Result<Self> {
        Self::check_size(
            players.iter().map(|&(questions, answers)| questions as f64 * answers.max(1) as f64),
        )?;
        Self::new(players.iter().map(|&(questions, answers)| vec![answers; questions]).collect())
    }

    /// Refuses a table with axes of these lengths if it is too large, before any of it is made.
    pub fn check_size(slots: impl ExactSizeIterator<Item = f64>) -> Result<()> {
        let players = slots.len();
        require!(
            (1..=MAX_PLAYERS).contains(&players),
            "a game has 1 to {MAX_PLAYERS} players, not {players}"
        );
        let digits: f64 = slots.map(|slots| slots.max(1.0).log10()).sum();
        let limit = (MAX_ENTRIES as f64 + 0.5).log10();
        let size = if digits.is_finite() { roughly(digits) } else { "over 1e308".to_owned() };
        require!(
            digits <= limit,
            "the game's table would have {size} weights; the limit is 16,777,216"
        );
        Ok(())
    }

    pub fn players(&self) -> usize {
        self.answers.len()
    }

    pub fn all_answers(&self) -> &[Vec<usize>] {
        &self.answers
    }

    pub fn answers(&self, player: usize) -> &[usize] {
        &self.answers[player]
    }

    pub fn most_answers(&self) -> Vec<usize> {
        self.answers.iter().map(|own| own.iter().copied().max().unwrap_or(1)).collect()
    }

    /// The number of questions of each player: the radices of an input.
    pub fn questions(&self) -> Vec<usize> {
        self.answers.iter().map(Vec::len).collect()
    }

    pub fn inputs(&self) -> usize {
        self.answers.iter().map(Vec::len).product()
    }

    pub fn slots(&self, player: usize) -> usize {
        self.starts[player][self.answers[player].len()]
    }

    #[inline]
    pub fn slots_of(&self, player: usize, question: usize) -> Range<usize> {
        self.starts[player][question]..self.starts[player][question + 1]
    }

    /// The question that each of a player's slots belongs to.
    pub fn owners(&self, player: usize) -> Vec<usize> {
        let repeated = self.answers[player].iter().enumerate();
        repeated.flat_map(|(question, &count)| std::iter::repeat_n(question, count)).collect()
    }

    pub fn stride(&self, player: usize) -> usize {
        self.strides[player]
    }

    pub fn entries(&self) -> usize {
        self.strides[0] * self.slots(0)
    }

    pub fn has(&self, questions: &[usize], answers: &[usize]) -> bool {
        let fits = |player: usize| {
            self.answers[player]
                .get(questions[player])
                .is_some_and(|&count| answers[player] < count)
        };
        questions.len() == self.players()
            && answers.len() == self.players()
            && (0..self.players()).all(fits)
    }

    #[inline]
    pub fn index(&self, questions: &[usize], answers: &[usize]) -> usize {
        (0..self.players())
            .map(|p| (self.starts[p][questions[p]] + answers[p]) * self.strides[p])
            .sum()
    }

    /// Visits every entry of the table in order, as `visit(input, questions, answers)`.
    pub fn for_each_entry(&self, mut visit: impl FnMut(usize, &[usize], &[usize])) {
        let (mut questions, mut answers) = (vec![0; self.players()], vec![0; self.players()]);
        let input_strides = radix::strides(&self.questions());
        let mut input = 0;
        for _ in 0..self.entries() {
            visit(input, &questions, &answers);
            for player in (0..self.players()).rev() {
                answers[player] += 1;
                if answers[player] < self.answers[player][questions[player]] {
                    break;
                }
                (answers[player], questions[player]) = (0, questions[player] + 1);
                input += input_strides[player];
                if questions[player] < self.answers[player].len() {
                    break;
                }
                input -= input_strides[player] * std::mem::take(&mut questions[player]);
            }
        }
    }

    /// The table whose entries are `entry(input, questions, answers)`.
    pub fn tabulate<T>(&self, mut entry: impl FnMut(usize, &[usize], &[usize]) -> T) -> Vec<T> {
        let mut table = Vec::with_capacity(self.entries());
        self.for_each_entry(|input, questions, answers| {
            table.push(entry(input, questions, answers))
        });
        table
    }

    /// Visits a table's entries in order, as `visit(input, entry)`.
    #[inline]
    pub fn zip_inputs<T>(
        &self,
        table: impl IntoIterator<Item = T>,
        mut visit: impl FnMut(usize, T),
    ) {
        let last = self.players() - 1;
        let mut firsts = vec![0];
        for player in 0..last {
            let (owners, questions) = (self.owners(player), self.answers[player].len());
            firsts = firsts
                .iter()
                .flat_map(|first| owners.iter().map(move |x| first * questions + x))
                .collect();
        }
        let (owners, mut table) = (self.owners(last), table.into_iter());
        for first in firsts {
            let first = first * self.answers[last].len();
            owners
                .iter()
                .zip(table.by_ref())
                .for_each(|(question, entry)| visit(first + question, entry));
        }
    }

    /// The least and the greatest entry of each input.
    pub fn ranges<T: Ord + Copy>(&self, table: &[T]) -> Vec<(T, T)> {
        let mut ranges: Vec<Option<(T, T)>> = vec![None; self.inputs()];
        self.zip_inputs(table, |input, &entry| {
            let (least, most) = ranges[input].unwrap_or((entry, entry));
            ranges[input] = Some((least.min(entry), most.max(entry)));
        });
        ranges.into_iter().flatten().collect()
    }

    pub fn log10_strategies(&self, player: usize) -> f64 {
        radix::log10_count(self.answers[player].iter().copied())
    }
}
