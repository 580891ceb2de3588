//! The ways in which papers write a Bell inequality, each turned into a table of weights.
//!
//! A notation gives each player an axis of operators, and an inequality is a tensor over those
//! axes. Each operator is a combination of that player's slots, so the change of basis goes one
//! axis at a time.

use serde::{Deserialize, Serialize};

use super::game::{Nonlocal, Weights, too_wide};
use super::scenario::Scenario;
use crate::base::error::{Result, require};

/// How a table of coefficients is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Notation {
    /// A weight for every question and answer.
    Probability,
    /// A constant and marginals on the border; each question drops its last answer.
    CollinsGisin,
    /// The bare matrix of correlators; answer 0 is +1.
    Correlator,
    /// Correlators, with a constant and marginals on the border.
    CorrelatorMarginals,
}

impl std::fmt::Display for Notation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(clap::ValueEnum::to_possible_value(self).ok_or(std::fmt::Error)?.get_name())
    }
}

impl Notation {
    pub(crate) fn has_border(self) -> bool {
        matches!(self, Self::CollinsGisin | Self::CorrelatorMarginals)
    }

    /// How many entries of an axis a question with this many answers takes.
    pub(crate) fn entries(self, answers: usize) -> usize {
        if self == Self::Probability { answers } else { answers - 1 }
    }

    /// One player's operators, each as `(slot, sign)` terms.
    fn operators(self, scenario: &Scenario, player: usize) -> Vec<Vec<(usize, i128)>> {
        // The first question always gets some answer, so its slots sum to the identity.
        let identity =
            self.has_border().then(|| scenario.slots_of(player, 0).map(|slot| (slot, 1)).collect());
        let own = (0..scenario.answers(player).len()).flat_map(|question| {
            let slots = scenario.slots_of(player, question);
            slots.clone().take(self.entries(slots.len())).map(move |slot| match self {
                Self::Probability | Self::CollinsGisin => vec![(slot, 1)],
                Self::Correlator | Self::CorrelatorMarginals => vec![(slot, 1), (slot + 1, -1)],
            })
        });
        identity.into_iter().chain(own).collect()
    }
}

/// The game with these coefficients, the first player's axis slowest.
pub fn convert(scenario: Scenario, notation: Notation, coefficients: Weights) -> Result<Nonlocal> {
    let Weights { numerators: mut table, denominator } = coefficients;
    let bases: Vec<_> =
        (0..scenario.players()).map(|player| notation.operators(&scenario, player)).collect();
    let (given, wanted) = (table.len(), bases.iter().map(Vec::len).product::<usize>());
    require!(
        given == wanted && given > 0,
        "there are {given} coefficients, but the scenario takes {wanted}"
    );
    for (player, operators) in
        bases.iter().enumerate().rev().filter(|_| notation != Notation::Probability)
    {
        let (inner, slots) = (scenario.stride(player), scenario.slots(player));
        let mut next = vec![0i128; table.len() / operators.len() * slots];
        for (from, to) in table.chunks(operators.len() * inner).zip(next.chunks_mut(slots * inner))
        {
            for (line, terms) in from.chunks(inner).zip(operators) {
                for &(slot, sign) in terms {
                    for (sum, &coefficient) in to[slot * inner..].iter_mut().zip(line) {
                        let next = if sign > 0 {
                            sum.checked_add(coefficient)
                        } else {
                            sum.checked_sub(coefficient)
                        };
                        *sum = next.ok_or_else(too_wide)?;
                    }
                }
            }
        }
        table = next;
    }
    Nonlocal::from_weights(scenario, Weights { numerators: table, denominator })
}
