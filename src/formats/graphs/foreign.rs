//! Formats that are not read. They are refused by name, so that none passes for an edge list.

use super::syntax::Line;
use crate::base::error::{Result, refuse};

pub fn refuse_known(text: &str, lines: &[Line]) -> Result<()> {
    // This banner looks like a comment, so it is not among the lines.
    let banner = text.trim_start().starts_with("%%MatrixMarket").then_some((1, "Matrix Market"));
    let marked = || lines.iter().find_map(|&(number, line)| Some((number, format_of(line)?)));
    // igraph puts each of GML's brackets on a line of its own.
    let opening = lines.windows(2).find(|pair| (pair[0].1, pair[1].1) == ("graph", "["));
    let gml = opening.map(|pair| (pair[0].0, "GML"));
    if let Some((number, format)) = banner.or(gml).or_else(marked) {
        refuse!(
            "line {number}: this is {format}, which nocomm does not read; save the graph as an edge list, or in graph6"
        );
    }
    Ok(())
}

/// The format that has lines like this one.
fn format_of(line: &str) -> Option<&'static str> {
    let start: String = line.chars().filter(|letter| !letter.is_whitespace()).take(16).collect();
    let start = start.to_lowercase();
    let starts = |marks: &[&str]| marks.iter().any(|mark| start.starts_with(mark));
    if starts(&["<?xml", "<graph", "<gexf", "<gxl"]) {
        Some("GraphML or other XML")
    } else if start == "graph[" || starts(&["graph[node", "graph[directed", "node[id"]) {
        Some("GML")
    } else if starts(&["*vertices", "*arcs"]) {
        Some("Pajek's format")
    } else if starts(&["leda.graph"]) {
        Some("LEDA's format")
    } else if starts(&[">>sparse6"]) || (line.starts_with(':') && !line.contains(' ')) {
        Some("sparse6")
    } else {
        None
    }
}
