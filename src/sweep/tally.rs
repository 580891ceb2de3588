//! How a sweep's tasks ended, in numbers.

use serde::Serialize;

use super::record::{Record, Status};

#[derive(Default, Serialize)]
pub struct Tally {
    pub tasks: usize,
    /// The tasks that the journal did not have, or that it had in doubt.
    pub computed: usize,
    pub ok: usize,
    pub timeout: usize,
    pub failed: usize,
    /// The tasks that are ok but have a remark, and the first such remark.
    #[serde(skip)]
    pub remarks: Option<(usize, String)>,
}

impl Tally {
    pub fn add(&mut self, record: &Record) {
        self.tasks += 1;
        match record.status {
            Status::Ok => self.ok += 1,
            Status::Timeout => self.timeout += 1,
            Status::Failed => self.failed += 1,
        }
        let message = record.cell("message");
        if record.status == Status::Ok && !message.is_empty() {
            let (count, _) = self.remarks.get_or_insert_with(|| (0, message.to_owned()));
            *count += 1;
        }
    }
}
