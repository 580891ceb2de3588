//! The values that a plan's names run through, and texts with `{name}` in them.

use std::path::Path;

use num_traits::{Signed, ToPrimitive, Zero};

use crate::base::error::{Error, Locate, Result, quoted, refuse, require, unknown};
use crate::base::exact::{self, Rational, integer};
use crate::formats::tree::Value;
use crate::formats::{graph6, text, tree};

pub const MAX_TASKS: usize = 10_000_000;

pub enum Values {
    List(Vec<String>),
    /// Exact steps, written with `places` decimals if the plan used decimals.
    Range {
        from: Rational,
        step: Rational,
        count: usize,
        places: Option<usize>,
    },
}

impl Values {
    /// A list, `{ from, to, step }`, `{ glob }`, `{ lines }`, or a single value. Paths start at `folder`.
    pub fn parse(given: &Value, folder: &Path) -> Result<Self> {
        let values = match given {
            Value::Array(items) => items.iter().map(plain_text).collect::<Result<_>>()?,
            Value::Object(keys) => {
                match keys.iter().next().map(|(key, value)| (key.as_str(), value)) {
                    Some(("glob", pattern)) if keys.len() == 1 => {
                        matching_files(tree::scalar(pattern)?, folder)?
                    }
                    Some(("lines", file)) if keys.len() == 1 => {
                        lines(&folder.join(tree::scalar(file)?))?
                    }
                    _ => return range(keys),
                }
            }
            single => vec![plain_text(single)?],
        };
        require!(!values.is_empty(), "there are no values");
        Ok(Self::List(values))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::List(values) => values.len(),
            Self::Range { count, .. } => *count,
        }
    }

    pub fn get(&self, index: usize) -> String {
        match self {
            Self::List(values) => values[index].clone(),
            Self::Range { from, step, .. } if from.is_integer() && step.is_integer() => {
                (from.numer() + step.numer() * index).to_string()
            }
            Self::Range { from, step, places, .. } => {
                let value = from + step * integer(index);
                // Trailing zeros go, so that a finer step keeps the names of the points that it shares.
                places.map_or_else(
                    || value.to_string(),
                    |places| {
                        exact::decimal(&value, places.max(1))
                            .trim_end_matches('0')
                            .trim_end_matches('.')
                            .to_owned()
                    },
                )
            }
        }
    }
}

/// A number, a string or a truth value as text; a list as in `3,3`.
pub fn plain_text(value: &Value) -> Result<String> {
    match value {
        Value::Bool(truth) => Ok(truth.to_string()),
        Value::Array(items) => {
            Ok(items.iter().map(tree::scalar).collect::<Result<Vec<_>>>()?.join(","))
        }
        other => tree::scalar(other).map(str::to_owned),
    }
}

fn range(keys: &tree::Map) -> Result<Values> {
    if let Some(key) = keys.keys().find(|key| !["from", "to", "step"].contains(&key.as_str())) {
        return Err(unknown("key", key, ["from", "to", "step", "glob", "lines"]));
    }
    let text = |key: &str| {
        keys.get(key)
            .map_or(
                (key == "step").then_some("1").ok_or_else(|| Error::input("it is missing")),
                tree::scalar,
            )
            .at(key)
    };
    let [from, to, step] = ["from", "to", "step"].map(|key| exact::parse(text(key)?).at(key));
    let (from, to, step) = (from?, to?, step?);
    require!(
        !step.is_zero() && !((&to - &from) / &step).is_negative(),
        "steps of {step} never lead from {from} to {to}"
    );
    let steps = ((to - &from) / &step).to_integer().to_usize().filter(|&steps| steps < MAX_TASKS);
    let count = steps.ok_or_else(|| {
        Error::input("the range has more values than the limit of 10,000,000 tasks")
    })? + 1;
    let is_decimal = !text("from")?.contains('/') && !text("step")?.contains('/');
    let fits = |&places: &usize| {
        [&from, &step]
            .iter()
            .all(|value| (*value * num_traits::Pow::pow(integer(10), places)).is_integer())
    };
    Ok(Values::Range { places: (0..=800).take_while(|_| is_decimal).find(fits), from, step, count })
}

/// The files that match, sorted, as the plan would name them.
pub fn matching_files(pattern: &str, folder: &Path) -> Result<Vec<String>> {
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let paths = glob::glob(&whole.to_string_lossy())
        .map_err(|error| Error::input(format!("{}: {}", quoted(pattern), error.msg)))?;
    let base = folder.strip_prefix(".").unwrap_or(folder);
    let name = |path: &Path| {
        if Path::new(pattern).is_absolute() {
            path
        } else {
            path.strip_prefix(base).unwrap_or(path)
        }
        .to_string_lossy()
        .into_owned()
    };
    let mut names: Vec<String> =
        paths.flatten().filter(|path| path.is_file()).map(|path| name(&path)).collect();
    names.sort();
    require!(
        !names.is_empty(),
        "no file matches {}; paths start at the plan's folder",
        quoted(pattern)
    );
    Ok(names)
}

fn lines(path: &Path) -> Result<Vec<String>> {
    let text = text::decode(&text::read(path)?).at(path.display())?;
    Ok(text::uncommented(&text)
        .map(|(_, line)| graph6::without_header(line))
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect())
}

/// Text, and after each piece the index of the name that follows it, if any.
pub struct Template(Vec<(String, Option<usize>)>);

impl Template {
    /// Only a word in braces is a name, as graph6 has braces of its own. `{{` is a plain brace.
    pub fn parse(mut text: &str, names: &[String]) -> Result<Self> {
        let mut pieces = vec![];
        while let Some((before, after)) = text.split_once('{') {
            let word = after.split_once('}').filter(|(word, _)| is_name(word));
            let (piece, name, rest) = match (after.strip_prefix('{'), word) {
                (None, Some((word, rest))) => {
                    let Some(name) = names.iter().position(|known| known == word) else {
                        return Err(unknown(
                            "name of the grid",
                            word,
                            names.iter().map(String::as_str),
                        ));
                    };
                    (before.to_owned(), Some(name), rest)
                }
                (doubled, _) => (format!("{before}{{"), None, doubled.unwrap_or(after)),
            };
            pieces.push((piece, name));
            text = rest;
        }
        pieces.push((text.to_owned(), None));
        Ok(Self(pieces))
    }

    /// For a file's text, in which all other braces are its own.
    pub fn within(text: &str, names: &[String]) -> Self {
        let (mut pieces, mut start) = (vec![], 0);
        for (at, _) in text.match_indices('{') {
            let follows = |name: &String| {
                text[at + 1..].strip_prefix(name.as_str()).is_some_and(|rest| rest.starts_with('}'))
            };
            if let Some(name) = names.iter().position(follows) {
                pieces.push((text[start..at].to_owned(), Some(name)));
                start = at + names[name].len() + 2;
            }
        }
        pieces.push((text[start..].to_owned(), None));
        Self(pieces)
    }

    pub fn uses(&self, name: usize) -> bool {
        self.0.iter().any(|piece| piece.1 == Some(name))
    }

    pub fn fill(&self, point: &[String]) -> String {
        self.0
            .iter()
            .flat_map(|(piece, name)| [piece.as_str(), name.map_or("", |name| &point[name])])
            .collect()
    }
}

fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter))
}

pub fn check_name(name: &str, taken: &[&str]) -> Result<()> {
    require!(is_name(name), "{} cannot be a name; use letters, digits, _ and -", quoted(name));
    if name != "game" && taken.contains(&name) {
        refuse!("results.csv has a column called {name} already; choose another name");
    }
    Ok(())
}
