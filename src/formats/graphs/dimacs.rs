//! DIMACS: comments after `c`, one line `p edge VERTICES EDGES`, and `e U V` for each edge.
//! The PACE challenges' variant names another problem, and leaves out the `e`.

use super::drawing::{Drawing, Edge};
use super::syntax::{Line, Link};
use crate::base::error::{Locate, Result, quoted, refuse, require};

/// The problems whose input is a plain undirected graph.
const PROBLEMS: [&str; 6] = ["edge", "edges", "col", "tw", "td", "ds"];

pub fn recognises(lines: &[Line]) -> bool {
    lines.iter().any(|(_, line)| problem(line).is_some())
}

/// The name, vertices and edges in a `p` line.
fn problem(line: &str) -> Option<(&str, usize, usize)> {
    let words: Vec<&str> = line.strip_prefix('p')?.split_whitespace().collect();
    let [name, order, size] = words[..] else { return None };
    line[1..].starts_with([' ', '\t']).then_some((name, order.parse().ok()?, size.parse().ok()?))
}

pub fn is_comment(line: &str) -> bool {
    line.split_whitespace().next() == Some("c")
}

pub fn read(lines: &[Line]) -> Result<Drawing> {
    let mut lines = lines.iter().filter(|(_, line)| !is_comment(line));
    let Some(&(first, line)) = lines.next() else { refuse!("there is no line 'p edge'") };
    let Some((name, order, size)) = problem(line) else {
        refuse!("line {first}: in DIMACS, only comments that begin with c come before 'p edge'");
    };
    require!(
        PROBLEMS.contains(&name),
        "line {first}: the DIMACS problem {} is not a plain graph, as 'p edge' is",
        quoted(name)
    );

    let mut drawing = Drawing::default();
    drawing.add_numbered(1, order).at(format!("line {first}"))?;
    let mut listed = 0;
    for &(number, line) in lines {
        edge(line, order).and_then(|edge| drawing.add_edge(&edge)).at(format!("line {number}"))?;
        listed += 1;
    }
    // Some files count each edge in both directions, and some list it in both.
    require!(
        [listed, 2 * listed, drawing.edges()].contains(&size),
        "line {first} announces {size} edges, but the file has {listed}"
    );
    Ok(drawing)
}

fn edge(line: &str, order: usize) -> Result<Edge> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let (["e", from, to] | [from, to]) = words[..] else {
        refuse!("{} is not an edge such as 'e 1 2'", quoted(line));
    };
    let vertex = |word: &str| match word.parse::<usize>() {
        Ok(number) if (1..=order).contains(&number) => Ok(number.to_string()),
        _ => refuse!("{} is not a vertex from 1 to {order}", quoted(word)),
    };
    Ok(Edge { left: vertex(from)?, link: Link::Both, right: vertex(to)? })
}
