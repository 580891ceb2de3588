//! What a line of a table can be, in plain text and in LaTeX alike.

use std::borrow::Cow;

/// A line of a table, or in LaTeX a part of one.
pub enum Piece<'a> {
    Blank,
    Comment(&'a str),
    Rule {
        is_double: bool,
    },
    /// A Markdown fence, or the start or end of a LaTeX environment, with any columns such as `c|cc`.
    Edge(Option<&'a str>),
    /// What follows the end of a LaTeX environment.
    Aside(&'a str),
    /// A row, with its bars.
    Cells(Cow<'a, str>),
}
