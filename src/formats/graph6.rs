//! Brendan McKay's graph6 and digraph6, as `formats.txt` in nauty defines them.

use crate::base::error::{Error, Result, refuse, require};
use crate::hats::{Graph, MAX_VERTICES};

pub fn without_header(line: &str) -> &str {
    [">>graph6<<", ">>digraph6<<"]
        .iter()
        .fold(line.trim(), |line, header| line.strip_prefix(header).unwrap_or(line))
}

/// Whether a line without its header has only the characters of graph6 or digraph6.
pub fn has_alphabet(line: &str) -> bool {
    line.strip_prefix('&').unwrap_or(line).chars().all(|letter| ('?'..='~').contains(&letter))
}

pub fn read(line: &str) -> Result<Graph> {
    let line = without_header(line);
    require!(
        !line.starts_with([':', ';']) && !line.starts_with(">>sparse6"),
        "this is sparse6; convert it with copyg -g"
    );
    let (body, directed) = line.strip_prefix('&').map_or((line, false), |body| (body, true));
    if let Some((place, letter)) =
        body.chars().enumerate().find(|(_, letter)| !('?'..='~').contains(letter))
    {
        refuse!("character {}: {letter:?} cannot be part of graph6", place + 1);
    }
    let (size, bits) = match body.as_bytes() {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6),
        [b'~', rest @ ..] => rest.split_at_checked(3),
        bytes => bytes.split_at_checked(1),
    }
    .ok_or_else(|| Error::input("the graph6 text ends before its number of vertices"))?;
    let order = size.iter().fold(0u64, |order, byte| order << 6 | u64::from(byte - 63));
    require!(
        (1..=MAX_VERTICES as u64).contains(&order),
        "a graph has 1 to {MAX_VERTICES} vertices, not {order}"
    );
    let order = order as usize;
    let wanted = if directed { order * order } else { order * (order - 1) / 2 }.div_ceil(6);
    require!(
        bits.len() == wanted,
        "graph6 for {order} vertices has {wanted} characters after the size, not {}",
        bits.len()
    );
    let set =
        |&(index, _): &(usize, (usize, usize))| (bits[index / 6] - 63) >> (5 - index % 6) & 1 == 1;
    let pairs = (0..order)
        .flat_map(|from| (0..if directed { order } else { from }).map(move |to| (from, to)));
    let pairs = pairs.enumerate().filter(set).map(|(_, pair)| pair);
    if directed { Graph::from_arcs(order, pairs) } else { Graph::from_edges(order, pairs) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_examples_of_the_definition() {
        assert_eq!(
            read(">>graph6<<DQc").unwrap(),
            Graph::from_edges(5, [(0, 2), (0, 4), (1, 3), (3, 4)]).unwrap()
        );
        assert_eq!(
            read("&DI?AO?").unwrap(),
            Graph::from_arcs(5, [(0, 2), (0, 4), (3, 1), (3, 4)]).unwrap()
        );
        assert_eq!(read(&format!("~?@E{}", "?".repeat(403))).unwrap().order(), 70);
        assert!(["", "~", "D", "DQcc", "?", "~~~~~~~~"].iter().all(|line| read(line).is_err()));
    }
}
