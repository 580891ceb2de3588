//! Graphs in files, a file per format. The content decides the format.

mod comments;
mod dimacs;
mod dot;
mod drawing;
mod edge_list;
mod foreign;
mod syntax;

use super::{graph6, sheet, text};
use crate::base::error::{Locate, Result, refuse};
use crate::hats::Graph;
pub use drawing::GraphFile;
use syntax::Line;

pub fn read(bytes: &[u8]) -> Result<GraphFile> {
    let text = text::decode(bytes)?;
    let unblocked = comments::without_blocks(&text)?;
    let lines: Vec<Line> = text::uncommented(&unblocked)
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
    let mut comments = comments::all(&text, &unblocked);
    let drawing = if dimacs::recognises(&lines) {
        comments.extend(lines.iter().filter(|(_, line)| dimacs::is_comment(line)));
        dimacs::read(&lines)?
    } else if dot::recognises(&lines) {
        // DOT has its own words for what a comment might say.
        return dot::read(&lines)?.finish();
    } else {
        comments::check_one_graph(&comments, &lines)?;
        edge_list::read(&lines)?
    };
    // Published lists of arcs say only in a comment that they are directed.
    let has_double_arrows =
        lines.iter().any(|(_, line)| line.contains("<->") || line.contains('↔'));
    if !has_double_arrows && drawing.assumes_both_ways() {
        comments::check_undirected(&comments)?;
    }
    drawing.finish()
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
