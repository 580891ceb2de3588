//! The named variables of a `.npz` or `.mat` file.

use super::array::Array;
use super::floats;
use super::format::Hints;
use crate::base::error::{Error, Locate, Result, quoted, refuse, require, unknown};
use crate::nonlocal::MAX_ENTRIES;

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
    pub arrays: Bundle,
    texts: Vec<(String, String)>,
    pub others: Vec<(String, &'static str)>,
    /// The arrays that `--array` names.
    pub chosen: Option<Vec<String>>,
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

    pub fn names(&self) -> impl Iterator<Item = &str> {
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

    pub fn into_remarks(mut self) -> Vec<String> {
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
