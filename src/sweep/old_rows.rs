//! The rows of sweep shards that the first release wrote.
//!
//! A merge has no plan, so it cannot compute a task again. It moves a number that may be wrong
//! into the row's message instead. Running the shards again puts the right numbers in.

use csv::StringRecord;

use super::revision::{self, Claims};
use super::task::COLUMNS;
use crate::api::Game;
use crate::base::control::Control;

#[derive(Default)]
pub struct OldRows {
    withheld: usize,
    from_files: usize,
}

impl OldRows {
    pub fn vet(&mut self, row: &mut StringRecord) {
        // The grid's names come first.
        let Some(first) = row.len().checked_sub(COLUMNS.len()) else { return };
        let place = |name: &str| {
            first + COLUMNS.iter().position(|column| *column == name).expect("a known column")
        };
        let cell = |name: &str| &row[place(name)];
        let file = Game::file_of(cell("game"), |_| true).ok().flatten();
        self.from_files += usize::from(file.is_some());
        let claims = Claims::of_row(cell);
        if cell("verb") != "solve" || !claims.any() || !is_in_doubt(cell("game"), file, claims) {
            return;
        }

        self.withheld += 1;
        let column = if claims.count { "optimal_count" } else { "bound" };
        let mut message = format!(
            "nocomm 0.1.0 gave the {column} {}, which may be wrong; run the shard again",
            cell(column)
        );
        if !cell("message").is_empty() {
            message = format!("{message}; {}", cell("message"));
        }
        let mut cells: Vec<&str> = row.iter().collect();
        cells[place(column)] = "";
        cells[place("message")] = &message;
        *row = StringRecord::from(cells);
    }

    pub fn remark(&self, control: &Control) {
        if self.withheld > 0 {
            control.remark(format_args!(
                "note: nocomm 0.1.0 wrote these shards, and may have got the count or bound wrong \
                 in {} of their rows; those cells are left empty. Run the shards again, which \
                 computes only such tasks",
                self.withheld
            ));
        }
        if self.from_files > 0 {
            control.remark(format_args!(
                "note: nocomm 0.1.0 misread some files, and made {} of these rows from files; \
                 running the shards again checks them",
                self.from_files
            ));
        }
    }
}

/// `file` is the one that the game `spec` refers to.
fn is_in_doubt(spec: &str, file: Option<String>, claims: Claims) -> bool {
    match file {
        None => Game::open(spec).map_or(true, |game| revision::doubts_solver(&game, claims)),
        // A nonlocal game's file is named from the plan's folder, which is not known here. Any
        // other file is a hat game's graph.
        Some(file) => file == spec,
    }
}
