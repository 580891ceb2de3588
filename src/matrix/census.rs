//! The histogram of a whole matrix, by playing every pair.

use std::cmp::Reverse;

use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::exact::{Terms, Weighted};
use super::{COLUMNS, ROWS, Span, TwoSided};
use crate::base::control::Control;
use crate::base::error::{Error, Result, recheck, require};
use crate::base::exact::{log10, roughly};
use crate::base::histogram::Histogram;
use crate::base::job::{Job, Part, content_hash};
use crate::base::outcome::Census;
use crate::base::radix;
use crate::kernel::rows::count_equal;
use crate::kernel::{Block, Isa, LANES, Lane, with_narrowest_lane};

const MAX_PAIRS: u64 = 100_000_000_000_000;
const MAX_PARTS: u64 = 4096;
/// A strip's table is kept to this size, so that it stays in the cache.
const STRIP_BYTES: usize = 32 << 10;
/// Cells are counted in batches of this many blocks.
const BATCH_BLOCKS: usize = 64;
/// The most answers of tall strategies that are kept, and the strategies that a thread prepares at once.
const MAX_PICKS: u64 = 1 << 18;
const PICKED_AT_ONCE: usize = 512;

pub fn census(space: &(impl TwoSided + Serialize), control: &Control) -> Result<Census> {
    let counts = [ROWS, COLUMNS].map(|side| radix::count(&space.side(side).radices));
    let pairs = &counts[ROWS] * &counts[COLUMNS];
    let size = roughly(log10(&pairs));
    require!(
        pairs <= BigUint::from(MAX_PAIRS),
        "the family has {size} pairs; the limit for a census is 10^14"
    );
    let spans = counts.map(|count| Span::new(BigUint::ZERO, &count));
    let (weighted, scale) = Weighted::new(space, space.tickets().to_vec())?;
    let space_hash = content_hash(space);
    let histogram = with_narrowest_lane!(scale.largest, T => {
        let job = PairsJob::<T>::new(space, space_hash, &weighted, spans, control.isa)?;
        control.gather(&job)?.whole()?
    });
    recheck!(histogram.total() == pairs, "the census does not count every pair");
    histogram.into_census(|cell| scale.value(cell), control)
}

/// The matrix in tiles: a *run* of the tall side's strategies against a *strip* of the wide side's.
/// A part is some tiles in a row, strips fastest.
#[derive(Serialize)]
#[serde(bound = "")]
struct PairsJob<'a, T> {
    space_hash: [u8; 32],
    tall: usize,
    /// The strategies in a run, and the vectors in a strip.
    run: u64,
    blocks: usize,
    parts: u64,
    // The rest is the space that was hashed, and what is made from it.
    #[serde(skip)]
    space: &'a dyn TwoSided,
    #[serde(skip)]
    spans: [Span; 2],
    #[serde(skip)]
    terms: Terms<'a, T>,
    /// The picks of the only run, if there is just one.
    #[serde(skip)]
    only_run: Option<Vec<usize>>,
}

impl<'a, T: Lane> PairsJob<'a, T> {
    fn new(
        space: &'a dyn TwoSided,
        space_hash: [u8; 32],
        weighted: &Weighted,
        spans: [Span; 2],
        isa: Isa,
    ) -> Result<Self> {
        // A cell costs one addition per question of the tall side.
        let questions = |side: usize| space.side(side).answers.len();
        let rows_fill_lanes = spans[ROWS].length >= LANES as u64;
        let tall =
            if questions(COLUMNS) < questions(ROWS) && rows_fill_lanes { COLUMNS } else { ROWS };
        let terms = Terms::<T>::new(space, weighted, tall, isa)
            .ok_or_else(|| Error::input("the game's table is too large for a census"))?;
        // The kernel takes vectors four at a time.
        let blocks = STRIP_BYTES / (LANES * terms.bytes_per_lane());
        let blocks = blocks.clamp(4, BATCH_BLOCKS) / 4 * 4;
        let run = MAX_PICKS / questions(tall) as u64 + 1;
        let mut job =
            Self { space_hash, tall, run, blocks, parts: 0, space, spans, terms, only_run: None };
        job.parts = job.tiles().min(MAX_PARTS);
        job.only_run = (job.runs() == 1).then(|| job.picks(0));
        Ok(job)
    }

    fn questions(&self) -> usize {
        self.space.side(self.tall).answers.len()
    }

    fn runs(&self) -> u64 {
        self.spans[self.tall].length.div_ceil(self.run)
    }

    fn strips(&self) -> u64 {
        self.spans[1 - self.tall].length.div_ceil((self.blocks * LANES) as u64)
    }

    fn tiles(&self) -> u64 {
        self.runs() * self.strips()
    }

    /// The lines of a strip's table that each strategy of a run adds up.
    fn picks(&self, run: u64) -> Vec<usize> {
        let (span, side) = (&self.spans[self.tall], self.space.side(self.tall));
        let first = run * self.run;
        let mut picks = vec![0; self.run.min(span.length - first) as usize * self.questions()];
        let chunks = picks.par_chunks_mut(PICKED_AT_ONCE * self.questions());
        chunks.enumerate().for_each(|(chunk, picks)| {
            let mut strategies = picks.chunks_mut(self.questions());
            let first = first + (chunk * PICKED_AT_ONCE) as u64;
            span.walk(first..first + strategies.len() as u64, side, |digits| {
                if let Some(picks) = strategies.next() {
                    self.terms.picks(digits, self.blocks, picks);
                }
            });
        });
        picks
    }

    /// Plays the strategies with these `picks` against one strip. `cells` is room to work in.
    fn play(&self, picks: &[usize], strip: u64, cells: &mut [T], tally: &mut Tally<T>, isa: Isa) {
        let wide = &self.spans[1 - self.tall];
        let first = strip * (self.blocks * LANES) as u64;
        let width = (wide.length - first).min((self.blocks * LANES) as u64) as usize;
        let table = self.terms.table(wide, first..first + width as u64, self.blocks);
        for batch in picks.chunks(BATCH_BLOCKS * LANES / width * self.questions()) {
            let mut filled = 0;
            for picks in batch.chunks(self.questions()) {
                // The next strategy overwrites this one's padding.
                let row = &mut cells[filled..].as_chunks_mut().0[..width.div_ceil(LANES)];
                self.terms.score(&table, picks, 0, row);
                filled += width;
            }
            tally.add(&cells[..filled], isa);
        }
    }
}

impl<T: Lane> Job for PairsJob<'_, T> {
    const METHOD: (&'static str, u32) = ("all pairs", 1);
    type Output = Histogram;

    fn parts(&self) -> usize {
        self.parts as usize
    }

    fn compute(&self, part: usize, control: &Control) -> Result<Part<Histogram>> {
        let mut tally = Tally::default();
        let mut cells = Block::zeroed((BATCH_BLOCKS + self.blocks) * LANES);
        let (mut loaded_run, mut loaded) = (None, vec![]);
        let start = |part: usize| part as u64 * self.tiles() / self.parts;
        for tile in start(part)..start(part + 1) {
            control.check()?;
            let (run, strip) = (tile / self.strips(), tile % self.strips());
            if self.only_run.is_none() && loaded_run.replace(run) != Some(run) {
                loaded = self.picks(run);
            }
            let picks = self.only_run.as_ref().unwrap_or(&loaded);
            self.play(picks, strip, Block::flatten_mut(&mut cells), &mut tally, control.isa);
        }
        let counts = tally.counts.into_iter().map(|(cell, count)| (cell.widen(), count));
        Ok(Part::Done(counts.collect()))
    }

    fn merge(earlier: Histogram, later: Histogram) -> Histogram {
        earlier.merged(later)
    }

    fn name_in_first_release(&self) -> Option<String> {
        Some(format!("pairs/{}", self.parts))
    }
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
