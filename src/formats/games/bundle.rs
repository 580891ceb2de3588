//! Files that hold several named arrays: which of them make the game.

use super::array::{Array, Numbers};
use super::interpret::{interpret, interpret_pair};
use super::{Hints, Reading, export};
use crate::base::error::{Error, Locate, Result, refuse, unknown};
use crate::nonlocal::notation::Notation;

/// The variable that holds the game exactly, where the floats beside it cannot.
pub const EXACT: &str = "nocomm_exact";

/// Each variable's array, or why it is not one.
pub type Bundle = Vec<(String, Result<Array>)>;

/// A kind of number in a binary file.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// Decodes numbers of `width` bytes.
pub fn decode(bytes: &[u8], kind: Kind, width: usize, big_endian: bool) -> Result<Numbers> {
    if !matches!(
        (kind, width),
        (Kind::Float, 2 | 4 | 8) | (Kind::Signed | Kind::Unsigned, 1 | 2 | 4 | 8)
    ) {
        refuse!("numbers of {width} bytes are not read; save the array as float64 or int64");
    }
    Array::size(&[bytes.len() / width])?;
    let words = bytes.chunks_exact(width).map(|number| {
        let join = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
        if big_endian { number.iter().fold(0, join) } else { number.iter().rfold(0, join) }
    });
    let spare = 64 - 8 * width;
    let half = |word: u64| {
        let (sign, exponent, fraction) =
            (1.0 - 2.0 * (word >> 15) as f64, (word >> 10 & 31) as i32, (word & 1023) as f64);
        sign * if exponent == 31 {
            f64::NAN
        } else {
            libm::ldexp(fraction + if exponent > 0 { 1024.0 } else { 0.0 }, exponent.max(1) - 25)
        }
    };
    let whole = |values| Numbers::Exact(crate::nonlocal::Weights::new(values, 1));
    Ok(match (kind, width) {
        (Kind::Unsigned, _) => whole(words.map(i128::from).collect()),
        (Kind::Signed, _) => {
            whole(words.map(|word| ((word << spare) as i64 >> spare).into()).collect())
        }
        (Kind::Float, 2) => Numbers::Floats(words.map(half).collect(), 11),
        (Kind::Float, 4) => {
            Numbers::Floats(words.map(|word| f32::from_bits(word as u32).into()).collect(), 24)
        }
        (Kind::Float, _) => Numbers::Floats(words.map(f64::from_bits).collect(), 53),
    })
}

fn take(bundle: &mut Bundle, name: &str) -> Option<Result<Array>> {
    let place = bundle.iter().position(|(known, _)| known == name)?;
    Some(bundle.remove(place).1.at(name))
}

fn small_numbers(array: Array) -> Vec<i128> {
    super::floats::exact(array.numbers).map(|(weights, _)| weights.numerators).unwrap_or_default()
}

fn text(array: Array) -> String {
    small_numbers(array).into_iter().map(|code| char::from(code as u8)).collect()
}

pub fn read(mut bundle: Bundle, hints: &Hints) -> Result<Reading> {
    let exact = take(&mut bundle, EXACT)
        .and_then(Result::ok)
        .filter(|_| hints.array.is_none() && hints.axes.is_none());
    if let Some(game) = exact.and_then(|stored| export::exact_game(&text(stored), &bundle)) {
        return Ok(Reading::new(
            game,
            "the exact game that nocomm stored beside the arrays, which still match it",
        ));
    }
    // QETLAB's BellInequalityMax takes desc = [oa ob ma mb] and a notation.
    let described = take(&mut bundle, "desc")
        .and_then(Result::ok)
        .map(small_numbers)
        .filter(|desc| desc.len() == 4);
    let answers = described.map(|desc| format!("{},{}", desc[0], desc[1]));
    let notation =
        take(&mut bundle, "notation").and_then(Result::ok).and_then(|name| {
            match text(name).as_str() {
                "fp" => Some(Notation::Probability),
                "fc" => Some(Notation::CorrelatorMarginals),
                "cg" => Some(Notation::CollinsGisin),
                _ => None,
            }
        });
    let hints = &Hints {
        notation: hints.notation.or(notation),
        answers: hints.answers.or(answers.as_deref()),
        ..*hints
    };

    let names = choose(&bundle, hints)?;
    let known: Vec<String> = bundle.iter().map(|(name, _)| name.clone()).collect();
    let mut get = |name: &str| {
        take(&mut bundle, name)
            .unwrap_or_else(|| Err(unknown("array", name, known.iter().map(String::as_str))))
    };
    let mut reading = match &names[..] {
        [name] => interpret(get(name)?, hints).at(name)?,
        [distribution, payoffs] => interpret_pair(get(distribution)?, get(payoffs)?, hints)?,
        _ => {
            return Err(Error::input(
                "--array takes one name, or two: the distribution and the payoffs",
            ));
        }
    };
    reading.account.push(format!("from the variables {}", names.join(" and ")));
    Ok(reading)
}

/// The name of the coefficients, or the names of the distribution and the payoffs.
fn choose(bundle: &Bundle, hints: &Hints) -> Result<Vec<String>> {
    let has = |name: &str| bundle.iter().any(|(known, _)| known == name);
    if let Some(names) = hints.array {
        return Ok(names.split(',').map(|name| name.trim().to_owned()).collect());
    }
    if let Some(pair) = [["prob_mat", "pred_mat"], ["p", "V"], ["P", "V"]]
        .into_iter()
        .find(|pair| pair.iter().all(|name| has(name)))
    {
        return Ok(pair.map(str::to_owned).to_vec());
    }
    let is_table = |array: &Array| array.shape.iter().product::<usize>() > 1;
    let mut tables: Vec<(&String, usize)> = bundle
        .iter()
        .filter_map(|(name, array)| {
            Some((name, array.as_ref().ok().filter(|array| is_table(array))?.shape.len()))
        })
        .collect();
    tables.sort_by_key(|table| table.1);
    match (&tables[..], &bundle[..]) {
        ([(name, _)], _) if *name == "pred_mat" => {
            refuse!("pred_mat needs prob_mat beside it; --array pred_mat reads it as weights")
        }
        ([(name, _)], _) => Ok(vec![name.to_string()]),
        ([], [(name, _)]) => Ok(vec![name.clone()]),
        ([(distribution, few), (payoffs, many)], _) if *many == 2 * few && *few > 1 => {
            Ok(vec![distribution.to_string(), payoffs.to_string()])
        }
        ([], _) => refuse!("the file holds no array of real numbers"),
        _ => refuse!(
            "the file holds the arrays {:?}; name one with --array, or two: the distribution and the payoffs",
            tables.iter().map(|table| table.0).collect::<Vec<_>>()
        ),
    }
}
