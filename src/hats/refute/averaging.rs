//! Averaging a few players out of the game.
//!
//! Whatever they see outside, a small group is right on at most some share of its own colourings.
//! So with some hats on the group, it is right for at most that share of the views that it can have
//! of the others. The others may then lose only on those views. If the SAT solver finds that they
//! cannot confine their losses so, the game is lost; and their game is much smaller than the whole.

use std::collections::BTreeSet;

use super::Attempt;
use crate::base::control::Control;
use crate::base::exact::integer;
use crate::base::radix;
use crate::cover::{Answer, Cover, Formula, Prover, STEPS_PER_CONFLICT};
use crate::hats::bounds::upper_bound;
use crate::hats::game::Hats;

const MAX_PLAYERS: usize = 10;
const MAX_GROUP: u32 = 4;
/// The most colourings of the others, and the most views times excused views.
const MAX_COLORINGS: usize = 1 << 12;
const MAX_COUNTER: usize = 1 << 17;

pub struct Averaging {
    /// The groups that may yet settle the game, the largest first.
    open: Vec<Group>,
}

struct Group {
    members: usize,
    others: Hats,
    /// Which of the others the group sees, and on how many of their colourings they may lose.
    seen: Vec<usize>,
    excused: usize,
    search: Option<(Cover, Prover)>,
}

impl Averaging {
    /// For plain rules.
    pub fn new(game: &Hats) -> Self {
        if game.players() > MAX_PLAYERS {
            return Self { open: vec![] };
        }
        let automorphisms = game.automorphisms();
        let image = |set: u32, moved: &Vec<usize>| {
            moved.iter().enumerate().map(|(from, to)| (set >> from & 1) << to).sum::<u32>()
        };
        let sets = (1..(1 << game.players()) - 1).filter(|set: &u32| set.count_ones() <= MAX_GROUP);
        let leaders =
            sets.filter(|&set| automorphisms.iter().all(|moved| image(set, moved) >= set));
        let mut open: Vec<Group> = leaders.filter_map(|set| Group::new(game, set)).collect();
        open.sort_by_key(|group| group.others.players());
        Self { open }
    }

    pub fn refute(&mut self, steps: u64, control: &Control) -> Attempt {
        let conflicts = 2 * steps / STEPS_PER_CONFLICT / self.open.len().max(2) as u64;
        let mut lost = None;
        self.open.retain_mut(|group| {
            let too_soon = group.others.colors.iter().product::<usize>() as u64 > conflicts;
            match (lost.is_none() && !too_soon && !control.stopped())
                .then(|| group.ask(conflicts, control))
            {
                Some(Answer::Impossible) => {
                    lost = Some(format!(
                        "averaging out {} of the players, then the SAT solver",
                        group.members
                    ))
                }
                Some(Answer::Found(_)) => return false,
                _ => {}
            }
            true
        });
        lost.map_or(
            if self.open.is_empty() { Attempt::Hopeless } else { Attempt::OutOfBudget },
            Attempt::Lost,
        )
    }
}

impl Group {
    fn new(game: &Hats, set: u32) -> Option<Self> {
        let (members, rest): (Vec<usize>, Vec<usize>) =
            (0..game.players()).partition(|player| set >> player & 1 == 1);
        let others = game.induced(&rest);
        radix::product_within(others.colors.iter().copied(), MAX_COLORINGS)?;
        let seen: BTreeSet<usize> = members
            .iter()
            .flat_map(|&member| &game.graph.sees[member])
            .filter_map(|hat| rest.binary_search(hat).ok())
            .collect();
        let views: usize = seen.iter().map(|&player| others.colors[player]).product();
        let excused = usize::try_from(
            (upper_bound(&game.induced(&members), None, &Control::default()).0 * integer(views))
                .to_integer(),
        )
        .ok()?;
        (excused < views && views * excused <= MAX_COUNTER).then(|| Self {
            members: members.len(),
            others,
            seen: seen.into_iter().collect(),
            excused,
            search: None,
        })
    }

    fn ask(&mut self, conflicts: u64, control: &Control) -> Answer {
        if self.search.is_none() {
            self.search = self.encode(control);
        }
        let Some((cover, prover)) = &mut self.search else { return Answer::Unknown };
        prover.ask(cover, self.excused, conflicts)
    }

    /// `None` if stopped.
    fn encode(&self, control: &Control) -> Option<(Cover, Prover)> {
        let Self { others, seen, excused, .. } = self;
        let cover = others.cover(control)?;
        let mut views = vec![];
        radix::for_each(&others.colors, |hats| {
            views.push(
                seen.iter().fold(0, |view, &player| view * others.colors[player] + hats[player]),
            )
        });
        let mut formula = Formula::with_classes(&cover, *excused, |input| views[input], control)?;
        formula.break_symmetries(others.symmetries_keeping(seen), control)?;
        Some((cover, Prover::new(formula, control)))
    }
}
