//! Nonlocal games in files. A new format is a file with a `FORMAT`, and its line in the list below.

pub mod array;
mod bars;
mod binary;
mod bundle;
mod decimals;
pub mod export;
mod floats;
pub mod interpret;
mod large_toml;
mod lists;
mod long_table;
mod margins;
mod mat_out;
mod patterns;
mod predicate;
mod qetlab;
mod seams;
mod sparse;
mod terms;

use std::borrow::Cow;

use super::text;
use crate::base::error::{Result, require};
use crate::nonlocal::notation::Notation;
use crate::nonlocal::{Nonlocal, Rounding};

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
    table: FORMAT;
}

struct Format {
    name: &'static str,
    recognises: fn(&Source) -> bool,
    read: fn(&Source, &Hints) -> Result<Reading>,
}

struct Source<'a> {
    bytes: &'a [u8],
    text: Result<Cow<'a, str>>,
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
    /// What was skipped or had to be assumed, which is shown with every result.
    pub assumed: Vec<String>,
}

impl Reading {
    fn new(game: Nonlocal, account: impl Into<String>) -> Self {
        Self { game, account: vec![account.into()], assumed: vec![] }
    }

    /// Records what was done to the game's floats.
    fn rounded(mut self, rounding: Option<Rounding>) -> Self {
        let Some(mut rounding) = rounding else { return self };
        let zeroed = std::mem::take(&mut rounding.zeroed);
        if zeroed > 0 {
            self.assumed.push(format!(
                "floats that are tiny beside the largest were rounded to 0 ({zeroed} in all); write them as text to keep them"
            ));
        }
        if rounding.effect > 0.0 || rounding.breaks_ties {
            self.game.rounding = Some(rounding);
        }
        self
    }
}

pub fn read(bytes: &[u8], hints: &Hints) -> Result<Reading> {
    let source = Source { bytes, text: text::decoded(bytes) };
    let format = FORMATS
        .iter()
        .find(|format| (format.recognises)(&source))
        .expect("the last format takes anything");
    let mut reading = (format.read)(&source, hints)?;
    let has_named_arrays = [npy::NPZ.name, mat::FORMAT.name].contains(&format.name);
    if hints.array.is_some() && !has_named_arrays {
        reading.assumed.push(format!("--array was not used, as the file is {}", format.name));
    }
    reading.account.insert(0, format.name.to_owned());
    Ok(reading)
}
