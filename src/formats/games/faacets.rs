//! Inequalities in the YAML of the faacets project.

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use super::array::{Array, Collector, Numbers};
use super::floats;
use super::format::{Format, Hints, Reading, Source};
use crate::base::error::{Error, Locate, Result, quoted, refuse, require};
use crate::base::exact;
use crate::nonlocal::Scenario;
use crate::nonlocal::notation::{Notation, convert};

pub(super) static FORMAT: Format = Format {
    name: "a faacets file",
    recognises: |source| source.lines().any(|line| line.starts_with("bra:")),
    read,
};

const MAX_DEPTH: usize = 64;
/// The YAML parser holds a whole file as a tree, at up to 60 times its size.
const MAX_BYTES: usize = 16 << 20;

fn read(source: &Source, hints: &Hints) -> Result<Reading> {
    let document = load(source.text()?)?;
    let bra = &document["bra"];
    let text =
        |key: &str| bra[key].as_str().ok_or_else(|| Error::input(format!("bra.{key} is missing")));
    let scenario = scenario(text("scenario")?).at("bra.scenario")?;
    let representation = text("representation")?;
    let notation = match representation {
        "Signaling Probabilities" | "Non-signaling Probabilities" => Notation::Probability,
        "Non-signaling Collins-Gisin" => Notation::CollinsGisin,
        "Non-signaling Correlators" => Notation::CorrelatorMarginals,
        other => refuse!("bra.representation: {} is not one that nocomm reads", quoted(other)),
    };
    hints.refuse_all(notation)?;
    let numbers = coefficients(&bra["coefficients"]).at("bra.coefficients")?;
    let axis = |own: &Vec<usize>| {
        usize::from(notation.has_border())
            + own.iter().map(|&answers| notation.entries(answers)).sum::<usize>()
    };
    // The first player's index runs fastest.
    let shape = scenario.all_answers().iter().map(axis).collect();
    let array = Array::from_column_major(shape, numbers).at("bra.coefficients")?;
    let entries = Array::size(&array.shape)?;
    let (weights, rounding) = floats::exact(array.numbers)?;
    let game = convert(scenario, notation, weights)?;
    let stated = document["bounds"]["local"].as_str();
    let bound = stated.map_or("no local bound".to_owned(), quoted);
    let mut reading = Reading::new(game, format!("{representation}; the file states {bound}"));
    if stated.is_some_and(is_lower_bound) {
        reading.game.minimize = true;
        reading.assumed.push(format!("the least value is sought, as the file states {bound}"));
    }
    let mut unused = other_keys(&document, "", &["type", "bra", "bounds"]);
    unused.extend(other_keys(bra, "bra.", &["scenario", "representation", "coefficients"]));
    if !unused.is_empty() {
        reading.assumed.push(format!("these keys were not used: {}", unused.join(", ")));
    }
    Ok(reading.rounded(rounding.map(|rounding| rounding.times(entries))))
}

/// As in `x >= 0` or `0 <= x`.
fn is_lower_bound(bound: &str) -> bool {
    let bound = bound.replace(' ', "");
    bound.starts_with("x>=") || bound.ends_with("<=x")
}

fn other_keys(map: &Yaml, prefix: &str, used: &[&str]) -> Vec<String> {
    let keys = map.as_hash().into_iter().flat_map(|map| map.keys()).filter_map(Yaml::as_str);
    keys.filter(|key| !used.contains(key)).map(|key| quoted(&format!("{prefix}{key}"))).collect()
}

fn load(text: &str) -> Result<Yaml> {
    require!(
        text.len() <= MAX_BYTES,
        "the file is larger than the limit of {} MiB for YAML",
        MAX_BYTES >> 20
    );
    // Some files carry a list in braces on to an unindented line, which strict YAML forbids.
    let mended = text.replace(",\n", ",\n    ");
    let invalid = |error| Error::input(format!("not valid YAML: {error}"));
    let (mut parser, mut depth) = (Parser::new_from_str(&mended), 0);
    loop {
        match parser.next_token().map_err(invalid)? {
            (Event::StreamEnd, _) => break,
            (Event::Alias(_), place) => refuse!("line {}: YAML aliases are not read", place.line()),
            (Event::SequenceStart(..) | Event::MappingStart(..), _) => depth += 1,
            (Event::SequenceEnd | Event::MappingEnd, _) => depth -= 1,
            _ => {}
        }
        require!(depth <= MAX_DEPTH, "the YAML is nested deeper than the limit of {MAX_DEPTH}");
    }
    let mut documents = YamlLoader::load_from_str(&mended).map_err(invalid)?;
    require!(documents.len() == 1, "the file holds {} YAML documents, not one", documents.len());
    Ok(documents.remove(0))
}

/// `{[3 2] [2 2]}`: a bracket for each player, with each question's number of answers.
fn scenario(text: &str) -> Result<Scenario> {
    let player = |own: &str| {
        own.split(']')
            .next()?
            .split_whitespace()
            .map(|count| count.parse().ok())
            .collect::<Option<Vec<usize>>>()
    };
    let answers: Option<Vec<_>> = text.split('[').skip(1).map(player).collect();
    Scenario::new(
        answers
            .ok_or_else(|| Error::input(format!("{} is not like {{[2 2] [2 2]}}", quoted(text))))?,
    )
}

fn coefficients(given: &Yaml) -> Result<Numbers> {
    let number = |item: &Yaml| match item {
        Yaml::Integer(whole) => Ok(whole.to_string()),
        Yaml::Real(text) | Yaml::String(text) => Ok(text.clone()),
        _ => refuse!("expected a number"),
    };
    let list = given
        .as_vec()
        .or(given["numerator"].as_vec())
        .ok_or_else(|| Error::input("expected a list, or a numerator list and a denominator"))?;
    let mut numbers = Collector::default();
    for (index, item) in list.iter().enumerate() {
        number(item).and_then(|text| numbers.push(&text)).at(format_args!("entry {index}"))?;
    }
    let mut numbers = numbers.finish();
    if given.as_vec().is_none() {
        let denominator =
            number(&given["denominator"]).and_then(|text| exact::parse(&text)).at("denominator")?;
        require!(
            denominator.is_integer() && denominator > exact::integer(0),
            "the denominator must be a positive whole number"
        );
        if let Numbers::Exact(weights)
        | Numbers::Printed(weights, _)
        | Numbers::Decimals(weights, _) = &mut numbers
        {
            weights.denominator *= denominator.to_integer();
        }
    }
    Ok(numbers)
}
