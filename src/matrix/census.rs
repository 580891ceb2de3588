//! The histogram of a whole matrix, by playing every pair.

use std::cmp::Reverse;

use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::exact::{Terms, Weighted};
use super::{COLUMNS, ROWS, Span, TwoSided};
use crate::base::control::{Control, Part};
use crate::base::error::{Error, Result, recheck, require};
use crate::base::exact::{log10, roughly};
use crate::base::histogram::Histogram;
use crate::base::outcome::Census;
use crate::base::radix;
use crate::kernel::rows::count_equal;
use crate::kernel::{Block, Isa, LANES, Lane, with_narrowest_lane};

const MAX_PAIRS: u64 = 100_000_000_000_000;
/// A strip's table is kept to this size, so that it stays in the cache.
const STRIP_BYTES: usize = 32 << 10;
/// Cells are counted in batches of this many blocks.
const BATCH_BLOCKS: usize = 64;
/// The most answers of tall strategies that are kept, and the strategies that a thread prepares at once.
const MAX_PICKS: u64 = 1 << 18;
const PICKED_AT_ONCE: usize = 512;

pub fn census(space: &dyn TwoSided, control: &Control) -> Result<Census> {
    let counts = [ROWS, COLUMNS].map(|side| radix::count(&space.side(side).radices));
    let pairs = &counts[ROWS] * &counts[COLUMNS];
    let size = roughly(log10(&pairs));
    require!(
        pairs <= BigUint::from(MAX_PAIRS),
        "the family has {size} pairs; the limit for a census is 10^14"
    );
    let spans = counts.map(|count| Span::new(BigUint::ZERO, &count));
    let (weighted, scale) = Weighted::new(space, space.tickets().to_vec())?;
    let histogram =
        with_narrowest_lane!(scale.largest, T => play_all::<T>(space, &weighted, &spans, control))?;
    recheck!(histogram.total() == pairs, "the census does not count every pair");
    Ok(Census::new(histogram.iter().map(|(cell, count)| (scale.value(cell), count.clone()))))
}

fn play_all<T: Lane>(
    space: &dyn TwoSided,
    weighted: &Weighted,
    spans: &[Span; 2],
    control: &Control,
) -> Result<Histogram> {
    // A cell costs one addition per question of the tall side.
    let questions = |side: usize| space.side(side).answers.len();
    let tall = if questions(COLUMNS) < questions(ROWS) && spans[ROWS].length >= LANES as u64 {
        COLUMNS
    } else {
        ROWS
    };
    let terms = Terms::<T>::new(space, weighted, tall, control.isa)
        .ok_or_else(|| Error::input("the game's table is too large for a census"))?;
    let blocks = (STRIP_BYTES / (LANES * terms.bytes_per_lane())).clamp(4, BATCH_BLOCKS) / 4 * 4;
    let (wide, strip) = (&spans[1 - tall], (blocks * LANES) as u64);
    let run = MAX_PICKS / questions(tall) as u64 + 1;
    let (runs, strips) = (spans[tall].length.div_ceil(run), wide.length.div_ceil(strip));
    let tiles = runs * strips;
    let parts = tiles.min(4096);
    let picks_of = |index: u64| {
        let first = index * run;
        let mut picks = vec![0; run.min(spans[tall].length - first) as usize * questions(tall)];
        picks.par_chunks_mut(PICKED_AT_ONCE * questions(tall)).enumerate().for_each(
            |(chunk, picks)| {
                let mut own = picks.chunks_mut(questions(tall));
                let first = first + (chunk * PICKED_AT_ONCE) as u64;
                spans[tall].walk(first..first + own.len() as u64, space.side(tall), |digits| {
                    own.next().into_iter().for_each(|picks| terms.picks(digits, blocks, picks));
                });
            },
        );
        picks
    };
    let only_run = (runs == 1).then(|| picks_of(0));

    let play = |_: &mut (), part: usize| {
        let (mut tally, mut loaded) = (Tally::<T>::default(), (u64::MAX, vec![]));
        let mut cells = Block::zeroed((BATCH_BLOCKS + blocks) * LANES);
        let cells = Block::flatten_mut(&mut cells);
        for tile in part as u64 * tiles / parts..(part as u64 + 1) * tiles / parts {
            control.check()?;
            let column = tile % strips * strip;
            let width = strip.min(wide.length - column) as usize;
            let table = terms.table(wide, column..column + width as u64, blocks);
            if only_run.is_none() && loaded.0 != tile / strips {
                loaded = (tile / strips, picks_of(tile / strips));
            }
            for batch in only_run
                .as_ref()
                .unwrap_or(&loaded.1)
                .chunks(BATCH_BLOCKS * LANES / width * questions(tall))
            {
                let mut filled = 0;
                for picks in batch.chunks(questions(tall)) {
                    // The next strategy overwrites this one's padding.
                    terms.score(
                        &table,
                        picks,
                        0,
                        &mut cells[filled..].as_chunks_mut().0[..width.div_ceil(LANES)],
                    );
                    filled += width;
                }
                tally.add(&cells[..filled], control.isa);
            }
        }
        Ok(Part::Done(
            tally.counts.into_iter().map(|(cell, count)| (cell.widen(), count)).collect(),
        ))
    };
    control
        .gather(|| format!("pairs/{parts}"), parts as usize, || (), play, Histogram::merged)?
        .whole()
}

/// Counts cells. Most matrices have few values, so it counts the commonest ones a vector at a
/// time until every cell is accounted for.
#[derive(Default)]
struct Tally<T> {
    /// Commonest first.
    counts: Vec<(T, u64)>,
    places: FxHashMap<u128, usize>,
}

impl<T: Lane> Tally<T> {
    const FEW: usize = 48;

    fn add(&mut self, cells: &[T], isa: Isa) {
        let known = if self.counts.len() <= Self::FEW { self.counts.len() } else { 0 };
        let mut left = cells.len();
        for place in 0..known {
            let found = count_equal(isa, cells, self.counts[place].0);
            self.counts[place].1 += found as u64;
            left -= found;
            if left == 0 {
                return;
            }
        }
        for &cell in cells {
            let place = *self.places.entry(cell.widen()).or_insert(self.counts.len());
            if place == self.counts.len() {
                self.counts.push((cell, 0));
            }
            self.counts[place].1 += u64::from(place >= known);
        }
        if self.counts.len() <= Self::FEW {
            self.counts.sort_by_key(|&(_, count)| Reverse(count));
            self.places = self
                .counts
                .iter()
                .enumerate()
                .map(|(place, (cell, _))| (cell.widen(), place))
                .collect();
        }
    }
}
