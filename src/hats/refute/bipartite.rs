//! Eliminating one side of a bipartite graph, made complete (more sight never hurts).
//!
//! Call the colourings of one side *points*. For each colouring of the other side, the search
//! picks the first side's joint guess, which misses a box of points. The other side sees the
//! point and can make one joint guess for it, which must hit every colouring whose box holds it.
//!
//! One player of the other side may first be averaged out: that player names some colour on at
//! most 1/q of the points, so with that hat on, the rest must win on all the other points.

use super::Attempt;
use crate::base::control::Control;
use crate::base::radix;
use crate::hats::game::Hats;

/// Both sides' colourings must fit in the bits of a word.
const MAX_COLORINGS: usize = 64;

pub fn refute(game: &Hats, steps: u64, control: &Control) -> Attempt {
    let Some(sides) = game.graph.bipartition() else { return Attempt::Hopeless };
    let [first, second] =
        sides.map(|side| side.iter().map(|&player| game.colors[player]).collect::<Vec<_>>());
    let mut attempt = Attempt::Hopeless;
    for (own, other) in
        [(&first, &second), (&second, &first)].into_iter().take(if first == second { 1 } else { 2 })
    {
        for averaged in
            [true, false].into_iter().filter(|&averaged| other.len() > usize::from(averaged))
        {
            let rest = &other[usize::from(averaged)..];
            let Some(mut search) = Search::new(own, rest, steps, control) else { continue };
            search.needed -= if averaged { search.needed / other[0] as u32 } else { 0 };
            let open = (0..search.boxes.len())
                .map(|coloring| (coloring, u64::MAX >> (64 - search.missed.len())))
                .collect();
            match search.can_win(
                &vec![u64::MAX >> (64 - search.missed.len()); search.boxes.len()],
                open,
                &vec![0; own.len()],
            ) {
                Some(false) if averaged => {
                    return Attempt::Lost(
                        "averaging over one hat, then eliminating one side".into(),
                    );
                }
                Some(false) => return Attempt::Lost("eliminating one side".into()),
                Some(true) => {}
                None => attempt = Attempt::OutOfBudget,
            }
        }
    }
    attempt
}

struct Search<'a> {
    /// For each joint guess of the searched side, its colours, and the points that it misses.
    guesses: Vec<Vec<usize>>,
    missed: Vec<u64>,
    /// For each colouring of the other side, that side's joint guesses that miss it.
    boxes: Vec<u64>,
    /// The points that must be won.
    needed: u32,
    budget: u64,
    control: &'a Control,
}

/// For each colouring of these players, the colourings that differ from it everywhere.
fn opposites(colors: &[usize]) -> Option<(Vec<Vec<usize>>, Vec<u64>)> {
    let count = radix::product_within(colors.iter().copied(), MAX_COLORINGS)?;
    let all: Vec<Vec<usize>> = (0..count).map(|index| radix::digits(index, colors)).collect();
    let far = |a: &Vec<usize>| {
        all.iter()
            .rev()
            .fold(0, |set, b| set << 1 | u64::from(a.iter().zip(b).all(|(a, b)| a != b)))
    };
    let sets = all.iter().map(far).collect();
    Some((all, sets))
}

impl<'a> Search<'a> {
    fn new(own: &[usize], other: &[usize], budget: u64, control: &'a Control) -> Option<Self> {
        let ((guesses, missed), (_, boxes)) = (opposites(own)?, opposites(other)?);
        Some(Self { needed: missed.len() as u32, guesses, missed, boxes, budget, control })
    }

    /// `serves[t]` holds the points for which the other side's guess `t` is still good. `open` has
    /// the colourings not yet decided, each with the guesses still possible. Colours that no
    /// guess has used are alike, so only the first of them, in `used`, is tried.
    fn can_win(
        &mut self,
        serves: &[u64],
        mut open: Vec<(usize, u64)>,
        used: &[usize],
    ) -> Option<bool> {
        self.budget = self
            .budget
            .checked_sub(1 + open.len() as u64 / 4)
            .filter(|left| left % 1024 > 16 || !self.control.stopped())?;
        let alive = serves.iter().fold(0, |all, points| all | points);
        let Some(slack) = alive.count_ones().checked_sub(self.needed) else { return Some(false) };
        let mut tightest = None;
        for (place, (coloring, possible)) in open.iter_mut().enumerate() {
            let hitting = (0..serves.len()).filter(|guess| self.boxes[*coloring] >> guess & 1 == 0);
            let at_risk = alive & !hitting.fold(0, |safe, guess| safe | serves[guess]);
            let mut left = *possible;
            while left != 0 {
                let guess = left.trailing_zeros();
                *possible ^=
                    u64::from((at_risk & self.missed[guess as usize]).count_ones() > slack)
                        << guess;
                left &= left - 1;
            }
            if *possible == 0 {
                return Some(false);
            }
            // Among equals, the colouring with the most at stake decides the most.
            let rank = (possible.count_ones(), !at_risk.count_ones(), place);
            tightest = Some(tightest.map_or(rank, |best| rank.min(best)));
        }
        let Some((_, _, place)) = tightest else { return Some(true) };
        let (coloring, possible) = open.swap_remove(place);
        for guess in (0..self.missed.len()).filter(|guess| possible >> guess & 1 == 1) {
            if self.guesses[guess].iter().zip(used).any(|(color, used)| color > used) {
                continue;
            }
            let used: Vec<usize> = self.guesses[guess]
                .iter()
                .zip(used)
                .map(|(color, &used)| used.max(color + 1))
                .collect();
            let lose = |(other, &points): (usize, &u64)| {
                if self.boxes[coloring] >> other & 1 == 1 {
                    points & !self.missed[guess]
                } else {
                    points
                }
            };
            if self.can_win(
                &serves.iter().enumerate().map(lose).collect::<Vec<_>>(),
                open.clone(),
                &used,
            )? {
                return Some(true);
            }
        }
        Some(false)
    }
}
