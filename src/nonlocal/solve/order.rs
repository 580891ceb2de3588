//! The order of the first player's questions, and their grouping into blocks.

use crate::nonlocal::tensor::Tensor;

/// What one question of the first player is likely to contribute.
#[derive(Clone, Copy)]
pub struct Profile {
    /// Its score under random play.
    pub mean: f64,
    /// The standard deviation of that.
    pub spread: f64,
}

/// The mean and the variance of each input's scores.
pub fn moments(tensor: &Tensor) -> Vec<(f64, f64)> {
    let mut sums = vec![[0.0; 3]; tensor.scenario.inputs()];
    tensor.scenario.zip_inputs(&tensor.scores, |input, &score| {
        let (score, [count, sum, squares]) = (approximate(score), sums[input]);
        sums[input] = [count + 1.0, sum + score, squares + score * score];
    });
    let moments = |[count, sum, squares]: [f64; 3]| {
        (sum / count, (squares / count - (sum / count) * (sum / count)).max(0.0))
    };
    sums.into_iter().map(moments).collect()
}

#[inline]
pub fn approximate(score: u128) -> f64 {
    i64::try_from(score).map_or_else(|_| score as f64, |small| small as f64)
}

pub fn profiles(tensor: &Tensor, moments: &[(f64, f64)]) -> Vec<Profile> {
    let profile = |own: &[(f64, f64)]| Profile {
        mean: own.iter().map(|input| input.0).sum(),
        spread: own.iter().map(|input| input.1).sum::<f64>().sqrt(),
    };
    moments.chunks(moments.len() / tensor.scenario.answers(0).len()).map(profile).collect()
}

/// Weighty questions first, each next to those whose inputs it shares, so that conflicts show
/// early. In a sparse game this follows the chains.
pub fn by_conflict(tensor: &Tensor, moments: &[(f64, f64)]) -> Vec<usize> {
    let questions = tensor.scenario.answers(0).len();
    let width = moments.len() / questions;
    let own = |question: usize| moments[question * width..][..width].iter().map(|input| input.1);
    let mut priority: Vec<f64> =
        (0..questions).map(|question| own(question).sum::<f64>() / 1024.0).collect();
    let (mut order, mut touched) = (Vec::new(), vec![false; width]);
    let mut left: Vec<usize> = (0..questions).rev().collect();
    while let Some(place) =
        (0..left.len()).max_by(|&a, &b| priority[left[a]].total_cmp(&priority[left[b]]))
    {
        let next = left.remove(place);
        order.push(next);
        for (input, variance) in own(next).enumerate() {
            if variance > 0.0 && !std::mem::replace(&mut touched[input], true) {
                left.iter().for_each(|&question| {
                    priority[question] += moments[question * width + input].1
                });
            }
        }
    }
    order
}

/// Each question as unlike the ones just before it as possible. Questions that all favour the same
/// responses can easily beat their share together, so in a dense game this prunes sooner.
pub fn by_contrast(tensor: &Tensor, start: usize) -> Vec<usize> {
    const MEMORY: f32 = 0.92;
    let answers = tensor.scenario.answers(0);
    // What each answer but the first changes, scaled to length 1 for each question.
    let directions = |question: usize| {
        let change = |answer| {
            let scores = tensor.line(question, answer).iter().zip(tensor.line(question, 0));
            scores.map(|(&own, &first)| (approximate(own) - approximate(first)) as f32).collect()
        };
        let mut changes: Vec<Vec<f32>> = (1..answers[question]).map(change).collect();
        let length = changes.iter().map(|change| dot(change, change)).sum::<f32>().sqrt();
        changes.iter_mut().flatten().for_each(|entry| *entry /= length.max(1.0));
        changes
    };
    let directions: Vec<_> = (0..answers.len()).map(directions).collect();
    let mut left: Vec<(usize, f32)> =
        (0..answers.len()).filter(|&x| x != start).map(|x| (x, 0.0)).collect();
    let mut order = vec![start];
    while !left.is_empty() {
        let last = &directions[order[order.len() - 1]];
        for (question, likeness) in &mut left {
            let pairs =
                directions[*question].iter().flat_map(|a| last.iter().map(move |b| dot(a, b)));
            *likeness = MEMORY * *likeness + pairs.map(|overlap| overlap * overlap).sum::<f32>();
        }
        let next = (0..left.len()).min_by(|&a, &b| left[a].1.total_cmp(&left[b].1)).unwrap_or(0);
        order.push(left.remove(next).0);
    }
    order
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Cuts `order` into blocks with at most `most` joint answers, or of one question. The last
/// blocks, which are visited most, are the full ones.
pub fn blocks(tensor: &Tensor, order: &[usize], most: usize) -> Vec<Vec<usize>> {
    let mut blocks: Vec<Vec<usize>> = vec![];
    let mut joint = 1;
    for &question in order.iter().rev() {
        let answers = tensor.scenario.answers(0)[question];
        if blocks.is_empty() || (joint * answers > most && answers > 1) {
            blocks.push(vec![]);
            joint = 1;
        }
        blocks.last_mut().expect("one was just added").insert(0, question);
        joint *= answers;
    }
    blocks.reverse();
    blocks
}
