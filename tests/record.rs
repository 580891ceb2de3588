//! A second proof that CHSH × 4 has the value 100/256, sharing no code with the solver.

/// For each of Bob's questions and answers, the rounds won so far.
type Earned = [[u8; 16]; 16];

/// Whether Alice can answer the questions from `first + depth` on, going round, so that every
/// prefix wins its even share of `target`. If any strategy reaches `target`, then by the cycle
/// lemma this holds from some first question.
fn keeps_up(earned: &Earned, first: usize, depth: usize, target: usize) -> bool {
    let x = (first + depth) % 16;
    // XOR of all the answers with a constant changes nothing, so the first answer is 0.
    depth == 16
        || (0..if depth == 0 { 1 } else { 16 }).any(|a| {
            let best = |y: usize| {
                earned[y].iter().fold(earned[y][a ^ (x & y)] + 1, |most, &won| most.max(won))
            };
            let score: usize = (0..16).map(|y| usize::from(best(y))).sum();
            16 * score >= (depth + 1) * target && {
                let mut next = *earned;
                (0..16).for_each(|y| next[y][a ^ (x & y)] += 1);
                keeps_up(&next, first, depth + 1, target)
            }
        })
}

#[test]
fn four_repetitions_of_chsh_win_100_of_256_and_no_more() {
    let reached = |target| (0..16).any(|first| keeps_up(&[[0; 16]; 16], first, 0, target));
    assert!(reached(100) && !reached(101));
}
