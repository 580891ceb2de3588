//! Choosing a method for a whole game.
//!
//! Branch and bound needs the full table, as a tensor. The other two methods work on the weights as
//! they are held, so they are preferred where making that tensor would be most of the work.
//! With many players it also nests a search for each, which costs more than pruning saves.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::error::{Error, Result};
use crate::base::radix;
use crate::nonlocal::game::Nonlocal;
use crate::nonlocal::scenario::Scenario;
use crate::nonlocal::solve::plan::{Method, SolvePlan};
use crate::nonlocal::solve::run::{Enumerator, Question, linked_questions};
use crate::nonlocal::tuning::Tuning;

/// The plan for `game`, or `None` for branch and bound, which plans each of its parts as it goes.
pub fn choose(
    game: &Nonlocal,
    forced: Option<Method>,
    tuning: &Tuning,
) -> Result<Option<SolvePlan>> {
    let responder = Enumerator::best_responder(&game.scenario);
    let enumeration = SolvePlan::Enumeration { responder };
    let elimination = || Some(SolvePlan::Elimination { order: narrow_order(game, tuning)? });
    match forced {
        Some(Method::Enumeration) => Ok(Some(enumeration)),
        Some(Method::Elimination) => elimination().map(Some).ok_or_else(|| {
            Error::input("this game's questions are too closely linked for elimination")
        }),
        Some(Method::Rotations | Method::Suffixes) => Ok(None),
        None => {
            let scenario = &game.scenario;
            let is_large = scenario.entries() >= tuning.avoid_tensor_from;
            let has_many_players = scenario.players() >= tuning.enumerate_from_players;
            let work = || Enumerator::work(scenario, game.table.form(), responder);
            let tensor_work = tuning.tensor_work_per_weight * scenario.entries() as f64;
            let has_no_tensor = || scenario.check_full_table().is_err();
            let enumerates = (is_large && (work() <= tensor_work || has_no_tensor()))
                || (has_many_players && work() <= tuning.most_enumeration_work);
            Ok(is_large.then(elimination).flatten().or(enumerates.then_some(enumeration)))
        }
    }
}

/// An order of elimination whose tables are small in all: always the question with the smallest
/// table next. `None` if that does not find one.
fn narrow_order(game: &Nonlocal, tuning: &Tuning) -> Option<Vec<Question>> {
    let mut neighbours = BTreeMap::<Question, BTreeSet<Question>>::new();
    for linked in linked_questions(game, tuning.most_linked_inputs)? {
        for &question in &linked {
            neighbours.entry(question).or_default().extend(&linked);
        }
    }
    // Each question counts among its own neighbours, so these are the cells that eliminating it visits.
    let cells = |linked: &BTreeSet<Question>| table_size(&game.scenario, linked, tuning);
    let mut queue: BTreeSet<(usize, Question)> =
        neighbours.iter().map(|(&question, linked)| (cells(linked), question)).collect();
    let mut cells_left = tuning.most_eliminated_cells;
    let mut order = vec![];
    while let Some((size, question)) = queue.pop_first() {
        cells_left = cells_left.checked_sub(size)?;
        order.push(question);
        let mut others = neighbours.remove(&question)?;
        others.remove(&question);
        // Its table now links all the others with each other.
        for &other in &others {
            let linked = neighbours.get_mut(&other)?;
            queue.remove(&(cells(linked), other));
            linked.remove(&question);
            linked.extend(&others);
            queue.insert((cells(linked), other));
        }
    }
    Some(order)
}

fn table_size(scenario: &Scenario, questions: &BTreeSet<Question>, tuning: &Tuning) -> usize {
    // A question with one answer counts as one with two, so that no table has very many questions.
    let answers = questions.iter().map(|&(player, x)| scenario.answers(player)[x].max(2));
    radix::product_within(answers, tuning.most_eliminated_cells).unwrap_or(usize::MAX)
}
