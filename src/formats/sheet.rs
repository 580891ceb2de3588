//! Rows of cells, from a table as people save or paste it.

use super::text::uncommented;
use crate::base::error::{Result, quoted, refuse, require};
use crate::base::exact;

pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn place(&self, cell: usize) -> String {
        format!("line {}, column {}", self.line, cell + 1)
    }

    /// The whole number in a cell, also where a spreadsheet wrote it as `3.0`.
    pub fn index(&self, cell: usize) -> Result<usize> {
        let text = self.cells.get(cell).map_or("", String::as_str);
        let whole = exact::parse(text)
            .ok()
            .filter(|value| value.is_integer())
            .and_then(|value| value.to_integer().try_into().ok());
        let Some(index) = whole else {
            refuse!("{}: {} is not a whole number from 0 up", self.place(cell), quoted(text))
        };
        Ok(index)
    }
}

/// Whether a cell is meant as a number, even if it is not a valid one.
pub fn looks_numeric(cell: &str) -> bool {
    let unsigned = cell.trim_start_matches(['+', '-', '.', ',', '(', '#']).to_lowercase();
    unsigned.starts_with(|first: char| first.is_ascii_digit())
        || ["nan", "inf", "infinity", "∞", "na", "n/a", "null", "none"].contains(&unsigned.as_str())
}

/// A line that only draws a rule.
pub fn is_rule(line: &str) -> bool {
    let drawn = |letter: char| "-+=|:_ \t─━┼│".contains(letter);
    line.trim() == r"\hline"
        || (line.chars().all(drawn)
            && ["--", "-+", "==", "__", "──"].iter().any(|stroke| line.contains(stroke)))
}

/// The rows that hold anything, with decimal commas turned into points.
pub fn parse(text: &str) -> Result<Vec<Row>> {
    let tidy = |line: &str| {
        let is_latex = line.contains(['\\', '&']);
        let line = if is_latex {
            line.replace(r"\hline", "").replace(r"\\", "").replace('$', "")
        } else {
            line.to_owned()
        };
        line.replace(['|', '│'], " ")
    };
    let is_markup = |line: &str| {
        is_rule(line)
            || [r"\begin", r"\end", "sep=", "\"sep="]
                .iter()
                .any(|start| line.trim_start().starts_with(start))
    };
    let kept = uncommented(text)
        .filter(|(_, line)| !is_markup(line))
        .map(|(number, line)| (number, tidy(line)));
    let lines: Vec<(usize, String)> = kept
        .filter(|(_, line)| !line.trim_matches([' ', '\t', ',', ';', '"']).is_empty())
        .collect();
    let separator = separator(&lines);
    let mut rows: Vec<Row> = lines
        .iter()
        .map(|(number, line)| Row { line: *number, cells: split(line, separator) })
        .collect();
    rows.retain(|row| !row.cells.is_empty());
    let margin = rows
        .iter()
        .map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count())
        .min()
        .unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin)));
    settle_commas(&mut rows)?;
    Ok(rows)
}

/// Judged on the later lines, as titles come first. `None` is for spaces.
fn separator(lines: &[(usize, String)]) -> Option<char> {
    let sample: Vec<&str> = lines[lines.len() / 2..]
        .iter()
        .take(100)
        .map(|(_, line)| line.trim().trim_end_matches([';', ',']))
        .collect();
    let most = |test: &dyn Fn(&str) -> bool| {
        2 * sample.iter().filter(|line| test(line)).count() >= sample.len().max(1)
    };
    // In "1,5 2,5" the spaces separate, and the commas are decimal.
    let commas = |line: &str| {
        line.contains(',')
            && (line.contains(", ")
                || line.contains(" ,")
                || line.contains(",\t")
                || line.contains('"')
                || !line.contains([' ', '\t']))
    };
    let explicit = [';', '&'].into_iter().find(|&mark| most(&|line| line.contains(mark)));
    explicit
        .or(most(&|line| line.contains('\t') && !line.contains(",\t")).then_some('\t'))
        .or(most(&commas).then_some(','))
}

fn split(line: &str, separator: Option<char>) -> Vec<String> {
    let Some(separator) = separator else {
        return line
            .trim_end()
            .trim_end_matches([';', ','])
            .split_whitespace()
            .map(|cell| cell.trim_matches('"').to_owned())
            .collect();
    };
    let mut in_quotes = false;
    let ends_cell = |letter: char| {
        in_quotes ^= letter == '"';
        letter == separator && !in_quotes
    };
    let mut cells = vec![];
    for cell in line
        .trim_end()
        .trim_end_matches(';')
        .split(ends_cell)
        .map(|cell| cell.trim().trim_matches(['"', '\'']).trim())
    {
        // Tabs and spaces are often mixed in a table that is aligned by hand.
        let several =
            separator == '\t' && cell.contains(' ') && cell.split_whitespace().all(looks_numeric);
        if several {
            cells.extend(cell.split_whitespace().map(str::to_owned))
        } else {
            cells.push(cell.to_owned())
        }
    }
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells
}

/// Commas in numbers are decimal, unless they might as well separate thousands.
fn settle_commas(rows: &mut [Row]) -> Result<()> {
    let numbers = || {
        rows.iter()
            .flat_map(|row| {
                row.cells.iter().enumerate().map(move |(column, cell)| (row, column, cell))
            })
            .filter(|(_, _, cell)| looks_numeric(cell) && !cell.contains(' '))
    };
    let Some((row, column, cell)) = numbers().find(|(_, _, cell)| cell.contains(',')) else {
        return Ok(());
    };
    let could_be_thousands = |cell: &str| {
        let (whole, rest) = cell.trim_start_matches(['+', '-']).split_once(',').unwrap_or_default();
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.split(',').all(|group| group.len() == 3)
    };
    let ambiguous = numbers().all(|(_, _, cell)| !cell.contains(',') || could_be_thousands(cell));
    let (place, cell) = (row.place(column), quoted(cell));
    require!(
        !ambiguous,
        "{place}: the comma in {cell} could mark decimals or thousands; write decimals with a point, and no thousands separators"
    );
    require!(
        numbers().all(|(_, _, cell)| !cell.contains('.')),
        "{place}: {cell} has a comma, but the table also has decimal points; use one or the other"
    );
    rows.iter_mut()
        .flat_map(|row| &mut row.cells)
        .filter(|cell| looks_numeric(cell))
        .for_each(|cell| *cell = cell.replace(',', "."));
    Ok(())
}
