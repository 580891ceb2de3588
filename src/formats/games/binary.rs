//! Numbers as binary files store them.

use super::array::{Array, Numbers};
use crate::base::error::{Result, refuse};
use crate::nonlocal::Weights;

/// A kind of number in a binary file.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
}

fn words(bytes: &[u8], width: usize, big_endian: bool) -> impl Iterator<Item = u64> {
    bytes.chunks_exact(width).map(move |number| {
        let join = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
        if big_endian { number.iter().fold(0, join) } else { number.iter().rfold(0, join) }
    })
}

/// Decodes characters of `width` bytes each, which is right for the ASCII that nocomm looks for.
pub fn text(bytes: &[u8], width: usize, big_endian: bool) -> String {
    let letter = |code: u64| char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
    words(bytes, width, big_endian).map(letter).collect()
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
    let words = words(bytes, width, big_endian);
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
    let whole = |values| Numbers::Exact(Weights::new(values, 1));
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
