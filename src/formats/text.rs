//! Reading files, and turning their bytes into plain text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::error::{Error, Result, require};

/// The largest input that is read whole, before or after unpacking.
pub const MAX_BYTES: u64 = 160 << 20;

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    require!(!path.is_dir(), "{}: this is a folder, not a file", path.display());
    let file = File::open(path)
        .map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))?;
    Ok(Box::new(file))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let size = path.metadata().map_or(0, |found| found.len());
    require!(size <= MAX_BYTES, "{}: the file is larger than the limit of 160 MiB", path.display());
    read_all(open(path)?).map_err(|error| Error::input(format!("{}: {error}", path.display())))
}

pub fn read_all(from: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::input)?;
    require!(bytes.len() as u64 <= MAX_BYTES, "the data is larger than the limit of 160 MiB");
    Ok(bytes)
}

/// The encoding of a text that is not UTF-8, if its first bytes tell.
pub fn wide_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// UTF-8, UTF-16 or Windows-1252, with any line ends, as text with plain spaces, quotes and signs.
pub fn decode(bytes: &[u8]) -> Result<String> {
    decoded(bytes).map(Cow::into_owned)
}

/// As [`decode`], without a copy of text that is already plain.
pub fn decoded(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = match (wide_encoding(bytes), std::str::from_utf8(bytes)) {
        (Some(encoding), _) => encoding.decode(bytes).0,
        (None, Ok(text)) => text.into(),
        (None, Err(_)) => WINDOWS_1252.decode(bytes).0,
    };
    require!(
        !text.contains('\0'),
        "this is not a text file, nor a binary format that nocomm reads"
    );
    if text.is_ascii() && !text.contains(['\r', '\x1a']) {
        return Ok(text);
    }
    let plain = |letter| match letter {
        '\u{feff}' | '\u{200b}' | '\x1a' => None,
        '\r' | '\u{85}' | '\u{2028}' => Some('\n'),
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{2212}' | '\u{2010}'..='\u{2013}' => Some('-'),
        other => Some(other),
    };
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").chars().filter_map(plain).collect())
}

/// The lines, numbered from 1, without comments (`#`, `%` or `//` at the start or after a space)
/// and without the fences that come along from Markdown.
pub fn uncommented(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).map(|(number, line)| {
        let line = if line.starts_with("```") { "" } else { line };
        let starts_comment = |&at: &usize| {
            let (before, rest) = line.split_at(at);
            // A spreadsheet's error values and "50 %" are cells, which must not vanish quietly.
            let is_cell = ["#N/A", "#DIV", "#VALUE", "#REF", "#NUM", "#NAME"]
                .iter()
                .any(|error| rest.starts_with(error));
            let is_percent = rest.trim_end() == "%" && !before.trim().is_empty();
            let spaced = before.is_empty() || before.ends_with([' ', '\t', ';', ']']);
            spaced && !is_cell && !is_percent && (!rest.starts_with('/') || rest.starts_with("//"))
        };
        let mut marks = line.match_indices(['#', '%', '/']).map(|(at, _)| at);
        let end = marks.find(starts_comment).unwrap_or(line.len());
        (number, &line[..end])
    })
}
