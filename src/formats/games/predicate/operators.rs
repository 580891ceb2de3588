//! Groups operands and binary operators by precedence.
//!
//! Operators that wait for their right side are kept in a list. A recursive call for each level
//! of precedence would overflow the stack of an unoptimised build within the limit on nesting.

use super::node::{Node, operation};

/// Binary operators, loosest first.
const LEVELS: [&[&str]; 9] = [
    &["or", "||"],
    &["and", "&&"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "//", "/", "%"],
];
pub const OR: usize = 0;
const AND: usize = 1;
pub const COMPARISONS: usize = 2;

/// How tightly a token binds, if it is a binary operator.
pub fn level_of(token: &str) -> Option<usize> {
    LEVELS.iter().position(|symbols| symbols.contains(&token))
}

/// Operators of one level, each after its left operand, as in `a + b -`.
struct Run<'a> {
    level: usize,
    operands: Vec<Node>,
    symbols: Vec<&'a str>,
}

impl Run<'_> {
    fn finish(mut self, last: Node) -> Node {
        self.operands.push(last);
        if matches!(self.level, OR | AND) {
            return Node::Until(self.level == OR, self.operands);
        }
        let first = Box::new(self.operands.remove(0));
        let rest = self.symbols.into_iter().map(operation).zip(self.operands).collect();
        if self.level == COMPARISONS { Node::Chain(first, rest) } else { Node::Fold(first, rest) }
    }
}

/// An expression that so far ends in an operator.
#[derive(Default)]
pub struct Unfinished<'a> {
    /// Each binds more tightly than the one before.
    runs: Vec<Run<'a>>,
}

impl<'a> Unfinished<'a> {
    /// `not` binds just above `and`, so it cannot follow a tighter operator.
    pub fn allows_not(&self) -> bool {
        self.runs.last().is_none_or(|run| run.level <= AND)
    }

    /// Adds an operand, and the operator of `level` that follows it.
    pub fn push(&mut self, mut operand: Node, symbol: &'a str, level: usize) {
        while let Some(tighter) = self.runs.pop_if(|run| run.level > level) {
            operand = tighter.finish(operand);
        }
        match self.runs.last_mut() {
            Some(run) if run.level == level => {
                run.operands.push(operand);
                run.symbols.push(symbol);
            }
            _ => self.runs.push(Run { level, operands: vec![operand], symbols: vec![symbol] }),
        }
    }

    pub fn finish(self, last: Node) -> Node {
        self.runs.into_iter().rfold(last, |operand, run| run.finish(operand))
    }
}
