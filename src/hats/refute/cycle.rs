//! Dynamic programming round a cycle with 3 colours. With 2 an edge wins, and with more
//! Shearer's bound settles all but the triangle.
//!
//! Fix the tables of players 1 to k. All that matters later is a relation: which colours of
//! players 0 and 1 can go with which of players k and k + 1 while all those k guess wrong. The
//! game is won if, once round, no pair of colours is related to itself. Relations are kept up to
//! relabelling, and dropped as soon as one pair alone can no longer avoid itself.

use rustc_hash::FxHashSet;

use super::Attempt;
use crate::base::control::Control;

pub const COLORS: usize = 3;
const PAIRS: usize = COLORS * COLORS;
const SETS: usize = 1 << PAIRS;
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// For each colour of the last player but one, a set of starts. A set of pairs has bit `3b + a`
/// for the colours `a` and `b`, where `b` is the one nearer the open end.
type Column = [u16; COLORS];
/// A column for each colour of the last player.
type Relation = [Column; COLORS];

pub fn refute(players: usize, steps: u64, control: &Control) -> Attempt {
    let viable = viable_sets(players);
    let relabelled = relabellings();
    let mut relations: Vec<Relation> = vec![std::array::from_fn(|last| {
        std::array::from_fn(|before| 1 << (COLORS * before + last))
    })];
    let mut work = 0;
    for fixed in 1..players - 1 {
        let (viable, mut next) = (&viable[players - fixed], FxHashSet::default());
        for relation in &relations {
            let mut columns = next_columns(relation);
            columns.retain(|column| column.iter().all(|&starts| viable[usize::from(starts)]));
            // The new player's colours can be relabelled, so the order of the columns is free.
            for (i, &first) in columns.iter().enumerate() {
                for (j, &second) in columns[..=i].iter().enumerate() {
                    for relation in columns[..=j].iter().map(|&third| [first, second, third]) {
                        if (0..PAIRS).all(|start| viable[ends(&relation, start)]) {
                            next.insert(canonical(&relation, &relabelled));
                            work += 16;
                        }
                    }
                }
            }
            work += 4 + columns.len().pow(3) as u64 / 64;
            if work > steps || control.stopped() {
                return Attempt::OutOfBudget;
            }
        }
        relations = next.into_iter().collect();
    }
    if relations.iter().any(closes) {
        Attempt::Hopeless
    } else {
        Attempt::Lost("dynamic programming round the cycle")
    }
}

/// The least columns that can follow, over all of the next player's guesses for one hat ahead.
fn next_columns(relation: &Relation) -> Vec<Column> {
    let column = |guesses: usize| -> Column {
        let wrong = |own: usize| {
            (0..COLORS).filter(move |&behind| guesses / COLORS.pow(behind as u32) % COLORS != own)
        };
        std::array::from_fn(|own| {
            wrong(own).fold(0, |starts, behind| starts | relation[own][behind])
        })
    };
    let mut all: Vec<Column> = (0..COLORS.pow(COLORS as u32)).map(column).collect();
    all.sort_unstable();
    all.dedup();
    let within = |a: &Column, b: &Column| a != b && a.iter().zip(b).all(|(a, b)| a & !b == 0);
    all.iter().filter(|column| !all.iter().any(|other| within(other, column))).copied().collect()
}

fn ends(relation: &Relation, start: usize) -> usize {
    relation
        .as_flattened()
        .iter()
        .rev()
        .fold(0, |set, starts| set << 1 | usize::from(starts >> start & 1))
}

/// For each number of players still to fix, the sets of pairs that they can keep from filling up.
fn viable_sets(players: usize) -> Vec<Vec<bool>> {
    let options = |set: usize| -> Vec<usize> {
        let relation: Relation = std::array::from_fn(|last| {
            std::array::from_fn(|before| (set >> (COLORS * last + before) & 1) as u16)
        });
        next_columns(&relation)
            .iter()
            .map(|column| column.iter().rev().fold(0, |bits, &bit| bits << 1 | usize::from(bit)))
            .collect()
    };
    let options: Vec<Vec<usize>> = (0..SETS).map(options).collect();
    let mut viable = vec![(0..SETS).map(|set| set != SETS - 1).collect::<Vec<_>>()];
    for left in 0..players {
        let can = |own: &Vec<usize>| {
            own.iter()
                .any(|a| own.iter().any(|b| own.iter().any(|c| viable[left][a | b << 3 | c << 6])))
        };
        viable.push(options.iter().map(can).collect());
    }
    viable
}

/// For each relabelling of the first two players' colours, the image of every set of starts.
fn relabellings() -> Vec<Vec<u16>> {
    let image = |outer: [usize; 3], inner: [usize; 3], set: usize| {
        (0..PAIRS)
            .map(|pair| {
                (set as u16 >> pair & 1) << (COLORS * outer[pair / COLORS] + inner[pair % COLORS])
            })
            .sum()
    };
    ORDERS
        .iter()
        .flat_map(|&outer| {
            ORDERS.map(|inner| (0..SETS).map(|set| image(outer, inner, set)).collect())
        })
        .collect()
}

fn canonical(relation: &Relation, relabelled: &[Vec<u16>]) -> Relation {
    let variants = relabelled.iter().flat_map(|image| {
        ORDERS.map(|order| {
            let mut variant =
                relation.map(|column| order.map(|before| image[usize::from(column[before])]));
            variant.sort_unstable();
            variant
        })
    });
    variants.min().expect("the identity is a relabelling")
}

/// Whether the last player and player 0 can finish the job. Player 0 sees the colours of the
/// last player and of player 1, and for each such pair can stop one colour of their own.
fn closes(relation: &Relation) -> bool {
    let columns = next_columns(relation);
    let open = |first: usize| -> Vec<u16> {
        let cells = |column: &Column| {
            column.iter().fold(0, |cells, starts| cells << COLORS | starts >> (COLORS * first) & 7)
        };
        columns.iter().map(cells).collect()
    };
    let [zero, one, two] = [0, 1, 2].map(open);
    zero.iter().any(|a| one.iter().any(|b| a & b == 0 && two.iter().any(|c| (a | b) & c == 0)))
}
