//! A predicate's text as a tree. Each rule of the grammar is a method, from the loosest down.

use super::node::{Node, operation};
use super::operators::{COMPARISONS, OR, Unfinished, level_of};
use crate::base::error::{Error, Result, quoted, require, unknown};

/// The limit on nesting, which the manual states.
const MAX_NESTING: usize = 100;
/// A bracket is two steps deep: an expression, and an operand in it.
const MAX_DEPTH: usize = 2 * MAX_NESTING;

const TWO_LETTER_SYMBOLS: [&str; 10] = ["==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "**", "//"];
const FUNCTIONS_OF_ONE: [&str; 2] = ["abs", "popcount"];
const FUNCTIONS_OF_MANY: [&str; 3] = ["min", "max", "sum"];

/// Makes the node for a player's question or answer.
type Variable = fn(usize) -> Node;
/// The letters of the first four players. The first letter also takes any player's number.
const LETTERS: [(&str, Variable); 2] = [("abcd", Node::Answer), ("xyzw", Node::Question)];

/// The tree, and the number of tokens in it.
pub fn parse(text: &str, players: usize) -> Result<(Node, usize)> {
    let mut parser = Parser { tokens: tokenize(text), next: 0, players, depth: 0 };
    match parser.whole() {
        Ok(root) => Ok((root, parser.tokens.len())),
        Err(error) => {
            let offset = parser.tokens.get(parser.next).map_or(text.len(), |&(offset, _)| offset);
            Err(Error::input(format!("character {}: {error}", offset + 1)))
        }
    }
}

/// Each token with its offset.
fn tokenize(text: &str) -> Vec<(usize, &str)> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = vec![];
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if is_in_word(first) {
            rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len())
        } else if TWO_LETTER_SYMBOLS.iter().any(|symbol| rest.starts_with(symbol)) {
            2
        } else {
            first.len_utf8()
        };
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
    /// The next token, which is empty at the end.
    fn peek(&self) -> &'a str {
        self.tokens.get(self.next).map_or("", |&(_, token)| token)
    }

    /// Takes the next token if it is one of these.
    fn take(&mut self, wanted: &[&str]) -> Option<&'a str> {
        let token = self.peek();
        if !wanted.contains(&token) {
            return None;
        }
        self.next += 1;
        Some(token)
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        require!(self.take(&[wanted]).is_some(), "expected '{wanted}'");
        Ok(())
    }

    /// Follows a rule one step deeper. All recursion passes through here.
    fn nested(&mut self, rule: fn(&mut Self) -> Result<Node>) -> Result<Node> {
        require!(
            self.depth < MAX_DEPTH,
            "the predicate is nested deeper than the limit of {MAX_NESTING}"
        );
        self.depth += 1;
        let node = rule(self);
        self.depth -= 1;
        node
    }

    fn whole(&mut self) -> Result<Node> {
        let root = self.nested(Self::expression)?;
        require!(self.peek().is_empty(), "unexpected {}", quoted(self.peek()));
        Ok(root)
    }

    /// `a`, or `a if b else c`.
    fn expression(&mut self) -> Result<Node> {
        let first = self.binary(OR)?;
        if self.take(&["if"]).is_none() {
            return Ok(first);
        }
        let condition = Box::new(self.binary(OR)?);
        self.expect("else")?;
        let other = Box::new(self.nested(Self::expression)?);
        Ok(Node::Choice { chosen: Box::new(first), condition, other })
    }

    /// Operands with operators between them, up to one that is looser than `loosest`.
    fn binary(&mut self, loosest: usize) -> Result<Node> {
        let mut unfinished = Unfinished::default();
        loop {
            let is_negated = unfinished.allows_not() && self.take(&["not"]).is_some();
            let operand = self.nested(if is_negated { Self::negated } else { Self::unary })?;
            let symbol = self.peek();
            let Some(level) = level_of(symbol).filter(|&level| level >= loosest) else {
                return Ok(unfinished.finish(operand));
            };
            self.next += 1;
            unfinished.push(operand, symbol, level);
        }
    }

    /// What follows `not`.
    fn negated(&mut self) -> Result<Node> {
        Ok(self.binary(COMPARISONS)?.apply("==", Node::Number(0)))
    }

    /// A power with any signs before it. Each sign is a binary operation with a constant.
    fn unary(&mut self) -> Result<Node> {
        let (symbol, constant) = match self.take(&["-", "+", "~", "!"]) {
            Some("-") => ("*", -1),
            Some("~") => ("^", -1),
            Some("!") => ("==", 0),
            Some(_) => ("+", 0),
            None => return self.power(),
        };
        Ok(self.nested(Self::unary)?.apply(symbol, Node::Number(constant)))
    }

    /// `a`, or `a ** b`.
    fn power(&mut self) -> Result<Node> {
        let base = self.atom()?;
        if self.take(&["**"]).is_none() {
            return Ok(base);
        }
        Ok(base.apply("**", self.nested(Self::unary)?))
    }

    /// An expression in brackets, a call, a number or a variable.
    fn atom(&mut self) -> Result<Node> {
        if self.peek() == "(" {
            return self.bracketed();
        }
        if let Some(function) = self.take(&FUNCTIONS_OF_ONE) {
            return Ok(self.bracketed()?.apply(function, Node::Number(0)));
        }
        if let Some(function) = self.take(&FUNCTIONS_OF_MANY) {
            return self.call(function);
        }
        self.word()
    }

    fn bracketed(&mut self) -> Result<Node> {
        self.expect("(")?;
        let inner = self.nested(Self::expression)?;
        self.expect(")")?;
        Ok(inner)
    }

    /// The arguments of a function that takes any number of them.
    fn call(&mut self, function: &str) -> Result<Node> {
        self.expect("(")?;
        let mut arguments = match self.take_all_players() {
            Some(all) => all,
            None => vec![self.nested(Self::expression)?],
        };
        while self.take(&[","]).is_some() {
            arguments.push(self.nested(Self::expression)?);
        }
        self.expect(")")?;
        let first = Box::new(arguments.remove(0));
        let rest = arguments.into_iter().map(|argument| (operation(function), argument));
        Ok(Node::Fold(first, rest.collect()))
    }

    /// As the only argument, `a` and `x` stand for all the answers and all the questions.
    fn take_all_players(&mut self) -> Option<Vec<Node>> {
        let variable: Variable = match self.tokens[self.next..] {
            [(_, "a"), (_, ")"), ..] => Node::Answer,
            [(_, "x"), (_, ")"), ..] => Node::Question,
            _ => return None,
        };
        self.next += 1;
        Some((0..self.players).map(variable).collect())
    }

    /// A number or a variable; `a[1]` is another way to write `a1`.
    fn word(&mut self) -> Result<Node> {
        let word = self.peek();
        require!(word.starts_with(char::is_alphanumeric), "expected a number, a variable or '('");
        let (name, tokens) = match self.tokens[self.next..] {
            [(_, "a" | "x"), (_, "["), (_, index), (_, "]"), ..] => (format!("{word}{index}"), 4),
            _ => (word.to_owned(), 1),
        };
        let node = match constant(&name) {
            Some(number) => Node::Number(number),
            None => self.variable(&name)?,
        };
        // Only now, so that an error points at the word.
        self.next += tokens;
        Ok(node)
    }

    fn variable(&self, name: &str) -> Result<Node> {
        let mut known = vec![];
        for player in 0..self.players {
            for (letters, variable) in LETTERS {
                let letter = letters.get(player..=player).map(str::to_owned);
                let numbered = format!("{}{player}", &letters[..1]);
                for spelling in letter.into_iter().chain([numbered]) {
                    if spelling == name {
                        return Ok(variable(player));
                    }
                    known.push(spelling);
                }
            }
        }
        Err(unknown("variable", name, known.iter().map(String::as_str)))
    }
}

fn constant(word: &str) -> Option<i64> {
    match word.to_ascii_lowercase().as_str() {
        "false" => Some(0),
        "true" => Some(1),
        digits => digits.parse().ok(),
    }
}
