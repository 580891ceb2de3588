//! Nonlocal games in files. A new format is a file with a `FORMAT`, and its line in the list below.

pub mod array;
mod bundle;
pub mod export;
mod floats;
pub mod interpret;
mod mat_out;
mod predicate;

use super::text;
use crate::base::error::{Result, require};
use crate::nonlocal::Nonlocal;
use crate::nonlocal::notation::Notation;

macro_rules! formats {
    ($($module:ident: $($format:ident),+;)*) => {
        $(mod $module;)*
        /// The first format that recognises a file reads it. Content decides, not the file's name.
        static FORMATS: &[&Format] = &[$($(&$module::$format),+),*];
    };
}

formats! {
    npy: NPY, NPZ;
    mat: FORMAT;
    faacets: FORMAT;
    document: JSON, TOML;
    brackets: FORMAT;
    blocks: FORMAT;
    table: FORMAT;
}

struct Format {
    name: &'static str,
    recognises: fn(&Source, &Hints) -> bool,
    read: fn(&Source, &Hints) -> Result<Reading>,
}

struct Source<'a> {
    bytes: &'a [u8],
    text: Result<String>,
}

impl Source<'_> {
    fn text(&self) -> Result<&str> {
        self.text.as_deref().map_err(Clone::clone)
    }

    /// The lines that hold more than a comment, trimmed; none for a binary file.
    fn lines(&self) -> impl Iterator<Item = &str> {
        text::uncommented(self.text().unwrap_or(""))
            .map(|(_, line)| line.trim())
            .filter(|line| !line.is_empty())
    }
}

/// What the user said about a file that does not describe itself.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    pub notation: Option<Notation>,
    pub axes: Option<&'a str>,
    pub answers: Option<&'a str>,
    pub array: Option<&'a str>,
}

impl Hints<'_> {
    /// For a file that says everything itself, in the notation `own`.
    fn refuse_all(&self, own: Notation) -> Result<()> {
        require!(
            self.notation.is_none_or(|given| given == own),
            "the file has a notation of its own, which --notation contradicts"
        );
        require!(
            self.axes.is_none() && self.answers.is_none(),
            "the file gives its own layout, so --axes and --answers do not apply"
        );
        Ok(())
    }
}

pub struct Reading {
    pub game: Nonlocal,
    /// How the file was understood.
    pub account: Vec<String>,
    /// What had to be assumed, which is shown with every result.
    pub assumed: Vec<String>,
}

impl Reading {
    fn new(game: Nonlocal, account: impl Into<String>) -> Self {
        Self { game, account: vec![account.into()], assumed: vec![] }
    }
}

pub fn read(bytes: &[u8], hints: &Hints) -> Result<Reading> {
    let source = Source { bytes, text: text::decode(bytes) };
    let format = FORMATS
        .iter()
        .find(|format| (format.recognises)(&source, hints))
        .expect("the last format takes anything");
    let mut reading = (format.read)(&source, hints)?;
    reading.account.insert(0, format.name.to_owned());
    Ok(reading)
}
