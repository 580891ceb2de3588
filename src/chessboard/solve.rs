//! The best decoder.

use num_traits::One;

use super::cube::Cube;
use super::{Chessboard, Decoder, MAX_TABLE_SQUARES, census};
use crate::base::control::Control;
use crate::base::error::{Error, Result, recheck};
use crate::base::exact::{Rational, integer, ratio};
use crate::base::outcome::{Solution, Verdict};
use crate::cover::Seeker;

/// The most boards times messages times moves that are searched.
const MAX_LITERALS: usize = 1 << 24;
const DOMINATION_STEPS: u64 = 1 << 22;

/// `search` limits the searches; `control` alone limits the count, which has no partial answer.
pub fn solve(
    game: &Chessboard,
    verdict_only: bool,
    count: bool,
    search: &Control,
    control: &Control,
) -> Result<Solution> {
    let counted =
        count.then(|| census(game, control)).transpose()?.map(|census| census.top().clone());
    let value_of = |decoder: &Decoder| {
        decoder.evaluate(game)?.value.ok_or_else(|| Error::internal("a decoder has no value"))
    };
    let (mut decoder, mut found_by) = (Decoder::best_linear(game), "the XOR of labels".to_owned());
    let (mut value, (mut bound, mut argument)) = (value_of(&decoder)?, counting_bound(game));
    if let Some((best, _)) = counted.as_ref().filter(|(best, _)| *best < bound) {
        (bound, argument) = (best.clone(), "counting all decoders");
    }
    let cube = Cube::of(game);
    let searchable = game.squares <= MAX_TABLE_SQUARES
        && game.messages <= 64
        && cube.boards() * game.messages * game.moves() <= MAX_LITERALS;
    if value < bound && searchable {
        let (cover, inputs) = (cube.cover(), cube.boards() * game.messages);
        let mut floor =
            usize::try_from(((integer(1) - &bound) * integer(inputs)).ceil().to_integer())
                .unwrap_or(0);
        if floor == 0 && cube.rarest_can_dominate(DOMINATION_STEPS) == Some(false) {
            (floor, argument) = (
                1,
                "exhaustive search: the rarest message has too few boards to be within reach of all",
            );
        }
        let mut seeker = Seeker::new(&cover);
        seeker.offer(
            &cover,
            decoder.table(game)[..cube.boards()].iter().map(|message| 1 << message).collect(),
            || found_by.clone(),
        );
        if !verdict_only || floor == 0 {
            argument = if floor == 0 { "the SAT solver, with symmetry breaking" } else { argument };
            floor = seeker.optimize(
                &cover,
                |attempt| cube.imposed(attempt),
                || cube.symmetries(),
                floor,
                verdict_only,
                search,
            );
        }
        let table = seeker
            .best
            .iter()
            .map(|picked| picked.trailing_zeros() as usize)
            .cycle()
            .take(1 << game.squares);
        (decoder, found_by) = (Decoder::Table(table.collect()), seeker.found_by);
        (value, bound) = (value_of(&decoder)?, ratio(inputs - floor, inputs));
        recheck!(
            value == ratio(inputs - seeker.lost, inputs) && value <= bound,
            "a decoder does not have the value that the search claims"
        );
    }
    let verdict = match (value.is_one(), bound.is_one()) {
        (true, _) => Verdict::new(Some(true), found_by),
        (_, false) => Verdict::new(Some(false), argument),
        _ => Verdict::new(
            None,
            if searchable {
                "not settled in the time given"
            } else {
                "the board is too large to search"
            },
        ),
    };
    let note =
        "the strategy is a label for each square; a board names the XOR of the labels of its heads";
    let notes = Vec::from_iter((game.squares > MAX_TABLE_SQUARES).then(|| note.to_owned()));
    let solution = Solution::new(value, bound, decoder.into_strategy(game));
    Ok(Solution {
        optimal_count: counted.map(|(_, count)| count),
        verdict: verdict_only.then_some(verdict),
        notes,
        ..solution
    })
}

fn counting_bound(game: &Chessboard) -> (Rational, &'static str) {
    let (cube, argument) = (
        Cube::of(game),
        "counting: the boards cannot be shared out so that each message is within reach of all",
    );
    if cube.coins <= 40 {
        return (integer(1) - ratio(cube.least_lost(), cube.boards() * cube.messages), argument);
    }
    // On a large board the shares are as good as even, except that an exact fit must be exact.
    let inexact = game.messages == game.moves() && !game.messages.is_power_of_two();
    let most = if inexact {
        // One input is lost. Reducing the fraction would change nothing, and take minutes.
        let inputs = num_bigint::BigInt::from(game.messages) << cube.coins;
        Rational::new_raw(&inputs - 1, inputs)
    } else {
        integer(1)
    };
    (ratio(game.moves(), game.messages).min(most), argument)
}

/// The most messages that surely get through, as a proved lower and upper bound.
pub fn most_messages(squares: usize, optional: bool, control: &Control) -> Result<(usize, usize)> {
    let game = |messages| Chessboard { squares, optional, messages };
    let mut lower = 1 << game(1).moves().ilog2();
    let mut upper = game(1).moves() - usize::from(lower < game(1).moves());
    while lower < upper {
        match solve(&game(lower + 1), true, false, control, control)?
            .verdict
            .and_then(|verdict| verdict.sure_win)
        {
            Some(true) => lower += 1,
            Some(false) => upper = lower,
            None => break,
        }
    }
    Ok((lower, upper))
}
