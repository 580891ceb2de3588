//! Drops answers that another answer to the same question equals or beats everywhere.

use std::borrow::Cow;

use super::Options;
use crate::nonlocal::tensor::{Kept, Tensor, cheapest_first};

/// Comparing all pairs of more answers than this would cost more than it is likely to save.
const MAX_ANSWERS: usize = 256;

/// For each player, question and answer, how many answers of the original game it stands for.
pub type Copies = [Vec<Vec<u64>>];

pub struct Reduced<'a> {
    pub tensor: Cow<'a, Tensor>,
    pub kept: Vec<Kept>,
    pub copies: Vec<Vec<Vec<u64>>>,
}

impl<'a> Reduced<'a> {
    /// A beaten answer may still be optimal, so when counting only duplicates go.
    pub fn new(whole: &'a Tensor, mut kept: Vec<Kept>, options: Options) -> Self {
        let is_whole = kept.iter().map(|own| own.questions.len()).eq(whole.scenario.questions());
        let mut tensor =
            if is_whole { Cow::Borrowed(whole) } else { Cow::Owned(whole.select(&kept)) };
        let ones = |own: &Vec<usize>| own.iter().map(|&answers| vec![1; answers]).collect();
        let mut copies: Vec<Vec<Vec<u64>>> =
            tensor.scenario.all_answers().iter().map(ones).collect();
        let mut shrunk = false;
        for (player, own) in kept.iter_mut().enumerate().filter(|_| options.symmetry) {
            for (question, (_, answers)) in
                own.questions.iter_mut().enumerate().filter(|(_, own)| own.1.len() <= MAX_ANSWERS)
            {
                let first = tensor.scenario.slots_of(player, question).start;
                let covers = |a: usize, b: usize| {
                    all_pairs(&tensor, player, first + a, first + b, |x, y| {
                        x == y || (x > y && !options.count)
                    })
                };
                let copies = &mut copies[player][question];
                for answer in (0..answers.len()).rev() {
                    if let Some(other) = (0..answers.len()).find(|&other| {
                        other != answer && copies[other] > 0 && covers(other, answer)
                    }) {
                        copies[other] += std::mem::take(&mut copies[answer]);
                        shrunk = true;
                    }
                }
                let mut alive = copies.iter();
                answers.retain(|_| alive.next() != Some(&0));
                copies.retain(|&count| count > 0);
            }
        }
        cheapest_first(&mut kept);
        if shrunk || !kept.is_sorted_by_key(|own| own.player) {
            tensor = Cow::Owned(whole.select(&kept));
        }
        let copies = kept.iter().map(|own| std::mem::take(&mut copies[own.player])).collect();
        Self { tensor, kept, copies }
    }
}

/// Whether `test` holds between two slots of `player`, whatever the others do.
fn all_pairs(
    tensor: &Tensor,
    player: usize,
    a: usize,
    b: usize,
    test: impl Fn(u128, u128) -> bool,
) -> bool {
    let inner = tensor.scenario.stride(player);
    let mut slabs = tensor.scores.chunks_exact(inner * tensor.scenario.slots(player));
    slabs.all(|slab| {
        slab[a * inner..][..inner].iter().zip(&slab[b * inner..]).all(|(&x, &y)| test(x, y))
    })
}
