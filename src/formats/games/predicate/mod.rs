//! `win` predicates: integer expressions with Python's operators and precedence.

mod node;
mod operators;
mod parser;

use crate::base::error::Result;
use node::Node;

pub struct Predicate {
    root: Node,
    /// A measure of the work that one value takes.
    pub tokens: usize,
}

impl Predicate {
    pub fn parse(text: &str, players: usize) -> Result<Self> {
        let (root, tokens) = parser::parse(text, players)?;
        Ok(Self { root, tokens })
    }

    /// `None` on overflow, on division by zero, and where `/` leaves a remainder.
    pub fn value(&self, questions: &[usize], answers: &[usize]) -> Option<i64> {
        self.root.value(questions, answers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expressions_mean_what_they_mean_in_python() {
        let value = |text| Predicate::parse(text, 2).unwrap().value(&[3, 5], &[1, 2]);
        for text in [
            "a ^ b == 3",
            "(a - b) % 3 == 2 and -7 // 2 == -4",
            "0 < a < b <= 2 and not x > y",
            "1 + 2 * 3 - 4 << 1 | 1 == 7 and 9 - 3 - 2 == 4 and 2 ** 3 ** 2 == 512",
            "(0 or b) + (a and y) == 7 and not not True or 0 and 0",
            "-2 ** 2 == -4 && 1 << x == 8",
            "sum(a) == x[0] and max(x) == x1 and popcount(y) == abs(-2)",
            "(b if a else 1 // 0) == 2 or 1 // 0",
        ] {
            assert_eq!(value(text), Some(1), "{text}");
        }
        assert_eq!([value("y / b"), value("a // 0"), value("9 ** 99")], [None; 3]);
        for text in [
            "",
            "a = b",
            "c",
            "(a",
            "a b",
            "x[2]",
            "1.5",
            "a == not b",
            "abs(a, b)",
            &"(".repeat(100_000),
            &"-".repeat(100_000),
        ] {
            assert!(Predicate::parse(text, 2).is_err(), "{text}");
        }
    }

    #[test]
    fn the_deepest_predicates_fit_a_small_stack() {
        let check = || {
            for opening in ["(", "abs(", "max(0, ", "0 or 1 and 1 == 0 | 0 ^ 1 & 1 << 0 + 0 * ("] {
                let nested = |depth| format!("{}1{}", opening.repeat(depth), ")".repeat(depth));
                assert_eq!(Predicate::parse(&nested(99), 1).unwrap().value(&[0], &[0]), Some(1));
                assert!(Predicate::parse(&nested(100), 1).is_err());
            }
        };
        // Half of what a thread gets by default.
        std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
    }
}
