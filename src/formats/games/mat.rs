//! MATLAB's level 5 MAT-files (`save -v6` and `-v7`), after MathWorks' "MAT-File Format".

use flate2::read::ZlibDecoder;

use super::array::Array;
use super::bundle::{self, Kind};
use super::{Format, Hints, Reading, Source};
use crate::base::error::{Error, Result, refuse, require};
use crate::formats::text::{MAX_BYTES, read_all};

pub(super) static FORMAT: Format = Format {
    name: "a MAT-file",
    recognises: |source, _| {
        source.bytes.starts_with(b"MATLAB ")
            && matches!(source.bytes.get(126..128), Some(b"IM" | b"MI"))
    },
    read,
};

const HEADER: usize = 128;
const DOUBLE: u32 = 9;
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;

/// A run of tagged elements.
struct Elements<'a> {
    rest: &'a [u8],
    big_endian: bool,
}

impl<'a> Elements<'a> {
    fn word(&self, bytes: &[u8], index: usize) -> Result<u32> {
        let word = *bytes.as_chunks().0.get(index).ok_or_else(cut_short)?;
        Ok(if self.big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) })
    }

    /// The next element's type and data. Up to four bytes may share eight with their tag.
    fn next(&mut self) -> Result<(u32, &'a [u8])> {
        let tag = self.word(self.rest, 0)?;
        let (kind, start, length) = if tag >> 16 == 0 {
            (tag, 8, self.word(self.rest, 1)? as usize)
        } else {
            (tag & 0xffff, 4, (tag >> 16) as usize)
        };
        let data =
            self.rest.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(cut_short)?;
        let end =
            if kind == COMPRESSED { start + length } else { (start + length).next_multiple_of(8) };
        self.rest = self.rest.get(end..).unwrap_or_default();
        Ok((kind, data))
    }

    /// A matrix element's name and numbers.
    fn variable(mut self) -> Result<(String, Result<Array>)> {
        let (flags, dimensions) = (self.next()?.1, self.next()?.1);
        let flags = self.word(flags, 0)?;
        let name = String::from_utf8_lossy(self.next()?.1).into_owned();
        let mut array = || {
            require!(flags & 0x800 == 0, "the array is complex; save real() of it");
            require!(flags & 0xff != 5, "the array is sparse; save full() of it");
            require!(
                matches!(flags & 0xff, 4 | 6..=15),
                "this is a cell array, a struct or an object, not an array of numbers"
            );
            let shape = (0..dimensions.len() / 4)
                .map(|axis| Ok(self.word(dimensions, axis)? as usize))
                .collect::<Result<Vec<_>>>()?;
            Array::size(&shape)?;
            // The numbers may be stored in a narrower type than their class.
            let (stored, data) = self.next()?;
            let (kind, width) = match stored {
                1 | 3 | 5 => (Kind::Signed, 1 << (stored / 2)),
                2 | 4 | 6 => (Kind::Unsigned, 1 << (stored / 2 - 1)),
                7 | 9 => (Kind::Float, if stored == DOUBLE { 8 } else { 4 }),
                12 => (Kind::Signed, 8),
                13 => (Kind::Unsigned, 8),
                16 | 17 => (Kind::Unsigned, stored as usize - 15),
                _ => refuse!("the numbers have the unknown type {stored}"),
            };
            Array::from_column_major(shape, bundle::decode(data, kind, width, self.big_endian)?)
        };
        Ok((name, array()))
    }
}

fn cut_short() -> Error {
    Error::input("the MAT-file is cut short or damaged")
}

fn read(source: &Source, hints: &Hints) -> Result<Reading> {
    require!(
        !source.bytes.starts_with(b"MATLAB 7.3"),
        "this MAT-file is HDF5 (version 7.3); save it again with save(file, '-v7')"
    );
    let big_endian = source.bytes[126] == b'M';
    let (mut elements, mut variables, mut total) =
        (Elements { rest: &source.bytes[HEADER..], big_endian }, vec![], 0);
    while !elements.rest.is_empty() {
        let unpacked;
        let mut element = elements.next()?;
        if element.0 == COMPRESSED {
            unpacked = read_all(ZlibDecoder::new(element.1))?;
            total += unpacked.len() as u64;
            require!(total <= MAX_BYTES, "the file unpacks to more than the limit of 160 MiB");
            element = Elements { rest: &unpacked, big_endian }.next()?;
        }
        if element.0 == MATRIX {
            variables.push(Elements { rest: element.1, big_endian }.variable()?);
        }
    }
    // MATLAB keeps its own bookkeeping in a variable without a name.
    variables.retain(|(name, _)| !name.is_empty());
    bundle::read(variables, hints)
}
