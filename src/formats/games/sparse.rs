//! Files that list a matrix's entries, and would pass for a table of them.

use crate::base::error::{Result, require};
use crate::formats::sheet::{Row, Sheet};

const ADVICE: &str = "write out the full table, or save a .mat or .npy file";
/// Octave's text files have no plain table for these types.
const OCTAVE_TYPES: [&str; 4] = ["sparse", "diagonal", "permutation", "range"];
const INDEX_NAMES: [[&str; 2]; 7] = [
    ["x", "y"],
    ["i", "j"],
    ["row", "col"],
    ["row", "column"],
    ["rows", "cols"],
    ["source", "target"],
    ["alice", "bob"],
];
const VALUE_NAMES: [&str; 9] =
    ["weight", "weights", "coefficient", "coeff", "value", "val", "data", "w", "v"];
/// Fewer rows are in order too often by chance.
const FEWEST_TRIPLETS: usize = 4;

/// Refuses a file that says it is such a list, and remarks on one that only looks so.
pub fn check(text: &str, sheet: &Sheet) -> Result<Option<String>> {
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let banner = line.get(..14).unwrap_or("");
        require!(
            !banner.eq_ignore_ascii_case("%%MatrixMarket"),
            "line {number}: Matrix Market files are not read; {ADVICE}"
        );
        let kind = line.strip_prefix("# type: ").unwrap_or("");
        require!(
            !OCTAVE_TYPES.iter().any(|known| kind.contains(known)),
            "line {number}: Octave's {kind} is not read from text; {ADVICE}"
        );
    }
    for row in sheet.rows().take_while(|row| row.index(0).is_err() && row.cells.len() <= 4) {
        require!(
            !is_header(&row),
            "line {}: this header is for a list of entries, which is read only with answers, as x,y,a,b,weight; {ADVICE}",
            row.line
        );
    }
    Ok(are_triplets(sheet).then(|| {
        "the rows look like a sparse matrix's row, column and value, but were all read as coefficients"
            .to_owned()
    }))
}

/// The names may come in any order.
fn is_header(row: &Row) -> bool {
    let names = row.text().to_lowercase();
    let names: Vec<&str> = names.split(' ').collect();
    names.len() == 3
        && INDEX_NAMES.iter().any(|pair| pair.iter().all(|name| names.contains(name)))
        && VALUE_NAMES.iter().any(|name| names.contains(name))
}

/// Whether the rows start with pairs of indices that rise, by row or by column.
fn are_triplets(sheet: &Sheet) -> bool {
    let mut last = None;
    let mut count = 0;
    let mut by_row = true;
    let mut by_column = true;
    for row in sheet.rows().skip_while(|row| row.cells.len() <= 3 && row.index(0).is_err()) {
        let (Ok(down), Ok(across), 3) = (row.index(0), row.index(1), row.cells.len()) else {
            return false;
        };
        if let Some((last_down, last_across)) = last.replace((down, across)) {
            by_row &= (last_down, last_across) < (down, across);
            by_column &= (last_across, last_down) < (across, down);
        }
        if !by_row && !by_column {
            return false;
        }
        count += 1;
    }
    count >= FEWEST_TRIPLETS
}
