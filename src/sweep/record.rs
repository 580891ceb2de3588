//! What becomes of a task.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::journal::{Journal, Key};
use super::revision::Revision;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Timeout,
    Failed,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["ok", "timeout", "failed"][self as usize]
    }
}

/// What the journal keeps of a task.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub status: Status,
    /// By column.
    pub cells: BTreeMap<String, String>,
    pub seconds: f64,
    /// The time limit that the task had, in seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
    /// The size of the file in the column `file`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    #[serde(default)]
    pub revision: Revision,
}

impl Record {
    pub fn recall(journal: &Journal, task: Key) -> Option<Self> {
        serde_json::from_str(&journal.get(task)?).ok()
    }

    pub fn cell(&self, column: &str) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}
