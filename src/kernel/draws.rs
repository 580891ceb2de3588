//! Random draws from eight xoshiro256++ generators side by side, counted as they are made.
//!
//! The generators' words, in turn, are cut into fields from the low bits up. A field is either
//! rejected or is one draw, which hits or misses.

use super::words::Words;

/// The states of eight generators: word `i` of generator `g` is `[i][g]`.
pub type Generators = [[u64; 8]; 4];

const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;

/// In a table of outcomes, marks a field that counts as a draw.
pub const DRAW: u8 = 0x10;
/// In a table of outcomes, marks a draw that hits.
pub const HIT: u8 = 0x01;

#[inline(always)]
fn next<W: Words>([a, b, c, d]: &mut [W; 4]) -> W {
    let result = a.add(*d).rotate_left(23).add(*a);
    let shifted = b.shift_left(17);
    *c = c.xor(*a);
    *d = d.xor(*b);
    *b = b.xor(*c);
    *a = a.xor(*d);
    *c = c.xor(shifted);
    *d = d.rotate_left(45);
    result
}

#[inline(always)]
fn load<W: Words>([a, b, c, d]: &Generators) -> [W; 4] {
    [W::load(a), W::load(b), W::load(c), W::load(d)]
}

kernel! {
    /// The hits among the first `draws` draws, where a field is 4 bits.
    pub fn count_nibble_hits(generators: &Generators, outcomes: &[u8; 16], draws: u64) -> u64 = nibbles_with;
}

#[inline(always)]
fn nibbles_with<W: Words>(generators: &Generators, outcomes: &[u8; 16], draws: u64) -> u64 {
    count_hits::<W, 4>(generators, &Nibbles(*outcomes), outcomes, draws)
}

kernel! {
    /// The hits among the first `draws` draws, where a field is 8 bits.
    pub fn count_byte_hits(generators: &Generators, outcomes: &[u8; 256], draws: u64) -> u64 = bytes_with;
}

#[inline(always)]
fn bytes_with<W: Words>(generators: &Generators, outcomes: &[u8; 256], draws: u64) -> u64 {
    let set = |flag: u8| {
        let mut halves = [[0; 16]; 2];
        for (byte, outcome) in outcomes.iter().enumerate() {
            halves[byte >> 7][byte & 15] |= u8::from(outcome & flag != 0) << (byte >> 4 & 7);
        }
        halves
    };
    count_hits::<W, 8>(generators, &Bytes { draws: set(DRAW), hits: set(HIT) }, outcomes, draws)
}

/// Turns random bytes into the sum of the outcomes of the fields in each.
trait Judge {
    fn outcomes<W: Words>(&self, low_nibbles: W, high_nibbles: W) -> W;
}

struct Nibbles([u8; 16]);

impl Judge for Nibbles {
    #[inline(always)]
    fn outcomes<W: Words>(&self, low: W, high: W) -> W {
        low.look_up(&self.0).add(high.look_up(&self.0))
    }
}

/// Two sets of bytes as bitmaps: the low nibble picks an entry, and the high nibble a bit.
struct Bytes {
    draws: [[u8; 16]; 2],
    hits: [[u8; 16]; 2],
}

impl Judge for Bytes {
    #[inline(always)]
    fn outcomes<W: Words>(&self, low: W, high: W) -> W {
        let first = high.look_up(&[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
        let second = high.look_up(&[0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128]);
        let draws =
            low.look_up(&self.draws[0]).and(first).or(low.look_up(&self.draws[1]).and(second));
        let hits = low.look_up(&self.hits[0]).and(first).or(low.look_up(&self.hits[1]).and(second));
        let ones = W::splat(0x0101_0101_0101_0101);
        draws.min_bytes(ones).shift_left(4).add(hits.min_bytes(ones))
    }
}

#[inline(always)]
fn count_hits<W: Words, const BITS: u64>(
    generators: &Generators,
    judge: &impl Judge,
    outcomes: &[u8],
    mut wanted: u64,
) -> u64 {
    let mut state = load::<W>(generators);
    let (low, zero) = (W::splat(LOW_NIBBLES), W::splat(0));
    let mut hits = zero;
    // Take as many steps as cannot overshoot, see how many fields were accepted, and repeat.
    while wanted >= 512 / BITS {
        let mut steps = wanted / (512 / BITS);
        let mut draws = zero;
        while steps > 0 {
            // A step adds at most 2 to a counter of 4 bits.
            let run = steps.min(7);
            steps -= run;
            let mut counters = zero;
            for _ in 0..run {
                let bits = next(&mut state);
                counters =
                    counters.add(judge.outcomes(bits.and(low), bits.shift_right(4).and(low)));
            }
            hits = hits.add(counters.and(low).sum_bytes());
            draws = draws.add(counters.shift_right(4).and(low).sum_bytes());
        }
        wanted -= draws.store().iter().sum::<u64>();
    }
    let mut hits = hits.store().iter().sum();
    // The last draws go word by word, and those of the very last words field by field.
    while wanted > 0 {
        let bits = next(&mut state);
        let counters = judge.outcomes(bits.and(low), bits.shift_right(4).and(low));
        let word_hits = counters.and(low).sum_bytes().store();
        let word_draws = counters.shift_right(4).and(low).sum_bytes().store();
        for (index, word) in bits.store().into_iter().enumerate() {
            if word_draws[index] > wanted {
                for field in 0..64 / BITS {
                    let outcome = outcomes[(word >> (field * BITS) & ((1 << BITS) - 1)) as usize];
                    let live = u64::from(wanted > 0);
                    hits += u64::from(outcome & HIT) & live;
                    wanted -= u64::from(outcome / DRAW) & live;
                }
                return hits;
            }
            hits += word_hits[index];
            wanted -= word_draws[index];
        }
    }
    hits
}
