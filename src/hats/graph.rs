//! Who sees whom.

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, require};
use crate::base::union_find::UnionFind;

pub const MAX_VERTICES: usize = 4096;

/// A directed graph without loops; an edge of an undirected graph is an arc each way.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Graph {
    /// For each player, the players seen, ascending.
    pub sees: Vec<Vec<usize>>,
}

impl Graph {
    pub fn from_arcs(order: usize, arcs: impl IntoIterator<Item = (usize, usize)>) -> Result<Self> {
        require!(
            (1..=MAX_VERTICES).contains(&order),
            "a graph has 1 to {MAX_VERTICES} vertices, not {order}"
        );
        let mut sees = vec![vec![]; order];
        for (from, to) in arcs {
            require!(
                from < order && to < order,
                "the edge {from}-{to} leaves the {order} vertices"
            );
            require!(from != to, "player {from} would see their own hat");
            sees[from].push(to);
        }
        for seen in &mut sees {
            seen.sort_unstable();
            seen.dedup();
        }
        Ok(Self { sees })
    }

    pub fn from_edges(
        order: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self> {
        Self::from_arcs(order, edges.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]))
    }

    pub fn order(&self) -> usize {
        self.sees.len()
    }

    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sees.iter().enumerate().flat_map(|(from, seen)| seen.iter().map(move |&to| (from, to)))
    }

    pub fn has_arc(&self, from: usize, to: usize) -> bool {
        self.sees[from].binary_search(&to).is_ok()
    }

    /// The graph in which every arc goes both ways.
    pub fn undirected(&self) -> Self {
        Self::from_edges(self.order(), self.arcs()).expect("the arcs were checked")
    }

    /// The subgraph on `players`, who are ascending.
    pub fn induced(&self, players: &[usize]) -> Self {
        let seen = |&player: &usize| {
            self.sees[player].iter().filter_map(|other| players.binary_search(other).ok()).collect()
        };
        Self { sees: players.iter().map(seen).collect() }
    }

    pub fn components(&self) -> Vec<Vec<usize>> {
        let mut linked = UnionFind::new(self.order());
        self.arcs().for_each(|(from, to)| linked.join(from, to));
        linked.sets()
    }

    pub fn strong_components(&self) -> Vec<Vec<usize>> {
        let mut watchers = vec![vec![]; self.order()];
        self.arcs().for_each(|(from, to)| watchers[to].push(from));
        let (mut linked, mut placed) = (UnionFind::new(self.order()), vec![false; self.order()]);
        for start in 0..self.order() {
            if !placed[start] {
                let (ahead, behind) =
                    (reachable(&self.sees, start, &placed), reachable(&watchers, start, &placed));
                for player in (0..self.order()).filter(|&player| ahead[player] && behind[player]) {
                    linked.join(start, player);
                    placed[player] = true;
                }
            }
        }
        linked.sets()
    }

    /// Two sides with no arc within either; the first player is on the first.
    pub fn bipartition(&self) -> Option<[Vec<usize>; 2]> {
        // Vertex v on side s is 2v + s, and an arc ties each side of one end to the other's opposite.
        let mut tied = UnionFind::new(2 * self.order());
        self.arcs().for_each(|(from, to)| {
            (0..2).for_each(|side| tied.join(2 * from + side, 2 * to + 1 - side))
        });
        let mut sides = [vec![], vec![]];
        for player in 0..self.order() {
            let (here, there) = (tied.find(2 * player), tied.find(2 * player + 1));
            (here != there).then(|| sides[usize::from(here > there)].push(player))?;
        }
        Some(sides)
    }

    pub fn is_cycle(&self) -> bool {
        self.sees.iter().all(|seen| seen.len() == 2)
            && self.undirected() == *self
            && self.components().len() == 1
    }
}

fn reachable(arcs: &[Vec<usize>], start: usize, barred: &[bool]) -> Vec<bool> {
    let (mut reached, mut stack) = (vec![false; arcs.len()], vec![start]);
    while let Some(player) = stack.pop() {
        if !barred[player] && !std::mem::replace(&mut reached[player], true) {
            stack.extend(&arcs[player]);
        }
    }
    reached
}
