//! Plain tables: a rectangle of coefficients, or a row per term under a header.

use super::array::Collector;
use super::document::from_terms;
use super::interpret::{interpret, parse_answers};
use super::{Format, Hints, Reading, Source};
use crate::base::error::{Error, Locate, Result, quoted, require};
use crate::formats::long::Long;
use crate::formats::sheet::{self, Row, looks_numeric};
use crate::nonlocal::Scenario;
use crate::nonlocal::notation::Notation;

pub(super) static FORMAT: Format = Format { name: "a text table", recognises: |_, _| true, read };

fn read(source: &Source, hints: &Hints) -> Result<Reading> {
    let mut rows = sheet::parse(source.text()?)?;
    match Long::find(&mut rows, &["weight", "weights", "coefficient", "coeff", "value", "w"])? {
        Some(long) => read_long(&long, hints),
        None => read_rectangle(rows, hints),
    }
}

fn read_rectangle(mut rows: Vec<Row>, hints: &Hints) -> Result<Reading> {
    let mut account = drop_titles(&mut rows)?;
    if drop_labels(&mut rows) {
        account.push("the labels of the rows were skipped".to_owned());
    }
    // Papers leave the corner of a bordered table empty.
    if let ([first, second, ..], true) =
        (&mut rows[..], hints.notation.is_some_and(Notation::has_border))
    {
        if first.cells.len() + 1 == second.cells.len() && !first.cells[0].is_empty() {
            first.cells.insert(0, String::new());
        }
        if first.cells[0].is_empty() {
            first.cells[0] = "0".to_owned();
            account.push("the empty corner is a constant of 0".to_owned());
        }
    }
    let mut reading =
        interpret(collect(&rows)?.into_array(vec![rows.len(), rows[0].cells.len()])?, hints)?;
    reading.account.extend(account);
    Ok(reading)
}

fn collect(rows: &[Row]) -> Result<Collector> {
    let (mut numbers, width) = (Collector::new(), rows[0].cells.len());
    for row in rows {
        for (column, cell) in row.cells.iter().enumerate() {
            if let Err(error) = numbers.push(cell) {
                return Err(if cell.is_empty() {
                    Error::input("the cell is empty")
                } else {
                    error
                })
                .at(row.place(column));
            }
        }
        require!(
            row.cells.len() == width,
            "line {} has {} numbers, but line {} has {width}",
            row.line,
            row.cells.len(),
            rows[0].line
        );
    }
    Ok(numbers)
}

/// Drops the lines of words above the numbers. A line that could be a row with a slip in it stays,
/// and is refused later.
fn drop_titles(rows: &mut Vec<Row>) -> Result<Vec<String>> {
    let width = rows.last().map_or(0, |row| row.cells.len());
    let is_title = |row: &Row| {
        let first = row.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
        let numbers =
            row.cells.iter().filter(|cell| looks_numeric(cell) && !cell.contains(' ')).count();
        let is_caption = ["table", "matrix", "inequality", "eq", "eq.", "game"]
            .contains(&first.to_lowercase().as_str());
        numbers == 0
            || is_caption
            || (!looks_numeric(first) && (numbers + 1 < width || numbers + 1 < row.cells.len()))
    };
    let titles = rows.iter().take_while(|row| is_title(row)).count();
    require!(titles < rows.len(), "there is no table of numbers");
    Ok(rows
        .drain(..titles)
        .map(|row| {
            format!("line {} was skipped as a title: {}", row.line, quoted(&row.cells.join(" ")))
        })
        .collect())
}

/// Drops a first column of words, or the index and header that pandas writes.
fn drop_labels(rows: &mut Vec<Row>) -> bool {
    let counts_up = |cells: &mut dyn Iterator<Item = &String>| {
        cells.enumerate().all(|(index, cell)| *cell == index.to_string())
    };
    let indexed = rows.len() > 2
        && rows[0].cells[0].is_empty()
        && counts_up(&mut rows[0].cells[1..].iter())
        && counts_up(&mut rows[1..].iter().map(|row| &row.cells[0]));
    let labelled = rows.len() > 1
        && rows.iter().all(|row| {
            row.cells.len() > 1 && !row.cells[0].is_empty() && !looks_numeric(&row.cells[0])
        });
    rows.drain(..usize::from(indexed));
    rows.iter_mut().filter(|_| indexed || labelled).for_each(|row| drop(row.cells.remove(0)));
    indexed || labelled
}

fn read_long(table: &Long, hints: &Hints) -> Result<Reading> {
    Hints { answers: None, ..*hints }.refuse_all(Notation::Probability)?;
    let weight =
        table.last.ok_or_else(|| Error::input("the header has no column called weight"))?;
    let (players, mut weights, mut terms) = (table.questions.len(), Collector::new(), vec![]);
    for row in &table.rows {
        terms.push((Long::indices(row, &table.questions)?, Long::indices(row, &table.answers)?));
        weights.push(&row.cells[weight]).at(row.place(weight))?;
    }
    require!(
        terms.iter().any(|(_, answers)| answers.contains(&0))
            || terms.iter().any(|(questions, _)| questions.contains(&0)),
        "no question or answer is 0, but they count from 0"
    );
    let size = |player: usize| {
        terms.iter().fold((0, 0), |most, (q, a)| {
            (q[player].saturating_add(1).max(most.0), a[player].saturating_add(1).max(most.1))
        })
    };
    let (mut scenario, mut assumed) =
        (Scenario::uniform(&(0..players).map(size).collect::<Vec<_>>())?, vec![]);
    if let Some(text) = hints.answers {
        let spread = |(given, questions): (Vec<usize>, usize)| {
            if given.len() == 1 { given.repeat(questions) } else { given }
        };
        scenario = Scenario::new(
            parse_answers(text, players)?
                .into_iter()
                .zip(scenario.questions())
                .map(spread)
                .collect(),
        )?;
    } else if terms.len() < scenario.entries() {
        // An answer that no row mentions would score 0, which matters once weights can be negative.
        require!(
            !scenario.most_answers().contains(&1),
            "some player has only answer 0 in the file; say how many answers there are with --answers"
        );
        assumed.push(format!("the players were taken to have {:?} answers, the most that the rows mention; --answers says otherwise", scenario.most_answers()));
    }
    let game = from_terms(scenario, &terms, weights.finish(), |term| {
        format!("line {}", table.rows[term].line)
    })?;
    Ok(Reading { assumed, ..Reading::new(game, format!("{} terms, one a row", terms.len())) })
}
