//! The counts of an experiment: `x,y,a,b,count`, or one round a row without the count.

use std::collections::BTreeSet;

use super::long::LongTable;
use super::sheet::{self, Row};
use super::text;
use crate::base::error::{Error, Result, refuse, require};
use crate::base::radix;
use crate::nonlocal::Nonlocal;

const COUNT_COLUMNS: [&str; 5] = ["count", "counts", "n", "events", "frequency"];

#[derive(Default)]
pub struct Counts {
    pub wins: u64,
    pub rounds: u64,
    /// The rounds in which each of the game's inputs was asked.
    pub asked: Vec<u64>,
    /// What was skipped or assumed.
    pub notes: Vec<String>,
}

pub fn read(bytes: &[u8], game: &Nonlocal) -> Result<Counts> {
    let mut rows = sheet::parse(&text::decode(bytes)?)?;
    let table = LongTable::find(&mut rows, &COUNT_COLUMNS)?
        .ok_or_else(|| Error::input("there is no header such as x,y,a,b,count"))?;
    let named = table.questions.len();
    let players = game.scenario.players();
    require!(named == players, "the header names {named} players, but the game has {players}");

    let mut counts = Counts { asked: vec![0; game.scenario.inputs()], ..Counts::default() };
    counts.notes.extend_from_slice(&table.skipped);
    if table.last.is_none() {
        let different: BTreeSet<_> = table.rows.iter().map(|row| &row.cells).collect();
        require!(
            different.len() < table.rows.len(),
            "there is no column called count, and no row repeats as in a list of single rounds"
        );
        counts.notes.push("there is no column called count, so each row is one round".to_owned());
    }
    for row in &table.rows {
        counts.add(row, &table, game)?;
    }
    Ok(counts)
}

impl Counts {
    fn add(&mut self, row: &Row, table: &LongTable, game: &Nonlocal) -> Result<()> {
        let line = row.line;
        let questions = LongTable::indices(row, &table.questions)?;
        let answers = LongTable::indices(row, &table.answers)?;
        let count = table.last.map_or(Ok(1), |column| row.index(column))? as u64;
        require!(
            game.scenario.has(&questions, &answers),
            "line {line}: the game has no answers {answers:?} to the questions {questions:?}; both count from 0"
        );
        let input = radix::number(&questions, &game.scenario.questions());
        require!(
            game.ticket(input) > 0 || count == 0,
            "line {line}: the game never asks the questions {questions:?}"
        );

        let Some(rounds) = self.rounds.checked_add(count) else {
            refuse!("line {line}: the counts add up to more than 64 bits hold");
        };
        self.rounds = rounds;
        self.asked[input] += count;
        if game.table.weight(&questions, &answers) > 0 {
            self.wins += count;
        }
        Ok(())
    }
}
