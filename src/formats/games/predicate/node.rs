//! A parsed predicate, and its value.

/// `None` on overflow, on division by zero, and where `/` leaves a remainder.
pub type Operation = fn(i64, i64) -> Option<i64>;

pub enum Node {
    Number(i64),
    /// This player's question.
    Question(usize),
    /// This player's answer.
    Answer(usize),
    /// A first operand, and each operation with its next one, from left to right.
    Fold(Box<Node>, Vec<(Operation, Node)>),
    /// The same, where each operation compares neighbours and all must hold.
    Chain(Box<Node>, Vec<(Operation, Node)>),
    /// The first operand whose truth is the given one, or else the last: `or` and `and`.
    Until(bool, Vec<Node>),
    /// `chosen if condition else other`
    Choice {
        chosen: Box<Node>,
        condition: Box<Node>,
        other: Box<Node>,
    },
}

impl Node {
    /// The node for `self symbol right`.
    pub fn apply(self, symbol: &str, right: Self) -> Self {
        Self::Fold(Box::new(self), vec![(operation(symbol), right)])
    }

    /// As in Python, operands that cannot change the value are not looked at.
    pub fn value(&self, questions: &[usize], answers: &[usize]) -> Option<i64> {
        let value_of = |node: &Node| node.value(questions, answers);
        match self {
            Self::Number(number) => Some(*number),
            Self::Question(player) => Some(questions[*player] as i64),
            Self::Answer(player) => Some(answers[*player] as i64),
            Self::Fold(first, rest) => {
                let mut left = value_of(first)?;
                for (operation, right) in rest {
                    left = operation(left, value_of(right)?)?;
                }
                Some(left)
            }
            Self::Chain(first, rest) => {
                let mut left = value_of(first)?;
                for (compare, right) in rest {
                    let right = value_of(right)?;
                    if compare(left, right)? == 0 {
                        return Some(0);
                    }
                    left = right;
                }
                Some(1)
            }
            Self::Until(truth, operands) => {
                let mut last = 0;
                for operand in operands {
                    last = value_of(operand)?;
                    if (last != 0) == *truth {
                        break;
                    }
                }
                Some(last)
            }
            Self::Choice { chosen, condition, other } => {
                let holds = value_of(condition)? != 0;
                value_of(if holds { chosen } else { other })
            }
        }
    }
}

/// What an operator or a function does. Functions of one argument ignore the second.
pub fn operation(symbol: &str) -> Operation {
    match symbol {
        "==" => |a, b| Some((a == b).into()),
        "!=" => |a, b| Some((a != b).into()),
        "<=" => |a, b| Some((a <= b).into()),
        ">=" => |a, b| Some((a >= b).into()),
        "<" => |a, b| Some((a < b).into()),
        ">" => |a, b| Some((a > b).into()),
        "|" => |a, b| Some(a | b),
        "^" => |a, b| Some(a ^ b),
        "&" => |a, b| Some(a & b),
        "<<" => |a, b| a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?),
        ">>" => |a, b| (b >= 0).then(|| a >> b.min(63)),
        "-" => i64::checked_sub,
        "*" => i64::checked_mul,
        "/" => |a, b| a.checked_div(b).filter(|quotient| quotient * b == a),
        "//" => |a, b| a.checked_div(b).map(|_| num_integer::div_floor(a, b)),
        "%" => |a, b| a.checked_rem(b).map(|_| num_integer::mod_floor(a, b)),
        "**" => |a, b| a.checked_pow(b.try_into().ok()?),
        "min" => |a, b| Some(a.min(b)),
        "max" => |a, b| Some(a.max(b)),
        "abs" => |a, _| a.checked_abs(),
        "popcount" => |a, _| Some(a.unsigned_abs().count_ones().into()),
        "+" | "sum" => i64::checked_add,
        _ => unreachable!("the parser takes no operator {symbol}"),
    }
}
