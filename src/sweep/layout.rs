//! What the columns of a sweep's results mean to a picture of one of them.

use super::columns::{COLUMNS, is_added};
use crate::base::error::{Result, unknown};
use crate::formats::matrix_in::is_index;

/// The columns that come from Monte Carlo.
const ESTIMATES: [&str; 4] = ["estimate", "low", "high", "deviation"];

/// How tools write that `proved` is false.
const FALSE: [&str; 5] = ["false", "0", "0.0", "no", "f"];

/// Why a row's number is not proved.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    TimedOut,
    Failed,
    NotOptimal,
    Rounded,
    Estimated,
}

impl Doubt {
    pub fn reason(self) -> &'static str {
        match self {
            Self::TimedOut => "timed out",
            Self::Failed => "failed",
            Self::NotOptimal => "not shown to be optimal",
            Self::Rounded => "for rounded weights",
            Self::Estimated => "a Monte Carlo estimate",
        }
    }
}

/// Places in a row.
pub struct Layout {
    header: Vec<String>,
    pub x: usize,
    pub y: Option<usize>,
    pub shown: usize,
    /// The other columns that tell one task from another.
    pub others: Vec<usize>,
    status: Option<usize>,
    proved: Option<usize>,
}

impl Layout {
    pub fn new(header: &[impl AsRef<str>], x: &str, y: Option<&str>, shown: &str) -> Result<Self> {
        let header: Vec<String> = header.iter().map(|name| name.as_ref().to_owned()).collect();
        let find = |name: &str| header.iter().position(|known| known == name);
        let require = |name: &str| {
            find(name).ok_or_else(|| unknown("column", name, header.iter().map(String::as_str)))
        };
        let x = require(x)?;
        let y = y.map(require).transpose()?;
        let shown = require(shown)?;
        let status = find("status");
        let proved = find("proved");
        let others = (0..header.len())
            .filter(|&column| !is_result(&header[column]) && !is_added(&header, column))
            .filter(|&column| !is_index(&header[column]))
            .filter(|&column| column != x && Some(column) != y && column != shown)
            .collect();
        Ok(Self { header, x, y, shown, others, status, proved })
    }

    /// The names of the grid.
    pub fn parameters(header: &[String]) -> impl Iterator<Item = &String> {
        let verb = header.iter().position(|name| name == "verb").unwrap_or(0);
        header[..verb].iter().filter(|name| !COLUMNS.contains(&name.as_str()) && !is_index(name))
    }

    pub fn name(&self, column: usize) -> &str {
        &self.header[column]
    }

    /// An axis on which the row has no place, as happens to the rows of other jobs.
    pub fn missing_axis(&self, row: &[String]) -> Option<&str> {
        let mut axes = [self.x].into_iter().chain(self.y);
        axes.find(|&column| row[column].is_empty()).map(|column| self.name(column))
    }

    pub fn doubt(&self, row: &[String]) -> Option<Doubt> {
        let holds = |column: Option<usize>, word: &str| {
            column.is_some_and(|column| row[column].eq_ignore_ascii_case(word))
        };
        let shown = self.name(self.shown);
        let is_filled = !row[self.shown].is_empty();
        if holds(self.status, "timeout") {
            Some(Doubt::TimedOut)
        } else if holds(self.status, "failed") {
            Some(Doubt::Failed)
        } else if is_filled && ESTIMATES.contains(&shown) {
            Some(Doubt::Estimated)
        } else if is_filled
            && shown != "sure_win"
            && FALSE.iter().any(|word| holds(self.proved, word))
        {
            // `proved` is about the value. A verdict is given only once it is proved.
            let is_about_a_face = is_added(&self.header, self.shown);
            Some(if is_about_a_face { Doubt::Rounded } else { Doubt::NotOptimal })
        } else {
            None
        }
    }
}

/// Whether a column says what became of a task, and not which task it is.
fn is_result(name: &str) -> bool {
    COLUMNS.contains(&name) && !["verb", "game"].contains(&name)
}
