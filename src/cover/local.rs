//! Weighted local search: repair a lost input as cheaply as possible, and make stubborn inputs
//! count for more. Without the weights it stalls.

use super::quotient::Quotient;
use super::{Choice, Cover, Pace, Rule, bits};
use crate::base::control::Control;
use crate::base::radix;
use crate::sampling::Stream;

/// A cell that has just changed rests for this many steps.
const TABU: u64 = 2;
/// One step in this many makes a random repair.
const NOISE: usize = 500;

#[derive(Clone, Copy)]
struct Input {
    tally: i32,
    weight: i32,
}

pub struct LocalSearch<'a> {
    cover: &'a Cover,
    sizes: &'a [u32],
    owners: Vec<u32>,
    /// The inputs that name each literal.
    starts: Vec<usize>,
    users: Vec<u32>,
    choice: Choice,
    inputs: Vec<Input>,
    /// The lost inputs, each input's place among them, and their total size.
    lost: Vec<u32>,
    places: Vec<u32>,
    loss: usize,
    changed_at: Vec<u64>,
    stream: Stream,
}

impl<'a> LocalSearch<'a> {
    /// `None` if stopped.
    pub fn new(quotient: &'a Quotient, seed: u64, control: &Control) -> Option<Self> {
        let mut pace = Pace::new(control);
        let (cover, mut stream) = (&quotient.cover, Stream::new(seed));
        let mut counts = vec![0; cover.literal_count()];
        cover.literals.iter().for_each(|&literal| counts[literal as usize] += 1);
        let (starts, mut users) = (radix::offsets(&counts), vec![0; cover.literals.len()]);
        for (input, literals) in cover.inputs().enumerate() {
            pace.spend(literals.len())?;
            for literal in literals.iter().map(|&literal| literal as usize) {
                counts[literal] -= 1;
                users[starts[literal] + counts[literal]] = input as u32;
            }
        }
        let random = |cell: usize| {
            let mut picked = 0u64;
            while cover.rule != Rule::Pass && (picked.count_ones() as usize) < cover.picks[cell] {
                picked |= 1 << stream.below(cover.literals_of(cell).len());
            }
            picked
        };
        let choice: Choice = (0..cover.picks.len()).map(random).collect();
        let inputs: Vec<Input> =
            cover.tallies(&choice).into_iter().map(|tally| Input { tally, weight: 1 }).collect();
        let (places, changed_at) = (vec![0; inputs.len()], vec![0; choice.len()]);
        let (sizes, owners) = (&quotient.sizes[..], cover.owners());
        let mut search = Self {
            cover,
            sizes,
            owners,
            starts,
            users,
            choice,
            inputs,
            lost: vec![],
            places,
            loss: 0,
            changed_at,
            stream,
        };
        for input in 0..search.inputs.len() {
            if search.inputs[input].tally < cover.rule.needed() {
                search.lose(input);
            }
        }
        Some(search)
    }

    /// The best choice seen in `steps` steps, or until no more than `goal` inputs are lost.
    pub fn run(mut self, steps: u64, goal: usize, control: &Control) -> Choice {
        let (mut best, mut least) = (self.choice.clone(), self.loss);
        // The changes since `best`, so that a run of improvements does not copy the table each time.
        let mut since: Vec<usize> = vec![];
        // A step looks at the inputs of each literal of one input, which can be most of the problem.
        let most_users = self.starts.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0);
        let step_cost = self.cover.arity * most_users;
        let mut pace = Pace::new(control);
        for step in TABU + 1..steps {
            if self.loss <= goal || pace.spend(step_cost).is_none() {
                break;
            }
            let input = self.lost[self.stream.below(self.lost.len())] as usize;
            let Some((cell, picked)) = self.repair(input, step) else { continue };
            self.change(cell, picked);
            self.changed_at[cell] = step;
            since.extend((since.len() < best.len()).then_some(cell));
            if self.loss < least {
                least = self.loss;
                if since.len() < best.len() {
                    since.iter().for_each(|&cell| best[cell] = self.choice[cell]);
                } else {
                    best.clone_from(&self.choice);
                }
                since.clear();
            }
        }
        best
    }

    /// The cheapest change that helps `input`. If even that costs something, the input gains weight.
    fn repair(&mut self, input: usize, step: u64) -> Option<(usize, u64)> {
        let random = self.stream.below(NOISE) == 0;
        let mut best: Option<((i64, u64), usize, u64)> = None;
        for &literal in &self.cover.literals[input * self.cover.arity..][..self.cover.arity] {
            let cell = self.owners[literal as usize] as usize;
            let (picked, wanted) =
                (self.choice[cell], 1u64 << (literal as usize - self.cover.firsts[cell]));
            if picked & wanted != 0 || self.changed_at[cell] + TABU >= step {
                continue;
            }
            let mut consider = |next: u64| {
                let cost = if random {
                    self.stream.below(64) as i64
                } else {
                    Self::cost(
                        self.cover,
                        &self.starts,
                        &self.users,
                        &self.inputs,
                        cell,
                        picked,
                        next,
                    )
                };
                let rank = (cost, self.changed_at[cell]);
                if best.is_none_or(|best| rank < best.0) {
                    best = Some((rank, cell, next));
                }
            };
            bits(picked).for_each(|dropped| consider(picked ^ 1 << dropped | wanted));
            if self.cover.rule == Rule::Pass {
                let others = (0..)
                    .map(|value| 1u64 << value)
                    .filter(|&bit| bit != wanted)
                    .take(self.cover.picks[cell] - 1);
                consider(if picked == 0 { others.sum::<u64>() | wanted } else { 0 });
            }
        }
        let ((cost, _), cell, picked) = best?;
        if cost >= 0 && !random {
            self.inputs[input].weight = self.inputs[input].weight.saturating_add(1);
        }
        (cost <= 0 || random).then_some((cell, picked))
    }

    /// The weight that would be lost, less the weight that would be won.
    #[inline]
    fn cost(
        cover: &Cover,
        starts: &[usize],
        users: &[u32],
        inputs: &[Input],
        cell: usize,
        old: u64,
        new: u64,
    ) -> i64 {
        let (needed, mut cost) = (cover.rule.needed(), 0);
        for (literal, shift) in shifts(cover, cell, old, new) {
            for &input in &users[starts[literal]..starts[literal + 1]] {
                let Input { tally, weight } = inputs[input as usize];
                cost += i64::from(weight)
                    * (i64::from(tally + shift < needed) - i64::from(tally < needed));
            }
        }
        cost
    }

    fn change(&mut self, cell: usize, picked: u64) {
        let needed = self.cover.rule.needed();
        for (literal, shift) in
            shifts(self.cover, cell, std::mem::replace(&mut self.choice[cell], picked), picked)
        {
            for user in self.starts[literal]..self.starts[literal + 1] {
                let input = self.users[user] as usize;
                let before = self.inputs[input].tally;
                self.inputs[input].tally += shift;
                match (before < needed, before + shift < needed) {
                    (false, true) => self.lose(input),
                    (true, false) => self.win(input),
                    _ => {}
                }
            }
        }
    }

    fn lose(&mut self, input: usize) {
        self.places[input] = self.lost.len() as u32;
        self.lost.push(input as u32);
        self.loss += self.sizes[input] as usize;
    }

    fn win(&mut self, input: usize) {
        let place = self.places[input];
        self.places[self.lost[self.lost.len() - 1] as usize] = place;
        self.lost.swap_remove(place as usize);
        self.loss -= self.sizes[input] as usize;
    }
}

/// The literals of `cell` whose tally a change of picks moves, and by how much.
#[inline]
fn shifts(
    cover: &Cover,
    cell: usize,
    old: u64,
    new: u64,
) -> impl Iterator<Item = (usize, i32)> + use<> {
    let (rule, literals) = (cover.rule, cover.literals_of(cell));
    let moved = if old == 0 || new == 0 { u64::MAX >> (64 - literals.len()) } else { old ^ new };
    bits(moved)
        .map(move |value| (literals.start + value, rule.tally(new, value) - rule.tally(old, value)))
}
