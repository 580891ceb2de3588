//! A game as the searches see it: small non-negative scores to be maximised.

use num_bigint::BigInt;

use super::game::{Nonlocal, gcd_of};
use super::scenario::Scenario;
use crate::base::exact::{Rational, ratio};
use crate::base::outcome::Strategy;
use crate::base::radix;
use crate::base::union_find::UnionFind;

/// No sum of one score per input overflows.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub scenario: Scenario,
    pub scores: Vec<u128>,
}

/// A score `s` stands for the value `(offset + step·s) / denominator`.
pub struct Units {
    offset: i128,
    step: BigInt,
    denominator: BigInt,
}

impl Units {
    pub fn value(&self, score: u128) -> Rational {
        ratio(&self.step * score + self.offset, self.denominator.clone())
    }
}

/// One player of a tensor that is cut from another: who it was, and the questions and answers kept.
#[derive(Clone, Debug)]
pub struct Kept {
    pub player: usize,
    pub questions: Vec<(usize, Vec<usize>)>,
}

impl Tensor {
    /// Moves each input's worst weight to 0 and divides out the common factor.
    pub fn of(game: &Nonlocal) -> (Self, Units) {
        let ranges = game.scenario.ranges(&game.weights.numerators);
        let worst = |input: usize| if game.minimize { ranges[input].1 } else { ranges[input].0 };
        let mut scores = Vec::with_capacity(game.scenario.entries());
        game.scenario.zip_inputs(&game.weights.numerators, |input, weight| {
            scores.push(weight.abs_diff(worst(input)))
        });
        let step = gcd_of(scores.iter().copied());
        if step > 1 {
            scores.iter_mut().for_each(|score| *score /= step);
        }
        let step = if game.minimize { -BigInt::from(step) } else { step.into() };
        let offset = (0..ranges.len()).map(worst).sum();
        (
            Self { scenario: game.scenario.clone(), scores },
            Units { offset, step, denominator: game.weights.denominator.clone() },
        )
    }

    pub fn players(&self) -> usize {
        self.scenario.players()
    }

    /// The scores of one slot of the first player, against all the other players.
    pub fn line(&self, question: usize, answer: usize) -> &[u128] {
        let width = self.scenario.stride(0);
        &self.scores[(self.scenario.slots_of(0, question).start + answer) * width..][..width]
    }

    /// For each question of the first player, the sum of the best scores of its inputs.
    pub fn ceilings(&self) -> Vec<u128> {
        let mut best = vec![0; self.scenario.inputs()];
        self.scenario
            .zip_inputs(&self.scores, |input, &score| best[input] = score.max(best[input]));
        best.chunks(best.len() / self.scenario.answers(0).len())
            .map(|own| own.iter().sum())
            .collect()
    }

    /// The game of the other players, with no scores yet.
    pub fn blank_rest(&self) -> Self {
        let scenario = Scenario::trusted(self.scenario.all_answers()[1..].to_vec());
        Self { scores: vec![0; scenario.entries()], scenario }
    }

    /// The game that is left to the others when the first player plays `table`.
    pub fn after(&self, table: &[usize]) -> Self {
        let mut rest = self.blank_rest();
        table
            .iter()
            .enumerate()
            .for_each(|(question, &answer)| add_to(&mut rest.scores, self.line(question, answer)));
        rest
    }

    /// What each slot of `player` earns while the others keep to `strategy`.
    pub fn earnings(&self, player: usize, strategy: &Strategy) -> Vec<u128> {
        let mut earned = vec![0; self.scenario.slots(player)];
        let stride = self.scenario.stride(player);
        for start in self.lines_hit(player, strategy, |other| self.scenario.stride(other)) {
            earned
                .iter_mut()
                .enumerate()
                .for_each(|(slot, sum)| *sum += self.scores[start + slot * stride]);
        }
        earned
    }

    /// Every sum of one played slot per other player, each times that player's `stride`.
    pub fn lines_hit(
        &self,
        player: usize,
        strategy: &Strategy,
        stride: impl Fn(usize) -> usize,
    ) -> Vec<usize> {
        let mut starts = vec![0];
        for other in (0..self.players()).filter(|&other| other != player) {
            let stride = stride(other);
            let slot = |(question, answer): (usize, &usize)| {
                (self.scenario.slots_of(other, question).start + answer) * stride
            };
            let played = strategy[other].iter().enumerate().map(slot);
            starts = starts
                .iter()
                .flat_map(|start| played.clone().map(move |slot| start + slot))
                .collect();
        }
        starts
    }

    /// The first best answer to each question, and what they earn together.
    pub fn best_answers(&self, player: usize, earned: &[u128]) -> (Vec<usize>, u128) {
        let mut total = 0;
        let best = |question| {
            let own = &earned[self.scenario.slots_of(player, question)];
            let answer = (1..own.len())
                .fold(0, |best, answer| if own[answer] > own[best] { answer } else { best });
            total += own[answer];
            answer
        };
        ((0..self.scenario.answers(player).len()).map(best).collect(), total)
    }

    /// The tensor of these players, questions and answers, in the order given.
    pub fn select(&self, kept: &[Kept]) -> Self {
        let places = |Kept { player, questions }: &Kept| -> Vec<usize> {
            let slots = questions.iter().flat_map(|(x, answers)| {
                answers.iter().map(|a| self.scenario.slots_of(*player, *x).start + a)
            });
            slots.map(|slot| slot * self.scenario.stride(*player)).collect()
        };
        let axes: Vec<Vec<usize>> = kept.iter().map(places).collect();
        let (last, outer) = axes.split_last().expect("a game has a player");
        let mut scores = Vec::with_capacity(axes.iter().map(Vec::len).product());
        radix::for_each(&outer.iter().map(Vec::len).collect::<Vec<_>>(), |slots| {
            let start: usize = outer.iter().zip(slots).map(|(axis, &slot)| axis[slot]).sum();
            scores.extend(last.iter().map(|place| self.scores[start + place]));
        });
        let answers =
            kept.iter().map(|own| own.questions.iter().map(|(_, answers)| answers.len()).collect());
        Self { scenario: Scenario::trusted(answers.collect()), scores }
    }

    /// All of the game, as something to cut from.
    pub fn everything(&self) -> Vec<Kept> {
        let whole = |player| Kept {
            player,
            questions: self
                .scenario
                .answers(player)
                .iter()
                .map(|&count| (0..count).collect())
                .enumerate()
                .collect(),
        };
        (0..self.players()).map(whole).collect()
    }

    /// Splits the game into parts that share no question, and the answer counts of the questions
    /// that never matter.
    pub fn independent_parts(&self) -> (Vec<Vec<Kept>>, Vec<usize>) {
        if self.players() == 1 {
            return (vec![self.everything()], vec![]);
        }
        let questions = self.scenario.questions();
        let firsts = radix::offsets(&questions);
        let mut matters = vec![false; self.scenario.inputs()];
        self.scenario.zip_inputs(&self.scores, |input, &score| matters[input] |= score > 0);
        let (mut linked, mut matters) =
            (UnionFind::new(firsts[self.players()]), matters.into_iter());
        radix::for_each(&questions, |input| {
            if matters.next() == Some(true) {
                (1..input.len())
                    .for_each(|player| linked.join(input[0], firsts[player] + input[player]));
            }
        });
        let (mut parts, mut idle) = (vec![], vec![]);
        for set in linked.sets() {
            let mut part: Vec<_> =
                (0..self.players()).map(|player| Kept { player, questions: vec![] }).collect();
            for &node in &set {
                let player = firsts.partition_point(|&first| first <= node) - 1;
                let answers = self.scenario.answers(player)[node - firsts[player]];
                match set.len() {
                    1 => idle.push(answers),
                    _ => {
                        part[player].questions.push((node - firsts[player], (0..answers).collect()))
                    }
                }
            }
            parts.extend((set.len() > 1).then_some(part));
        }
        (parts, idle)
    }

    /// Names the tensor in a record of finished work.
    pub fn fingerprint(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{:?}", self.scenario.all_answers()).as_bytes());
        for scores in self.scores.chunks(1024) {
            hasher
                .update(&scores.iter().flat_map(|score| score.to_le_bytes()).collect::<Vec<u8>>());
        }
        hasher.finalize().to_hex()[..24].to_owned()
    }
}

/// Puts the players with the fewest strategies first: they are enumerated, and the last responds.
pub fn cheapest_first(kept: &mut [Kept]) {
    let size =
        |own: &Kept| radix::log10_count(own.questions.iter().map(|(_, answers)| answers.len()));
    kept.sort_by(|a, b| size(a).total_cmp(&size(b)));
}

pub fn add_to(sums: &mut [u128], line: &[u128]) {
    sums.iter_mut().zip(line).for_each(|(sum, score)| *sum += score);
}
