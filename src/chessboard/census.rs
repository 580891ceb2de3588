//! How many decoders have each value, by visiting one of each renaming of the messages.

use num_bigint::BigUint;

use super::Chessboard;
use super::cube::Cube;
use crate::base::control::{Control, Part};
use crate::base::error::{Result, recheck, require};
use crate::base::exact::{ratio, roughly};
use crate::base::histogram::Histogram;
use crate::base::outcome::Census;

const MAX_LOG10_VISITS: f64 = 10.5;

pub fn census(game: &Chessboard, control: &Control) -> Result<Census> {
    let cube = Cube::of(game);
    let boards = 2f64.powi(cube.coins.min(1000) as i32);
    let usable = (cube.messages as f64).min(boards);
    // The decoders up to renaming number about m^boards/m!, and never more than a Bell number.
    let visits = (1..=usable as usize)
        .map(|used| {
            boards * (used as f64).log10()
                - libm::lgamma(used as f64 + 1.0) / std::f64::consts::LN_10
        })
        .fold(0.0, f64::max);
    require!(
        cube.coins <= 6 && visits <= MAX_LOG10_VISITS,
        "a census would visit about {} decoders; it is limited to 3e10, on at most 7 moves",
        roughly(visits.min(1e15))
    );
    let mut prefixes = vec![vec![0]];
    while prefixes.len() < 500 && prefixes[0].len() + 8 < cube.boards() {
        let extend = |prefix: &Vec<usize>| {
            (0..cube.messages.min(used(prefix) + 1))
                .map(|message| [&prefix[..], &[message]].concat())
                .collect::<Vec<_>>()
        };
        prefixes = prefixes.iter().flat_map(extend).collect();
    }
    let one = |_: &mut (), part: usize| {
        let (prefix, classes) = (&prefixes[part], usable as usize);
        let balls = (0..cube.boards())
            .map(|board| cube.ball(board).map(|near| 1u64 << near).sum())
            .collect();
        let mut walk = Walk {
            balls,
            reach: vec![0; classes],
            counts: vec![vec![0; cube.boards() * classes + 1]; classes + 1],
        };
        prefix
            .iter()
            .enumerate()
            .for_each(|(board, &message)| walk.reach[message] |= walk.balls[board]);
        walk.visit(
            prefix.len(),
            used(prefix),
            walk.reach.iter().map(|boards| boards.count_ones() as usize).sum(),
        );
        let named = walk.counts.iter().enumerate().flat_map(|(used, counts)| {
            let namings: BigUint =
                (0..used).map(|taken| BigUint::from(cube.messages - taken)).product();
            (0..).zip(counts).map(move |(won, &count)| (won, &namings * count))
        });
        Ok(Part::Done(named.collect()))
    };
    let half: Histogram = control
        .gather(|| "decoders".into(), prefixes.len(), || (), one, Histogram::merged)?
        .whole()?;
    let whole = if game.optional { half } else { half.times(&half) };
    recheck!(
        whole.total() == BigUint::from(game.messages).pow(1 << game.squares),
        "the census does not count every decoder"
    );
    Ok(Census::new(
        whole.iter().map(|(won, count)| (ratio(won, game.messages << game.squares), count.clone())),
    ))
}

fn used(prefix: &[usize]) -> usize {
    prefix.iter().max().map_or(0, |last| last + 1)
}

struct Walk {
    balls: Vec<u64>,
    /// For each message, the boards from which it is within reach.
    reach: Vec<u64>,
    /// By messages used, then by inputs won.
    counts: Vec<Vec<u64>>,
}

impl Walk {
    fn visit(&mut self, board: usize, used: usize, won: usize) {
        let Some(&ball) = self.balls.get(board) else { return self.counts[used][won] += 1 };
        for message in 0..self.reach.len().min(used + 1) {
            let before = self.reach[message];
            self.reach[message] |= ball;
            self.visit(
                board + 1,
                used.max(message + 1),
                won + (ball & !before).count_ones() as usize,
            );
            self.reach[message] = before;
        }
    }
}
