//! Without the SAT solver, searches end by themselves and claim only what they have proved.

use super::{Graph, Hats, census, solve};
use crate::base::control::Control;
use crate::cover::Rule;

/// Counting bounds this game by 2/3, and its value is 1/2.
#[test]
fn a_gap_that_only_the_sat_solver_closes_stays_open() {
    let control = Control::default();
    let game = Hats { rule: Rule::Pass, ..Hats::classic(Graph::named("K2").unwrap(), 2) };
    let (best, _) = census(&game, &control).unwrap().top().clone();
    let solution = solve(&game, false, false, &control, &control).unwrap();
    assert_eq!(solution.value, best);
    assert!(solution.bound > best);
}

/// Two right guesses are needed, and the player who sees nobody cannot be sure of one.
#[test]
fn a_loss_that_only_the_sat_solver_proves_has_no_verdict() {
    let control = Control::default();
    let graph = Graph::from_edges(4, [(0, 1), (0, 2), (1, 2)]).unwrap();
    let game = Hats { rule: Rule::AtLeast(2), ..Hats::classic(graph, 2) };
    let solution = solve(&game, true, false, &control, &control).unwrap();
    assert_eq!(solution.verdict.unwrap().sure_win, None);
}
