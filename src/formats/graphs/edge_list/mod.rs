//! An edge list, as people type it or as Python, Sage and MATLAB print it.

mod doubts;
mod grammar;
mod strays;
mod titles;

use std::collections::BTreeSet;

use super::drawing::{Drawing, number};
use super::syntax::{Line, Link, Statement, statements};
use crate::base::error::{Locate, Result, quoted, require};
use crate::formats::remark;
use grammar::{Content, Entry};
use titles::{MAX_TITLES, Role};

pub fn read(lines: &[Line]) -> Result<Drawing> {
    let statements = statements(&unquoted(lines))?;
    require!(!statements.is_empty(), "there are no edges; write one a line, such as 0 1");
    let bracketed = statements.iter().filter(|statement| statement.text.starts_with('(')).count();
    let understand = |statement: &Statement| match &statement.nodes {
        Ok(nodes) => grammar::content(nodes, bracketed <= 1),
        Err(error) => Err(error.clone()),
    };
    let contents: Vec<Result<Content>> = statements.iter().map(understand).collect();

    let mut drawing = Drawing::default();
    let titles = count_titles(&statements, &contents, &mut drawing.notes)?;
    let mut entries = vec![];
    for (&Statement { line, is_one_line, .. }, content) in
        statements.iter().zip(contents).skip(titles)
    {
        entries.push(Entry { line, is_one_line, content: content.at(format!("line {line}"))? });
    }
    let entries = take_size_line(&entries, &mut drawing)?;
    strays::check(entries)?;
    doubts::check(entries)?;
    drawing.notes.extend(doubts::remarks(entries));
    for entry in entries {
        add(&entry.content, &mut drawing).at(format!("line {}", entry.line))?;
    }

    let mut edges = entries.iter().flat_map(|entry| &entry.content.edges);
    let has_arcs = edges.any(|edge| edge.link != Link::Both);
    for Statement { line, text, .. } in &statements[..titles] {
        titles::check_claims(text, drawing.order(), has_arcs).at(format!("line {line}"))?;
    }
    Ok(drawing)
}

/// A spreadsheet with one column puts each whole line in quotes.
fn unquoted<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let inside = |&(number, line): &Line<'a>| {
        let inside = line.strip_prefix('"')?.strip_suffix('"')?;
        (!inside.contains('"')).then_some((number, inside))
    };
    lines.iter().map(inside).collect::<Option<_>>().unwrap_or_else(|| lines.to_vec())
}

/// How many statements come before the list. Each of them gets a note.
fn count_titles(
    statements: &[Statement],
    contents: &[Result<Content>],
    notes: &mut Vec<String>,
) -> Result<usize> {
    let most = MAX_TITLES.min(statements.len() - 1);
    let last = statements[statements.len() - 1].text;
    for (index, statement) in statements[..most].iter().enumerate() {
        let line = statement.line;
        let below = &contents[index + 1..];
        let later = vertices(below);
        if later.is_empty() {
            // Nothing below is understood either, so this line has the error to report.
            return Ok(index);
        }
        let role = titles::role(statement, &contents[index], below, &later, last);
        match role.at(format!("line {line}"))? {
            Role::Skipped(what) => notes.push(remark::skipped(line, statement.text, what)),
            Role::Data => return Ok(index),
            Role::Doubtful => {
                let text = quoted(statement.text);
                notes.push(format!(
                    "line {line}, {text}, was read as an edge; if it is a title, put # before it"
                ));
                return Ok(index);
            }
        }
    }
    Ok(most)
}

/// The vertices that the statements name. Words above a list of numbers are titles, not vertices.
fn vertices(contents: &[Result<Content>]) -> BTreeSet<&str> {
    let is_number = |name: &str| number(name).is_some();
    let understood = || contents.iter().flatten();
    let numbered = understood().skip_while(|content| !content.names().any(is_number));
    let numbers: BTreeSet<&str> = numbered.flat_map(Content::names).collect();
    if !numbers.is_empty() && numbers.iter().all(|name| is_number(name)) {
        return numbers;
    }
    understood().flat_map(Content::names).collect()
}

/// A first line such as `4 4` is no edge. If it gives the vertices and edges, it is obeyed.
fn take_size_line<'a>(entries: &'a [Entry], drawing: &mut Drawing) -> Result<&'a [Entry]> {
    let [first, rest @ ..] = entries else { return Ok(entries) };
    let Some(&[order, size]) = doubts::bare_numbers(first).as_deref() else { return Ok(entries) };
    let names = || rest.iter().flat_map(|entry| entry.content.names());
    let is_size_line = order == size
        && doubts::fits_order(rest, order)
        && doubts::fits_size(rest, size)
        && names().all(|name| number(name).is_some());
    if !is_size_line {
        return Ok(entries);
    }
    let line = first.line;
    let from = usize::from(!names().any(|name| name == "0"));
    drawing.add_numbered(from, order).at(format!("line {line}"))?;
    drawing.notes.push(format!("line {line} was read as the numbers of vertices and edges"));
    Ok(rest)
}

fn add(content: &Content, drawing: &mut Drawing) -> Result<()> {
    if let Some(order) = content.order {
        for name in content.names() {
            require!(
                number(name).is_some_and(|vertex| vertex < order as u64),
                "{} is not among the {order} vertices, which count from 0",
                quoted(name)
            );
        }
        drawing.add_numbered(0, order)?;
    }
    for name in &content.vertices {
        drawing.add_vertex(name)?;
    }
    content.edges.iter().try_for_each(|edge| drawing.add_edge(edge))
}
