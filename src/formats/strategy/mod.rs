//! Strategies in files: the output of `solve --json`, a bare JSON list, or a line per player.

mod comments;
mod json;
mod labels;
mod lines;

use std::collections::BTreeMap;

use super::text;
use crate::base::error::{Error, Locate, Result, quoted};
use crate::base::outcome::Strategy;
use labels::Labels;

/// What a game calls its players and their answers.
pub struct Names<'a> {
    /// The players, or `None` if there is one table that may take any number of lines.
    pub players: Option<Vec<String>>,
    /// For the players whose answers have names, such as `GRR`.
    pub answers: &'a BTreeMap<usize, Vec<String>>,
}

impl Names<'_> {
    fn answer(&self, player: usize, word: &str) -> Result<usize> {
        let number = word.strip_suffix(".0").unwrap_or(word).parse().ok();
        let named =
            || self.answers.get(&player)?.iter().position(|name| name.eq_ignore_ascii_case(word));
        number
            .or_else(named)
            .ok_or_else(|| Error::input(format!("{} is not an answer", quoted(word))))
    }

    /// Whether any player can give this answer.
    fn is_answer(&self, word: &str) -> bool {
        let mut players = self.answers.keys().copied().chain([0]);
        players.any(|player| self.answer(player, word).is_ok())
    }
}

/// One player's answers, as they stand in the file.
struct Table {
    /// Where in the file.
    place: String,
    label: Option<String>,
    words: Vec<String>,
}

/// What a strategy file holds.
#[derive(Default)]
pub struct StrategyFile {
    pub strategy: Strategy,
    /// The game that the file says it is for.
    pub game: Option<String>,
    /// What was skipped or assumed.
    pub notes: Vec<String>,
}

pub fn read(bytes: &[u8], names: &Names) -> Result<StrategyFile> {
    let text = text::decode(bytes)?;
    let first = text::uncommented(&text).map(|(_, line)| line.trim()).find(|line| !line.is_empty());
    let mut file = StrategyFile::default();
    let mut tables = if first.is_some_and(|line| line.starts_with(['{', '['])) {
        let tables = json::tables(&text, &mut file)?;
        if let Some(players) = &names.players
            && tables.iter().all(|table| table.label.is_none())
        {
            file.notes.extend(comments::order_remark(&text, &Labels::new(players)));
        }
        tables
    } else {
        lines::tables(&text, names, &mut file.notes)?
    };

    match &names.players {
        Some(players) => tables = Labels::new(players).arrange(tables, &mut file.notes)?,
        None => labels::check_ascending(&tables, &mut file.notes)?,
    }
    for (player, table) in tables.iter().enumerate() {
        let answers: Result<_> =
            table.words.iter().map(|word| names.answer(player, word)).collect();
        file.strategy.push(answers.at(&table.place)?);
    }
    if names.players.is_none() {
        file.strategy = vec![file.strategy.concat()];
    }
    Ok(file)
}
