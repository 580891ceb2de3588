//! The habits of MATLAB and QETLAB: `desc`, `notation`, and axes of length 1 that are dropped.

use super::array::Array;
use super::floats;
use super::format::Hints;
use super::variables::Variables;
use crate::base::error::{Locate, Result, require, unknown};
use crate::nonlocal::notation::Notation;
use crate::nonlocal::{Scenario, Weights};

const NOTATIONS: [(&str, Notation); 3] = [
    ("fp", Notation::Probability),
    ("fc", Notation::CorrelatorMarginals),
    ("cg", Notation::CollinsGisin),
];

/// What `BellInequalityMax` takes beside the coefficients, unless an option overrides it.
#[derive(Default)]
pub struct Description {
    notation: Option<Notation>,
    /// From `desc = [oa ob ma mb]`: the answers as `--answers` takes them, and the questions.
    answers: Option<String>,
    questions: Option<Vec<usize>>,
}

impl Description {
    pub fn take(variables: &mut Variables, hints: &Hints) -> Result<Self> {
        let mut described = Self::default();
        let mut is_overridden = false;
        if variables.has("notation") {
            let own = variables.take_text("notation").and_then(|name| notation(&name));
            match hints.notation {
                None => described.notation = Some(own?),
                Some(given) => is_overridden = own.ok() != Some(given),
            }
        }
        if is_overridden {
            variables.remarks.push("--notation overrides the file's own notation".to_owned());
        }
        let is_list = |desc: &Array| desc.shape.iter().filter(|&&length| length > 1).count() == 1;
        if !variables.array("desc").is_some_and(is_list) {
            return Ok(described);
        }
        let desc = counts(variables.take_array("desc")?).at("desc")?;
        let (answers, questions) = desc.split_at(desc.len() / 2);
        let answers = answers.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        if hints.answers.is_some_and(|given| given != answers) {
            variables
                .remarks
                .push(format!("--answers overrides the file's desc, which has {answers}"));
        } else {
            described.answers = Some(answers);
            described.questions = (!is_overridden).then(|| questions.to_vec());
        }
        Ok(described)
    }

    pub fn add_to<'a>(&'a self, hints: &Hints<'a>) -> Hints<'a> {
        Hints {
            notation: hints.notation.or(self.notation),
            answers: hints.answers.or(self.answers.as_deref()),
            ..*hints
        }
    }

    pub fn check(&self, scenario: &Scenario) -> Result<()> {
        let Some(questions) = &self.questions else { return Ok(()) };
        require!(
            *questions == scenario.questions(),
            "desc gives {questions:?} questions, but the array is for {:?}",
            scenario.questions()
        );
        Ok(())
    }
}

fn notation(name: &str) -> Result<Notation> {
    let name = name.trim();
    let short = NOTATIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let found = short.map(|known| known.1).or_else(|| name.parse().ok());
    found.ok_or_else(|| unknown("notation", name, NOTATIONS.map(|known| known.0)))
}

fn counts(desc: Array) -> Result<Vec<usize>> {
    desc.check_finite()?;
    let Weights { numerators, denominator } = floats::exact(desc.numbers)?.0;
    let counts: Vec<usize> = numerators.iter().filter_map(|&count| count.try_into().ok()).collect();
    require!(
        denominator == 1.into()
            && counts.len() == numerators.len()
            && counts.len().is_multiple_of(2),
        "expected each player's answers and then each player's questions, such as [2 2 3 3]"
    );
    Ok(counts)
}

/// Gives weights `[a, b, x, y]` their last axes back, with a remark if nothing said how many.
pub fn restore_axes(array: &mut Array, hints: &Hints) -> Option<String> {
    let axes = array.shape.len();
    if hints.notation.is_some_and(|notation| notation != Notation::Probability) {
        return None;
    }
    let listed = hints.answers.map(|answers| answers.split(',').count());
    let stated = hints.axes.map(|letters| letters.len() / 2).or(listed.filter(|&count| count > 1));
    let players = stated.unwrap_or(axes.div_ceil(2));
    // A flat table has one axis for each player.
    let could_be_flat = axes <= players || (axes < 4 && stated.is_none() && listed.is_some());
    if could_be_flat || axes >= 2 * players {
        return None;
    }
    array.shape.resize(2 * players, 1);
    stated.is_none().then(|| {
        format!("MATLAB drops a last axis of length 1, so the array was read as {:?}", array.shape)
    })
}

/// Gives a distribution one axis for each player, with a remark if that adds any.
pub fn restore_players(distribution: &mut Array, payoffs: &Array, hints: &Hints) -> Option<String> {
    let players = match hints.axes {
        Some(letters) => letters.len() / 2,
        None => players(&distribution.shape, &payoffs.shape)?,
    };
    if players < trimmed(&distribution.shape).len() || 2 * players < payoffs.shape.len() {
        return None;
    }
    let gains_players = players > distribution.shape.len();
    distribution.shape.resize(players, 1);
    gains_players.then(|| {
        format!(
            "MATLAB drops last axes of length 1, so the game was read with {:?} questions",
            distribution.shape
        )
    })
}

/// The number of players, if the payoffs' axes end in the distribution's.
pub fn players(distribution: &[usize], payoffs: &[usize]) -> Option<usize> {
    let questions = trimmed(distribution);
    let answers = trimmed(payoffs).strip_suffix(questions)?;
    let fewest = if questions.is_empty() { 2 } else { 1 };
    (answers.len() >= questions.len()).then_some(answers.len().max(fewest))
}

fn trimmed(shape: &[usize]) -> &[usize] {
    &shape[..shape.iter().rposition(|&length| length != 1).map_or(0, |last| last + 1)]
}
