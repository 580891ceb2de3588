//! The searches against plain enumeration, on lopsided random games.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::notation::{Notation, convert};
use super::solve::{Options, for_each_optimum, solve};
use super::*;
use crate::base::control::Control;
use crate::base::exact::{Rational, integer, ratio};
use crate::base::outcome::Strategy as Joint;
use crate::base::radix;
use crate::kernel::Isa;
use crate::matrix::{self, Draws, Grid, Sampling, Window};
use crate::sampling::{Lottery, Stream};

/// 1 to 5 players with uneven questions and answers, and at most `most` joint strategies.
fn lopsided(stream: &mut Stream, players: usize, most: usize) -> Scenario {
    let (mut answers, mut strategies) = (vec![vec![]; players], 1);
    let widest = [2, 3, 5, 9][stream.below(4)];
    for turn in 0..players + stream.below(24) {
        let count = if widest == 2 { 2 } else { 1 + stream.below(widest) };
        let count = if strategies * count <= most {
            count
        } else if turn < players {
            1
        } else {
            continue;
        };
        strategies *= count;
        answers[if turn < players { turn } else { stream.below(players) }].push(count);
    }
    Scenario::new(answers).unwrap()
}

/// Weights that are sparse, full of ties, or at the edge of an integer width.
fn random_game(stream: &mut Stream, scenario: Scenario) -> Nonlocal {
    let edge: i128 =
        [1, 1, 2, 9, 127, 255, 1 << 15, 1 << 16, 1 << 31, 1 << 32, 1 << 63, 1 << 64, i128::MAX]
            [stream.below(13)];
    let largest = if edge > 9 {
        (edge / [1, scenario.answers(0).len(), scenario.inputs()][stream.below(3)] as i128).max(1)
    } else {
        edge
    };
    let largest = largest.min(i128::MAX / scenario.inputs() as i128);
    let live: Vec<bool> = (0..scenario.inputs()).map(|_| stream.below(4) > 0).collect();
    let (sparse, signed) = (stream.below(3) == 0, stream.below(2));
    let weights = scenario.tabulate(|input, _, _| match stream.below(3 + signed) {
        _ if sparse && !live[input] => 0,
        0 => 0,
        1 => largest,
        2 => largest - (stream.word() as i128) % largest,
        _ => -largest,
    });
    let mut game =
        Nonlocal::from_weights(scenario, Weights::new(weights, 1 + stream.below(6))).unwrap();
    game.minimize = stream.below(4) == 0;
    game
}

fn split(scenario: &Scenario, digits: &[usize]) -> Joint {
    radix::offsets(&scenario.questions())
        .windows(2)
        .map(|ends| digits[ends[0]..ends[1]].to_vec())
        .collect()
}

fn enumerate(game: &Nonlocal) -> BTreeMap<Rational, BTreeSet<Joint>> {
    let mut by_value: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    radix::for_each(&game.scenario.all_answers().concat(), |digits| {
        let strategy = split(&game.scenario, digits);
        by_value.entry(game.value(&strategy)).or_default().insert(strategy);
    });
    by_value
}

/// The optimum and its count, for two players: enumerate the first, and let the second respond.
fn respond_to_all(game: &Nonlocal) -> (Rational, BigUint) {
    let (scenario, sign) = (&game.scenario, if game.minimize { -1 } else { 1 });
    let mut best = (i128::MIN, BigUint::ZERO);
    radix::for_each(scenario.answers(0), |table| {
        let (mut score, mut ways) = (0, BigUint::from(1u8));
        for (y, &answers) in scenario.answers(1).iter().enumerate() {
            let earns = |b| {
                table
                    .iter()
                    .enumerate()
                    .map(|(x, &a)| sign * game.weights.numerators[scenario.index(&[x, y], &[a, b])])
                    .sum()
            };
            let earned: Vec<i128> = (0..answers).map(earns).collect();
            let top = *earned.iter().max().unwrap();
            (score, ways) =
                (score + top, ways * earned.iter().filter(|&&value| value == top).count());
        }
        best = if score > best.0 {
            (score, ways)
        } else if score == best.0 {
            (score, &best.1 + ways)
        } else {
            best.clone()
        };
    });
    (game.value_of(sign * best.0), best.1)
}

/// Solves with and without a plan and symmetry, on every instruction set.
fn check_solver(game: &Nonlocal, value: &Rational, count: &BigUint) {
    for (symmetry, plan_above, count_too) in
        [(true, 0, true), (false, 0, true), (true, 0, false), (true, 1 << 16, true)]
    {
        let options = Options { count: count_too, symmetry, plan_above };
        let solutions: Vec<_> = Isa::available()
            .map(|isa| solve(game, options, &Control::default().with_isa(isa)).unwrap())
            .collect();
        assert!(solutions.iter().all(|solution| *solution == solutions[0]));
        assert_eq!((&solutions[0].value, &solutions[0].bound), (value, value));
        assert_eq!(solutions[0].optimal_count.as_ref(), count_too.then_some(count));
    }
}

/// The same game with its players, questions and answers in a random order.
fn relabelled(game: &Nonlocal, stream: &mut Stream) -> Nonlocal {
    let players = stream.permutation(game.scenario.players());
    let questions: Vec<_> =
        players.iter().map(|&p| stream.permutation(game.scenario.answers(p).len())).collect();
    let sizes = |(&p, own): (&usize, &Vec<usize>)| {
        own.iter().map(|&x| game.scenario.answers(p)[x]).collect::<Vec<_>>()
    };
    let scenario = Scenario::new(players.iter().zip(&questions).map(sizes).collect()).unwrap();
    let answers: Vec<Vec<_>> = scenario
        .all_answers()
        .iter()
        .map(|own| own.iter().map(|&n| stream.permutation(n)).collect())
        .collect();
    let weights = scenario.tabulate(|_, q, a| {
        let (mut old_q, mut old_a) = (q.to_vec(), a.to_vec());
        (0..q.len()).for_each(|p| {
            (old_q[players[p]], old_a[players[p]]) = (questions[p][q[p]], answers[p][q[p]][a[p]])
        });
        game.weights.numerators[game.scenario.index(&old_q, &old_a)]
    });
    let weights = Weights::new(weights, game.weights.denominator.clone());
    Nonlocal { minimize: game.minimize, ..Nonlocal::from_weights(scenario, weights).unwrap() }
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(250))]

    #[test]
    fn solver_and_census_match_enumeration(seed: u64, players in 1..=5usize) {
        let mut stream = Stream::new(seed);
        let scenario = lopsided(&mut stream, players, 3000);
        let game = random_game(&mut stream, scenario);
        let all = enumerate(&game);
        let (value, optima) = if game.minimize { all.first_key_value() } else { all.last_key_value() }.unwrap();
        check_solver(&game, value, &optima.len().into());
        check_solver(&relabelled(&game, &mut stream), value, &optima.len().into());

        let mut listed = vec![];
        for_each_optimum(&game, &Control::default(), |strategy| { listed.push(strategy.clone()); Ok(()) }).unwrap();
        listed.sort();
        prop_assert!(listed.iter().eq(optima));

        let counts: Vec<_> = all.iter().map(|(value, strategies)| (value.clone(), BigUint::from(strategies.len()))).collect();
        prop_assert_eq!(&census(&game, true, &Control::default()).unwrap().counts, &counts);
        prop_assert_eq!(&census(&game, false, &Control::default()).unwrap().counts, &counts);
        if players > 1 {
            let pair = Pair::new(Arc::new(game)).unwrap();
            for isa in Isa::available() {
                prop_assert_eq!(&matrix::census(&pair, &Control::default().with_isa(isa)).unwrap().counts, &counts);
            }
        }
    }

    #[test]
    fn matrices_match_the_plain_evaluator(seed: u64, players in 2..=3usize) {
        let mut stream = Stream::new(seed);
        let scenario = lopsided(&mut stream, players, 1500);
        let game = Arc::new(random_game(&mut stream, scenario));
        let (mut plain, whole) = (vec![], Window::default());
        radix::for_each(&game.scenario.all_answers().concat(), |digits| plain.push(split(&game.scenario, digits)));
        let grid = |sampling| Grid::new(Box::new(Pair::new(game.clone()).unwrap()), [&whole, &whole], sampling);
        let values = |grid: &Grid, rows, isa| -> Vec<Rational> {
            grid.collect(rows, &Control::default().with_isa(isa), |cell| grid.scale.value(cell)).unwrap()
        };
        let exact = grid(None).unwrap();
        let expected: Vec<_> = plain.iter().map(|strategy| game.value(strategy)).collect();
        for isa in Isa::available() {
            prop_assert_eq!(&values(&exact, 0..exact.height(), isa), &expected);
        }
        // One row at a time takes the path without a table.
        prop_assert_eq!((0..exact.height()).flat_map(|row| values(&exact, row..row + 1, Isa::default())).collect::<Vec<_>>(), expected);

        if let Ok(shared) = grid(Some(Sampling { rounds: 20, seed, draws: Draws::Shared })) {
            let (strategy, mut total) = (plain.last().unwrap(), integer(0));
            Lottery::new(&game.tickets).draw(seed, 20, |input| {
                let questions = radix::digits(input, &game.scenario.questions());
                let answers: Vec<usize> = questions.iter().zip(strategy).map(|(&x, table)| table[x]).collect();
                total += integer(game.payoff(input, game.weights.numerators[game.scenario.index(&questions, &answers)]));
            });
            prop_assert_eq!(values(&shared, 0..shared.height(), Isa::default()).pop().unwrap(), total * game.round_unit() / integer(20));
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn deep_trees_match_plain_best_responses(seed: u64) {
        let mut stream = Stream::new(seed);
        let (mut first, widest) = (vec![], 2 + stream.below(4));
        while first.iter().product::<usize>() < 6000 {
            first.push(2 + stream.below(widest - 1));
        }
        let widest = [1, 3][stream.below(2)];
        let second = (0..16).map(|_| 2 + stream.below(widest)).collect();
        let game = random_game(&mut stream, Scenario::new(vec![first, second]).unwrap());
        let (value, count) = respond_to_all(&game);
        check_solver(&game, &value, &count);
    }

    /// Weights depend only on differences of answers and, in half the cases, of questions.
    #[test]
    fn planted_symmetry_changes_no_value_or_count(seed: u64, players in 2..=3usize, answers in 2..=4usize) {
        let mut stream = Stream::new(seed);
        let questions = if players == 2 { [13, 8, 7][answers - 2] } else { [5, 3, 3][answers - 2] };
        let scenario = Scenario::uniform(&vec![(questions, answers); players]).unwrap();
        let (cyclic, table): (bool, Vec<i128>) = (stream.below(2) == 0, (0..4096).map(|_| stream.below(3) as i128).collect());
        let weights = scenario.tabulate(|input, q, a| {
            let input = if cyclic { q.iter().fold(0, |key, x| key * questions + (x + questions - q[0]) % questions) } else { input };
            table[input * answers + a.iter().sum::<usize>() % answers]
        });
        let game = relabelled(&Nonlocal::from_weights(scenario, Weights::new(weights, 1)).unwrap(), &mut stream);
        let planted = answers * if cyclic { questions } else { 1 };
        prop_assert!(symmetry::full_group(&game).order >= planted.into());
        let control = Control::default();
        let plain = census(&game, false, &control).unwrap();
        prop_assert_eq!(&census(&game, true, &control).unwrap(), &plain);
        check_solver(&game, &plain.top().0, &plain.top().1);
    }

    #[test]
    fn a_change_of_notation_keeps_every_value(seed: u64, rows in 1..=4usize, columns in 1..=3usize) {
        let mut stream = Stream::new(seed);
        let table: Vec<i128> = (0..(rows + 1) * (columns + 1)).map(|_| stream.below(19) as i128 - 9).collect();
        let scenario = Scenario::uniform(&[(rows, 2), (columns, 2)]).unwrap();
        for (notation, outcomes) in [(Notation::CorrelatorMarginals, [1, -1]), (Notation::CollinsGisin, [1, 0])] {
            let game = convert(scenario.clone(), notation, Weights::new(table.clone(), 2)).unwrap();
            for (value, strategies) in enumerate(&game) {
                let strategy = strategies.first().unwrap();
                let [a, b] = [0, 1].map(|p| [1].into_iter().chain(strategy[p].iter().map(|&answer| outcomes[answer])).collect::<Vec<i128>>());
                let direct: i128 = table.iter().enumerate().map(|(i, weight)| weight * a[i / (columns + 1)] * b[i % (columns + 1)]).sum();
                prop_assert_eq!(value, ratio(direct, 2));
            }
        }
    }
}

#[test]
fn the_tail_matches_exact_sums() {
    let bound = ratio(5, 7);
    for rounds in [1u64, 2, 13, 60, 200] {
        let (mut tail, mut term) = (integer(0), num_traits::Pow::pow(&bound, rounds));
        for wins in (0..=rounds).rev() {
            tail += &term;
            term *= ratio(wins * 2, (rounds - wins + 1) * 5);
            let exact = crate::base::exact::to_f64(&tail).log10();
            assert!((log10_tail(wins, rounds, &bound) - exact).abs() < 1e-10, "{wins} of {rounds}");
        }
    }
    let first = (1..).find(|&rounds| log10_tail(rounds * 4 / 5, rounds, &bound) <= -3.0).unwrap();
    assert_eq!(rounds_needed(-3.0, &ratio(4, 5), &bound, 1 << 30), Some((first, first * 4 / 5)));
}
