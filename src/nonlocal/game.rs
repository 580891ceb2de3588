//! The model: integer weights over one denominator.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use super::scenario::Scenario;
use crate::base::error::{Error, Result, require};
use crate::base::exact::{Rational, as_text, integer, ratio, to_f64};
use crate::sampling::Payoffs;

/// Exact numbers as integers over a common denominator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub numerators: Vec<i128>,
    #[serde(with = "as_text")]
    pub denominator: BigInt,
}

pub fn too_wide() -> Error {
    Error::input("over their common denominator, the weights add up to more than 127 bits hold")
}

impl Weights {
    pub fn new(numerators: Vec<i128>, denominator: impl Into<BigInt>) -> Self {
        Self { numerators, denominator: denominator.into() }
    }

    pub fn from_rationals(values: &[Rational]) -> Result<Self> {
        let mut denominator = BigInt::one();
        for value in values.iter().filter(|value| !value.is_integer()) {
            if !(&denominator % value.denom()).is_zero() {
                denominator = denominator.lcm(value.denom());
                require!(denominator.bits() <= 4096, "{}", too_wide());
            }
        }
        let scaled = |value: &Rational| match *value.denom() == denominator {
            true => value.numer().to_i128(),
            false => (value.numer() * (&denominator / value.denom())).to_i128(),
        };
        let numerators = values.iter().map(scaled).collect::<Option<_>>().ok_or_else(too_wide)?;
        Ok(Self { numerators, denominator })
    }

    pub fn get(&self, index: usize) -> Rational {
        ratio(self.numerators[index], self.denominator.clone())
    }

    /// The greatest common divisor of the numerators, or 1 if all are 0.
    fn divisor(&self) -> u128 {
        gcd_of(self.numerators.iter().map(|numerator| numerator.unsigned_abs()))
    }

    pub fn reduced(mut self) -> Self {
        let common = BigInt::from(self.divisor()).gcd(&self.denominator);
        if let Some(small) = common.to_i128().filter(|&small| small > 1) {
            self.numerators.iter_mut().for_each(|numerator| *numerator /= small);
            self.denominator /= common;
        }
        self
    }
}

/// The greatest common divisor, or 1 if all the numbers are 0.
pub(super) fn gcd_of(numbers: impl IntoIterator<Item = u128>) -> u128 {
    let mut divisor = 0;
    for number in numbers {
        if divisor == 1 {
            break;
        }
        if number != 0 && number != divisor && (divisor == 0 || number % divisor != 0) {
            divisor = number.gcd(&divisor);
        }
    }
    divisor.max(1)
}

/// How far a game that was read from floats may be from the floats themselves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredRounding", into = "StoredRounding")]
pub struct Rounding {
    pub rule: String,
    /// No strategy's value moves by more than this.
    pub effect: f64,
    /// Whether the weights still carry rounding, so that values which were meant to tie may differ.
    pub breaks_ties: bool,
    /// How many numbers became 0. The reader makes a remark of this, so it is not stored.
    pub zeroed: usize,
}

impl Rounding {
    /// How the rule that always breaks ties begins.
    pub const TO_GRID: &str = "to the nearest multiples of 2^";

    pub fn new(rule: impl Into<String>, effect: f64) -> Self {
        Self { rule: rule.into(), effect, breaks_ties: false, zeroed: 0 }
    }

    pub fn breaking_ties(self) -> Self {
        Self { breaks_ties: true, ..self }
    }

    /// The rounding of a sum of `terms` such numbers.
    pub fn times(self, terms: usize) -> Self {
        Self { effect: self.effect * terms as f64, ..self }
    }
}

/// Checkpoints are keyed by a game's stored form, so `breaks_ties` is written only where the rule
/// does not already tell. Release 0.1 stored the rule alone.
#[derive(Serialize, Deserialize)]
struct StoredRounding {
    rule: String,
    effect: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    breaks_ties: bool,
}

impl From<StoredRounding> for Rounding {
    fn from(StoredRounding { rule, effect, breaks_ties }: StoredRounding) -> Self {
        let breaks_ties = breaks_ties || rule.starts_with(Self::TO_GRID);
        Self { breaks_ties, ..Self::new(rule, effect) }
    }
}

impl From<Rounding> for StoredRounding {
    fn from(Rounding { rule, effect, breaks_ties, .. }: Rounding) -> Self {
        Self { breaks_ties: breaks_ties && !rule.starts_with(Rounding::TO_GRID), rule, effect }
    }
}

/// A nonlocal game. A strategy's value is the sum of the weights that it hits, one per input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nonlocal {
    pub scenario: Scenario,
    pub weights: Weights,
    /// Each input's share of the referee's draws. It divides each of that input's numerators.
    pub tickets: Vec<u128>,
    pub minimize: bool,
    /// Names for each player's answers, where they have any.
    pub answer_names: BTreeMap<usize, Vec<String>>,
    pub rounding: Option<Rounding>,
}

impl Nonlocal {
    /// A game whose weights already include the probabilities of the questions.
    ///
    /// If each input has one positive weight and these sum to 1, they are its distribution.
    /// Otherwise Monte Carlo draws inputs uniformly and scales the payoffs to match.
    pub fn from_weights(scenario: Scenario, weights: Weights) -> Result<Self> {
        let weights = weights.reduced();
        check_width(&scenario, &weights.numerators)?;
        let mut tickets = Vec::with_capacity(scenario.inputs());
        let mut wins_or_loses = true;
        scenario.for_each_input(|_, cells| {
            let (_, most) = cells.range(&weights.numerators);
            cells.for_each(|place| {
                let weight = weights.numerators[place];
                wins_or_loses &= weight == 0 || (weight > 0 && weight == most);
            });
            tickets.push(most.unsigned_abs());
        });
        if !wins_or_loses || BigInt::from(tickets.iter().sum::<u128>()) != weights.denominator {
            tickets.fill(1);
        }
        Ok(Self::assemble(scenario, weights, tickets))
    }

    /// A game given as payoffs and a distribution of inputs, which is uniform if left out.
    pub fn from_payoffs(
        scenario: Scenario,
        payoffs: Weights,
        distribution: Option<Weights>,
    ) -> Result<Self> {
        let distribution = distribution
            .unwrap_or_else(|| Weights::new(vec![1; scenario.inputs()], scenario.inputs()));
        if let Some(input) = distribution.numerators.iter().position(|&share| share < 0) {
            let questions = crate::base::radix::digits(input, &scenario.questions());
            return Err(Error::input(format!(
                "the questions {questions:?} have a negative probability"
            )));
        }
        let total: BigInt = distribution.numerators.iter().sum();
        let sum = ratio(total.clone(), distribution.denominator.clone());
        require!(
            sum.is_one(),
            "the distribution of questions sums to {}, not to 1",
            crate::base::exact::readable(&sum)
        );
        require!(total.bits() < 127, "{}", too_wide());
        let (mut weights, distribution) = (payoffs.reduced(), distribution.reduced());
        let mut fits = true;
        scenario.for_each_numbered_input(|input, cells| {
            cells.for_each(|place| {
                let weight = &mut weights.numerators[place];
                let product = weight.checked_mul(distribution.numerators[input]);
                fits &= product.is_some();
                *weight = product.unwrap_or(0);
            });
        });
        require!(fits, "{}", too_wide());
        weights.denominator *= distribution.denominator;
        check_width(&scenario, &weights.numerators)?;
        let tickets = distribution.numerators.into_iter().map(i128::unsigned_abs).collect();
        Ok(Self::assemble(scenario, weights, tickets))
    }

    /// A game that is won when `wins(questions, answers)`.
    pub fn from_rule(
        scenario: Scenario,
        distribution: Option<Weights>,
        mut wins: impl FnMut(&[usize], &[usize]) -> bool,
    ) -> Result<Self> {
        let payoffs = scenario.tabulate(|_, questions, answers| wins(questions, answers).into());
        Self::from_payoffs(scenario, Weights::new(payoffs, 1), distribution)
    }

    fn assemble(scenario: Scenario, weights: Weights, tickets: Vec<u128>) -> Self {
        Self {
            scenario,
            weights,
            tickets,
            minimize: false,
            answer_names: BTreeMap::new(),
            rounding: None,
        }
    }

    /// Checks what the constructors guarantee, for a game that comes from storage.
    pub fn validate(&self) -> Result<()> {
        let sized = self.weights.numerators.len() == self.scenario.entries()
            && self.tickets.len() == self.scenario.inputs();
        require!(
            sized && self.weights.denominator.is_positive(),
            "the stored table does not fit its scenario"
        );
        let total =
            self.tickets.iter().try_fold(0i128, |sum, &held| sum.checked_add_unsigned(held));
        require!(total.is_some_and(|total| total > 0), "the stored distribution is not one");
        check_width(&self.scenario, &self.weights.numerators)
    }

    pub fn value_of(&self, score: i128) -> Rational {
        ratio(score, self.weights.denominator.clone())
    }

    /// What one ticket of `input` pays, given the weight that was hit.
    #[inline]
    pub fn payoff(&self, input: usize, weight: i128) -> i128 {
        match self.tickets[input] {
            0 | 1 => weight,
            tickets => weight / tickets as i128,
        }
    }

    /// What a payoff of 1 in one round is worth.
    pub fn round_unit(&self) -> Rational {
        ratio(self.tickets.iter().sum::<u128>(), self.weights.denominator.clone())
    }

    /// The least and the greatest payoff of any round, and whether there is none in between.
    pub fn payoff_extremes(&self) -> (i128, i128, bool) {
        let mut seen = Vec::new();
        let (mut least, mut most) = (i128::MAX, i128::MIN);
        self.scenario.for_each_numbered_input(|input, cells| {
            if self.tickets[input] == 0 {
                return;
            }
            cells.for_each(|place| {
                let payoff = self.payoff(input, self.weights.numerators[place]);
                least = least.min(payoff);
                most = most.max(payoff);
                if seen.len() < 3 && !seen.contains(&payoff) {
                    seen.push(payoff);
                }
            });
        });
        (least, most, seen.len() < 3)
    }

    pub fn payoffs(&self) -> Payoffs {
        let (least, most, two_valued) = self.payoff_extremes();
        let [least, most] =
            [least, most].map(|payoff| to_f64(&(integer(payoff) * self.round_unit())));
        Payoffs { least, most, two_valued }
    }

    /// Whether every round pays 0 or 1, so that the value is a probability of winning.
    pub fn is_win_or_lose(&self) -> bool {
        let (least, most, two_valued) = self.payoff_extremes();
        let binary = |payoff: i128| payoff == 0 || (integer(payoff) * self.round_unit()).is_one();
        two_valued && binary(least) && binary(most)
    }

    /// One player's table as a person would say it.
    pub fn describe(&self, player: usize, table: &[usize]) -> String {
        let names = self.answer_names.get(&player);
        let name = |&answer: &usize| {
            names.and_then(|names| names.get(answer).cloned()).unwrap_or_else(|| answer.to_string())
        };
        table.iter().map(name).collect::<Vec<_>>().join(" ")
    }

    /// Whether strategies that were meant to have equal values have them. Counts, lists of optima
    /// and facets rest on that.
    pub fn ties_are_exact(&self) -> bool {
        self.rounding.as_ref().is_none_or(|rounding| !rounding.breaks_ties)
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![];
        let Some(Rounding { rule, effect, .. }) = &self.rounding else { return notes };
        if *effect > 0.0 {
            notes.push(format!(
                "binary floats were rounded {rule}; that moves no strategy's value by more than {effect:.1e}"
            ));
        }
        if !self.ties_are_exact() {
            notes.push(
                "the weights are rounded floats, so values that were meant to tie may differ in their last digits; write fractions such as 1/3, or whole numbers, to make ties exact"
                    .to_owned(),
            );
        }
        notes
    }
}

/// Makes certain that no sum of one weight per input overflows.
fn check_width(scenario: &Scenario, weights: &[i128]) -> Result<()> {
    let mut widest = Some(0i128);
    scenario.for_each_input(|_, cells| {
        let (least, most) = cells.range(weights);
        let size = least.unsigned_abs().max(most.unsigned_abs());
        widest = widest.and_then(|sum| sum.checked_add_unsigned(size));
    });
    widest.map(drop).ok_or_else(too_wide)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_roundings_keep_their_bytes_and_tell_of_ties() {
        for (stored, breaks_ties) in [
            (r#"{"rule":"to simple fractions","effect":0.5}"#, false),
            (r#"{"rule":"to the nearest multiples of 2^-52","effect":0.5}"#, true),
            (r#"{"rule":"to simple fractions","effect":0.5,"breaks_ties":true}"#, true),
        ] {
            let rounding: Rounding = serde_json::from_str(stored).unwrap();
            assert_eq!(rounding.breaks_ties, breaks_ties, "{stored}");
            assert_eq!(serde_json::to_string(&rounding).unwrap(), stored);
        }
    }
}
