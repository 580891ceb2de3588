//! The best probability of winning, with a table that reaches it.

use num_traits::One;

use super::bounds::upper_bound;
use super::census::count_best;
use super::game::{Deal, Hats};
use super::sure_win::{Finding, sure_win};
use crate::base::control::Control;
use crate::base::error::{Result, recheck, require};
use crate::base::exact::{Rational, integer, ratio};
use crate::base::outcome::{Solution, Strategy, Verdict};
use crate::base::radix;
use crate::cover::{Rule, Seeker};

/// The local search that a game gets when only the verdict was asked for, or time has run out.
const BRIEF_STEPS: u64 = 1 << 12;

/// `search` limits the searches; `control` alone limits the count, which has no partial answer.
pub fn solve(
    game: &Hats,
    verdict_only: bool,
    count: bool,
    search: &Control,
    control: &Control,
) -> Result<Solution> {
    let counted = count.then(|| count_best(game, control)).transpose()?;
    let finding = match &counted {
        Some((best, _)) if !best.is_one() => {
            Finding::Loss("counting all strategies by elimination".into())
        }
        _ => sure_win(game, search)?,
    };
    let (mut solution, verdict) = match finding {
        Finding::Win { players, strategy, reason } => {
            let strategy = game.lift(&[(&players, &strategy)]);
            recheck!(
                !game.is_searchable() || game.score_plainly(&strategy).lost == 0,
                "a winning table loses a colouring"
            );
            (Solution::new(integer(1), integer(1), strategy), Verdict::new(Some(true), reason))
        }
        Finding::Loss(reason) => (
            optimize(game, true, counted.as_ref().map(|best| &best.0), verdict_only, search)?,
            Verdict::new(Some(false), reason),
        ),
        Finding::Unknown(reason) => {
            let solution = optimize(game, false, None, verdict_only, search)?;
            let verdict = if solution.value.is_one() {
                Verdict::new(Some(true), "local search")
            } else {
                Verdict::new(None, reason)
            };
            (solution, verdict)
        }
    };
    if let Some((best, count)) = counted {
        recheck!(
            solution.value <= best && best <= solution.bound,
            "the search and the census disagree"
        );
        solution = Solution {
            optimal_count: Some(count),
            ..Solution::new(solution.value, best, solution.strategy)
        };
    }
    Ok(Solution { verdict: verdict_only.then_some(verdict), ..solution })
}

/// Where one right guess wins, components fail independently, so each is optimised on its own.
fn optimize(
    game: &Hats,
    is_lost: bool,
    best: Option<&Rational>,
    brief: bool,
    control: &Control,
) -> Result<Solution> {
    let groups = if game.rule == Rule::AtLeast(1) {
        game.graph.components()
    } else {
        vec![(0..game.players()).collect()]
    };
    let (mut lost, mut least_lost, mut strategies) = (integer(1), integer(1), vec![]);
    for players in &groups {
        let (value, bound, strategy) = optimize_connected(
            &game.induced(players),
            is_lost,
            best.filter(|_| groups.len() == 1),
            brief,
            control,
        )?;
        (lost, least_lost) = (lost * (integer(1) - value), least_lost * (integer(1) - bound));
        strategies.push(strategy);
    }
    let strategy =
        game.lift(&groups.iter().map(Vec::as_slice).zip(&strategies).collect::<Vec<_>>());
    Ok(Solution::new(integer(1) - lost, integer(1) - least_lost, strategy))
}

fn optimize_connected(
    game: &Hats,
    is_lost: bool,
    best: Option<&Rational>,
    brief: bool,
    control: &Control,
) -> Result<(Rational, Rational, Strategy)> {
    let cover = game.cover();
    let bound = best.cloned().unwrap_or_else(|| upper_bound(game, cover.as_ref()).0);
    let Some(cover) = cover else {
        require!(
            game.deal == Deal::All,
            "there are too many colourings to search; the limit is 2^24 divided by the number of players"
        );
        let (value, strategy) = blind_strategy(game);
        let short = if is_lost { ratio(1, radix::count(&game.colors)) } else { integer(0) };
        return Ok((value, bound.min(integer(1) - short), strategy));
    };
    let dealt = cover.inputs().len();
    let floor = ((integer(1) - bound) * integer(dealt)).ceil().to_integer();
    let mut floor = usize::try_from(floor).unwrap_or(0).max(is_lost.into());
    let (automorphisms, mut seeker) = (game.automorphisms(), Seeker::new(&cover));
    let imposed = |attempt| game.imposed(&automorphisms, attempt);
    // On a complete graph the sum strategy meets the counting bound, which search is slow to do.
    if let Some(strategy) = game.sum_strategy() {
        let answers = game.all_answers();
        let choice = strategy
            .iter()
            .zip(&answers)
            .flat_map(|(table, answers)| table.iter().map(|&answer| answers[answer]));
        seeker.offer(&cover, choice.collect(), String::new);
    }
    seeker.seek(&cover, imposed, BRIEF_STEPS, floor, &Control::default());
    if !brief {
        floor = seeker.optimize(&cover, imposed, || game.symmetries(), floor, false, control);
    }
    let strategy = game.strategy_of(&seeker.best);
    recheck!(
        game.score_plainly(&strategy).lost as usize == seeker.lost && floor <= seeker.lost,
        "a table does not have the value that the search claims"
    );
    Ok((ratio(dealt - seeker.lost, dealt), ratio(dealt - floor, dealt), strategy))
}

/// Everybody ignores what they see, so guesses are right independently and the value needs no
/// enumeration. Where passing is allowed, all but the first player do.
fn blind_strategy(game: &Hats) -> (Rational, Strategy) {
    let chance = |player: usize| ratio(game.guesses[player], game.colors[player]);
    let Rule::AtLeast(needed) = game.rule else {
        let passes: Vec<usize> =
            game.all_answers().iter().map(|answers| answers.len() - 1).collect();
        return (
            chance(0),
            game.tabulate(|player, _| if player == 0 { 0 } else { passes[player] }),
        );
    };
    // The colourings so far with each number of right guesses that is too small.
    let mut short = vec![num_bigint::BigUint::ZERO; needed];
    short[0] = 1u8.into();
    for (&colors, &guesses) in game.colors.iter().zip(&game.guesses) {
        for right in (0..needed).rev() {
            short[right] = &short[right] * (colors - guesses)
                + right.checked_sub(1).map_or(0u8.into(), |fewer| &short[fewer] * guesses);
        }
    }
    (
        integer(1) - ratio(short.iter().sum::<num_bigint::BigUint>(), radix::count(&game.colors)),
        game.tabulate(|_, _| 0),
    )
}
