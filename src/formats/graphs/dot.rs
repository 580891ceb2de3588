//! The plain part of Graphviz's DOT: vertices and chains of edges, without subgraphs or ports.

use super::drawing::{Drawing, Edge};
use super::syntax::{Line, Node, statements};
use crate::base::error::{Locate, Result, refuse, require};

const SKIPPED_ATTRIBUTES: &str = "DOT's attributes were skipped, as they only style the picture";

pub fn recognises(lines: &[Line]) -> bool {
    (0..lines.len()).any(|index| {
        let line = lines[index].1;
        let brace_follows = lines.get(index + 1).is_some_and(|(_, next)| *next == "{");
        let mut words = line.split([' ', '\t', '{']).skip_while(|word| *word == "strict");
        let is_graph = matches!(words.next(), Some("graph" | "digraph"));
        // `graph = {…}` is an edge list.
        let opens = line.split_once('{').is_some_and(|(head, _)| !head.contains('='));
        is_graph && (opens || brace_follows)
    })
}

pub fn read(lines: &[Line]) -> Result<Drawing> {
    let mut nodes = vec![];
    for statement in statements(lines)? {
        nodes.extend(statement.nodes.at(format!("line {}", statement.line))?);
    }
    let first = lines[0].0;
    let body = match &nodes[..] {
        [head @ .., Node::Group('{', body)]
        | [head @ .., Node::Group('{', body), Node::Break(_)]
            if head.len() <= 3 && head.iter().all(|node| node.name().is_some()) =>
        {
            body
        }
        _ => refuse!("line {first}: a DOT file must hold one graph, and nothing else"),
    };

    let mut drawing = Drawing::default();
    let last_line = lines[lines.len() - 1].0;
    for row in body.split_inclusive(|node| matches!(node, Node::Break(_))) {
        let (line, row) = match row {
            [row @ .., Node::Break(number)] => (*number, row),
            last => (last_line, last),
        };
        add_statement(row, &mut drawing).at(format!("line {line}"))?;
    }
    Ok(drawing)
}

fn add_statement(row: &[Node], drawing: &mut Drawing) -> Result<()> {
    let row = match row {
        [row @ .., Node::Group('[', attributes)] => {
            let turns_edges = attributes.iter().any(|node| node.name() == Some("dir"));
            require!(!turns_edges, "DOT's attribute dir is not read; write each arc with ->");
            drawing.remark_once(SKIPPED_ATTRIBUTES);
            row
        }
        row => row,
    };
    let has_comment = |node: &Node| matches!(node, Node::Word(word) if word.contains("//") || word.contains("*/"));
    require!(!row.iter().any(has_comment), "a comment's mark is in a name; put a space before //");
    match row {
        [] | [Node::Word("graph" | "node" | "edge")] => Ok(()),
        [Node::Word(_), Node::Equals, _] => {
            drawing.remark_once(SKIPPED_ATTRIBUTES);
            Ok(())
        }
        [Node::Word(name) | Node::Quoted(name)] => drawing.add_vertex(name).map(drop),
        chain => {
            let Some(edges) = Edge::chain(chain) else {
                refuse!("of DOT, only vertices and edges such as a -- b are read, one a statement");
            };
            edges.iter().try_for_each(|edge| drawing.add_edge(edge))
        }
    }
}
