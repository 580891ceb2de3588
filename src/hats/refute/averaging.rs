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
use crate::cover::{Answer, Cover, Formula, HAS_PROVER, Prover, STEPS_PER_CONFLICT};
use crate::hats::bounds::upper_bound;
use crate::hats::game::Hats;

/// The most players in the game, and in a group that is averaged out.
const MAX_PLAYERS: usize = 10;
const MAX_GROUP: u32 = 4;
/// The most colourings of the others, and the most views times excused views.
const MAX_COLORINGS: usize = 1 << 12;
const MAX_COUNTER: usize = 1 << 17;

/// The proofs by averaging on one game.
pub struct Averaging {
    /// The groups that may yet settle the game, the largest first.
    open: Vec<Group>,
}

/// A group that is averaged out, and the game that it leaves.
struct Group {
    /// The number of players in the group.
    members: usize,
    /// The game among the other players.
    others: Hats,
    /// Which of the others the group sees.
    seen: Vec<usize>,
    /// On how many colourings of those the others may lose.
    excused: usize,
    /// `None` until the first question.
    search: Option<(Cover, Prover)>,
}

impl Averaging {
    /// Lists the groups that are worth trying. For plain rules.
    pub fn new(game: &Hats) -> Self {
        if !HAS_PROVER || game.players() > MAX_PLAYERS {
            return Self { open: vec![] };
        }
        // A set has a bit for each player. Sets that an automorphism exchanges give the same proof.
        let automorphisms = game.automorphisms();
        let leads_orbit = |set: u32| automorphisms.iter().all(|image| moved(set, image) >= set);
        let everybody: u32 = (1 << game.players()) - 1;
        let mut open: Vec<Group> = (1..everybody)
            .filter(|&set| set.count_ones() <= MAX_GROUP && leads_orbit(set))
            .filter_map(|set| Group::new(game, set))
            .collect();
        open.sort_by_key(|group| group.others.players());
        Self { open }
    }

    /// Gives each group its share of the time of `steps` steps of local search.
    pub fn refute(&mut self, steps: u64, control: &Control) -> Attempt {
        let conflicts = 2 * steps / STEPS_PER_CONFLICT / self.open.len().max(2) as u64;
        let mut index = 0;
        while let Some(group) = self.open.get_mut(index) {
            // Loading the formula should not cost more than the search on it.
            let colorings: usize = group.others.colors.iter().product();
            let must_wait = colorings as u64 > conflicts || control.stopped();
            let answer = if must_wait { Answer::Unknown } else { group.ask(conflicts, control) };
            match answer {
                Answer::Impossible => {
                    let members = group.members;
                    return Attempt::Lost(format!(
                        "averaging out {members} of the players, then the SAT solver"
                    ));
                }
                // The others can confine their losses, so this group proves nothing.
                Answer::Found(_) => _ = self.open.remove(index),
                Answer::Unknown => index += 1,
            }
        }
        if self.open.is_empty() { Attempt::Hopeless } else { Attempt::OutOfBudget }
    }
}

/// The image of a set of players under a permutation.
fn moved(set: u32, image: &[usize]) -> u32 {
    image.iter().enumerate().map(|(from, to)| (set >> from & 1) << to).sum()
}

impl Group {
    /// `None` if the formula would be too large, or would excuse every loss.
    fn new(game: &Hats, set: u32) -> Option<Self> {
        let (members, rest): (Vec<usize>, Vec<usize>) =
            (0..game.players()).partition(|player| set >> player & 1 == 1);
        let others = game.induced(&rest);
        radix::product_within(others.colors.iter().copied(), MAX_COLORINGS)?;

        let hats_seen = members.iter().flat_map(|&member| &game.graph.sees[member]);
        let seen: BTreeSet<usize> =
            hats_seen.filter_map(|hat| rest.binary_search(hat).ok()).collect();
        let views: usize = seen.iter().map(|&player| others.colors[player]).product();
        let (share, _) = upper_bound(&game.induced(&members), None, &Control::default());
        let excused = usize::try_from((share * integer(views)).to_integer()).ok()?;
        if excused >= views || views * excused > MAX_COUNTER {
            return None;
        }
        let seen = seen.into_iter().collect();
        Some(Self { members: members.len(), others, seen, excused, search: None })
    }

    /// Whether the others can confine their losses to the excused number of views.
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
        // For each colouring of the others, what the group sees of it.
        let mut views = vec![];
        radix::for_each(&others.colors, |hats| {
            let view = seen.iter().fold(0, |view, &hat| view * others.colors[hat] + hats[hat]);
            views.push(view);
        });
        let mut formula = Formula::with_classes(&cover, *excused, |input| views[input], control)?;
        formula.break_symmetries(others.symmetries_keeping(seen), control)?;
        Some((cover, Prover::new(formula, control)))
    }
}
