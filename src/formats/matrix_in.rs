//! Reading a CSV file of any size back, a row at a time.

use std::io::{BufRead, BufReader, Cursor, Read};

use super::text;
use crate::base::error::{Error, Result, quoted, refuse, require};
use crate::base::exact;

pub struct CsvIn {
    reader: csv::Reader<Box<dyn Read + Send>>,
    pub header: Vec<String>,
    pub record: csv::ByteRecord,
}

impl CsvIn {
    /// Skips titles, and finds out whether commas, semicolons or tabs separate the cells.
    pub fn new(from: Box<dyn Read + Send>) -> Result<Self> {
        let mut from = BufReader::with_capacity(1 << 16, from);
        let start = from.fill_buf()?;
        let is_unusual = text::wide_encoding(start).is_some()
            || (start.contains(&b'\r') && !start.contains(&b'\n'));
        let mut from: Box<dyn BufRead + Send> = if is_unusual {
            Box::new(Cursor::new(text::decode(&text::read_all(from)?)?))
        } else {
            Box::new(from)
        };
        let (mut skipped, mut line) = (vec![], vec![]);
        let separator = loop {
            line.clear();
            require!(
                from.by_ref().take(text::MAX_BYTES).read_until(b'\n', &mut line)? > 0
                    && skipped.len() < 100,
                "there is no header row with two or more columns"
            );
            line = text::decode(&line)?.into_bytes();
            // One comma and a space may be part of a title.
            let filled = |separator: u8| {
                let cells = line
                    .split(|&byte| byte == separator)
                    .skip(1)
                    .filter(|cell| !cell.trim_ascii().is_empty());
                cells.map(|cell| if cell.starts_with(b" ") { 1 } else { 2 }).sum::<usize>() / 2
            };
            match [b';', b'\t', b','].into_iter().rev().max_by_key(|&separator| filled(separator)) {
                Some(separator) if filled(separator) > 0 && !line.starts_with(b"#") => {
                    break separator;
                }
                _ => skipped.push(b'\n'),
            }
        };
        let whole: Box<dyn Read + Send> =
            Box::new(Cursor::new([skipped, line].concat()).chain(from));
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .comment(Some(b'#'))
            .from_reader(whole);
        let mut csv = Self { reader, header: vec![], record: csv::ByteRecord::new() };
        csv.reader.read_byte_record(&mut csv.record)?;
        csv.header = (0..csv.record.len()).map(|column| csv.text(column)).collect();
        csv.header.truncate(
            csv.header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1),
        );
        require!(csv.header.len() >= 2, "there is no header row with two or more columns");
        Ok(csv)
    }

    /// Moves to the next row that holds anything.
    pub fn advance(&mut self) -> Result<bool> {
        while self.reader.read_byte_record(&mut self.record)? {
            let blank = |cell: &[u8]| cell.trim_ascii().is_empty() || cell == b"\x1a";
            if !self.record.iter().all(blank) {
                let (cells, wanted) = (self.record.len(), self.header.len());
                let fits = cells >= wanted && self.record.iter().skip(wanted).all(blank);
                require!(fits, "line {}: {cells} cells, but the header has {wanted}", self.line());
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn line(&self) -> u64 {
        self.record.position().map_or(0, csv::Position::line)
    }

    pub fn text(&self, column: usize) -> String {
        String::from_utf8_lossy(&self.record[column]).trim().to_owned()
    }

    /// A decimal, a fraction, or true or false.
    pub fn number(&self, column: usize) -> Result<f64> {
        let quick = std::str::from_utf8(&self.record[column])
            .ok()
            .and_then(|text| text.parse::<f64>().ok());
        match quick.or_else(|| number(&self.text(column))).filter(|value| value.is_finite()) {
            Some(value) => Ok(value),
            None => refuse!(
                "line {}, column {}: {} is not a finite number",
                self.line(),
                column + 1,
                quoted(&self.text(column))
            ),
        }
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        let missing = || -> Error {
            crate::base::error::unknown("column", name, self.header.iter().map(String::as_str))
        };
        self.header.iter().position(|known| known == name).ok_or_else(missing)
    }
}

pub fn number(text: &str) -> Option<f64> {
    let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text));
    truth
        .map(|truth| truth as f64)
        .or_else(|| exact::parse(&text.replace(',', ".")).ok().map(|value| exact::to_f64(&value)))
}
