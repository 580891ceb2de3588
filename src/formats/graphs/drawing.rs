//! The vertices and edges that a reader finds, by name, and the graph that they make.

use std::collections::{BTreeMap, BTreeSet};

use super::syntax::{Link, Node};
use crate::base::error::{Result, quoted, refuse, require};
use crate::base::exact::grouped;
use crate::formats::remark::abridged;
use crate::hats::{Graph, MAX_VERTICES};

/// What a graph file holds.
pub struct GraphFile {
    pub graph: Graph,
    /// Each player's name in the file; empty if the format has no names.
    pub names: Vec<String>,
    /// The players and edges that were read, and all that was skipped or assumed.
    pub notes: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub left: String,
    pub link: Link,
    pub right: String,
}

impl Edge {
    /// The edges of `a -- b -> c`, if the nodes are such a chain.
    pub fn chain(nodes: &[Node]) -> Option<Vec<Self>> {
        if nodes.len() < 3 || nodes.len().is_multiple_of(2) {
            return None;
        }
        let edge = |step: &[Node]| {
            let [left, Node::Link(link), right] = step else { return None };
            Some(Self { left: left.vertex()?, link: *link, right: right.vertex()? })
        };
        nodes.windows(3).step_by(2).map(edge).collect()
    }
}

/// The whole number that a name stands for, also where it was written as `3.0` or `3.0e+00`.
pub fn number(name: &str) -> Option<u64> {
    if !name.contains('.') && !name.to_lowercase().contains("e+") {
        return name.parse().ok();
    }
    let value: f64 = name.parse().ok()?;
    let is_whole = value.fract() == 0.0 && (0.0..1e15).contains(&value);
    is_whole.then_some(value as u64)
}

#[derive(Default)]
pub struct Drawing {
    /// In the order in which they appeared.
    names: Vec<String>,
    places: BTreeMap<String, usize>,
    arcs: BTreeSet<(usize, usize)>,
    /// The ends of each edge, in the order in which they were written.
    written: BTreeSet<(usize, usize)>,
    has_arrows: bool,
    /// The edges that added nothing.
    repeats: usize,
    pub notes: Vec<String>,
}

impl Drawing {
    pub fn add_vertex(&mut self, name: &str) -> Result<usize> {
        if let Some(&place) = self.places.get(name) {
            return Ok(place);
        }
        let place = self.names.len();
        require!(place < MAX_VERTICES, "a graph has at most {MAX_VERTICES} vertices");
        self.names.push(name.to_owned());
        self.places.insert(name.to_owned(), place);
        Ok(place)
    }

    /// Adds `count` vertices, numbered from `first`.
    pub fn add_numbered(&mut self, first: usize, count: usize) -> Result<()> {
        for offset in 0..count {
            self.add_vertex(&(first + offset).to_string())?;
        }
        Ok(())
    }

    pub fn add_edge(&mut self, edge: &Edge) -> Result<()> {
        require!(edge.left != edge.right, "{} would see their own hat", quoted(&edge.left));
        let left = self.add_vertex(&edge.left)?;
        let right = self.add_vertex(&edge.right)?;
        self.written.insert((left, right));
        self.has_arrows |= edge.link != Link::Both;
        let mut is_new = false;
        if edge.link != Link::Backward {
            is_new |= self.arcs.insert((left, right));
        }
        if edge.link != Link::Forward {
            is_new |= self.arcs.insert((right, left));
        }
        self.repeats += usize::from(!is_new);
        Ok(())
    }

    /// Whether the file has no arrows, and would be another graph if its edges were arcs.
    pub fn assumes_both_ways(&self) -> bool {
        !self.has_arrows && self.written != self.arcs
    }

    pub fn order(&self) -> usize {
        self.names.len()
    }

    /// The number of different edges, if none is directed.
    pub fn edges(&self) -> usize {
        self.arcs.len() / 2
    }

    pub fn remark_once(&mut self, remark: &str) {
        if !self.notes.iter().any(|note| note == remark) {
            self.notes.push(remark.to_owned());
        }
    }

    /// Numbers keep their order, and names take the order in which they appeared.
    pub fn finish(mut self) -> Result<GraphFile> {
        let numbered = self.numbered()?;
        let mut names = self.names.clone();
        if numbered.len() == names.len() {
            names = numbered.values().cloned().collect();
            self.notes.extend(gap_remark(&numbered));
        }
        if self.repeats > 0 {
            let repeats = match self.repeats {
                1 => "1 edge was".to_owned(),
                many => format!("{many} edges were"),
            };
            self.notes.push(format!(
                "{repeats} given again, and counted once; if a sees b and not the reverse, write a -> b"
            ));
        }

        let mut players = vec![0; names.len()];
        for (player, name) in names.iter().enumerate() {
            players[self.places[name]] = player;
        }
        let arcs = self.arcs.iter().map(|&(from, to)| (players[from], players[to]));
        let graph = Graph::from_arcs(names.len(), arcs)?;
        self.notes.insert(0, summary(&graph, &names));
        Ok(GraphFile { graph, names, notes: self.notes })
    }

    /// The names that are numbers, by their value.
    fn numbered(&self) -> Result<BTreeMap<u64, String>> {
        let mut numbered = BTreeMap::new();
        for name in &self.names {
            if let Some(value) = number(name)
                && let Some(other) = numbered.insert(value, name.clone())
            {
                refuse!(
                    "{} and {} could be one vertex or two; write each vertex in one way",
                    quoted(&other),
                    quoted(name)
                );
            }
        }
        Ok(numbered)
    }
}

/// An edge list cannot show a vertex without edges, so a gap may be a player that was lost.
fn gap_remark(numbered: &BTreeMap<u64, String>) -> Option<String> {
    // Names such as 01 and 11 are strings of bits, and do not count anything off.
    if numbered.iter().any(|(&value, name)| value > 0 && name.starts_with('0')) {
        return None;
    }
    let first = u64::from(!numbered.contains_key(&0));
    let (missing, _) =
        (first..).zip(numbered.keys()).find(|(expected, found)| expected != *found)?;
    Some(format!(
        "numbers that do not appear, such as {missing}, are not players; a player without edges needs a line of their own"
    ))
}

/// The players and edges, for a person to check against the file.
pub fn summary(graph: &Graph, names: &[String]) -> String {
    let is_one_way = |(from, to): (usize, usize)| !graph.has_arc(to, from);
    let edges = || graph.arcs().filter(|&(from, to)| from < to || is_one_way((from, to)));
    let spell = |(from, to): (usize, usize)| {
        let link = if is_one_way((from, to)) { "->" } else { "--" };
        format!("{} {link} {}", names[from], names[to])
    };
    let legend = if edges().any(is_one_way) { "; a -> b means that only a sees b" } else { "" };
    let players = listed("player", names.len(), &abridged(names));
    let edges = listed("edge", edges().count(), &abridged(edges().map(spell)));
    format!("read {players} and {edges}{legend}")
}

fn listed(noun: &str, count: usize, items: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun} ({items})"),
        _ => format!("{} {noun}s ({items})", grouped(count)),
    }
}
