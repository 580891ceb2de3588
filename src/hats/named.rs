//! Graphs by name: `K4`, `K5-e`, `K3x3`, `C5`, `P3`, `W5` and so on.

use super::graph::{Graph, MAX_VERTICES};
use crate::base::error::{Error, Result, quoted, require};
use crate::base::radix;

const FAMILIES: &str = "Kn, Kn-e, Kaxb (any number of parts), Cn, Pn, Wn (wheel), Sn (star), Bn (book), \
                        Fn (friendship), Qn (cube), Gaxb (grid), En (no edges), Dn (directed cycle), petersen";

impl Graph {
    pub fn named(name: &str) -> Result<Self> {
        let unknown =
            || Error::input(format!("unknown graph {}; the families are {FAMILIES}", quoted(name)));
        let plain = name.trim().to_lowercase().replace(['_', '{', '}', ' '], "");
        if plain == "petersen" {
            return Self::from_edges(
                10,
                (0..5).flat_map(|i| [(i, (i + 1) % 5), (i, i + 5), (i + 5, (i + 2) % 5 + 5)]),
            );
        }
        let (family, sizes) = plain.split_at_checked(1).ok_or_else(unknown)?;
        let (sizes, less_an_edge) =
            sizes.strip_suffix("-e").map_or((sizes, false), |sizes| (sizes, true));
        let sizes = sizes
            .split(['x', ',', '×'])
            .map(str::parse)
            .collect::<std::result::Result<Vec<usize>, _>>()
            .map_err(|_| unknown())?;
        let small = sizes.iter().all(|size| (1..=MAX_VERTICES).contains(size));
        require!(small, "graph {}: a graph has 1 to {MAX_VERTICES} vertices", quoted(name));
        let ring = |n: usize| (0..n).map(move |i| (i, (i + 1) % n));
        let mut graph = match (family, &sizes[..]) {
            ("k", &[n]) => multipartite(&vec![1; n]),
            ("k", parts) => multipartite(parts),
            ("s", &[n]) => multipartite(&[1, n]),
            ("b", &[n]) => multipartite(&[1, 1, n]),
            ("e", &[n]) => multipartite(&[n]),
            ("p", &[n]) => Self::from_edges(n, ring(n).take(n - 1)),
            ("c", &[n @ (3..)]) => Self::from_edges(n, ring(n)),
            ("d", &[n @ (2..)]) => Self::from_arcs(n, ring(n)),
            ("w", &[n @ (3..)]) => Self::from_edges(n + 1, ring(n).chain((0..n).map(|i| (i, n)))),
            ("f", &[n]) => Self::from_edges(
                2 * n + 1,
                (0..n).flat_map(|i| [(0, 2 * i + 1), (0, 2 * i + 2), (2 * i + 1, 2 * i + 2)]),
            ),
            ("q", &[n @ ..=12]) => Self::from_arcs(
                1 << n,
                (0..1 << n).flat_map(|v| (0..n).map(move |bit| (v, v ^ 1 << bit))),
            ),
            ("g", &[rows, cols]) => {
                let across = (0..rows * cols).filter(|v| (v + 1) % cols != 0).map(|v| (v, v + 1));
                Self::from_edges(
                    rows * cols,
                    across.chain((cols..rows * cols).map(|v| (v - cols, v))),
                )
            }
            ("c" | "w", [_]) => Err(Error::input(format!(
                "graph {}: a cycle has at least 3 vertices",
                quoted(name)
            ))),
            _ => Err(unknown()),
        }?;
        if less_an_edge {
            let (from, to) = graph.arcs().last().ok_or_else(unknown)?;
            graph.sees[from].retain(|&seen| seen != to);
            graph.sees[to].retain(|&seen| seen != from);
        }
        Ok(graph)
    }
}

fn multipartite(parts: &[usize]) -> Result<Graph> {
    let starts = radix::offsets(parts);
    let edges = starts.windows(2).flat_map(|part| {
        (part[0]..part[1]).flat_map(|from| (0..part[0]).map(move |to| (from, to)))
    });
    Graph::from_edges(starts[parts.len()], edges)
}
