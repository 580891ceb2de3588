//! Files that hold several named variables: which of them make the game.

use super::array::{Array, Numbers};
use super::interpret::{check_answers, interpret, interpret_pair};
use super::{Hints, Reading, export, floats, qetlab};
use crate::base::error::{Error, Locate, Result, quoted, refuse, require, unknown};
use crate::nonlocal::MAX_ENTRIES;
use crate::nonlocal::notation::Notation;

/// The variable that holds the game exactly, where the floats beside it cannot.
pub const EXACT: &str = "nocomm_exact";
/// What toqito and QETLAB call a distribution and its payoffs.
const PAIRS: [[&str; 2]; 3] = [["prob_mat", "pred_mat"], ["p", "V"], ["P", "V"]];

const MAX_VARIABLES: usize = 1000;
/// Small files can unpack to large arrays, so only this many numbers are held. It leaves room
/// for a distribution, its payoffs and a few small variables.
const MAX_HELD: usize = 2 * MAX_ENTRIES + SMALL_ARRAY;
const SMALL_ARRAY: usize = 1 << 12;

/// Each variable's array, or why it cannot be read.
pub type Bundle = Vec<(String, Result<Array>)>;

pub enum Content {
    Numbers(Array),
    Text(String),
    /// What kind of thing it is, such as a struct.
    Other(&'static str),
}

/// The variables of a file that have not been used yet.
#[derive(Default)]
pub struct Variables {
    arrays: Bundle,
    texts: Vec<(String, String)>,
    others: Vec<(String, &'static str)>,
    /// The arrays that `--array` names.
    chosen: Option<Vec<String>>,
    /// The numbers in all the arrays.
    held: usize,
    /// Whether the format drops trailing axes of length 1.
    pub drops_axes: bool,
    pub remarks: Vec<String>,
}

impl Variables {
    pub fn new(hints: &Hints) -> Self {
        let split = |names: &str| names.split(',').map(|name| name.trim().to_owned()).collect();
        Self { chosen: hints.array.map(split), ..Self::default() }
    }

    pub fn add(&mut self, name: String, content: Result<Content>) -> Result<()> {
        require!(!self.has(&name), "the file holds two variables called {}", quoted(&name));
        require!(
            self.names().count() < MAX_VARIABLES,
            "the file holds more variables than the limit of {MAX_VARIABLES}"
        );
        match content {
            Ok(Content::Numbers(array)) => self.add_array(name, array),
            Ok(Content::Text(text)) => self.texts.push((name, text)),
            Ok(Content::Other(kind)) => self.others.push((name, kind)),
            Err(error) => self.arrays.push((name, Err(error))),
        }
        Ok(())
    }

    fn add_array(&mut self, name: String, array: Array) {
        let size: usize = array.shape.iter().product();
        let is_passed_over = self.chosen.as_ref().is_some_and(|chosen| !chosen.contains(&name));
        if is_passed_over && size > SMALL_ARRAY {
            self.others.push((name, "too large"));
        } else if self.held + size > MAX_HELD {
            let cause = "with it, the file's arrays are past the limit of 2^25 entries; --array leaves out the others";
            self.arrays.push((name, Err(Error::input(cause))));
        } else {
            self.held += size;
            self.arrays.push((name, Ok(array)));
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let arrays = self.arrays.iter().map(|(name, _)| name.as_str());
        let texts = self.texts.iter().map(|(name, _)| name.as_str());
        arrays.chain(texts).chain(self.others.iter().map(|(name, _)| name.as_str()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    pub fn array(&self, name: &str) -> Option<&Array> {
        self.arrays.iter().find(|(known, _)| known == name)?.1.as_ref().ok()
    }

    pub fn take_array(&mut self, name: &str) -> Result<Array> {
        if let Some(array) = take(&mut self.arrays, name) {
            return array.at(name);
        }
        require!(take(&mut self.texts, name).is_none(), "{name} is text, not an array of numbers");
        match take(&mut self.others, name) {
            Some(kind) => refuse!("{name} is {kind}, not an array of numbers"),
            None => Err(unknown("array", name, self.names())),
        }
    }

    /// Text may also be stored as an array of bytes.
    pub fn take_text(&mut self, name: &str) -> Result<String> {
        if let Some(text) = take(&mut self.texts, name) {
            return Ok(text);
        }
        let codes = floats::exact(self.take_array(name)?.numbers)?.0.numerators;
        Ok(codes.into_iter().map(|code| char::from(code as u8)).collect())
    }

    fn into_remarks(mut self) -> Vec<String> {
        let unused: Vec<String> = self.names().map(quoted).collect();
        if !unused.is_empty() {
            self.remarks.push(format!("these variables were not used: {}", unused.join(", ")));
        }
        self.remarks
    }
}

fn take<T>(named: &mut Vec<(String, T)>, name: &str) -> Option<T> {
    let place = named.iter().position(|(known, _)| known == name)?;
    Some(named.remove(place).1)
}

pub fn read(mut variables: Variables, hints: &Hints) -> Result<Reading> {
    let described = qetlab::Description::take(&mut variables, hints)?;
    let own_hints = described.add_to(hints);
    let mut reading = match exact_game(&mut variables, &own_hints) {
        Some(reading) => {
            check_answers(hints.answers, &reading.game.scenario)?;
            reading
        }
        None => {
            let reading = from_arrays(&mut variables, &own_hints)?;
            described.check(&reading.game.scenario)?;
            reading
        }
    };
    reading.assumed.extend(variables.into_remarks());
    Ok(reading)
}

fn exact_game(variables: &mut Variables, hints: &Hints) -> Option<Reading> {
    if !variables.has(EXACT) {
        return None;
    }
    let stored = variables.take_text(EXACT).unwrap_or_default();
    let is_plain = hints.notation.is_none_or(|notation| notation == Notation::Probability);
    let cause = if hints.array.is_some() || hints.axes.is_some() || !is_plain {
        "the arrays are to be read in another way"
    } else if let Some(game) = export::exact_game(&stored, &variables.arrays) {
        variables.arrays.clear();
        let account = "the exact game that nocomm stored beside the arrays, which still match it";
        return Some(Reading::new(game, account));
    } else {
        "it does not match the arrays beside it"
    };
    variables.remarks.push(format!(
        "{EXACT} was not used, as {cause}; any minimum, uneven answers or exact weights in it are lost"
    ));
    None
}

fn from_arrays(variables: &mut Variables, hints: &Hints) -> Result<Reading> {
    let names = choose(variables)?;
    let mut reading = match &names[..] {
        [name] => {
            let mut array = variables.take_array(name)?;
            if variables.drops_axes {
                variables.remarks.extend(qetlab::restore_axes(&mut array, hints));
            }
            interpret(array, hints).at(name)?
        }
        [distribution, payoffs] => {
            let mut distribution = variables.take_array(distribution)?;
            let payoffs = variables.take_array(payoffs)?;
            if variables.drops_axes {
                variables.remarks.extend(qetlab::restore_players(
                    &mut distribution,
                    &payoffs,
                    hints,
                ));
            }
            // An export for QETLAB has the same game twice.
            let twin = variables.array("coefficients");
            if twin.is_some_and(|twin| is_product(twin, &distribution, &payoffs)) {
                variables.take_array("coefficients")?;
            }
            interpret_pair(distribution, payoffs, hints)?
        }
        _ => refuse!("--array takes one name, or two: the distribution and the payoffs"),
    };
    reading.account.push(format!("from the variables {}", names.join(" and ")));
    Ok(reading)
}

fn is_product(weights: &Array, distribution: &Array, payoffs: &Array) -> bool {
    let (Numbers::Floats(weights, _), Numbers::Floats(shares, _), Numbers::Floats(payoffs, _)) =
        (&weights.numbers, &distribution.numbers, &payoffs.numbers)
    else {
        return false;
    };
    let products = payoffs.iter().zip(shares.iter().cycle()).map(|(payoff, share)| payoff * share);
    let is_close =
        |(product, weight): (f64, &f64)| (product - weight).abs() <= weight.abs() * 1e-15;
    weights.len() == payoffs.len() && products.zip(weights).all(is_close)
}

/// The name of the coefficients, or the names of the distribution and the payoffs.
fn choose(variables: &mut Variables) -> Result<Vec<String>> {
    if let Some(names) = variables.chosen.take() {
        return Ok(names);
    }
    if let Some(pair) = PAIRS.iter().find(|pair| pair.iter().all(|name| variables.has(name))) {
        return Ok(pair.map(str::to_owned).to_vec());
    }
    let mut tables = vec![];
    for (name, array) in &variables.arrays {
        match array {
            Ok(array) if array.shape.iter().product::<usize>() > 1 => {
                tables.push((name.clone(), array.shape.as_slice()));
            }
            Ok(_) => {}
            Err(error) => variables.remarks.push(format!("{name} could not be read: {error}")),
        }
    }
    tables.sort_by_key(|(_, shape)| (shape.len(), shape.iter().product::<usize>()));
    match &tables[..] {
        [(name, _)] if name == "pred_mat" => {
            refuse!("pred_mat needs prob_mat beside it; --array pred_mat reads it as weights")
        }
        [(name, _)] => {
            if let Some((other, kind)) = variables.others.first() {
                variables.remarks.push(format!(
                    "{name} alone was read as the game; {other} is {kind}, which nocomm cannot look into"
                ));
            }
            Ok(vec![name.clone()])
        }
        [(distribution, few), (payoffs, many)] if fit(few, many, variables.drops_axes) => {
            variables.remarks.push(format!(
                "{distribution} was read as the distribution of questions, and {payoffs} as the payoffs; --array says otherwise"
            ));
            Ok(vec![distribution.clone(), payoffs.clone()])
        }
        [] if variables.names().count() == 1 => Ok(variables.names().map(str::to_owned).collect()),
        [] => match variables.arrays.iter().find(|(_, array)| array.is_err()) {
            // Taking it gives the cause.
            Some((name, _)) => Ok(vec![name.clone()]),
            None => refuse!("the file holds no array of real numbers"),
        },
        _ => refuse!(
            "the file holds the arrays {:?}; name one with --array, or two: the distribution and the payoffs",
            tables.iter().map(|(name, _)| name).collect::<Vec<_>>()
        ),
    }
}

/// Whether arrays of these shapes could be a distribution and its payoffs.
fn fit(distribution: &[usize], payoffs: &[usize], drops_axes: bool) -> bool {
    let players = distribution.len();
    (players > 1 && payoffs.len() == 2 * players)
        || (drops_axes && qetlab::players(distribution, payoffs).is_some_and(|players| players > 1))
}
