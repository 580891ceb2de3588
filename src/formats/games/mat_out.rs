//! Writing MATLAB's level 5 MAT-files, uncompressed and little-endian.

use super::array::{Array, Numbers};
use super::arrays_out::{Data, Variable};
use crate::base::error::Result;

const DESCRIPTION: &str = "MATLAB 5.0 MAT-file, written by nocomm";
/// No subsystem data, version 1, and the mark of the byte order.
const HEADER_END: &[u8] = b"\0\0\0\0\0\0\0\0\0\x01IM";

/// How an element's data is stored.
#[derive(Clone, Copy)]
enum Stored {
    Int8 = 1,
    Uint8 = 2,
    Uint16 = 4,
    Int32 = 5,
    Uint32 = 6,
    Double = 9,
    Matrix = 14,
}

/// What MATLAB's `class` says of a variable.
#[derive(Clone, Copy)]
enum Class {
    Char = 4,
    Double = 6,
    Uint8 = 9,
}

/// `texts` are names, each with a row of characters.
pub(super) fn write(variables: &[Variable], texts: &[(&str, &str)]) -> Result<Vec<u8>> {
    let mut file = format!("{DESCRIPTION:116}").into_bytes();
    file.extend(HEADER_END);
    for Variable { name, shape, data } in variables {
        let (class, data) = match data {
            Data::Bytes(bytes) => (Class::Uint8, element(Stored::Uint8, bytes)),
            Data::Floats(values) => {
                (Class::Double, element(Stored::Double, &column_major(shape, values)?))
            }
        };
        file.extend(matrix(name, shape, class, data));
    }
    for (name, text) in texts {
        let units: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let shape = [1, units.len() / 2];
        file.extend(matrix(name, &shape, Class::Char, element(Stored::Uint16, &units)));
    }
    Ok(file)
}

/// The bytes of the values, with the first axis running fastest.
fn column_major(shape: &[usize], values: &[f64]) -> Result<Vec<u8>> {
    let array = Array::from_floats(shape.to_vec(), values.to_vec(), f64::MANTISSA_DIGITS)?;
    let reversed_axes: Vec<usize> = (0..shape.len()).rev().collect();
    let Numbers::Floats(values, _) = array.transposed(&reversed_axes).numbers else {
        unreachable!("floats stay floats")
    };
    Ok(values.into_iter().flat_map(f64::to_le_bytes).collect())
}

fn matrix(name: &str, shape: &[usize], class: Class, data: Vec<u8>) -> Vec<u8> {
    // Every variable has at least two axes.
    let mut shape = shape.to_vec();
    shape.resize(shape.len().max(2), 1);
    let lengths: Vec<u8> = shape.iter().flat_map(|&length| (length as u32).to_le_bytes()).collect();
    let parts = [
        element(Stored::Uint32, &(class as u64).to_le_bytes()),
        element(Stored::Int32, &lengths),
        element(Stored::Int8, name.as_bytes()),
        data,
    ];
    element(Stored::Matrix, &parts.concat())
}

/// A type, a length and the data, padded to a multiple of eight bytes.
fn element(stored: Stored, data: &[u8]) -> Vec<u8> {
    let mut bytes = (stored as u32).to_le_bytes().to_vec();
    bytes.extend((data.len() as u32).to_le_bytes());
    bytes.extend(data);
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    bytes
}
