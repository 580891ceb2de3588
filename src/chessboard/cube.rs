//! The game with an optional flip, to which the other reduces.
//!
//! A compulsory flip changes the parity of the heads, so odd and even boards are two separate
//! games. Within one, the last coin is fixed by the others and flipping it is like not flipping.

use super::Chessboard;
use crate::base::radix;
use crate::cover::{Cover, Imposed, Rule, Symmetry};
use crate::sampling::Stream;

#[derive(Clone, Copy, serde::Serialize)]
pub struct Cube {
    pub coins: usize,
    pub messages: usize,
}

impl Cube {
    pub fn of(game: &Chessboard) -> Self {
        Self { coins: game.moves() - 1, messages: game.messages }
    }

    pub fn boards(self) -> usize {
        1 << self.coins
    }

    pub fn ball(self, board: usize) -> impl Iterator<Item = usize> {
        (0..self.coins).map(move |coin| board ^ 1 << coin).chain([board])
    }

    /// A cell for each board, and an input for each board and target.
    pub fn cover(self) -> Cover {
        let input = |board, target| {
            self.ball(board).map(move |near| (near * self.messages + target) as u32)
        };
        let literals = (0..self.boards())
            .flat_map(|board| (0..self.messages).flat_map(move |target| input(board, target)));
        let firsts = radix::offsets(&vec![self.messages; self.boards()]);
        Cover {
            firsts,
            picks: vec![1; self.boards()],
            literals: literals.collect(),
            arity: self.coins + 1,
            rule: Rule::AtLeast(1),
        }
    }

    fn symmetry(
        self,
        board: impl Fn(usize) -> usize,
        message: impl Fn(usize) -> usize,
    ) -> Symmetry {
        (0..self.boards() * self.messages)
            .map(|literal| {
                (board(literal / self.messages) * self.messages + message(literal % self.messages))
                    as u32
            })
            .collect()
    }

    /// The symmetries for the SAT solver to break.
    pub fn symmetries(self) -> Vec<Symmetry> {
        let same = |item| item;
        let messages = (1..self.messages).map(|high| {
            self.symmetry(same, |m| if m == high || m + 1 == high { 2 * high - 1 - m } else { m })
        });
        let flips = (0..self.coins).map(|coin| self.symmetry(|board| board ^ 1 << coin, same));
        let swaps = (1..self.coins).map(|coin| {
            self.symmetry(
                |board| board ^ (((board >> coin ^ board >> (coin - 1)) & 1) * 3) << (coin - 1),
                same,
            )
        });
        messages.chain(flips).chain(swaps).collect()
    }

    /// Every other attempt is free; the rest keep to a random translation of the boards.
    pub fn imposed(self, attempt: u64) -> Imposed {
        if attempt.is_multiple_of(2) {
            return (String::new(), vec![]);
        }
        let mut stream = Stream::new(attempt);
        let translate = |_| {
            let (step, swapped) =
                (stream.below(self.boards()), 2 * stream.below(self.messages / 2 + 1));
            self.symmetry(|board| board ^ step, |message| message ^ usize::from(message < swapped))
        };
        (
            " among decoders invariant under a translation".into(),
            (0..1 + attempt / 2 % 3).map(translate).collect(),
        )
    }

    /// The fewest inputs that any decoder loses, by counting: a message on `s` boards is within
    /// reach of at most `s·(coins + 1)`, and as that is concave, even shares do best.
    pub fn least_lost(self) -> usize {
        let (share, extra) = (self.boards() / self.messages, self.boards() % self.messages);
        let lost = |size: usize| self.boards().saturating_sub(size * (self.coins + 1));
        extra * lost(share + 1) + (self.messages - extra) * lost(share)
    }

    /// Whether the rarest message's boards can be within reach of every board; `None` if `budget`
    /// steps do not tell.
    pub fn rarest_can_dominate(self, mut budget: u64) -> Option<bool> {
        fn search(
            cube: Cube,
            covered: &mut [u8],
            uncovered: usize,
            left: usize,
            budget: &mut u64,
        ) -> Option<bool> {
            *budget = budget.checked_sub(1)?;
            if uncovered > left * (cube.coins + 1) {
                return Some(false);
            }
            let Some(board) = covered.iter().position(|&times| times == 0) else {
                return Some(true);
            };
            // All boards are alike until one is chosen.
            for centre in
                cube.ball(board).take(if uncovered == covered.len() { 1 } else { usize::MAX })
            {
                let gained = cube.ball(centre).filter(|&near| covered[near] == 0).count();
                cube.ball(centre).for_each(|near| covered[near] += 1);
                if search(cube, covered, uncovered - gained, left - 1, budget)? {
                    return Some(true);
                }
                cube.ball(centre).for_each(|near| covered[near] -= 1);
            }
            Some(false)
        }
        (self.coins <= 10).then_some(())?;
        search(
            self,
            &mut vec![0; self.boards()],
            self.boards(),
            self.boards() / self.messages,
            &mut budget,
        )
    }
}
