//! Tables in LaTeX: rows, rules and the bars among the columns.

use super::piece::Piece;

const RULES: [&str; 5] = [r"\hline", r"\hdashline", r"\toprule", r"\midrule", r"\bottomrule"];
/// What stands around a table and says nothing about it.
const DELIMITERS: [&str; 5] = [r"\left", r"\right", r"\[", r"\]", r"\centering"];
/// More columns than any page holds.
const MAX_COLUMNS: usize = 10_000;

/// The rows, rules and edges of environments in one line.
pub fn pieces(line: &str) -> Vec<Piece<'_>> {
    let mut pieces = vec![];
    let mut has_ended = false;
    // The text since the last piece starts here.
    let mut start = 0;
    for (at, _) in line.match_indices('\\') {
        if at < start {
            continue;
        }
        let Some((piece, rest)) = command(&line[at..]) else { continue };
        pieces.extend(text(&line[start..at], has_ended));
        if matches!(piece, Some(Piece::Edge(_))) {
            has_ended = line[at..].starts_with(r"\end");
        }
        pieces.extend(piece);
        start = line.len() - rest.len();
    }
    pieces.extend(text(&line[start..], has_ended));
    pieces
}

/// If the text starts with a command that ends a row: what that draws, and the text after it.
fn command(text: &str) -> Option<(Option<Piece<'_>>, &str)> {
    if let Some(rest) = text.strip_prefix(r"\\") {
        return Some((None, after_option(rest)));
    }
    if let Some(rest) = RULES.iter().find_map(|rule| text.strip_prefix(rule)) {
        return Some((Some(Piece::Rule { is_double: false }), rest));
    }
    if let Some(rest) = text.strip_prefix(r"\end") {
        return Some((Some(Piece::Edge(None)), group(rest)?.1));
    }
    let (name, rest) = group(text.strip_prefix(r"\begin")?)?;
    let rest = after_option(rest);
    match group(rest).filter(|_| ["array", "tabular"].contains(&name)) {
        Some((columns, rest)) => Some((Some(Piece::Edge(Some(columns))), rest)),
        None => Some((Some(Piece::Edge(None)), rest)),
    }
}

/// Whether the text has only delimiters and punctuation.
pub fn is_blank(text: &str) -> bool {
    let bare = DELIMITERS.iter().fold(text.to_owned(), |text, word| text.replace(word, ""));
    bare.chars().all(|letter| letter.is_whitespace() || "$()[]{}.,;".contains(letter))
}

fn text(text: &str, has_ended: bool) -> Option<Piece<'_>> {
    if is_blank(text) {
        return None;
    }
    if has_ended {
        return Some(Piece::Aside(text));
    }
    Some(Piece::Cells(text.replace('$', "").replace(r"\vline", "|").into()))
}

/// Skips an optional argument such as `[2pt]`.
fn after_option(text: &str) -> &str {
    let option = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    option.map_or(text, |(_, rest)| rest)
}

/// What the braces at the start of the text hold, and what follows them.
fn group(text: &str) -> Option<(&str, &str)> {
    let inside = text.trim_start().strip_prefix('{')?;
    let mut depth = 0;
    for (at, letter) in inside.char_indices().take(MAX_COLUMNS) {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => return Some((&inside[..at], &inside[at + 1..])),
            '}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// For each bar in columns such as `c||cc|*{2}{c}`, the number of columns before it.
pub fn bars(columns: &str) -> Option<Vec<usize>> {
    let mut bars = vec![];
    let mut count = 0;
    for mark in spelled_out(columns, true)?.chars() {
        if mark == '|' { bars.push(count) } else { count += 1 }
    }
    Some(bars)
}

/// A `c` for each column and a `|` for each bar.
fn spelled_out(mut columns: &str, may_repeat: bool) -> Option<String> {
    let mut marks = String::new();
    while let Some(letter) = columns.chars().next() {
        columns = &columns[letter.len_utf8()..];
        match letter {
            '|' | ':' => marks.push('|'),
            '*' if may_repeat => {
                let (times, rest) = group(columns)?;
                let (repeated, rest) = group(rest)?;
                let times: usize = times.trim().parse().ok()?;
                marks += &spelled_out(repeated, false)?.repeat(times.min(MAX_COLUMNS));
                columns = rest;
            }
            '@' | '>' | '<' | '!' => {
                let (inserted, rest) = group(columns)?;
                if inserted.contains(r"\vrule") || inserted.contains(r"\vline") {
                    marks.push('|');
                }
                columns = rest;
            }
            _ if letter.is_ascii_alphabetic() => {
                marks.push('c');
                columns = group(columns).map_or(columns, |(_width, rest)| rest);
            }
            _ if letter.is_whitespace() => {}
            _ => return None,
        }
        if marks.len() >= MAX_COLUMNS {
            return None;
        }
    }
    Some(marks)
}
