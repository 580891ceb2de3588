//! Strategies in files: the output of `solve --json`, a bare JSON list, or a line per player.

use serde_json::Value;

use super::{sheet, text, tree};
use crate::base::error::{Error, Locate, Result, quoted};
use crate::base::outcome::Strategy;

/// `answer_named(player, word)` knows the answers that have names, such as `GRR`.
pub fn read(bytes: &[u8], answer_named: impl Fn(usize, &str) -> Option<usize>) -> Result<Strategy> {
    let text = text::decode(bytes)?;
    let answer = |player: usize, word: &str| {
        let number = word.strip_suffix(".0").unwrap_or(word).parse().ok();
        number
            .or_else(|| answer_named(player, word))
            .ok_or_else(|| Error::input(format!("{} is not an answer", quoted(word))))
    };
    if text::uncommented(&text)
        .map(|(_, line)| line.trim())
        .find(|line| !line.is_empty())
        .is_some_and(|line| line.starts_with(['{', '[']))
    {
        let document = tree::from_json(&text)?;
        let tables = match &document {
            Value::Object(keys) => {
                keys.get("strategy").ok_or_else(|| Error::input("there is no key \"strategy\""))?
            }
            list => list,
        };
        let tables = if tree::list(tables)?.iter().any(Value::is_array) {
            tree::list(tables)?
        } else {
            std::slice::from_ref(tables)
        };
        let table = |(player, table): (usize, &Value)| -> Result<Vec<usize>> {
            tree::list(table)?.iter().map(|item| answer(player, tree::scalar(item)?)).collect()
        };
        return tables
            .iter()
            .enumerate()
            .map(|own| table(own).at(format!("table {}", own.0)))
            .collect();
    }
    let mut strategy = vec![];
    for row in sheet::parse(&text)? {
        // A line may begin with the player's name, and a title has no answers at all.
        let words: Vec<&str> = row
            .cells
            .iter()
            .flat_map(|cell| cell.rsplit(':').next().unwrap_or("").split_whitespace())
            .collect();
        let words = &words
            [row.cells.iter().position(|cell| cell.contains(':')).unwrap_or(0).min(words.len())..];
        let table: Vec<Result<usize>> =
            words.iter().map(|word| answer(strategy.len(), word)).collect();
        if !strategy.is_empty() || table.iter().any(Result::is_ok) {
            strategy
                .push(table.into_iter().collect::<Result<_>>().at(format!("line {}", row.line))?);
        }
    }
    Ok(strategy)
}
