//! `win` predicates: integer expressions with Python's operators and precedence.

use crate::base::error::{Error, Result, quoted, refuse, require, unknown};

const MAX_HEIGHT: usize = 200;

/// Binary operators, loosest first. Comparisons chain, and `not` binds just above `and`.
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
const COMPARISONS: usize = 2;
const FUNCTIONS: [&str; 5] = ["abs", "min", "max", "sum", "popcount"];

type Operation = fn(i64, i64) -> Option<i64>;

#[derive(Clone)]
enum Node {
    Number(i64),
    Question(usize),
    Answer(usize),
    /// A first operand, and each operation with its next one, from left to right.
    Fold(Box<Node>, Vec<(Operation, Node)>),
    /// The same, where each operation compares neighbours and all must hold.
    Chain(Box<Node>, Vec<(Operation, Node)>),
    /// Stops at the first operand whose truth is the given one.
    Until(bool, Vec<Node>),
    Choice(Box<[Node; 3]>),
}

pub struct Predicate {
    root: Node,
    pub tokens: usize,
}

impl Predicate {
    pub fn parse(text: &str, players: usize) -> Result<Self> {
        let mut parser = Parser { tokens: tokenize(text), next: 0, players, depth: 0 };
        let root = parser.expression().and_then(|root| match parser.peek() {
            "" => Ok(root),
            token => refuse!("unexpected {}", quoted(token)),
        });
        let place = parser.tokens.get(parser.next).map_or(text.len(), |token| token.0) + 1;
        Ok(Self {
            root: root.map_err(|error| Error::input(format!("character {place}: {error}")))?,
            tokens: parser.tokens.len(),
        })
    }

    /// `None` on overflow, on division by zero, and where `/` leaves a remainder.
    pub fn value(&self, questions: &[usize], answers: &[usize]) -> Option<i64> {
        self.root.value(questions, answers)
    }
}

impl Node {
    fn value(&self, questions: &[usize], answers: &[usize]) -> Option<i64> {
        let of = |node: &Node| node.value(questions, answers);
        match self {
            Self::Number(number) => Some(*number),
            Self::Question(player) => Some(questions[*player] as i64),
            Self::Answer(player) => Some(answers[*player] as i64),
            Self::Fold(first, rest) => rest
                .iter()
                .try_fold(of(first)?, |left, (operation, right)| operation(left, of(right)?)),
            Self::Chain(first, rest) => {
                let mut left = of(first)?;
                for (compare, right) in rest {
                    let right = of(right)?;
                    if compare(std::mem::replace(&mut left, right), right)? == 0 {
                        return Some(0);
                    }
                }
                Some(1)
            }
            Self::Until(truth, operands) => {
                operands.iter().try_fold(i64::from(!truth), |last, next| {
                    if (last != 0) == *truth { Some(last) } else { of(next) }
                })
            }
            Self::Choice(parts) => of(&parts[if of(&parts[1])? != 0 { 0 } else { 2 }]),
        }
    }

    fn apply(self, operation: Operation, right: Self) -> Self {
        Self::Fold(Box::new(self), vec![(operation, right)])
    }
}

fn operation(symbol: &str) -> Operation {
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
        _ => i64::checked_add,
    }
}

/// Each token with its place.
fn tokenize(text: &str) -> Vec<(usize, &str)> {
    let (mut tokens, mut rest) = (vec![], text.trim_start());
    while let Some(first) = rest.chars().next() {
        let word = rest
            .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .unwrap_or(rest.len());
        let double = ["==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "**", "//"]
            .iter()
            .any(|symbol| rest.starts_with(symbol));
        let length = if double { 2 } else { word.max(first.len_utf8()) };
        tokens.push((text.len() - rest.len(), &rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

struct Parser<'a> {
    tokens: Vec<(usize, &'a str)>,
    next: usize,
    players: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.get(self.next).map_or("", |token| token.1)
    }

    fn take(&mut self, wanted: &[&str]) -> Option<&'a str> {
        let token = Some(self.peek()).filter(|token| wanted.contains(token))?;
        self.next += 1;
        Some(token)
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        self.take(&[wanted]).map(drop).ok_or_else(|| Error::input(format!("expected '{wanted}'")))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<Node>) -> Result<Node> {
        self.depth += 1;
        require!(
            self.depth <= MAX_HEIGHT,
            "the predicate is nested deeper than the limit of {}",
            MAX_HEIGHT / 2
        );
        let node = parse(self);
        self.depth -= 1;
        node
    }

    fn expression(&mut self) -> Result<Node> {
        self.nested(|parser| {
            let first = parser.binary(0)?;
            if parser.take(&["if"]).is_none() {
                return Ok(first);
            }
            let condition = parser.binary(0)?;
            parser.expect("else")?;
            Ok(Node::Choice(Box::new([first, condition, parser.expression()?])))
        })
    }

    fn binary(&mut self, level: usize) -> Result<Node> {
        if level == LEVELS.len() {
            return self.unary();
        }
        if level == COMPARISONS && self.take(&["not"]).is_some() {
            return Ok(self
                .nested(|parser| parser.binary(level))?
                .apply(operation("=="), Node::Number(0)));
        }
        let (first, mut rest) = (self.binary(level + 1)?, vec![]);
        while let Some(symbol) = self.take(LEVELS[level]) {
            rest.push((operation(symbol), self.binary(level + 1)?));
        }
        Ok(match level {
            _ if rest.is_empty() => first,
            0 | 1 => Node::Until(
                level == 0,
                [first].into_iter().chain(rest.into_iter().map(|(_, node)| node)).collect(),
            ),
            COMPARISONS => Node::Chain(Box::new(first), rest),
            _ => Node::Fold(Box::new(first), rest),
        })
    }

    fn unary(&mut self) -> Result<Node> {
        self.nested(|parser| {
            let (symbol, constant) = match parser.take(&["-", "+", "~", "!"]) {
                Some("-") => ("*", -1),
                Some("~") => ("^", -1),
                Some("!") => ("==", 0),
                Some(_) => ("+", 0),
                None => {
                    let base = parser.atom()?;
                    return Ok(if parser.take(&["**"]).is_some() {
                        base.apply(operation("**"), parser.unary()?)
                    } else {
                        base
                    });
                }
            };
            Ok(parser.unary()?.apply(operation(symbol), Node::Number(constant)))
        })
    }

    fn atom(&mut self) -> Result<Node> {
        if self.take(&["("]).is_some() {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        }
        if let Some(function) = self.take(&FUNCTIONS) {
            return self.call(function);
        }
        let word = self.peek();
        require!(word.starts_with(char::is_alphanumeric), "expected a number, a variable or '('");
        let indexed =
            matches!(self.tokens[self.next..], [(_, "a" | "x"), (_, "["), _, (_, "]"), ..]);
        let name = if indexed {
            format!("{word}{}", self.tokens[self.next + 2].1)
        } else {
            word.to_owned()
        };
        let node = self.variable(&name)?;
        self.next += if indexed { 4 } else { 1 };
        Ok(node)
    }

    fn variable(&self, name: &str) -> Result<Node> {
        let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(name));
        if let Some(number) = name.parse().ok().or(truth.map(|truth| truth as i64)) {
            return Ok(Node::Number(number));
        }
        let mut known = vec![];
        for player in 0..self.players {
            for (letters, node) in
                [("abcd", Node::Answer(player)), ("xyzw", Node::Question(player))]
            {
                known.extend(
                    letters.get(player..=player).map(|letter| (letter.to_owned(), node.clone())),
                );
                known.push((format!("{}{player}", &letters[..1]), node));
            }
        }
        let found = known.iter().find(|(known, _)| known == name).map(|(_, node)| node.clone());
        found.ok_or_else(|| unknown("variable", name, known.iter().map(|(name, _)| name.as_str())))
    }

    fn call(&mut self, function: &str) -> Result<Node> {
        self.expect("(")?;
        // As the only argument of a fold, `a` and `x` stand for all the answers and questions.
        let single = ["abs", "popcount"].contains(&function);
        let mut arguments = match self.tokens[self.next..] {
            [(_, all @ ("a" | "x")), (_, ")"), ..] if !single => {
                self.next += 1;
                (0..self.players)
                    .map(if all == "a" { Node::Answer } else { Node::Question })
                    .collect()
            }
            _ => vec![self.expression()?],
        };
        while !single && self.take(&[","]).is_some() {
            arguments.push(self.expression()?);
        }
        self.expect(")")?;
        arguments.extend(single.then_some(Node::Number(0)));
        let first = arguments.remove(0);
        Ok(Node::Fold(
            Box::new(first),
            arguments.into_iter().map(|node| (operation(function), node)).collect(),
        ))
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
            &"(".repeat(100_000),
            &"-".repeat(100_000),
        ] {
            assert!(Predicate::parse(text, 2).is_err(), "{text}");
        }
    }
}
