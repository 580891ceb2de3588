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
        let mut sees = self.watchers();
        for (both, seen) in sees.iter_mut().zip(&self.sees) {
            if both != seen {
                both.extend(seen);
                // The stable sort merges two ascending runs in one pass.
                both.sort();
                both.dedup();
            }
        }
        Self { sees }
    }

    /// For each player, those who see them, ascending.
    fn watchers(&self) -> Vec<Vec<usize>> {
        let mut watchers = vec![vec![]; self.order()];
        self.arcs().for_each(|(from, to)| watchers[to].push(from));
        watchers
    }

    /// The subgraph on `players`, who are ascending.
    pub fn induced(&self, players: &[usize]) -> Self {
        if players.len() == self.order() {
            return self.clone();
        }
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

    /// Kosaraju's algorithm.
    pub fn strong_components(&self) -> Vec<Vec<usize>> {
        let mut visited = vec![false; self.order()];
        let finished: Vec<usize> =
            (0..self.order()).flat_map(|start| explore(&self.sees, start, &mut visited)).collect();
        let watchers = self.watchers();
        let mut linked = UnionFind::new(self.order());
        visited.fill(false);
        for &start in finished.iter().rev() {
            for player in explore(&watchers, start, &mut visited) {
                linked.join(start, player);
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

/// The players whom a depth-first search from `start` newly visits, in the order that it leaves them.
fn explore(arcs: &[Vec<usize>], start: usize, visited: &mut [bool]) -> Vec<usize> {
    let mut finished = vec![];
    if std::mem::replace(&mut visited[start], true) {
        return finished;
    }
    let mut path = vec![(start, arcs[start].iter())];
    while let Some((player, ahead)) = path.last_mut() {
        if let Some(&next) = ahead.find(|&&next| !visited[next]) {
            visited[next] = true;
            path.push((next, arcs[next].iter()));
        } else {
            finished.push(*player);
            path.pop();
        }
    }
    finished
}
