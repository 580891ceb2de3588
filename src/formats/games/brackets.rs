//! Arrays as MATLAB, Julia, Python and Mathematica write them.

use super::array::Collector;
use super::interpret::interpret;
use super::{Format, Hints, Reading, Source};
use crate::base::error::{Locate, Result, quoted, refuse, require};
use crate::formats::text::uncommented;

pub(super) static FORMAT: Format = Format {
    name: "an array in brackets",
    recognises: |source, _| source.lines().take(20).any(|line| opening(line).is_some()),
    read,
};

const MAX_DEPTH: usize = 48;

/// The line from its bracket on, if only a name and a call such as `M = np.array(` come before.
fn opening(line: &str) -> Option<&str> {
    let (before, rest) = line.split_at(line.find(['[', '{'])?);
    let is_name = |text: &str| {
        text.trim().chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter))
    };
    let call = before
        .split_once('=')
        .filter(|(name, _)| is_name(name))
        .map_or(before, |(_, call)| call)
        .trim();
    let inside = rest.trim_start_matches(['[', '{', ' ', '\t']);
    let numeric = inside.is_empty()
        || inside.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
        || inside.to_lowercase().starts_with("nan");
    ((call.is_empty() || call.strip_suffix('(').is_some_and(is_name)) && numeric).then_some(rest)
}

/// Checks that all the lists at one depth are equally long.
#[derive(Default)]
struct Shape {
    lengths: Vec<Option<usize>>,
    /// The items so far in each open list; the first counts the outermost lists.
    open: Vec<usize>,
    /// The depth at which numbers stand.
    floor: Option<usize>,
}

impl Shape {
    fn item(&mut self) {
        *self.open.last_mut().expect("the outermost list is never closed") += 1;
    }

    fn close(&mut self) -> Result<()> {
        let length = self.open.pop().unwrap_or(0);
        self.lengths.resize(self.lengths.len().max(self.open.len()), None);
        let expected = *self.lengths[self.open.len() - 1].get_or_insert(length);
        require!(
            length == expected,
            "this row has {length} entries, but those before have {expected}"
        );
        self.item();
        Ok(())
    }

    /// In a single pair of brackets, a semicolon or a line end finishes a row.
    fn end_row(&mut self) -> Result<()> {
        if self.open.len() == 2 && self.floor == Some(2) && self.open[1] > 0 {
            self.close()?;
            self.open.push(0);
        }
        Ok(())
    }
}

fn read(source: &Source, hints: &Hints) -> Result<Reading> {
    let (mut shape, mut numbers) = (Shape { open: vec![0], ..Shape::default() }, Collector::new());
    let (mut started, mut finished) = (false, false);
    for (number, line) in uncommented(source.text()?) {
        let Some(line) = (if started { Some(line) } else { opening(line) }) else { continue };
        started = true;
        read_line(line, &mut shape, &mut numbers, &mut finished).at(format!("line {number}"))?;
    }
    require!(shape.open.len() == 1, "a bracket is never closed");
    // One list of lists is the array itself; several, or rows in one pair of brackets, are its rows.
    let rows = (shape.open[0] > 1 || shape.lengths.len() == 1).then_some(shape.open[0]);
    interpret(
        numbers
            .into_array(rows.into_iter().chain(shape.lengths.into_iter().flatten()).collect())?,
        hints,
    )
}

fn read_line(
    line: &str,
    shape: &mut Shape,
    numbers: &mut Collector,
    finished: &mut bool,
) -> Result<()> {
    let (mut rest, continued) =
        line.trim_end().strip_suffix("...").map_or((line, false), |line| (line, true));
    while let Some(mark) = rest.chars().next() {
        let length = rest
            .find(|letter: char| letter.is_whitespace() || "[]{},;)".contains(letter))
            .unwrap_or(rest.len())
            .max(mark.len_utf8());
        let word;
        (word, rest) = rest.split_at(length);
        match mark {
            '[' | '{' if !*finished => {
                require!(
                    shape.open.len() <= MAX_DEPTH
                        && shape.floor.is_none_or(|floor| shape.open.len() < floor),
                    "the brackets are nested too deeply here"
                );
                shape.open.push(0);
            }
            ']' | '}' if shape.open[1..] == [0] && shape.open[0] > 0 => drop(shape.open.pop()),
            ']' | '}' if shape.open.len() > 1 => shape.close()?,
            ';' => shape.end_row()?,
            ')' if shape.open.len() == 1 => *finished = true,
            _ if mark == ','
                || mark.is_whitespace()
                || (shape.open.len() == 1 && word.starts_with("dtype=")) => {}
            _ if shape.open.len() == 1 => refuse!(
                "{} follows the array; nocomm reads one array of plain numbers",
                quoted(word)
            ),
            _ => {
                require!(
                    *shape.floor.get_or_insert(shape.open.len()) == shape.open.len(),
                    "{} stands where a row should",
                    quoted(word)
                );
                numbers.push(word)?;
                shape.item();
            }
        }
    }
    if continued { Ok(()) } else { shape.end_row() }
}
