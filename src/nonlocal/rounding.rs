//! What reading floats did to a game.

use serde::{Deserialize, Serialize};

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
