//! Splitting a game into parts that share no question.
//!
//! An input whose scores are all 0 ties nothing together. The other inputs link their questions,
//! and each linked set is a game of its own: the values add up, and the counts multiply.

use num_bigint::BigUint;

use super::{Selection, Subgame};
use crate::base::radix;
use crate::base::union_find::UnionFind;
use crate::nonlocal::game::Nonlocal;
use crate::nonlocal::tensor::Tensor;

pub struct Split {
    /// In the order of their first questions.
    pub parts: Vec<Subgame>,
    /// The numbers of answers to the questions that never matter, where there is a choice.
    idle: Vec<usize>,
}

impl Split {
    /// The game as its only part.
    pub fn none(game: Subgame) -> Self {
        Self { parts: vec![game], idle: vec![] }
    }

    /// The ways to answer the questions that are in no part.
    pub fn idle_choices(&self) -> BigUint {
        radix::count(&self.idle)
    }
}

impl Nonlocal {
    /// The number of games that this one splits into.
    pub fn independent_parts(&self) -> usize {
        Tensor::of(self).map_or(1, |(tensor, _)| Subgame::whole(tensor).split().parts.len())
    }
}

impl Subgame {
    pub fn split(self) -> Split {
        let scenario = &self.tensor.scenario;
        if scenario.players() == 1 {
            return Split::none(self);
        }
        // The questions of all the players are numbered in one run.
        let firsts = radix::offsets(&scenario.questions());
        let count = firsts[scenario.players()];
        let mut linked = UnionFind::new(count);
        let mut matters = vec![false; count];
        scenario.for_each_input(|questions, cells| {
            if cells.range(&self.tensor.scores).1 > 0 {
                for (first, question) in firsts.iter().zip(questions) {
                    linked.join(questions[0], first + question);
                    matters[first + question] = true;
                }
            }
        });
        if (0..count).all(|question| linked.find(question) == 0) {
            return Split::none(self);
        }

        // A set is named by its least member, which is a question of the first player.
        let mut leaders = vec![];
        let mut parts: Vec<Vec<Selection>> = vec![];
        let mut idle = vec![];
        for (player, answers) in scenario.all_answers().iter().enumerate() {
            for (question, &choices) in answers.iter().enumerate() {
                let number = firsts[player] + question;
                if !matters[number] {
                    idle.extend((choices > 1).then_some(choices));
                    continue;
                }
                let leader = linked.find(number);
                if leader == number {
                    leaders.push(leader);
                    let empty = |player| Selection { player, slots: vec![] };
                    parts.push((0..scenario.players()).map(empty).collect());
                }
                let part = leaders.binary_search(&leader).expect("a leader comes first in its set");
                let slots = scenario.slots_of(player, question).map(|slot| slot as u32);
                parts[part][player].slots.extend(slots);
            }
        }
        Split { parts: parts.into_iter().map(|part| self.select(part)).collect(), idle }
    }
}
