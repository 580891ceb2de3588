//! The columns of `results.csv`: the grid's names, the usual columns, and those that verbs add.

use crate::api::Listed;

/// The columns that every sweep has. They follow the grid's names.
pub const COLUMNS: [&str; 17] = [
    "verb",
    "game",
    "status",
    "value",
    "decimal",
    "bound",
    "proved",
    "optimal_count",
    "sure_win",
    "estimate",
    "low",
    "high",
    "deviation",
    "strategy",
    "file",
    "reason",
    "message",
];
/// How many of them, from the start, are not among a record's cells.
const NOT_RECORDED: usize = 3;

pub struct Columns {
    pub header: Vec<String>,
    /// For each of the last columns of the header, the name of its cell in a record.
    pub recorded: Vec<&'static str>,
}

impl Columns {
    /// A verb adds its columns only to the plans that use it, so the others' results stay the same.
    pub fn new(grid_names: &[String], is_used: impl Fn(&Listed) -> bool) -> Self {
        let mut header = grid_names.to_vec();
        header.extend(COLUMNS.map(str::to_owned));
        let mut recorded = COLUMNS[NOT_RECORDED..].to_vec();
        for verb in Listed::ALL.iter().filter(|verb| is_used(verb)) {
            for &column in verb.columns {
                if recorded.contains(&column) {
                    continue;
                }
                // The grid keeps its names: beside a parameter `p`, the result is `pvalue_p`.
                let mut title = column.to_owned();
                while header.contains(&title) {
                    title = format!("{}_{title}", verb.name.replace('-', "_"));
                }
                header.push(title);
                recorded.push(column);
            }
        }
        Self { header, recorded }
    }

    /// The title of the column that holds a record's `cell`.
    pub fn title(&self, cell: &str) -> Option<&str> {
        let place = self.recorded.iter().position(|name| *name == cell)?;
        Some(&self.header[self.header.len() - self.recorded.len() + place])
    }
}

/// Whether a verb added this column of a file's `header`.
pub fn is_added(header: &[String], column: usize) -> bool {
    let follows_the_usual = header[..column].iter().any(|title| title == "message");
    let mut added = Listed::ALL.iter().flat_map(|verb| verb.columns);
    follows_the_usual && added.any(|name| header[column].ends_with(name))
}
