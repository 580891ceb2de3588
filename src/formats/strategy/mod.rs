//! Strategies in files: the output of `solve --json`, a bare JSON list, or a line per player.

mod comments;
mod json;
mod labels;
mod lines;
mod table;

use super::text;
use crate::base::error::{Locate, Result};
use labels::Labels;
pub use table::{Names, StrategyFile};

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
