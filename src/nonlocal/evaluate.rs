//! The plain evaluator, which every result is rescored with.

use num_bigint::BigInt;

use super::game::Nonlocal;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::exact::{Rational, ratio};
use crate::base::outcome::{Estimate, Evaluation, MAX_LOST_LISTED, Strategy, check_strategy};
use crate::base::radix;
use crate::sampling::{Lottery, estimate, in_batches};

impl Nonlocal {
    /// The weight that `strategy` hits on each input.
    fn hits(&self, strategy: &Strategy) -> Vec<i128> {
        let (mut hits, mut answers) = (Vec::new(), vec![0; strategy.len()]);
        radix::for_each(&self.scenario.questions(), |questions| {
            (0..strategy.len())
                .for_each(|player| answers[player] = strategy[player][questions[player]]);
            hits.push(self.weights.numerators[self.scenario.index(questions, &answers)]);
        });
        hits
    }

    pub fn value(&self, strategy: &Strategy) -> Rational {
        self.value_of(self.hits(strategy).into_iter().sum())
    }

    /// An input counts as lost if the round is lost or, where there is no winning and losing, if
    /// other answers would have done better on it.
    pub fn evaluate(&self, strategy: &Strategy) -> Result<Evaluation> {
        let questions = self.scenario.questions();
        check_strategy(strategy, &questions, |player, question| {
            self.scenario.answers(player)[question]
        })?;
        let (hits, ranges) = (self.hits(strategy), self.scenario.ranges(&self.weights.numerators));
        let win_or_lose = self.is_win_or_lose();
        let is_lost = |&input: &usize| match (win_or_lose, self.minimize) {
            (true, _) => self.tickets[input] > 0 && hits[input] == 0,
            (false, true) => hits[input] > ranges[input].0,
            (false, false) => hits[input] < ranges[input].1,
        };
        let lost: Vec<usize> = (0..hits.len()).filter(is_lost).collect();
        let listed = lost
            .iter()
            .take(MAX_LOST_LISTED)
            .map(|&input| radix::digits(input, &questions))
            .collect();
        let method = format!("summed over all {} inputs", hits.len());
        let evaluation =
            Evaluation::exact(self.value_of(hits.iter().sum()), listed, lost.len() as u64, method);
        Ok(Evaluation { notes: self.notes(), ..evaluation })
    }

    /// Plays drawn questions.
    pub fn play(
        &self,
        strategy: &Strategy,
        seed: u64,
        rounds: u64,
        control: &Control,
    ) -> Result<Estimate> {
        let payoffs: Vec<i128> = self
            .hits(strategy)
            .iter()
            .enumerate()
            .map(|(input, &hit)| self.payoff(input, hit))
            .collect();
        let (lottery, (least, most, two_valued)) =
            (Lottery::new(&self.tickets), self.payoff_extremes());
        let batch = |seed, rounds| -> BigInt {
            if two_valued {
                let wins =
                    lottery.count_hits(control.isa, seed, rounds, |input| payoffs[input] == most);
                return BigInt::from(most) * wins + BigInt::from(least) * (rounds - wins);
            }
            lottery
                .tally(seed, rounds)
                .into_iter()
                .zip(&payoffs)
                .map(|(count, &payoff)| BigInt::from(payoff) * count)
                .sum()
        };
        let total = in_batches((seed, rounds), 1 << 22, control, batch, |a, b| a + b)?;
        Ok(estimate(ratio(total, rounds) * self.round_unit(), rounds, self.payoffs()))
    }
}
