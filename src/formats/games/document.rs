//! nocomm's own game files, in JSON or TOML.

use serde_json::{Map, Value};

use super::array::{Array, Collector};
use super::interpret::{interpret, interpret_rule};
use super::predicate::Predicate;
use super::{Format, Hints, Reading};
use crate::base::error::{Error, Locate, Result, refuse, require, unknown};
use crate::formats::tree;
use crate::nonlocal::notation::Notation;
use crate::nonlocal::{Nonlocal, Scenario, Weights, too_wide};

pub const VERSION: usize = 1;
const KEYS: [&str; 13] = [
    "questions",
    "answers",
    "win",
    "distribution",
    "terms",
    "notation",
    "coefficients",
    "minimize",
    "version",
    "name",
    "description",
    "source",
    "comment",
];
/// The most tokens of a predicate times entries of its table.
const MAX_PREDICATE_WORK: usize = 1 << 31;

pub(super) static JSON: Format = Format {
    name: "a JSON game file",
    recognises: |source, _| {
        let mut marks = source
            .lines()
            .skip_while(|line| {
                !line.starts_with('{') && line.contains(char::is_alphabetic) && !line.contains('=')
            })
            .flat_map(str::chars);
        marks.next() == Some('{')
            && marks
                .find(|mark| !mark.is_whitespace())
                .is_none_or(|mark| !"{+-.0123456789".contains(mark))
    },
    read: |source, hints| read(&tree::from_json(source.text()?)?, hints),
};

pub(super) static TOML: Format = Format {
    name: "a TOML game file",
    recognises: |source, _| {
        source
            .lines()
            .filter_map(|line| line.split_once('='))
            .any(|(key, _)| KEYS[..6].contains(&key.trim().trim_matches('"')))
    },
    read: |source, hints| read(&tree::from_toml(source.text()?)?, hints),
};

type Keys = Map<String, Value>;

fn read(document: &Value, hints: &Hints) -> Result<Reading> {
    let Value::Object(keys) = document else { refuse!("a game file is an object") };
    let version = keys.get("version").map_or(Ok(VERSION), tree::index).at("version")?;
    require!(
        version <= VERSION,
        "the file has format version {version}; this nocomm reads up to {VERSION}"
    );
    if let Some(key) =
        keys.keys().find(|key| !KEYS.contains(&key.as_str()) && !key.starts_with(['_', '$']))
    {
        return Err(unknown("key", key, KEYS));
    }
    let bodies = ["win", "terms", "coefficients"].map(|key| keys.get(key));
    require!(
        bodies[0].is_some() || !keys.contains_key("distribution"),
        "distribution goes with win; terms and coefficients already include the probabilities"
    );
    let mut reading = match bodies {
        [Some(win), None, None] => read_predicate(keys, win, hints)?,
        [None, Some(terms), None] => read_terms(keys, terms, hints)?,
        [None, None, Some(coefficients)] => read_coefficients(keys, coefficients, hints)?,
        _ => refuse!("a game file has exactly one of the keys win, terms and coefficients"),
    };
    if let Some(minimize) = keys.get("minimize") {
        reading.game.minimize =
            minimize.as_bool().ok_or_else(|| Error::input("minimize: expected true or false"))?;
    }
    Ok(reading)
}

/// For each player, one number of answers, or one for each question.
fn answers(keys: &Keys) -> Result<Option<Vec<Vec<usize>>>> {
    let own = |own: &Value| {
        if own.is_array() { tree::indices(own) } else { tree::index(own).map(|count| vec![count]) }
    };
    keys.get("answers")
        .map(|all| tree::list(all)?.iter().map(own).collect())
        .transpose()
        .at("answers")
}

fn scenario(keys: &Keys) -> Result<Scenario> {
    let missing = |key: &str| Error::input(format!("the key {key} is missing"));
    let questions = tree::indices(keys.get("questions").ok_or_else(|| missing("questions"))?)
        .at("questions")?;
    let mut answers = answers(keys)?.ok_or_else(|| missing("answers"))?;
    require!(
        answers.len() == questions.len(),
        "questions is for {} players, but answers for {}",
        questions.len(),
        answers.len()
    );
    Scenario::check_size(questions.iter().map(|&count| count as f64))?;
    for (player, (own, &count)) in answers.iter_mut().zip(&questions).enumerate() {
        if !keys["answers"][player].is_array() {
            *own = own.repeat(count);
        }
        require!(
            own.len() == count,
            "answers: player {player} has {count} questions, but a list of {} answer counts",
            own.len()
        );
    }
    Scenario::new(answers)
}

fn read_predicate(keys: &Keys, win: &Value, hints: &Hints) -> Result<Reading> {
    hints.refuse_all(Notation::Probability)?;
    let scenario = scenario(keys)?;
    let predicate = Predicate::parse(tree::scalar(win).at("win")?, scenario.players()).at("win")?;
    require!(
        predicate.tokens <= MAX_PREDICATE_WORK / scenario.entries(),
        "win: the predicate's length times the table's size is past the limit of 2^31"
    );
    let distribution =
        keys.get("distribution").filter(|given| given.as_str() != Some("uniform")).map(|given| {
            let (shape, shares) = nested(given, "distribution")?;
            shares.into_array(shape)
        });
    let (distribution, mut undefined) = (distribution.transpose()?, None);
    let reading = interpret_rule(scenario, distribution, |questions, answers| {
        predicate.holds(questions, answers).unwrap_or_else(|| {
            undefined.get_or_insert_with(|| {
                format!("at the questions {questions:?} and the answers {answers:?}")
            });
            false
        })
    })?;
    match undefined {
        Some(place) => refuse!(
            "win: {place}, the predicate overflows, divides by zero, or leaves a remainder with / (// rounds down)"
        ),
        None => Ok(reading),
    }
}

fn read_terms(keys: &Keys, given: &Value, hints: &Hints) -> Result<Reading> {
    hints.refuse_all(Notation::Probability)?;
    require!(
        keys.get("notation").is_none_or(|notation| notation == "probability"),
        "terms are in probability notation"
    );
    let (scenario, mut terms, mut weights) = (scenario(keys)?, vec![], Collector::new());
    for (index, term) in tree::list(given).at("terms")?.iter().enumerate() {
        let mut read = || {
            let [answers, questions, weight] = tree::list(term)? else {
                refuse!("a term is [answers, questions, weight]")
            };
            terms.push((tree::indices(questions)?, tree::indices(answers)?));
            weights.push(tree::scalar(weight)?)
        };
        read().at(format_args!("terms[{index}]"))?;
    }
    let game = from_terms(scenario, &terms, weights.finish(), |term| format!("terms[{term}]"))?;
    Ok(Reading::new(game, format!("{} terms", terms.len())))
}

/// Each term is `(questions, answers)`; the weights of equal terms add up.
pub(super) fn from_terms(
    scenario: Scenario,
    terms: &[(Vec<usize>, Vec<usize>)],
    weights: Weights,
    place: impl Fn(usize) -> String,
) -> Result<Nonlocal> {
    let mut table = vec![0i128; scenario.entries()];
    for (term, ((questions, answers), weight)) in terms.iter().zip(weights.numerators).enumerate() {
        require!(
            scenario.has(questions, answers),
            "{}: the game has no answers {answers:?} to the questions {questions:?}; both count from 0",
            place(term)
        );
        let sum = &mut table[scenario.index(questions, answers)];
        *sum = sum.checked_add(weight).ok_or_else(too_wide)?;
    }
    Nonlocal::from_weights(scenario, Weights::new(table, weights.denominator))
}

fn read_coefficients(keys: &Keys, coefficients: &Value, hints: &Hints) -> Result<Reading> {
    let own = keys
        .get("notation")
        .map(|name| serde_json::from_value::<Notation>(name.clone()).map_err(Error::input))
        .transpose()
        .at("notation")?;
    require!(
        own.zip(hints.notation).is_none_or(|(own, given)| own == given),
        "the file has a notation of its own, which --notation contradicts"
    );
    let listed = |own: &Vec<usize>| own.iter().map(usize::to_string).collect::<Vec<_>>().join(":");
    let answers = answers(keys)?.map(|all| all.iter().map(listed).collect::<Vec<_>>().join(","));
    let (shape, numbers) = nested(coefficients, "coefficients")?;
    let reading = interpret(
        numbers.into_array(shape)?,
        &Hints {
            notation: own.or(hints.notation),
            answers: answers.as_deref().or(hints.answers),
            ..*hints
        },
    )?;
    if let Some(questions) = keys.get("questions") {
        let found = reading.game.scenario.questions();
        require!(
            tree::indices(questions).at("questions")? == found,
            "questions contradicts the coefficients, which are for {found:?} questions"
        );
    }
    Ok(reading)
}

/// Lists within lists, which must form a box.
fn nested(value: &Value, key: &str) -> Result<(Vec<usize>, Collector)> {
    fn walk(
        value: &Value,
        shape: &[usize],
        path: &mut Vec<usize>,
        numbers: &mut Collector,
    ) -> Result<()> {
        let Some((&length, inner)) = shape.split_first() else {
            return numbers.push(tree::scalar(value)?);
        };
        let items = tree::list(value)?;
        require!(
            items.len() == length,
            "this list has {} entries, but the first like it has {length}",
            items.len()
        );
        for (index, item) in items.iter().enumerate() {
            path.push(index);
            walk(item, inner, path, numbers)?;
            path.pop();
        }
        Ok(())
    }
    let firsts =
        std::iter::successors(Some(value), |value| value.get(0)).filter_map(Value::as_array);
    let (shape, mut path, mut numbers): (Vec<usize>, _, _) =
        (firsts.map(Vec::len).collect(), vec![], Collector::new());
    Array::size(&shape).at(key)?;
    let walked = walk(value, &shape, &mut path, &mut numbers);
    walked.at(path.iter().fold(key.to_owned(), |place, index| format!("{place}[{index}]")))?;
    Ok((shape, numbers))
}
