//! The oracle: every strategy, scored one input at a time. It shares no code with the searches.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::base::exact::Rational;
use crate::base::outcome::Strategy;
use crate::base::radix;
use crate::nonlocal::{Nonlocal, Scenario};

/// Ranks are taken modulo this prime, which is too large to divide a minor by chance.
const PRIME: u128 = (1 << 61) - 1;

pub struct Truth {
    pub value: Rational,
    /// In ascending order.
    pub optima: Vec<Strategy>,
    pub census: Vec<(Rational, BigUint)>,
}

pub fn for_each_strategy(scenario: &Scenario, mut visit: impl FnMut(&Strategy)) {
    let mut strategy = scenario.constant_strategy();
    radix::for_each(&scenario.all_answers().concat(), |digits| {
        for (answer, &digit) in strategy.iter_mut().flatten().zip(digits) {
            *answer = digit;
        }
        visit(&strategy);
    });
}

/// Visits the place of the weight that `strategy` hits on each input.
fn for_each_hit(scenario: &Scenario, strategy: &Strategy, mut visit: impl FnMut(usize)) {
    let mut answers = vec![0; scenario.players()];
    radix::for_each(&scenario.questions(), |questions| {
        for (player, answer) in answers.iter_mut().enumerate() {
            *answer = strategy[player][questions[player]];
        }
        visit(scenario.index(questions, &answers));
    });
}

impl Truth {
    pub fn of(game: &Nonlocal) -> Self {
        let sign = if game.minimize { -1 } else { 1 };
        let mut counts = BTreeMap::<i128, u64>::new();
        let (mut best, mut optima) = (i128::MIN, vec![]);
        for_each_strategy(&game.scenario, |strategy| {
            let mut score = 0;
            for_each_hit(&game.scenario, strategy, |place| score += game.table.entry(place));
            *counts.entry(score).or_default() += 1;
            if sign * score > best {
                best = sign * score;
                optima.clear();
            }
            if sign * score == best {
                optima.push(strategy.clone());
            }
        });
        let row = |(score, count): (i128, u64)| (game.value_of(score), count.into());
        let census = counts.into_iter().map(row).collect();
        Self { value: game.value_of(sign * best), optima, census }
    }

    /// The dimension of the optima's hull, by elimination on their full tables of probabilities.
    pub fn face_dimension(&self, scenario: &Scenario) -> usize {
        // Each row of the basis, with the place of its first entry that is not 0.
        let mut basis: Vec<(usize, Vec<u128>)> = vec![];
        for strategy in &self.optima {
            let mut row = vec![0; scenario.entries()];
            for_each_hit(scenario, strategy, |place| row[place] = 1);
            for (lead, other) in &basis {
                let (scale, minus) = (other[*lead], PRIME - row[*lead]);
                if minus < PRIME {
                    for (entry, theirs) in row.iter_mut().zip(other) {
                        *entry = (*entry * scale + minus * theirs) % PRIME;
                    }
                }
            }
            basis.extend(row.iter().position(|&entry| entry != 0).map(|lead| (lead, row)));
        }
        // The tables lie in a hyperplane that misses the origin.
        basis.len() - 1
    }
}

/// The optimum and its count, for two players of whom only the first is enumerated.
pub fn respond_to_all(game: &Nonlocal) -> (Rational, BigUint) {
    let scenario = &game.scenario;
    let sign = if game.minimize { -1 } else { 1 };
    let mut ways_by_score = BTreeMap::<i128, BigUint>::new();
    radix::for_each(scenario.answers(0), |table| {
        let (mut score, mut ways) = (0, BigUint::from(1u8));
        for (y, &answers) in scenario.answers(1).iter().enumerate() {
            let earns = |b| {
                let place = |(x, &a): (usize, &usize)| scenario.index(&[x, y], &[a, b]);
                let places = table.iter().enumerate().map(place);
                places.map(|place| sign * game.table.entry(place)).sum()
            };
            let earned: Vec<i128> = (0..answers).map(earns).collect();
            let top = *earned.iter().max().unwrap();
            score += top;
            ways *= earned.iter().filter(|&&value| value == top).count();
        }
        *ways_by_score.entry(score).or_default() += ways;
    });
    let (score, ways) = ways_by_score.pop_last().unwrap();
    (game.value_of(sign * score), ways)
}
