//! Comments that say whose table is whose.

use super::labels::Labels;
use super::table::Table;
use crate::base::error::quoted;
use crate::formats::text;

/// Words beside a name that still leave it a label, as in `answers of Bob`.
const FILLERS: [&str; 9] =
    ["answers", "answer", "outputs", "table", "strategy", "of", "for", "by", "the"];

/// A comment, with the number of its line.
type Comment<'a> = (usize, &'a str);

fn all(text: &str) -> Vec<Comment<'_>> {
    let mut comments = vec![];
    for ((number, kept), whole) in text::uncommented(text).zip(text.lines()) {
        let comment = whole[kept.len()..].trim_matches(['#', '%', '/', ':', '-', '=', ' ', '\t']);
        if !comment.is_empty() {
            comments.push((number, comment));
        }
    }
    comments
}

/// Takes comments as labels if they name every table, and nothing else does. Otherwise those that
/// contradict the file's order get a note. `lines` has the line of each table.
pub fn label(
    text: &str,
    tables: &mut [Table],
    lines: &[usize],
    labels: &Labels,
    notes: &mut Vec<String>,
) {
    // A comment belongs to the table on its line, or else to the next.
    let mut nearby: Vec<Vec<Comment>> = vec![vec![]; tables.len()];
    for comment in all(text) {
        if let Some(own) = nearby.get_mut(lines.partition_point(|&line| line < comment.0)) {
            own.push(comment);
        }
    }
    let nearest = |own: &Vec<Comment>| own.iter().rev().find_map(|(_, text)| name(text, labels));
    let names: Option<Vec<String>> = nearby.iter().map(nearest).collect();
    if let Some(names) = names
        && tables.iter().all(|table| table.label.is_none())
    {
        for (table, name) in tables.iter_mut().zip(names) {
            table.label = Some(name);
        }
        return;
    }
    for (position, (table, own)) in tables.iter().zip(nearby).enumerate() {
        if !table.label.as_ref().is_some_and(|label| labels.knows(label)) {
            let against = own.into_iter().filter(|(_, text)| labels.contradicts(text, position));
            notes.extend(against.map(remark));
        }
    }
}

/// A note if the comments, taken together, name the players in another order than theirs.
pub fn order_remark(text: &str, labels: &Labels) -> Option<String> {
    let comments = all(text);
    let joined = comments.iter().map(|(_, text)| *text).collect::<Vec<_>>().join(" ");
    labels.contradicts(&joined, 0).then(|| remark(comments[0]))
}

fn remark((line, comment): Comment) -> String {
    format!(
        "line {line}: the comment {} is no label, and does not change whose table is whose; a label is written as in 'Bob: 0 1'",
        quoted(comment)
    )
}

/// The player's name, if the comment says no more than that.
fn name(comment: &str, labels: &Labels) -> Option<String> {
    if labels.is_name(comment) {
        return Some(comment.to_owned());
    }
    let is_kept = |word: &&str| !FILLERS.contains(&word.to_lowercase().as_str());
    let name = comment.split_whitespace().filter(is_kept).collect::<Vec<_>>().join(" ");
    // `A strategy` is not Alice's.
    (labels.is_name(&name) && !comment.to_lowercase().starts_with("a ")).then_some(name)
}
