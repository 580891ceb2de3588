//! Every bound, reduction and fast path against brute force or plain SAT, under every rule.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::One;

use super::bounds::{upper_bound, without_leaves};
use super::refute::{Attempt, Refuter, by_shape};
use super::sure_win::{Finding, sure_win};
use super::*;
use crate::base::control::Control;
use crate::base::exact::{Rational, ratio};
use crate::base::outcome::Strategy;
use crate::base::radix;
use crate::cover::{Answer, Prover, Rule};
use crate::kernel::Isa;
use crate::matrix;
use crate::sampling::Stream;

fn random_game(stream: &mut Stream, most_players: usize, most_colors: usize) -> Hats {
    loop {
        let players = 1 + stream.below(most_players);
        let density = 1 + stream.below(3);
        let arcs: Vec<_> = (0..players)
            .flat_map(|a| (0..players).map(move |b| (a, b)))
            .filter(|(a, b)| a != b && stream.below(5) < density)
            .collect();
        let graph = if stream.below(3) == 0 {
            Graph::from_arcs(players, arcs)
        } else {
            Graph::from_edges(players, arcs)
        }
        .unwrap();
        let colors: Vec<usize> = (0..players)
            .map(|_| if stream.below(20) == 0 { 1 } else { 2 + stream.below(most_colors - 1) })
            .collect();
        let guesses = colors
            .iter()
            .map(|&colors| if stream.below(5) == 0 { 1 + stream.below(colors) } else { 1 })
            .collect();
        let rule =
            [Rule::AtLeast(1), Rule::AtLeast(1), Rule::AtLeast(2), Rule::Pass][stream.below(4)];
        let game = Hats {
            graph,
            colors,
            guesses,
            rule,
            deal: if stream.below(4) == 0 { Deal::Proper } else { Deal::All },
        };
        if game.validate().is_ok() {
            return game;
        }
    }
}

fn cells(game: &Hats) -> Vec<usize> {
    game.views()
        .into_iter()
        .zip(game.all_answers())
        .flat_map(|(views, answers)| vec![answers.len(); views])
        .collect()
}

fn split(game: &Hats, cells: &[usize]) -> Strategy {
    radix::offsets(&game.views()).windows(2).map(|ends| cells[ends[0]..ends[1]].to_vec()).collect()
}

/// The verdict of the SAT solver on the plain formula, if it has one soon.
fn plain_sat(game: &Hats) -> Option<bool> {
    match Prover::new(game.formula(false).unwrap().0, &Control::default()).ask(
        &game.cover().unwrap(),
        0,
        5000,
    ) {
        Answer::Found(choice) => {
            assert_eq!(game.score_plainly(&game.strategy_of(&choice)).lost, 0);
            Some(true)
        }
        Answer::Impossible => Some(false),
        Answer::Unknown => None,
    }
}

#[test]
fn census_bounds_and_optima_match_brute_force() {
    let (mut stream, control) = (Stream::new(1), Control::default());
    let small = std::iter::repeat_with(|| random_game(&mut stream, 4, 4))
        .filter(|game| radix::product_within(cells(game), 20_000).is_some());
    for game in small.take(400) {
        let mut counts: BTreeMap<Rational, BigUint> = BTreeMap::new();
        radix::for_each(&cells(&game), |cells| {
            let score = game.score_plainly(&split(&game, cells));
            *counts.entry(ratio(score.dealt - score.lost, score.dealt)).or_default() += 1u8;
        });
        let counts = Vec::from_iter(counts);
        let (best, count) = counts.last().unwrap();
        assert_eq!(census(&game, &control).unwrap().counts, counts, "{game:?}");
        assert!(upper_bound(&game, game.cover().as_ref()).0 >= *best, "{game:?}");
        let solution = solve(&game, false, false, &control, &control).unwrap();
        assert_eq!((&solution.value, &solution.bound), (best, best), "{game:?}");
        assert_eq!(game.evaluate(&solution.strategy, &control).unwrap().value.as_ref(), Some(best));
        let solution = solve(&game, true, true, &control, &control).unwrap();
        assert_eq!(
            (solution.verdict.unwrap().sure_win, solution.optimal_count.as_ref()),
            (Some(best.is_one()), Some(count)),
            "{game:?}"
        );
        if let Ok(sides) = Sides::new(&game, "full") {
            assert_eq!(matrix::census(&sides, &control).unwrap().counts, counts, "{game:?}");
        }
    }
}

#[test]
fn verdicts_and_reductions_match_plain_sat() {
    let (mut stream, control, mut verdicts) = (Stream::new(2), Control::default(), [0; 2]);
    for game in std::iter::repeat_with(|| random_game(&mut stream, 5, 4)).take(900) {
        let Some(wins) = plain_sat(&game) else { continue };
        verdicts[usize::from(wins)] += 1;
        assert_eq!(
            matches!(sure_win(&game, &control).unwrap(), Finding::Win { .. }),
            wins,
            "{game:?}"
        );
        assert!(!wins || upper_bound(&game, game.cover().as_ref()).0.is_one(), "{game:?}");
        assert!(
            !wins
                || !matches!(Refuter::default().refute(&game, 1 << 22, &control), Attempt::Lost(_)),
            "{game:?}"
        );
        let broken = Prover::new(game.formula(true).unwrap().0, &control).ask(
            &game.cover().unwrap(),
            0,
            20_000,
        );
        assert!(!wins || !matches!(broken, Answer::Impossible), "{game:?}");
        if game.is_plain() {
            assert_ne!(plain_sat(&game.induced(&without_leaves(&game))), Some(!wins), "{game:?}");
        }
    }
    assert!(verdicts.iter().all(|&count| count > 150), "{verdicts:?}");
}

#[test]
fn eliminating_a_side_is_exact_on_complete_bipartite_graphs() {
    let mut stream = Stream::new(3);
    for name in ["K1x2", "K1x3", "K2x2", "K2x3"].into_iter().cycle().take(60) {
        let graph = Graph::named(name).unwrap();
        let game = Hats {
            colors: (0..graph.order()).map(|_| 2 + stream.below(3)).collect(),
            ..Hats::classic(graph, 1)
        };
        let (attempt, wins) = (by_shape(&game, 1 << 18, &Control::default()), plain_sat(&game));
        if attempt != Attempt::OutOfBudget && wins.is_some() {
            assert_eq!(Some(attempt == Attempt::Hopeless), wins, "{game:?}");
        }
    }
}

/// Szczechla, arXiv:1412.3435.
#[test]
fn the_cycle_programme_agrees_with_the_theorem() {
    for players in 3..=16 {
        let attempt = by_shape(
            &Hats::classic(Graph::named(&format!("C{players}")).unwrap(), 3),
            1 << 40,
            &Control::default(),
        );
        assert_eq!(attempt == Attempt::Hopeless, players == 4 || players % 3 == 0, "C{players}");
    }
}

#[test]
fn the_vector_evaluator_matches_the_plain_one() {
    let mut stream = Stream::new(4);
    let dense = Hats::classic(Graph::named("K7").unwrap(), 8);
    for game in std::iter::repeat_with(|| random_game(&mut stream, 8, 5))
        .take(80)
        .collect::<Vec<_>>()
        .into_iter()
        .chain([dense])
    {
        let strategy = split(
            &game,
            &cells(&game).into_iter().map(|answers| stream.below(answers)).collect::<Vec<_>>(),
        );
        let plain = game.score_plainly(&strategy);
        for isa in Isa::available() {
            assert_eq!(
                game.score(&strategy, &Control::default().with_isa(isa)).unwrap(),
                plain,
                "{game:?}"
            );
        }
    }
}

/// The reductions that matter are tight ones, so these games are all near the threshold.
#[test]
fn no_refutation_touches_a_game_that_is_won() {
    let (mut stream, control, mut won) = (Stream::new(6), Control::default(), 0);
    for _ in 0..250 {
        let players = 3 + stream.below(3);
        let edges: Vec<_> = (0..players)
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter(|_| stream.below(3) > 0)
            .collect();
        let colors = (0..players).map(|_| 2 + stream.below(3)).collect();
        let game = Hats { colors, ..Hats::classic(Graph::from_edges(players, edges).unwrap(), 1) };
        if plain_sat(&game) == Some(true) {
            won += 1;
            assert!(
                !matches!(Refuter::default().refute(&game, 1 << 20, &control), Attempt::Lost(_)),
                "{game:?}"
            );
            assert!(matches!(sure_win(&game, &control).unwrap(), Finding::Win { .. }), "{game:?}");
        }
    }
    assert!(won > 80, "{won}");
}
