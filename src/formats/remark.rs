//! The wording of what a reader tells the user about a file that it did read.

use crate::base::error::quoted;
use crate::base::exact::grouped;

/// The most items of a list that a remark spells out.
const SHOWN: usize = 24;

/// The remark on a line that was left out as `what`, such as "a title".
pub fn skipped(number: usize, line: &str, what: &str) -> String {
    format!("line {number} was skipped as {what}: {}", quoted(line.trim()))
}

/// Remarks on the lines that were skipped above a file's data. Only the first few are quoted.
#[derive(Default)]
pub struct Titles {
    remarks: Vec<String>,
    /// The first and the last line that is not quoted.
    others: Option<(usize, usize)>,
}

impl Titles {
    const QUOTED: usize = 5;

    pub fn skip(&mut self, line: usize, text: &str) {
        if self.remarks.len() < Self::QUOTED {
            self.remarks.push(skipped(line, text, "a title"));
        } else {
            self.others.get_or_insert((line, line)).1 = line;
        }
    }

    pub fn remarks(mut self) -> Vec<String> {
        if let Some((first, last)) = self.others {
            self.remarks.push(format!("lines {first} to {last} were skipped as titles too"));
        }
        self.remarks
    }
}

/// The items with commas between, or the first few of many.
pub fn abridged(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more)),
    }
}

/// The remarks, each behind the name of the file that it is about.
pub fn about(file: impl std::fmt::Display, remarks: Vec<String>) -> Vec<String> {
    remarks.iter().map(|remark| format!("{file}: {remark}")).collect()
}
