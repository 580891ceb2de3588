//! One line of a journal: `checksum key payload`.

use std::ops::Range;

/// The hexadecimal digits of a checksum, and of a key.
const CHECKSUM: usize = 8;
const KEY: usize = 32;
/// Where the key and the payload start.
const KEY_START: usize = CHECKSUM + 1;
const PAYLOAD_START: usize = KEY_START + KEY + 1;

pub type Key = u128;

/// A hash of these pieces, which no other way of cutting up the same bytes shares.
pub fn key<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Key {
    let mut hasher = blake3::Hasher::new();
    for piece in pieces {
        hasher.update(&(piece.len() as u64).to_le_bytes());
        hasher.update(piece);
    }
    u128::from_be_bytes(hasher.finalize().as_bytes().as_chunks().0[0])
}

fn checksum(record: &[u8]) -> String {
    blake3::hash(record).to_hex()[..CHECKSUM].to_owned()
}

pub fn write(key: Key, payload: &str) -> String {
    let record = format!("{key:0KEY$x} {payload}");
    format!("{} {record}\n", checksum(record.as_bytes()))
}

/// A record, and where its payload lies in the line.
pub struct Found {
    pub key: Key,
    pub payload: Range<usize>,
}

/// The record that fills `span` of `line`, if its checksum holds.
pub fn read(line: &[u8], span: Range<usize>) -> Option<Found> {
    let record = &line[span.clone()];
    if record.len() < PAYLOAD_START
        || record[..CHECKSUM] != *checksum(&record[KEY_START..]).as_bytes()
    {
        return None;
    }
    let digits = str::from_utf8(&record[KEY_START..][..KEY]).ok()?;
    let key = Key::from_str_radix(digits, 16).ok()?;
    Some(Found { key, payload: span.start + PAYLOAD_START..span.end })
}

/// The whole records in a damaged line. When a line's end is lost, the next record is glued on.
pub fn salvage(line: &[u8]) -> Vec<Found> {
    let is_start = |head: &[u8]| {
        let is_gap = |place| place == KEY_START - 1 || place == PAYLOAD_START - 1;
        let fits = |(place, byte): (usize, &u8)| {
            if is_gap(place) { *byte == b' ' } else { byte.is_ascii_hexdigit() }
        };
        head.iter().enumerate().all(fits)
    };
    let heads = line.windows(PAYLOAD_START).enumerate();
    let mut starts: Vec<usize> =
        heads.filter(|(_, head)| is_start(head)).map(|(start, _)| start).collect();
    starts.push(line.len());
    // The line's end was dropped, or turned into another byte, or into many that are no text.
    let between = |pair: &[usize]| {
        let junk = line[..pair[1]].iter().rev().take_while(|byte| !(b' '..=b'~').contains(byte));
        [0, 1, junk.count()].into_iter().find_map(|cut| read(line, pair[0]..pair[1] - cut))
    };
    starts.windows(2).filter_map(between).collect()
}
