//! The best probability of winning, with a table that reaches it.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use super::bounds::upper_bound;
use super::census::count_best;
use super::game::{Deal, Hats, binomial};
use super::sure_win::{Finding, sure_win};
use crate::base::control::Control;
use crate::base::error::{Result, recheck, require};
use crate::base::exact::{Rational, integer, ratio};
use crate::base::outcome::{Solution, Strategy, Verdict};
use crate::base::radix;
use crate::cover::{Rule, Seeker};

/// The local search that a game gets when only the verdict was asked for, or time has run out.
const BRIEF_STEPS: u64 = 1 << 12;
/// How long the brief searches may go on after a stop, so that there is a fair table to show.
const GRACE: Duration = Duration::from_millis(250);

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
    let best = best.filter(|_| groups.len() == 1);
    let (mut values, mut bounds, mut strategies) = (vec![], vec![], vec![]);
    let mut grace = None;
    for players in &groups {
        if grace.is_none() && control.stopped() {
            grace = Some(Control::default().with_time_limit(GRACE));
        }
        let (value, bound, strategy) = optimize_connected(
            &game.induced(players),
            is_lost,
            best,
            brief || grace.is_some(),
            grace.as_ref().unwrap_or(control),
        )?;
        values.push(value);
        bounds.push(bound);
        strategies.push(strategy);
    }
    let strategy =
        game.lift(&groups.iter().map(Vec::as_slice).zip(&strategies).collect::<Vec<_>>());
    Ok(Solution::new(any_of(&values), any_of(&bounds), strategy))
}

/// The chance that one of some independent events happens.
fn any_of(chances: &[Rational]) -> Rational {
    // Reducing a long fraction is slow, so it is done once.
    let all: BigInt = chances.iter().map(Rational::denom).product();
    let none: BigInt = chances.iter().map(|chance| chance.denom() - chance.numer()).product();
    ratio(&all - none, all)
}

fn optimize_connected(
    game: &Hats,
    is_lost: bool,
    best: Option<&Rational>,
    brief: bool,
    control: &Control,
) -> Result<(Rational, Rational, Strategy)> {
    require!(
        game.deal == Deal::All || game.is_searchable(),
        "there are too many colourings to search; the limit is 2^24 divided by the number of players"
    );
    // The bound of a full deal needs no cover, so it comes first, while there is time.
    let bound_with = |cover| best.cloned().unwrap_or_else(|| upper_bound(game, cover, control).0);
    let bound = bound_with(None);
    let cover = if control.stopped() { None } else { game.cover(control) };
    let Some(cover) = cover else {
        let (value, strategy) = blind_strategy(game)?;
        let short = if is_lost { ratio(1, radix::count(&game.colors)) } else { integer(0) };
        return Ok((value, bound.min(integer(1) - short), strategy));
    };
    let bound = if game.deal == Deal::Proper { bound_with(Some(&cover)) } else { bound };
    let dealt = cover.inputs().len();
    let floor = ((integer(1) - bound) * integer(dealt)).ceil().to_integer();
    let mut floor = usize::try_from(floor).unwrap_or(0).max(is_lost.into());
    let (automorphisms, mut seeker) = (game.automorphisms(), Seeker::new(&cover));
    let imposed = |attempt| game.imposed(&automorphisms, attempt);
    // On a complete graph the sum strategy meets the counting bound, which search is slow to do.
    if !control.stopped()
        && let Some(strategy) = game.sum_strategy()
    {
        let answers = game.all_answers();
        let choice = strategy
            .iter()
            .zip(&answers)
            .flat_map(|(table, answers)| table.iter().map(|&answer| answers[answer]));
        seeker.offer(&cover, choice.collect(), String::new);
    }
    seeker.seek(&cover, imposed, BRIEF_STEPS, floor, control);
    if !brief {
        floor = seeker.optimize(&cover, imposed, || game.symmetries(), floor, false, control);
    }
    let strategy = game.strategy_of(&seeker.best);
    recheck!(
        game.score_plainly(&strategy).lost as usize == seeker.lost && floor <= seeker.lost,
        "a table does not have the value that the search claims"
    );
    let (value, bound) = (ratio(dealt - seeker.lost, dealt), ratio(dealt - floor, dealt));
    // The search starts with everybody guessing, which is a poor table to be stopped at.
    if game.rule == Rule::Pass && control.stopped() {
        let (blind, blind_tables) = blind_strategy(game)?;
        if blind > value {
            return Ok((blind, bound, blind_tables));
        }
    }
    Ok((value, bound, strategy))
}

/// Everybody ignores what they see. Where passing is allowed, all but the first player do.
pub(super) fn blind_strategy(game: &Hats) -> Result<(Rational, Strategy)> {
    let strategy = game.constant(|player| {
        let passes = game.rule == Rule::Pass && player > 0;
        if passes { binomial(game.colors[player], game.guesses[player]) as usize } else { 0 }
    });
    let value = if game.deal == Deal::All {
        blind_value(game)
    } else {
        let score = game.score(&strategy, &Control::default())?;
        ratio(score.dealt - score.lost, score.dealt)
    };
    Ok((value, strategy))
}

/// Where every colouring is dealt, blind guesses are right independently.
fn blind_value(game: &Hats) -> Rational {
    let Rule::AtLeast(needed) = game.rule else { return ratio(game.guesses[0], game.colors[0]) };
    // A player's wrong colours and right ones. Those like the last player are counted at once.
    let odds = game
        .colors
        .iter()
        .zip(&game.guesses)
        .map(|(&colors, &guesses)| (colors - guesses, guesses));
    let usual = odds.clone().next_back().expect("a game has players");
    let others: Vec<_> = odds.filter(|&odds| odds != usual).collect();
    // The colourings so far with each number of right guesses that is too small.
    let mut short = binomial_terms(usual, game.players() - others.len(), needed);
    for (wrong, guesses) in others {
        for right in (0..needed).rev() {
            short[right] = &short[right] * wrong
                + right.checked_sub(1).map_or(0u8.into(), |fewer| &short[fewer] * guesses);
        }
    }
    integer(1) - ratio(short.iter().sum::<BigUint>(), radix::count(&game.colors))
}

/// The first `count` coefficients of (a + b·x)^power.
fn binomial_terms((a, b): (usize, usize), power: usize, count: usize) -> Vec<BigUint> {
    let mut terms = vec![BigUint::ZERO; count];
    let mut ways = BigUint::one();
    for (taken, term) in terms.iter_mut().enumerate().take(power + 1) {
        *term = &ways * BigUint::from(a).pow((power - taken) as u32);
        ways = ways * (power - taken) * b / (taken + 1);
    }
    terms
}
