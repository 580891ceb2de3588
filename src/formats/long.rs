//! Tables with a row per combination of questions and answers.

use super::sheet::{Row, looks_numeric};
use crate::base::error::{Result, quoted, require};

/// A table with a header that names each player's question and answer, and one more column.
pub struct Long {
    pub questions: Vec<usize>,
    pub answers: Vec<usize>,
    pub last: Option<usize>,
    pub rows: Vec<Row>,
}

impl Long {
    /// Takes the rows, or gives `None` if no row near the top is such a header. Columns are `x,y,z,w` and `a,b,c,d`, or
    /// `x0,x1,…` and `a0,a1,…`; the last is any of `names`.
    pub fn find(rows: &mut Vec<Row>, names: &[&str]) -> Result<Option<Self>> {
        let columns = |row: &Row, letters: &str| -> Vec<usize> {
            let position =
                |name: String| row.cells.iter().position(|cell| cell.eq_ignore_ascii_case(&name));
            let numbered = |first: usize| {
                (first..)
                    .map_while(|index| position(format!("{}{index}", &letters[..1])))
                    .collect::<Vec<_>>()
            };
            let lettered = letters.chars().map_while(|letter| position(letter.into())).collect();
            [numbered(0), numbered(1), lettered]
                .into_iter()
                .find(|found| !found.is_empty())
                .unwrap_or_default()
        };
        let is_header = |row: &Row| {
            row.cells.iter().all(|cell| !looks_numeric(cell))
                && !columns(row, "xyzw").is_empty()
                && !columns(row, "abcd").is_empty()
        };
        let Some(top) = rows.iter().take(20).rposition(is_header) else { return Ok(None) };
        let header = rows.drain(..=top).next_back().expect("the header is among them");
        let (mut questions, answers) = (columns(&header, "xyzw"), columns(&header, "abcd"));
        let line = header.line;
        let spare = questions.split_off(questions.len().min(answers.len()));
        let is_last = |&column: &usize| {
            names.iter().any(|name| header.cells[column].eq_ignore_ascii_case(name))
        };
        let last =
            (0..header.cells.len()).filter(|column| !questions.contains(column)).find(is_last);
        require!(
            questions.len() == answers.len() && spare.iter().all(is_last),
            "line {line}: the header must name as many questions as answers"
        );
        for (column, name) in header.cells.iter().enumerate() {
            let known = questions.contains(&column)
                || answers.contains(&column)
                || last == Some(column)
                || name.is_empty()
                // A column of remarks is harmless, but one of numbers might be meant to count.
                || !rows.iter().filter_map(|row| row.cells.get(column)).any(|cell| looks_numeric(cell));
            require!(
                known,
                "{}: unknown column {}; besides questions and answers there is one, called {}",
                header.place(column),
                quoted(name),
                names[0]
            );
        }
        require!(!rows.is_empty(), "there are no rows below the header in line {line}");
        let width = header.cells.len();
        let needed =
            questions.iter().chain(&answers).chain(&last).max().map_or(0, |column| column + 1);
        for row in rows.iter() {
            require!(
                (needed..=width).contains(&row.cells.len()),
                "line {}: {} cells, but the header has {width}",
                row.line,
                row.cells.len()
            );
        }
        Ok(Some(Self { questions, answers, last, rows: std::mem::take(rows) }))
    }

    pub fn indices(row: &Row, columns: &[usize]) -> Result<Vec<usize>> {
        columns.iter().map(|&column| row.index(column)).collect()
    }
}
