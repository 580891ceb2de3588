use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::One;

use super::*;
use crate::base::control::Control;
use crate::base::exact::to_f64;
use crate::base::radix;
use crate::sampling::Stream;

#[test]
fn census_and_search_match_brute_force() {
    let control = Control::default();
    for (squares, most) in [(1, 4), (2, 6), (3, 4), (4, 2)] {
        for game in (1..=most).flat_map(|messages| {
            [false, true].map(|optional| Chessboard { squares, optional, messages })
        }) {
            let mut counts: BTreeMap<_, BigUint> = BTreeMap::new();
            radix::for_each(&vec![game.messages; 1 << squares], |table| {
                *counts
                    .entry(Decoder::Table(table.to_vec()).evaluate(&game).unwrap().value.unwrap())
                    .or_default() += 1u8;
            });
            let counts = Vec::from_iter(counts);
            assert_eq!(census(&game, &control).unwrap().counts, counts, "{game:?}");
            let (best, solution) = (
                &counts.last().unwrap().0,
                solve(&game, false, false, &control, &control).unwrap(),
            );
            assert_eq!((&solution.value, &solution.bound), (best, best), "{game:?}");
            assert_eq!(
                solve(&game, true, false, &control, &control).unwrap().verdict.unwrap().sure_win,
                Some(best.is_one())
            );
        }
    }
}

/// Just past the size where every board is played, the argument must agree with playing them.
#[test]
fn the_linearity_argument_matches_every_board() {
    let mut stream = Stream::new(5);
    let mut imperfect = 0;
    for messages in [1, 3, 5, 8, 13, 23] {
        let game =
            Chessboard { squares: MAX_TABLE_SQUARES + 1, optional: messages % 3 == 2, messages };
        // With all labels to draw from, a decoder for a few messages would hardly ever lose.
        for labels in [messages.next_power_of_two(), messages.div_ceil(2)] {
            let decoder =
                Decoder::Linear((0..game.squares).map(|_| stream.below(labels)).collect());
            let argued = decoder.evaluate(&game).unwrap();
            let played = Decoder::Table(decoder.table(&game)).evaluate(&game).unwrap();
            assert_eq!((&argued.value, argued.lost_count), (&played.value, played.lost_count));

            let value = played.value.unwrap();
            let estimate = decoder.play(&game, 1, 40_000, &Control::default()).unwrap();
            assert!((to_f64(&estimate.rate) - to_f64(&value)).abs() < 0.01, "{decoder:?}");
            imperfect += usize::from(!value.is_one());
        }
    }
    assert!(imperfect >= 6, "{imperfect}");
}
