//! Graphs in files: an edge list as people type it, or one line of graph6.

use std::collections::BTreeSet;

use super::{graph6, text};
use crate::base::error::{Locate, Result, quoted, refuse, require};
use crate::hats::{Graph, MAX_VERTICES};

const HEADERS: [[&str; 2]; 7] = [
    ["source", "target"],
    ["from", "to"],
    ["u", "v"],
    ["node1", "node2"],
    ["src", "dst"],
    ["vertex1", "vertex2"],
    ["start", "end"],
];

/// The graph, and the name in the file of each player. Numbers keep their order, and names take
/// the order in which they appear. `a -> b` means that a sees b, and not the reverse.
pub fn read(bytes: &[u8]) -> Result<(Graph, Vec<String>)> {
    let text = text::decode(bytes)?;
    let lines: Vec<(usize, &str)> = text::uncommented(&text)
        .filter(|(_, line)| !line.trim_matches([' ', '\t', ',', ';']).is_empty())
        .collect();
    if let [(number, line)] = lines[..]
        && !line.trim().contains([' ', '\t', ',', ';', '-'])
    {
        return Ok((graph6::read(line).at(format!("line {number}"))?, vec![]));
    }
    let mut items: Vec<(usize, Vec<&str>, bool)> = vec![];
    for &(number, line) in &lines {
        let pieces = split_edges(line.trim().trim_end_matches("{}"));
        items.extend(pieces.into_iter().map(|piece| {
            (number, names(piece), piece.contains(['>', '→']) && !piece.contains('<'))
        }));
    }
    items.retain(|(_, names, _)| !names.is_empty());
    let is_number = |name: &&str| name.parse::<u64>().is_ok();
    let numbered = items.last().is_some_and(|(_, names, _)| names.iter().all(is_number));
    let is_header = |names: &[&str]| {
        HEADERS.iter().any(|header| {
            names.len() == 2 && header.iter().zip(names).all(|(a, b)| a.eq_ignore_ascii_case(b))
        })
    };
    let is_title = |names: &[&str]| {
        is_header(names)
            || (names.len() > 2 && !is_number(&names[0]))
            || (numbered && !names.iter().any(is_number))
    };
    items.drain(..items.iter().take_while(|(_, names, _)| is_title(names)).count());
    require!(!items.is_empty(), "there are no edges; write one a line, such as 0 1");

    let mut players: Vec<&str> = vec![];
    let mut seen = BTreeSet::new();
    for (number, names, _) in &items {
        require!(
            names.len() <= 2,
            "line {number}: an edge has two ends, but here are {}",
            names.len()
        );
        require!(
            names.len() == 1 || names[0] != names[1],
            "line {number}: {} would see their own hat",
            quoted(names[0])
        );
        if let Some(name) = names.iter().find(|name| numbered && !is_number(name)) {
            refuse!("line {number}: {} is not a number, as the other vertices are", quoted(name));
        }
        players.extend(names.iter().filter(|name| seen.insert(**name)));
        require!(
            players.len() <= MAX_VERTICES,
            "line {number}: a graph has at most {MAX_VERTICES} vertices"
        );
    }
    if numbered {
        players.sort_by_key(|name| name.parse::<u64>().ok());
    }
    let places: std::collections::BTreeMap<&str, usize> =
        players.iter().copied().zip(0..).collect();
    let arcs =
        items.iter().filter(|(_, names, _)| names.len() == 2).flat_map(|(_, names, directed)| {
            let (from, to) = (places[names[0]], places[names[1]]);
            [(from, to)].into_iter().chain((!directed).then_some((to, from)))
        });
    Ok((Graph::from_arcs(players.len(), arcs)?, players.into_iter().map(str::to_owned).collect()))
}

/// One line may hold several edges: `(0, 1), (1, 2)` or `0-1, 1-2`.
fn split_edges(line: &str) -> Vec<&str> {
    if line.contains([')', ']', '}']) {
        line.split([')', ']', '}']).map(|piece| piece.rsplit('=').next().unwrap_or(piece)).collect()
    } else if line.contains(['-', '→']) && line.contains([',', ';']) {
        line.split([',', ';']).collect()
    } else if line.split_whitespace().all(|word| word.trim_matches(['-', '>', '<']).contains('-')) {
        line.split_whitespace().collect()
    } else {
        vec![line]
    }
}

fn names(edge: &str) -> Vec<&str> {
    edge.split(|letter: char| letter.is_whitespace() || ",;:-<>→([{\"'".contains(letter))
        .filter(|name| !name.is_empty())
        .collect()
}
