//! Dynamic programming round a cycle with 3 colours. With 2 an edge wins, and with more
//! Shearer's bound settles all but the triangle.
//!
//! Fix the tables of players 1 to k. All that matters later is a relation: which colours of
//! players 0 and 1 can go with which of players k and k + 1 while all those k guess wrong. The
//! game is won if, once round, no pair of colours is related to itself. Relations are kept up to
//! relabelling.
//!
//! The remaining players make a relation too, and a win needs the two to be disjoint. With one
//! outer colour fixed theirs is a *slice* of 27 bits, and the least slices that any row of players
//! can make are few enough to list. A relation that meets them all is dropped.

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

pub fn refute(players: usize, control: &Control) -> Attempt {
    let relabelled = relabellings();
    let Some(slices) = slices(players - 1, &relabelled, control) else {
        return Attempt::OutOfBudget;
    };
    let mut relations: Vec<Relation> = vec![std::array::from_fn(|last| {
        std::array::from_fn(|before| 1 << (COLORS * before + last))
    })];
    for fixed in 1..players - 1 {
        let (rests, mut next) =
            (&slices[(players - fixed - 1).min(slices.len() - 1)], FxHashSet::default());
        for relation in &relations {
            for_each_successor(relation, |successor| {
                if is_viable(&successor, rests) {
                    next.insert(canonical(&successor, &relabelled));
                }
            });
            if control.stopped() {
                return Attempt::OutOfBudget;
            }
        }
        relations = next.into_iter().collect();
    }
    if relations.iter().any(closes) {
        Attempt::Hopeless
    } else {
        Attempt::Lost("dynamic programming round the cycle".into())
    }
}

/// The new player's colours can be relabelled, so the order of the columns is free.
fn for_each_successor(relation: &Relation, mut visit: impl FnMut(Relation)) {
    let columns = next_columns(relation);
    for (i, &first) in columns.iter().enumerate() {
        for (j, &second) in columns[..=i].iter().enumerate() {
            columns[..=j].iter().for_each(|&third| visit([first, second, third]));
        }
    }
}

/// A slice as 27 bits: for each colour of its first player, a set of pairs at its open end.
fn pack(slice: &Relation) -> u32 {
    (0..COLORS).map(|first| (ends(slice, first) as u32) << (PAIRS * first)).sum()
}

/// For 1, 2, … players in a row, the least slices that they can make, in every labelling. The list
/// ends early if it stops changing. `None` if stopped.
fn slices(most: usize, relabelled: &[Vec<u16>], control: &Control) -> Option<Vec<Vec<u32>>> {
    let mut shapes: Vec<Relation> = vec![std::array::from_fn(|own| [1 << own; COLORS])];
    let mut all: Vec<Vec<u32>> = vec![];
    while all.len() < most {
        control.check().ok()?;
        let mut candidates = vec![];
        shapes.iter().for_each(|shape| for_each_successor(shape, |next| candidates.push(next)));
        candidates.sort_by_cached_key(|shape| (pack(shape).count_ones(), *shape));
        let mut least: Vec<u32> = vec![];
        candidates.retain(|shape| {
            let bits = pack(shape);
            let is_new = least.iter().all(|known| known & !bits != 0);
            if is_new {
                let own = variants(shape, &relabelled[..ORDERS.len()])
                    .flat_map(|variant| ORDERS.map(|order| pack(&order.map(|last| variant[last]))));
                least.extend(own.collect::<std::collections::BTreeSet<_>>());
            }
            is_new
        });
        least.sort_unstable_by_key(|&bits| (bits.count_ones(), bits));
        if all.last() == Some(&least) {
            break;
        }
        shapes = candidates;
        all.push(least);
    }
    Some(all)
}

/// Whether, for each colour at either end of `relation`, the other players have a slice that avoids it.
fn is_viable(relation: &Relation, slices: &[u32]) -> bool {
    let transposed = |starts: u16| {
        (0..PAIRS)
            .map(|pair| u32::from(starts >> pair & 1) << (pair % COLORS * COLORS + pair / COLORS))
            .sum::<u32>()
    };
    let forward = |before: usize| {
        (0..COLORS).map(|last| transposed(relation[last][before]) << (PAIRS * last)).sum::<u32>()
    };
    let backward = |second: usize| {
        (0..COLORS)
            .map(|first| {
                transposed(ends(relation, COLORS * first + second) as u16) << (PAIRS * first)
            })
            .sum::<u32>()
    };
    let avoidable = |met: u32| {
        slices
            .chunks(32)
            .any(|slices| slices.iter().fold(false, |any, slice| any | (slice & met == 0)))
    };
    (0..COLORS).all(|color| avoidable(forward(color)))
        && (0..COLORS).all(|color| avoidable(backward(color)))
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

/// The relation under these relabellings of its starts, and every one of its last player but one.
fn variants<'a>(
    relation: &'a Relation,
    relabelled: &'a [Vec<u16>],
) -> impl Iterator<Item = Relation> + 'a {
    relabelled.iter().flat_map(|image| {
        ORDERS.map(|order| {
            relation.map(|column| order.map(|before| image[usize::from(column[before])]))
        })
    })
}

fn canonical(relation: &Relation, relabelled: &[Vec<u16>]) -> Relation {
    let sorted = |mut variant: Relation| {
        variant.sort_unstable();
        variant
    };
    variants(relation, relabelled).map(sorted).min().expect("the identity is a relabelling")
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
