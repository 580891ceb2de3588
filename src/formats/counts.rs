//! The counts of an experiment: `x,y,a,b,count`, or one round a row without the count.

use super::long::Long;
use super::{sheet, text};
use crate::base::error::{Error, Result, require};
use crate::nonlocal::Nonlocal;

/// The rounds won, and the rounds played.
pub fn read(bytes: &[u8], game: &Nonlocal) -> Result<(u64, u64)> {
    let table = Long::find(
        &mut sheet::parse(&text::decode(bytes)?)?,
        &["count", "counts", "n", "events", "frequency"],
    )?;
    let table = table.ok_or_else(|| Error::input("there is no header such as x,y,a,b,count"))?;
    let (scenario, named) = (&game.scenario, table.questions.len());
    require!(
        named == scenario.players(),
        "the header names {named} players, but the game has {}",
        scenario.players()
    );
    let distinct: std::collections::BTreeSet<_> = table.rows.iter().map(|row| &row.cells).collect();
    let is_log = distinct.len() < table.rows.len();
    require!(
        table.last.is_some() || is_log,
        "there is no column called count, and no row repeats as in a list of single rounds"
    );
    let (mut wins, mut rounds) = (0, 0u64);
    for row in &table.rows {
        let (questions, answers) =
            (Long::indices(row, &table.questions)?, Long::indices(row, &table.answers)?);
        let count = table.last.map_or(Ok(1), |column| row.index(column))? as u64;
        let line = row.line;
        require!(
            scenario.has(&questions, &answers),
            "line {line}: the game has no answers {answers:?} to the questions {questions:?}; both count from 0"
        );
        let asked = game.tickets[crate::base::radix::number(&questions, &scenario.questions())] > 0;
        require!(
            asked || count == 0,
            "line {line}: the game never asks the questions {questions:?}"
        );
        rounds = rounds.checked_add(count).ok_or_else(|| {
            Error::input(format!("line {line}: the counts add up to more than 64 bits hold"))
        })?;
        wins +=
            count * u64::from(game.weights.numerators[scenario.index(&questions, &answers)] > 0);
    }
    Ok((wins, rounds))
}
