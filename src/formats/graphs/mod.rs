//! Graphs in files, a file per format. The content decides the format.

mod dimacs;
mod dot;
mod drawing;
mod edge_list;
mod foreign;
mod syntax;

use super::{graph6, sheet, text};
use crate::base::error::{Locate, Result, refuse, require};
use crate::hats::Graph;

/// A line that holds more than a comment, with its number.
type Line<'a> = (usize, &'a str);

/// What a graph file holds.
pub struct GraphFile {
    pub graph: Graph,
    /// Each player's name in the file; empty if the format has no names.
    pub names: Vec<String>,
    /// The players and edges that were read, and all that was skipped or assumed.
    pub notes: Vec<String>,
}

pub fn read(bytes: &[u8]) -> Result<GraphFile> {
    let text = text::decode(bytes)?;
    let lines: Vec<Line> = text::uncommented(&text)
        .map(|(number, line)| (number, line.trim()))
        .filter(|(_, line)| !line.trim_matches([' ', '\t', ',', ';']).is_empty())
        .collect();
    if let Some(graph) = read_graph6(&lines)? {
        let numbers: Vec<String> = (0..graph.order()).map(|player| player.to_string()).collect();
        let notes = vec![drawing::summary(&graph, &numbers)];
        return Ok(GraphFile { graph, names: vec![], notes });
    }
    foreign::refuse_known(&text, &lines)?;

    // Only now can rules go, as `__` may be part of graph6.
    let lines: Vec<Line> = lines.into_iter().filter(|(_, line)| !sheet::is_rule(line)).collect();
    let drawing = if dimacs::recognises(&lines) {
        dimacs::read(&lines)?
    } else if dot::recognises(&lines) {
        dot::read(&lines)?
    } else {
        edge_list::read(&lines)?
    };
    let file = drawing.finish()?;
    check_comments(&text, &file.graph)?;
    Ok(file)
}

/// Published lists of arcs say only in a comment, `# Directed graph`, that they are directed.
fn check_comments(text: &str, graph: &Graph) -> Result<()> {
    let says_directed = |line: &str| {
        let comment = line.strip_prefix(['#', '%']).unwrap_or_default();
        comment.trim_start().to_lowercase().starts_with("directed")
    };
    if let Some(index) = text.lines().position(says_directed) {
        require!(
            text.contains(['>', '<', '→', '←']) || graph.undirected() != *graph,
            "line {}: this says that the graph is directed; write each arc as a -> b",
            index + 1
        );
    }
    Ok(())
}

/// The graph, if the file is in graph6 or one of its relatives.
fn read_graph6(lines: &[Line]) -> Result<Option<Graph>> {
    let lines: Vec<Line> = lines
        .iter()
        .map(|&(number, line)| (number, graph6::without_header(line)))
        .filter(|(_, line)| !line.is_empty())
        .collect();
    match lines[..] {
        [(number, line)] if graph6::has_alphabet(line) => {
            graph6::read(line).at(format!("line {number}")).map(Some)
        }
        [(_, first), (number, second), ..]
            if graph6::read(first).is_ok() && graph6::read(second).is_ok() =>
        {
            // Short names, such as Bo and Cy, are graph6 too, but edges must follow them.
            if lines.iter().all(|(_, line)| graph6::has_alphabet(line)) {
                refuse!(
                    "line {number}: this is a second graph in graph6, and a game has one; hat-number and sweep take many"
                );
            }
            Ok(None)
        }
        _ => Ok(None),
    }
}

#[cfg(test)]
mod tests;
