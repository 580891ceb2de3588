//! Finding the records in a journal's file, whatever has happened to the rest of it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::Path;

use super::line::{self, Key};
use crate::base::error::{Result, require};

pub const HEADER: &str = "nocomm journal, version 1\n";
const BEFORE_VERSION: &str = "nocomm journal, version ";
/// A first line that is at least this like the header is taken for a damaged one.
const LIKENESS: f64 = 0.5;

#[derive(Default)]
pub struct Scan {
    /// The file's length, less a last line that a kill cut short.
    pub length: u64,
    /// Whether that much of the file lacks only a last line end.
    pub is_unterminated: bool,
    /// The first line that is neither the header nor a record, and the number of such lines.
    pub damage: Option<(u64, u64)>,
}

/// Calls `found` with each record's key, and the place of its payload in the file.
pub fn scan(path: &Path, mut found: impl FnMut(Key, Range<u64>)) -> Result<Scan> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut scan = Scan::default();
    let mut is_journal = false;
    let mut bytes = vec![];
    for number in 1.. {
        bytes.clear();
        if reader.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let is_terminated = bytes.ends_with(b"\n");
        // A copy through another system may have changed the line ends.
        let text = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        if number == 1 {
            check_version(text)?;
            is_journal = resembles_header(text);
        }

        let record = line::read(text, 0..text.len());
        let is_sound = record.is_some() || text == HEADER.trim_end().as_bytes();
        let records = if is_sound { Vec::from_iter(record) } else { line::salvage(text) };
        if !is_terminated && records.is_empty() {
            break;
        }
        for line::Found { key, payload } in records {
            is_journal = true;
            found(key, scan.length + payload.start as u64..scan.length + payload.end as u64);
        }
        if !is_sound {
            scan.damage.get_or_insert((number, 0)).1 += 1;
        }
        scan.length += bytes.len() as u64;
        scan.is_unterminated = !is_terminated;
    }
    let is_empty = scan.length == 0 && bytes.is_empty();
    require!(
        is_journal || is_empty,
        "this is not a journal of nocomm's; move it out of the folder"
    );
    Ok(scan)
}

fn check_version(first_line: &[u8]) -> Result<()> {
    let digits = first_line.strip_prefix(BEFORE_VERSION.as_bytes());
    let version = digits.and_then(|digits| str::from_utf8(digits).ok()?.parse::<u64>().ok());
    require!(
        version.is_none_or(|version| version <= 1),
        "this journal is from a later release of nocomm"
    );
    Ok(())
}

/// A kill may leave the start of the header, and a power cut may leave zeros.
fn resembles_header(first_line: &[u8]) -> bool {
    let start = &first_line[..first_line.len().min(HEADER.len())];
    HEADER.as_bytes().starts_with(start)
        || start.iter().all(|&byte| byte == 0)
        || strsim::normalized_levenshtein(HEADER, &String::from_utf8_lossy(start)) >= LIKENESS
}
